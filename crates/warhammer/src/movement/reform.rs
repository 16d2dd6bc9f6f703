//! Changing a unit's facing and width: in place of a move, after combat, and into and out of loose order.

use crate::ruleset::TestKind;
use rankfile_kernel::{
    Side,
    board::{Change, Engagement, Lasting, Mark, Question, Status, Step, UnitId},
    fact::{Act, Fact, How, Test},
    order::Order,
    ruleset::{Refusal, Rule, RuleId},
    setup::MAX_FILES,
};
use rankfile_table::{Degrees, Face, Formation, Inches};

use super::{drill, lapping, moves, pivot};
use crate::{
    field::{leaders, units},
    ruleset::Keyword,
    setup::{Referee, View},
};

/// Whether a reform costs it nothing. Under strict drill only those who keep no ranks reform so.
fn is_free(view: View, unit: UnitId) -> bool {
    units::has(view, unit, Keyword::FreeReforms) && !drill::is_strict_for(view, unit)
        || pivot::turns_freely(view, unit)
        || units::has(view, unit, Keyword::SwiftManoeuvres)
}

/// The reforms that a unit with `swift-manoeuvres` may make in one move.
const MANOEUVRES: u8 = 2;

/// The rule by which it pays for a reform out of its move.
fn manoeuvres_by(view: View, unit: UnitId) -> Option<RuleId> {
    units::rule_of(view, unit, Keyword::SwiftManoeuvres).filter(|_| !pivot::turns_freely(view, unit))
}

/// The share of its Movement that such a reform takes: none to turn on the spot, and a quarter to change only its width.
fn share_of_a_manoeuvre(old: &Formation, new: &Formation) -> f64 {
    let turn = old.pose.facing.turn_to(new.pose.facing).abs().0;
    let is = |degrees: f64| (turn - degrees).abs() < 0.01;
    match () {
        () if is(90.0) && new.front_rank() == old.ranks() || is(180.0) && new.front_rank() == old.front_rank() => 0.0,
        () if is(0.0) => 0.25,
        () => 0.5,
    }
}

pub(crate) fn check_it_may_reform(view: View, unit: UnitId, swift: bool) -> Result<(), Refusal> {
    units::check_it_is_free(view, unit, Rule::Reform)?;
    units::check_it_is_outside(view, unit)?;
    let piece = &view.board[unit];
    let name = view.name(unit);
    if swift || piece.has(Mark::Regrouped) || view.board.step == Step::Vanguard {
        moves::check_it_may_move(view, unit)?;
    }
    units::check_it_lacks(view, unit, Keyword::Uncontrolled, "are out of control")?;
    if let Some(rule) = manoeuvres_by(view, unit).filter(|rule| view.board.memo(unit, rule) >= Some(MANOEUVRES)) {
        return Err(Refusal { rule, why: format!("{name} have made their two manoeuvres.") });
    }
    let needs_a_musician = view.mechanics().movement.strict_drill && !piece.has(Mark::Rallied) && !is_free(view, unit);
    if piece.has(Mark::Halted) {
        moves::check_it_may_move(view, unit)
    } else if needs_a_musician && !units::command(view, unit).musician {
        view.refuse(Rule::Reform, format!("{name} have no musician, and can only wheel, turn and change their ranks."))
    } else if piece.has(Mark::Moved) && !is_free(view, unit) {
        view.refuse(Rule::Reform, format!("{name} have already moved this turn."))
    } else if swift && !units::command(view, unit).musician {
        view.refuse(Rule::SwiftReform, format!("{name} have no musician."))
    } else {
        Ok(())
    }
}

/// Closing on a flank or the rear can spill into the corners beside a short last rank. If something stands there,
/// the unit closes on its front, which always stays within its own ground.
pub(crate) fn closed_up(view: View, unit: UnitId, face: Face) -> Formation {
    let closed = view.formation(unit).closed_up(face);
    let has_room = view.is_firm_ground(&closed) && view.is_vacant(unit, &closed);
    if has_room { closed } else { view.formation(unit).closed_up(Face::Front) }
}

