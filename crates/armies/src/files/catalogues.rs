//! The catalogues that a player keeps, so that each is given only once.

use std::io::{Cursor, Read};

use rankfile_kernel::{Problem, Source};
use rankfile_roster::FileKind;
use rankfile_rules::Ruleset;
use schemars::JsonSchema;
use serde::Serialize;
use zip::ZipArchive;

use super::{
    archive::damaged,
    read::{MAX_BYTES, read_bytes},
};
use crate::{
    notation::{System, of_another_game, other_game, system_with_the_id},
    text::{has_an_ending, name_of},
};

pub(super) const ENDINGS: [&str; 4] = [".cat", ".catz", ".gst", ".gstz"];
const MAX_FILES: usize = 5000;
/// Of all the catalogues in one archive, unzipped.
const MAX_ARCHIVE_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CatalogueFile {
    /// What a line calls it.
    pub file: String,
    pub title: String,
    pub is_a_game_system: bool,
    /// It is neither that, nor a library for other catalogues.
    pub is_an_army: bool,
    /// The name of its game system, if that is known.
    pub game: Option<String>,
    /// Its game system is not among the files.
    pub lacks_its_game: bool,
    /// The built-in rulesets that it was made for.
    pub rulesets: Vec<&'static str>,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    game_id: String,
}

impl CatalogueFile {
    /// As it is by itself.
    pub fn of(source: &Source) -> Result<Self, Problem> {
        let header = rankfile_roster::header(&source.text).ok();
        let header = header.filter(|header| matches!(header.kind, FileKind::Catalogue | FileKind::GameSystem));
        let header = header.ok_or_else(|| {
            let problem = Problem::new("this is not a catalogue or a game system");
            problem.with_help("those are .cat, .catz, .gst and .gstz files").in_file(&source.name)
        })?;
        if let Some(other) = other_game(&header.game_system_id, &[&header.game_system_name]) {
            return Err(of_another_game("catalogue", other).in_file(&source.name));
        }
        let stated = Some(header.game_system_name.as_str()).filter(|name| !name.is_empty());
        Ok(Self {
            file: source.name.clone(),
            title: name_of(&header.name),
            is_a_game_system: header.kind == FileKind::GameSystem,
            game: stated.or(system_with_the_id(&header.game_system_id)).map(name_of),
            lacks_its_game: false,
            is_an_army: header.kind == FileKind::Catalogue && !header.is_a_library,
            rulesets: vec![],
            id: header.id,
            game_id: header.game_system_id,
        })
    }

    /// Each with what the others tell of it.
    pub fn all(sources: &[Source]) -> Vec<Self> {
        let alone: Vec<Self> = sources.iter().filter_map(|source| Self::of(source).ok()).collect();
        let with_the_others = |own: &Self| {
            let game = alone.iter().find(|other| other.is_a_game_system && other.id == own.game_id);
            let name = game.map(|game| game.title.clone()).or(own.game.clone());
            let system = name.as_deref().and_then(System::named).unwrap_or(System::general());
            let rulesets = Ruleset::BUILT_IN.into_iter().filter(|name| system.is_for(name)).collect();
            Self { lacks_its_game: game.is_none() && !own.game_id.is_empty(), game: name, rulesets, ..own.clone() }
        };
        alone.iter().map(with_the_others).collect()
    }
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).into()
}

/// The catalogues and game systems in a file: the file itself, or all that a zip of a folder holds.
pub fn catalogues_in(name: &str, bytes: &[u8]) -> Result<Vec<Source>, Problem> {
    if !has_an_ending(name, &[".zip"]) {
        return Ok(vec![read_bytes(file_name(name), bytes)?]);
    }
    unzip(bytes).map_err(|problem| problem.in_file(name))
}

fn unzip(bytes: &[u8]) -> Result<Vec<Source>, Problem> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if zip.len() > MAX_FILES {
        return Err(Problem::new(format!("it holds over {MAX_FILES} files")));
    }
    let (mut found, mut size) = (vec![], 0);
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).map_err(damaged)?;
        let name = file_name(&file.name().map_err(damaged)?);
        // macOS adds a `._` file beside each of the others.
        if has_an_ending(&name, &ENDINGS) && !name.starts_with("._") {
            let mut content = vec![];
            file.by_ref().take(MAX_BYTES + 1).read_to_end(&mut content).map_err(damaged)?;
            let source: &Source = found.push_mut(read_bytes(name, &content)?);
            size += source.text.len().max(content.len()) as u64;
        }
        if size > MAX_ARCHIVE_BYTES {
            return Err(Problem::new(format!("unzipped, it is over the limit of {} MiB", MAX_ARCHIVE_BYTES >> 20)));
        }
    }
    if found.is_empty() { Err(Problem::new("it holds no .cat, .catz, .gst or .gstz file")) } else { Ok(found) }
}
