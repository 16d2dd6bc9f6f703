//! What an effect can know of a model, whether its own or the enemy.

use std::{
    cmp::Ordering,
    hash::{DefaultHasher, Hash, Hasher},
};

use enumset::{EnumSet, EnumSetType};
use rankfile_kernel::{
    ruleset::{RuleId, TroopType},
    words::{closest, plain, slug},
};
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::{Keyword, Stat};

/// A people or an army, such as Dwarfs, however its name is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kindred(u32);

impl Kindred {
    pub fn named(name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        plain(name).split(' ').filter(|word| !["and", "th"].contains(word)).for_each(|word| word.hash(&mut hasher));
        Self(hasher.finish() as u32)
    }

    /// All that a unit's name could mean: "High Elf Spearmen" are High Elves, and are Elves.
    pub(crate) fn in_name(name: &str) -> SmallVec<[Self; 2]> {
        let words: Vec<&str> = name.split_whitespace().take(4).collect();
        let runs = (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
        // A last word alone is what they carry or do, unless it is the whole name.
        let runs = runs.filter(|run| run.start == 0 || run.end < words.len());
        runs.map(|run| Self::named(&words[run].join(" "))).collect()
    }
}

/// A kind of thing that a model carries.
#[derive(Debug, EnumSetType, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Kit {
    MagicItem,
    MagicWeapon,
    MagicArmour,
    MissileWeapon,
    /// As its line has it, whether or not they still live.
    RiderOrHandlers,
}

#[derive(Clone, Debug, Default)]
pub struct Foe {
    pub troop: TroopType,
    pub kindreds: SmallVec<[Kindred; 2]>,
    /// Every keyword that any of its effects grants.
    pub keywords: EnumSet<Keyword>,
    pub is_a_wizard: bool,
    pub has_many_wounds: bool,
    pub kit: EnumSet<Kit>,
    /// Those of its profile, in the order of [`Stat::ALL`].
    pub stats: [u8; 9],
    /// Its armour save in close combat, or 7.
    pub save: u8,
    /// The spells and abilities whose effects are on it.
    pub under: Vec<RuleId>,
}

/// Something that a model is: a troop type, a keyword, `wizard`, `multi-wound`, a kind of gear, `toughness N` or the like, `save N`,
/// `kindred NAME`, `under NAME`, or `not` and one of those. Several with commas between them must all hold.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub enum Trait {
    Troop(TroopType),
    Keyword(Keyword),
    Wizard,
    MultiWound,
    Kit(Kit),
    /// At least this.
    AtLeast(Stat, u8),
    /// An armour save that is at least as good as this.
    Save(u8),
    Kindred(Kindred),
    /// By the last part of a rule's id.
    Under(String),
    Not(Box<Trait>),
    All(Vec<Trait>),
}

impl TryFrom<String> for Trait {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        if text.contains(',') {
            return text
                .split(',')
                .map(|part| Self::try_from(part.to_owned()))
                .collect::<Result<_, _>>()
                .map(Self::All);
        }
        match text.split_once(' ') {
            Some(("not", rest)) if !rest.trim().starts_with("not ") => {
                return Self::try_from(rest.to_owned()).map(|own| Self::Not(own.into()));
            }
            Some((name, least)) if let Some(stat) = stat_called(name) => {
                let least = least.trim().parse().map_err(|_| format!("write it like `{name} 5`"))?;
                return Ok(Self::AtLeast(stat, least));
            }
            Some(("save", worst)) => {
                return worst.trim().parse().map(Self::Save).map_err(|_| "write it like `save 4`".into());
            }
            Some(("kindred", name)) => return Ok(Self::Kindred(Kindred::named(name))),
            Some(("under", name)) => return Ok(Self::Under(slug(name))),
            _ => {}
        }
        let own = [("wizard", Self::Wizard), ("multi-wound", Self::MultiWound)]
            .into_iter()
            .find(|own| own.0 == text)
            .map(|own| own.1);
        let found = TroopType::named(text)
            .map(Self::Troop)
            .or(text.parse().ok().map(Self::Keyword))
            .or(own)
            .or(text.parse().ok().map(Self::Kit));
        found.ok_or_else(|| {
            let known =
                TroopType::NAMES.map(|(_, name)| name).into_iter().chain(EnumSet::all().iter().map(Keyword::name));
            let guess = closest(text, known).map_or(String::new(), |guess| format!(" Did you mean `{guess}`?"));
            format!("`{text}` is no troop type or keyword. For a people or an army, write `kindred {text}`.{guess}")
        })
    }
}

/// By its short name or its long one.
fn stat_called(name: &str) -> Option<Stat> {
    Stat::ALL.into_iter().find(|stat| stat.to_string() == name || stat.long_name().eq_ignore_ascii_case(name))
}

/// How a characteristic on the enemy's profile stands to a model's own, as in `lower WS` or `higher I`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Comparison(Ordering, Stat);

impl TryFrom<String> for Comparison {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.split_once(' ').and_then(|(word, name)| Some((word, stat_called(name.trim())?))) {
            Some(("lower", stat)) => Ok(Self(Ordering::Less, stat)),
            Some(("higher", stat)) => Ok(Self(Ordering::Greater, stat)),
            _ => Err("write it like `lower WS` or `higher I`"),
        }
    }
}

impl Comparison {
    pub(crate) fn holds(self, own: &Foe, enemy: &Foe) -> bool {
        enemy.stats[self.1 as usize].cmp(&own.stats[self.1 as usize]) == self.0
    }
}

impl Foe {
    pub fn is(&self, wanted: &Trait) -> bool {
        match wanted {
            Trait::Troop(troop) => self.troop == *troop,
            Trait::Keyword(keyword) => self.keywords.contains(*keyword),
            Trait::Wizard => self.is_a_wizard,
            Trait::MultiWound => self.has_many_wounds,
            Trait::Kit(kit) => self.kit.contains(*kit),
            Trait::AtLeast(stat, least) => self.stats[*stat as usize] >= *least,
            Trait::Save(worst) => self.save <= *worst,
            Trait::Kindred(kindred) => self.kindreds.contains(kindred),
            Trait::Under(name) => self.under.iter().any(|rule| rule.as_str().rsplit('.').next() == Some(name)),
            Trait::Not(other) => !self.is(other),
            Trait::All(all) => all.iter().all(|wanted| self.is(wanted)),
        }
    }

    /// An empty list means anyone.
    pub fn is_any(&self, traits: &[Trait]) -> bool {
        traits.is_empty() || traits.iter().any(|wanted| self.is(wanted))
    }
}