/// The unit turned and reshaped about its centre, if its models can get there.
pub(crate) fn reshaped(
    view: View,
    unit: UnitId,
    facing: Option<Degrees>,
    wide: Option<u16>,
) -> Result<Formation, Refusal> {
    let old = view.formation(unit);
    let name = view.name(unit);
    let combined = units::combined_unit(view, unit);
    let facing = facing.unwrap_or(old.pose.facing);
    let wide = wide.unwrap_or(old.front_rank());
    let widest = old.models.min(MAX_FILES);
    if !(1..=widest).contains(&wide) || !facing.0.is_finite() {
        return view.refuse(Rule::Reform, format!("{name} can stand from 1 to {widest} wide, at any facing."));
    }
    if wide < combined.narrowest().min(old.front_rank()) {
        let why = format!(
            "{name} need {} files to keep their command and any characters in the front rank.",
            combined.narrowest()
        );
        return view.refuse(Rule::PlaceInRanks, why);
    }
    let shape = old.reformed(facing, wide);
    let limit =
        if combined.regiment().moves_at_random() { combined.longest_charge() } else { combined.movement() * 2.0 };
    let mut corners = shape.blocks().into_iter().flat_map(|block| block.corners());
    let outline = old.outline();
    if corners.any(|corner| !outline.distance_to_point(corner).is_within(limit)) {
        return view.refuse(Rule::Reform, format!("Some of {name} would have to move more than {limit}."));
    }
    Ok(shape)
}

fn fights_on_two_sides(view: View, unit: UnitId) -> bool {
    let mut faces = view.board.engagements_of(unit).map(|engagement| engagement.faces[view.setup.side(unit)]);
    faces.next().is_some_and(|first| faces.any(|face| face != first))
}

/// A new shape set back against the unit's enemies, and its engagements as they then are.
fn still_fighting(view: View, unit: UnitId, mut shape: Formation) -> Result<(Formation, Vec<Engagement>), Refusal> {
    let side = view.setup.side(unit);
    let name = view.name(unit);
    let old: Vec<&Engagement> = view.board.engagements_of(unit).collect();
    let enemy =
        |engagement: &Engagement| view.formation(engagement.units[side.other()]).edge(engagement.faces[side.other()]);
    let face =
        |shape: &Formation, engagement: &Engagement| shape.face_towards(enemy(engagement).outward + Degrees(180.0));
    let Some(&first) = old.first() else { return Ok((shape, vec![])) };
    if fights_on_two_sides(view, unit) {
        return view
            .refuse(Rule::CombatReform, format!("{name} are fighting on more than one side, and cannot reform."));
    }
    shape = shape.at(shape.pose.shifted(shape.edge(face(&shape, first)).step_to_meet(&enemy(first))));
    let keep = |engagement: &Engagement| {
        let mut new = *engagement;
        new.faces[side] = face(&shape, engagement);
        let own = shape.edge(new.faces[side]);
        let other = enemy(engagement);
        let touching = [(side, own.touching(&other)), (side.other(), other.touching(&own))];
        let models = |side: Side| view.touching(engagement, side).map_or(1, |touch| touch.models.len());
        if touching.into_iter().all(|(side, touch)| touch.is_some_and(|touch| touch.models.len() >= models(side))) {
            return Ok(new);
        }
        let foe = view.name(engagement.units[side.other()]);
        view.refuse(
            Rule::CombatReform,
            format!("{name} must stay flush against {foe}, with no fewer models in contact on either side."),
        )
    };
    Ok((shape, old.into_iter().map(keep).collect::<Result<_, _>>()?))
}

pub(crate) fn reform(
    referee: &mut Referee,
    unit: UnitId,
    facing: Option<Degrees>,
    wide: Option<u16>,
    swift: bool,
) -> Result<(), Refusal> {
    let view = referee.view();
    check_it_may_reform(view, unit, swift)?;
    let end = reshaped(view, unit, facing, wide)?;
    view.check_room(unit, &end)?;
    if let Some(rule) = manoeuvres_by(view, unit) {
        return manoeuvre(referee, unit, rule, &end);
    }
    let is_free = is_free(view, unit);
    let rule = if pivot::turns_freely(view, unit) { Rule::LoneModels } else { Rule::Reform };
    let test = leaders::discipline_test(view, unit, TestKind::Reform);
    let is_swift =
        swift && !is_free && leaders::take_test(referee, test, referee.id(Rule::SwiftReform), unit, Test::SwiftReform);
    let fact = match rule {
        Rule::LoneModels => referee.moved(unit, How::Pivot, &end),
        _ => reformed(referee, unit, &end, is_swift || is_free),
    };
    moves::make_move(referee, unit, rule, fact, &end, Inches::ZERO, (!is_free).then_some(Mark::Reformed));
    referee.cite(units::rule_of(referee.view(), unit, Keyword::FreeReforms));
    referee.also(is_swift.then_some(Change::Marked { unit, mark: Mark::SwiftlyReformed }));
    Ok(())
}

