//! A unit of Battlesystem on one line, and the telling of one game's profile from the other's.

use std::sync::Arc;

use rankfile_battlesystem::{AttackDice, Profile, Unit, UnitSpec};
use rankfile_kernel::{
    Problem, Source,
    setup::Aspect,
    words::{closest, plain},
};
use rankfile_rules::Ruleset;
use rankfile_warhammer::ruleset::Stat;

use super::{
    clause::{self, Clause, Fault, fault},
    magic,
};
use crate::text::{Line, tidy};

pub const BATTLESYSTEM_STATS: [&str; 5] = ["AD", "AR", "Hits", "ML", "MV"];
const WHOLE: &str = "a whole profile looks like `AD8 AR7 Hits1 ML12 MV9`";

/// Splits `AR7` or `AD2d10` into the place of the characteristic and its value, which is empty if a space comes
/// between.
fn split_stat(word: &str) -> Option<(usize, &str)> {
    BATTLESYSTEM_STATS.iter().enumerate().find_map(|(place, name)| {
        let (head, value) = word.split_at_checked(name.len())?;
        let value = value.trim_start_matches([':', '=']);
        let is_a_value =
            value.is_empty() || value.trim_start_matches(['d', 'D']).starts_with(|c: char| c.is_ascii_digit());
        (head.eq_ignore_ascii_case(name) && is_a_value).then_some((place, value))
    })
}

/// Refuses a Battlesystem profile under Warhammer rules. `AD6` alone is D6 Attacks there, so it proves nothing.
pub(crate) fn check_it_is_warhammer<'a>(clauses: &[&'a str], rules: &Ruleset) -> Result<(), Fault<'a>> {
    match clauses.iter().find(|clause| is_a_profile(clause)) {
        Some(clause) => fault(
            clause,
            format!("this is a Battlesystem profile, and the rules are {}", rules.name()),
            "you probably meant `--rules battlesystem`",
        ),
        None => Ok(()),
    }
}

/// Whether a clause is a profile of Battlesystem.
pub(crate) fn is_a_profile(clause: &str) -> bool {
    let stats = || clause.split_whitespace().map(split_stat);
    stats().next().flatten().is_some() && stats().flatten().any(|stat| stat.0 > 0)
}

/// Each characteristic of a profile, and its value.
pub(crate) fn stats_in(clause: &str) -> Vec<(String, String)> {
    let mut said = Said::default();
    _ = said.add_stats(clause);
    BATTLESYSTEM_STATS.iter().zip(said.stats).filter_map(|(&name, stat)| Some((name.into(), stat?.1.into()))).collect()
}

/// `what` is a Warhammer profile or catalogue.
pub(crate) fn of_warhammer(what: &str, rules: &Ruleset) -> Problem {
    Problem::new(format!("this is a Warhammer {what}, and the rules are {}", rules.name()))
        .with_help("you probably meant `--rules bonepile`, which is the default, or `--rules 8th` or `--rules 4th`")
}

fn is_warhammer(clause: &str) -> bool {
    matches!(clause::read(clause), Ok(Clause::Stats(stats)) if stats.iter().any(|stat| stat.1 != Stat::A))
}

pub(crate) fn find(units: &[&Arc<Unit>], name: &str, file: &str) -> Result<UnitSpec, Problem> {
    let mut found = units.iter().map(|profile| profile.card()).filter(|spec| plain(&spec.name) == plain(name));
    match found.next() {
        Some(first) if found.all(|spec| spec == first) => Ok(first.clone()),
        Some(_) => {
            Err(Problem::new(format!("`{name}` is ambiguous in {file}"))
                .with_help("give each of them a name of its own"))
        }
        None => {
            let guess = closest(name, units.iter().map(|profile| profile.name()));
            let help = guess
                .map_or(format!("`rankfile units \"{file}\"` lists them"), |guess| format!("did you mean `{guess}`?"));
            Err(Problem::new(format!("{file} has no unit called `{name}`")).with_help(help))
        }
    }
}

