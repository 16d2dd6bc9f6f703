//! `rankfile odds`.

use rankfile_dice::Target;
use rankfile_kernel::{Problem, Side, words::count};
use rankfile_odds::{
    End, FirstRound, Interval, MAX_ROUNDS, Method, Odds, RollsNeeded, RoundBreakdown, UnitOdds, approach::StepOdds,
};
use rankfile_rules::Ruleset;
use rankfile_view::percent;
use rankfile_warhammer::{
    attack::{Reason, Topic},
    combat::Matchup,
};

use super::{
    Report,
    args::FightArgs,
    battlesystem,
    context::QueryContext,
    figures::{Breakdowns, FightDetails, FightFigures, Pursuit},
    matchup::{Answer, Contest, FightQuery},
    page::Page,
};

/// The rounds for which the chance of holding is shown. The JSON may list more.
const SHOWN_ROUNDS: usize = 12;

pub fn run(args: &FightArgs, context: &QueryContext) -> Result<Report<FightFigures>, Problem> {
    let matchup = FightQuery::read(args, context)?;
    let contest = matchup.contest();
    let names = matchup.names();
    let names = [names[0].as_str(), &names[1]];
    let answer = matchup.answer(&matchup.question(), &*context.progress)?;
    let svg = matchup.draw(&answer, None);
    let Answer { odds, steps, small_print } = answer;

    let mut page = Page::default();
    let rounds = if let Contest::Warhammer(matchup) = &contest { matchup.max_rounds(args.rounds) } else { args.rounds };
    let may_part = !(steps.is_empty() && args.a_ally.is_empty() && args.b_ally.is_empty());
    who_wins(&mut page, &odds, names, rounds, may_part, beaten(matchup.rules()));
    let method = match odds.method {
        Method::Exact { .. } => "These odds are exact.".into(),
        Method::Simulated { trials, seed, .. } => {
            let why =
                match args.simulate.is_some() || args.before.iter().any(|step| step.to_lowercase().contains(" cast")) {
                    true => "",
                    false if args.exact => "This fight is too large to work out exactly. ",
                    false => "This fight is too large to work out exactly at once. ",
                };
            format!(
                "{why}These odds are estimates from {} (seed {seed}), with 95% intervals.",
                count(trials, "simulated fight")
            )
        }
    };
    page.aside(format!("{}. {method}", matchup.title()));
    page.figure(rankfile_view::winners_figure(&odds, names));
    on_the_way_in(&mut page, &steps);
    let is_priced = Side::BOTH.map(|side| matchup.units_of(side).iter().any(|unit| unit.points() > 0.0));
    how_it_ends(&mut page, &odds, names, is_priced, matchup.rules().is_battlesystem());
    let details = match &contest {
        Contest::Warhammer(matchup) => tell(&mut page, matchup, &odds, names, rounds),
        Contest::Battlesystem(matchup) => battlesystem::tell(&mut page, matchup, &odds, names),
    };
    let notes = small_print.tell(&mut page, matchup.rules());
    Ok(Report { svg, ..Report::new(page, FightFigures { odds, approach: steps, details, notes }) })
}

/// One of many chances, marked if it is an estimate.
pub fn chance_in_a_table(chance: f64, is_exact: bool) -> String {
    format!("{}{}", if is_exact { "" } else { "~" }, percent(chance))
}

/// Explains those marks.
pub fn method_of_a_table(is_exact: bool, seed: u64) -> String {
    match is_exact {
        true => "These odds are exact.".into(),
        false => format!("Those with ~ are estimates (seed {seed}), and the rest exact."),
    }
}

pub fn chance_of_a_fight(steps: &[StepOdds]) -> f64 {
    steps.last().map_or(1.0, |last| last.happens * (1.0 - last.stops))
}

fn on_the_way_in(page: &mut Page, steps: &[StepOdds]) {
    if steps.is_empty() {
        return;
    }
    let row = |step: &StepOdds| {
        vec![step.text.clone(), percent(step.happens), format!("{:.2}", step.mean_losses), percent(step.stops)]
    };
    page.heading("On the way in");
    page.table(
        [["", "Happens", "Wounds caused", "Then no fight"].map(String::from).to_vec()]
            .into_iter()
            .chain(steps.iter().map(row)),
    );
    page.line(match chance_of_a_fight(steps) {
        0.0 => "  It never comes to a fight.".into(),
        chance => format!("  It comes to a fight {}. Round one, below, is as it goes if it does.", percent(chance)),
    });
}

