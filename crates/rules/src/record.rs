//! A saved game: the setup, the orders, and the events with their dice.

use std::sync::Arc;

use rankfile_battlesystem as battlesystem;
use rankfile_dice::Cup;
use rankfile_kernel::{
    Event, FORMAT, Problem, Side, Source,
    board::{Mission, Scenario},
    check_format,
    game::Entry,
    ruleset::Recipe,
    words::printable,
};
use rankfile_table::Pose;
use rankfile_warhammer::unit::UnitSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    any_unit::AnyUnit,
    game::Game,
    ruleset::Ruleset,
    setup::{Army, Setup},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct SavedArmy {
    name: String,
    units: Vec<UnitSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    bands: Vec<battlesystem::UnitSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    format: u32,
    rules: Recipe,
    pub seed: u64,
    /// Thrown by the players, and used before the seed's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dice: Vec<u8>,
    #[serde(flatten)]
    scenario: Scenario,
    #[serde(default, skip_serializing_if = "Mission::is_plain")]
    battle: Mission,
    armies: [SavedArmy; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<Vec<Pose>>,
    pub log: Vec<Entry>,
}

impl Record {
    /// Starts a game, and the record to add its orders to.
    pub fn start(setup: Arc<Setup>, seed: u64, dice: &[u8]) -> Result<(Game, Self), Problem> {
        let saved = |army: &Army| SavedArmy {
            name: army.name.clone(),
            ignored: army.ignored.clone(),
            units: army.units.iter().filter_map(AnyUnit::regiment).map(|regiment| regiment.unit().clone()).collect(),
            bands: army.units.iter().filter_map(AnyUnit::band).map(|band| band.card().clone()).collect(),
        };
        let mut record = Self {
            format: FORMAT,
            rules: setup.rules().recipe().clone(),
            seed,
            dice: dice.to_vec(),
            scenario: setup.scenario.clone(),
            battle: setup.mission.clone(),
            armies: Side::BOTH.map(|side| saved(setup.army(side))),
            position: setup.position.clone(),
            log: vec![],
        };
        let (game, events) = Game::start(setup, record.cup()?);
        record.log.push(Entry::opening(events));
        Ok((game, record))
    }

    pub fn read(source: &Source) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let what = "a saved game";
        let help = "`rankfile battle --save FILE` writes one";
        check_format(source.json::<Header>(what, help)?.format).map_err(|problem| problem.in_file(&source.name))?;
        let mut record: Self = source.json(what, help)?;
        record.armies.iter_mut().for_each(|army| army.name = printable(&army.name));
        Ok(record)
    }

    /// JSON, with one entry of the log on each line.
    pub fn write(&self) -> String {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).unwrap_or_else(|error| unreachable!("a record has only plain data: {error}"))
        }
        let head = json(&self.up_to(0));
        let entries: Vec<String> = self.log.iter().map(json).collect();
        format!("{}\n{}\n]}}\n", head.trim_end_matches("]}"), entries.join(",\n"))
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.log.iter().flat_map(|entry| &entry.events)
    }

    /// The same game with other dice to come. Nothing in it tells of the old seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        let log = self.log.iter().map(Entry::without_its_seed);
        Self { seed, dice: vec![], log: log.collect(), ..self.up_to(0) }
    }

    /// With only so many of its entries.
    pub fn up_to(&self, entries: usize) -> Self {
        Self {
            format: self.format,
            rules: self.rules.clone(),
            seed: self.seed,
            dice: self.dice.clone(),
            scenario: self.scenario.clone(),
            battle: self.battle.clone(),
            armies: self.armies.clone(),
            position: self.position.clone(),
            log: self.log[..entries.min(self.log.len())].to_vec(),
        }
    }

    /// The game before its last order, if that rolled no die and was given by one of these sides.
    pub fn take_back(&self, sides: &[Side]) -> Result<(Game, Self), Problem> {
        let too_late = || Problem::new("a roll, or an order of the other side, cannot be taken back");
        self.log.last().filter(|last| last.order.is_some() && !last.has_dice()).ok_or_else(too_late)?;
        let before = self.up_to(self.log.len() - 1);
        let game = before.open()?;
        game.pending().side().filter(|side| sides.contains(side)).map(|_| (game, before)).ok_or_else(too_late)
    }

    /// As [`Self::take_back`], with the orders that were given together with the last, as far back as any roll.
    pub fn take_back_all(&self, sides: &[Side]) -> Result<(Game, Self), Problem> {
        let mut taken = self.take_back(sides)?;
        while self.log[taken.1.log.len()].follows
            && let Ok(earlier) = taken.1.take_back(sides)
        {
            taken = earlier;
        }
        Ok(taken)
    }

    fn cup(&self) -> Result<Cup, Problem> {
        let largest = Ruleset::built_in(&self.rules.built_in)?.largest_die();
        Cup::with_dice_up_to(largest, self.seed, &self.dice).map_err(|error| Problem::new(error.to_string()))
    }

    fn setup(&self) -> Result<Arc<Setup>, Problem> {
        let rules = Ruleset::from_recipe(&self.rules)?;
        let army = |side: Side| -> Result<Army, Problem> {
            let SavedArmy { name, units, bands, ignored } = self.armies[side].clone();
            let units = units.into_iter().map(|unit| rules.warhammer_unit(unit, None).map(AnyUnit::Warhammer));
            let bands = bands.into_iter().map(|spec| rules.battlesystem_unit(spec).map(AnyUnit::Battlesystem));
            let units = units.chain(bands).collect::<Result<_, _>>().map_err(|unfit| unfit.problem)?;
            Ok(Army { ignored: ignored.iter().map(|note| printable(note)).collect(), ..Army::new(name, units) })
        };
        let armies = [army(Side::A)?, army(Side::B)?];
        Ok(Arc::new(Setup::unchecked(
            rules,
            armies,
            (self.scenario.clone(), self.battle.clone()),
            self.position.clone(),
        )?))
    }

    /// The game as it ended. The events are applied, and not judged again.
    pub fn open(&self) -> Result<Game, Problem> {
        self.replay(|_, _| {})
    }

    /// Opens the game, showing `watch` each event beside the game as it stood just before it.
    pub fn replay(&self, watch: impl FnMut(&Game, &Event)) -> Result<Game, Problem> {
        Game::replay(self.setup()?, self.cup()?, &self.log, watch)
    }

    /// Judges the orders again under today's rules. Returns the first difference, if there is one.
    pub fn verify(&self) -> Result<Option<String>, Problem> {
        Game::verify(self.setup()?, self.cup()?, &self.log)
    }
}
