//! What an action asks of a unit. Each is described once, and is then rolled on the table, weighed in a round, or
//! averaged by a player.

use rankfile_kernel::board::Post;
use std::hash::{Hash, Hasher};

use rankfile_dice::{Dice, Target};
use rankfile_kernel::{
    Log,
    board::{Figure, Temper, UnitId},
    fact::Purpose,
    ruleset::{Hook, RuleId},
};

use super::{ActiveEffects, Backing, CombinedUnit, Context, LeadershipTest, Member};
use crate::ruleset::{Action, Choose, Conditions, Count, Hits, Keyword, Number, Row, Ruleset, Stat, TestKind, Tested};

/// A reference that is equal only to one to the very same value.
#[derive(Debug)]
pub struct Same<'a, T>(pub &'a T);

impl<T> Clone for Same<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Same<'_, T> {}

impl<T> PartialEq for Same<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Same<'_, T> {}

impl<T> Hash for Same<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// One member of a unit, or the whole unit that he is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Whom {
    pub figure: Figure,
    pub is_whole: bool,
}

impl Whom {
    pub fn unit(unit: UnitId) -> Self {
        Self { figure: Figure::whole(unit), is_whole: true }
    }

    pub fn only(figure: Figure) -> Self {
        Self { figure, is_whole: false }
    }
}

/// Whoever an action is for, as they stand.
pub struct Subject<'a> {
    pub combined: CombinedUnit<'a>,
    /// `None` is the whole unit.
    pub member: Option<Member>,
    pub context: Context<'a>,
}

