//! All that is fixed before the first die is thrown.

use std::sync::Arc;

use rankfile_table::{Formation, Point, Pose, Rect};

use super::{Board, Piece, Scenario, UnitId};
use crate::{Problem, Ruleset, Side, warhammer::Regiment, words::plain};

pub const MOST_UNITS: usize = 200;

#[derive(Clone, Debug)]
pub struct Army {
    pub name: String,
    pub units: Vec<Arc<Regiment>>,
}

impl Army {
    pub fn points(&self) -> f64 {
        self.units.iter().filter_map(|regiment| regiment.unit().points).fold(0.0, |sum, points| sum + points)
    }
}

#[derive(Debug)]
pub struct Setup {
    pub(crate) rules: Arc<Ruleset>,
    pub(crate) armies: [Army; 2],
    pub(crate) scenario: Scenario,
    /// Where each unit starts, in a game that skips deployment.
    pub(crate) position: Option<Vec<Pose>>,
    names: Vec<String>,
}

/// What is wrong with a position, and the unit that it is wrong with, if it is one unit.
#[derive(Debug)]
pub struct Misplaced {
    pub unit: Option<UnitId>,
    pub problem: Problem,
}

impl Setup {
    /// A battle that starts with deployment.
    pub fn battle(rules: Arc<Ruleset>, armies: [Army; 2], scenario: Scenario) -> Result<Arc<Self>, Problem> {
        let setup = Self::unjudged(rules, armies, scenario, None)?;
        setup.rules.edition().check(&setup).map_err(|misplaced| misplaced.problem)?;
        Ok(Arc::new(setup))
    }

    /// A game that starts at side a's first turn. `poses` holds side a's units and then side b's.
    pub fn position(
        rules: Arc<Ruleset>,
        armies: [Army; 2],
        scenario: Scenario,
        poses: Vec<Pose>,
    ) -> Result<Arc<Self>, Misplaced> {
        let setup = Self::unjudged(rules, armies, scenario, Some(poses))
            .map_err(|problem| Misplaced { unit: None, problem })?;
        setup.rules.edition().check(&setup)?;
        Ok(Arc::new(setup))
    }

    /// Checks only what the engine's own limits need, so that a saved game opens whatever the rules now say of it.
    pub(super) fn unjudged(
        rules: Arc<Ruleset>,
        mut armies: [Army; 2],
        scenario: Scenario,
        position: Option<Vec<Pose>>,
    ) -> Result<Self, Problem> {
        if let Some(army) = armies.iter().find(|army| army.units.len() > MOST_UNITS) {
            return Err(Problem::new(format!(
                "{} has {} units, and the limit is {MOST_UNITS}",
                army.name,
                army.units.len()
            )));
        }
        scenario.check()?;
        if armies[Side::A].name == armies[Side::B].name {
            Side::BOTH.into_iter().for_each(|side| armies[side].name += &format!(" ({side})"));
        }
        // Orders name units, so a name that is taken gets a number.
        let (mut names, mut taken) = (vec![], std::collections::BTreeSet::new());
        for regiment in armies.iter().flat_map(|army| &army.units) {
            let numbered = (2..).map(|number| format!("{} {number}", regiment.name()));
            names.extend(
                std::iter::once(regiment.name().to_owned()).chain(numbered).find(|name| taken.insert(plain(name))),
            );
        }
        if position.as_ref().is_some_and(|poses| poses.len() != names.len()) {
            return Err(Problem::new("every unit of a position needs one place"));
        }
        Ok(Self { rules, armies, scenario, position, names })
    }

    pub fn rules(&self) -> &Arc<Ruleset> {
        &self.rules
    }

    pub fn army(&self, side: Side) -> &Army {
        &self.armies[side]
    }

    pub fn table(&self) -> Rect {
        Rect::between(Point::ZERO, self.scenario.table)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// For each side.
    pub fn turns(&self) -> u8 {
        self.scenario.turns.unwrap_or(self.rules.options.turns)
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.names.len() as u16).map(UnitId)
    }

    pub fn ids_of(&self, side: Side) -> impl Iterator<Item = UnitId> + use<> {
        let split = self.armies[Side::A].units.len() as u16;
        if side == Side::A { 0..split } else { split..self.names.len() as u16 }.map(UnitId)
    }

    pub fn has(&self, unit: UnitId) -> bool {
        usize::from(unit.0) < self.names.len()
    }

    pub fn side(&self, unit: UnitId) -> Side {
        if usize::from(unit.0) < self.armies[Side::A].units.len() { Side::A } else { Side::B }
    }

    /// Unlike any other in the game.
    pub fn name(&self, unit: UnitId) -> &str {
        &self.names[usize::from(unit.0)]
    }

    pub fn regiment(&self, unit: UnitId) -> &Arc<Regiment> {
        let (a, index) = (&self.armies[Side::A].units, usize::from(unit.0));
        a.get(index).unwrap_or_else(|| &self.armies[Side::B].units[index - a.len()])
    }

    /// What the units have that the engine does not apply.
    pub fn ignored(&self) -> Vec<String> {
        let of_unit =
            |unit| self.regiment(unit).ignored().iter().map(move |note| format!("{}: {note}", self.name(unit)));
        self.ids().flat_map(of_unit).collect()
    }

    pub(crate) fn empty_board(&self) -> Board {
        let waiting = |unit: UnitId| {
            let regiment = self.regiment(unit);
            let unit = regiment.unit();
            Piece::waiting(
                Formation {
                    pose: Pose::default(),
                    base: unit.base,
                    files: unit.wide,
                    models: unit.models,
                    gap: regiment.gap(),
                },
                regiment.wounds(),
            )
        };
        Board::new(self.ids().map(waiting).collect())
    }
}
