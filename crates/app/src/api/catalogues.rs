//! The catalogues that the host keeps.

use std::sync::Arc;

use rankfile_armies::{CatalogueFile, CatalogueUnit, catalogues_in};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Given;
use crate::{
    fault::Fault,
    session::{App, Caller},
    store::{Kept, Shelf},
};

const MAX_FILES: usize = 500;
const MAX_BYTES: usize = 256 << 20;

/// One that is kept already, under any name, is brought up to date under that name. Armies that use it then follow.
pub fn add(app: &Arc<App>, caller: &Caller, given: Given) -> Result<Vec<String>, Fault> {
    let bytes = given.bytes()?.ok_or_else(|| Fault::bad("send the file's text"))?;
    let sources = catalogues_in(&given.name, &bytes)?;
    let described: Vec<CatalogueFile> = sources.iter().map(CatalogueFile::of).collect::<Result<_, _>>()?;
    let old = app.catalogues(caller)?;
    let (mut listed, mut new) = (old.listed.clone(), vec![]);
    for (source, mut file) in sources.into_iter().zip(described) {
        match listed.iter().find(|other| other.id == file.id && (!file.id.is_empty() || other.file == file.file)) {
            Some(same) => file.file = same.file.clone(),
            None => {
                while listed.iter().any(|other| other.file == file.file) {
                    file.file = format!("another {}", file.file);
                }
                listed.push(file.clone());
            }
        }
        new.push(Kept { name: file.file, rules: String::new(), text: source.text });
    }
    let staying = old.sources.iter().filter(|source| new.iter().all(|kept| kept.name != source.name));
    let bytes: usize = staying.map(|source| source.text.len()).chain(new.iter().map(|kept| kept.text.len())).sum();
    if listed.len() > MAX_FILES || bytes > MAX_BYTES {
        let why = format!("the library holds at most {MAX_FILES} files and {} MiB", MAX_BYTES >> 20);
        return Err(Fault::bad(why).with_help("remove some that you do not use"));
    }
    let kept = new.iter().try_for_each(|kept| app.store.keep(Shelf::Catalogue, kept));
    app.forget_the_catalogues();
    kept.map(|()| new.into_iter().map(|kept| kept.name).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Browsing {
    rules: Given,
    /// The name of a kept file.
    catalogue: String,
}

pub fn units(app: &Arc<App>, caller: &Caller, asked: Browsing) -> Result<Vec<CatalogueUnit>, Fault> {
    Ok(asked.rules.context(app, caller, &[])?.reader().catalogue_units(&asked.catalogue)?)
}
