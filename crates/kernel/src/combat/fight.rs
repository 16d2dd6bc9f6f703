//! A fight of several rounds, and rolling one to its end.

use std::hash::Hash;

use super::{Ending, Entrant, Outcome, Places, RolledRound, Round, RoundEnd, roll_round};
use crate::{
    event::{Event, Log},
    side::Side,
};

/// A rolled fight that is still going after this many rounds is left undecided.
pub const MAX_ROUNDS: u32 = 10_000;

/// One fight as it was rolled.
#[derive(Clone, Debug)]
pub struct Fought {
    pub ending: Ending,
    /// What happened in each round.
    pub rounds: Vec<Vec<Event>>,
    pub first_losses: [u16; 2],
    /// The models left, after any pursuit.
    pub models: [u16; 2],
    pub dice_thrown: usize,
}

pub type UnitsOf<F> = <<F as Fight>::Round as Round>::Units;

/// Says how a unit comes out of a fight. It is given its side, its place, its side's state and the end of its last round.
pub type Judge<'a, Units> = Box<dyn FnMut(Side, usize, &Units, &RoundEnd) -> Outcome + 'a>;

/// Round after round between the same units, with no table.
pub trait Fight: Sync {
    type Round: Round;
    /// What one round leaves to the next, apart from the units.
    type Carried: Clone + Eq + Hash;
    /// All of the units that shapes a round, so that the odds may treat rounds that are alike in it as one.
    type Setting: Eq + Hash;

    /// Whether its units can be shaken.
    const CAN_SHAKE: bool;

    fn start(&self) -> (Self::Carried, [UnitsOf<Self>; 2]);
    fn round(&self, carried: &Self::Carried, sides: [&UnitsOf<Self>; 2]) -> Self::Round;
    fn setting(&self, carried: &Self::Carried, sides: [&UnitsOf<Self>; 2]) -> Self::Setting;
    fn carry_on(&self, carried: &Self::Carried, end: RoundEnd) -> Self::Carried;
    /// A side without what lasts only for a round.
    fn rested(units: &UnitsOf<Self>) -> UnitsOf<Self>;
    /// A side with only some of its units still in the fight.
    fn keeping(units: &UnitsOf<Self>, kept: Places) -> UnitsOf<Self>;
    /// How many more times what is carried can change for good. The odds take the states with the most left first.
    fn changes_left(_carried: &Self::Carried) -> i32 {
        0
    }
    /// Whether wounds can come back without limit, so that the fight may return to where it has been.
    fn can_cycle(&self) -> bool {
        false
    }
    /// Whether any wound can come back at all.
    fn can_regain(&self) -> bool {
        false
    }
    /// States that give one key give one [`Self::setting`], so the odds ask about only one of them.
    fn key_for_setting(&self, _side: Side, units: &UnitsOf<Self>) -> UnitsOf<Self> {
        units.clone()
    }
    /// The same for their attacks and their standing.
    fn key_for_attacks(&self, _side: Side, units: &UnitsOf<Self>) -> UnitsOf<Self> {
        units.clone()
    }

    /// By side, in the order of their places.
    fn entrants(&self) -> [Vec<Entrant>; 2];
    /// The names of those whose fate is reported apart from their unit's.
    fn notable_names(&self) -> Vec<String> {
        vec![]
    }
    fn judge(&self) -> Judge<'_, UnitsOf<Self>>;
}

/// One that can be rolled to its end with no table.
pub trait RolledFight: Fight {
    /// Whether it can never end, though dice are thrown.
    fn is_endless(&self) -> bool {
        false
    }
    /// Records what follows a round that was rolled, and gives its events their words. Returns the models that each unit
    /// has left, by its side and its place.
    fn finish(&self, log: &mut Log, round: Self::Round, rolled: &RolledRound<Self::Round>) -> [Vec<u16>; 2];
}

/// Fights it out with dice, until it ends or for so many rounds.
pub fn roll_fight<F: RolledFight>(fight: &F, log: &mut Log, max_rounds: Option<u32>) -> Fought {
    let (mut carried, mut sides) = fight.start();
    let mut fought =
        Fought { ending: Ending::Undecided, rounds: vec![], first_losses: [0; 2], models: [0; 2], dice_thrown: 0 };
    let mut departed = [0u16; 2];
    for _ in 0..max_rounds.unwrap_or(MAX_ROUNDS).min(MAX_ROUNDS) {
        let thrown = log.cup.thrown();
        let mut round = fight.round(&carried, sides.each_ref());
        let rolled = roll_round(&mut round, sides.clone(), log);
        if fought.rounds.is_empty() {
            fought.first_losses = rolled.losses;
        }
        let models = fight.finish(log, round, &rolled);
        for side in Side::BOTH {
            let of = |places: Places| places.iter().map(|place| models[side][place]).sum::<u16>();
            departed[side] += of(rolled.end.leaving(side));
            fought.models[side] = departed[side] + of(rolled.end.fighting[side]);
        }
        fought.rounds.push(std::mem::take(&mut log.events));
        fought.ending = rolled.end.ending().unwrap_or(Ending::Undecided);
        let next = fight.carry_on(&carried, rolled.end);
        let rested =
            Side::BOTH.map(|side| F::keeping(&F::rested(&rolled.state.sides[side]), rolled.end.fighting[side]));
        let repeats = next == carried && log.cup.thrown() == thrown;
        let is_stuck = rested == sides && (repeats || max_rounds.is_none() && fight.is_endless());
        if rolled.end.ending().is_some() || is_stuck {
            break;
        }
        (carried, sides) = (next, rested);
    }
    Fought { dice_thrown: log.cup.thrown(), ..fought }
}
