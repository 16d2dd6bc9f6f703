//! What a unit comes to under the rules in use.

use rankfile_kernel::{
    Problem, Source,
    order::Load,
    ruleset::{Caster, TroopType},
};
use rankfile_rules::{AnyUnit, Ruleset};
use rankfile_warhammer::{
    ruleset::{Keyword, Profile, Seat, Stat},
    unit::{Role, Unit},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    notation::UnitBuilder,
    reader::{LineUnits, Reader, takes_no_part, unit_form::UnitForm},
    text::Line,
};

/// A rank of models with so many Wounds each is seldom plain infantry.
const MONSTROUS_WOUNDS: u16 = 3;

#[derive(Default, Serialize, JsonSchema)]
pub struct UnitSummary {
    pub name: String,
    /// The heading that it stands under in a list.
    pub category: String,
    /// Empty in Battlesystem.
    pub troop: String,
    pub models: u16,
    pub wide: u16,
    /// The width and the depth of one, in millimetres.
    pub base: [u16; 2],
    /// With the units that come with it, and without its characters.
    pub points: f64,
    /// In close combat to the front, against Strength 3.
    pub save: Option<u8>,
    pub ward: Option<u8>,
    /// Each row is a name, and then the characteristics.
    pub profiles: Vec<Vec<String>>,
    /// Its weapons, armour, rules and magic.
    pub has: Vec<String>,
    /// Of `champion`, `standard` and `musician`.
    pub command: Vec<&'static str>,
    /// The units that come with it, such as a weapon team.
    pub brings: Vec<String>,
    pub book: Option<String>,
    pub is_a_character: bool,
    /// Whether its number of models is fixed, as that of a hero or a cannon is.
    pub is_single: bool,
    /// The name of its rider, or its own if it is a character.
    pub leaders: Vec<String>,
    /// Of `shoot`, `grapeshot`, `breath`, `single_shots`, `snipe` and `machine`.
    pub can: Vec<&'static str>,
    /// Those that it knows, and that do harm.
    pub spells: Vec<String>,
    /// Why its troop type may be a mistake.
    pub doubt: Option<String>,
    pub ignored: Vec<IgnoredRule>,
    pub assumed: Vec<String>,
    pub breaches: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct IgnoredRule {
    pub note: String,
    /// The name that a definition would need. `None` if none would help.
    pub name: Option<String>,
    /// What its catalogue says of it.
    pub about: String,
}

fn row(name: &str, profile: &Profile) -> Vec<String> {
    let values = Stat::ALL.map(|stat| profile[stat].map_or("-".into(), |value| value.to_string()));
    std::iter::once(name.into()).chain(values).collect()
}

fn harmful_spells(caster: &Caster) -> Vec<String> {
    caster.spells.iter().filter(|known| known.spell.kind.harms()).map(|known| known.spell.name.clone()).collect()
}

/// Its gear and its magic, with those of its rider and the like. Only a builder still knows the name of a lore.
pub(super) fn clauses_of(builder: &UnitBuilder, unit: &Unit) -> Vec<String> {
    let spec = unit.unit();
    let parts = spec.guests.iter().filter(|guest| guest.0 != Role::Character).map(|guest| &guest.1);
    let gear = std::iter::once(spec).chain(parts).flat_map(|own| &own.gear).map(ToString::to_string);
    let parts = builder.guests.iter().filter(|guest| guest.role != Role::Character).map(|guest| &*guest.builder);
    gear.chain(std::iter::once(builder).chain(parts).flat_map(|own| own.magic.clauses())).collect()
}

/// A name that a rule could be defined under.
fn is_a_name(note: &str) -> bool {
    note.split_whitespace().count() <= 8 && !note.contains([':', ',', '`'])
}

fn ignored_rule(note: &String, builder: &UnitBuilder, rules: &Ruleset) -> IgnoredRule {
    let builders = std::iter::once(builder).chain(builder.guests.iter().map(|guest| &*guest.builder));
    let imported = builders.flat_map(|own| own.imported.iter().map(move |name| (own.listed_as(name), name)));
    let imported = imported.filter(|(listed, _)| listed == note).map(|(_, name)| name).next();
    let mentioned = || builder.mentions.contains(note).then(|| note.clone()).filter(|note| is_a_name(note));
    let partly = || {
        let item = rules.item(note.split_once(':')?.0, Seat::OnFoot)?;
        item.not_applied.as_ref().map(|_| item.name.clone())
    };
    IgnoredRule {
        note: note.clone(),
        name: imported.map(|name| name.name.clone()).or_else(mentioned).or_else(partly),
        about: imported
            .and_then(|name| name.figures.as_ref())
            .map(|figures| figures.rules.join(", "))
            .unwrap_or_default(),
    }
}

impl UnitSummary {
    fn of(unit: &AnyUnit) -> Self {
        let figures = unit.figures();
        Self {
            name: unit.name().into(),
            category: "Units".into(),
            models: figures.models,
            wide: figures.wide,
            base: [figures.base.width, figures.base.depth],
            points: unit.points(),
            spells: harmful_spells(unit.caster()),
            ..Self::default()
        }
    }

    fn of_battlesystem(unit: &AnyUnit, form: &UnitForm) -> Self {
        let ignored = |note: &String| IgnoredRule {
            note: note.clone(),
            name: is_a_name(note).then(|| note.clone()),
            about: String::new(),
        };
        Self {
            profiles: vec![
                std::iter::once(form.name.clone()).chain(form.profile.iter().map(|pair| pair[1].clone())).collect(),
            ],
            has: form.has.split(", ").filter(|text| !text.is_empty()).map(String::from).collect(),
            can: vec!["shoot", "breath"],
            ignored: unit.ignored().iter().map(ignored).collect(),
            ..Self::of(unit)
        }
    }

