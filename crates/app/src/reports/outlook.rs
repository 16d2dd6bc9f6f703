//! `rankfile play --simulate` and `rankfile combat`: the odds of what stands on a table.

use rankfile_armies::Position;
use rankfile_dice::Cup;
use rankfile_kernel::{
    Problem, Side,
    board::UnitId,
    combat::Ending,
    order::Order,
    words::{count, printable},
};
use rankfile_odds::{Budget, FirstRound, Interval, Method, Question, RoundBreakdown, general, wilson};
use rankfile_players::outlook::{Outlook, UnitOutlook, fight_out};
use rankfile_rules::{Game, Setup};
use rankfile_view::percent;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Progress, Report, odds, page::Page};

pub const MAX_TRIALS: u64 = 10_000_000;
/// For a combat, unless a number is asked for. Each plays whole turns of the game.
pub const COMBAT_TRIALS: u64 = 2000;

#[derive(Serialize, JsonSchema)]
pub struct PassedOver {
    /// As it was written.
    pub order: String,
    pub chance: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct PositionFigures {
    pub trials: u64,
    pub seed: u64,
    pub units: Vec<UnitOutlook>,
    /// The victory points that each side has then won, on average.
    pub a_points: f64,
    pub b_points: f64,
    /// The orders that could not always be carried out.
    pub passed_over: Vec<PassedOver>,
    pub rules: String,
    pub ignored: Vec<String>,
}

fn check_the_trials(trials: u64) -> Result<(), Problem> {
    (1..=MAX_TRIALS)
        .contains(&trials)
        .then_some(())
        .ok_or_else(|| Problem::new(format!("a table is played from 1 to {MAX_TRIALS} times")))
}

/// The widest half of a 95% interval.
fn margin(trials: u64) -> String {
    let [low, high] = wilson(trials / 2, trials);
    format!("Each chance is within {:.1} points, 95 times in 100.", 50.0 * (high - low))
}

/// Only the statuses that any of them comes to have a column.
fn table_of(page: &mut Page, setup: &Setup, ids: &[UnitId], units: &[UnitOutlook]) {
    let all = ["ready", "engaged", "shaken", "fleeing", "destroyed", "waiting"];
    let statuses: Vec<&str> =
        all.into_iter().filter(|status| units.iter().any(|unit| unit.chances[status] > 0.0)).collect();
    let row = |(&id, unit): (&UnitId, &UnitOutlook)| {
        let start = [
            unit.side.to_string(),
            unit.name.clone(),
            format!("{:.1} of {}", unit.mean_models, setup.figures(id).models),
        ];
        start.into_iter().chain(statuses.iter().map(|status| percent(unit.chances[status]))).collect()
    };
    let header = ["Side", "Unit", "Models left"].map(String::from).into_iter();
    let header = header.chain(statuses.iter().map(|status| status[..1].to_uppercase() + &status[1..])).collect();
    page.table([header].into_iter().chain(ids.iter().zip(units).map(row)));
}

/// Plays a position's orders so many times. Its own dice are not used.
pub fn position(
    position: &Position,
    trials: u64,
    seed: u64,
    progress: &Progress,
) -> Result<Report<PositionFigures>, Problem> {
    check_the_trials(trials)?;
    let setup = &position.setup;
    let orders: Vec<Order> = position.orders.iter().map(|(_, order)| *order).collect();
    let outlook = Outlook::of(setup, orders.len(), (trials, seed), progress, |seed| {
        let mut game = Game::start_untold(setup.clone(), Cup::new(seed));
        let passed_over = game.follow_what_can_be(&orders);
        (game, passed_over)
    });
    let ids: Vec<UnitId> = setup.ids().collect();
    let units: Vec<UnitOutlook> = ids.iter().map(|&unit| outlook.of_unit(setup, unit)).collect();
    let passed = position.orders.iter().zip(&outlook.marks).filter(|order| *order.1 > 0);
    let passed_over: Vec<PassedOver> =
        passed.map(|((order, _), &times)| PassedOver { order: order.clone(), chance: outlook.share(times) }).collect();
    let [a_points, b_points] = Side::BOTH.map(|side| outlook.mean_points(side));

    let mut page = Page::default();
    page.strong(format!("The position, played {} on fresh dice", count(trials, "time")));
    page.aside(format!("Under {} rules, with seed {seed}. {}", setup.rules().name(), margin(trials)));
    page.gap();
    table_of(&mut page, setup, &ids, &units);
    page.gap();
    page.line(format!("On average side a has then won {a_points:.1} victory points, and side b {b_points:.1}."));
    let line = |own: &PassedOver| {
        let note = if own.chance == 1.0 { ". Play it without --simulate to see why" } else { "" };
        format!("{}: {}{note}", printable(&own.order), percent(own.chance))
    };
    let lines: Vec<String> = passed_over.iter().map(line).collect();
    page.list("Orders that could not be carried out, and were passed over", &lines);
    page.list("Ignored", &setup.ignored());
    let (rules, ignored) = (setup.rules().name().into(), setup.ignored());
    Ok(Report::new(page, PositionFigures { trials, seed, units, a_points, b_points, passed_over, rules, ignored }))
}

#[derive(Serialize, JsonSchema)]
pub struct NextRound {
    #[serde(flatten)]
    pub method: Method,
    #[serde(flatten)]
    pub round: FirstRound,
    pub rolls: RoundBreakdown,
}

#[derive(Serialize, JsonSchema)]
pub struct Combat {
    /// Null in Battlesystem, where a melee's morale depends on the whole table.
    pub next_round: Option<NextRound>,
    /// From here on, these are of the combat played to its end on the table.
    pub a_wins: f64,
    pub b_wins: f64,
    pub both_destroyed: f64,
    /// Both sides still have a unit standing when it stops, or when the game ends.
    pub undecided: f64,
    /// The 95% intervals of those four.
    pub intervals: [Interval; 4],
    pub units: Vec<UnitOutlook>,
    /// The victory points that these units have by then given up, on average.
    pub a_points_lost: f64,
    pub b_points_lost: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct CombatFigures {
    pub combats: Vec<Combat>,
    pub trials: u64,
    pub seed: u64,
    pub rules: String,
    pub assumed: Vec<String>,
    pub ignored: Vec<String>,
}

/// `hosts` are the units in contact.
fn combat(page: &mut Page, game: &Game, hosts: &[UnitId], (trials, seed): (u64, u64), progress: &Progress) -> Combat {
    let (setup, board) = (game.setup(), game.board());
    let ids: Vec<UnitId> =
        setup.ids().filter(|&unit| board[unit].wounds > 0 && hosts.contains(&board.host_of(unit))).collect();
    let outlook = Outlook::of(setup, 4, (trials, seed), progress, |seed| {
        let mut game = game.clone();
        game.reseed(seed);
        let ending = fight_out(&mut game, &ids);
        (game, vec![ending as usize])
    });
    let counts = [Ending::AWins, Ending::BWins, Ending::BothDestroyed, Ending::Undecided]
        .map(|ending| outlook.marks[ending as usize]);
    let [a_wins, b_wins, both_destroyed, undecided] = counts.map(|count| outlook.share(count));
    let units: Vec<UnitOutlook> = ids.iter().map(|&unit| outlook.of_unit(setup, unit)).collect();
    let [a_points_lost, b_points_lost] = Side::BOTH
        .map(|side| units.iter().filter(|unit| unit.side == side).fold(0.0, |sum, unit| sum + unit.mean_points_lost));
    let names = Side::BOTH.map(|side| {
        let own: Vec<&str> =
            hosts.iter().filter(|&&unit| setup.side(unit) == side).map(|&unit| setup.name(unit)).collect();
        own.join(" and ")
    });
    let names = [names[0].as_str(), &names[1]];

    page.gap();
    page.strong(format!("{} win {}. {} win {}.", names[0], percent(a_wins), names[1], percent(b_wins)));
    if both_destroyed + undecided > 0.0 {
        page.line(format!("Neither does {}.", percent(both_destroyed + undecided)));
    }
    table_of(page, setup, &ids, &units);
    page.line(format!(
        "On average those of side a have then given up {a_points_lost:.1} victory points, and those of b {b_points_lost:.1}."
    ));
    let next_round = setup.warhammer().map(|setup| {
        let combat = setup.combat(board, hosts[0]);
        let question = Question { seed, ..Question::new(Some(1), Budget::ONE_OF_MANY) };
        let odds = general::answer(&combat, &general::Opening::of(&combat), &question, &());
        let rolls = RoundBreakdown::of_round(combat.melee());
        odds::next_round(page, &odds, &rolls, names);
        NextRound { method: odds.method, round: odds.first_round, rolls }
    });
    let intervals = counts.map(|count| wilson(count, trials));
    Combat { next_round, a_wins, b_wins, both_destroyed, undecided, intervals, units, a_points_lost, b_points_lost }
}

/// The odds of the combat that a unit is in or, with none, of each combat on the table. `assumed` is what the caller
/// has chosen to bring the game here.
pub fn combats(
    game: &Game,
    unit: Option<UnitId>,
    (trials, seed): (u64, u64),
    mut assumed: Vec<String>,
    progress: &Progress,
) -> Result<Report<CombatFigures>, Problem> {
    check_the_trials(trials)?;
    let (setup, board) = (game.setup(), game.board());
    let mut all: Vec<Vec<UnitId>> =
        board.engagements.iter().map(|engagement| board.combat_of(engagement.units[0]).to_vec()).collect();
    all.sort();
    all.dedup();
    all.retain(|hosts| unit.is_none_or(|unit| hosts.contains(&board.host_of(unit))));
    if all.is_empty() {
        let who = unit.map_or("no unit is in close combat".into(), |unit| {
            format!("`{}` is not in close combat", setup.name(unit))
        });
        let problem = Problem::new(format!("{who} at this point of the game"));
        return Err(assumed.into_iter().fold(problem, Problem::with_help));
    }
    let mut page = Page::default();
    page.strong(format!(
        "Turn {}: {}, under {} rules",
        board.turn,
        count(all.len() as u32, "combat"),
        setup.rules().name()
    ));
    page.aside(format!(
        "Each is played to its end on this table {} (seed {seed}). {}",
        count(trials, "time"),
        margin(trials)
    ));
    let combats = all.iter().map(|hosts| combat(&mut page, game, hosts, (trials, seed), progress)).collect();
    assumed.extend([
        "Neither player gives another order, so nobody charges, shoots or casts. What must happen still does."
            .to_owned(),
        "Challenges and aims that stand are kept, no other is made by choice, and the winners pursue.".to_owned(),
    ]);
    page.list("Assumed", &assumed);
    page.list("Ignored", &setup.ignored());
    let (rules, ignored) = (setup.rules().name().into(), setup.ignored());
    Ok(Report::new(page, CombatFigures { combats, trials, seed, rules, assumed, ignored }))
}
