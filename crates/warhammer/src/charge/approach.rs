//! Rolling for charges and moving the chargers.

use rankfile_kernel::field::Edition;
use std::ops::Range;

use rankfile_dice::Cup;
use rankfile_kernel::{
    Side,
    board::{Change, Charge, Engagement, Mark, Question, Status, UnitId},
    fact::{Act, Destruction, How, Panic, Purpose},
    field::{run_to, walls},
    ruleset::{Hook, Rule, TerrainKind},
    words::if_narrated,
};
use rankfile_table::{Approach, Degrees, Face, Formation, Hand, Inches, Motion, Obstacle, Path, Pose, TOLERANCE};

use crate::{
    field::{Stride, terrain, units},
    movement::{join, reform},
    psychology::{casualties, dangerous_terrain, flight},
    ruleset::Keyword,
    setup::{Referee, View},
};

pub(super) const ANY_LANE: Range<f64> = f64::NEG_INFINITY..f64::INFINITY;

/// The least total of the dice of a long charge.
const LONG_CHARGE: u32 = 10;

/// The wheels tried, on each hand, to reach a fleeing unit past others.
const CHASE_WHEELS: u8 = 18;

pub(crate) fn approach<'a, 'b>(
    view: View<'a>,
    Charge { unit, target, face }: Charge,
    obstacles: &'b [Obstacle],
) -> Approach<'b>
where
    'a: 'b,
{
    let widest_wheel = Degrees(view.options().charge_wheel.into());
    Approach {
        mover: view.formation(unit),
        target: view.formation(target),
        face,
        widest_wheel,
        obstacles,
        affords: None,
    }
}

pub(crate) fn may_close_the_gap(view: View, target: UnitId) -> bool {
    let chargers = view.board.charges.iter().filter(|charge| charge.target == target).count();
    view.board.status(target) == Status::Ready && view.board[target].garrison.is_none() && chargers <= 1
}

/// Friends that have declared charges will have moved off by then, so they do not count as in the way.
pub(crate) fn has_a_way_in(view: View, charge: Charge) -> bool {
    let stays = |&other: &UnitId| !view.board.charges.iter().any(|charge| charge.unit == other);
    let obstacles = in_a_chargers_way(view, charge, stays);
    if view.board[charge.target].is_fleeing() {
        return way_to_fugitive(view, charge, &obstacles, |_, _| true).is_some();
    }
    self::approach(view, charge, &obstacles)
        .exists(may_close_the_gap(view, charge.target), |path| can_land(view, charge, &[path.mover, path.target]))
}

/// Of other units, only those that count. A flyer passes over everything.
pub(crate) fn in_a_chargers_way(view: View, charge: Charge, counts: impl Fn(&UnitId) -> bool) -> Vec<Obstacle> {
    if units::has(view, charge.unit, Keyword::Flies) {
        return Obstacle::around(&view.setup.table()).into();
    }
    if view.setup.passes_terrain(view.board, charge.unit) {
        let others = view.others(charge.unit).filter(|other| *other != charge.target && counts(other));
        let units = others.flat_map(|other| Obstacle::of(view.formation(other), Inches::ZERO));
        return units.chain(Obstacle::around(&view.setup.table())).collect();
    }
    // Nothing that the charger or a target that swings can touch is further from the charger than this.
    let [from, to] = [charge.unit, charge.target].map(|unit| view.formation(unit));
    let reach = Inches(from.pose.at.distance(to.pose.at) + from.span() + 2.0 * to.span());
    let mut obstacles = view.obstacles(
        view.others_near(charge.unit, from, reach).filter(|other| *other != charge.target && counts(other)),
        from,
        reach,
    );
    obstacles.extend(
        view.barriers(charge.unit, false).filter(|ground| !ground.2.impassable).flat_map(|ground| walls(ground.1)),
    );
    obstacles
}

/// A flyer passes over other units, and a character through his own, but neither can end on one.
pub(crate) fn can_land(view: View, charge: Charge, ends: &[Formation]) -> bool {
    if view.board[charge.unit].host.is_some_and(|(host, _)| ends.iter().any(|end| end.overlaps(view.formation(host)))) {
        return false;
    }
    let is_under = |other: UnitId| other != charge.target && ends.iter().any(|end| end.overlaps(view.formation(other)));
    let passes = units::has(view, charge.unit, Keyword::Flies) || view.setup.passes_terrain(view.board, charge.unit);
    !passes || !view.others(charge.unit).any(is_under) && ends.iter().all(|end| view.is_firm_ground(end))
}

