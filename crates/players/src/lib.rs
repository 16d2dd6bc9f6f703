//! Computer players, and battles between them. They see the game only through its one door, and never its dice.

pub mod assist;
mod battle;
mod compare;
mod gunner;
mod habits;
mod heroes;
mod matches;
mod odds_cache;
pub mod outlook;
mod random;
mod scripted;
mod search;
mod tally;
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
    tally::{Deeds, Played, Tally},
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
}

impl PlayerKind {
    pub fn seat(self, seed: u64) -> Box<dyn Player> {
        self.seat_with(seed, &Arc::default())
    }

    /// The cache must only ever see games of one setup.
    fn seat_with(self, seed: u64, odds_cache: &Arc<odds_cache::OddsCache>) -> Box<dyn Player> {
        match self {
            Self::Random => Box::new(random::Random::new(seed)),
            Self::Search(level) => Box::new(search::Search::new(level, seed, odds_cache.clone())),
            Self::Scripted => Box::new(scripted::Scripted::new(odds_cache.clone())),
        }
    }
}

impl FromStr for PlayerKind {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        match name.trim().to_lowercase().as_str() {
            "random" => Ok(Self::Random),
            "scripted" => Ok(Self::Scripted),
            "search:1" => Ok(Self::Search(1)),
            "search" | "search:2" => Ok(Self::Search(2)),
            "search:3" => Ok(Self::Search(3)),
            _ => Err(Problem::new(format!("there is no player `{name}`")).with_help(
                "the players are `random`, `scripted`, `search:1`, `search:2` or `search`, `search:3` and `human`",
            )),
        }
    }
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Scripted => f.write_str("scripted"),
            Self::Search(level) => write!(f, "search:{level}"),
        }
    }
}
