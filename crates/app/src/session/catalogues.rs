//! The kept catalogues, held in memory once they are first wanted.

use std::sync::Arc;

use rankfile_armies::{CatalogueFile, Opened};
use rankfile_kernel::Source;

use super::{App, Caller, locked};
use crate::{fault::Fault, store::Shelf};

#[derive(Default)]
pub(crate) struct Catalogues {
    pub sources: Arc<[Source]>,
    pub listed: Vec<CatalogueFile>,
    pub opened: Opened,
}

impl App {
    /// There are none for anyone but the host.
    pub(crate) fn catalogues(&self, caller: &Caller) -> Result<Arc<Catalogues>, Fault> {
        if !caller.is_host {
            return Ok(Arc::default());
        }
        let mut held = locked(&self.catalogues);
        if let Some(catalogues) = &*held {
            return Ok(catalogues.clone());
        }
        let kept = self.store.kept(Shelf::Catalogue)?;
        let sources: Arc<[Source]> = kept.into_iter().map(|kept| Source::new(kept.name, kept.text)).collect();
        let catalogues = Catalogues { listed: CatalogueFile::all(&sources), sources, opened: Opened::default() };
        Ok(held.insert(catalogues.into()).clone())
    }

    pub(crate) fn forget_the_catalogues(&self) {
        *locked(&self.catalogues) = None;
    }
}
