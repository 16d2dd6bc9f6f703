//! Rolling attacks with real dice, a handful at a time, as players do.

use crate::blow::{Spare, Spares};
use crate::unit::{CombinedUnit, Member};
use rankfile_kernel::fact::Loss;
use rankfile_kernel::{
    Log,
    board::UnitId,
    fact::{self, Act, BlowRoll, Purpose},
    ruleset::{Rule, RuleId},
};

use super::reasons::{Reason, Topic};
use crate::{
    blow::{Blow, Stage},
    ruleset::Ruleset,
    unit::{Victim, WoundsLeft},
};

/// A blow with the reasons for its numbers, which is all that is needed to roll it and tell of it.
#[derive(Clone, Copy)]
pub(crate) struct AttackFacts<'a> {
    pub rules: &'a Ruleset,
    pub blow: &'a Blow,
    pub reasons: &'a [Reason],
    /// Who rolls to hit and to wound, and who rolls to save.
    pub by: UnitId,
    pub at: UnitId,
}

impl<'a> AttackFacts<'a> {
    /// Rolls shots, of which none can hit if there is no blow. Returns how far each hit has got.
    pub fn roll_to_hit(
        log: &mut Log,
        rules: &Ruleset,
        blow: Option<&Blow>,
        reasons: &[Reason],
        shots: u32,
        [by, at]: [UnitId; 2],
    ) -> Vec<Stage> {
        let attack = AttackFacts { rules, blow: blow.unwrap_or(&Blow::SURE), reasons, by, at };
        if blow.is_none() {
            log.note(
                rules.id_or(Rule::SevenToHit, Rule::ShootingToHit),
                Act::CannotHit { reasons: attack.why(Topic::Hit) }.by(by),
            );
            return vec![];
        }
        let mut shots = vec![Stage::Hit; shots as usize];
        Stage::ROLLED[..2].iter().for_each(|&stage| _ = attack.roll_stage(log, stage, &mut shots));
        shots.retain(|&stage| stage != Stage::Stopped);
        shots
    }

    /// Rolls attacks on from wherever they have got, and returns what the victim's unit is left with. They keep their
    /// order throughout, since a killing blow takes whatever the model before it left.
    pub fn wound(self, log: &mut Log, mut attacks: Vec<Stage>, victim: Victim, before: WoundsLeft) -> WoundsLeft {
        let before =
            victim.spending(before, self.roll_all(log, &mut attacks, self.blow.spares.less(victim.spent(&before))));
        let blow = self.blow;
        let rules = self.rules;
        let wounds = attacks.into_iter().filter(|&stage| stage != Stage::Stopped);
        let mut wounds_left = before;
        let mut faces = vec![];

        let wounds: Vec<Stage> = wounds.collect();
        // Every wound is shared out before any is multiplied, so that each event has its own dice.
        let dice = log.cup.d6s(if victim.is_shared(&before) { wounds.len() } else { 0 });
        for (index, stage) in wounds.into_iter().enumerate() {
            let die = dice.get(index).copied().filter(|_| victim.is_shared(&wounds_left));
            let victim = die.map_or(victim, |face| victim.by_die(face));
            let matters = stage == Stage::Wounded && victim.feels_damage() && victim.can_suffer(&wounds_left);
            let throw = matters.then(|| blow.damage.roll(&mut log.cup));
            wounds_left = victim.after(wounds_left, blow, stage, throw.as_ref().map_or(1, |throw| throw.total));
            faces.extend(throw.into_iter().flat_map(|throw| throw.faces));
        }
        let dealt = before.total() - wounds_left.total() + u16::from(wounds_left.overkill - before.overkill);
        if !dice.is_empty() {
            let fact = Purpose::Handlers.needing(self.by, rules.options.handlers_hit_on);
            log.rolled(rules.id(Rule::Handlers), fact, dice);
        }
        if self.reasons_for(Topic::Damage).next().is_some() && victim.feels_damage() && (dealt > 0 || !faces.is_empty())
        {
            log.rolled(
                self.rule(Topic::Damage),
                Purpose::Damage { wounds: dealt, reasons: self.why(Topic::Damage) }.by(self.by),
                faces,
            );
        }
        wounds_left
    }

    /// Takes attacks through every roll. Returns the spare saves that they use up, which go to the first in turn.
    fn roll_all(self, log: &mut Log, attacks: &mut [Stage], spares: Spares) -> u8 {
        let mut spent = 0;
        for stage in Stage::ROLLED {
            let is_live = |attack: &&mut Stage| **attack != Stage::Stopped;
            if let Some((needs, first)) =
                spares.deflect.filter(|_| stage == Stage::Wound).zip(attacks.iter_mut().find(is_live))
            {
                let face = log.cup.d6();
                let fact = Purpose::Blow {
                    roll: BlowRoll::Deflect,
                    reroll: false,
                    made: (face >= needs).into(),
                    special: 0,
                    reasons: self.why(Topic::Deflect),
                };
                log.rolled(self.rule(Topic::Deflect), fact.needing(self.at, needs), vec![face]);
                (*first, spent) = (if face >= needs { Stage::Stopped } else { *first }, spent | Spare::Deflect as u8);
            }
            if let Some(first) =
                attacks.iter_mut().find(is_live).filter(|_| stage == Stage::LastSave && spares.ward.is_some())
            {
                AttackFacts { blow: &self.blow.with_spare_ward(), ..self }.roll_stage(
                    log,
                    *first,
                    std::slice::from_mut(first),
                );
                spent |= Spare::Ward as u8;
            }
            self.roll_stage(log, stage, attacks);
            if let Some(first) =
                attacks.iter_mut().find(|attack| stage == Stage::Armour && spares.armour && **attack == Stage::LastSave)
            {
                (*first, spent) = (Stage::Armour, spent | Spare::Armour as u8);
                self.roll_stage(log, stage, std::slice::from_mut(first));
            }
        }
        spent
    }

