//! How much of a whole catalogue the rules apply.

use std::{collections::BTreeMap, sync::Arc};

use rankfile_kernel::{
    Problem,
    ruleset::{Basis, RuleId, TroopType},
};
use rankfile_rules::Ruleset;
use rankfile_warhammer::{
    ruleset::{Parameter, Seat},
    unit::Command,
};
use serde::Serialize;

use rankfile_warhammer::ruleset::{Carried, Item};

use super::check::Check;
use crate::{
    battlescribe::Catalogue,
    notation::{Fate, ImportedName, Owner, UnitBuilder},
};

#[derive(Debug, Default, Serialize)]
pub struct Uses {
    /// Those that are wholly applied.
    pub applied: usize,
    /// Those of them whose rule is recalled, and not checked.
    pub recalled: usize,
    pub total: usize,
}

enum Verdict {
    /// With the rules that it comes to.
    Applied(Vec<RuleId>),
    /// The rules have it, and leave a part of it out.
    Partly,
    Undefined,
    NoEffect(String),
}

/// What becomes of some names on a wizard with a standard, who can have nearly anything.
fn judge(names: &[ImportedName], rules: &Arc<Ruleset>) -> Verdict {
    let is_for_riders =
        |name: &ImportedName| name.find(rules, Seat::Mounted).is_some_and(|(_, item)| item.only == Some(Seat::Mounted));
    let troop = if names.iter().any(is_for_riders) { TroopType::Cavalry } else { TroopType::Infantry };
    let needs_a_bearer = names.iter().any(|name| name.find(rules, Seat::OnFoot).is_some_and(|(_, item)| item.banner));
    let command = Command { standard: needs_a_bearer, ..Command::default() };
    let mut builder = UnitBuilder { troop: Some(troop), command, imported: names.into(), ..UnitBuilder::default() };
    builder.magic.level = Some(1);
    builder.equip(rules, &[]);
    let own = rules.with_own_rules(&builder.own_rules).ok().flatten();
    let rules = own.as_deref().unwrap_or(rules);
    // These take their value from the unit's profile, and a gun needs a machine.
    let needs_a_unit = |name: &ImportedName| {
        let from_a_profile = [Parameter::Armour, Parameter::RandomMovement, Parameter::RandomAttacks].map(Some);
        TroopType::named(&name.name).is_some()
            || name.restates(TroopType::MonstrousInfantry)
            || name.is_of_handlers()
            || name.find(rules, Seat::OnFoot).is_some_and(|(_, item)| {
                item.not_applied.is_none() && (item.is_a_machine() || from_a_profile.contains(&item.takes))
            })
    };
    let is_all_there =
        |rule: &Carried| rules.item(&rule.name, Seat::OnFoot).is_some_and(|item| item.left_out(rule).is_none());
    let is_whole = |fate: &Fate| match fate {
        Fate::Gear(carried) => rules
            .item(&carried.name, Seat::OnFoot)
            .is_some_and(|item| item.left_out(carried).is_none() && item.rules.iter().all(is_all_there)),
        Fate::Applied(_) | Fate::NoEffect(_) => true,
        Fate::Ignored(_) | Fate::Partly(..) => false,
    };
    let ids = || names.iter().filter_map(|name| Some(name.find(rules, Seat::OnFoot)?.1.id.clone())).collect();
    match &builder.account[..] {
        _ if names.iter().all(needs_a_unit) => Verdict::Applied(ids()),
        _ if !builder.imported.is_empty() => Verdict::Undefined,
        [only] if let Fate::NoEffect(why) = &only.fate => Verdict::NoEffect(why.clone()),
        all if all.iter().all(|outcome| is_whole(&outcome.fate)) => Verdict::Applied(ids()),
        _ => Verdict::Partly,
    }
}

