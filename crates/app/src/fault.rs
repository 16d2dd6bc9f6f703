//! Why a request was not carried out. Nothing has changed when one is returned.

use rankfile_kernel::{Problem, ruleset::Refusal};
use schemars::JsonSchema;
use serde::Serialize;

/// Each has the number that HTTP gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    Bad = 400,
    Forbidden = 403,
    NotFound = 404,
    TooSlow = 408,
    /// The game has moved on.
    Stale = 409,
    TooLarge = 413,
    NotJson = 415,
    /// The rules forbid an order.
    Refused = 422,
    Failed = 500,
    Busy = 503,
    /// There is no room to save it.
    Full = 507,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fault {
    #[serde(skip)]
    pub kind: FaultKind,
    pub message: String,
    pub help: Option<String>,
    /// The id of the rule that forbids an order.
    pub rule: Option<String>,
    /// Where it is, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<FaultPlace>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FaultPlace {
    /// A file, or an argument such as `--range` or `unit A`.
    pub source: String,
    /// From 1.
    pub line: usize,
    /// The message without its place.
    pub cause: String,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: None, rule: None, place: None }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Bad, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Forbidden, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Failed, message)
    }

    pub fn busy(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Busy, message)
    }

    pub fn with_help(self, help: &str) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        let place = problem.place().map(|(source, line)| FaultPlace {
            source: source.into(),
            line,
            cause: problem.cause().into(),
        });
        Self { place: place.map(Box::new), help: problem.hint().map(String::from), ..Self::bad(problem.to_string()) }
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        fault.help.into_iter().fold(Self::new(fault.message), Self::with_help)
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self { rule: Some(refusal.rule.to_string()), ..Self::new(FaultKind::Refused, refusal.why) }
    }
}
