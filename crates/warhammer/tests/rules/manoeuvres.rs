//! Troops that move in their own way, and reforms after combat.

use rankfile_armies::Reader;
use rankfile_kernel::board::{
    Status::{Engaged, Ready, Waiting},
    Step, UnitId,
};
use rankfile_kernel::{
    Side::{A, B},
    order::Pending,
};
use rankfile_rules::Army;
use rankfile_rules::{Game, Record, Ruleset, Setup};
use rankfile_testkit::*;

const BLUES: Placed = (B, "Blues", "20 models", 36.0, 20.0, 180.0);

#[test]
fn a_flyer_passes_over_units_but_does_not_land_on_them() {
    let units = [(A, "Reds", "fly", 36.0, 10.0, 0.0), (B, "Wall", "10 models, 10 wide", 36.0, 14.0, 180.0)];
    play("8th", &units, &[], &["Reds move 10"]).assert_at("Reds", 36.0, 20.0, 0.0);
    assert_eq!(play("8th", &units, &[], &["Reds move 5"]).refused_by(), "movement.spacing");
    // It sees through a gap that only a flyer could pass, and reaches 21" on 10 and the best two of three dice.
    let wall = |name, x| (A, name, "12 models, 12 wide", x, 14.0, 0.0);
    let units = [
        (A, "Reds", "5 models, fly", 36.0, 10.0, 0.0),
        wall("West", 30.5),
        wall("East", 41.5),
        (B, "Blues", "5 models", 36.0, 31.0, 180.0),
    ];
    play("8th", &units, &[5, 1, 6], &["Reds charge Blues", "end movement"]).assert_at("Reds", 36.0, 31.0, 0.0);
}

#[test]
fn skirmishers_stand_apart_reform_freely_and_close_up_to_fight() {
    let skirmishers = (A, "Reds", "10 models, skirmishers", 36.0, 10.0, 0.0);
    let table = play("8th", &[skirmishers], &[], &["Reds move 2", "Reds reform facing 90", "Reds march 6"]);
    let formation = table.piece("Reds").formation;
    near(formation.width().0, 100.0 * MM + 4.0 * 0.5);
    near(formation.centre().x, 42.0);
    let bases: Vec<_> = formation.bases().collect();
    near(bases[0].distance_to(&bases[1]).0, 0.5);
    near(bases[0].distance_to(&bases[5]).0, 0.5);

    let table = play("8th", &[skirmishers, BLUES], &[6, 6], &["Reds charge Blues", "end movement"]);
    near(table.piece("Reds").formation.width().0, 100.0 * MM);
    assert_eq!(table.status("Reds"), Engaged);
}

#[test]
fn skirmishers_never_close_up_onto_another_unit() {
    // A lone model stands in the corner beside their short last rank, where closing on the rear would put the full one.
    let units = [
        (A, "Reds", "", 36.0, 10.0, 0.0),
        (B, "Blues", "6 models, skirmishers", 36.0, 20.0, 0.0),
        (B, "Bystander", "", 37.5, 19.1, 0.0),
    ];
    let table = play("8th", &units, &[6, 6], &["Reds charge Blues", "end movement"]);
    assert_eq!(table.status("Blues"), Engaged);
    assert!(!table.piece("Blues").formation.overlaps(&table.piece("Bystander").formation));
}

#[test]
fn fast_cavalry_may_move_after_a_feigned_flight() {
    let flee = |rules: &str| {
        let riders = format!("cavalry, 5 models, {rules}, {HORSE}");
        let orders = ["Reds charge Blues", "Blues flee", "end turn", "Blues reform facing 90", "Blues move 8"];
        play(
            "8th",
            &[(A, "Reds", "", 36.0, 10.0, 0.0), (B, "Blues", &riders, 36.0, 20.0, 180.0)],
            &[3, 3, 3, 1, 1, 3, 3],
            &orders,
        )
        .refused_by()
        .to_owned()
    };
    assert_eq!([flee("fast cavalry"), flee("")], ["nothing", "flight.rally"]);
}

#[test]
fn random_movement_runs_its_dice_and_charges_what_it_meets() {
    let blob = (A, "Reds", "M(2D6)", 36.0, 10.0, 0.0);
    play("8th", &[blob], &[3, 4], &["end movement"]).assert_at("Reds", 36.0, 17.0, 0.0);
    play("8th", &[blob], &[3, 4], &["end charges", "Reds reform facing 90"]).assert_at(
        "Reds",
        43.0 + 10.0 * MM,
        10.0 - 10.0 * MM,
        90.0,
    );
    assert_eq!(play("8th", &[blob, BLUES], &[5, 5], &["end movement"]).status("Blues"), Engaged);
    assert_eq!(play("8th", &[blob, BLUES], &[], &["Reds charge Blues"]).refused_by(), "special.random-movement");
}

