//! The rolls that a fight needs, and where each modifier comes from.

use rankfile_dice::{Dice, Target};
use rankfile_rules::{
    Side,
    ruleset::RuleId,
    warhammer::melee::{Duel, Melee, Reason, Striker},
};
use serde::Serialize;

/// One round, with both units at full strength.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Briefing {
    pub fear_tests: Vec<FearTest>,
    /// In the order that they strike, with nobody afraid.
    pub strikes: Vec<RollsNeeded>,
    pub bonuses: Vec<StartingBonus>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FearTest {
    pub side: Side,
    pub rule: RuleId,
    pub needs: u32,
    pub fails: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RollsNeeded {
    pub side: Side,
    pub striker: Striker,
    pub when: String,
    pub attacks: String,
    pub in_contact: u16,
    pub supporting: u16,
    /// `None` hits automatically.
    pub hit: Option<Target>,
    /// If a failed Fear test changes it.
    pub hit_after_fear: Option<Target>,
    /// `None` cannot wound.
    pub wound: Option<Target>,
    pub armour: Option<Target>,
    pub ward: Option<Target>,
    pub ward_is_parry: bool,
    pub regeneration: Option<Target>,
    pub damage: Dice,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StartingBonus {
    pub side: Side,
    pub rule: RuleId,
    pub name: String,
    pub points: i32,
}

impl Briefing {
    /// Of the first round, and of those after it.
    pub fn of(duel: &Duel) -> [Self; 2] {
        let wounds = duel.units.map(|unit| unit.wounds());
        [duel.opening(), duel.opening().after(None)].map(|stance| Self::of_round(&duel.melee(stance, wounds)))
    }

    fn of_round(melee: &Melee) -> Self {
        let mut frightened = melee.clone();
        let mut fear_tests = vec![];
        for side in Side::BOTH {
            if let Some((test, rule)) = melee.fear_test(side as usize) {
                fear_tests.push(FearTest { side, rule, needs: test.needs(), fails: 1.0 - test.chance_to_pass() });
                frightened.fighters[side as usize].afraid = true;
            }
        }
        let (mut strikes, mut bonuses) = (vec![], vec![]);
        for side in Side::BOTH {
            let fighting = melee.fighting(0, side);
            for (strike, in_fear) in melee.strikes(0, side).into_iter().zip(frightened.strikes(0, side)) {
                let blow = strike.blow;
                let rolls = RollsNeeded {
                    side,
                    striker: strike.striker,
                    when: strike.timing.to_string(),
                    attacks: melee.tally(0, side, &strike.attacks).to_string(),
                    in_contact: fighting.in_contact,
                    supporting: if strike.attacks.supporting > 0 { fighting.supporting } else { 0 },
                    hit: blow.hit,
                    hit_after_fear: in_fear.blow.hit.filter(|&hit| Some(hit) != blow.hit),
                    wound: blow.wound,
                    armour: blow.armour,
                    ward: blow.ward,
                    ward_is_parry: strike.is_parried(),
                    regeneration: blow.regeneration,
                    damage: blow.damage,
                    reasons: strike.reasons,
                };
                strikes.push((strike.timing, rolls));
            }
            bonuses.extend(melee.bonuses(side).into_iter().map(|bonus| StartingBonus {
                side,
                rule: bonus.rule,
                name: bonus.name,
                points: bonus.points,
            }));
        }
        strikes.sort_by_key(|(timing, _)| *timing);
        Self { fear_tests, strikes: strikes.into_iter().map(|(_, rolls)| rolls).collect(), bonuses }
    }
}
