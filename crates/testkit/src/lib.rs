//! What the tests of every crate share: units from a few words, and positions to play.

mod abilities;
mod random;

pub use abilities::{HOOKS, HOOKS_OF_A_FIGHT, with_random_abilities};

use rankfile_armies::Reader;
use rankfile_kernel::combat::Fight;
use rankfile_kernel::{
    Event, Side, Source,
    board::{Scenario, Status, Terrain, UnitArc, UnitId, UnitState},
    ruleset::Refusal,
};
use rankfile_odds::{Budget, Odds, Question, ShotOdds, general};
use rankfile_rules::{AnyUnit, Army, Game, Record, Ruleset, Setup};
use rankfile_table::{Degrees, Inches, Point, Pose};
use rankfile_warhammer::{combat::Matchup, shooting::ShootingMatchup};
use std::sync::Arc;

pub use self::random::*;

pub const MAN: &str = "M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7";
pub const HORSE: &str = "mount (M8 WS3 S3 T3 W1 I3 A1)";
pub const MACHINE: &str = "war machine, 3 crew, machine (T7)";
pub const MM: f64 = 1.0 / 25.4;

#[track_caller]
pub fn near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}

/// A plain man's line, with any characteristics among the clauses in place of his own.
pub fn line(name: &str, clauses: &str) -> String {
    let stat = |word: &str| word.trim_end_matches(|c: char| !c.is_alphabetic()).split('(').next().unwrap().to_owned();
    let brackets = [
        "mount (",
        "beasts (",
        "machine (",
        "with (",
        "rider (",
        "handler (",
        "handlers (",
        "champion (",
        "among (",
        "howdah (",
        "team (",
    ];
    let outside = brackets.iter().fold(clauses, |clauses, part| clauses.split(part).next().unwrap());
    let given: Vec<String> = outside.split([' ', ',']).map(stat).collect();
    let kept: Vec<&str> = MAN.split(' ').filter(|word| !given.contains(&stat(word))).collect();
    format!("{name}, {}, {clauses}", kept.join(" "))
}

/// A built-in ruleset by its name, with any changes to its options, each after "; ".
pub fn ruleset(rules: &str) -> Arc<Ruleset> {
    let Some((name, options)) = rules.split_once("; ") else { return Ruleset::built_in(rules).unwrap() };
    let house = Source::new("house", format!("[options]\n{}", options.replace("; ", "\n")));
    Ruleset::built_in(name).unwrap().with_house_rules(house).unwrap()
}

/// Runs something on a matchup. `how` may name the charger ("a" or "b") and the arc, and then orders, each after "; ".
pub fn with_matchup<T>(rules: &str, a: &str, b: &str, how: &str, run: impl FnOnce(&Matchup) -> T) -> T {
    let rules = ruleset(rules);
    let mut reader = Reader::new(rules.clone());
    let units = [reader.unit("a", &line("Reds", a)).unwrap(), reader.unit("b", &line("Blues", b)).unwrap()];
    let has = |word| how.split(';').next().unwrap().split(' ').any(|text| text == word);
    let charger = has("a").then_some(Side::A).or(has("b").then_some(Side::B));
    let arc = has("flank").then_some(UnitArc::Flank).or(has("rear").then_some(UnitArc::Rear)).unwrap_or(UnitArc::Front);
    let mut matchup = Matchup::new(rules.warhammer().unwrap(), [&units[0], &units[1]]);
    (matchup.charger, matchup.arc) = (charger, arc);
    let orders: Vec<_> = how.split("; ").skip(1).filter(|order| !matchup.choose_a_use(order).unwrap()).collect();
    let orders: Vec<_> = orders.into_iter().map(|order| matchup.read_order(order).unwrap()).collect();
    matchup.choose(&orders).unwrap();
    run(&matchup)
}

pub fn odds(rules: &str, a: &str, b: &str, how: &str) -> Odds {
    with_matchup(rules, a, b, how, |matchup| rankfile_odds::exact(matchup, None).unwrap())
}

/// The same, with the second unit in or behind some terrain.
pub fn odds_in(terrain: &str, rules: &str, a: &str, b: &str, how: &str) -> Odds {
    with_matchup(rules, a, b, how, |matchup| {
        let mut matchup = matchup.clone();
        matchup.ground[Side::B] = Some(terrain.to_owned().try_into().unwrap());
        matchup.check_the_ground().unwrap();
        rankfile_odds::exact(&matchup, None).unwrap()
    })
}

/// By the general solver, even where there is a faster path.
pub fn weighed_generally<F: Fight>(fight: &F, rounds: Option<u32>) -> Odds {
    let question = Question { listed: [3; 2], ..Question::new(rounds, Budget::THOROUGH) };
    general::weigh(fight, &general::Opening::of(fight), &question).unwrap()
}

pub fn mean(losses: &[f64]) -> f64 {
    losses.iter().zip(0..).map(|(chance, wounds)| chance * f64::from(wounds)).sum()
}

/// The odds of shooting at short range.
pub fn shot(rules: &str, a: &str, b: &str) -> ShotOdds {
    rankfile_odds::shoot(&shooting_matchup(rules, a, b, 6.0), None).unwrap()
}

