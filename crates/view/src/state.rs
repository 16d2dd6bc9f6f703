//! A game as other programs see it.

use std::collections::BTreeSet;

use rankfile_kernel::{
    Event, Side,
    board::{Mark, UnitId},
    fact::Fact,
    order::{Choice, Order, Pending},
};
use rankfile_rules::Game;
use rankfile_table::{Point, Pose};
use schemars::JsonSchema;
use serde::Serialize;

/// A millionth of an inch is far inside the tolerance, and spares readers 17.999999999999996.
fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

fn place(at: Point) -> [f64; 2] {
    at.to_array().map(tidy)
}

fn bounds(corners: Vec<Point>) -> [Point; 2] {
    [Point::min, Point::max].map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default())
}

/// What a value of a plain enum is called in JSON.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| Some(value.as_str()?.to_owned())).unwrap_or_default()
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "UnitState")]
pub struct UnitView {
    pub name: String,
    pub side: String,
    /// The middle of its front edge, in inches from the bottom left corner.
    pub at: [f64; 2],
    /// Degrees clockwise. 0 looks up the table.
    pub facing: f64,
    pub models: u16,
    pub wide: u16,
    pub wounds: u16,
    /// waiting, ready, engaged, shaken, fleeing or destroyed.
    pub status: String,
    pub flying_high: bool,
    pub lapping: usize,
    /// The unit that a character is in.
    pub with: Option<String>,
    pub spells: BTreeSet<String>,
    pub in_building: bool,
}

pub fn units(game: &Game) -> Vec<UnitView> {
    let setup = game.setup();
    let board = game.board();
    let unit = |unit: UnitId| {
        let piece = &board[unit];
        UnitView {
            name: setup.name(unit).into(),
            side: setup.side(unit).to_string(),
            at: place(piece.formation.pose.at),
            facing: tidy(piece.formation.pose.facing.0) % 360.0,
            models: piece.models(),
            wide: piece.garrison.map_or(piece.formation, |garrison| garrison.ranks).front_rank(),
            wounds: piece.wounds,
            status: word(board.shown_status(unit)),
            flying_high: board[board.host_of(unit)].has(Mark::Aloft),
            lapping: crate::pieces::lapping(game, unit).len(),
            with: piece.host.map(|(host, _)| setup.name(host).into()),
            spells: setup.effects_on(board, unit).into_iter().collect(),
            in_building: piece.garrison.is_some() && piece.is_on_table(),
        }
    };
    setup.ids().map(unit).collect()
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Told", transform = keep_the_common_fields)]
pub struct EventView {
    pub rule: String,
    pub text: String,
    pub dice: Vec<u8>,
    /// The other rules that had a part.
    pub see: Vec<String>,
    /// Its `kind`, and the facts of that kind. An event of a game from the first release has none.
    #[serde(flatten)]
    pub fact: Option<Fact>,
}

/// An optional fact is "one of these, or anything", which generators of clients would take for the whole event's type.
fn keep_the_common_fields(schema: &mut schemars::Schema) {
    if let Some(choices) = schema.remove("anyOf") {
        let any_object = serde_json::json!({ "type": "object", "additionalProperties": true });
        schema.insert("allOf".into(), serde_json::json!([{ "anyOf": [choices[0], any_object] }]));
    }
}

impl From<&Event> for EventView {
    fn from(event: &Event) -> Self {
        Self {
            rule: event.rule.to_string(),
            text: event.text.clone(),
            dice: event.dice.clone(),
            fact: event.fact.clone(),
            see: event.see.iter().map(ToString::to_string).collect(),
        }
    }
}

/// Who must decide what.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Due {
    pub side: String,
    /// If it is a question, and not the orders of a step: its kind, and the unit that it is put to.
    pub question: Option<String>,
    pub unit: Option<String>,
    pub prompt: String,
}