/// What the clauses of one line say, each with the words that said it.
#[derive(Default)]
struct Said<'a> {
    places: Vec<(Aspect, &'a str)>,
    stats: [Option<(&'a str, &'a str)>; 5],
    models: Option<u16>,
    wide: Option<u16>,
    base: Option<rankfile_table::Base>,
    points: Option<f64>,
    charisma: Option<u8>,
    radius: Option<u8>,
    gear: Vec<(String, Option<AttackDice>)>,
    ignored: Vec<String>,
}

fn once<'a, T: PartialEq>(field: &mut Option<T>, value: T, part: &'a str) -> Result<(), Fault<'a>> {
    if field.as_ref().is_some_and(|old| *old != value) {
        return fault(part, format!("`{part}` contradicts an earlier clause"), "keep one of them");
    }
    *field = Some(value);
    Ok(())
}

fn number<'a>(part: &'a str, value: &str) -> Result<u8, Fault<'a>> {
    let digits = value.trim_end_matches("in").trim_end_matches(['"', '”', '+']);
    digits.trim().parse().or_else(|_| {
        fault(part, format!("`{value}` is not a whole number from 0 to 255"), "write it like `AR7` or `charisma 16`")
    })
}

impl<'a> Said<'a> {
    fn add(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        if text.split_whitespace().next().and_then(split_stat).is_some() {
            return self.add_stats(text);
        }
        let (name, value) =
            text.split_at(text.find(|c: char| c.is_ascii_digit() || "(:=".contains(c)).unwrap_or(text.len()));
        let value = value.trim_matches(['(', ')', ':', '=', ' ']);
        let is = |names: &[&str]| names.iter().any(|text| plain(text) == plain(name));
        let aspect = match clause::read_counted(text)? {
            Some(Clause::Models(models)) => once(&mut self.models, models, text).map(|()| Aspect::Models)?,
            Some(Clause::Wide(wide)) => once(&mut self.wide, wide, text).map(|()| Aspect::Wide)?,
            Some(Clause::Base(base)) => once(&mut self.base, base, text).map(|()| Aspect::Base)?,
            Some(Clause::Points(points)) => once(&mut self.points, points, text).map(|()| Aspect::Points)?,
            Some(Clause::PointsEach(_)) => {
                return fault(text, "points are for the whole unit here", "write it like `180 points`");
            }
            Some(_) => return fault(text, "an engine and its crew are one figure here", "leave this out"),
            None if is(&["charisma", "cha"]) => return once(&mut self.charisma, number(text, value)?, text),
            None if is(&["radius", "command radius"]) => return once(&mut self.radius, number(text, value)?, text),
            None if is(&["ignored", "if defined"]) => {
                let notes = text.split_once('(').and_then(|(_, notes)| notes.strip_suffix(')')).unwrap_or_default();
                self.ignored.extend(notes.split(';').map(tidy).filter(|note| !note.is_empty()));
                return Ok(());
            }
            None if name.is_empty() => {
                return fault(text, format!("`{text}` is no part of a Battlesystem unit"), WHOLE);
            }
            None => {
                let dice = value.trim_start_matches("AD").trim();
                let dice = (!dice.is_empty())
                    .then(|| dice.parse().or_else(|why| fault(text, why, "write it like `breath (3d10)`")));
                self.gear.push((name.trim().into(), dice.transpose()?));
                Aspect::Gear(name.trim().into())
            }
        };
        self.places.push((aspect, text));
        Ok(())
    }

    fn add_stats(&mut self, text: &'a str) -> Result<(), Fault<'a>> {
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let Some((place, value)) = split_stat(word) else {
                let help = "they are AD AR Hits ML MV, each with its value; anything else needs a comma before it";
                return fault(word, format!("`{word}` is not a characteristic"), help);
            };
            let value = if value.is_empty() { words.next().unwrap_or_default() } else { value };
            once(&mut self.stats[place].map(|old| old.1), value, word)?;
            self.stats[place] = Some((word, value));
        }
        self.places.push((Aspect::Profile, text));
        Ok(())
    }

