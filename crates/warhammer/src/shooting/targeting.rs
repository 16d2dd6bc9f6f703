//! Who may shoot at whom on the table, and with what shot.

use crate::field::crews;
use crate::field::terrain;
use crate::unit::CombinedUnit;
use rankfile_kernel::ruleset::TerrainKind;
use rankfile_kernel::{
    board::{Figure, Mark, Status, UnitId},
    field::Wants,
    order::{Load, Order},
    ruleset::{Refusal, Rule},
};
use rankfile_table::{Degrees, Inches, Point, Rect};

use super::{
    Firing, Shot,
    gun::{Fall, Gun},
    shot_target::ShotTarget,
    sighting::{self, Sighting},
    target_bases::{Stand, TargetBases},
    volley::Arms,
};
use crate::{field::units, ruleset::Keyword, setup::View, unit::Member};

/// How many other models are tried when a gun cannot aim at the one in the middle of its target.
const PLAIN_TRIES: usize = 12;

/// An order to shoot, or to stand and shoot.
#[derive(Clone, Copy)]
pub(crate) struct Fire {
    pub unit: UnitId,
    pub target: Figure,
    pub load: Load,
    pub aim: Option<Point>,
    pub guess: Option<Inches>,
    pub at_chargers: bool,
    /// It will flee once it has fired, and so counts as moving.
    pub is_leaving: bool,
}

impl Fire {
    pub fn at_chargers(unit: UnitId, charger: UnitId) -> Self {
        Self {
            unit,
            target: Figure::whole(charger),
            load: Load::Usual,
            aim: None,
            guess: None,
            at_chargers: true,
            is_leaving: false,
        }
    }
}

/// A shot that the rules allow, with where it is aimed if it is a gun's.
pub(crate) struct Laid<'a> {
    pub shot: Shot<'a>,
    pub shot_target: ShotTarget<'a>,
    pub target_bases: Option<TargetBases>,
    pub aim: Point,
}

/// What has been settled before any model is measured.
struct Ready<'a> {
    arms: Arms<'a>,
    /// The unit that is shot at, which is a character's own if he is charging out of it.
    target: UnitId,
    sighting: Sighting<'a>,
}

pub(crate) fn is_armed(view: View, unit: UnitId) -> bool {
    let is_armed = |&unit: &UnitId| units::get(view, unit).can_shoot(!view.board[unit].has(Mark::BreathUsed));
    is_armed(&unit) || view.board[unit].guests.iter().any(is_armed)
}

pub(crate) fn check_it_may_shoot(view: View, unit: UnitId, load: Load, at_chargers: bool) -> Result<(), Refusal> {
    let piece = &view.board[unit];
    let name = view.name(unit);
    let turn = view.board.turn;
    let breathes = !view.options().breath_is_a_missile
        && (load == Load::Breath
            || load == Load::Usual
                && units::combined_unit(view, unit).bodies().all(|body| !body.regiment.is_missile_troops()));
    let has_marched = piece.has(Mark::Marching) || piece.has(Mark::FailedToMarch);
    let (rule, why) = match view.board.status(unit) {
        Status::Waiting | Status::Destroyed | Status::Joined if !units::is_aloft(view, unit) => {
            (Rule::Shooting, "are not on the table")
        }
        Status::Engaged => (Rule::Shooting, "are in close combat"),
        Status::Fleeing => (Rule::Shooting, "are fleeing"),
        _ if piece.has(Mark::Shot) => (Rule::Shooting, "have already shot this turn"),
        _ if piece.machine_at.is_some() => (Rule::Crew, "have left their machine"),
        _ if turn <= piece.jammed_until && !units::get(view, unit).troop().crewed => (Rule::Shooting, "are reloading"),
        _ if turn <= piece.jammed_until && crews::is_short_handed(view, unit) => {
            (Rule::Crew, "are short of crew, and still reloading")
        }
        _ if turn <= piece.jammed_until => (Rule::Misfire, "are clearing a malfunction"),
        _ if turn <= piece.ducking_until => (Rule::Ducking, "are ducking behind their machine"),
        _ if at_chargers => return Ok(()),
        _ if has_marched && !breathes && !units::has(view, unit, Keyword::MarchesAndShoots) => {
            (Rule::March, "marched this turn")
        }
        _ if piece.has(Mark::Reformed) && !breathes && !piece.has(Mark::SwiftlyReformed) => {
            (Rule::Reform, "reformed this turn")
        }
        _ if piece.has(Mark::Rallied) => (Rule::Rally, "rallied this turn"),
        _ if piece.has(Mark::Charged) => (Rule::FailedCharge, "charged this turn"),
        _ if piece.has(Mark::Stumbled) => (Rule::Shooting, "have lost their turn"),
        _ => return Ok(()),
    };
    view.refuse(rule, format!("{name} {why}, and cannot shoot."))
}

