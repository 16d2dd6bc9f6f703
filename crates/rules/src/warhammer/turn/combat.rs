//! Fighting a combat on the table: who touches whom, and what is left standing afterwards.

use std::cmp::Reverse;

use rankfile_table::{Face, Inches, Motion, Touching};

use super::{Referee, View};
use crate::{
    Side,
    game::{Change, Engagement, Mark, Question, Refusal, Setup, Status, UnitId},
    ruleset::Rule,
    warhammer::melee::{Clash, Contact, Fighter, Melee},
};

impl View<'_> {
    fn is_due(self, engagement: &Engagement) -> bool {
        engagement.units.iter().all(|&unit| !self.board[unit].has(Mark::Fought))
    }

    /// The units, of the side whose turn it is, that have a combat still to fight.
    pub fn unfought(self) -> impl Iterator<Item = UnitId> {
        self.of_side(self.board.side)
            .filter(move |&unit| self.board.engagements_of(unit).any(|engagement| self.is_due(engagement)))
    }

    /// Every unit that a chain of contacts links to this one.
    fn combat_of(self, unit: UnitId) -> Vec<UnitId> {
        let mut units = vec![unit];
        let mut next = 0;
        while let Some(&unit) = units.get(next) {
            let new: Vec<UnitId> = self.board.foes_of(unit).filter(|foe| !units.contains(foe)).collect();
            units.extend(new);
            next += 1;
        }
        units.sort();
        units
    }

    pub fn touching(self, Engagement { units, faces, .. }: &Engagement, side: Side) -> Option<Touching> {
        let edge = |side: Side| self.formation(units[side]).edge(faces[side]);
        edge(side).touching(&edge(side.other()))
    }

    /// A model that touches two enemies on one face goes to the one that it shares more of its base with.
    fn contact(self, engagement: &Engagement, side: Side) -> Contact {
        let (unit, face) = (engagement.units[side], engagement.faces[side]);
        let pitch = self.formation(unit).edge(face).pitch;
        let on_this_face = self.board.engagements_of(unit).filter(|other| other.faces[side] == face);
        let rivals: Vec<_> =
            on_this_face.filter_map(|other| Some((other.units, self.touching(other, side)?))).collect();
        let is_ours = |&model: &u16| {
            let start = f64::from(model) * pitch;
            let shared = |touch: &Touching| touch.stretch.end.min(start + pitch) - touch.stretch.start.max(start);
            let touched = rivals.iter().filter(|(_, touch)| touch.models.contains(&model));
            touched
                .max_by(|a, b| shared(&a.1).total_cmp(&shared(&b.1)))
                .is_some_and(|(units, _)| *units == engagement.units)
        };
        let models: Vec<u16> =
            self.touching(engagement, side).into_iter().flat_map(|touch| touch.models).filter(is_ours).collect();
        let first_rank =
            if matches!(face, Face::Left | Face::Right) { models.first().copied().unwrap_or(0) } else { 0 };
        Contact { arc: face.into(), models: models.len() as u16, first_rank }
    }

    fn melee<'s>(self, setup: &'s Setup, units: &[UnitId], engagements: &[Engagement]) -> Melee<'s> {
        let fighter = |&id: &UnitId| Fighter {
            id,
            name: setup.name(id),
            side: setup.side(id),
            regiment: setup.regiment(id),
            wide: self.formation(id).files,
            wounds: self.board[id].wounds,
            command: self.command(id),
            first_round: self.board.engagements_of(id).all(|engagement| engagement.fresh),
            frenzied: self.is_frenzied(id),
            can_breathe: !self.board[id].has(Mark::BreathUsed),
            afraid: false,
            footing: self.footing(id, self.board[id].has(Mark::Downhill)),
        };
        let clash = |engagement: &Engagement| Clash {
            fighters: engagement.units.map(|unit| units.partition_point(|&other| other < unit)),
            contacts: Side::BOTH.map(|side| self.contact(engagement, side)),
            charger: engagement.charger,
        };
        Melee {
            rules: &setup.rules,
            fighters: units.iter().map(fighter).collect(),
            clashes: engagements.iter().map(clash).collect(),
        }
    }
}

