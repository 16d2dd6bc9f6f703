//! The triggers of a round, as a stack of work that is a part of its stage. The top of the stack is looked at until it
//! comes to something that needs dice or changes a unit, which is a step of the round.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::{Figure, UnitId},
    combat::Step,
    fact::Striker,
    ruleset::{Hook, RuleId},
};

use super::{
    Melee, MeleeRound, Strike,
    deeds::Deed,
    hit::{FighterState, SideState},
    order::PreCombatRolls,
    round::{RoundRoll, RoundStage, RoundStep},
};
use crate::{
    ruleset::{Action, Count, MAX_DEPTH, Number, Part, Selector, SourcedTrigger, TestKind},
    unit::{Context, Fork, LeadershipTest, Member, Same, Subject, Whom, WoundsLeft},
};

/// The turn that a round with no table is fought in.
#[derive(Clone, Debug)]
pub(crate) struct Between {
    pub turn: Side,
    pub is_first: bool,
    /// The abilities that their players are keeping for later.
    pub kept: Vec<(UnitId, RuleId)>,
}

/// What triggers a round has to allow for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Liveliness {
    opens: bool,
    pub closes: bool,
    counts_models: bool,
}

/// A trigger as it fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope<'a> {
    pub source: Same<'a, SourcedTrigger>,
    pub bearer: Whom,
    pub target: Option<Whom>,
    pub enemy: Option<Figure>,
    /// The step and the place of the strike that `attacks` repeats, and how many attacks set it off at once.
    pub strike: Option<([usize; 2], u8)>,
}

