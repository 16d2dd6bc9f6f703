//! The tables as a player reads them, and as they differ between two rulesets.

use std::sync::Arc;

use rankfile_kernel::ruleset::{Rule, RuleId, RuleText, swap_rule};

use super::{Ruleset, item::Item};

impl Ruleset {
    /// Every rule, in the order of a game.
    pub fn texts(&self) -> Vec<RuleText> {
        self.texts_where(&|_| true)
    }

    /// The same for only some, which is far quicker.
    pub fn texts_where(&self, is_wanted: &dyn Fn(&RuleId) -> bool) -> Vec<RuleText> {
        let troops = self
            .troops
            .iter()
            .map(|(troop, rules)| RuleText::new(&rules.id, troop.to_string(), &rules.summary, rules.basis));
        let mut items: Vec<&Item> = self
            .items
            .iter()
            .chain(self.lores.values().map(|lore| &lore.item))
            .chain(self.keywords.values())
            .map(|item| &**item)
            .filter(|item| is_wanted(&item.id))
            .collect();
        items.sort_by_key(|item| (item.kind as u8, &item.name));
        let items = items.into_iter().map(|item| {
            let left_out = item.not_applied.as_ref().map_or(String::new(), |what| format!(" Not applied: {what}."));
            let no_effect = item.no_effect.as_ref().map_or(String::new(), |why| format!(" It has no effect: {why}."));
            RuleText::new(
                &item.id,
                item.names().collect::<Vec<_>>().join(", "),
                &(item.summary.clone() + &left_out + &no_effect),
                item.basis,
            )
        });
        self.texts_with(troops.chain(items).collect(), is_wanted)
    }

    /// Each by its name, in a form that is only for comparing.
    pub fn charts(&self) -> Vec<(&'static str, String)> {
        vec![
            ("to_hit", format!("{:?}", self.to_hit)),
            ("to_wound", format!("{:?}", self.to_wound)),
            (
                "misfires",
                format!(
                    "{:?}{:?}",
                    self.misfires,
                    self.misfire_results.values().map(|item| format!("{:?}", item.run)).collect::<Vec<_>>()
                ),
            ),
            ("miscasts", format!("{:?}", self.miscasts)),
            ("reactions", format!("{:?}", self.reactions)),
            ("mysteries", format!("{:?}", self.mysteries)),
        ]
    }

    /// These rules with just one of the other's in place of their own. `None` if it is only a rule's wording.
    pub fn with_one_rule_of(&self, other: &Self, key: &str) -> Option<Arc<Self>> {
        let mut rules = self.clone();
        match key.split_once('.')? {
            _ if rules.shared_mut().take_one_rule_of(other, key) => {}
            ("chart", "to_hit") => rules.to_hit = other.to_hit,
            ("chart", "to_wound") => rules.to_wound = other.to_wound,
            ("weapon" | "armour" | "special" | "item", _) => {
                swap_rule(&mut rules.items, &other.items, key, |item| &item.id)
            }
            ("troop", _) => {
                let theirs = other.troops.iter().filter(|(_, troop)| troop.id.key() == key);
                rules.troops.extend(theirs.map(|(&kind, troop)| (kind, troop.clone())));
            }
            _ => {
                let rule = Rule::with_key(key)?;
                rules.core_effects.insert(rule, other.core_effects.get(&rule)?.clone());
            }
        }
        rules.sum_up();
        Some(Arc::new(rules))
    }
}
