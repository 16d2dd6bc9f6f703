//! What `odds`, `fight` and `sweep` all read from their arguments.

use std::sync::Arc;

use rankfile_armies::Reader;
use rankfile_battlesystem::{Ally, Ruleset as BattlesystemRules, Unit as BattlesystemUnit};
use rankfile_dice::{Cup, NotAFace};
use rankfile_kernel::{
    Problem, Side, Source,
    board::UnitArc,
    combat::{Fight, Fought, UnitsOf, meeting::MAX_ALLIES},
    order::Order,
    ruleset::{Refusal, RuleId, TerrainKind},
    words::plain,
};
use rankfile_odds::{
    Budget, Odds, Question, Watcher,
    approach::{self, StepOdds},
    battlesystem, general,
};
use rankfile_rules::{AnyUnit, GameRules, Ruleset};
use rankfile_warhammer::{
    combat::Matchup,
    ruleset::Ruleset as WarhammerRules,
    unit::{Backing, Unit},
};

use super::{
    approach::{Approach, Laid},
    args::FightArgs,
    context::QueryContext,
    figures::Notes,
    page::Page,
};

/// For an engagement with a spell in it, unless a number is asked for. Each casts the spell on a table.
const SPELL_TRIALS: u64 = 40_000;
const MAX_SPELL_TRIALS: u64 = 10_000_000;

/// The units of a fight, and how they meet.
pub struct FightQuery<'a> {
    args: FightArgs,
    context: &'a QueryContext,
    /// For each unit: its side, and the face of the enemy that it fights. The two first units come first.
    places: Vec<(Side, UnitArc)>,
    units: Units,
    approach: Approach,
}

enum Units {
    /// With orders that are known to be legal.
    Warhammer(Arc<WarhammerRules>, Vec<Arc<Unit>>, Vec<Order>),
    Battlesystem(Arc<BattlesystemRules>, Vec<Arc<BattlesystemUnit>>),
}

pub enum Contest<'a> {
    Warhammer(Box<Matchup<'a>>),
    Battlesystem(battlesystem::Matchup<'a>),
}

/// What was assumed and ignored, and the rules that had a part.
#[derive(Default)]
pub struct SmallPrint {
    pub assumed: Vec<String>,
    pub ignored: Vec<String>,
    pub used: Vec<RuleId>,
}

impl SmallPrint {
    /// Adds what it does not say already.
    pub fn add(&mut self, more: Self) {
        for (own, more) in [(&mut self.assumed, more.assumed), (&mut self.ignored, more.ignored)] {
            more.into_iter().for_each(|sentence| own.extend((!own.contains(&sentence)).then_some(sentence)));
        }
        self.used.extend(more.used);
    }

    /// Ends a report with it, and returns the same for its JSON.
    pub fn tell(self, page: &mut Page, rules: &Ruleset) -> Notes {
        Notes::tell(page, rules, self.assumed, self.ignored, self.used)
    }
}

pub struct Answer {
    pub odds: Odds,
    /// Empty if nothing comes before the fight.
    pub steps: Vec<StepOdds>,
    pub small_print: SmallPrint,
}

fn refused(refusal: Refusal) -> Problem {
    Problem::new(refusal.to_string())
}

/// An ally is written as `flank: UNIT`.
fn read_an_ally<'t>(flag: &str, text: &'t str) -> Result<(UnitArc, &'t str), Problem> {
    let arcs = [UnitArc::Front, UnitArc::Flank, UnitArc::Rear];
    let read = |(arc, line): (&str, &'t str)| {
        Some((arcs.into_iter().find(|own| own.to_string() == arc.trim().to_lowercase())?, line.trim()))
    };
    text.split_once(':').and_then(read).ok_or_else(|| {
        let problem = Problem::new("an ally starts with the side of the enemy that it fights: front, flank or rear");
        problem.with_help(format!("write it like {flag} \"flank: UNIT\"")).at(&Source::new(flag, text), 0..text.len())
    })
}

/// Gives a name that stands in several units a mark for each: its side, and its number if that is not enough.
/// `names` are those in each unit.
fn told_apart(name: &str, unit: usize, places: &[(Side, UnitArc)], names: &[Vec<String>]) -> String {
    let holders: Vec<usize> = (0..names.len()).filter(|&other| names[other].contains(&plain(name))).collect();
    let side = places[unit].0;
    let of_its_side: Vec<usize> = holders.iter().copied().filter(|&other| places[other].0 == side).collect();
    match of_its_side.iter().position(|&other| other == unit) {
        _ if holders.len() < 2 => name.into(),
        Some(place) if of_its_side.len() > 1 => format!("{name} ({side}{})", place + 1),
        _ => format!("{name} ({side})"),
    }
}

