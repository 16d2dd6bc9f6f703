//! What there is to see of an event.

use rankfile_kernel::{
    Side,
    board::UnitId,
    fact::{Act, Attack, BlowRoll, Fact, How, Purpose, Test},
    order::Load,
};
use rankfile_rules::Game;
use rankfile_table::{Point, Pose};
use schemars::JsonSchema;
use serde::Serialize;

use crate::scene::place;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Manner {
    Move,
    Charge,
    FailedCharge,
    Flight,
    /// It shifts a little to keep its place in a fight.
    Shuffle,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Bonus {
    pub name: String,
    pub amount: i32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Show {
    /// A step begins.
    Step,
    Move {
        unit: UnitId,
        path: Vec<Pose>,
        manner: Manner,
    },
    Declaration {
        unit: UnitId,
        target: UnitId,
    },
    Shot {
        unit: UnitId,
        target: UnitId,
    },
    /// `radius` is 0 for a shot with no template.
    Landing {
        unit: UnitId,
        aim: [f64; 2],
        spot: [f64; 2],
        radius: f64,
    },
    Bounce {
        from: [f64; 2],
        to: [f64; 2],
    },
    Flame {
        from: [f64; 2],
        to: [f64; 2],
    },
    Spell {
        unit: UnitId,
        target: UnitId,
        spell: String,
        works: bool,
    },
    Dispel {
        unit: UnitId,
        works: bool,
    },
    Combat {
        units: Vec<UnitId>,
    },
    Strike {
        unit: UnitId,
        target: UnitId,
        attacks: u32,
    },
    /// One stage of some attacks or shots.
    Blows {
        name: &'static str,
        needs: Option<i32>,
        made: u32,
    },
    Score {
        side: Side,
        total: i32,
        parts: Vec<Bonus>,
    },
    Verdict {
        winners: Vec<UnitId>,
    },
    /// `of` is `break`, `panic`, `rally`, `morale` or `other`.
    Test {
        unit: UnitId,
        of: &'static str,
        passed: bool,
    },
    Destroyed {
        unit: UnitId,
    },
}

fn manner(how: &How) -> Manner {
    match how {
        How::Charge { .. } | How::Close { .. } | How::Dive { .. } | How::Assault { .. } | How::ChaseDown { .. } => {
            Manner::Charge
        }
        How::FailCharge { .. } => Manner::FailedCharge,
        How::Flee { .. } | How::ThroughGap { .. } | How::FallBack => Manner::Flight,
        How::Align { .. }
        | How::KeepContact { .. }
        | How::CloseRanks
        | How::SpreadOut
        | How::Lap { .. }
        | How::Pivot
        | How::TurnToPursue
        | How::ComeIntoRange { .. }
        | How::GoBack => Manner::Shuffle,
        _ => Manner::Move,
    }
}

fn stage(roll: BlowRoll) -> &'static str {
    match roll {
        BlowRoll::Hit | BlowRoll::Confirm => "hit",
        BlowRoll::Wound => "wound",
        BlowRoll::Armour => "armour",
        BlowRoll::Parry => "parry",
        BlowRoll::Regeneration => "regeneration",
        BlowRoll::Deflect => "deflect",
        _ => "ward",
    }
}

/// `landed` is where the last shot came down.
fn of_a_roll(game: &Game, unit: UnitId, needs: Option<i32>, purpose: &Purpose, landed: Point) -> Option<Show> {
    let onwards = |spot: Point, inches: f64| {
        place(spot + (spot - game.board()[unit].formation.centre()).normalize_or_zero() * inches)
    };
    Some(match *purpose {
        Purpose::Landing { aim: Some(aim), spot, .. } => {
            let armed = game.setup().troops(unit).regiment().and_then(|own| own.armed(Load::Usual, true));
            let radius = armed.map_or(0.0, |armed| f64::from(armed.missile.template) / 2.0);
            Show::Landing { unit, aim: place(aim), spot: place(spot), radius }
        }
        Purpose::Landing { aim: None, spot, .. } => {
            Show::Flame { from: place(spot), to: onwards(spot, game.setup().rules().options().flame_length.into()) }
        }
        Purpose::Bounce { inches } => Show::Bounce { from: place(landed), to: onwards(landed, inches.into()) },
        Purpose::Cast { ref spell, target, works, .. } => Show::Spell { unit, target, spell: spell.clone(), works },
        Purpose::Dispel { works, .. } | Purpose::DispelCard { works, .. } => Show::Dispel { unit, works },
        Purpose::Blow { roll, made, .. } => Show::Blows { name: stage(roll), needs, made },
        Purpose::ArmourChecks { cancelled } => Show::Blows { name: "armour", needs, made: cancelled },
        Purpose::AttackDice { attack: Attack::Melee, at, attacks, .. } => Show::Strike { unit, target: at, attacks },
        Purpose::AttackDice { attack: Attack::Missile, at, .. }
        | Purpose::MissileHit { attack: Attack::Missile, at, .. } => Show::Shot { unit, target: at },
        Purpose::Leadership { test, passed, .. } | Purpose::Morale { test, passed, .. } => {
            let of = match test {
                Test::Break { .. } => "break",
                Test::Panic { .. } | Test::FlankPanic { .. } => "panic",
                Test::Rally => "rally",
                Test::Morale => "morale",
                _ => "other",
            };
            Show::Test { unit, of, passed }
        }
        _ => return None,
    })
}

/// `game` is as it stood just before.
pub fn of(game: &Game, fact: &Fact, landed: Point) -> Option<Show> {
    Some(match *fact {
        Fact::Began { .. } => Show::Step,
        Fact::Moved { unit, ref path, ref how } => Show::Move { unit, path: path.clone(), manner: manner(how) },
        Fact::Acted { unit, act: Act::DeclareCharge { target, .. } } => Show::Declaration { unit, target },
        Fact::Acted { unit, act: Act::Cast { ref spell, target, .. } } => {
            Show::Spell { unit, target, spell: spell.clone(), works: true }
        }
        Fact::Acted { unit, act: Act::ReadScroll } => Show::Dispel { unit, works: true },
        Fact::Rolled { by: Some(unit), needs, ref purpose, .. } => of_a_roll(game, unit, needs, purpose, landed)?,
        Fact::Shot { by, at, .. } => Show::Shot { unit: by.unit, target: at },
        Fact::Fought { ref pairs } => {
            let mut units: Vec<UnitId> = pairs.iter().flatten().map(|front| front.unit).collect();
            units.sort();
            units.dedup();
            Show::Combat { units }
        }
        Fact::Struck { by, at, attacks, .. } => Show::Strike { unit: by.unit, target: at.unit, attacks },
        Fact::Scored { ref units, total, wounds, ref bonuses } => {
            let bonuses = bonuses.iter().map(|bonus| Bonus { name: bonus.name.clone(), amount: bonus.amount });
            let parts = [Bonus { name: "wounds".into(), amount: wounds.into() }].into_iter().chain(bonuses).collect();
            Show::Score { side: game.setup().side(*units.first()?), total, parts }
        }
        Fact::Decided { ref winners, .. } => Show::Verdict { winners: winners.clone() },
        Fact::Destroyed { unit, .. } => Show::Destroyed { unit },
        _ => return None,
    })
}
