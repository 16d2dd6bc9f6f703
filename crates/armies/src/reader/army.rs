//! Armies: our own files, rosters, spreadsheets, and plain lists of lines.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use rankfile_battlesystem::Gear;
use rankfile_kernel::{Problem, Source, setup::MAX_UNITS};
use rankfile_roster::List;
use rankfile_rules::{AnySpellFile, AnyUnit, Army, Ruleset};
use rankfile_warhammer::{
    ruleset::Item,
    unit::{Role, Unit},
};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{File, LineUnits, Reader, find_file, looks_like_a_path};
use crate::{
    battlescribe::{Catalogue, Order, UnitBuilders},
    files::Files,
    notation::{Clause, System, UnitBuilder, battlesystem, clause},
    sheet,
    text::{Line, check_it_was_typed, has_an_ending, name_of, read_toml, tidy},
    text_list,
};

/// Each unit carries a copy.
const MAX_OWN_BYTES: usize = 128 << 10;
const MAX_LIMIT: f64 = 1e6;
pub(crate) const OWN_TABLES: [&str; 7] = ["weapons", "armour", "special", "items", "lores", "gear", "spells"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub name: Option<String>,
    /// The most points that it may cost.
    pub limit: Option<f64>,
    #[schemars(with = "Vec<String>")]
    pub units: Spanned<Vec<Spanned<String>>>,
    /// These are read here so that a fault in one is pointed at. The ruleset takes them as text.
    #[serde(default, rename = "weapons")]
    _weapons: BTreeMap<String, Item>,
    #[serde(default, rename = "armour")]
    _armour: BTreeMap<String, Item>,
    #[serde(default, rename = "special")]
    _special: BTreeMap<String, Item>,
    #[serde(default, rename = "items")]
    _items: BTreeMap<String, Item>,
    #[serde(default, rename = "lores")]
    _lores: BTreeMap<String, Item>,
    #[serde(default, rename = "gear")]
    _gear: BTreeMap<String, Gear>,
    #[serde(default, rename = "spells")]
    #[schemars(with = "BTreeMap<String, AnySpellFile>")]
    _spells: toml::Table,
}

/// What an army or a position defines for itself, as a layer of rules under its own name.
pub(crate) fn own_rules(source: &Source, name: &str, rules: &Ruleset) -> Result<Option<Source>, Problem> {
    let mut layer: toml::Table = source.toml()?;
    layer.retain(|key, _| OWN_TABLES.contains(&key));
    if layer.is_empty() {
        return Ok(None);
    }
    layer.insert("name".into(), name.into());
    let whole = Source::new(name, layer.to_string());
    if whole.text.len() > MAX_OWN_BYTES {
        let problem = Problem::new(format!("its own rules are over the limit of {} KiB", MAX_OWN_BYTES >> 10));
        return Err(problem.with_help("move them to a file of house rules").in_file(&source.name));
    }
    // A spell may name the army's own special rules, so those are laid first.
    layer.remove("spells");
    let own = rules.with_stored_rules(Source::new(name, layer.to_string()));
    // A fault in laying them is reported with the unit that has it.
    own.map_or(Ok(()), |own| own.check_spells_in(source))?;
    Ok(Some(whole))
}

/// The same, from those tables alone.
pub(crate) fn own_rules_in(text: &str, rules: &Ruleset) -> Result<Option<Source>, Problem> {
    let mut source = Source::new("its own rules", text);
    let tables: toml::Table = read_toml(&mut source)?;
    if let Some(stray) = tables.keys().find(|key| !OWN_TABLES.contains(&key.as_str())) {
        let help = format!("they hold only the tables {}", OWN_TABLES.join(", "));
        return Err(Problem::new(format!("`{stray}` has no place here")).with_help(help).in_file(&source.name));
    }
    own_rules(&source, "own", rules)
}

