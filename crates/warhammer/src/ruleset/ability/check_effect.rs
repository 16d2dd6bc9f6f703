//! Why an effect, or the conditions that it asks for, cannot work.

use super::{
    Selector,
    context::{self, Roll},
};
use crate::ruleset::{Condition, Conditions, Effect, Keyword, Per, Ruleset, Stat, Trait, WoundRoll};

/// Why something cannot work.
pub(super) type Verdict = Result<(), String>;

pub(super) fn refuse_if(is_wrong: bool, why: impl ToString) -> Verdict {
    if is_wrong { Err(why.to_string()) } else { Ok(()) }
}

impl Ruleset {
    pub(super) fn check_traits(&self, traits: &[Trait]) -> Verdict {
        traits.iter().try_for_each(|wanted| match wanted {
            Trait::Not(other) => self.check_traits(std::slice::from_ref(other)),
            Trait::All(all) => self.check_traits(all),
            Trait::Under(name) => {
                refuse_if(!self.has_an_ability_called(name), format!("no spell, lore or ability is called `{name}`"))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn check_effect(&self, effect: &Effect, is_given: bool) -> Verdict {
        check_conditions(effect.when, &effect.unless)?;
        self.check_traits(&effect.against).and(self.check_traits(&effect.only))?;
        refuse_if(
            effect.with.iter().any(|name| effect.without.contains(name)),
            "it needs some gear and forbids it too",
        )?;
        refuse_if(
            !effect.on.suits_an_effect(),
            "an effect can be on `bearer`, `unit`, `enemy`, `in-contact`, `attached`, `friends` or `enemies`",
        )?;
        let modifiers = context::modifiers(effect);
        let is_of_battlesystem = [effect.armour_rating, effect.morale, effect.movement_rate] != [0; 3];
        refuse_if(
            modifiers.is_empty() && !is_of_battlesystem && *effect != Effect::default(),
            "this effect changes nothing",
        )?;
        let scores =
            [effect.hits_on, effect.wounds_at_worst, effect.save, effect.shots_fire_on, effect.ground_fails_on];
        let score = if let Some(WoundRoll::Score(score)) = effect.wounds_on { Some(score) } else { None };
        refuse_if(
            scores
                .into_iter()
                .chain([score])
                .flatten()
                .chain(effect.arrives_on.iter().copied())
                .any(|score| !(1..=6).contains(&score)),
            "a score on a D6 runs from 1 to 6",
        )?;
        let values =
            effect.set.iter().chain(&effect.at_least).flat_map(|profile| Stat::ALL.map(|stat| profile[stat])).flatten();
        refuse_if(
            values.into_iter().any(|value| value.as_fixed().is_none_or(|value| value > Stat::HIGHEST)),
            "a characteristic is set to a number from 0 to 10",
        )?;
        let can_be_spent = matches!(modifiers[..], [("deflect" | "ward" | "rerolls-leadership", _)])
            || modifiers.len() == 1 && effect.reroll_armour == rankfile_dice::Reroll::Failures;
        refuse_if(
            effect.once && (!can_be_spent || is_given || effect.on != Selector::Bearer),
            "`once` is for a bearer's own `deflect`, `ward`, `reroll_armour = \"failures\"` or `rerolls-leadership`, each in an effect by itself",
        )?;
        let is_of_a_strike =
            |modifier: &(&str, &[Roll])| modifier.1.contains(&Roll::Fight) || modifier.1.contains(&Roll::Defence);
        refuse_if(
            effect.on == Selector::Enemy && !modifiers.iter().all(is_of_a_strike),
            "an effect on `enemy` can change only the blows of close combat",
        )?;
        let strips = |keyword: &Keyword| (Keyword::NoMagicItems..=Keyword::NoMagicArmour).contains(keyword);
        refuse_if(
            (!effect.loses.is_empty() || effect.grants.iter().any(strips)) && !effect.is_steady(),
            "what a model loses it loses outright, so this can have no conditions",
        )?;
        refuse_if(
            effect.loses.iter().any(|&keyword| {
                keyword.is_for_life()
                    && keyword != Keyword::Flies
                    && (is_given || !matches!(keyword, Keyword::Ambushers | Keyword::Scouts | Keyword::Vanguard))
            }),
            "a unit has this for the whole game or not at all",
        )?;
        refuse_if(
            effect.random_movement.is_some_and(|dice| dice.as_pool().is_none()),
            "a random Movement is from one to five D6",
        )?;
        refuse_if(!effect.of_breath.is_empty() && effect.breath.is_none(), "`of_breath` needs `breath`")?;
        refuse_if(effect.numbers.is_some() && effect.combat_result == 0, "`numbers` is only for `combat_result`")?;
        let vassals = effect.casts_through.iter().flat_map(|vassals| &vassals.is);
        effect
            .joins
            .iter()
            .chain(&effect.joined_by)
            .chain(vassals)
            .try_for_each(|wanted| self.check_traits(std::slice::from_ref(wanted)))?;
        let strength = effect.extra_attack.as_ref().and_then(|attack| attack.strength);
        refuse_if(strength.is_some_and(|strength| !(1..=10).contains(&strength)), "a Strength runs from 1 to 10")?;
        for own in effect.of_impact.iter().chain(effect.extra_attack.iter().flat_map(|attack| &attack.effects)) {
            // Of these hits only an extra attack rolls to hit, and so can be poisoned.
            let is_poison = own.grants == [Keyword::Poison] && effect.of_impact.is_empty();
            self.check_effect(&Effect { when: own.when.and(Condition::Casting, !is_poison), ..own.clone() }, true)?;
        }
        for own in &effect.of_breath {
            self.check_effect(&Effect { when: own.when.and(Condition::Shooting, true), ..own.clone() }, true)?;
        }
        refuse_if(effect.deflect.is_some() && !effect.once, "`deflect` needs `once = true`")?;
        modifiers.into_iter().try_for_each(|(name, rolls)| check_it_is_known(effect, name, rolls))
    }
}

fn name_of(condition: Condition) -> &'static str {
    condition.into()
}

/// Refuses conditions that can never hold together.
pub(super) fn check_conditions(when: Conditions, unless: &[Condition]) -> Verdict {
    use Condition::*;
    const APART: [&[Condition]; 9] = [
        &[Front, Flank, Rear],
        &[OnFoot, Mounted],
        &[HandWeapon, TwoHands],
        &[HandWeapon, MagicWeapon],
        &[Shooting, Casting, Shot],
        &[Charging, Charged],
        &[Dazed, Guarding, Enraged, Departing, Wild, Roaming, Waiting],
        &[Engaged, Fleeing],
        &[Wounded, Slain],
    ];
    for group in APART {
        if let [one, other, ..] = group.iter().filter(|&&condition| when.has(condition)).collect::<Vec<_>>()[..] {
            return Err(format!(
                "`{}` and `{}` can never hold together. For either of them, write two",
                name_of(*one),
                name_of(*other)
            ));
        }
    }
    if let Some(&both) = unless.iter().find(|&&condition| when.has(condition)) {
        return Err(format!("`{}` is in both `when` and `unless`, so this can never hold", name_of(both)));
    }
    refuse_if(
        unless.contains(&OnFoot) && unless.contains(&Mounted),
        "every model is either on foot or mounted, so this can never hold",
    )
}

pub(super) fn check_they_are_known(when: Conditions, unless: &[Condition], known: Conditions, by: &str) -> Verdict {
    let unknown = when.union(Conditions::of(unless)).iter().find(|&condition| !known.has(condition));
    unknown.map_or(Ok(()), |condition| Err(format!("{by} does not know `{}`", name_of(condition))))
}

/// Refuses a modifier unless one of the rolls that read it knows all that its effect asks.
fn check_it_is_known(effect: &Effect, name: &str, rolls: &[Roll]) -> Verdict {
    // Only effects that say so hold for shots and for the hits of spells.
    let kind = [(Condition::Shooting, Roll::Shot), (Condition::Casting, Roll::Hits)]
        .into_iter()
        .find(|kind| effect.when.has(kind.0));
    let is_its_kind = |roll: &&Roll| kind.map_or(!matches!(roll, Roll::Shot | Roll::Hits), |kind| kind.1 == **roll);
    let Some(&roll) = rolls.iter().find(is_its_kind) else {
        return Err(match (kind, rolls) {
            (_, []) => "nothing changes a model's Wounds".into(),
            (Some((_, roll)), _) => format!("`{name}` has no part in {}", roll.name()),
            (None, [Roll::Hits]) => format!("`{name}` is only for the hits of a spell or an action"),
            (None, _) => format!("`{name}` is only for shots, so it needs `when = [\"shooting\"]`"),
        });
    };
    let by = format!("`{name}` is read for {}, which", roll.name());
    // An `unless` that a roll cannot know is never in its way, which is what its writer means of a shot.
    let unless: Vec<Condition> = effect.unless.iter().copied().filter(|_| roll == Roll::Movement).collect();
    check_they_are_known(effect.when, &unless, roll.knows(), &by)?;
    let is_of_a_fight = matches!(roll, Roll::Fight | Roll::Defence | Roll::Leadership);
    refuse_if(
        effect.against.len() + effect.enemy_has.len() > 0 && !roll.knows_the_enemy(),
        format!("{by} has no enemy for `against` to ask about"),
    )?;
    refuse_if(
        (effect.least_strength > 0 || effect.most_strength.is_some()) && roll != Roll::Defence,
        format!("{by} has no hit for `least_strength` to ask about"),
    )?;
    refuse_if(
        !effect.tests.is_empty() && roll != Roll::Leadership,
        format!("{by} is no test for `tests` to ask about"),
    )?;
    refuse_if(
        effect.per == Some(Per::EnemyCharacter) && !is_of_a_fight,
        format!("{by} has no enemy characters to count"),
    )
}

impl Effect {
    /// Why neither a spell nor an action can give it for a time.
    pub(crate) fn why_it_cannot_be_given(&self) -> Option<&'static str> {
        let is_for_life = self.random_movement.or(self.ploughs).is_some()
            || self.breath.is_some()
            || !self.with.is_empty()
            || !self.without.is_empty();
        let others = [
            self.to_hit,
            self.to_wound,
            self.to_be_shot,
            self.armour,
            self.armour_piercing,
            self.extra_ranks,
            self.combat_result,
            self.magic_resistance,
        ];
        let mut numbers = Stat::ALL.map(|stat| self.modifier(stat)).into_iter().chain(others);
        match () {
            () if *self == (Self { origin: self.origin, ..Self::default() }) => Some("this effect changes nothing"),
            () if [self.armour_rating, self.morale, self.movement_rate] != [0; 3] => {
                Some("AR, ML and MV belong to Battlesystem")
            }
            () if numbers.any(|number| number.unsigned_abs() > Stat::HIGHEST) => Some("a modifier runs from -10 to 10"),
            () if is_for_life || self.grants.iter().any(|keyword| keyword.is_for_life()) => {
                Some("a spell cannot give this, which a unit has for the whole game or not at all")
            }
            () => None,
        }
    }
}
