//! An army's book: its abilities, laid over a ruleset for that army's units alone, and the facts that catalogues lack.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use rankfile_kernel::{
    Problem, Source,
    ruleset::{Basis, RuleId, RuleText, Spell, TroopType},
    words::{closest, plain, slug},
};
use rankfile_table::Base;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Carried, Item, Profile, Ruleset, Seat, abilities::at_key};

/// How many books may include one another in a chain.
const MAX_INCLUDES: u8 = 4;

#[derive(rust_embed::Embed)]
#[folder = "data/books"]
struct BuiltIn;

/// Names are those of profiles or of units, whatever their case or number.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Book {
    /// The book that the file adds to, or begins.
    pub name: String,
    /// The kindred of its units.
    pub army: Option<String>,
    /// The books that it is laid over.
    includes: Vec<String>,
    /// The address of the texts that its `checked` entries were taken from, unless `[sources]` has another.
    source: Option<String>,
    /// The ruleset's own items and rules that its game has too, with the same meaning.
    same: Vec<String>,
    /// The rules that all its units have.
    everyone: Vec<String>,
    /// By a rule: those who have it though their catalogue does not say so.
    rules: BTreeMap<String, Vec<String>>,
    /// By a size in millimetres, as in "25x50".
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    bases: BTreeMap<Size, Vec<String>>,
    /// These two are for profiles that give none.
    types: BTreeMap<TroopType, Vec<String>>,
    corrections: BTreeMap<String, Correction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Size([u16; 2]);

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let side = |side: &str| side.trim().parse().ok().filter(|side| (10..=300).contains(side));
        let sides = text.trim_end_matches("mm").split_once(['x', '×']);
        let size = sides.and_then(|(width, depth)| Some(Self([side(width)?, side(depth)?])));
        size.ok_or(format!("`{text}` is no base: write its width and depth, each from 10 to 300 mm, like \"25x50\""))
    }
}

/// What a catalogue has wrong about one profile or unit.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// The characteristics that it should have.
    #[serde(default)]
    pub profile: Profile,
    #[serde(rename = "type")]
    pub troop: Option<TroopType>,
    /// How many of it one chariot, machine or monster has.
    pub count: Option<std::num::NonZeroU8>,
    /// The rules or gear that it should not have.
    #[serde(default)]
    pub without: Vec<String>,
    /// What the user is told.
    pub why: String,
}

/// What a ruleset knows of books.
#[derive(Clone, Debug, Default)]
pub(super) struct Shelf {
    /// Those that are laid over it, from first to last.
    pub open: Vec<Arc<Book>>,
    /// The user's files that add to a book, each with that book's name.
    pub additions: Vec<(String, Source)>,
    /// The names of the user's other files, whose definitions outrank any book's.
    pub own_layers: Vec<String>,
    laid: Laid,
}

/// The ruleset with each book that has been asked for. A copy is empty, since it is about to be changed.
#[derive(Debug, Default)]
struct Laid(Mutex<BTreeMap<String, Arc<Ruleset>>>);

impl Clone for Laid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What must be read of a file before it is laid.
#[derive(Deserialize)]
struct Head {
    extends: Option<String>,
    book: Option<Book>,
}

/// The book that a user's file is for, if it is for one.
pub(super) fn book_of(source: &Source) -> Result<Option<String>, Problem> {
    let book = source.text.contains("book").then(|| source.toml::<Head>()).transpose()?.and_then(|head| head.book);
    match book.map(|book| slug(&book.name)) {
        Some(name) if name.is_empty() => Err(Problem::new("its `[book]` has no `name`")
            .with_help("add one, such as name = \"skaven\"")
            .in_file(&source.name)),
        // "Dwarves" is the book of the Dwarfs, and not a new one.
        name => Ok(name.map(|name| built_in_names().find(|known| plain(known) == plain(&name)).unwrap_or(name))),
    }
}

fn built_in_names() -> impl Iterator<Item = String> {
    BuiltIn::iter().filter_map(|file| Some(file.strip_suffix(".toml")?.to_owned()))
}

fn built_in(name: &str) -> Option<Source> {
    let file = BuiltIn::get(&format!("{}.toml", slug(name)))?;
    Some(Source::new(format!("{name}.toml"), String::from_utf8_lossy(&file.data)))
}

