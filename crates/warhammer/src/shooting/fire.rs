//! Rolling a shot on the table, from its misfire to the panic that it causes.

use std::cell::Cell;

use crate::field::crews;
use rankfile_kernel::{
    board::{Change, Mark, Terrain, UnitId},
    fact::{Act, Destruction, Fact, How, Note, Purpose},
    ruleset::{Refusal, Rule, TerrainKind},
};
use rankfile_table::{Degrees, Point, Track};

use super::{
    Shot, artillery,
    gun::{Fall, Gun, Struck},
    missile_attack::MissileAttack,
    shot_target::ShotTarget,
    target_bases::TargetBases,
    targeting::{self, Fire, Laid},
    volley::Volley,
};
use crate::{
    attack::AttackFacts,
    blow::Stage,
    field::units,
    psychology::{casualties, flight},
    ruleset::{Armed, Drift, Keyword, Method, Misfires},
    setup::{Referee, View},
    unit::{Member, Unit},
};

pub(crate) fn shoot(referee: &mut Referee, fire: Fire) -> Result<(), Refusal> {
    // The shot is measured on the board as it was, which the dice then change.
    let before = referee.board.clone();
    let then = View { setup: referee.setup, board: &before };
    let Laid { shot, shot_target, target_bases, aim } = targeting::lay(then, fire)?;
    let unit = fire.unit;
    if !referee.setup.may_act(referee.board, referee.log, unit) {
        referee.also([Change::Marked { unit, mark: Mark::Shot }]);
        return Ok(());
    }
    let missile_attack = match &shot {
        Shot::Gun(gun) => gun.missile_attack,
        Shot::Volley(volley) => volley.batches[0].missile_attack,
    };
    referee.log.roller = Some(referee.setup.side(unit));
    let fact = Act::TakeAim { target: fire.target }.by(unit);
    referee.note(
        if fire.at_chargers { Rule::StandAndShoot } else { Rule::Shooting },
        fact,
        [Change::Marked { unit, mark: Mark::Shot }],
    );
    let turn =
        referee.board.turn.saturating_add(u8::from(!fire.at_chargers || referee.board.side != referee.board.first));
    referee.also(missile_attack.rule_of(Keyword::Reloads).map(|_| Change::Jammed { unit, until: turn }));
    if crews::is_short_handed(then, unit) {
        referee.also([Change::Jammed { unit, until: turn }]);
        referee.cite([referee.id(Rule::Crew)]);
    }
    if matches!(&shot, Shot::Gun(gun) if gun.is_indirect) {
        referee.note(Rule::Indirect, Act::FireIndirectly.by(unit), []);
    }
    let breathers = units::combined_unit(then, unit)
        .bodies()
        .filter(|body| body.regiment.breathes_with(missile_attack.armed) && !then.options().breath_is_a_missile)
        .map(|body| body.id)
        .next();
    referee.also(breathers.map(|unit| Change::Marked { unit, mark: Mark::BreathUsed }));
    referee.cite(
        (then.mechanics().shooting.guessed_ranges && missile_attack.armed.missile.is_guessed())
            .then(|| referee.id(Rule::Guess)),
    );
    pivot(referee, unit, aim);
    if let Some((needs, source)) = missile_attack.fires_on(&shot_target) {
        let face = referee.log.cup.d6();
        let fact = Purpose::Check { of: format!("firing in spite of {}", source.name), passed: face >= needs }
            .needing(unit, needs);
        referee.record(source.rule.clone(), fact, vec![face], []);
        if face < needs {
            return Ok(());
        }
    }
    if matches!(shot, Shot::Gun(_)) && missile_attack.armed.missile.once {
        let rule = &missile_attack.armed.rule;
        let fires_it = |regiment: &Unit| regiment.armed(fire.load, true).is_some_and(|armed| armed.rule == *rule);
        let own = units::combined_unit(then, unit);
        let bearer = own.bodies().find(|body| fires_it(body.regiment)).map_or(unit, |body| body.id);
        referee.also([Change::Used { unit: bearer, rule: rule.clone() }]);
    }
    let mut hurt = match (&shot, target_bases) {
        (Shot::Gun(gun), Some(target_bases)) => fire_a_gun(referee, then, unit, gun, aim, &shot_target, target_bases),
        (Shot::Volley(volley), _) => loose(referee, then, unit, volley, &shot_target),
        (Shot::Gun(_), None) => vec![],
    };
    hurt.iter_mut().for_each(|unit| *unit = before.host_of(*unit));
    hurt.sort();
    hurt.dedup();
    let is_scorched = |&unit: &UnitId| {
        missile_attack.causes_panic()
            && referee
                .setup
                .combined_unit(referee.board, unit)
                .has_lost_a_model_since(&units::combined_unit(then, unit))
    };
    let scorched: Vec<UnitId> = hurt.iter().copied().filter(is_scorched).collect();
    casualties::count_the_cost(referee, &hurt, Rule::Casualties, Some(unit), &scorched);
    Ok(())
}

