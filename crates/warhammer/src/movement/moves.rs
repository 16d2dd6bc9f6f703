//! Remaining moves: advancing, wheeling and marching.

use crate::ruleset::TestKind;
use rankfile_kernel::{
    board::{Change, Mark, Step, UnitId},
    fact::{Act, Fact, How, Test},
    field::{Wants, walls},
    order::{Choice, Order, Way},
    ruleset::{Refusal, Rule, TerrainKind},
};
use rankfile_table::{Degrees, Formation, Hand, Inches, Motion, Obstacle, Rect, TOLERANCE};

use super::{difficult_ground, drill, join, overflight, pivot, reform, skirmish};
use crate::{
    field::{Stride, crews, leaders, terrain, units},
    psychology::dangerous_terrain,
    ruleset::Keyword,
    setup::{Referee, View},
};

/// What an inch costs in each direction.
fn rate(way: Way) -> f64 {
    if way == Way::Forward { 1.0 } else { 2.0 }
}

fn slide(formation: &Formation, way: Way, inches: Inches) -> Motion {
    Motion::Slide((formation.pose.facing + way.bearing()).direction() * inches.0)
}

pub(crate) fn check_it_may_move(view: View, unit: UnitId) -> Result<(), Refusal> {
    units::check_it_is_free(view, unit, Rule::Move)?;
    units::check_it_lacks(view, unit, Keyword::Uncontrolled, "are out of control")?;
    pivot::check_it_is_not_emplaced(view, unit)?;
    units::check_it_is_outside(view, unit)?;
    let piece = &view.board[unit];
    let name = view.name(unit);
    if view.board.step == Step::Vanguard && !units::has(view, unit, Keyword::Vanguard) {
        view.refuse(Rule::Deployment, format!("{name} have no vanguard move."))
    } else if piece.has(Mark::ChangedOrder) {
        view.refuse(Rule::FormUp, format!("{name} have spent their move on changing their order."))
    } else if piece.has(Mark::Regrouped) {
        view.refuse(Rule::Joining, format!("{name} have ended their move by joining up or leaving a building."))
    } else if piece.has(Mark::Halted) {
        view.refuse(Rule::MarchStop, format!("{name} have marched up to the enemy, and must stop."))
    } else if piece.has(Mark::Rallied) {
        view.refuse(Rule::Rally, format!("{name} rallied this turn, and may only reform."))
    } else if piece.has(Mark::Reformed) && !piece.has(Mark::SwiftlyReformed) {
        view.refuse(Rule::Reform, format!("{name} reformed, which took their whole move."))
    } else {
        Ok(())
    }
}

fn check_it_may_march(view: View, unit: UnitId) -> Result<(), Refusal> {
    check_it_may_move(view, unit)?;
    let piece = &view.board[unit];
    let name = view.name(unit);
    units::check_it_lacks(view, unit, Keyword::CannotMarch, "cannot march")?;
    let is_afloat = || {
        view.terrain(|_| true)
            .any(|ground| ground.0 == TerrainKind::Water && ground.1.holds_any_of(view.formation(unit)))
    };
    if units::has(view, unit, Keyword::SeaCreature) && !is_afloat() {
        units::check_it_lacks(view, unit, Keyword::SeaCreature, "march only in water")?;
    }
    if view.board.step == Step::Vanguard {
        units::check_it_lacks(view, unit, Keyword::Vanguard, "cannot march in a vanguard move")?;
    }
    if piece.has(Mark::Awaited) {
        units::check_it_lacks(view, unit, Keyword::Ambushers, "have only just arrived, and cannot march")?;
        return view.refuse(Rule::Reserves, format!("{name} have only just arrived, and cannot march."));
    }
    view.check_the_ground(unit, view.formation(unit), true)?;
    if view.mechanics().movement.march.stops() && (began_near_an_enemy(view, unit) || is_near_an_enemy(view, unit)) {
        let range = march_range(view);
        return view.refuse(Rule::MarchStop, format!("{name} are within {range} of an enemy, and cannot march."));
    }
    let or_march = |rule| if view.setup.rules.lists(rule) { rule } else { Rule::March };
    let bars = [
        (Mark::Reformed, or_march(Rule::SwiftReform), "reformed"),
        (Mark::Drilled, Rule::March, "turned or changed their ranks"),
        (Mark::Sidestepped, Rule::Sideways, "moved sideways or back"),
        (Mark::PickedItsWay, or_march(Rule::DangerousTerrain), "walked through rough ground"),
        (Mark::FailedToMarch, Rule::MarchTest, "failed their test"),
    ];
    match bars.into_iter().find(|bar| piece.has(bar.0)) {
        Some((_, rule, what)) => view.refuse(rule, format!("{name} {what} this turn, and cannot march.")),
        None => Ok(()),
    }
}

