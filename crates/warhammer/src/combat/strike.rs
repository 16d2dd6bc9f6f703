//! What one part of a unit does to one enemy in a round, and why: the rules of close combat, as descriptions.

use super::sharing::{Lot, Pick};
use rankfile_kernel::ruleset::Hook;
use std::{cmp::Reverse, sync::Arc};

use rankfile_dice::{Dice, Reroll, Target};
use rankfile_kernel::{
    Side,
    fact::{Section, Striker, Timing},
    order::Load,
    ruleset::{Defence, Rule, TerrainRules},
    words::if_narrated,
};

use super::{attacks::Attacks, sharing::Sharing};
use crate::{
    attack::{Reason, Topic, Why},
    blow::Blow,
    ruleset::{Armed, Condition, Effect, Keyword, Part, Ruleset, SourcedEffect, Stat},
    unit::{ActiveEffects, Member, Victim},
};

const BREATH_HITS: Dice = Dice::d6(2);
/// The most that Attacks are multiplied by.
const MAX_TIMES: u8 = 3;

#[derive(Clone, Debug)]
pub struct Strike {
    pub clash: usize,
    pub side: Side,
    pub by: Member,
    /// Its place in [`super::Melee::aims`], if it is aimed.
    pub aim: Option<usize>,
    pub victim: Victim,
    pub striker: Striker,
    pub timing: Timing,
    pub initiative: u8,
    /// Its Initiative orders it among those who strike first.
    pub(super) waits_its_turn: bool,
    pub attacks: Attacks,
    pub blow: Blow,
    pub reasons: Vec<Reason>,
    /// If its hits do not all fall alike. The blow and the victim above are then those of the first lot.
    pub sharing: Option<Arc<Sharing>>,
    pub(super) reasons_by_lot: Vec<Vec<Reason>>,
}

impl Strike {
    /// Whether the enemy's ward against it is a parry.
    pub fn is_parried(&self) -> bool {
        self.reasons.iter().any(|reason| reason.topic == Topic::Parry)
    }
}

/// Who makes a strike, and at whom.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub clash: usize,
    pub side: Side,
    pub by: Member,
    pub aim: Option<usize>,
    pub victim: Victim,
}

/// One member of a unit as its enemy meets it.
#[derive(Clone, Copy)]
pub(super) struct Combatant<'a> {
    pub active: ActiveEffects<'a>,
    /// Its rider, if enemies roll to hit it against his Weapon Skill.
    pub rider: Option<ActiveEffects<'a>>,
    /// What it failed a Fear test against.
    pub afraid_of: Option<&'a SourcedEffect>,
    pub can_breathe: bool,
    pub has_champion: bool,
    /// Mounts are left outside a building.
    pub is_afoot: bool,
    /// The obstacle or the building that it must fight its way over.
    pub hindrance: Option<&'a TerrainRules>,
    /// A chariot with nobody left to defend it.
    pub is_crewless: bool,
    pub wide: u16,
}

fn is_horde(rules: &Ruleset, active: ActiveEffects, wide: u16) -> bool {
    rules.mechanics().combat.horde && wide >= 2 * u16::from(active.regiment.troop().rank)
}

pub(super) fn supporting_ranks(rules: &Ruleset, active: ActiveEffects, wide: u16) -> u16 {
    (i32::from(rules.options.supporting_ranks)
        + i32::from(is_horde(rules, active, wide))
        + active.of(Part::Rider).sum(|effect| effect.extra_ranks))
    .max(0) as u16
}

impl Combatant<'_> {
    fn stat(&self, part: Part, stat: Stat) -> u8 {
        let base = self.active.regiment.profile(part).map_or(0, |profile| profile.number(stat));
        self.active.of(part).modified(stat, base)
    }

    fn timing(&self, rules: &Ruleset, part: Part) -> Timing {
        match [Keyword::StrikesFirst, Keyword::StrikesLast].map(|keyword| self.active.of(part).has(keyword)) {
            [true, false] => Timing::First,
            [false, true] => Timing::Last,
            _ if rules.mechanics().combat.chargers_strike_first() && self.active.facts.has(Condition::Charging) => {
                Timing::Charge
            }
            _ => Timing::Initiative(Reverse(self.stat(part, Stat::I))),
        }
    }
}

