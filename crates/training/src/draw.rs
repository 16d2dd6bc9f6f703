//! Random battles to learn from: armies mixed from the training lists, on many tables.

use std::sync::Arc;

use rankfile_armies::{Files, read_scenario};
use rankfile_dice::Generator;
use rankfile_kernel::setup::GameUnit;
use rankfile_rules::{AnyUnit, Army, Ruleset, Setup};

/// Each is as likely as the others.
const SCENARIOS: [&str; 14] = [
    "random",
    "random",
    "random",
    "random",
    "random",
    "random",
    "random",
    "battleline",
    "dawn-attack",
    "battle-for-the-pass",
    "blood-and-glory",
    "meeting-engagement",
    "the-watchtower",
    "the-watchtower",
];

fn pick<'a, T>(dice: &mut Generator, all: &'a [T]) -> &'a T {
    &all[dice.below(all.len())]
}

fn is_a_leader(unit: &AnyUnit) -> bool {
    match unit {
        AnyUnit::Warhammer(own) => {
            own.guests().iter().map(|guest| &guest.1).chain([own]).any(|own| own.outline().is_a_character)
        }
        AnyUnit::Battlesystem(own) => own.is_commander(),
    }
}

fn shoots(unit: &AnyUnit) -> bool {
    match unit {
        AnyUnit::Warhammer(own) => own.can_shoot(false),
        AnyUnit::Battlesystem(own) => own.ranges().is_some(),
    }
}

/// The leaders of one list, and troops of that and two others. Some armies have mostly missiles, and some hardly any.
fn mixed(dice: &mut Generator, lists: &[Army], points: f64) -> Army {
    let first = pick(dice, lists);
    let mut army = Army::new("Mixed", vec![]);
    for unit in first.units.iter().filter(|unit| is_a_leader(unit)) {
        army.units.extend((army.points() + unit.points() / 2.0 < 0.27 * points).then(|| unit.clone()));
    }
    let sources = [first, pick(dice, lists), pick(dice, lists)];
    let troops: Vec<&AnyUnit> = sources.iter().flat_map(|list| &list.units).filter(|unit| !is_a_leader(unit)).collect();
    let takes = *pick(dice, &[[1.0, 1.0], [1.0, 1.0], [0.2, 1.0], [1.0, 0.2]]);
    for _ in 0..200 {
        let unit = *pick(dice, &troops);
        if dice.fraction() < takes[usize::from(shoots(unit))]
            && army.points() + unit.points() <= points
            && army.units.len() < 16
        {
            army.units.push(unit.clone());
        }
    }
    army
}

/// Most pairs are of about the same points, and some are one army against itself. Others are small or uneven, as the
/// positions are that players ask about.
pub fn armies(dice: &mut Generator, lists: &[Army]) -> [Army; 2] {
    let (list, other) = (pick(dice, lists), pick(dice, lists));
    let first = match (dice.below(8), dice.fraction()) {
        (0..2, _) => list.clone(),
        (2..5, share) => mixed(dice, lists, list.points() * (0.6 + 0.55 * share)),
        (_, share) => mixed(dice, lists, list.points() * (0.15 + 0.45 * share)),
    };
    let second = match (dice.below(4), dice.fraction()) {
        (0, _) => first.clone(),
        (1, _) if (other.points() / first.points() - 1.0).abs() < 0.1 => other.clone(),
        (2, share) => mixed(dice, lists, first.points() * (0.35 + 0.65 * share)),
        _ => mixed(dice, lists, first.points()),
    };
    if dice.below(2) == 0 { [first, second] } else { [second, first] }
}

/// `None` if the rules or the armies do not suit the scenario that is drawn.
pub fn battle(dice: &mut Generator, rules: &Arc<Ruleset>, armies: &[Army; 2]) -> Option<Arc<Setup>> {
    let name = pick(dice, &SCENARIOS);
    let (mut scenario, mission) = read_scenario(name.as_ref(), &Files::on_disk(), dice.bits()).ok()?;
    if mission.is_plain() && dice.below(8) == 0 {
        scenario.terrain.clear();
    }
    armies.iter().all(|army| !army.units.is_empty()).then_some(())?;
    Setup::pitched(rules.clone(), armies.clone(), (scenario, mission)).ok()
}