fn is_among(name: &str, names: &[String]) -> bool {
    let name = plain(name);
    names.iter().any(|known| plain(known) == name)
}

impl Ruleset {
    /// Those of 4th edition end in `-4th`. Any other is for 8th edition and the rulesets built on it.
    fn suits(&self, book: &str) -> bool {
        match self.recipe().built_in.as_str() {
            "4th" => book.ends_with("-4th"),
            edition => edition != Self::CORE && !book.ends_with("-4th"),
        }
    }

    /// The names of the books that can be laid over these rules.
    pub fn books(&self) -> Vec<String> {
        let own = self.shelf.additions.iter().map(|(name, _)| name.clone());
        let mut names: Vec<String> = built_in_names().filter(|name| self.suits(name)).chain(own).collect();
        names.sort();
        names.dedup();
        names
    }

    /// These rules as they are for one army. Each book is read once, and only when it is first wanted.
    pub fn with_book(&self, name: &str) -> Result<Arc<Self>, Problem> {
        if let Some(laid) = self.shelf.laid.0.lock().ok().and_then(|laid| laid.get(name).cloned()) {
            return Ok(laid);
        }
        let books = self.books();
        if !books.iter().any(|book| book == name) {
            let guess = closest(name, books.iter().map(String::as_str));
            let help = guess.map_or(format!("it has {}", books.join(", ")), |guess| format!("did you mean `{guess}`?"));
            return Err(Problem::new(format!("{} has no book `{name}`", self.name())).with_help(help));
        }
        let mut rules = self.clone();
        rules.lay_a_book(name, 0)?;
        rules.restore_the_users_own(self);
        for (_, source) in self.shelf.additions.iter().filter(|(book, _)| book == name) {
            rules.lay_with_its_includes(source, 0)?;
        }
        let rules = Arc::new(rules);
        self.shelf.laid.0.lock().ok().map(|mut laid| laid.insert(name.into(), rules.clone()));
        Ok(rules)
    }

    /// With a unit's book, and then the layers that its army defines. `None` if it has neither.
    pub fn for_a_unit(&self, book: Option<&str>, layers: &[Source]) -> Result<Option<Arc<Self>>, Problem> {
        let with_book = book.map(|book| self.with_book(book)).transpose()?;
        Ok(with_book.as_deref().unwrap_or(self).with_own_rules(layers)?.or(with_book))
    }

    fn lay_a_book(&mut self, name: &str, depth: u8) -> Result<(), Problem> {
        match built_in(name).filter(|_| self.suits(name) && self.shelf.open.iter().all(|open| open.name != name)) {
            Some(source) => self.lay_with_its_includes(&source, depth),
            None => Ok(()),
        }
    }

    fn lay_with_its_includes(&mut self, source: &Source, depth: u8) -> Result<(), Problem> {
        let Head { extends, book } = source.toml()?;
        if depth > MAX_INCLUDES || extends.is_some_and(|base| base.trim().eq_ignore_ascii_case(Self::CORE)) {
            return Err(
                Problem::new("a book extends a whole edition, and includes no circle of books").in_file(&source.name)
            );
        }
        for name in book.iter().flat_map(|book| &book.includes) {
            if built_in(name).is_none() {
                return Err(
                    Problem::new(format!("there is no built-in book `{name}` to include")).in_file(&source.name)
                );
            }
            self.lay_a_book(name, depth + 1)?;
        }
        self.lay(source)?;
        for name in book.iter().flat_map(|book| book.everyone.iter().chain(book.rules.keys()).chain(&book.same)) {
            if name.parse::<Carried>().ok().and_then(|rule| self.item(&rule.name, Seat::OnFoot)).is_none() {
                return Err(at_key(source, name)(Problem::new(format!("there is no rule `{name}`"))));
            }
        }
        // A lore that a book states takes the place of the whole of any other of its name.
        let (layer, own) = (self.name().to_owned(), self.shelf.own_layers.clone());
        let is_new = |spell: &Spell| spell.id.layer() == layer;
        let signatures = self.spells().iter().filter(|spell| is_new(spell) && spell.number == Some(0));
        let lores: Vec<_> = signatures.map(|spell| spell.lore.clone()).collect();
        self.shared_mut().remove_spells(|spell| {
            lores.contains(&spell.lore) && !is_new(spell) && own.iter().all(|layer| layer != spell.id.layer())
        });
        Ok(())
    }

