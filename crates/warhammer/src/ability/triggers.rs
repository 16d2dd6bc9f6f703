//! Which triggers fire on the table, and which a player may use.

use rankfile_kernel::board::Lasting;
use rankfile_kernel::{
    Log,
    board::{Board, Casting, Change, Figure, Mark, Question, Status, UnitId, Until},
    fact::Act,
    order::Order,
    ruleset::{Hook, Kind, Rule, SpellId},
};
use rankfile_table::{Inches, sees};

use super::{Runner, Scope, moves};
use crate::{
    combat::Later,
    field::units,
    movement::overflight,
    ruleset::{Action, Choose, Condition, Conditions, Item, Keyword, SourcedTrigger, SpellEffects},
    setup::{Referee, Setup, View},
    unit::{Context, Whom},
};

impl<'a> Runner<'_, 'a> {
    /// Spends what a trigger costs, and runs it.
    pub(super) fn fire(&mut self, scope: Scope<'a>) {
        let Some(source) = scope.source else { return };
        let unit = scope.unit();
        if source.optional || source.is_counted() {
            let spent = source.is_counted().then(|| Change::Used { unit, rule: source.rule.clone() });
            self.referee.record(
                source.rule.clone(),
                Act::Use { ability: source.name.to_string() }.by(unit),
                vec![],
                spent,
            );
        }
        if source.card != 0 {
            self.referee.spend(self.referee.setup.side(unit), |hand| hand.others &= !source.card);
        }
        self.run(&source.run, scope);
    }
}

/// Those that a trigger could choose, the nearest first.
fn choices(view: View, bearer: UnitId, source: &SourcedTrigger, choose: &Choose) -> Vec<Whom> {
    let (host, side) = (view.board.host_of(bearer), view.setup.side(bearer));
    let reach = Inches(choose.friends.or(choose.enemies).unwrap_or(0).into());
    let is_near = |unit: UnitId| unit == host || view.formation(unit).is_within(view.formation(bearer), reach);
    let is_seen = |unit: UnitId| {
        !choose.seen || unit == host || sees(view.formation(host), view.formation(unit), &view.screens(host, unit))
    };
    let mut near: Vec<UnitId> = view
        .of_side(if choose.friends.is_some() { side } else { side.other() })
        .filter(|&unit| !choose.passed || overflight::has_passed(view, host, unit))
        .filter(|&unit| is_near(unit) && is_seen(unit))
        .collect();
    near.sort_by(|&one, &other| view.distance(host, one).0.total_cmp(&view.distance(host, other).0));
    let swaps = source.has(&|action| matches!(action, Action::Swap {}));
    let all = near.into_iter().flat_map(|unit| units::combined_unit(view, unit).chosen(choose));
    all.filter(|whom| {
        (whom.is_whole || is_near(whom.figure.unit)) && (!swaps || moves::can_swap(view, bearer, whom.figure.unit))
    })
    .collect()
}

impl Setup {
    pub(crate) fn has_triggers_at(&self, board: &Board, host: UnitId, at: Hook) -> bool {
        let has_any = |&unit: &UnitId| self.unit_now(board, unit).summary().hooks.contains(at);
        self.hooks.contains(at) && board[host].guests.iter().chain([&host]).any(has_any)
    }

