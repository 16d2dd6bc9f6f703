//! The odds of shooting. Every die is weighed exactly, and the direction of a scatter is integrated.

mod aim;
mod gun;
mod volley;

use std::collections::BTreeMap;

use rankfile_dice::Distribution;
use rankfile_kernel::ruleset::Refusal;
use rankfile_table::Point;
use rankfile_warhammer::{
    Blow,
    shooting::{Gun, MissileAttack, ShootingMatchup, Shot, ShotTarget, TargetBases},
    unit::{Backing, CombinedUnit, Member, Victim, WoundsLeft},
};
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::gun::Gunnery;

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ShotOdds {
    #[serde(flatten)]
    pub method: ShotMethod,
    /// The chance that the target loses exactly so many wounds.
    pub losses: Vec<f64>,
    pub mean: f64,
    /// The chance that it must test for panic and fails.
    pub panic: f64,
    /// The chance that the misfire chart is consulted at least once.
    pub misfire: f64,
    /// By name, the chance that each of its characters, and its champion, is slain.
    pub slain: BTreeMap<String, f64>,
    #[schemars(with = "Option<[f64; 2]>")]
    pub aim: Option<Point>,
    /// For one shot of a machine or a breath: the chance that it reaches each of the target's bases.
    #[serde(skip)]
    pub heat: Option<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum ShotMethod {
    Exact,
    /// `error` estimates the most by which any one chance is out.
    Integrated {
        error: f64,
    },
}

/// What the target may be left with.
type Outcomes = FxHashMap<WoundsLeft, f64>;

/// One kind of hit on one member, with what it does to each state that it has met.
struct Impact {
    fates: Vec<(f64, Option<(Blow, Victim)>)>,
    known: FxHashMap<WoundsLeft, Vec<(WoundsLeft, f64)>>,
}

impl Impact {
    fn new(fates: Vec<(f64, Option<(Blow, Victim)>)>) -> Self {
        Self { fates, known: FxHashMap::default() }
    }

    fn on(&mut self, wounds_left: WoundsLeft) -> &[(WoundsLeft, f64)] {
        let after = |&(share, fate): &(f64, Option<(Blow, Victim)>)| {
            let outcomes = fate
                .map_or([(wounds_left, 1.0)].into_iter().collect(), |(blow, victim)| victim.weigh(wounds_left, &blow));
            outcomes.into_iter().map(move |(after, chance)| (after, share * chance))
        };
        self.known.entry(wounds_left).or_insert_with(|| self.fates.iter().flat_map(after).collect())
    }
}

fn losses(shot_target: &ShotTarget, outcomes: &Outcomes) -> Distribution {
    outcomes
        .iter()
        .map(|(after, &chance)| (usize::from(shot_target.combined.wounds_left.total() - after.total()), chance))
        .collect()
}

/// Of a shot that is fired only with some chance.
fn or_nothing(mut outcomes: Outcomes, fires: f64, shot_target: &ShotTarget) -> Outcomes {
    if fires < 1.0 {
        outcomes.values_mut().for_each(|chance| *chance *= fires);
        *outcomes.entry(shot_target.combined.wounds_left).or_default() += 1.0 - fires;
    }
    outcomes
}

/// One way that a shot can leave its target.
#[derive(Clone, Copy)]
pub struct Aftermath {
    pub wounds_left: WoundsLeft,
    pub chance: f64,
    /// The chance that it then tests for panic and fails.
    pub panics: f64,
}

/// The odds of a unit's fire. With no `aim`, a gunner takes the one that does the most harm.
pub fn shoot(shooting_matchup: &ShootingMatchup, aim: Option<Point>) -> Result<ShotOdds, Refusal> {
    fire(shooting_matchup, aim).map(|fired| fired.0)
}

/// The same, as each way that it can leave the target.
pub fn aftermaths(shooting_matchup: &ShootingMatchup, aim: Option<Point>) -> Result<Vec<Aftermath>, Refusal> {
    fire(shooting_matchup, aim).map(|fired| fired.1)
}

fn fire(shooting_matchup: &ShootingMatchup, aim: Option<Point>) -> Result<(ShotOdds, Vec<Aftermath>), Refusal> {
    let shot_target = shooting_matchup.shot_target();
    let target_bases = shooting_matchup.target_bases();
    let report = |outcomes, fires, attacks: &[MissileAttack]| {
        report(&shot_target, &or_nothing(outcomes, fires, &shot_target), shooting_matchup.backing, attacks)
    };
    match shooting_matchup.shot()? {
        Shot::Volley(volley) => {
            let (outcomes, misfire) = volley::weigh(&volley, &shot_target);
            let attacks: Vec<_> = volley.batches.iter().map(|batch| batch.missile_attack).collect();
            let fires = volley.batches.first().map_or(1.0, |batch| batch.missile_attack.chance_to_fire(&shot_target));
            let (odds, aftermaths) = report(outcomes, fires, &attacks);
            Ok((ShotOdds { misfire: fires * misfire, ..odds }, aftermaths))
        }
        Shot::Gun(gun) => {
            let mut gunnery = Gunnery::new(&gun, &shot_target, &target_bases);
            let aim = match aim {
                Some(aim) => gun.check_aim(aim, &shot_target, &target_bases).map(|()| aim)?,
                None => aim::best(&mut gunnery)?,
            };
            let (outcomes, heat, method) = gunnery.weigh(aim);
            let fires = gun.missile_attack.chance_to_fire(&shot_target);
            let (odds, aftermaths) = report(outcomes, fires, &[gun.missile_attack]);
            let heat = heat.into_iter().map(|chance| fires * chance).collect();
            let aim = gun.to_hit.is_none().then_some(aim);
            Ok((ShotOdds { method, misfire: fires * gunnery.misfire, aim, heat: Some(heat), ..odds }, aftermaths))
        }
    }
}

/// The wounds that a gun causes on average from each of some aims, roughly and quickly.
pub fn rough_wounds(gun: &Gun, shot_target: &ShotTarget, target_bases: &TargetBases, aims: &[Point]) -> Vec<f64> {
    let mut gunnery = Gunnery::new(gun, shot_target, target_bases);
    aims.iter()
        .map(|&aim| if gun.may_aim(aim, shot_target, target_bases) { gunnery.mean(aim, 4) } else { 0.0 })
        .collect()
}

fn report(
    shot_target: &ShotTarget,
    outcomes: &Outcomes,
    backing: Backing,
    attacks: &[MissileAttack],
) -> (ShotOdds, Vec<Aftermath>) {
    let is_dreadful = attacks.iter().any(|attack| attack.causes_panic());
    let modifier = attacks.iter().map(|attack| attack.panic_modifier(shot_target)).min().unwrap_or(0);
    let combined = &shot_target.combined;
    let losses = losses(shot_target, outcomes);
    let is_notable =
        |&member: &Member| member == Member::Champion || member != Member::Troops && combined.is_character(member);
    let mut aftermaths = vec![];
    let mut slain = BTreeMap::new();
    for (&wounds_left, &chance) in outcomes {
        let now = CombinedUnit { wounds_left, ..combined.clone() };
        aftermaths.push(Aftermath {
            wounds_left,
            chance,
            panics: shot_target.chance_to_panic(&now, backing, is_dreadful, modifier),
        });
        for member in combined.living().filter(is_notable) {
            *slain.entry(combined.name_of(member)).or_default() += if now.is_alive(member) { 0.0 } else { chance };
        }
    }
    let chances = losses.chances().iter().map(|chance| chance.min(1.0)).collect();
    let odds = ShotOdds {
        method: ShotMethod::Exact,
        losses: chances,
        mean: losses.mean(),
        panic: aftermaths.iter().fold(0.0, |sum, after| sum + after.chance * after.panics),
        misfire: 0.0,
        slain,
        aim: None,
        heat: None,
    };
    (odds, aftermaths)
}
