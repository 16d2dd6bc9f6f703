//! The turn of Warhammer on a real table.

mod agenda;
mod ambush;

mod deploy;
mod first_turn;
mod lurkers;
mod random_move;
mod start_of_turn;

pub(crate) mod summons;
mod terrain_hits;
pub(crate) mod victory;

use crate::ability::{self, Runner};
use crate::charge::support;
use rankfile_dice::Cup;
use rankfile_kernel::ruleset::Kind;
use rankfile_kernel::{
    Log, Side,
    board::{Board, Mark, Question, Step, UnitId},
    field::{Edition, Score, SpellHits, Wants},
    order::{Choice, Order},
    ruleset::{Refusal, Rule, Spell, SpellId, TerrainKind},
};
use rankfile_kernel::{
    board::{Attempt, Casting, Change, Shift},
    field::{CastingAid, Forecast},
    ruleset::Hook,
};
use rankfile_table::Inches;

use self::agenda::AGENDA;
use crate::{
    charge::{declare, fixed_charge},
    combat::{aerial, call, make_way, on_table, pursuit},
    field::units,
    movement::{building, drill, fly_high, join, lapping, moves, reform, skirmish},
    ruleset::{Keyword, Moment},
    setup::{Referee, Setup, View},
    shooting::{Fire, fire, on_high, targeting},
};

impl Edition for Setup {
    fn open(&self, board: &mut Board, log: &mut Log) {
        let referee = &mut Referee { setup: self, board, log };
        match &self.position {
            Some(poses) => deploy::set_up_position(referee, poses),
            None => deploy::begin(referee),
        }
        referee.work_through(&AGENDA);
    }

    fn check_it_is_due(&self, board: &Board, order: Order) -> Result<(), Refusal> {
        let view = View { setup: self, board };
        let name = order.unit().map_or("", |unit| self.name(unit));
        let joins_early =
            matches!(order, Order::Join { .. } | Order::Enter { .. }) && board.step.like() == Step::Deployment;
        match (order, order.step()) {
            // It is for `obey` to say why these are not wanted.
            _ if order.is_for_a_fight() => Ok(()),
            _ if stays_put(board, order) => view.refuse(Rule::Turn, format!("{name} has not been asked to make way.")),
            (Order::MoveFirst | Order::MoveSecond, _) => {
                view.refuse(Rule::Turn, "Nobody has the choice of who moves first.".into())
            }
            (Order::Pursue { .. } | Order::Restrain { .. } | Order::Overrun { .. }, _) => {
                view.refuse(Rule::Pursuit, format!("{name} have nobody to pursue."))
            }
            (Order::Lap { .. }, _) => {
                view.refuse(Rule::Contact, format!("{name} have not just beaten an enemy that they could lap round."))
            }
            (Order::PressOn { .. }, _) if view.mechanics().charge.redirect => {
                view.refuse(Rule::Redirect, format!("{name} have no charge to redirect."))
            }
            (_, None) => view.refuse(Rule::Reaction, format!("{name} have no charge to react to.")),
            (_, Some(due)) if board.step.like() != due && !joins_early => view.refuse_as_untimely(due),
            (Order::Fight { .. }, _) => Ok(()),
            _ => view.check_the_side(order),
        }
    }

    fn closer(&self, board: &Board, next: Order) -> Option<Order> {
        let view = View { setup: self, board };
        let awaits_magic = view.awaits_magic(next) && (ability::has_magic_last(view) || board.step < Step::Magic);
        let is_later = if self.is_used_in_a_fight(next) {
            true
        } else if next.is_magic() {
            awaits_magic
        } else {
            next.step() > Some(board.step) || opens_a_fight(next) || stays_put(board, next)
        };
        match board.step {
            Step::Charges => is_later.then_some(Order::EndCharges),
            Step::Moves => is_later.then_some(Order::EndMovement),
            Step::Shooting => is_later.then_some(Order::EndShooting),
            Step::Combat => awaits_magic.then_some(Order::EndTurn),
            _ => None,
        }
    }

