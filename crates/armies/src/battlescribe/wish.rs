//! Takes the options that a player names, wherever in the unit's entry they are.

use rankfile_kernel::Problem;
use rankfile_roster::{Offer, SelectionId};
use rankfile_rules::Ruleset;
use rankfile_warhammer::{
    ruleset::{Item, ItemKind, Seat},
    unit::Command,
};

use super::{
    gather,
    options::{Reach, Route},
    order::Order,
    roles::Roles,
    split::split,
    tree::{Office, ROOT, Tree},
};
use crate::{
    likeness::{CLOSE_ENOUGH, SAME, TIE, Words, nearest},
    notation::{Clause, Owner, System, bare, clause, recognise},
    text::name_of,
};

/// Another name for the same weapon, armour or rule.
const SAME_THING: f64 = 0.97;
/// One of several things that an option gives, as a lance is of "Lance and Shield".
const PART_OF_IT: f64 = 0.93;
const MAX_NUMBER: u32 = 10_000;
const MAX_IN_SERIES: u32 = 10;

#[derive(Clone, Debug, Default)]
pub struct Wish {
    pub name: String,
    pub count: Option<u32>,
    /// The wish that it stands under, whose own options are tried first.
    pub under: Option<usize>,
}

impl Wish {
    pub fn names_the_general(&self) -> bool {
        ["general", "army general"].contains(&Words::of(&self.name).text().as_str())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// A unit's line: a name must be right, and plain gear is for all of the unit.
    Exact,
    /// A list in plain text: abbreviations and slips are forgiven.
    Forgiving,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Taken {
        /// As the catalogue has it.
        name: String,
        selection: SelectionId,
        is_a_guess: bool,
        /// What had to be bought to get at it.
        bought: Vec<String>,
    },
    /// The unit has it anyway.
    Held,
    Missing {
        nearest: Vec<String>,
    },
}

/// How hard an option is looked for. Each is tried for every wish before the next, so that what a player names
/// opens the way for the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    /// By its own name, among those that the unit may take as it stands.
    AtHand,
    /// Also in lists that cost nothing to open, and by a guess.
    Free,
    /// Also behind something else that must be bought, or against a limit.
    Any,
}

struct Wanted<'a> {
    text: &'a str,
    spellings: Vec<Words>,
    /// What the rules mean by it, on foot and mounted.
    items: Vec<&'a Item>,
    rules: &'a Ruleset,
    system: &'static System,
}

impl<'a> Wanted<'a> {
    fn new(text: &'a str, strictness: Strictness, rules: &'a Ruleset, system: &'static System) -> Self {
        let expanded = Words::expanded(text, &system.abbreviations).filter(|_| strictness == Strictness::Forgiving);
        let names = [bare(text)].into_iter().chain(expanded.as_ref().map(Words::text));
        let items = names.flat_map(|name| items_named(&name, system.names.translate_whole(&name), rules)).collect();
        // "Level 2" is "level 2 wizard", as an option's own name would be.
        let aliases = [bare(text)].into_iter().chain(expanded.as_ref().map(Words::text));
        let aliases: Vec<Words> =
            aliases.filter_map(|name| Some(Words::of(&system.names.translate_whole(&name)?))).collect();
        let spellings = [Words::of(&bare(text))].into_iter().chain(expanded).chain(aliases).collect();
        Self { text, spellings, items, rules, system }
    }

    fn likeness(&self, name: &str) -> f64 {
        let name = bare(name);
        let names = [Some(name.as_str()), name.split_once('(').map(|(start, _)| start)].into_iter().flatten();
        let alias = self.system.names.translate(&name);
        let names: Vec<Words> = names.chain(alias.as_deref()).map(Words::of).collect();
        let by_words = self.spellings.iter().flat_map(|typed| {
            names.iter().enumerate().map(|(place, name)| typed.likeness(name) - if place > 0 { 0.005 } else { 0.0 })
        });
        let is_it = |item: &Item| self.items.iter().any(|wanted| wanted.id == item.id && item.takes.is_none());
        let is_the_same = !self.items.is_empty() && items_named(&name, alias, self.rules).into_iter().any(is_it);
        by_words.fold(if is_the_same { SAME_THING } else { 0.0 }, f64::max)
    }

