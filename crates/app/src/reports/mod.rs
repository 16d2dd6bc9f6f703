//! One file for each question that the terminal and the browser both ask. Each is answered with a [`Report`].

pub mod advice;
mod approach;
pub mod args;
mod battlesystem;
pub mod best_buy;
pub mod charge;
pub mod check;
pub mod compare;
mod context;
pub mod fight;
pub mod figures;
mod matchup;
pub mod odds;
pub mod outlook;
pub mod page;
pub mod rules;
pub mod sections;
pub mod shoot;
pub mod spell;
pub mod sweep;
pub mod units;

use rankfile_kernel::{Problem, Source};
use rankfile_table::Inches;
use serde::Serialize;
use serde_json::{Value, json};

pub use self::context::{Progress, QueryContext};
use self::page::Page;

const REFUSED: u8 = 1;

/// What a command has to say, to people and to programs.
pub struct Report<T = Value> {
    pub page: Page,
    pub json: T,
    /// The program's exit code.
    pub status: u8,
    /// There if a drawing was asked for.
    pub svg: Option<String>,
}

impl<T: Serialize> Report<T> {
    pub fn new(page: Page, json: T) -> Self {
        Self { page, json, status: 0, svg: None }
    }

    pub fn refused_if(self, is_refused: bool) -> Self {
        Self { status: if is_refused { REFUSED } else { self.status }, ..self }
    }

    pub fn untyped(self) -> Report {
        Report { page: self.page, json: json!(self.json), status: self.status, svg: self.svg }
    }
}

impl Report {
    pub fn plain(text: &str) -> Self {
        Self::new(Page::from(text), json!({ "text": text }))
    }
}

fn read_inches(flag: &str, text: &str) -> Result<Inches, Problem> {
    let inches =
        text.trim().trim_end_matches("ches").trim_end_matches("in").trim_end_matches(['"', '”', ' ']).parse().ok();
    inches.filter(|inches: &f64| inches.is_finite() && *inches >= 0.0).map(Inches).ok_or_else(|| {
        let problem =
            Problem::new("a distance is a number of inches, 0 or more").with_help(format!("write it like {flag} 11.5"));
        problem.at(&Source::new(flag, text), 0..text.len())
    })
}

/// Adds the fields of one JSON object to another.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
    object
}
