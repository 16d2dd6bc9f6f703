//! Taking the dead off the table, and standing up those who outlive their unit.

use rankfile_kernel::{
    Side,
    board::{Change, Engagement, Mark, Status, UnitArc, UnitId},
    fact::{Act, Destruction, Fact, Panic},
    ruleset::Rule,
};
use rankfile_kernel::{field::Edition, ruleset::Hook};
use rankfile_table::{Degrees, Formation, Point};

use super::flight;
use crate::{
    field::contact,
    setup::{Referee, View},
    unit::Member,
};

/// The step, in inches, and the most steps, of the search for somewhere to stand a survivor.
const SHUFFLE: f64 = 0.4;
const MAX_SHUFFLES: u8 = 60;

/// The friends who saw a unit's fate, the unit, and that fate.
pub(super) type Shock = (Vec<UnitId>, UnitId, Panic);

fn has_room_for(view: View, unit: UnitId, place: &Formation) -> bool {
    view.is_firm_ground(place) && view.is_vacant(unit, place)
}

/// The place nearest his own that is flush against an enemy of his old unit.
fn place_against(view: View, unit: UnitId, Engagement { units, faces, .. }: &Engagement) -> Option<Formation> {
    let side = view.setup.side(unit);
    let own = view.formation(unit);
    let enemy = view.formation(units[side.other()]).edge(faces[side.other()]);
    let flush = own.pose.shifted(own.edge(faces[side]).step_to_meet(&enemy));
    let shifts = (0..MAX_SHUFFLES).flat_map(|step| [1.0, -1.0].map(|hand| hand * SHUFFLE * f64::from(step)));
    let mut places = shifts.map(|shift| own.at(flush.shifted(enemy.along * shift)));
    places.find(|place| place.edge(faces[side]).touching(&enemy).is_some() && has_room_for(view, unit, place))
}

fn place_nearby(view: View, unit: UnitId) -> Option<Formation> {
    let own = view.formation(unit);
    let ring =
        |step: u8| (0..12).map(move |hour| Degrees(30.0 * f64::from(hour)).direction() * SHUFFLE * f64::from(step));
    let mut places = (0..MAX_SHUFFLES).flat_map(ring).map(|shift: Point| own.at(own.pose.shifted(shift)));
    places.find(|place| has_room_for(view, unit, place))
}

/// Takes a unit off the table with all its guests, and returns the friends that stood near enough to panic at it.
pub(crate) fn remove(referee: &mut Referee, unit: UnitId, rule: Rule, cause: Destruction) -> Vec<UnitId> {
    let witnesses = flight::witnesses(referee.view(), unit);
    let fallen: Vec<UnitId> = std::iter::once(unit).chain(referee.board[unit].guests.iter().copied()).collect();
    let fall = |unit| {
        [
            Change::Wounded { unit, wounds: 0, models: 0, champion_hurt: 0 },
            Change::Became { unit, status: Status::Destroyed },
        ]
    };
    let is_machine = referee.setup.unit(unit).troop().crewed && referee.board[unit].is_on_table();
    referee.note(rule, Fact::Destroyed { unit, cause }, fallen.into_iter().flat_map(fall));
    if is_machine && referee.setup.rules.options.wrecks_remain {
        referee.note(Rule::Wreck, Act::BecomeWreck.by(unit), [Change::Wrecked { unit }]);
    }
    referee.cite(is_machine.then(|| referee.id(Rule::Wreck)));
    witnesses
}

/// Wounds that nothing more can stop.
pub(crate) fn wound(referee: &mut Referee, unit: UnitId, member: Member, wounds: usize, rule: Rule) {
    let mut combined = referee.setup.combined_unit(referee.board, unit);
    let rules = &referee.setup.rules;
    referee.absorb(|log| combined.wound_surely(log, rules, member, wounds, false, &rules.id(rule)));
}

/// All that follows from losses outside close combat. Those who panic at their own flee from the `shooters`, if
/// those are enemies, and the `scorched` test whatever they lost.
pub(crate) fn count_the_cost(
    referee: &mut Referee,
    units: &[UnitId],
    rule: Rule,
    shooters: Option<UnitId>,
    scorched: &[UnitId],
) {
    let mut shocks = vec![];
    for &unit in units {
        for at in [Hook::Death, Hook::Masterless] {
            referee.setup.fire(referee.board, referee.log, at, Some(unit), None);
        }
        // What a death set off may have cleared it away already.
        if referee.board.status(unit) != Status::Destroyed {
            shocks.extend(clear_the_dead(referee, unit, rule).1);
        }
    }
    for &unit in units {
        let threat = shooters.filter(|&shooters| referee.view().are_enemies(unit, shooters));
        let piece = &referee.board[unit];
        let lost = if referee.setup.unit(unit).troop().crew_flees {
            piece.wounds_lost_this_phase
        } else {
            piece.lost_this_phase()
        };
        if piece.is_on_table() && referee.setup.combined_unit(referee.board, unit).is_shaken_by(lost) {
            flight::test_for_panic(referee, unit, unit, threat, Panic::HeavyLosses);
        } else if scorched.contains(&unit) {
            flight::test_for_panic(referee, unit, unit, threat, Panic::Burned);
        }
        referee.also(flight::shock_of(referee.view(), unit).cloned().map(Change::Lapsed));
    }
    shocks.into_iter().for_each(|(witnesses, cause, what)| flight::panic(referee, witnesses, cause, what));
    contact::close_gaps(referee);
}