/// Keeps clear of other enemies if it can.
pub(crate) fn way_in(
    view: View,
    charge: Charge,
    lane: Range<f64>,
    affords: Option<&dyn Fn(&Path) -> bool>,
) -> Option<Path> {
    let obstacles = in_a_chargers_way(view, charge, |_| true);
    let lands = |path: &Path| can_land(view, charge, &[path.mover, path.target]);
    let approach = Approach { affords, ..self::approach(view, charge, &obstacles) };
    let bystanders: Vec<_> = view
        .others_near(charge.target, view.formation(charge.target), view.formation(charge.unit).width())
        .filter(|&other| view.are_enemies(charge.unit, other) && !units::is_charging(view, charge.unit, other))
        .map(|other| view.formation(other))
        .collect();
    let is_alone = |path: &Path| lands(path) && bystanders.iter().all(|other| path.mover.front_meets(other).is_none());
    (approach.best(lane.clone(), affords.is_some() && may_close_the_gap(view, charge.target), is_alone))
        .or_else(|| approach.best(lane.clone(), may_close_the_gap(view, charge.target), lands))
        .or_else(|| if lane == ANY_LANE { None } else { way_in(view, charge, ANY_LANE, affords) })
}

/// Where a charger first touches a fleeing unit. It need not swing flush, so the least wheel that reaches will do.
pub(crate) fn way_to_fugitive(
    view: View,
    charge: Charge,
    obstacles: &[Obstacle],
    affords: impl Fn(Degrees, Inches) -> bool,
) -> Option<Formation> {
    let mover = view.formation(charge.unit);
    let target = view.formation(charge.target);
    let widest = Degrees(view.options().charge_wheel.into());
    let fan = (1..=CHASE_WHEELS)
        .flat_map(|step| Hand::BOTH.map(|hand| widest * (hand.sign() * f64::from(step) / f64::from(CHASE_WHEELS))));
    std::iter::once(Degrees(0.0)).chain(fan).find_map(|turn| {
        let wheeled = mover.wheeled(turn);
        let run = run_to(&wheeled, target)
            .filter(|&run| affords(turn, run) && Motion::wheel(mover, turn).is_free(mover, obstacles))?;
        let end = wheeled.advanced(run);
        (Motion::forward(&wheeled, run).is_free(&wheeled, obstacles) && can_land(view, charge, &[end])).then_some(end)
    })
}

/// Chargers of one face stand side by side, in the order that they come from, about the middle of the face.
pub(crate) fn lanes(view: View, charges: &[Charge]) -> Vec<Range<f64>> {
    let offsets: Vec<f64> = charges.iter().map(|&charge| self::approach(view, charge, &[]).start_offset()).collect();
    let mut order: Vec<usize> = (0..charges.len()).collect();
    order.sort_by(|&a, &b| offsets[a].total_cmp(&offsets[b]));
    let width = |index: usize| view.formation(charges[index].unit).width().0;
    let inner = order.get(1..order.len().saturating_sub(1)).unwrap_or_default();
    let mut seam = -inner.iter().map(|&index| width(index)).sum::<f64>() / 2.0;
    let mut lanes = vec![ANY_LANE; charges.len()];
    for (place, &index) in order.iter().enumerate() {
        if place > 0 {
            lanes[index].start = seam;
            seam += width(index);
        }
        if place + 1 < order.len() {
            lanes[index].end = seam;
        }
    }
    lanes
}

/// Moves the charger that was declared first, with any others of the same face, who all roll before any of them moves.
/// Returns false if none is left.
pub(crate) fn move_chargers(referee: &mut Referee) -> bool {
    let Some(&first) = referee.board.charges.first() else { return false };
    let shares_face = |charge: &Charge| (charge.target, charge.face) == (first.target, first.face);
    let group: Vec<Charge> = referee.board.charges.iter().copied().filter(shares_face).collect();
    let (arriving, short): (Vec<_>, Vec<_>) =
        group.into_iter().map(|charge| roll_charge(referee, charge)).partition(|roll| roll.1);
    let lanes = self::lanes(referee.view(), &arriving.iter().map(|roll| roll.0).collect::<Vec<_>>());
    let mut failed = vec![];
    for ((charge, _, throw), lane) in arriving.into_iter().zip(lanes) {
        if !complete_charge(referee, charge, lane) {
            failed.push((charge, false, throw));
        } else if referee.board.status(charge.unit) == Status::Engaged {
            for at in [Hook::Charge].into_iter().chain((throw.total >= LONG_CHARGE).then_some(Hook::LongCharge)) {
                referee.setup.fire_all(referee.board, referee.log, at, Some(charge.unit), Some(charge.target));
            }
        }
    }
    failed.into_iter().chain(short).for_each(|(charge, _, throw)| fail_charge(referee, charge, throw.highest));
    true
}