    /// The triggers of a unit that hold at some moment, each ready to run. `other` is the enemy wizard, if there is one.
    fn due<'a>(
        &'a self,
        board: &Board,
        host: UnitId,
        at: Hook,
        other: Option<UnitId>,
        casting: Option<Casting>,
    ) -> Vec<Scope<'a>> {
        if !self.has_triggers_at(board, host, at) {
            return vec![];
        }
        let casting = casting.filter(|_| matches!(at, Hook::EnemySpell | Hook::AfterEnemySpell));
        let of_the_moment = casting.map_or(Conditions::default(), |cast| {
            Conditions::default()
                .and(Condition::Targeted, board.host_of(cast.target) == host)
                .and(Condition::Harming, self.spell(cast.spell).kind.harms())
        });
        let enemy = other
            .or(casting.map(|cast| cast.caster))
            .or(board.foes_of(host).next().filter(|_| at == Hook::StartOfRound));
        let combined = self.combined_unit(board, host);
        let facts = of_the_moment.union(crate::field::terrain::conditions_of(View { setup: self, board }, host));
        let context = Context { facts, enemy: enemy.map(|enemy| self.unit_now(board, enemy).as_a_foe()) };
        let cards = board.winds.hands[self.side(host)].others;
        let triggers =
            combined.triggers_at(at, |_| context).into_iter().filter(|(_, source)| source.card & !cards == 0);
        let scope = |(member, source)| Scope {
            target: casting
                .map(|cast| Whom { figure: Figure::whole(cast.target), is_whole: self.spell(cast.spell).is_shared() }),
            spell: casting.map(|cast| (cast.caster, cast.spell, cast.dice)),
            enemy: enemy.map(Figure::whole),
            facts: of_the_moment,
            ..Scope::of(source, combined.figure(member))
        };
        triggers.map(scope).collect()
    }

    /// Fires those of one unit that need no choice. Returns whether any has stopped what it was about to do.
    fn fire_for<'a>(
        &'a self,
        referee: &mut Referee<'a>,
        host: UnitId,
        at: Hook,
        only: Option<UnitId>,
        other: Option<UnitId>,
    ) -> bool {
        let mut is_stopped = false;
        for mut scope in self.due(referee.board, host, at, other, referee.board.winds.casting) {
            let Some(source) = scope
                .source
                .filter(|source| !source.optional && only.is_none_or(|only| only == host || only == scope.unit()))
            else {
                continue;
            };
            // An earlier trigger may have used the same rule up, or removed the unit.
            let is_spent = source.is_counted()
                && referee.board.times_used(scope.unit(), &source.rule) >= source.uses.unwrap_or(1).into();
            let target = source
                .choose
                .as_ref()
                .map(|choose| choices(referee.view(), scope.unit(), source, choose).first().copied());
            if !is_spent && target != Some(None) && referee.board.status(host) != Status::Destroyed {
                scope.target = target.flatten().or(scope.target);
                scope.enemy = scope
                    .enemy
                    .or(target.flatten().filter(|_| source.at == Hook::CompulsoryMoves).map(|target| target.figure));
                is_stopped |= Runner::with(referee, scope.unit(), |runner| {
                    runner.fire(scope);
                    runner.has_stopped_him
                });
            }
        }
        is_stopped
    }

    pub(crate) fn fire_all(
        &self,
        board: &mut Board,
        log: &mut Log,
        at: Hook,
        only: Option<UnitId>,
        other: Option<UnitId>,
    ) {
        if !self.hooks.contains(at) || board.winds.markers.is_empty() && !self.is_awaited(board, at) {
            return;
        }
        let referee = &mut Referee { setup: self, board, log };
        let side = match at {
            Hook::StartOfTurn | Hook::StartOfMagic | Hook::StartOfShooting | Hook::EndOfCharges => {
                Some(referee.board.side)
            }
            Hook::EnemySpell => other.map(|caster| self.side(caster).other()),
            _ => None,
        };
        let is_ours = |unit: UnitId| side.is_none_or(|side| side == self.side(unit));
        for unit in self.ids().filter(|&unit| is_ours(unit)) {
            let piece = &referee.board[unit];
            let is_there = piece.is_on_table() && !(at == Hook::EndOfCharges && piece.has(Mark::Charged))
                || piece.has(Mark::Vanished) && at == Hook::StartOfAnyMagic
                || at == Hook::StartOfBattle && piece.host.is_none();
            if only.map_or(is_there, |only| referee.board.host_of(only) == unit) {
                self.fire_for(referee, unit, at, only, other);
            }
        }
        for marker in
            referee.board.winds.markers.clone().into_iter().filter(|marker| only.is_none() && is_ours(marker.caster))
        {
            for source in SpellEffects::of(self.spell(marker.spell))
                .into_iter()
                .flat_map(|spell| &spell.lasting.triggers)
                .filter(|source| source.at == at)
            {
                let scope = Scope {
                    marker: Some(marker),
                    spell: Some((marker.caster, marker.spell, 0)),
                    ..Scope::of(source, Figure::whole(marker.caster))
                };
                Runner::with(referee, marker.caster, |runner| runner.fire(scope));
            }
        }
    }

    /// Fires what comes before a unit acts. Returns whether it still may.
    pub(crate) fn may_act(&self, board: &mut Board, log: &mut Log, unit: UnitId) -> bool {
        let host = board.host_of(unit);
        let status = board.status(host);
        !self.has_triggers_at(board, host, Hook::BeforeActing)
            || !self.fire_for(&mut Referee { setup: self, board, log }, host, Hook::BeforeActing, None, None)
                && board[unit].wounds > 0
                && board.status(host) == status
    }

    /// Whether anything would fire if a unit acted.
    pub(crate) fn is_hindered(&self, board: &Board, unit: UnitId) -> bool {
        self.has_triggers_at(board, board.host_of(unit), Hook::BeforeActing)
    }

    /// Carries out the result of a misfire. Returns whether the shot may be tried again.
    pub(crate) fn misfire(&self, board: &mut Board, log: &mut Log, unit: UnitId, result: &Item) -> bool {
        let rule = self.rules.id(Rule::Misfire);
        Runner::with(&mut Referee { setup: self, board, log }, unit, |runner| {
            runner.run(&result.run, Scope::new(&rule, &result.name, Whom::only(Figure::whole(unit))));
            runner.goes_again
        })
    }

    /// Runs what a round has left for the table, plays any card that cheats death, and ends what lasted for the round.
    pub(crate) fn after_a_round(&self, board: &mut Board, log: &mut Log, later: &[Later], units: &[UnitId]) {
        let referee = &mut Referee { setup: self, board, log };
        for (action, own) in later {
            let scope = Scope {
                target: own.target,
                enemy: own.enemy,
                bearer: own.bearer,
                ..Scope::of(own.source.0, own.bearer.figure)
            };
            Runner::with(referee, scope.unit(), |runner| runner.run(std::slice::from_ref(action), scope));
        }
        // The round has fired what the blows set off, but not what came of its result, such as a death by crumbling.
        if self.hooks.contains(Hook::Death) || referee.board.winds.hands.iter().any(|hand| hand.others != 0) {
            units.iter().for_each(|&unit| _ = self.fire_for(referee, unit, Hook::Death, None, None));
        }
        referee.lapse(|_, lasting| lasting.until == Until::EndOfRound);
    }

    /// The optional triggers of one model that hold now. `cast` is a spell of his that has just worked.
    fn usable<'a>(
        &'a self,
        board: &Board,
        unit: UnitId,
        at: Hook,
        cast: Option<SpellId>,
        casting: Option<Casting>,
    ) -> Vec<Scope<'a>> {
        let mut scopes = match cast {
            Some(spell) => self
                .triggers_of_a_cast(board, unit, spell, unit)
                .map(|source| Scope::of(source, Figure::whole(unit)))
                .collect(),
            None => self.due(board, board.host_of(unit), at, None, casting),
        };
        scopes.retain(|scope| scope.unit() == unit && scope.source.is_some_and(|source| source.optional));
        scopes
    }

    pub(crate) fn orders_to_use(&self, board: &Board, unit: UnitId, at: Hook, cast: Option<SpellId>) -> Vec<Order> {
        let (view, host) = (View { setup: self, board }, &board[board.host_of(unit)]);
        let is_offered = self.uses_of(unit).iter().any(|&ability| self.spell(ability).kind == Kind::Use(at));
        if !is_offered || !host.is_on_table() || board[unit].wounds == 0 || host.is_fleeing() && at.answers_magic() {
            return vec![];
        }
        let mut orders = vec![];
        for source in
            self.usable(board, unit, at, cast, board.winds.casting).into_iter().filter_map(|scope| scope.source)
        {
            let Some(&ability) = self.uses_of(unit).iter().find(|&&ability| source.is_named_by(self.spell(ability)))
            else {
                continue;
            };
            if used_this_turn(unit, source).is_some_and(|used| board.lasting.contains(&used)) {
                continue;
            }
            let targets = source.choose.as_ref().map_or(vec![unit], |choose| {
                choices(view, unit, source, choose).into_iter().map(|whom| whom.figure.unit).collect()
            });
            orders.extend(targets.into_iter().map(|target| Order::using(unit, ability, target)));
        }
        orders
    }

    /// The trigger that an order to use an ability names, ready to run.
    pub(super) fn scope_of_a_use<'a>(
        &'a self,
        board: &Board,
        unit: UnitId,
        ability: SpellId,
        target: UnitId,
        casting: Option<Casting>,
    ) -> Option<Scope<'a>> {
        let ability = self.spell(ability);
        let Kind::Use(at) = ability.kind else { return None };
        let casts: Vec<Option<SpellId>> =
            if at == Hook::Cast { self.spells_of(unit).map(Some).collect() } else { vec![None] };
        let mut scopes = casts.into_iter().flat_map(|cast| self.usable(board, unit, at, cast, casting));
        let scope = scopes.find(|scope| scope.source.is_some_and(|source| source.is_named_by(ability)))?;
        let source = scope.source?;
        let chosen = source.choose.as_ref().and_then(|choose| {
            choices(View { setup: self, board }, unit, source, choose)
                .into_iter()
                .find(|whom| whom.figure.unit == target)
        });
        Some(Scope { target: chosen.or(scope.target), ..scope })
    }

    pub(crate) fn use_on_order(&self, board: &mut Board, log: &mut Log, order: Order, casting: Option<Casting>) {
        let Order::Cast { unit, spell, target, .. } = order else { return };
        let Some(scope) = self.scope_of_a_use(board, unit, spell, target, casting) else { return };
        let referee = &mut Referee { setup: self, board, log };
        Runner::with(referee, unit, |runner| runner.fire(scope));
        referee.also(scope.source.and_then(|source| used_this_turn(unit, source)).map(Change::Applied));
    }
}