    fn obey(&self, board: &mut Board, log: &mut Log, order: Order) -> Result<(), Refusal> {
        let referee = &mut Referee { setup: self, board, log };
        ability::watching_moves(referee, |referee| {
            if is_stopped(referee, order)? {
                return Ok(());
            }
            match referee.board.questions.first() {
                Some(&question) => answer(referee, question, order),
                None => obey(referee, order),
            }
        })
    }

    fn run_on(&self, board: &mut Board, log: &mut Log) {
        Referee { setup: self, board, log }.work_through(&AGENDA);
    }

    fn legal(&self, board: &Board, only: Option<UnitId>, wants: Wants) -> Vec<Choice> {
        let view = View { setup: self, board };
        let orders = |orders: Vec<Order>| orders.into_iter().map(Choice::Order).collect();
        match (board.questions.first(), board.step) {
            (Some(&Question::React { unit, charger, terrified }), _) => {
                orders(declare::reactions(view, unit, charger, terrified))
            }
            (Some(&Question::Support { unit, charger }), _) => orders(support::choices(view, unit, charger)),
            (Some(&Question::Redirect { unit }), _) => {
                orders([Order::PressOn { unit }].into_iter().chain(declare::redirections(view, unit, wants)).collect())
            }
            (Some(&(Question::Reform { unit, .. } | Question::Wander { unit })), _) => {
                vec![Choice::Order(Order::Hold { unit }), Choice::Reform { unit, swift: false }]
            }
            (Some(&Question::Lap { unit }), _) => orders(vec![Order::Hold { unit }, Order::Lap { unit }]),
            (Some(&Question::Arrive { unit }), _) => {
                summons::places(view, unit).unwrap_or_else(|| ambush::arrivals(view, unit))
            }
            (Some(&Question::MakeWay { unit }), _) => orders(make_way::choices(view, unit)),
            (Some(&Question::TakeOff { unit }), _) => orders(vec![Order::Hold { unit }, Order::FlyHigh { unit }]),
            (Some(Question::Initiative { .. }), _) => orders(vec![Order::MoveFirst, Order::MoveSecond]),
            (Some(&Question::Occupy { unit, building }), _) => {
                let enter = building::check_it_is_empty(view, unit, building).ok().map(|_| Order::Enter { unit });
                orders([Order::Hold { unit }].into_iter().chain(enter).collect())
            }
            (Some(&question @ (Question::Pursue { .. } | Question::Overrun { .. })), _) => {
                orders(pursuit::pursuit_choices(view, question))
            }
            (Some(&Question::Fly { unit, inches }), _) => ability::moves::landings(view, unit, inches),
            (
                Some(
                    &question @ (Question::Magic { .. }
                    | Question::Dispel { .. }
                    | Question::Use { .. }
                    | Question::ChooseSpell { .. }
                    | Question::SwapSpell { .. }),
                ),
                _,
            ) => view.magic_choices(question, wants),
            (Some(&question), _) => orders(call::fight_choices(view, question, wants)),
            (None, Step::Deployment | Step::Scouts) => deploy::deployments(view, wants),
            (None, Step::Charges) => orders(
                [Order::EndCharges]
                    .into_iter()
                    .chain(declare::charges(view, only, wants))
                    .chain(aerial::attacks(view, wants))
                    .collect(),
            ),
            (None, Step::Moves | Step::Vanguard) => [Choice::Order(Order::EndMovement)]
                .into_iter()
                .chain(moves::moves(view, only, wants))
                .chain(
                    view.mechanics().movement.fly_high.then(|| fly_high::landings(view, wants)).into_iter().flatten(),
                )
                .collect(),
            (None, Step::Shooting) => orders(
                [Order::EndShooting]
                    .into_iter()
                    .chain(view.acting(only).flat_map(|unit| targeting::shots_of(view, unit, wants)))
                    .chain(on_high::shots(view, wants))
                    .collect(),
            ),
            (None, Step::Combat) => orders(
                [Order::EndTurn]
                    .into_iter()
                    .chain(on_table::unfought(view).map(|unit| Order::Fight { unit }))
                    .collect(),
            ),
            (None, _) => vec![],
        }
    }