/// A machine turns to face its aim, if it has the room.
fn pivot(referee: &mut Referee, unit: UnitId, aim: Point) {
    let view = referee.view();
    let old = referee.board[unit].formation;
    let turned = old.reformed(Degrees::along(aim - old.centre()), old.files);
    let is_turn =
        units::get(view, unit).troop().crewed && old.pose.facing.turn_to(turned.pose.facing).abs() > Degrees(0.05);
    if is_turn && view.check_room(unit, &turned).is_ok() {
        referee.note(Rule::Pivot, referee.moved(unit, How::Pivot, &turned), [Change::placed(unit, &turned)]);
    }
}

/// Returns the units that were hit.
pub(crate) fn loose(
    referee: &mut Referee,
    then: View,
    unit: UnitId,
    volley: &Volley,
    shot_target: &ShotTarget,
) -> Vec<UnitId> {
    let mut seats = shot_target.seats().into_iter().cycle();
    let mut hurt = vec![];
    let rules = &*referee.setup.rules;
    let bursts = Cell::new(false);
    for batch in &volley.batches {
        let Armed { missile, rule, .. } = batch.missile_attack.armed;
        referee.also(missile.once.then(|| Change::Used { unit: batch.by.unit, rule: rule.clone() }));
        let grapes = |referee: &mut Referee| {
            let dice = missile.grape_dice().into();
            throw_until_it_fires(referee, unit, batch.missile_attack, Rule::Shooting, dice, |dice| {
                bursts.set(missile.all_misfires.is_some() && dice.iter().all(|&face| artillery(face).is_none()));
                missile.grapes(dice)
            })
        };
        let rolled = batch.rolled.map(|number| {
            let purpose = |total| Purpose::Amount { of: "the shots".into(), total };
            number.roll(referee.log, &batch.missile_attack.armed.rule, unit, purpose)
        });
        let Some(shots) = rolled.or(batch.shots).or_else(|| grapes(referee).map(u32::from)) else { continue };
        referee.log.roller = Some(referee.setup.side(shot_target.combined.troops.id).other());
        let hits = batch.roll_to_hit(referee.log, rules, shots, shot_target.combined.spokesman());
        let hits: Vec<(Member, Stage)> =
            hits.into_iter().zip(&mut seats).map(|(stage, member)| (member, stage)).collect();
        self::hit(
            referee,
            then,
            unit,
            shot_target,
            Hits { missile_attack: batch.missile_attack, hits: &hits, is_template: false },
            &mut hurt,
        );
    }
    if bursts.get() {
        casualties::remove(referee, unit, Rule::Misfire, Destruction::Casualties);
    }
    hurt
}

/// Hits of one kind that have been scored.
pub(crate) struct Hits<'a> {
    pub missile_attack: MissileAttack<'a>,
    /// Whom each falls on, and how far its rolls have got.
    pub hits: &'a [(Member, Stage)],
    pub is_template: bool,
}

/// Lands hits on a unit and on any that looks out for it. Returns whether they killed a model of the first.
pub(crate) fn hit(
    referee: &mut Referee,
    then: View,
    by: UnitId,
    shot_target: &ShotTarget,
    Hits { missile_attack, hits, is_template }: Hits,
    hurt: &mut Vec<UnitId>,
) -> bool {
    let unit = shot_target.combined.troops.id;
    let mut now = referee.setup.combined_unit(referee.board, unit);
    let heads = now.heads();
    referee.log.roller = Some(referee.setup.side(unit).other());
    let spared = referee.absorb(|log| shot_target.take(log, by, missile_attack, hits, is_template, &mut now));
    hurt.push(unit);
    flight::shock(referee, unit, missile_attack.panic_modifier(shot_target));
    if let Some(friends) = targeting::lookouts(then, unit).filter(|_| !spared.is_empty()) {
        let hits: Vec<_> = spared.into_iter().map(|stage| (Member::Troops, stage)).collect();
        self::hit(
            referee,
            then,
            unit,
            &ShotTarget {
                combined: units::combined_unit(then, friends),
                has_friends_near: false,
                ..shot_target.clone()
            },
            Hits { missile_attack, hits: &hits, is_template: false },
            hurt,
        );
    }
    now.heads() < heads
}

