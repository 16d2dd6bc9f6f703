//! The order of a round: fear, the blows, regeneration, triggers, the result and the break tests. It is
//! written only here.

use super::{
    hit::FighterState,
    work::{Later, Liveliness, Retry, Scope, Work},
};
use crate::unit::Tokens;
use crate::{
    ruleset::{self, Number, TestKind},
    unit::{Fork, Same, Token, Whom},
};
use rankfile_kernel::combat::Tally;
use rankfile_kernel::{
    Log, Side,
    board::Temper,
    combat::{Action, Actions, Forget, Places, Round, RoundEnd, StateOf, Step},
    fact::Note,
    ruleset::{Rule, RuleId},
};
use smallvec::SmallVec;
use std::sync::Arc;

use super::{
    Melee,
    attacks::Fighting,
    hit::{HitKind, MeleeHit, SideState},
    order::PreCombatRolls,
    result::{BreakTest, Defeat, Fate, Standing, StaticResult},
    strike::Strike,
};
use crate::{ruleset::Ruleset, unit::LeadershipTest};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RoundStage<'a> {
    /// Triggers, and all that they run.
    Work(Arc<Work<'a>>),
    /// A failed test that a spare re-roll is used for.
    Retry(Arc<Retry<'a>>),
    /// The test of one fighter, by its place.
    Fear(usize, PreCombatRolls),
    Precedence(PreCombatRolls),
    /// One step of the blows, by its place.
    Blows(usize, PreCombatRolls),
    Regeneration,
    /// After all the blows.
    End,
    Bonuses,
    Wounds(StaticResult, Aftermath),
    Result(Aftermath),
    /// These three are of the first fighter that has yet to test.
    Defeated(Aftermath),
    Crumbled(Aftermath),
    BreakTest(Aftermath),
    /// What the test of one that crumbles by a test has come to.
    Fated(Aftermath, Fate),
    Over(Aftermath),
}

/// The end of a round, as far as it has got.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Aftermath {
    pub defeat: Option<Defeat>,
    /// The fighters that may yet have to test.
    pub(super) untested: SmallVec<[Untested; 2]>,
    /// The fighters that have failed their break tests.
    pub broken: SmallVec<[usize; 2]>,
    /// Those of each side that are still in the fight.
    standing: [Places; 2],
    /// The victory points for each side's deeds.
    earned: [u16; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Untested {
    pub fighter: usize,
    side: Side,
    /// Its place in that.
    place: usize,
    pub test: BreakTest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RoundRoll<'a> {
    Fear {
        fighter: usize,
        test: LeadershipTest,
        rule: RuleId,
    },
    /// It is passed if side a wins it.
    RollOff,
    Break {
        fighter: usize,
        test: LeadershipTest,
        margin: Option<i32>,
    },
    /// Its result is the total of its dice.
    Crumble {
        fighter: usize,
        test: LeadershipTest,
        rule: RuleId,
        margin: Option<i32>,
    },
    /// These two are for an action.
    Fork(Fork<'a>, Scope<'a>, Whom),
    Number(Number, Same<'a, ruleset::Action>, Scope<'a>, Whom),
}

pub(super) type RoundStep<'a> = Step<RoundStage<'a>, RoundRoll<'a>>;

/// Whether a unit that has lost a round loses its frenzy too.
pub(super) fn loses_frenzy(rules: &Ruleset, has_broken: bool) -> bool {
    has_broken || !rules.options.frenzy_outlasts_defeat
}

impl Aftermath {
    pub(super) fn margin(&self) -> i32 {
        self.defeat.map_or(0, |defeat| defeat.margin)
    }

    fn next_loser<'a>(self) -> RoundStage<'a> {
        if self.untested.is_empty() { RoundStage::Over(self) } else { RoundStage::Defeated(self) }
    }

    fn after_holding<'a>(&self) -> RoundStage<'a> {
        if self.untested[0].test.is_driven_off {
            return self.after_losing_it(false);
        }
        let mut after = self.clone();
        after.untested.remove(0);
        after.next_loser()
    }

    /// Once the first that had yet to test has broken, or else has crumbled away or been driven off.
    fn after_losing_it<'a>(&self, has_broken: bool) -> RoundStage<'a> {
        let mut after = self.clone();
        let Untested { fighter, side, place, .. } = after.untested.remove(0);
        after.standing[side] = after.standing[side].without(place);
        after.broken.extend(has_broken.then_some(fighter));
        after.next_loser()
    }

    fn break_test<'a>(&self) -> RoundStep<'a> {
        let Untested { fighter, test: ref morale, .. } = self.untested[0];
        match morale.at_margin(self.margin()) {
            None => Step::Next(self.after_holding()),
            Some(_) if morale.is_overawed => Step::Next(self.after_losing_it(true)),
            Some(test) => {
                let roll = |test| RoundRoll::Break {
                    fighter,
                    test,
                    margin: morale.steadfast.is_none().then(|| self.margin()),
                };
                Retry::test(fighter, test, TestKind::Break, roll, [self.after_holding(), self.after_losing_it(true)])
            }
        }
    }

    fn test_to_crumble<'a>(&self, rule: RuleId) -> RoundStep<'a> {
        let Untested { fighter, test: ref morale, .. } = self.untested[0];
        let test = morale.test_to_crumble(self.margin());
        let row = |total| RoundStage::Fated(self.clone(), morale.fate(self.margin(), total));
        let margin = morale.steadfast.is_none().then(|| self.margin());
        Step::Table {
            roll: RoundRoll::Crumble { fighter, test, rule, margin },
            rows: (0..test.totals().len()).map(row).collect(),
        }
    }

    fn end(&self, melee: &Melee) -> RoundEnd {
        let broken = Side::BOTH.map(|side| {
            let own = self.broken.iter().filter(|&&index| melee.fighters[index].side == side);
            own.map(|&index| melee.place_in_its_side(index)).collect()
        });
        let (loser, standing, earned) = (self.defeat.map(|defeat| defeat.loser), self.standing, self.earned);
        RoundEnd { loser, broken, standing, earned, ..RoundEnd::default() }
            .between(melee.clashes.iter().map(|clash| clash.fighters.map(|index| melee.place_in_its_side(index))))
    }
}

/// A [`Melee`] as the steps of its round.
pub struct MeleeRound<'a> {
    /// Whichever state is being asked about is loaded into it.
    pub(super) melee: Melee<'a>,
    /// Tests for Fear, and the strikes themselves, go by how the round began.
    start: [SideState; 2],
    pub(super) before_any_roll: PreCombatRolls,
    pub(super) liveliness: Liveliness,
    /// The actions of a rolled round that need the table.
    pub(super) later: Vec<Later<'a>>,
    has_a_tie: Option<bool>,
    /// The steps of the blows, for each way that the rolls before them have gone.
    pub(super) strikes: Vec<(PreCombatRolls, Vec<Vec<Strike>>)>,
}

impl<'a> MeleeRound<'a> {
    pub fn new(mut melee: Melee<'a>) -> Self {
        melee.is_narrated = false;
        let afraid = melee.fighters.iter().map(|fighter| fighter.afraid).collect();
        let before_any_roll = PreCombatRolls { afraid, precedence: melee.precedence, tokens: None };
        Self {
            start: melee.sides(),
            liveliness: melee.liveliness(),
            later: vec![],
            melee,
            before_any_roll,
            has_a_tie: None,
            strikes: vec![],
        }
    }

    pub(super) fn at_the_start(&mut self, rolls: &PreCombatRolls) -> &Melee<'a> {
        self.melee.load_both(&self.start);
        self.melee.assume(rolls);
        &self.melee
    }

    /// Each fighter's, as the round found them.
    pub(super) fn first_tokens(&self) -> Vec<Tokens> {
        let of = |index: usize| {
            self.start[self.melee.fighters[index].side].fighters[self.melee.place_in_its_side(index)].tokens.clone()
        };
        (0..self.melee.fighters.len()).map(of).collect()
    }

    pub(super) fn has_a_tie(&mut self, rolls: &PreCombatRolls) -> bool {
        let has_a_tie =
            self.has_a_tie.filter(|_| rolls.tokens.is_none()).unwrap_or_else(|| self.at_the_start(rolls).has_a_tie());
        *self.has_a_tie.insert(has_a_tie)
    }

    /// The place in `strikes` of those that follow some rolls.
    pub(super) fn strikes_after(&mut self, rolls: &PreCombatRolls) -> usize {
        self.strikes.iter().position(|(known, _)| known == rolls).unwrap_or_else(|| {
            let mut steps = self.at_the_start(rolls).steps();
            if let Some([_, now]) = rolls.tokens.as_deref().filter(|[first, now]| first != now) {
                self.melee.restrike(&mut steps, now);
            }
            let melee = &self.melee;
            if melee.rules.options.regenerates_after_blows {
                steps.iter_mut().flatten().for_each(|strike| melee.put_off_regeneration(strike));
            }
            self.strikes.push((rolls.clone(), steps));
            self.strikes.len() - 1
        })
    }

    /// Each way that the dice before the blows can fall: its chance, and the steps of the blows that follow.
    pub fn cases(mut self) -> Vec<(f64, Vec<Vec<Strike>>)> {
        let mut cases = vec![];
        let mut open = vec![(self.first_stage(), 1.0)];
        while let Some((stage, chance)) = open.pop() {
            if let RoundStage::Blows(_, rolls) = &stage {
                cases.extend((chance > 0.0).then(|| (chance, self.at_the_start(rolls).steps())));
                continue;
            }
            match self.next(&stage) {
                Step::Chance { roll, passed, failed } => {
                    let passes = Self::chance_to_pass(&roll);
                    open.extend([(failed, chance * (1.0 - passes)), (passed, chance * passes)]);
                }
                Step::Next(then) => open.push((then, chance)),
                _ => {}
            }
        }
        cases
    }

    fn fear(&mut self, fighter: usize, rolls: &PreCombatRolls) -> RoundStep<'a> {
        if fighter == self.melee.fighters.len() {
            return Step::Next(RoundStage::Precedence(rolls.clone()));
        }
        let Some((test, rule)) = self.at_the_start(rolls).fear_test(fighter) else {
            return Step::Next(RoundStage::Fear(fighter + 1, rolls.clone()));
        };
        let [passed, failed] = [false, true].map(|afraid| {
            let mut rolls = rolls.clone();
            rolls.afraid[fighter] = afraid;
            RoundStage::Fear(fighter + 1, rolls)
        });
        Retry::test(
            fighter,
            test,
            TestKind::Fear,
            |test| RoundRoll::Fear { fighter, test, rule: rule.clone() },
            [passed, failed],
        )
    }

    fn blows(&mut self, step: usize, rolls: &PreCombatRolls, side: Side, units: &SideState) -> Actions<MeleeHit> {
        let case = self.strikes_after(rolls);
        self.melee.load(side, units);
        let melee = &self.melee;
        let action = |(place, strike): (usize, &Strike)| {
            let (tally, Fighting { in_contact, supporting, .. }) = melee.tally(strike);
            let hit = melee.hit_of(strike, Some(place));
            (tally.largest() > 0).then_some(Action {
                hit,
                attacks: Some(tally),
                place,
                models: [in_contact, supporting],
            })
        };
        self.strikes[case].1[step]
            .iter()
            .enumerate()
            .filter(|(_, strike)| strike.side == side)
            .filter_map(action)
            .collect()
    }

    /// Something that befalls one fighter once.
    pub(super) fn once(&self, index: usize, kind: HitKind) -> Action<MeleeHit> {
        let hit = MeleeHit { fighter: self.melee.place_in_its_side(index), kind, is_scored: true };
        Action { hit, attacks: None, place: index, models: [0; 2] }
    }
}

