//! Orders as players type them: `Orcs charge Crossbows`, `Orcs wheel left 30`.

use rankfile_table::{Degrees, Hand, Inches, Point, Pose};

use super::{Order, Setup, UnitId, Way};
use crate::{
    Problem,
    words::{closest, plain},
};

const FORMS: &str = "orders look like: U charge V, V hold, V flee, U move 4, U move back 1, U march 8, U wheel left 30, \
                     U reform facing 90 6 wide, U fight, U pursue, U restrain, end charges, end movement, end turn";

const VERBS: [&str; 18] = [
    "charge",
    "redirect",
    "hold",
    "flee",
    "stand and shoot",
    "press on",
    "move",
    "march",
    "fast march",
    "wheel",
    "reform",
    "swift reform",
    "shoot",
    "fight",
    "pursue",
    "restrain",
    "overrun",
    "deploy",
];

fn unreadable(why: impl AsRef<str>) -> Problem {
    Problem::new(why).with_help(FORMS)
}

/// A distance or an angle, with or without its mark.
fn number(word: &str) -> Result<f64, Problem> {
    let digits = word.trim_end_matches("in").trim_end_matches(['"', '”', '″', '°', ',']);
    let value = digits.parse().ok().filter(|value: &f64| value.abs() <= 10_000.0);
    value.ok_or_else(|| unreadable(format!("`{word}` is not a distance or an angle")))
}

fn amount(word: &str) -> Result<f64, Problem> {
    let value = number(word)?;
    if value < 0.0 { Err(unreadable(format!("`{word}` is negative: name the direction instead"))) } else { Ok(value) }
}

impl Setup {
    pub fn read_order(&self, text: &str) -> Result<Order, Problem> {
        match plain(text) {
            end if end == plain("end charges") => return Ok(Order::EndCharges),
            end if end == plain("end movement") || end == plain("end moves") => return Ok(Order::EndMovement),
            end if end == plain("end turn") => return Ok(Order::EndTurn),
            _ => {}
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        let verb_at = |start: usize| {
            let is_here = |verb: &&str| {
                let typed = words[start..].get(..verb.split(' ').count());
                typed.is_some_and(|typed| plain(&typed.join(" ")) == plain(verb))
            };
            VERBS.into_iter().find(is_here).map(|verb| (start, verb))
        };
        // A name may itself hold a verb, as in "Hold Guard", so each place is tried.
        let mut first_problem = None;
        for (start, verb) in (1..words.len().min(40)).filter_map(verb_at) {
            let rest = &words[start + verb.split(' ').count()..];
            match self.unit_named(&words[..start].join(" ")).and_then(|unit| self.read_rest(unit, verb, rest)) {
                Ok(order) => return Ok(order),
                Err(problem) => first_problem = first_problem.or(Some(problem)),
            }
        }
        Err(first_problem.unwrap_or_else(|| unreadable(format!("`{text}` is not an order"))))
    }

    fn unit_named(&self, name: &str) -> Result<UnitId, Problem> {
        let exact = self.ids().find(|&unit| self.name(unit).eq_ignore_ascii_case(name));
        exact.or_else(|| self.ids().find(|&unit| plain(self.name(unit)) == plain(name))).ok_or_else(|| {
            let names: Vec<&str> = self.ids().map(|unit| self.name(unit)).collect();
            let help = match closest(name, names.iter().copied()) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => format!("the units are {}", names.join(", ")),
            };
            Problem::new(format!("there is no unit called `{name}`")).with_help(help)
        })
    }

