//! The way in for anything that names units.

pub(crate) mod army;
pub(crate) mod check;
pub(crate) mod editor;
mod from_catalogue;
#[cfg(test)]
mod law;
pub(crate) mod listing;
pub(crate) mod opened;
pub(crate) mod shop;
pub(crate) mod unit_form;
mod uses;
mod vary;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use rankfile_battlesystem::Unit as BattlesystemUnit;
use rankfile_kernel::{Problem, Source, setup::Aspect, words::possessive};
use rankfile_rules::{AnyUnit, Army, Ruleset};
use rankfile_warhammer::{
    ruleset::Carried,
    unit::{Role, Unit},
};

pub(crate) use self::army::own_rules;
use self::{
    army::{ArmyFile, Notes},
    from_catalogue::Bought,
    opened::Opened,
};
use crate::{
    battlescribe::{self, Catalogue, Offer, Order, Read, lookup},
    files::{Files, examples},
    notation::{Clause, Guest, MAX_LINE_BYTES, UnitBuilder, battlesystem, book, clause},
    text::{Line, tidy},
};

/// How many army files may name one another in a chain.
const MAX_NESTING: usize = 8;
/// In the name of one file.
const MAX_HASHES: usize = 8;

pub(crate) enum File {
    Army(ArmyFile),
    /// An army of Battlesystem.
    Battlesystem(Army),
    Catalogue(Box<Catalogue>),
}

/// Reads units under one ruleset. Each file is read once, however many units come from it. A clone knows what has
/// been read so far.
#[derive(Clone)]
pub struct Reader {
    pub(crate) rules: Arc<Ruleset>,
    pub(crate) files: Files,
    known: HashMap<PathBuf, Arc<File>>,
    /// By its line and its own rules.
    units: HashMap<[String; 2], AnyUnit>,
    opened: Opened,
    nesting: usize,
}

impl Reader {
    pub fn new(rules: Arc<Ruleset>) -> Self {
        Self::among(rules, Files::on_disk())
    }

    #[doc(hidden)]
    pub fn among(rules: Arc<Ruleset>, files: Files) -> Self {
        Self { rules, files, known: HashMap::new(), units: HashMap::new(), opened: Opened::default(), nesting: 0 }
    }

    /// With the kept catalogues that other readers have opened.
    #[doc(hidden)]
    pub fn sharing(self, opened: Opened) -> Self {
        Self { opened, ..self }
    }

    /// A unit of either game, with the TOML of any weapons, rules and spells of its own.
    #[doc(hidden)]
    pub fn any_unit(&mut self, label: &str, line: &str, own_rules: &str) -> Result<AnyUnit, Problem> {
        let key = [line, own_rules].map(String::from);
        if let Some(unit) = self.units.get(&key) {
            return Ok(unit.clone());
        }
        let own = army::own_rules_in(own_rules, &self.rules)?;
        let unit = self.troops(Line::whole(&Source::new(label, line)), own.as_ref())?;
        self.units.insert(key, unit.clone());
        Ok(unit)
    }

    /// A unit of Warhammer on one line. `label` is what an error calls the line.
    pub fn unit(&mut self, label: &str, line: &str) -> Result<Arc<Unit>, Problem> {
        let other = || Problem::new("under Battlesystem rules a unit is read as a band");
        self.troops(Line::whole(&Source::new(label, line)), None)?.regiment().cloned().ok_or_else(other)
    }

    /// The same for a unit of Battlesystem.
    pub fn band(&mut self, label: &str, line: &str) -> Result<Arc<BattlesystemUnit>, Problem> {
        let other = || Problem::new("only Battlesystem rules have bands");
        self.troops(Line::whole(&Source::new(label, line)), None)?.band().cloned().ok_or_else(other)
    }

    /// A unit of whichever game the rules are for.
    pub(crate) fn troops(&mut self, line: Line, own_rules: Option<&Source>) -> Result<AnyUnit, Problem> {
        if !self.rules.is_battlesystem() {
            return Ok(self.read_alone(line, line.text, own_rules, UnitBuilder::default())?.1.into());
        }
        let blame = |(part, problem): clause::Fault| line.blame(problem, line.span_of(part));
        let Parts { reference, name, rest } = Parts::of(line, line.text, &self.files)?;
        let old = match reference {
            Some((written, path)) => {
                let file = self.file(&path).map_err(|problem| blame((written, problem)))?;
                let units = if let File::Battlesystem(army) = &*file { &army.units[..] } else { &[] };
                let units: Vec<_> = units.iter().filter_map(AnyUnit::band).collect();
                Some(battlesystem::find(&units, name, written).map_err(|problem| blame((name, problem)))?)
            }
            None => None,
        };
        battlesystem::read(line, name, &rest, old, own_rules, &self.rules).map(AnyUnit::Battlesystem)
    }