    fn likeness_to_option(&self, route: &Route) -> f64 {
        let Offer { name, groups, profiles, rules, .. } = &route.offer;
        let with_group = groups.last().map(|group| self.spellings[0].likeness(&Words::of(&format!("{group} {name}"))));
        let contents = profiles.iter().map(|profile| &profile.name).chain(rules.iter().map(|rule| &rule.name));
        let max = if profiles.len() + rules.len() == 1 { SAME_THING } else { PART_OF_IT };
        // A mount or a magic item is not bought for one of the rules that it has.
        let is_a_bundle = !route.is_magic && profiles.iter().all(|profile| !self.system.is_a_model(profile));
        let is_its_model =
            |name: &&String| profiles.iter().any(|profile| profile.name == **name && self.system.is_a_model(profile));
        let contents = contents.filter(|name| is_a_bundle || is_its_model(name));
        let by_content =
            contents.map(|name| self.likeness(name)).map(|score| if score >= SAME_THING { max } else { score - 0.03 });
        by_content
            .chain(with_group.filter(|&score| score >= SAME).map(|_| SAME_THING))
            .fold(self.likeness(name), f64::max)
    }

    fn is_plain_gear(&self) -> bool {
        self.items.iter().any(|item| item.kind != ItemKind::Magic)
    }

    fn command(&self) -> Option<Command> {
        let texts = [self.text.to_owned()].into_iter().chain(self.spellings.iter().skip(1).map(Words::text));
        texts.into_iter().find_map(|text| {
            match clause::read(if text == "command" && self.spellings.len() > 1 { "full command" } else { &text }) {
                Ok(Clause::Command(command)) => Some(command),
                _ => None,
            }
        })
    }
}

fn items_named<'a>(name: &str, alias: Option<String>, rules: &'a Ruleset) -> Vec<&'a Item> {
    let names = [name].into_iter().chain(alias.as_deref());
    names
        .flat_map(|name| [Seat::OnFoot, Seat::Mounted].map(|seat| Some(recognise(name, rules, seat)?.1)))
        .flatten()
        .collect()
}

/// Whether two options differ only by a number in brackets.
fn is_in_series(one: &Route, other: &Route) -> bool {
    let stem = |route: &Route| {
        let (stem, inside) = route.offer.name.split_once('(')?;
        inside.starts_with(char::is_numeric).then(|| Words::of(stem))
    };
    one.offer.name != other.offer.name && stem(one).is_some() && stem(one) == stem(other)
}

struct Granter<'a> {
    order: &'a mut Order,
    rules: &'a Ruleset,
    strictness: Strictness,
    /// The selections that earlier wishes took.
    taken: Vec<SelectionId>,
    /// The names that they were taken by.
    wished: Vec<Words>,
}

