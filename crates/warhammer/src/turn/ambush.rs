//! Coming on from an edge of the table: ambushers, reserves, and pursuers who have left it.

use rankfile_kernel::{
    board::{Change, Lasting, Mark, Question, Status, TableEdge, UnitId},
    fact::{Act, Destruction, How, Purpose},
    order::{Choice, Order},
    ruleset::{Refusal, Rule, RuleId},
};
use rankfile_table::{Degrees, Face, Formation, Inches, Pose};

use crate::{
    field::{attached, room, units},
    psychology::casualties,
    ruleset::{AmbushEdge, Effect, Keyword},
    setup::{Referee, View},
};

/// How many inches from an enemy a tunneller aims.
const STANDOFF: f64 = 4.0;

fn is_at_an_edge(view: View, unit: UnitId, place: &Formation) -> bool {
    let table = view.setup.table();
    let rear = place.edge(Face::Rear);
    let is_outside = |along| table.distance_to_point(rear.point(along) - place.pose.ahead()).is_about(Inches(1.0));
    let is_open = room::edges_open_to(view, unit).contains(&TableEdge::nearest(&table, rear.middle()));
    is_open && place.is_inside(&table) && is_outside(0.0) && is_outside(rear.length())
}

/// As near as it can to where it left. With no room it stays away for another turn.
fn come_back(referee: &mut Referee, unit: UnitId) {
    let view = referee.view();
    let left_at = view.formation(unit).pose.at;
    let pose = room::place_on_edge(view, unit, TableEdge::nearest(&view.setup.table(), left_at), left_at);
    if let Some(place) = pose.map(|pose| view.formation(unit).at(pose)) {
        let changes = [
            Change::placed(unit, &place),
            Change::Became { unit, status: Status::Ready },
            Change::Unmarked { unit, mark: Mark::Away },
        ];
        referee.note(Rule::TableEdge, How::ComeBack.along(unit, vec![place.pose]), changes);
    }
    referee.also([Change::Marked { unit, mark: Mark::Awaited }]);
}

fn edges_of(view: View, unit: UnitId) -> Option<[AmbushEdge; 6]> {
    units::get(view, unit).active_effects().values(|effect| effect.ambush_edges).next().map(|edges| edges.0)
}

/// For an ambusher whose dice say where it comes on, as well as whether.
fn send_to_an_edge(referee: &mut Referee, unit: UnitId, edge: AmbushEdge, dice: Vec<u8>) {
    let rule = units::rule_of(referee.view(), unit, Keyword::Ambushers).unwrap_or_default();
    let result =
        ["its own edge", "the left edge", "the far edge", "the right edge", "any edge", "it is late"][edge as usize];
    let fact = Purpose::Table { of: "its ambush".into(), result: Some(result.into()) }.by(unit);
    let memo = Change::Applied(Lasting::memo(&rule, unit, unit, edge as u8));
    referee.record(rule, fact, dice, [Change::Marked { unit, mark: Mark::Awaited }, memo]);
    let arrives = edge != AmbushEdge::Late && room::way_on(referee.view(), unit).is_some();
    referee.also(arrives.then_some(Change::Asked(Question::Arrive { unit })));
}

