//! Units written back into the notation, in the parts that a form shows. A form names no file.

use std::path::Path;

use rankfile_battlesystem::Unit;
use rankfile_kernel::{Problem, Source, words::plain};
use rankfile_rules::AnyUnit;
use rankfile_warhammer::ruleset::{Carried, Profile, Stat};
use schemars::JsonSchema;
use serde::Serialize;

use super::{File, Reader, army::gather_own_rules};
use crate::{
    battlescribe::Offer,
    notation::{Guest, UnitBuilder, battlesystem, harmless, ignored_list, number},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Card")]
pub struct UnitForm {
    /// What tells it from the others of its file.
    pub label: String,
    pub name: String,
    /// Each of these is empty if it is left to its default.
    pub troop: String,
    pub models: String,
    pub wide: String,
    /// Such as `180`, or `8 each`.
    pub points: String,
    /// Each characteristic, and its value.
    pub profile: Vec<[String; 2]>,
    /// All its other clauses.
    pub has: String,
    /// What its file said of it that is not applied, with semicolons between.
    pub ignored: String,
    /// The TOML of its army's own weapons, rules and spells, if it uses any.
    pub own_rules: String,
    /// All but those, on one line.
    pub line: String,
}

/// All that a file offers.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Cards")]
pub struct UnitForms {
    pub name: String,
    /// A catalogue is not.
    pub is_army: bool,
    pub cards: Vec<UnitForm>,
    pub ignored: Vec<String>,
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn list(clauses: impl IntoIterator<Item = String>) -> String {
    clauses.into_iter().filter(|clause| !clause.is_empty()).collect::<Vec<_>>().join(", ")
}

fn stat(profile: &Profile, stat: Stat) -> String {
    profile[stat]
        .map_or("-".into(), |value| if value.as_fixed().is_some() { value.to_string() } else { format!("({value})") })
}

fn save(save: Option<u8>) -> String {
    text(save.map(|save| if save > 6 { "no save".into() } else { format!("{save}+ save") }))
}

fn bracket(head: &str, first: String, gear: &[Carried]) -> String {
    format!("{head} ({})", list([first].into_iter().chain(gear.iter().map(ToString::to_string))))
}

fn clauses(builder: &UnitBuilder) -> String {
    let mount = builder.mount.as_ref().map(|mount| {
        let head = if mount.count == 1 { "mount".into() } else { format!("{} beasts", mount.count) };
        bracket(&head, Stat::ALL.map(|other| format!("{other}{}", stat(&mount.profile, other))).join(" "), &mount.gear)
    });
    let machine =
        builder.machine.map(|machine| bracket("machine", list([machine.profile.to_string(), save(machine.save)]), &[]));
    let champion =
        builder.champion.as_ref().map(|champion| bracket("champion", champion.profile.to_string(), &champion.gear));
    let command = [
        (builder.command.champion && champion.is_none(), "champion"),
        (builder.command.standard, "standard"),
        (builder.command.musician, "musician"),
    ];
    let guests = builder.guests.iter().map(|Guest { role, unit: guest, .. }| {
        let head = ["with", "rider", "handlers", "among", "howdah", "team"][*role as usize];
        let builder = UnitBuilder::of(guest);
        format!(
            "{head} ({})",
            UnitForm::of(&UnitBuilder { models: builder.models.filter(|_| !role.is_a_character()), ..builder }).line
        )
    });
    let parts = [
        text(mount),
        text(machine),
        text(builder.crew.map(|crew| format!("{crew} crew"))),
        text(champion),
        save(builder.save),
        text(builder.base),
        text(builder.kindred.as_ref().map(|name| format!("kindred ({name})"))),
        text(builder.book.as_ref().map(|name| format!("book ({name})"))),
    ];
    let gear = builder
        .gear
        .iter()
        .map(ToString::to_string)
        .chain(command.iter().filter(|case| case.0).map(|case| case.1.into()));
    list(gear.chain(builder.magic.clauses()).chain(parts).chain(guests))
}

/// All of them or, if the line names none of them, nothing.
fn own_rules(layers: &[Source], line: &str) -> String {
    let all = gather_own_rules(layers.iter().cloned()).unwrap_or_default();
    let line = plain(line);
    let is_named = |(key, item): (&String, &toml::Value)| {
        let others = item.get("also").and_then(toml::Value::as_array).into_iter().flatten().chain(item.get("lore"));
        others.filter_map(toml::Value::as_str).chain([key.as_str()]).any(|name| line.contains(&plain(name)))
    };
    text(all.values().filter_map(toml::Value::as_table).flatten().any(is_named).then_some(&all))
}

impl UnitForm {
    pub(crate) fn of(builder: &UnitBuilder) -> Self {
        let value =
            |other: Stat| if builder.given.contains(&other) { stat(&builder.profile, other) } else { String::new() };
        let notes = builder.left_out().chain(builder.mentions.iter().cloned());
        let spec = Self {
            name: builder.name.clone(),
            troop: text(builder.troop),
            models: text(builder.models),
            wide: text(builder.wide),
            points: builder
                .points
                .map_or(text(builder.points_each.map(|each| format!("{} each", number::write(each)))), number::write),
            profile: Stat::ALL.map(|stat| [stat.to_string(), value(stat)]).into(),
            has: clauses(builder),
            ignored: ignored_list(notes),
            ..Self::default()
        };
        let of_guests = builder.guests.iter().flat_map(|guest| guest.unit.own_rules.clone());
        spec.finished(&of_guests.chain(builder.own_rules.clone()).collect::<Vec<_>>())
    }

    /// With the width that it came to, since the usual one of a typed unit may differ.
    pub(crate) fn written_out(builder: &UnitBuilder, unit: &rankfile_warhammer::unit::Unit) -> Self {
        Self::of(&UnitBuilder { wide: Some(unit.unit().wide), ..builder.clone() })
    }

    /// Without the characters that it starts with.
    pub fn alone(troops: &AnyUnit) -> Self {
        match troops {
            AnyUnit::Warhammer(regiment) => {
                Self::of(&UnitBuilder { guests: vec![], ..UnitBuilder::of(regiment.unit()) })
            }
            AnyUnit::Battlesystem(profile) => Self::of_battlesystem(profile),
        }
    }

    fn of_battlesystem(profile: &Unit) -> Self {
        let spec = profile.card();
        let profile = &profile.card().profile;
        let gear =
            spec.gear.iter().map(|(name, dice)| dice.as_ref().map_or(name.clone(), |dice| format!("{name} ({dice})")));
        let command = [("charisma", spec.charisma), ("radius", spec.radius)]
            .map(|(name, value)| text(value.map(|value| format!("{name} {value}"))));
        let numbers = [profile.armour, profile.hits, profile.morale, profile.movement].map(|value| value.to_string());
        let values = [profile.dice.to_string()].into_iter().chain(numbers);
        let own = Self {
            name: spec.name.clone(),
            models: spec.models.to_string(),
            wide: text(spec.wide),
            points: text(spec.points.map(number::write)),
            profile: battlesystem::BATTLESYSTEM_STATS
                .into_iter()
                .zip(values)
                .map(|(name, value)| [name.into(), value])
                .collect(),
            ignored: ignored_list(&spec.ignored),
            has: list(gear.chain(command).chain(spec.magic.clauses()).chain([text(spec.base)])),
            ..Self::default()
        };
        own.finished(&spec.own_rules)
    }

    fn finished(self, layers: &[Source]) -> Self {
        let counted = |value: &str, noun: &str| match value.split_once(' ').unwrap_or((value, "")) {
            ("", _) => String::new(),
            (number, rest) => format!("{number} {noun} {rest}").trim_end().into(),
        };
        let profile: Vec<String> =
            self.profile.iter().filter(|pair| !pair[1].is_empty()).map(|pair| pair.concat()).collect();
        let name = harmless(&self.name, &[',', '#']);
        let ignored = text((!self.ignored.is_empty()).then(|| format!("ignored ({})", self.ignored)));
        let start = [
            name.clone(),
            self.troop.clone(),
            counted(&self.models, "models"),
            counted(&self.wide, "wide"),
            profile.join(" "),
        ];
        let line = list(start.into_iter().chain([self.has.clone(), counted(&self.points, "points"), ignored]));
        Self { label: name.clone(), name, own_rules: own_rules(layers, &line), line, ..self }
    }
}

impl Reader {
    #[doc(hidden)]
    pub fn cards(&mut self, path: &Path) -> Result<UnitForms, Problem> {
        let army = |name: &str, notes: [&[String]; 3], cards| UnitForms {
            name: name.into(),
            is_army: true,
            cards,
            ignored: notes.concat(),
        };
        Ok(match &*self.file(path)? {
            File::Army(own) => army(
                &own.name,
                [&own.ignored, &own.assumed, &own.breaches],
                own.units.iter().map(|(builder, _)| UnitForm::of(builder)).collect(),
            ),
            File::Battlesystem(own) => army(
                &own.name,
                [&own.ignored, &own.assumed, &own.breaches],
                own.units.iter().filter_map(AnyUnit::band).map(|profile| UnitForm::of_battlesystem(profile)).collect(),
            ),
            File::Catalogue(catalogue) => {
                let offers = &catalogue.index()?.offers;
                let spec = |offer: &Offer| match &offer.leads {
                    Some(unit)
                        if offers
                            .iter()
                            .filter(|other| other.leads == offer.leads)
                            .all(|other| other.builder.name == offer.builder.name) =>
                    {
                        UnitForm::of(&UnitBuilder { name: unit.clone(), ..offer.builder.equipped(&self.rules) })
                    }
                    _ => UnitForm { label: offer.label(), ..UnitForm::of(&offer.builder.equipped(&self.rules)) },
                };
                let is_listed = |offer: &&Offer| {
                    !offer.is_a_part
                        || offers.iter().all(|other| {
                            other.is_a_part || other.builder.name != offer.builder.name || other.leads != offer.leads
                        })
                };
                let mut cards: Vec<UnitForm> = offers.iter().filter(is_listed).map(spec).collect();
                cards.sort_by(|a, b| a.label.cmp(&b.label));
                cards.dedup();
                UnitForms {
                    name: catalogue.name.clone(),
                    is_army: false,
                    cards,
                    ignored: catalogue.all_ignored(&self.rules)?,
                }
            }
        })
    }
}