/// The rule beside a bare one, such as Breath Weapon, that says how strong it is.
fn giver_of_its_value<'a>(
    name: &ImportedName,
    beside: &'a [ImportedName],
    rules: &Ruleset,
) -> Option<&'a ImportedName> {
    let (carried, item) = name.find(rules, Seat::OnFoot).filter(|(_, item)| item.takes.is_some())?;
    let is_it_with_a_value = |own: &Carried, other: &Item| {
        other.id == item.id
            && own.value.is_some()
            && carried.value.is_none()
            && matches!(item.takes, Some(Parameter::Ward | Parameter::MultipleWounds))
    };
    beside.iter().find(|other| {
        other
            .find(rules, Seat::OnFoot)
            .is_some_and(|(own, other)| item.is_filled_by(&carried, other) || is_it_with_a_value(&own, other))
    })
}

impl Uses {
    fn count(&mut self, number: usize, verdict: &Verdict, recalled: &[RuleId]) {
        self.total += if matches!(verdict, Verdict::NoEffect(_)) { 0 } else { number };
        if let Verdict::Applied(ids) = verdict {
            self.applied += number;
            self.recalled += if ids.iter().any(|id| recalled.contains(id)) { number } else { 0 };
        }
    }
}

impl Check {
    /// `rules` has the catalogue's book.
    pub(crate) fn count_uses(&mut self, catalogue: &Catalogue, rules: &Arc<Ruleset>) -> Result<(), Problem> {
        let recalled = rules.texts().into_iter().filter(|text| text.basis == Basis::Recalled);
        let recalled: Vec<RuleId> = recalled.map(|text| text.id).collect();
        let mut by_names: BTreeMap<Vec<String>, (Vec<ImportedName>, usize)> = BTreeMap::new();
        for (entry, names) in catalogue.rule_uses() {
            let book = rules.warhammer();
            let wrong = book.and_then(|book| book.correction_of(entry)).into_iter().flat_map(|own| &own.without);
            let wrong: Vec<&str> = wrong.map(String::as_str).collect();
            let given = book
                .into_iter()
                .flat_map(|book| book.rules_of(entry))
                .map(|rule| ImportedName::new(rule, Owner::Troops));
            // A ward may stand in a column of its profile.
            let own = catalogue
                .index()?
                .offers
                .iter()
                .filter(|offer| offer.builder.name == entry)
                .flat_map(|offer| &offer.builder.imported);
            let all: Vec<ImportedName> = names.iter().chain(own).cloned().chain(given).collect();
            for name in names.iter().filter(|name| !name.is_called(&wrong)) {
                let both: Vec<ImportedName> =
                    [name].into_iter().chain(giver_of_its_value(name, &all, rules)).cloned().collect();
                by_names.entry(both.iter().map(|name| name.name.clone()).collect()).or_insert((both, 0)).1 += 1;
            }
        }
        let mut rule_uses = Uses::default();
        for (names, number) in by_names.into_values() {
            let name = names[0].name.clone();
            let verdict = if catalogue.is_of_command(&name) { Verdict::Applied(vec![]) } else { judge(&names, rules) };
            rule_uses.count(number, &verdict, &recalled);
            match verdict {
                Verdict::Applied(_) => {}
                Verdict::Partly => *self.rules_in_part.entry(name).or_default() += number,
                Verdict::Undefined => *self.undefined.entry(name).or_default() += number,
                Verdict::NoEffect(why) => _ = self.no_effect.insert(name, why),
            }
        }
        let mut item_uses = Uses::default();
        for (name, item) in &catalogue.index()?.items {
            let verdict = judge(&item.names, rules);
            item_uses.count(item.uses, &verdict, &recalled);
            match verdict {
                Verdict::Applied(_) => {}
                Verdict::Partly | Verdict::Undefined => _ = self.items_left_out.insert(name.clone(), item.uses),
                Verdict::NoEffect(why) => _ = self.no_effect.insert(name.clone(), why),
            }
        }
        self.rule_uses = Some(rule_uses);
        self.item_uses = Some(item_uses);
        Ok(())
    }
}
