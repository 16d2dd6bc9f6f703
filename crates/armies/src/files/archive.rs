//! Zipped files: BattleScribe's, and Excel's workbooks.

use std::io::{Cursor, Read};

use rankfile_kernel::Problem;
use zip::ZipArchive;

use super::read::MAX_BYTES;
use crate::{sheet::workbook, text::has_an_ending};

const MAX_FILES: usize = 1000;

pub(super) fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the archive is damaged or cut short: {error}"))
        .with_help("download it again, or save it again")
}

/// The bytes of the file in it, or the text of a workbook's sheet.
pub fn open(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if zip.len() > MAX_FILES {
        return Err(Problem::new(format!("it holds over {MAX_FILES} files")));
    }
    let mut room = MAX_BYTES;
    let mut found = vec![];
    for index in 0..zip.len() {
        // The size that an archive states may be false, so it is measured.
        let mut file = zip.by_index(index).map_err(damaged)?;
        let mut content = vec![];
        let size = file.by_ref().take(room + 1).read_to_end(&mut content).map_err(damaged)?;
        room = room
            .checked_sub(size as u64)
            .ok_or_else(|| Problem::new(format!("unzipped, it is over the limit of {} MiB", MAX_BYTES >> 20)))?;
        let name = file.name().map_err(damaged)?.to_lowercase();
        if has_an_ending(&name, &[".ros", ".cat", ".gst", ".json", ".toml", ".csv"]) && !name.starts_with("__macosx") {
            found.push(content);
        }
    }
    match (zip.index_for_name("xl/workbook.xml"), found.len()) {
        (Some(_), _) => workbook::to_text(bytes).map(String::into_bytes),
        _ if zip.index_for_name("content.xml").is_some() => Err(other_workbook("an OpenDocument file")),
        (None, 1) => Ok(found.remove(0)),
        (None, number) => Err(Problem::new(format!("it holds {number} rosters or catalogues, and should hold one"))
            .with_help("unzip it, and name the file inside")),
    }
}

pub fn other_workbook(what: &str) -> Problem {
    Problem::new(format!("this is {what}, which rankfile does not read")).with_help("save it as .xlsx or .csv")
}
