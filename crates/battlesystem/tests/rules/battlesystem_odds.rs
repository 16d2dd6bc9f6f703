//! The odds of Battlesystem, against hand calculations and against the referee's dice.

use proptest::prelude::*;
use rankfile_armies::Reader;
use rankfile_battlesystem::Matchup;
use rankfile_dice::Cup;
use rankfile_kernel::{Side, board::UnitArc};
use rankfile_odds::battlesystem::{exact, simulate};
use rankfile_rules::Ruleset;
use rankfile_testkit::*;

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn exact_sampled_and_rolled_melees_agree(
        units in prop::array::uniform2(any_unit("battlesystem")),
        (charger, arc, flags, rounds) in (0..3usize, 0..3usize, any::<[bool; 4]>(), prop::option::of(1..4u32)),
    ) {
        const FIGHTS: u64 = 1500;
        const TRIALS: u64 = 20_000;
        let rules = Ruleset::built_in("battlesystem").unwrap();
        let units = units.map(|clauses| Reader::new(rules.clone()).band("unit", &format!("Unit, {clauses}")).unwrap());
        let mut matchup = Matchup::new(rules.battlesystem().unwrap(), [&units[0], &units[1]]);
        (matchup.charger, matchup.arc) = ([None, Some(Side::A), Some(Side::B)][charger], [UnitArc::Front, UnitArc::Flank, UnitArc::Rear][arc]);
        [matchup.is_uphill[0], matchup.is_uphill[1], matchup.opening[0].is_shaken, matchup.opening[1].is_shaken] = flags;
        let odds = exact(&matchup, rounds).unwrap(); let sampled = simulate(&matchup, rounds, TRIALS, 1);
        let figures = |odds: &rankfile_odds::Odds| {
            let end = &odds.end; let round = &odds.first_round;
            let losses = [&round.a_losses, &round.b_losses].map(|losses| running_totals(losses, 8)).concat();
            let rest = [round.a_wins, round.b_wins, round.a_breaks, round.b_breaks, round.a_shaken.unwrap(), round.b_shaken.unwrap()];
            [&[end.a_wins, end.b_wins, end.both_destroyed, end.undecided][..], &losses, &rest].concat()
        };
        let mut rolled = [0.0; 20];
        for seed in 0..FIGHTS {
            let fought = matchup.roll(Cup::new(seed), rounds).unwrap();
            let within = (0..16).filter(|place| usize::from(fought.first_losses[place / 8]) <= place % 8);
            within.map(|place| place + 4).chain([fought.ending as usize]).for_each(|place| rolled[place] += 1.0 / FIGHTS as f64);
        }
        prop_assert!((figures(&odds)[..4].iter().sum::<f64>() - 1.0).abs() < 1e-9);
        for (seen, trials) in [(figures(&sampled), TRIALS), (rolled.to_vec(), FIGHTS)] {
            prop_assert!(seen.iter().zip(figures(&odds)).all(|(&seen, chance)| agrees(seen, chance, trials)), "{seen:?}\n{odds:?}");
        }
    }
}
