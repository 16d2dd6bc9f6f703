//! The turn of Battlesystem, in which both sides declare charges, move and shoot.

mod charge;
mod contact;
mod deploy;
mod fight;
mod fire;
mod morale;
mod moves;
mod opportunity;
mod skirmish;
mod spells;
mod units;

use rankfile_kernel::board::Casting;
use rankfile_kernel::{
    Log, Side,
    board::{Board, Change, Mark, Question, Status, Step, Task, UnitId},
    fact::{Act, Purpose},
    field::{Agenda, Edition, Score, SpellHits, Wants},
    order::{Choice, Order},
    ruleset::{Refusal, Rule, Spell, SpellId, TerrainKind},
};
use rankfile_table::{Inches, Rect};

use crate::{
    attack_roll::AttackRoll,
    setup::{Referee, Setup, View},
};

/// The step that an order is given in unasked. Fire is also given while a side moves.
fn step_of(order: Order) -> Option<Step> {
    match order {
        Order::Flee { .. } | Order::Lap { .. } | Order::Hold { .. } => Some(Step::Moves),
        Order::EndTurn => Some(Step::Shooting),
        _ => order.step(),
    }
}

const AGENDA: Agenda<Setup> = Agenda {
    checks: &[
        |referee| referee.end_orphaned_spells(),
        |referee| referee.board.step.like() == Step::Deployment && deploy::pass_the_deployment_on(referee),
        // A charge can be declared in the middle of the other side's move.
        |referee| {
            referee.board.step.like() == Step::Moves
                && (morale::rally_a_rout(referee) || charge::start_a_charge(referee))
        },
        skip_early_charges,
    ],
    tasks_of: |step| if step == Step::Magic { &[Task::Magic, Task::EndStep] } else { &[] },
    work_on: |referee, task| match task {
        Task::Magic => referee.go_on_with_the_magic(),
        Task::EndStep => {
            end_the_step(referee);
            true
        }
        _ => false,
    },
};

fn skip_early_charges(referee: &mut Referee) -> bool {
    let is_early = referee.board.step.like() == Step::Charges && charge::is_too_early_to_charge(referee.view());
    if is_early {
        end_the_step(referee);
    }
    is_early
}

impl Edition for Setup {
    fn open(&self, board: &mut Board, log: &mut Log) {
        let referee = &mut Referee { setup: self, board, log };
        match &self.position {
            Some(poses) => deploy::set_up(referee, poses),
            None => referee.begin_deployment(),
        }
        referee.work_through(&AGENDA);
    }

    fn check_it_is_due(&self, board: &Board, order: Order) -> Result<(), Refusal> {
        let view = View { setup: self, board };
        match (order, step_of(order)) {
            (Order::Shoot { .. }, _) if board.step.like() == Step::Moves => view.check_the_side(order),
            (_, None) => view.refuse(Rule::Turn, "Nothing has been asked that this would answer.".into()),
            (_, Some(due)) if board.step.like() != due => view.refuse_as_untimely(due),
            (Order::EndTurn, _) if board.step == Step::Shooting => {
                view.refuse(Rule::Turn, "The other side has yet to shoot.".into())
            }
            (Order::Fight { .. }, _) => Ok(()),
            _ => view.check_the_side(order),
        }
    }

    fn closer(&self, board: &Board, next: Order) -> Option<Order> {
        let unit = next.unit().filter(|&unit| self.has(unit) && !matches!(next, Order::Hold { .. }));
        let is_the_others = unit.is_some_and(|unit| self.side(unit) != board.side);
        let shoots_later = matches!(next, Order::Shoot { .. })
            && (is_the_others || unit.is_some_and(|unit| board[unit].has(Mark::ShotThisStep)));
        let ends_the_moves = shoots_later
            || (View { setup: self, board }).awaits_magic(next)
            || matches!(next, Order::Fight { .. } | Order::EndShooting | Order::EndTurn);
        let declares = step_of(next) == Some(Step::Charges);
        match board.step {
            Step::Charges => (!declares || is_the_others).then_some(Order::EndCharges),
            Step::SecondCharges => (!declares).then_some(Order::EndCharges),
            Step::Moves => (ends_the_moves || is_the_others && !declares).then_some(Order::EndMovement),
            Step::SecondMoves => ends_the_moves.then_some(Order::EndMovement),
            Step::Combat => board
                .engagements
                .first()
                .filter(|_| step_of(next) == Some(Step::Shooting))
                .map(|engagement| Order::Fight { unit: engagement.units[0] }),
            Step::Shooting => (next == Order::EndTurn || shoots_later && is_the_others).then_some(Order::EndShooting),
            _ => None,
        }
    }

