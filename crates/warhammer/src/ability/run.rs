//! Running actions on the table.

use rankfile_dice::{Dice, Target};
use rankfile_kernel::board::Lasting;
use rankfile_kernel::{
    board::{Change, Mark, Shift, Status, UnitId, Until},
    fact::{Act, Loss, Note, Panic, Purpose, Test},
    ruleset::Rule,
};
use rankfile_table::Inches;

use super::Scope;
use crate::{
    field::leaders,
    psychology::{casualties, flight},
    ruleset::{Action, Apply, Armed, Count, Keyword, MAX_DEPTH, Number, Selector, TestKind},
    setup::Referee,
    turn::summons,
    unit::{Fork, Subject, Whom},
};

/// The most actions that one trigger or spell carries out, counting each repeat and each unit that it is for.
const MAX_STEPS: u16 = 5_000;

/// One trigger or spell at work.
pub(crate) struct Runner<'r, 'a> {
    pub referee: &'r mut Referee<'a>,
    /// The units that it has hit, and those of them that test for panic whatever they lost.
    pub(super) hurt: Vec<UnitId>,
    pub(super) scorched: Vec<UnitId>,
    /// The wounds that it has caused, and the last hits that it landed.
    pub(super) wounds: u32,
    pub(super) last_hits: Option<(&'a Armed, u32)>,
    /// What the bearer was about to do is lost, or his misfire is put right.
    pub(super) has_stopped_him: bool,
    pub(super) goes_again: bool,
    steps: u16,
}

impl<'r, 'a> Runner<'r, 'a> {
    /// Does some work, and then all that follows from its losses. It is not done if triggers have set each other off
    /// too often. Those who panic flee from `by`.
    pub fn with<T: Default>(referee: &'r mut Referee<'a>, by: UnitId, work: impl FnOnce(&mut Self) -> T) -> T {
        if referee.log.depth >= MAX_DEPTH {
            referee.note(Rule::Abilities, Note::TooDeep, []);
            return T::default();
        }
        referee.log.depth += 1;
        let (hurt, scorched, wounds, last_hits, has_stopped_him, goes_again, steps) = Default::default();
        let mut runner = Self { referee, hurt, scorched, wounds, last_hits, has_stopped_him, goes_again, steps };
        let result = work(&mut runner);
        let Self { referee, mut hurt, scorched, .. } = runner;
        hurt.sort();
        hurt.dedup();
        hurt.retain(|&unit| referee.board[unit].is_on_table());
        if !hurt.is_empty() {
            let by = Some(referee.board.host_of(by)).filter(|&by| referee.board[by].is_on_table());
            casualties::count_the_cost(referee, &hurt, Rule::Casualties, by, &scorched);
        }
        referee.log.depth -= 1;
        result
    }

