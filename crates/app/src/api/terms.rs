//! What a ruleset has, so that a form offers that and nothing else.

use std::sync::Arc;

use rankfile_armies::stats_of;
use rankfile_dice::Dice;
use rankfile_kernel::ruleset::{Rule, TerrainKind};
use rankfile_rules::Ruleset;
use rankfile_warhammer::ruleset::{Item, ItemKind, Parameter, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Given;
use crate::{
    fault::Fault,
    session::{App, Caller},
};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Setting {
    Switch(bool),
    Number(i64),
}

#[derive(Serialize, JsonSchema)]
pub struct Choice {
    name: String,
    value: Setting,
    note: Option<&'static str>,
}

/// Something that can be added to a unit.
#[derive(Serialize, JsonSchema)]
pub struct Addition {
    group: &'static str,
    name: String,
    /// What it adds to the unit's line.
    clause: String,
    about: String,
    /// The table of a ruleset that defines it, if one does.
    table: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub struct Terms {
    /// The built-in ruleset that it is, or that it comes from.
    built_in: String,
    options: Vec<Choice>,
    /// The characteristics of a profile, the troop types, and the names of weapons, armour and special rules.
    stats: Vec<String>,
    troops: Vec<String>,
    gear: Vec<String>,
    additions: Vec<Addition>,
    /// What a unit may stand in or behind in a fight.
    terrain: Vec<&'static str>,
    /// Which it has of `lapping`, `guess`, `from_hill`, `indirect` and `near_friends`.
    features: Vec<&'static str>,
    /// Those that a unit can be under.
    lasting_spells: Vec<String>,
}

fn of_an_item(item: &Item, rules: &Ruleset) -> Option<Addition> {
    let (group, table) = match item.kind {
        ItemKind::Weapon if item.is_a_machine() => ("War machines", "weapons"),
        ItemKind::Weapon if item.missile.is_some() => ("Missile weapons", "weapons"),
        ItemKind::Weapon => ("Weapons", "weapons"),
        ItemKind::Armour => ("Armour", "armour"),
        ItemKind::Special => ("Special rules", "special"),
        ItemKind::Magic => ("Magic items", "items"),
    };
    let group = if item.only == Some(Seat::Mounted) { "For mounted troops" } else { group };
    let with_a_value = item.takes.map(|takes| {
        let usual = match takes {
            Parameter::Ward | Parameter::WardBonus | Parameter::Parry | Parameter::Regeneration | Parameter::Armour => {
                5
            }
            Parameter::Breath => 4,
            Parameter::MultipleWounds | Parameter::Shots => 2,
            _ => 1,
        };
        format!("{} ({})", item.name, takes.written(Dice::fixed(usual)))
    });
    let is_sound =
        |clause: &String| clause.parse().is_ok_and(|carried| rules.effects_of(&carried, Seat::OnFoot).is_ok());
    let clause = [item.name.clone()].into_iter().chain(with_a_value).find(is_sound)?;
    Some(Addition { group, name: item.name.clone(), clause, about: item.summary.clone(), table: Some(table) })
}

fn additions(rules: &Ruleset) -> Vec<Addition> {
    let plain = |group, name: &str, clause: &str| Addition {
        group,
        name: name.into(),
        clause: clause.into(),
        about: String::new(),
        table: None,
    };
    let mut all = vec![];
    if rules.is_battlesystem() {
        let gear = rules.texts().into_iter().filter(|text| text.id.key().starts_with("gear."));
        let names = gear.filter_map(|text| rules.gear_named(text.name.split(',').next()?));
        all.extend(names.map(|gear| {
            let group = if gear.missile.is_some() {
                "Missile weapons"
            } else if gear.length > 0 {
                "Weapons"
            } else {
                "Kinds of troops"
            };
            Addition { about: gear.summary.clone(), table: Some("gear"), ..plain(group, &gear.name, &gear.name) }
        }));
        all.extend([plain("Command", "charisma", "charisma 16"), plain("Command", "command radius", "radius 6")]);
    } else {
        all.extend(["full command", "champion", "standard", "musician"].map(|name| plain("Command", name, name)));
        all.extend([
            plain("Mounts and machines", "mount", "mount (M8 WS3 S3 T3 W1 I3 A1)"),
            plain(
                "Mounts and machines",
                "chariot",
                "chariot, 2 crew, 2 beasts (M8 WS3 S3 I3 A1), machine (S5 T4 W4, 5+ save)",
            ),
            plain("Mounts and machines", "war machine", "war machine, 3 crew, machine (T7)"),
        ]);
        let mut items: Vec<&Arc<Item>> = rules.items().iter().filter(|item| item.card.is_none()).collect();
        items.sort_by_key(|item| {
            (item.only == Some(Seat::Mounted), item.kind as u8, item.missile.is_some(), item.is_a_machine(), &item.name)
        });
        all.extend(items.into_iter().filter_map(|item| of_an_item(item, rules)));
    }
    all.extend((1..=4).map(|level| format!("level {level} wizard")).map(|name| plain("Magic", &name, &name)));
    let lores: std::collections::BTreeSet<&String> =
        rules.spells().iter().filter_map(|spell| spell.lore.as_ref()).collect();
    all.extend(lores.into_iter().map(|lore| format!("lore of {lore}")).map(|name| plain("Magic", &name, &name)));
    all
}

pub fn terms(_: &Arc<App>, _: &Caller, rules: Given) -> Result<Terms, Fault> {
    let rules = rules.rules()?;
    let stated = rules.stated_options();
    let option = |(name, value): (&String, &serde_json::Value)| {
        Some(Choice { name: name.clone(), value: Setting::deserialize(value).ok()?, note: rules.note_on(name) })
    };
    let is_gear =
        |key: &str| ["weapon.", "armour.", "special.", "item.", "gear."].iter().any(|kind| key.starts_with(kind));
    let counts = |name: &&str| {
        let ground = TerrainKind::try_from(name.to_string()).ok().and_then(|kind| rules.terrain(kind));
        ground.is_some_and(|ground| ground.high_ground || !rules.is_battlesystem())
    };
    let mechanics = rules.mechanics();
    let features = [
        ("lapping", mechanics.combat.lapping),
        ("guess", mechanics.shooting.guessed_ranges),
        ("from_hill", rules.options().hill_shooting_ranks > 0),
        ("indirect", rules.lists(Rule::Indirect)),
        ("near_friends", mechanics.shooting.lone_look_out),
    ];
    let lasting = rules.spells().iter().filter(|spell| rules.active_spell(&spell.name).is_ok());
    Ok(Terms {
        built_in: rules.recipe().built_in.clone(),
        options: stated.as_object().into_iter().flatten().filter_map(option).collect(),
        stats: stats_of(&rules),
        troops: rules.troop_types().map(|troop| troop.to_string()).collect(),
        gear: rules
            .texts()
            .into_iter()
            .filter(|rule| is_gear(rule.id.key()))
            .map(|rule| rule.name.to_lowercase())
            .collect(),
        additions: additions(&rules),
        terrain: ["hill", "wood", "water", "building", "wall", "fence", "hedge"].into_iter().filter(counts).collect(),
        features: features
            .into_iter()
            .filter(|feature| feature.1 && !rules.is_battlesystem())
            .map(|feature| feature.0)
            .collect(),
        lasting_spells: lasting.map(|spell| spell.name.clone()).collect(),
    })
}
