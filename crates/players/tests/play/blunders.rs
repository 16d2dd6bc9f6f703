//! The blunders of a beginner, each as a position that the searching player gets right.

use std::sync::Arc;

use rankfile_kernel::{
    Side::{self, A, B},
    board::{Scenario, Status, Step, UnitId},
    order::{Order, Pending},
};
use rankfile_players::PlayerKind;
use rankfile_rules::{Game, Record, Setup};
use rankfile_table::{Inches, Point, Pose};
use rankfile_testkit::*;

const BLOCK: &str = "25 models, 5 wide, WS4, halberd, light armour, full command, 250 points";
const ELITE: &str = "25 models, 5 wide, WS5 S4 T4 Ld8, halberd, heavy armour, full command, 420 points";
const GENERAL: &str = "general, WS6 S4 T4 W3 A3 Ld9, heavy armour, 150 points";

fn knights() -> String {
    format!(
        "cavalry, 8 models, 4 wide, WS4 S4 Ld8, lance, heavy armour, barding, shield, standard, 240 points, {HORSE}"
    )
}

fn gun() -> String {
    format!("{MACHINE}, cannon, 100 points")
}

/// The searching player gives side a's orders, and side b the plainest, for as long as `goes_on`.
fn played(mut game: Game, seed: u64, goes_on: impl Fn(&Game) -> bool) -> (Game, Vec<Order>) {
    let (mut player, mut given) = (PlayerKind::Search(1).seat(seed), vec![]);
    while let Some(side) = game.pending().side().filter(|_| goes_on(&game)) {
        let order = if side == A { *given.push_mut(player.choose(&game)) } else { game.legal()[0].order().unwrap() };
        game.apply(order).unwrap();
    }
    (game, given)
}

fn charges(game: &Game, seed: u64) -> Vec<String> {
    let given = played(game.clone(), seed, |game| game.board().step == Step::Charges).1;
    let mut charges: Vec<String> = given
        .into_iter()
        .filter(|order| matches!(order, Order::Charge { .. }))
        .map(|order| game.setup().write_order(order))
        .collect();
    charges.sort();
    charges
}

/// Side b's whole army goes down first, from `x` towards the middle of its zone.
fn deployed(rules: &str, own: &[(&str, &str)], x: f64, seed: u64) -> Game {
    deployed_against(rules, own, [("Left", BLOCK), ("Middle", ELITE), ("Right", BLOCK)], x, seed)
}

fn deployed_against(rules: &str, own: &[(&str, &str)], enemy: [(&str, &str); 3], x: f64, seed: u64) -> Game {
    let rules = ruleset(rules);
    let units = own.iter().map(|unit| (A, unit.0, unit.1)).chain(enemy.map(|unit| (B, unit.0, unit.1)));
    let setup: Arc<Setup> = Setup::battle(rules.clone(), armies(&rules, units), Scenario::default()).unwrap();
    let (mut game, mut player) = (Record::start(setup, seed, &[1, 6]).unwrap().0, PlayerKind::Search(1).seat(seed));
    let mut theirs = game.setup().ids_of(B).zip(0..);
    while let Pending::Orders { side, step: Step::Deployment } = game.pending() {
        let order = match (side == B).then(|| theirs.next()).flatten() {
            Some((unit, place)) => {
                let at = Point::new(x + (36.0 - x).signum() * 6.0 * f64::from(place), 36.0);
                Order::Deploy { unit, pose: Pose { at, facing: game.facing(B) } }
            }
            None => player.choose(&game),
        };
        game.apply(order).unwrap();
    }
    game
}

fn across(game: &Game, side: Side) -> Vec<(f64, UnitId)> {
    let placed = game.setup().ids_of(side).filter(|&unit| game.board()[unit].is_on_table());
    let mut line: Vec<_> = placed.map(|unit| (game.board()[unit].formation.pose.at.x, unit)).collect();
    line.sort_by(|a, b| a.0.total_cmp(&b.0));
    line
}

