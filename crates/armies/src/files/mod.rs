//! Where the files that a user names are looked for. The built-in examples are always to be found.

mod archive;
pub(crate) mod catalogues;
pub(crate) mod examples;
pub(crate) mod house_rules;
pub(crate) mod read;

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use rankfile_kernel::{Problem, Source};

use self::read::{folder_of, read_bytes};
pub use self::{examples::EXAMPLE_FILES, read::read_text};
use crate::text::has_an_ending;

/// Enough to hold the first tag of an XML file.
const START_BYTES: u64 = 16 << 10;

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// With these, the disk is never touched, so the names may come from anyone.
    given: Option<Arc<[Source]>>,
    /// The catalogues that a host keeps. A given file of the same name comes first.
    kept: Arc<[Source]>,
    /// Those against which a list in plain text is read.
    pub(crate) catalogues: Vec<PathBuf>,
}

fn named<'a>(given: &'a [Source], path: &Path) -> Option<&'a Source> {
    given.iter().find(|source| Path::new(&source.name) == path)
}

impl Files {
    pub fn on_disk() -> Self {
        Self::default()
    }

    /// These alone, by their names. Any catalogues among them serve the lists in plain text.
    pub fn given(given: Arc<[Source]>) -> Self {
        let catalogues = given.iter().filter(|source| has_an_ending(&source.name, &[".cat", ".catz"]));
        Self {
            catalogues: catalogues.map(|source| source.name.clone().into()).collect(),
            given: Some(given),
            kept: Arc::default(),
        }
    }

    #[doc(hidden)]
    pub fn with_kept(self, kept: Arc<[Source]>) -> Self {
        Self { kept, ..self }
    }

    /// Whether a file is a kept one, and no other that it may need has been given in place of one.
    pub(crate) fn is_kept(&self, path: &Path) -> bool {
        let is_a_catalogue = |source: &Source| has_an_ending(&source.name, &catalogues::ENDINGS);
        let mut given = self.given.iter().flat_map(|given| given.iter());
        named(&self.kept, path).is_some()
            && !given.any(|source| is_a_catalogue(source) || Path::new(&source.name) == path)
    }

    pub fn with_catalogues(self, catalogues: Vec<PathBuf>) -> Self {
        Self { catalogues, ..self }
    }

    /// Whether there is such a file, other than an example.
    pub fn has(&self, path: &Path) -> bool {
        self.given
            .as_ref()
            .map_or_else(|| path.is_file(), |given| named(given, path).or(named(&self.kept, path)).is_some())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Source, Problem> {
        let Some(given) = &self.given else { return read_text(path) };
        let name = path.display().to_string();
        named(given, path)
            .or(named(&self.kept, path))
            .cloned()
            .or_else(|| Some(Source::new(&name, examples::find(path)?)))
            .ok_or_else(|| {
                Problem::new("this file was not given, and no other is read here")
                    .with_help("choose or drop it together with the file that names it")
                    .in_file(&name)
            })
    }

    /// At least the start of a file's text. An archive has to be read whole.
    fn read_start(&self, path: &Path) -> Option<Source> {
        let mut start = vec![];
        if self.given.is_none() {
            std::fs::File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        }
        read_bytes(path.display().to_string(), &start).or_else(|_| self.read(path)).ok()
    }

    /// The start of each file in the same folder that has one of these endings and can be read.
    pub(crate) fn beside(&self, path: &Path, endings: &[&str]) -> impl Iterator<Item = Source> {
        let mut paths: Vec<_> = match &self.given {
            None => folder_of(path).read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
            Some(given) => given.iter().chain(&*self.kept).map(|source| source.name.clone().into()).collect(),
        };
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| endings.iter().any(|ending| extension.eq_ignore_ascii_case(ending)))
        });
        paths.sort();
        paths.into_iter().filter(|path| self.has(path)).filter_map(|path| self.read_start(&path))
    }
}
