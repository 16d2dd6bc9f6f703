//! A catalogue's units and a unit's options, as an editor offers them.

use rankfile_kernel::{Problem, words::plain};
use rankfile_roster::{Offer, Selection};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    catalogue::Catalogue,
    order::Order,
    picks::{is_the_entry, labelled},
};
use crate::{
    notation::{bare, harmless},
    text::{name_of, sentence_of},
};

const MAX_DEPTH: usize = 8;
const MAX_OPTIONS: usize = 5000;

#[derive(Debug, Serialize, JsonSchema)]
pub struct UnitOption {
    /// What a change calls it.
    pub path: String,
    pub name: String,
    /// The headings that it stands under, outermost first.
    pub groups: Vec<String>,
    /// The price of one, without its own options.
    pub points: f64,
    /// Whether that price is paid for each model.
    pub is_for_each: bool,
    pub taken: u32,
    pub min: u32,
    pub max: Option<u32>,
    /// Whether a number of it is chosen, and not just whether to have it.
    pub is_counted: bool,
    /// Whether it takes the place of the others of its group.
    pub is_one_of: bool,
    /// What its catalogue says of it.
    pub about: String,
    /// Its own, if it is taken.
    pub options: Vec<UnitOption>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CatalogueUnit {
    /// What a line calls it.
    pub name: String,
    pub category: String,
    /// With its defaults.
    pub points: f64,
    /// `None` if each model is a unit by itself.
    pub models: Option<u16>,
    /// Its catalogue offers it only to some armies.
    pub is_hidden: bool,
}

/// Some catalogues number their headings, to keep them in order.
pub(crate) fn heading(name: &str) -> String {
    let unnumbered = name.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
    bare(&name_of(unnumbered.map_or(name, |(_, name)| name)))
}

fn about(offer: &Offer) -> String {
    let columns = offer.profiles.iter().flat_map(|profile| &profile.characteristics);
    let columns = columns.filter(|(_, value)| !value.trim().is_empty()).map(|(name, value)| format!("{name} {value}"));
    let rules = offer.rules.iter().map(|rule| match plain(&rule.name) == plain(&offer.name) {
        true => rule.description.clone(),
        false => bare(&rule.name),
    });
    sentence_of(&columns.chain(rules).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", "))
}

impl Order {
    /// Those of the unit, at any depth.
    pub fn menu(&self) -> Result<Vec<UnitOption>, Problem> {
        let counter = self.counter(self.unit)?.map(|(counter, _)| counter);
        self.menu_under(&self.selection(self.unit)?, (&[], &[]), counter, &mut MAX_OPTIONS.clone())
    }

    fn menu_under(
        &self,
        parent: &Selection,
        (above, headings): (&[String], &[String]),
        counter: Option<rankfile_roster::SelectionId>,
        room: &mut usize,
    ) -> Result<Vec<UnitOption>, Problem> {
        let mut menu = vec![];
        for (label, offer) in labelled(self.offers(parent.id)?) {
            let held = parent.children.iter().find(|child| offer.is(child));
            if held.is_none() && (offer.hidden || offer.max == Some(0)) || above.len() >= MAX_DEPTH || *room == 0 {
                continue;
            }
            *room -= 1;
            let path = [above, &[label]].concat();
            let name = heading(&offer.name);
            let mut groups: Vec<String> =
                headings.iter().cloned().chain(offer.groups.iter().map(|name| heading(name))).collect();
            groups.dedup_by_key(|name| plain(name));
            let points = self.system().points(&offer.costs).unwrap_or(0.0);
            let is_the_ranks = held.is_some_and(|held| Some(held.id) == counter);
            let is_fixed = held.is_some() && offer.min >= offer.taken && offer.max == Some(offer.taken);
            let is_only_a_list =
                offer.has_options && points == 0.0 && offer.profiles.is_empty() && offer.rules.is_empty();
            let is_one_of = offer.group_maxima.contains(&Some(offer.step));
            // These are no choice in themselves, so their options stand in their place.
            if is_the_ranks || is_fixed || is_only_a_list && !is_one_of && self.is_empty_if_taken(parent, &offer)? {
                let groups = [groups, vec![name; usize::from(!is_the_ranks)]].concat();
                let mut opened = self.clone();
                let id = match held {
                    Some(held) => held.id,
                    None => opened.take(parent.id, std::slice::from_ref(&offer.entry))?,
                };
                menu.extend(opened.menu_under(&opened.selection(id)?, (&path, &groups), counter, room)?);
                continue;
            }
            let is_for_all = self.is_for_each_model(&offer);
            let options =
                held.filter(|_| offer.has_options).map(|held| self.menu_under(held, (&path, &[]), counter, room));
            menu.push(UnitOption {
                path: path.join(" > "),
                name,
                groups,
                points,
                is_for_each: is_for_all || offer.step > 1,
                taken: offer.taken,
                min: offer.min,
                max: offer.max,
                is_counted: !is_for_all
                    && offer.step == 1
                    && offer.max.map_or(offer.taken > 1 || offer.kind != rankfile_roster::Kind::Upgrade, |max| max > 1),
                is_one_of,
                about: about(&offer),
                options: options.transpose()?.unwrap_or_default(),
            });
        }
        Ok(menu)
    }

