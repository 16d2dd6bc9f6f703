//! What a missile needs to hit, and what it does when it has.

use crate::ruleset::SourcedEffect;
use rankfile_dice::{Dice, Target};
use rankfile_kernel::{
    fact::Section,
    order::Load,
    ruleset::{Cover, Rule, RuleId},
};

use super::{Firing, shot_target::ShotTarget};
use crate::{
    attack::{Reason, Topic, Why},
    blow::Blow,
    ruleset::{Armed, Condition, Conditions, Keyword, Part, Ruleset, Stat},
    unit::{ActiveEffects, CombinedUnit, Context, Member},
};

/// One member's missile weapon, with the effects that hold for its shots at one enemy.
#[derive(Clone, Copy, Debug)]
pub struct MissileAttack<'a> {
    pub armed: &'a Armed,
    pub(super) active: ActiveEffects<'a>,
    pub(super) skill: u8,
    strength: u8,
    wounds: Option<Dice>,
    /// The roll that a model under its template is hit on. 0 needs none.
    hits_on: u8,
}

impl<'a> MissileAttack<'a> {
    /// `None` if the member has nothing of the kind to fire.
    pub(super) fn of(
        combined: &CombinedUnit<'a>,
        member: Member,
        load: Load,
        shot_target: &CombinedUnit<'a>,
        champion_bonus: u8,
    ) -> Option<Self> {
        let enemy = Some(shot_target.foe(shot_target.main_member()));
        let plain = combined.active_effects(member, Context { enemy, ..Context::default() });
        let armed = plain.regiment.armed(load, combined.body(member).can_breathe)?;
        if armed.missile.once && combined.times_used(member, &armed.rule) > 0 {
            return None;
        }
        let facts =
            Conditions::default().and(Condition::Shooting, true).and(Condition::EnemyIndoors, shot_target.is_indoors);
        let active = combined.active_effects(member, Context { facts, enemy }).of(Part::Rider).firing(armed);
        let profile = plain.regiment.unit().profile;
        let is_marksman = member == Member::Champion && plain.regiment.unit().command.champion;
        let skill = profile.number(Stat::BS) + if is_marksman { champion_bonus.min(Stat::HIGHEST) } else { 0 };
        let strength = active.modified(Stat::S, armed.missile.strength.unwrap_or(profile.number(Stat::S)));
        Some(Self {
            armed,
            active,
            skill: active.modified(Stat::BS, plain.modified(Stat::BS, skill)),
            strength,
            wounds: None,
            hits_on: 0,
        })
    }

    /// The hits of a spell or an action. `bearer` is whoever causes them, as he is away from any fight.
    pub(crate) fn of_an_ability(bearer: ActiveEffects<'a>, armed: &'a Armed, has_own_rules: bool) -> Self {
        let mut active = bearer.firing(armed);
        active.facts = active.facts.and(Condition::Casting, !has_own_rules);
        let strength = armed.missile.strength.filter(|_| !has_own_rules).unwrap_or(bearer.regiment.bulk());
        Self { armed, active, skill: 0, strength: active.modified(Stat::S, strength), wounds: None, hits_on: 0 }
    }

    pub(crate) fn stronger(self, by: u32) -> Self {
        Self { strength: (u32::from(self.strength) + by).min(Stat::HIGHEST.into()) as u8, ..self }
    }

    /// The roll without which a shot that makes no roll to hit is lost, and its source.
    pub(super) fn fires_on(self, shot_target: &ShotTarget<'a>) -> Option<(u8, &'a SourcedEffect)> {
        let theirs = shot_target.active_effects(shot_target.combined.main_member());
        let own = self.active.each(|effect| effect.shots_fire_on);
        own.chain(theirs.each(|effect| effect.shots_fire_on))
            .filter(|_| !self.armed.missile.needs_skill())
            .max_by_key(|needs| needs.0)
    }

    pub fn chance_to_fire(self, shot_target: &ShotTarget<'a>) -> f64 {
        self.fires_on(shot_target).map_or(1.0, |(needs, _)| f64::from(7 - needs) / 6.0)
    }

    /// Whether it throws again for its first misfire.
    pub fn rerolls_a_misfire(self) -> bool {
        self.active.has(Keyword::RerollsMisfire)
    }

    /// If each throw of its dice misfires with some chance: how often they are thrown on average, and the chance that
    /// it comes to the chart.
    pub fn throws(self, misfires: f64) -> (f64, f64) {
        let throws = self.armed.misfires.throws(misfires);
        if self.rerolls_a_misfire() { (1.0 + misfires * throws, misfires * misfires) } else { (throws, misfires) }
    }

    /// Whether any casualty calls for a panic test.
    pub fn causes_panic(self) -> bool {
        self.armed.missile.panics || self.active.has(Keyword::CausesPanic)
    }

    /// What is added to the Leadership of that test.
    pub fn panic_modifier(self, shot_target: &ShotTarget) -> i32 {
        let mut active = self.active;
        active.enemy = Some(shot_target.combined.foe(shot_target.combined.main_member()));
        if active.is_uncommon { active.sum(|effect| effect.enemy_panic) } else { 0 }
    }