    /// From an army file, a roster or a spreadsheet, or by the name of a built-in army.
    pub fn army(&mut self, path: &Path) -> Result<Army, Problem> {
        self.file(path)?.army(path)
    }

    /// The same, or an army of the one unit on a line.
    #[doc(hidden)]
    pub fn army_or_unit(&mut self, subject: &Path) -> Result<Army, Problem> {
        self.file_or_line(subject)?.army(subject)
    }

    pub(crate) fn file(&mut self, path: &Path) -> Result<Arc<File>, Problem> {
        if let Some(file) = self.known.get(path) {
            return Ok(file.clone());
        }
        let is_kept = self.files.is_kept(path);
        if let Some(file) = self.opened.get(path, &self.rules).filter(|_| is_kept) {
            return Ok(self.known.entry(path.to_owned()).or_insert(file).clone());
        }
        if self.nesting >= MAX_NESTING {
            return Err(Problem::new(format!(
                "army files name one another in a circle, or more than {MAX_NESTING} deep"
            ))
            .with_help("write this unit out in full"));
        }
        let source = self.files.read(path)?;
        let built = battlescribe::read(&source, &self.files, &self.rules).transpose()?;
        if let Some(built) = built.as_ref().filter(|_| self.rules.is_battlesystem()) {
            let what = if matches!(built, Read::Roster(..)) { "roster" } else { "catalogue" };
            return Err(battlesystem::of_warhammer(what, &self.rules).in_file(&source.name));
        }
        self.nesting += 1;
        let file = match built {
            Some(Read::Catalogue(catalogue)) => Ok(File::Catalogue(catalogue.into())),
            Some(Read::Roster(list, system)) => self.read_roster(&list, system, &source),
            None => self.read_army(source),
        };
        self.nesting -= 1;
        let file = Arc::new(file?);
        if is_kept {
            self.opened.add(path, &self.rules, &file);
        }
        Ok(self.known.entry(path.to_owned()).or_insert(file).clone())
    }

    /// A file or, if there is no such file and it looks like a line, an army of that one unit.
    pub(crate) fn file_or_line(&mut self, subject: &Path) -> Result<Arc<File>, Problem> {
        let text = subject.to_string_lossy();
        if !text.contains(['#', ',']) || self.files.has(subject) {
            return self.file(subject);
        }
        let source = Source::new("the unit", text);
        let mut file = self.read_lines(String::new(), [Line::whole(&source)].into_iter(), None, Notes::default())?;
        match &mut file {
            File::Army(army) => army.name = army.units[0].1.name().into(),
            File::Battlesystem(army) => army.name = army.units[0].name().into(),
            File::Catalogue(_) => {}
        }
        Ok(file.into())
    }

    /// The catalogues that were given with `--catalogue`.
    pub(crate) fn catalogues(&mut self) -> Result<Vec<Arc<File>>, Problem> {
        // They are set aside meanwhile, so that an army given by mistake is not read against itself.
        let paths = std::mem::take(&mut self.files.catalogues);
        let open = |path: &PathBuf| match self.file(path)? {
            file if matches!(*file, File::Catalogue(_)) => Ok(file),
            _ => Err(Problem::new("--catalogue takes a .cat or .catz file, and this is an army")
                .in_file(&path.display().to_string())),
        };
        let catalogues = paths.iter().map(open).collect();
        self.files.catalogues = paths;
        catalogues
    }

    /// A line's own unit. Any that come with it, such as a weapon team, are listed as ignored.
    fn read_alone(
        &mut self,
        line: Line,
        text: &str,
        own_rules: Option<&Source>,
        blank: UnitBuilder,
    ) -> Result<(UnitBuilder, Arc<Unit>), Problem> {
        let Started { mut builders, name, left, order, .. } = self.start(line, text, own_rules, blank)?;
        let mut builder = UnitBuilder { order: order.map(Arc::new), ..builders.remove(0) };
        builder.notes.extend(builders.iter().map(takes_no_part));
        self.finish(builder, line, name, &left)
    }

