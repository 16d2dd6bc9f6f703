//! One round of a combat between any number of units, as a sequence of steps.

use std::hash::Hash;

use rankfile_dice::Distribution;
use smallvec::SmallVec;

use super::{RoundEnd, Tally};
use crate::{event::Log, side::Side};

/// A combat at one moment of a round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CombatState<Stage, Units> {
    /// Where the round has got to, with all that its dice have settled for both sides.
    pub stage: Stage,
    /// What the units of each side have left.
    pub sides: [Units; 2],
}

pub type StateOf<R> = CombatState<<R as Round>::Stage, <R as Round>::Units>;

/// What happens at one stage. Each kind reads only a part of the state, so that the odds can remember its answers.
pub enum Step<Stage, Roll> {
    /// Nothing but words.
    Next(Stage),
    /// Dice that are passed or failed.
    Chance {
        roll: Roll,
        passed: Stage,
        failed: Stage,
    },
    /// A roll with several results. [`Round::chances_of_rows`] gives the chance of each.
    Table {
        roll: Roll,
        rows: Vec<Stage>,
    },
    /// As [`Step::Compare`], but more attacks may follow.
    Branch,
    /// Both sides' [`Round::actions`] fall on the other, as they were when the step began.
    Attack {
        then: Stage,
    },
    /// Each side's [`Round::actions`] fall on itself.
    Suffer {
        then: Stage,
    },
    /// The next stage is for [`Round::compare`] to say.
    Compare,
    /// The next stage is for [`Round::score`] to say.
    Score,
    End(RoundEnd),
}

/// What a side need no longer remember once a step is over. States that differ only in that can then be weighed as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Forget {
    /// What has been scored against it beyond its wounds.
    pub extra_score: bool,
    /// Where its models have fallen in this round.
    pub casualties: bool,
}

/// Something that befalls one side: an attack, or a test of its own.
pub trait Hit: Clone + Eq + Hash {
    type Units;

    /// The chance of each way that it can fall, by the way's number.
    fn weigh(&self) -> Distribution;
    /// What it leaves for each of those ways, in their order.
    fn outcomes(&self, units: &Self::Units) -> Vec<Self::Units>;
}

#[derive(Clone, Debug)]
pub struct Action<H> {
    pub hit: H,
    /// `None` is once, for what is no attack.
    pub attacks: Option<Tally>,
    /// Its place among the actions of both sides in its step, which are rolled in that order.
    pub place: usize,
    /// Those that make it: the models in contact, and those that support them.
    pub models: [u16; 2],
}

pub type Actions<H> = SmallVec<[Action<H>; 2]>;

/// A game's rules for a round. It takes `&mut self` only to keep what it works out.
pub trait Round {
    type Units: Clone + Eq + Hash + Send + Sync;
    type Stage: Clone + Eq + Hash;
    /// All of a side that [`Self::compare`] tells apart.
    type Standing: Clone + Eq + Hash;
    type Hit: Hit<Units = Self::Units>;
    type Roll;

    fn first_stage(&self) -> Self::Stage;
    fn next(&mut self, stage: &Self::Stage) -> Step<Self::Stage, Self::Roll>;
    fn actions(&mut self, stage: &Self::Stage, side: Side, units: &Self::Units) -> Actions<Self::Hit>;
    fn standing(&mut self, side: Side, units: &Self::Units) -> Self::Standing;
    fn compare(&mut self, state: &StateOf<Self>) -> Self::Stage;
    /// `lead` is the wounds that side b has lost in this round, less those that side a has.
    fn score(&mut self, stage: &Self::Stage, lead: i32) -> Self::Stage;
    fn chance_to_pass(roll: &Self::Roll) -> f64;
    fn chances_of_rows(_roll: &Self::Roll) -> Vec<f64> {
        vec![]
    }
    /// Without what has been lost or regained outside the combat result.
    fn wounds(units: &Self::Units) -> u16;
    /// The wounds of all but the main body of a side. The odds take states that share it together, which is quicker.
    fn other_wounds(_units: &Self::Units) -> u16 {
        0
    }
    /// How far a side is from the end of the fight, other than by its wounds. Spending something brings it nearer.
    fn reserves(_units: &Self::Units) -> i32 {
        0
    }
    /// What a side may forget after the attacks of a stage.
    fn may_forget(&mut self, _stage: &Self::Stage, _side: Side) -> Forget {
        Forget::default()
    }
    /// The side without that, and how many wounds the forgotten score counts as.
    fn forget(units: &Self::Units, _what: Forget) -> (Self::Units, i32) {
        (units.clone(), 0)
    }
    /// Whether all that follows from a stage is the same in every round of a fight, so that the odds may share it.
    fn is_alike_in_every_round(stage: &Self::Stage) -> bool;

