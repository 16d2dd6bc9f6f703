//! The games that are being played, and what the routes share.

mod catalogues;
pub(crate) mod real_dice;
mod table;
mod throw;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use rankfile_dice::Generator;

pub use self::{
    real_dice::{DieKind, Roll, Thrown},
    table::{Live, Table, give, listed},
    throw::{Throw, as_one},
};
use crate::{
    fault::Fault,
    reports::{Progress, page::Page},
    store::Store,
};

/// What the application needs of the place that it runs in.
pub trait Host: Send + Sync {
    /// Bits that nobody can foresee.
    fn random(&self) -> Result<u64, Fault>;
    /// Runs some work apart from the request that asked for it: on another thread, or once that has been answered.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> Result<(), Fault>;
    /// Waits a while for something to hold, looking again at each [`Self::wake`]. A host that cannot wait returns at
    /// once.
    fn wait_until(&self, holds: &dyn Fn() -> bool);
    /// A game has changed.
    fn wake(&self);
}

pub struct Settings {
    pub host_key: String,
    /// If not, only the host's own machine can ask, and whoever shows no key is the host.
    pub is_open: bool,
    /// The address that a friend is sent.
    pub origin: String,
    /// Fixes the dice of the games that are started, in their order.
    pub seed: Option<u64>,
}

pub struct App {
    pub(crate) store: Box<dyn Store>,
    pub(crate) host: Box<dyn Host>,
    pub settings: Settings,
    seeds: Option<Mutex<Generator>>,
    pub(crate) tables: Mutex<HashMap<String, Arc<Table>>>,
    pub(crate) study: Mutex<Option<Arc<Job>>>,
    catalogues: Mutex<Option<Arc<catalogues::Catalogues>>>,
    /// Held while something is kept in place of what the caller last saw.
    pub(crate) keeping: Mutex<()>,
}

/// Long work that runs behind the page.
#[derive(Default)]
pub struct Job {
    pub progress: Arc<Progress>,
    pub result: OnceLock<Result<Page, Fault>>,
}

pub struct Caller {
    pub is_host: bool,
    key: Option<String>,
}

/// It takes as long wherever the two differ.
fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}

impl Caller {
    pub(crate) fn holds(&self, key: &str) -> bool {
        self.key.as_ref().is_some_and(|text| is_same(text, key))
    }
}

/// What a lock guards is replaced whole or not at all, so a panic beside it leaves it sound.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn new_key(host: &dyn Host) -> Result<String, Fault> {
    Ok(format!("{:016x}{:016x}", host.random()?, host.random()?))
}

impl App {
    pub fn new(store: impl Store + 'static, host: impl Host + 'static, settings: Settings) -> Arc<Self> {
        let seeds = settings.seed.map(|seed| Generator::new(seed).into());
        Arc::new(Self {
            store: Box::new(store),
            host: Box::new(host),
            settings,
            seeds,
            tables: Mutex::default(),
            study: Mutex::default(),
            catalogues: Mutex::default(),
            keeping: Mutex::default(),
        })
    }

    /// One who shows a key is whoever that key makes them, even on the host's own machine.
    pub fn caller(&self, key: Option<String>) -> Caller {
        Caller {
            is_host: key.as_ref().map_or(!self.settings.is_open, |key| is_same(&self.settings.host_key, key)),
            key,
        }
    }

    pub(crate) fn seed(&self) -> Result<u64, Fault> {
        self.seeds.as_ref().map_or_else(|| self.host.random(), |seeds| Ok(locked(seeds).bits()))
    }
}
