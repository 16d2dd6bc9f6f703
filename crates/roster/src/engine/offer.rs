//! What may be chosen next.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::{
    cost::Prices,
    eval::{Eval, Place},
    tree::{NodeId, Origin, Path},
    view::Description,
};
use crate::{
    Cost, Kind, Profile, Rule,
    library::{Field, Modifier, Tag},
};

/// Names an entry under its parent. It is valid under any selection of the same entry, in any roster of the library.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryRef(pub(super) Path);

/// An entry that may go under a force or a selection.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub entry: EntryRef,
    /// As `Selection::entry_id` would be.
    pub entry_id: String,
    pub name: String,
    pub kind: Kind,
    /// The names of the groups that it is in, outermost first.
    pub groups: Vec<String>,
    /// For each of those groups: the most that the parent may take from it, as a total.
    pub group_maxima: Vec<Option<u32>>,
    /// By name, with the primary one first.
    pub categories: Vec<String>,
    /// It, or a group that it is in, is hidden.
    pub hidden: bool,
    /// Of one more, as if it were taken, and without its own parts.
    pub costs: Vec<Cost>,
    /// How many the parent has, must have and may have, as totals. The maximum heeds its groups' limits, and is
    /// lowered by what the rest of the roster holds against the same limit.
    pub taken: u32,
    pub min: u32,
    pub max: Option<u32>,
    /// How many are taken at once: one for each of the parent.
    pub step: u32,
    pub profiles: Vec<Profile>,
    pub rules: Vec<Rule>,
    /// It has entries or groups of its own.
    pub has_options: bool,
}

/// What the entries of a group have in common, which is worked out once for all of them.
struct Group {
    name: String,
    hidden: bool,
    max: Option<u64>,
}

impl Offer {
    /// Whether a selection under the same parent is of this entry. Only a name tells apart entries that have no ids.
    pub fn is(&self, selection: &crate::Selection) -> bool {
        self.entry_id == selection.entry_id && (!self.entry_id.is_empty() || self.name == selection.name)
    }
}

impl Eval<'_> {
    pub fn offers(&self, parent: NodeId) -> Vec<Offer> {
        let mut offers = vec![];
        let mut groups = vec![];
        self.walk(parent, &mut |place| {
            groups.truncate(place.path.len() - 1);
            if self.tag(place) == Tag::Entry {
                offers.push(self.offer(place, &groups));
            } else {
                let hidden = self.is_hidden(self.subject(place));
                groups.push(Group { name: self.name(place), hidden, max: self.bounds(place).max });
            }
            true
        });
        offers
    }

    pub fn shared_offers(&self, force: NodeId) -> Vec<Offer> {
        let library = self.library;
        let mut offered = FxHashSet::default();
        self.walk(force, &mut |place| {
            offered.extend(place.definition().map(|id| library[id].target.unwrap_or(id)));
            true
        });
        let shared = library[library.catalogues[self.tree[force].catalogue].root].shared_entries.iter();
        let wanted = shared.filter(|&&id| library[id].tag == Tag::Entry && !offered.contains(&id));
        wanted.take_while(|_| self.budget.spend(1)).map(|&id| self.offer(Place::under(force, &[id]), &[])).collect()
    }

    fn offer(&self, place: Place, groups: &[Group]) -> Offer {
        self.budget.spend(64);
        // Each unit is a new selection, so one that is taken says nothing of the next.
        let place = if self.tree.is_selection(place.parent) { self.first_taken(place) } else { place };
        let Description { kind, categories, info, .. } = self.describe(place);
        let may_be_required = self.library[self.subject(place).definition].summary.may_be_required;
        let group_maxima = groups.iter().filter_map(|group| group.max);
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        Offer {
            entry: EntryRef(place.path.into()),
            entry_id: self.entry_id(place),
            name: self.name(place),
            kind,
            groups: groups.iter().map(|group| self.budget.copy(&group.name)).collect(),
            group_maxima: groups.iter().map(|group| group.max.map(narrow)).collect(),
            categories,
            hidden: groups.iter().any(|group| group.hidden) || self.is_hidden(self.subject(place)),
            costs: self.to_costs(&self.prices_if_taken(place), 1),
            taken: narrow(self.tree.total(place.parent, place.path)),
            min: if may_be_required { narrow(self.bounds(place).min) } else { 0 },
            max: group_maxima.chain(self.max_here(place)).min().map(narrow),
            step: self.tree[place.parent].number,
            profiles: info.profiles,
            rules: info.rules,
            has_options: self.library.members(self.subject(place).definition).next().is_some(),
        }
    }

    /// A modifier may count the entry itself, so an entry that has one is priced in a copy of the roster.
    fn prices_if_taken(&self, place: Place) -> Prices {
        let subject = self.subject(place);
        let is_modified = Cell::new(false);
        let note = |_: &Modifier| {
            is_modified.set(true);
            false
        };
        for cost_type in self.modified_cost_types() {
            self.applied_where(subject, Field::Id(cost_type), &note);
        }
        if is_modified.get() && self.budget.spend(self.tree.len() * 2) {
            let mut tree = self.tree.clone();
            let step = u64::from(tree[place.parent].number);
            let taken = match place.node {
                Some(id) => tree.set_number(id, u64::from(tree[id].number) + step).map(|()| id),
                None => tree.add_selection(place.parent, place.path, step, Origin::Chosen),
            };
            if let Ok(id) = taken {
                return Eval::new(self.library, &tree, self.budget).prices(id);
            }
        }
        self.base_prices(subject.definition)
    }
}
