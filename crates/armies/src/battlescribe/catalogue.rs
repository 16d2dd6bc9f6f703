//! A catalogue, opened with its game system and its libraries.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use rankfile_kernel::{Problem, Source, words::plain};
use rankfile_roster::{Document, FileKind, ForceId, Library, Offer, Parent, Roster};
use rankfile_rules::Ruleset;

use super::{
    gather,
    index::Index,
    lookup,
    order::{Order, Setting},
    parse, problem,
    tree::Office,
    unit::Force,
};
use crate::{
    files::Files,
    notation::{ImportedName, Owner, System, of_another_game, other_game, system_with_the_id},
    text::name_of,
};

const MAX_LINKED_FILES: usize = 16;
const ENDINGS: [&str; 4] = ["gst", "gstz", "cat", "catz"];

pub struct Catalogue {
    pub(super) id: String,
    pub name: String,
    pub library: Arc<Library>,
    /// What could not be read.
    pub ignored: Vec<String>,
    pub(super) setting: Arc<Setting>,
    /// One force with nothing in it but what it must have.
    pub(super) empty: Roster,
    /// What that force may take, with the hidden entries last.
    pub(super) entries: Vec<Offer>,
    index: OnceLock<Index>,
}

/// The catalogue first, and then those of the files beside it that it needs.
struct Documents {
    all: Vec<Document>,
    /// The names of the linked catalogues that were not found.
    missing: Vec<String>,
}

impl Documents {
    fn read(source: &Source, files: &Files) -> Result<Self, Problem> {
        let first = parse(source, Document::parse)?;
        let system_id = first.header().game_system_id.clone();
        let mut wanted = first.linked_catalogues();
        wanted.extend(
            (!system_id.is_empty() && first.header().kind == FileKind::Catalogue)
                .then(|| (system_id.clone(), String::new())),
        );
        let mut documents = Self { all: vec![first], missing: vec![] };
        let starts = files
            .beside(Path::new(&source.name), &ENDINGS[..if wanted.len() > 1 || system_id.is_empty() { 4 } else { 2 }]);
        let nearby: Vec<(String, String)> =
            starts.filter_map(|start| Some((rankfile_roster::header(&start.text).ok()?.id, start.name))).collect();
        while let Some((id, name)) = wanted.pop() {
            if documents.all.iter().any(|document| document.header().id == id) {
                continue;
            }
            let Some((_, path)) = nearby.iter().find(|(known, _)| *known == id) else {
                documents.missing.extend((id != system_id).then(|| name_of(if name.is_empty() { &id } else { &name })));
                continue;
            };
            if documents.all.len() > MAX_LINKED_FILES {
                return Err(Problem::new(format!("it needs over {MAX_LINKED_FILES} other files")).in_file(&source.name));
            }
            let document = parse(&files.read(Path::new(path))?, Document::parse)?;
            wanted.extend(document.linked_catalogues());
            documents.all.push(document);
        }
        Ok(documents)
    }
}

fn ask_for(what: &str) -> Problem {
    Problem::new(format!("it needs {what}, which is not beside it"))
        .with_help("get it from where the catalogue came from, and keep the two in one folder")
}

impl Catalogue {
    pub fn open(source: &Source, files: &Files, rules: &Ruleset) -> Result<Self, Problem> {
        let in_file = |problem: Problem| problem.in_file(&source.name);
        let Documents { all, missing } = Documents::read(source, files)?;
        let header = all[0].header().clone();
        let game = all.iter().map(Document::header).find(|header| header.kind == FileKind::GameSystem);
        let game = game.map(|game| name_of(&game.name));
        if let Some(other) = other_game(&header.game_system_id, &[game.as_deref().unwrap_or(&header.name)]) {
            return Err(in_file(of_another_game("catalogue", other)));
        }
        let known = game.as_deref().and_then(System::named);
        let system = known.or(System::named(&header.name)).unwrap_or(System::general());
        let library = Arc::new(Library::new(all).map_err(|error| problem(error, source))?);
        let broken = library.broken_links();
        if game.is_none() && !header.game_system_id.is_empty() && (!broken.is_empty() || library.lacks_categories()) {
            let name = system_with_the_id(&header.game_system_id).map_or(String::new(), |name| format!(" ({name})"));
            return Err(in_file(ask_for(&format!("its game system, a .gst or .gstz file{name}"))));
        }
        let (empty, force, mut entries) = start(&library).map_err(|error| problem(error, source))?;
        if let Some(name) = missing.first().filter(|_| !broken.is_empty() || entries.is_empty()) {
            return Err(in_file(ask_for(&format!("the catalogue `{name}`"))));
        }
        entries.sort_by_key(|entry| entry.hidden);

        let mut ignored: Vec<String> = library.unsupported().iter().map(|what| name_of(what)).collect();
        ignored.extend(missing.iter().map(|name| format!("the catalogue {name}, which is not beside it")));
        let some: Vec<String> = broken.iter().take(3).map(|name| name_of(name)).collect();
        ignored.extend(
            (!some.is_empty())
                .then(|| format!("{} links that lead nowhere, such as {}", broken.len(), some.join(", "))),
        );
        let of_the_force = empty.list().map_err(|error| problem(error, source))?.forces.swap_remove(0).rules;
        let army = if header.kind == FileKind::Catalogue { header.name.as_str() } else { "" };
        let setting = Setting {
            system,
            force,
            shared: Force { rules: of_the_force, ..Force::of(army, system, rules)? },
            game,
            is_known: known.is_some(),
            file: source.name.clone(),
        };
        Ok(Self {
            id: header.id.clone(),
            name: name_of(&header.name),
            library,
            ignored,
            setting: setting.into(),
            empty,
            entries,
            index: OnceLock::new(),
        })
    }

