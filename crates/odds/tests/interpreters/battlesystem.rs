//! The fast path of Battlesystem agrees with the general solver, which reads the round as the referee does.

use proptest::{prelude::*, sample::select};
use rankfile_armies::Reader;
use rankfile_kernel::{Side, board::UnitArc};
use rankfile_odds::{Odds, battlesystem};
use rankfile_testkit::*;

const TRIALS: u64 = 20_000;

fn chances(Odds { first_round: round, end, .. }: &Odds) -> Vec<f64> {
    let firsts = [round.a_wins, round.draw, round.a_breaks, round.b_breaks];
    let ends = [end.a_wins, end.b_wins, end.both_destroyed, end.undecided];
    let losses = [&round.a_losses, &round.b_losses].map(|losses| running_totals(losses, 100));
    let units = round.units.iter().chain(&end.units).flat_map(|unit| [unit.breaks, unit.destroyed]);
    let fates: Vec<f64> = units.chain([end.a_holds[0], end.b_holds[0]]).collect();
    [&firsts[..], &ends, &fates, &[round.a_shaken.unwrap(), round.b_shaken.unwrap()], &losses.concat()].concat()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn weighed_or_sampled_it_is_the_general_solvers_melee(
        lines in prop::array::uniform2(any_unit("battlesystem")),
        charger in select(vec![None, Some(Side::A), Some(Side::B)]),
        arc in select(vec![UnitArc::Front, UnitArc::Flank, UnitArc::Rear]),
        rounds in prop::option::weighted(0.3, 1..4u32),
        is_shaken: bool,
    ) {
        let rules = ruleset("battlesystem; rear_morale = -2");
        let [a, b] = lines.map(|line| Reader::new(rules.clone()).band("unit", &format!("Unit, {line}")).unwrap());
        let mut matchup = battlesystem::Matchup::new(rules.battlesystem().unwrap(), [&a, &b]);
        (matchup.charger, matchup.arc, matchup.opening[Side::B].is_shaken) = (charger, arc, is_shaken);
        let expected = weighed_generally(&matchup, rounds);
        let exact = battlesystem::exact(&matchup, rounds).unwrap();
        let sampled = battlesystem::simulate(&matchup, rounds, TRIALS, 1);
        for ((expected, exact), sampled) in chances(&expected).into_iter().zip(chances(&exact)).zip(chances(&sampled)) {
            prop_assert!((exact - expected).abs() < 1e-11 && agrees(sampled, expected, TRIALS), "{exact} and {sampled} are not {expected}");
        }
        prop_assert!((exact.end.a_survivors - expected.end.a_survivors).abs() < 1e-9);
        let lengths = [&exact, &expected].map(|odds| odds.end.mean_rounds.unwrap_or(-1.0));
        prop_assert!((lengths[0] - lengths[1]).abs() < 1e-8, "{lengths:?}");
    }
}