impl Granter<'_> {
    fn hire(&mut self, command: Command, under: SelectionId) -> Result<Option<Answer>, Problem> {
        let system = self.order.system();
        let offices = [
            (command.champion, Office::Champion),
            (command.standard, Office::Standard),
            (command.musician, Office::Musician),
        ];
        let mut answers = vec![];
        for (_, office) in offices.into_iter().filter(|&(is_wanted, _)| is_wanted) {
            let routes = self.order.routes(under, Reach::None)?;
            let is_it = |route: &&Route| {
                let has_a_model = route.offer.profiles.iter().any(|profile| system.is_a_model(profile));
                !route.offer.hidden
                    && Office::of(&route.offer.name, &route.offer.groups, has_a_model, system) == Some(office)
            };
            match routes.iter().find(is_it) {
                Some(route) => answers.push(self.take(route, None, false)?),
                None if office == Office::Champion => answers.extend(self.hire_an_unnamed_champion(&routes, under)?),
                None => {}
            }
        }
        Ok(answers.into_iter().next())
    }

    /// Some catalogues give a champion only his own title, so he is known by what he makes of the unit.
    fn hire_an_unnamed_champion(&mut self, routes: &[Route], under: SelectionId) -> Result<Option<Answer>, Problem> {
        let system = self.order.system();
        for route in routes.iter().filter(|route| {
            !route.offer.hidden && route.offer.profiles.iter().any(|profile| system.is_a_model(profile))
        }) {
            let mut trial = self.order.clone();
            let id = trial.take(route.from, &route.steps)?;
            let selection = split(trial.selection(under)?, system).swap_remove(0);
            let tree = Tree::new(&selection, system);
            if Roles::of(&tree)
                .and_then(|roles| roles.champion())
                .is_some_and(|champion| tree[champion.node].selection.id == id)
            {
                return self.take(route, None, false).map(Some);
            }
        }
        Ok(None)
    }

    fn take(&mut self, route: &Route, count: Option<u32>, is_a_guess: bool) -> Result<Answer, Problem> {
        let offer = &route.offer;
        let selection = self.order.take(route.from, &route.steps)?;
        let taken = self.order.selection(selection)?;
        let tree = Tree::new(&taken, self.order.system());
        let is_a_body =
            taken.kind == rankfile_roster::Kind::Unit && tree.within(ROOT).any(|node| tree.number(node) > 1);
        let is_repeated =
            self.taken.contains(&selection) && (route.is_magic || offer.max.is_none_or(|max| max > taken.number));
        match count.map(|count| count.min(MAX_NUMBER)) {
            Some(count) if is_a_body => _ = self.order.set_models(selection, count)?,
            Some(count) if count > 1 && count != taken.number => self.order.set_number(selection, count)?,
            None if is_repeated && offer.step == 1 => self.order.set_number(selection, taken.number + 1)?,
            // Gear that is bought model by model is for all of them.
            None if tree.models_within(ROOT).next().is_none()
                && offer.max.is_some()
                && offer.max == self.order.models =>
            {
                self.order.set_number(selection, offer.max.unwrap_or(1))?
            }
            _ => {}
        }
        self.taken.push(selection);
        Ok(Answer::Taken { name: bare(&name_of(&offer.name)), selection, is_a_guess, bought: route.bought.clone() })
    }

    /// How well it fits something that the unit has, and whether that is its rank and file.
    fn likeness_to_what_is_held(&self, wanted: &Wanted, under: SelectionId) -> Result<(f64, bool), Problem> {
        let system = self.order.system();
        let selection = split(self.order.selection(under)?, system).swap_remove(0);
        let tree = Tree::new(&selection, system);
        let roles = Roles::of(&tree);
        let ranks = roles.iter().flat_map(|roles| {
            roles.ranks().into_iter().map(|node| tree.name(node)).chain([roles.body().model.name.as_str()])
        });
        let of_ranks = ranks.map(|name| wanted.likeness(name)).fold(0.0, f64::max);
        let names = tree
            .within(ROOT)
            .flat_map(|node| gather::of_selection(&tree, node, Owner::Troops, false))
            .map(|name| name.name);
        let names = names.chain(tree.models_within(ROOT).map(|model| model.name.clone()));
        let best = names.map(|name| wanted.likeness(&name)).fold(of_ranks, f64::max);
        Ok((best, of_ranks >= best))
    }

    fn grant(&mut self, wish: &Wish, under: SelectionId, effort: Effort) -> Result<Option<Answer>, Problem> {
        let wanted = Wanted::new(&wish.name, self.strictness, self.rules, self.order.system());
        if let Some(command) = wanted.command()
            && let Some(answer) = self.hire(command, under)?
        {
            return Ok(Some(answer));
        }
        let may_guess =
            self.strictness == Strictness::Forgiving && effort > Effort::AtHand && !wish.names_the_general();
        let enough = match effort {
            Effort::AtHand => SAME_THING,
            _ if may_guess => CLOSE_ENOUGH,
            _ => PART_OF_IT,
        };
        let is_in_reach = |route: &Route| {
            let is_open = route.bought.is_empty() && route.offer.max != Some(0) && route.officer.is_none();
            let is_only_an_officers =
                route.officer.is_some() && wanted.is_plain_gear() && self.strictness == Strictness::Exact;
            !route.offer.hidden && !is_only_an_officers && (is_open || effort == Effort::Any)
        };
        let reach = if effort == Effort::AtHand { Reach::None } else { Reach::Options };
        let routes = self.order.routes(under, reach)?;
        let scored: Vec<(f64, &Route)> = routes.iter().map(|route| (wanted.likeness_to_option(route), route)).collect();
        let (held, is_the_ranks) = self.likeness_to_what_is_held(&wanted, under)?;
        // A better fit that is out of reach for now is waited for.
        let top = scored.iter().filter(|(_, route)| !route.offer.hidden).map(|&(score, _)| score).fold(held, f64::max);
        let best: Vec<&(f64, &Route)> =
            scored.iter().filter(|(score, route)| *score > top - TIE && is_in_reach(route)).collect();
        let is_held = held > top - TIE;
        let is_the_players = |route: &Route| route.offer.taken > 0 && !is_the_ranks && top >= PART_OF_IT;
        let best: Vec<_> = best.into_iter().filter(|(_, route)| !is_held || is_the_players(route)).collect();
        // A second rune of one kind may be an option of its own, as "Rune of Fire (2nd rune)" is.
        let is_used_up = |route: &Route| route.offer.taken > 0 && route.offer.max == Some(1);
        let is_one_more = |route: &Route| {
            !is_used_up(route) && best.iter().any(|(_, used)| is_used_up(used) && is_in_series(used, route))
        };
        let next = scored.iter().find(|(score, route)| *score > top - TIE && !route.offer.hidden && is_one_more(route));
        let best = next.filter(|_| self.wished.contains(&wanted.spellings[0])).map_or(best.clone(), |next| vec![next]);
        match best[..] {
            _ if top < enough => Ok(None),
            [] if is_held && is_the_ranks && wish.count.is_some() => {
                self.order.models = self.order.models.or(wish.count.filter(|_| under == self.order.unit));
                self.order.set_models(under, wish.count.unwrap_or(1).min(MAX_NUMBER)).map(|_| Some(Answer::Held))
            }
            [] => Ok(is_held.then_some(Answer::Held)),
            [&(score, first), ..] => {
                let is_the_same = |route: &Route| {
                    let is_another_way = route.bought.len() == first.bought.len() && route.bought != first.bought;
                    (score >= SAME_THING || Words::of(&bare(&route.offer.name)) == Words::of(&bare(&first.offer.name)))
                        && !is_another_way
                };
                let is_clear = best.iter().all(|(_, route)| is_the_same(route));
                if !is_clear {
                    return Ok(None);
                }
                self.wished.push(wanted.spellings[0].clone());
                let is_a_series = first.offer.max == Some(1) && routes.iter().any(|other| is_in_series(first, other));
                let answer = self.take(first, wish.count.filter(|_| !is_a_series), score < PART_OF_IT)?;
                if let Some(count @ 2..) = wish.count.filter(|_| is_a_series) {
                    let rest = Wish { count: Some(count.min(MAX_IN_SERIES) - 1), ..wish.clone() };
                    self.grant(&rest, under, Effort::Any)?;
                }
                Ok(Some(answer))
            }
        }
    }

    /// "Lance and shield" and "barded warhorse" are each two options, if both are found.
    fn grant_in_two(&mut self, wish: &Wish, under: SelectionId) -> Result<Option<Answer>, Problem> {
        let name = wish.name.replace("mounted on ", "on ").replace("Mounted on ", "on ");
        let words: Vec<&str> = name.split([' ', '/']).filter(|word| !word.is_empty()).take(12).collect();
        let is_a_joint = |word: &&str| ["and", "&", "on", "plus", "riding"].contains(&word.to_lowercase().as_str());
        // The number of "level 2" stays with its word.
        let mut cuts: Vec<usize> = (1..words.len()).filter(|&cut| !words[cut].starts_with(char::is_numeric)).collect();
        cuts.sort_by_key(|&cut| !is_a_joint(&words[cut]) && !words[cut - 1].ends_with('.'));
        for cut in cuts.into_iter().take(6) {
            let halves =
                [&words[..cut], &words[cut..]].map(|half| &half[usize::from(is_a_joint(&half[0]) && half.len() > 1)..]);
            let wishes = halves.map(|half| Wish { name: half.join(" "), ..Wish::default() });
            let mut trial = self.order.clone();
            let mut granter =
                Granter { order: &mut trial, taken: self.taken.clone(), wished: self.wished.clone(), ..*self };
            let answers = granter.grant_all(&wishes, under)?;
            if answers.iter().all(Option::is_some) {
                *self.order = trial;
                let names = answers.iter().zip(&wishes).map(|(answer, wish)| match answer {
                    Some(Answer::Taken { name, .. }) => name.as_str(),
                    _ => &wish.name,
                });
                let name = names.collect::<Vec<_>>().join(" and ");
                let is_a_guess = !is_a_joint(&words[cut])
                    || answers.iter().any(|answer| matches!(answer, Some(Answer::Taken { is_a_guess: true, .. })));
                return Ok(Some(Answer::Taken { name, selection: under, is_a_guess, bought: vec![] }));
            }
        }
        Ok(None)
    }

    fn grant_all(&mut self, wishes: &[Wish], unit: SelectionId) -> Result<Vec<Option<Answer>>, Problem> {
        let mut answers: Vec<Option<Answer>> = vec![None; wishes.len()];
        for effort in [Effort::AtHand, Effort::AtHand, Effort::Free, Effort::Any] {
            for (place, wish) in wishes.iter().enumerate() {
                let parent = match wish.under.map(|parent| &answers[parent]) {
                    _ if answers[place].is_some() => continue,
                    Some(None) if effort < Effort::Any => continue,
                    Some(Some(Answer::Taken { selection, .. })) => Some(*selection),
                    _ => None,
                };
                // The selection is gone if a later choice took its place.
                let parent = parent.filter(|&parent| parent != unit && self.order.selection(parent).is_ok());
                if let Some(parent) = parent {
                    answers[place] = self.grant(wish, parent, effort.max(Effort::Free))?;
                }
                if answers[place].is_none() {
                    answers[place] = self.grant(wish, unit, effort)?;
                }
            }
        }
        Ok(answers)
    }

    fn nearest(&self, wish: &Wish) -> Result<Vec<String>, Problem> {
        let wanted = Wanted::new(&wish.name, Strictness::Forgiving, self.rules, self.order.system());
        let routes = self.order.routes(self.order.unit, Reach::Options)?;
        let named = |route: &Route| {
            route
                .bought
                .iter()
                .rev()
                .filter(|bought| **bought != name_of(&route.offer.name))
                .fold(bare(&name_of(&route.offer.name)), |name, bought| format!("{name} (with {bought})"))
        };
        let shown = routes.iter().filter(|route| !route.offer.hidden);
        Ok(nearest(shown.map(|route| (wanted.likeness_to_option(route), named(route))).collect()))
    }
}

