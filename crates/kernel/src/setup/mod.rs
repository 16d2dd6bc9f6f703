//! All that is fixed before the first die is thrown.

mod limits;
mod magic_text;
mod order_text;
mod units;

use crate::board::ActiveSpell;
use crate::ruleset::Known;
use std::sync::Arc;

use rankfile_table::{Point, Pose, Rect};

use crate::{
    board::{Board, Mission, Post, Scenario, UnitId, UnitState},
    fact::Fact,
    narrator::{Narrator, Subject},
    problem::Problem,
    ruleset::{Caster, MAX_SPELLS, Refusal, Ruleset, Spell, SpellId},
    side::Side,
    words::plain,
};

pub use self::{
    limits::{Aspect, MAX_FILES, MAX_MODELS, Unfit, check_the_ranks, unfit},
    units::{Figures, GameUnit, Outline, UnderSpells, Units},
};

pub const MAX_UNITS: usize = 200;

/// The part of a setup that every game has. A game's own setup adds its rules and its units to this.
#[derive(Debug)]
pub struct Setup {
    pub rules: Arc<Ruleset>,
    army_names: [String; 2],
    pub scenario: Scenario,
    pub mission: Mission,
    /// Where each unit starts, in a game that skips deployment.
    pub position: Option<Vec<Pose>>,
    /// By id: each unit of the armies, followed by its guests.
    roster: Vec<Enlisted>,
    first_of_b: u16,
    /// Those who have any magic of their own, and every spell that they know.
    casters: Vec<UnitId>,
    spells: Vec<Arc<Spell>>,
    /// By spell: the plain one that it is a version of, or else itself.
    plain_spells: Vec<SpellId>,
    /// By plain spell.
    versions: Vec<Vec<SpellId>>,
}

/// All that a setup is made from, but for its rules.
pub struct Forces<U> {
    pub names: [String; 2],
    pub armies: [Vec<Arc<U>>; 2],
    pub scenario: Scenario,
    pub mission: Mission,
    /// Side a's units and then side b's.
    pub position: Option<Vec<Pose>>,
}

#[derive(Debug)]
struct Enlisted {
    name: String,
    outline: Outline,
    caster: Caster,
    starts_with: Option<(UnitId, Post)>,
    spells: Vec<SpellId>,
    uses: Vec<SpellId>,
}

/// What is wrong with a position, and the place in the armies' lists of the unit that it is wrong with, if it is one.
#[derive(Debug)]
pub struct Misplaced {
    pub unit: Option<usize>,
    pub problem: Problem,
}

impl Setup {
    /// Checks only what the engine's own limits need, so that a saved game opens whatever the rules now say of it.
    pub fn new<U: GameUnit>(rules: Arc<Ruleset>, forces: Forces<U>) -> Result<(Self, Units<U>), Problem> {
        let Forces { names: army_names, armies, scenario, mission, position } = forces;
        if let Some(side) = Side::BOTH.into_iter().find(|&side| armies[side].len() > MAX_UNITS) {
            let units = armies[side].len();
            return Err(Problem::new(format!("{} has {units} units, and the limit is {MAX_UNITS}", army_names[side])));
        }
        scenario.check()?;
        mission.check(&scenario)?;
        if let Some(piece) = scenario.terrain.iter().find(|piece| rules.terrain(piece.kind).is_none()) {
            return Err(Problem::new(format!("{} has no rules for {}", rules.name(), piece.kind))
                .with_help("`rankfile rules terrain` lists the kinds that it has"));
        }
        if position.as_ref().is_some_and(|poses| poses.len() != armies[Side::A].len() + armies[Side::B].len()) {
            return Err(Problem::new("every unit of a position needs one place"));
        }

        let mut roster = vec![];
        let mut units = vec![];
        let mut taken = std::collections::BTreeSet::new();
        let mut first_of_b = 0;
        for army in armies {
            first_of_b = roster.len() as u16;
            for host in army {
                let id = UnitId(roster.len() as u16);
                let guests = host.guests().iter().map(|(post, guest)| (guest.clone(), Some((id, *post))));
                for (unit, starts_with) in [(host.clone(), None)].into_iter().chain(guests) {
                    // Orders name units, so a name that is taken gets a number.
                    let mut names = std::iter::once(unit.name().to_owned())
                        .chain((2..).map(|number| format!("{} {number}", unit.name())));
                    let name = names.find(|name| taken.insert(plain(name))).unwrap_or_default();
                    roster.push(Enlisted {
                        name,
                        outline: unit.outline(),
                        caster: unit.caster().clone(),
                        starts_with,
                        spells: vec![],
                        uses: vec![],
                    });
                    units.push(unit);
                }
            }
        }

        let has_magic =
            |(enlisted, _): &(&Enlisted, u16)| enlisted.caster.level.is_some() || !enlisted.caster.spells.is_empty();
        let casters = roster.iter().zip(0..).filter(has_magic).map(|(_, id)| UnitId(id)).collect();
        let (spells, plain_spells, versions) = Default::default();
        let mut setup = Self {
            rules,
            army_names,
            scenario,
            mission,
            position,
            roster,
            first_of_b,
            casters,
            spells,
            plain_spells,
            versions,
        };
        setup.number_the_spells(&units)?;
        Ok((setup, Units::new(units)))
    }

