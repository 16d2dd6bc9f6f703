//! Kept catalogues that have been opened, so that the next question need not open them again.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use rankfile_rules::Ruleset;

use super::File;

const MAX_OPENED: usize = 32;

type Entry = (PathBuf, Arc<Ruleset>, Arc<File>);

/// It is sound only while the kept files stay as they are. A clone shares what it holds.
#[derive(Clone, Default)]
pub struct Opened(Arc<Mutex<VecDeque<Entry>>>);

impl Opened {
    pub(super) fn get(&self, path: &Path, rules: &Arc<Ruleset>) -> Option<Arc<File>> {
        let all = self.0.lock().ok()?;
        all.iter().find(|entry| entry.0 == path && Arc::ptr_eq(&entry.1, rules)).map(|entry| entry.2.clone())
    }

    pub(super) fn add(&self, path: &Path, rules: &Arc<Ruleset>, file: &Arc<File>) {
        if let Ok(mut all) = self.0.lock() {
            all.push_front((path.into(), rules.clone(), file.clone()));
            all.truncate(MAX_OPENED);
        }
    }
}
