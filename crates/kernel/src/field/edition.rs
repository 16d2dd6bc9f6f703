//! What a game must supply to be played.

use crate::board::Change;
use crate::board::{Attempt, Casting};
use crate::ruleset::{Hook, RuleId};
use rankfile_dice::Dice;
use rankfile_table::Track;
use std::ops::Deref;

use rankfile_table::{Circle, Flame, Inches, Point};
use serde::Serialize;

use crate::{
    board::{Board, UnitId},
    event::Log,
    order::{Choice, Order},
    ruleset::{Refusal, Spell, SpellId, TerrainKind},
    setup::Setup,
    side::Side,
};

/// Whether a kind of order is of interest. It is asked of one whose distances, angles and places are all nothing.
pub type Wants<'a> = &'a dyn Fn(Order) -> bool;

/// The result if the game ended now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    pub points: [f64; 2],
    pub winner: Option<Side>,
}

/// A game's own setup, with the behaviour that its data cannot hold.
pub trait Edition: Deref<Target = Setup> + Send + Sync {
    /// Runs the game up to its first decision.
    fn open(&self, board: &mut Board, log: &mut Log);
    /// Whether an order belongs to this step and to this side, when no question is open.
    fn check_it_is_due(&self, board: &Board, order: Order) -> Result<(), Refusal>;
    /// The order that closes this step, if another that is waiting belongs to a later one.
    fn closer(&self, board: &Board, next: Order) -> Option<Order>;
    /// The order that leads to the question which another would answer, if there is one.
    fn opener(&self, next: Order) -> Option<Order>;
    /// Carries out an order that is due. A refusal comes before any change or die.
    fn obey(&self, board: &mut Board, log: &mut Log, order: Order) -> Result<(), Refusal>;
    /// Does all that needs no player.
    fn run_on(&self, board: &mut Board, log: &mut Log);
    /// The plainest choice comes first. Those that are not wanted, or not for the `only` unit, may be left out.
    fn legal(&self, board: &Board, only: Option<UnitId>, wants: Wants) -> Vec<Choice>;
    fn score(&self, board: &Board) -> Score;
    /// The victory points that one unit has given to the enemy so far.
    fn points_lost(&self, board: &Board, unit: UnitId) -> f64;
    /// The same in its parts: for the unit itself, for its standard, and for being the general.
    fn points_lost_by_cause(&self, board: &Board, unit: UnitId) -> [f64; 3] {
        [self.points_lost(board, unit), 0.0, 0.0]
    }

    /// At the pace that it has taken so far in this turn.
    fn movement_left(&self, board: &Board, unit: UnitId) -> Inches;
    /// The whole move of which an obstacle takes a share.
    fn allowance(&self, board: &Board, unit: UnitId) -> Inches;
    fn flies(&self, board: &Board, unit: UnitId) -> bool;
    /// Whether a kind of terrain neither slows a unit nor tests it.
    fn is_spared(&self, board: &Board, unit: UnitId, kind: TerrainKind) -> bool;
    /// Whether all terrain is open ground to a unit. It still cannot stop in impassable terrain.
    fn passes_terrain(&self, _board: &Board, _unit: UnitId) -> bool {
        false
    }

    /// Whether one unit may move through another. It still cannot stop near it.
    fn passes_through(&self, _board: &Board, _unit: UnitId, _other: UnitId) -> bool {
        false
    }

    /// Whether a unit may march in terrain that lets no other.
    fn marches_in(&self, _board: &Board, _unit: UnitId, _kind: TerrainKind) -> bool {
        false
    }

    /// Whether a wizard is in no state to cast or to channel.
    fn is_dazed(&self, _board: &Board, _unit: UnitId) -> bool {
        false
    }