impl<'a> Round for MeleeRound<'a> {
    type Units = SideState;
    type Stage = RoundStage<'a>;
    type Standing = SmallVec<[(Standing, Temper, Option<Box<FighterState>>); 1]>;
    type Hit = MeleeHit;
    type Roll = RoundRoll<'a>;

    fn first_stage(&self) -> RoundStage<'a> {
        self.opening_work().unwrap_or_else(|| RoundStage::Fear(0, self.before_any_roll.clone()))
    }

    fn next(&mut self, stage: &RoundStage<'a>) -> RoundStep<'a> {
        match stage {
            RoundStage::Work(work) => work.step(),
            RoundStage::Retry(retry) => retry.step(),
            RoundStage::Fear(fighter, rolls) => self.fear(*fighter, rolls),
            RoundStage::Precedence(rolls) if rolls.precedence.is_none() && self.has_a_tie(rolls) => {
                let first = |side| RoundStage::Blows(0, PreCombatRolls { precedence: Some(side), ..rolls.clone() });
                Step::Chance { roll: RoundRoll::RollOff, passed: first(Side::A), failed: first(Side::B) }
            }
            RoundStage::Precedence(rolls) => Step::Next(RoundStage::Blows(0, rolls.clone())),
            RoundStage::Blows(step, rolls) => {
                let case = self.strikes_after(rolls);
                match *step < self.strikes[case].1.len() {
                    true if self.strikes[case].1[*step].iter().any(|strike| strike.blow.is_counted) => {
                        Step::Attack { then: Work::after_blows(*step, rolls) }
                    }
                    true => Step::Attack { then: RoundStage::Blows(step + 1, rolls.clone()) },
                    false
                        if self.melee.rules.options.regenerates_after_blows
                            && (0..self.melee.fighters.len()).any(|index| self.melee.regenerates_late(index)) =>
                    {
                        Step::Next(RoundStage::Regeneration)
                    }
                    false => Step::Next(self.closing_work()),
                }
            }
            RoundStage::Regeneration => Step::Suffer { then: self.closing_work() },
            RoundStage::End if self.melee.is_aerial => Step::Next(RoundStage::Over(Aftermath {
                defeat: None,
                untested: SmallVec::new(),
                broken: SmallVec::new(),
                standing: [Places::FIRST; 2],
                earned: [0; 2],
            })),
            RoundStage::End => Step::Next(RoundStage::Bonuses),
            RoundStage::Bonuses | RoundStage::Crumbled(_) => Step::Compare,
            RoundStage::Wounds(..) => Step::Score,
            RoundStage::Result(aftermath) => Step::Next(aftermath.clone().next_loser()),
            RoundStage::Defeated(aftermath) if let Some(own) = &aftermath.untested[0].test.instability => {
                aftermath.test_to_crumble(own.rule.clone())
            }
            RoundStage::Fated(aftermath, _) => Step::Suffer { then: RoundStage::Crumbled(aftermath.clone()) },
            RoundStage::Defeated(aftermath) => match aftermath.untested[0].test.unstable {
                Some(_) => Step::Suffer { then: RoundStage::Crumbled(aftermath.clone()) },
                None => Step::Next(RoundStage::BreakTest(aftermath.clone())),
            },
            RoundStage::BreakTest(aftermath) => aftermath.break_test(),
            RoundStage::Over(aftermath) => Step::End(aftermath.end(&self.melee)),
        }
    }

    fn actions(&mut self, stage: &RoundStage<'a>, side: Side, units: &SideState) -> Actions<MeleeHit> {
        match stage {
            RoundStage::Blows(step, rolls) => self.blows(*step, rolls, side, units),
            RoundStage::Defeated(aftermath) => {
                let loser = &aftermath.untested[0];
                let crumble = HitKind::Crumble { wounds: loser.test.crumbles(aftermath.margin()) };
                (loser.side == side).then(|| self.once(loser.fighter, crumble)).into_iter().collect()
            }
            RoundStage::Fated(aftermath, fate) => {
                let Untested { fighter, side: loser, .. } = aftermath.untested[0];
                let start = self.start[loser].fighters[self.melee.place_in_its_side(fighter)].wounds_left;
                let restore = fate.is_restored.then_some(HitKind::Restore(start));
                let crumble = (fate.wounds > 0).then_some(HitKind::Crumble { wounds: fate.wounds });
                restore
                    .into_iter()
                    .chain(crumble)
                    .filter(|_| loser == side)
                    .map(|kind| self.once(fighter, kind))
                    .collect()
            }
            RoundStage::Regeneration => {
                self.melee.load(side, units);
                let starts = self.melee.fighters_of(side).zip(&self.start[side].fighters);
                let rolls = starts.flat_map(|(index, start)| {
                    self.melee.regrowths(index, start.wounds_left).into_iter().map(move |roll| (index, roll))
                });
                let action = |(index, (roll, wounds)): (usize, (_, u16))| Action {
                    attacks: Some(Tally::of(wounds.into())),
                    ..self.once(index, HitKind::Regrowth(roll))
                };
                rolls.map(action).collect()
            }
            RoundStage::Work(work) => self.deeds(work, side, units),
            RoundStage::Retry(retry) => self.use_a_spare(retry, side, units),
            _ => Actions::new(),
        }
    }

    fn standing(&mut self, side: Side, units: &SideState) -> Self::Standing {
        self.melee.load(side, units);
        self.melee
            .fighters_of(side)
            .map(|index| {
                (
                    self.melee.standing(index),
                    self.melee.fighters[index].temper,
                    self.melee.detail(index, self.liveliness),
                )
            })
            .collect()
    }

    fn compare(&mut self, state: &StateOf<Self>) -> RoundStage<'a> {
        if let RoundStage::Work(work) = &state.stage {
            return self.go_on(work, &state.sides);
        }
        self.melee.load_both(&state.sides);
        let melee = &self.melee;
        match &state.stage {
            RoundStage::Crumbled(aftermath) if melee.fighters[aftermath.untested[0].fighter].is_left() => {
                RoundStage::BreakTest(aftermath.clone())
            }
            RoundStage::Crumbled(aftermath) => aftermath.after_losing_it(false),
            _ => {
                let left = (0..melee.fighters.len()).filter(|&index| melee.fighters[index].is_left());
                let untested: SmallVec<_> = left
                    .map(|fighter| Untested {
                        fighter,
                        side: melee.fighters[fighter].side,
                        place: melee.place_in_its_side(fighter),
                        test: melee.break_test(fighter),
                    })
                    .collect();
                let standing = Side::BOTH.map(|side| {
                    untested.iter().filter(|unit: &&Untested| unit.side == side).map(|unit| unit.place).collect()
                });
                let earned = Side::BOTH.map(|side| {
                    let upsets = melee.underdogs().filter(|&(_, winner)| winner == side).count() as u16;
                    upsets.saturating_mul(melee.rules.options.underdog_points)
                });
                RoundStage::Wounds(
                    melee.static_result(),
                    Aftermath { defeat: None, untested, broken: SmallVec::new(), standing, earned },
                )
            }
        }
    }

    fn score(&mut self, stage: &RoundStage<'a>, lead: i32) -> RoundStage<'a> {
        let RoundStage::Wounds(static_result, aftermath) = stage else { return stage.clone() };
        let defeat = static_result.defeat(lead);
        let losers =
            aftermath.untested.iter().filter(|fighter| defeat.is_some_and(|defeat| defeat.loser == fighter.side));
        let untested = losers.cloned().collect();
        RoundStage::Result(Aftermath { defeat, untested, broken: SmallVec::new(), ..*aftermath })
    }

    fn chance_to_pass(roll: &RoundRoll) -> f64 {
        match roll {
            RoundRoll::Fear { test, .. } | RoundRoll::Break { test, .. } => test.chance_to_pass(),
            RoundRoll::Fork(fork, ..) => fork.chances()[0],
            RoundRoll::RollOff | RoundRoll::Number(..) | RoundRoll::Crumble { .. } => 0.5,
        }
    }

    fn chances_of_rows(roll: &RoundRoll) -> Vec<f64> {
        match roll {
            RoundRoll::Fork(fork, ..) => fork.chances(),
            RoundRoll::Crumble { test, .. } => test.totals(),
            RoundRoll::Number(number, ..) => number.weigh().chances().into(),
            _ => vec![],
        }
    }

    fn throw_on_a_table(&mut self, log: &mut Log, roll: RoundRoll<'a>) -> usize {
        self.melee.throw_for_an_action(log, roll)
    }

    fn reserves(units: &SideState) -> i32 {
        let spent = |fighter: &FighterState| {
            fighter.wounds_left.spent.count_ones() as usize
                + fighter.tokens.iter().filter(|token| !matches!(token, Token::Holds { rounds: Some(_), .. })).count()
        };
        -(units.fighters.iter().map(spent).sum::<usize>() as i32)
    }

    fn wounds(units: &SideState) -> u16 {
        units.fighters.iter().fold(0, |sum, fighter| {
            sum.saturating_add(fighter.wounds_left.total().saturating_add_signed(fighter.wounds_left.unscored))
        })
    }

    fn other_wounds(units: &SideState) -> u16 {
        let first = units.fighters[0].wounds_left;
        let all = units.fighters.iter().fold(0u16, |sum, fighter| sum.saturating_add(fighter.wounds_left.total()));
        (all - first.wounds).saturating_add(u16::from(first.wounds > 0 && first.champion_hurt == 0))
    }

    fn may_forget(&mut self, stage: &RoundStage<'a>, side: Side) -> Forget {
        let RoundStage::Blows(step, rolls) = stage else { return Forget::default() };
        let case = self.strikes_after(rolls);
        let mut later = self.strikes[case].1[step + 1..].iter().flatten();
        // A trigger may strike at any time, and two challenges share one limit on overkill.
        let is_foreseen = !self.liveliness.closes
            && self.melee.challenges.len() <= 1
            && self.strikes[case].1.iter().flatten().all(|strike| !strike.blow.is_counted);
        Forget {
            extra_score: is_foreseen
                && (!self.melee.challenges.is_empty() || self.melee.rules.options.killing_blow_scores_profile)
                && later.clone().all(|strike| strike.side == side || !strike.victim.gives_overkill()),
            casualties: is_foreseen && !self.start[side].slain.is_empty() && later.all(|strike| strike.side != side),
        }
    }

    fn forget(units: &SideState, what: Forget) -> (SideState, i32) {
        units.forgetting(what)
    }

    fn is_alike_in_every_round(stage: &RoundStage<'a>) -> bool {
        // One that may be restored depends on how its round began.
        matches!(stage, RoundStage::Wounds(_, aftermath) | RoundStage::Defeated(aftermath) | RoundStage::Crumbled(aftermath)
            if aftermath.untested.iter().all(|untested| untested.test.instability.is_none()))
    }

    fn throw(&mut self, log: &mut Log, _: &StateOf<Self>, roll: RoundRoll<'a>) -> bool {
        self.melee.throw(log, roll)
    }

    fn carry_out(&mut self, log: &mut Log, state: &StateOf<Self>, side: Side, action: &Action<MeleeHit>) -> SideState {
        self.roll_an_action(log, state, side, action)
    }

    fn narrate(&mut self, log: &mut Log, state: &StateOf<Self>, losses: [u16; 2]) {
        self.record_the_stage(log, state, losses);
    }

    fn note_simultaneous(&mut self, log: &mut Log, stage: &RoundStage<'a>) {
        if let Some(strike) = self.strike(stage, 0) {
            log.note(self.melee.rules.id(Rule::Initiative), Note::Simultaneous { timing: strike.timing });
        }
    }
}
