//! `rankfile battle`.

use std::path::Path;

use rankfile_app::reports::merged;
use rankfile_armies::{Files, Reader, read_scenario};
use rankfile_kernel::{
    Event, Problem, Side, Source,
    board::{Change, Mission, Scenario, Status},
    order::Pending,
};
use rankfile_players::{Match, PlayerKind, play_battle};
use rankfile_rules::Setup;
use serde_json::{Value, json};

use super::{
    Page, Report,
    args::{BattleArgs, Common},
    human, matches,
    page::units_json,
    write_file,
};
use rankfile_rules::Game;

/// `None` is a human.
pub fn read_players(text: &str) -> Result<[Option<PlayerKind>; 2], Problem> {
    let source = Source::new("--players", text);
    let Some((a, b)) = text.split_once(',') else {
        return Err(Problem::new("name two players")
            .with_help("write it like --players scripted,random")
            .at(&source, 0..text.len()));
    };
    let read = |name: &str, start: usize| {
        let kind = (!name.trim().eq_ignore_ascii_case("human")).then(|| name.parse());
        kind.transpose().map_err(|problem: Problem| problem.at(&source, start..start + name.len()))
    };
    Ok([read(a, 0)?, read(b, a.len() + 1)?])
}

pub fn scenario(path: Option<&Path>, seed: u64) -> Result<(Scenario, Mission), Problem> {
    path.map_or(Ok(Default::default()), |path| read_scenario(path, &Files::on_disk(), seed))
}

/// The events that change the course of a battle, as opposed to each step and each die.
fn is_news(event: &Event) -> bool {
    let is_turning_point = |change: &Change| match change {
        Change::Engaged(engagement) => engagement.charger.is_some() || event.rule.key() == "combat.contact",
        Change::Became { status, .. } => *status == Status::Destroyed || event.rule.key() == "morale.routed",
        Change::Broke { .. } => true,
        _ => false,
    };
    event.starts_turn().is_some() || event.changes.iter().any(is_turning_point)
}

/// The result of one game, as `battle` and `replay` both give it. One that is not over counts as no game.
pub fn result_json(game: &Game) -> Value {
    let [a, b] = game.score().points;
    let is_over = game.pending() == Pending::Over;
    let is = |winner| u8::from(is_over && game.score().winner == winner);
    json!({
        "games": u8::from(is_over), "a_wins": is(Some(Side::A)), "draws": is(None), "b_wins": is(Some(Side::B)),
        "victory_points": { "a": a, "b": b }, "units": units_json(game),
    })
}

pub fn run(args: &BattleArgs, common: &Common) -> Result<Report, Problem> {
    let rules = common.rules()?;
    let seed = common.seed();
    let seats = read_players(&args.players)?;
    let mut reader = Reader::among(rules.clone(), common.files());
    let setup = Setup::pitched(
        rules.clone(),
        [reader.army(&args.army_a)?, reader.army(&args.army_b)?],
        scenario(args.scenario.as_deref(), seed)?,
    )?;
    let players = seats[0].zip(seats[1]).map(<[PlayerKind; 2]>::from);
    let is_a_match = args.games > 1 || args.shard.is_some();
    if players.is_none() && (is_a_match || args.csv.is_some()) {
        return Err(Problem::new("a human plays one game at a time").with_help("leave out --games, --shard and --csv"));
    }
    let first = match players {
        Some(players) => {
            (!is_a_match || args.save.is_some()).then(|| play_battle(&setup, players, seed)).transpose()?
        }
        None => Some(human::play(&setup, seats, seed, args.save.as_deref(), common.json)?),
    };
    if let Some((path, (_, record))) = args.save.as_ref().zip(first.as_ref()) {
        write_file(path, &record.write())?;
    }
    let many = players.filter(|_| is_a_match || args.csv.is_some()).map(|players| {
        matches::run(
            &Match { shard: args.shard.unwrap_or([1, 1]), ..Match::new(setup.clone(), players, seed, args.games) },
            args.csv.as_deref(),
        )
    });
    let mut report = match (many.transpose()?.filter(|_| is_a_match), first) {
        (Some(report), _) => report,
        (None, first) => {
            let mut page = Page::default();
            let seat = |side: Side| seats[side].map_or("human".into(), |kind| kind.to_string());
            let [a, b] = Side::BOTH.map(|side| {
                format!("{} ({} points, {})", setup.army(side).name, setup.army(side).points(), seat(side))
            });
            page.strong(format!("{a} against {b}"));
            page.aside(format!("Under {} rules, with seed {seed}.", rules.name()));
            let json = first.map(|(game, record)| tell(&mut page, &game, record.events().collect()));
            Report::new(page, json.unwrap_or_default())
        }
    };
    if let Some(path) = &args.save {
        report.page.aside(format!("Saved. `rankfile replay {}` tells every move and die.", path.display()));
    }
    let unpriced = setup.ids().filter(|&unit| setup.figures(unit).points.is_none());
    let unpriced = unpriced.map(|unit| format!("{} have no points given, and are worth none.", setup.name(unit)));
    let assumed: Vec<String> = unpriced.chain(setup.assumed()).collect();
    let breaches = setup.breaches();
    report.page.list("Broken limits", &breaches);
    report.page.list("Assumed", &assumed);
    report.page.list("Ignored", &setup.ignored());
    report.json = merged(
        report.json,
        json!({ "seed": seed, "rules": rules.name(), "breaches": breaches, "assumed": assumed, "ignored": setup.ignored() }),
    );
    Ok(report)
}

fn tell(page: &mut Page, game: &Game, events: Vec<&Event>) -> Value {
    let news: Vec<&Event> = events.iter().copied().filter(|event| is_news(event)).collect();
    let is_quiet = |index: usize| {
        news[index].starts_turn().is_some() && news.get(index + 1).is_none_or(|next| next.starts_turn().is_some())
    };
    page.story((0..news.len()).filter(|&index| !is_quiet(index)).map(|index| news[index]));
    page.gap();
    page.units(game);
    page.heading(
        events
            .last()
            .filter(|_| game.pending() == Pending::Over)
            .map_or("The battle is not finished.", |event| &event.text),
    );
    result_json(game)
}
