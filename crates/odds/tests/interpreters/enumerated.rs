//! Fights so small that every way their dice can fall is tried on the referee. The shares must be the solver's figures.

use proptest::prelude::*;
use rankfile_armies::Reader;
use rankfile_dice::Cup;
use rankfile_kernel::{
    Side,
    combat::{Ending, Fought},
};
use rankfile_odds::Odds;
use rankfile_rules::Ruleset;
use rankfile_testkit::*;

/// Calls `count` once for each whole sequence of dice that `roll` asks for, with its chance. `roll` is given the dice
/// so far, and returns the sides of the first die that it lacks, or else its result.
fn every_throw<T>(
    dice: &mut Vec<u8>,
    chance: f64,
    roll: &impl Fn(&[u8]) -> Result<T, u8>,
    count: &mut impl FnMut(T, f64),
) {
    match roll(dice) {
        Ok(result) => count(result, chance),
        Err(sides) => {
            for face in 1..=sides {
                dice.push(face);
                every_throw(dice, chance / f64::from(sides), roll, count);
                dice.pop();
            }
        }
    }
}

/// The chance of each ending, and of each number of losses on each side.
#[derive(Default)]
struct Shares {
    endings: [f64; 4],
    losses: [Vec<f64>; 2],
}

impl Shares {
    fn add(&mut self, (ending, losses): (Ending, [u16; 2]), chance: f64) {
        self.endings[ending as usize] += chance;
        for (shares, lost) in self.losses.iter_mut().zip(losses.map(usize::from)) {
            shares.resize(shares.len().max(lost + 1), 0.0);
            shares[lost] += chance;
        }
    }

    #[track_caller]
    fn assert_they_are(&self, odds: &Odds) {
        assert_same(&self.endings, &[odds.end.a_wins, odds.end.b_wins, odds.end.both_destroyed, odds.end.undecided]);
        assert_same(&self.losses[Side::A], &odds.first_round.a_losses);
        assert_same(&self.losses[Side::B], &odds.first_round.b_losses);
    }
}

#[track_caller]
fn assert_same(one: &[f64], other: &[f64]) {
    let at = |list: &[f64], place: usize| list.get(place).copied().unwrap_or(0.0);
    let is_same = (0..one.len().max(other.len())).all(|place| (at(one, place) - at(other, place)).abs() < 1e-12);
    assert!(is_same, "{one:?} is not {other:?}");
}

/// The dice that decide a fight of Warhammer, which are all but those of the flight that follows it.
fn dice_before_the_flight(fought: &Fought) -> usize {
    let events = fought.rounds.iter().flatten();
    events.take_while(|event| event.rule.key() != "flight.flee").map(|event| event.dice.len()).sum()
}

fn check_a_round(rules: &str, a: &str, b: &str, how: &str) {
    check_a_round_after(&[vec![]], rules, a, b, how);
}

/// The round starts with one of `openings`, which are all equally likely.
fn check_a_round_after(openings: &[Vec<u8>], rules: &str, a: &str, b: &str, how: &str) {
    with_matchup(rules, a, b, how, |matchup| {
        let roll = |dice: &[u8]| {
            let fought = matchup.roll(Cup::with_dice(0, dice).unwrap(), Some(1));
            if dice_before_the_flight(&fought) > dice.len() { Err(6) } else { Ok((fought.ending, fought.first_losses)) }
        };
        let mut shares = Shares::default();
        for mut dice in openings.iter().cloned() {
            every_throw(&mut dice, 1.0 / openings.len() as f64, &roll, &mut |result, chance| {
                shares.add(result, chance)
            });
        }
        shares.assert_they_are(&rankfile_odds::exact(matchup, Some(1)).unwrap());
        shares.assert_they_are(&weighed_generally(matchup, Some(1)));
    });
}

#[test]
fn blows_and_a_break_test() {
    check_a_round("8th", "I4", "W2", "a");
    check_a_round("bonepile", "light armour", "A0, W2, 5+ ward", "");
}

#[test]
fn special_blows() {
    check_a_round("8th", "killing blow, poisoned attacks", "A0, W3, heavy armour, unbreakable", "");
    check_a_round("8th", "multiple wounds (D3), hatred", "A0, W2, unbreakable", "");
}

#[test]
fn fear_and_crumbling() {
    check_a_round("8th", "A0, fear, unbreakable", "Ld5, unbreakable", "");
    check_a_round("8th", "standard", "A0, 3 models, 1 wide, unbreakable, unstable", "a");
}

#[test]
fn a_roll_off_and_nobody_stepping_up() {
    // A tie is rolled again, so only the 30 other pairs count.
    let pairs = (1..=6).flat_map(|a| (1..=6).filter(move |&b| b != a).map(move |b| vec![a, b]));
    check_a_round_after(
        &pairs.collect::<Vec<_>>(),
        "4th",
        "2 models, 1 wide, unbreakable",
        "2 models, 1 wide, unbreakable",
        "",
    );
}

