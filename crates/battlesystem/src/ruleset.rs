//! The tables of a Battlesystem ruleset.

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{Arc, LazyLock},
};

use rankfile_kernel::{
    Problem, Source,
    ruleset::{
        self as shared, CoreFile, Foreign, GameTraits, Layer, RuleText, SpellFile, SpellStyle, Tables, lay_each,
        spells_in, swap_rule,
    },
    words::{plain, slug},
};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::{dice::AttackDice, gear::Gear};

const GAME: GameTraits = GameTraits {
    name: "Battlesystem",
    largest_die: 12,
    shares_turns: true,
    lap_order: "wrap around",
    withdraw_order: "withdraw",
};
/// The most that a spell changes AR or ML by.
const MAX_MODIFIER: u8 = 10;

static BUILT_IN: LazyLock<Arc<Ruleset>> = LazyLock::new(|| {
    let mut rules =
        Ruleset { shared: Arc::new(shared::Ruleset::new(&GAME)), hits: [0; 12], charisma: vec![], gear: vec![] };
    rules.shared_mut().recipe_mut().built_in = Ruleset::NAME.into();
    let source = Source::new(Ruleset::NAME, Ruleset::TEXT);
    rules.lay(&source).unwrap_or_else(|problem| unreachable!("the tests load it: {problem}"));
    Arc::new(rules)
});

/// It has the fields and methods of the part that every game shares.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) shared: Arc<shared::Ruleset>,
    /// The hits of each face of an attack die, from 1.
    pub(crate) hits: [u8; 12],
    /// The least Charisma for each modifier to morale.
    pub(crate) charisma: Vec<(u8, i8)>,
    pub(crate) gear: Vec<Gear>,
}

/// What a spell changes while it lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RatingChanges {
    #[serde(rename = "AR")]
    pub armour: i8,
    #[serde(rename = "ML")]
    pub morale: i8,
    #[serde(rename = "MV")]
    pub movement: i8,
}

pub(crate) struct SpellEffects {
    /// Those of each of its attacks, if it does harm.
    pub dice: Option<AttackDice>,
    pub lasting: Vec<RatingChanges>,
}

#[derive(Clone, Default)]
struct BattlesystemTables;

impl Tables for BattlesystemTables {
    const CORE: Option<CoreFile> = None;

    type Item = Foreign;
    type Troop = Foreign;
    type Gear = Gear;
    type Chart = Foreign;
    type Misfires = Foreign;
    type Miscast = Foreign;
    type Mystery = Foreign;
    type Effect = RatingChanges;
    type Special = Foreign;
    type Trigger = Foreign;
    type Action = Foreign;
    type AttackDice = AttackDice;
    type Book = Foreign;
}

impl Deref for Ruleset {
    type Target = shared::Ruleset;

    #[inline]
    fn deref(&self) -> &shared::Ruleset {
        &self.shared
    }
}

impl Ruleset {
    pub const NAME: &str = "battlesystem";
    /// The built-in file.
    pub const TEXT: &str = concat!(include_str!("../data/battlesystem.toml"), include_str!("../data/sources.toml"));

    pub fn built_in() -> Arc<Self> {
        BUILT_IN.clone()
    }

    fn shared_mut(&mut self) -> &mut shared::Ruleset {
        Arc::make_mut(&mut self.shared)
    }

    /// These rules with a file of house rules laid over them.
    pub fn with_house_rules(&self, source: Source) -> Result<Arc<Self>, Problem> {
        let mut rules = self.clone();
        rules.lay(&source)?;
        rules.shared_mut().recipe_mut().house_rules.push(source);
        Ok(Arc::new(rules))
    }

    /// With the layers that a unit's army defines. `None` if there are none.
    pub fn with_own_rules(&self, layers: &[Source]) -> Result<Option<Arc<Self>>, Problem> {
        lay_each(self, layers, Self::with_house_rules)
    }

    fn lay(&mut self, source: &Source) -> Result<(), Problem> {
        let mut layer: Layer<BattlesystemTables> = source.toml()?;
        self.shared_mut().lay_over(&mut layer, source)?;
        let foreign = [
            ("weapons", !layer.weapons.is_empty()),
            ("armour", !layer.armour.is_empty()),
            ("special", !layer.special.is_empty()),
            ("items", !layer.items.is_empty()),
            ("troops", !layer.troops.is_empty()),
            ("to_hit", layer.charts.to_hit.is_some()),
            ("to_wound", layer.charts.to_wound.is_some()),
        ];
        self.check_it_lacks(&foreign, source)?;
        self.hits = layer.charts.hits.unwrap_or(self.hits);
        self.charisma = layer.charts.charisma.unwrap_or(std::mem::take(&mut self.charisma));
        for (key, gear) in layer.gear {
            let id = self.new_id(&format!("gear.{}", slug(&key)));
            let name = slug(&key).replace('-', " ");
            self.gear.retain(|old| plain(&old.name) != plain(&name));
            self.gear.push(Gear { id, name, ..gear });
        }
        self.learn(layer.spells, source)
    }

    /// Checks the `[spells]` of a file that holds other things too, so that a fault is pointed at where it stands.
    pub fn check_spells_in(&self, source: &Source) -> Result<(), Problem> {
        self.clone().learn(spells_in(source)?, source)
    }

    fn learn(
        &mut self,
        spells: BTreeMap<String, SpellFile<BattlesystemTables>>,
        source: &Source,
    ) -> Result<(), Problem> {
        let check = |changes: &Spanned<RatingChanges>| {
            let &RatingChanges { armour, morale, .. } = changes.get_ref();
            let why = if *changes.get_ref() == RatingChanges::default() {
                "this effect changes nothing"
            } else if armour.unsigned_abs().max(morale.unsigned_abs()) > MAX_MODIFIER {
                "a modifier runs from -10 to 10"
            } else {
                return Ok(*changes.get_ref());
            };
            Err(Problem::new(why).at(source, changes.span()))
        };
        for (key, file) in spells {
            let spell = file.check(&key, SpellStyle::AttackDice, self, source, |file, _, _| {
                let dice = file.dice.clone().map(Spanned::into_inner);
                Ok(SpellEffects { dice, lasting: file.effects.iter().map(check).collect::<Result<_, _>>()? })
            })?;
            self.shared_mut().add_spell(spell);
        }
        Ok(())
    }

    pub fn gear_named(&self, name: &str) -> Option<&Gear> {
        self.gear.iter().find(|gear| gear.names().any(|text| plain(text) == plain(name)))
    }

    /// Every rule, in the order of a game.
    pub fn texts(&self) -> Vec<RuleText> {
        let text = |gear: &Gear| {
            RuleText::new(&gear.id, gear.names().collect::<Vec<_>>().join(", "), &gear.summary, gear.basis)
        };
        self.texts_with(self.gear.iter().map(text).collect(), &|_| true)
    }

    /// Each by its name, in a form that is only for comparing.
    pub fn charts(&self) -> Vec<(&'static str, String)> {
        vec![("hits", format!("{:?}", self.hits)), ("charisma", format!("{:?}", self.charisma))]
    }

    /// These rules with just one of the other's in place of their own. `None` if it is only a rule's wording.
    pub fn with_one_rule_of(&self, other: &Self, key: &str) -> Option<Arc<Self>> {
        let mut rules = self.clone();
        match key.split_once('.')? {
            _ if rules.shared_mut().take_one_rule_of(other, key) => {}
            ("chart", "hits") => rules.hits = other.hits,
            ("gear", _) => swap_rule(&mut rules.gear, &other.gear, key, |gear| &gear.id),
            _ => return None,
        }
        Some(Arc::new(rules))
    }
}