/// Throws a shot's dice, and again if a misfire is put right. `read` gives what they mean, or `None` for a misfire.
fn throw_until_it_fires(
    referee: &mut Referee,
    unit: UnitId,
    missile_attack: MissileAttack,
    rule: Rule,
    dice: usize,
    read: impl Fn(&[u8]) -> Option<u8>,
) -> Option<u8> {
    let rerolls = u8::from(missile_attack.rerolls_a_misfire());
    for throw in 0..=Misfires::MAX_FIXES + rerolls {
        let faces = referee.log.cup.d6s(dice);
        let result = read(&faces);
        let number = result.map(u32::from);
        let (inches, shots) = if rule == Rule::Scatter { (number, None) } else { (None, number) };
        let purpose = Purpose::Fire {
            weapon: missile_attack.armed.name.to_string(),
            inches,
            scatters: dice > 1 && rule == Rule::Scatter,
            shots,
        };
        referee.record(referee.id(rule), purpose.by(unit), faces, []);
        referee.cite([missile_attack.armed.rule.clone()]);
        if result.is_some() || throw >= rerolls && !misfire(referee, unit, &missile_attack.armed.misfires) {
            return result;
        }
    }
    None
}

/// Returns whether the shot may be tried again.
fn misfire(referee: &mut Referee, unit: UnitId, chart: &Misfires) -> bool {
    let face = referee.log.cup.d6();
    let result = chart.on(face);
    let fact = Purpose::Table { of: "a misfire".into(), result: result.map(|result| result.name.clone()) }.by(unit);
    referee.record(referee.id(Rule::Misfire), fact, vec![face], []);
    result.is_some_and(|result| referee.setup.misfire(referee.board, referee.log, unit, result))
}

fn throw_for_a_gun(referee: &mut Referee, unit: UnitId, gun: &Gun, aim: Point) -> Option<Fall> {
    let dice = 1 + gun.scatter_dice();
    let read = |faces: &[u8]| gun.strays(faces[..dice - 1].iter().copied().max().unwrap_or(1), faces[dice - 1]);
    let inches = if gun.drift() == Drift::None {
        0
    } else {
        throw_until_it_fires(referee, unit, gun.missile_attack, Rule::Scatter, dice, read)?
    };
    let (bearing, digits) = (gun.scatters() && inches > 0).then(|| referee.throw_a_bearing()).unzip();
    let fall = Fall { inches, bearing };
    let digits = digits.unwrap_or_default();
    let spot = gun.spot(aim, fall);
    let fact = Purpose::Landing { aim: (gun.method() != Method::Flame).then_some(aim), spot, bearing }.by(unit);
    referee.record(referee.id(Rule::Templates), fact, digits, []);
    referee.cite([gun.missile_attack.armed.rule.clone()]);
    Some(fall)
}