    fn points_lost(&self, board: &Board, unit: UnitId) -> f64 {
        victory::worth(View { setup: self, board }, unit)
    }

    fn points_lost_by_cause(&self, board: &Board, unit: UnitId) -> [f64; 3] {
        victory::worth_by_cause(View { setup: self, board }, unit)
    }

    fn score(&self, board: &Board) -> Score {
        victory::score(View { setup: self, board })
    }

    fn opener(&self, next: Order) -> Option<Order> {
        next.unit()
            .filter(|_| opens_a_fight(next) || self.is_used_in_a_fight(next) || matches!(next, Order::Hold { .. }))
            .map(|unit| Order::Fight { unit })
    }

    fn movement_left(&self, board: &Board, unit: UnitId) -> Inches {
        moves::movement_left(View { setup: self, board }, unit, false)
    }

    fn allowance(&self, board: &Board, unit: UnitId) -> Inches {
        let combined = self.combined_unit(board, unit);
        if board.charges.iter().any(|charge| charge.unit == unit) {
            combined.longest_charge()
        } else {
            combined.movement()
        }
    }

    fn flies(&self, board: &Board, unit: UnitId) -> bool {
        units::has(View { setup: self, board }, unit, Keyword::Flies)
    }

    fn is_spared(&self, board: &Board, unit: UnitId, kind: TerrainKind) -> bool {
        let active = self.unit_now(board, unit).active_effects();
        self.rules.spared_by(kind).chain([Keyword::Strider]).any(|keyword| active.has(keyword))
    }

    fn passes_terrain(&self, board: &Board, unit: UnitId) -> bool {
        [Keyword::Ethereal, Keyword::PassesTerrain]
            .into_iter()
            .any(|keyword| units::has(View { setup: self, board }, unit, keyword))
    }

    fn passes_through(&self, board: &Board, unit: UnitId, other: UnitId) -> bool {
        units::has(View { setup: self, board }, unit, Keyword::PassesUnits) && board.foes_of(other).next().is_none()
    }

    fn climbs(&self, board: &Board, unit: UnitId) -> bool {
        units::has(View { setup: self, board }, unit, Keyword::Climbs)
    }

    fn marches_in(&self, board: &Board, unit: UnitId, kind: TerrainKind) -> bool {
        let has = |keyword| units::has(View { setup: self, board }, unit, keyword);
        kind == TerrainKind::Water && (has(Keyword::Aquatic) || has(Keyword::SeaCreature))
    }

    fn is_dazed(&self, board: &Board, unit: UnitId) -> bool {
        self.unit_now(board, unit).is(Keyword::NoMagic)
            && self.wizard(board, unit, Default::default()).has(Keyword::NoMagic)
    }

    fn aid_to_cast(&self, board: &Board, caster: UnitId, spell: SpellId, target: UnitId) -> CastingAid {
        self.casting_aid(board, caster, spell, target)
    }

    fn aid_to_dispel(&self, board: &Board, unit: UnitId) -> i8 {
        self.aid(board, unit, |effect| effect.to_dispel)
    }

    fn aid_to_channel(&self, board: &Board, unit: UnitId) -> i8 {
        self.aid(board, unit, |effect| effect.to_channel)
    }

    fn rechannels(&self, board: &Board, unit: UnitId) -> bool {
        self.aid(board, unit, |effect| effect.grants.contains(&Keyword::RerollsChannel).into()) > 0
    }

    fn vassals(&self, board: &Board, unit: UnitId) -> Vec<UnitId> {
        let Some(vassals) = self.unit(unit).vassals() else { return vec![] };
        let view = View { setup: self, board };
        let is_one = |&other: &UnitId| {
            other != unit
                && board[other].wounds > 0
                && board[board.host_of(other)].is_on_table()
                && self.unit_now(board, other).as_a_foe().is_any(&vassals.is)
                && view.formation(unit).is_within(view.formation(other), rankfile_table::Inches(vassals.inches.into()))
        };
        self.ids_of(self.side(unit)).filter(is_one).collect()
    }