    /// A line's unit, and any that come with it. `own_rules` are those of the army that the line stands in.
    pub(crate) fn read_line(&mut self, line: Line, own_rules: Option<&Source>) -> Result<LineUnits, Problem> {
        let Started { builders, name, left, order, .. } =
            self.start(line, line.text, own_rules, UnitBuilder::default())?;
        let first = builders[0].name.clone();
        let finish = |(place, builder): (usize, UnitBuilder)| {
            let is_the_lines = place == 0 || builder.name == first && builder.stands_alone;
            self.finish(builder, line, name, if is_the_lines { &left } else { &[] })
        };
        Ok(LineUnits { units: builders.into_iter().enumerate().map(finish).collect::<Result<_, _>>()?, order })
    }

    /// The clauses in a guest's brackets. Handlers need no name, and take their monster's.
    fn read_guest(
        &mut self,
        line: Line,
        host: &UnitBuilder,
        (role, models): (Role, Option<u16>),
        whole: &str,
        clauses: &[&str],
    ) -> Result<Guest, Problem> {
        if host.role.is_some() {
            let problem = Problem::new(format!("{} cannot bring others of their own into a unit", host.name));
            return Err(line
                .blame(problem.with_help("a ridden monster stands alone, on a line of its own"), line.span_of(whole)));
        }
        let blank = UnitBuilder {
            role: Some(role),
            models,
            points: (!role.is_a_character()).then_some(0.0),
            own_rules: host.own_rules.clone(),
            book: host.book.clone(),
            ..UnitBuilder::default()
        };
        let is_unnamed = matches!(role, Role::Handlers | Role::Howdah)
            && matches!(clauses.first().map(|first| clause::read(first)), Some(Ok(Clause::Stats(_))));
        let (builder, regiment) = match whole.split_once('(') {
            Some((_, inside)) if !is_unnamed => self.read_alone(line, &inside[..inside.len() - 1], None, blank)?,
            _ => self.finish(
                UnitBuilder {
                    name: format!(
                        "{} {}",
                        possessive(&host.name),
                        if role == Role::Howdah { "crew" } else { "handlers" }
                    ),
                    ..blank
                },
                line,
                whole,
                clauses,
            )?,
        };
        Ok(Guest { role, unit: regiment.unit().clone(), builder: builder.into() })
    }

    pub(crate) fn finish(
        &mut self,
        builder: UnitBuilder,
        line: Line,
        head: &str,
        clauses: &[&str],
    ) -> Result<(UnitBuilder, Arc<Unit>), Problem> {
        let host = builder.clone();
        let rules = self.rules.clone();
        builder.finish(line, head, clauses, &rules, &mut |role, models, whole, clauses| {
            self.read_guest(line, &host, (role, models), whole, clauses)
        })
    }

    /// What a name in a file means. A name in a catalogue may have a comma of its own, and so take the next clause.
    fn look_up(file: &File, written: &str, name: &str, rest: &mut Vec<&str>) -> Result<Offer, Problem> {
        let longer = rest.first().map(|next| format!("{name}, {next}"));
        if let File::Catalogue(catalogue) = file {
            if let Some(offer) = longer
                .as_ref()
                .map(|longer| catalogue.unit_named(longer))
                .transpose()?
                .flatten()
                .filter(|offer| offer.builder.name.contains(','))
            {
                rest.remove(0);
                return Ok(offer);
            }
            if let Some(offer) = catalogue.unit_named(name)? {
                return Ok(offer);
            }
        }
        let offers = file.offers()?;
        let longer = longer.and_then(|longer| lookup::find(&offers, &longer, written).ok());
        match longer.filter(|offer| offer.builder.name.contains(',')) {
            Some(offer) => Ok(offer).inspect(|_| _ = rest.remove(0)),
            None => lookup::find(&offers, name, written),
        }
    }

    /// The catalogues at hand, with the one that has most of a list's units first. Two armies may both have a Giant.
    pub(crate) fn catalogues_for(&mut self, lines: &[Line]) -> Result<Vec<PathBuf>, Problem> {
        let paths = self.files.catalogues.clone();
        if paths.len() < 2 {
            return Ok(paths);
        }
        let mut both: Vec<_> = self.catalogues()?.into_iter().zip(paths).collect();
        both.sort_by_cached_key(|(file, _)| {
            let parts = lines.iter().filter_map(|&line| Parts::of(line, line.text, &self.files).ok());
            parts.filter(|parts| Self::look_up(file, "", parts.name, &mut parts.rest.clone()).is_err()).count()
        });
        Ok(both.into_iter().map(|(_, path)| path).collect())
    }

