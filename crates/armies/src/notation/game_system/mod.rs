//! What is particular to a game system's files. It is all in `data/systems.toml`.

mod pattern;

use std::{collections::BTreeMap, sync::LazyLock};

use rankfile_kernel::{
    Problem,
    ruleset::TroopType,
    words::{closest, plain, slug},
};
use rankfile_roster::{Cost, Profile};
use rankfile_rules::Ruleset;
use rankfile_warhammer::ruleset::Stat;
use serde::Deserialize;
use toml::{Table, Value};

use self::pattern::{Glossary, Patterns};
use crate::text::name_of;

static DATA: LazyLock<Data> = LazyLock::new(|| {
    Data::read(include_str!("../../../data/systems.toml"))
        .unwrap_or_else(|error| unreachable!("the tests load it: {error}"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    other_games: Patterns,
    other_game_ids: BTreeMap<String, String>,
    game_ids: BTreeMap<String, String>,
    systems: Vec<System>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct System {
    pub title: String,
    known_by: Patterns,
    rulesets: Vec<String>,
    points: Vec<String>,
    pub characters: Patterns,
    pub champions: Patterns,
    pub standards: Patterns,
    pub musicians: Patterns,
    pub not_command: Patterns,
    pub command_groups: Patterns,
    pub mounts: Patterns,
    pub handlers: Patterns,
    pub separate_units: Patterns,
    pub single_models: Patterns,
    pub magic_items: Patterns,
    pub banners: Patterns,
    pub barded: Patterns,
    pub mount_armour: Patterns,
    pub charts: Patterns,
    pub spells: Patterns,
    pub reference_rules: Patterns,
    catalogue_suffixes: Vec<String>,
    pub min_promotion_points: f64,
    pub monster_wounds: u8,
    pub usual_crew: u32,
    pub usual_team: u32,
    pub has_own_rules: bool,
    books: Glossary,
    book_suffix: String,
    common_book: Option<String>,
    pub gives_troop_types: bool,
    pub saves_count_options: bool,
    pub never_general: Patterns,
    pub always_general: Patterns,
    pub final_save: Patterns,
    pub filler: Vec<String>,
    pub first_round_strength: Patterns,
    pub unusual_shots: Patterns,
    columns: BTreeMap<Column, Vec<String>>,
    troop_types: Glossary,
    pub names: Glossary,
    pub saves: Glossary,
    pub worn: WornNames,
    pub no_effect: Glossary,
    pub blanks: Blanks,
    pub kindreds: Glossary,
    pub kindred_marks: Glossary,
    pub abbreviations: BTreeMap<String, String>,
    pub army_sizes: Vec<ArmySize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    Type,
    Save,
    Ward,
    MagicResistance,
    Base,
    Range,
    ShortRange,
    Shots,
    Value,
    Unused,
    #[serde(untagged)]
    Stat(Stat),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WornNames {
    pub arm: Patterns,
    pub mount: Patterns,
    pub over: Patterns,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blanks {
    pub usual: BTreeMap<Stat, u8>,
    /// For monsters and chariots.
    pub large: BTreeMap<Stat, u8>,
}

/// An option of the whole army, which a list of so many points has.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArmySize {
    pub from: f64,
    pub option: String,
}

/// Lists and tables add up, and any other value replaces the one beneath.
fn merge(beneath: &mut Table, over: Table) {
    for (key, value) in over {
        match (beneath.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (Some(Value::Array(old)), Value::Array(new)) => old.extend(new),
            (_, value) => _ = beneath.insert(key, value),
        }
    }
}

impl Data {
    fn read(text: &str) -> Result<Self, toml::de::Error> {
        let mut data: Table = text.parse()?;
        let common: Table = data.remove("common").unwrap_or(Table::new().into()).try_into()?;
        let systems = data.get_mut("systems").and_then(Value::as_array_mut).into_iter().flatten();
        for system in systems.filter_map(Value::as_table_mut) {
            let differences = std::mem::replace(system, common.clone());
            merge(system, differences);
        }
        data.try_into()
    }
}

/// The refusal of a file that is for another game. `what` is "roster" or "catalogue".
pub fn of_another_game(what: &str, game: &str) -> Problem {
    Problem::new(format!("this is a {what} for {}, which rankfile does not play", name_of(game)))
        .with_help("it reads those of Warhammer Fantasy, 8th and 4th edition, and of the Warhammer Armies Project")
}

/// The name of the game that a file is for, if its game system's id or any of its names show it to be another.
pub fn other_game<'a>(system_id: &str, names: &[&'a str]) -> Option<&'a str> {
    let by_id = DATA.other_game_ids.get(system_id).map(String::as_str);
    names.iter().copied().find(|name| DATA.other_games.fit(name)).or(by_id)
}

/// The name of one of our games' systems, so that a catalogue that lacks it can ask for it.
pub fn system_with_the_id(id: &str) -> Option<&'static str> {
    DATA.game_ids.get(id).map(String::as_str)
}

impl System {
    /// `None` if no system goes by that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let known = DATA.systems.iter().find(|system| system.known_by.fit(name));
        known.or(name.trim().is_empty().then(Self::general))
    }

    /// The one for files that do not say what they are for.
    pub fn general() -> &'static Self {
        &DATA.systems[DATA.systems.len() - 1]
    }

    pub fn suits(&self, rules: &Ruleset) -> bool {
        self.is_for(&rules.recipe().built_in)
    }

    pub fn is_for(&self, built_in: &str) -> bool {
        self.rulesets.iter().any(|name| name == built_in)
    }

    pub fn is_points(&self, cost: &Cost) -> bool {
        self.points.iter().any(|name| name.eq_ignore_ascii_case(cost.name.trim()))
    }

    pub fn points(&self, costs: &[Cost]) -> Option<f64> {
        costs.iter().find(|cost| self.is_points(cost)).map(|cost| cost.value)
    }

    pub fn column(&self, heading: &str) -> Option<Column> {
        let has_it = |names: &[String]| names.iter().any(|name| name.eq_ignore_ascii_case(heading.trim()));
        self.columns.iter().find(|(_, names)| has_it(names)).map(|(&column, _)| column)
    }

    /// A weapon has a Strength too, and a war machine's has Wounds, but only a model has most of the nine.
    pub fn is_a_model(&self, profile: &Profile) -> bool {
        let is_a_stat = |(heading, _): &&(String, String)| matches!(self.column(heading), Some(Column::Stat(_)));
        profile.characteristics.len() >= 6 && profile.characteristics.iter().filter(is_a_stat).count() >= 6
    }

    /// Catalogues are typed by hand: "Cavarly (Special Character)", "Monsterous Beast".
    pub fn troop_type(&self, written: &str) -> Option<TroopType> {
        let written = written.split(['(', ',']).next().unwrap_or_default().trim();
        let written = self.troop_types.get(written).unwrap_or(written);
        let is_a_slip =
            |guess: &&str| guess.len().abs_diff(written.len()) <= 1 && plain(guess).get(..2) == plain(written).get(..2);
        TroopType::named(written)
            .or_else(|| TroopType::named(closest(written, TroopType::NAMES.map(|(_, name)| name)).filter(is_a_slip)?))
    }

    /// The same for a category, whose name is seldom a troop type and so must be spelt right.
    pub fn troop_category(&self, category: &str) -> Option<TroopType> {
        TroopType::named(self.troop_types.get(category).unwrap_or(category))
    }

    /// What the book of an army would be called, whether or not there is one.
    fn book_name(&self, army: &str) -> String {
        let own = || slug(&self.kindred_of(army).unwrap_or_default());
        self.books.get(army).map_or_else(own, String::from) + &self.book_suffix
    }

    /// The book for one of its catalogues: the army's own, or else the one that all its armies share.
    pub fn book_of(&self, catalogue: &str, rules: &Ruleset) -> Option<String> {
        let books = Some(rules.books()).filter(|_| self.suits(rules) || self.common_book.is_some())?;
        [self.book_name(catalogue)].into_iter().chain(self.common_book.clone()).find(|book| books.contains(book))
    }

    /// The book that a line means by `book (Skaven)` or `book (Empire WAP)`. These rules may have no such book.
    pub fn book_meant(typed: &str, rules: &Ruleset) -> String {
        let of_the_rules = || DATA.systems.iter().find(|system| !system.has_own_rules && system.suits(rules));
        let system = Self::named(typed).or_else(of_the_rules);
        let found = system.and_then(|system| system.book_of(typed, rules));
        Some(slug(typed)).filter(|name| rules.books().contains(name)).or(found).unwrap_or(slug(typed))
    }

    /// The army that a catalogue is for: the Dwarfs of "Dwarfs - Army Book (2014)".
    pub fn kindred_of(&self, catalogue: &str) -> Option<String> {
        let name = catalogue.split(" - ").next()?.split(['(', ',']).next()?;
        let is_a_name = |word: &&str| {
            !word.starts_with(|c: char| c.is_ascii_digit())
                && !self.catalogue_suffixes.iter().any(|suffix| suffix == word)
        };
        let name = name_of(&name.split_whitespace().filter(is_a_name).collect::<Vec<_>>().join(" ").replace(')', ""));
        self.kindreds.get(&name).map(String::from).or(Some(name)).filter(|name| !name.is_empty())
    }
}
