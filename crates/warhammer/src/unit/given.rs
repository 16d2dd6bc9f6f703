//! A unit with what spells, auras and its own triggers have given it.

use std::{cmp::Reverse, sync::Arc};

use enumset::EnumSet;
use rankfile_kernel::ruleset::{Hook, Kind, RuleId, Spell, Targets};

use super::{Role, Unit};
use crate::{
    blow::Spare,
    ruleset::{
        Armed, Condition, Effect, Foe, Grant, Keyword, Kit, Origin, Per, Selector, SourcedEffect, SourcedTrigger,
        SpellEffects, Stat, Vassals,
    },
};

/// Who is given something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holder {
    /// A character, or all the troops.
    Body,
    Champion,
    /// Everyone in a unit, so that its triggers fire once for them all.
    Unit,
}

/// What is asked of a unit's abilities again and again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    /// It has modifiers that are looked for only on those who do.
    pub is_uncommon: bool,
    /// These cover its champion too: the moments of its triggers, and whether it has what can be used up.
    pub hooks: EnumSet<Hook>,
    pub can_spend: bool,
    /// It passes something on to others.
    pub reaches: bool,
    /// Its numbers or the ground change what it has.
    pub counts_ranks: bool,
    pub asks_about_terrain: bool,
    pub charges_further: bool,
}

impl Unit {
    pub(crate) fn summary(&self) -> Summary {
        self.summary
    }

    /// It and all who start with it, under these spells from first to last. No spell counts twice.
    pub fn under(&self, spells: &[&Spell]) -> Self {
        let is_a_character = self.is(Keyword::Character);
        let (own, theirs): (Vec<&Spell>, Vec<&Spell>) =
            spells.iter().partition(|spell| spell.is_shared() || is_a_character || spell.targets == Targets::Model);
        let mut unit = self.with_spells(&own, true);
        for (_, guest) in &mut unit.guests {
            let is_his = |spell: &&&Spell| spell.targets != Targets::Caster || guest.caster.level.is_some();
            let his = theirs.iter().filter(is_his).filter(|_| guest.is(Keyword::Character));
            *guest = guest
                .with_spells(
                    &own.iter().filter(|spell| spell.is_shared()).chain(his).copied().collect::<Vec<_>>(),
                    true,
                )
                .into();
        }
        unit
    }

    /// Without its guests. Spells that are on it from the start were never cast, so they run as the battle starts.
    pub(super) fn with_spells(&self, spells: &[&Spell], are_from_the_start: bool) -> Self {
        let mut unit = self.clone();
        for (spell, effects) in spells.iter().filter_map(|spell| Some((spell, SpellEffects::of(spell)?))) {
            if !unit.active_spells.contains(&spell.id) {
                unit.active_spells.push(spell.id.clone());
                let grants =
                    [&effects.lasting].into_iter().chain(effects.opening.iter().filter(|_| are_from_the_start));
                grants
                    .for_each(|grant| unit.take(grant, 1, if spell.is_shared() { Holder::Unit } else { Holder::Body }));
            }
        }
        unit
    }

    /// With what mysterious terrain gives it.
    pub(crate) fn in_terrain(mut self, effects: Vec<SourcedEffect>) -> Self {
        if let Some(first) = effects.first() {
            self.take(
                &Grant { rule: first.rule.clone(), effects, ..Grant::default() }.sorted().into(),
                1,
                Holder::Unit,
            );
        }
        self
    }

    /// With a grant whose numbers count so many times. `None` if it has that already, and a second does not count.
    pub(crate) fn given(&self, grant: &Arc<Grant>, times: u8, holder: Holder) -> Option<&Arc<Self>> {
        let make = || {
            let mut unit = self.clone();
            unit.take(grant, times, holder);
            Arc::new(unit)
        };
        // The variant holds the grant, so no other can come to have its address.
        (grant.stacks || !self.held.contains(grant))
            .then(|| self.variants.get((Arc::as_ptr(grant).addr(), times, holder), make))
    }

    pub(crate) fn with(&self, grant: &Arc<Grant>, times: u8, holder: Holder) -> &Self {
        self.given(grant, times, holder).map_or(self, |unit| unit)
    }

    fn take(&mut self, grant: &Arc<Grant>, times: u8, holder: Holder) {
        let champion = self.champion.as_deref().or((holder == Holder::Champion).then_some(self));
        self.champion = champion.map(|champion| {
            let mut champion = Self { guests: vec![], ..champion.clone() };
            champion.take(grant, times, if holder == Holder::Champion { Holder::Body } else { holder });
            Arc::new(champion)
        });
        if holder != Holder::Champion {
            self.held.push(grant.clone());
            let scaled = |source: &SourcedEffect| SourcedEffect {
                effect: source.effect.clone().scaled(times),
                ..source.clone()
            };
            let is_new = |source: &&SourcedEffect| {
                grant.stacks || source.effect.given_as.as_ref().is_none_or(|rule| !self.foe.under.contains(rule))
            };
            self.effects.extend(grant.effects.iter().filter(is_new).map(scaled));
            let is_shared = holder == Holder::Unit;
            self.triggers.extend(grant.triggers.iter().map(|source| SourcedTrigger {
                is_shared,
                origin: Origin::Given,
                ..source.clone()
            }));
            self.reaching.extend(grant.reaching.iter().cloned());
        }
        self.sum_up();
    }