/// How far it could shoot at a charger.
pub(crate) fn reach_at_chargers(view: View, unit: UnitId, charger: UnitId) -> Result<Inches, Refusal> {
    let arms = ready(view, Fire::at_chargers(unit, charger))?.arms;
    let is_diving = view.board[charger].has(Mark::Dived);
    match arms
        .missile_attacks
        .iter()
        .filter(|_| is_diving)
        .find_map(|(_, missile_attack)| missile_attack.at_a_diver().rule_of(Keyword::CannotShoot))
    {
        Some(rule) => {
            Err(Refusal { rule, why: format!("{} cannot shoot at a flyer that dives on them.", view.name(unit)) })
        }
        None => Ok(arms.reach(&view.setup.rules)),
    }
}

/// A lone character near a unit that could hide him is a target only for those to whom he is the nearest.
fn check_he_is_not_sheltered(view: View, unit: UnitId, hero: UnitId) -> Result<(), Refusal> {
    let range = Inches(view.options().shelter_range.into());
    if range == Inches::ZERO
        || !units::get(view, hero).is(Keyword::Character)
        || view.nearest(unit, view.enemies(unit)) == Some(hero)
    {
        return Ok(());
    }
    match shielding_units(view, hero, range).next() {
        Some(friends) => view.refuse(
            Rule::ShotCharacters,
            format!("{} is within {range} of {}, and is not the nearest target.", view.name(hero), view.name(friends)),
        ),
        None => Ok(()),
    }
}

fn shielding_units(view: View, hero: UnitId, range: Inches) -> impl Iterator<Item = UnitId> {
    view.of_side(view.setup.side(hero)).filter(move |&other| {
        other != hero
            && view.distance(hero, other).is_within(range)
            && (units::combined_unit(view, other).can_shield(units::get(view, hero), &view.setup.rules)
                || units::get(view, hero).is(Keyword::SheltersByMachines) && units::get(view, other).troop().crewed)
    })
}

fn ready<'a>(
    view: View<'a>,
    Fire { unit, target: figure, load, at_chargers, is_leaving, .. }: Fire,
) -> Result<Ready<'a>, Refusal> {
    check_it_may_shoot(view, unit, load, at_chargers)?;
    if units::is_aloft(view, unit) {
        return view.refuse(
            Rule::Aerial,
            format!("{} are flying high, and can shoot only at others who are.", view.name(unit)),
        );
    }
    let piece = &view.board[unit];
    let name = view.name(unit);
    let enemy = view.name(figure.unit);
    let host = view.board.host_of(figure.unit);
    let target = if at_chargers { figure.unit } else { host };
    if !view.are_enemies(unit, host) || !view.board[host].is_on_table() {
        return view.refuse(Rule::Shooting, format!("{enemy} are not an enemy on the table."));
    }
    if view.board.status(host) == Status::Engaged {
        return view.refuse(Rule::Shooting, format!("{enemy} are in close combat, and cannot be shot at."));
    }
    let shot_target = units::combined_unit(view, target);
    let distance = view.distance(unit, target);
    if !shot_target.member(figure).is_some_and(|member| shot_target.is_alive(member)) {
        return view.refuse(Rule::ShotCharacters, format!("{enemy} have no champion."));
    }
    if !at_chargers {
        check_he_is_not_sheltered(view, unit, target)?;
    }
    let sighting = sighting::sighting(view, unit, target);
    let is_blind = || {
        units::get(view, unit).armed(load, false).is_some_and(|armed| armed.missile.indirect)
            && !firing_line(view, unit).iter().any(|stand| sighting.sees(stand))
    };
    let firing = Firing {
        load,
        indirect: is_blind(),
        stands_out: shot_target.member(figure).is_some_and(|member| shot_target.stands_out(member, &view.setup.rules)),
        moved: is_leaving
            || !at_chargers && [Mark::Moved, Mark::Awaited, Mark::Feinted].into_iter().any(|mark| piece.has(mark)),
        at_chargers: at_chargers
            .then(|| !view.mechanics().shooting.waits_for_chargers() && shot_target.is_upon_them(distance)),
        from_a_hill: view.options().hill_shooting_ranks > 0 && view.is_on_high_ground(unit),
        snipes: figure != Figure::whole(target),
        damaged: piece.has(Mark::Damaged),
    };
    let arms = Arms::of(&view.setup.rules, &units::combined_unit(view, unit), &shot_target, firing)?;
    let reach = arms.reach(&view.setup.rules);
    if !distance.is_within(reach) && !at_chargers {
        return view.refuse(
            Rule::ShootingRange,
            format!("{enemy} are {distance} away, and {name} can shoot {reach} at most."),
        );
    }
    Ok(Ready { arms, target, sighting })
}