/// What becomes of each unit. Battlesystem has no pursuit.
fn table_of_units(page: &mut Page, units: &[UnitOdds], ranges: Option<&[UnitOdds<Interval>]>, is_battlesystem: bool) {
    let row = |(place, unit): (usize, &UnitOdds)| {
        let range = ranges.map(|ranges| &ranges[place]);
        let chances = [
            Some(figure(unit.breaks, range.map(|range| range.breaks))),
            (!is_battlesystem).then(|| percent(unit.caught)),
            Some(figure(unit.destroyed, range.map(|range| range.destroyed))),
        ];
        [unit.name.clone()]
            .into_iter()
            .chain(chances.into_iter().flatten())
            .chain([format!("{:.1}", unit.mean_models)])
            .collect()
    };
    let header: &[&str] = if is_battlesystem {
        &["", "Rout", "Destroyed", "Figures left"]
    } else {
        &["", "Break", "Break and are caught", "Wiped out", "Models left"]
    };
    page.table([header.iter().map(|&text| text.into()).collect()].into_iter().chain(units.iter().enumerate().map(row)));
}

fn how_it_ends(page: &mut Page, odds: &Odds, names: [&str; 2], is_priced: [bool; 2], is_battlesystem: bool) {
    let (end, range) = (&odds.end, intervals(odds).map(|both| both.1));
    page.heading("How it ends");
    table_of_units(page, &end.units, range.map(|range| &range.units[..]), is_battlesystem);
    let lost = [
        (end.a_points_lost, range.map(|range| range.a_points_lost)),
        (end.b_points_lost, range.map(|range| range.b_points_lost)),
    ];
    for (side, (points, range)) in Side::BOTH.into_iter().zip(lost) {
        let range = range.map_or(String::new(), |[low, high]| format!(" ({low:.1} to {high:.1})"));
        let note = if is_priced[side] { "" } else { ", though their own cost is not given" };
        page.line(format!("  {} give up {points:.1} victory points on average{range}{note}.", names[side]));
    }
    let shown = SHOWN_ROUNDS.min(end.a_holds.len());
    if shown > 1 {
        let row = |name: &str, holds: &[f64]| {
            [name.to_owned()].into_iter().chain(holds[..shown].iter().map(|&chance| percent(chance))).collect()
        };
        let header = [String::new()].into_iter().chain((1..=shown).map(|round| round.to_string())).collect();
        page.heading("Not yet beaten after so many rounds");
        page.table([header, row(names[0], &end.a_holds), row(names[1], &end.b_holds)]);
    }
}

/// The round that is due in a combat on the table.
pub fn next_round(page: &mut Page, odds: &Odds, rolls: &RoundBreakdown, names: [&str; 2]) {
    let (round, range) = (&odds.first_round, intervals(odds).map(|both| both.0));
    page.heading(if range.is_some() { "Its next round, estimated" } else { "Its next round, exactly" });
    page.line(format!(
        "  {} win it {}, and {} {}.",
        names[0],
        figure(round.a_wins, range.map(|range| range.a_wins)),
        names[1],
        figure(round.b_wins, range.map(|range| range.b_wins))
    ));
    table_of_units(page, &round.units, range.map(|range| &range.units[..]), false);
    rolls_needed(page, "Rolls needed in that round", rolls, names);
}

/// The rest of the report on a fight of Warhammer. Returns the same for its JSON.
fn tell(page: &mut Page, matchup: &Matchup, odds: &Odds, names: [&str; 2], rounds: Option<u32>) -> FightDetails {
    let breakdowns = RoundBreakdown::of(matchup);
    let catches = Side::BOTH.map(|side| matchup.chance_to_catch(side));
    round_one(page, odds, names, Some(matchup.allies.is_empty().then_some(catches)));
    who_falls(page, odds);
    for (side, losses) in Side::BOTH.into_iter().zip([&odds.first_round.a_losses, &odds.first_round.b_losses]) {
        page.losses(&format!("Wounds that {} lose in round one", names[side]), side, losses);
    }
    rolls_needed(page, "Rolls needed in round one, at full strength", &breakdowns[0], names);
    if breakdowns[1].strikes != breakdowns[0].strikes && rounds != Some(1) {
        rolls_needed(page, "Rolls needed in later rounds, at full strength", &breakdowns[1], names);
    }
    reasons(page, &breakdowns, names);
    let [first_round, later_rounds] = breakdowns;
    FightDetails::Warhammer {
        pursuit: Pursuit { a_catches: catches[Side::A], b_catches: catches[Side::B] },
        rolls: Breakdowns { first_round, later_rounds },
    }
}