/// Returns what stands in a unit's place: itself, or those who outlive it. If it is destroyed, that is a shock.
pub(crate) fn clear_the_dead(referee: &mut Referee, unit: UnitId, rule: Rule) -> (Vec<UnitId>, Option<Shock>) {
    let (slain, living): (Vec<UnitId>, Vec<UnitId>) =
        referee.board[unit].guests.iter().partition(|&&guest| referee.board[guest].wounds == 0);
    referee.also(slain.into_iter().map(|unit| Change::Became { unit, status: Status::Destroyed }));
    if referee.board[unit].wounds > 0 {
        return (vec![unit], None);
    }
    let (handlers, heirs): (Vec<_>, Vec<_>) =
        living.into_iter().partition(|&guest| referee.board[guest].host.is_some_and(|(_, post)| post.is_a_crew()));
    let was = referee.board[unit].clone();
    let witnesses = flight::witnesses(referee.view(), unit);
    let mut engagements: Vec<Engagement> = referee.board.engagements_of(unit).copied().collect();
    engagements.sort_by_key(|old| UnitArc::from(old.faces[referee.setup.side(unit)]));
    if was.has(Mark::Aloft) {
        remove(
            referee,
            unit,
            rule,
            if heirs.is_empty() { Destruction::Casualties } else { Destruction::FellFromOnHigh },
        );
        return (vec![], None);
    }
    referee.also(heirs.iter().map(|&unit| Change::Became { unit, status: Status::Waiting }));
    remove(referee, unit, rule, Destruction::Casualties);
    for guest in handlers {
        referee.note(Rule::Handlers, Act::Scatter.by(guest), []);
    }
    let mut garrison = was.garrison.map(|garrison| garrison.building);
    for &heir in &heirs {
        let status = if was.is_fleeing() { Status::Fleeing } else { Status::Ready };
        let fact = Act::Outlive { host: unit }.by(heir);
        referee.note(Rule::Outliving, fact, [Change::Became { unit: heir, status }]);
        referee.also(
            Mark::PASSED_ON.into_iter().filter(|&mark| was.has(mark)).map(|mark| Change::Marked { unit: heir, mark }),
        );
        referee.also([Change::Spent { unit: heir, inches: was.spent }]);
        let pose = was.formation.pose;
        let base = was.formation.base;
        match garrison.take() {
            Some(building) => referee.also([Change::Garrisoned { unit: heir, building, pose, base }]),
            None => stand_alone(referee, heir, &engagements),
        }
        take_over(referee, heir, &engagements);
    }
    (
        heirs.into_iter().filter(|&heir| referee.board[heir].is_on_table()).collect(),
        Some((witnesses, unit, Panic::Destroyed)),
    )
}

/// He keeps to the enemy that he is in a challenge with, if there is one.
fn stand_alone(referee: &mut Referee, heir: UnitId, engagements: &[Engagement]) {
    let view = referee.view();
    let side = referee.setup.side(heir);
    let his = referee.board.challenges.iter().filter(|figures| figures.iter().any(|figure| figure.unit == heir));
    let rivals: Vec<UnitId> = his.flatten().map(|figure| referee.board.host_of(figure.unit)).collect();
    let mut order = engagements.iter().filter(|old| rivals.contains(&old.units[side.other()])).chain(engagements);
    match order.find_map(|old| place_against(view, heir, old)).or_else(|| place_nearby(view, heir)) {
        Some(place) => referee.also([Change::placed(heir, &place)]),
        None => _ = remove(referee, heir, Rule::Outliving, Destruction::NoRoomToStand),
    }
}

/// Those of his old unit's engagements in which he touches the enemy become his.
fn take_over(referee: &mut Referee, heir: UnitId, engagements: &[Engagement]) {
    for mut engagement in engagements.iter().copied() {
        (engagement.units[referee.setup.side(heir)], engagement.laps) = (heir, Default::default());
        let touches = Side::BOTH.into_iter().all(|side| referee.view().touching(&engagement, side).is_some());
        referee.also((touches && referee.board[heir].is_on_table()).then_some(Change::Engaged(engagement)));
    }
}
