//! Fights of several units, and what every fight leaves: survivors, victory points and the chance of holding.

use proptest::prelude::*;
use rankfile_armies::Reader;
use rankfile_dice::Cup;
use rankfile_kernel::{
    Side,
    board::UnitArc::{self, Flank, Front, Rear},
    combat::Ending,
};
use rankfile_odds::{Budget, Interval, Method, Odds, Question, battlesystem};
use rankfile_testkit::*;
use rankfile_warhammer::combat::Matchup;

/// Two dice that reach the total of two others: half of the 1,150 throws that are not ties, and the 146 that are.
const CATCHES: f64 = 721.0 / 1296.0;

fn with_allies<T>(
    rules: &str,
    [a, b]: [&str; 2],
    allies: &[(Side, UnitArc, &str)],
    how: &str,
    run: impl FnOnce(&Matchup) -> T,
) -> T {
    let mut reader = Reader::new(ruleset(rules));
    let units: Vec<_> = allies
        .iter()
        .zip(1..)
        .map(|(ally, number)| reader.unit("ally", &line(&format!("Ally {number}"), ally.2)).unwrap())
        .collect();
    with_matchup(rules, a, b, how, |matchup| {
        let mut matchup = matchup.clone();
        allies.iter().zip(&units).for_each(|(ally, unit)| matchup.add_an_ally(ally.0, ally.1, unit));
        run(&matchup)
    })
}

fn exact(matchup: &Matchup, rounds: Option<u32>) -> Odds {
    rankfile_odds::exact(matchup, rounds).unwrap()
}

#[test]
fn each_of_two_losers_tests_for_itself_and_is_pursued_only_if_both_break() {
    // Two ranks and a standard beat a flank by 2. They hold on 5 or less, and on 6 or less.
    let units = ["A0, 100 points", "15 models, 5 wide, A0, standard"];
    with_allies("8th", units, &[(Side::A, Flank, "A0, Ld8, 50 points")], "", |matchup| {
        let both = 26.0 * 21.0 / 1296.0;
        let Odds { first_round, end, .. } = exact(matchup, Some(1));
        near(first_round.units[0].breaks, 26.0 / 36.0);
        near(first_round.units[1].breaks, 21.0 / 36.0);
        near(end.b_wins, both);
        // The winners follow the one to their front.
        near(end.units[0].caught, both * CATCHES);
        near(end.units[1].caught, 0.0);
        near(end.a_points_lost, 100.0 * both * CATCHES);
        near(end.a_survivors, 2.0 - both * CATCHES);
        near(end.b_survivors, 15.0);

        // Alone, the one in front loses by 3 and holds on 4 or less. The one on the flank still loses by 2.
        let holds = exact(matchup, Some(2)).end.a_holds;
        near(holds[0], 1.0 - both);
        near(holds[1], (10.0 * 15.0 * (1.0 - both) + 10.0 * 21.0 * 6.0 / 36.0 + 26.0 * 15.0 * 15.0 / 36.0) / 1296.0);
    });
}

#[test]
fn two_pursuers_each_throw_their_own_dice() {
    with_allies("8th", ["A0", "A0, Ld2"], &[(Side::A, Rear, "A0")], "", |matchup| {
        // They hold only on a double 1, and get away only if neither pursuer reaches their total.
        let ways = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0];
        let gets_away: f64 =
            (0..11).map(|fled| ways[fled] / 36.0 * (ways[..fled].iter().sum::<f64>() / 36.0).powi(2)).sum();
        near(exact(matchup, Some(1)).end.units[2].caught, 35.0 / 36.0 * (1.0 - gets_away));
    });
}

#[test]
fn a_fight_is_undecided_if_only_allies_who_do_not_touch_are_left() {
    // The first two strike together, and each slays the other with 1/4.
    let idle = "A0, unbreakable";
    with_allies("8th", ["unbreakable"; 2], &[(Side::A, Rear, idle), (Side::B, Rear, idle)], "", |matchup| {
        let end = exact(matchup, None).end;
        // Of the 7 in 16 that a round slays anyone, 1 slays both. Otherwise the one who lives turns on the enemy's ally.
        near(end.undecided, 1.0 / 7.0);
        near(end.a_wins, 3.0 / 7.0);
        assert!(end.mean_rounds.is_some());
    });
}

