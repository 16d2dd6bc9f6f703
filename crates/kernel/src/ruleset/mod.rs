//! Rulesets: TOML data, each file stating only how it differs from the one that it extends.

mod caster;
mod difference;
mod file;
mod hook;
mod layer;
mod magic_system;
pub mod mechanics;
mod options;
mod rule;
mod spell;
mod spell_file;
mod terrain;
mod texts;
mod troop_type;

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::mechanics::Mechanics;
pub use self::{
    caster::{Caster, Known, MAX_SPELLS, Study, WizardSpec},
    difference::{Difference, swap_rule},
    file::{CoreFile, Foreign, Layer, Tables},
    hook::Hook,
    layer::lay_each,
    magic_system::{MagicCards, MagicDice, MagicSystem, Outcome},
    options::Options,
    rule::{Basis, Refusal, Rule, RuleId, RuleText},
    spell::{Kind, Spell, SpellId, Targets},
    spell_file::{SpellFile, SpellStyle, spells_in},
    terrain::{Cover, Defence, TerrainKind, TerrainRules},
    troop_type::TroopType,
};
use crate::problem::Source;

/// What a ruleset was made from, which is what a saved game keeps of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    pub built_in: String,
    /// House rules, in the order that they are laid over it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub house_rules: Vec<Source>,
}

/// What sets one game apart in the parts that all share.
#[derive(Debug, PartialEq, Eq)]
pub struct GameTraits {
    pub name: &'static str,
    pub largest_die: u8,
    /// Whether both sides act in each turn, and do not take turns.
    pub shares_turns: bool,
    /// What its players call the order to send models round an enemy.
    pub lap_order: &'static str,
    /// And the order to give ground.
    pub withdraw_order: &'static str,
}

/// The part of a ruleset that every game has. A game's own ruleset adds its tables to this.
#[derive(Clone, Debug)]
pub struct Ruleset {
    game: &'static GameTraits,
    name: String,
    title: String,
    recipe: Recipe,
    mechanics: Mechanics,
    pub options: Options,
    spells: Vec<Arc<Spell>>,
    /// Each spell and version, by the keys of its names.
    spell_names: BTreeMap<String, Arc<Spell>>,
    core: BTreeMap<Rule, RuleText>,
    /// Those of `core` that have no part in this edition.
    unused: Vec<Rule>,
    /// By each [`Rule`]'s number.
    ids: Vec<RuleId>,
    /// The options that its edition has.
    stated: Vec<&'static str>,
    terrain: BTreeMap<TerrainKind, TerrainRules>,
    /// The address of the page that each rule was checked against.
    sources: BTreeMap<RuleId, String>,
    /// The inherited rules that a later file's source states too.
    confirmed: Vec<RuleId>,
    lacks: Vec<String>,
}

impl Ruleset {
    /// Empty, for the file of a built-in ruleset to be laid over.
    pub fn new(game: &'static GameTraits) -> Self {
        Self {
            game,
            name: String::new(),
            title: String::new(),
            recipe: Recipe::default(),
            mechanics: Mechanics::default(),
            options: Options::default(),
            spells: vec![],
            spell_names: BTreeMap::new(),
            core: BTreeMap::new(),
            unused: vec![],
            ids: vec![],
            stated: vec![],
            terrain: BTreeMap::new(),
            sources: BTreeMap::new(),
            confirmed: vec![],
            lacks: vec![],
        }
    }

    pub fn game(&self) -> &'static GameTraits {
        self.game
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    #[inline]
    pub fn mechanics(&self) -> &Mechanics {
        &self.mechanics
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn largest_die(&self) -> u8 {
        self.game.largest_die
    }

    fn all_options(&self) -> serde_json::Value {
        serde_json::to_value(&self.options).unwrap_or_default()
    }

    /// The options that its edition has, by name.
    pub fn stated_options(&self) -> serde_json::Value {
        let all = self.all_options();
        let stated = self.stated.iter().filter(|name| self.has_option(name));
        stated.filter_map(|&name| Some((name, all.get(name)?.clone()))).collect()
    }

    /// Whether its files name an option, even one that its mechanics do not read.
    pub fn states(&self, name: &str) -> bool {
        self.stated.contains(&name)
    }

    /// Whether its edition has an option, whatever its value.
    pub fn has_option(&self, name: &str) -> bool {
        self.stated.contains(&name) && self.mechanics.reads(name)
    }

    /// What an option does, where its name does not say.
    pub fn note_on(&self, option: &str) -> Option<&'static str> {
        Options::note(option)
    }

    /// Whether one of the engine's rules has a part in this game.
    pub fn has(&self, rule: Rule) -> bool {
        self.lists(rule)
    }

    #[inline]
    pub fn id(&self, rule: Rule) -> RuleId {
        self.ids[rule as usize].clone()
    }

    /// The id of a rule that only some editions have, or else that of the more general one.
    pub fn id_or(&self, rule: Rule, general: Rule) -> RuleId {
        self.id(if self.lists(rule) { rule } else { general })
    }

    pub fn refusal(&self, rule: Rule, why: String) -> Refusal {
        Refusal { rule: self.id(rule), why }
    }

    /// A fence or a hedge that has no rules of its own is a wall.
    pub fn terrain(&self, kind: TerrainKind) -> Option<&TerrainRules> {
        let as_a_wall = || {
            self.terrain.get(&TerrainKind::Obstacle).filter(|_| matches!(kind, TerrainKind::Fence | TerrainKind::Hedge))
        };
        self.terrain.get(&kind).or_else(as_a_wall)
    }

    /// What its rulebook has that the engine does not.
    pub fn lacks(&self) -> &[String] {
        &self.lacks
    }

    pub fn spells(&self) -> &[Arc<Spell>] {
        &self.spells
    }
}
