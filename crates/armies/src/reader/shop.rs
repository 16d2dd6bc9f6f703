//! The builds of a catalogue's unit: the unit as its line has it, with more of its options bought one at a time.

use std::{collections::HashMap, sync::Arc};

use rankfile_kernel::{Problem, Source, words::plain};
use rankfile_roster::{BreachKind, Kind, Selection, SelectionId};
use rankfile_rules::Ruleset;
use rankfile_warhammer::unit::{Role, Unit};

use super::{Reader, Started};
use crate::{
    battlescribe::{Answer, Office, Order, Reach, Route},
    notation::{Guest, UnitBuilder},
    text::Line,
};

/// A line that has been begun, and can be finished any number of times.
struct Draft {
    source: Source,
    builder: UnitBuilder,
    name: std::ops::Range<usize>,
    clauses: Vec<std::ops::Range<usize>>,
    /// Those who are in it, by their clauses.
    guests: HashMap<String, Guest>,
}

impl Draft {
    fn finish(&self, builder: UnitBuilder, rules: &Arc<Ruleset>) -> Result<(UnitBuilder, Arc<Unit>), Problem> {
        let (line, text) = (Line::whole(&self.source), &self.source.text);
        let clauses: Vec<&str> = self.clauses.iter().map(|span| &text[span.clone()]).collect();
        let mut guest = |_, _, whole: &str, _: &[&str]| {
            self.guests.get(whole).cloned().ok_or_else(|| Problem::new("this was not read"))
        };
        builder.finish(line, &text[self.name.clone()], &clauses, rules, &mut guest)
    }
}

pub struct Shop {
    rules: Arc<Ruleset>,
    own: Draft,
    /// The unit that it joins, if it is a character who does.
    host: Option<Draft>,
    start: Order,
    /// The limits that it breaks as its line has it.
    breaches: Vec<String>,
}

/// One option that a build could take.
pub struct Offered {
    route: Route,
    /// It is the same for this option of any build.
    pub id: String,
}

impl Offered {
    /// Whether its name, or that of a list that it is in, has some words.
    pub fn is_among(&self, words: &str) -> bool {
        let (offer, words) = (&self.route.offer, plain(words));
        self.route.is_magic && words == plain("magic items")
            || offer.groups.iter().chain([&offer.name]).any(|name| plain(name).contains(&words))
    }
}

#[derive(Clone)]
pub struct Build {
    order: Order,
    /// What has been bought: its selection, its name, and the clause that buys it.
    bought: Vec<(SelectionId, String, String)>,
    pub points: f64,
    /// Whether it lacks something that what it has bought calls for.
    pub is_unfinished: bool,
    /// All of its selections. Builds that were bought in different orders have the same.
    pub key: Vec<String>,
}

impl Build {
    /// The clauses that add its options to the unit's line.
    pub fn clauses(&self) -> Vec<String> {
        self.bought.iter().map(|option| option.2.clone()).collect()
    }
}

fn add_the_keys(selection: &Selection, parent: &str, keys: &mut Vec<String>) {
    let key = format!("{parent}/{}:{}x{}", selection.entry_id, selection.name, selection.number);
    selection.children.iter().for_each(|child| add_the_keys(child, &key, keys));
    keys.push(key);
}

impl Reader {
    fn draft(&mut self, label: &str, text: &str, role: Option<Role>) -> Result<(Draft, Option<Order>), Problem> {
        let source = Source::new(label, text);
        let line = Line::whole(&source);
        let Started { mut builders, name, left, order, .. } =
            self.start(line, line.text, None, UnitBuilder { role, ..UnitBuilder::default() })?;
        let (builder, rules, mut guests) = (builders.remove(0), self.rules.clone(), HashMap::new());
        builder.clone().finish(line, name, &left, &rules, &mut |role, models, whole, clauses| {
            self.read_guest(line, &builder, (role, models), whole, clauses)
                .inspect(|guest| _ = guests.insert(whole.to_owned(), guest.clone()))
        })?;
        let (name, clauses) = (line.span_of(name), left.iter().map(|clause| line.span_of(clause)).collect());
        Ok((Draft { source, builder, name, clauses, guests }, order))
    }