impl Units {
    fn of_battlesystem(
        args: &FightArgs,
        rules: &Arc<BattlesystemRules>,
        units: &[AnyUnit],
        places: &[(Side, UnitArc)],
    ) -> Result<Self, Problem> {
        let names: Vec<Vec<String>> = units.iter().map(|unit| vec![plain(unit.name())]).collect();
        let rename = |(number, unit): (usize, &Arc<BattlesystemUnit>)| {
            unit.renamed(told_apart(unit.name(), number, places, &names)).into()
        };
        let units = units.iter().filter_map(AnyUnit::band).enumerate().map(rename).collect();
        let grounds = || [args.a_in, args.b_in].into_iter().flatten();
        if let Some(ground) = grounds().find(|&ground| rules.terrain(ground).is_none_or(|ground| ground.impassable)) {
            return Err(Problem::new(format!("under {} rules no unit stands in {ground}", rules.name())));
        }
        let is_flat = |&ground: &TerrainKind| rules.terrain(ground).is_some_and(|ground| !ground.high_ground);
        if let Some(ground) = grounds().find(is_flat) {
            let problem = Problem::new(format!("under {} rules the {ground} changes nothing in melee", rules.name()));
            return Err(problem.with_help("leave it out"));
        }
        Ok(Self::Battlesystem(rules.clone(), units))
    }

    fn of_warhammer(
        rules: &Arc<WarhammerRules>,
        units: &[AnyUnit],
        places: &[(Side, UnitArc)],
    ) -> Result<Self, Problem> {
        let units = || units.iter().filter_map(AnyUnit::regiment);
        let names_in = |unit: &Arc<Unit>| {
            std::iter::once(unit)
                .chain(unit.guests().iter().map(|guest| &guest.1))
                .map(|regiment| plain(regiment.name()))
                .collect()
        };
        let names: Vec<Vec<String>> = units().map(names_in).collect();
        if let Some(name) = names
            .iter()
            .find_map(|each| each.iter().find(|&name| each.iter().filter(|&other| other == name).count() > 1))
        {
            return Err(Problem::new(format!("two in one unit are both called `{name}`"))
                .with_help("give each a name of his own"));
        }
        let rename =
            |(number, unit): (usize, &Arc<Unit>)| unit.renamed(&|name| told_apart(name, number, places, &names)).into();
        Ok(Self::Warhammer(rules.clone(), units().enumerate().map(rename).collect(), vec![]))
    }
}

impl<'a> FightQuery<'a> {
    pub fn read(args: &FightArgs, context: &'a QueryContext) -> Result<Self, Problem> {
        Self::read_with(args.clone(), context, &mut context.reader())
    }

    /// A reader that is shared opens each file once.
    pub fn read_with(args: FightArgs, context: &'a QueryContext, reader: &mut Reader) -> Result<Self, Problem> {
        let (mut places, mut units) = (vec![], vec![]);
        for (side, line) in Side::BOTH.into_iter().zip(args.spells.on(&args.a, &args.b)) {
            places.push((side, args.arc()));
            units.push(reader.any_unit(["unit A", "unit B"][side], &line, &context.own_rules[side])?);
        }
        for (side, flag, allies) in [(Side::A, "--a-ally", &args.a_ally), (Side::B, "--b-ally", &args.b_ally)] {
            if allies.len() > MAX_ALLIES {
                return Err(Problem::new(format!(
                    "a side has at most {MAX_ALLIES} allies, and {flag} gives {}",
                    allies.len()
                )));
            }
            for text in allies {
                let (arc, line) = read_an_ally(flag, text)?;
                places.push((side, arc));
                units.push(reader.any_unit(flag, line, &context.own_rules[side])?);
            }
        }
        let units = match context.rules.of_its_game() {
            GameRules::Warhammer(rules) => Units::of_warhammer(rules, &units, &places),
            GameRules::Battlesystem(rules) => Units::of_battlesystem(&args, rules, &units, &places),
        }?;
        let approach = Approach::read(&args, context, reader)?;
        let mut query = Self { args, context, places, units, approach };
        let read = query.check_the_terms()?;
        if let Units::Warhammer(.., orders) = &mut query.units {
            *orders = read;
        }
        query.args.check_the_game(&context.rules).map(|()| query)
    }

