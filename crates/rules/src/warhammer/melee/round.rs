//! One round of a combat, rolled and told: fear, the blows in order, the result and the break tests.

use super::{Defeat, Melee, Strike, Timing, volley::Volley};
use crate::{
    Side,
    game::{Change, Log, Mark},
    ruleset::{Rule, RuleId},
    warhammer::Quality,
    words::count,
};

pub(crate) struct Round {
    /// The wounds that each side lost to attacks.
    pub losses: [u16; 2],
    pub defeat: Option<Defeat>,
    /// The fighters that failed their break tests.
    pub broken: Vec<usize>,
}

impl Melee<'_> {
    pub(crate) fn roll(&mut self, log: &mut Log) -> Round {
        for index in 0..self.fighters.len() {
            if let Some((test, rule)) = self.fear_test(index) {
                self.fighters[index].afraid =
                    !test.roll(log, rule, &format!("{} test for fear", self.fighters[index].name));
            }
        }
        let losses = self.exchange_blows(log);
        let defeat = self.reckoning().defeat(i32::from(losses[Side::B]) - i32::from(losses[Side::A]));
        self.announce(log, losses, defeat);
        let broken = defeat.map_or(vec![], |defeat| self.test_the_losers(log, defeat));
        Round { losses, defeat, broken }
    }

    fn exchange_blows(&mut self, log: &mut Log) -> [u16; 2] {
        let ends = Side::BOTH.into_iter().flat_map(|side| (0..self.clashes.len()).map(move |clash| (clash, side)));
        let mut strikes: Vec<(usize, Side, Strike)> = ends
            .flat_map(|(clash, side)| self.strikes(clash, side).into_iter().map(move |strike| (clash, side, strike)))
            .collect();
        strikes.sort_by_key(|(_, _, strike)| strike.timing);
        let mut losses = [0u16; 2];
        for step in strikes.chunk_by(|one, other| one.2.timing == other.2.timing) {
            // Counted before any of them land, since blows in one step are simultaneous.
            let tallies: Vec<_> = step
                .iter()
                .map(|(clash, side, strike)| (self.tally(*clash, *side, &strike.attacks), self.fighting(*clash, *side)))
                .collect();
            let landing =
                |side| step.iter().zip(&tallies).any(|(strike, (tally, _))| strike.1 == side && tally.largest() > 0);
            if landing(Side::A) && landing(Side::B) {
                self.note_simultaneous(log, step[0].2.timing);
            }
            for ((clash, side, strike), (tally, fighting)) in step.iter().zip(tallies) {
                let target = self.clashes[*clash].fighters[side.other()];
                let (by, at) = (self.fighter(*clash, *side).name, &self.fighters[target]);
                if tally.largest() > 0 && at.wounds > 0 {
                    let volley = Volley { rules: self.rules, strike, by, at: at.name, fighting };
                    let lost = volley.roll(log, tally, at.regiment, at.wounds);
                    losses[side.other()] = losses[side.other()].saturating_add(lost);
                    self.wound(log, target, lost, self.rules.id(Rule::Casualties), "");
                }
            }
        }
        losses
    }

    fn note_simultaneous(&self, log: &mut Log, timing: Timing) {
        log.note(
            self.rules.id(Rule::Initiative),
            format!("Both sides strike {timing}, so those who fall still strike."),
        );
    }

    fn wound(&mut self, log: &mut Log, index: usize, lost: u16, rule: RuleId, how: &str) {
        let fighter = &mut self.fighters[index];
        let lost = lost.min(fighter.wounds);
        if lost > 0 {
            fighter.wounds -= lost;
            let left = if fighter.wounds == 0 {
                "none are left".into()
            } else {
                format!("{} left", count(fighter.models(), "model"))
            };
            let change = Change::Wounded { unit: fighter.id, wounds: fighter.wounds, models: fighter.models() };
            log.note(rule, format!("{} {how}lose {}: {left}.", fighter.name, count(lost, "wound")))
                .changes
                .push(change);
        }
    }

    fn names(&self, side: Side) -> String {
        let names: Vec<&str> =
            self.fighters.iter().filter(|fighter| fighter.side == side).map(|fighter| fighter.name).collect();
        names.join(" and ")
    }

    fn announce(&self, log: &mut Log, losses: [u16; 2], defeat: Option<Defeat>) {
        let rule = self.rules.id(Rule::CombatResult);
        let reckoning = self.reckoning();
        if Side::BOTH.iter().all(|&side| reckoning.is_left(side)) {
            for side in Side::BOTH {
                let (wounds, bonuses) = (losses[side.other()], self.bonuses(side));
                let total = i32::from(wounds) + bonuses.iter().map(|bonus| bonus.points).sum::<i32>();
                let lines: String =
                    bonuses.iter().map(|bonus| format!(", {} {:+}", bonus.name, bonus.points)).collect();
                log.note(
                    rule.clone(),
                    format!("{} score {total}: {}{lines}.", self.names(side), count(wounds, "wound")),
                );
            }
        }
        let Some(Defeat { loser, margin, wiped_out, by_musician }) = defeat else {
            let text =
                if reckoning.is_left(Side::A) { "The round is a draw." } else { "Nobody is left on either side." };
            log.note(rule, text.into());
            return;
        };
        let winners = self.names(loser.other());
        match (wiped_out, by_musician) {
            (true, _) => log.note(rule, format!("{winners} win: no enemy is left.")),
            (_, true) => log.note(
                self.rules.id(Rule::Musician),
                format!("The musician breaks the tie: {winners} win by {margin}."),
            ),
            _ => log.note(rule, format!("{winners} win by {margin}.")),
        };
    }

    fn test_the_losers(&mut self, log: &mut Log, Defeat { loser, margin, .. }: Defeat) -> Vec<usize> {
        let losers = (0..self.fighters.len())
            .filter(|&index| self.fighters[index].side == loser && self.fighters[index].wounds > 0);
        let nerves: Vec<_> = losers.map(|index| (index, self.nerve(index))).collect();
        let mut broken = vec![];
        for (index, nerve) in nerves {
            let name = self.fighters[index].name;
            if let Some(source) =
                self.own_kit(index).source_of(Quality::Frenzy).filter(|_| self.fighters[index].frenzied)
            {
                self.fighters[index].frenzied = false;
                let change = Change::Marked { unit: self.fighters[index].id, mark: Mark::FrenzyLost };
                log.note(source.rule.clone(), format!("{name} lose their frenzy.")).changes.push(change);
            }
            if let Some(rule) = &nerve.unstable {
                self.wound(log, index, nerve.crumbles(margin), rule.clone(), "are unstable and ");
            }
            match (nerve.break_test(margin), nerve.steadfast, nerve.unbreakable) {
                _ if self.fighters[index].wounds == 0 => {}
                (None, _, rule) => _ = log.note(rule.unwrap_or_default(), format!("{name} take no break test.")),
                (Some(test), steadfast, _) => {
                    let at = match steadfast {
                        Some(rule) => {
                            log.note(rule, format!("{name} are steadfast, and ignore the margin."));
                            String::new()
                        }
                        None => format!(" at -{margin}"),
                    };
                    if !test.roll(log, self.rules.id(Rule::BreakTest), &format!("{name} take a break test{at}")) {
                        broken.push(index);
                    }
                }
            }
        }
        broken
    }
}