/// Sees to the next unit that could come on. Returns false if none is left.
pub(crate) fn await_an_ambush(referee: &mut Referee) -> bool {
    let view = referee.view();
    let is_due = |&unit: &UnitId| {
        (referee.board.turn > 1
            || edges_of(view, unit).is_some()
            || referee.board[unit].has(Mark::Reserve)
            || referee.board[unit].has(Mark::Away))
            && referee.board.status(unit) == Status::Waiting
            && !referee.board[unit].has(Mark::Awaited)
            && !units::is_aloft(view, unit)
            && !referee.board[unit].has(Mark::Vanished)
            && !attached::is_lurking(view, unit)
            && !super::summons::is_uncalled(view, unit)
    };
    let Some(unit) = referee.setup.ids_of(referee.board.side).find(is_due) else { return false };
    if referee.board[unit].has(Mark::Away) {
        come_back(referee, unit);
        return true;
    }
    if referee.board[unit].has(Mark::Reserve) {
        let asked = room::way_on(view, unit).map(|_| Change::Asked(Question::Arrive { unit }));
        referee.also([Change::Marked { unit, mark: Mark::Awaited }].into_iter().chain(asked));
        return true;
    }
    let rule = units::rule_of(view, unit, Keyword::Ambushers).unwrap_or_default();
    if let Some(edges) = edges_of(view, unit) {
        let face = referee.log.cup.d6();
        send_to_an_edge(referee, unit, edges[usize::from(face) - 1], vec![face]);
        return true;
    }
    let this_turn =
        |effect: &Effect| effect.arrives_on.iter().take(usize::from(view.board.turn) - 1).next_back().copied();
    let own = units::get(view, unit).active_effects().values(this_turn).map(|needs| needs.0).min();
    let needs = own.unwrap_or(view.options().ambush_roll);
    let has_room = room::way_on(view, unit).is_some();
    let roll = referee.log.cup.d6();

    let fact = Purpose::Ambush { arrives: roll >= needs, has_room }.needing(unit, needs);
    referee.record(rule, fact, vec![roll], [Change::Marked { unit, mark: Mark::Awaited }]);
    referee.also((roll >= needs && has_room).then_some(Change::Asked(Question::Arrive { unit })));
    true
}

/// A tunneller strays from the place that was chosen, by the scatter and artillery dice, as far as there is room.
fn come_up(referee: &mut Referee, unit: UnitId, chosen: Formation, lost_on: u8, rule: RuleId) {
    let dice = referee.log.cup.d6s(2);
    let (is_a_hit, inches) = (dice[0] >= 5, rankfile_dice::artillery(dice[1]));
    let result = match inches {
        None => "a misfire".into(),
        Some(_) if is_a_hit => "a hit".into(),
        Some(inches) => format!("it strays {inches}\""),
    };
    referee.record(rule.clone(), Purpose::Table { of: "its tunnel".into(), result: Some(result) }.by(unit), dice, []);
    let Some(inches) = inches else {
        let face = referee.log.cup.d6();
        let edge_on = units::get(referee.view(), unit).active_effects().values(|effect| effect.tunnel_edge_on).next();
        let strays = edge_on.is_some_and(|(least, _)| face >= least.0);
        let result = match () {
            () if face <= lost_on => "it is lost",
            () if strays => "it strays to an edge",
            () => "it is late",
        };
        referee.record(
            rule,
            Purpose::Table { of: "a mishap".into(), result: Some(result.into()) }.by(unit),
            vec![face],
            [],
        );
        if face <= lost_on {
            casualties::remove(referee, unit, Rule::Casualties, Destruction::Casualties);
        } else if strays {
            let (edge, dice) = referee.log.draw_one_of(4);
            send_to_an_edge(
                referee,
                unit,
                [AmbushEdge::Own, AmbushEdge::Left, AmbushEdge::Far, AmbushEdge::Right][edge],
                dice,
            );
        }
        return;
    };
    let mut place = chosen;
    if !is_a_hit {
        let (bearing, dice) = referee.throw_a_bearing();
        referee.record(rule.clone(), Purpose::Bearing { bearing }.by(unit), dice, []);
        let view = referee.view();
        let shifted = |halves: u8| chosen.at(chosen.pose.shifted(bearing.direction() * f64::from(halves) / 2.0));
        let has_room =
            |place: &Formation| place.is_inside(&view.setup.table()) && view.check_it_is_clear(unit, place).is_ok();
        place = (1..=2 * inches).rev().map(shifted).find(has_room).unwrap_or(chosen);
    }
    let changes = [Change::placed(unit, &place), Change::Became { unit, status: Status::Ready }];
    referee.record(rule, How::Arrive.along(unit, vec![place.pose]), vec![], changes);
}

