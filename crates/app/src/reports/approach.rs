//! What comes before a fight, as a player types it: shots, spells, a stand and shoot, and the charge.

use std::sync::Arc;

use rankfile_armies::Reader;
use rankfile_battlesystem::{self as battlesystem, Fighters};
use rankfile_kernel::{
    Problem, Side, Source,
    board::{UnitArc, UnitId},
    order::Load,
    ruleset::{Cover, Rule, RuleId},
    setup::Figures,
    words::count,
};
use rankfile_odds::approach::{self, Step};
use rankfile_rules::AnyUnit;
use rankfile_table::Inches;
use rankfile_warhammer::{
    combat::{Matchup, SideState},
    ruleset::{Keyword, Ruleset},
    shooting::{Firing, ShootingMatchup},
    unit::Unit,
};

use super::{args::FightArgs, context::QueryContext, read_inches, shoot, spell};

const MAX_STEPS: usize = 12;
const HELP: &str =
    "write it like `b shoots from 24, 16`, `b shoots from 30: UNIT` or `a casts Fireball with 3 dice against 2`";

#[derive(Clone, Copy, Default)]
struct Volley {
    range: Inches,
    moved: bool,
    cover: Option<Cover>,
    is_grapeshot: bool,
    at_chargers: bool,
}

#[derive(Clone)]
enum Deed {
    Shoot(Volley),
    Cast(spell::Attempt),
}

#[derive(Clone)]
struct Typed {
    /// As it was given, for an error to point at.
    source: Source,
    side: Side,
    deed: Deed,
    /// Who does it, if that is not the side's first unit.
    by: Option<AnyUnit>,
}

impl Typed {
    fn blame(&self, problem: Problem) -> Problem {
        problem.at(&self.source, 0..self.source.text.len())
    }
}

#[derive(Default)]
pub struct Approach {
    steps: Vec<Typed>,
    /// The side that charges, and from how far.
    charge: Option<(Side, Inches)>,
}

/// The steps, and what is to be said of them.
pub struct Laid<'a, Units> {
    pub steps: Vec<Step<'a, Units>>,
    pub assumed: Vec<String>,
    pub ignored: Vec<String>,
    pub used: Vec<RuleId>,
}

fn read_volleys(words: &str) -> Option<Vec<Deed>> {
    let (mut ranges, mut volley) = (vec![], Volley::default());
    for part in words.split(',').flat_map(|part| part.split(" and ")).map(str::trim) {
        match part.trim_start_matches("in ").trim_start_matches("after ") {
            "moved" | "moving" => volley.moved = true,
            "soft cover" => volley.cover = Some(Cover::Soft),
            "hard cover" => volley.cover = Some(Cover::Hard),
            "grapeshot" => volley.is_grapeshot = true,
            range => ranges.push(read_inches("", range).ok()?),
        }
    }
    (!ranges.is_empty()).then(|| ranges.into_iter().map(|range| Deed::Shoot(Volley { range, ..volley })).collect())
}

fn read_a_cast(words: &str) -> Option<Deed> {
    let (spell, dice) = words.rsplit_once(" with ")?;
    let (dice, against) = dice.split_once(" against ").unwrap_or((dice, "0"));
    let (against, level) = against.split_once("level").map_or((against, None), |(dice, level)| (dice, Some(level)));
    let number = |text: &str| text.split_whitespace().next()?.parse::<u8>().ok();
    let dispeller = level.map_or(Some(None), |level| number(level).filter(|&level| level <= 30).map(Some))?;
    Some(Deed::Cast(spell::Attempt {
        spell: spell.trim().into(),
        dice: number(dice)?,
        against: number(against)?,
        dispeller,
    }))
}

fn read_a_step(text: &str, context: &QueryContext, reader: &mut Reader) -> Result<Vec<Typed>, Problem> {
    let source = Source::new("--before", text);
    let (head, by) = text.split_once(':').map_or((text, None), |(head, by)| (head, Some(by.trim())));
    let head = head.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let read = || {
        let mut words = head.splitn(3, ' ');
        let (side, verb, rest) = (words.next()?, words.next()?, words.next()?);
        let deeds = match verb.trim_end_matches('s') {
            "shoot" | "fire" => read_volleys(rest.strip_prefix("from ").or(rest.strip_prefix("at "))?)?,
            "cast" => vec![read_a_cast(rest)?],
            _ => return None,
        };
        Some((Side::BOTH.into_iter().find(|own| own.to_string() == side)?, deeds))
    };
    let unread = || Problem::new("this is no shot or spell").with_help(HELP).at(&source, 0..text.len());
    let (side, deeds) = read().ok_or_else(unread)?;
    let by = by.map(|line| reader.any_unit("the unit in --before", line, &context.own_rules[side])).transpose()?;
    Ok(deeds.into_iter().map(|deed| Typed { source: source.clone(), side, deed, by: by.clone() }).collect())
}

