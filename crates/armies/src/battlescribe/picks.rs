//! Takes the options that a line names exactly, and finds those that name a given selection.

use rankfile_kernel::{
    Problem,
    words::{closest, plain},
};
use rankfile_roster::{Kind, Offer, Selection, SelectionId};

use super::order::Order;
use crate::{
    notation::{MAX_PICKS, Pick, bare, harmless},
    text::name_of,
};

/// The command group, which some catalogues count apart from the other models.
const OFFICERS: u32 = 3;

/// Each offer with the name that a [`Pick`] calls it by. A second of one name is `NAME [2]`.
pub(super) fn labelled(offers: Vec<Offer>) -> Vec<(String, Offer)> {
    let mut seen = std::collections::HashMap::new();
    let label = |offer: Offer| {
        let name = harmless(&bare(&name_of(&offer.name)), &[';', '>', '=', '#']);
        let place = *seen.entry(plain(&name)).and_modify(|count| *count += 1).or_insert(1);
        (if place == 1 && !name.is_empty() { name } else { format!("{name} [{place}]") }, offer)
    };
    offers.into_iter().map(label).collect()
}

/// A saved roster may reach an entry by other links than today's catalogue does.
pub(super) fn is_the_entry(entry_id: &str, name: &str, selection: &Selection) -> bool {
    let last = |id| str::rsplit(id, "::").next();
    last(entry_id) == last(&selection.entry_id) && (!entry_id.is_empty() || name == selection.name)
}

/// One way in which a selection differs from the one that is wanted.
#[derive(PartialEq)]
struct Difference<'a> {
    /// The selection that it is under, and those above that, from the unit's own children down.
    above: Vec<SelectionId>,
    entry: (&'a str, &'a str),
    number: Option<u32>,
}

fn find_differences<'a>(
    [own, wanted]: [&'a Selection; 2],
    above: &mut Vec<SelectionId>,
    found: &mut Vec<(Difference<'a>, &'a Selection)>,
) {
    let twin = |of: &Selection, among: &'a Selection| {
        let same = among.children.iter().find(|child| child.entry_id == of.entry_id && child.name == of.name);
        same.or_else(|| among.children.iter().find(|child| is_the_entry(&of.entry_id, &of.name, child)))
    };
    let differs = |child: &'a Selection, number, above: &[SelectionId]| {
        (Difference { above: above.into(), entry: (&child.entry_id, &child.name), number }, child)
    };
    for child in &wanted.children {
        let Some(held) = twin(child, own) else {
            found.push(differs(child, None, above));
            continue;
        };
        found.extend((held.number != child.number).then(|| differs(held, Some(child.number), above)));
        above.push(held.id);
        find_differences([held, child], above, found);
        above.pop();
    }
    let unwanted = own.children.iter().filter(|child| twin(child, wanted).is_none());
    found.extend(unwanted.map(|child| differs(child, Some(0), above)));
}

impl Order {
    fn held(&self, parent: SelectionId, offer: &Offer) -> Result<Option<SelectionId>, Problem> {
        Ok(self.selection(parent)?.children.iter().find(|child| offer.is(child)).map(|child| child.id))
    }

    fn give_up(&mut self, id: SelectionId) -> Result<(), Problem> {
        self.set_number(id, 0)
    }

    /// Whether it is gear that is bought model by model, which is then for all of them.
    pub(super) fn is_for_each_model(&self, offer: &Offer) -> bool {
        let has_a_model = offer.profiles.iter().any(|profile| self.system().is_a_model(profile));
        let is_about_all = |(max, models): (u32, u32)| max > OFFICERS && max <= models && max + OFFICERS >= models;
        !has_a_model && offer.kind == Kind::Upgrade && offer.max.zip(self.models).is_some_and(is_about_all)
    }

    /// Gives up whatever else has the one place in a group that the offer is in.
    fn make_room(&mut self, parent: SelectionId, offer: &Offer, others: &[(String, Offer)]) -> Result<(), Problem> {
        let Some(group) = offer.group_maxima.iter().position(|&max| max == Some(offer.step)) else { return Ok(()) };
        for (_, other) in others.iter().filter(|(_, other)| other.taken > 0 && other.entry != offer.entry) {
            if other.groups.starts_with(&offer.groups[..=group])
                && let Some(held) = self.held(parent, other)?
            {
                self.give_up(held)?;
            }
        }
        Ok(())
    }