/// The tables of several texts as one. Of two definitions of a key, the later stands.
pub(crate) fn gather_own_rules(sources: impl IntoIterator<Item = Source>) -> Result<toml::Table, Problem> {
    let mut all = toml::Table::new();
    for mut source in sources {
        for (key, more) in
            read_toml::<toml::Table>(&mut source)?.into_iter().filter(|pair| OWN_TABLES.contains(&pair.0.as_str()))
        {
            match (all.get_mut(&key), more) {
                (Some(toml::Value::Table(old)), toml::Value::Table(more)) => old.extend(more),
                (_, more) => _ = all.insert(key, more),
            }
        }
    }
    Ok(all)
}

/// An army file, from its units' lines and the texts of their own rules.
pub fn write_army(name: &str, lines: &[String], own_rules: &[String]) -> Result<String, Problem> {
    write_army_with_a_limit(name, None, lines, own_rules)
}

pub(crate) fn write_army_with_a_limit(
    name: &str,
    limit: Option<f64>,
    lines: &[String],
    own_rules: &[String],
) -> Result<String, Problem> {
    let own = gather_own_rules(own_rules.iter().map(|text| Source::new("its own rules", text)))?;
    let quoted = |text: &str| toml::Value::from(text);
    let gap = if own.is_empty() { "" } else { "\n" };
    let lines: String = lines.iter().map(|line| format!("    {},\n", quoted(&tidy(line)))).collect();
    let limit = limit.map(|limit| format!("limit = {limit}\n")).unwrap_or_default();
    Ok(format!("format = {}\nname = {}\n{limit}units = [\n{lines}]\n{gap}{own}", rankfile_kernel::FORMAT, quoted(name)))
}

#[derive(Debug)]
pub struct ArmyFile {
    pub name: String,
    pub units: Vec<(UnitBuilder, Arc<Unit>)>,
    pub ignored: Vec<String>,
    pub assumed: Vec<String>,
    pub breaches: Vec<String>,
    pub limit: Option<f64>,
}

/// What is reported of a file as a whole.
#[derive(Default)]
pub(crate) struct Notes {
    ignored: Vec<String>,
    assumed: Vec<String>,
    limit: Option<f64>,
}

pub(crate) fn is_in_toml(source: &Source) -> bool {
    let sets_a_key =
        |line: &str| line.split_once('=').is_some_and(|(key, _)| ["name", "units", "format"].contains(&key.trim()));
    has_an_ending(&source.name, &[".toml"]) || source.text.lines().any(sets_a_key)
}

/// Whether any line gives a profile or names a file, as a unit in the notation does.
pub(crate) fn is_in_the_notation(source: &Source, files: &Files) -> bool {
    let folder = Line::whole(source).folder();
    let is_a_profile = |text: &str| matches!(clause::read(text.trim()), Ok(Clause::Stats(stats)) if stats.len() > 3);
    let is_a_file =
        |file: &str| looks_like_a_path(file) && !file.contains("://") || find_file(file, folder, files).is_some();
    source.text.lines().map(str::trim).filter(|line| !line.starts_with('#')).any(|line| {
        let names_a_file = line.match_indices('#').take(8).any(|(place, _)| is_a_file(line[..place].trim()));
        names_a_file || line.split(',').skip(1).any(|text| is_a_profile(text) || battlesystem::is_a_profile(text))
    })
}

fn over_the_limit(points: f64, limit: Option<f64>) -> Option<String> {
    limit
        .filter(|limit| points > limit + 0.01)
        .map(|limit| format!("The army costs {points} points, and may cost at most {limit}."))
}

pub(crate) fn check_the_size(units: usize) -> Result<(), Problem> {
    let problem = || Problem::new(format!("an army has from 1 to {MAX_UNITS} units, and this has {units}"));
    if (1..=MAX_UNITS).contains(&units) { Ok(()) } else { Err(problem()) }
}

