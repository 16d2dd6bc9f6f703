//! When an ability acts, and on whom.

use crate::ruleset::Keyword;
use std::sync::Arc;

use rankfile_dice::Dice;
use rankfile_kernel::ruleset::{Hook, RuleId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Action;
use crate::ruleset::{Condition, Conditions, Foe, Origin, Part, Trait};

/// Whom an effect or an action is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Selector {
    /// The model that has the ability, or all the troops if they have it.
    #[default]
    Bearer,
    /// Everyone in his unit.
    Unit,
    /// The model that he strikes or that strikes him. In magic it is the other wizard.
    Enemy,
    /// Each enemy unit that his unit is fighting.
    InContact,
    /// Each unit of his side, or of the other, within so many inches.
    Friends(u8),
    Enemies(u8),
    /// Each unit that is attached to his, and near it.
    Attached,
    /// The rest are only for actions. The enemy character with the most Attacks, of those that touch his unit.
    EnemyCharacter,
    /// What the spell is cast on, or whoever has just been chosen, tested or met.
    Target,
    /// Each model that touches him, of either side.
    Touching,
    /// Each model under a round template of this width that is centred on him.
    Template(u8),
    /// Each unit of either side within so many inches of him, or of the spell's marker.
    Everyone(Dice),
    /// Each wizard of his side.
    Wizards,
    /// Each unit of his side, even if it has yet to come on.
    Army,
}

impl Selector {
    pub(crate) fn suits_an_effect(self) -> bool {
        matches!(
            self,
            Self::Bearer
                | Self::Unit
                | Self::Enemy
                | Self::InContact
                | Self::Attached
                | Self::Friends(_)
                | Self::Enemies(_)
        )
    }
}

/// Who can be the target of a trigger. A player picks for an optional one, and otherwise it is the nearest.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Choose {
    /// In inches. It needs one of these two.
    pub friends: Option<u8>,
    pub enemies: Option<u8>,
    /// It must be one of these, and all of those conditions must hold of it.
    pub is: Vec<Trait>,
    pub when: Conditions,
    /// The bearer must see it.
    pub seen: bool,
    /// It is out of combat, and his unit has passed over or through it in this turn's remaining moves.
    pub passed: bool,
    /// The fewest models that its unit may have.
    pub models: u16,
}

/// Actions, and the moment that sets them off.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    pub at: Hook,
    /// All of these must hold of the bearer, and none of those.
    #[serde(default)]
    pub when: Conditions,
    #[serde(default)]
    pub unless: Vec<Condition>,
    /// The enemy, or the target of his spell, must be one of these.
    #[serde(default)]
    pub against: Vec<Trait>,
    /// It fires only on an order to use it.
    #[serde(default)]
    pub optional: bool,
    pub choose: Option<Choose>,
    /// In an item that takes `copies`: the least that it needs.
    #[serde(default)]
    pub copies: u8,
    pub run: Vec<Action>,
}

impl Trigger {
    pub(crate) fn plain(at: Hook, run: Vec<Action>) -> Self {
        let (when, unless, against, optional, choose, copies) = Default::default();
        Self { at, when, unless, against, optional, choose, copies, run }
    }

    pub(crate) fn holds(&self, facts: Conditions, enemy: Option<&Foe>) -> bool {
        facts.has_all(self.when)
            && !self.unless.iter().any(|&condition| facts.has(condition))
            && (self.against.is_empty() || enemy.is_some_and(|enemy| enemy.is_any(&self.against)))
    }

    /// Whether any of its actions, however deep, is of some kind.
    pub(crate) fn has(&self, is_such: &impl Fn(&Action) -> bool) -> bool {
        self.run.iter().any(|action| action.has(is_such))
    }
}

/// A trigger, and where the model got it.
#[derive(Clone, Debug)]
pub struct SourcedTrigger {
    pub rule: RuleId,
    pub name: Arc<str>,
    /// How often in a game the triggers of its rule can fire between them.
    pub uses: Option<u8>,
    /// The bit of the magic card that it spends.
    pub card: u8,
    pub origin: Origin,
    /// `None` if the whole model has it.
    pub part: Option<Part>,
    /// What else must hold, as a weapon must be in use.
    pub needs: Conditions,
    /// A whole unit has it, and it fires once for them all.
    pub is_shared: bool,
    /// The keyword that it comes with, which the model must have when it fires.
    pub keyword: Option<Keyword>,
    pub trigger: Arc<Trigger>,
}

impl SourcedTrigger {
    pub(crate) fn new(rule: RuleId, name: Arc<str>, trigger: Arc<Trigger>) -> Self {
        let (uses, card, origin, part, needs, is_shared, keyword) = Default::default();
        Self { rule, name, uses, card, origin, part, needs, is_shared, keyword, trigger }
    }

    pub(crate) fn holds(&self, facts: Conditions, enemy: Option<&Foe>) -> bool {
        facts.has_all(self.needs) && self.trigger.holds(facts, enemy)
    }

    /// Whether it could fire and change anything in a fight with no table.
    pub(crate) fn bears_on_a_fight(&self) -> bool {
        use Hook::*;
        let is_its_moment = match self.at {
            StartOfTurn | StartOfAnyTurn | StartOfShooting | StartOfRound => {
                !self.optional || !self.has(&|action| !action.fits_a_round())
            }
            StartOfBattle | StartOfMagic | StartOfAnyMagic | EndOfMagic | EndOfTurn => !self.optional,
            at => at.is_late_in_a_round(),
        };
        is_its_moment
            && !self.unless.contains(&Condition::Engaged)
            && !self.when.has(Condition::Fleeing)
            && self.card == 0
    }

    /// Whether each firing is recorded.
    pub(crate) fn is_counted(&self) -> bool {
        self.uses.is_some() || self.trigger.at == Hook::Death
    }
}

impl std::ops::Deref for SourcedTrigger {
    type Target = Trigger;

    fn deref(&self) -> &Trigger {
        &self.trigger
    }
}
