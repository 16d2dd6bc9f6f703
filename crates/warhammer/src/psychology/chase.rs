//! The dice of flight and pursuit, which are the same with a table and without one.

use rankfile_dice::{Distribution, Pool};
use rankfile_kernel::{
    Log,
    fact::{Chase, Purpose},
    ruleset::{Rule, RuleId},
    words::if_narrated,
};

use crate::{
    ruleset::{Effect, Keyword, Ruleset},
    unit::CombinedUnit,
};

type Haste = fn(&Effect) -> i8;
const FLIGHT: Haste = |effect| effect.flight;
const PURSUIT: Haste = |effect| effect.pursuit;

pub fn roll_to_flee(log: &mut Log, rules: &Ruleset, unit: &CombinedUnit) -> u32 {
    roll(log, rules, Rule::Flee, Chase::Flee, unit)
}

pub fn roll_to_pursue(log: &mut Log, rules: &Ruleset, unit: &CombinedUnit) -> u32 {
    roll(log, rules, Rule::Pursuit, Chase::Pursue, unit)
}

/// It throws one die fewer.
pub(crate) fn roll_to_flee_after_firing(log: &mut Log, rules: &Ruleset, unit: &CombinedUnit) -> u32 {
    let dice = (unit.chase_dice().0.less_one_die(), unit.rule_of(Keyword::FiresAndFlees));
    roll_with(log, rules, Rule::Flee, Chase::Flee, unit, dice)
}

pub fn roll(log: &mut Log, rules: &Ruleset, rule: Rule, chase: Chase, unit: &CombinedUnit) -> u32 {
    roll_with(log, rules, rule, chase, unit, unit.chase_dice())
}

fn roll_with(
    log: &mut Log,
    rules: &Ruleset,
    rule: Rule,
    chase: Chase,
    unit: &CombinedUnit,
    (pace, why): (Pool, Option<RuleId>),
) -> u32 {
    let (more, source) = unit.haste(if rule == Rule::Flee { FLIGHT } else { PURSUIT });
    let throw = pace.roll(&mut log.cup);
    let inches = throw.total.saturating_add_signed(more) * u32::from(unit.share_of_its_pace() > 0.0);

    let fact = Purpose::Chase { chase, inches, pool: if_narrated!(log, "{pace}"), bonus: more }.by(unit.spokesman());
    log.rolled(rules.id(rule), fact, throw.faces).cite(why.into_iter().chain(source));
    inches
}

pub fn catches(rules: &Ruleset, pursued: impl Into<f64>, fled: impl Into<f64>) -> bool {
    if rules.options.pursuer_must_beat { pursued.into() > fled.into() } else { pursued.into() >= fled.into() }
}

/// The chance that any of them does.
pub fn chance_to_catch(rules: &Ruleset, pursuers: &[&CombinedUnit], quarry: &CombinedUnit) -> f64 {
    let inches = |unit: &CombinedUnit, haste: Haste| {
        let (more, moves) = (unit.haste(haste).0, usize::from(unit.share_of_its_pace() > 0.0));
        unit.chase_dice().0.weigh().map(|total| total.saturating_add_signed(more as isize) * moves)
    };
    let pursuits: Vec<Distribution> = pursuers.iter().map(|unit| inches(unit, PURSUIT)).collect();
    let caught = |fled: usize| {
        let reaches = |pursuit: &Distribution| -> f64 {
            pursuit.iter().filter(|roll| catches(rules, roll.0 as u32, fled as u32)).map(|roll| roll.1).sum()
        };
        pursuits.iter().map(reaches).fold(0.0, |any, one| any + (1.0 - any) * one)
    };
    inches(quarry, FLIGHT).iter().fold(0.0, |sum, (fled, chance)| sum + chance * caught(fled))
}
