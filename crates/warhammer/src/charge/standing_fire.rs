//! Standing and shooting, at a charger who may have to come into range first.

use super::fixed_charge;
use rankfile_kernel::{
    board::{Change, Mark},
    fact::How,
    ruleset::{Refusal, Rule},
};
use rankfile_table::{Face, Formation, Inches};

use crate::{
    field::units,
    setup::{Referee, View},
    shooting::{Fire, Gun, Shot, fire, targeting},
};

/// Where the charger is when it is shot at, if that is not where it stands.
pub(crate) fn check_standing_fire(view: View, fire: Fire) -> Result<Option<Formation>, Refusal> {
    let (unit, charger) = (fire.unit, fire.target.unit);
    if !view.mechanics().shooting.waits_for_chargers() {
        return targeting::check_fire(view, fire).map(|()| None);
    }
    let name = view.name(unit);
    let enemy = view.name(charger);
    let combined = units::combined_unit(view, charger);
    let range = targeting::reach_at_chargers(view, unit, charger)?;
    let distance = view.distance(unit, charger);
    let reach = combined.longest_charge();
    let face = view
        .board
        .charges
        .iter()
        .find(|charge| (charge.unit, charge.target) == (charger, unit))
        .map(|charge| charge.face);
    if let Some(face) = face.filter(|&face| face != Face::Front && view.board[unit].garrison.is_none()) {
        return view.refuse(Rule::StandAndShoot, format!("{enemy} charge the {face} of {name}, out of their sight."));
    }
    if view.board[charger].has(Mark::Dived) {
        return targeting::check_fire(view, fire).map(|()| None);
    }
    let way = fixed_charge::length_of_the_charge(view, charger).unwrap_or(distance);
    if combined.is_upon_them(way) {
        let why = format!(
            "{enemy} have {way} to go, which is under half of their {reach} charge: {name} have no time to shoot."
        );
        return view.refuse(Rule::StandAndShoot, why);
    }
    let max = combined.comes_on(distance);
    let mut run = Inches::ZERO;
    let mut place = *view.formation(charger);
    loop {
        let short = place.distance_to(view.formation(unit)) - range;
        if short.is_within(Inches::ZERO) {
            let board = view.board.with([Change::placed(charger, &place)]);
            let laid = targeting::lay(view.on(&board), fire)?;
            let falls_short = matches!((&laid.shot, &laid.target_bases), (Shot::Gun(gun), Some(target_bases)) if !gun.is_near_enough(laid.aim, target_bases));
            if !falls_short {
                return Ok((run > Inches::ZERO).then_some(place));
            }
        }
        if run >= max {
            return view.refuse(Rule::ChargersInRange, format!("{enemy} will not come within range of {name}."));
        }
        run = (run + if short.is_within(Inches::ZERO) { Gun::STRIDE } else { short.max(Inches(0.01)) }).min(max);
        place = view.advance_on(charger, unit, run).0;
    }
}

/// A charger that comes on to be shot at, and does not panic there, has its charge measured from where it began.
pub(crate) fn stand_and_shoot(referee: &mut Referee, fire: Fire) -> Result<(), Refusal> {
    let (unit, charger) = (fire.unit, fire.target.unit);
    let place = referee
        .view()
        .mechanics()
        .shooting
        .waits_for_chargers()
        .then(|| check_standing_fire(referee.view(), fire))
        .transpose()?;
    let (Some(place), start) = (place.flatten(), referee.board[charger].formation.pose) else {
        return fire::shoot(referee, fire);
    };
    referee.all_or_none(|referee| {
        let distance = place.distance_to(&referee.board[unit].formation);
        let fact = referee.moved(charger, How::ComeIntoRange { distance }, &place);
        referee.note(Rule::ChargersInRange, fact, [Change::placed(charger, &place)]);
        fire::shoot(referee, fire)?;
        if units::is_charging(referee.view(), charger, unit) {
            let fact = How::GoBack.along(charger, vec![place.pose, start]);
            referee.note(
                Rule::ChargersInRange,
                fact,
                [Change::placed(charger, &referee.board[charger].formation.at(start))],
            );
        }
        Ok(())
    })
}