impl Strike {
    /// Itself, or one for each place that a die can send its hits to, with the section there and the faces of the die.
    pub fn by_place(self) -> Vec<(Self, Option<Section>, Option<String>)> {
        let Some(sharing) = self.sharing.as_ref().filter(|sharing| matches!(sharing.pick, Pick::Die(..))) else {
            return vec![(self, None, None)];
        };
        let place = |(index, lot): (usize, &Lot)| {
            let reasons = self.reasons_by_lot[index].clone();
            let strike = Self { blow: lot.blow, victim: lot.victim, reasons, ..self.clone() };
            Some((strike, lot.section, Some(sharing.faces_of(index)?)))
        };
        sharing.lots.iter().enumerate().filter_map(place).collect()
    }
}

/// What one member of a unit throws at one of the enemy in a round, of one kind.
pub(super) fn strike<'a>(
    rules: &'a Ruleset,
    [by, at]: [Combatant<'a>; 2],
    frame: Frame,
    is_narrated: bool,
    striker: Striker,
) -> Option<Strike> {
    let facts = by.active.facts;
    let bulk = by.active.regiment.bulk();
    if by.active.is_uncommon && by.active.has(Keyword::NoAttacks) {
        return None;
    }
    let has_mounts = !(by.is_afoot && by.active.regiment.troop().mounted);
    let mut draft = StrikeBuilder { why: Why { is_narrated, ..Why::new(rules) }, by, at, frame };
    match striker {
        Striker::Warriors => draft.attack(Part::Rider),
        Striker::Mounts => has_mounts.then(|| draft.attack(Part::Mount))?,
        Striker::Pistols => draft.pistols(),
        Striker::ExtraAttacks => draft.extra_attacks(),
        Striker::ImpactHits => {
            let is_head_on = facts.has(Condition::Charging) && facts.has(Condition::Front);
            let (hits, source) = by.active.largest(|effect| effect.impact_hits).filter(|_| is_head_on)?;
            let strength = draft.stronger(bulk, |effect| effect.impact_strength);
            Some(draft.automatic(striker, Timing::Impact, hits, strength, source, by.active.regiment.impact.as_ref()))
        }
        Striker::Breath => {
            let breath = by.active.values(|effect| effect.breath).next();
            let (strength, source) = breath.filter(|_| by.can_breathe)?;
            let timing = Timing::Initiative(Reverse(by.stat(source.part.unwrap_or(Part::Rider), Stat::I)));
            draft.at.active.facts = at.active.facts.and(Condition::Breathed, true);
            let armed = by.active.regiment.armed(Load::Breath, true).filter(|armed| !armed.effects().is_empty());
            Some(draft.automatic(striker, timing, BREATH_HITS, strength, source, armed))
        }
        Striker::Stomps => {
            let (hits, source) = by.active.largest(|effect| effect.stomps).filter(|_| has_mounts)?;
            let timing = if rules.options.stomps_with_last_strikers { Timing::Last } else { Timing::Stomp };
            let strength = draft.stronger(bulk, |effect| effect.stomp_strength);
            Some(draft.automatic(striker, timing, hits, strength, source, None))
        }
    }
}

/// A strike being worked out, with the reasons so far.
struct StrikeBuilder<'a> {
    why: Why<'a>,
    by: Combatant<'a>,
    at: Combatant<'a>,
    frame: Frame,
}

impl<'a> StrikeBuilder<'a> {
    fn finish(self, striker: Striker, timing: Timing, attacks: Attacks, mut blow: Blow) -> Strike {
        blow.is_counted |= self.at.active.triggers_of_defence(striker).next().is_some();
        let Frame { clash, side, by, aim, victim } = self.frame;
        let initiative = self.by.stat(if striker == Striker::Mounts { Part::Mount } else { Part::Rider }, Stat::I);
        Strike {
            clash,
            side,
            by,
            aim,
            victim,
            striker,
            timing,
            initiative,
            waits_its_turn: timing == Timing::First && self.by.active.has(Keyword::FirstByInitiative),
            attacks,
            blow,
            reasons: self.why.reasons,
            sharing: None,
            reasons_by_lot: vec![],
        }
    }

