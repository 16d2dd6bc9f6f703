//! The files that a request carries. No name in a request is ever a path on the disk.

use std::{
    borrow::Cow,
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use base64::Engine;
use rankfile_armies::{Files, read_bytes};
use rankfile_kernel::Source;
use rankfile_rules::Ruleset;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    fault::Fault,
    reports::QueryContext,
    session::{App, Caller, locked},
};

const MAX_RULESETS: usize = 12;

/// The rulesets that were last asked for. Each remembers its books, and an opened catalogue is tied to one.
static RULESETS: Mutex<VecDeque<(Given, Arc<Ruleset>)>> = Mutex::new(VecDeque::new());

/// A file, or with neither `text` nor `base64` the built-in ruleset or example of that name.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Given {
    pub(super) name: String,
    pub(super) text: Option<String>,
    /// Its bytes, in whatever encoding it was saved.
    pub(super) base64: Option<String>,
}

impl Given {
    pub(super) fn of_text(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: Some(text.into()), base64: None }
    }

    pub(super) fn bytes(&self) -> Result<Option<Cow<'_, [u8]>>, Fault> {
        let decoded =
            self.base64.as_ref().map(|text| base64::engine::general_purpose::STANDARD.decode(text)).transpose();
        let decoded = decoded.map_err(|error| Fault::bad(format!("{}: this is not base64: {error}", self.name)))?;
        Ok(decoded.map(Cow::Owned).or(self.text.as_ref().map(|text| text.as_bytes().into())))
    }

    pub(super) fn source(&self) -> Result<Option<Source>, Fault> {
        Ok(self.bytes()?.map(|bytes| read_bytes(self.name.clone(), &bytes)).transpose()?)
    }

    pub(super) fn files<'a>(all: impl IntoIterator<Item = &'a Self>) -> Result<Files, Fault> {
        Ok(Files::given(all.into_iter().filter_map(|given| given.source().transpose()).collect::<Result<_, _>>()?))
    }

    pub(super) fn rules(&self) -> Result<Arc<Ruleset>, Fault> {
        let mut known = locked(&RULESETS);
        if let Some(found) = known.iter().position(|(given, _)| given == self).and_then(|place| known.remove(place)) {
            let rules = found.1.clone();
            known.push_front(found);
            return Ok(rules);
        }
        drop(known);
        let rules = Self::files([self])?.rules(&self.name)?;
        let mut known = locked(&RULESETS);
        known.push_front((self.clone(), rules.clone()));
        known.truncate(MAX_RULESETS);
        Ok(rules)
    }

    /// These rules, with some files and the caller's kept catalogues.
    pub(super) fn context(&self, app: &App, caller: &Caller, files: &[Self]) -> Result<QueryContext, Fault> {
        let kept = app.catalogues(caller)?;
        Ok(QueryContext {
            rules: self.rules()?,
            files: Self::files(files)?.with_kept(kept.sources.clone()),
            opened: kept.opened.clone(),
            own_rules: Default::default(),
            seed: 1,
            draws: false,
            progress: Arc::default(),
        })
    }
}
