//! The triggers of a combined unit that fire at one moment.

use crate::ruleset::Part;
use crate::ruleset::{Grant, Selector};
use rankfile_kernel::{
    board::{Post, Temper},
    fact::Striker,
    ruleset::Hook,
};
use std::sync::Arc;

use super::{ActiveEffects, CombinedUnit, Context, Member};
use crate::ruleset::{Condition, Conditions, Keyword, SourcedTrigger, Spread};

impl<'a> CombinedUnit<'a> {
    pub(crate) fn has_triggers_at(&self, at: Hook) -> bool {
        self.bodies().any(|body| body.regiment.summary.hooks.contains(at))
    }

    /// What its living members pass on to whole units, each with its holder.
    pub(crate) fn auras(&self) -> impl Iterator<Item = (Member, &'a Arc<Grant>)> {
        let all = self.living().flat_map(|member| self.unit_of(member).reaching().map(move |grant| (member, grant)));
        let has_a_standard =
            |member| self.body(member).has_battle_standard || self.post(member).is_none() && self.command.standard;
        all.filter(move |&(member, grant)| {
            grant.on != Selector::Enemy && (!grant.is_of_a_banner || has_a_standard(member))
        })
    }

    /// What holds of a member, with what only triggers and actions ask.
    pub(crate) fn state_of(&self, member: Member, context: Context<'a>) -> ActiveEffects<'a> {
        let facts = context
            .facts
            .and(Condition::Wounded, self.is_wounded(member))
            .and(Condition::Slain, self.wounds_of(member) == 0);
        self.active_effects(member, Context { facts, ..context })
    }

    /// Whether it is a monster that has lost its rider or its last handler, and has yet to react.
    fn is_masterless(&self) -> bool {
        let post = self.regiment().guests.iter().map(|(post, _)| *post).find(|post| {
            matches!(post, Post::Rider | Post::Handlers) || *post == Post::Behind && self.regiment().is(Keyword::Driven)
        });
        post.is_some_and(|post| {
            self.temper == Temper::Led && self.wounds_left.wounds > 0 && self.at_post(post).is_none()
        })
    }

    /// Whether a trigger has uses left. A death counts once.
    pub(crate) fn can_use(&self, member: Member, source: &SourcedTrigger) -> bool {
        !source.is_counted() || self.times_used(member, &source.rule) < source.uses.unwrap_or(1).into()
    }

    /// The triggers of one member whose conditions hold.
    pub(crate) fn triggers_of(
        &self,
        member: Member,
        at: Hook,
        context: Context<'a>,
    ) -> impl Iterator<Item = &'a SourcedTrigger> {
        let active = self.state_of(member, context);
        let holds = move |source: &&SourcedTrigger| {
            source.at == at
                && source.holds(active.facts, active.enemy)
                && source.keyword.is_none_or(|keyword| active.has(keyword))
        };
        active.regiment.triggers.iter().filter(holds).filter(move |source| self.can_use(member, source))
    }

    /// All that fire, each with its bearer. What the whole unit has fires once, and a champion adds only his own.
    pub(crate) fn triggers_at(
        &self,
        at: Hook,
        context: impl Fn(Member) -> Context<'a>,
    ) -> Vec<(Member, &'a SourcedTrigger)> {
        let mut firing: Vec<(Member, &SourcedTrigger)> = vec![];
        if !self.has_triggers_at(at) || at == Hook::Masterless && !self.is_masterless() {
            return firing;
        }
        let reacts_alone = self.regiment().reacts_alone;
        let is_due =
            |&member: &Member| if at == Hook::Death { self.wounds_of(member) == 0 } else { self.is_alive(member) };
        for member in self.members().filter(is_due) {
            for source in self.triggers_of(member, at, context(member)) {
                let is_it = |other: &SourcedTrigger| Arc::ptr_eq(&other.trigger, &source.trigger);
                let is_the_units = source.is_shared
                    || source.keyword.is_some_and(|keyword: Keyword| keyword.spread(reacts_alone) == Spread::Anyone);
                let is_the_troops = member == Member::Champion && self.regiment().triggers.iter().any(is_it);
                let is_covered = (is_the_units || source.keyword.is_some())
                    && firing.iter().any(|(bearer, other)| is_it(other) && *bearer == self.main_member());
                if !is_the_troops && !is_covered && (at != Hook::Death || !is_the_units || !self.is_left()) {
                    firing.push((if is_the_units { self.main_member() } else { member }, source));
                }
            }
        }
        firing
    }

    pub(super) fn temper_conditions(&self) -> Conditions {
        let condition = match self.temper {
            Temper::Led | Temper::Calm => return Conditions::default(),
            Temper::Dazed => Condition::Dazed,
            Temper::Guarding => Condition::Guarding,
            Temper::Enraged => Condition::Enraged,
            Temper::Departing => Condition::Departing,
            Temper::Wild => Condition::Wild,
            Temper::Roaming => Condition::Roaming,
            Temper::Waiting => Condition::Waiting,
        };
        Conditions::default().and(condition, true)
    }
}

impl<'a> ActiveEffects<'a> {
    /// The triggers that an enemy's strike at it can set off. Any wound is felt, but only a warrior or a mount is answered.
    pub(crate) fn triggers_of_defence(self, by: Striker) -> impl Iterator<Item = &'a SourcedTrigger> {
        let hooks = if by.is_of_a_profile() { Hook::Struck | Hook::Hurt | Hook::Felled } else { Hook::Hurt.into() };
        let all = self.regiment.triggers.iter().filter(move |source| hooks.contains(source.at));
        all.filter(move |source| source.holds(self.facts, self.enemy))
    }

    /// The triggers that the attacks of one part of the model can set off.
    pub(crate) fn triggers_of_attacks(self, part: Part) -> impl Iterator<Item = &'a SourcedTrigger> {
        let holds = move |source: &&SourcedTrigger| {
            source.part.is_none_or(|own| own == part)
                && source.holds(self.facts, self.enemy)
                && source.keyword.is_none_or(|keyword| self.has(keyword))
        };
        self.regiment.triggers.iter().filter(|source| source.at.is_of_an_attack()).filter(holds)
    }
}

impl CombinedUnit<'_> {
    /// The triggers of all who are in it, whatever their conditions.
    pub(crate) fn all_triggers(&self) -> impl Iterator<Item = (Member, &SourcedTrigger)> {
        self.members().flat_map(|member| self.unit_of(member).triggers.iter().map(move |source| (member, source)))
    }
}