    fn obey(&self, board: &mut Board, log: &mut Log, order: Order) -> Result<(), Refusal> {
        let referee = &mut Referee { setup: self, board, log };
        match referee.board.questions.first().copied() {
            Some(question @ (Question::Magic { .. } | Question::Dispel { .. })) => {
                referee.answer_with_magic(question, order)?
            }
            Some(question @ Question::Initiative { .. }) => choose_to_move(referee, question, order),
            Some(question @ Question::Charging { unit }) if order == (Order::PressOn { unit }) => {
                charge::press_on(referee, question, unit)
            }
            Some(question @ Question::Opportunity { mover, .. }) => {
                opportunity::seize(referee, question, mover, order)?
            }
            _ => obey(referee, order)?,
        }
        Ok(())
    }

    fn run_on(&self, board: &mut Board, log: &mut Log) {
        Referee { setup: self, board, log }.work_through(&AGENDA);
    }

    fn legal(&self, board: &Board, only: Option<UnitId>, wants: Wants) -> Vec<Choice> {
        let view = View { setup: self, board };
        let own = || view.acting(only);
        let orders =
            |first: Order, rest: Vec<Order>| [first].into_iter().chain(rest).map(Choice::Order).collect::<Vec<_>>();
        let shots = || own().flat_map(|unit| fire::shots(view, unit, wants)).collect();
        match (board.questions.first(), board.step.like()) {
            (Some(&question @ (Question::Magic { .. } | Question::Dispel { .. })), _) => {
                view.magic_choices(question, wants)
            }
            (Some(Question::Initiative { .. }), _) => orders(Order::MoveFirst, vec![Order::MoveSecond]),
            (Some(&Question::Opportunity { unit, mover }), _) => {
                orders(Order::Pass { unit }, opportunity::opportunities(view, mover, wants).collect())
            }
            (Some(question), _) => [Choice::Order(Order::PressOn { unit: question.unit() })]
                .into_iter()
                .chain(moves::moves_of(view, question.unit(), wants))
                .collect(),
            (None, Step::Deployment) => deploy::places(view, wants),
            (None, Step::Charges) => {
                orders(Order::EndCharges, own().flat_map(|unit| charge::charges_of(view, unit, wants)).collect())
            }
            (None, Step::Moves) => orders(Order::EndMovement, shots())
                .into_iter()
                .chain(own().flat_map(|unit| moves::moves_of(view, unit, wants)))
                .collect(),
            (None, Step::Combat) => board
                .engagements
                .iter()
                .take(1)
                .map(|engagement| Choice::Order(Order::Fight { unit: engagement.units[0] }))
                .collect(),
            (None, Step::Shooting) => orders(Order::EndShooting, shots()),
            (None, _) => vec![],
        }
    }

    fn points_lost(&self, board: &Board, unit: UnitId) -> f64 {
        let is_lost = board.status(unit) == Status::Destroyed || board[unit].is_fleeing() && board.step == Step::Over;
        self.figures(unit).points.filter(|_| is_lost).unwrap_or(0.0)
    }

    fn score(&self, board: &Board) -> Score {
        let points = |side: Side| self.ids_of(side.other()).fold(0.0, |sum, unit| sum + self.points_lost(board, unit));
        View { setup: self, board }.score_of(Side::BOTH.map(points))
    }

    fn opener(&self, _: Order) -> Option<Order> {
        None
    }

    fn movement_left(&self, board: &Board, unit: UnitId) -> Inches {
        moves::left(View { setup: self, board }, unit)
    }

    fn allowance(&self, board: &Board, unit: UnitId) -> Inches {
        self.unit_now(board, unit).movement()
    }

    fn flies(&self, _: &Board, _: UnitId) -> bool {
        false
    }

    fn is_spared(&self, _: &Board, _: UnitId, _: TerrainKind) -> bool {
        false
    }

    /// Any figure that touches no enemy.
    fn models_to_spare(&self, board: &Board, unit: UnitId) -> u16 {
        let is_free = |base: &Rect| {
            board.foes_of(unit).all(|foe| !board[foe].formation.distance_to_rect(base).is_within(Inches::ZERO))
        };
        board[unit].formation.bases().filter(is_free).count() as u16
    }

    fn work_spell(
        &self,
        board: &mut Board,
        log: &mut Log,
        caster: UnitId,
        spell: SpellId,
        hits: &[SpellHits],
        _: Option<Casting>,
    ) {
        if let Some(dice) = spells::attack_dice(self.spell(spell)) {
            hits.iter().for_each(|&hits| spells::blast(&mut Referee { setup: self, board, log }, caster, dice, hits));
        }
    }

    fn weigh_a_hit(&self, board: &Board, _: UnitId, spell: &Spell, target: UnitId) -> f64 {
        let attack = |dice| AttackRoll::of_magic(1, dice, self.unit_now(board, target), &self.rules);
        spells::attack_dice(spell).map_or(0.0, |dice| attack(dice).weigh(&self.rules, board[target].wounds).mean())
    }

    fn move_by_spell(&self, board: &mut Board, log: &mut Log, unit: UnitId, inches: Inches) {
        spells::move_by_spell(&mut Referee { setup: self, board, log }, unit, inches);
    }
}