    /// Throws the dice of a roll and records them. Returns whether it is passed.
    fn throw(&mut self, log: &mut Log, state: &StateOf<Self>, roll: Self::Roll) -> bool;
    /// The same for a table. Returns the row.
    fn throw_on_a_table(&mut self, _log: &mut Log, _roll: Self::Roll) -> usize {
        0
    }
    /// Throws the dice of one side's action and records them. Returns what its target is left with.
    fn carry_out(
        &mut self,
        log: &mut Log,
        state: &StateOf<Self>,
        side: Side,
        action: &Action<Self::Hit>,
    ) -> Self::Units;
    /// Records what is to be said as a stage begins. `losses` are each side's wounds, once the round has been scored.
    fn narrate(&mut self, log: &mut Log, state: &StateOf<Self>, losses: [u16; 2]);
    /// Records that both sides attack in one step.
    fn note_simultaneous(&mut self, _log: &mut Log, _stage: &Self::Stage) {}
}

pub struct RolledRound<R: Round> {
    pub state: StateOf<R>,
    pub end: RoundEnd,
    /// The wounds that each side lost to attacks.
    pub losses: [u16; 2],
}

/// Fights a round with dice, and records each step.
pub fn roll_round<R: Round>(round: &mut R, sides: [R::Units; 2], log: &mut Log) -> RolledRound<R> {
    let at_first = sides.each_ref().map(R::wounds);
    let mut state = CombatState { stage: round.first_stage(), sides };
    let mut losses = [0; 2];
    loop {
        round.narrate(log, &state, losses);
        state.stage = match round.next(&state.stage) {
            Step::Next(then) => then,
            Step::Chance { roll, passed, failed } => {
                if round.throw(log, &state, roll) {
                    passed
                } else {
                    failed
                }
            }
            Step::Attack { then } => {
                roll_actions(round, &mut state, log, true);
                then
            }
            Step::Suffer { then } => {
                roll_actions(round, &mut state, log, false);
                then
            }
            Step::Table { roll, mut rows } => rows.swap_remove(round.throw_on_a_table(log, roll)),
            Step::Compare | Step::Branch => round.compare(&state),
            Step::Score => {
                losses = Side::BOTH.map(|side| at_first[side].saturating_sub(R::wounds(&state.sides[side])));
                round.score(&state.stage, i32::from(losses[Side::B]) - i32::from(losses[Side::A]))
            }
            Step::End(end) => return RolledRound { state, end, losses },
        };
    }
}

fn roll_actions<R: Round>(round: &mut R, state: &mut StateOf<R>, log: &mut Log, are_attacks: bool) {
    let actions = Side::BOTH.map(|side| round.actions(&state.stage, side, &state.sides[side]));
    if are_attacks && actions.iter().all(|actions| !actions.is_empty()) {
        round.note_simultaneous(log, &state.stage);
    }
    let of = |side: Side| actions[side].iter().map(move |action| (side, action));
    let mut all: SmallVec<[_; 4]> = of(Side::A).chain(of(Side::B)).collect();
    all.sort_by_key(|(_, action)| action.place);
    for (side, action) in all {
        let target = if are_attacks { side.other() } else { side };
        state.sides[target] = round.carry_out(log, state, side, action);
    }
}
