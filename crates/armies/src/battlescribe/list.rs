//! The army that a whole list stands for, whether it was saved by a builder or put together here.

use rankfile_kernel::{Problem, setup::MAX_UNITS};
use rankfile_roster::{Force as ListedForce, List, Parent, Restored, Roster, SelectionId};
use rankfile_rules::Ruleset;
use rankfile_warhammer::{
    ruleset::{Seat, Stat},
    unit::Role,
};

use super::{
    catalogue::Catalogue,
    order::Order,
    split::split,
    tree::{ROOT, Tree},
    unit::{self, Force},
    wish::{Strictness, Wish},
};
use crate::{
    notation::{ImportedName, Owner, System, UnitBuilder},
    text::{name_of, sentence_of},
};

#[derive(Default)]
pub struct UnitBuilders {
    pub name: String,
    /// Each with the selection of the list that it comes from.
    pub units: Vec<(SelectionId, UnitBuilder)>,
    pub ignored: Vec<String>,
    pub assumed: Vec<String>,
    pub breaches: Vec<String>,
    /// The most points that it may cost, if it says.
    pub limit: Option<f64>,
}

/// A monster's rider, or else the unit itself.
fn leader(builder: &mut UnitBuilder) -> &mut UnitBuilder {
    match builder.escort {
        Some(ref rider) if rider.role != Some(Role::Rider) => builder,
        Some(ref mut rider) => rider,
        None => builder,
    }
}

impl UnitBuilder {
    pub fn make_the_general(&mut self) {
        leader(self).imported.push(ImportedName::label("general", Owner::Troops));
    }

    fn is_called(&self, names: &[&str]) -> bool {
        self.imported.iter().any(|name| name.is_called(names))
    }

    fn is_the_general(&self) -> bool {
        self.imported.iter().any(|name| !name.bars_general && name.is_called(&["general", "army general"]))
    }
}

impl UnitBuilders {
    pub fn of(list: &List, system: &'static System, rules: &Ruleset) -> Result<Self, Problem> {
        let breaches = list.breaches.iter().map(|breach| sentence_of(&breach.text)).collect();
        let mut builders = Self { name: name_of(&list.name), breaches, ..Self::default() };
        list.forces.iter().try_for_each(|force| builders.add_force(force, system, rules))?;
        let sum: f64 = builders.units.iter().map(|(_, builder)| builder.all_points()).sum();
        let total = system.points(&list.costs).filter(|total| (total - sum).abs() > 0.01);
        builders
            .ignored
            .extend(total.map(|total| format!("its total of {total} points, since its units add up to {sum}")));
        builders.limit = system.points(&list.cost_limits).filter(|&limit| limit > 0.0);
        let limit = builders.limit.filter(|&limit| sum > limit + 0.01 && list.breaches.is_empty());
        builders.breaches.extend(limit.map(|limit| format!("The list costs {sum} points, and its limit is {limit}.")));
        if !system.suits(rules) && !list.game_system.is_empty() {
            let game = name_of(&list.game_system);
            builders.ignored.push(format!("that it was made for {game}, since the rules are {}", rules.name()));
        }
        Ok(builders)
    }

    fn add_force(&mut self, listed: &ListedForce, system: &'static System, rules: &Ruleset) -> Result<(), Problem> {
        let force = Force::of(&listed.catalogue, system, rules)?;
        let with_book = force.book.as_ref().map_or(rules, |(_, rules)| rules);
        // A rule of the force that the ruleset lacks is listed once, and not with every unit.
        let is_known = |rule: &rankfile_roster::Rule| {
            super::gather::imported(&rule.name, Owner::Troops, system).find(with_book, Seat::OnFoot).is_some()
        };
        let of_the_force = listed.rules.iter().filter(|rule| !system.reference_rules.fit(&rule.name)).cloned();
        let (known, unknown): (Vec<_>, Vec<_>) = of_the_force.partition(is_known);
        let unknown = unknown.iter().map(|rule| &rule.name).chain(listed.profiles.iter().map(|profile| &profile.name));
        self.ignored.extend(unknown.map(|name| format!("{}, which its whole force has", name_of(name))));
        let force = Force { rules: known, ..force };
        for selection in &listed.selections {
            let parts = split(selection.clone(), system);
            let shared = Some(std::sync::Arc::new(selection.clone()));
            for builder in parts.iter().flat_map(|part| unit::of_selection(part, system, &force)) {
                self.units
                    .push((selection.id, UnitBuilder { picks_its_width: true, selection: shared.clone(), ..builder }));
            }
            if self.units.len() > MAX_UNITS {
                return Err(Problem::new(format!("an army has at most {MAX_UNITS} units")));
            }
        }
        listed.forces.iter().try_for_each(|force| self.add_force(force, system, rules))
    }

