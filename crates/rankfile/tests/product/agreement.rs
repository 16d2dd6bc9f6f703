//! A rule is written once and read three ways. For any units, the readings agree.

use proptest::prelude::*;
use rankfile::Side;
use rankfile_dice::Cup;
use rankfile_odds::Method;
use rankfile_rules::warhammer::melee::Ending;

use crate::kit::*;

const ROLLED: u64 = 1000;
const SAMPLED: u64 = 40_000;

/// Bernstein's bound, set so that a true figure falls outside it less than once in ten million.
fn agrees(seen: f64, chance: f64, trials: u64) -> bool {
    let (trials, surprise) = (trials as f64, 17.0);
    (seen - chance).abs()
        <= (2.0 * chance * (1.0 - chance).max(0.0) * surprise / trials).sqrt() + 2.0 * surprise / (3.0 * trials)
}

fn matchup() -> impl Strategy<Value = (&'static str, String, String, String)> {
    any_rules()
        .prop_flat_map(|rules| (Just(rules), any_unit(rules), any_unit(rules), "(a|b|none) (front|front|flank|rear)"))
}

fn running_totals(losses: &[f64], length: usize) -> Vec<f64> {
    (1..=length).map(|end| losses.iter().take(end).sum()).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rolled_and_sampled_fights_agree_with_the_exact_odds((rules, a, b, how) in matchup(), rounds in prop::option::weighted(0.2, 1..4u32)) {
        with_duel(rules, &a, &b, &how, |duel| {
            let exact = rankfile::exact(duel, rounds).unwrap();
            prop_assert!(matches!(exact.method, Method::Exact { dropped } if dropped < 1e-12), "too much was dropped");
            let ends = |odds: &rankfile::Odds| [odds.end.a_wins, odds.end.b_wins, odds.end.both_destroyed, odds.end.undecided];
            prop_assert!((ends(&exact).iter().sum::<f64>() - 1.0).abs() < 1e-11);

            let fights: Vec<_> = (0..ROLLED).map(|seed| duel.roll(Cup::new(seed), rounds)).collect();
            let share = |count: usize| count as f64 / ROLLED as f64;
            for (ending, chance) in [Ending::AWins, Ending::BWins, Ending::BothDestroyed, Ending::Undecided].into_iter().zip(ends(&exact)) {
                prop_assert!(agrees(share(fights.iter().filter(|fight| fight.ending == ending).count()), chance, ROLLED), "{ending:?}");
            }
            let sampled = rankfile::simulate(duel, rounds, SAMPLED, 1);
            let losses = |odds: &rankfile::Odds| [odds.first_round.a_losses.clone(), odds.first_round.b_losses.clone()];
            for side in Side::BOTH {
                let length = losses(&exact)[side].len();
                let [totals, sampled] = [&exact, &sampled].map(|odds| running_totals(&losses(odds)[side], length));
                for (most, (&chance, &sampled)) in totals.iter().zip(&sampled).enumerate() {
                    let rolled = share(fights.iter().filter(|fight| usize::from(fight.first_losses[side]) <= most).count());
                    prop_assert!(agrees(rolled, chance, ROLLED) && agrees(sampled, chance, SAMPLED), "{side} loses {most} or less");
                }
            }
            let round = |odds: &rankfile::Odds| [odds.first_round.a_wins, odds.first_round.draw, odds.first_round.a_breaks, odds.first_round.b_breaks];
            for (seen, chance) in round(&sampled).into_iter().chain(ends(&sampled)).zip(round(&exact).into_iter().chain(ends(&exact))) {
                prop_assert!(agrees(seen, chance, SAMPLED), "sampled {seen}, weighed {chance}");
            }
            if let Some(mean) = exact.end.mean_rounds {
                let lengths = || fights.iter().map(|fight| fight.rounds.len() as f64);
                let rolled = lengths().sum::<f64>() / ROLLED as f64;
                let variance = lengths().map(|length| (length - rolled).powi(2)).sum::<f64>() / ROLLED as f64;
                prop_assert!((rolled - mean).abs() < 6.0 * (variance / ROLLED as f64).sqrt() + 0.03, "{rolled} rounds, not {mean}");
            }
            Ok(())
        })?;
    }

    /// Units of one width and base stand in full contact, so the table and the conventions have the same models fighting.
    #[test]
    fn a_round_on_the_table_is_the_round_of_a_fight((rules, a, b, _) in matchup(), dice in prop::collection::vec(1..7u8, 900)) {
        let [a, b] = [a, b].map(|clauses| {
            let kept = clauses.split(", ").filter(|clause| !clause.ends_with(" wide"));
            format!("{}, 3 wide, 40x40mm", kept.collect::<Vec<_>>().join(", "))
        });
        // Skirmishers close ranks about the middle of their front, so they too stand in full contact.
let fought = with_duel(rules, &a, &b, "", |duel| duel.roll(Cup::with_dice(1, &dice).unwrap(), Some(1)));
        let units = [(Side::A, "Reds", a.as_str(), 36.0, 24.0, 0.0), (Side::B, "Blues", b.as_str(), 36.0, 24.0, 180.0)];
        let table = play(rules, &units, &dice, &["Reds fight"]);
        let is_flight = |text: &str| text.contains("stays behind") || text.contains(" flee ");
        let round: String = fought.rounds[0].iter().take_while(|event| !is_flight(&event.text)).map(|event| format!("{}\n", event.text)).collect();
        table.assert_told(&round);
    }
}