    /// The plain spells come first, in the order of the armies, since saved games name them by their places.
    fn number_the_spells<U: GameUnit>(&mut self, units: &[Arc<U>]) -> Result<(), Problem> {
        for (place, unit) in units.iter().enumerate() {
            for known in &unit.caster().spells {
                let spell = self.number(&known.spell, None)?;
                self.roster[place].spells.push(spell);
            }
        }
        for plain in self.spell_ids() {
            for version in self.spell(plain).versions.clone() {
                let version = self.number(&version, Some(plain))?;
                self.versions[usize::from(plain.0)].push(version);
            }
        }
        for (place, unit) in units.iter().enumerate() {
            for ability in unit.uses() {
                let ability = self.number(&ability, None)?;
                self.roster[place].uses.push(ability);
            }
        }
        Ok(())
    }

    fn number(&mut self, spell: &Arc<Spell>, version_of: Option<SpellId>) -> Result<SpellId, Problem> {
        let is_it = |&old: &SpellId| {
            let known = self.spell(old);
            (&known.id, &known.name, known.kind) == (&spell.id, &spell.name, spell.kind)
                && version_of.is_none_or(|plain| self.plain_spell(old) == plain)
        };
        if let Some(known) = self.spell_ids().find(is_it) {
            return Ok(known);
        }
        if self.spells.len() == MAX_SPELLS {
            return Err(Problem::new(format!(
                "one game has up to {MAX_SPELLS} different spells, versions of them and abilities that an order uses"
            )));
        }
        let id = SpellId(self.spells.len() as u8);
        self.spells.push(spell.clone());
        self.plain_spells.push(version_of.unwrap_or(id));
        self.versions.push(vec![]);
        Ok(id)
    }

    pub fn rules(&self) -> &Arc<Ruleset> {
        &self.rules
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

    /// The last turn that a game can have, once any roll for its length is made.
    pub fn last_turn(&self, board: &Board) -> u8 {
        let latest = self.mission.random_end.map(|end| end.total.saturating_sub(1).max(end.from));
        board.turns.or(self.scenario.turns).or(latest).unwrap_or(self.turns())
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.roster.len() as u16).map(UnitId)
    }

    pub fn ids_of(&self, side: Side) -> impl Iterator<Item = UnitId> + use<> {
        let split = self.first_of_b;
        if side == Side::A { 0..split } else { split..self.roster.len() as u16 }.map(UnitId)
    }

    pub fn has(&self, unit: UnitId) -> bool {
        usize::from(unit.0) < self.roster.len()
    }

    pub fn side(&self, unit: UnitId) -> Side {
        if unit.0 < self.first_of_b { Side::A } else { Side::B }
    }

    pub(crate) fn with_narrator<T>(&self, speak: impl FnOnce(&Narrator) -> T) -> T {
        let subject = |unit: UnitId| {
            let Enlisted { name, outline, starts_with, .. } = &self.roster[usize::from(unit.0)];
            let is_a_person = outline.is_a_character
                || starts_with.is_some_and(|(_, post)| matches!(post, Post::Rider | Post::Ranks { .. }));
            Subject::new(name, self.side(unit), outline.figures.models, is_a_person)
        };
        let armies = self.army_names.each_ref().map(String::as_str);
        speak(&Narrator { subject: &subject, armies, rules: &self.rules })
    }

