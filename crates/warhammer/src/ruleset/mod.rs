//! The tables of a Warhammer ruleset, and the words that they are written in.

mod abilities;
mod ability;
mod book;
mod carried;
mod chart;
mod condition;
mod effect;
mod effect_fields;
mod foe;
mod item;
mod keyword;
mod layer;
mod miscast;
mod misfire;
mod missile;
mod mystery;
mod parameter;
mod profile;
mod spell;
mod texts;
mod troop;

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{Arc, LazyLock},
};

use rankfile_kernel::{
    Problem, Source,
    board::Temper,
    ruleset::{self as shared, GameTraits, Rule, TerrainKind, TroopType, lay_each, spells_in},
    words::{name_key, plain},
};

pub(crate) use self::{
    abilities::KeywordRules,
    ability::Linker,
    condition::Known,
    effect_fields::improved_ward,
    keyword::{Spread, flies_freely},
    spell::SpellEffects,
};
pub use self::{
    ability::{
        Action, Apply, Choose, Count, Grant, Hits, MAX_DEPTH, Move, Number, Row, Selector, SourcedTrigger, Summon,
        Tested, Trigger, Way,
    },
    book::{Book, Correction},
    carried::Carried,
    chart::Chart,
    condition::{Condition, Conditions, TestKind},
    effect::{Effect, Part, SourcedEffect},
    effect_fields::{AmbushEdge, ExtraAttack, Numbers, Origin, Per, Range, Save, Vassals, WoundRoll},
    foe::{Comparison, Foe, Kindred, Kit, Trait},
    item::{Item, ItemKind, Seat, Worn},
    keyword::{Keyword, WEDGE},
    miscast::Miscast,
    misfire::{MisfireChart, Misfires},
    missile::{Armed, Drift, Method},
    mystery::{Moment, Mystery},
    parameter::Parameter,
    profile::{Profile, Stat},
    troop::TroopRules,
};

const GAME: GameTraits = GameTraits {
    name: "Warhammer",
    largest_die: 6,
    shares_turns: false,
    lap_order: "lap round",
    withdraw_order: "fire and flee",
};

const CORE_TEXT: &str = concat!(
    include_str!("../../data/warhammer-core.toml"),
    include_str!("../../data/warhammer-units.toml"),
    include_str!("../../data/lores.toml"),
    include_str!("../../data/abilities.toml")
);

const EIGHTH_TEXT: &str = concat!(
    include_str!("../../data/8th.toml"),
    include_str!("../../data/8th-items.toml"),
    include_str!("../../data/8th-lores.toml"),
    include_str!("../../data/sources/8th.toml")
);

const FOURTH_TEXT: &str = concat!(
    include_str!("../../data/4th.toml"),
    include_str!("../../data/4th-units.toml"),
    include_str!("../../data/4th-abilities.toml"),
    include_str!("../../data/4th-items.toml"),
    include_str!("../../data/4th-lores.toml"),
    include_str!("../../data/sources/4th.toml")
);

const BONEPILE_TEXT: &str = include_str!("../../data/bonepile.toml");

type BuiltIn = LazyLock<Arc<Ruleset>>;

static CORE: BuiltIn = LazyLock::new(|| Ruleset::empty().built_in_layer(Ruleset::CORE, CORE_TEXT));
static EIGHTH: BuiltIn = LazyLock::new(|| Ruleset::empty().built_in_layer("8th", EIGHTH_TEXT));
static BONEPILE: BuiltIn = LazyLock::new(|| EIGHTH.built_in_layer("bonepile", BONEPILE_TEXT));
static FOURTH: BuiltIn = LazyLock::new(|| Ruleset::empty().built_in_layer("4th", FOURTH_TEXT));

/// It has the fields and methods of the part that every game shares.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) shared: Arc<shared::Ruleset>,
    pub(crate) to_hit: Chart,
    pub(crate) to_wound: Chart,
    misfires: BTreeMap<String, MisfireChart>,
    misfire_results: BTreeMap<String, Arc<Item>>,
    pub(crate) miscasts: Arc<[Miscast]>,
    lores: BTreeMap<String, abilities::Lore>,
    keywords: KeywordRules,
    core_triggers: BTreeMap<Rule, Vec<SourcedTrigger>>,
    pub(crate) reactions: [Temper; 6],
    /// Six rows for each kind of terrain that has a chart. A row's place here is its bit on the board.
    pub(crate) mysteries: Vec<(TerrainKind, Mystery)>,
    core_effects: BTreeMap<Rule, Vec<Effect>>,
    troops: BTreeMap<TroopType, TroopRules>,
    /// Those whom each kind of terrain neither slows nor tests.
    spared: BTreeMap<TerrainKind, Vec<Keyword>>,
    items: Vec<Arc<Item>>,
    /// From a plain name to the items that answer to it.
    names: Arc<BTreeMap<String, Vec<usize>>>,
    shelf: book::Shelf,
}

impl Deref for Ruleset {
    type Target = shared::Ruleset;

    #[inline]
    fn deref(&self) -> &shared::Ruleset {
        &self.shared
    }
}

impl Ruleset {
    pub const BUILT_IN: [&str; 3] = ["bonepile", "8th", "4th"];
    /// What the editions extend.
    pub const CORE: &str = "warhammer-core";

    pub fn built_in(name: &str) -> Option<Arc<Self>> {
        let all = [("bonepile", &BONEPILE), ("8th", &EIGHTH), ("4th", &FOURTH), (Self::CORE, &CORE)];
        all.into_iter().find(|&(known, _)| known == name).map(|(_, rules)| Arc::clone(rules))
    }