fn obey(referee: &mut Referee, order: Order) -> Result<(), Refusal> {
    match order {
        Order::Deploy { unit, pose } => deploy::place(referee, unit, pose)?,
        Order::Charge { unit, target } => charge::declare_a_charge(referee, unit, target)?,
        Order::Shoot { unit, target, .. } => fire::fire(referee, order, unit, target.unit, false)?,
        Order::Engage { unit, target } => charge::close_with(referee, unit, target)?,
        Order::Lap { unit } => contact::wrap_around(referee, unit)?,
        Order::Flee { unit } => fight::break_off(referee, unit)?,
        Order::Rally { unit } => morale::steady(referee, unit)?,
        Order::Withdraw { unit } => skirmish::withdraw(referee, unit, None)?,
        Order::Reform { unit, facing, wide, swift: false } if skirmish::could_close_ranks(referee.view(), unit) => {
            skirmish::form_up(referee, unit, facing, wide)?
        }
        Order::Turn { unit, way } if referee.board.status(unit) == Status::Engaged => {
            contact::turn_the_free(referee, unit, way)?
        }
        Order::Hold { unit } => {
            let fact = Act::Hold.by(unit);
            referee.note(Rule::Move, fact, []);
        }
        Order::Fight { unit } if referee.board.status(unit) != Status::Engaged => {
            return referee.view().refuse(Rule::Contact, format!("{} are in no melee.", referee.name(unit)));
        }
        Order::EndCharges | Order::EndMovement | Order::Fight { .. } | Order::EndShooting | Order::EndTurn => {
            end_the_step(referee)
        }
        _ => moves::manoeuvre(referee, order)?,
    }
    Ok(())
}

fn go_to(referee: &mut Referee, step: Step, side: Side) {
    let turn = referee.board.turn;
    referee.begin(Rule::Turn, turn, side, step);
}

/// The loser of the last initiative declares first.
fn start_a_turn(referee: &mut Referee, turn: u8) {
    let side = referee.board.initiative.other();
    referee.begin(Rule::Turn, turn, side, Step::Charges);
    morale::take_command(referee);
}

fn end_the_step(referee: &mut Referee) {
    let Board { turn, side, first, step, .. } = *referee.board;
    if step == Step::Combat {
        fight::fight_every_melee(referee);
    }
    morale::check_everyone(referee);
    match step {
        Step::Charges => go_to(referee, Step::SecondCharges, side.other()),
        Step::SecondCharges => roll_for_initiative(referee),
        Step::Moves => go_to(referee, Step::SecondMoves, side.other()),
        Step::SecondMoves if referee.open_the_magic(Step::Magic, first) => {}
        Step::SecondMoves | Step::Magic if !referee.board.engagements.is_empty() => go_to(referee, Step::Combat, first),
        Step::SecondMoves | Step::Magic | Step::Combat => go_to(referee, Step::Shooting, first),
        Step::Shooting => go_to(referee, Step::SecondShooting, side.other()),
        _ if turn >= referee.setup.turns() || Side::BOTH.into_iter().any(|side| referee.view().is_wiped_out(side)) => {
            referee.end_game()
        }
        _ => start_a_turn(referee, turn + 1),
    }
}

/// A position begins with side a's move, and so with no roll.
fn roll_for_initiative(referee: &mut Referee) {
    if referee.setup.position.is_some() && referee.board.turn == 1 {
        referee.also([Change::WonInitiative { side: Side::A }]);
        return go_to(referee, Step::Moves, Side::A);
    }
    let each = i32::from(referee.setup.rules.options.charge_initiative);
    let less = Side::BOTH.map(|side| {
        each * referee.board.charges.iter().filter(|charge| referee.setup.side(charge.unit) == side).count() as i32
    });
    let mut dice = vec![];
    let totals = loop {
        let totals = Side::BOTH.map(|side| i32::from(*dice.push_mut(referee.log.cup.die(10))) - less[side]);
        if totals[0] != totals[1] {
            break totals;
        }
    };
    let side = if totals[0] < totals[1] { Side::A } else { Side::B };
    let fact = Purpose::Initiative { winner: side, totals: [totals[side], totals[side.other()]] }.for_side(None);
    let rule = referee.id(Rule::InitiativeRoll);
    referee.record(rule, fact, dice, [Change::WonInitiative { side }]);
    let unit = referee.setup.ids_of(side).next();
    match unit {
        Some(unit) => referee.also([Change::Asked(Question::Initiative { unit })]),
        None => begin_the_moves(referee, side),
    }
}

fn choose_to_move(referee: &mut Referee, question: Question, order: Order) {
    let winner = referee.board.initiative;
    begin_the_moves(referee, if order == Order::MoveFirst { winner } else { winner.other() });
    referee.also([Change::Answered(question)]);
}

fn begin_the_moves(referee: &mut Referee, side: Side) {
    go_to(referee, Step::Moves, side);
    referee.also([Change::GoesFirst { side }]);
}
