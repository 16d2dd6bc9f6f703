//! Orders as players type them: `Orcs charge Crossbows`, `Orcs wheel left 30`.

use rankfile_table::{Degrees, Hand, Inches, Point, Pose};

use super::{Load, Order, Way};
use crate::{
    board::{Aim, Figure, UnitId},
    problem::Problem,
    words::{closest, plain},
};

const FORMS: &str = "orders look like: U charge V, V hold, V flee, U move 4, U move back 1, U march 8, U wheel left 30, \
                     U turn left, U add a rank, U reform facing 90 6 wide, U fly high, U land 30, 24 facing 0, C join U, C leave, U enter, U shoot V, U shoot V at 30, 24, \
    U shoot V guess 24, U fight, C challenge, D accept, V refuse, U attack C with 4, U pursue, U restrain, U lap round, \
    W cast S on V with 3, W dispel with 2, C use ITEM, end charges, end movement, end magic, end turn";

const VERBS: [&str; 45] = [
    "make way",
    "form up",
    "pivot",
    "engage",
    "skirmish",
    "withdraw",
    "rally",
    "wrap",
    "turn",
    "add",
    "drop",
    "fly high",
    "land",
    "lap",
    "dive",
    "breathe",
    "grapeshot",
    "join",
    "leave",
    "enter",
    "challenge",
    "accept",
    "refuse",
    "nominate",
    "attack",
    "pass",
    "charge",
    "redirect",
    "hold",
    "flee",
    "stand and shoot",
    "fire and flee",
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

pub(crate) const LOADS: [(Load, &str); 3] =
    [(Load::SingleShots, "single shots"), (Load::Grapeshot, "grapeshot"), (Load::Breath, "breath")];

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

/// The units that an order may name.
pub struct Names<'a>(pub Vec<(UnitId, &'a str)>);