/// An action that waits until the round is over, since it needs the table.
pub(crate) type Later<'a> = (&'a Action, Scope<'a>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Todo<'a> {
    /// The triggers of a moment, of one side or of both.
    Hook(Hook, Option<Side>),
    /// Those that the strikes of a step have set off.
    Strikes,
    Fire(Scope<'a>),
    /// An action, before and after it is known whom it is for.
    Select(Same<'a, Action>, Scope<'a>),
    Act(Same<'a, Action>, Scope<'a>, Whom),
    /// The rest need no look at the units.
    Fork(Fork<'a>, Same<'a, Action>, Scope<'a>, Whom, usize),
    Number(Number, Deed<'a>),
    Do(Deed<'a>),
    Use(Scope<'a>),
    ForgetStrikes,
    Later(Same<'a, Action>, Scope<'a>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Opening,
    AfterBlows(usize, PreCombatRolls),
    Closing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Work<'a> {
    /// The last is done first.
    pub(super) todo: Vec<Todo<'a>>,
    pub(super) phase: Phase,
}

/// A Leadership test that has been failed once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Retry<'a> {
    pub(super) fighter: usize,
    pub(super) member: Member,
    pub(super) kind: TestKind,
    is_paid_for: bool,
    roll: RoundRoll<'a>,
    stages: [RoundStage<'a>; 2],
}

impl<'a> Retry<'a> {
    /// A test, with the stages that follow a pass and a failure.
    pub(super) fn test(
        fighter: usize,
        test: LeadershipTest,
        kind: TestKind,
        roll: impl Fn(LeadershipTest) -> RoundRoll<'a>,
        stages: [RoundStage<'a>; 2],
    ) -> RoundStep<'a> {
        let Some((member, test)) = test.spare() else {
            let [passed, failed] = stages;
            return Step::Chance { roll: roll(test), passed, failed };
        };
        let passed = stages[0].clone();
        Step::Chance {
            roll: roll(test),
            passed,
            failed: RoundStage::Retry(
                Self { fighter, member, kind, is_paid_for: false, roll: roll(test), stages }.into(),
            ),
        }
    }

    pub(super) fn step(&self) -> RoundStep<'a> {
        let [passed, failed] = self.stages.clone();
        match self.is_paid_for {
            true => Step::Chance { roll: self.roll.clone(), passed, failed },
            false => Step::Suffer { then: RoundStage::Retry(Self { is_paid_for: true, ..self.clone() }.into()) },
        }
    }
}

impl<'a> Work<'a> {
    pub(super) fn after_blows(step: usize, rolls: &PreCombatRolls) -> RoundStage<'a> {
        RoundStage::Work(Self { todo: vec![Todo::Strikes], phase: Phase::AfterBlows(step, rolls.clone()) }.into())
    }

    /// With these in place of its top, to be done in their order.
    fn then(&self, next: impl IntoIterator<Item = Todo<'a>, IntoIter: DoubleEndedIterator>) -> RoundStage<'a> {
        let todo = self.todo[..self.todo.len() - 1].iter().cloned().chain(next.into_iter().rev()).collect();
        RoundStage::Work(Self { todo, phase: self.phase.clone() }.into())
    }

    pub(super) fn step(&self) -> RoundStep<'a> {
        match self.todo.last() {
            Some(&Todo::Fork(fork, action, scope, whom, fighter)) => {
                let within =
                    Scope { target: if action.0.gives_a_target() { Some(whom) } else { scope.target }, ..scope };
                let row = |branch| self.then(selecting(Fork::branch(action.0, branch), within));
                match fork {
                    Fork::Known(branch) => Step::Next(row(branch)),
                    Fork::Leadership(test, kind) => Retry::test(
                        fighter,
                        test,
                        kind,
                        |test| RoundRoll::Fork(Fork::Leadership(test, kind), scope, whom),
                        [row(0), row(1)],
                    ),
                    _ => Step::Table {
                        roll: RoundRoll::Fork(fork, scope, whom),
                        rows: (0..fork.chances().len()).map(row).collect(),
                    },
                }
            }
            Some(&Todo::Number(number, deed)) => {
                let row = |total| self.then((total > 0).then_some(Todo::Do(Deed { total: total as u32, ..deed })));
                Step::Table {
                    roll: RoundRoll::Number(number, deed.action, deed.scope, deed.whom),
                    rows: (0..=number.weigh().largest()).map(row).collect(),
                }
            }
            Some(Todo::Do(Deed { action: Same(Action::Attacks { .. }), .. })) => Step::Attack { then: self.then([]) },
            Some(Todo::Do(_) | Todo::Use(_) | Todo::ForgetStrikes) => Step::Suffer { then: self.then([]) },
            Some(Todo::Later(..)) => Step::Next(self.then([])),
            _ => Step::Branch,
        }
    }
}

fn selecting<'a>(actions: &'a [Action], scope: Scope<'a>) -> Vec<Todo<'a>> {
    actions.iter().map(|action| Todo::Select(Same(action), scope)).collect()
}

impl<'a> MeleeRound<'a> {
    pub(super) fn opening_work(&self) -> Option<RoundStage<'a>> {
        let mut hooks = vec![];
        if let Some(Between { turn, is_first, .. }) = self.melee.between {
            hooks.push((if is_first { Hook::StartOfBattle } else { Hook::EndOfTurn }, None));
            hooks.extend(is_first.then_some((Hook::StartOfTurn, Some(turn.other()))));
            hooks.extend([
                (Hook::StartOfTurn, Some(turn)),
                (Hook::StartOfAnyTurn, None),
                (Hook::StartOfAnyMagic, None),
                (Hook::StartOfMagic, Some(turn)),
                (Hook::EndOfMagic, None),
                (Hook::StartOfShooting, Some(turn)),
            ]);
        }
        let todo = hooks.into_iter().chain([(Hook::StartOfRound, None)]).rev().map(|(at, side)| Todo::Hook(at, side));
        self.liveliness.opens.then(|| RoundStage::Work(Work { todo: todo.collect(), phase: Phase::Opening }.into()))
    }

    pub(super) fn closing_work(&self) -> RoundStage<'a> {
        if !self.liveliness.closes {
            return RoundStage::End;
        }
        // One death may cause another.
        let hooks = [Hook::EndOfRound].into_iter().chain([Hook::Death; MAX_DEPTH as usize]).chain([Hook::Masterless]);
        RoundStage::Work(
            Work { todo: hooks.rev().map(|at| Todo::Hook(at, None)).collect(), phase: Phase::Closing }.into(),
        )
    }

    /// Takes some work as far as it goes with the units as they are.
    pub(super) fn go_on(&mut self, work: &Work<'a>, sides: &[SideState; 2]) -> RoundStage<'a> {
        let mut todo = work.todo.clone();
        loop {
            self.melee.load_both(sides);
            let next = match todo.pop() {
                None => return self.after(&work.phase),
                Some(Todo::Hook(at, side)) => self.melee.firing(at, side),
                Some(Todo::Strikes) => self.set_off_by_strikes(&work.phase),
                Some(Todo::Fire(scope)) => self.melee.fire(scope),
                Some(Todo::Select(action, scope)) => self.melee.select(action, scope),
                Some(Todo::Act(action, scope, whom)) => self.melee.act(action, scope, whom),
                Some(ready) => {
                    return RoundStage::Work(
                        Work { todo: [todo, vec![ready]].concat(), phase: work.phase.clone() }.into(),
                    );
                }
            };
            todo.extend(next.into_iter().rev());
        }
    }

    fn after(&self, phase: &Phase) -> RoundStage<'a> {
        let now: Vec<_> = self.melee.fighters.iter().map(|fighter| fighter.tokens.clone()).collect();
        match phase {
            Phase::Opening => RoundStage::Fear(
                0,
                PreCombatRolls { tokens: Some(Arc::new([now.clone(), now])), ..self.before_any_roll.clone() },
            ),
            Phase::AfterBlows(step, rolls) => {
                let first = rolls.tokens.as_ref().map_or_else(|| self.first_tokens(), |tokens| tokens[0].clone());
                RoundStage::Blows(step + 1, PreCombatRolls { tokens: Some(Arc::new([first, now])), ..rolls.clone() })
            }
            Phase::Closing => RoundStage::End,
        }
    }

    fn set_off_by_strikes(&mut self, phase: &Phase) -> Vec<Todo<'a>> {
        let Phase::AfterBlows(step, rolls) = phase else { return vec![] };
        let tokens: Vec<_> = self.melee.fighters.iter().map(|fighter| fighter.tokens.clone()).collect();
        let case = self.strikes_after(rolls);
        self.at_the_start(rolls);
        rolls.tokens.iter().for_each(|tokens| self.melee.set_tokens(&tokens[1]));
        let (melee, mut todo) = (&self.melee, vec![Todo::ForgetStrikes]);
        for (place, strike) in self.strikes[case].1[*step].iter().enumerate() {
            let counts = tokens[melee.clashes[strike.clash].fighters[strike.side.other()]].counts_of(place);
            let part = if strike.striker == Striker::Mounts { Part::Mount } else { Part::Rider };
            let bearer = Whom::only(melee.fighter(strike.clash, strike.side).figure(strike.by));
            let enemy = melee.fighter(strike.clash, strike.side.other()).figure(strike.victim.member);
            let [by, at] = [
                (strike.side, strike.by, strike.victim.member),
                (strike.side.other(), strike.victim.member, strike.by),
            ]
            .map(|(side, member, enemy)| melee.combatant(strike.clash, side, member, enemy).active);
            let own = by
                .triggers_of_attacks(part)
                .filter(|_| strike.striker.is_of_a_profile())
                .map(|source| (source, bearer, enemy, Some([*step, place])));
            let is_his = |other: &Strike| {
                (other.clash, other.side, other.by, other.striker)
                    == (strike.clash, strike.side.other(), strike.victim.member, Striker::Warriors)
            };
            let answer = || {
                let mut steps = self.strikes[case].1.iter().enumerate();
                steps.find_map(|(step, strikes)| Some([step, strikes.iter().position(is_his)?]))
            };
            let theirs = at
                .triggers_of_defence(strike.striker)
                .map(|source| (source, Whom::only(enemy), bearer.figure, answer()));
            for (source, bearer, enemy, repeated) in own.chain(theirs) {
                let count = counts[match source.at {
                    Hook::SixToHit => 0,
                    Hook::Hit | Hook::Struck => 1,
                    Hook::Wound | Hook::Hurt => 2,
                    _ => 3,
                }];
                // More attacks are rolled together, as players roll them.
                let is_one_lot =
                    matches!(source.run[..], [Action::Attacks { .. }]) && !source.is_counted() && count > 0;
                let (lots, each) = if is_one_lot { (1, count) } else { (count, 1) };
                let strike = repeated.map(|repeated| (repeated, each));
                let scope = Scope { source: Same(source), bearer, target: None, enemy: Some(enemy), strike };
                todo.extend(std::iter::repeat_n(Todo::Fire(scope), lots.into()));
            }
        }
        todo
    }
}

impl<'a> Melee<'a> {
    pub(super) fn liveliness(&self) -> Liveliness {
        let mut liveliness = Liveliness::default();
        let has_triggers = self
            .fighters
            .iter()
            .filter(|fighter| fighter.bodies().any(|body| !body.regiment.summary().hooks.is_empty()));
        for (_, source) in
            has_triggers.flat_map(|fighter| fighter.all_triggers()).filter(|(_, source)| source.bears_on_a_fight())
        {
            let is_late = source.at.is_late_in_a_round();
            if is_late || source.at == Hook::StartOfRound || self.between.is_some() {
                (liveliness.opens, liveliness.closes) = (liveliness.opens || !is_late, true);
                let counts = |action: &Action| {
                    matches!(action, Action::Apply(apply) if !apply.triggers.is_empty() || apply.per.is_some())
                        || matches!(action, Action::If { models: 1.., .. })
                        || matches!(action, Action::Hits(hits) if [hits.per, hits.more_hits, hits.more_strength].iter().any(Option::is_some))
                };
                liveliness.counts_models |= source.has(&counts);
            }
        }
        liveliness
    }

    /// All of a fighter that its triggers, or the tests that its tokens change, can tell apart.
    pub(super) fn detail(&self, index: usize, liveliness: Liveliness) -> Option<Box<FighterState>> {
        let fighter = &self.fighters[index];
        (liveliness.closes || fighter.tokens.iter().next().is_some()).then(|| {
            let WoundsLeft { wounds, champion_hurt, guests, .. } = fighter.wounds_left;
            let wounds = if liveliness.counts_models { wounds } else { wounds % fighter.regiment().wounds_each() };
            Box::new(FighterState {
                wounds_left: WoundsLeft { wounds, champion_hurt, guests, ..WoundsLeft::default() },
                ..fighter.state()
            })
        })
    }

    /// The clash that a member fights in, and whom he strikes at there.
    fn enemy_of(&self, index: usize, member: Member) -> Option<(usize, Member)> {
        let side = self.fighters[index].side;
        self.clashes_of(index).find_map(|clash| Some((clash, self.usual_target(clash, side, member)?)))
    }

    fn context_for(&self, index: usize, member: Member) -> Context<'a> {
        let side = self.fighters[index].side;
        self.enemy_of(index, member)
            .map_or(self.own_context(index), |(clash, enemy)| self.context_of(clash, side, member, enemy))
    }

    fn firing(&self, at: Hook, only: Option<Side>) -> Vec<Todo<'a>> {
        let mut todo = vec![];
        for (index, fighter) in
            self.fighters.iter().enumerate().filter(|(_, fighter)| only.is_none_or(|side| side == fighter.side))
        {
            let is_due = |member: Member, source: &SourcedTrigger| match &self.between {
                _ if !source.bears_on_a_fight() => false,
                None => !source.optional,
                // The turn before the first matters only for what it has left behind.
                Some(between) if at == Hook::StartOfTurn && between.turn != fighter.side => {
                    !source.optional && source.has(&Action::outlasts_a_turn)
                }
                Some(between) => !between.kept.contains(&(fighter.body(member).id, source.rule.clone())),
            };
            for (member, source) in fighter
                .triggers_at(at, |member| self.context_for(index, member))
                .into_iter()
                .filter(|&(member, source)| is_due(member, source))
            {
                let target = source.choose.as_ref().map(|choose| {
                    let mut near =
                        self.fighters.iter().filter(|other| (other.side == fighter.side) == choose.friends.is_some());
                    near.find_map(|other| other.chosen(choose).first().copied())
                });
                let enemy = self
                    .enemy_of(index, member)
                    .map(|(clash, enemy)| self.fighter(clash, fighter.side.other()).figure(enemy));
                let bearer = Whom { figure: fighter.figure(member), is_whole: source.is_shared };
                todo.extend((target != Some(None)).then_some(Todo::Fire(Scope {
                    source: Same(source),
                    bearer,
                    target: target.flatten(),
                    enemy,
                    strike: None,
                })));
            }
        }
        todo
    }

    fn fire(&self, scope: Scope<'a>) -> Vec<Todo<'a>> {
        let source = scope.source.0;
        match self.find(scope.bearer.figure).filter(|&(index, member)| self.fighters[index].can_use(member, source)) {
            Some(_) => source
                .is_counted()
                .then_some(Todo::Use(scope))
                .into_iter()
                .chain(selecting(&source.run, scope))
                .collect(),
            None => vec![],
        }
    }

    fn select(&self, action: Same<'a, Action>, scope: Scope<'a>) -> Vec<Todo<'a>> {
        let on = action.0.on();
        let Some((index, _)) = self.find(scope.bearer.figure) else { return vec![] };
        let reaches_beyond = self.between.is_none() && matches!(on, Some(Selector::Friends(_) | Selector::Enemies(_)));
        if !action.0.fits_a_round() || reaches_beyond {
            return vec![Todo::Later(action, scope)];
        }
        let side = self.fighters[index].side;
        let enemies = || self.clashes_of(index).map(|clash| (clash, self.fighter(clash, side.other())));
        let all: Vec<Whom> = match on {
            None | Some(Selector::Target) => vec![scope.target.unwrap_or(scope.bearer)],
            Some(Selector::Unit | Selector::Friends(_)) => vec![Whom::unit(self.fighters[index].troops.id)],
            Some(Selector::Enemy) => scope.enemy.map(Whom::only).into_iter().collect(),
            Some(Selector::InContact | Selector::Enemies(_)) => {
                enemies().map(|(_, enemy)| Whom::unit(enemy.troops.id)).collect()
            }
            Some(Selector::EnemyCharacter) => {
                let characters = enemies().filter_map(|(clash, enemy)| {
                    enemy.fiercest(|member| self.is_a_character_in(clash, side.other(), member))
                });
                characters.max_by_key(|character| character.0).map(|character| character.1).into_iter().collect()
            }
            _ => vec![scope.bearer],
        };
        all.into_iter().map(|whom| Todo::Act(action, scope, whom)).collect()
    }

    pub(super) fn subject(&self, whom: Whom) -> Option<(usize, Subject<'a>)> {
        let (index, member) = self.find(whom.figure)?;
        Some((index, Subject::new(self.fighters[index].combined.clone(), whom, self.context_for(index, member))))
    }

    fn act(&self, action: Same<'a, Action>, scope: Scope<'a>, whom: Whom) -> Vec<Todo<'a>> {
        let Some(((index, subject), (_, bearer))) = self.subject(whom).zip(self.subject(scope.bearer)) else {
            return vec![];
        };
        if action.0.is_for_the_living() && !subject.is_alive() {
            return vec![];
        }
        let level = || subject.active().regiment.caster().level;
        if let Some(fork) = subject.fork(action.0, self.rules, || self.backing(index), level) {
            return vec![Todo::Fork(fork, action, scope, whom, index)];
        }
        let deed = Deed { action, scope, whom, total: 0, attack: None };
        let count = |count: Count| if count.is_of_the_bearer() { &bearer } else { &subject }.count(count);
        let Action::Hits(hits) = action.0 else {
            let per = if let Action::Apply(apply) = action.0 { apply.per.map_or(1, count) } else { 1 };
            let times = scope.strike.map_or(1, |(_, times)| u16::from(times)).saturating_mul(per as u16);
            return vec![Todo::Number(Number { times, ..action.0.amount().0.into() }, deed)];
        };
        let bearer = bearer.combined.active_effects(bearer.main_member(), Context::default());
        let attack = Deed::attack_of(hits, bearer, hits.more_strength.map_or(0, count));
        let on = |member: Option<Member>| member.map_or(whom, |member| Whom::only(subject.combined.figure(member)));
        subject
            .hits(hits, bearer, || subject.leadership(self.backing(index), self.rules), count)
            .into_iter()
            .map(|(member, number)| Todo::Number(number, Deed { whom: on(member), attack, ..deed }))
            .collect()
    }
}
