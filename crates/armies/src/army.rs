//! Army files.

use std::{path::Path, sync::Arc};

use rankfile_rules::{Problem, Source, game::MOST_UNITS, warhammer::Regiment, words::printable};
use serde::Deserialize;
use toml::Spanned;

use crate::{
    Reader,
    draft::Draft,
    text::{Line, read_toml, tidy},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Option<String>,
    units: Spanned<Vec<Spanned<String>>>,
}

#[derive(Debug)]
pub struct ArmyFile {
    pub name: String,
    pub units: Vec<(Draft, Arc<Regiment>)>,
}

impl Reader {
    pub(crate) fn read_army(&mut self, mut source: Source) -> Result<ArmyFile, Problem> {
        let Written { name, units, .. } = read_toml(&mut source)?;
        if !(1..=MOST_UNITS).contains(&units.get_ref().len()) {
            return Err(Problem::new(format!("an army has from 1 to {MOST_UNITS} units"))
                .with_help("list them like units = [\"Spearmen, 20 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, spear, 100 points\"]")
                .at(&source, units.span()));
        }
        let stem = || Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = printable(&tidy(&name.filter(|name| !name.trim().is_empty()).unwrap_or_else(stem)));
        let units = units.get_ref().iter().map(|unit| self.read_line(Line::in_toml(&source, unit)));
        Ok(ArmyFile { name, units: units.collect::<Result<_, _>>()? })
    }
}