/// How an action picks among its branches. One past the last branch is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fork<'a> {
    Known(usize),
    Leadership(LeadershipTest, TestKind),
    /// A D6 that must not be above a value. A 6 always is.
    Check(&'static str, u8),
    /// With what is added to a table's dice.
    Dice(Same<'a, Action>, i32),
    /// Whether a test that has been passed was passed with a double 1.
    DoubleOne(LeadershipTest),
}

impl<'a> Subject<'a> {
    pub fn new(combined: CombinedUnit<'a>, whom: Whom, context: Context<'a>) -> Self {
        Self { member: combined.member(whom.figure).filter(|_| !whom.is_whole), combined, context }
    }

    pub fn main_member(&self) -> Member {
        self.member.unwrap_or(self.combined.main_member())
    }

    pub fn id(&self) -> UnitId {
        self.combined.body(self.main_member()).id
    }

    pub fn is_alive(&self) -> bool {
        self.combined.is_alive(self.main_member())
    }

    pub fn active(&self) -> ActiveEffects<'a> {
        self.combined.state_of(self.main_member(), self.context)
    }

    /// A unit tests on the best value in it.
    fn tested(&self, stat: Stat) -> u8 {
        let of = |member| match stat {
            Stat::W => {
                (self.combined.wounds_of(member).saturating_sub(1) % self.combined.body(member).regiment.wounds_each()
                    + 1) as u8
            }
            _ => self.combined.active_effects(member, self.context).tested(stat),
        };
        self.member.map_or_else(|| self.combined.living().map(of).max().unwrap_or(0), of)
    }

    /// `None` if the action has no branches to pick among. `backing` and `level` are asked for only if they matter.
    pub fn fork(
        &self,
        action: &'a Action,
        rules: &Ruleset,
        backing: impl Fn() -> Backing,
        level: impl Fn() -> Option<u8>,
    ) -> Option<Fork<'a>> {
        Some(match action {
            Action::Test { of: Tested::Stat(Stat::Ld), modifier, own: true, .. } => {
                let own = self.active().regiment.unit().profile.number(Stat::Ld);
                Fork::Leadership(LeadershipTest::on(own, 0).modified((*modifier).into()), TestKind::Other)
            }
            Action::Test { of: Tested::Stat(Stat::Ld), modifier, name, .. } => {
                let kind = name.unwrap_or(TestKind::Other);
                // A monster that has lost its master heeds nobody.
                let backing = if kind == TestKind::Reaction { Backing::default() } else { backing() };
                Fork::Leadership(
                    self.combined
                        .leadership_test(self.context.for_test(kind), backing, rules, false)
                        .modified((*modifier).into()),
                    kind,
                )
            }
            Action::DoubleOne { .. } => Fork::DoubleOne(self.combined.leadership_test(
                self.context.for_test(TestKind::Other),
                backing(),
                rules,
                false,
            )),
            Action::Test { of, modifier, .. } => {
                let value = if let Tested::Stat(stat) = *of { self.tested(stat) } else { level().unwrap_or(0) };
                Fork::Check(of.name(), value.saturating_add_signed(*modifier).clamp(value.min(1), 5))
            }
            Action::If { is, when, unless, models, wide, .. } => {
                let active = self.active();
                Fork::Known(usize::from(
                    !(active.foe.is_any(is)
                        && self.combined.heads() >= *models
                        && self.combined.wide >= *wide
                        && active.facts.has_all(*when)
                        && !active.facts.has_any(Conditions::of(unless))),
                ))
            }
            Action::Table { modified: true, .. } => {
                Fork::Dice(Same(action), self.active().sum(|effect| effect.to_table))
            }
            Action::Table { .. } | Action::Chance { .. } => Fork::Dice(Same(action), 0),
            _ => return None,
        })
    }

    /// Its models, its ranks of five or more, its Wounds or the level that it began with. It knows no other count.
    pub fn count(&self, count: Count) -> u32 {
        let heads = self.combined.heads();
        match count {
            Count::Model => heads.into(),
            Count::OwnModel => self.combined.models().into(),
            Count::OwnFive => u32::from(self.combined.models()) / 5,
            Count::Level => self.active().regiment.caster().level.unwrap_or(0).into(),
            Count::WoundLeft => self.tested(Stat::W).into(),
            Count::WoundLost => u32::from(self.active().regiment.wounds_each()) - u32::from(self.tested(Stat::W)),
            Count::Rank if self.combined.wide >= 5 => (self.combined.places() / self.combined.wide
                + u16::from(self.combined.places() % self.combined.wide >= 5))
            .into(),
            _ => 0,
        }
    }

    /// What its tests would be taken on.
    pub fn leadership(&self, backing: Backing, rules: &Ruleset) -> u8 {
        self.combined.leadership_test(self.context.for_test(TestKind::Other), backing, rules, false).leadership()
    }

    /// Who takes some hits, with how many. `None` shares them out as shooting does. `count` gives any other count.
    pub fn hits(
        &self,
        hits: &Hits,
        bearer: ActiveEffects,
        leadership: impl Fn() -> u8,
        count: impl Fn(Count) -> u32,
    ) -> Vec<(Option<Member>, Number)> {
        let count = |own: Count| if matches!(own, Count::Model | Count::Rank) { self.count(own) } else { count(own) };
        let number = |member: Option<Member>, times: u32| {
            let active = self.combined.active_effects(member.unwrap_or(self.main_member()), self.context);
            let less = |stat| if stat == Stat::Ld && member.is_none() { leadership() } else { active.tested(stat) };
            let plus = hits.more_hits.map_or(0, count) as i32 - i32::from(hits.less.map_or(0, less));
            let number = Number { times: times.min(u16::MAX.into()) as u16, plus, ..hits.number.into() };
            let lead = |stat| i32::from(bearer.regiment.best(stat)) - i32::from(active.regiment.best(stat));
            (
                member,
                hits.contest.map_or(number, |stat| Number {
                    dice: Dice::d6(1),
                    times: 1,
                    less: Dice::d6(1),
                    plus: plus + lead(stat),
                }),
            )
        };
        if hits.per != Some(Count::Model) {
            return vec![number(self.member, hits.per.map_or(1, count))];
        }
        let models = |member| match member {
            Member::Troops => self.combined.models() - u16::from(self.combined.is_alive(Member::Champion)),
            _ => self.combined.body(member).regiment.models_with(self.combined.wounds_of(member)),
        };
        let members = self.combined.living().filter(|&member| {
            self.member.is_none_or(|only| only == member)
                && models(member) > 0
                && self.combined.post(member) != Some(Post::Howdah)
        });
        members.map(|member| number(Some(member), models(member).into())).collect()
    }
}

fn modified(dice: Dice, roll: u32, plus: i32) -> u32 {
    roll.saturating_add_signed(plus).min(dice.largest())
}