    fn drop_the_equipment(&mut self) {
        let is_kept = |origin| !matches!(origin, Origin::Gear | Origin::MagicItem);
        let lost: Vec<RuleId> =
            self.triggers.iter().filter(|source| !is_kept(source.origin)).map(|source| source.rule.clone()).collect();
        self.effects.retain(|source| is_kept(source.effect.origin));
        self.triggers.retain(|source| !lost.contains(&source.rule));
        self.reaching.retain(|grant| !grant.rule.key().starts_with("item."));
        (self.weapon, self.missile, self.banner, self.unit.save) = Default::default();
    }

    /// An effect that needs two sources is put aside at the first, and holds from the second on.
    fn pair_the_sources(&mut self) {
        for mut source in self.effects.extract_if(.., |source| source.effect.twice).collect::<Vec<_>>() {
            source.effect.twice = false;
            let mut bare = source.effect.clone();
            bare.origin = Origin::Rule;
            let is_the_second = self.seconds.iter().filter(|old| **old == bare).count() == 1;
            self.seconds.push(bare);
            self.effects.extend(is_the_second.then_some(source));
        }
    }

    /// The first hits of some kind that it has effects for.
    fn hits_with(&self, effects: fn(&Effect) -> Option<&[Effect]>) -> Option<Armed> {
        let (own, source) = self.effects.iter().find_map(|source| Some((effects(&source.effect)?, source)))?;
        let sourced = |effect: &Effect| SourcedEffect { effect: effect.clone(), part: None, ..source.clone() };
        Some(Armed::of_an_ability(&source.rule, &source.name, None, own.iter().map(sourced).collect(), false, false))
    }

    /// The kinds of magic item that an effect comes from.
    fn kit_of(&self, source: &SourcedEffect) -> EnumSet<Kit> {
        let is_a_weapon = self.weapon.as_ref().is_some_and(|weapon| weapon.is_magic && weapon.name == source.name);
        let effect = &source.effect;
        let is_armour = effect.origin == Origin::MagicItem && (effect.armour != 0 || effect.save.is_some());
        let kinds = [
            (effect.origin == Origin::MagicItem, Kit::MagicItem),
            (is_a_weapon, Kit::MagicWeapon),
            (is_armour, Kit::MagicArmour),
        ];
        kinds.into_iter().filter(|kind| kind.0).map(|kind| kind.1).collect()
    }

    /// Takes away the magic items and the keywords that it has lost.
    fn drop_what_is_lost(&mut self) {
        for (keyword, kit) in [
            (Keyword::NoMagicItems, Kit::MagicItem),
            (Keyword::NoMagicWeapon, Kit::MagicWeapon),
            (Keyword::NoMagicArmour, Kit::MagicArmour),
        ] {
            if !self.has_an_effect(|effect| effect.grants.contains(&keyword)) {
                continue;
            }
            let of_effects =
                self.effects.iter().filter(|source| self.kit_of(source).contains(kit)).map(|source| &source.rule);
            let others =
                self.triggers.iter().map(|source| &source.rule).chain(self.reaching.iter().map(|grant| &grant.rule));
            let others = others.filter(|rule| kit == Kit::MagicItem && rule.key().starts_with("item."));
            let lost: Vec<RuleId> = of_effects.chain(others).cloned().collect();
            self.effects.retain(|source| !lost.contains(&source.rule) || source.effect.origin == Origin::Given);
            self.banner.retain(|source| !lost.contains(&source.rule));
            self.triggers.retain(|source| !lost.contains(&source.rule));
            self.reaching.retain(|grant| !lost.contains(&grant.rule));
            self.weapon.take_if(|weapon| weapon.is_magic && kit != Kit::MagicArmour);
        }
        self.lost = self.effects.iter().flat_map(|source| &source.effect.loses).copied().collect();
        self.effects.iter_mut().for_each(|source| source.effect.grants.retain(|&keyword| !self.lost.contains(keyword)));
    }

