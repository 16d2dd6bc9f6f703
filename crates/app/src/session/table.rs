//! One open game. It changes only under its lock, and only once the change is on the disk.

use std::sync::{
    Arc, Mutex, MutexGuard,
    atomic::{AtomicU32, Ordering},
};

use rankfile_kernel::{
    Side,
    game::Entry,
    order::{Order, Pending},
    ruleset::Refusal,
};
use rankfile_players::{Player, PlayerKind};
use rankfile_rules::{Game, Record};

use super::{App, Caller, Roll, Throw, locked};
use crate::{
    fault::{Fault, FaultKind},
    store::{Listed, Seat, Terms},
};

/// Past so many, the games that nobody is looking at are closed, and are opened again from the database.
const MAX_OPEN: usize = 200;

pub struct Live {
    pub game: Game,
    pub record: Record,
    /// It goes up with each change, undoing too. An order names the one that it was meant for.
    pub version: u32,
    pub is_thinking: bool,
    /// Why the computer stopped, if it could not go on.
    pub trouble: Option<Fault>,
    /// Orders that wait for real dice, and the roll that they need next.
    pub throw: Option<(Throw, Roll)>,
    computer: Option<Box<dyn Player>>,
    /// For each change since the game was opened, how many entries of the log it kept.
    kept: Vec<usize>,
}

impl Live {
    /// How many entries of the log are as they were at a version.
    pub fn unchanged_since(&self, version: u32) -> usize {
        let first = self.version.checked_sub(version).and_then(|changes| self.kept.len().checked_sub(changes as usize));
        first.map_or(0, |first| self.kept[first..].iter().copied().fold(self.record.log.len(), usize::min))
    }

    /// Fails unless these sides may give an order now.
    pub fn check_it_is_for(&self, sides: &[Side]) -> Result<(), Fault> {
        match self.game.pending().side() {
            _ if self.throw.is_some() => Err(Fault::bad("the game is waiting for a roll of real dice")),
            Some(side) if !sides.contains(&side) => Err(Fault::forbidden("it is for the other side to decide")),
            _ => Ok(()),
        }
    }
}

pub struct Table {
    pub id: String,
    pub terms: Terms,
    live: Mutex<Live>,
    /// That of `live`, to be read without its lock.
    version: AtomicU32,
}

pub fn listed(id: &str, game: &Game) -> Listed {
    let setup = game.setup();
    let score = game.score();
    let is_over = game.pending() == Pending::Over;
    let standing = match (is_over, score.winner, game.board().turn) {
        (true, Some(side), _) if game.board().conceded.is_some() => {
            format!("{} won: {} conceded", setup.army(side).name, setup.army(side.other()).name)
        }
        (true, Some(side), _) => {
            format!("{} won, {} to {}", setup.army(side).name, score.points[side], score.points[side.other()])
        }
        (true, None, _) => format!("Drawn, {} to {}", score.points[0], score.points[1]),
        (false, _, 0) => "Deployment".into(),
        (false, _, turn) => format!("Turn {turn} of {}", setup.last_turn(game.board())),
    };
    let title = format!("{} against {}", setup.army(Side::A).name, setup.army(Side::B).name);
    Listed { id: id.into(), title, rules: setup.rules().name().into(), standing, is_over, played: 0 }
}

/// Gives orders while they are these sides' to give. One that is refused undoes them all, unless a die has been seen or
/// a question raised.
pub fn give(game: &mut Game, orders: &[Order], sides: &[Side]) -> Result<Vec<Entry>, Refusal> {
    let (mut entries, pending): (Vec<Entry>, _) = (vec![], game.pending());
    for &order in orders {
        if !entries.is_empty() && game.pending().side().is_none_or(|side| !sides.contains(&side)) {
            break;
        }
        match game.apply(order) {
            Ok(events) => entries.push(Entry::new(order, events)),
            Err(_) if game.pending() != pending || entries.iter().any(Entry::has_dice) => break,
            Err(refusal) => return Err(refusal),
        }
    }
    Ok(entries)
}