fn manoeuvre(referee: &mut Referee, unit: UnitId, rule: RuleId, end: &Formation) -> Result<(), Refusal> {
    let view = referee.view();
    let cost = units::combined_unit(view, unit).movement() * share_of_a_manoeuvre(view.formation(unit), end);
    moves::check_cost(view, unit, cost, false, Rule::Reform)
        .map_err(|refusal| Refusal { rule: rule.clone(), ..refusal })?;
    let made = Lasting::memo(&rule, unit, unit, view.board.memo(unit, &rule).unwrap_or(0) + 1);
    let how = How::Reform { wide: end.files, free: true, cost: (cost > Inches::ZERO).then_some(cost) };
    moves::make_move(referee, unit, Rule::Reform, referee.moved(unit, how, end), end, cost, None);
    referee.cite([rule]);
    referee.also([Change::Applied(made)]);
    Ok(())
}

fn reformed(referee: &Referee, unit: UnitId, end: &Formation, free: bool) -> Fact {
    referee.moved(unit, How::Reform { wide: end.files, free, cost: None }, end)
}

/// Asks the next unit that fought and has not run off in pursuit. Returns false if there is none.
pub(crate) fn offer_a_reform(referee: &mut Referee) -> bool {
    let Some(&question) = referee.board.deferred.first() else { return false };
    let has_stayed = match question {
        Question::Lap { unit } => lapping::lapping(referee.view(), unit).is_some(),
        Question::Reform { unit, .. } if fights_on_two_sides(referee.view(), unit) => false,
        Question::TakeOff { unit } => referee.board.status(unit) == Status::Engaged,
        _ => !referee.board[question.unit()].has(Mark::Pursued),
    };
    referee.also([Change::Answered(question)].into_iter().chain(has_stayed.then_some(Change::Asked(question))));
    true
}

pub(crate) fn reform_after_combat(
    referee: &mut Referee,
    question: Question,
    unit: UnitId,
    penalty: Option<u16>,
    order: Order,
) -> Result<(), Refusal> {
    let Order::Reform { facing, wide, .. } = order else {
        referee.note(Rule::CombatReform, Act::KeepFormation.by(unit), [Change::Answered(question)]);
        return Ok(());
    };
    let view = referee.view();
    let (end, engagements) = still_fighting(view, unit, reshaped(view, unit, facing, wide)?)?;
    view.check_room(unit, &end)?;
    let test =
        penalty.map(|penalty| leaders::discipline_test(view, unit, TestKind::Reform).modified(-i32::from(penalty)));
    let purpose = if engagements.is_empty() { Test::Reform } else { Test::ReformAfterLosing };
    if test.is_none_or(|test| leaders::take_test(referee, test, referee.id(Rule::CombatReform), unit, purpose)) {
        referee.note(Rule::CombatReform, reformed(referee, unit, &end, false), [Change::placed(unit, &end)]);
        referee.also(engagements.into_iter().map(Change::Engaged));
    }
    referee.also([Change::Answered(question)]);
    Ok(())
}

/// Skirmishers draw together on the face that they are about to fight with.
pub(crate) fn close_ranks(referee: &mut Referee, unit: UnitId, face: Face) {
    let old = referee.board[unit].formation;
    if let Some(rule) = units::rule_of(referee.view(), unit, Keyword::Loose).filter(|_| old.gap > Inches::ZERO) {
        referee.record(
            rule,
            referee.moved(unit, How::CloseRanks, &closed_up(referee.view(), unit, face)),
            vec![],
            [Change::placed(unit, &closed_up(referee.view(), unit, face))],
        );
    }
}

/// Skirmishers who are out of combat open their ranks again, as soon as there is room.
pub(crate) fn spread_out(referee: &mut Referee) {
    for unit in referee.setup.ids_of(referee.board.side) {
        let view = referee.view();
        let old = referee.board[unit].formation;
        if !units::get(view, unit).is(Keyword::Loose) {
            continue;
        }
        let loose = Formation { gap: units::get(view, unit).gap(), ..old };
        let can_spread = || {
            loose != old
                && referee.board[unit].garrison.is_none()
                && referee.board.status(unit) == Status::Ready
                && view.check_room(unit, &loose).is_ok()
        };
        if let Some(rule) = units::rule_of(view, unit, Keyword::Loose).filter(|_| can_spread()) {
            referee.record(rule, referee.moved(unit, How::SpreadOut, &loose), vec![], [Change::placed(unit, &loose)]);
        }
    }
}