/// What both sides are, when neither wins.
pub fn beaten(rules: &Ruleset) -> &'static str {
    if rules.is_battlesystem() { "routed or destroyed" } else { "destroyed" }
}

/// A chance, with its interval if it is an estimate.
fn figure(chance: f64, interval: Option<Interval>) -> String {
    let range = interval.map_or(String::new(), |[low, high]| format!(" ({:.2}% to {:.2}%)", 100.0 * low, 100.0 * high));
    format!("{}{range}", percent(chance))
}

fn intervals(odds: &Odds) -> Option<(&FirstRound<Interval>, &End<Interval>)> {
    match &odds.method {
        Method::Exact { .. } => None,
        Method::Simulated { intervals, .. } => Some((&intervals.first_round, &intervals.end)),
    }
}

/// If the sides `may_part`, a fight can be left undecided in other ways than by going on.
fn who_wins(page: &mut Page, odds: &Odds, names: [&str; 2], rounds: Option<u32>, may_part: bool, beaten: &str) {
    let end = &odds.end;
    let range = intervals(odds).map(|both| both.1);
    let mut wins = [
        (names[0], end.a_wins, range.map(|range| range.a_wins)),
        (names[1], end.b_wins, range.map(|range| range.b_wins)),
    ];
    wins.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [first, second] = wins.map(|(name, chance, interval)| format!("{name} win {}", figure(chance, interval)));
    page.strong(format!("{first}. {second}."));
    if end.both_destroyed > 0.0 {
        page.line(format!(
            "Both are {beaten} {}.",
            figure(end.both_destroyed, range.map(|range| range.both_destroyed))
        ));
    }
    if end.undecided > 0.0 {
        let limit = rounds.or(range.map(|_| MAX_ROUNDS));
        let what = match limit {
            _ if may_part && rounds.is_none() => "Neither side wins".into(),
            Some(rounds) => format!("It is undecided after {}", count(rounds, "round")),
            None => "It goes on for ever".into(),
        };
        page.line(format!("{what} {}.", figure(end.undecided, range.map(|range| range.undecided))));
    }
    if let Some(mean) = end.mean_rounds.filter(|_| rounds.is_none()) {
        let range = range
            .and_then(|range| range.mean_rounds)
            .map_or(String::new(), |[low, high]| format!(" ({low:.2} to {high:.2})"));
        page.line(format!("It lasts {mean:.1} rounds on average{range}."));
    }
}

/// `catches` is there in a game that has pursuit, with its chances if it is one unit against one.
pub fn round_one(page: &mut Page, odds: &Odds, names: [&str; 2], catches: Option<Option<[f64; 2]>>) {
    let round = &odds.first_round;
    if round.a_losses.is_empty() {
        return;
    }
    let breaks = match (round.units.len() > 2, catches.is_some()) {
        (false, true) => "Break",
        (false, false) => "Rout",
        (true, true) => "At least one breaks",
        (true, false) => "At least one routs",
    };
    let range = intervals(odds).map(|both| both.0);
    page.heading("Round one");
    let rows = [
        vec!["".into(), names[0].into(), names[1].into(), "Draw".into()],
        vec![
            "Win it".into(),
            figure(round.a_wins, range.map(|range| range.a_wins)),
            figure(round.b_wins, range.map(|range| range.b_wins)),
            figure(round.draw, range.map(|range| range.draw)),
        ],
        vec![
            breaks.into(),
            figure(round.a_breaks, range.map(|range| range.a_breaks)),
            figure(round.b_breaks, range.map(|range| range.b_breaks)),
        ],
        match catches {
            Some(Some([a, b])) => vec!["Caught, if they break".into(), percent(b), percent(a)],
            Some(None) => vec![],
            None => vec![
                "Shaken".into(),
                figure(round.a_shaken.unwrap_or(0.0), range.and_then(|range| range.a_shaken)),
                figure(round.b_shaken.unwrap_or(0.0), range.and_then(|range| range.b_shaken)),
            ],
        },
    ];
    page.table(rows.into_iter().filter(|row| !row.is_empty()));
    if round.units.len() > 2 {
        page.gap();
        table_of_units(page, &round.units, range.map(|range| &range.units[..]), catches.is_none());
    }
}