    fn cards_with_rules(&self) -> u8 {
        self.rules.items().iter().filter_map(|item| item.card).fold(0, |cards, card| cards | 1 << (card - 1))
    }

    fn has_magic_triggers(&self, board: &Board, side: Side) -> bool {
        let hooks = Hook::StartOfMagic | Hook::StartOfAnyMagic | Hook::Magic | Hook::EndOfMagic;
        let has_any = |unit: UnitId| {
            let own = self.unit_now(board, unit).summary().hooks;
            board[unit].wounds > 0
                && (!own.is_disjoint(Hook::StartOfAnyMagic | Hook::EndOfMagic)
                    || self.side(unit) == side && !own.is_disjoint(hooks))
        };
        !self.hooks.is_disjoint(hooks) && (!board.winds.markers.is_empty() || self.ids().any(has_any))
    }

    fn fire(&self, board: &mut Board, log: &mut Log, at: Hook, only: Option<UnitId>, other: Option<UnitId>) {
        self.fire_all(board, log, at, only, other);
    }

    fn uses(&self, board: &Board, unit: UnitId, at: Hook, spell: Option<SpellId>) -> Vec<Order> {
        self.orders_to_use(board, unit, at, spell)
    }

    fn use_ability(&self, board: &mut Board, log: &mut Log, order: Order, casting: Option<Casting>) {
        self.use_on_order(board, log, order, casting);
    }

    /// Any behind the front rank.
    fn models_to_spare(&self, board: &Board, unit: UnitId) -> u16 {
        let shape = &board[unit].formation;
        board[unit].models().min(shape.models - shape.front_rank())
    }

    fn work_spell(
        &self,
        board: &mut Board,
        log: &mut Log,
        caster: UnitId,
        spell: SpellId,
        hits: &[SpellHits],
        cast: Option<Casting>,
    ) {
        let referee = &mut Referee { setup: self, board, log };
        Runner::with(referee, caster, |runner| runner.work_spell(caster, spell, hits, cast));
        cast.inspect(|cast| terrain_hits::after_a_spell(referee, [caster, cast.target]));
    }

    fn weigh_a_hit(&self, board: &Board, caster: UnitId, spell: &Spell, target: UnitId) -> f64 {
        self.wounds_of_a_hit(board, caster, spell, target)
    }

    fn forecast_actions(&self, board: &Board, caster: UnitId, spell: SpellId, target: UnitId) -> Forecast {
        self.forecast_of(board, caster, spell, target)
    }

    fn move_by_spell(&self, board: &mut Board, log: &mut Log, unit: UnitId, inches: Inches) {
        ability::moves::carry_by_magic(&mut Referee { setup: self, board, log }, unit, inches);
    }

    fn roll_a_miscast(&self, board: &mut Board, log: &mut Log, attempt: Attempt) -> Option<Attempt> {
        self.roll_for_a_miscast(&mut Referee { setup: self, board, log }, attempt)
    }

    fn suffer_a_miscast(&self, board: &mut Board, log: &mut Log, attempt: Attempt) {
        let rule = self.rules.id(Rule::Miscast);
        Runner::with(&mut Referee { setup: self, board, log }, attempt.unit, |runner| {
            runner.suffer_a_miscast(attempt, &rule)
        });
    }
}

impl Setup {
    fn is_used_in_a_fight(&self, order: Order) -> bool {
        matches!(order, Order::Cast { spell, .. } if self.has_spell(spell) && self.spell(spell).kind == Kind::Use(Hook::StartOfRound))
    }

    /// Whether an order to shoot could be carried out in this side's shooting phase. It is quicker than trying it.
    pub fn can_fire(&self, board: &Board, order: Order) -> bool {
        let Order::Shoot { unit, target, load, aim, guess } = order else { return false };
        let view = View { setup: self, board };
        view.setup.has(unit)
            && view.setup.has(target.unit)
            && targeting::check_fire(
                view,
                Fire { unit, target, load, aim, guess, at_chargers: false, is_leaving: false },
            )
            .is_ok()
    }

