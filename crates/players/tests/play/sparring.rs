//! The sparring partners, and that no player minds the order of its list.

use std::{collections::HashSet, sync::Arc};

use rankfile_armies::Reader;
use rankfile_kernel::{
    Side::{self, A, B},
    board::{Scenario, Step},
    order::Order,
};
use rankfile_odds::wilson;
use rankfile_players::{Match, PlayerKind, Style, play_battle};
use rankfile_rules::{Army, Game, Record, Ruleset, Setup};
use rankfile_testkit::*;

const ARMIES: [(&str, &str); 4] =
    [("8th", "border-guard"), ("bonepile", "deep-wood"), ("4th", "river-league"), ("battlesystem", "free-companies")];

fn mirrored(rules: &str, army: &str, change: impl Fn(&mut Army)) -> Arc<Setup> {
    let rules = Ruleset::built_in(rules).unwrap();
    let mut armies = [(); 2].map(|()| Reader::new(rules.clone()).army(army.as_ref()).unwrap());
    change(&mut armies[B]);
    Setup::battle(rules, armies, Scenario::default()).unwrap()
}

#[test]
fn an_army_is_even_with_its_own_list_reversed() {
    for (rules, army) in ARMIES {
        let setup = mirrored(rules, army, |army| army.units.reverse());
        let [wins, losses] = Match::new(setup, [PlayerKind::Scripted; 2], 1, 300).tally().unwrap().wins;
        // A little wider than the 95% interval, since there are four of these.
        let [low, high] = wilson(wins, wins + losses);
        assert!(low - 0.02 < 0.5 && 0.5 < high + 0.02, "{army} in {rules}: {wins} to {losses}");
    }
}

#[test]
fn no_player_gives_its_orders_in_the_order_of_its_list() {
    let unit = "10 models, bow, 100 points";
    let rules = ruleset("8th");
    let units = [(A, "One", unit), (A, "Two", unit), (A, "Three", unit), (B, "Enemy", unit)];
    let setup = Setup::battle(rules.clone(), armies(&rules, units.into_iter()), Scenario::default()).unwrap();
    let others = [PlayerKind::Scripted, PlayerKind::Novice, PlayerKind::Search(1)];
    for kind in Style::ALL.map(PlayerKind::Sparring).into_iter().chain(others) {
        let first_placed = |seed| {
            let game: Game = Record::start(setup.clone(), seed, &[6, 1]).unwrap().0;
            assert_eq!(game.pending().side(), Some(A));
            kind.seat(seed).choose(&game).unit()
        };
        assert_eq!((0..20).map(first_placed).collect::<HashSet<_>>().len(), 3, "{kind}");
    }
}

/// Where a side's units stand once so many turns are over, against an enemy who does nothing.
fn after_turns(setup: &Arc<Setup>, style: Style, turns: u8) -> Vec<rankfile_table::Point> {
    let mut game: Game = Record::start(setup.clone(), 1, &[]).unwrap().0;
    let mut players = [PlayerKind::Sparring(style).seat(1), PlayerKind::Scripted.seat(2)];
    while let Some(side) = game.pending().side().filter(|_| game.board().turn <= turns) {
        let is_idle = side == B && game.board().step != Step::Deployment && game.board().turn > 0;
        let order =
            is_idle.then(|| game.legal().first()?.order()).flatten().unwrap_or_else(|| players[side].choose(&game));
        game.apply(order).unwrap();
    }
    let troops =
        setup.ids_of(Side::A).filter(|&unit| game.board()[unit].is_on_table() && !game.board()[unit].is_fleeing());
    troops.map(|unit| game.board()[unit].formation.centre()).collect()
}

#[test]
fn a_castle_stays_in_a_corner_and_a_rush_crosses_the_table() {
    for (rules, army) in [ARMIES[0], ARMIES[2], ARMIES[3]] {
        let setup = mirrored(rules, army, |_| {});
        let [castle, rush] = [Style::Castle, Style::Rush].map(|style| {
            let places = after_turns(&setup, style, 2);
            places.iter().sum::<rankfile_table::Point>() / places.len() as f64
        });
        assert!(castle.y < 11.0 && (castle.x - 36.0).abs() > 3.0, "{rules}: the castle is at {castle}");
        assert!(rush.y > 17.0, "{rules}: the rush is at {rush}");
    }
}

#[test]
fn a_sniper_keeps_out_of_reach_and_shoots() {
    let riders = format!("cavalry, 5 models, bow, fast cavalry, 100 points, {HORSE}");
    let units = [
        (A, "Riders", &riders[..], 36.0, 20.0, 0.0),
        (B, "Block", "30 models, 6 wide, WS5 S4, 300 points", 36.0, 26.0, 180.0),
    ];
    let mut table = play("8th", &units, &[], &[]);
    let (mut player, mut has_shot) = (PlayerKind::Sparring(Style::Sniper).seat(1), false);
    while table.game.board().side == A {
        let order = player.choose(&table.game);
        has_shot |= matches!(order, Order::Shoot { .. });
        table.game.apply(order).unwrap();
    }
    let [block, riders] = ["Block", "Riders"].map(|name| table.piece(name).formation);
    assert!(!rankfile_table::in_front_arc(&block, &riders) || block.distance_to(&riders).0 > 12.0);
    assert!(has_shot);
}

#[test]
fn each_style_plays_whole_battles_in_every_ruleset() {
    for (rules, army) in ARMIES {
        let setup = mirrored(rules, army, |_| {});
        for (seed, style) in (0..).zip(Style::ALL) {
            let (game, _) = play_battle(&setup, [PlayerKind::Sparring(style), PlayerKind::Random], seed).unwrap();
            assert_eq!(game.board().step, Step::Over);
        }
    }
}

#[test]
fn the_random_player_finishes_a_battle_of_large_armies() {
    let setup = mirrored("8th", "border-guard", |army| {
        army.units = vec![army.units.iter().find(|unit| unit.name() == "Wasp").unwrap().clone(); 30];
    });
    let (game, record) = play_battle(&setup, [PlayerKind::Scripted, PlayerKind::Random], 1).unwrap();
    assert_eq!(game.board().step, Step::Over);
    let movers = record
        .log
        .iter()
        .filter(|entry| matches!(entry.order, Some(Order::Move { unit, .. }) if setup.side(unit) == B));
    assert!(movers.count() > 10);
}