    /// Whether a list brings nothing with it. One that does, such as a detachment, is an option itself.
    fn is_empty_if_taken(&self, parent: &Selection, offer: &Offer) -> Result<bool, Problem> {
        let mut trial = self.clone();
        if let Some(held) = parent.children.iter().find(|child| offer.is(child)) {
            trial.set_number(held.id, 0)?;
        }
        let breaches = trial.breaches()?.len();
        let id = trial.take(parent.id, std::slice::from_ref(&offer.entry))?;
        Ok(trial.selection(id)?.children.is_empty() && trial.breaches()?.len() <= breaches)
    }

    /// The heading that it stands under in a list.
    pub fn category(&self) -> Result<String, Problem> {
        let Selection { primary_category, categories, .. } = self.selection(self.unit)?;
        Ok(primary_category.or(categories.into_iter().next()).map_or("Units".into(), |name| heading(&name)))
    }

    /// What a line says of its models. `None` if it is one by itself.
    pub fn stated_models(&self) -> Result<Option<u32>, Problem> {
        let models = self.builders()?.first().and_then(|builder| builder.models);
        Ok(if self.stands_alone()? { None } else { models.map(u32::from) })
    }
}

impl Catalogue {
    /// What a line calls one of its entries. Those that share a name are `NAME [1]` and `NAME [2]`.
    fn label_of(&self, entry: &Offer) -> String {
        let (name, wanted) = (harmless(&name_of(&entry.name), &[',', '#']), plain(&entry.name));
        let namesakes: Vec<&Offer> = self.entries.iter().filter(|other| plain(&other.name) == wanted).collect();
        match namesakes.iter().position(|other| other.entry == entry.entry) {
            Some(place) if namesakes.len() > 1 => format!("{name} [{}]", place + 1),
            _ => name,
        }
    }

    /// The name and the defaults of the entry that a selection is of.
    pub fn entry_of(&self, selection: &Selection) -> Result<Option<(String, Order)>, Problem> {
        let same = self.entries.iter().find(|entry| entry.is(selection));
        let entry =
            same.or_else(|| self.entries.iter().find(|entry| is_the_entry(&entry.entry_id, &entry.name, selection)));
        entry.map(|entry| Ok((self.label_of(entry), self.order(entry)?))).transpose()
    }

    /// What an army may take, in the order of its categories. No mount, crew or champion is among them.
    pub fn units(&self) -> Result<Vec<CatalogueUnit>, Problem> {
        let mut units = vec![];
        for entry in &self.entries {
            let order = self.order(entry)?;
            if order.builders()?.first().is_some_and(|builder| !builder.given.is_empty()) {
                units.push(CatalogueUnit {
                    name: self.label_of(entry),
                    category: order.category()?,
                    points: order.points()?,
                    models: order.stated_models()?.map(super::unit::small),
                    is_hidden: entry.hidden,
                });
            }
        }
        let categories = self.categories()?;
        units.sort_by_cached_key(|unit| {
            (
                categories.iter().position(|name| *name == unit.category).unwrap_or(usize::MAX),
                unit.category.clone(),
                unit.name.clone(),
            )
        });
        Ok(units)
    }

    /// The headings of a list, in order.
    pub fn categories(&self) -> Result<Vec<String>, Problem> {
        let mut list = self.empty.list().map_err(|error| self.setting.blame(error))?;
        Ok(list.forces.swap_remove(0).categories.iter().map(|category| heading(&category.name)).collect())
    }

    /// How well a text fits it: the letters of its entries' names that are there, and half as much under other rules.
    pub fn mentions_in(&self, text: &str, rules: &rankfile_rules::Ruleset) -> usize {
        let text = format!(" {} ", plain(text));
        let names = self.entries.iter().map(|entry| &entry.name).chain([&self.name]);
        let names: std::collections::HashSet<String> = names.map(|name| format!(" {} ", plain(&bare(name)))).collect();
        names.iter().filter(|name| text.contains(*name)).map(String::len).sum::<usize>()
            / if self.system().suits(rules) { 1 } else { 2 }
    }
}