/// What records that an ability with no limit has been used in this player's turn.
fn used_this_turn(unit: UnitId, source: &SourcedTrigger) -> Option<Lasting> {
    let lasting = Lasting::memo(&source.rule, unit, unit, source.at as u8);
    (!source.is_counted() && source.card == 0 && source.at != Hook::Cast).then_some(lasting)
}

/// Fires the triggers of the next unit that has any for its compulsory moves. Returns false if none is left.
pub(crate) fn compulsory_moves(referee: &mut Referee) -> bool {
    let (view, setup) = (referee.view(), referee.setup);
    let is_due = |&unit: &UnitId| {
        let has_acted = [Mark::Tempted, Mark::Moved, Mark::Rallied, Mark::Stumbled, Mark::Charged]
            .into_iter()
            .any(|mark| view.board[unit].has(mark));
        let is_free = view.board.status(unit) == Status::Ready && view.board[unit].garrison.is_none();
        !has_acted
            && is_free
            && !setup.due(view.board, unit, Hook::CompulsoryMoves, None, None).is_empty()
            && !units::has(view, unit, Keyword::Immobile)
    };
    let Some(unit) =
        setup.hooks.contains(Hook::CompulsoryMoves).then(|| view.of_side(view.board.side).find(is_due)).flatten()
    else {
        return false;
    };
    referee.also([Change::Marked { unit, mark: Mark::Tempted }]);
    setup.fire_for(referee, unit, Hook::CompulsoryMoves, None, None);
    true
}