#[test]
fn a_general_and_a_battle_standard_help_the_other_units_of_their_side() {
    let allies = [(Side::A, Flank, "character, A0, Ld9, general"), (Side::A, Flank, "character, A0, battle standard")];
    with_allies("8th", ["A0", "20 models, 5 wide, A0, standard"], &allies, "", |matchup| {
        // Three ranks and a standard beat a flank and a battle standard by 2, so they need 7 or less, twice.
        near(exact(matchup, Some(1)).first_round.units[0].breaks, (15.0f64 / 36.0).powi(2));
    });
}

#[test]
fn points_are_given_up_for_the_dead_the_caught_a_standard_and_an_underdog() {
    // They lose by three ranks less a standard, and are steadfast against nobody: 26 in 36 break, and lose the bearer.
    let broken = with_matchup("8th", "3 models, A0, standard, 60 points", "20 models, 5 wide, A0", "", |matchup| {
        exact(matchup, Some(1))
    });
    near(broken.end.a_points_lost, 26.0 / 36.0 * (25.0 + 60.0 * CATCHES));
    near(broken.end.a_survivors, 10.0 / 36.0 * 3.0 + 26.0 / 36.0 * 2.0 * (1.0 - CATCHES));

    // The champion has two attacks of 1/4. The general is worth his cost and 100, and 50 more to a champion.
    let (reds, blues) = ("2 models, champion, unbreakable", "character, A0, general, unbreakable, 70 points");
    let slain = with_matchup("8th", reds, blues, "; Reds champion challenge", |matchup| exact(matchup, Some(1)));
    near(slain.end.b_points_lost, 7.0 / 16.0 * 220.0);
}

#[test]
fn a_round_with_allies_is_that_of_the_same_units_on_the_table() {
    let [reds, flank, rear, blues] = [
        "15 models, 5 wide, halberd, full command",
        "4 models, 2 wide, S4, I4, A2",
        "10 models, 5 wide, spear, Ld6",
        "15 models, 5 wide, T4, I2, A2, light armour, full command",
    ];
    for rules in ["8th", "bonepile", "4th"] {
        let units = [
            (Side::A, "Reds", reds, 36.0, 24.0, 0.0),
            (Side::A, "Ally 1", flank, 36.0 + 50.0 * MM, 24.0 + 30.0 * MM, 270.0),
            (Side::A, "Ally 2", rear, 36.0, 24.0 + 60.0 * MM, 180.0),
            (Side::B, "Blues", blues, 36.0, 24.0, 180.0),
        ];
        let table = play(rules, &units, &[], &[]);
        let combat = table.game.setup().warhammer().unwrap().combat(table.game.board(), table.id("Reds"));
        let on_the_table = weighed_generally(&combat, Some(1));
        let odds =
            with_allies(rules, [reds, blues], &[(Side::A, Flank, flank), (Side::A, Rear, rear)], "", |matchup| {
                exact(matchup, Some(1))
            });
        let figures = |Odds { first_round: round, end, .. }: &Odds| {
            let units =
                round.units.iter().flat_map(|unit| [unit.breaks, unit.destroyed, unit.caught, unit.mean_models]);
            units.chain([round.a_wins, end.a_wins, mean(&round.a_losses), mean(&round.b_losses)]).collect::<Vec<_>>()
        };
        figures(&odds).into_iter().zip(figures(&on_the_table)).for_each(|(own, expected)| near(own, expected));
    }
}