    fn empty() -> Self {
        Self {
            shared: Arc::new(shared::Ruleset::new(&GAME)),
            to_hit: Chart::default(),
            to_wound: Chart::default(),
            misfires: BTreeMap::new(),
            miscasts: Arc::default(),
            misfire_results: BTreeMap::new(),
            lores: BTreeMap::new(),
            keywords: Arc::default(),
            core_triggers: BTreeMap::new(),
            reactions: Default::default(),
            mysteries: vec![],
            core_effects: BTreeMap::new(),
            troops: BTreeMap::new(),
            spared: BTreeMap::new(),
            items: vec![],
            names: Arc::default(),
            shelf: book::Shelf::default(),
        }
    }

    fn shared_mut(&mut self) -> &mut shared::Ruleset {
        Arc::make_mut(&mut self.shared)
    }

    fn built_in_layer(&self, name: &str, text: &str) -> Arc<Self> {
        let mut rules = self.clone();
        rules.shared_mut().recipe_mut().built_in = name.into();
        rules.lay(&Source::new(name, text)).unwrap_or_else(|problem| unreachable!("the tests load it: {problem}"));
        Arc::new(rules)
    }

    /// These rules with a file of house rules laid over them.
    pub fn with_house_rules(&self, source: Source) -> Result<Arc<Self>, Problem> {
        let rules = self.with_stored_rules(source.clone())?;
        let with_book = book::book_of(&source)?.map(|book| rules.with_book(&book)).transpose()?;
        with_book.as_ref().unwrap_or(&rules).check_abilities_in(&source)?;
        Ok(rules)
    }

    /// Checks the abilities and the spells of a file that holds other things too, so that a fault is pointed at where
    /// it stands. These rules must have its items.
    pub fn check_spells_in(&self, source: &Source) -> Result<(), Problem> {
        let mut rules = self.clone();
        rules.learn(spells_in(source)?, source)?;
        rules.check_abilities_in(source)
    }

    /// With a file that was taken before. An effect in it that can never hold is let be, so that a saved game opens.
    pub fn with_stored_rules(&self, source: Source) -> Result<Arc<Self>, Problem> {
        let mut rules = self.clone();
        match book::book_of(&source)? {
            Some(book) => rules.shelf.additions.push((book, source.clone())),
            None => {
                rules.lay(&source)?;
                rules.shelf.own_layers.push(rules.name().into());
            }
        }
        rules.shared_mut().recipe_mut().house_rules.push(source);
        Ok(Arc::new(rules))
    }

    /// With the layers that a unit's army defines. `None` if there are none.
    pub fn with_own_rules(&self, layers: &[Source]) -> Result<Option<Arc<Self>>, Problem> {
        lay_each(self, layers, Self::with_stored_rules)
    }

    /// The keywords that keep a unit from being slowed or tested by a kind of terrain.
    pub(crate) fn spared_by(&self, kind: TerrainKind) -> impl Iterator<Item = Keyword> {
        self.spared.get(&kind).into_iter().flatten().copied()
    }

    pub(crate) fn effects_of(&self, rule: Rule) -> &[Effect] {
        self.core_effects.get(&rule).map_or(&[], Vec::as_slice)
    }

    pub fn troop(&self, troop: TroopType) -> Option<&TroopRules> {
        self.troops.get(&troop)
    }

    pub fn troop_types(&self) -> impl Iterator<Item = TroopType> {
        self.troops.keys().copied()
    }

    pub fn items(&self) -> &[Arc<Item>] {
        &self.items
    }

    pub(crate) fn hand_weapon(&self) -> Option<&Item> {
        self.items.iter().find(|item| item.name == "hand weapon").map(|item| &**item)
    }

    /// The item of that name. One name can mean two things, as a spear does on foot and mounted.
    pub fn item(&self, name: &str, seat: Seat) -> Option<&Item> {
        let Some(named) = self.names.get(&plain(name)).or_else(|| self.names.get(&name_key(name))) else {
            return self.item(name.split_once('(')?.0, seat).filter(|item| item.takes == Some(Parameter::Foes));
        };
        named.iter().map(|&index| &*self.items[index]).max_by_key(|item| item.only.is_none_or(|only| only == seat))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_abilities_pass_the_checks_that_a_players_must() {
        let bonepile = include_str!("../../data/bonepile.toml");
        for (rules, text) in [(&CORE, CORE_TEXT), (&EIGHTH, EIGHTH_TEXT), (&FOURTH, FOURTH_TEXT), (&BONEPILE, bonepile)]
        {
            rules.check_abilities_in(&Source::new("data", text)).unwrap_or_else(|problem| panic!("{problem}"));
        }
    }

    #[test]
    fn the_charts_follow_their_formulas() {
        for (attacker, defender) in (1..=10u8).flat_map(|a| (1..=10u8).map(move |d| (a, d))) {
            let hit = if attacker > defender {
                3
            } else if defender > 2 * attacker {
                5
            } else {
                4
            };
            assert_eq!(EIGHTH.to_hit.target(attacker, defender, 0).unwrap().needs, hit);
            let wound = (4 + defender).saturating_sub(attacker).clamp(2, 6);
            assert_eq!(EIGHTH.to_wound.target(attacker, defender, 0).unwrap().needs, wound);
            assert_eq!(FOURTH.to_hit.target(attacker, defender, 0).unwrap().needs, hit);
            assert_eq!(
                FOURTH.to_wound.target(attacker, defender, 0).map(|roll| roll.needs),
                (defender < attacker + 4).then_some(wound)
            );
        }
    }
}