struct ChargeThrow {
    total: u32,
    highest: Inches,
}

/// Returns the charge, whether it reaches, and its dice.
fn roll_charge(referee: &mut Referee, charge: Charge) -> (Charge, bool, ChargeThrow) {
    let Charge { unit, target, .. } = charge;
    let combined = referee.setup.combined_unit(referee.board, unit);
    let (pace, why) = combined.charge_dice();
    let bonus = combined.charge_bonus();
    let roll = |cup: &mut Cup| {
        let mut throw = pace.roll(cup);
        let highest = Inches(throw.faces.iter().copied().max().unwrap_or(0).into());
        if let Some(more) = bonus.map(|bonus| bonus.0.roll(cup)) {
            throw.total += more.total;
            throw.faces.extend(more.faces);
        }
        (throw, highest)
    };
    let (mut throw, mut highest) = roll(&mut referee.log.cup);
    let distance = referee.view().distance(unit, target);
    let is_there = referee.board[target].is_on_table();
    if let Some(rule) =
        combined.rule_of(Keyword::RerollsCharge).filter(|_| is_there && !combined.charge_reaches(throw.total, distance))
    {
        let fact = Purpose::Amount { of: "a charge that falls short, and is rolled again".into(), total: throw.total }
            .by(unit);
        referee.record(rule, fact, throw.faces, []);
        (throw, highest) = roll(&mut referee.log.cup);
    }
    let reaches = is_there && combined.charge_reaches(throw.total, distance);
    let range = combined.movement() + Inches(throw.total.into());
    let fact = Purpose::Charge {
        target,
        range,
        movement: combined.movement(),
        pool: if_narrated!(referee.log, "{pace}{}", bonus.map_or(String::new(), |bonus| format!(" and {}", bonus.0))),
        distance: is_there.then_some(distance),
        reaches,
    }
    .by(unit);
    referee.record(referee.id(Rule::ChargeRange), fact, throw.faces, [Change::ChargeEnded { unit }]);
    referee.log.roller = Some(referee.setup.side(unit)).filter(|_| is_there);
    referee.log.passed(false, reaches.into(), 1, || combined.chance_to_reach(distance));
    referee.cite(why.into_iter().chain(bonus.map(|bonus| bonus.1.clone())));
    (charge, reaches, ChargeThrow { total: throw.total, highest })
}

/// Returns false if the way is blocked, or the target is gone.
fn complete_charge(referee: &mut Referee, charge: Charge, lane: Range<f64>) -> bool {
    let view = referee.view();
    let Charge { unit, target, .. } = charge;
    if referee.board.status(referee.board.host_of(unit)) != Status::Ready || !referee.board[target].is_on_table() {
        return false;
    }
    if referee.board[target].is_fleeing() {
        if let Some(end) = way_to_fugitive(view, charge, &in_a_chargers_way(view, charge, |_| true), |_, _| true) {
            join::charge_out(referee, unit);
            run_down(referee, unit, target, &end);
            let may_reform = referee.board.status(unit) == Status::Ready;
            referee.also(may_reform.then_some(Change::Deferred(Question::Reform { unit, penalty: Some(0) })));
            return true;
        }
    } else if go_in(referee, charge, lane, Rule::ChargeMove) {
        return true;
    }
    referee.note(Rule::ChargeMove, Act::FindNoWayIn { target }.by(unit), []);
    false
}

pub(crate) fn run_down(referee: &mut Referee, unit: UnitId, fugitive: UnitId, end: &Formation) {
    let start = referee.board[unit].formation;
    referee.note(Rule::RunDown, referee.moved(unit, How::ChaseDown { target: fugitive }, end), []);
    let witnesses = casualties::remove(referee, fugitive, Rule::RunDown, Destruction::RunDown { by: unit });
    referee.also([Change::placed(unit, end)]);
    dangerous_terrain::cross_terrain(referee, unit, &start, terrain::stride(referee.view(), unit));
    flight::panic(referee, witnesses, fugitive, Panic::Destroyed);
}

/// Brings a charger into contact. Returns false if there is no way.
pub(crate) fn go_in(referee: &mut Referee, charge: Charge, lane: Range<f64>, rule: Rule) -> bool {
    reform::close_ranks(referee, charge.unit, Face::Front);
    reform::close_ranks(referee, charge.target, charge.face);
    let view = referee.view();
    let unit = charge.unit;
    let start = *view.formation(unit);
    let is_downhill = view.is_on_high_ground(unit) && !view.is_on_high_ground(charge.target);
    let Some(path) = way_in(view, charge, lane, None) else { return false };
    join::charge_out(referee, unit);
    engage(referee, charge, &path, rule);
    referee.also(is_downhill.then_some(Change::Marked { unit, mark: Mark::Downhill }));
    referee.cite(referee.setup.rules.terrain(TerrainKind::Hill).filter(|_| is_downhill).map(|hill| hill.id.clone()));
    dangerous_terrain::cross_terrain(referee, unit, &start, terrain::stride(referee.view(), unit));
    true
}

