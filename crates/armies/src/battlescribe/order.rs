//! One unit from a catalogue, held as a selection in a roster.

use std::sync::Arc;

use rankfile_kernel::{Problem, setup::Aspect};
use rankfile_roster::{Breach, EntryRef, ForceId, Offer, Parent, Roster, Selection, SelectionId};
use rankfile_rules::Ruleset;

use super::{
    roles::Roles,
    split::split,
    tree::{ROOT, Tree},
    unit::{self, Force},
    wish::{Strictness, Wish},
};
use crate::{
    notation::{Pick, System, UnitBuilder},
    text::{name_of, sentence_of},
};

/// In one unit. Each of its names is compared with the others, so the work grows with the square of this.
const MAX_PARTS: usize = 2000;

/// The selections, profiles and rules in a selection. A long rule counts once more for each KiB of its text.
pub fn size(selection: &Selection) -> usize {
    let of_rules: usize = selection.rules.iter().map(|rule| 1 + rule.description.len() / 1024).sum();
    1 + of_rules + selection.profiles.len() + selection.children.iter().map(size).sum::<usize>()
}

/// What all of a catalogue's orders share.
#[derive(Debug)]
pub struct Setting {
    pub system: &'static System,
    pub force: ForceId,
    pub shared: Force,
    /// The name of its game system, and whether that is one of ours.
    pub game: Option<String>,
    pub is_known: bool,
    pub file: String,
}

#[derive(Clone, Debug)]
pub struct Order {
    pub(super) roster: Roster,
    pub(super) setting: Arc<Setting>,
    pub unit: SelectionId,
    /// The entry, and any options that make it the unit which was asked for: "Wizard", then "Master Wizard".
    pub(super) path: Vec<EntryRef>,
    /// What has been asked of it since, so that it can be ordered again in another roster.
    pub picks: Vec<Pick>,
    pub wishes: Vec<Wish>,
    pub models: Option<u32>,
    /// How many units it stands for, as "2 models" of a war machine are two.
    pub copies: usize,
    /// What was chosen for it that its catalogue leaves open.
    pub assumed: Vec<String>,
}

impl Setting {
    pub fn blame(&self, error: rankfile_roster::Error) -> Problem {
        Problem::new(error.message).in_file(&self.file)
    }

    /// Says that the catalogue was not made for these rules, if it was not.
    pub fn mismatch(&self, rules: &Ruleset) -> Option<String> {
        let game = self.game.as_ref().filter(|_| !self.is_known || !self.system.suits(rules))?;
        Some(format!("that it was made for {game}, since the rules are {}", rules.name()))
    }
}

impl Order {
    pub(super) fn new(mut roster: Roster, setting: Arc<Setting>, path: Vec<EntryRef>) -> Result<Self, Problem> {
        let unit = roster.choose(Parent::Force(setting.force), &path[0]).map_err(|error| setting.blame(error))?;
        let mut order = Self {
            roster,
            setting,
            unit,
            path: path[..1].into(),
            picks: vec![],
            wishes: vec![],
            models: None,
            copies: 1,
            assumed: vec![],
        };
        order.vary(&path[1..])?;
        order.take_a_free_mount()?;
        Ok(order)
    }

    /// A catalogue that gives riders no troop type of their own may leave their mount as an option, though it is free.
    fn take_a_free_mount(&mut self) -> Result<(), Problem> {
        let selection = self.selection(self.unit)?;
        let system = self.system();
        let tree = Tree::new(&selection, system);
        let is_a_rider =
            |roles: Roles| roles.main.model.troop.is_none() && roles.mount.is_none() && roles.hull.is_none();
        if !system.gives_troop_types || !Roles::of(&tree).is_some_and(is_a_rider) {
            return Ok(());
        }
        let is_it = |offer: &Offer| {
            let is_free = system.points(&offer.costs).unwrap_or(0.0) == 0.0;
            is_free && !offer.hidden && offer.taken == 0 && system.mounts.fit(&offer.name)
        };
        if let Some(mount) = self.offers(self.unit)?.into_iter().find(is_it) {
            self.take(self.unit, &[mount.entry])?;
            self.assumed.push(format!("it has its {}, which is free", name_of(&mount.name)));
        }
        Ok(())
    }

    /// Takes options that make it another unit of the same entry.
    pub(super) fn vary(&mut self, steps: &[EntryRef]) -> Result<(), Problem> {
        self.path.extend_from_slice(steps);
        self.take(self.unit, steps).map(drop)
    }

    /// The same unit with its defaults, added to the roster that another is in.
    pub fn beside(&self, other: &Self) -> Result<Self, Problem> {
        Self::new(other.roster.clone(), self.setting.clone(), self.path.clone())
    }

    /// The same unit with all that was asked of it, added to the roster that another is in.
    pub fn again_beside(&self, other: &Self, rules: &Ruleset) -> Result<Self, Problem> {
        let mut order = self.beside(other)?;
        order.take_the_picks(self.models, &self.picks)?;
        order.fill(self.models, &self.wishes, Strictness::Exact, rules)?;
        Ok(order)
    }

    /// Returns the names of what they take.
    pub fn take_the_picks(&mut self, models: Option<u32>, picks: &[Pick]) -> Result<Vec<String>, Problem> {
        (self.models, self.picks) = (models, picks.into());
        models.filter(|_| !picks.is_empty()).map(|models| self.set_models(self.unit, models)).transpose()?;
        picks.iter().filter_map(|pick| self.pick(pick, false).transpose()).collect()
    }