    /// With catalogues at hand, a line that has neither a file nor a profile names one of their units.
    fn look_up_in_catalogues(&mut self, name: &str, rest: &mut Vec<&str>) -> Result<Option<Offer>, Problem> {
        let mut first_problem = None;
        for (file, path) in self.catalogues()?.iter().zip(&self.files.catalogues) {
            match Self::look_up(file, &path.display().to_string(), name, rest) {
                Ok(offer) => return Ok(Some(offer)),
                Err(problem) => first_problem = first_problem.or(Some(problem)),
            }
        }
        first_problem.map_or(Ok(None), Err)
    }

    /// Begins a unit from the whole of a line, or from a part of it in brackets. `blank` has what is known beforehand.
    fn start<'a>(
        &mut self,
        line: Line,
        text: &'a str,
        own_rules: Option<&Source>,
        blank: UnitBuilder,
    ) -> Result<Started<'a>, Problem> {
        let blame = |(part, problem): clause::Fault| line.blame(problem, line.span_of(part));
        let Parts { reference, name, mut rest } = Parts::of(line, text, &self.files)?;
        battlesystem::check_it_is_warhammer(&rest, &self.rules).map_err(blame)?;
        let book = book::take_its_clause(&mut rest, &self.rules).map_err(blame)?;
        let offer = match reference {
            None if rest
                .iter()
                .any(|text| matches!(clause::read(text), Ok(Clause::Stats(stats)) if stats.len() > 3)) =>
            {
                None
            }
            None => self.look_up_in_catalogues(name, &mut rest).map_err(|problem| blame((name, problem)))?,
            Some((written, path)) => {
                let file = self.file(&path).map_err(|problem| blame((written, problem)))?;
                Some(Self::look_up(&file, written, name, &mut rest).map_err(|problem| blame((name, problem)))?)
            }
        };
        let layers: Vec<Source> = blank.own_rules.into_iter().chain(own_rules.cloned()).collect();
        let mut started = Started { builders: vec![], name, left: rest, held: vec![], order: None };
        match offer {
            None => started.builders.push(UnitBuilder { name: tidy(name), ..UnitBuilder::default() }),
            Some(Offer { builder, order: None, .. }) => started.builders.push(builder),
            Some(Offer { builder, order: Some(order), .. }) => {
                let own = self.rules.for_a_unit(book.as_deref().or(builder.book.as_deref()), &layers)?;
                let bought = from_catalogue::buy(order, &started.left, own.as_deref().unwrap_or(&self.rules));
                let Bought { mut builders, left, held, order } =
                    bought.map_err(|(part, problem)| blame((part.unwrap_or(name), problem)))?;
                // It goes by the name that it was asked for by, which may be that of its profile.
                if builders[0].escort.is_none() && builder.escort.is_none() && builder.profile == builders[0].profile {
                    builders[0].name = builder.name;
                }
                started = Started { builders, name, left, held, order: Some(order) };
            }
        }
        started.builders.iter_mut().for_each(|builder| builder.own_rules.extend(layers.clone()));
        let builder = &mut started.builders[0];
        builder.role = blank.role;
        if let Some(book) = book.or(blank.book.filter(|_| builder.book.is_none())) {
            builder.open_the_book(book, &self.rules)?;
        }
        builder.models = blank.models.or(builder.models);
        builder.points = builder.points.or(blank.points);
        Ok(started)
    }
}

/// The note on a unit that comes with the one that was asked for.
fn takes_no_part(other: &UnitBuilder) -> (Aspect, String) {
    (Aspect::Name, format!("{}, which is a unit of its own and takes no part here", other.name))
}

/// A line's units before its clauses are laid over them.
struct Started<'a> {
    builders: Vec<UnitBuilder>,
    name: &'a str,
    left: Vec<&'a str>,
    held: Vec<&'a str>,
    order: Option<Order>,
}

pub(crate) struct LineUnits {
    pub units: Vec<(UnitBuilder, Arc<Unit>)>,
    /// Its selection, if it is from a catalogue.
    pub order: Option<Order>,
}