    /// A keyword's own effects and triggers hold whenever the keyword does.
    fn follow_the_keywords(&mut self) {
        self.triggers.retain(|source| source.keyword.is_none());
        for (&keyword, item) in self.keyword_rules.clone().iter() {
            self.effects.retain(|source| source.rule != item.id || source.effect.origin == Origin::Given);
            let Some(giver) = self.effects.iter().find(|source| source.effect.grants.contains(&keyword)).cloned()
            else {
                continue;
            };
            let trigger = |source: &SourcedTrigger| SourcedTrigger {
                rule: giver.rule.clone(),
                keyword: Some(keyword),
                ..source.clone()
            };
            self.triggers.extend(item.linked.iter().map(trigger));
            for mut effect in item.effects.iter().cloned() {
                effect.when = effect.when.union(giver.effect.when);
                effect.unless.extend(&giver.effect.unless);
                self.effects.push(SourcedEffect { rule: item.id.clone(), effect, ..giver.clone() });
            }
        }
    }

    /// Works out once what is asked of its effects again and again.
    pub(super) fn sum_up(&mut self) {
        if self.has_an_effect(|effect| effect.grants.contains(&Keyword::NoEquipment) && effect.is_steady()) {
            self.drop_the_equipment();
        }
        self.pair_the_sources();
        self.drop_what_is_lost();
        self.follow_the_keywords();
        self.impact = self.hits_with(|effect| Some(&effect.of_impact[..]).filter(|own| !own.is_empty()));
        self.extra_attack = self.hits_with(|effect| Some(&effect.extra_attack.as_ref()?.effects));
        let effects = || self.effects.iter().map(|sourced| &sourced.effect);
        self.keywords = effects().flat_map(|effect| &effect.grants).copied().collect();
        self.is_frenzied =
            effects().any(|effect| effect.grants.contains(&Keyword::Frenzy) && !effect.when.has(Condition::Enraged));
        self.wounds_each = self.body(Stat::W).saturating_add(self.extra_wounds).min(Stat::HIGHEST).into();
        self.has_automatic_hits = effects().any(Effect::hits_automatically);
        let rolled = effects()
            .enumerate()
            .filter_map(|(place, effect)| Some((effect.random_movement?.largest(), Reverse(place))));
        self.random_movement = rolled.max().map(|best| best.1.0);

        let rules =
            self.effects.iter().map(|source| &source.rule).chain(self.triggers.iter().map(|source| &source.rule));
        let mut under: Vec<RuleId> = rules
            .chain(&self.kinds)
            .chain(self.reaching.iter().map(|grant| &grant.rule))
            .chain(self.held.iter().flat_map(|grant| grant.kinds.iter().chain([&grant.rule])))
            .cloned()
            .collect();
        under.dedup();
        let mut kit: EnumSet<Kit> = self.effects.iter().map(|source| self.kit_of(source)).collect();
        kit.extend(under.iter().any(|rule| rule.key().starts_with("item.")).then_some(Kit::MagicItem));
        kit.extend(self.missile.as_ref().map(|_| Kit::MissileWeapon));
        let is_led = self.unit.guests.iter().any(|guest| matches!(guest.0, Role::Rider | Role::Handlers));
        kit.extend((is_led || self.unit.mount.is_some()).then_some(Kit::RiderOrHandlers));
        let is_a_wizard = self.caster.level.is_some();
        self.foe = Foe {
            under,
            keywords: effects().filter(|effect| effect.only.is_empty()).flat_map(Effect::marks_of_its_model).collect(),
            is_a_wizard,
            has_many_wounds: self.wounds_each > 1,
            kit,
            stats: Stat::ALL.map(|stat| self.best(stat)),
            ..std::mem::take(&mut self.foe)
        };
        self.foe.save = self.final_save().unwrap_or(7);
        let effects = || self.effects.iter().map(|sourced| &sourced.effect);
        let its_own: EnumSet<Keyword> =
            effects().filter(|effect| self.foe.is_any(&effect.only)).flat_map(Effect::marks_of_its_model).collect();
        self.foe.keywords |= its_own;
        self.riding = self.riding.take().map(|old| Foe {
            keywords: self.foe.keywords | old.keywords & (Keyword::Flies | Keyword::LargeTarget),
            ..self.foe.clone()
        });

        let ground =
            [Condition::InWood, Condition::MostlyInWood, Condition::OnHill, Condition::InWater, Condition::InMarsh];
        let champion = self.champion.as_ref().map(|champion| champion.summary).unwrap_or_default();
        self.summary = Summary {
            is_uncommon: effects().any(Effect::is_uncommon),
            hooks: self.triggers.iter().map(|source| source.at).collect::<EnumSet<_>>() | champion.hooks,
            reaches: champion.reaches || !self.reaching.is_empty(),
            can_spend: champion.can_spend
                || effects().any(|effect| effect.once)
                || self.missile.as_ref().is_some_and(|armed| armed.missile.once)
                || self.triggers.iter().any(SourcedTrigger::is_counted),
            charges_further: effects().any(|effect| effect.to_charge.is_some()),
            counts_ranks: champion.counts_ranks || effects().any(|effect| effect.per == Some(Per::Rank)),
            asks_about_terrain: champion.asks_about_terrain
                || effects().any(|effect| {
                    // A shot sees for itself whether its target is wading.
                    let asked = if effect.to_be_shot == 0 { &ground[..] } else { &ground[..3] };
                    effect.asks_about(asked) && effect.lends_leadership.is_none()
                }),
        };
        let sets_the_pace = |effect: &&Effect| effect.changes(Stat::M) || effect.grants.contains(&Keyword::Flies);
        let is_steady = effects().filter(sets_the_pace).all(Effect::is_steady);
        self.steady_movement = is_steady.then(|| self.active_effects().movement());
    }