#[test]
fn after_combat_a_unit_may_reform_and_a_loser_must_test_first() {
    // The blues are caught in the rear and lose their ranks, so they lose by 5 and test on 5.
    let units = [
        (A, "Reds", "A0, 20 models", 36.0, 20.0, 0.0),
        (B, "Blues", "A0 Ld10, 20 models", 36.0, 20.0 + 80.0 * MM, 0.0),
    ];
    let fight = |dice: &[u8], order| play("8th", &units, &[&[1, 1], dice].concat(), &["Reds fight", order]);
    fight(&[2, 3], "Blues reform facing 180").assert_at("Blues", 36.0, 20.0, 180.0);
    fight(&[3, 3], "Blues reform facing 180").assert_at("Blues", 36.0, 20.0 + 80.0 * MM, 0.0);
    let wider = fight(&[], "Reds reform 10 wide");
    wider.assert_at("Reds", 36.0, 20.0, 0.0);
    assert_eq!(wider.piece("Reds").formation.files, 10);
    assert_eq!(fight(&[], "Reds reform 4 wide").refused_by(), "combat.reform");
    assert_eq!(fight(&[], "Reds reform facing 45").refused_by(), "combat.reform");
}

/// A battle in which side a wins both roll-offs. Returns the game, and a way to give it orders.
fn battle(reds: &[&str], more_dice: &[u8]) -> (Game, impl Fn(&mut Game, &str) -> String + use<>) {
    let rules = Ruleset::built_in("8th").unwrap();
    let army = |units: &[&str]| {
        let unit =
            |unit: &&str| Reader::new(rules.clone()).unit("unit", &format!("{unit}, {MAN}, 100 points")).unwrap();
        Army::new(units[0], units.iter().map(unit).map(Into::into).collect())
    };
    let setup = Setup::battle(rules.clone(), [army(reds), army(&["Blues"])], Default::default()).unwrap();
    let (game, _) = Record::start(setup, 1, &[&[6, 1, 6, 1], more_dice].concat()).unwrap();
    let give = |game: &mut Game, order: &str| {
        let played = game.follow(&[game.setup().read_order(order).unwrap()]);
        played.refused.map_or("done".into(), |(_, refusal)| refusal.rule.to_string())
    };
    (game, give)
}

#[test]
fn scouts_deploy_last_and_neither_they_nor_a_vanguard_charge_first() {
    let (mut game, give) = battle(&["Scouts, scouts", "Riders, vanguard"], &[]);
    for (order, outcome) in [
        ("Scouts deploy at 10, 10 facing 0", "8th.game.deployment"),
        ("Riders deploy at 40, 12 facing 0", "done"),
        ("Blues deploy at 36, 36 facing 180", "done"),
        ("Scouts deploy at 36, 24.5 facing 0", "8th.movement.spacing"),
        ("Scouts deploy at 36, 24 facing 0", "done"),
        ("Scouts move 1", "8th.game.deployment"),
        ("Riders move 12.5", "8th.movement.move"),
        ("Riders move 12", "done"),
        ("end movement", "done"),
        ("Scouts charge Blues", "8th.special.scouts"),
        ("Riders charge Blues", "8th.special.vanguard"),
        ("Riders move 4", "done"),
        ("end turn", "done"),
        ("end turn", "done"),
        ("Scouts charge Blues", "done"),
    ] {
        assert_eq!(give(&mut game, order), outcome, "{order}");
    }
}

#[test]
fn an_ambusher_may_need_less_in_each_turn() {
    // It needs a 3 in its second turn, and a 2 in its third.
    for (rolls, may_come) in [([2, 2], true), ([2, 1], false)] {
        let (mut game, give) = battle(&["Reds", "Lurkers, book (armies project), ambushers"], &rolls);
        let orders = ["Reds deploy at 10, 10 facing 0", "Blues deploy at 36, 36 facing 180"];
        for order in orders.into_iter().chain(["end turn"; 4]) {
            assert_eq!(give(&mut game, order), "done", "{order}");
        }
        let mut is_obeyed = |order: &str| game.apply(game.setup().read_order(order).unwrap()).is_ok();
        assert!(is_obeyed("end charges"));
        assert_eq!(is_obeyed("Lurkers deploy at 0.7874 20 facing 90"), may_come);
    }
}

#[test]
fn ambushers_come_on_from_an_edge_or_count_as_lost() {
    let wait = |rolls: &[u8], turns| {
        let (mut game, give) = battle(&["Reds", "Lurkers, ambushers"], rolls);
        let orders = ["Reds deploy at 10, 10 facing 0", "Blues deploy at 36, 36 facing 180"];
        orders
            .into_iter()
            .chain(std::iter::repeat_n("end turn", turns))
            .for_each(|order| assert_eq!(give(&mut game, order), "done"));
        game
    };
    let mut game = wait(&[2, 3], 4);
    assert_eq!(game.board().status(UnitId(1)), Waiting);
    let mut give = |order: &str| {
        game.apply(game.setup().read_order(order).unwrap()).map(drop).map_err(|refusal| refusal.rule.to_string())
    };
    assert_eq!(give("end charges"), Ok(()));
    assert_eq!(give("Lurkers deploy at 5, 20 facing 90"), Err("8th.special.ambushers".into()));
    assert_eq!(give("Lurkers deploy at 0.7874 20 facing 90"), Ok(()));
    assert_eq!(give("Lurkers march 5"), Err("8th.special.ambushers".into()));
    assert_eq!(give("Lurkers move 4"), Ok(()));
    assert_eq!(
        (game.board().status(UnitId(1)), game.pending()),
        (Ready, Pending::Orders { side: A, step: Step::Moves })
    );
    assert_eq!(wait(&[1; 5], 12).score().points, [0.0, 100.0]);
}
