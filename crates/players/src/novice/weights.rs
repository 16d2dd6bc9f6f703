//! The novice's judgement, in numbers. They were tuned by matches against the scripted player, with the armies
//! `border-guard`, `ash-horde`, `river-league`, `fen-tribes` and `free-companies`.

/// The share of a beaten unit that the winner gets.
pub const SPOILS: f64 = 0.8;
/// The most that a second charger adds, as a share of the target.
pub const HELP: f64 = 0.4;
/// What wounds count for, before they finish a unit.
pub const WOUNDED: f64 = 0.6;
/// The share of a fleeing unit that is as good as lost.
pub const FLEEING: f64 = 0.45;
/// The share that is lost of one that runs from a charge in fear, and of one that runs in terror of what is near.
pub const SCARED: f64 = 0.8;
pub const TERROR: f64 = 0.5;
/// The share of a charge or a shot that gets past a unit in the way.
pub const BLOCKED: f64 = 0.1;
/// What a volley counts for, and each later one beside it.
pub const SHOT: f64 = 0.75;
pub const LATER_SHOT: f64 = 0.55;
/// What a harmful spell counts for, which must still be cast.
pub const SPELL: f64 = 0.4;
/// The chance that an open flank is still open a turn later.
pub const LATER_FLANK: f64 = 0.6;
/// What a fight that is some turns away counts for.
pub const APPROACH: f64 = 0.28;
/// The share of its own worth that draws a unit towards even a level fight.
pub const EAGERNESS: f64 = 0.15;
/// The moves away at which that pull is halved.
pub const STRIDES: f64 = 1.5;
/// The inches that a target may come nearer before it can be charged.
pub const CLOSING: f64 = 3.0;
/// What a charge counts for, if its side charges next and if not.
pub const NEXT_CHARGE: f64 = 1.2;
pub const LATER_CHARGE: f64 = 0.55;
/// One that rolls no dice is the surer threat.
pub const LATER_FIXED_CHARGE: f64 = 0.8;
/// The share of a unit that a leader in range is worth.
pub const LED: f64 = 0.055;
pub const LED_IF_STUPID: f64 = 0.15;
/// In points, the lead beyond which more hardly matters.
pub const GREAT_LEAD: f64 = 900.0;
/// The standard errors by which a line must beat the first.
pub const DOUBT: f64 = 0.5;
/// A charge is looked at if it reaches so often.
pub const MIN_REACH: f64 = 0.15;
/// One that wins so much less often than it loses is never made alone.
pub const HOPELESS: f64 = -0.8;
/// The first plan has those that win so much more often than they lose, and reach so often.
pub const SURE_EDGE: f64 = 0.15;
pub const SURE_REACH: f64 = 0.6;
/// In points, what an inch from the middle of the line costs at deployment.
pub const STRAYING: f64 = 1.0;
/// Where charges are fixed, a compact line does better.
pub const STRAYING_IF_FIXED: f64 = 12.0;
/// The power by which a character shuns a unit that he would slow.
pub const SLOWING: f64 = 3.0;