impl App {
    /// A game, and the sides that the caller has in it.
    pub fn table(&self, caller: &Caller, id: &str) -> Result<(Arc<Table>, Vec<Side>), Fault> {
        let known = locked(&self.tables).get(id).cloned();
        let stranger = || Fault::forbidden("this game needs its own link");
        let table = match known {
            Some(table) => table,
            None => {
                let missing = || {
                    if caller.is_host { Fault::new(FaultKind::NotFound, "there is no such game") } else { stranger() }
                };
                let (record, terms, version) = self.store.game(id)?.ok_or_else(missing)?;
                let game = record.open()?;
                let throw = Throw::kept(self, id, &game, version)?;
                let live = Live {
                    game,
                    record,
                    version,
                    is_thinking: false,
                    trouble: None,
                    throw,
                    computer: None,
                    kept: vec![],
                };
                let mut tables = locked(&self.tables);
                if tables.len() >= MAX_OPEN {
                    tables.retain(|text, table| text == id || Arc::strong_count(table) > 1);
                }
                let table = || Arc::new(Table { id: id.into(), terms, live: live.into(), version: version.into() });
                tables.entry(id.into()).or_insert_with(table).clone()
            }
        };
        let is_theirs = |&side: &Side| match &table.terms.seats[side] {
            Seat::Host => caller.is_host,
            Seat::Friend { key } => caller.holds(key),
            Seat::Computer { .. } => false,
        };
        let sides: Vec<Side> = Side::BOTH.into_iter().filter(is_theirs).collect();
        if sides.is_empty() { Err(stranger()) } else { Ok((table, sides)) }
    }
}

impl Table {
    pub fn live(&self) -> MutexGuard<'_, Live> {
        locked(&self.live)
    }

    /// The game as it was when a caller last saw it, or a conflict.
    pub fn at(&self, version: u32) -> Result<MutexGuard<'_, Live>, Fault> {
        let stale = || Fault::new(FaultKind::Stale, "the game has moved on since you last saw it");
        Some(self.live()).filter(|live| live.version == version).ok_or_else(stale)
    }

    /// Waits a while for it to be past a version.
    pub fn after(&self, app: &App, version: u32) -> MutexGuard<'_, Live> {
        app.host.wait_until(&|| self.version.load(Ordering::Acquire) != version);
        self.live()
    }

    /// Keeps so many of its entries and adds others, which lead to `game`.
    pub fn amend(&self, app: &App, live: &mut Live, game: Game, kept: usize, entries: Vec<Entry>) -> Result<(), Fault> {
        app.store.amend_game(&listed(&self.id, &game), live.version + 1, kept, &entries)?;
        if kept < live.record.log.len() {
            live.computer = None;
        }
        live.kept.push(kept);
        live.throw = None;
        live.record.log.truncate(kept);
        live.record.log.extend(entries);
        (live.game, live.version, live.trouble) = (game, live.version + 1, None);
        self.version.store(live.version, Ordering::Release);
        app.host.wake();
        Ok(())
    }

    fn computer_due(&self, live: &Live) -> Option<&str> {
        let side = live.game.pending().side().filter(|_| live.throw.is_none())?;
        if let Seat::Computer { player } = &self.terms.seats[side] { Some(player) } else { None }
    }

    /// Sets the computer thinking apart from the request, if the decision is its.
    pub fn prompt(self: &Arc<Self>, app: &Arc<App>, live: &mut Live) {
        if live.is_thinking || self.computer_due(live).is_none() {
            return;
        }
        let table = self.clone();
        let host = &app.host;
        let app = app.clone();
        let think = move || {
            let mut live = table.live();
            while let Some(player) = table.computer_due(&live) {
                let game = live.game.clone();
                let version = live.version;
                let computer = live.computer.take();
                drop(live);
                let chosen = choose(&app, player, computer, &game);
                live = table.live();
                if live.version == version
                    && let Err(fault) =
                        chosen.and_then(|(order, computer)| table.obey(&app, &mut live, order, computer))
                {
                    live.trouble = Some(fault);
                    break;
                }
            }
            live.is_thinking = false;
        };
        live.is_thinking = host.spawn(Box::new(think)).is_ok();
    }

    fn obey(&self, app: &App, live: &mut Live, order: Order, computer: Box<dyn Player>) -> Result<(), Fault> {
        let mut game = live.game.clone();
        if self.terms.owners_roll {
            self.throw(app, live, Throw::new(vec![order], game.pending().side().as_slice(), false))?;
        } else {
            let kept = live.record.log.len();
            let entry = Entry::new(order, game.apply(order)?);
            self.amend(app, live, game, kept, vec![entry])?;
        }
        live.computer = Some(computer);
        Ok(())
    }
}

fn choose(
    app: &App,
    player: &str,
    computer: Option<Box<dyn Player>>,
    game: &Game,
) -> Result<(Order, Box<dyn Player>), Fault> {
    let mut computer = match computer {
        Some(computer) => computer,
        None => player.parse::<PlayerKind>()?.seat(app.seed()?),
    };
    Ok((computer.choose(game), computer))
}
