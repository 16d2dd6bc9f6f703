//! Models of another kind that are sold with a unit, such as a howdah's crew or a pack's handlers.

use rankfile_dice::Dice;
use rankfile_kernel::ruleset::TroopType;
use rankfile_kernel::words::{count, plain};
use rankfile_warhammer::ruleset::Stat;
use rankfile_warhammer::unit::Role;

use rankfile_warhammer::{ruleset::Seat, unit::MAX_CREW};

use super::Force;
use crate::notation::ImportedName;

use super::{Builder, blank, holders::Holder, is_large, small};
use crate::{
    battlescribe::{
        gather,
        roles::{Member, is_alike},
        tree::ROOT,
    },
    notation::{Fate, Owner, UnitBuilder},
};

/// The most other kinds of model that a unit takes in.
const MAX_KINDS: usize = 3;

impl Builder<'_> {
    /// The selection that holds all that an extra has.
    fn holder_of(&self, extra: &Member) -> Option<usize> {
        let tree = self.tree;
        let is_its = |&node: &usize| match self.holders[node] {
            Holder::Extra(top) if top == node => {
                tree.within(top).contains(&extra.node)
                    || tree[top].parent == Some(extra.node) && plain(tree.name(top)) == plain(&extra.model.name)
            }
            _ => false,
        };
        tree.within(ROOT).find(is_its)
    }

    /// What an extra would be to the unit, if it can be anything.
    fn role_of(&self, extra: &Member) -> Option<Role> {
        let roles = self.roles;
        let troop = if roles.ridden_monster().is_some() { self.second.troop } else { self.builder.troop };
        let is_of_troops = !roles.is_a_character && !is_large(troop) && roles.hull.is_none();
        match () {
            () if extra.model.is_a_character || !extra.model.has(Stat::WS) || self.extras.len() >= MAX_KINDS => None,
            () if troop == Some(TroopType::Monster) => {
                Some(Role::Howdah).filter(|_| roles.monster_handlers().is_none())
            }
            () if !is_of_troops || !extra.model.has(Stat::W) => None,
            () if extra.is_a_handler || roles.main.model.is_typed_as_a_beast() => Some(Role::Handlers),
            () => Some(Role::Among),
        }
    }

    /// Makes a guest of an extra. `top` is the selection that holds it. `None` if it cannot be one.
    fn take_in(&mut self, extra: &Member, top: Option<usize>) -> Option<()> {
        let tree = self.tree;
        let role = self.role_of(extra)?;
        let stated = top.map(|top| tree.number(top).max(tree.number(extra.node))).or(self.roles.stated_count(extra))?;
        let models = Some(stated / self.copies().max(1)).filter(|models| (1..=MAX_CREW.into()).contains(models))?;
        let mut guest =
            UnitBuilder { role: Some(role), models: Some(small(models)), points: Some(0.0), ..blank(extra.model) };
        guest.troop = guest.troop.filter(|&troop| role == Role::Among && !is_large(Some(troop)));
        // Nothing strikes a howdah's crew, so they need no more than their monster has.
        let carrier = self.roles.ridden_monster().unwrap_or(self.roles.main).model;
        for stat in [Stat::T, Stat::W, Stat::Ld].into_iter().filter(|_| role == Role::Howdah) {
            let usual = if stat == Stat::W { Some(Dice::fixed(1)) } else { carrier.profile[stat] };
            guest.profile[stat] = guest.profile[stat].or(usual);
        }
        for node in top.into_iter().flat_map(|top| tree.within(top)) {
            let is_a_part = tree.models_within(node).next().is_some() || Some(node) == top;
            guest.imported.extend(gather::of_selection(tree, node, Owner::Troops, is_a_part));
        }
        let profile = self.profile_name(extra);
        self.builder.record(&profile, Fate::Applied(format!("its {}", extra.model.name)));
        // Models of one kind that are sold in two places, as extra handlers are, stand together.
        let is_its_kind = |other: &&mut UnitBuilder| {
            (&other.name, other.role, other.profile) == (&guest.name, guest.role, guest.profile)
        };
        match self.extras.iter_mut().find(is_its_kind) {
            Some(other) => {
                other.models = other.models.zip(guest.models).map(|(old, more)| old + more);
                guest.imported.into_iter().for_each(|name| {
                    match other.imported.iter_mut().find(|old| old.name == name.name) {
                        Some(old) => old.absorb(name),
                        None => other.imported.push(name),
                    }
                });
            }
            None => self.extras.push(guest),
        }
        Some(())
    }

    /// A book may state as a rule of their master those who have no place in a unit, such as Shieldbearers.
    fn take_as_a_rule(&mut self, extra: &Member, top: Option<usize>, force: &Force) -> Option<()> {
        let rules = &force.book.as_ref()?.1;
        rules.item(&extra.model.name, Seat::OnFoot).filter(|item| rules.is_vouched_for(item))?;
        let mut name = self.profile_name(extra);
        let within = top.into_iter().flat_map(|top| self.tree.within(top));
        name.origins.extend(
            within
                .flat_map(|node| gather::of_selection(self.tree, node, Owner::Few, false))
                .flat_map(|own| own.origins),
        );
        self.builder
            .imported
            .push(ImportedName { origins: name.origins, ..ImportedName::new(&extra.model.name, Owner::Troops) });
        Some(())
    }

    pub(super) fn place_extras(&mut self, force: &Force) {
        let roles = self.roles;
        let mut extras: Vec<&Member> =
            roles.members.iter().filter(|member| self.parts().all(|part| !part.is(member))).collect();
        let tops: Vec<_> = extras.iter().map(|extra| self.holder_of(extra)).collect();
        let mut each_top = tops.iter();
        extras.retain(|extra| {
            let top = each_top.next().copied().flatten();
            let is_shared = top.is_some() && tops.iter().filter(|&&other| other == top).count() > 1;
            is_shared || self.take_in(extra, top).or_else(|| self.take_as_a_rule(extra, top, force)).is_none()
        });
        self.list_extras(&extras);
    }

    /// Those that cannot stand in the unit are listed, each kind with all that it has.
    fn list_extras(&mut self, extras: &[&Member]) {
        let roles = self.roles;
        let tree = self.tree;
        let is_of_beasts = roles.main.model.is_typed_as_a_beast() && !roles.is_a_character;
        let leads =
            |member: &&&Member| !roles.is_a_character && (member.is_a_handler || is_of_beasts || roles.hull.is_some());
        let best = extras.iter().filter(leads).max_by_key(|member| member.model.profile.number(Stat::Ld));
        let leader =
            best.filter(|member| member.model.profile.number(Stat::Ld) > self.builder.profile.number(Stat::Ld));
        if let Some(leader) = leader {
            self.builder.profile[Stat::Ld] = leader.model.profile[Stat::Ld];
        }
        let mut listed: Vec<usize> = vec![];
        for extra in extras {
            let top = self.holder_of(extra).filter(|top| !listed.contains(top));
            listed.extend(top);
            let mut all = self.profile_name(extra);
            let mut gear: Vec<String> = vec![];
            for name in top
                .into_iter()
                .flat_map(|top| tree.within(top))
                .flat_map(|node| gather::of_selection(tree, node, Owner::Few, false))
            {
                all.origins.extend(name.origins);
                if !is_alike(&name.name, &extra.model.name) && !gear.contains(&name.name) {
                    gear.push(name.name);
                }
            }
            let number = top.map(|top| tree.number(top).max(tree.number(extra.node)));
            let number = number.map_or(String::new(), |number| format!(" ({})", count(number, "model")));
            let gear = if gear.is_empty() { String::new() } else { format!(", with {}", gear.join(", ")) };
            let why = match leader.is_some_and(|leader| leader.is(extra)) {
                true => "a unit has one profile, so only its Leadership is used",
                false => {
                    "a unit has one profile, so it takes no part unless the line has it as `among`, `howdah` or `handlers`"
                }
            };
            self.builder.record(&all, Fate::Ignored(format!("{}{number}{gear}: {why}", extra.model.name)));
        }
    }
}