/// The cover that a side's first unit has from the terrain that it fights in.
fn cover_of(matchup: &Matchup, side: Side, assumed: &mut Vec<String>) -> Option<Cover> {
    let (kind, unit) = (matchup.ground[side]?, &matchup.units[side]);
    let terrain = matchup.rules.terrain(kind)?;
    let (cover, name) = (terrain.cover?, unit.name());
    let is_an_obstacle = cover == Cover::Hard || terrain.defended.is_some();
    let why_not = match () {
        () if matchup.charger == Some(side) => Some("are shot at before they get there"),
        () if is_an_obstacle && unit.has(Keyword::LargeTarget) => Some("are a Large Target"),
        () => None,
    };
    assumed.push(match why_not {
        Some(why) => format!("{name} have no cover from the {kind}, since they {why}."),
        None => format!("{name} have cover from the {kind} against shots."),
    });
    why_not.is_none().then_some(cover)
}

impl Approach {
    pub fn read(args: &FightArgs, context: &QueryContext, reader: &mut Reader) -> Result<Self, Problem> {
        let mut steps = vec![];
        for text in args.before.iter().take(MAX_STEPS + 1) {
            steps.extend(read_a_step(text, context, reader)?);
        }
        if steps.len() > MAX_STEPS {
            return Err(Problem::new(format!("at most {MAX_STEPS} shots and spells can come before a fight")));
        }
        let needs = |flag: &str, other: &str| Problem::new(format!("{flag} needs {other}"));
        let charge = args.distance.as_ref().map(|text| {
            Ok::<_, Problem>((
                args.charger().ok_or_else(|| needs("--distance", "a --charger"))?,
                read_inches("--distance", text)?,
            ))
        });
        let charge = charge.transpose()?;
        if args.stand_and_shoot {
            let (charger, range) = charge.ok_or_else(|| needs("--stand-and-shoot", "the --distance of the charge"))?;
            if args.arc() != UnitArc::Front {
                let problem = Problem::new("a unit stands and shoots only at a charge to its front");
                return Err(problem.with_help("for one that can see all round, give the shot with --before"));
            }
            let deed = Deed::Shoot(Volley { range, at_chargers: true, ..Volley::default() });
            steps.push(Typed {
                source: Source::new("the command", "--stand-and-shoot"),
                side: charger.other(),
                deed,
                by: None,
            });
        }
        Ok(Self { steps, charge })
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.charge.is_none()
    }

    /// With no steps yet. `has_allies` is whether either side has more than one unit.
    fn lay<'a, Units>(&self, has_allies: bool) -> Laid<'a, Units> {
        let sentences = [
            (
                !self.steps.is_empty(),
                "Each shot or spell is tested for by itself. A unit that flees from one is beaten.",
            ),
            (self.charge.is_some(), "The charged unit does not flee. A charge that fails is not tried again."),
            (
                has_allies,
                "Shots and spells fall on a side's first unit. If that does not get to the fight, there is none.",
            ),
        ];
        let assumed = sentences.into_iter().filter(|sentence| sentence.0).map(|sentence| sentence.1.into()).collect();
        Laid { steps: vec![], assumed, ignored: vec![], used: vec![] }
    }

    fn text_of_the_charge(&self, names: [&str; 2]) -> Option<(String, Side, Inches)> {
        self.charge.map(|(side, distance)| (format!("{} charge from {distance}", names[side]), side, distance))
    }