/// The roll that it is lost on, and its rule, if it is to come up through the ground.
fn tunnel_of(view: View, unit: UnitId) -> Option<(u8, RuleId)> {
    let (lost_on, source) = units::get(view, unit).active_effects().values(|effect| effect.tunnels).next()?;
    let edge = units::memo(view, unit, Keyword::Ambushers);
    (edge.is_none() && !view.board[unit].has(Mark::Reserve)).then(|| (lost_on, source.rule.clone()))
}

/// Where a tunneller might aim: near a war machine if there is one, and behind it if there is room.
fn behind_the_enemy(view: View, unit: UnitId) -> Option<Pose> {
    tunnel_of(view, unit)?;
    let mut enemies: Vec<UnitId> = view.of_side(view.setup.side(unit).other()).collect();
    enemies.sort_by_key(|&enemy| !view.setup.unit(enemy).troop().crewed);
    let around = |enemy: UnitId| {
        let shape = view.formation(enemy);
        [180.0, 135.0, -135.0, 90.0, -90.0, 0.0].map(|turn| {
            let way = (shape.pose.facing + Degrees(turn)).direction();
            Pose {
                at: shape.centre() + way * (shape.span() / 2.0 + STANDOFF),
                facing: Degrees::along(-way).as_facing(),
            }
        })
    };
    let has_room = |pose: &Pose| {
        let place = view.formation(unit).at(*pose);
        place.is_inside(&view.setup.table()) && view.is_clear(unit, &place)
    };
    enemies.into_iter().flat_map(around).find(has_room)
}

pub(crate) fn arrivals(view: View, unit: UnitId) -> Vec<Choice> {
    let place = behind_the_enemy(view, unit).or_else(|| room::way_on(view, unit)).map(|free| Choice::Deploy {
        unit,
        zone: view.setup.table(),
        free,
    });
    place
        .into_iter()
        .chain(view.board[unit].has(Mark::Reserve).then_some(Choice::Order(Order::Hold { unit })))
        .collect()
}

pub(crate) fn arrive(referee: &mut Referee, question: Question, unit: UnitId, order: Order) -> Result<(), Refusal> {
    let view = referee.view();
    let is_a_reserve = view.board[unit].has(Mark::Reserve);
    let Order::Deploy { pose, .. } = order else {
        if !is_a_reserve {
            units::check_it_lacks(view, unit, Keyword::Ambushers, "have arrived, and must come on")?;
        }
        referee.note(Rule::Reserves, Act::StayInReserve.by(unit), [Change::Answered(question)]);
        return Ok(());
    };
    let place = view.formation(unit).at(pose);
    if let Some((lost_on, rule)) = tunnel_of(view, unit).filter(|_| pose.is_finite()) {
        if !place.is_inside(&view.setup.table()) {
            return Err(Refusal { rule, why: format!("{} must come up on the table.", view.name(unit)) });
        }
        view.check_it_is_clear(unit, &place)?;
        referee.also([Change::Answered(question)]);
        come_up(referee, unit, place.at(Pose { facing: pose.facing.as_facing(), ..pose }), lost_on, rule);
        return Ok(());
    }
    if !pose.is_finite() || !is_at_an_edge(view, unit, &place) {
        if !is_a_reserve {
            units::check_it_lacks(
                view,
                unit,
                Keyword::Ambushers,
                "must come on with their rear along an open edge of the table",
            )?;
        }
        return view.refuse(
            Rule::Reserves,
            format!("{} must come on with their rear along their own long edge.", view.name(unit)),
        );
    }
    view.check_it_is_clear(unit, &place)?;
    let rule =
        units::rule_of(view, unit, Keyword::Ambushers).filter(|_| !is_a_reserve).unwrap_or(referee.id(Rule::Reserves));
    let place = place.at(Pose { facing: pose.facing.as_facing(), ..pose });
    let changes = [Change::placed(unit, &place), Change::Became { unit, status: Status::Ready }];
    referee.record(rule, How::Arrive.along(unit, vec![place.pose]), vec![], changes);
    referee.also([Change::Answered(question)]);
    referee.also(is_a_reserve.then_some(Change::Unmarked { unit, mark: Mark::Reserve }));
    Ok(())
}
