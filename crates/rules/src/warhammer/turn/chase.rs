//! The dice of flight and pursuit, which are the same with a table and without one.

use crate::{
    game::Log,
    ruleset::{Rule, Ruleset},
    warhammer::Regiment,
};

pub fn roll_to_flee(log: &mut Log, rules: &Ruleset, name: &str, regiment: &Regiment) -> u32 {
    roll(log, rules, Rule::Flee, &format!("{name} flee"), regiment)
}

pub fn roll_to_pursue(log: &mut Log, rules: &Ruleset, name: &str, regiment: &Regiment) -> u32 {
    roll(log, rules, Rule::Pursuit, &format!("{name} pursue"), regiment)
}

pub fn roll(log: &mut Log, rules: &Ruleset, rule: Rule, who: &str, regiment: &Regiment) -> u32 {
    let throw = regiment.pace().roll(&mut log.cup);
    log.rolled(rules.id(rule), format!("{who} {}\" on {}.", throw.total, regiment.pace()), throw.faces);
    throw.total
}

pub fn catches(pursued: u32, fled: u32) -> bool {
    pursued >= fled
}