#[test]
fn it_deploys_against_the_enemy() {
    let own = [("One", ELITE), ("Two", ELITE), ("Three", ELITE), ("Riders", &knights()[..])];
    for rules in WARHAMMER {
        let [left, right] = [16.0, 56.0].map(|x| {
            let line = across(&deployed(rules, &own, x, 1), A);
            line.iter().map(|own| own.0).sum::<f64>() / line.len() as f64
        });
        assert!(right - left > 4.0, "{rules}: the stronger army stands at {left} and at {right}");
    }
}

#[test]
fn it_deploys_beyond_a_flyers_first_charge() {
    // In 4th edition a flyer charges 24", which is just the gap between the zones.
    let enemy = [("Left", BLOCK), ("Wyrm", "monster, M6 WS5 S6 T6 W5 A5, fly, 300 points"), ("Right", BLOCK)];
    let game = deployed_against("4th", &[("One", BLOCK), ("Two", BLOCK), ("Three", BLOCK)], enemy, 30.0, 1);
    for unit in game.setup().ids_of(A) {
        assert!(game.board()[unit].formation.distance_to_rect(&game.zone(B)) > Inches(24.1));
    }
}

#[test]
fn its_general_is_not_on_a_wing() {
    // The dearest unit is the fastest, and so on a wing.
    let guard = BLOCK.replace("WS4", "M5 WS4").replace("250", "300");
    let own = [
        ("One", BLOCK),
        ("Two", BLOCK),
        ("Three", BLOCK),
        ("Four", BLOCK),
        ("Guard", &guard),
        ("Lord", &format!("M5, {GENERAL}")),
    ];
    for rules in WARHAMMER {
        for seed in 0..3 {
            let game = deployed(rules, &own, 30.0, seed);
            let (line, host) = (across(&game, A), game.board().host_of(UnitId(5)));
            assert!(line[1..line.len() - 1].iter().any(|own| own.1 == host), "{rules}: {host:?} in {line:?}");
        }
    }
}

#[test]
fn a_mounted_character_joins_cavalry_and_one_on_foot_infantry() {
    let rider = format!("character, WS5 S4 T4 W2 A3 Ld8, lance, heavy armour, 100 points, {HORSE}");
    let own = [("Foot", ELITE), ("Riders", &knights()[..]), ("Lord", GENERAL), ("Squire", &rider)];
    for rules in WARHAMMER {
        let game = deployed(rules, &own, 30.0, 1);
        assert_eq!(
            [2, 3].map(|hero| game.setup().name(game.board().host_of(UnitId(hero)))),
            ["Foot", "Riders"],
            "{rules}"
        );
    }
}

#[test]
fn it_crosses_the_table_against_guns_in_a_corner() {
    let (gun, knights, bows) = (gun(), knights(), "16 models, 8 wide, crossbow, 150 points");
    for rules in WARHAMMER {
        let units = [
            (A, "One", BLOCK, 34.0, 12.0, 0.0),
            (A, "Two", BLOCK, 41.0, 12.0, 0.0),
            (A, "Riders", &knights, 48.0, 12.0, 0.0),
            (B, "Gun", &gun, 68.0, 43.0, 200.0),
            (B, "Other gun", &gun, 63.0, 44.0, 200.0),
            (B, "Bows", bows, 56.0, 42.0, 190.0),
        ];
        let table = play(rules, &units, &[], &[]);
        let (end, _) = played(table.game.clone(), 1, |game| game.board().side == A && game.board().step <= Step::Moves);
        for name in ["One", "Two", "Riders"] {
            let [before, after] = [&table.game, &end]
                .map(|game| game.board()[table.id(name)].formation.distance_to(&table.piece("Bows").formation));
            assert!(before - after > Inches(4.0), "{rules}: {name} go from {before} to {after}");
        }
    }
}