/// Its bases. A garrison has so many models at its windows, the characters first.
fn firing_line(view: View, unit: UnitId) -> Vec<Stand> {
    let stands = view.setup.stands(view.board, unit);
    let Some(garrison) = view.board[unit].garrison else { return stands };
    let options = view.options();
    let floors = view.setup.scenario.terrain[usize::from(garrison.building)].floors;
    let windows =
        floors.map_or(options.garrison_shooters, |floors| floors.get().saturating_mul(options.shooters_per_floor));
    let combined = units::combined_unit(view, unit);
    let troops = combined.models() - u16::from(combined.is_alive(Member::Champion));
    let members = combined
        .living()
        .filter(|&member| member != Member::Troops)
        .chain(std::iter::repeat_n(Member::Troops, troops.into()));
    members.take(windows.into()).map(|member| Stand { member, ..stands[0] }).collect()
}

/// The nearest unit that can look out for a lone character, which may be the one that he is charging out of.
pub(crate) fn lookouts(view: View, hero: UnitId) -> Option<UnitId> {
    let range = Inches(view.options().lone_look_out_range.into());
    let is_alone = units::get(view, hero).is(Keyword::Character) && view.board[hero].guests.is_empty();
    (view.mechanics().shooting.lone_look_out && is_alone)
        .then(|| view.nearest(hero, shielding_units(view, hero, range)))?
}

pub(crate) fn shot_target<'a>(view: View<'a>, target: UnitId, from: Point) -> ShotTarget<'a> {
    let arc = if view.board[target].garrison.is_some() {
        Default::default()
    } else {
        view.formation(target).arc_of(from).into()
    };
    let is_wet = |kind| matches!(kind, TerrainKind::Water | TerrainKind::Marsh);
    let wading =
        view.terrain(|_| true).find(|ground| is_wet(ground.0) && ground.1.holds_most_of(view.formation(target)));
    let wading = wading.map(|ground| terrain::conditions_in(ground.0)).unwrap_or_default();
    let combined = units::combined_unit(view, target);
    ShotTarget {
        rules: &view.setup.rules,
        combined: CombinedUnit { place: combined.place.union(wading), ..combined },
        arc,
        has_friends_near: lookouts(view, target).is_some(),
        sniped: None,
    }
}

fn unseen<T>(view: View, unit: UnitId, target: UnitId) -> Result<T, Refusal> {
    let why = format!("No model of {} that is in range can see {}.", view.name(unit), view.name(target));
    view.refuse(Rule::ShootingSight, why)
}

