//! What each unit is worth.

use rankfile_players::appraisal::{Appraised, Trial, Verdict};
use rankfile_testkit::near;

fn units() -> Vec<(String, f64)> {
    vec![("Cheap".into(), 100.0), ("Dear".into(), 300.0)]
}

/// Each way to field two units, under each handicap of 100 points, in a game where a point adds `rate` to the score.
fn trials(worths: [f64; 2], rate: f64) -> Vec<Trial> {
    let trial = |number: u32| {
        let [cheap, dear, is_favoured] = [1, 2, 4].map(|bit| number & bit != 0);
        let advantage = if is_favoured { 100.0 } else { -100.0 };
        let surplus = f64::from(cheap) * (worths[0] - 100.0) + f64::from(dear) * (worths[1] - 300.0);
        Trial::Part { present: vec![cheap, dear], is_favoured, advantage, score: 0.5 + rate * (surplus + advantage) }
    };
    (0..80).map(trial).chain([1.0, 0.5, 0.5, 0.0].map(|score| Trial::Whole { score })).collect()
}

#[test]
fn the_worths_that_decided_the_games_are_found() {
    let appraised = Appraised::of(units(), &trials([250.0, 200.0], 0.001));
    let [cheap, dear] = &appraised.units[..] else { panic!() };
    assert_eq!((appraised.games, cheap.verdict, dear.verdict), (168, Verdict::Bargain, Verdict::Overpriced));
    near(appraised.score.mean, 0.5);
    near(cheap.effect.unwrap().mean, 0.25);
    near(cheap.worth.unwrap().mean, 250.0);
    near(dear.worth.unwrap().mean, 200.0);
    // In points, the dear unit moves each half of 40 trials by ±50, and the two together by ±50 ±75. So the cheap unit's
    // 150 points of surplus have a variance of 2 × 2500 / 39, and the 200 points of the handicap one of 2 × 8125 / 39.
    // Each end of the interval is a worth that would put those 150 points 1.96 standard errors out.
    let [low, high] = cheap.worth.unwrap().interval.map(|end| end - 100.0);
    for (end, errors) in [(low, -1.96), (high, 1.96)] {
        let variance = 5000.0 / 39.0 + 16250.0 / 39.0 * (end / 200.0).powi(2);
        assert!((end - 150.0 - errors * variance.sqrt()).abs() < 0.01);
    }
}

#[test]
fn no_worth_is_given_where_points_make_no_difference() {
    let appraised = Appraised::of(units(), &trials([250.0, 200.0], 0.0));
    assert!(appraised.units.iter().all(|unit| unit.worth.is_none() && unit.verdict == Verdict::Unclear));
}