    pub fn system(&self) -> &'static System {
        self.setting.system
    }

    pub(super) fn offers(&self, parent: SelectionId) -> Result<Vec<Offer>, Problem> {
        self.roster.offers(Parent::Selection(parent)).map_err(|error| self.setting.blame(error))
    }

    pub(crate) fn selection(&self, id: SelectionId) -> Result<Selection, Problem> {
        let selection = self.roster.selection(id).map_err(|error| self.setting.blame(error))?;
        if size(&selection) > MAX_PARTS {
            let name = name_of(&selection.name);
            let problem = Problem::new(format!("`{name}` has over {MAX_PARTS} selections, profiles and rules"));
            return Err(problem.in_file(&self.setting.file));
        }
        Ok(selection)
    }

    /// Takes each entry under the one before, unless it is taken already, and returns the last.
    pub(crate) fn take(&mut self, from: SelectionId, steps: &[EntryRef]) -> Result<SelectionId, Problem> {
        steps.iter().try_fold(from, |parent, entry| {
            self.roster.ensure(parent, entry).map_err(|error| self.setting.blame(error))
        })
    }

    pub(super) fn set_number(&mut self, id: SelectionId, number: u32) -> Result<(), Problem> {
        self.roster.set_number(id, number).map_err(|error| self.setting.blame(error))
    }

    /// The selection whose number is that of a unit's models, and how many others it has.
    pub(super) fn counter(&self, unit: SelectionId) -> Result<Option<(SelectionId, u32)>, Problem> {
        let selection = split(self.selection(unit)?, self.system()).swap_remove(0);
        let tree = Tree::new(&selection, self.system());
        let Some(roles) = Roles::of(&tree).filter(|roles| !roles.is_a_character) else { return Ok(None) };
        let rank = roles.ranks()[0];
        let others = roles.models().saturating_sub(tree.number(rank));
        // One beast to a pack is fixed, and so the packs are counted.
        for node in tree.path(rank) {
            let offers = self.offers(tree[tree[node].parent.unwrap_or(ROOT)].selection.id)?;
            let offer = offers.iter().find(|offer| offer.is(tree[node].selection));
            if offer.is_none_or(|offer| offer.max != Some(offer.step) || offer.min != offer.step) {
                return Ok(Some((tree[node].selection.id, others)));
            }
        }
        Ok((rank == ROOT && selection.kind != rankfile_roster::Kind::Unit).then_some((unit, others)))
    }

    /// Returns whether its models are counted at all. Those of a hero or a cannon are not.
    pub fn set_models(&mut self, unit: SelectionId, models: u32) -> Result<bool, Problem> {
        let Some((counter, others)) = self.counter(unit)? else { return Ok(false) };
        self.set_number(counter, models.saturating_sub(others).max(1)).map(|()| true)
    }

    /// Whether each model of its entry is a unit by itself, as a hero, a monster or a war machine is.
    pub fn stands_alone(&self) -> Result<bool, Problem> {
        Ok(self.counter(self.unit)?.is_none() || self.builders()?.first().is_some_and(|builder| builder.stands_alone))
    }

    pub fn points(&self) -> Result<f64, Problem> {
        Ok(Tree::new(&self.selection(self.unit)?, self.system()).total_points(ROOT))
    }

    /// The unit first, and then any that come with it.
    pub fn builders(&self) -> Result<Vec<UnitBuilder>, Problem> {
        let parts = split(self.selection(self.unit)?, self.system());
        let builders = parts.iter().flat_map(|part| unit::of_selection(part, self.system(), &self.setting.shared));
        Ok(builders.collect())
    }

    /// The limits that it breaks by itself, whatever else its army holds.
    pub fn breaches(&self) -> Result<Vec<Breach>, Problem> {
        let mut breaches = self.roster.list().map_err(|error| self.setting.blame(error))?.breaches;
        breaches.retain(|breach| breach.is_local);
        if !breaches.is_empty() {
            let selection = self.selection(self.unit)?;
            let tree = Tree::new(&selection, self.system());
            breaches.retain(|breach| tree.nodes.iter().any(|node| Some(node.selection.id) == breach.within));
        }
        Ok(breaches)
    }

    /// As [`Self::builders`], with all that is reported of a unit which is asked for by itself.
    pub fn finished_builders(&self, rules: &Ruleset) -> Result<Vec<UnitBuilder>, Problem> {
        let mut builders = self.builders()?;
        let breaches = self.breaches()?;
        let selection = self.selection(self.unit)?;
        let tree = Tree::new(&selection, self.system());
        if let Some(builder) = builders.first_mut() {
            builder.breaches = breaches.iter().map(|breach| sentence_of(&breach.text)).collect();
            builder.assumed.extend(self.assumed.iter().map(|note| (Aspect::Name, note.clone())));
            builder.options = self.option_names()?;
            builder.notes.extend(self.setting.mismatch(rules).map(|note| (Aspect::Name, note)));
            builder.price_by_the_model(&tree);
        }
        Ok(builders)
    }
}

impl UnitBuilder {
    /// Where all of its price is that of its rank and file, a form can price any number of them.
    pub(super) fn price_by_the_model(&mut self, tree: &Tree) {
        let Some(ranks) = Roles::of(tree).filter(|roles| !roles.is_a_character).map(|roles| roles.ranks()) else {
            return;
        };
        if let (Some(points), Some(models), [rank]) = (self.points, self.models, &ranks[..])
            && (tree.total_points(*rank) - points).abs() < 1e-6
            && tree.number(*rank) == u32::from(models)
        {
            (self.points, self.points_each) = (None, Some(points / f64::from(models)));
        }
    }
}
