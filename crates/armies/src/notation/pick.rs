//! The `options (...)` of a catalogue's unit. Each names one option exactly, so nothing is guessed.

use std::{fmt, str::FromStr};

use rankfile_kernel::Problem;

pub const MAX_PICKS: usize = 200;
const MAX_NUMBER: u32 = 10_000;

/// `Shield`, `Sergeant > Pistol`, `Fanatic = 3` or `Lance = 0`.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The option, after those that it stands under.
    pub path: Vec<String>,
    /// `None` is the usual number, and 0 gives the option up.
    pub number: Option<u32>,
}

impl FromStr for Pick {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let (path, number) = text.split_once('=').map_or((text, None), |(path, number)| (path, Some(number.trim())));
        let read = |number: &str| {
            number.parse().ok().filter(|&number| number <= MAX_NUMBER).ok_or_else(|| {
                Problem::new(format!("`{number}` is not a whole number from 0 to {MAX_NUMBER}"))
                    .with_help("write it like `options (Shield; Sergeant > Pistol; Fanatic = 3)`")
            })
        };
        Ok(Self {
            path: path.split('>').map(|name| name.trim().into()).collect(),
            number: number.map(read).transpose()?,
        })
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path.join(" > "))?;
        self.number.map_or(Ok(()), |number| write!(f, " = {number}"))
    }
}
