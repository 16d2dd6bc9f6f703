//! The rules of either game.

use rankfile_warhammer::ruleset::{Action, MisfireChart, Trigger};
use std::{collections::BTreeSet, ops::Deref, sync::Arc};

use rankfile_battlesystem::{self as battlesystem, AttackDice, Gear};
use rankfile_kernel::{
    Problem, Source,
    ruleset::{
        self as shared, Basis, CoreFile, Difference, Layer, Recipe, RuleId, RuleText, SpellFile, Tables, TroopType,
        lay_each,
    },
    words::{closest, plain},
};
use rankfile_warhammer::ruleset::{
    self as warhammer, Carried, Chart, Effect, Item, Miscast, Mystery, Seat, TroopRules,
};

/// It has the methods of the part that every game shares, such as `name` and `options`.
#[derive(Clone, Debug)]
pub struct Ruleset(GameRules);

#[derive(Clone, Debug)]
pub enum GameRules {
    Warhammer(Arc<warhammer::Ruleset>),
    Battlesystem(Arc<battlesystem::Ruleset>),
}

impl Deref for Ruleset {
    type Target = shared::Ruleset;

    fn deref(&self) -> &shared::Ruleset {
        match &self.0 {
            GameRules::Warhammer(rules) => rules,
            GameRules::Battlesystem(rules) => rules,
        }
    }
}

/// The tables of both games, for the one schema that their files share.
#[derive(Clone, Default)]
pub struct AllTables;

/// A spell as the file of either game may state it.
pub type AnySpellFile = SpellFile<AllTables>;

impl Tables for AllTables {
    const CORE: Option<CoreFile> = None;

    type Item = Item;
    type Troop = TroopRules;
    type Gear = Gear;
    type Chart = Chart;
    type Misfires = MisfireChart;
    type Miscast = Miscast;
    type Mystery = Mystery;
    type Effect = Effect;
    type Trigger = Trigger;
    type Action = Action;
    type Special = Carried;
    type AttackDice = AttackDice;
    type Book = warhammer::Book;
}

impl Ruleset {
    pub const BUILT_IN: [&str; 4] = ["bonepile", "8th", "4th", "battlesystem"];
    pub const DEFAULT: &str = "bonepile";
    /// What the editions of Warhammer extend.
    pub const CORE: &str = warhammer::Ruleset::CORE;

    pub fn built_in(name: &str) -> Result<Arc<Self>, Problem> {
        let rules = match name.trim().to_lowercase().as_str() {
            battlesystem::Ruleset::NAME => Some(GameRules::Battlesystem(battlesystem::Ruleset::built_in())),
            name => warhammer::Ruleset::built_in(name).map(GameRules::Warhammer),
        };
        rules.map(|rules| Arc::new(Self(rules))).ok_or_else(|| {
            Problem::new(format!("there is no ruleset `{name}`")).with_help(format!(
                "choose {}, or a .toml file of house rules. A new edition extends {}",
                Self::BUILT_IN.join(", "),
                Self::CORE
            ))
        })
    }

    pub fn of_its_game(&self) -> &GameRules {
        &self.0
    }

    /// `None` if they are the rules of another game.
    pub fn warhammer(&self) -> Option<&Arc<warhammer::Ruleset>> {
        if let GameRules::Warhammer(rules) = &self.0 { Some(rules) } else { None }
    }

    /// `None` if they are the rules of another game.
    pub fn battlesystem(&self) -> Option<&Arc<battlesystem::Ruleset>> {
        if let GameRules::Battlesystem(rules) = &self.0 { Some(rules) } else { None }
    }

    /// As in the first release. [`Self::of_its_game`] also gives the game's own tables.
    pub fn is_battlesystem(&self) -> bool {
        self.battlesystem().is_some()
    }

    /// These rules with a file of house rules laid over them.
    pub fn with_house_rules(&self, source: Source) -> Result<Arc<Self>, Problem> {
        Ok(Arc::new(Self(match &self.0 {
            GameRules::Warhammer(rules) => GameRules::Warhammer(rules.with_house_rules(source)?),
            GameRules::Battlesystem(rules) => GameRules::Battlesystem(rules.with_house_rules(source)?),
        })))
    }

    /// With a file that was taken before. An effect in it that can never hold is let be, so that a saved game opens.
    pub fn with_stored_rules(&self, source: Source) -> Result<Arc<Self>, Problem> {
        match &self.0 {
            GameRules::Warhammer(rules) => Ok(Arc::new(Self(GameRules::Warhammer(rules.with_stored_rules(source)?)))),
            GameRules::Battlesystem(_) => self.with_house_rules(source),
        }
    }

    /// With the layers that a unit's army defines. `None` if there are none.
    pub fn with_own_rules(&self, layers: &[Source]) -> Result<Option<Arc<Self>>, Problem> {
        lay_each(self, layers, Self::with_stored_rules)
    }

