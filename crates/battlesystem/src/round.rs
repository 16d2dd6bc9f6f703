//! The order of a round of melee: the blows, and then morale. It is written only here.

use std::convert::Infallible;

use rankfile_kernel::{
    Log, Side,
    board::{Strain, UnitArc, UnitId},
    combat::{Action, Actions, Places, Round, RoundEnd, StateOf, Step, Tally},
    fact::{self, Act, Fact, Test},
    ruleset::Rule,
};
use smallvec::SmallVec;

use crate::{
    attack_roll::AttackRoll,
    fighter::{AttackOnUnit, FighterState, Fighters, MeleeHit, SideState},
    melee::Posture,
    morale::Check,
    ruleset::Ruleset,
    unit::Unit,
};

/// Those with an advantage strike first, then those who are evenly matched, and then the rest.
const TURNS_TO_STRIKE: u8 = 3;

pub(crate) fn turn_to_strike(side: Side, first: Option<Side>) -> u8 {
    first.map_or(1, |first| if first == side { 0 } else { 2 })
}

pub(crate) struct Fighter<'a> {
    pub id: UnitId,
    pub unit: &'a Unit,
    /// The modifier from its commanders.
    pub charisma: i32,
}

/// One unit's blows at one enemy. Each is named by its place in its side.
pub(crate) struct Blows<'a> {
    pub side: Side,
    pub by: usize,
    pub at: usize,
    pub posture: Posture<'a>,
    /// The side of the enemy that they fall on.
    pub arc: UnitArc,
    pub turn: u8,
}

/// Every unit in melee.
pub struct Melee<'a> {
    pub(crate) rules: &'a Ruleset,
    pub(crate) fighters: [Vec<Fighter<'a>>; 2],
    pub(crate) blows: Vec<Blows<'a>>,
    /// On the table, morale waits for the end of the step, since a rout there shakes others.
    pub(crate) checks_morale: bool,
    /// Who strikes first and why, where that has yet to be said.
    pub(crate) advantages: Vec<Fact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoundStage {
    Blows(u8),
    Morale,
    Standings,
    Hits([Standing; 2]),
    Over(RoundEnd),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    is_destroyed: bool,
    standing: Places,
    routed: Places,
    is_shaken: bool,
}

impl Standing {
    fn of(units: &Fighters) -> Self {
        let states = || units.iter().map(|unit| unit.state);
        let places =
            |is_such: fn(SideState) -> bool| (0..units.len()).filter(|&place| is_such(units[place].state)).collect();
        Self {
            is_destroyed: states().all(|state| state.left == 0),
            standing: places(|state| !state.is_out()),
            routed: places(|state| state.is_routed),
            is_shaken: states().any(|state| state.is_shaken && !state.is_out()),
        }
    }
}

impl Melee<'_> {
    fn attack_roll(&self, blows: &Blows, figures: u16) -> AttackRoll {
        blows.posture.volley(self.rules, figures, self.fighters[blows.side.other()][blows.at].unit, blows.arc)
    }

    fn check(&self, side: Side, fighter: usize, FighterState { state, strain }: FighterState) -> Option<Check> {
        let Fighter { unit, charisma, .. } = self.fighters[side][fighter];
        unit.check_after(self.rules, strain, state.left, state.is_shaken, charisma)
    }

    fn attacks(&self, turn: u8, side: Side, units: &Fighters) -> Actions<MeleeHit> {
        let figures = |(fighter, unit): (&Fighter, &FighterState)| fighter.unit.figures_with(unit.state.left);
        let mut free: SmallVec<[u16; 8]> = self.fighters[side].iter().zip(units).map(figures).collect();
        let action = |(place, blows): (usize, &Blows)| {
            let figures = free[blows.by];
            // No figure fights twice.
            free[blows.by] -= blows.posture.figures(figures);
            let roll = self.attack_roll(blows, figures);
            let hit = MeleeHit::Attack { fighter: blows.at, attack: roll.one_attack(self.rules), arc: blows.arc };
            (roll.attacks > 0).then(|| Action {
                hit,
                attacks: Some(Tally::of(roll.attacks)),
                place,
                models: [figures, 0],
            })
        };
        self.blows
            .iter()
            .enumerate()
            .filter(|(_, blows)| blows.side == side && blows.turn == turn)
            .filter_map(action)
            .collect()
    }

    /// Returns how the unit is left.
    fn roll_for_morale(&self, log: &mut Log, side: Side, fighter: usize, before: FighterState) -> SideState {
        let rules = self.rules;
        let unit = self.fighters[side][fighter].id;
        let check = self.check(side, fighter, before);
        if check.is_none_or(|check| check.roll(log, rules, rules.id(Rule::Morale), unit, Test::Morale)) {
            return before.state;
        }
        let after = before.state.after_failing();
        let (rule, act) = if after.is_routed { (Rule::Routed, Act::Rout) } else { (Rule::Shaken, Act::BeShaken) };
        log.note(rules.id(rule), act.by(unit));
        after
    }
}