fn check_it_may_step(view: View, unit: UnitId, way: Way) -> Result<(), Refusal> {
    check_it_may_move(view, unit)?;
    units::check_the_edition(view, Order::Move { unit, way, inches: Inches::ZERO })?;
    if matches!(way, Way::Left | Way::Right) {
        units::check_it_lacks(view, unit, Keyword::CannotSidestep, "cannot move sideways")?;
    }
    if way != Way::Forward && view.board[unit].has(Mark::Marching) {
        return view.refuse(Rule::March, format!("{} are marching, and may only advance and wheel.", view.name(unit)));
    }
    Ok(())
}

pub(crate) fn movement_left(view: View, unit: UnitId, marching: bool) -> Inches {
    let piece = &view.board[unit];
    let is_marching = marching || piece.has(Mark::Marching);
    let movement = if view.board.step == Step::Vanguard {
        Inches(view.options().vanguard_move.into())
    } else {
        units::combined_unit(view, unit).movement()
    };
    (movement * f64::from(1 + u8::from(is_marching) + u8::from(piece.has(Mark::FastMarching))) - piece.spent)
        .max(Inches::ZERO)
}

pub(crate) fn check_cost(view: View, unit: UnitId, cost: Inches, marching: bool, rule: Rule) -> Result<(), Refusal> {
    let left = movement_left(view, unit, marching);
    if cost >= Inches::ZERO && cost.is_within(left) {
        return Ok(());
    }
    view.refuse(rule, format!("That takes {cost} of movement, and {} have {left} left.", view.name(unit)))
}

/// The straight step that brings a unit against something, and its length.
pub(crate) fn step_to_touch(view: View, unit: UnitId, goal: &Formation) -> (Motion, Inches) {
    let mover = view.formation(unit);
    let to_block = |block: Rect| {
        let near = block.nearest_to(mover.outline().nearest_to(block.nearest_to(mover.centre())));
        near - mover.outline().nearest_to(near)
    };
    let gap =
        goal.blocks().into_iter().map(to_block).min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let far = Motion::Slide(gap.normalize_or_zero() * (gap.length() + mover.depth().0 + mover.width().0));
    let step = far.as_far_as_free(mover, &Obstacle::of(goal, Inches::ZERO).collect::<Vec<_>>()).pose.at - mover.pose.at;
    (Motion::Slide(step), Inches(step.length()))
}

/// An enemy this near hinders a march.
pub(crate) fn march_range(view: View) -> Inches {
    Inches(view.mechanics().movement.march.range().into())
}

/// Near enough to hinder a march.
fn is_near_an_enemy(view: View, unit: UnitId) -> bool {
    let stops = view.mechanics().movement.march.stops();
    let range = march_range(view);
    view.enemies_near(unit, range).any(|enemy| {
        (stops || !view.board[enemy].is_fleeing()) && view.formation(unit).is_within(view.formation(enemy), range)
    })
}