    /// With a unit's book, and then the layers that its army defines. `None` if it has neither.
    pub fn for_a_unit(&self, book: Option<&str>, layers: &[Source]) -> Result<Option<Arc<Self>>, Problem> {
        match &self.0 {
            GameRules::Warhammer(rules) => {
                Ok(rules.for_a_unit(book, layers)?.map(|rules| Arc::new(Self(GameRules::Warhammer(rules)))))
            }
            GameRules::Battlesystem(_) => self.with_own_rules(layers),
        }
    }

    /// The names of the army books that can be laid over these rules.
    pub fn books(&self) -> Vec<String> {
        self.warhammer().map_or(vec![], |rules| rules.books())
    }

    /// The entries of those of its books that pass a test of their names.
    #[doc(hidden)]
    pub fn texts_of_books(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<RuleText> {
        let books = self.books().into_iter().filter(|book| is_wanted(book));
        books.filter_map(|book| self.warhammer()?.texts_of_book(&book).ok()).flatten().collect()
    }

    pub fn from_recipe(recipe: &Recipe) -> Result<Arc<Self>, Problem> {
        let base = Self::built_in(&recipe.built_in)?;
        Ok(base.with_own_rules(&recipe.house_rules)?.unwrap_or(base))
    }

    /// The JSON Schema of a file of house rules.
    #[doc(hidden)]
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Layer<AllTables>)
    }

    /// Checks the `[spells]` of a file that holds other things too, so that a fault is pointed at where it stands.
    pub fn check_spells_in(&self, source: &Source) -> Result<(), Problem> {
        match &self.0 {
            GameRules::Warhammer(rules) => rules.check_spells_in(source),
            GameRules::Battlesystem(rules) => rules.check_spells_in(source),
        }
    }

    /// Battlesystem has none.
    pub fn troop_types(&self) -> impl Iterator<Item = TroopType> {
        self.warhammer().into_iter().flat_map(|rules| rules.troop_types())
    }

    pub fn troop(&self, troop: TroopType) -> Option<&TroopRules> {
        self.warhammer()?.troop(troop)
    }

    /// The weapons, armour, special rules and magic items of Warhammer.
    pub fn items(&self) -> &[Arc<Item>] {
        self.warhammer().map_or(&[], |rules| rules.items())
    }

    pub fn item(&self, name: &str, seat: Seat) -> Option<&Item> {
        self.warhammer()?.item(name, seat)
    }

    /// Whether an army's book states an item, or says that its game means the same by it as the ruleset does.
    pub fn is_vouched_for(&self, item: &Item) -> bool {
        self.warhammer().is_some_and(|rules| rules.is_vouched_for(item))
    }

    /// The item that these rules mean by a name, and its effects with any value filled in.
    pub fn effects_of(&self, carried: &Carried, seat: Seat) -> Result<(&Item, Vec<Effect>), Problem> {
        let rules =
            self.warhammer().ok_or_else(|| Problem::new(format!("`{carried}` is no part of {}", self.name())))?;
        carried.resolve(rules, seat)
    }

    /// Whether a user's file defines the weapon, armour or rule of that name.
    #[doc(hidden)]
    pub fn is_the_users_own(&self, name: &str) -> bool {
        match &self.0 {
            GameRules::Warhammer(rules) => {
                rules.item(name, Seat::OnFoot).is_some_and(|item| rules.is_the_users_own(&item.id))
            }
            GameRules::Battlesystem(rules) => {
                rules.gear_named(name).is_some_and(|gear| gear.id.layer() != battlesystem::Ruleset::NAME)
            }
        }
    }

    /// The texts of the files that it is made of, from the last laid to the first. `book` is one more built-in layer.
    #[doc(hidden)]
    pub fn files(&self, book: Option<&str>) -> Vec<String> {
        let built_in = match self.recipe().built_in.as_str() {
            _ if self.is_battlesystem() => vec![],
            "bonepile" => vec!["bonepile", "8th", Self::CORE],
            name => vec![name, Self::CORE],
        };
        let built_in = book.into_iter().chain(built_in).filter_map(warhammer::Ruleset::built_in_text);
        let own = self.recipe().house_rules.iter().rev().map(|source| source.text.clone());
        own.chain(built_in).chain(self.is_battlesystem().then(|| battlesystem::Ruleset::TEXT.into())).collect()
    }

    /// The gear of Battlesystem.
    pub fn gear_named(&self, name: &str) -> Option<&Gear> {
        self.battlesystem()?.gear_named(name)
    }

    /// What a commander adds to the morale of those near him, in Battlesystem.
    pub fn charisma_modifier(&self, charisma: u8) -> i32 {
        self.battlesystem().map_or(0, |rules| rules.charisma_modifier(charisma))
    }

    /// Every rule, in the order of a game.
    pub fn texts(&self) -> Vec<RuleText> {
        match &self.0 {
            GameRules::Warhammer(rules) => rules.texts(),
            GameRules::Battlesystem(rules) => rules.texts(),
        }
    }

    /// Those of some rules that are recalled and not checked, in order and each once.
    pub fn recalled_among(&self, used: impl IntoIterator<Item = RuleId>) -> Vec<RuleId> {
        let used: BTreeSet<RuleId> = used.into_iter().collect();
        self.warhammer()
            .map_or_else(|| self.texts(), |rules| rules.texts_where(&|id| used.contains(id)))
            .into_iter()
            .chain(self.texts_of_books(|book| used.iter().any(|id| id.layer() == book)))
            .filter(|text| text.basis == Basis::Recalled && used.contains(&text.id))
            .map(|text| text.id)
            .collect()
    }

    /// The rule with this id, or else those that hold every word, with matches in the name first.
    pub fn look_up(&self, query: &str) -> Result<Vec<RuleText>, Problem> {
        let query = query.trim();
        let mut texts = self.texts();
        // An id needs no book but its own.
        let is_an_id = query.contains('.') && !query.contains(' ');
        texts.extend(self.texts_of_books(|book| !query.is_empty() && (!is_an_id || query.starts_with(book))));
        // The id of a rule that another ruleset states, as in an old log, finds that ruleset's wording.
        let elsewhere = query.split_once('.').and_then(|(ruleset, _)| Self::built_in(ruleset).ok());
        let stated = texts.iter().cloned().chain(elsewhere.iter().flat_map(|rules| rules.texts()));
        if let Some(text) = stated.into_iter().find(|text| text.id.as_str().eq_ignore_ascii_case(query)) {
            return Ok(vec![text]);
        }
        let key = |id: &str| id.split_once('.').map(|(_, key)| key.to_lowercase());
        let is_named =
            |text: &&RuleText| key(text.id.as_str()).is_some_and(|text| text == query || Some(text) == key(query));
        if let Some(text) = texts.iter().find(is_named) {
            return Ok(vec![text.clone()]);
        }
        let words = plain(query);
        let holds_all = |text: &str| {
            let text = plain(text);
            words.split_whitespace().all(|word| text.split(' ').any(|text| text.starts_with(word)))
        };
        let (mut found, mut mentions): (Vec<_>, Vec<_>) = texts
            .iter()
            .filter(|text| holds_all(&format!("{} {} {}", text.id, text.name, text.summary)))
            .cloned()
            .partition(|text| holds_all(&format!("{} {}", text.id, text.name)));
        found.sort_by_key(|text| !holds_all(&text.name));
        found.append(&mut mentions);
        if found.is_empty() {
            let guess = closest(query, texts.iter().flat_map(|text| text.name.split([',', ':']).map(str::trim)));
            let help =
                guess.map_or("`rankfile rules` lists them all".into(), |guess| format!("did you mean `{guess}`?"));
            return Err(Problem::new(format!("no rule of {} matches `{query}`", self.name())).with_help(help));
        }
        Ok(found)
    }

    fn charts(&self) -> Vec<(&'static str, String)> {
        match &self.0 {
            GameRules::Warhammer(rules) => rules.charts(),
            GameRules::Battlesystem(rules) => rules.charts(),
        }
    }

    /// A rule differs if one ruleset lacks it, words it otherwise, or states it again.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let [ours, theirs] = [self, other].map(Self::charts);
        let differing = ours.iter().chain(&theirs).filter(|chart| ours.contains(chart) != theirs.contains(chart));
        let mut charts = vec![];
        differing.for_each(|&(name, _)| charts.extend((!charts.contains(&name)).then_some(name)));
        self.differences_given(other, &charts, &[self, other].map(Self::texts))
    }

    /// These rules with just one of the other's in place of their own. `None` if the two are of different editions,
    /// whose rules do not mix, or if it is only a rule's wording.
    pub fn with_one_rule_of(&self, other: &Self, key: &str) -> Option<Arc<Self>> {
        let rules = match &self.0 {
            _ if !self.is_of_one_edition_with(other) => return None,
            GameRules::Warhammer(rules) => GameRules::Warhammer(rules.with_one_rule_of(other.warhammer()?, key)?),
            GameRules::Battlesystem(rules) => {
                GameRules::Battlesystem(rules.with_one_rule_of(other.battlesystem()?, key)?)
            }
        };
        Some(Arc::new(Self(rules)))
    }
}

#[cfg(test)]
mod tests {
    use rankfile_kernel::ruleset::Rule;

    use super::*;

    fn all() -> [Arc<Ruleset>; 4] {
        Ruleset::BUILT_IN.map(|name| Ruleset::built_in(name).unwrap())
    }

    #[test]
    fn the_built_in_rules_word_every_rule_and_fill_every_number() {
        assert!(Rule::ALL.iter().all(|&rule| all().iter().any(|rules| rules.lists(rule))));
        for rules in all().into_iter().chain(Ruleset::built_in(Ruleset::CORE)) {
            for text in rules.texts() {
                assert!(!text.summary.contains('{') && !text.summary.starts_with("Defined by"), "{text:?}");
            }
        }
    }

    #[test]
    fn every_option_belongs_to_an_edition() {
        let options = serde_json::to_value(all()[0].options()).unwrap();
        assert!(options.as_object().unwrap().keys().all(|name| all().iter().any(|rules| rules.states(name))));
    }
}