impl Due {
    pub fn of(game: &Game) -> Option<Self> {
        let side = game.pending().side()?.to_string();
        Some(match game.pending() {
            Pending::Answer { question, .. } => Self {
                side,
                question: serde_json::to_value(question).ok().map(|value| word(&value["question"])),
                unit: Some(game.setup().name(question.unit()).into()),
                prompt: game.prompt(question),
            },
            _ => Self {
                side,
                question: None,
                unit: None,
                prompt: format!("Your orders for {}.", game.board().step.name()),
            },
        })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct State {
    pub rules: String,
    /// Its width and depth in inches.
    pub table: [f64; 2],
    /// From 1, or 0 in deployment.
    pub turn: u8,
    pub turns: u8,
    pub step: String,
    /// Null when the game is over.
    pub pending: Option<Due>,
    /// Side a's and side b's, and who would win if the game ended now.
    pub victory_points: [f64; 2],
    pub winner: Option<String>,
    pub units: Vec<UnitView>,
    pub ignored: Vec<String>,
}

impl State {
    pub fn of(game: &Game) -> Self {
        let setup = game.setup();
        let score = game.score();
        Self {
            rules: setup.rules().name().into(),
            table: place(setup.scenario().table),
            turn: game.board().turn,
            turns: setup.last_turn(game.board()),
            step: word(game.board().step.like()),
            pending: Due::of(game),
            victory_points: score.points,
            winner: score.winner.map(|side: Side| side.to_string()),
            units: units(game),
            ignored: setup.ignored(),
        }
    }
}

/// A legal order, or the bounds of a family of them.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Legal {
    /// order, move, march, fast_march, oblique, wheel, reform, deploy, land or magic.
    pub kind: &'static str,
    pub unit: Option<String>,
    pub target: Option<String>,
    /// One that can be given as it stands: of a family, the longest move or the plainest place. Null if none is sure.
    pub order: Option<String>,
    /// The family's words, with its blanks in braces.
    pub form: Option<String>,
    /// The bounds of the first blank.
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Two opposite corners of where it may deploy, or of the box round that if it lies at an angle.
    pub zone: Option<[[f64; 2]; 2]>,
}

impl Legal {
    pub fn of(game: &Game, choice: &Choice) -> Self {
        let setup = game.setup();
        let name = |unit: UnitId| setup.name(unit).to_owned();
        let of = |kind, order: Order| Self {
            kind,
            unit: order.unit().map(name),
            target: order.target().map(name),
            order: Some(setup.write_order(order)),
            ..Self::default()
        };
        let family = |legal: Self, words: String, most: Option<f64>| Self {
            form: legal.unit.as_ref().map(|unit| format!("{unit} {words}")),
            least: most.map(|_| 0.0),
            most,
            ..legal
        };
        let placing = |verb, order| family(of(verb, order), format!("{verb} at {{x}}, {{y}} facing {{degrees}}"), None);
        let unsure = |kind, unit| Self { kind, unit: Some(name(unit)), ..Self::default() };
        match *choice {
            Choice::Order(order) => of("order", order),
            Choice::Move { unit, way, most } => family(
                of("move", Order::Move { unit, way, inches: most }),
                format!("move {} {{inches}}", way.name()),
                Some(most.0),
            ),
            Choice::March { unit, most } => {
                family(of("march", Order::March { unit, inches: most }), "march {inches}".into(), Some(most.0))
            }
            Choice::FastMarch { unit, most } => family(
                of("fast_march", Order::FastMarch { unit, inches: most }),
                "fast march {inches}".into(),
                Some(most.0),
            ),
            Choice::Wheel { unit, hand, most } => family(
                of("wheel", Order::Wheel { unit, hand, degrees: most }),
                format!("wheel {hand} {{degrees}}"),
                Some(most.0),
            ),
            Choice::Oblique { unit, most, widest } => family(
                unsure("oblique", unit),
                format!("move {{inches}} {{left or right}} {{up to {} degrees}}", widest.0),
                Some(most.0),
            ),
            Choice::Reform { unit, swift } => family(
                unsure("reform", unit),
                format!("{}reform facing {{degrees}} {{files}} wide", if swift { "swift " } else { "" }),
                None,
            ),
            Choice::Land { unit, free } => placing("land", Order::Land { unit, pose: free }),
            Choice::Deploy { unit, zone, free: Pose { at, facing } } => Self {
                zone: Some(bounds(zone.clipped_to(&setup.table())).map(place)),
                ..placing("deploy", Order::Deploy { unit, pose: Pose { at, facing } })
            },
            Choice::Magic { order, least, most } => Self {
                order: Some(setup.write_order(if least == most { order.with_dice(least) } else { order })),
                form: (least < most).then(|| format!("{} with {{dice}}", setup.write_order(order))),
                least: Some(least.into()),
                most: Some(most.into()),
                ..of("magic", order)
            },
        }
    }

    pub fn all(game: &Game) -> Vec<Self> {
        game.legal().iter().map(|choice| Self::of(game, choice)).collect()
    }
}