    pub fn system(&self) -> &'static System {
        self.setting.system
    }

    /// The name of its army's book, if there is one for these rules.
    pub fn book(&self) -> Option<&str> {
        self.setting.shared.book.as_ref().map(|(name, _)| name.as_str())
    }

    /// The rules with its book.
    pub fn rules_or<'a>(&'a self, rules: &'a Arc<Ruleset>) -> &'a Arc<Ruleset> {
        self.setting.shared.rules_or(rules)
    }

    /// What is ignored of it as a whole.
    pub fn all_ignored(&self, rules: &Ruleset) -> Result<Vec<String>, Problem> {
        let has_no_units = self.index()?.profiles.is_empty();
        let no_units = has_no_units.then(|| "its entries, of which none has a profile of Warhammer Fantasy".into());
        Ok(self.ignored.iter().cloned().chain(no_units).chain(self.setting.mismatch(rules)).collect())
    }

    /// The rules with its book, if it has one.
    pub fn rules_with_its_book(&self) -> Option<&Ruleset> {
        self.setting.shared.book.as_ref().map(|(_, rules)| &**rules)
    }

    /// Each of its entries, with its rules.
    pub fn rule_uses(&self) -> Vec<(&str, Vec<ImportedName>)> {
        let system = self.system();
        let named = |rule: &rankfile_roster::Rule| {
            let name = gather::of_rule(rule, &[], Owner::Troops, system);
            let without_holder = gather::holder_in(&name.name).map(|(rule, _)| gather::alias_of(rule, system));
            ImportedName { alias: without_holder.or(name.alias), ..name }
        };
        self.library
            .rules_by_entry()
            .into_iter()
            .map(|(entry, rules)| (entry, rules.iter().map(named).collect()))
            .collect()
    }

    /// Whether a rule is that of a champion, a standard bearer or a musician.
    pub fn is_of_command(&self, name: &str) -> bool {
        Office::of(name, &[], false, self.system()).is_some()
    }

    /// Every profile that it offers. Making it puts each unit together in each of its forms, so it waits until needed.
    pub fn index(&self) -> Result<&Index, Problem> {
        match self.index.get() {
            Some(index) => Ok(index),
            None => Index::of(self).map(|index| self.index.get_or_init(|| index)),
        }
    }

    /// A unit with its defaults, alone in its army.
    pub(super) fn order(&self, entry: &Offer) -> Result<Order, Problem> {
        Order::new(self.empty.clone(), self.setting.clone(), vec![entry.entry.clone()])
    }

    /// The unit that has this very name, if just one has, or the second of them for `NAME [2]`. That needs no index.
    pub fn unit_named(&self, name: &str) -> Result<Option<lookup::Offer>, Problem> {
        let numbered = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
        let numbered = numbered.and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?.checked_sub(1)?)));
        let wanted = plain(numbered.map_or(name, |(name, _)| name));
        let mut named: Vec<&Offer> = self.entries.iter().filter(|entry| plain(&entry.name) == wanted).collect();
        if let Some((_, place)) = numbered {
            named = named.into_iter().skip(place).take(1).collect();
        }
        let has_a_visible_one = named.iter().any(|entry| !entry.hidden);
        named.retain(|entry| !entry.hidden || !has_a_visible_one);
        let [entry] = named[..] else { return Ok(None) };
        let order = self.order(entry)?;
        let builder = order.builders()?.into_iter().next().filter(|builder| !builder.given.is_empty());
        Ok(builder.map(|builder| lookup::Offer { builder, order: Some(order), ..lookup::Offer::default() }))
    }
}

fn start(library: &Arc<Library>) -> Result<(Roster, ForceId, Vec<Offer>), rankfile_roster::Error> {
    let mut roster = Roster::new(library.clone());
    let force = roster.add_force(None)?;
    let entries = roster.offers(Parent::Force(force))?;
    Ok((roster, force, entries))
}