/// Does something, and then fires the triggers of those whom it has moved. Keeping in contact is no move.
pub(crate) fn watching_moves<T>(referee: &mut Referee, act: impl FnOnce(&mut Referee) -> T) -> T {
    let setup = referee.setup;
    if referee.board.turn == 0 || !setup.is_awaited(referee.board, Hook::Moved) {
        return act(referee);
    }
    let place = |board: &Board, unit: UnitId| {
        (board[unit].formation.pose, board[unit].formation.files, board.status(unit) == Status::Engaged)
    };
    let watched = referee.view().on_table().filter(|&unit| setup.has_triggers_at(referee.board, unit, Hook::Moved));
    let before: Vec<_> = watched.map(|unit| (unit, place(referee.board, unit))).collect();
    let result = act(referee);
    for (unit, old) in before {
        let new = place(referee.board, unit);
        if referee.board[unit].is_on_table() && (old.0, old.1) != (new.0, new.1) && !(old.2 && new.2) {
            setup.fire_for(referee, unit, Hook::Moved, None, None);
            let mut users = [unit].into_iter().chain(referee.board[unit].guests.iter().copied());
            let user = users.find(|&user| !setup.orders_to_use(referee.board, user, Hook::Moved, None).is_empty());
            referee.also(user.map(|unit| Change::Asked(Question::Use { unit, at: Hook::Moved, spell: None })));
        }
    }
    result
}