    /// Whether its combat result depends on how many there are on each side.
    pub(crate) fn counts_numbers(&self) -> bool {
        self.summary.is_uncommon && self.has_an_effect(|effect| effect.numbers.is_some())
    }

    /// Those through whom it may cast.
    pub(crate) fn vassals(&self) -> Option<&Vassals> {
        self.effects.iter().find_map(|source| source.effect.casts_through.as_deref())
    }

    /// With what it and those who start with it give to their whole unit.
    pub fn with_its_own_auras(&self) -> &Self {
        let all = self.reaching().chain(self.guests.iter().flat_map(|guest| guest.1.reaching()));
        let own = all.filter(|grant| matches!(grant.on, Selector::Unit | Selector::Friends(_)));
        own.fold(self, |unit, grant| unit.with(grant, 1, Holder::Unit))
    }

    /// Its saves that can be used once.
    pub(crate) fn spares(&self) -> impl Iterator<Item = (Spare, &SourcedEffect)> {
        self.effects
            .iter()
            .filter(|source| source.effect.once)
            .filter_map(|source| Some((source.effect.spare()?, source)))
    }

    /// What it passes on to others.
    pub(crate) fn reaching(&self) -> impl Iterator<Item = &Arc<Grant>> {
        self.reaching.iter()
    }

    /// Its triggers, then its champion's, and then those of its lores.
    fn all_triggers(&self) -> impl Iterator<Item = &SourcedTrigger> {
        let spells = self.caster.spells.iter().filter_map(|known| SpellEffects::of(&known.spell)?.attribute.as_ref());
        self.triggers
            .iter()
            .chain(self.champion.iter().flat_map(|champion| &champion.triggers))
            .chain(spells.flat_map(|lore| &lore.triggers))
    }

    /// The triggers that an order can name.
    pub(super) fn uses(&self) -> Vec<Arc<Spell>> {
        let mut uses: Vec<Arc<Spell>> = vec![];
        for source in self.all_triggers().filter(|source| source.optional) {
            if uses.iter().all(|known| !source.is_named_by(known)) {
                uses.push(
                    Spell::of_a_use(source.rule.clone(), source.name.to_string(), source.at, Arc::new(())).into(),
                );
            }
        }
        uses
    }

    /// Calls `visit` with all that it, its spells and its champion could give to anyone.
    pub(crate) fn each_grant(&self, visit: &mut dyn FnMut(&Arc<Grant>)) {
        let known = self.caster.spells.iter().map(|known| &known.spell).chain(&self.caster.under);
        known
            .flat_map(|spell| [spell].into_iter().chain(&spell.versions))
            .filter_map(|spell| SpellEffects::of(spell))
            .for_each(|spell| spell.each_grant(visit));
        self.reaching.iter().for_each(|grant| grant.each_within(visit));
        self.triggers.iter().for_each(|source| Grant::each_applied_by(&source.run, visit));
        self.champion.iter().for_each(|champion| champion.each_grant(visit));
    }
}

impl SourcedTrigger {
    /// Whether it is the one that an order to use an ability means.
    pub(crate) fn is_named_by(&self, ability: &Spell) -> bool {
        self.optional && ability.id == self.rule && ability.name == *self.name && ability.kind == Kind::Use(self.at)
    }
}

impl Effect {
    /// The keywords that others know its model by. One who frightens only some is not known to cause Fear.
    fn marks_of_its_model(&self) -> impl Iterator<Item = Keyword> {
        let is_for_all =
            |keyword: &Keyword| self.against.is_empty() || !matches!(keyword, Keyword::Fear | Keyword::Terror);
        self.grants.iter().copied().filter(is_for_all)
    }

    pub(crate) fn spare(&self) -> Option<Spare> {
        match () {
            () if !self.once => None,
            () if self.deflect.is_some() => Some(Spare::Deflect),
            () if self.ward.is_some() => Some(Spare::Ward),
            () => self.grants.is_empty().then_some(Spare::Armour),
        }
    }
}
