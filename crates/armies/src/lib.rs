//! Users' files and lines in; checked units, armies, rulesets and positions out.
//!
//! ```
//! use rankfile_armies::Reader;
//! use rankfile_rules::Ruleset;
//!
//! let mut reader = Reader::new(Ruleset::built_in("8th").unwrap());
//! let ogres = reader.unit("unit", "Ogres, monstrous infantry, 6 models, M6 WS3 BS2 S4 T4 W3 I2 A3 Ld7").unwrap();
//! assert_eq!((ogres.unit().wide, ogres.wounds()), (3, 18));
//! ```

mod battlescribe;
mod files;
mod likeness;
mod notation;
mod position;
mod reader;
mod schema;
mod sheet;
mod text;
mod text_list;

#[doc(hidden)]
pub use self::{
    battlescribe::CatalogueUnit,
    files::catalogues::{CatalogueFile, catalogues_in},
    reader::{
        editor::{ArmyDraft, ArmySheet, OpenedArmy, UnitChange, UnitDraft, UnitSheet, stats_of},
        opened::Opened,
    },
};
pub use self::{
    files::{
        Files,
        examples::{EXAMPLE_FILES, example},
        house_rules::read_rules,
        read::{folder_of, read_bytes, read_text},
    },
    notation::battlesystem::BATTLESYSTEM_STATS,
    position::{
        Position, position_in, read_position,
        ruling::{Case, book},
        scenario::read_scenario,
    },
    reader::{
        Reader,
        army::write_army,
        check::{Check, Checked},
        listing::Listed,
        shop::{Build, Offered, Shop},
        unit_form::{UnitForm, UnitForms},
    },
    schema::schemas,
};

/// The name of the book that a player means by some words, such as "The Empire".
#[doc(hidden)]
pub fn book_meant(typed: &str, rules: &rankfile_rules::Ruleset) -> String {
    notation::System::book_meant(typed, rules)
}