    /// Returns its orders.
    fn check_the_terms(&self) -> Result<Vec<Order>, Problem> {
        let mut orders = vec![];
        match self.contest() {
            Contest::Battlesystem(matchup) => matchup.check_the_charge().map_err(refused)?,
            Contest::Warhammer(mut matchup) => {
                matchup.check_the_ground().map_err(refused)?;
                for text in &self.args.orders {
                    let at = |problem: Problem| problem.at(&Source::new("--order", text), 0..text.len());
                    if !matchup.choose_a_use(text).map_err(at)? {
                        orders.push(matchup.read_order(text).map_err(at)?);
                    }
                }
                matchup.choose(&orders).map_err(refused)?;
            }
        }
        Ok(orders)
    }

    pub fn rules(&self) -> &Ruleset {
        &self.context.rules
    }

    pub fn contest(&self) -> Contest<'_> {
        let args = &self.args;
        let &FightArgs { a_general, b_general, a_battle_standard, b_battle_standard, a_in, b_in, .. } = args;
        match &self.units {
            Units::Warhammer(rules, units, orders) => {
                let mut matchup = Matchup::new(rules, [&units[0], &units[1]]);
                (matchup.charger, matchup.arc, matchup.ground) = (args.charger(), args.arc(), [a_in, b_in]);
                matchup.backing = [(a_general, a_battle_standard), (b_general, b_battle_standard)]
                    .map(|(general, battle_standard)| Backing { general, battle_standard, borrowed: None });
                matchup.lapping = [args.a_lapping, args.b_lapping];
                self.places
                    .iter()
                    .zip(units)
                    .skip(2)
                    .for_each(|(&(side, arc), unit)| matchup.add_an_ally(side, arc, unit));
                args.orders.iter().for_each(|text| _ = matchup.choose_a_use(text));
                _ = matchup.choose(orders);
                Contest::Warhammer(matchup.into())
            }
            Units::Battlesystem(rules, units) => {
                let mut matchup = battlesystem::Matchup::new(rules, [&units[0], &units[1]]);
                (matchup.charger, matchup.arc, matchup.charisma) =
                    (args.charger(), args.arc(), [args.a_charisma, args.b_charisma]);
                matchup.is_uphill = [a_in, b_in].map(|ground| {
                    ground.and_then(|ground| rules.terrain(ground)).is_some_and(|ground| ground.high_ground)
                });
                [matchup.opening[0].is_shaken, matchup.opening[1].is_shaken] = [args.a_shaken, args.b_shaken];
                matchup.allies = self
                    .places
                    .iter()
                    .zip(units)
                    .skip(2)
                    .map(|(&(side, arc), unit)| Ally { side, arc, unit })
                    .collect();
                Contest::Battlesystem(matchup)
            }
        }
    }

    /// By its place among all the units.
    fn unit(&self, number: usize) -> AnyUnit {
        match &self.units {
            Units::Warhammer(_, units, _) => AnyUnit::Warhammer(units[number].clone()),
            Units::Battlesystem(_, units) => AnyUnit::Battlesystem(units[number].clone()),
        }
    }

    pub fn first_unit(&self, side: Side) -> AnyUnit {
        self.unit(side as usize)
    }

    pub fn units_of(&self, side: Side) -> Vec<AnyUnit> {
        (0..self.places.len()).filter(|&number| self.places[number].0 == side).map(|number| self.unit(number)).collect()
    }

    /// Of the two sides.
    pub fn names(&self) -> [String; 2] {
        Side::BOTH.map(|side| match &self.units_of(side)[..] {
            [first, second] => format!("{} and {}", first.name(), second.name()),
            [first, _, _, ..] => format!("{} and allies", first.name()),
            _ => self.first_unit(side).name().into(),
        })
    }

    pub fn title(&self) -> String {
        let (charger, arc) = (self.args.charger(), self.args.arc());
        let first = charger.unwrap_or(Side::A);
        let place = if arc == UnitArc::Front { String::new() } else { format!(" in the {arc}") };
        let ally = |(number, &(side, arc)): (usize, &(Side, UnitArc))| {
            format!(", with {} on the {arc} of {}", self.unit(number).name(), self.first_unit(side.other()).name())
        };
        format!(
            "{} {} {}{place}{}, under {} rules",
            self.first_unit(first).name(),
            if charger.is_some() { "charge" } else { "fight" },
            self.first_unit(first.other()).name(),
            self.places.iter().enumerate().skip(2).map(ally).collect::<String>(),
            self.context.rules.name()
        )
    }

    /// What its arguments ask. The chance of holding is listed for a whole game, if that costs little.
    pub fn question(&self) -> Question {
        let &FightArgs { rounds, simulate, exact, .. } = &self.args;
        let budget = if exact { Budget::THOROUGH } else { Budget::QUICK };
        Question { rounds, listed: [2, Question::WHOLE_GAME], simulate, seed: self.context.seed, budget }
    }

    /// Exact unless a simulation is asked for, or the fight is too large.
    pub fn answer(&self, question: &Question, watcher: &dyn Watcher) -> Result<Answer, Problem> {
        let alone = |odds| Answer { odds, steps: vec![], small_print: SmallPrint::default() };
        let mut answer = match (self.contest(), &self.units) {
            (Contest::Warhammer(matchup), Units::Warhammer(rules, units, _)) if !self.approach.is_empty() => {
                let laid = self.approach.of_warhammer(&matchup, (rules, [&units[0], &units[1]]), self.context)?;
                engage(&*matchup, laid, Question { rounds: matchup.max_rounds(question.rounds), ..*question }, watcher)?
            }
            (Contest::Warhammer(matchup), _) => alone(rankfile_odds::answer(&matchup, question, watcher)),
            (Contest::Battlesystem(matchup), _) if self.approach.is_empty() => {
                alone(battlesystem::answer(&matchup, question, watcher))
            }
            (Contest::Battlesystem(matchup), _) => {
                engage(&matchup, self.approach.of_battlesystem(&matchup)?, *question, watcher)?
            }
        };
        let of_the_approach = std::mem::replace(&mut answer.small_print, self.small_print());
        answer.small_print.add(of_the_approach);
        Ok(answer)
    }

    pub fn roll(&self, cup: Cup) -> Result<Fought, NotAFace> {
        match self.contest() {
            Contest::Warhammer(matchup) => Ok(matchup.roll(cup, self.args.rounds)),
            Contest::Battlesystem(matchup) => matchup.roll(cup, self.args.rounds),
        }
    }

    /// Of the fight itself.
    pub fn small_print(&self) -> SmallPrint {
        match self.contest() {
            Contest::Warhammer(matchup) => {
                SmallPrint { assumed: matchup.assumed(), ignored: matchup.ignored(), used: matchup.rules_used() }
            }
            Contest::Battlesystem(matchup) => SmallPrint {
                assumed: super::battlesystem::assumed(&matchup, &self.args),
                ignored: super::battlesystem::ignored(
                    &Side::BOTH.into_iter().flat_map(|side| matchup.side(side)).collect::<Vec<_>>(),
                ),
                used: matchup.rules_used(),
            },
        }
    }

    pub fn draw(&self, answer: &Answer, rolled: Option<[u16; 2]>) -> Option<String> {
        let names = self.names();
        let draw = || {
            rankfile_view::odds_chart(
                &answer.odds,
                [&names[0], &names[1]],
                &self.title(),
                rolled,
                &answer.small_print.ignored,
            )
        };
        self.context.draws.then(draw)
    }
}

/// The odds of a fight that some steps come before.
fn engage<F: Fight>(
    fight: &F,
    laid: Laid<UnitsOf<F>>,
    question: Question,
    watcher: &dyn Watcher,
) -> Result<Answer, Problem> {
    let Laid { steps, assumed, ignored, used } = laid;
    let trials = question.simulate.unwrap_or(SPELL_TRIALS.min(question.budget.trials));
    if trials > MAX_SPELL_TRIALS && steps.iter().any(|step| step.is_sampled) {
        return Err(Problem::new(format!(
            "a fight with a spell before it is simulated at most {MAX_SPELL_TRIALS} times"
        )));
    }
    let (opening, steps) = approach::follow(fight, steps, trials, question.seed);
    let odds = general::answer(fight, &opening, &question, watcher);
    Ok(Answer { odds, steps, small_print: SmallPrint { assumed, ignored, used } })
}