    /// What a wizard's abilities add to a roll to cast a spell on a target.
    fn aid_to_cast(&self, _board: &Board, _caster: UnitId, _spell: SpellId, _target: UnitId) -> CastingAid {
        CastingAid::default()
    }
    /// What they add to his rolls to dispel, and to channel.
    fn aid_to_dispel(&self, _board: &Board, _unit: UnitId) -> i8 {
        0
    }
    fn aid_to_channel(&self, _board: &Board, _unit: UnitId) -> i8 {
        0
    }
    /// Whether it may move over a building.
    fn climbs(&self, _board: &Board, _unit: UnitId) -> bool {
        false
    }
    /// Those through whom he may cast a missile or direct damage.
    fn vassals(&self, _board: &Board, _unit: UnitId) -> Vec<UnitId> {
        vec![]
    }
    /// Whether he rolls a 1 to channel again.
    fn rechannels(&self, _board: &Board, _unit: UnitId) -> bool {
        false
    }
    /// A bit for each of the deck's other cards that does something.
    fn cards_with_rules(&self) -> u8 {
        0
    }
    /// Whether anything but a spell could act in the magic phase of a side.
    fn has_magic_triggers(&self, _board: &Board, _side: Side) -> bool {
        false
    }
    /// Runs the triggers of one unit, or of all, that need no choice. `other` is the enemy wizard, if there is one.
    fn fire(&self, _board: &mut Board, _log: &mut Log, _at: Hook, _only: Option<UnitId>, _other: Option<UnitId>) {}
    /// The orders that would use an ability of a unit now. `spell` is one of its own that has just worked.
    fn uses(&self, _board: &Board, _unit: UnitId, _at: Hook, _spell: Option<SpellId>) -> Vec<Order> {
        vec![]
    }
    /// Carries out one of those. `casting` is the enemy's spell that it answers.
    fn use_ability(&self, _board: &mut Board, _log: &mut Log, _order: Order, _casting: Option<Casting>) {}
    /// Those that could go round an enemy.
    fn models_to_spare(&self, board: &Board, unit: UnitId) -> u16;

    /// Lands the hits of a spell and, if it has just been `cast`, does all else that it does. Sees to what follows.
    fn work_spell(
        &self,
        board: &mut Board,
        log: &mut Log,
        caster: UnitId,
        spell: SpellId,
        hits: &[SpellHits],
        cast: Option<Casting>,
    );
    /// The wounds that one hit of a spell takes from a unit on average.
    fn weigh_a_hit(&self, board: &Board, caster: UnitId, spell: &Spell, target: UnitId) -> f64;
    /// What a spell or an ability should do beyond the hits that its kind gives it.
    fn forecast_actions(&self, _board: &Board, _caster: UnitId, _spell: SpellId, _target: UnitId) -> Forecast {
        Forecast::default()
    }
    /// Moves a unit straight ahead by magic.
    fn move_by_spell(&self, board: &mut Board, log: &mut Log, unit: UnitId, inches: Inches);
    /// Rolls on the chart of miscasts, unless something spares the wizard that.
    fn roll_a_miscast(&self, _board: &mut Board, _log: &mut Log, _attempt: Attempt) -> Option<Attempt> {
        None
    }
    /// Does what that roll says.
    fn suffer_a_miscast(&self, _board: &mut Board, _log: &mut Log, _attempt: Attempt) {}
}

/// Where a spell's hits fall.
#[derive(Clone, Copy)]
pub enum SpellHits {
    /// So many, shared out as shooting is.
    Hits(UnitId, u32),
    /// So many on a character, wherever he is, or on one model of a unit.
    Him(UnitId, u32),
    /// One on a model in each rank that a line crosses, for so many inches.
    Along(Track, f64),
    /// One on each model that a shape touches, but for one character who is spared.
    Under(Flame, Option<UnitId>),
}

impl SpellHits {
    pub fn round(centre: Point, width: f64, spared: Option<UnitId>) -> Self {
        Self::Under(Flame { ends: [Circle { centre, radius: width / 2.0 }; 2] }, spared)
    }
}

/// What abilities do to one roll to cast.
#[derive(Clone, Debug, Default)]
pub struct CastingAid {
    pub bonus: i8,
    /// Rolled and added, but no casting die.
    pub rolled_bonus: Option<Dice>,
    /// Added to the casting value, which may first be halved.
    pub value: i8,
    pub halves: bool,
    /// Casting dice that do not come from the pool.
    pub free_dice: u8,
    pub rules: Vec<RuleId>,
}

/// All that decides a roll to cast, but its dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CastingTerms {
    pub needs: u8,
    pub bonus: i8,
    pub rolled_bonus: Option<Dice>,
    pub free_dice: u8,
}

/// What a spell or an ability should do, on average.
#[derive(Clone, Debug, Default)]
pub struct Forecast {
    /// The wounds that each unit or character loses. What is healed is less than nothing.
    pub wounds: Vec<(UnitId, f64)>,
    /// Those on whom it leaves an effect.
    pub affected: Vec<UnitId>,
    /// The dice of power, or to dispel, that it gains its user's side.
    pub dice: f64,
    /// The chance that it stops the spell which is being cast.
    pub dispels: f64,
    /// The units that it rallies.
    pub rallied: Vec<UnitId>,
    /// The likeliest of what it leaves on the board, for a player to weigh.
    pub changes: Vec<Change>,
}