    /// Whether a charge could succeed, if nothing moved before it. Some editions let a hopeless one be declared.
    pub fn could_charge(&self, board: &Board, order: Order) -> bool {
        let (view, Order::Charge { unit, target }) = (View { setup: self, board }, order) else {
            return false;
        };
        self.has(unit)
            && self.legal(board, Some(unit), &|other| other == order).contains(&Choice::Order(order))
            && fixed_charge::could_reach(view, unit, target)
    }
}

/// Fires what comes before a unit begins to charge, to move or to cast. An order that is refused sets nothing off, and
/// one that is stopped is lost.
fn is_stopped(referee: &mut Referee, order: Order) -> Result<bool, Refusal> {
    let (setup, question) = (referee.setup, referee.board.questions.first().copied());
    let Some(unit) = order.unit().filter(|&unit| setup.is_hindered(referee.board, unit)) else { return Ok(false) };
    let host = referee.board.host_of(unit);
    let lost = match (order, question) {
        (Order::Cast { spell, .. }, Some(question @ Question::Magic { .. })) if !setup.spell(spell).is_a_use() => {
            vec![Change::Answered(question), Change::Magic(Shift::Tried { unit, spell: setup.plain_spell(spell) })]
        }
        (Order::Charge { .. }, None) => vec![Change::Marked { unit: host, mark: Mark::Stumbled }],
        (_, None) if order.step() == Some(Step::Moves) && !referee.board[host].has(Mark::Moved) => {
            vec![
                Change::Marked { unit: host, mark: Mark::Moved },
                Change::Spent { unit: host, inches: setup.combined_unit(referee.board, host).movement() * 3.0 },
            ]
        }
        _ => return Ok(false),
    };
    let try_on = |board: &Board| {
        let mut log = Log { is_narrated: false, ..Log::new(Cup::new(0)) };
        let trial = &mut Referee { setup, board: &mut board.clone(), log: &mut log };
        match question {
            Some(question) => answer(trial, question, order),
            None => obey(trial, order),
        }
    };
    try_on(referee.board)?;
    // What was fired may itself have made the order impossible, as by killing the wizard.
    let is_stopped = !setup.may_act(referee.board, referee.log, unit)
        || referee.board[host].is_fleeing()
        || referee.board.questions.first().copied() != question
        || try_on(referee.board).is_err();
    referee.also(lost.into_iter().filter(|_| is_stopped));
    Ok(is_stopped)
}

/// A character in a unit is told to hold only when he could make way.
fn stays_put(board: &Board, order: Order) -> bool {
    matches!(order, Order::Hold { unit } if board[unit].host.is_some())
}

/// Whether it is one of the choices that a fight calls for as it begins.
fn opens_a_fight(order: Order) -> bool {
    order.is_for_a_fight() || order.makes_way() || matches!(order, Order::Engage { .. })
}