    /// Refusals are worded for units of many models. This gives the name of a single one a singular verb.
    pub(crate) fn in_agreement(&self, refusal: Refusal) -> Refusal {
        let agree = |why, unit| self.with_narrator(|narrator| (narrator.subject)(unit).agreeing(why));
        Refusal { why: self.ids().fold(refusal.why, agree), ..refusal }
    }

    pub fn army_name(&self, side: Side) -> &str {
        &self.army_names[side]
    }

    pub fn outline(&self, unit: UnitId) -> &Outline {
        &self.roster[usize::from(unit.0)].outline
    }

    pub fn figures(&self, unit: UnitId) -> Figures {
        self.outline(unit).figures
    }

    pub fn caster(&self, unit: UnitId) -> &Caster {
        &self.roster[usize::from(unit.0)].caster
    }

    /// What the dice of an event are for, with nothing of how they fell.
    pub fn purpose_of(&self, fact: &Fact) -> String {
        self.with_narrator(|narrator| narrator.question(fact))
    }

    /// Unlike any other in the game.
    pub fn name(&self, unit: UnitId) -> &str {
        &self.roster[usize::from(unit.0)].name
    }

    pub fn casters(&self) -> &[UnitId] {
        &self.casters
    }

    pub fn spell(&self, spell: SpellId) -> &Spell {
        &self.spells[usize::from(spell.0)]
    }

    pub fn has_spell(&self, spell: SpellId) -> bool {
        usize::from(spell.0) < self.spells.len()
    }

    pub fn spell_ids(&self) -> impl Iterator<Item = SpellId> + use<> {
        (0..self.spells.len() as u8).map(SpellId)
    }

    /// In the order of its line.
    pub fn spells_of(&self, unit: UnitId) -> impl Iterator<Item = SpellId> {
        self.roster[usize::from(unit.0)].spells.iter().copied()
    }

    /// The plain spell that one is a version of, or else itself.
    pub fn plain_spell(&self, spell: SpellId) -> SpellId {
        self.plain_spells[usize::from(spell.0)]
    }

    /// A plain spell, and then its versions.
    pub fn versions_of(&self, spell: SpellId) -> impl Iterator<Item = SpellId> {
        std::iter::once(spell).chain(self.versions[usize::from(spell.0)].iter().copied())
    }

    /// How a unit knows a spell or a version of it, if it does.
    pub fn known(&self, unit: UnitId, spell: SpellId) -> Option<&Known> {
        let plain = self.plain_spell(spell);
        self.spells_of(unit).zip(&self.caster(unit).spells).find(|known| known.0 == plain).map(|known| known.1)
    }

    /// A unit and its guests share every spell that any of them holds, unless it is for one model.
    pub fn spells_on(&self, board: &Board, unit: UnitId) -> impl Iterator<Item = SpellId> {
        let host = board.host_of(unit);
        let is_on = move |&&ActiveSpell { on, spell, .. }: &&ActiveSpell| {
            on == unit
                || board.host_of(on) == host && (on == host || board[on].wounds > 0) && self.spell(spell).is_shared()
        };
        board.winds.active_spells.iter().filter(is_on).map(|active| active.spell)
    }

    /// The abilities that an order to it can name.
    pub fn uses_of(&self, unit: UnitId) -> &[SpellId] {
        &self.roster[usize::from(unit.0)].uses
    }

    /// The units as the armies list them, without their guests.
    pub fn listed(&self) -> impl Iterator<Item = UnitId> {
        self.ids().filter(|unit| self.roster[usize::from(unit.0)].starts_with.is_none())
    }

    pub fn empty_board(&self) -> Board {
        let waiting = |enlisted: &Enlisted| {
            UnitState::waiting(enlisted.outline.figures.formation(), enlisted.outline.figures.wounds)
        };
        let mut board = Board::new(self.roster.iter().map(waiting).collect());
        for (unit, Enlisted { starts_with, .. }) in self.ids().zip(&self.roster) {
            starts_with.inspect(|&(host, post)| board.join(unit, host, post));
        }
        board
    }
}