    /// Whatever the line leaves out comes from the file.
    fn profile(&self, name: &'a str, old: Option<&Profile>) -> Result<Profile, Fault<'a>> {
        let lacks = |place: usize| {
            (name, Problem::new(format!("{} has no {}", tidy(name), BATTLESYSTEM_STATS[place])).with_help(WHOLE))
        };
        let dice = match self.stats[0] {
            Some((word, value)) => value.parse().or_else(|why| fault(word, why, WHOLE))?,
            None => old.ok_or_else(|| lacks(0))?.dice.clone(),
        };
        let stat = |place: usize, of: fn(&Profile) -> u8| match self.stats[place] {
            Some((word, value)) => number(word, value),
            None => old.map(of).ok_or_else(|| lacks(place)),
        };
        Ok(Profile {
            dice,
            armour: stat(1, |old| old.armour)?,
            hits: stat(2, |old| old.hits)?,
            morale: stat(3, |old| old.morale)?,
            movement: stat(4, |old| old.movement)?,
        })
    }
}

/// Whether it is a clause that these rules can apply.
pub(crate) fn is_a_clause(text: &str, rules: &Ruleset) -> bool {
    let mut said = Said::default();
    said.add(text).is_ok() && said.gear.iter().all(|(name, _)| rules.gear_named(name).is_some())
}

/// `old` is the unit as its file has it, if it comes from one.
pub(crate) fn read(
    line: Line,
    name: &str,
    clauses: &[&str],
    old: Option<UnitSpec>,
    own_rules: Option<&Source>,
    rules: &Ruleset,
) -> Result<Arc<Unit>, Problem> {
    let blame = |(part, problem): Fault| line.blame(problem, line.span_of(part));
    if let Some(clause) = clauses.iter().find(|clause| is_warhammer(clause)) {
        return Err(blame((clause, of_warhammer("profile", rules))));
    }
    let mut said = Said::default();
    let layers: Vec<Source> = old.iter().flat_map(|old| old.own_rules.clone()).chain(own_rules.cloned()).collect();
    let own = rules.with_own_rules(&layers)?;
    let mut magic = old.as_ref().map(|old| old.magic.clone()).unwrap_or_default();
    for &clause in clauses {
        match magic::study(&mut magic, clause, own.as_deref().unwrap_or(rules)).map_err(blame)? {
            true => said.places.push((Aspect::Magic, clause)),
            false => said.add(clause).map_err(blame)?,
        }
    }
    // What is listed as ignored applies once the user has defined it.
    let is_defined = |note: &mut String| own.as_deref().unwrap_or(rules).is_the_users_own(note);
    said.gear.extend(said.ignored.extract_if(.., is_defined).map(|name| (name, None)));
    let profile = said.profile(name, old.as_ref().map(|old| &old.profile)).map_err(blame)?;
    let old = old.unwrap_or_else(|| UnitSpec::new(tidy(name), profile.clone()));
    let models = said.models.unwrap_or(old.models);
    let spec = UnitSpec {
        name: old.name,
        models,
        wide: said.wide.or(old.wide.map(|wide| wide.min(models))),
        base: said.base.or(old.base),
        points: said.points.or(old.points.map(|points| points * f64::from(models) / f64::from(old.models))),
        profile,
        // Of two weapons of a kind the first is used, so the line's come before the file's.
        gear: said.gear.into_iter().chain(old.gear).collect(),
        charisma: said.charisma.or(old.charisma),
        radius: said.radius.or(old.radius),
        own_rules: layers,
        magic,
        ignored: [old.ignored, said.ignored].concat(),
    };
    rules.battlesystem_unit(spec).map_err(|unfit| {
        let place = said.places.iter().find(|place| place.0 == unfit.aspect);
        blame((place.map_or(name, |place| place.1), unfit.problem))
    })
}