fn obey(referee: &mut Referee, order: Order) -> Result<(), Refusal> {
    units::check_the_edition(referee.view(), order)?;
    match order {
        Order::Deploy { unit, pose } => deploy::deploy(referee, unit, pose)?,
        Order::Charge { unit, target } if units::is_aloft(referee.view(), target) => {
            aerial::fight_on_high(referee, unit, target)?
        }
        Order::Skirmish { unit, gap } => skirmish::change_order(referee, unit, gap)?,
        Order::Charge { unit, target } => declare::declare(referee, unit, target)?,
        Order::EndCharges => {
            referee.setup.fire_all(referee.board, referee.log, Hook::EndOfCharges, None, None);
            referee.step_to(Step::Chargers);
        }
        Order::Move { unit, way, inches } => moves::walk(referee, unit, way, inches)?,
        Order::March { unit, inches } => moves::march(referee, unit, inches, false)?,
        Order::FastMarch { unit, inches } => moves::march(referee, unit, inches, true)?,
        Order::Turn { unit, .. } | Order::Redress { unit, .. } => drill::drill(referee, unit, order)?,
        Order::FlyHigh { unit } => fly_high::fly_high(referee, unit)?,
        Order::Land { unit, pose } => fly_high::land(referee, unit, pose)?,
        Order::Wheel { unit, hand, degrees } => moves::wheel(referee, unit, hand, degrees)?,
        Order::Reform { unit, facing, wide, swift } => reform::reform(referee, unit, facing, wide, swift)?,
        Order::Join { unit, target, file } => join::join(referee, unit, target, file)?,
        Order::Leave { unit, facing, inches } if referee.board[unit].garrison.is_some() => {
            building::come_out(referee, unit, facing, inches)?
        }
        Order::Leave { unit, facing, inches } => join::leave(referee, unit, facing, inches)?,
        Order::Enter { unit } if referee.board.turn == 0 && referee.board.step != Step::Vanguard => {
            deploy::deploy_indoors(referee, unit)?
        }
        Order::Enter { unit } => building::enter(referee, unit)?,
        _ if order.is_for_a_fight() => return Err(call::why_not_now(referee.view(), order)),
        Order::EndMovement if referee.board.step == Step::Vanguard => deploy::end_vanguard(referee),
        Order::EndMovement => {
            terrain_hits::strike(referee, Moment::EndOfMovement);
            if ability::has_magic_last(referee.view()) || !referee.open_the_magic(Step::Magic, referee.board.side) {
                agenda::begin_the_shooting(referee);
            }
        }
        Order::Shoot { unit, target, .. } if units::is_aloft(referee.view(), target.unit) => {
            on_high::shoot(referee, referee.board.host_of(unit), target.unit)?
        }
        Order::Shoot { unit, target, load, aim, guess } => {
            fire::shoot(
                referee,
                Fire {
                    unit: referee.board.host_of(unit),
                    target,
                    load,
                    aim,
                    guess,
                    at_chargers: false,
                    is_leaving: false,
                },
            )?;
        }
        Order::EndShooting => referee.step_to(Step::Combat),
        Order::Fight { unit } => call::fight_on_order(referee, unit)?,
        Order::EndTurn => referee.step_to(Step::EndOfTurn),
        _ => return referee.view().refuse(Rule::Turn, "Nothing has been asked that this would answer.".into()),
    }
    Ok(())
}

fn answer(referee: &mut Referee, question: Question, order: Order) -> Result<(), Refusal> {
    match question {
        Question::React { unit, charger, terrified } => {
            declare::react(referee, question, unit, charger, terrified, order)
        }
        Question::Support { unit, charger } => support::answer(referee, unit, charger, order),
        Question::Redirect { unit } => declare::redirect(referee, question, unit, order.target()),
        Question::Reform { unit, penalty } => reform::reform_after_combat(referee, question, unit, penalty, order),
        Question::MakeWay { unit } => make_way::answer(referee, question, unit, order),
        Question::TakeOff { unit } => {
            fly_high::take_off_or_not(referee, question, unit, order);
            Ok(())
        }
        Question::Initiative { unit } => {
            first_turn::choose(referee, question, unit, order);
            Ok(())
        }
        Question::Lap { unit } => lapping::lap_or_not(referee, question, unit, order),
        Question::Wander { unit } => random_move::wander(referee, question, unit, order),
        Question::Arrive { unit } => summons::arrive(referee, question, unit, order)
            .unwrap_or_else(|| ambush::arrive(referee, question, unit, order)),
        Question::Pursue { .. } | Question::Overrun { .. } => pursuit::pursue_or_not(referee, question, order),
        Question::Occupy { unit, building } => building::occupy(referee, question, unit, building, order),
        Question::Fly { unit, inches } => ability::moves::fly(referee, question, unit, inches, order),
        Question::Magic { .. }
        | Question::Dispel { .. }
        | Question::Use { .. }
        | Question::ChooseSpell { .. }
        | Question::SwapSpell { .. } => referee.answer_with_magic(question, order),
        _ => call::choose_for_a_fight(referee, question, order),
    }
}