    /// Makes a saved roster's choices again in its catalogue, to find the limits that they break.
    pub fn check_against(&mut self, catalogue: &Catalogue, list: &List) -> Result<(), Problem> {
        let blame = |error| catalogue.setting.blame(error);
        let Restored { roster, missing } = Roster::open(catalogue.library.clone(), list).map_err(blame)?;
        if !missing.is_empty() {
            let number = missing.len();
            let name = &catalogue.name;
            self.ignored.push(format!("its limits, since {number} of its choices are not in this revision of {name}"));
            return Ok(());
        }
        let again = roster.list().map_err(blame)?;
        self.breaches = again.breaches.iter().map(|breach| sentence_of(&breach.text)).collect();
        if let (Some(saved), Some(now)) =
            (catalogue.system().points(&list.costs), catalogue.system().points(&again.costs))
            && (saved - now).abs() > 0.01
        {
            self.ignored.push(format!("its catalogue's total of {now} points, since the roster's is {saved}"));
        }
        Ok(())
    }

    /// Few catalogues have a way to name the general.
    pub fn appoint_a_general(&mut self) {
        let mut leaders: Vec<&mut UnitBuilder> = self.units.iter_mut().map(|(_, builder)| leader(builder)).collect();
        if leaders.iter().any(|leader| leader.is_the_general()) {
            return;
        }
        leaders.retain(|leader| {
            let is_barred = leader.imported.iter().any(|name| name.bars_general);
            leader.is_called(&["character"])
                && !is_barred
                && !leader.is_called(&["battle standard", "battle standard bearer"])
        });
        let must_lead = |leader: &UnitBuilder| leader.imported.iter().any(|name| name.makes_general);
        let rank = |leader: &&mut UnitBuilder| {
            (must_lead(leader), leader.profile.number(Stat::Ld), leader.points.unwrap_or_default() as u64)
        };
        if let Some(general) = leaders.into_iter().rev().max_by_key(rank) {
            let why = if must_lead(general) {
                "whose rules say so"
            } else {
                "who has the highest Leadership of those who may"
            };
            self.assumed.insert(0, format!("it names no general, so {} leads, {why}", general.name));
            general.make_the_general();
        }
    }
}

impl Catalogue {
    /// Whether a saved roster was made from it.
    pub fn is_that_of(&self, list: &List) -> bool {
        list.forces.first().is_some_and(|force| force.catalogue_id == self.id)
    }

    pub fn offers(&self, order: &Order) -> bool {
        std::sync::Arc::ptr_eq(&self.setting, &order.setting)
    }

    /// An order whose roster is the start of a list: it has a limit of points, and the size of army that goes with it.
    pub fn start_a_list(&self, first: &Order, limit: Option<f64>, rules: &Ruleset) -> Result<Order, Problem> {
        let blame = |error| self.setting.blame(error);
        let mut start = Order { roster: self.empty.clone(), ..first.clone() };
        let Some(limit) = limit else { return Ok(start) };
        for points in self.library.cost_types().iter().filter(|cost| self.system().is_points(cost)) {
            start.roster.set_cost_limit(&points.type_id, limit);
        }
        for size in self.system().army_sizes.iter().filter(|size| limit >= size.from) {
            for setting in start.roster.list().map_err(blame)?.forces.swap_remove(0).selections {
                start.unit = setting.id;
                start.fill(
                    None,
                    &[Wish { name: size.option.clone(), ..Wish::default() }],
                    Strictness::Forgiving,
                    rules,
                )?;
            }
        }
        Ok(start)
    }

    /// What the force may take that is no unit, such as the size of the army.
    pub fn settings(&self) -> Result<Vec<(String, Order)>, Problem> {
        let entries =
            self.empty.offers(Parent::Force(self.setting.force)).map_err(|error| self.setting.blame(error))?;
        let is_a_setting =
            |entry: &&rankfile_roster::Offer| entry.kind == rankfile_roster::Kind::Upgrade && entry.profiles.is_empty();
        entries.iter().filter(is_a_setting).map(|entry| Ok((name_of(&entry.name), self.order(entry)?))).collect()
    }
}

impl Order {
    /// The army of the whole roster that it is in. A compulsory unit that was not `ordered` is a breach, and not added.
    pub fn army(&self, ordered: &[SelectionId], rules: &Ruleset) -> Result<UnitBuilders, Problem> {
        let blame = |error| self.setting.blame(error);
        let mut roster = self.roster.clone();
        for selection in roster.list().map_err(blame)?.forces.swap_remove(0).selections {
            let has_a_model = Tree::new(&selection, self.system()).models_within(ROOT).next().is_some();
            if has_a_model && !ordered.contains(&selection.id) {
                roster.deselect(selection.id).map_err(blame)?;
            }
        }
        let list = roster.list().map_err(blame)?;
        let mut builders = UnitBuilders::of(&List { game_system: String::new(), ..list }, self.system(), rules)?;
        builders.ignored.extend(self.setting.mismatch(rules));
        Ok(builders)
    }
}