    pub fn of_warhammer<'a>(
        &self,
        matchup: &'a Matchup,
        (rules, units): (&Arc<Ruleset>, [&Arc<Unit>; 2]),
        context: &QueryContext,
    ) -> Result<Laid<'a, SideState>, Problem> {
        let mut laid = self.lay(!matchup.allies.is_empty());
        for typed in &self.steps {
            let (target, other) = (typed.side.other(), typed.by.as_ref().and_then(AnyUnit::regiment));
            let pair = [other.unwrap_or(units[typed.side]), units[target]].map(Arc::clone);
            if let Some(unit) = other.map(|unit| unit.combined_unit(UnitId(0))) {
                laid.ignored.extend(unit.ignored());
                laid.assumed.extend(unit.assumed());
            }
            let step = match &typed.deed {
                Deed::Cast(attempt) => attempt.step(matchup, pair, target, other.is_none(), context, &mut laid),
                Deed::Shoot(volley) => {
                    let text = volley.text(pair.each_ref().map(|unit| unit.name()));
                    let mut shooting = ShootingMatchup::new(rules.clone(), pair, volley.range)?;
                    let load = if volley.is_grapeshot { Load::Grapeshot } else { Load::Usual };
                    let at_chargers = volley.at_chargers.then_some(false);
                    shooting.firing = Firing { load, moved: volley.moved, at_chargers, ..Firing::default() };
                    let cover = volley.cover.or_else(|| cover_of(matchup, target, &mut laid.assumed));
                    (shooting.cover, shooting.backing) = (cover, matchup.backing[target]);
                    shoot::tell_of_a_step(&shooting, &mut laid);
                    let step = approach::warhammer::shot(matchup, text, shooting, target, other.is_none());
                    step.map_err(|refusal| Problem::new(refusal.to_string()))
                }
            };
            laid.steps.push(step.map_err(|problem| typed.blame(problem))?);
        }
        if let Some((text, side, distance)) = self.text_of_the_charge(units.map(|unit| unit.name())) {
            laid.steps.push(approach::warhammer::charge(matchup, text, side, distance));
            laid.used.push(rules.id(Rule::ChargeRange));
        }
        Ok(laid)
    }

    pub fn of_battlesystem<'a>(&'a self, matchup: &'a battlesystem::Matchup) -> Result<Laid<'a, Fighters>, Problem> {
        let (mut laid, rules) = (self.lay(!matchup.allies.is_empty()), matchup.rules);
        laid.assumed.iter_mut().for_each(|sentence| *sentence = sentence.replace("flees from", "routs from"));
        for typed in &self.steps {
            let Deed::Shoot(volley @ Volley { is_grapeshot: false, .. }) = typed.deed else {
                return Err(typed.blame(Problem::new("in Battlesystem only missiles can come before a melee")));
            };
            let other = typed.by.as_ref().and_then(AnyUnit::band).map(|unit| &**unit);
            let (shooters, target) = (other.unwrap_or(matchup.units[typed.side]), matchup.units[typed.side.other()]);
            let reach = shooters.check_the_range(rules, volley.range, volley.moved);
            let reach = reach.map_err(|refusal| typed.blame(Problem::new(refusal.to_string())))?;
            let roll = move |left: u16| {
                let models = if other.is_some() { shooters.figures().models } else { shooters.figures_with(left) };
                let shape = Figures { models, ..shooters.figures() }.formation();
                let figures = shooters.shooters(rules, &shape, shape.front_rank());
                shooters.volley(rules, figures, reach, target, volley.cover, target.figures().gap > Inches::ZERO)
            };
            laid.ignored.extend(super::battlesystem::ignored(other.as_slice()));
            laid.used.extend(shooters.gear_rules(true));
            let text = volley.text([shooters.name(), target.name()]);
            laid.steps.push(approach::battlesystem::shot(matchup, text, roll, typed.side.other()));
        }
        if let Some((text, side, distance)) = self.text_of_the_charge(matchup.units.map(battlesystem::Unit::name)) {
            laid.steps.push(approach::battlesystem::charge(matchup, text, side, distance));
            laid.used.extend([Rule::ChargeRange, Rule::ChargeCheck].map(|rule| rules.id(rule)));
        }
        Ok(laid)
    }
}

impl Volley {
    fn text(&self, [shooters, target]: [&str; 2]) -> String {
        format!(
            "{shooters} {} at {target} from {}",
            if self.at_chargers { "stand and shoot" } else { "shoot" },
            self.range
        )
    }
}

impl spell::Attempt {
    pub(super) fn text(&self, caster: &str, spell: &str, noun: &str) -> String {
        let against = if self.against > 0 { format!(" against {}", self.against) } else { String::new() };
        let spent = if noun == "card" { count(self.dice, noun) } else { format!("{} dice", self.dice) };
        format!("{caster} casts {spell} with {spent}{against}")
    }
}
