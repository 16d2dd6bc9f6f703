//! `compare` and `matrix`.

use crate::kit::*;

const HORDE: &str = "<b>Horde</b>, 40 models, 5 wide, M4 WS2 BS3 S3 T3 W1 I3 A1 Ld9, 150 points";
const ELITE: &str = "Elite, 10 models, 5 wide, M4 WS4 BS3 S3 T4 W1 I4 A2 Ld8, heavy armour, standard, 150 points";

#[test]
fn each_cell_of_a_matrix_is_the_odds_of_that_fight() {
    for (rules, a, b) in [
        ("4th", HORDE, ELITE),
        (
            "battlesystem",
            "Axes, 8 models, 4 wide, AD8 AR7 Hits1 ML12 MV9",
            "=Orcs, 9 models, 5 wide, AD6 AR8 Hits1 ML11 MV9",
        ),
    ] {
        let shell = Shell::new();
        shell
            .write("a.toml", format!("name = \"A\"\nunits = [{a:?}, {b:?}]"))
            .write("b.toml", format!("name = \"B\"\nunits = [{b:?}]"));
        let report =
            shell.json(&["matrix", "a.toml", "b.toml", "--rules", rules, "--csv", "all.csv", "--html", "all.html"]);
        for (fight, (a, charger)) in
            report["fights"].as_array().unwrap().iter().zip([(a, "a"), (a, "b"), (b, "a"), (b, "b")])
        {
            let odds = shell.json(&["odds", a, b, "--charger", charger, "--rules", rules]);
            for wins in ["a_wins", "b_wins"] {
                near(fight[wins].as_f64().unwrap(), odds["end"][wins].as_f64().unwrap());
            }
        }
        let csv = shell.read("all.csv");
        let html = shell.read("all.html");
        assert!(csv.lines().count() == 5 && !csv.contains(",="), "{csv}");
        assert!(
            html.contains("background") && !["<b>", "src=", "href="].iter().any(|text| html.contains(text)),
            "{html}"
        );
    }
}

#[test]
fn a_comparison_finds_the_one_rule_behind_a_shift() {
    // The horde loses every round, and stands only by being steadfast. No fight has a flank or a charge range.
    let shell = Shell::new();
    let house = shell.json(&["examples", "no-steadfast"])["text"]
        .as_str()
        .unwrap()
        .replace("max_rank_bonus = 4", "spacing = 2");
    shell.write("house.toml", &house);
    let report = shell.json(&[
        "compare",
        "8th",
        "house.toml",
        HORDE,
        ELITE,
        "--games",
        "4",
        "--seed",
        "1",
        "--html",
        "all.html",
    ]);
    let keys: Vec<&str> =
        report["differences"].as_array().unwrap().iter().map(|value| value["key"].as_str().unwrap()).collect();
    assert!(keys.contains(&"option.spacing") && keys.contains(&"option.steadfast"), "{keys:?}");
    let shift = &report["shifts"][0];
    assert_eq!((&shift["rule"], &shift["alone"]), (&"option.steadfast".into(), &shift["to"]), "{report}");
    let gain =
        |unit: usize| report["units"][unit]["to"].as_f64().unwrap() - report["units"][unit]["from"].as_f64().unwrap();
    assert!(gain(0) < 0.0 && gain(1) > 0.0, "{report}");
    assert_eq!((&report["battles"][0]["games"], &report["battles"][1]["games"]), (&4.into(), &4.into()));
    assert!(shell.read("all.html").contains("&lt;b&gt;Horde"));
}

#[test]
fn a_ruleset_does_not_differ_from_itself_and_two_games_cannot_be_compared() {
    let shell = Shell::new();
    let report = shell.json(&["compare", "8th", "8th", HORDE, ELITE, "--games", "0"]);
    assert_eq!((report["differences"].as_array().unwrap().len(), report["shifts"].as_array().unwrap().len()), (0, 0));
    shell.assert_bad(&["compare", "8th", "battlesystem"], &["different games"]);
}