/// Whether a mean of some rolled values is within five standard errors of an exact one.
fn is_the_mean(values: impl Iterator<Item = u16>, exact: f64) -> bool {
    let values: Vec<f64> = values.map(f64::from).collect();
    let (count, most) = (values.len() as f64, values.iter().fold(exact, |most, value| most.max(*value)));
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    (mean - exact).abs() <= 5.0 * (variance / count).sqrt() + 10.0 * (most + 1.0) / count
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn rolled_fights_with_allies_agree_with_their_odds(
        (rules, lines) in any_warhammer().prop_flat_map(|rules| (Just(rules), prop::array::uniform4(any_unit(rules)))),
        arcs in prop::array::uniform2(prop::sample::select(vec![Front, Flank, Rear])),
        count in 1..3usize,
        how in "(a|b|none)",
    ) {
        const ROLLED: u64 = 400;
        let allies = [(Side::A, arcs[0], lines[2].as_str()), (Side::B, arcs[1], lines[3].as_str())];
        with_allies(rules, [&lines[0], &lines[1]], &allies[..count], &how, |matchup| {
            let budget = Budget { work: 2e8, ..Budget::ONE_OF_MANY };
            let odds = rankfile_odds::answer(matchup, &Question::new(Some(3), budget), &());
            let trials = if let Method::Simulated { trials, .. } = odds.method { 1.0 / (1.0 / trials as f64 + 1.0 / ROLLED as f64) } else { ROLLED as f64 };
            let fights: Vec<_> = (0..ROLLED).map(|seed| matchup.roll(Cup::new(seed), Some(3))).collect();
            for (ending, chance) in [(Ending::AWins, odds.end.a_wins), (Ending::BWins, odds.end.b_wins), (Ending::Undecided, odds.end.undecided)] {
                let share = fights.iter().filter(|fight| fight.ending == ending).count() as f64 / ROLLED as f64;
                prop_assert!(agrees(share, chance, trials as u64), "{ending:?}: {share} is not {chance}");
            }
            for (side, survivors) in Side::BOTH.into_iter().zip([odds.end.a_survivors, odds.end.b_survivors]) {
                prop_assert!(is_the_mean(fights.iter().map(|fight| fight.models[side]), survivors), "{side} has not {survivors} left");
            }
            Ok(())
        })?;
    }
}

#[test]
fn two_against_one_in_battlesystem_is_as_it_is_rolled() {
    let rules = ruleset("battlesystem");
    let band = |line: &str| Reader::new(rules.clone()).band("unit", line).unwrap();
    let [a, ally, b] = ["A, 6 models, 3 wide, AD6", "C, 4 models, 4 wide, AD8", "B, 12 models, 4 wide, AD10"]
        .map(|start| band(&format!("{start} AR7 Hits1 ML12 MV9")));
    let mut matchup = battlesystem::Matchup::new(rules.battlesystem().unwrap(), [&a, &b]);
    let alone = battlesystem::exact(&matchup, None).unwrap().end;
    matchup.allies.push(rankfile_battlesystem::Ally { side: Side::A, arc: Rear, unit: &ally });
    let end = battlesystem::exact(&matchup, None).unwrap().end;
    let fights: Vec<_> = (0..3000).map(|seed| matchup.roll(Cup::new(seed), None).unwrap()).collect();
    let wins = fights.iter().filter(|fight| fight.ending == Ending::AWins).count() as f64 / 3000.0;
    assert!(agrees(wins, end.a_wins, 3000) && end.a_wins > alone.a_wins + 0.1, "{wins}, {end:?}");
    assert!(is_the_mean(fights.iter().map(|fight| fight.models[Side::A]), end.a_survivors));
}

#[test]
fn intervals_hold_the_exact_figure_95_times_in_100() {
    const SEEDS: u64 = 300;
    let reds = "12 models, 4 wide, halberd, standard, 90 points";
    let blues = "12 models, 4 wide, T4, standard, 100 points";
    let hero = led(blues, "Boss", "W2, A3, 60 points");
    for (blues, allies) in [(blues, &[][..]), (&hero, &[(Side::A, Flank, "3 models, 30 points")][..])] {
        with_allies("8th", [reds, blues], allies, "a", |matchup| {
            let exact = weighed_generally(matchup, None).end;
            let mut covered = [0; 6];
            for seed in 0..SEEDS {
                let Method::Simulated { intervals, .. } = rankfile_odds::simulate(matchup, None, 400, seed).method
                else {
                    panic!()
                };
                let end = intervals.end;
                let pairs: [(Interval, f64); 6] = [
                    (end.a_wins, exact.a_wins),
                    (end.b_holds[1], exact.b_holds[1]),
                    (end.units[0].breaks, exact.units[0].breaks),
                    (end.a_survivors, exact.a_survivors),
                    (end.b_points_lost, exact.b_points_lost),
                    (end.mean_rounds.unwrap(), exact.mean_rounds.unwrap()),
                ];
                covered
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(count, ([low, high], exact))| *count += u64::from((low..=high).contains(&exact)));
            }
            // Three standard errors of a count of 300 at 95% are 11.
            assert!(covered.iter().all(|count| (274..=297).contains(count)), "{covered:?}");
        });
    }
}
