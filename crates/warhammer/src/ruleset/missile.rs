//! Missile weapons as a ruleset states them.

use super::Condition;
use super::Grant;
use std::sync::Arc;

use rankfile_dice::{Dice, artillery};
use rankfile_kernel::{Problem, ruleset::RuleId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Ruleset,
    carried::Carried,
    effect::{Effect, SourcedEffect},
    item::{Item, Seat},
    keyword::Keyword,
    misfire::Misfires,
};

/// How a weapon finds its victims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Each model rolls to hit.
    #[default]
    Shots,
    /// An artillery die of shots that roll to hit, or of hits.
    GrapeShots,
    GrapeHits,
    Bolt,
    Ball,
    Stone,
    Flame,
}

/// How a machine's shot strays from where it is aimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Drift {
    /// A bolt that does not stray rolls to hit instead.
    #[default]
    None,
    /// Straight on, by the artillery die.
    Overshoot,
    /// By the scatter and artillery dice.
    Scatter,
    ScatterLessSkill,
    /// By the scatter die and half of the artillery die.
    HalfScatter,
    /// With a D6 for the artillery die, on which a 1 misfires.
    D6LessSkill,
}

/// What the model under a ball's landing or a template's hole suffers, where that differs.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Direct {
    pub strength: Option<u8>,
    pub wounds: Option<Dice>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Missile {
    pub range: u8,
    pub least_range: u8,
    /// Where its long range begins, if that is not at half of its range.
    pub short_range: Option<u8>,
    /// It can be fired once in a game.
    pub once: bool,
    /// With none, it is the user's.
    pub strength: Option<u8>,
    pub ignores_armour: bool,
    /// Any casualty calls for a panic test.
    pub panics: bool,
    /// It may fire at what it cannot see.
    pub indirect: bool,
    /// Each model in contact also makes one attack with it.
    pub in_combat: bool,
    pub method: Method,
    pub drift: Drift,
    pub direct: Direct,
    /// The width of a stone's round template.
    pub template: u8,
    /// The shots that each model rolls for, with no penalty to hit.
    pub shots: Option<Dice>,
    /// Of grapeshot: how many more artillery dice it throws. A misfire on any of them stops it, but for these two.
    pub more_dice: u8,
    /// Of grapeshot: a D6 is added to its shots.
    pub adds_a_d6: bool,
    /// A bolt or a ball is not stopped by a model that it fails to slay.
    pub goes_on: bool,
    /// One misfire only halves what the others come to.
    pub halved_by_a_misfire: bool,
    /// The shots that it fires if every die misfires, after which it is destroyed.
    pub all_misfires: Option<u8>,
    /// The name of its misfire chart.
    pub misfires: Option<String>,
    /// The weapon that it fires as when it is loaded with grapeshot.
    pub grapeshot: Option<String>,
    /// These two hold for its shots alone.
    pub rules: Vec<Carried>,
    pub effects: Vec<Effect>,
}

impl Missile {
    pub fn is_a_machine(&self) -> bool {
        self.method != Method::Shots
    }

    /// Whether it fires one shot at a place or a rank, and not several that each roll to hit or are hits.
    pub fn is_a_gun(&self) -> bool {
        matches!(self.method, Method::Bolt | Method::Ball | Method::Stone | Method::Flame)
    }

    /// Whether its range is guessed, in an edition that guesses.
    pub fn is_guessed(&self) -> bool {
        matches!(self.method, Method::Ball | Method::Stone) || self.method == Method::Flame && self.range > 0
    }

    /// The dice of grapeshot. Any plain D6 is the last.
    pub fn grape_dice(&self) -> u8 {
        1 + self.more_dice + u8::from(self.adds_a_d6)
    }

    /// The shots that some faces of artillery dice give to grapeshot. `None` calls for its chart of misfires.
    pub fn grapes(&self, faces: &[u8]) -> Option<u8> {
        let (faces, plain) = faces.split_at(faces.len() - usize::from(self.adds_a_d6));
        let shots: u8 = faces.iter().filter_map(|&face| artillery(face)).chain(plain.iter().copied()).sum();
        match faces.iter().filter(|&&face| artillery(face).is_none()).count() {
            0 => Some(shots),
            all if all == faces.len() => self.all_misfires,
            1 if self.halved_by_a_misfire => Some(shots.div_ceil(2)),
            _ => None,
        }
    }

    pub(crate) fn needs_skill(&self) -> bool {
        matches!((self.method, self.drift), (Method::Shots | Method::GrapeShots, _) | (Method::Bolt, Drift::None))
    }
}