fn who_falls(page: &mut Page, odds: &Odds) {
    if odds.end.slain.is_empty() {
        return;
    }
    let range = intervals(odds);
    let row = |(name, &by_the_end): (&String, &f64)| {
        let at_once = figure(odds.first_round.slain[name], range.map(|range| range.0.slain[name]));
        let or_caught = percent(odds.end.slain_or_caught[name]);
        vec![name.clone(), at_once, figure(by_the_end, range.map(|range| range.1.slain[name])), or_caught]
    };
    page.heading("Slain in the fighting");
    page.table(
        [["", "In round one", "By the end", "Or caught fleeing"].map(String::from).to_vec()]
            .into_iter()
            .chain(odds.end.slain.iter().map(row)),
    );
}

/// Who strikes, and at whom if that is not the enemy's rank and file.
fn striker(rolls: &RollsNeeded, names: [&str; 2]) -> String {
    if rolls.target == names[rolls.side.other()] {
        rolls.who.clone()
    } else {
        format!("{} at {}", rolls.who, rolls.target)
    }
}

fn rolls_needed(page: &mut Page, heading: &str, breakdown: &RoundBreakdown, names: [&str; 2]) {
    let or = |target: Option<Target>, none: &str| target.map_or(none.into(), |target| target.to_string());
    let row = |rolls: &RollsNeeded| {
        let in_fear = rolls.hit_after_fear.map_or(String::new(), |hit| format!(" ({}+ after Fear)", hit.needs));
        let ward = rolls.ward.map(|ward| (ward, if rolls.ward_is_parry { "parry" } else { "ward" }));
        vec![
            striker(rolls, names),
            rolls.when.clone(),
            rolls.attacks.clone(),
            or(rolls.hit, "automatic") + &in_fear,
            or(rolls.wound, "cannot"),
            saves(rolls.armour, ward, rolls.regeneration),
        ]
    };
    page.heading(heading);
    let header = ["Who", "When", "Attacks", "Hit", "Wound", "Enemy's saves"].map(String::from).to_vec();
    page.table([header].into_iter().chain(breakdown.strikes.iter().map(row)));
    for test in &breakdown.fear_tests {
        page.ruled(
            &format!("  {} test for Fear on {} or less, and fail {}.", test.who, test.needs, percent(test.fails)),
            &test.rule,
        );
    }
}

fn reasons(page: &mut Page, [first, later]: &[RoundBreakdown; 2], names: [&str; 2]) {
    page.heading("Where the numbers come from");
    for rolls in &first.strikes {
        page.line(format!(
            "  {}: {} in contact, {} supporting",
            striker(rolls, names),
            rolls.in_contact,
            rolls.supporting
        ));
        let again = later.strikes.iter().find(|again| (&again.who, &again.target) == (&rolls.who, &rolls.target));
        let new = again.iter().flat_map(|again| &again.reasons).filter(|reason| !rolls.reasons.contains(reason));
        let lasts = |reason| again.is_none_or(|again| again.reasons.contains(reason));
        let mut lines: Vec<_> =
            rolls.reasons.iter().map(|reason| (reason, if lasts(reason) { "" } else { " (round one)" })).collect();
        lines.extend(new.map(|reason| (reason, " (later)")));
        lines.sort_by_key(|(reason, _)| reason.topic as u8);
        lines.into_iter().for_each(|(line, when)| reason(page, line, when));
    }
    if !first.bonuses.is_empty() {
        page.line("  Combat result in round one, before any losses");
    }
    for bonus in &first.bonuses {
        page.ruled(&format!("    {}: {} {:+}", names[bonus.side], bonus.name, bonus.points), &bonus.rule);
    }
}

pub fn reason(page: &mut Page, reason: &Reason, when: &str) {
    let topic = match reason.topic {
        Topic::Timing => "when",
        Topic::Attacks => "attacks",
        Topic::Hit | Topic::HitReroll | Topic::Confirm => "to hit",
        Topic::Wound | Topic::WoundReroll | Topic::Damage => "to wound",
        Topic::Deflect | Topic::Armour | Topic::Ward | Topic::Parry | Topic::Regeneration => "saves",
    };
    page.ruled(&format!("    {topic:<9} {}{when}", reason.text), &reason.rule);
}

/// The ward comes with what it is called.
pub fn saves(armour: Option<Target>, ward: Option<(Target, &str)>, regeneration: Option<Target>) -> String {
    let saves = [armour.map(|save| (save, "armour")), ward, regeneration.map(|save| (save, "regeneration"))];
    let saves: Vec<String> = saves.into_iter().flatten().map(|(save, name)| format!("{save} {name}")).collect();
    if saves.is_empty() { "none".into() } else { saves.join(", ") }
}
