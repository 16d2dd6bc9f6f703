//! The rolls that a fight needs, and where each modifier comes from.

use rankfile_dice::{Dice, Target};
use rankfile_kernel::{
    Side,
    fact::{Section, Striker},
    ruleset::RuleId,
};
use rankfile_warhammer::{
    attack::Reason,
    combat::{Bonus, Matchup, Melee, Strike},
};
use serde::Serialize;

/// One round, with all units at full strength.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RoundBreakdown {
    pub fear_tests: Vec<FearTest>,
    /// In the order that they strike, with nobody afraid.
    pub strikes: Vec<RollsNeeded>,
    pub bonuses: Vec<StartingBonus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct FearTest {
    pub side: Side,
    pub who: String,
    pub rule: RuleId,
    pub needs: u32,
    pub fails: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RollsNeeded {
    pub side: Side,
    pub who: String,
    pub target: String,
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

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct StartingBonus {
    pub side: Side,
    pub rule: RuleId,
    pub name: String,
    pub points: i32,
}

/// A strike, with the section that it falls on and the faces of the die that send it there.
type Placed = (Strike, Option<Section>, Option<String>);

impl RoundBreakdown {
    /// Of the first round, and of those after it.
    pub fn of(matchup: &Matchup) -> [Self; 2] {
        [matchup.opening(), matchup.opening().after(None)]
            .map(|round_state| Self::of_round(&matchup.melee(round_state, matchup.wounds_left())))
    }

    pub fn of_round(melee: &Melee) -> Self {
        let mut frightened = melee.clone();
        let mut fear_tests = vec![];
        for (index, fighter) in melee.fighters.iter().enumerate() {
            if let Some((test, rule)) = melee.fear_test(index) {
                let (side, who) = (fighter.side, fighter.name().into());
                fear_tests.push(FearTest { side, who, rule, needs: test.needs(), fails: 1.0 - test.chance_to_pass() });
                frightened.fighters[index].afraid = true;
            }
        }
        let rolls = |((strike, section, faces), (in_fear, ..)): (Placed, Placed)| {
            let side = strike.side;
            let blow = strike.blow;
            let (tally, fighting) = melee.tally(&strike);
            let own = melee.fighter(strike.clash, side);
            let enemy = melee.fighter(strike.clash, side.other());
            (tally.largest() > 0).then(|| RollsNeeded {
                side,
                who: strike.striker.of(&own.name_of(strike.by)),
                target: {
                    let part = section.map_or(String::new(), |section| format!("the {} of ", section.name()));
                    let faces = faces.map_or(String::new(), |faces| format!(" (on {faces})"));
                    format!("{part}{}{faces}", enemy.name_of(strike.victim.member))
                },
                striker: strike.striker,
                when: strike.timing.to_string(),
                attacks: tally.to_string(),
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
            })
        };
        let [calm, afraid] =
            [melee, &frightened].map(|melee| melee.steps().into_iter().flatten().flat_map(Strike::by_place));
        let of_side = |side| {
            let bonuses = melee.bonuses(side).into_iter();
            bonuses.map(move |Bonus { rule, name, points }| StartingBonus { side, rule, name, points })
        };
        let bonuses = Side::BOTH.into_iter().flat_map(of_side).collect();
        Self { fear_tests, strikes: calm.zip(afraid).filter_map(rolls).collect(), bonuses }
    }
}