/// A machine turns so far and no further. Anything else must aim within its front arc.
fn check_the_pivot(view: View, unit: UnitId, base: &Rect, towards: Point) -> Result<(), Refusal> {
    let turn = Degrees::along(base.ahead).turn_to(Degrees::along(towards - base.centre)).abs();
    let is_machine = units::get(view, unit).troop().crewed;
    let (rule, max) = if is_machine { (Rule::Pivot, view.options().machine_pivot) } else { (Rule::ShootingSight, 45) };
    if view.board[unit].garrison.is_some() || turn.0 <= f64::from(max) + 1e-6 {
        return Ok(());
    }
    view.refuse(rule, format!("{} would have to turn {turn} to shoot, and may turn {max}°.", view.name(unit)))
}

fn check_aim(
    view: View,
    unit: UnitId,
    gun: &Gun,
    aim: Point,
    shot_target: &ShotTarget,
    target_bases: &TargetBases,
) -> Result<(), Refusal> {
    let name = view.name(unit);
    let barrel = gun.barrel(aim);
    gun.check_aim(aim, shot_target, target_bases)?;
    check_the_pivot(view, unit, &gun.base, aim)?;
    if gun.to_hit.is_some() {
        return Ok(());
    }
    let line = Rect::along(barrel.from, aim, 0.0).grown(0.01);
    if !gun.is_indirect
        && sighting::walls_between(view, unit, target_bases.unit, Some(line))
            .iter()
            .any(|wall| wall.hit_by(barrel.from, aim - barrel.from).is_some_and(|share| share < 1.0))
    {
        return view.refuse(Rule::ShootingSight, format!("{name} cannot see that spot."));
    }
    let is_barred = |&other: &UnitId| !view.are_enemies(unit, other) || view.board.status(other) == Status::Engaged;
    let spot = gun.spot(aim, Fall { inches: 0, bearing: None });
    let reach = gun.spread();
    let is_near = |&other: &UnitId| view.formation(other).outline().distance_to_point(spot).is_within(reach);
    let barred: Vec<TargetBases> = view
        .board
        .around(spot, reach.0)
        .filter(|&other| other != unit)
        .filter(is_near)
        .filter(is_barred)
        .map(|other| self::target_bases(view, other, barrel.from))
        .collect();
    let mut struck = vec![];
    gun.strikes(aim, Fall { inches: 0, bearing: None }, &barred, &[], &mut struck);
    match struck.iter().find(|hit| hit.bounce == 0) {
        Some(hit) => view.refuse(
            Rule::Templates,
            format!("{name} cannot aim so as to hit {}.", view.name(barred[usize::from(hit.target_bases)].unit)),
        ),
        None => Ok(()),
    }
}

pub(crate) fn target_bases(view: View, unit: UnitId, from: Point) -> TargetBases {
    TargetBases::of(view.setup, view.board, &units::combined_unit(view, unit), from)
}

