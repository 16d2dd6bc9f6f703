//! Rolling one strike with real dice, a handful at a time, as players do.

use rankfile_dice::Target;

use super::{Fighting, Stage, Strike, Striker, Tally, Topic};
use crate::{
    game::Log,
    ruleset::{Rule, RuleId, Ruleset},
    warhammer::Regiment,
    words::count,
};

/// One strike in the air, with the names that its story needs.
pub(super) struct Volley<'a> {
    pub rules: &'a Ruleset,
    pub strike: &'a Strike,
    pub by: &'a str,
    pub at: &'a str,
    pub fighting: Fighting,
}

impl Volley<'_> {
    /// Returns the wounds lost by a target that has `wounds` left.
    pub fn roll(&self, log: &mut Log, tally: Tally, target: &Regiment, wounds: u16) -> u16 {
        let (blow, wounds_each) = (&self.strike.blow, target.wounds_each());
        // Attacks keep their order throughout, since a killing blow takes whatever the model before it left.
        let mut attacks = vec![Stage::Hit; self.count_attacks(log, tally) as usize];
        for stage in Stage::ROLLED {
            self.roll_stage(log, stage, &mut attacks);
        }
        let (mut left, mut faces) = (wounds, vec![]);
        for stage in attacks.into_iter().filter(|&stage| stage != Stage::Stopped) {
            let throw =
                (stage == Stage::Wounded && wounds_each > 1 && left > 0).then(|| blow.damage.roll(&mut log.cup));
            left -= blow.wounds_lost(
                stage,
                throw.as_ref().map_or(1, |throw| throw.total),
                target.wounds_on_last_model(left),
            );
            faces.extend(throw.into_iter().flat_map(|throw| throw.faces));
        }
        if wounds_each > 1 && left < wounds && self.strike.reasons_for(Topic::Damage).next().is_some() {
            let text = format!("The wounds multiply{}: {} in all.", self.why(Topic::Damage), wounds - left);
            log.rolled(self.rule(Topic::Damage), text, faces);
        }
        wounds - left
    }

    fn count_attacks(&self, log: &mut Log, tally: Tally) -> u32 {
        let mut faces = vec![];
        let attacks = tally.total(|| {
            let throw = tally.dice.roll(&mut log.cup);
            faces.extend(throw.faces);
            throw.total
        });
        let Strike { striker, timing, .. } = self.strike;
        let noun = if matches!(striker, Striker::Warriors | Striker::Mounts) { "attack" } else { "hit" };
        let support = match self.fighting.supporting {
            models @ 1.. if self.strike.attacks.supporting > 0 => format!(" and {models} supporting"),
            _ => String::new(),
        };
        let who = format!("{} strike {} {timing}{}", striker.of(self.by), self.at, self.why(Topic::Timing));
        let from = format!("from {} in contact{support}{}", self.fighting.in_contact, self.why(Topic::Attacks));
        let text = format!("{who}: {} {from}.", count(attacks, noun));
        log.rolled(self.rule(Topic::Attacks), text, faces);
        attacks
    }

    fn roll_stage(&self, log: &mut Log, stage: Stage, attacks: &mut [Stage]) {
        let blow = &self.strike.blow;
        let mut here: Vec<&mut Stage> = attacks.iter_mut().filter(|attack| **attack == stage).collect();
        let Some(target) = blow.roll_at(stage).filter(|_| !here.is_empty()) else {
            if stage == Stage::Wound && !here.is_empty() {
                log.note(self.rule(Topic::Wound), format!("They cannot wound{}.", self.why(Topic::Wound)));
            }
            return here.iter_mut().for_each(|attack| **attack = blow.after(stage, None));
        };
        let (topic, what, noun) = match stage {
            Stage::Hit => (Topic::Hit, "To hit", "hit"),
            Stage::Wound => (Topic::Wound, "To wound", "wound"),
            Stage::Armour => (Topic::Armour, "Armour saves", "save"),
            Stage::LastSave if blow.regenerates() => (Topic::Regeneration, "Regeneration", "save"),
            _ if self.strike.is_parried() => (Topic::Parry, "Parries", "save"),
            _ => (Topic::Ward, "Ward saves", "save"),
        };
        let what = if stage == Stage::WardOffDeath { format!("{what} against killing blows") } else { what.into() };
        let mut faces = log.cup.d6s(here.len());
        let text =
            format!("{what} on {}+{}: {}.", target.needs, self.why(topic), self.outcome(stage, target, &faces, noun));
        log.rolled(self.rule(topic), text, faces.clone());
        let again = log.cup.d6s(faces.iter().filter(|&&face| target.rerolls(face)).count());
        if !again.is_empty() {
            faces.iter_mut().filter(|face| target.rerolls(**face)).zip(&again).for_each(|(face, new)| *face = *new);
            let topic = if stage == Stage::Hit { Topic::HitReroll } else { Topic::WoundReroll };
            let text = format!("Again{}: {} in all.", self.why(topic), self.outcome(stage, target, &faces, noun));
            log.rolled(self.rule(topic), text, again);
        }
        here.iter_mut().zip(faces).for_each(|(attack, face)| **attack = blow.after(stage, Some(face)));
    }

    fn outcome(&self, stage: Stage, target: Target, faces: &[u8], noun: &str) -> String {
        let made = count(faces.iter().filter(|&&face| target.is_met_by(face)).count() as u32, noun);
        let reaching = |next| faces.iter().filter(|&&face| self.strike.blow.after(stage, Some(face)) == next).count();
        match (stage, reaching(Stage::Armour), reaching(Stage::WardOffDeath)) {
            (Stage::Hit, poisoned @ 1.., _) => format!("{made}, {poisoned} of them poisoned"),
            (Stage::Wound, _, deadly @ 1..) => format!("{made}, {deadly} of them killing"),
            _ => made,
        }
    }

    fn rule(&self, topic: Topic) -> RuleId {
        match self.strike.reasons_for(topic).next() {
            _ if topic == Topic::Armour => self.rules.id(Rule::ArmourSave),
            _ if topic == Topic::Parry => self.rules.id(Rule::Parry),
            Some(reason) => reason.rule.clone(),
            None => self.rules.id(Rule::Attacks),
        }
    }

    fn why(&self, topic: Topic) -> String {
        let reasons: Vec<&str> = self.strike.reasons_for(topic).map(|reason| reason.text.as_str()).collect();
        if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join("; ")) }
    }
}