/// The name that it gives itself, or else that of its file.
pub(crate) fn title(name: &str, source: &Source) -> String {
    name_of(if name.trim().is_empty() {
        Path::new(&source.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    } else {
        name
    })
}

impl Reader {
    /// What kind of file it is shows in its text, since pasted text has no ending and endings are often wrong.
    pub(crate) fn read_army(&mut self, source: Source) -> Result<File, Problem> {
        if is_in_toml(&source) {
            return self.read_toml_army(source);
        }
        let (lines, notes) = match sheet::read(&source, &self.rules).transpose()? {
            Some(sheet) => {
                let assumed = sheet.assumed.iter().map(|sentence| sentence.trim_end_matches('.').into()).collect();
                (sheet.lines, Notes { ignored: sheet.ignored, assumed, limit: None })
            }
            None if has_an_ending(&source.name, &[".csv", ".tsv", ".xlsx"]) => return Err(no_header(&source)),
            None => {
                check_it_was_typed(&source)?;
                if !is_in_the_notation(&source, &self.files) {
                    return self.read_text_list(&source);
                }
                let whole = Line::whole(&source);
                let lines = source.text.lines().map(str::trim);
                let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
                (lines.map(|line| (line.to_owned(), whole.span_of(line))).collect(), Notes::default())
            }
        };
        check_the_size(lines.len()).map_err(|problem| problem.in_file(&source.name))?;
        let lines = lines.iter().map(|(text, span)| Line::made_of(&source, text, Some(span.clone())));
        self.read_lines(title("", &source), lines, None, notes)
    }

    /// A list as a player posts it, which needs a catalogue.
    fn read_text_list(&mut self, source: &Source) -> Result<File, Problem> {
        if self.rules.is_battlesystem() {
            return Err(no_header(source));
        }
        let list = text_list::read(&source.text).map_err(|(span, problem)| problem.at(source, span))?;
        let files = self.catalogues()?;
        let catalogues: Vec<&Catalogue> = files.iter().filter_map(|file| file.catalogue()).collect();
        let builders = text_list::place(&list, source, &catalogues, &self.rules)?;
        self.read_builders(builders, source)
    }

    /// A roster has its own profiles and prices. Its limits are known only from its catalogue, if that was given.
    pub(crate) fn read_roster(
        &mut self,
        list: &List,
        system: &'static System,
        source: &Source,
    ) -> Result<File, Problem> {
        let in_file = |problem: Problem| problem.in_file(&source.name);
        let mut builders = UnitBuilders::of(list, system, &self.rules).map_err(in_file)?;
        let files = self.catalogues()?;
        match files.iter().filter_map(|file| file.catalogue()).find(|catalogue| catalogue.is_that_of(list)) {
            Some(catalogue) => builders.check_against(catalogue, list).map_err(in_file)?,
            None => builders
                .assumed
                .push("its list builder checked its limits: give its --catalogue to check them here".into()),
        }
        self.read_builders(builders, source)
    }

    fn read_toml_army(&mut self, mut source: Source) -> Result<File, Problem> {
        let Written { name, limit, units, .. } = read_toml(&mut source)?;
        if limit.is_some_and(|limit| !(1.0..=MAX_LIMIT).contains(&limit)) {
            return Err(Problem::new(format!("its limit is from 1 to {MAX_LIMIT} points")).in_file(&source.name));
        }
        check_the_size(units.get_ref().len()).map_err(|problem| {
            let help =
                "list them like units = [\"Spearmen, 20 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, spear, 100 points\"]";
            problem.with_help(help).at(&source, units.span())
        })?;
        let name = title(&name.unwrap_or_default(), &source);
        let own_rules = own_rules(&source, &name, &self.rules)?;
        self.read_lines(
            name,
            units.get_ref().iter().map(|unit| Line::in_toml(&source, unit)),
            own_rules.as_ref(),
            Notes { limit, ..Notes::default() },
        )
    }

    pub(crate) fn read_lines<'a>(
        &mut self,
        name: String,
        lines: impl Iterator<Item = Line<'a>>,
        own_rules: Option<&Source>,
        Notes { ignored, assumed, limit }: Notes,
    ) -> Result<File, Problem> {
        if self.rules.is_battlesystem() {
            let units: Vec<AnyUnit> = lines.map(|line| self.troops(line, own_rules)).collect::<Result<_, _>>()?;
            let breaches = over_the_limit(units.iter().map(AnyUnit::points).sum(), limit).into_iter().collect();
            return Ok(File::Battlesystem(Army { ignored, assumed, breaches, ..Army::new(name, units) }));
        }
        let lines: Vec<Line> = lines.collect();
        let own_first = self.catalogues_for(&lines)?;
        let given = std::mem::replace(&mut self.files.catalogues, own_first);
        let lines: Result<Vec<LineUnits>, _> = lines.into_iter().map(|line| self.read_line(line, own_rules)).collect();
        self.files.catalogues = given;
        let lines = lines?;
        check_the_size(lines.iter().map(|line| line.units.len()).sum())?;
        let together = self.breaches_together(&lines, limit)?;
        let units: Vec<_> = lines.into_iter().flat_map(|line| line.units).collect();
        let builders = units
            .iter()
            .flat_map(|(builder, _)| [builder].into_iter().chain(builder.guests.iter().map(|guest| &*guest.builder)));
        let breaches = together.unwrap_or_else(|| {
            let points = units.iter().map(|(_, unit)| unit.points()).sum();
            over_the_limit(points, limit)
                .into_iter()
                .chain(builders.flat_map(|builder| builder.breaches.clone()))
                .collect()
        });
        Ok(File::Army(ArmyFile { name, units, ignored, assumed, breaches, limit }))
    }

    /// The limits that an army's units break together, if all are from one catalogue.
    fn breaches_together(&self, lines: &[LineUnits], limit: Option<f64>) -> Result<Option<Vec<String>>, Problem> {
        let guests = lines.iter().flat_map(|line| &line.units).flat_map(|(builder, _)| &builder.guests);
        let characters =
            guests.filter(|guest| guest.role == Role::Character).map(|guest| guest.builder.order.as_deref());
        let orders: Option<Vec<&Order>> = lines.iter().map(|line| line.order.as_ref()).chain(characters).collect();
        let orders: Vec<&Order> = orders.into_iter().flatten().flat_map(|order| vec![order; order.copies]).collect();
        let mut catalogues = self.known.values().filter_map(|file| file.catalogue());
        let catalogue = catalogues.find(|catalogue| orders.iter().all(|order| catalogue.offers(order)));
        // One unit with no limit is a question about that unit, and no list.
        let is_a_list = lines.len() > 1 || limit.is_some() || orders.iter().any(|order| order.copies > 1);
        let Some((catalogue, first)) = catalogue.zip(orders.first()).filter(|_| is_a_list) else { return Ok(None) };
        let (mut last, mut ordered) = (catalogue.start_a_list(first, limit, &self.rules)?, vec![]);
        for order in &orders {
            last = order.again_beside(&last, &self.rules)?;
            ordered.push(last.unit);
        }
        Ok(Some(last.army(&ordered, &self.rules)?.breaches))
    }

    /// A unit that cannot fight is left out and reported, since a player cannot correct it in a roster.
    pub(crate) fn read_builders(&mut self, mut builders: UnitBuilders, source: &Source) -> Result<File, Problem> {
        builders.appoint_a_general();
        let UnitBuilders { name, units: all, mut ignored, assumed, breaches, limit } = builders;
        let mut units = vec![];
        for (_, builder) in all {
            let name = builder.name.clone();
            let points = builder.all_points();
            let has_no_profile = builder.given.is_empty();
            let line = Line::made_of(source, "", None);
            match self.finish(builder, line, line.text, &[]) {
                Ok(unit) => units.push(unit),
                Err(_) if has_no_profile => ignored.push(format!("{name} ({points} points), which has no profile")),
                Err(problem) => ignored.push(format!("{name} ({points} points), which is left out: {problem}")),
            }
        }
        if units.is_empty() {
            ignored.truncate(10);
            ignored.push("save it from the list builder again, with its profiles".into());
            return Err(Problem::new("it has no unit that can fight")
                .with_help(ignored.join("\n"))
                .in_file(&source.name));
        }
        Ok(File::Army(ArmyFile { name: title(&name, source), units, ignored, assumed, breaches, limit }))
    }
}

fn no_header(source: &Source) -> Problem {
    let help = format!("{}. `rankfile examples border-guard` shows an army file", sheet::HEADER);
    Problem::new("no row of it is a header with the characteristics").with_help(help).in_file(&source.name)
}