    pub(super) fn subject(&self, scope: &Scope<'a>, whom: Whom) -> Subject<'a> {
        scope.subject(self.referee.setup, self.referee.view(), whom)
    }

    pub(super) fn roll(&mut self, scope: &Scope, dice: Dice, what: &str) -> u32 {
        Number::from(dice).roll(self.referee.log, scope.rule, scope.unit(), |total| Purpose::Amount {
            of: format!("the {what} ({})", scope.name),
            total,
        })
    }

    pub(super) fn count(&self, scope: &Scope, subject: &Subject, count: Count) -> u32 {
        match count {
            Count::Model | Count::Rank => subject.count(count),
            Count::Wound => self.wounds,
            _ => scope.count(self.referee.view(), count),
        }
    }

    pub fn run(&mut self, actions: &'a [Action], scope: Scope<'a>) {
        for action in actions {
            let reach =
                if let Some(Selector::Everyone(dice)) = action.on() { self.roll(&scope, dice, "reach") } else { 0 };
            for whom in scope.select(self.referee.view(), action.on(), reach) {
                self.steps = self.steps.saturating_add(1);
                match self.steps {
                    MAX_STEPS => self.referee.note(Rule::Abilities, Note::TooDeep, []),
                    ..MAX_STEPS => self.act(action, scope, whom),
                    _ => return,
                }
            }
        }
    }

    fn act(&mut self, action: &'a Action, scope: Scope<'a>, whom: Whom) {
        let mut subject = self.subject(&scope, whom);
        let (rules, rule) = (&*self.referee.setup.rules, scope.rule);
        let (host, unit, member) = (subject.combined.troops.id, subject.id(), subject.main_member());
        let is_there = subject.is_alive() && self.referee.board.status(host) != Status::Destroyed;
        if !is_there && action.is_for_the_living() {
            return;
        }
        if let Some(fork) = scope.fork(self.referee.view(), &subject, action) {
            let branch = match fork {
                Fork::Leadership(test, kind) => {
                    usize::from(!leaders::take_test(self.referee, test, rule.clone(), unit, kind.purpose()))
                }
                Fork::Dice(..) => fork.roll(self.referee.log, rules, rule, scope.name, scope.unit()),
                _ => fork.roll(self.referee.log, rules, rule, scope.name, unit),
            };
            return self
                .run(Fork::branch(action, branch), if action.gives_a_target() { scope.on(whom) } else { scope });
        }
        let (dice, what) = action.amount();
        let total = if let Action::Hits(_) = action { 0 } else { self.roll(&scope, dice, what) };
        match action {
            Action::Repeat { per, run } => (0..self.count(&scope, &subject, *per)).for_each(|_| self.run(run, scope)),
            Action::Chain { needs, inches, run } => self.chain(*needs, *inches, run, scope, host),
            Action::Hits(hits) => self.hits(action, hits, scope, &subject),
            Action::Wounds { .. } | Action::Slay { .. } => {
                let before = subject.combined.wounds_left.total();
                self.referee.absorb(|log| {
                    subject.combined.wound_surely(
                        log,
                        rules,
                        member,
                        total as usize,
                        matches!(action, Action::Slay { .. }),
                        rule,
                    )
                });
                self.wounds += u32::from(before - subject.combined.wounds_left.total());
                self.hurt.push(host);
            }
            Action::Heal { .. } | Action::Raise { .. } => {
                let after = subject.combined.healed(
                    member,
                    total,
                    action
                        .raises_to(subject.combined.regiment().unit().models)
                        .map(|most| self.room_for(&subject, total, most)),
                );
                if after != subject.combined.wounds_left {
                    self.referee.absorb(|log| subject.combined.regain(log, member, after, rule));
                }
            }
            &Action::Crumble { unaided, .. } => self.crumble(&scope, subject, unaided),
            Action::Apply(apply) => {
                let times = total * apply.per.map_or(1, |count| self.count(&scope, &subject, count));
                if times > 0 {
                    self.apply(apply, &scope, &subject, times);
                }
            }
            Action::Panic { .. } if self.referee.board[host].is_on_table() => {
                let by = self.referee.board.host_of(scope.unit());
                let threat = Some(by)
                    .filter(|&by| self.referee.board[by].is_on_table() && self.referee.view().are_enemies(host, by));
                flight::test_for_panic(self.referee, host, host, threat, Panic::Frightened);
            }
            Action::Summon(summon) => {
                if let Some(unit) = summons::next(self.referee.view(), scope.unit(), summon) {
                    let models = summon.models.map(|dice| self.roll(&scope, dice, "models"));
                    summons::call(self.referee, scope.rule, scope.unit(), unit, summon.inches, models);
                }
            }
            &Action::Temper { to: temper } => self.referee.record(
                rule.clone(),
                Act::React { temper }.by(host),
                vec![],
                [Change::Reacted { unit: host, temper }],
            ),
            Action::Move(step) => self.move_by(step, scope, whom),
            Action::LoseTurn {} => {
                let unit = scope.unit();
                self.referee.record(
                    rule.clone(),
                    Act::LoseTurn.by(unit),
                    vec![],
                    [Change::Marked { unit, mark: Mark::Stumbled }],
                );
            }
            Action::Stop {} => {
                self.has_stopped_him = true;
                self.referee.record(rule.clone(), Act::BeStopped.by(scope.unit()), vec![], []);
            }
            Action::Rally { .. } if self.referee.board[host].is_fleeing() => {
                self.referee.record(
                    rule.clone(),
                    Act::RallyAtOnce.by(host),
                    vec![],
                    [
                        Change::Became { unit: host, status: Status::Ready },
                        Change::Marked { unit: host, mark: Mark::Rallied },
                    ],
                );
            }
            Action::Swap {} => self.swap(&scope, unit),
            Action::Vanish {} => self.vanish(&scope),
            Action::End {} => self.end(&scope),
            Action::Jam {} => {
                self.referee.also([Change::Jammed { unit: host, until: self.referee.board.turn.saturating_add(1) }])
            }
            Action::Damage {} => self.referee.also([Change::Marked { unit: host, mark: Mark::Damaged }]),
            Action::Again {} => self.goes_again = true,
            _ => self.act_on_magic(action, &scope, unit, total),
        }
    }

    fn crumble(&mut self, scope: &Scope, mut subject: Subject, is_unaided: bool) {
        let (host, rules) = (subject.combined.troops.id, &self.referee.setup.rules);
        let backing = leaders::leaders(self.referee.view(), host).backing(|_| is_unaided);
        let test = subject.combined.leadership_test(subject.context.for_test(TestKind::Other), backing, rules, false);
        if leaders::take_test(self.referee, test, scope.rule.clone(), subject.id(), Test::Ability) {
            return;
        }
        let over = (self.referee.log.last_test - test.needs()) as i32 + subject.active().sum(|effect| effect.crumbling);
        let after = subject.combined.wounds_left.crumbled(over.max(0) as u16);
        self.referee.absorb(|log| subject.combined.suffer(log, after, scope.rule, Loss::Instability));
        self.hurt.push(host);
    }

    /// The most models that a unit has room for where it stands, once so many wounds are raised.
    fn room_for(&self, subject: &Subject, wounds: u32, most: u16) -> u16 {
        let (view, unit, now) = (self.referee.view(), subject.combined.troops.id, subject.combined.models());
        let fits = |&models: &u16| {
            let board = view.board.with([Change::Wounded { unit, wounds: models, models, champion_hurt: 0 }]);
            let shape = &board[unit].formation;
            board[unit].garrison.is_some()
                || shape.is_inside(&view.setup.table()) && view.is_vacant(unit, shape) && view.is_firm_ground(shape)
        };
        let most = most.min(now.saturating_add(wounds.min(u16::MAX.into()) as u16));
        (now + 1..=most).take_while(fits).last().unwrap_or(now)
    }

    fn apply(&mut self, apply: &Apply, scope: &Scope, subject: &Subject, times: u32) {
        let Some(grant) = &apply.grant else { return };
        let (until, spell) = match (apply.until, scope.spell) {
            (Some(until), _) => (until, None),
            (None, Some((_, spell, _))) => (Until::SpellEnds, Some(spell)),
            (None, None) => (Until::EndOfBattle, None),
        };
        let lasting = Lasting {
            spell,
            ..grant.lasting(scope.unit(), subject.combined.figure(subject.main_member()), times, until)
        };
        // One that only marks its holder is not worth telling.
        if grant.effects.is_empty() && grant.triggers.is_empty() && grant.reaching.is_empty() {
            return self.referee.also([Change::Applied(Lasting { is_shared: subject.member.is_none(), ..lasting })]);
        }
        self.referee.absorb(|log| subject.combined.record_a_grant(log, subject.member, grant, lasting));
        // A new frenzy is not lost because an old one was. One that will lapse must not bring a unit's own back with it.
        let is_roused = |&unit: &UnitId| {
            self.referee.board[unit].has(Mark::FrenzyLost)
                && grant.effects.iter().any(|source| source.effect.grants.contains(&Keyword::Frenzy))
                && (until == Until::EndOfBattle || !self.referee.setup.unit(unit).starts_frenzied())
        };
        let holders = subject.combined.living().filter(|&member| subject.member.is_none_or(|own| own == member));
        let roused: Vec<UnitId> = holders.map(|member| subject.combined.body(member).id).filter(is_roused).collect();
        self.referee.also(roused.into_iter().map(|unit| Change::Unmarked { unit, mark: Mark::FrenzyLost }));
    }

    fn chain(&mut self, needs: u8, inches: u8, run: &'a [Action], scope: Scope<'a>, first: UnitId) {
        let mut struck = vec![first];
        loop {
            let (view, last) = (self.referee.view(), struck[struck.len() - 1]);
            let is_open = |unit: &UnitId| {
                !struck.contains(unit) && view.formation(*unit).is_within(view.formation(last), Inches(inches.into()))
            };
            let Some(next) = view.nearest(last, view.enemies(scope.unit()).filter(is_open)) else { return };
            let face = self.referee.log.cup.d6();
            let passed = Target::of(needs).is_met_by(face);
            let fact =
                Purpose::Check { of: format!("the leap of {}", scope.name), passed }.needing(scope.unit(), needs);
            self.referee.record(scope.rule.clone(), fact, vec![face], []);
            if !passed {
                return;
            }
            struck.push(next);
            self.run(run, scope.on(Whom::unit(next)));
        }
    }

    /// Ends whatever gave the bearer the trigger that is running.
    fn end(&mut self, scope: &Scope) {
        if let Some(marker) = scope.marker {
            let own =
                self.referee.board.winds.markers.iter().find(|own| (own.at, own.spell) == (marker.at, marker.spell));
            return self.referee.shift(own.copied().map(Shift::Unmarked));
        }
        let (view, host) = (self.referee.view(), self.referee.board.host_of(scope.unit()));
        let gave_it = |lasting: &&Lasting| {
            view.board.host_of(lasting.on.unit) == host
                && view.setup.grant(lasting).is_some_and(|grant| {
                    grant.triggers.iter().any(|own| {
                        scope.source.is_some_and(|source| std::sync::Arc::ptr_eq(&own.trigger, &source.trigger))
                    })
                })
        };
        let lapsed: Vec<Change> = view.board.lasting.iter().filter(gave_it).cloned().map(Change::Lapsed).collect();
        let mut spells = view.board.winds.active_spells.iter().filter(|active| view.board.host_of(active.on) == host);
        match spells
            .find(|active| view.setup.spell(active.spell).id == *scope.rule)
            .copied()
            .filter(|_| lapsed.is_empty())
        {
            Some(active) => {
                let fact = Act::LoseSpell { spell: view.setup.spell(active.spell).name.clone(), with_caster: false }
                    .by(active.caster);
                self.referee.record(
                    scope.rule.clone(),
                    fact,
                    vec![],
                    [Change::Magic(Shift::Ended { unit: active.caster, spell: active.spell })],
                );
            }
            None => self.referee.also(lapsed),
        }
    }
}