    fn attack(mut self, part: Part) -> Option<Strike> {
        let active = self.by.active.of(part);
        let attacks = self.attacks(part)?;
        let timing = self.by.timing(self.why.rules, part);
        self.why.note_stat(Topic::Timing, active, Stat::I);
        if self.at.active.is_uncommon {
            let is_outpaced = timing < self.at.timing(self.why.rules, Part::Rider);
            self.at.active.facts = self.at.active.facts.and(Condition::Outpaced, is_outpaced);
        }
        self.why.keyword(Topic::Timing, active, Keyword::StrikesFirst, "strikes first");
        self.why.keyword(Topic::Timing, active, Keyword::StrikesLast, "strikes last");
        let hit = self.hit(part, timing)?;
        let borrowed = active.each(|effect| effect.strength_from).last();
        let strength = borrowed.map_or_else(|| self.by.stat(part, Stat::S), |(stat, _)| self.by.stat(part, stat));
        let mut blow = Blow { hit, ..self.why.attack(strength, active, self.at.active, false) };
        if let Some((stat, source)) = borrowed {
            self.why.thanks_to(
                Topic::Wound,
                source,
                &if_narrated!(self.why, "its {} stands for its Strength", stat.long_name()),
            );
        }
        let has_triggers =
            !active.regiment.summary().hooks.is_disjoint(Hook::SixToHit | Hook::Hit | Hook::Wound | Hook::Kill);
        blow.is_counted = has_triggers && active.triggers_of_attacks(part).next().is_some();
        blow.six_on = active.each(|effect| effect.six_on).map(|least| least.0.0).min().unwrap_or(6);
        blow.poison = self.poison(active, &blow);
        let striker = if part == Part::Rider { Striker::Warriors } else { Striker::Mounts };
        Some(self.finish(striker, timing, attacks, blow))
    }

    /// One more attack, with the Strength and the rules of its shots.
    fn pistols(mut self) -> Option<Strike> {
        let unit = self.by.active.regiment;
        let armed = unit.sidearm().filter(|_| !self.by.active.facts.has(Condition::TwoHands))?;
        let timing = self.by.timing(self.why.rules, Part::Rider);
        self.why.reasons.extend(self.why.is_narrated.then(|| Reason {
            topic: Topic::Attacks,
            rule: armed.rule.clone(),
            text: format!("{}: 1 each", armed.name),
        }));
        let hit = self.hit(Part::Rider, timing)?;
        let mut shot = self.by.active.of(Part::Rider).firing(armed);
        shot.facts = shot.facts.and(Condition::Shooting, true);
        let strength = armed.missile.strength.unwrap_or(self.by.stat(Part::Rider, Stat::S));
        let blow = Blow { hit, ..self.why.attack(strength, shot, self.at.active, armed.missile.ignores_armour) };
        Some(self.finish(Striker::Pistols, timing, Attacks::in_contact_only(Dice::fixed(1)), blow))
    }

    /// Hits that need no roll gain nothing from the model's weapon or its other rules.
    fn automatic(
        mut self,
        striker: Striker,
        timing: Timing,
        hits: Dice,
        strength: u8,
        source: &SourcedEffect,
        armed: Option<&'a Armed>,
    ) -> Strike {
        self.why.thanks_to(Topic::Attacks, source, &if_narrated!(self.why, "{hits} each"));
        self.at.active.facts = self.at.active.facts.and(Condition::Overpowered, true);
        let blow = match armed {
            Some(armed) => self.blow_with(armed, strength),
            None => self.why.plain_blow(strength, None, self.at.active, false),
        };
        self.finish(striker, timing, Attacks::in_contact_only(hits), blow)
    }

    fn stronger(&mut self, strength: u8, amount: fn(&Effect) -> i8) -> u8 {
        let more = self.why.modifiers(Topic::Wound, self.by.active, "Strength", amount);
        (i32::from(strength) + more).clamp(strength.min(1).into(), Stat::HIGHEST.into()) as u8
    }

    fn poison(&mut self, active: ActiveEffects, blow: &Blow) -> Option<u8> {
        let takes_poison = blow.hit.and(blow.wound).is_some() && !self.at.active.has(Keyword::ImmuneToPoison);
        takes_poison.then(|| self.why.poison(active)).flatten()
    }

