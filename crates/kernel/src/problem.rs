//! Bad input, described so that the user can fix it: the file, the place, the cause and the cure.

use std::{fmt, ops::Range};

use miette::{Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::words::{closest, plain, printable};

/// How much of a long line is shown on each side of the fault.
const CONTEXT_BYTES: usize = 100;
/// In JSON, where two bytes can become dozens.
const MAX_VALUES: usize = 4_000_000;

/// What players write for a word of the files that looks nothing like it.
const OTHER_WORDS: [(&str, &str); 13] = [
    ("movement", "M"),
    ("weapon skill", "WS"),
    ("ballistic skill", "BS"),
    ("strength", "S"),
    ("toughness", "T"),
    ("initiative", "I"),
    ("attacks", "A"),
    ("leadership", "Ld"),
    ("start of combat", "start-of-round"),
    ("end of combat", "end-of-round"),
    ("always strikes first", "strikes-first"),
    ("always strikes last", "strikes-last"),
    ("stupidity", "stupid"),
];

/// Text that a user gave us, with the name that they know it by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    message: String,
    /// The bytes at the start of the message that say where the fault is.
    prefix: usize,
    help: Option<String>,
    place: Option<Box<Place>>,
}

/// Only the faulty line is kept, and only so much of it, since a catalogue can be one line of a million characters.
#[derive(Debug)]
struct Place {
    name: String,
    /// Both from 0.
    line: usize,
    column: usize,
    excerpt: String,
    span: Range<usize>,
}

impl SourceCode for Place {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let name = self.name.clone();
        let whole = (0..self.excerpt.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(name, self.excerpt.as_bytes(), whole, self.line, self.column, 1)))
    }
}

impl Problem {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self { message: printable(message.as_ref()), prefix: 0, help: None, place: None }
    }

    /// From the message of a fault in reading TOML.
    pub fn of_toml(message: &str) -> Self {
        let (message, help) = explain_toml(message);
        if help.is_empty() { Self::new(message) } else { Self::new(message).with_help(help) }
    }

    pub fn hint(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The message, without the place that it points at.
    #[doc(hidden)]
    pub fn cause(&self) -> &str {
        &self.message[self.prefix..]
    }

    /// The name of the source that it points at, and the line there from 1.
    #[doc(hidden)]
    pub fn place(&self) -> Option<(&str, usize)> {
        self.place.as_ref().map(|place| (place.name.as_str(), place.line + 1))
    }

    /// In characters, from 0.
    #[doc(hidden)]
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    pub fn with_help(self, help: impl AsRef<str>) -> Self {
        let lines: Vec<String> = help.as_ref().lines().map(printable).collect();
        Self { help: Some(lines.join("\n")), ..self }
    }

    /// Points at the bytes of a source that are at fault. A problem that already has its place keeps it.
    pub fn at(self, source: &Source, span: Range<usize>) -> Self {
        if self.place.is_some() {
            return self;
        }
        let text = source.text.as_str();
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |newline| start + newline);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end).min(start + CONTEXT_BYTES));
        let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_start)..start];
        let after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES).min(line_end)];
        let line = text[..start].matches('\n').count();
        let column = text[line_start..start].chars().count();
        let [name, before, fault, after] = [&source.name, before, &text[start..end], after].map(printable);
        let in_line = if text.contains('\n') { format!(", line {}", line + 1) } else { String::new() };
        let message = format!("{name}{in_line}, column {}: {}", column + 1, self.message);
        let excerpt = format!("{before}{fault}{after} ");
        let span = before.len()..before.len() + fault.len().max(1);
        let span = span.start..excerpt.ceil_char_boundary(span.end);
        let prefix = message.len() - self.message.len();
        Self { message, prefix, place: Some(Box::new(Place { name, line, column, excerpt, span })), ..self }
    }

    /// Names the file when no one place in it is at fault.
    pub fn in_file(self, name: &str) -> Self {
        match self.place {
            Some(_) => self,
            None => Self { message: format!("{}: {}", printable(name), self.message), ..self },
        }
    }
}

impl Diagnostic for Problem {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.place.as_ref().map(|place| &**place as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.place.as_ref().map(|place| Box::new([LabeledSpan::underline(place.span.clone())].into_iter()) as _)
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// `what` is what it should be, such as "a saved game".
    pub fn json<T: DeserializeOwned>(&self, what: &str, help: &str) -> Result<T, Problem> {
        if self.text.bytes().filter(|byte| b",[{".contains(byte)).count() > MAX_VALUES {
            return Err(Problem::new(format!("it holds over {MAX_VALUES} values")).in_file(&self.name));
        }
        serde_json::from_str(&self.text).map_err(|error| {
            let line: usize = self.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let place = line + error.column().saturating_sub(1);
            let cause = error.to_string();
            Problem::new(format!("not {what}: {}", cause.split(" at line ").next().unwrap_or_default()))
                .with_help(help)
                .at(self, place..place + 1)
        })
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        toml::from_str(&self.text).map_err(|error| {
            let problem = Problem::of_toml(error.message());
            match error.span() {
                Some(span) => problem.at(self, span),
                None => problem.in_file(&self.name),
            }
        })
    }
}

/// Splits serde's "unknown field `x`, expected one of `a`, `b`" into the cause and a suggestion.
fn explain_toml(message: &str) -> (&str, String) {
    match message.split_once(", expected ") {
        Some((cause, known)) if cause.starts_with("unknown") => {
            let quoted = |text| str::split(text, '`').skip(1).step_by(2);
            let typed = quoted(cause).next().unwrap_or_default();
            let meant = OTHER_WORDS
                .iter()
                .find(|(word, meant)| plain(word) == plain(typed) && quoted(known).any(|own| own == *meant));
            let guess = meant.map(|(_, meant)| *meant).or_else(|| closest(typed, quoted(known)));
            let other = match quoted(known).any(|own| own == "strikes-first") {
                true => format!("a special rule goes in `rules = [\"{typed}\"]`. The keywords are {known}"),
                false => format!("expected {known}"),
            };
            (cause, guess.map_or(other, |guess| format!("did you mean `{guess}`?")))
        }
        Some((cause, wanted)) if wanted.starts_with("a nonzero") => (cause, "give a whole number of 1 or more".into()),
        Some((cause, wanted)) if cause.starts_with("invalid length") => (cause, format!("expected {wanted}")),
        Some((cause, "u8" | "i8" | "u16")) => (cause, "give a plain whole number, such as 5 for a roll of 5+".into()),
        _ if message.starts_with("wanted string or table") => {
            ("this takes a word in quotes", "a re-roll, for one, is of \"ones\" or \"failures\"".into())
        }
        // Our own messages start with the word at fault, and need no more.
        _ if message.starts_with('`') => (message, String::new()),
        _ if message.starts_with("missing field") => {
            (message, "add it; `rankfile examples` has files to start from".into())
        }
        _ => (
            message,
            "in TOML, text goes in \"quotes\", numbers and true or false do not, and a list goes in [brackets]".into(),
        ),
    }
}