    fn restore_the_users_own(&mut self, before: &Self) {
        let is_own = |id: &RuleId| before.is_the_users_own(id);
        for (place, item) in before.items.iter().enumerate().filter(|(_, item)| is_own(&item.id)) {
            self.items[place] = item.clone();
            self.index(place);
        }
        for spell in before.spells().iter().filter(|spell| is_own(&spell.id)) {
            self.shared_mut().add_spell(Spell::clone(spell));
        }
        let lores = before.lores.iter().filter(|(_, lore)| is_own(&lore.item.id));
        self.lores.extend(lores.map(|(name, lore)| (name.clone(), lore.clone())));
    }

    /// Whether a rule is one of a user's files.
    pub fn is_the_users_own(&self, id: &RuleId) -> bool {
        self.shelf.own_layers.iter().any(|layer| layer == id.layer())
    }

    /// The file of a built-in book, or of a built-in ruleset without those that it extends.
    pub fn built_in_text(layer: &str) -> Option<String> {
        let texts = [
            (Self::CORE, super::CORE_TEXT),
            ("8th", super::EIGHTH_TEXT),
            ("4th", super::FOURTH_TEXT),
            ("bonepile", super::BONEPILE_TEXT),
        ];
        let text = texts.into_iter().find(|(name, _)| *name == layer).map(|(_, text)| text.to_owned());
        text.or_else(|| Some(built_in(layer)?.text))
    }

    /// The entries of one book, without those of the ruleset or of the books that it includes.
    pub fn texts_of_book(&self, name: &str) -> Result<Vec<RuleText>, Problem> {
        let rules = self.with_book(name)?;
        let book = rules.shelf.open.iter().find(|book| book.name == name);
        let usual = |text: &RuleText| book?.source.clone().filter(|_| text.basis == Basis::Checked);
        let is_its = |text: &RuleText| text.id.layer() == name || text.id.layer() == rules.name();
        let texts = rules.texts().into_iter().filter(is_its);
        Ok(texts.map(|text| RuleText { source: text.source.clone().or_else(|| usual(&text)), ..text }).collect())
    }

    /// Those that are laid over it, the last first.
    fn open_books(&self) -> impl Iterator<Item = &Book> {
        self.shelf.open.iter().rev().map(|book| &**book)
    }

    /// The kindred of the army whose book is laid over it.
    pub fn army(&self) -> Option<&str> {
        self.open_books().find_map(|book| book.army.as_deref())
    }

    /// Whether a book states an item, or says that its game means the same by it as the ruleset does.
    pub fn is_vouched_for(&self, item: &Item) -> bool {
        let is_it = |name: &String| {
            [Seat::OnFoot, Seat::Mounted]
                .into_iter()
                .any(|seat| self.item(name, seat).is_some_and(|same| same.id == item.id))
        };
        self.open_books().any(|book| book.name == item.id.layer() || book.same.iter().any(is_it))
    }

    pub fn base_of(&self, name: &str) -> Option<Base> {
        let mut bases = self.open_books().flat_map(|book| &book.bases);
        bases.find(|(_, names)| is_among(name, names)).map(|(size, _)| size.0.into())
    }

    pub fn troop_type_of(&self, name: &str) -> Option<TroopType> {
        self.open_books().flat_map(|book| &book.types).find(|(_, names)| is_among(name, names)).map(|(troop, _)| *troop)
    }

    /// The rules that its books give to whatever has this name.
    pub fn rules_of(&self, name: &str) -> impl Iterator<Item = &str> {
        let all = self.open_books().flat_map(|book| &book.rules);
        all.filter(move |(_, names)| is_among(name, names)).map(|(rule, _)| rule.as_str())
    }

    pub fn rules_of_everyone(&self) -> impl Iterator<Item = &str> {
        self.open_books().flat_map(|book| &book.everyone).map(String::as_str)
    }

    pub fn correction_of(&self, name: &str) -> Option<&Correction> {
        let mut all = self.open_books().flat_map(|book| &book.corrections);
        all.find(|(known, _)| plain(known) == plain(name)).map(|(_, correction)| correction)
    }
}
