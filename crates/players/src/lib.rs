//! Computer players, and battles between them. They see the game only through its one door, and never its dice.

pub mod appraisal;
pub mod assist;
mod battle;
mod compare;
#[doc(hidden)]
pub mod evaluation;
mod gunner;
mod habits;
mod heroes;
mod manoeuvres;
mod matches;
mod novice;
mod odds_cache;
pub mod outlook;
mod random;
mod sampling;
mod scripted;
mod search;
mod styles;
mod tally;
mod traits;
mod wizard;
mod worth;

use std::{fmt, str::FromStr, sync::Arc};

use rankfile_kernel::{Problem, order::Order};
use rankfile_rules::Game;

pub use self::{
    battle::play_battle,
    compare::{Cell, Comparison, Matrix, Shift},
    matches::Match,
    search::advice::{Advice, advise, chances},
    search::hindsight::{Hindsight, hindsight, manoeuvring},
    styles::Style,
    tally::{Deeds, Played, Tally},
};

#[doc(hidden)]
pub use self::{
    odds_cache::OddsCache,
    search::{Effort, Search},
};

pub trait Player: Send {
    /// An order for whatever is pending. It is asked only when the decision is its own.
    fn choose(&mut self, game: &Game) -> Order;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayerKind {
    /// Takes any legal order.
    Random,
    /// Advances, picks charges by their odds, and holds back from bad ones.
    Scripted,
    /// Plans whole turns and looks ahead, with more work at each level from 1 to 3.
    Search(u8),
    /// An easy opponent that never gets better, and so the yardstick for the others.
    Novice,
    /// Sticks to one way of fighting, whatever the enemy does.
    Sparring(Style),
}

impl PlayerKind {
    pub fn seat(self, seed: u64) -> Box<dyn Player> {
        self.seat_with(seed, &Arc::default())
    }

    /// The cache must only ever see games of one setup.
    #[doc(hidden)]
    pub fn seat_with(self, seed: u64, odds_cache: &Arc<OddsCache>) -> Box<dyn Player> {
        match self {
            Self::Random => Box::new(random::Random::new(seed)),
            Self::Search(level) => Box::new(Search::new(Effort::of_level(level), None, seed, odds_cache.clone())),
            Self::Novice => Box::new(novice::Novice::new(seed, odds_cache.clone())),
            Self::Sparring(style) => Box::new(styles::Sparring::new(style, seed, odds_cache.clone())),
            Self::Scripted => Box::new(scripted::Scripted::new(odds_cache.clone()).shuffled(seed)),
        }
    }
}

impl FromStr for PlayerKind {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        match name.trim().to_lowercase().as_str() {
            "random" => Ok(Self::Random),
            "scripted" => Ok(Self::Scripted),
            "novice" => Ok(Self::Novice),
            name if let Some(style) = Style::ALL.into_iter().find(|style| style.name() == name) => Ok(Self::Sparring(style)),
            "search:1" => Ok(Self::Search(1)),
            "search" | "search:2" => Ok(Self::Search(2)),
            "search:3" => Ok(Self::Search(3)),
            _ => Err(Problem::new(format!("there is no player `{name}`")).with_help(
                "the players are `random`, `scripted`, `castle`, `rush`, `sniper`, `novice`, `search:1`, `search:2` or `search`, `search:3` and `human`",
            )),
        }
    }
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Scripted => f.write_str("scripted"),
            Self::Novice => f.write_str("novice"),
            Self::Sparring(style) => f.write_str(style.name()),
            Self::Search(level) => write!(f, "search:{level}"),
        }
    }
}