/// Returns the units that were hit.
fn fire_a_gun(
    referee: &mut Referee,
    then: View,
    unit: UnitId,
    gun: &Gun,
    aim: Point,
    shot_target: &ShotTarget,
    target_bases: TargetBases,
) -> Vec<UnitId> {
    let mut struck = vec![];
    let mut hurt = vec![];
    let from = gun.barrel(aim).from;
    let mut smashed = None;
    let crowds = if let Some((to_hit, reasons)) = &gun.to_hit {
        referee.cite(reasons.iter().map(|reason| reason.rule.clone()).chain([gun.missile_attack.armed.rule.clone()]));
        if !AttackFacts::roll_to_hit(
            referee.log,
            &referee.setup.rules,
            to_hit.as_ref(),
            reasons,
            1,
            [unit, target_bases.unit],
        )
        .is_empty()
        {
            struck = gun.pierces(shot_target, &target_bases);
        }
        vec![target_bases]
    } else {
        let Some(fall) = throw_for_a_gun(referee, unit, gun, aim) else { return hurt };
        let spot = gun.spot(aim, fall);
        let reach = gun.spread();
        let is_near = |&other: &UnitId| then.formation(other).outline().distance_to_point(spot).is_within(reach);
        let crowds: Vec<TargetBases> = then
            .board
            .around(spot, reach.0)
            .filter(|&other| other != unit)
            .filter(is_near)
            .map(|other| targeting::target_bases(then, other, from))
            .collect();
        let cliffs = || then.terrain(|rules| rules.impassable).map(|ground| ground.1);
        let stops = then.terrain(|rules| rules.impassable || rules.stops_balls);
        let walls: Vec<_> = stops.flat_map(|ground| ground.1.walls().iter().copied()).collect();
        gun.strikes(aim, fall, &crowds, &walls, &mut struck);
        if gun.method() == Method::Ball {
            let is_stuck = cliffs().any(|area| area.contains(spot));
            let dice = referee.log.cup.d6s(if is_stuck { 0 } else { gun.bounce_dice() });
            let bounce = dice.iter().filter_map(|&face| artillery(face)).max().unwrap_or(0);
            let fact = Purpose::Bounce { inches: bounce.into() }.by(unit);
            referee.record(referee.id(Rule::Bounce), fact, dice, []);
            struck.retain(|hit| hit.bounce <= bounce);
            smashed = obstacle_in_the_way(then, Track { from: spot, ..Track::through(from, spot) }, bounce.into());
        }
        crowds
    };
    let is_one_by_one = matches!(gun.method(), Method::Ball | Method::Bolt);
    let is_alike =
        |a: &Struck, b: &Struck| !is_one_by_one && (a.target_bases, a.is_direct) == (b.target_bases, b.is_direct);
    for run in struck.chunk_by(is_alike) {
        let target_bases = &crowds[usize::from(run[0].target_bases)];
        let (missile_attack, is_template) = gun.impact(&run[0]);
        let shot_target = targeting::shot_target(then, target_bases.unit, from);
        let mut hits: Vec<_> = run.iter().map(|hit| (hit.member, Stage::Wound)).collect();
        let is_shared = target_bases.is_garrison && gun.method() != Method::Bolt;
        let dice = referee.log.cup.d6s(usize::from(is_shared));
        if let Some(&face) = dice.first() {
            hits = shot_target
                .seats()
                .into_iter()
                .cycle()
                .take(face.into())
                .map(|member| (member, Stage::Wound))
                .collect();
        }
        let at = target_bases.unit;
        let number = hits.len() as u32;
        let fact = if is_shared {
            Purpose::Hits { at, hits: number }.by(unit)
        } else {
            Fact::Hit { at, hits: number, direct: run[0].is_direct }
        };
        referee.record(
            referee.id(if gun.method() == Method::Bolt { Rule::Bolt } else { Rule::Templates }),
            fact,
            dice,
            [],
        );
        let missile_attack = match gun.method() {
            Method::Stone if is_shared => gun.missile_attack.direct(run[0].is_direct).with_one_wound(),
            _ if is_shared => gun.missile_attack,
            _ => missile_attack,
        };
        let has_slain = self::hit(
            referee,
            then,
            unit,
            &shot_target,
            Hits { missile_attack, hits: &hits, is_template: is_template && !target_bases.is_garrison },
            &mut hurt,
        );
        if run[0].must_slay && (!has_slain || is_shared) {
            referee.note(if gun.method() == Method::Bolt { Rule::Bolt } else { Rule::Bounce }, Note::ShotStops, []);
            return hurt;
        }
    }
    if let Some((piece, terrain)) = smashed {
        referee.note(Rule::Bounce, Note::ObstacleDestroyed { terrain }, [Change::Altered { piece, to: None }]);
    }
    hurt
}

/// The obstacle that a bounce of so many inches meets, unless impassable ground stops it first.
fn obstacle_in_the_way(view: View, track: Track, inches: f64) -> Option<(u16, TerrainKind)> {
    let meets = |(number, piece): (u16, &Terrain)| {
        let rules = view.setup.rules.terrain(piece.kind).filter(|rules| rules.impassable || rules.stops_balls)?;
        let distance = piece.corners.walls().iter().filter_map(|wall| track.meets(wall)).reduce(f64::min)?;
        (distance <= inches).then_some((distance, rules.stops_balls.then_some((number, piece.kind))))
    };
    view.board.terrain(&view.setup.scenario).filter_map(meets).min_by(|a, b| a.0.total_cmp(&b.0))?.1
}