    fn reasons_for(self, topic: Topic) -> impl Iterator<Item = &'a Reason> {
        self.reasons.iter().filter(move |reason| reason.topic == topic)
    }

    /// Returns how many of the dice end as 6s.
    pub fn roll_stage(self, log: &mut Log, stage: Stage, attacks: &mut [Stage]) -> usize {
        let blow = self.blow;
        let mut here: Vec<&mut Stage> = attacks.iter_mut().filter(|attack| **attack == stage).collect();
        let Some(target) = blow.roll_at(stage).filter(|_| !here.is_empty()) else {
            if stage == Stage::Wound && !here.is_empty() {
                log.note(self.rule(Topic::Wound), Act::CannotWound { reasons: self.why(Topic::Wound) }.by(self.by));
            }
            here.iter_mut().for_each(|attack| **attack = blow.after(stage, None));
            return 0;
        };
        if target.needs <= 1 {
            here.iter_mut().for_each(|attack| **attack = blow.after(stage, Some(1)));
            return 0;
        }
        let (topic, roll) = match stage {
            Stage::Hit => (Topic::Hit, BlowRoll::Hit),
            Stage::Confirm => (Topic::Confirm, BlowRoll::Confirm),
            Stage::Wound => (Topic::Wound, BlowRoll::Wound),
            Stage::Armour => (Topic::Armour, BlowRoll::Armour),
            Stage::LastSave if blow.regenerates() => (Topic::Regeneration, BlowRoll::Regeneration),
            _ if self.reasons_for(Topic::Parry).next().is_some() => (Topic::Parry, BlowRoll::Parry),
            Stage::WardOffDeath => (Topic::Ward, BlowRoll::WardAgainstKillingBlow),
            _ => (Topic::Ward, BlowRoll::Ward),
        };
        let fact = |topic: Topic, reroll: bool, faces: &[u8]| {
            let made = faces.iter().filter(|&&face| target.is_met_by(face)).count() as u32;
            let skips_to = match stage {
                Stage::Hit => Some(Stage::Armour),
                Stage::Wound => Some(Stage::WardOffDeath),
                _ => None,
            };
            let special = faces.iter().filter(|&&face| Some(blow.after(stage, Some(face))) == skips_to).count() as u32;
            let roller = if roll.is_a_save() { self.at } else { self.by };
            Purpose::Blow { roll, reroll, made, special, reasons: self.why(topic) }.needing(roller, target.needs)
        };
        let mut faces = log.cup.d6s(here.len());
        if log.is_narrated {
            log.rolled(self.rule(topic), fact(topic, false, &faces), faces.clone());
        }
        let note_the_luck = |log: &mut Log, faces: &[u8]| {
            let made = |faces: &[u8]| faces.iter().filter(|&&face| target.is_met_by(face)).count();
            log.passed(roll.is_a_save(), made(faces), faces.len(), || made(&[1, 2, 3, 4, 5, 6]) as f64 / 6.0);
        };
        note_the_luck(log, &faces);
        let again = log.cup.d6s(faces.iter().filter(|&&face| target.rerolls(face)).count());
        if !again.is_empty() {
            faces.iter_mut().filter(|face| target.rerolls(**face)).zip(&again).for_each(|(face, new)| *face = *new);
            let topic = match stage {
                Stage::Hit => Topic::HitReroll,
                Stage::Wound => Topic::WoundReroll,
                _ => topic,
            };
            let fact = fact(topic, true, &faces);
            log.rolled(self.rule(topic), fact, again.clone());
            note_the_luck(log, &again);
        }
        here.iter_mut().zip(&faces).for_each(|(attack, &face)| **attack = blow.after(stage, Some(face)));
        faces.into_iter().filter(|&face| face >= blow.six_on && target.is_met_by(face)).count()
    }

    pub fn rule(self, topic: Topic) -> RuleId {
        match self.reasons_for(topic).next() {
            _ if topic == Topic::Armour => self.rules.id(Rule::ArmourSave),
            _ if topic == Topic::Confirm => self.rules.id(Rule::SevenToHit),
            _ if topic == Topic::Parry => self.rules.id_or(Rule::Parry, Rule::ArmourSave),
            Some(reason) => reason.rule.clone(),
            None => self.rules.id(Rule::Attacks),
        }
    }

    pub fn why(self, topic: Topic) -> Vec<fact::Reason> {
        self.reasons_for(topic).map(|reason| fact::Reason::new(reason.rule.clone(), reason.text.clone())).collect()
    }
}

impl CombinedUnit<'_> {
    /// Takes wounds that nothing can stop, each of which slays a model if it `kills`.
    pub(crate) fn wound_surely(
        &mut self,
        log: &mut Log,
        rules: &Ruleset,
        member: Member,
        wounds: usize,
        kills: bool,
        rule: &RuleId,
    ) {
        let unit = self.troops.id;
        let stages = vec![if kills { Stage::Slain } else { Stage::Wounded }; wounds];
        let after = AttackFacts { rules, blow: &Blow::SURE, reasons: &[], by: unit, at: unit }.wound(
            log,
            stages,
            self.victim(member, &rules.options),
            self.wounds_left,
        );
        self.suffer(log, after, rule, Loss::Wounds);
    }
}
