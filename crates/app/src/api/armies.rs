//! Reading, checking and keeping armies.

use std::sync::{Arc, LazyLock};

use rankfile_armies::{CatalogueFile, EXAMPLE_FILES, Files, Reader, UnitForms, write_army};
use rankfile_kernel::{Source, setup::MAX_UNITS};
use rankfile_rules::Ruleset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Given, Nothing};
use crate::{
    fault::{Fault, FaultKind},
    session::{App, Caller, locked},
    store::{Kept, Shelf},
};

const MAX_FILES: usize = 50;
const LONGEST_NAME: usize = 100;

#[derive(Clone, Serialize, JsonSchema)]
pub struct BuiltIn {
    name: &'static str,
    title: String,
    /// The example armies that it can read, with those that it applies in full first.
    armies: Vec<Example>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Example {
    name: &'static str,
    title: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Library {
    rulesets: Vec<BuiltIn>,
    scenarios: Vec<&'static str>,
    is_host: bool,
    /// These three are empty for anyone but the host.
    armies: Vec<Kept>,
    house_rules: Vec<Kept>,
    catalogues: Vec<CatalogueFile>,
}

fn examples(folder: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLE_FILES.iter().filter_map(move |(path, _)| path.strip_prefix(folder)?.strip_suffix(".toml"))
}

static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let built_in = |name| {
        let rules = Ruleset::built_in(name).ok()?;
        let mut reader = Reader::among(rules.clone(), Files::given([].into()));
        let mut armies: Vec<_> =
            examples("armies/").filter_map(|name| Some((name, reader.army(name.as_ref()).ok()?))).collect();
        armies.sort_by_key(|army| army.1.units.iter().map(|unit| unit.ignored().len()).sum::<usize>());
        let armies = armies.into_iter().map(|(name, army)| Example { name, title: army.name }).collect();
        Some(BuiltIn { name, title: rules.title().into(), armies })
    };
    Ruleset::BUILT_IN.into_iter().filter_map(built_in).collect()
});

pub fn library(app: &Arc<App>, caller: &Caller, _: Nothing) -> Result<Library, Fault> {
    let kept = |shelf| if caller.is_host { app.store.kept(shelf) } else { Ok(vec![]) };
    let armies = kept(Shelf::Army)?;
    let house_rules = kept(Shelf::HouseRules)?;
    Ok(Library {
        rulesets: BUILT_IN.clone(),
        scenarios: examples("scenarios/").collect(),
        is_host: caller.is_host,
        armies,
        house_rules,
        catalogues: app.catalogues(caller)?.listed.clone(),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    rules: Given,
    /// The first is read. The others are those that it names, such as a catalogue's game system.
    files: Vec<Given>,
}

pub fn read(_: &Arc<App>, _: &Caller, Reading { rules, files }: Reading) -> Result<UnitForms, Fault> {
    let first = files
        .first()
        .filter(|_| files.len() <= MAX_FILES)
        .ok_or_else(|| Fault::bad(format!("give from 1 to {MAX_FILES} files")))?;
    Ok(Reader::among(rules.rules()?, Given::files(&files)?).cards(first.name.as_ref())?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    line: String,
    /// The TOML of its own weapons, rules and spells.
    #[serde(default)]
    own_rules: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Muster")]
pub struct ArmyToRead {
    rules: Given,
    name: String,
    units: Vec<Written>,
}

#[derive(Serialize, JsonSchema)]
pub struct Inspected {
    points: f64,
    ignored: Vec<String>,
    fault: Option<Fault>,
}

#[derive(Serialize, JsonSchema)]
pub struct Inspection {
    units: Vec<Inspected>,
    /// The army's file, unless something is at fault.
    text: Option<String>,
    fault: Option<Fault>,
}

pub fn check(_: &Arc<App>, _: &Caller, ArmyToRead { rules, name, units }: ArmyToRead) -> Result<Inspection, Fault> {
    if units.len() > MAX_UNITS {
        return Err(Fault::bad(format!("an army has at most {MAX_UNITS} units")));
    }
    let rules = rules.rules()?;
    let mut reader = Reader::among(rules.clone(), Given::files([])?);
    let inspect = |unit: &Written| match reader.any_unit("this unit", &unit.line, &unit.own_rules) {
        Ok(troops) => {
            let guests = troops
                .regiment()
                .into_iter()
                .flat_map(|regiment| regiment.guests())
                .flat_map(|guest| guest.1.ignored());
            Inspected {
                points: troops.points(),
                ignored: troops.ignored().iter().chain(guests).cloned().collect(),
                fault: None,
            }
        }
        Err(problem) => Inspected { points: 0.0, ignored: vec![], fault: Some(problem.into()) },
    };
    let inspected = units.iter().map(inspect).collect();
    let (lines, own_rules): (Vec<String>, Vec<String>) =
        units.into_iter().map(|unit| (unit.line, unit.own_rules)).unzip();
    let text = write_army(&name, &lines, &own_rules).and_then(|text| {
        let files = Files::given([Source::new("this army", &text)].into());
        Reader::among(rules, files).army("this army".as_ref()).map(|_| text)
    });
    Ok(Inspection { units: inspected, text: text.as_ref().ok().cloned(), fault: text.err().map(Fault::from) })
}

/// The name to keep something under.
pub fn shelf_name(name: &str) -> Result<String, Fault> {
    let name = Some(name.trim()).filter(|name| (1..=LONGEST_NAME).contains(&name.chars().count()));
    name.map(String::from).ok_or_else(|| Fault::bad(format!("give it a name of up to {LONGEST_NAME} letters")))
}

/// `replaces` is the text that the caller expects to replace, which is empty if it expects none.
pub fn keep_in_place_of(app: &App, shelf: Shelf, kept: Kept, replaces: Option<String>) -> Result<Kept, Fault> {
    let _alone = locked(&app.keeping);
    let old = app.store.kept(shelf)?.into_iter().find(|old| old.name == kept.name);
    if old.zip(replaces).is_some_and(|(old, seen)| old.text != seen && old.text != kept.text) {
        return Err(Fault::new(FaultKind::Stale, format!("something else is kept as {} by now", kept.name)));
    }
    app.store.keep(shelf, &kept).map(|()| kept)
}

pub fn keep(app: &Arc<App>, caller: &Caller, army: ArmyToRead) -> Result<Kept, Fault> {
    let name = shelf_name(&army.name)?;
    let rules = army.rules.name.clone();
    let Inspection { text, fault, .. } = check(app, caller, army)?;
    let kept = Kept { name, rules, text: fault.map_or(Ok(text.unwrap_or_default()), Err)? };
    app.store.keep(Shelf::Army, &kept).map(|()| kept)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Discard {
    shelf: Shelf,
    name: String,
}

pub fn discard(app: &Arc<App>, _: &Caller, Discard { shelf, name }: Discard) -> Result<Nothing, Fault> {
    app.store.discard(shelf, &name)?;
    if matches!(shelf, Shelf::Catalogue) {
        app.forget_the_catalogues();
    }
    Ok(Nothing {})
}
