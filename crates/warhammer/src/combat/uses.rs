//! The abilities of a matchup: which bear on it, when its players use them, and what that takes for granted.

use rankfile_kernel::{
    Problem, Side,
    ruleset::Hook,
    words::{name_key, plain},
};

use smallvec::SmallVec;

use super::{Matchup, hit::FighterState};
use crate::{
    ruleset::{Action, Selector, SourcedTrigger},
    unit::{CombinedUnit, Member, Tokens},
};

/// The last round that an order can name.
const MAX_ROUND: u8 = 20;

/// Gives the units of a fight what reaches them from each other and from their own members, and then their tokens.
/// Whatever has a range is taken to reach them all. `touch` says whether two of them are in contact.
pub(super) fn spread_the_auras(
    units: &mut [(Side, CombinedUnit)],
    states: &[FighterState],
    touch: impl Fn(usize, usize) -> bool,
) {
    let own: SmallVec<[Tokens; 2]> = units.iter().map(|(_, unit)| unit.tokens.clone()).collect();
    units.iter_mut().zip(states).for_each(|((_, unit), state)| unit.set_tokens(&state.tokens));
    let mut auras = vec![];
    for (from, (side, unit)) in units.iter().enumerate() {
        for (_, grant) in unit.auras() {
            let reaches = |&to: &usize| match grant.on {
                Selector::Unit => to == from,
                Selector::Friends(_) => units[to].0 == *side,
                Selector::Enemies(_) => units[to].0 != *side,
                _ => touch(from, to),
            };
            auras.extend((0..units.len()).filter(reaches).map(|to| (to, grant)));
        }
    }
    for (to, grant) in auras {
        let unit = &mut units[to].1;
        unit.set_tokens(&own[to]);
        unit.give(grant, 1, None, true);
        unit.set_tokens(&states[to].tokens);
    }
}

pub(super) fn heals(source: &SourcedTrigger) -> bool {
    source
        .run
        .iter()
        .any(|action| action.has_within(&|action| matches!(action, Action::Heal { .. } | Action::Raise { .. })))
}