/// A line, or a part of one in brackets, taken apart.
struct Parts<'a> {
    /// The file that it names, as written and as found.
    reference: Option<(&'a str, PathBuf)>,
    name: &'a str,
    rest: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(line: Line, text: &'a str, files: &Files) -> Result<Self, Problem> {
        let blame = |(part, problem): clause::Fault| line.blame(problem, line.span_of(part));
        if text.len() > MAX_LINE_BYTES {
            return Err(blame((text, Problem::new(format!("a unit's line is at most {MAX_LINE_BYTES} bytes long")))));
        }
        // A file's own name may have a `#` in it.
        let cuts = || text.match_indices('#').map(|(place, _)| (text[..place].trim(), &text[place + 1..]));
        let on_disk =
            cuts().take(MAX_HASHES).find_map(|(file, rest)| Some((file, find_file(file, line.folder(), files)?, rest)));
        let reference = on_disk.or_else(|| {
            let (file, rest) = cuts().next().filter(|(file, _)| looks_like_a_path(file))?;
            Some((file, line.folder().join(file), rest))
        });
        let mut rest = clause::split(reference.as_ref().map_or(text, |(_, _, rest)| rest)).map_err(blame)?;
        let is_no_name = |first: &str| match clause::read(first) {
            Ok(Clause::Stats(stats)) => stats.len() > 1,
            other => matches!(other, Ok(Clause::Models(_))),
        };
        if rest.first().is_none_or(|first| reference.is_none() && is_no_name(first)) {
            let problem = Problem::new("a unit's line starts with its name")
                .with_help("write it like `Spearmen, 20 models`, and then its profile after another comma");
            return Err(blame((rest.first().unwrap_or(&text), problem)));
        }
        Ok(Self { reference: reference.map(|(written, path, _)| (written, path)), name: rest.remove(0), rest })
    }
}

impl File {
    fn army(&self, path: &Path) -> Result<Army, Problem> {
        match self {
            Self::Army(army) => Ok(Army {
                name: army.name.clone(),
                assumed: army.assumed.clone(),
                breaches: army.breaches.clone(),
                units: army.units.iter().map(|(_, regiment)| regiment.clone().into()).collect(),
                ignored: army.ignored.clone(),
            }),
            Self::Battlesystem(army) => Ok(army.clone()),
            Self::Catalogue(_) => Err(Problem::new("this is a catalogue, which offers units but is not an army")
                .with_help(format!(
                    "give it as --catalogue for a list in plain text, or pick from it in an army file: units = [\"{}#NAME, 20 models\"]",
                    path.display()
                ))
                .in_file(&path.display().to_string())),
        }
    }

    pub fn catalogue(&self) -> Option<&Catalogue> {
        if let Self::Catalogue(catalogue) = self { Some(catalogue) } else { None }
    }

    fn offers(&self) -> Result<std::borrow::Cow<'_, [Offer]>, Problem> {
        Ok(match self {
            Self::Catalogue(catalogue) => catalogue.index()?.offers.as_slice().into(),
            Self::Battlesystem(_) => vec![].into(),
            Self::Army(army) => {
                // Units that share a name are told apart by their place in the list.
                let offers = army.units.iter().zip(1..).flat_map(|((builder, _), place)| {
                    let guest = |Guest { role, unit: guest, .. }: &Guest| {
                        let mut builder = UnitBuilder::of(guest);
                        builder.gear.extend(role.is_a_character().then(Carried::character));
                        builder
                    };
                    let builders = std::iter::once(builder.clone()).chain(builder.guests.iter().map(guest));
                    builders.map(move |builder| Offer { builder, within: Some(format!("{place}")), ..Offer::default() })
                });
                offers.collect()
            }
        })
    }
}

/// A path in a file is tried beside that file first, and then from the current folder.
pub(crate) fn find_file(written: &str, folder: &Path, files: &Files) -> Option<PathBuf> {
    [folder.join(written), written.into()].into_iter().find(|path| files.has(path) || examples::find(path).is_some())
}

/// Whether the text before a `#` is meant as a file, and is not only part of a name such as "Spearmen #2".
pub(crate) fn looks_like_a_path(written: &str) -> bool {
    let has_ending = Path::new(written).extension().is_some_and(|ending| {
        (2..=5).contains(&ending.len()) && ending.to_string_lossy().chars().all(|c| c.is_ascii_alphabetic())
    });
    let is_in_brackets = written.matches('(').count() != written.matches(')').count();
    !is_in_brackets && (has_ending || written.contains(['/', '\\']) && !written.contains(','))
}