/// A missile weapon in a unit's hands.
#[derive(Clone, Debug)]
pub struct Armed {
    pub rule: RuleId,
    pub name: Arc<str>,
    pub missile: Missile,
    pub misfires: Misfires,
    /// Magic resistance is of use against it.
    pub(crate) is_a_spell: bool,
    pub(crate) is_a_magic_missile: bool,
    effects: Vec<SourcedEffect>,
}

impl Armed {
    /// `None` if the item is no missile weapon.
    pub(crate) fn with(item: &Item, rules: &Ruleset) -> Result<Option<Self>, Problem> {
        let Some(missile) = item.missile.clone() else { return Ok(None) };
        let fault = |why: &str| Problem::new(format!("the missile weapon `{}` {why}", item.name));
        let can_misfire =
            missile.drift != Drift::None || matches!(missile.method, Method::GrapeShots | Method::GrapeHits);
        let misfires = match &missile.misfires {
            Some(chart) => {
                rules.misfires(chart).ok_or_else(|| fault(&format!("names `{chart}`, which is no misfire chart")))?
            }
            None if can_misfire => return Err(fault("can misfire, so it needs `misfires`")),
            None => Misfires::default(),
        };
        if missile.more_dice > 3 {
            return Err(fault("has up to 3 `more_dice`"));
        }
        if missile.least_range > missile.range || missile.range == 0 && missile.method != Method::Flame {
            return Err(fault("needs a `range`, no less than its `least_range`"));
        }
        if [missile.strength, missile.direct.strength]
            .into_iter()
            .flatten()
            .any(|strength| !(1..=10).contains(&strength))
        {
            return Err(fault("has a Strength outside 1 to 10"));
        }
        let mut effects = vec![];
        let mut grant = |rule: &RuleId, name: &str, each: Vec<Effect>| {
            for mut effect in each {
                effect.when = effect.when.and(Condition::Shooting, true);
                effects.push(SourcedEffect { rule: rule.clone(), name: name.into(), part: None, effect });
            }
        };
        grant(&item.id, &item.name, missile.effects.clone());
        for carried in &missile.rules {
            let (rule, own) = carried.resolve(rules, Seat::OnFoot)?;
            grant(&rule.id, &carried.to_string(), own);
        }
        let effects = Grant { effects, ..Grant::default() }.sorted().effects;
        Ok(Some(Self {
            rule: item.id.clone(),
            name: item.name.as_str().into(),
            missile,
            misfires,
            is_a_spell: false,
            is_a_magic_missile: false,
            effects,
        }))
    }

    /// The hits of a spell or an action. With no Strength, its effects must say how they wound.
    pub(crate) fn of_an_ability(
        rule: &RuleId,
        name: &Arc<str>,
        strength: Option<u8>,
        mut effects: Vec<SourcedEffect>,
        is_magical: bool,
        is_a_spell: bool,
    ) -> Self {
        let magical = Effect { grants: vec![Keyword::Magical], ..Effect::default() };
        effects.extend(is_magical.then(|| SourcedEffect {
            rule: rule.clone(),
            name: name.clone(),
            part: None,
            effect: magical,
        }));
        effects.iter_mut().for_each(|source| source.effect.when = source.effect.when.and(Condition::Casting, true));
        let missile = Missile { strength: Some(strength.unwrap_or(0)), ..Missile::default() };
        Self {
            rule: rule.clone(),
            name: name.clone(),
            missile,
            misfires: Misfires::default(),
            is_a_spell,
            is_a_magic_missile: false,
            effects,
        }
    }

    pub(crate) fn is_uncommon(&self) -> bool {
        self.effects.iter().any(|source| source.effect.is_uncommon())
    }

    pub(crate) fn effects(&self) -> &[SourcedEffect] {
        &self.effects
    }

    pub(crate) fn breath(strength: u8, source: &SourcedEffect) -> Self {
        let missile = Missile { strength: Some(strength), method: Method::Flame, ..Missile::default() };
        let of_its_hits = |effect: &Effect| SourcedEffect {
            effect: Effect { when: effect.when.and(Condition::Shooting, true), ..effect.clone() },
            part: None,
            rule: source.rule.clone(),
            name: source.name.clone(),
        };
        Self {
            rule: source.rule.clone(),
            name: source.name.clone(),
            missile,
            misfires: Misfires::default(),
            is_a_spell: false,
            is_a_magic_missile: false,
            effects: source.effect.of_breath.iter().map(of_its_hits).collect(),
        }
    }
}
