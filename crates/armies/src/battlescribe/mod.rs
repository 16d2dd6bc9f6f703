//! BattleScribe's files, and New Recruit's.
//!
//! The roster engine reads them. A saved roster gives a selection for each unit, and an [`Order`] makes one from a
//! [`Catalogue`]. Either way, [`split`] finds the units in it, [`roles`] what each profile is to a unit, and [`unit`]
//! makes the builder.

mod catalogue;
mod figures;
mod gather;
mod index;
mod list;
pub(crate) mod lookup;
mod menu;
mod model;
pub(crate) mod options;
mod order;
mod picks;
mod roles;
mod split;
mod tree;
mod unit;
mod wish;

use rankfile_kernel::{Problem, Source};
use rankfile_roster::{FileKind, List};
use rankfile_rules::Ruleset;

pub use self::{
    catalogue::Catalogue,
    list::UnitBuilders,
    lookup::Offer,
    menu::{CatalogueUnit, UnitOption},
    options::{Reach, Route},
    order::Order,
    tree::Office,
    wish::{Answer, Strictness, Wish},
};
use crate::{
    files::Files,
    notation::{System, of_another_game, other_game},
    text::{has_an_ending, name_of, straightened},
};

pub enum Read {
    Catalogue(Catalogue),
    Roster(List, &'static System),
}

/// An error of the roster engine, at its place in the file if it has one.
fn problem(error: rankfile_roster::Error, source: &Source) -> Problem {
    let problem = Problem::new(&error.message);
    match error.offset {
        Some(offset) => problem
            .with_help("if the file is damaged or cut short, download it again, or save it again from its builder")
            .at(source, offset..offset + 1),
        None => problem.in_file(&source.name),
    }
}

/// A word processor curls the quotes of attributes too.
fn parse<T>(source: &Source, read: fn(&str) -> Result<T, rankfile_roster::Error>) -> Result<T, Problem> {
    read(&source.text).or_else(|error| {
        let retry = source.text.contains(['“', '”', '\u{a0}']).then(|| read(&straightened(&source.text)));
        retry.and_then(Result::ok).ok_or_else(|| problem(error, source))
    })
}

/// `None` if it is neither XML nor JSON.
pub fn read(source: &Source, files: &Files, rules: &Ruleset) -> Option<Result<Read, Problem>> {
    match source.text.trim_start().chars().next() {
        Some('{') => Some(parse(source, rankfile_roster::read_roster_json).and_then(|list| roster(list, source))),
        first if first == Some('<') || has_an_ending(&source.name, &[".cat", ".gst", ".ros"]) => {
            Some(read_xml(source, files, rules))
        }
        _ => None,
    }
}

fn read_xml(source: &Source, files: &Files, rules: &Ruleset) -> Result<Read, Problem> {
    let top = source.text.trim_start();
    let top = top[..top.floor_char_boundary(500)].to_lowercase();
    if top.contains("<html") || top.starts_with("<!doctype html") {
        let problem =
            Problem::new("this is a web page, such as a list builder's HTML export, which is only for printing");
        let help = "export the list as .ros, .rosz or JSON, or as text to read with --catalogue";
        return Err(problem.with_help(help).in_file(&source.name));
    }
    match parse(source, rankfile_roster::header)?.kind {
        FileKind::Catalogue | FileKind::GameSystem => Catalogue::open(source, files, rules).map(Read::Catalogue),
        FileKind::Roster => roster(parse(source, rankfile_roster::read_roster)?, source),
        FileKind::Other(tag) => {
            Err(Problem::new(format!("this is a <{}>, not a BattleScribe roster or catalogue", name_of(&tag)))
                .with_help("name a .ros, .rosz, .cat or .catz file")
                .in_file(&source.name))
        }
    }
}

fn roster(list: List, source: &Source) -> Result<Read, Problem> {
    let other = other_game(&list.game_system_id, &[&list.game_system]);
    match System::named(&list.game_system).filter(|_| other.is_none()) {
        Some(system) => Ok(Read::Roster(list, system)),
        None => Err(of_another_game("roster", other.unwrap_or(&list.game_system)).in_file(&source.name)),
    }
}