    /// Returns the name of what it takes. One that `replaces` gives up what it excludes, as a click does.
    pub fn pick(&mut self, pick: &Pick, replaces: bool) -> Result<Option<String>, Problem> {
        let mut parent = self.unit;
        let mut adds_models = false;
        for (depth, name) in pick.path.iter().enumerate() {
            let offers = labelled(self.offers(parent)?);
            let wanted = plain(name);
            let Some((_, offer)) = offers.iter().find(|(label, _)| plain(label) == wanted) else {
                let guess = closest(name, offers.iter().map(|(label, _)| label.as_str()));
                let owner = name_of(&self.selection(parent)?.name);
                let problem = Problem::new(format!("`{name}` is no option of {owner}"));
                return Err(problem.with_help(
                    guess.map_or("its catalogue may have changed".into(), |guess| format!("did you mean `{guess}`?")),
                ));
            };
            let number = pick.number.filter(|_| depth + 1 == pick.path.len());
            adds_models |= offer.kind == Kind::Model;
            parent = match self.held(parent, offer)? {
                Some(held) => held,
                None if pick.number == Some(0) => return Ok(None),
                None => {
                    let taken = self.take(parent, std::slice::from_ref(&offer.entry))?;
                    if replaces {
                        self.make_room(parent, offer, &offers)?;
                    }
                    if let Some(all) = offer.max.filter(|_| number.is_none() && self.is_for_each_model(offer)) {
                        self.set_number(taken, all)?;
                    }
                    taken
                }
            };
            number.map(|number| self.set_number(parent, number)).transpose()?;
        }
        // A command group that is sold as models counts among those that were asked for.
        if let Some(models) = self.models.filter(|_| adds_models) {
            self.set_models(self.unit, models)?;
        }
        let taken = self.selection(parent).ok().filter(|_| pick.number != Some(0));
        Ok(taken.map(|selection| bare(&name_of(&selection.name))))
    }

    fn pick_for(&self, difference: &Difference, child: &Selection) -> Result<Option<Pick>, Problem> {
        let (mut parent, mut path) = (self.unit, vec![]);
        let above: Vec<Selection> = difference.above.iter().map(|&id| self.selection(id)).collect::<Result<_, _>>()?;
        for step in above.iter().chain([child]) {
            let offers = labelled(self.offers(parent)?);
            let same = offers.iter().find(|(_, offer)| offer.is(step));
            let like = || offers.iter().find(|(_, offer)| is_the_entry(&offer.entry_id, &offer.name, step));
            let Some((label, _)) = same.or_else(like) else { return Ok(None) };
            path.push(label.clone());
            parent = step.id;
        }
        Ok(Some(Pick { path, number: difference.number }))
    }

    /// The picks that turn this order, which has only its defaults, into a selection of so many `models`. `None` if no
    /// picks can.
    pub fn picks_for(mut self, wanted: &Selection, models: Option<u32>) -> Result<Option<Vec<Pick>>, Problem> {
        self.models = models;
        models.map(|models| self.set_models(self.unit, models)).transpose()?;
        let mut picks: Vec<Pick> = vec![];
        while picks.len() < MAX_PICKS {
            let (own, mut found) = (self.selection(self.unit)?, vec![]);
            find_differences([&own, wanted], &mut vec![], &mut found);
            if found.is_empty() {
                // What a pick stands under is taken with it.
                picks.dedup_by(|next, last| {
                    let is_under = last.number.is_none() && next.number != Some(0) && next.path.starts_with(&last.path);
                    is_under.then(|| std::mem::swap(next, last)).is_some()
                });
                return Ok(Some(picks));
            }
            // Taking an option often mends the rest, by putting a default out.
            found.sort_by_key(|(difference, _)| difference.number.map(|number| number > 0));
            let mut untried =
                found.iter().filter_map(|(difference, child)| self.pick_for(difference, child).transpose());
            let Some(pick) = untried.find(|pick| pick.as_ref().is_ok_and(|pick| !picks.contains(pick))) else { break };
            self.pick(picks.push_mut(pick?), false)?;
        }
        Ok(None)
    }
}