/// Measures a shot. With `is_trial`, only as much as is needed to know that there is one.
fn measure<'a>(view: View<'a>, fire: Fire, is_trial: bool) -> Result<Option<Laid<'a>>, Refusal> {
    let Ready { arms, target, sighting } = ready(view, fire)?;
    let unit = fire.unit;
    let stands = firing_line(view, unit);
    let rules = &*view.setup.rules;
    let (member, missile_attack) = arms.missile_attacks[0];
    let shot_target = || {
        let shot_target = self::shot_target(view, target, view.formation(unit).pose.at);
        ShotTarget { sniped: shot_target.combined.member(fire.target).filter(|_| arms.firing.snipes), ..shot_target }
    };
    if fire.guess.is_some() && !missile_attack.armed.missile.is_guessed() {
        return view.refuse(
            Rule::Guess,
            format!("{} do not guess the range of a {}.", view.name(unit), missile_attack.armed.name),
        );
    }
    if !missile_attack.armed.missile.is_a_gun() {
        if sighting.turns {
            check_the_pivot(view, unit, &stands[0].base, view.formation(target).centre())?;
        }
        let mut marksmen =
            arms.marksmen(&stands, |stand| sighting.distance(stand), |stand| sighting.sees(stand)).peekable();
        if marksmen.peek().is_none() {
            return unseen(view, unit, target);
        }
        return Ok((!is_trial).then(|| {
            let shot_target = shot_target();
            let shelter = sighting::shelter(view, unit, target, &sighting);
            let volley = arms.volley(
                &units::combined_unit(view, unit),
                &shot_target,
                marksmen.map(|marksman| (marksman, sighting.cover(marksman.stand, &shelter))),
            );
            Laid { shot: Shot::Volley(volley), shot_target, target_bases: None, aim: view.formation(target).centre() }
        }));
    }
    let middle = view.formation(unit).pose.at;
    let stand = stands
        .iter()
        .filter(|stand| stand.member == member || stands.len() == 1)
        .min_by(|a, b| a.base.centre.distance(middle).total_cmp(&b.base.centre.distance(middle)));
    let Some(stand) = stand.filter(|stand| arms.firing.indirect || sighting.sees(stand)) else {
        return unseen(view, unit, target);
    };
    let shot_target = shot_target();
    let cover = || sighting.cover(stand, &sighting::shelter(view, unit, target, &sighting));
    let Some(gun) = arms.gun(
        rules,
        units::combined_unit(view, unit).name_of(member),
        stand.base,
        &shot_target,
        sighting.distance(stand),
        cover,
    ) else {
        return Ok(None);
    };
    let target_bases = TargetBases::of(view.setup, view.board, &shot_target.combined, stand.base.centre);
    let check = |aim| check_aim(view, unit, &gun, aim, &shot_target, &target_bases).map(|()| aim);
    let aim = match fire.aim.or(fire.guess.map(|guess| gun.barrel(target_bases.outline.centre).point(guess.0))) {
        Some(aim) => check(aim)?,
        None => {
            let mut tries = gun.plain_aims(&target_bases).map(check);
            let first = tries.next().unwrap_or_else(|| unseen(view, unit, target));
            first.or_else(|refusal| tries.take(PLAIN_TRIES).find_map(Result::ok).ok_or(refusal))?
        }
    };
    Ok(Some(Laid { shot: Shot::Gun(gun.into()), shot_target, target_bases: Some(target_bases), aim }))
}

pub(crate) fn lay<'a>(view: View<'a>, fire: Fire) -> Result<Laid<'a>, Refusal> {
    measure(view, fire, false)?.map_or_else(|| unseen(view, fire.unit, fire.target.unit), Ok)
}

pub(crate) fn check_fire(view: View, fire: Fire) -> Result<(), Refusal> {
    measure(view, fire, true).map(drop)
}

/// Every target for every load that a unit has, with the plain aim.
pub(crate) fn shots_of(view: View, unit: UnitId, wants: Wants) -> Vec<Order> {
    if !self::is_armed(view, unit) || check_it_may_shoot(view, unit, Load::Breath, false).is_err() {
        return vec![];
    }
    let combined = units::combined_unit(view, unit);
    let has = |load| combined.living().any(|member| combined.body(member).regiment.has_as_a_choice(load));
    let loads = [Load::Usual, Load::SingleShots, Load::Grapeshot, Load::Breath].into_iter().filter(|&load| has(load));
    let snipes = combined.living().any(|member| combined.body(member).regiment.snipes());
    let figures = |enemy: UnitId| {
        let could_stand_out = view.mechanics().shooting.characters_by_size && !view.board[enemy].guests.is_empty();
        let picked = (snipes || could_stand_out)
            .then(|| units::combined_unit(view, enemy))
            .into_iter()
            .flat_map(|combined| combined.living().skip(1).map(|member| combined.figure(member)).collect::<Vec<_>>());
        std::iter::once(Figure::whole(enemy)).chain(picked)
    };
    let targets: Vec<Figure> =
        view.enemies(unit).filter(|&enemy| view.board.status(enemy) != Status::Engaged).flat_map(figures).collect();
    let fires = loads.flat_map(|load| {
        targets.iter().map(move |&target| Fire {
            unit,
            target,
            load,
            aim: None,
            guess: None,
            at_chargers: false,
            is_leaving: false,
        })
    });
    let order = |Fire { target, load, aim, guess, .. }| Order::Shoot { unit, target, load, aim, guess };
    fires.filter(|&fire| wants(order(fire)) && check_fire(view, fire).is_ok()).map(order).collect()
}