#[test]
fn it_does_not_follow_bait() {
    // Whether the wolves flee or die, the charge leaves the flank to the enemy's knights and his elite.
    let (knights, wolves) = (knights(), format!("cavalry, 5 models, fast cavalry, musician, Ld9, 50 points, {HORSE}"));
    for rules in ["8th", "bonepile"] {
        let units = [
            (A, "Riders", &knights[..], 36.0, 10.0, 0.0),
            (B, "Wolves", &wolves, 36.0, 24.0, 180.0),
            (B, "Lurkers", &knights, 48.0, 26.0, 270.0),
            (B, "Elite", ELITE, 28.0, 24.0, 90.0),
        ];
        let table = play(rules, &units, &[], &[]);
        assert!(table.game.allows(Order::Charge { unit: table.id("Riders"), target: table.id("Wolves") }));
        assert!(!charges(&table.game, 1).contains(&"Riders charge Wolves".into()), "{rules}");
    }
}

#[test]
fn it_sends_two_units_in_together() {
    let enemy = "20 models, 10 wide, WS4, halberd, light armour, full command, 300 points";
    let knights = knights().replace("8 models, 4 wide", "5 models").replace("240", "150");
    for rules in WARHAMMER {
        let units = [
            (A, "Left", &knights[..], 32.8, 14.0, 0.0),
            (A, "Right", &knights, 39.2, 14.0, 0.0),
            (B, "Enemy", enemy, 36.0, 22.0, 180.0),
        ];
        assert_eq!(
            charges(&play(rules, &units, &[], &[]).game, 1),
            ["Left charge Enemy", "Right charge Enemy"],
            "{rules}"
        );
    }
}

#[test]
fn its_fastest_unit_does_not_run_ahead_into_a_fight_that_it_would_lose() {
    let light = format!("cavalry, 8 models, 4 wide, spear, light armour, 200 points, {HORSE}");
    for rules in WARHAMMER {
        let units = [
            (A, "Riders", &light[..], 36.0, 12.0, 0.0),
            (A, "One", ELITE, 29.0, 12.0, 0.0),
            (A, "Two", ELITE, 43.0, 12.0, 0.0),
            (B, "Left", ELITE, 30.0, 33.0, 180.0),
            (B, "Middle", ELITE, 36.0, 33.0, 180.0),
            (B, "Right", ELITE, 42.0, 33.0, 180.0),
        ];
        let table = play(rules, &units, &[], &[]);
        let (end, _) = played(table.game.clone(), 1, |game| game.board().side == A && game.board().step <= Step::Moves);
        let riders = &end.board()[table.id("Riders")];
        assert_eq!(end.board().status(table.id("Riders")), Status::Ready);
        assert!(
            end.setup().ids_of(B).all(|enemy| !riders.formation.is_within(&end.board()[enemy].formation, Inches(8.0))),
            "{rules}"
        );
    }
}

#[test]
fn it_makes_no_charge_that_it_cannot_win() {
    // In the last turn and with nothing else to do, so that only the fight itself speaks against it.
    for rules in WARHAMMER {
        let units = [
            (A, "Boys", "10 models, 5 wide, WS2 Ld5, 20 points", 36.0, 10.0, 0.0),
            (B, "Elite", ELITE, 36.0, 16.0, 180.0),
        ];
        let table = play_on(Scenario { turns: Some(1), ..Scenario::default() }, rules, &units, &[], &[]);
        (0..5).for_each(|seed| assert_eq!(charges(&table.game, seed), [""; 0], "{rules}"));
    }
}

#[test]
fn a_gun_with_a_target_stands_and_fires() {
    for rules in WARHAMMER {
        let units = [
            (A, "Gun", &gun()[..], 36.0, 6.0, 0.0),
            (A, "Guard", ELITE, 28.0, 10.0, 0.0),
            (B, "Wyrm", "monster, M6 WS5 S6 T6 W5 A5, 300 points", 36.0, 36.0, 180.0),
        ];
        let table = play(rules, &units, &[], &[]);
        let given = played(table.game.clone(), 1, |game| game.board().side == A).1;
        assert!(given.iter().any(|order| matches!(order, Order::Shoot { .. })), "{rules}: {given:?}");
    }
}