impl Matchup<'_> {
    /// Those that could fire in it, each with its bearer.
    pub(super) fn triggers(&self) -> impl Iterator<Item = (&CombinedUnit<'_>, Member, &SourcedTrigger)> {
        let lively = self
            .all()
            .map(|(_, unit)| unit)
            .filter(|unit| unit.bodies().any(|body| !body.regiment.summary().hooks.is_empty()));
        let all = lively.flat_map(|unit| unit.all_triggers().map(move |(member, source)| (unit, member, source)));
        all.filter(|(unit, member, source)| source.bears_on_a_fight() && unit.can_use(*member, source))
    }

    /// Whether wounds can come back without limit.
    pub(super) fn has_cycles(&self) -> bool {
        self.triggers().any(|(.., source)| {
            heals(source)
                && (!source.is_counted() && source.at != Hook::StartOfBattle
                    || source.has(&|action| matches!(action, Action::Apply(_))))
        })
    }

    /// Takes an order such as `Captain use potion of strength in round 2` or `Captain keep potion of strength`.
    /// Returns false if the text is no such order.
    pub fn choose_a_use(&mut self, text: &str) -> Result<bool, Problem> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_one_of = |word: &str, verbs: &[&str]| verbs.iter().any(|verb| plain(verb) == plain(word));
        let Some(verb) = (1..words.len()).find(|&place| {
            is_one_of(words[place], &["use", "drink", "keep"]) && self.names().figure_named(&words[..place]).is_ok()
        }) else {
            return Ok(false);
        };
        let unit = self.names().figure_named(&words[..verb])?.unit;
        let (name, round) = match &words[verb + 1..] {
            name if is_one_of(words[verb], &["keep"]) => (name, None),
            [name @ .., word, round, number] if is_one_of(word, &["in", "from"]) && is_one_of(round, &["round"]) => {
                let round = number.parse().ok().filter(|round| (1..=MAX_ROUND).contains(round));
                (
                    name,
                    Some(round.ok_or_else(|| Problem::new(format!("`{number}` is no round from 1 to {MAX_ROUND}")))?),
                )
            }
            name => (name, Some(1)),
        };
        let his = || {
            self.triggers()
                .filter(|(combined, member, source)| source.optional && combined.body(*member).id == unit)
                .map(|found| found.2)
        };
        let Some(rule) =
            his().find(|source| name_key(&source.name) == name_key(&name.join(" "))).map(|source| source.rule.clone())
        else {
            let known: Vec<&str> = his().map(|source| &*source.name).collect();
            let help = if known.is_empty() {
                "he has nothing that is used by choice in a fight".into()
            } else {
                format!("he can use {}", known.join(", "))
            };
            return Err(Problem::new(format!(
                "{} cannot use `{}` in this fight",
                words[..verb].join(" "),
                name.join(" ")
            ))
            .with_help(help));
        };
        self.choices.uses.retain(|old| (old.0, &old.1) != (unit, &rule));
        self.choices.uses.push((unit, rule, round));
        Ok(true)
    }

    pub(super) fn tell_of_abilities(&self, assumed: &mut Vec<String>) {
        let mut tell = |sentence: String| assumed.extend((!assumed.contains(&sentence)).then_some(sentence));
        for (unit, member, source) in
            self.triggers().filter(|(_, member, source)| *member != Member::Champion || source.optional)
        {
            let (who, name) = (unit.name_of(member), &source.name);
            let choice =
                self.choices.uses.iter().find(|choice| choice.0 == unit.body(member).id && choice.1 == source.rule);
            match choice.map(|choice| choice.2) {
                _ if !source.optional => {}
                None => tell(format!(
                    "{who}: {name} is used at the first chance. The order `{who} use {name} in round 2`, or `{who} keep {name}`, changes that."
                )),
                Some(None) => tell(format!("{who}: {name} is not used.")),
                Some(Some(round)) => tell(format!("{who}: {name} is used at the first chance from round {round}.")),
            }
            let is_used_at_once = source.optional && choice.is_none_or(|choice| choice.2 == Some(1));
            if is_used_at_once
                || !source.optional
                    && source.at == Hook::StartOfRound
                    && source.has(&|action| matches!(action, Action::Hits(_)))
            {
                tell(format!("{who}: the odds count what {name} does, but the list of rolls is without it."));
            }
            let is_early = source.optional || !source.at.is_late_in_a_round() && source.at != Hook::StartOfRound;
            if is_early && source.has(&|action| matches!(action, Action::Hits(_) | Action::Wounds { .. })) {
                tell(format!("{who}: the wounds of {name} come before a round, and are not among those shown for it."));
            }
            if matches!(source.at, Hook::StartOfTurn | Hook::StartOfMagic | Hook::StartOfShooting)
                || source.has(&Action::outlasts_a_turn)
            {
                tell(format!(
                    "The first round is in the turn of {}, and then the players take turns.",
                    self.units[self.charger.unwrap_or(Side::A)].name()
                ));
            }
            if source.has(&|action| {
                !action.fits_a_round()
                    && !matches!(action, Action::Move(_) | Action::LoseTurn {} | Action::Forget { .. })
            }) {
                tell(format!("{who}: what {name} does beyond these units, or with the table, is left out."));
            }
        }
        for (_, unit) in self.all() {
            let needs_a_table = |source: &SourcedTrigger| {
                source.optional && source.at == Hook::StartOfRound && !source.bears_on_a_fight()
            };
            for (member, source) in
                unit.all_triggers().filter(|(member, source)| *member != Member::Champion && needs_a_table(source))
            {
                tell(format!("{}: {} is not used, since it needs the table.", unit.name_of(member), source.name));
            }
        }
        for (_, unit, enemy) in self.opponents() {
            let asks = unit
                .members()
                .any(|member| unit.unit_of(member).has_an_effect(crate::ruleset::Effect::asks_about_kindred));
            if asks && enemy.regiment().unit().kindred.is_none() {
                tell(format!(
                    "{} are taken to be whatever people their name says. `kindred (NAME)` on their line says otherwise.",
                    enemy.name()
                ));
            }
        }
    }
}
