//! A unit's line, in the fields that an editor has for it.

use std::{collections::BTreeMap, ops::Range};

use rankfile_kernel::{Problem, words::plain};
use rankfile_rules::Ruleset;
use rankfile_warhammer::ruleset::Stat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    notation::{BATTLESYSTEM_STATS, Clause, battlesystem, clause, harmless, number},
    text::tidy,
};

/// By the name of each characteristic.
type Stats = BTreeMap<String, String>;

/// Each field is as it was typed, and is empty if it is left to its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UnitDraft {
    /// The catalogue that it is from, if any. Its name is then that of an entry there.
    pub file: String,
    pub name: String,
    pub troop: String,
    pub models: String,
    pub wide: String,
    /// Such as `25x50`.
    pub base: String,
    /// Such as `180`, or `8 each`.
    pub points: String,
    pub profile: Stats,
    /// What it takes from its catalogue.
    pub options: Vec<String>,
    pub parts: Vec<PartDraft>,
    /// Its other clauses.
    pub has: Vec<String>,
    /// The TOML of its own weapons, rules and spells.
    pub own_rules: String,
    /// Those who start the game in it.
    pub characters: Vec<UnitDraft>,
}

/// A mount, a machine or a champion.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PartDraft {
    /// Such as `mount` or `2 beasts`.
    pub name: String,
    pub profile: Stats,
    /// Its other clauses, with commas between.
    pub has: String,
}

/// Why a draft cannot be read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FieldFault {
    /// A field of the draft, such as `models`, `profile.WS`, `has.2` or `parts.0.profile.S`.
    pub field: String,
    pub message: String,
    pub help: Option<String>,
}

impl FieldFault {
    pub(super) fn new(field: &str, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), help: None }
    }

    pub(super) fn of(field: &str, problem: &Problem) -> Self {
        Self { help: problem.hint().map(String::from), ..Self::new(field, problem.cause()) }
    }
}

/// A line, and the characters of it that each field gave.
#[derive(Default)]
pub(super) struct Written {
    pub text: String,
    fields: Vec<(Range<usize>, String)>,
}

impl Written {
    fn add(&mut self, before: &str, field: &str, text: &str) {
        self.text += before;
        let start = self.text.chars().count();
        self.text += text;
        self.fields.push((start..start + text.chars().count(), field.into()));
    }

    /// The field that a problem with the line is about.
    pub fn blame(&self, problem: &Problem) -> FieldFault {
        let field = problem.column().and_then(|column| self.fields.iter().find(|(span, _)| span.contains(&column)));
        FieldFault::of(field.map_or("name", |(_, field)| field), problem)
    }

    fn add_stats(
        &mut self,
        mut before: &'static str,
        prefix: &str,
        profile: &Stats,
        rules: &Ruleset,
    ) -> Result<(), FieldFault> {
        for stat in stats_of(rules) {
            let (field, value) =
                (format!("{prefix}profile.{stat}"), profile.get(&stat).map_or("", |value| value.trim()));
            let is_plain = rules.is_battlesystem() || value.chars().all(|c| c.is_ascii_digit() || c == '-');
            if !value.chars().all(|c| c.is_ascii_digit() || "dD+-–—".contains(c)) {
                return Err(FieldFault::new(&field, format!("{stat} is a number, a dash, or dice such as D6")));
            }
            if !value.is_empty() {
                let text = if is_plain { format!("{stat}{value}") } else { format!("{stat}({value})") };
                self.add(std::mem::replace(&mut before, " "), &field, &text);
            }
        }
        Ok(())
    }

    /// Text that must not reach outside its own clauses.
    fn add_clauses(&mut self, before: &str, field: &str, text: &str) -> Result<(), FieldFault> {
        clause::split(text).map_err(|(_, problem)| FieldFault::of(field, &problem))?;
        if !text.trim().is_empty() {
            self.add(before, field, &tidy(text));
        }
        Ok(())
    }
}

pub fn stats_of(rules: &Ruleset) -> Vec<String> {
    match rules.is_battlesystem() {
        true => BATTLESYSTEM_STATS.map(String::from).into(),
        false => Stat::ALL.map(|stat| stat.to_string()).into(),
    }
}

fn stats_in(stats: clause::Stats) -> impl Iterator<Item = (String, String)> {
    stats.into_iter().map(|(_, stat, value)| (stat.to_string(), value.map_or("-".into(), |value| value.to_string())))
}

impl PartDraft {
    fn of(whole: &str, clauses: &[&str]) -> Self {
        let mut part = Self { name: whole.split('(').next().unwrap_or_default().trim().into(), ..Self::default() };
        let mut has = vec![];
        for &text in clauses {
            match clause::read(text) {
                Ok(Clause::Stats(stats)) => part.profile.extend(stats_in(stats)),
                _ => has.push(text),
            }
        }
        Self { has: has.join(", "), ..part }
    }
}

