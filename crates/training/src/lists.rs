//! The armies that the opponent learns from, and those that are held out to measure it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rankfile_armies::{Files, Reader};
use rankfile_kernel::Problem;
use rankfile_players::{Style, evaluation::Family};
use rankfile_rules::{Army, Ruleset};

use self::List::{Example, Own, Real};

#[derive(Clone, Copy)]
enum List {
    Example(&'static str),
    /// In this crate's `armies`.
    Own(&'static str),
    /// A list, and how the name of the catalogue that it is read against starts.
    Real(&'static str, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Set {
    /// Those that it is trained and tuned with.
    Training,
    HeldOut,
    /// Held out too: those that suit a style.
    Castle,
    Rush,
    Sniper,
}

impl From<Style> for Set {
    fn from(style: Style) -> Self {
        [Self::Castle, Self::Rush, Self::Sniper][style as usize]
    }
}

fn lists(family: Family, set: Set) -> &'static [List] {
    match (family, set) {
        (Family::RolledCharges, Set::Training) => &[
            Example("border-guard"),
            Example("ash-horde"),
            Own("frontier"),
            Real("beastmen", "Beastmen -"),
            Real("bretonnia", "Bretonnia -"),
            Real("chaos-dwarfs", "Chaos Dwarfs LoA"),
            Real("daemons-of-chaos", "Daemons of Chaos -"),
            Real("dark-elves", "Dark Elves -"),
            Real("empire", "Empire -"),
            Real("ogre-kingdoms", "Ogre Kingdoms -"),
            Real("skaven", "Skaven -"),
            Real("tomb-kings", "Tomb Kings -"),
            Real("wood-elves", "Wood Elves -"),
        ],
        (Family::RolledCharges, Set::HeldOut) => &[
            Example("deep-wood"),
            Example("iron-covenant"),
            Real("dwarfs", "Dwarfs -"),
            Real("high-elves", "High Elves -"),
            Real("lizardmen", "Lizardmen -"),
            Real("orcs-and-goblins", "Orcs and Goblins -"),
            Real("vampire-counts", "Vampire Counts -"),
            Real("warriors-of-chaos", "Warriors of Chaos -"),
        ],
        (Family::FixedCharges, Set::Training) => &[
            Example("river-league"),
            Example("fen-tribes"),
            Example("ash-horde"),
            Own("frontier"),
            Real("empire-4th", "Empire_4ed"),
            Real("dark-elves-4th", "Dark_Elves_4ed"),
        ],
        (Family::FixedCharges, Set::HeldOut) => {
            &[Example("hill-clans"), Real("high-elves-4th", "High_Elves_4ed"), Real("undead-4th", "Undead_4ed")]
        }
        (Family::SharedTurns, Set::Training) => {
            &[Example("free-companies"), Own("deep-halls"), Own("sand-kings"), Own("marsh-lords")]
        }
        (Family::SharedTurns, Set::HeldOut) => &[Example("goblin-host"), Own("sea-reavers"), Own("temple-guard")],
        (Family::SharedTurns, Set::Castle) => &[Own("siege-camp")],
        (Family::SharedTurns, Set::Rush) => &[Own("wild-hunt")],
        (Family::SharedTurns, Set::Sniper) => &[Own("steppe-bows")],
        (_, Set::Castle) => &[Own("gun-line")],
        (_, Set::Rush) => &[Own("war-band")],
        (_, Set::Sniper) => &[Own("horse-archers")],
    }
}

/// The real lists are left out, with a warning, if there is no folder of `catalogues`.
pub fn read(rules: &Arc<Ruleset>, set: Set, catalogues: &Path) -> Result<Vec<Army>, Problem> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let own = |name: &str| here.join(format!("armies/{name}.toml"));
    let all: Vec<PathBuf> = catalogues.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let mut armies = vec![];
    for &list in lists(Family::of(rules), set) {
        let (path, catalogue) = match list {
            Example(name) => (name.into(), None),
            Own(name) => (own(name), None),
            Real(name, start) => {
                let is_it =
                    |path: &&PathBuf| path.file_name().is_some_and(|file| file.to_string_lossy().starts_with(start));
                let Some(catalogue) = all.iter().find(is_it) else {
                    eprintln!("{name} is left out, since its catalogue is not in {}", catalogues.display());
                    continue;
                };
                let tested = here.join(format!("../rankfile/tests/armies/{name}.toml"));
                (if tested.exists() { tested } else { own(name) }, Some(catalogue.clone()))
            }
        };
        let files = Files::on_disk().with_catalogues(catalogue.into_iter().collect());
        armies.push(Reader::among(rules.clone(), files).army(&path)?);
    }
    Ok(armies)
}