    /// For the unit on a line, which is from a catalogue. `host` is the line of the unit that it joins.
    #[doc(hidden)]
    pub fn shop(&mut self, line: &str, host: Option<&str>) -> Result<Shop, Problem> {
        if self.rules.is_battlesystem() {
            return Err(Problem::new("Battlesystem has no catalogues to buy from")
                .with_help("`rankfile sweep` tries other weapons and sizes"));
        }
        let (own, order) = self.draft("the unit", line, host.map(|_| Role::Character))?;
        let start = order.ok_or_else(|| {
            let problem = Problem::new("this unit is not from a catalogue, so it has no options to buy");
            problem.with_help("name it as FILE.cat#NAME, or give --catalogue").at(&own.source, 0..line.len())
        })?;
        let host = host.map(|host| self.draft("--in", host, None)).transpose()?.map(|host| host.0);
        let breaches = start.breaches()?.into_iter().map(|breach| breach.text).collect();
        Ok(Shop { rules: self.rules.clone(), own, host, start, breaches })
    }
}

impl Shop {
    /// With nothing more bought.
    pub fn start(&self) -> Result<Build, Problem> {
        self.build(self.start.clone(), vec![])
    }

    fn build(&self, order: Order, mut bought: Vec<(SelectionId, String, String)>) -> Result<Build, Problem> {
        let mut key = vec![];
        add_the_keys(&order.selection(order.unit)?, "", &mut key);
        key.sort();
        // One option may have put another out.
        bought.retain(|option| order.selection(option.0).is_ok());
        Ok(Build { points: order.points()?, order, bought, is_unfinished: false, key })
    }

    /// What a build could take next, without passing a budget as far as the price tags tell.
    pub fn offers(&self, build: &Build, budget: f64) -> Result<Vec<Offered>, Problem> {
        let system = build.order.system();
        let is_open = |route: &Route| {
            let (offer, cost) = (&route.offer, system.points(&route.offer.costs).unwrap_or(0.0));
            let is_only_a_list =
                offer.has_options && cost == 0.0 && offer.profiles.is_empty() && offer.rules.is_empty();
            !offer.hidden
                && offer.taken == 0
                && offer.max != Some(0)
                && !is_only_a_list
                && route.bought.is_empty()
                && build.points + cost <= budget
        };
        let offered = |route: Route| Offered {
            id: format!("{:?}/{}/{}", route.officer, route.offer.entry_id, route.offer.name),
            route,
        };
        Ok(build.order.routes(build.order.unit, Reach::Free)?.into_iter().filter(is_open).map(offered).collect())
    }

    /// `None` if that would pass the budget, or one of the catalogue's limits.
    pub fn buy(&self, build: &Build, offered: &Offered, budget: f64) -> Option<Build> {
        let mut order = build.order.clone();
        let Answer::Taken { name, selection, .. } = order.take_an_option(&offered.route, &self.rules).ok()? else {
            return None;
        };
        // A detachment is a unit of its own. Catalogues mark some weapons as units too, so the mark cannot tell.
        if offered.route.offer.kind == Kind::Unit && order.builders().ok()?.len() > build.order.builders().ok()?.len() {
            return None;
        }
        let breaches: Vec<_> =
            order.breaches().ok()?.into_iter().filter(|breach| !self.breaches.contains(&breach.text)).collect();
        if breaches.iter().any(|breach| breach.kind != BreachKind::Min) {
            return None;
        }
        let clause =
            if offered.route.officer == Some(Office::Champion) { format!("champion ({name})") } else { name.clone() };
        let bought = build.bought.iter().cloned().chain([(selection, name, clause)]).collect();
        let build = Build { is_unfinished: !breaches.is_empty(), ..self.build(order, bought).ok()? };
        (build.points <= budget).then_some(build)
    }

    /// The unit that fights: the build, or its host with the build in it.
    pub fn field(&self, build: &Build) -> Result<Arc<Unit>, Problem> {
        let first = &self.own.builder;
        let mut builder = build.order.builders()?.into_iter().next().ok_or_else(|| Problem::new("it is no unit"))?;
        if builder.escort.is_none() && first.escort.is_none() && builder.profile == first.profile {
            builder.name.clone_from(&first.name);
        }
        builder.preferred =
            build.bought.iter().map(|option| option.1.clone()).chain(first.preferred.iter().cloned()).collect();
        (builder.role, builder.book, builder.breaches) = (first.role, first.book.clone(), first.breaches.clone());
        let (builder, unit) = self.own.finish(builder, &self.rules)?;
        let Some(host) = &self.host else { return Ok(unit) };
        let mut led = host.builder.clone();
        led.guests.insert(0, Guest { role: Role::Character, unit: unit.unit().clone(), builder: builder.into() });
        Ok(host.finish(led, &self.rules)?.1)
    }
}
