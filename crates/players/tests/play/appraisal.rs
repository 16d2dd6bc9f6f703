//! What each unit is worth.

use rankfile_players::appraisal::{Appraised, Verdict};
use rankfile_testkit::near;

fn units() -> Vec<(String, f64)> {
    vec![("Cheap".into(), 100.0), ("Dear".into(), 300.0)]
}

#[test]
fn a_units_worth_is_its_share_of_the_effects() {
    // The cheap unit is missed on three tables in four, and the dear one on one. So 400 points make one win.
    let tables = [[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 0.0, 0.0]].map(Vec::from);
    let appraised = Appraised::of(units(), &tables.iter().cycle().take(100).cloned().collect::<Vec<_>>());
    let [cheap, dear] = &appraised.units[..] else { panic!() };
    assert_eq!((appraised.games, cheap.verdict, dear.verdict), (200, Verdict::Bargain, Verdict::Overpriced));
    near(appraised.score.mean, 0.75);
    near(cheap.effect.mean, 0.75);
    near(cheap.worth.unwrap().mean, 300.0);
    near(dear.worth.unwrap().mean, 100.0);
    // Its effect has a variance of 3/16 × 100/99. What is left of it beside 300 points' worth is −1/2, 1/4, 1/4 and 0.
    assert!((cheap.effect.interval[1] - 0.75 - 1.96 * (0.1875f64 / 99.0).sqrt()).abs() < 1e-4);
    assert!((cheap.worth.unwrap().interval[1] - 300.0 - 400.0 * 1.96 * (0.09375f64 / 99.0).sqrt()).abs() < 0.01);
}

#[test]
fn no_worth_is_given_where_points_make_no_difference() {
    let appraised = Appraised::of(units(), &vec![vec![0.0; 3]; 50]);
    assert!(appraised.units.iter().all(|unit| unit.worth.is_none() && unit.verdict == Verdict::Unclear));
}
