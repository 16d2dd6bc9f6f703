//! The learned evaluation.

use std::sync::Arc;

use rankfile_kernel::{
    Side::{A, B},
    board::{Change, Status},
};
use rankfile_players::{
    chances,
    evaluation::{Evaluator, Phase},
};
use rankfile_table::Inches;
use rankfile_testkit::*;

const BLOCK: &str = "25 models, 5 wide, WS4, halberd, light armour, full command, 250 points";
const BAND: &str = "18 models, 6 wide, AD8 AR7 Hits1 ML12 MV9, 250 points";

#[test]
fn three_units_are_favoured_against_one() {
    for (rules, unit) in [("8th", BLOCK), ("bonepile", BLOCK), ("4th", BLOCK), ("battlesystem", BAND)] {
        let mut units = vec![
            (A, "One", unit, 30.0, 18.0, 0.0),
            (A, "Two", unit, 37.0, 18.0, 0.0),
            (A, "Three", unit, 44.0, 18.0, 0.0),
        ];
        units.push((B, "Alone", unit, 37.0, 26.0, 180.0));
        let ahead = chances(&[play(rules, &units, &[], &[]).game])[0];
        units.iter_mut().for_each(|unit| unit.0 = unit.0.other());
        units.rotate_right(1);
        let behind = chances(&[play(rules, &units, &[], &[]).game])[0];
        assert!(ahead > 0.65 && behind < 0.35, "{rules}: {ahead} and {behind}");
    }
}

#[test]
fn moving_a_unit_in_a_scene_gives_what_a_new_scene_would() {
    let bows = "10 models, 10 wide, longbow, 100 points";
    let units = [
        (A, "Screen", BLOCK, 20.0, 16.0, 0.0),
        (A, "Bows", bows, 36.0, 12.0, 0.0),
        (B, "Block", BLOCK, 36.0, 26.0, 180.0),
        (B, "Other bows", bows, 26.0, 30.0, 180.0),
    ];
    let table = play("8th", &units, &[], &[]);
    let evaluator = Evaluator::new(&table.game, Arc::default(), None);
    let (unit, mut scene) = (table.id("Screen"), evaluator.scene(&table.game, Phase::AfterMoves));
    let start = table.piece("Screen").formation;
    // Across the line between two others, wider, and back.
    let between = start.at(start.pose.shifted([16.0, 4.0].into()));
    for shape in [between, between.reformed(start.pose.facing, 8), start.advanced(Inches(1.0))] {
        scene.place(scene.find(unit).unwrap(), shape, 1.0);
        let moved = table.game.changed([Change::placed(unit, &shape)]);
        assert_eq!(scene.assess().fates, evaluator.scene(&moved, Phase::AfterMoves).assess().fates);
    }
}

#[test]
fn the_estimate_of_a_round_counts_every_unit_in_it() {
    let breaks = |units: &[Placed]| {
        let table = play("8th", units, &[], &[]);
        let combat = table.game.setup().warhammer().unwrap().combat(table.game.board(), table.id("Enemy"));
        let rounds = rankfile_odds::estimate_a_round(combat.melee().clone());
        let estimated = rounds.iter().find(|own| own.0 == table.id("Enemy")).unwrap().1.breaks;
        let is_broken = |seed: &u64| {
            let mut game = table.game.clone();
            game.reseed(*seed);
            game.follow_what_can_be(&[rankfile_kernel::order::Order::Fight { unit: table.id("Front") }]);
            game.board().routs.iter().any(|rout| rout.unit == table.id("Enemy"))
                || matches!(game.board().status(table.id("Enemy")), Status::Fleeing | Status::Destroyed)
        };
        let rolled = (0..1000).filter(is_broken).count() as f64 / 1000.0;
        assert!((estimated - rolled).abs() < 0.07, "{estimated} is estimated, and {rolled} rolled");
        estimated
    };
    let enemy = "20 models, 5 wide, WS4 S4 T4, heavy armour, standard";
    let units = [
        (A, "Side", BLOCK, 36.0 - 50.0 * MM, 23.0, 90.0),
        (A, "Front", BLOCK, 36.0, 20.0, 0.0),
        (B, "Enemy", enemy, 36.0, 20.0, 180.0),
    ];
    let [together, alone] = [breaks(&units), breaks(&units[1..])];
    assert!(together > alone + 0.1, "{together} and {alone}");
}