#[test]
fn handlers_and_their_monster() {
    let beast = "monster, A0, W2, unbreakable, 1 handler (Keeper, M4 WS3 S3 T3 W1 I3 A0 Ld7)";
    // Cavalry cannot be stomped, which would take too many dice.
    check_a_round("bonepile", "cavalry, unbreakable, mount (M8 WS3 S3 T3 W1 I3 A0)", beast, "");
}

#[test]
fn a_melee_of_battlesystem() {
    let rules = Ruleset::built_in("battlesystem").unwrap();
    let lines = ["Reds, AD4 AR11 Hits1 ML12 MV12, spear", "Blues, 2 models, 1 wide, AD4 AR11 Hits1 ML9 MV12"];
    let [a, b] = lines.map(|line| Reader::new(rules.clone()).band("unit", line).unwrap());
    for is_shaken in [false, true] {
        let mut matchup = rankfile_battlesystem::Matchup::new(rules.battlesystem().unwrap(), [&a, &b]);
        matchup.opening[Side::B].is_shaken = is_shaken;
        let roll = |dice: &[u8]| {
            // No die has a 0, so the cup names the size of the first that is missing.
            let mut cup = Cup::new(0);
            cup.throw(&[dice, &[0]].concat());
            matchup
                .roll(cup, Some(2))
                .map(|fought| (fought.ending, fought.first_losses))
                .map_err(|missing| missing.sides)
        };
        let mut shares = Shares::default();
        every_throw(&mut vec![], 1.0, &roll, &mut |result, chance| shares.add(result, chance));
        shares.assert_they_are(&rankfile_odds::battlesystem::exact(&matchup, Some(2)).unwrap());
        shares.assert_they_are(&weighed_generally(&matchup, Some(2)));
    }
}

/// The referee fights it on the table, and the solver is given the same combat.
#[test]
fn two_against_one_on_the_table() {
    let units = [
        (Side::A, "Front", "I5, unbreakable", 36.0, 20.0, 0.0),
        (Side::A, "Rear", "I4, S4, unbreakable", 36.0, 20.0 + 20.0 * MM, 180.0),
        (Side::B, "Blues", "A0, W3, unbreakable, unstable", 36.0, 20.0, 180.0),
    ];
    let table = play("8th", &units, &[], &["end shooting"]);
    let [front, blues] = ["Front", "Blues"].map(|name| table.id(name));
    let roll = |dice: &[u8]| {
        let mut game = table.game.clone();
        game.throw(&[dice, &[0]].concat());
        assert!(game.follow(&[rankfile_kernel::order::Order::Fight { unit: front }]).refused.is_none());
        game.check_the_dice().map(|()| game.board()[blues].wounds).map_err(|missing| missing.sides)
    };
    let mut left = [0.0; 4];
    every_throw(&mut vec![], 1.0, &roll, &mut |wounds, chance| left[usize::from(wounds)] += chance);

    // They wound with 1/4 and 1/3. With the rear worth 2, any wound makes a defeat by 3, and that is the end of them.
    let unhurt = 3.0 / 4.0 * 2.0 / 3.0;
    assert_same(&left, &[1.0 - unhurt, unhurt]);
    let combat = table.game.setup().warhammer().unwrap().combat(table.game.board(), front);
    let odds = weighed_generally(&combat, Some(1));
    assert_same(&[odds.end.a_wins, odds.end.undecided], &left);
    assert_same(&odds.first_round.b_losses, &[unhurt, 1.0 / 4.0 * 2.0 / 3.0 + 3.0 / 4.0 / 3.0, 1.0 / 12.0]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_general_solver_equals_the_dense_one(
        (rules, a, b) in prop::sample::select(&["bonepile", "8th"][..]).prop_flat_map(|rules| (Just(rules), any_unit(rules), any_unit(rules))),
        how in "(a|b|none) (front|front|flank|rear)",
        rounds in prop::option::weighted(0.2, 1..4u32),
    ) {
        with_matchup(rules, &a, &b, &how, |matchup| {
            if !matchup.is_plain() {
                return;
            }
            let figures = |Odds { first_round: round, end, .. }: Odds| {
                let mean = end.mean_rounds.map_or(0.0, f64::recip);
                let chances = vec![round.a_wins, round.draw, round.a_breaks, round.b_breaks, end.a_wins, end.b_wins, end.undecided, mean];
                // These are scaled to be under 1, as chances are.
                let units = round.units.iter().chain(&end.units).flat_map(|unit| [unit.breaks, unit.destroyed, unit.caught, unit.mean_models / 100.0]);
                let fates = units.chain([end.a_points_lost / 1e3, end.b_points_lost / 1e3, end.a_holds[0], end.b_holds[0]]).collect();
                [chances, fates, round.a_losses, round.b_losses]
            };
            let dense = figures(rankfile_odds::exact(matchup, rounds).unwrap());
            let general = figures(weighed_generally(matchup, rounds));
            dense.iter().zip(&general).for_each(|(dense, general)| assert_same(dense, general));
        });
    }
}