    fn of_warhammer(builder: &UnitBuilder, regiment: &std::sync::Arc<Unit>, rules: &Ruleset) -> Self {
        let unit = regiment.unit();
        let guests = || unit.guests.iter().map(|guest| guest.0).zip(regiment.guests().iter().map(|guest| &guest.1));
        let parts = || guests().filter(|(role, _)| *role != Role::Character).map(|(_, part)| part);
        let all = || std::iter::once(regiment).chain(parts());
        let champion = unit.champion.as_ref().map(|champion| {
            let mut profile = unit.profile;
            Stat::ALL.into_iter().for_each(|stat| profile[stat] = champion.profile[stat].or(profile[stat]));
            row("Champion", &profile)
        });
        let others = [
            ("Mount", unit.mount.as_ref().map(|mount| mount.profile)),
            ("Machine", unit.machine.map(|machine| machine.profile)),
        ];
        let others = others.into_iter().filter_map(|(name, profile)| Some(row(name, &profile?)));
        let gear = clauses_of(builder, regiment).into_iter();
        let of_its_champion =
            unit.champion.iter().flat_map(|champion| &champion.gear).map(|gear| format!("champion's {gear}"));
        let mut has: Vec<String> = vec![];
        gear.chain(of_its_champion).for_each(|text| has.extend((!has.contains(&text)).then_some(text)));
        let command = [
            (unit.command.champion, "champion"),
            (unit.command.standard, "standard"),
            (unit.command.musician, "musician"),
        ];
        let any = |is_so: &dyn Fn(&Unit) -> bool| {
            std::iter::once(regiment).chain(guests().map(|guest| guest.1)).any(|own| is_so(own))
        };
        let can = [
            (any(&|own| own.can_shoot(true)), "shoot"),
            (any(&|own| own.has_as_a_choice(Load::Grapeshot)), "grapeshot"),
            (any(&|own| own.has_as_a_choice(Load::Breath)), "breath"),
            (any(&|own| own.has_as_a_choice(Load::SingleShots)), "single_shots"),
            (any(&|own| own.armed(Load::Usual, false).is_some_and(|armed| armed.missile.is_a_machine())), "machine"),
            (any(&|own| own.is(Keyword::Sniper) || own.snipes()), "snipe"),
        ];
        let those = |flags: &[(bool, &'static str)]| flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        let is_a_character = all().any(|own| own.is(Keyword::Character));
        let characters = all().filter(|own| own.is(Keyword::Character)).map(|own| own.name().to_owned());
        let is_doubtful = builder.system.is_none()
            && unit.troop == TroopType::Infantry
            && unit.models > 1
            && regiment.wounds_each() >= MONSTROUS_WOUNDS;
        let of_characters: f64 =
            guests().filter(|(role, _)| *role == Role::Character).map(|(_, own)| own.points()).sum();
        Self {
            category: if is_a_character { "Characters" } else { "Units" }.into(),
            troop: unit.troop.to_string(),
            points: regiment.points() - of_characters,
            save: regiment.final_save(),
            ward: regiment.steady_ward(),
            profiles: all().map(|own| row(own.name(), &own.unit().profile)).chain(champion).chain(others).collect(),
            has,
            command: those(&command),
            book: unit.book.clone(),
            is_a_character,
            leaders: characters.collect(),
            can: those(&can),
            spells: all().flat_map(|own| harmful_spells(own.caster())).collect(),
            doubt: is_doubtful
                .then(|| format!("Models with {} Wounds each are usually monstrous infantry.", regiment.wounds_each())),
            ignored: all().flat_map(|own| own.ignored()).map(|note| ignored_rule(note, builder, rules)).collect(),
            assumed: unit.assumed.clone(),
            breaches: unit.breaches.clone(),
            ..Self::of(&regiment.clone().into())
        }
    }
}

impl Reader {
    /// Also returns its first unit, written out.
    pub(super) fn summarise(
        &mut self,
        line: Line,
        own_rules: Option<&Source>,
    ) -> Result<(UnitSummary, UnitForm), Problem> {
        if self.rules.is_battlesystem() {
            let unit = self.troops(line, own_rules)?;
            let form = UnitForm::alone(&unit);
            return Ok((UnitSummary::of_battlesystem(&unit, &form), form));
        }
        let LineUnits { units, order } = self.read_line(line, own_rules)?;
        let of = |(builder, regiment): &(UnitBuilder, _)| -> Result<UnitSummary, Problem> {
            Ok(UnitSummary::of_warhammer(
                builder,
                regiment,
                builder.layered(&self.rules)?.as_ref().unwrap_or(&self.rules),
            ))
        };
        let mut summary = of(&units[0])?;
        for unit in &units[1..] {
            let other = of(unit)?;
            summary.points += other.points;
            summary.brings.push(if other.models > 1 { format!("{} {}", other.models, other.name) } else { other.name });
            summary.ignored.extend(other.ignored);
        }
        if let Some(order) = order {
            (summary.category, summary.is_single) = (order.category()?, order.stands_alone()?);
        }
        let (builder, regiment) = &units[0];
        let mut alone = builder.clone();
        alone.notes.extend(units[1..].iter().map(|other| takes_no_part(&other.0)));
        Ok((summary, UnitForm::written_out(&alone, regiment)))
    }
}
