//! Looking rules up.

use std::sync::Arc;

use rankfile_armies::book;
use rankfile_rules::{AnyUnit, Ruleset, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Given;
use crate::{
    fault::Fault,
    reports::{self, rules::Switches},
    session::{App, Caller},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// A ruleset, or else the id of a game, for its rules and those of its armies.
    rules: Option<Given>,
    game: Option<String>,
    /// None finds them all.
    #[serde(default)]
    words: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Ruling {
    name: &'static str,
    title: String,
    says: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    id: String,
    name: String,
    summary: String,
    /// Whether it is stated by a source, checked elsewhere, recalled or our ruling.
    basis: String,
    /// The address of the page that it was checked against.
    source: Option<String>,
    is_off: bool,
    /// A sentence for each switch that turns it off or changes it.
    switches: Vec<String>,
    rulings: Vec<Ruling>,
}

/// The game's ruleset, with the layers of whichever unit has the rule of that id.
fn rules_of(setup: &Setup, id: &str) -> Arc<Ruleset> {
    let layers = |unit| match setup.troops(unit) {
        AnyUnit::Warhammer(regiment) => (regiment.unit().book.as_deref(), &regiment.unit().own_rules),
        AnyUnit::Battlesystem(profile) => (None, &profile.card().own_rules),
    };
    let is_theirs = setup.rules().texts().iter().all(|text| text.id.as_str() != id);
    let mut layers: Vec<_> = setup.ids().map(layers).filter(|_| is_theirs).collect();
    layers.dedup();
    let mut layered = layers.into_iter().filter_map(|(book, layers)| setup.rules().for_a_unit(book, layers).ok()?);
    layered
        .find(|rules| rules.texts().iter().any(|text| text.id.as_str() == id))
        .unwrap_or_else(|| setup.rules().clone())
}

pub fn find(app: &Arc<App>, caller: &Caller, Search { rules, game, words }: Search) -> Result<Vec<Found>, Fault> {
    let rules = match (rules, game) {
        (Some(rules), None) => rules.rules()?,
        (None, Some(id)) => {
            let setup = app.table(caller, &id)?.0.live().game.setup().clone();
            rules_of(&setup, &words)
        }
        _ => return Err(Fault::bad("give either `rules` or `game`")),
    };
    let (rules, found, cases) = reports::rules::find(&words, rules)?;
    let switches = Switches::of(&rules);
    let entries = found.into_iter().map(|rule| {
        let own = cases.iter().filter(|case| case.ruling.rule == rule.id.key());
        let rulings = own.map(|case| Ruling {
            name: case.name,
            title: case.ruling.title.clone(),
            says: case.ruling.says.clone(),
        });
        Found {
            rulings: rulings.collect(),
            is_off: switches.is_off(&rule.id),
            switches: switches.notes(&rule.id),
            id: rule.id.to_string(),
            name: rule.name,
            summary: rule.summary,
            basis: rule.basis.to_string(),
            source: rule.source,
        }
    });
    Ok(entries.collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Named {
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Drawing {
    svg: String,
}

pub fn draw(_: &Arc<App>, _: &Caller, Named { name }: Named) -> Result<Drawing, Fault> {
    let case =
        book().into_iter().find(|case| case.name == name).ok_or_else(|| Fault::bad("there is no such ruling"))?;
    Ok(Drawing { svg: reports::rules::draw(&[case])? })
}