fn began_near_an_enemy(view: View, unit: UnitId) -> bool {
    let piece = &view.board[unit];
    if piece.has(Mark::Moved) { piece.has(Mark::NearEnemy) } else { is_near_an_enemy(view, unit) }
}

pub(crate) fn moves(view: View, only: Option<UnitId>, wants: Wants) -> Vec<Choice> {
    let mut choices = vec![];
    for unit in view.acting(only) {
        choices.extend(join::regroupings(view, unit, wants).into_iter().map(Choice::Order));
        choices.extend(drill::drills(view, unit, wants).map(Choice::Order));
        choices.extend(skirmish::changes(view, unit, wants).map(Choice::Order));
        let may_reform = |&swift: &bool| {
            let order = Order::Reform { unit, facing: None, wide: None, swift };
            wants(order)
                && units::check_the_edition(view, order).is_ok()
                && reform::check_it_may_reform(view, unit, swift).is_ok()
        };
        choices.extend([false, true].into_iter().filter(may_reform).map(|swift| Choice::Reform { unit, swift }));
        let ways = Way::ALL.map(|way| Some(way).filter(|&way| wants(Order::Move { unit, way, inches: Inches::ZERO })));
        let hands =
            Hand::BOTH.map(|hand| Some(hand).filter(|&hand| wants(Order::Wheel { unit, hand, degrees: Degrees(0.0) })));
        let marches = wants(Order::March { unit, inches: Inches::ZERO });
        let hurries = view.options().fast_march && wants(Order::FastMarch { unit, inches: Inches::ZERO });
        let is_wanted = marches || hurries || ways.iter().any(Option::is_some) || hands.iter().any(Option::is_some);
        if !is_wanted || check_it_may_move(view, unit).is_err() {
            continue;
        }
        let mover = view.formation(unit);
        let left = movement_left(view, unit, false);
        let widest = mover.wheel_for(left).min(Degrees(360.0));
        let wheels = hands.iter().flatten().map(|hand| Motion::wheel(mover, widest * hand.sign()).travel(mover));
        let mut of_a_march = view.in_the_way(
            unit,
            wheels.fold(
                if hurries {
                    drill::fast_march_left(view, unit)
                } else if marches {
                    movement_left(view, unit, true)
                } else {
                    left
                },
                Inches::max,
            ),
        );
        let walls_of_a_walk = of_a_march.len();
        of_a_march.extend(
            view.barriers(unit, true).flat_map(|(_, area, _)| walls(area)).chain(drill::march_stops(view, unit)),
        );
        let obstacles =
            &of_a_march[..if view.board[unit].has(Mark::Marching) { of_a_march.len() } else { walls_of_a_walk }];
        let furthest = |way, most: Inches, obstacles| {
            let motion = slide(mover, way, most);
            Some(most * motion.free_share(mover, obstacles).min(view.share_afforded(unit, mover, motion, most, most)))
                .filter(|most| most.0 > TOLERANCE)
        };
        for way in ways.into_iter().flatten().filter(|&way| check_it_may_step(view, unit, way).is_ok()) {
            choices.extend(furthest(way, left * rate(way).recip(), obstacles).map(|most| Choice::Move {
                unit,
                way,
                most,
            }));
        }
        if marches && check_it_may_march(view, unit).is_ok() {
            choices.extend(
                furthest(Way::Forward, movement_left(view, unit, true), &of_a_march)
                    .map(|most| Choice::March { unit, most }),
            );
        }
        if hurries && check_it_may_march(view, unit).is_ok() && drill::check_it_may_fast_march(view, unit).is_ok() {
            choices.extend(
                furthest(Way::Forward, drill::fast_march_left(view, unit), &of_a_march)
                    .map(|most| Choice::FastMarch { unit, most }),
            );
        }
        for hand in hands.into_iter().flatten() {
            let wheel = Motion::wheel(mover, widest * hand.sign());
            let afforded = view.share_afforded(unit, mover, wheel, mover.wheel_distance(widest), left);
            let most = widest * wheel.free_share(mover, obstacles).min(afforded);
            choices.extend((mover.wheel_distance(most).0 > TOLERANCE).then_some(Choice::Wheel { unit, hand, most }));
        }
    }
    choices
}