    /// The effects of `armed`, and none of the model's own.
    fn only_with(&self, armed: &'a Armed) -> ActiveEffects<'a> {
        let mut active = self.by.active.firing(armed);
        let is_breath = active.regiment.breathes_with(armed);
        active.facts = active.facts.and(if is_breath { Condition::Shooting } else { Condition::Casting }, true);
        active
    }

    fn blow_with(&mut self, armed: &'a Armed, strength: u8) -> Blow {
        let active = self.only_with(armed);
        self.why.attack(active.modified(Stat::S, strength), active, self.at.active, false)
    }

    fn extra_attacks(mut self) -> Option<Strike> {
        let unit = self.by.active.regiment;
        let (attack, source) = self
            .by
            .active
            .each(|effect| {
                effect.extra_attack.as_ref().map(|attack| (attack.number, attack.strength, attack.initiative))
            })
            .next()?;
        let part = source.part.unwrap_or(Part::Rider);
        let number = attack.0.unwrap_or(Dice::fixed(1));
        let timing = attack.2.map_or(self.by.timing(self.why.rules, part), |own| Timing::Initiative(Reverse(own)));
        self.why.thanks_to(Topic::Attacks, source, &if_narrated!(self.why, "{number} each"));
        let hit = self.hit(part, timing)?;
        let strength = attack.1.or(unit.profile(part).map(|profile| profile.number(Stat::S)))?;
        let armed = unit.extra_attack.as_ref()?;
        let blow = Blow { hit, ..self.blow_with(armed, strength) };
        let poison = self.poison(self.only_with(armed), &blow);
        Some(self.finish(Striker::ExtraAttacks, timing, Attacks::in_contact_only(number), Blow { poison, ..blow }))
    }

    fn attacks(&mut self, part: Part) -> Option<Attacks> {
        let active = self.by.active.of(part);
        let regiment = self.by.active.regiment;
        let random = active.largest(|effect| effect.random_attacks);
        let profile = regiment.profile(part)?[Stat::A];
        let base = random.map(|(dice, _)| dice).or(profile).filter(|attacks| attacks.largest() > 0)?;
        // Beasts in harness can reach only what is ahead of them.
        if part == Part::Mount && regiment.troop().vehicle && !active.facts.has(Condition::Front) {
            return None;
        }
        let copies = regiment.copies(part);
        let text = if copies > 1 {
            if_narrated!(self.why, "A {base}, and {copies} to a model")
        } else {
            if_narrated!(self.why, "A {base}")
        };
        self.why.because(Topic::Attacks, Rule::Attacks, text);
        random.inspect(|(_, source)| self.why.thanks_to(Topic::Attacks, source, ""));
        self.why.note_stat(Topic::Attacks, active, Stat::A);
        let max = active.values(|effect| effect.attacks_times).max_by_key(|sourced| sourced.0);
        max.inspect(|(times, source)| {
            self.why.thanks_to(Topic::Attacks, source, &if_narrated!(self.why, "{times} times the Attacks"))
        });
        let times = max.map_or(1, |(times, _)| times.clamp(1, MAX_TIMES));
        let each = match base.as_fixed() {
            Some(attacks) => Dice::fixed(active.modified(Stat::A, attacks) + attacks * (times - 1)),
            None => base.times(times).plus(active.sum(|effect| effect.modifier(Stat::A))),
        };
        if part == Part::Mount {
            return Some(Attacks { copies, ..Attacks::in_contact_only(each) });
        }
        if active.facts.has(Condition::Front) && regiment.troop().supporting_attacks > 0 {
            if is_horde(self.why.rules, active, self.by.wide) {
                self.why.because(Topic::Attacks, Rule::Horde, "horde: +1 supporting rank".into());
            }
            self.why.modifiers(Topic::Attacks, active, "to its supporting ranks", |effect| effect.extra_ranks);
        }
        let room = each.as_fixed().map_or(u8::MAX, |attacks| Stat::HIGHEST.saturating_sub(attacks / times));
        let is_led = self.by.has_champion && regiment.unit().command.champion && !regiment.is_missile_troops();
        let champion = if is_led { self.why.rules.options.champion_attacks.min(room).saturating_mul(times) } else { 0 };
        if is_led {
            self.why.because(Topic::Attacks, Rule::Champion, if_narrated!(self.why, "champion: {champion:+} Attacks"));
        }
        Some(Attacks { each, copies, supporting: regiment.troop().supporting_attacks, champion })
    }

    /// The outer `None` cannot hit at all, and the inner one hits automatically.
    fn hit(&mut self, part: Part, timing: Timing) -> Option<Option<Target>> {
        let active = self.by.active.of(part);
        let guard = Combatant { active: self.at.rider.unwrap_or(self.at.active), ..self.at };
        // Fear either takes a model's skill away, or leaves it to hit by luck alone.
        let needs_sixes = self.why.rules.mechanics().psychology.tests_on_charges();
        let skill_of = |combatant: &Combatant, part| {
            combatant.stat(part, Stat::WS).min(if combatant.afraid_of.is_some() && !needs_sixes { 1 } else { u8::MAX })
        };
        let skill = skill_of(&self.by, part);
        let defence = if self.at.is_crewless { 0 } else { skill_of(&guard, Part::Rider) };
        self.why.because(Topic::Hit, Rule::ToHit, if_narrated!(self.why, "WS {skill} against WS {defence}"));
        if self.at.rider.is_some() {
            self.why.because(Topic::Hit, Rule::RiddenMonster, "that of the rider".into());
        }
        self.why.note_stat(Topic::Hit, active, Stat::WS);
        self.why.note_stat(Topic::Hit, guard.active.of(Part::Rider), Stat::WS);
        for source in [self.by.afraid_of, self.at.afraid_of.filter(|_| !needs_sixes)].into_iter().flatten() {
            self.why.thanks_to(
                Topic::Hit,
                source,
                if needs_sixes { "the afraid hit only on 6s" } else { "the afraid have WS 1" },
            );
        }
        let bonus = self.why.modifiers(Topic::Hit, active, "to hit", |effect| effect.to_hit);
        let bonus = bonus
            + if self.at.active.is_uncommon {
                self.why.modifiers(Topic::Hit, self.at.active, "to hit", |effect| effect.to_be_hit)
            } else {
                0
            };
        let hindrance = self.by.hindrance.and_then(|terrain| terrain.defended);
        let is_hampered = hindrance == Some(Defence::MinusOne) && active.facts.has(Condition::Charging);
        let is_held_off = hindrance == Some(Defence::Sixes);
        if is_hampered || is_held_off {
            let text = if is_hampered { "a defended obstacle: -1" } else { "a defended obstacle: only 6s hit" };
            self.why.because(Topic::Hit, Rule::DefendedObstacle, text.into());
        }
        let mut target = self.why.rules.to_hit.target(skill, defence, bonus - i32::from(is_hampered))?;
        let fixed = active.each(|effect| effect.hits_on).min_by_key(|fixed| fixed.0);
        fixed.inspect(|&(needs, source)| {
            self.why.thanks_to(Topic::Hit, source, &if_narrated!(self.why, "it hits on {needs}+"));
            target.needs = needs;
        });
        let is_helpless = self.at.active.is_uncommon
            && self.why.keyword(Topic::Hit, self.at.active, Keyword::Helpless, "it is hit automatically");
        if defence == 0 || is_helpless || target.needs <= 1 {
            return Some(None);
        }
        if fixed.is_none() && (is_held_off || needs_sixes && self.by.afraid_of.is_some()) {
            target.needs = 6;
        }
        target = self.why.reroll(Topic::HitReroll, target, active, |effect| effect.reroll_hits);
        if self.at.active.is_uncommon {
            target = self.why.reroll(Topic::HitReroll, target, self.at.active, |effect| effect.enemy_rerolls_hits);
        }
        let is_matched = self.why.rules.options.first_strikers_cancel_rerolls
            && self.at.timing(self.why.rules, Part::Rider) == Timing::First;
        let is_early = timing == Timing::First && !self.why.rules.mechanics().combat.chargers_strike_first();
        let is_quick = || {
            let (own, theirs) = (self.by.stat(part, Stat::I), self.at.stat(Part::Rider, Stat::I));
            if active.has(Keyword::FirstByInitiative) { own > theirs } else { !is_matched && own >= theirs }
        };
        if is_early && is_quick() {
            self.why.keyword(
                Topic::HitReroll,
                active,
                Keyword::StrikesFirst,
                "re-roll, with Initiative as high as the enemy's",
            );
            target.reroll = Reroll::Failures;
        }
        Some(Some(target))
    }
}