impl Referee<'_> {
    pub fn fight_on_order(&mut self, unit: UnitId) -> Result<(), Refusal> {
        let view = self.view();
        let combat = view.combat_of(unit);
        if !view.unfought().any(|unit| combat.contains(&unit)) {
            return view.refuse(Rule::Turn, format!("{} have no combat left to fight this turn.", self.name(unit)));
        }
        self.fight(&combat);
        Ok(())
    }

    /// Returns false if none is left.
    pub fn fight_a_combat(&mut self) -> bool {
        let combat = self.view().unfought().next().map(|unit| self.view().combat_of(unit));
        combat.inspect(|combat| self.fight(combat)).is_some()
    }

    fn fight(&mut self, units: &[UnitId]) {
        let engagements: Vec<Engagement> =
            self.board.engagements.iter().filter(|engagement| units.contains(&engagement.units[0])).copied().collect();
        let mut melee = self.view().melee(self.setup, units, &engagements);
        let pair = |clash: &Clash| {
            let end = |side: Side| {
                format!(
                    "{} ({} at their {})",
                    melee.fighters[clash.fighters[side]].name, clash.contacts[side].models, clash.contacts[side].arc
                )
            };
            format!("{} fight {}", end(Side::A), end(Side::B))
        };
        let text = melee.clashes.iter().map(pair).collect::<Vec<_>>().join("; ") + ".";
        self.note(
            Rule::Contact,
            text,
            units.iter().flat_map(|&unit| [Mark::Fought, Mark::BreathUsed].map(|mark| Change::Marked { unit, mark })),
        );
        self.also(
            engagements
                .iter()
                .filter(|old| old.fresh)
                .map(|&old| Change::Engaged(Engagement { charger: None, fresh: false, ..old })),
        );

        let start = self.log.events.len();
        let round = melee.roll(self.log);
        self.log.events[start..].iter().flat_map(|event| &event.changes).for_each(|change| self.board.apply(change));

        let mut shocks = vec![];
        for (index, fighter) in melee.fighters.iter().enumerate() {
            let (unit, has_broken) = (fighter.id, round.broken.contains(&index));
            self.lose_standard(unit, fighter.command.standard, has_broken);
            if self.board[unit].wounds == 0 {
                shocks.push((
                    self.remove(unit, Rule::Casualties, format!("{} are destroyed.", fighter.name)),
                    unit,
                    "are destroyed",
                ));
            }
        }
        let ranks = |unit: UnitId| melee.standing(units.partition_point(|&other| other < unit)).ranks;
        let broken: Vec<UnitId> =
            round.broken.iter().map(|&index| units[index]).filter(|&unit| self.board[unit].is_on_table()).collect();
        for &unit in &broken {
            let foes = engagements
                .iter()
                .filter(|old| old.units.contains(&unit))
                .map(|old| old.units[self.setup.side(unit).other()]);
            let from = foes.min_by_key(|&foe| (!self.board[foe].is_on_table(), Reverse(ranks(foe)))).unwrap_or(unit);
            let text = format!("{} break, and flee from {}.", self.name(unit), self.name(from));
            self.note(
                Rule::BreakTest,
                text,
                [Change::Became { unit, status: Status::Fleeing }, Change::Broke { unit, from }],
            );
            shocks.push((self.view().witnesses(unit), unit, "break"));
        }
        self.close_gaps();
        // Those who fought beside the fallen were in combat when they fell, whatever has become of that combat since.
        for (mut witnesses, cause, what) in shocks {
            witnesses.retain(|witness| !units.contains(witness));
            self.panic(witnesses, cause, what);
        }
        let winners =
            melee.fighters.iter().filter(|fighter| round.defeat.is_some_and(|defeat| defeat.loser != fighter.side));
        winners.for_each(|winner| self.offer_pursuit(winner, &engagements, &broken));
        for (index, &unit) in units.iter().enumerate() {
            let defeat = round.defeat.filter(|defeat| defeat.loser == self.setup.side(unit));
            let penalty =
                defeat.map(|defeat| if melee.nerve(index).steadfast.is_some() { 0 } else { defeat.margin as u16 });
            let stands = self.board[unit].is_on_table() && !self.board[unit].is_fleeing();
            self.also(stands.then_some(Change::Deferred(Question::Reform { unit, penalty })));
        }
    }

    fn lose_standard(&mut self, unit: UnitId, had_one: bool, has_broken: bool) {
        let (name, lost) = (self.name(unit), Change::Marked { unit, mark: Mark::StandardLost });
        if !self.view().command(unit).standard && had_one {
            self.note(Rule::Standard, format!("The standard of {name} is taken."), [lost]);
        } else if had_one && has_broken && self.setup.rules.options.last_stand {
            let slain = self.wounded(unit, self.setup.regiment(unit).wounds_on_last_model(self.board[unit].wounds));
            self.note(
                Rule::LastStand,
                format!("The standard bearer of {name} stays behind and is slain."),
                [slain, lost],
            );
        }
    }

    fn offer_pursuit(&mut self, winner: &Fighter, engagements: &[Engagement], broken: &[UnitId]) {
        let (unit, side) = (winner.id, winner.side);
        if self.board.status(unit) != Status::Ready || self.board[unit].has(Mark::Pursued) {
            return;
        }
        let own = || engagements.iter().filter(|old| old.units[side] == unit);
        let fled = own().filter(|old| broken.contains(&old.units[side.other()]));
        let has_wiped_out = own().all(|old| !self.board[old.units[side.other()]].is_on_table());
        let question = match fled.min_by_key(|old| old.faces[side] != Face::Front) {
            Some(old) => Some(Question::Pursue { unit, quarry: old.units[side.other()] }),
            None => (has_wiped_out && own().any(|old| old.charger == Some(side))).then_some(Question::Overrun { unit }),
        };
        self.also(question.map(Change::Asked));
    }

    /// Losses can shrink a unit away from its enemy. Either one steps up, if it can without leaving another.
    pub fn close_gaps(&mut self) {
        let has_gap = |view: View, engagement: &Engagement| {
            Side::BOTH.iter().any(|&side| view.touching(engagement, side).is_none())
        };
        loop {
            let view = self.view();
            let Some(&engagement) = self.board.engagements.iter().find(|old| has_gap(view, old)) else {
                return;
            };
            let Engagement { units: pair, faces, .. } = engagement;
            let step_up = |side: Side| {
                let (unit, start) = (pair[side], view.formation(pair[side]));
                let step =
                    start.edge(faces[side]).step_to_meet(&view.formation(pair[side.other()]).edge(faces[side.other()]));
                let mut board = self.board.clone();
                let change = Change::placed(unit, &start.at(start.pose.shifted(step)));
                board.apply(&change);
                let after = View { board: &board, ..view };
                let holds = |old: &Engagement| !has_gap(after, old) || *old != engagement && has_gap(view, old);
                let is_free = Motion::Slide(step).is_free(start, &view.obstacles(view.others(unit), Inches::ZERO));
                (is_free && self.board.engagements_of(unit).all(holds)).then_some((unit, step, change))
            };
            let first = if faces[Side::A] == Face::Front { Side::A } else { Side::B };
            match step_up(first).or_else(|| step_up(first.other())) {
                Some((unit, step, change)) => self.note(
                    Rule::Contact,
                    format!("{} step {} to keep in contact.", self.name(unit), Inches(step.length())),
                    [change],
                ),
                None => self.note(
                    Rule::Contact,
                    format!("{} and {} lose contact.", self.name(pair[0]), self.name(pair[1])),
                    [Change::Parted { units: pair }],
                ),
            }
        }
    }
}