    /// All that tells its hits from those of another.
    pub(crate) fn identity(&self) -> ([usize; 2], Conditions, u8) {
        (
            [std::ptr::from_ref(self.armed).addr(), std::ptr::from_ref(self.active.regiment).addr()],
            self.active.facts,
            self.strength,
        )
    }

    pub(super) fn as_a_template(mut self, is_template: bool) -> Self {
        self.active.facts = self.active.facts.and(Condition::ByTemplate, is_template);
        self
    }

    pub(super) fn at_a_diver(mut self) -> Self {
        self.active.facts = self.active.facts.and(Condition::EnemyDiving, true);
        self
    }

    /// For the model that a shot lands on.
    pub fn direct(self, is_direct: bool) -> Self {
        let direct = Some(self.armed.missile.direct).filter(|_| is_direct).unwrap_or_default();
        Self {
            strength: direct.strength.map_or(self.strength, |own| self.active.modified(Stat::S, own)),
            wounds: direct.wounds,
            ..self
        }
    }

    /// Without the multiple wounds of a direct hit.
    pub(super) fn with_one_wound(self) -> Self {
        Self { wounds: None, ..self }
    }

    pub(super) fn hitting_on(self, hits_on: u8) -> Self {
        Self { hits_on, ..self }
    }

    /// For a bolt that has gone through so many models.
    pub fn weakened(self, by: u8) -> Self {
        Self { strength: self.strength.saturating_sub(by), ..self }
    }

    pub(crate) fn rule_of(self, keyword: Keyword) -> Option<RuleId> {
        self.active.rule_of(keyword)
    }

    pub(super) fn shots(self, load: Load) -> u32 {
        let shots = self.active.values(|effect| effect.shots).map(|shots| shots.0).max();
        shots.filter(|_| load != Load::SingleShots).unwrap_or(1).into()
    }

    /// The roll to hit, as a blow that is sure to wound. `None` if no roll will do.
    pub(super) fn to_hit(
        self,
        rules: &Ruleset,
        shot_target: &ShotTarget,
        firing: Firing,
        is_far: bool,
        cover: Option<Cover>,
    ) -> (Option<Blow>, Vec<Reason>) {
        let active = self.active;
        let mut why = Why::new(rules);
        why.because(Topic::Hit, Rule::ShootingToHit, format!("BS {}", self.skill));
        let is_hurried =
            firing.moved && !why.keyword(Topic::Hit, active, Keyword::QuickToFire, "no penalty for moving");
        let is_rapid = self.shots(firing.load) > 1
            && !why.keyword(Topic::Hit, active, Keyword::RapidFire, "no penalty for multiple shots");
        let ponderous = active.source_of(Keyword::Ponderous).filter(|_| firing.moved || firing.at_chargers.is_some());
        let mut defence = shot_target.active_effects(shot_target.combined.main_member());
        defence.enemy = Some(active.foe);
        let given = [(Keyword::HardCover, Cover::Hard), (Keyword::SoftCover, Cover::Soft)]
            .into_iter()
            .find(|own| defence.is_uncommon && defence.has(own.0));
        let cover = cover
            .max(shot_target.own_cover())
            .max(given.map(|own| own.1))
            .filter(|_| !why.keyword(Topic::Hit, active, Keyword::IgnoresCover, "no penalty for cover"));
        let penalties = [
            (is_hurried, Rule::ShootingToHit, "moved", 1),
            (
                is_far && !why.keyword(Topic::Hit, active, Keyword::NoLongRange, "no penalty for range"),
                Rule::ShootingRange,
                "long range",
                1,
            ),
            (
                firing.at_chargers.is_some()
                    && !why.keyword(Topic::Hit, active, Keyword::SteadyAim, "no penalty to stand and shoot"),
                Rule::StandAndShoot,
                "standing and shooting",
                1,
            ),
            (shot_target.is_a_small_mark(), Rule::ShotCharacters, "a character", 1),
            (cover == Some(Cover::Soft), Rule::Cover, "soft cover", 1),
            (cover == Some(Cover::Hard), Rule::Cover, "hard cover", 2),
        ];
        let mut needs = 7 - i32::from(self.skill);
        for (_, rule, name, penalty) in penalties.into_iter().filter(|line| line.0) {
            why.because(Topic::Hit, rule, format!("{name}: -{penalty}"));
            needs += penalty;
        }
        let rapid = active.effects().find(|source| source.effect.shots.is_some() && is_rapid);
        let scattered = defence.source_of(Keyword::Scattered).filter(|_| shot_target.combined.heads() > 1);
        for source in rapid
            .into_iter()
            .chain(ponderous)
            .chain(scattered)
            .chain(active.source_of(Keyword::Sniper).filter(|_| firing.snipes))
        {
            why.thanks_to(Topic::Hit, source, "-1");
            needs += 1;
        }
        needs -= why.modifiers(Topic::Hit, active, "to hit", |effect| effect.to_hit);
        needs -= why.modifiers(Topic::Hit, defence, "to hit", |effect| effect.to_be_shot);
        let needs = if active.is_uncommon { self.unhindered(&mut why, defence).unwrap_or(needs) } else { needs };
        let (beyond_six, too_many) =
            if rules.mechanics().shooting.seven_to_hit { (Rule::SevenToHit, 10) } else { (Rule::ShootingToHit, 7) };
        if needs > 6 {
            why.because(Topic::Hit, beyond_six, format!("{needs} is needed"));
        }
        let least = if active.each(|effect| effect.hits_on).any(|fixed| fixed.0 == 1) { 1 } else { 2 };
        let hit =
            why.reroll(Topic::HitReroll, Target::of(needs.clamp(least, 6) as u8), active, |effect| effect.reroll_hits);
        let hit = why.reroll(Topic::HitReroll, hit, defence, |effect| effect.enemy_rerolls_hits);
        let confirm = (needs > 6).then(|| Target::of((needs - 3).min(6) as u8));
        let takes_poison =
            confirm.is_none() && !self.armed.missile.is_a_gun() && !shot_target.combined.has(Keyword::ImmuneToPoison);
        let poison = takes_poison.then(|| why.poison(active)).flatten();
        ((needs < too_many).then_some(Blow { hit: Some(hit), confirm, poison, ..Blow::SURE }), why.reasons)
    }