pub(crate) fn engage(referee: &mut Referee, Charge { unit, target, face }: Charge, path: &Path, rule: Rule) {
    let touching = |one: &Formation, face, other: &Formation, other_face| {
        one.edge(face).touching(&other.edge(other_face)).map_or(0, |touch| touch.models.len())
    };
    let start = referee.board[unit].formation;
    let poses_of = |path: &Path| {
        let advanced = start.advanced(path.advance);
        let wheel = How::wheel_path(&advanced, path.wheel);
        let touch = wheel.last().map(|pose| pose.advanced(path.run));
        let mut poses: Vec<Pose> =
            [start.pose].into_iter().chain(wheel).chain(touch).chain([path.mover.pose]).collect();
        poses.dedup_by(|next, last| next.at.distance(last.at) < TOLERANCE && next.facing == last.facing);
        poses
    };
    let models = [
        touching(&path.mover, Face::Front, &path.target, face),
        touching(&path.target, face, &path.mover, Face::Front),
    ];
    let how = match referee.board[target].garrison {
        Some(_) => How::Assault { target },
        None => How::Charge { target, face, wheel: path.wheel.0, models: models.map(|models| models as u16) },
    };
    let fact = how.along(unit, poses_of(path));
    let defence = terrain::defence_of(referee.view(), target, face);
    referee.note(
        rule,
        fact,
        [Change::placed(unit, &path.mover), Change::Engaged(engagement(referee, unit, target, face))],
    );
    if let Some(terrain) = defence {
        let defended = Engagement {
            defended: Some((referee.setup.side(target), terrain)),
            ..engagement(referee, unit, target, face)
        };
        referee.note(Rule::DefendedObstacle, Act::DefendObstacle { terrain }.by(target), [Change::Engaged(defended)]);
    }
    if path.target != referee.board[target].formation {
        let fact = referee.moved(target, How::Align { charger: unit }, &path.target);
        referee.record(
            referee.setup.rules.id_or(Rule::Alignment, Rule::ChargeMove),
            fact,
            vec![],
            [Change::placed(target, &path.target)],
        );
    }
    let view = referee.view();
    let others = view.enemies(unit).filter(|&other| {
        let is_apart = [target, other].iter().any(|&unit| referee.board[unit].garrison.is_some());
        other != target
            && !is_apart
            && path.mover.could_be_within(view.formation(other), Inches::ZERO)
            && !referee.board[other].is_fleeing()
            && view.formation(other).gap == Inches::ZERO
    });
    let drawn_in: Vec<_> =
        others.filter_map(|other| Some((other, path.mover.front_meets(view.formation(other))?))).collect();
    for (other, face) in drawn_in {
        let declared = units::is_charging(referee.view(), unit, other);
        let rule = if declared { Rule::SeveralTargets } else { Rule::ChargeMove };
        let fact = Act::HitAnother { target: other, face, declared }.by(unit);
        referee.note(rule, fact, [Change::Engaged(engagement(referee, unit, other, face))]);
    }
}

fn engagement(referee: &Referee, unit: UnitId, target: UnitId, face: Face) -> Engagement {
    let side = referee.setup.side(unit);
    let (units, faces) =
        if side == Side::A { ([unit, target], [Face::Front, face]) } else { ([target, unit], [face, Face::Front]) };
    Engagement::new(units, faces, Some(side))
}

pub(crate) fn fail_charge(referee: &mut Referee, Charge { unit, target, .. }: Charge, distance: Inches) {
    if referee.board.status(referee.board.host_of(unit)) != Status::Ready {
        return;
    }
    let view = referee.view();
    let start = *view.formation(unit);
    let (end, moved) = view.advance_on(unit, target, distance);
    if !join::is_clear_of_his_unit(view, unit, &end) {
        let fact = Act::StayInUnit.by(unit);
        return referee.note(Rule::ChargingOut, fact, []);
    }
    join::charge_out(referee, unit);

    referee.note(
        Rule::FailedCharge,
        referee.moved(unit, How::FailCharge { inches: moved, of: distance }, &end),
        [Change::placed(unit, &end)],
    );
    dangerous_terrain::cross_terrain(referee, unit, &start, Stride::Running);
}