    fn read_rest(&self, unit: UnitId, verb: &str, rest: &[&str]) -> Result<Order, Problem> {
        let target = || self.unit_named(&rest.join(" "));
        let lower: Vec<String> = rest.iter().map(|word| word.to_lowercase()).collect();
        let fillers = ["inch", "inches", "in", "degrees", "at", "to"];
        let words: Vec<&str> =
            lower.iter().flat_map(|word| word.split_inclusive(',')).filter(|word| !fillers.contains(word)).collect();
        let way = |word: &str| {
            Way::ALL
                .into_iter()
                .find(|way| word.trim_end_matches('s').trim_end_matches("ward") == way.name().trim_end_matches("ward"))
        };
        let misread = || unreadable(format!("cannot read `{}`", format!("{verb} {}", rest.join(" ")).trim_end()));
        let reform = |facing: Option<&str>, wide: Option<&str>| {
            let facing = facing.map(number).transpose()?.map(Degrees);
            let wide = wide.map(|wide| wide.parse().map_err(|_| misread())).transpose()?;
            Ok(Order::Reform { unit, facing, wide, swift: verb == "swift reform" })
        };
        Ok(match (verb, words.as_slice()) {
            ("charge" | "redirect", [_, ..]) => Order::Charge { unit, target: target()? },
            ("shoot", [_, ..]) => Order::Shoot { unit, target: target()? },
            ("hold", []) => Order::Hold { unit },
            ("flee", []) => Order::Flee { unit },
            ("stand and shoot", []) => Order::StandAndShoot { unit },
            ("press on", []) => Order::PressOn { unit },
            ("fight", []) => Order::Fight { unit },
            ("pursue", []) => Order::Pursue { unit },
            ("restrain", []) => Order::Restrain { unit },
            ("overrun", []) => Order::Overrun { unit },
            ("move", [inches]) => {
                let inches = number(inches)?;
                Order::Move {
                    unit,
                    way: if inches < 0.0 { Way::Back } else { Way::Forward },
                    inches: Inches(inches.abs()),
                }
            }
            ("move", [one, other]) => {
                let (way, inches) =
                    way(one).map(|way| (way, other)).or(way(other).map(|way| (way, one))).ok_or_else(misread)?;
                Order::Move { unit, way, inches: Inches(amount(inches)?) }
            }
            ("march", []) => Order::March { unit, inches: Inches::ZERO },
            ("march", [inches]) => Order::March { unit, inches: Inches(amount(inches)?) },
            ("fast march", [inches]) => Order::FastMarch { unit, inches: Inches(amount(inches)?) },
            ("wheel", [hand @ ("left" | "right"), degrees] | [degrees, hand @ ("left" | "right")]) => Order::Wheel {
                unit,
                hand: if *hand == "left" { Hand::Left } else { Hand::Right },
                degrees: Degrees(amount(degrees)?),
            },
            ("reform" | "swift reform", ["facing", facing]) => reform(Some(facing), None)?,
            ("reform" | "swift reform", [wide, "wide" | "wide,"]) => reform(None, Some(wide))?,
            (
                "reform" | "swift reform",
                ["facing", facing, wide, "wide"] | [wide, "wide" | "wide,", "facing", facing],
            ) => reform(Some(facing), Some(wide))?,
            ("deploy", [x, y, "facing", facing]) => Order::Deploy {
                unit,
                pose: Pose { at: Point::new(number(x)?, number(y)?), facing: Degrees(number(facing)?) },
            },
            _ => return Err(misread()),
        })
    }

    /// The order in words that [`Self::read_order`] reads back.
    pub fn write_order(&self, order: Order) -> String {
        let words = match order {
            Order::EndCharges => "end charges".into(),
            Order::EndMovement => "end movement".into(),
            Order::EndTurn => "end turn".into(),
            Order::Deploy { pose, .. } => format!("deploy at {}, {} facing {}", pose.at.x, pose.at.y, pose.facing.0),
            Order::Charge { target, .. } => format!("charge {}", self.name(target)),
            Order::Shoot { target, .. } => format!("shoot {}", self.name(target)),
            Order::Hold { .. } => "hold".into(),
            Order::Flee { .. } => "flee".into(),
            Order::StandAndShoot { .. } => "stand and shoot".into(),
            Order::PressOn { .. } => "press on".into(),
            Order::Move { way, inches, .. } => format!("move {} {}", way.name(), inches.0),
            Order::March { inches, .. } => format!("march {}", inches.0),
            Order::FastMarch { inches, .. } => format!("fast march {}", inches.0),
            Order::Wheel { hand, degrees, .. } => format!("wheel {hand} {}", degrees.0),
            Order::Reform { facing, wide, swift, .. } => {
                let facing = facing.map_or(String::new(), |facing| format!(" facing {}", facing.0));
                let wide = wide.map_or(String::new(), |wide| format!(" {wide} wide"));
                format!("{}reform{facing}{wide}", if swift { "swift " } else { "" })
            }
            Order::Fight { .. } => "fight".into(),
            Order::Pursue { .. } => "pursue".into(),
            Order::Restrain { .. } => "restrain".into(),
            Order::Overrun { .. } => "overrun".into(),
        };
        order.unit().map_or(words.clone(), |unit| format!("{} {words}", self.name(unit)))
    }
}
