//! The board as the rules see it. Nothing here rolls a die or changes anything.

use rankfile_table::{Formation, Inches, Rect, Touching};

use super::edition::Edition;
use crate::{
    board::{Board, Engagement, Step, UnitId},
    order::Order,
    ruleset::{Options, Refusal, Rule, mechanics::Mechanics},
    side::Side,
};

pub struct View<'a, E: ?Sized> {
    pub setup: &'a E,
    pub board: &'a Board,
}

impl<E: ?Sized> Clone for View<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: ?Sized> Copy for View<'_, E> {}

impl<'a, E: Edition + ?Sized> View<'a, E> {
    pub fn options(self) -> &'a Options {
        &self.setup.rules.options
    }

    pub fn mechanics(self) -> &'a Mechanics {
        self.setup.rules.mechanics()
    }

    pub fn name(self, unit: UnitId) -> &'a str {
        self.setup.name(unit)
    }

    pub fn formation(self, unit: UnitId) -> &'a Formation {
        &self.board[unit].formation
    }

    pub fn refuse<T>(self, rule: Rule, why: String) -> Result<T, Refusal> {
        Err(self.setup.rules.refusal(rule, why))
    }

    pub fn refuse_as_untimely(self, due: Step) -> Result<(), Refusal> {
        self.refuse(
            Rule::Turn,
            format!("That order belongs to {}, and the game is at {}.", due.name(), self.board.step.name()),
        )
    }

    pub fn check_the_side(self, order: Order) -> Result<(), Refusal> {
        let side = self.board.side;
        match order.unit().filter(|&unit| self.setup.side(unit) != side) {
            Some(unit) => self.refuse(
                Rule::Turn,
                format!(
                    "It is the turn of {}, and {} are in the other army.",
                    self.setup.army_name(side),
                    self.name(unit)
                ),
            ),
            None => Ok(()),
        }
    }

    /// The same game on another board.
    pub fn on<'b>(self, board: &'b Board) -> View<'b, E>
    where
        'a: 'b,
    {
        View { setup: self.setup, board }
    }

    pub fn on_table(self) -> impl Iterator<Item = UnitId> {
        (0..).zip(&self.board.pieces).filter(|(_, piece)| piece.is_on_table()).map(|(unit, _)| UnitId(unit))
    }

    /// A guest's own unit is never in his way.
    pub fn others(self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        let host = self.board.host_of(unit);
        self.on_table().filter(move |&other| other != host)
    }

    pub fn of_side(self, side: Side) -> impl Iterator<Item = UnitId> {
        self.setup.ids_of(side).filter(move |&unit| self.board[unit].is_on_table())
    }

    pub fn enemies(self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.of_side(self.setup.side(unit).other())
    }

    pub fn are_enemies(self, one: UnitId, other: UnitId) -> bool {
        self.setup.side(one) != self.setup.side(other)
    }

    pub fn distance(self, one: UnitId, other: UnitId) -> Inches {
        self.formation(one).distance_to(self.formation(other))
    }

    pub fn nearest(self, unit: UnitId, among: impl Iterator<Item = UnitId>) -> Option<UnitId> {
        let nearer = |best: Option<(UnitId, Inches)>, other: UnitId| {
            let could_be = best.is_none_or(|best| self.formation(unit).could_be_within(self.formation(other), best.1));
            let own = could_be.then(|| (other, self.distance(unit, other)));
            own.filter(|pair| best.is_none_or(|best| pair.1 < best.1)).or(best)
        };
        among.fold(None, nearer).map(|best| best.0)
    }

    pub fn flies(self, unit: UnitId) -> bool {
        self.setup.flies(self.board, unit)
    }

    pub fn spacing(self) -> Inches {
        Inches(self.options().spacing.into())
    }

    /// The other units that could be within a distance of a place.
    pub fn others_near(
        self,
        unit: UnitId,
        place: &Formation,
        distance: Inches,
    ) -> impl Iterator<Item = UnitId> + use<'a, E> {
        let host = self.board.host_of(unit);
        self.board.near(place, distance).filter(move |&other| other != host)
    }

    /// The same, of a strip or a base.
    pub fn others_across(self, unit: UnitId, rect: &Rect) -> impl Iterator<Item = UnitId> + use<'a, E> {
        let host = self.board.host_of(unit);
        self.board.across(rect).filter(move |&other| other != host)
    }

    pub fn enemies_near(self, unit: UnitId, distance: Inches) -> impl Iterator<Item = UnitId> + use<'a, E> {
        self.board.near(self.formation(unit), distance).filter(move |&other| self.are_enemies(unit, other))
    }

    /// Whether a place overlaps no other unit.
    pub fn is_vacant(self, unit: UnitId, place: &Formation) -> bool {
        self.others_near(unit, place, Inches::ZERO).all(|other| !place.overlaps(self.formation(other)))
    }

    /// Those of the side that is acting, or just one of them.
    pub fn acting(self, only: Option<UnitId>) -> impl Iterator<Item = UnitId> {
        let all = only.is_none().then(|| self.of_side(self.board.side)).into_iter().flatten();
        let one = only.map(|unit| self.board.host_of(unit));
        all.chain(one.filter(move |&unit| self.board[unit].is_on_table() && self.setup.side(unit) == self.board.side))
    }

    /// How far a unit keeps from another. Scouts and vanguards keep much further from the enemy.
    pub fn clearance(self, unit: UnitId, other: UnitId) -> Inches {
        let is_scouting = matches!(self.board.step, Step::Scouts | Step::Vanguard) && self.are_enemies(unit, other);
        match () {
            () if is_scouting => Inches(self.options().scouting_range.into()),
            () if self.options().friends_keep_apart || self.are_enemies(unit, other) => self.spacing(),
            () => Inches::ZERO,
        }
    }

    pub fn touching(self, Engagement { units, faces, .. }: &Engagement, side: Side) -> Option<Touching> {
        let edge = |side: Side| self.formation(units[side]).edge(faces[side]);
        edge(side).touching(&edge(side.other()))
    }
}