impl Order {
    pub fn take_an_option(&mut self, route: &Route, rules: &Ruleset) -> Result<Answer, Problem> {
        Granter { order: self, rules, strictness: Strictness::Exact, taken: vec![], wished: vec![] }
            .take(route, None, false)
    }

    /// Gives it its number of models, and then answers each wish.
    pub fn fill(
        &mut self,
        models: Option<u32>,
        wishes: &[Wish],
        strictness: Strictness,
        rules: &Ruleset,
    ) -> Result<Vec<Answer>, Problem> {
        let unit = self.unit;
        self.wishes = wishes.into();
        self.models = models;
        models.map(|models| self.set_models(unit, models)).transpose()?;
        let mut granter = Granter { order: self, rules, strictness, taken: vec![], wished: vec![] };
        let mut answers = vec![];
        for (answer, wish) in granter.grant_all(wishes, unit)?.into_iter().zip(wishes) {
            let answer = match answer {
                None if strictness == Strictness::Forgiving => granter.grant_in_two(wish, unit)?,
                answer => answer,
            };
            answers.push(answer.map_or_else(|| granter.nearest(wish).map(|nearest| Answer::Missing { nearest }), Ok)?);
        }
        // A command group that is sold as models counts among those that were asked for.
        models.map(|models| self.set_models(unit, models)).transpose()?;
        Ok(answers)
    }
}
