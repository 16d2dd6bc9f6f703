//! A report for people, as blocks that the terminal and the browser each lay out.

use rankfile_kernel::ruleset::RuleId;
use std::fmt;

use rankfile_kernel::{
    Event, Side,
    board::{Mark, Status},
};
use rankfile_rules::Game;
use rankfile_table::Inches;
use rankfile_view::{
    report::{Entry, Section},
    state::{self, EventView},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    Line {
        text: String,
    },
    Strong {
        text: String,
    },
    Aside {
        text: String,
    },
    Heading {
        text: String,
    },
    Paragraph {
        #[serde(skip)]
        indent: &'static str,
        text: String,
    },
    /// A line, with the id of the rule that it comes from.
    Ruled {
        text: String,
        rule: String,
    },
    List {
        text: String,
        items: Vec<String>,
    },
    /// The first row is the header.
    Table {
        rows: Vec<Vec<Entry>>,
    },
    /// The chance of each number of losses.
    Losses {
        text: String,
        losses: Vec<f64>,
        svg: String,
    },
    /// The terminal leaves it out.
    Figure {
        svg: String,
    },
    /// Our own text, which is printed as it is.
    Verbatim {
        text: String,
    },
    Gap,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Page(Vec<Block>);

impl From<&str> for Page {
    fn from(text: &str) -> Self {
        Self(vec![Block::Verbatim { text: text.into() }])
    }
}

impl Page {
    pub fn blocks(&self) -> &[Block] {
        &self.0
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.push(Block::Line { text: text.as_ref().into() });
    }

    pub fn strong(&mut self, text: impl AsRef<str>) {
        self.0.push(Block::Strong { text: text.as_ref().into() });
    }

    pub fn aside(&mut self, text: impl AsRef<str>) {
        self.0.push(Block::Aside { text: text.as_ref().into() });
    }

    pub fn gap(&mut self) {
        self.0.push(Block::Gap);
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.0.push(Block::Heading { text: text.as_ref().into() });
    }

    pub fn paragraph(&mut self, indent: &'static str, text: &str) {
        self.0.push(Block::Paragraph { indent, text: text.into() });
    }

    pub fn ruled(&mut self, text: &str, rule: impl fmt::Display) {
        self.0.push(Block::Ruled { text: text.into(), rule: rule.to_string() });
    }

    /// Nothing is written for an empty list.
    pub fn list(&mut self, heading: &str, items: &[String]) {
        self.0.extend((!items.is_empty()).then(|| Block::List { text: heading.into(), items: items.into() }));
    }

    /// Says in one line which rules are only recalled, if any are. Returns their ids.
    pub fn recalled(&mut self, rules: &[RuleId]) -> Vec<String> {
        let ids: Vec<String> = rules.iter().map(RuleId::to_string).collect();
        if !ids.is_empty() {
            self.gap();
            self.aside(format!("This rests on rules that are recalled, not checked: {}.", ids.join(", ")));
        }
        ids
    }

    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        let row = |row: Vec<String>| row.into_iter().map(|text| Entry { text, heat: None }).collect();
        self.0.push(Block::Table { rows: rows.into_iter().map(row).collect() });
    }

    pub fn figure(&mut self, svg: String) {
        self.0.push(Block::Figure { svg });
    }

    /// There are none to show of a fight that never starts.
    pub fn losses(&mut self, heading: &str, side: Side, losses: &[f64]) {
        if losses.is_empty() {
            return;
        }
        let svg = rankfile_view::losses_figure(losses, heading, side);
        self.0.push(Block::Losses { text: heading.into(), losses: losses.into(), svg });
    }

    pub fn section(&mut self, Section { title, note, rows }: &Section) {
        self.heading(title);
        if !note.is_empty() {
            self.paragraph("", note);
        }
        if rows.len() > 1 { self.0.push(Block::Table { rows: rows.clone() }) } else { self.line("  None.") }
    }

    pub fn event(&mut self, event: &Event) {
        let dice: Vec<String> = event.dice.iter().map(u8::to_string).collect();
        let dice = if dice.is_empty() { String::new() } else { format!("  Dice: {}", dice.join(" ")) };
        self.ruled(&format!("  {}{dice}", event.text), &event.rule);
    }

    /// A heading for each turn, and each event beneath it.
    pub fn story<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>) {
        for event in events {
            match event.starts_turn() {
                Some(_) => self.heading(&event.text),
                None => self.event(event),
            }
        }
    }

    pub fn units(&mut self, game: &Game) {
        let setup = game.setup();
        let board = game.board();
        let header = ["Side", "Unit", "Models", "Status", "At", "Facing"].map(String::from).to_vec();
        let row = |unit| {
            let status = board.status(board.host_of(unit));
            let pose = board[unit].formation.pose;
            let place = [format!("{}, {}", Inches(pose.at.x), Inches(pose.at.y)), pose.facing.to_string()];
            let models = format!("{} of {}", board[unit].models(), setup.figures(unit).models);
            let whereabouts = match (board[unit].host, board[unit].garrison) {
                (Some((host, _)), _) => format!(", with {}", setup.name(host)),
                (_, Some(_)) if board[unit].is_on_table() => ", in a building".into(),
                _ if board[unit].has(Mark::Aloft) => ", flying high".into(),
                _ => String::new(),
            };
            let row = [
                setup.side(unit).to_string(),
                setup.name(unit).into(),
                models,
                format!("{}{whereabouts}", json!(board.shown_status(unit)).as_str().unwrap_or_default()),
            ];
            row.into_iter()
                .chain(place.into_iter().filter(|_| !matches!(status, Status::Waiting | Status::Destroyed)))
                .collect()
        };
        self.table([header].into_iter().chain(setup.ids().map(row)));
    }
}

pub fn event_json(event: &Event) -> Value {
    json!(EventView::from(event))
}

pub fn units_json(game: &Game) -> Value {
    json!(state::units(game))
}