impl Round for Melee<'_> {
    type Units = Fighters;
    type Stage = RoundStage;
    type Standing = Standing;
    type Hit = MeleeHit;
    type Roll = Infallible;

    fn first_stage(&self) -> RoundStage {
        RoundStage::Blows(0)
    }

    fn next(&mut self, stage: &RoundStage) -> Step<RoundStage, Infallible> {
        match *stage {
            RoundStage::Blows(TURNS_TO_STRIKE) => {
                Step::Next(if self.checks_morale { RoundStage::Morale } else { RoundStage::Standings })
            }
            RoundStage::Blows(turn) if self.blows.iter().any(|blows| blows.turn == turn) => {
                Step::Attack { then: RoundStage::Blows(turn + 1) }
            }
            RoundStage::Blows(turn) => Step::Next(RoundStage::Blows(turn + 1)),
            RoundStage::Morale => Step::Suffer { then: RoundStage::Standings },
            RoundStage::Standings => Step::Compare,
            RoundStage::Hits(_) => Step::Score,
            RoundStage::Over(end) => Step::End(end),
        }
    }

    fn actions(&mut self, stage: &RoundStage, side: Side, units: &Fighters) -> Actions<MeleeHit> {
        if let RoundStage::Blows(turn) = *stage {
            return self.attacks(turn, side, units);
        }
        let check = |(fighter, &unit): (usize, &FighterState)| {
            let hit = MeleeHit::Morale { fighter, needs: self.check(side, fighter, unit).map(|check| check.needs()) };
            Action { hit, attacks: None, place: 0, models: [0; 2] }
        };
        units.iter().enumerate().map(check).collect()
    }

    fn standing(&mut self, _: Side, units: &Fighters) -> Standing {
        Standing::of(units)
    }

    fn compare(&mut self, state: &StateOf<Self>) -> RoundStage {
        RoundStage::Hits(state.sides.each_ref().map(Standing::of))
    }

    /// The loser is the side that alone is destroyed, or else the one that took more hits.
    fn score(&mut self, stage: &RoundStage, lead: i32) -> RoundStage {
        let RoundStage::Hits(sides) = *stage else { return *stage };
        let loser = match sides.map(|side| side.is_destroyed) {
            [true, true] => None,
            [true, false] => Some(Side::A),
            [false, true] => Some(Side::B),
            [false, false] => (lead != 0).then_some(if lead > 0 { Side::B } else { Side::A }),
        };
        let end = RoundEnd {
            loser,
            standing: sides.map(|side| side.standing),
            broken: sides.map(|side| side.routed),
            shaken: sides.map(|side| side.is_shaken),
            ..RoundEnd::default()
        };
        RoundStage::Over(
            end.between(self.blows.iter().filter(|blows| blows.side == Side::A).map(|blows| [blows.by, blows.at])),
        )
    }

    fn chance_to_pass(roll: &Infallible) -> f64 {
        match *roll {}
    }

    fn wounds(units: &Fighters) -> u16 {
        units.iter().fold(0, |sum, unit| sum.saturating_add(unit.state.left))
    }

    fn is_alike_in_every_round(stage: &RoundStage) -> bool {
        !matches!(stage, RoundStage::Blows(_))
    }

    fn throw(&mut self, _: &mut Log, _: &StateOf<Self>, roll: Infallible) -> bool {
        match roll {}
    }

    fn carry_out(&mut self, log: &mut Log, state: &StateOf<Self>, side: Side, action: &Action<MeleeHit>) -> Fighters {
        log.roller = Some(side);
        match action.hit {
            MeleeHit::Attack { fighter, arc, .. } => {
                let blows = &self.blows[action.place];
                let roll = &self.attack_roll(blows, action.models[0]);
                let by = self.fighters[side][blows.by].id;
                let Fighter { id: at, unit: target, .. } = self.fighters[side.other()][fighter];
                let mut units = state.sides[side.other()].clone();
                units[fighter] = AttackOnUnit { roll, kind: fact::Attack::Melee, by, at, target, arc }.roll(
                    log,
                    self.rules,
                    units[fighter],
                );
                units
            }
            MeleeHit::Morale { fighter, .. } => {
                let mut units = state.sides[side].clone();
                units[fighter] = FighterState {
                    state: self.roll_for_morale(log, side, fighter, units[fighter]),
                    strain: Strain::default(),
                };
                units
            }
        }
    }

    fn narrate(&mut self, log: &mut Log, _: &StateOf<Self>, _: [u16; 2]) {
        for fact in self.advantages.drain(..) {
            log.note(self.rules.id(Rule::Advantage), fact);
        }
    }
}