impl UnitDraft {
    /// Puts a clause in its field. A character is not one for this.
    pub(super) fn add(&mut self, text: &str) {
        if battlesystem::is_a_profile(text) {
            return self.profile.extend(battlesystem::stats_in(text));
        }
        match clause::read(text) {
            Ok(Clause::Models(models)) => self.models = models.to_string(),
            Ok(Clause::Wide(wide)) => self.wide = wide.to_string(),
            Ok(Clause::Base(base)) => self.base = format!("{}x{}", base.width, base.depth),
            Ok(Clause::Points(points)) => self.points = number::write(points),
            Ok(Clause::PointsEach(each)) => self.points = format!("{} each", number::write(each)),
            Ok(Clause::Troop(troop)) if !self.profile.contains_key("AR") => self.troop = troop.to_string(),
            Ok(Clause::Stats(stats)) => self.profile.extend(stats_in(stats)),
            Ok(Clause::Options(picks)) => self.options.extend(picks.iter().map(ToString::to_string)),
            Ok(Clause::Mount(_, inside) | Clause::Machine(_, inside) | Clause::Champion(inside)) => {
                let part = PartDraft::of(text, &inside);
                self.parts.retain(|other| plain(&other.name) != plain(&part.name));
                self.parts.push(part);
            }
            _ if self.has.iter().any(|old| old == text) && plain(text) != plain("dispel scroll") => {}
            _ => self.has.push(text.into()),
        }
    }

    /// Without its characters.
    pub(super) fn write_alone(&self, rules: &Ruleset) -> Result<Written, FieldFault> {
        let mut line = Written::default();
        match (self.file.as_str(), harmless(&self.name, &[',', '#'])) {
            (_, name) if name.is_empty() => return Err(FieldFault::new("name", "it needs a name")),
            ("", name) => line.add("", "name", &name),
            (file, name) => {
                line.add("", "file", file);
                line.add("#", "name", &name);
            }
        }
        line.add_clauses(", ", "troop", &self.troop)?;
        for (field, value, noun) in
            [("models", &self.models, "the number of models"), ("wide", &self.wide, "the width")]
        {
            match value.trim() {
                "" => {}
                value if value.bytes().all(|byte| byte.is_ascii_digit()) => {
                    line.add(", ", field, &format!("{value} {field}"))
                }
                _ => return Err(FieldFault::new(field, format!("{noun} is a whole number"))),
            }
        }
        let base = self.base.trim().trim_end_matches("mm");
        let points = self.points.trim().split_once(' ').unwrap_or((self.points.trim(), ""));
        for (field, value, text, form) in [
            ("base", base, format!("{base}mm"), "a base is its width and depth in millimetres, such as 25x50"),
            (
                "points",
                points.0,
                format!("{} points {}", points.0, points.1),
                "points are a number, such as 180 or 6 each",
            ),
        ] {
            match clause::read_counted(&text) {
                _ if value.is_empty() => {}
                Ok(Some(Clause::Base(_) | Clause::Points(_) | Clause::PointsEach(_))) => {
                    line.add(", ", field, text.trim())
                }
                _ => return Err(FieldFault::new(field, form)),
            }
        }
        line.add_stats(", ", "", &self.profile, rules)?;
        if !self.options.is_empty() {
            line.add_clauses(", ", "options", &format!("options ({})", self.options.join("; ")))?;
        }
        for (place, part) in self.parts.iter().enumerate() {
            line.add(", ", &format!("parts.{place}"), &format!("{} (", harmless(&part.name, &[',', '(', ')'])));
            line.add_stats("", &format!("parts.{place}."), &part.profile, rules)?;
            let before = if line.text.ends_with('(') { "" } else { ", " };
            line.add_clauses(before, &format!("parts.{place}.has"), &part.has)?;
            line.text.push(')');
        }
        for (place, text) in self.has.iter().enumerate() {
            line.add_clauses(", ", &format!("has.{place}"), text)?;
        }
        Ok(line)
    }

    pub(super) fn write(&self, rules: &Ruleset) -> Result<Written, FieldFault> {
        let mut line = self.write_alone(rules)?;
        for character in &self.characters {
            let own = character.write(rules).map_err(|fault| FieldFault { field: "characters".into(), ..fault })?;
            line.add(", ", "characters", &format!("with ({})", own.text));
        }
        Ok(line)
    }

    pub(super) fn is_only_a_name(&self) -> bool {
        self.file.is_empty() && self.profile.len() <= 3
    }

    /// Itself, and then its characters.
    pub(super) fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.characters)
    }
}