/// Two units face to face, for the odds of shooting.
pub fn shooting_matchup(rules: &str, a: &str, b: &str, range: f64) -> ShootingMatchup {
    let rules = ruleset(rules);
    let units = [("Reds", a), ("Blues", b)]
        .map(|(name, clauses)| Reader::new(rules.clone()).unit(name, &line(name, clauses)).unwrap());
    ShootingMatchup::new(rules.warhammer().unwrap().clone(), units, Inches(range)).unwrap()
}

/// A position that has been played. Units are (side, name, clauses, x, y, facing), side a's first.
pub struct Table {
    pub game: Game,
    pub record: Record,
    pub refused: Option<Refusal>,
}

pub type Placed<'a> = (Side, &'a str, &'a str, f64, f64, f64);

/// A standard table with rectangles of terrain, each given by two opposite corners.
pub fn ground(pieces: &[(&str, [f64; 4])]) -> Scenario {
    let piece = |&(kind, [left, low, right, high]): &(&str, [f64; 4])| {
        let corners = [[left, low], [right, low], [right, high], [left, high]].map(Point::from).to_vec();
        Terrain::new(kind.to_owned().try_into().unwrap(), corners.try_into().unwrap())
    };
    Scenario { terrain: pieces.iter().map(piece).collect(), ..Scenario::default() }
}

/// A unit's clauses with a character in it.
pub fn led(unit: &str, name: &str, hero: &str) -> String {
    format!("{unit}, with ({})", line(name, hero))
}

pub fn play(rules: &str, units: &[Placed], dice: &[u8], orders: &[&str]) -> Table {
    play_on(Scenario::default(), rules, units, dice, orders)
}

pub fn armies<'a>(rules: &Arc<Ruleset>, units: impl Iterator<Item = (Side, &'a str, &'a str)>) -> [Army; 2] {
    let mut armies = Side::BOTH.map(|side| Army::new(side.to_string(), vec![]));
    for (side, name, clauses) in units {
        let mut reader = Reader::new(rules.clone());
        armies[side].units.push(match rules.is_battlesystem() {
            true => AnyUnit::Battlesystem(reader.band(name, &format!("{name}, {clauses}")).unwrap()),
            false => reader.unit(name, &line(name, clauses)).unwrap().into(),
        });
    }
    armies
}

pub fn play_on(scenario: Scenario, rules: &str, units: &[Placed], dice: &[u8], orders: &[&str]) -> Table {
    let rules = ruleset(rules);
    let armies = armies(&rules, units.iter().map(|&(side, name, clauses, ..)| (side, name, clauses)));
    let poses =
        units.iter().map(|&(.., x, y, facing)| Pose { at: Point::new(x, y), facing: Degrees(facing) }).collect();
    Table::play(Setup::position(rules, armies, scenario, poses).unwrap(), dice, orders)
}

impl Table {
    pub fn play(setup: Arc<Setup>, dice: &[u8], orders: &[&str]) -> Self {
        let (mut game, mut record) = Record::start(setup.clone(), 1, dice).unwrap();
        let played = game.follow(&orders.iter().map(|order| setup.read_order(order).unwrap()).collect::<Vec<_>>());
        record.log.extend(played.entries);
        game.check_the_dice().unwrap();
        assert_eq!(record.open().unwrap().board(), game.board());
        Self { game, record, refused: played.refused.map(|(_, refusal)| refusal) }
    }

    pub fn id(&self, name: &str) -> UnitId {
        self.game.setup().ids().find(|&unit| self.game.setup().name(unit) == name).unwrap()
    }

    pub fn piece(&self, name: &str) -> &UnitState {
        &self.game.board()[self.id(name)]
    }

    pub fn status(&self, name: &str) -> Status {
        assert_eq!(self.refused, None);
        match self.game.board().shown_status(self.id(name)) {
            Status::Shaken => Status::Shaken,
            _ => self.game.board().status(self.id(name)),
        }
    }

    #[track_caller]
    pub fn assert_at(&self, name: &str, x: f64, y: f64, facing: f64) {
        assert_eq!(self.refused, None);
        let pose = self.piece(name).formation.pose;
        let is_there = pose.at.distance(Point::new(x, y)) < 1e-6 && pose.facing.turn_to(Degrees(facing)).abs().0 < 1e-6;
        assert!(is_there, "{name} is at {pose:?}, not {x}, {y} facing {facing}\n{}", self.story());
    }

    /// The key of the rule that refused, without its ruleset.
    pub fn refused_by(&self) -> &str {
        self.refused.as_ref().map_or("nothing", |refusal| refusal.rule.as_str().split_once('.').unwrap().1)
    }

    pub fn under(&self, key: &str) -> Vec<&Event> {
        self.record.events().filter(|event| event.rule.as_str().ends_with(key)).collect()
    }

    pub fn story(&self) -> String {
        self.record.events().map(|event| format!("{}\n", event.text)).collect()
    }

    #[track_caller]
    pub fn assert_narrated(&self, words: &str) {
        assert!(self.story().contains(words), "no `{words}` in:\n{}", self.story());
    }
}

/// Bernstein's bound, set so that a true figure falls outside it less than once in ten million.
pub fn agrees(seen: f64, chance: f64, trials: u64) -> bool {
    let trials = trials as f64;
    let surprise = 17.0;
    (seen - chance).abs()
        <= (2.0 * chance * (1.0 - chance).max(0.0) * surprise / trials).sqrt() + 2.0 * surprise / (3.0 * trials)
}

pub fn running_totals(losses: &[f64], length: usize) -> Vec<f64> {
    (1..=length).map(|end| losses.iter().take(end).sum()).collect()
}