pub(crate) fn make_move(
    referee: &mut Referee,
    unit: UnitId,
    rule: Rule,
    fact: Fact,
    end: &Formation,
    cost: Inches,
    mark: Option<Mark>,
) {
    let start = referee.board[unit].formation;
    let was_marching = referee.board[unit].has(Mark::Marching);
    let has_walked = referee.board[unit].spent > Inches::ZERO;
    let near = began_near_an_enemy(referee.view(), unit).then_some(Mark::NearEnemy);
    let early = (referee.board.step == Step::Vanguard).then_some(Mark::StoleAMarch);
    let marks =
        [Some(Mark::Moved), near, early, mark].into_iter().flatten().filter(|&mark| !referee.board[unit].has(mark));
    let changes: Vec<Change> = marks.map(|mark| Change::Marked { unit, mark }).collect();
    referee.note(
        rule,
        fact,
        [Change::placed(unit, end), Change::Spent { unit, inches: referee.board[unit].spent + cost }],
    );
    referee.also(changes);
    referee.cite(units::rule_of(referee.view(), unit, Keyword::Flies));
    referee.cite(
        referee
            .log
            .is_narrated
            .then(|| referee.setup.combined_unit(referee.board, unit).burdens())
            .into_iter()
            .flatten(),
    );
    if referee.board[unit].has(Mark::Marching)
        && referee.view().mechanics().movement.march.stops()
        && is_near_an_enemy(referee.view(), unit)
    {
        let range = march_range(referee.view());
        let fact = Act::StopMarching { range }.by(unit);
        referee.note(Rule::MarchStop, fact, [Change::Marked { unit, mark: Mark::Halted }]);
    }
    crews::man_again(referee, unit);
    overflight::record(referee, unit, &start);
    let is_marching = referee.board[unit].has(Mark::Marching);
    if !is_marching && terrain::has_picked_its_way(referee.view(), unit, &start) {
        referee.also([Change::Marked { unit, mark: Mark::PickedItsWay }]);
    }
    // Those who are in the terrain already have had their test, if this move has called for one.
    let stride = match (terrain::stride(referee.view(), unit), is_marching) {
        (Stride::Flying, true) => Stride::Flying,
        (Stride::Flying, false) => Stride::Gliding,
        (_, true) if has_walked && (was_marching || referee.setup.rules.options.ground_tests_any_move) => {
            Stride::RunningOn
        }
        (_, true) => Stride::Running,
        (_, false) if has_walked => Stride::WalkingOn,
        (_, false) => Stride::Walking,
    };
    if cost > Inches::ZERO {
        dangerous_terrain::cross_terrain(referee, unit, &start, stride);
    }
}

pub(crate) fn walk(referee: &mut Referee, unit: UnitId, way: Way, inches: Inches) -> Result<(), Refusal> {
    if referee.board[unit].host.is_some() {
        let facing = referee.board[unit].formation.pose.facing + way.bearing();
        return join::leave(referee, unit, Some(facing.as_facing()), Some(inches));
    }
    let view = referee.view();
    let start = referee.board[unit].formation;
    let (rule, mark) = if way == Way::Forward { (Rule::Move, None) } else { (Rule::Sideways, Some(Mark::Sidestepped)) };
    check_it_may_step(view, unit, way)?;
    check_cost(view, unit, inches * rate(way), false, rule)?;
    let inches = inches * drill::share_before_the_stop(view, unit, slide(&start, way, inches), false);
    let motion = slide(&start, way, inches);
    let (cost, rough) = difficult_ground::check_the_ground(view, unit, motion, inches * rate(way))?;
    view.check_path(unit, &start, motion, false, |share| (inches * share).to_string())?;
    let end = motion.carry(&start, 1.0);
    let fact = How::Walk { way, inches, cost: (!rough.is_empty()).then_some(cost) }.between(unit, &start, &end);
    make_move(referee, unit, rule, fact, &end, cost, mark);
    referee.cite(rough);
    Ok(())
}

