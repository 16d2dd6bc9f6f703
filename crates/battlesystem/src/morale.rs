//! What calls for a morale check, and what is needed to pass one.

use rankfile_kernel::{
    Log,
    board::{Figure, Strain, UnitId},
    fact::{Fact, Loss, Modifier, Purpose, Test},
    ruleset::{Rule, RuleId},
};

use crate::{attack_roll::AttackRoll, ruleset::Ruleset, unit::Unit};

impl AttackRoll {
    /// A unit's strain once this has dealt it so many hits, when it could take `left` before.
    pub fn strain(&self, before: Strain, target: &Unit, left: u16, hits: u16) -> Strain {
        let loses_a_figure = target.figures_with(left - hits) < target.figures_with(left);
        Strain {
            hits: before.hits.saturating_add(hits),
            magic: before.magic || self.magical && loses_a_figure,
            ..before
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    rating: u8,
    causes: Vec<&'static str>,
    modifiers: Vec<(Rule, &'static str, i32)>,
}

impl Ruleset {
    /// What a commander adds to the morale of those near him.
    pub fn charisma_modifier(&self, charisma: u8) -> i32 {
        let rows = self.charisma.iter().filter(|(min, _)| charisma >= *min);
        rows.max_by_key(|(min, _)| min).map_or(0, |&(_, modifier)| modifier.into())
    }
}

impl Unit {
    /// The modifier from its own commander, if it has one, and from another who is near.
    pub fn charisma_with(&self, rules: &Ruleset, near: Option<u8>) -> i32 {
        near.into_iter().chain(self.card().charisma).map(|number| rules.charisma_modifier(number)).sum()
    }

    /// A hero needs no check for that.
    pub fn chance_to_start_a_charge(&self, rules: &Ruleset, left: u16, commander: Option<u8>) -> f64 {
        if self.is_hero() {
            1.0
        } else {
            self.check(rules, left, false, self.charisma_with(rules, commander)).chance_to_pass()
        }
    }

    /// A check with no cause but the player's wish, when it can take so many more hits. `charisma` is the modifier.
    pub fn check(&self, rules: &Ruleset, left: u16, is_shaken: bool, charisma: i32) -> Check {
        let options = &rules.options;
        let is_halved = 2 * self.figures_with(left) <= self.figures().models;
        Check { rating: self.profile().morale, causes: vec![], modifiers: vec![] }
            .with(Rule::Charisma, "Charisma", charisma)
            .with(Rule::Morale, "shaken", if is_shaken { options.shaken_morale.into() } else { 0 })
            .with(Rule::Morale, "half lost", if is_halved { options.halved_morale.into() } else { 0 })
    }

    /// The one check that a step calls for, if it calls for any.
    pub fn check_after(
        &self,
        rules: &Ruleset,
        strain: Strain,
        left: u16,
        is_shaken: bool,
        charisma: i32,
    ) -> Option<Check> {
        let options = &rules.options;
        let all = self.figures().models;
        let [before, after] = [left.saturating_add(strain.hits), left].map(|hits| u32::from(self.figures_with(hits)));
        let causes = [
            (before >= all.into() && after < all.into(), "the first figure lost"),
            (2 * before > all.into() && 2 * after <= all.into(), "half the figures lost"),
            (strain.hits > options.heavy_hits.into(), "heavy losses"),
            (strain.magic, "a loss to magic"),
        ];
        let routs = std::iter::repeat_n("a routed friend", strain.routs.into());
        let causes: Vec<&str> = causes.into_iter().filter(|cause| cause.0).map(|cause| cause.1).chain(routs).collect();
        let further = causes.len().checked_sub(1).filter(|_| left > 0 && !self.is_hero())? as i32;
        let check = Check { causes, ..self.check(rules, left, is_shaken, charisma) };
        let rear = if strain.is_taken_in_the_rear { options.rear_morale.into() } else { 0 };
        Some(check.with(Rule::FurtherCauses, "further causes", further * i32::from(options.further_cause)).with(
            Rule::Morale,
            "taken in the rear",
            rear,
        ))
    }
}

impl Check {
    fn with(mut self, rule: Rule, name: &'static str, amount: i32) -> Self {
        self.modifiers.extend((amount != 0).then_some((rule, name, amount)));
        self
    }

    /// The highest total of 2d10 that passes.
    pub fn needs(&self) -> i32 {
        self.modifiers.iter().fold(self.rating.into(), |needs, entry| needs + entry.2)
    }

    pub fn chance_to_pass(&self) -> f64 {
        chance_of_at_most(self.needs())
    }

    pub(super) fn roll(&self, log: &mut Log, rules: &Ruleset, rule: RuleId, unit: UnitId, test: Test) -> bool {
        let faces = vec![log.cup.die(10), log.cup.die(10)];
        let total = i32::from(faces[0] + faces[1]);
        let passed = total <= self.needs();
        if log.is_narrated {
            let causes = self.causes.iter().map(|&cause| cause.into()).collect();
            let modifier =
                |&(rule, name, amount): &(Rule, &str, i32)| Modifier::new(rules.id(rule), name.into(), amount);
            let modifiers = self.modifiers.iter().map(modifier).collect();
            let fact = Purpose::Morale { test, total, passed, rating: self.rating, causes, modifiers }
                .needing(unit, self.needs());
            let cited = self
                .modifiers
                .iter()
                .map(|modifier| modifier.0)
                .chain([Rule::Morale])
                .chain(self.causes.first().map(|_| Rule::Causes));
            log.rolled(rule, fact, faces).cite(cited.map(|rule| rules.id(rule)));
            log.passed(false, passed.into(), 1, || self.chance_to_pass());
        }
        passed
    }
}

/// The fact that a unit has taken so many hits, and can take `left` more.
pub(super) fn losses(profile: &Unit, unit: UnitId, hits: u16, left: u16) -> Fact {
    let models_left = profile.figures_with(left);
    let carried = models_left * u16::from(profile.card().profile.hits) - left;
    Fact::Fell { at: Figure::whole(unit), lost: hits, left, models_left, cause: Loss::Hits { carried } }
}

/// On 2d10.
pub(crate) fn chance_of_at_most(total: i32) -> f64 {
    (1..=10).map(|first| (total - first).clamp(0, 10)).sum::<i32>() as f64 / 100.0
}