impl<'a> Fork<'a> {
    pub fn branch(action: &'a Action, branch: usize) -> &'a [Action] {
        action.branches().get(branch).copied().unwrap_or_default()
    }

    pub fn chances(self) -> Vec<f64> {
        let either = |passes: f64| vec![passes, 1.0 - passes];
        match self {
            Self::Known(branch) => either(f64::from(u8::from(branch == 0))),
            Self::Leadership(test, _) => either(test.chance_to_pass()),
            Self::DoubleOne(test) => either(test.chance_of_a_double_one()),
            Self::Check(_, value) => either(f64::from(value) / 6.0),
            Self::Dice(Same(Action::Table { dice, rows, .. }), plus) => {
                let mut chances = vec![0.0; rows.len() + 1];
                dice.weigh()
                    .iter()
                    .for_each(|(roll, chance)| chances[Row::place(rows, modified(*dice, roll as u32, plus))] += chance);
                chances
            }
            Self::Dice(Same(Action::Chance { needs, .. }), _) => either(Target::of(*needs).chance()),
            Self::Dice(..) => vec![1.0],
        }
    }

    /// Rolls and records it, and returns the branch. Any spare re-roll is for the caller to use.
    pub fn roll(self, log: &mut Log, rules: &Ruleset, rule: &RuleId, name: &str, unit: UnitId) -> usize {
        let (fact, faces, branch) = match self {
            Self::Known(branch) => return branch,
            Self::Leadership(test, kind) => {
                return usize::from(!test.roll(log, rules, rule.clone(), unit, kind.purpose()));
            }
            Self::DoubleOne(_) => return usize::from(log.last_test != 2),
            Self::Check(of, value) => {
                let face = log.cup.d6();
                (
                    Purpose::Check { of: format!("a test of {of}, for {name}"), passed: face <= value }.by(unit),
                    vec![face],
                    usize::from(face > value),
                )
            }
            Self::Dice(Same(Action::Table { dice, rows, .. }), plus) => {
                let mut throw = dice.roll(&mut log.cup);
                throw.total = modified(*dice, throw.total, plus);
                let result = Row::at(rows, throw.total)
                    .and_then(|row| row.name.clone().or((!row.run.is_empty()).then(|| throw.total.to_string())));
                let of = if plus == 0 { name.into() } else { format!("{name}, at {plus:+}") };
                (Purpose::Table { of, result }.by(unit), throw.faces, Row::place(rows, throw.total))
            }
            Self::Dice(Same(Action::Chance { needs, .. }), _) => {
                let face = log.cup.d6();
                (
                    Purpose::Check { of: name.into(), passed: face >= *needs }.needing(unit, *needs),
                    vec![face],
                    usize::from(face < *needs),
                )
            }
            Self::Dice(..) => return 0,
        };
        log.rolled(rule.clone(), fact, faces);
        branch
    }
}

impl<'a> CombinedUnit<'a> {
    /// Those in it whom a trigger could choose: the whole unit, unless it asks what they are.
    pub(crate) fn chosen(&self, choose: &Choose) -> Vec<Whom> {
        if self.heads() < choose.models {
            return vec![];
        }
        if choose.is.is_empty() && choose.when == Conditions::default() {
            return vec![Whom::unit(self.troops.id)];
        }
        let fits = |&member: &Member| {
            let active = self.state_of(member, Context::default());
            member != Member::Champion && active.foe.is_any(&choose.is) && active.facts.has_all(choose.when)
        };
        self.living()
            .filter(fits)
            .map(|member| Whom {
                figure: self.figure(member),
                is_whole: member == Member::Troops && !self.is_character(member),
            })
            .collect()
    }

    /// Its character with the most Attacks, of those that count.
    pub(crate) fn fiercest(&self, counts: impl Fn(Member) -> bool) -> Option<(u8, Whom)> {
        let is_one = |&member: &Member| {
            member != Member::Champion && self.body(member).regiment.is(Keyword::Character) && counts(member)
        };
        let attacks =
            |member| (self.active_effects(member, Context::default()).tested(Stat::A), Whom::only(self.figure(member)));
        self.living().filter(is_one).map(attacks).max_by_key(|character| character.0)
    }

    /// The chance of each temper that it may be in once it has reacted to the loss of its master, if it must.
    pub fn weigh_tempers(&self, rules: &Ruleset) -> Vec<(Temper, f64)> {
        fn after<'a>(
            subject: &Subject<'a>,
            actions: &'a [Action],
            rules: &Ruleset,
            before: Vec<(Temper, f64)>,
        ) -> Vec<(Temper, f64)> {
            actions.iter().fold(before, |now, action| {
                match (action, subject.fork(action, rules, Backing::default, || None)) {
                    (Action::Temper { to }, _) => now.into_iter().map(|(_, chance)| (*to, chance)).collect(),
                    (_, Some(fork)) => {
                        let scaled =
                            |share: f64| now.iter().map(|&(temper, chance)| (temper, chance * share)).collect();
                        let branches = fork.chances().into_iter().enumerate().filter(|branch| branch.1 > 0.0);
                        branches
                            .flat_map(|(branch, share)| {
                                after(subject, Fork::branch(action, branch), rules, scaled(share))
                            })
                            .collect()
                    }
                    _ => now,
                }
            })
        }
        let subject = Subject { combined: self.clone(), member: None, context: Context::default() };
        let triggers = self.triggers_at(Hook::Masterless, |_| Context::default());
        triggers.into_iter().fold(vec![(self.temper, 1.0)], |now, (_, source)| after(&subject, &source.run, rules, now))
    }
}
