//! The rules as a player reads them.

use serde_json::Value;

use super::{
    Ruleset, Spell,
    magic_system::MagicSystem,
    mechanics::Phases,
    rule::{Rule, RuleId, RuleText},
};
use crate::{ruleset::Basis, words::printable};

/// Fills each `{option}` in a summary with its value, so that the words follow a house rule's numbers.
fn fill(summary: &str, values: &Value) -> String {
    let mut pieces = summary.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        match piece.split_once('}').and_then(|(name, rest)| Some((values.get(name)?, rest))) {
            Some((Value::String(value), rest)) => format!("{text}{value}{rest}"),
            Some((value, rest)) => format!("{text}{value}{rest}"),
            None => format!("{text}{{{piece}"),
        }
    })
}

impl Ruleset {
    /// Whether one of the engine's rules has a part in this game, and so is listed and cited. It never changes play.
    pub fn lists(&self, rule: Rule) -> bool {
        self.core.contains_key(&rule) && !self.unused.contains(&rule)
    }

    fn placeholders(&self) -> Value {
        let mut values = self.all_options();
        values["when_magic_comes"] = match self.mechanics.phases {
            Phases::MagicBeforeShooting => "after movement".into(),
            Phases::MagicLast => "last in a turn".into(),
        };
        values
    }

    /// Every rule in the order of a game, given those of the game's own tables.
    pub fn texts_with(&self, tables: Vec<RuleText>, is_wanted: &dyn Fn(&RuleId) -> bool) -> Vec<RuleText> {
        let core = self.core.iter().filter(|&(&rule, _)| self.lists(rule)).map(|(_, text)| text.clone());
        let terrain = self
            .terrain
            .iter()
            .map(|(kind, rules)| RuleText::new(&rules.id, kind.to_string(), &rules.summary, rules.basis));
        let spells = self.spells.iter().filter(|spell| is_wanted(&spell.id)).map(|spell| {
            let terms = |spell: &Spell| {
                let cost = match self.mechanics.magic {
                    MagicSystem::Dice(_) => format!(", cast on {}+", spell.value),
                    MagicSystem::Cards(_) => format!(", power {}", spell.power),
                    MagicSystem::Memory => String::new(),
                };
                cost + &if spell.range > 0 { format!(", range {}\"", spell.range) } else { String::new() }
            };
            let versions: String =
                spell.versions.iter().map(|version| format!(" `{}`{}.", version.name, terms(version))).collect();
            let lore = spell.lore.as_ref().map(|lore| format!(" of the lore of {lore}"));
            let head = format!("Spell{}: {}{}.", lore.unwrap_or_default(), spell.kind.name(), terms(spell));
            let left_out = spell.not_applied.as_ref().map_or(String::new(), |what| format!(" Not applied: {what}."));
            RuleText::new(
                &spell.id,
                spell.name.clone(),
                format!("{head} {}{versions}{left_out}", spell.summary).trim_end(),
                spell.basis,
            )
        });
        let values = self.placeholders();
        let filled = |text: RuleText| RuleText {
            basis: match text.basis {
                _ if self.confirmed.contains(&text.id) => Basis::Source,
                Basis::Recalled if self.sources.contains_key(&text.id) => Basis::Checked,
                basis => basis,
            },
            source: self.sources.get(&text.id).map(|address| printable(address)),
            name: printable(&text.name),
            summary: printable(&fill(&text.summary, &values)),
            ..text
        };
        core.chain(terrain).chain(tables).chain(spells).filter(|text| is_wanted(&text.id)).map(filled).collect()
    }
}