    /// The roll to hit of a shot that some or all modifiers do not touch.
    fn unhindered(self, why: &mut Why, defence: ActiveEffects) -> Option<i32> {
        let (active, plain) = (self.active, 7 - i32::from(self.skill));
        let fixed = active.each(|effect| effect.hits_on).min_by_key(|fixed| fixed.0);
        let fixed = fixed.map(|(needs, source)| (needs.into(), source, "a fixed roll"));
        let bare = || active.source_of(Keyword::NoShootingModifiers).map(|source| (plain, source, "no modifiers"));
        let bonus = || active.sum(|effect| effect.to_hit.max(0)) + defence.sum(|effect| effect.to_be_shot.max(0));
        let helped =
            || active.source_of(Keyword::NoShootingPenalties).map(|source| (plain - bonus(), source, "no penalties"));
        let (needs, source, what) = fixed.or_else(bare).or_else(helped)?;
        why.reasons.truncate(1);
        why.thanks_to(Topic::Hit, source, what);
        Some(needs)
    }

    /// A hit on one member of the target, and the saves against it.
    pub fn blow(self, shot_target: &ShotTarget, member: Member, is_narrated: bool) -> (Blow, Vec<Reason>) {
        self.blow_on(shot_target, member, None, is_narrated)
    }

    /// The same, on one section of a chariot or a war machine.
    pub fn blow_on(
        self,
        shot_target: &ShotTarget,
        member: Member,
        section: Option<Section>,
        is_narrated: bool,
    ) -> (Blow, Vec<Reason>) {
        let mut defence = shot_target.active_effects(member);
        let section = section.or((member == Member::Troops && defence.regiment.has_parts()).then_some(Section::Body));
        defence.facts = section.map_or(defence.facts, |section| defence.facts.and(section.into(), true));
        let is_a_machine = self.active.regiment.troop().crewed && self.armed.missile.is_a_machine();
        defence.facts = defence
            .facts
            .and(Condition::BySpell, self.armed.is_a_spell)
            .and(Condition::ByMachine, is_a_machine)
            .and(Condition::ByTemplate, self.active.facts.has(Condition::ByTemplate))
            .and(Condition::ByMissile, self.armed.is_a_magic_missile);
        defence.enemy = Some(self.active.foe);
        let mut active = self.active;
        active.enemy = Some(defence.foe);
        // The best in a unit serves for all of it.
        let members = shot_target.combined.living().filter(|_| self.armed.is_a_spell);
        let resistances = members
            .flat_map(|member| shot_target.active_effects(member).effects())
            .filter(|source| source.effect.magic_resistance > 0);
        let resistance = resistances.max_by_key(|source| source.effect.magic_resistance);
        let mut why = Why { is_narrated, resistance, ..Why::new(shot_target.rules) };
        // Its Strength may depend on whom it hits.
        let base = self.armed.missile.strength.unwrap_or(1);
        let strength =
            (self.strength + active.modified(Stat::S, base)).saturating_sub(self.active.modified(Stat::S, base));
        let mut blow = why.attack(strength, active, defence, self.armed.missile.ignores_armour);
        if self.hits_on > 0 {
            why.because(Topic::Hit, Rule::Templates, "under the template".into());
            blow.hit = Some(Target::of(self.hits_on));
        }
        if let Some(wounds) = self.wounds.filter(|_| !why.takes_one_wound(defence)) {
            why.reasons.retain(|reason| reason.topic != Topic::Damage || blow.doubled);
            why.reasons.push(Reason {
                topic: Topic::Damage,
                rule: self.armed.rule.clone(),
                text: format!("a direct hit: {wounds}"),
            });
            blow.damage = wounds;
        }
        (blow, why.reasons)
    }
}
