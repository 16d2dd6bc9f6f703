//! The one-line notation: a name, then clauses between commas.

use rankfile_dice::Dice;
use rankfile_kernel::{
    Problem,
    ruleset::TroopType,
    words::{closest, plain},
};
use rankfile_table::Base;
use rankfile_warhammer::{
    ruleset::{Carried, Stat},
    unit::{Command, Role},
};

use super::{
    number::{self, BadNumber},
    pick::{MAX_PICKS, Pick},
};
use crate::text::tidy;

pub const MAX_LINE_BYTES: usize = 4000;

/// Each characteristic as it was written, and its value.
pub type Stats<'a> = Vec<(&'a str, Stat, Option<Dice>)>;

/// What one clause says. The slices are those of the line, for pointing at.
#[derive(Debug)]
pub enum Clause<'a> {
    Models(u16),
    Wide(u16),
    Base(Base),
    Points(f64),
    PointsEach(f64),
    /// What a file said of the unit that was not taken in.
    Ignored(&'a str),
    /// A rule that applies if the rules in use define it, and is otherwise ignored.
    IfDefined(&'a str),
    /// What it takes from its catalogue.
    Options(Vec<Pick>),
    Kindred(&'a str),
    Save(u8),
    Troop(TroopType),
    Command(Command),
    Stats(Stats<'a>),
    Crew(u16),
    /// How many, and the clauses in its brackets.
    Mount(u16, Vec<&'a str>),
    /// The troop type, if that is what it was called by, and the clauses in its brackets.
    Machine(Option<TroopType>, Vec<&'a str>),
    /// The clauses in its brackets.
    Champion(Vec<&'a str>),
    /// How many there are, and the clauses in the brackets.
    Guest(Role, Option<u16>, Vec<&'a str>),
    Gear(Carried),
}

/// A problem, and the slice of the line that has it.
pub type Fault<'a> = (&'a str, Problem);

pub fn fault<'a, T>(part: &'a str, why: impl AsRef<str>, help: impl AsRef<str>) -> Result<T, Fault<'a>> {
    Err((part, Problem::new(why).with_help(help)))
}

/// Splits at the commas that are outside brackets. Empty clauses are passed over.
pub fn split(text: &str) -> Result<Vec<&str>, Fault<'_>> {
    let mut clauses = vec![];
    let mut start = 0;
    let mut open = vec![];
    for (index, character) in text.char_indices() {
        match character {
            '(' => open.push(index),
            ')' if open.pop().is_none() => {
                return fault(&text[index..=index], "this bracket was never opened", "remove it, or add a `(`");
            }
            ',' if open.is_empty() && !is_thousands_mark(text, index) => {
                clauses.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    if let Some(index) = open.pop() {
        return fault(&text[index..=index], "this bracket is never closed", "add a `)`");
    }
    clauses.push(text[start..].trim());
    Ok(clauses.into_iter().filter(|clause| !clause.is_empty()).collect())
}

/// The comma of ", 1,200 points".
fn is_thousands_mark(text: &str, comma: usize) -> bool {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let before = text[..comma].rsplit_once(',').map_or("", |(_, before)| before.trim_start());
    is_number(before) && text.get(comma + 1..comma + 4).is_some_and(is_number)
}

pub fn read(text: &str) -> Result<Clause<'_>, Fault<'_>> {
    let words = plain(text);
    let is = |names: &[&str]| names.iter().any(|name| plain(name) == words);
    let command = |champion, standard, musician| Ok(Clause::Command(Command { champion, standard, musician }));
    if let Some(troop) = TroopType::named(text) {
        return Ok(Clause::Troop(troop));
    }
    match () {
        () if is(&["full command", "command group"]) => return command(true, true, true),
        () if is(&["champion"]) => return command(true, false, false),
        () if is(&["standard", "standard bearer", "banner"]) => return command(false, true, false),
        () if is(&["musician"]) => return command(false, false, true),
        () if is(&["no save", "no armour"]) => return Ok(Clause::Save(7)),
        () => {}
    }
    if let Some((before, inside)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        let word = before.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = &before[..before.len() - word.len()];
        match plain(word).as_str() {
            "mount" | "beast" if count.is_empty() => return Ok(Clause::Mount(1, split(inside)?)),
            "mount" | "beast" => return Ok(Clause::Mount(count.parse().unwrap_or(u16::MAX), split(inside)?)),
            "ignored" if count.is_empty() => return Ok(Clause::Ignored(inside)),
            "iv defined" if count.is_empty() => return Ok(Clause::IfDefined(inside.trim())),
            "option" if count.is_empty() => return read_picks(text, inside).map(Clause::Options),
            "kindred" if count.is_empty() => return Ok(Clause::Kindred(inside)),
            "champion" if count.is_empty() => return Ok(Clause::Champion(split(inside)?)),
            "with" | "character" | "led bi" if count.is_empty() => {
                return Ok(Clause::Guest(Role::Character, None, split(inside)?));
            }
            "rider" | "ridden bi" if count.is_empty() => return Ok(Clause::Guest(Role::Rider, None, split(inside)?)),
            _ if let Some(role) = [
                ("handlers", Role::Handlers),
                ("among", Role::Among),
                ("howdah", Role::Howdah),
                ("team", Role::Team),
            ]
            .into_iter()
            .find_map(|(name, role)| (plain(name) == plain(word)).then_some(role)) =>
            {
                let models = (!count.is_empty()).then(|| count.parse().unwrap_or(u16::MAX));
                return Ok(Clause::Guest(role, models, split(inside)?));
            }
            "machin" | "chariot" | "shrin" if count.is_empty() => {
                return Ok(Clause::Machine(TroopType::named(word), split(inside)?));
            }
            _ => {}
        }
    }
    if let Some(clause) = read_counted(text)? {
        return Ok(clause);
    }
    if let Some(stats) = read_stats(text)? {
        return Ok(Clause::Stats(stats));
    }
    let carried: Carried = text.parse().map_err(|problem| (text, problem))?;
    match (plain(&carried.name), carried.value.and_then(Dice::as_fixed)) {
        (name, Some(save)) if name == plain("save") || name == plain("armour save") => Ok(Clause::Save(save)),
        _ => Ok(Clause::Gear(carried)),
    }
}

fn read_picks<'a>(whole: &'a str, inside: &'a str) -> Result<Vec<Pick>, Fault<'a>> {
    let picks: Vec<&str> = inside.split(';').map(str::trim).filter(|text| !text.is_empty()).collect();
    if picks.len() > MAX_PICKS {
        return fault(whole, format!("a unit has at most {MAX_PICKS} options"), "leave some out");
    }
    picks.into_iter().map(|text| text.parse().map_err(|problem| (text, problem))).collect()
}

/// Clauses that start with a number: `30 models`, `6 wide`, `25x50mm`, `180 points`.
pub fn read_counted(text: &str) -> Result<Option<Clause<'_>>, Fault<'_>> {
    let length = text.find(|c: char| !c.is_ascii_digit() && !".,-".contains(c)).unwrap_or(text.len());
    let number = text[..length].replace(',', "");
    let unit = text[length..].trim().to_lowercase();
    if number.is_empty() || unit.starts_with('+') {
        return Ok(None);
    }
    let whole = |number: &str| match number.trim().parse::<u128>() {
        Ok(number) => Ok(u16::try_from(number).unwrap_or(u16::MAX)),
        Err(_) => fault(
            text,
            format!("`{}` is not a whole number of 0 or more", number.trim()),
            "write it like `20 models`, `5 wide` or `25x50mm`",
        ),
    };
    let millimetres = |side: &str| whole(side.trim_end_matches("base").trim_end().trim_end_matches("mm"));
    let points = || match number::read(&text[..length]) {
        Ok(points) => Ok(points),
        Err(BadNumber::Ambiguous) => fault(text, format!("`{number}` {}", number::AMBIGUOUS), number::AMBIGUOUS_CURE),
        // A price below 0 is refused later, with the range that is allowed.
        Err(BadNumber::Unreadable) => (number.parse().ok().filter(|points| *points < 0.0))
            .map_or_else(|| fault(text, format!("`{number}` is not a number"), "write it like `180 points`"), Ok),
    };
    let depth = unit.trim_start_matches("mm").trim_start().strip_prefix(['x', '×']);
    Ok(Some(match (plain(&unit).as_str(), depth) {
        (_, Some(depth)) => Clause::Base(Base { width: whole(&number)?, depth: millimetres(depth)? }),
        ("mm" | "mm bas", _) => Clause::Base(Base { width: whole(&number)?, depth: whole(&number)? }),
        ("model" | "strong" | "figur", _) => Clause::Models(whole(&number)?),
        ("crew", _) => Clause::Crew(whole(&number)?),
        ("wid" | "fil", _) => Clause::Wide(whole(&number)?),
        ("point" | "pt", _) => Clause::Points(points()?),
        ("point each" | "pt each", _) => Clause::PointsEach(points()?),
        ("hand weapon", _) => return Ok(None),
        _ => {
            let help = match closest(&unit, ["models", "wide", "points"]) {
                Some(guess) => format!("did you mean `{number} {guess}`?"),
                None => "write it like `20 models`, `5 wide`, `25x50mm` or `180 points`, with commas between".into(),
            };
            return fault(text, format!("cannot tell what `{text}` counts"), help);
        }
    }))
}

/// Splits `WS3`, `A(D6)` or `BS-` into the characteristic and its value, which is empty if a space comes between.
fn split_stat(word: &str) -> Option<(Stat, &str)> {
    let starts_value = |value: &str| {
        value.is_empty()
            || value.trim_start_matches(['d', 'D']).starts_with(|c: char| c.is_ascii_digit() || "-–—(".contains(c))
    };
    [2, 1].into_iter().find_map(|length| {
        let (name, value) = word.split_at_checked(length)?;
        let value = value.trim_start_matches([':', '=']);
        Stat::named(name)
            .filter(|_| starts_value(value) && name.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .map(|stat| (stat, value))
    })
}

/// `None` if the clause does not start with a characteristic.
fn read_stats(text: &str) -> Result<Option<Stats<'_>>, Fault<'_>> {
    let mut stats = vec![];
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        let Some((stat, value)) = split_stat(word) else {
            if stats.is_empty() {
                return Ok(None);
            }
            let help = "they are M WS BS S T W I A Ld, each with its value; anything else needs a comma before it";
            return fault(word, format!("`{word}` is not a characteristic"), help);
        };
        let value = if value.is_empty() { words.next().unwrap_or_default() } else { value };
        // "A killer" is no characteristic.
        if word.eq_ignore_ascii_case("a")
            && stats.is_empty()
            && value.len() > 2
            && value.chars().all(char::is_alphabetic)
        {
            return Ok(None);
        }
        let value = match value.trim_matches(['(', ')']) {
            "-" | "–" | "—" => None,
            value => Some(value.parse().or_else(|why| {
                fault(
                    word,
                    format!("cannot read {} `{value}`: {why}", stat.long_name()),
                    "characteristics run from 0 to 10",
                )
            })?),
        };
        stats.push((word, stat, value));
    }
    Ok(Some(stats))
}

/// Without what the notation would take for the end of a clause, or for a file.
pub(crate) fn harmless(text: &str, marks: &[char]) -> String {
    let text = text.replace(marks, " ");
    tidy(&if split(&text).is_ok() { text } else { text.replace(['(', ')'], " ") })
}

/// As they stand in the brackets of `ignored (...)`.
pub(crate) fn ignored_list(notes: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    notes.into_iter().map(|note| harmless(note.as_ref(), &[';', '#'])).collect::<Vec<_>>().join("; ")
}
