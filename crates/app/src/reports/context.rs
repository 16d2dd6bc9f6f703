//! What a question is asked under, apart from its own arguments.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use rankfile_armies::{Files, Opened, Reader};
use rankfile_battlesystem as battlesystem;
use rankfile_kernel::Problem;
use rankfile_rules::{AnyUnit, Ruleset};
use rankfile_warhammer::unit::Unit;

pub struct QueryContext {
    pub rules: Arc<Ruleset>,
    pub files: Files,
    pub opened: Opened,
    /// The TOML of each unit's own weapons, rules and spells.
    pub own_rules: [String; 2],
    pub seed: u64,
    /// Whether the report should come with its SVG.
    pub draws: bool,
    pub progress: Arc<Progress>,
}

impl QueryContext {
    pub(crate) fn reader(&self) -> Reader {
        Reader::among(self.rules.clone(), self.files.clone()).sharing(self.opened.clone())
    }

    fn both<T: Clone>(&self, lines: [String; 2], kind: fn(&AnyUnit) -> Option<&T>) -> Result<[T; 2], Problem> {
        let mut reader = self.reader();
        let mut read = |side: usize| {
            let troops = reader.any_unit(["unit A", "unit B"][side], &lines[side], &self.own_rules[side])?;
            kind(&troops).cloned().ok_or_else(|| Problem::new("this unit is of the other game"))
        };
        Ok([read(0)?, read(1)?])
    }

    pub(crate) fn warhammer_units(&self, lines: [String; 2]) -> Result<[Arc<Unit>; 2], Problem> {
        self.both(lines, AnyUnit::regiment)
    }

    pub(crate) fn battlesystem_units(&self, lines: [String; 2]) -> Result<[Arc<battlesystem::Unit>; 2], Problem> {
        self.both(lines, AnyUnit::band)
    }
}

/// How far long work has come, and whether it is still wanted.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    pub stop: AtomicBool,
    watcher: Option<Box<dyn Fn([u64; 2]) + Send + Sync>>,
}

impl rankfile_odds::Watcher for Progress {
    fn expect(&self, steps: u64) {
        Self::expect(self, steps);
    }

    fn advance(&self, steps: u64) {
        Self::advance(self, steps);
    }
}

impl Progress {
    pub fn watched_by(watcher: impl Fn([u64; 2]) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..Self::default() }
    }

    pub fn expect(&self, steps: u64) {
        self.total.fetch_add(steps, Relaxed);
    }

    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
        self.watcher.iter().for_each(|watcher| watcher(self.steps()));
    }

    /// Those done, and all of them.
    pub fn steps(&self) -> [u64; 2] {
        [self.done.load(Relaxed), self.total.load(Relaxed)]
    }

    pub fn goes_on(&self) -> bool {
        !self.stop.load(Relaxed)
    }
}