impl Names<'_> {
    pub fn read_order(&self, text: &str) -> Result<Order, Problem> {
        match plain(text) {
            end if end == plain("end charges") => return Ok(Order::EndCharges),
            end if end == plain("end movement") || end == plain("end moves") => return Ok(Order::EndMovement),
            end if end == plain("end shooting") => return Ok(Order::EndShooting),
            end if end == plain("end turn") => return Ok(Order::EndTurn),
            choice if choice == plain("move first") => return Ok(Order::MoveFirst),
            choice if choice == plain("move second") => return Ok(Order::MoveSecond),
            _ => {}
        }
        let text = &text.replace(" wraparound", " wrap around");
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
            match self.figure_named(&words[..start]).and_then(|figure| self.read_rest(figure, verb, rest)) {
                Ok(order) => return Ok(order),
                Err(problem) => first_problem = first_problem.or(Some(problem)),
            }
        }
        Err(first_problem.unwrap_or_else(|| unreadable(format!("`{text}` is not an order"))))
    }

    pub fn unit_named(&self, name: &str) -> Result<UnitId, Problem> {
        let exact = self.0.iter().find(|(_, text)| text.eq_ignore_ascii_case(name));
        exact.or_else(|| self.0.iter().find(|(_, text)| plain(text) == plain(name))).map(|&(unit, _)| unit).ok_or_else(
            || {
                let names: Vec<&str> = self.0.iter().map(|&(_, name)| name).collect();
                let help = match closest(name, names.iter().copied()) {
                    Some(guess) => format!("did you mean `{guess}`?"),
                    None => format!("the units are {}", names.join(", ")),
                };
                Problem::new(format!("there is no unit called `{name}`")).with_help(help)
            },
        )
    }

    /// `Orcs`, `Orcs' champion` or `champion of Orcs`.
    pub fn figure_named(&self, words: &[&str]) -> Result<Figure, Problem> {
        let is_champion = |word: &str| plain(word) == "champion";
        self.unit_named(&words.join(" ")).map(Figure::whole).or_else(|problem| {
            let unit = match words {
                [unit @ .., last] if is_champion(last) => unit.join(" "),
                [first, "of", unit @ ..] | ["the", first, "of", unit @ ..] if is_champion(first) => unit.join(" "),
                _ => return Err(problem),
            };
            let bare = ["'s", "’s", "'", "’"].iter().find_map(|mark| unit.strip_suffix(mark));
            Ok(Figure { unit: self.unit_named(bare.unwrap_or(&unit))?, champion: true })
        })
    }

    /// `V`, and then perhaps `with grapeshot` and `at 30, 24`.
    fn read_shot(&self, unit: UnitId, verb: &str, rest: &[&str]) -> Result<Order, Problem> {
        let mut words: Vec<&str> = rest.iter().flat_map(|word| word.split_inclusive(',')).collect();
        let is = |word: &str, known: &str| word.eq_ignore_ascii_case(known);
        let mut aim = None;
        let mut guess = None;
        if let [_, .., word, inches] = words[..]
            && (is(word, "guess") || is(word, "guessing"))
        {
            guess = Some(Inches(amount(inches)?));
            words.truncate(words.len() - 2);
        }
        if let [_, .., at, x, y] = words[..]
            && is(at, "at")
            && guess.is_none()
            && number(x).is_ok()
        {
            aim = Some(Point::new(number(x)?, number(y)?));
            words.truncate(words.len() - 3);
        }
        let named = |name: &str| LOADS.into_iter().find(|(_, text)| plain(text) == plain(name)).map(|(load, _)| load);
        let mut load = named(verb).unwrap_or_default();
        if let Some((with, own)) = words
            .iter()
            .rposition(|word| is(word, "with"))
            .and_then(|with| Some((with, named(&words[with + 1..].join(" "))?)))
        {
            load = own;
            words.truncate(with);
        }
        let words: Vec<&str> = words.iter().map(|word| word.trim_end_matches(',')).collect();
        let target = self.figure_named(&words).or_else(|problem| match words[..] {
            [first, ref name @ ..] if is(first, "at") || is(first, "on") => self.figure_named(name),
            _ => Err(problem),
        });
        Ok(Order::Shoot { unit, target: target?, load, aim, guess })
    }

    fn read_rest(&self, figure: Figure, verb: &str, rest: &[&str]) -> Result<Order, Problem> {
        let unit = figure.unit;
        if figure.champion && !["challenge", "accept", "refuse", "attack"].contains(&verb) {
            return Err(unreadable("a champion takes only the orders challenge, accept, refuse and attack"));
        }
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
        // A name, and the number after it if one follows this word.
        let counted = |word: &str| {
            let rest = rest.split_last().filter(|(last, _)| plain(last) == "attack").map_or(rest, |(_, rest)| rest);
            match rest {
                [name @ .., own, count]
                    if own.eq_ignore_ascii_case(word) && count.starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    let count = count.parse().ok().filter(|&count: &u16| count > 0);
                    count.map(|count| (name, Some(count))).ok_or_else(misread)
                }
                _ => Ok((rest, None)),
            }
        };
        let leave = |inches: Option<&str>, facing: Option<&str>| {
            let inches = inches.map(amount).transpose()?;
            let facing = facing.map(number).transpose()?;
            Ok(Order::Leave { unit, facing: facing.map(Degrees), inches: inches.map(Inches) })
        };
        Ok(match (verb, words.as_slice()) {
            ("make way", []) => Order::Join { unit, target: unit, file: None },
            ("make way", ["file", file]) => {
                Order::Join { unit, target: unit, file: Some(file.parse().map_err(|_| misread())?) }
            }
            ("form up", []) => Order::Skirmish { unit, gap: Some(Inches::ZERO) },
            ("pivot", ["facing" | "face", facing]) => reform(Some(facing), None)?,
            ("join", [_, ..]) => {
                let (name, file) = counted("file")?;
                Order::Join { unit, target: self.unit_named(&name.join(" "))?, file }
            }
            ("attack", [_, ..]) => {
                let (name, attacks) = counted("with")?;
                Order::Attack(Aim { by: figure, at: self.figure_named(name)?, attacks })
            }
            ("leave", [] | ["building"] | ["the", "building"]) => leave(None, None)?,
            ("leave", [inches]) => leave(Some(inches), None)?,
            ("leave", ["facing", facing]) => leave(None, Some(facing))?,
            ("leave", [inches, "facing", facing]) => leave(Some(inches), Some(facing))?,
            ("enter", [] | ["building"] | ["the", "building"]) => Order::Enter { unit },
            ("challenge", []) => Order::Challenge(figure),
            ("accept", []) => Order::Accept(figure),
            ("refuse", []) => Order::Refuse { unit },
            ("nominate", [_, ..]) => Order::Nominate { unit, target: target()? },
            ("pass", []) => Order::Pass { unit },
            ("charge" | "redirect", [_, ..]) => Order::Charge { unit, target: target()? },
            ("shoot" | "breathe" | "grapeshot", [_, ..]) => self.read_shot(unit, verb, rest)?,
            ("dive", [_, ..]) => {
                let name = rest.strip_prefix(&["on"]).unwrap_or(rest);
                Order::Charge { unit, target: self.unit_named(&name.join(" "))? }
            }
            ("turn", ["about" | "around" | "round" | "180"]) => Order::Turn { unit, way: Way::Back },
            ("turn", [hand] | [hand, "90"] | ["90", hand]) => Order::Turn { unit, way: way(hand).ok_or_else(misread)? },
            ("add" | "drop", ["rank"] | ["a" | "one", "rank"]) => Order::Redress { unit, deeper: verb == "add" },
            ("fly high", []) => Order::FlyHigh { unit },
            ("lap" | "wrap", [] | ["round" | "around"]) => Order::Lap { unit },
            ("engage", [_, ..]) => Order::Engage { unit, target: target()? },
            ("skirmish", []) => Order::Skirmish { unit, gap: None },
            ("skirmish", [gap] | [gap, "apart"]) => Order::Skirmish { unit, gap: Some(Inches(amount(gap)?)) },
            ("withdraw" | "fire and flee", []) => Order::Withdraw { unit },
            ("rally", []) => Order::Rally { unit },
            ("move", [inches, hand @ ("left" | "right"), degrees]) => Order::Oblique {
                unit,
                inches: Inches(amount(inches)?),
                degrees: Degrees(amount(degrees)? * if *hand == "left" { -1.0 } else { 1.0 }),
            },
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
            ("reform", []) => reform(None, None)?,
            ("reform" | "swift reform", ["facing", facing]) => reform(Some(facing), None)?,
            ("reform" | "swift reform", [wide, "wide" | "wide,"]) => reform(None, Some(wide))?,
            (
                "reform" | "swift reform",
                ["facing", facing, wide, "wide"] | [wide, "wide" | "wide,", "facing", facing],
            ) => reform(Some(facing), Some(wide))?,
            ("deploy" | "land", [x, y, "facing", facing]) => {
                let pose = Pose { at: Point::new(number(x)?, number(y)?), facing: Degrees(number(facing)?) };
                if verb == "land" { Order::Land { unit, pose } } else { Order::Deploy { unit, pose } }
            }
            _ => return Err(misread()),
        })
    }
}