pub(crate) fn march(referee: &mut Referee, unit: UnitId, inches: Inches, is_fast: bool) -> Result<(), Refusal> {
    if referee.board[unit].host.is_some() {
        return referee.all_or_none(|referee| {
            join::leave(referee, unit, None, None)?;
            march(referee, unit, (inches - referee.board[unit].spent).max(Inches::ZERO), is_fast)
        });
    }
    if is_fast && !referee.board[unit].has(Mark::FastMarching) {
        drill::check_it_may_fast_march(referee.view(), unit)?;
        return referee.all_or_none(|referee| {
            let fact = Act::FormColumn.by(unit);
            referee.note(Rule::FastMarch, fact, [Change::Marked { unit, mark: Mark::FastMarching }]);
            referee.cite([referee.id(Rule::Standard), referee.id(Rule::Musician)]);
            march(referee, unit, inches, true)
        });
    }
    let view = referee.view();
    let start = *view.formation(unit);
    let rule = if is_fast { Rule::FastMarch } else { Rule::March };
    check_it_may_march(view, unit)?;
    check_cost(view, unit, inches, true, rule)?;
    let inches = inches * drill::share_before_the_stop(view, unit, Motion::forward(&start, inches), true);
    view.check_path(unit, &start, Motion::forward(&start, inches), true, |share| (inches * share).to_string())?;
    let must_test = !view.mechanics().movement.march.stops()
        && !referee.board[unit].has(Mark::Marching)
        && began_near_an_enemy(view, unit);
    let test = must_test
        .then(|| (leaders::discipline_test(view, unit, TestKind::March), inches.min(movement_left(view, unit, false))));
    if let Some((test, walk)) = test
        && !leaders::take_test(referee, test, referee.id(Rule::MarchTest), unit, Test::March)
    {
        let fact = How::FailToMarch { inches: walk }.between(unit, &start, &start.advanced(walk));
        make_move(referee, unit, Rule::MarchTest, fact, &start.advanced(walk), walk, Some(Mark::FailedToMarch));
    } else {
        let fact = How::March { inches }.between(unit, &start, &start.advanced(inches));
        make_move(referee, unit, rule, fact, &start.advanced(inches), inches, Some(Mark::Marching));
    }
    Ok(())
}

pub(crate) fn wheel(referee: &mut Referee, unit: UnitId, hand: Hand, degrees: Degrees) -> Result<(), Refusal> {
    let view = referee.view();
    check_it_may_move(view, unit)?;
    if !(0.0..=360.0).contains(&degrees.0) {
        return view.refuse(Rule::Wheel, "A wheel runs from 0 to 360 degrees.".into());
    }
    if pivot::pivot_for_a_wheel(referee, unit, degrees * hand.sign()) {
        return Ok(());
    }
    let view = referee.view();
    let start = &referee.board[unit].formation;
    check_cost(view, unit, start.wheel_distance(degrees), false, Rule::Wheel)?;
    let degrees =
        degrees * drill::share_before_the_stop(view, unit, Motion::wheel(start, degrees * hand.sign()), false);
    let motion = Motion::wheel(start, degrees * hand.sign());
    let (cost, rough) = difficult_ground::check_the_ground(view, unit, motion, start.wheel_distance(degrees))?;
    view.check_path(unit, start, motion, false, |share| (degrees * share).to_string())?;
    let wheel = degrees * hand.sign();
    let fact = How::Wheel { wheel: wheel.0, cost }.along(unit, How::wheel_path(start, wheel));
    make_move(referee, unit, Rule::Wheel, fact, &start.wheeled(wheel), cost, None);
    referee.cite(rough);
    Ok(())
}
