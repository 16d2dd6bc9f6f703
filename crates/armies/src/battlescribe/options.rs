//! All that a unit could take next, at any depth.

use rankfile_kernel::Problem;
use rankfile_roster::{EntryRef, Kind, Offer, Selection, SelectionId};

use super::{menu::heading, order::Order, split::inner_units, tree::Office};
use crate::text::name_of;

/// Of options that are opened to see what is under them, for one question.
const MAX_OPENED: usize = 400;
const MAX_DEPTH: usize = 4;
const MAX_NAMED: usize = 30;

/// An option, and the way to it.
#[derive(Clone, Debug)]
pub struct Route {
    /// A selection that the unit has.
    pub from: SelectionId,
    /// What must be taken under that, ending with the option.
    pub steps: Vec<EntryRef>,
    pub offer: Offer,
    /// The options on the way that would have to be bought, such as the standard bearer for a banner.
    pub bought: Vec<String>,
    /// The one of the command group whose option it is.
    pub officer: Option<Office>,
    /// It is in a list of magic items.
    pub is_magic: bool,
}

/// Where the search is.
#[derive(Clone)]
struct Place {
    from: SelectionId,
    steps: Vec<EntryRef>,
    bought: Vec<String>,
    officer: Option<Office>,
    is_magic: bool,
}

/// Which options that are not taken are looked into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    None,
    /// The lists that cost nothing to open.
    Free,
    /// All but the units within it, such as detachments.
    Options,
    Units,
}

struct Search {
    reach: Reach,
    /// The units within it that it has, whose options are not its own.
    inner: Vec<SelectionId>,
    opened: usize,
    routes: Vec<Route>,
}

impl Search {
    fn look(&mut self, order: &Order, selection: &Selection, place: &Place) -> Result<(), Problem> {
        let system = order.system();
        for offer in order.offers(selection.id)? {
            let has_a_model = offer.profiles.iter().any(|profile| system.is_a_model(profile));
            let mut inside = place.clone();
            inside.steps.push(offer.entry.clone());
            inside.is_magic |= system.magic_items.fit_any(&offer.groups);
            let Place { from, steps, bought, officer, is_magic } = inside.clone();
            inside.is_magic |= system.magic_items.fit(&offer.name);
            inside.officer = officer.or(Office::of(&offer.name, &offer.groups, has_a_model, system));
            let is_free =
                system.points(&offer.costs).unwrap_or(0.0) == 0.0 && !has_a_model && inside.officer == officer;
            let taken = selection.children.iter().find(|child| offer.is(child));
            match taken {
                _ if !offer.has_options => {}
                Some(child) if self.inner.contains(&child.id) => {}
                Some(child) if place.steps.is_empty() => {
                    self.look(order, child, &Place { from: child.id, steps: vec![], ..inside })?
                }
                Some(child) => self.look(order, child, &inside)?,
                None if self.may_open(&offer, &inside) && (is_free || self.reach != Reach::Free) => {
                    self.opened += 1;
                    let mut trial = order.clone();
                    let id = trial.take(selection.id, std::slice::from_ref(&offer.entry))?;
                    inside.bought.extend((!is_free).then(|| name_of(&offer.name)));
                    self.look(&trial, &trial.selection(id)?, &inside)?;
                }
                None => {}
            }
            self.routes.push(Route { from, steps, offer, bought, officer, is_magic });
        }
        Ok(())
    }

    fn may_open(&self, offer: &Offer, place: &Place) -> bool {
        let is_wanted = self.reach == Reach::Units || self.reach != Reach::None && offer.kind != Kind::Unit;
        is_wanted && !offer.hidden && self.opened < MAX_OPENED && place.bought.len() < MAX_DEPTH
    }
}

impl Order {
    /// The options under one of its selections, the nearest first.
    pub(crate) fn routes(&self, under: SelectionId, reach: Reach) -> Result<Vec<Route>, Problem> {
        let selection = self.selection(under)?;
        let mut search = Search { reach, inner: inner_units(&selection, self.system()), opened: 0, routes: vec![] };
        let start = Place { from: under, steps: vec![], bought: vec![], officer: None, is_magic: false };
        search.look(self, &selection, &start)?;
        search.routes.sort_by_key(|route| (route.bought.len(), route.officer.is_some(), route.steps.len()));
        Ok(search.routes)
    }

    /// What it may still take. A list of magic items goes by its own name.
    pub(super) fn option_names(&self) -> Result<Vec<String>, Problem> {
        let mut names: Vec<String> = vec![];
        for Route { offer, is_magic, .. } in self.routes(self.unit, Reach::None)? {
            let is_open = !offer.hidden && offer.taken == 0 && offer.max != Some(0);
            let name = offer.groups.first().filter(|_| is_magic).unwrap_or(&offer.name);
            let name = heading(name);
            names.extend((is_open && names.len() < MAX_NAMED && !names.contains(&name)).then_some(name));
        }
        Ok(names)
    }
}
