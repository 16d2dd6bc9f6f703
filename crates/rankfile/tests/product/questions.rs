//! Allies, whole engagements, positions, sweeps and the best buy, as the command line and the API give them.

use serde_json::{Value, json};

use crate::{kit::*, served::Served};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn odds_of(shell: &Shell, units: [&str; 2], more: &[&str]) -> Value {
    shell.json(&[&["odds", units[0], units[1], "--rules", "8th", "--seed", "1"], more].concat())
}

#[test]
fn an_ally_fights_and_units_of_one_name_are_told_apart() {
    let shell = Shell::new();
    let (reds, blues) = (line("Reds", "I5, unbreakable"), line("Blues", "A0, W3, unbreakable, unstable, 40 points"));
    let ally = format!("Rear: {}", line("Reds", "I4, S4, unbreakable"));
    let odds = odds_of(&shell, [&reds, &blues], &["--a-ally", &ally, "--rounds", "1"]);
    // They wound with 1/4 and 1/3. With the rear worth 2, any wound makes a defeat by 3, and that is the end of them.
    near(number(&odds["end"]["a_wins"]), 0.5);
    near(number(&odds["end"]["b_points_lost"]), 20.0);
    let names: Vec<&Value> = odds["end"]["units"].as_array().unwrap().iter().map(|unit| &unit["name"]).collect();
    assert_eq!(json!(names), json!(["Reds (a1)", "Reds (a2)", "Blues"]));
    let fought = shell.json(&["fight", &reds, &blues, "--rules", "8th", "--a-ally", &ally, "--dice", "1,4,4"]);
    assert_eq!(json!([fought["result"], fought["a_models"], fought["rounds"]]), json!(["a_wins", 2, 1]));

    shell.assert_bad(&["odds", &reds, &blues, "--a-ally", &reds], &["--a-ally", "front, flank or rear"]);
    shell.assert_bad(
        &[&["odds", &reds, &blues], &["--b-ally", ally.as_str()].repeat(6)[..]].concat(),
        &["at most 5 allies"],
    );
    shell.assert_bad(&["odds", &reds, &blues, "--a-ally", &ally, "--b-in", "building"], &["one unit at a time"]);
}

#[test]
fn an_engagement_is_its_shots_its_charge_and_its_fight() {
    let shell = Shell::new();
    let (reds, blues) = (line("Reds", "unbreakable, 100 points"), line("Blues", "A0, bow, unbreakable"));
    let terms = ["--charger", "a", "--before", "b shoots from 12, 11", "--stand-and-shoot", "--distance", "10"];
    let odds = odds_of(&shell, [&reds, &blues], &terms);
    // Two shots slay him with 1/4 each, and one at a charger with 1/6. He then needs 6 on two dice, and cannot lose.
    let lives = 9.0 / 16.0 * 5.0 / 6.0;
    let end = &odds["end"];
    near(number(&end["a_wins"]), lives * 26.0 / 36.0);
    near(number(&end["undecided"]), lives * 10.0 / 36.0);
    near(number(&end["a_points_lost"]), 100.0 * (1.0 - lives));
    near(number(&odds["approach"][2]["happens"]), 9.0 / 16.0);
    near(number(&odds["approach"][3]["stops"]), 10.0 / 36.0);
    near(number(&odds["first_round"]["b_losses"][1]), 1.0 / 4.0);
    let sampled = odds_of(&shell, [&reds, &blues], &[&terms[..], &["--simulate", "20000"]].concat());
    assert!(agrees(number(&sampled["end"]["a_wins"]), lives * 26.0 / 36.0, 20_000));

    shell.assert_bad(&["odds", &reds, &blues, "--distance", "10"], &["--distance needs a --charger"]);
    shell.assert_bad(&["odds", &reds, &blues, "--before", "b sings"], &["no shot or spell", "b shoots from"]);
    shell.assert_bad(&["odds", &reds, &blues, "--before", "b shoots from 50"], &["--before", "at most"]);
}

#[test]
fn a_charge_that_cannot_reach_is_no_fight() {
    let shell = Shell::new();
    for rules in ["8th", "4th", "battlesystem"] {
        let unit =
            if rules == "battlesystem" { "A, 4 models, AD6 AR7 Hits1 ML12 MV9".into() } else { line("A", "4 models") };
        let terms =
            ["odds", &unit, &unit, "--rules", rules, "--charger", "a", "--distance", "30 inches", "--svg", "o.svg"];
        for more in [&[][..], &["--simulate", "100"]] {
            let args = [&terms[..], more].concat();
            assert!(shell.run(&args).out.contains("It never comes to a fight."));
            near(number(&shell.json(&args)["end"]["undecided"]), 1.0);
            assert!(!shell.read("o.svg").contains("NaN"));
        }
    }
}

#[test]
fn shots_on_the_way_in_heed_terrain_and_facing() {
    let shell = Shell::new();
    let (reds, blues) = (line("Reds", "unbreakable"), line("Blues", "bow"));
    let losses = |more: &[&str]| {
        let odds = odds_of(&shell, [&reds, &blues], &[&["--before", "b shoots from 6"], more].concat());
        number(&odds["approach"][0]["mean_losses"])
    };
    // A bow hits on 4+, on 5+ in a wood and on 6+ behind a wall, and wounds on 4+.
    near(losses(&["--a-in", "wood"]), 1.0 / 6.0);
    near(losses(&["--a-in", "wall", "--charger", "b"]), 1.0 / 12.0);
    near(losses(&["--a-in", "wood", "--charger", "a"]), 1.0 / 4.0);
    let from_behind = ["--charger", "a", "--distance", "9", "--arc", "rear", "--stand-and-shoot"];
    shell.assert_bad(&[&["odds", &reds, &blues], &from_behind[..]].concat(), &["to its front"]);
}

#[test]
fn a_character_is_lost_when_his_unit_is_caught() {
    let shell = Shell::new();
    let reds = line("Reds", &format!("5 models, 5 wide, A0, with ({})", line("Hero", "A0")));
    let odds = odds_of(&shell, [&reds, &line("Blues", "5 models, 5 wide, A0, standard")], &["--rounds", "1"]);
    // They lose by 1, so break unless two dice come to 6 or less. The pursuers' 2D6 then match or beat their own.
    near(number(&odds["end"]["slain"]["Hero"]), 0.0);
    near(number(&odds["end"]["slain_or_caught"]["Hero"]), 21.0 / 36.0 * 721.0 / 1296.0);
}

#[test]
fn shots_on_the_way_in_thin_both_units_and_may_panic_them() {
    let shell = Shell::new();
    let (reds, blues) = (line("Reds", "2 models, bow, unbreakable"), line("Blues", "4 models, bow, A0"));
    let odds = odds_of(
        &shell,
        [&reds, &blues],
        &["--before", "a shoots from 6", "--before", "b shoots from 6", "--rounds", "1"],
    );
    // One loss in four calls for a test, which fails with 15/36. Three or two shots then come back, and not four.
    let [none, one, two] = [9.0 / 16.0, 6.0 / 16.0 * 21.0 / 36.0, 1.0 / 16.0 * 21.0 / 36.0];
    near(number(&odds["approach"][0]["stops"]), 7.0 / 16.0 * 15.0 / 36.0);
    let losses = |shots: i32| 2.0 - 2.0 * 0.75f64.powi(shots) - f64::from(shots) * 0.25 * 0.75f64.powi(shots - 1);
    near(
        number(&odds["approach"][1]["mean_losses"]),
        (none * losses(4) + one * losses(3) + two * losses(2)) / (none + one + two),
    );
}

#[test]
fn a_spell_on_the_way_in_is_cast_and_sampled() {
    let shell = Shell::new();
    let (reds, blues) = (line("Reds", "40 models"), line("Blues", "5 models"));
    let cast = format!("b casts Fireball with 2 dice: {}", line("Mage", "W2, level 2 wizard, spells (fireball)"));
    let odds = odds_of(&shell, [&reds, &blues], &["--before", &cast]);
    // It fails only on a double 1, and its D6 hits wound on 3+.
    let expected = 35.0 / 36.0 * 3.5 * 2.0 / 3.0;
    assert!(
        (number(&odds["approach"][0]["mean_losses"]) - expected).abs() < 0.04 && odds["method"] == "simulated",
        "{odds}"
    );
    shell.assert_bad(&["odds", &reds, &blues, "--before", "b casts Fireball with 2 dice"], &["nobody in Blues knows"]);
}

#[test]
fn a_battlesystem_charge_needs_its_check_and_an_unshaken_unit() {
    let shell = Shell::new();
    let [a, b] = ["A, 4 models, AD6 AR7 Hits1 ML12 MV9", "B, 4 models, AD6 AR7 Hits1 ML12 MV9, short bow"];
    let odds = |more: &[&str]| {
        shell.json(&[&["odds", a, b, "--rules", "battlesystem", "--charger", "a", "--distance", "5"], more].concat())
    };
    // 2d10 come to 12 or less in 64 throws of 100.
    near(number(&odds(&[])["approach"][0]["stops"]), 0.36);
    let shot = shell.json(&["shoot", b, a, "--range", "5", "--rules", "battlesystem"]);
    let under_fire = odds(&["--stand-and-shoot"]);
    near(number(&under_fire["approach"][0]["mean_losses"]), number(&shot["mean"]));
    assert!(number(&under_fire["approach"][1]["stops"]) > 0.36);
}

fn position(units: &[(&str, &str, &str, [f64; 3])], orders: &[&str]) -> String {
    let unit = |&(side, name, clauses, [x, y, facing]): &(&str, &str, &str, [f64; 3])| {
        format!(
            "[[units]]\nside = \"{side}\"\nunit = \"{}\"\nat = [{x}, {y}]\nfacing = {facing}\n",
            line(name, clauses)
        )
    };
    format!("rules = \"8th\"\norders = {orders:?}\n{}", units.iter().map(unit).collect::<String>())
}

#[test]
fn a_position_is_played_on_fresh_dice_and_passes_over_what_cannot_be() {
    let shell = Shell::new();
    let units =
        [("a", "Reds", "unbreakable", [36.0, 10.0, 0.0]), ("b", "Blues", "A0, unbreakable", [36.0, 21.0, 180.0])];
    shell.write(
        "p.toml",
        format!("dice = [6, 6]\n{}", position(&units, &["Reds charge Blues", "Reds fight", "end turn"])),
    );
    let play = |threads| shell.json(&["play", "p.toml", "--simulate", "4000", "--seed", "1", "--threads", threads]);
    let played = play("1");
    assert_eq!(played, play("3"));
    // He needs 7 on two dice, and then slays with 1/4.
    let (reaches, blues) = (21.0 / 36.0, &played["units"][1]);
    assert!(agrees(number(&blues["chances"]["destroyed"]), reaches / 4.0, 4000), "{played}");
    assert!(agrees(number(&blues["chances"]["engaged"]), reaches * 3.0 / 4.0, 4000));
    near(number(&blues["mean_models"]), 1.0 - number(&blues["chances"]["destroyed"]));
    assert!(
        played["passed_over"][0]["order"] == "Reds fight"
            && agrees(number(&played["passed_over"][0]["chance"]), 1.0 - reaches, 4000)
    );
}

#[test]
fn a_combat_played_out_on_the_table_has_the_odds_of_its_units() {
    let shell = Shell::new();
    let [reds, flank, blues] =
        ["10 models, 5 wide, 70 points", "2 models, 2 wide, S4, 30 points", "15 models, 5 wide, T4, A2, I4, 90 points"];
    let units = [
        ("a", "Reds", reds, [36.0, 24.0, 0.0]),
        ("a", "Greens", flank, [36.0 + 50.0 * MM, 24.0 + 20.0 * MM, 270.0]),
        ("b", "Blues", blues, [36.0, 24.0, 180.0]),
    ];
    shell.write("p.toml", position(&units, &[]));
    shell.json(&["play", "p.toml", "--save", "game.json"]);
    let combat = &shell.json(&["combat", "game.json", "greens", "--seed", "1", "--simulate", "3000"])["combats"][0];
    let odds = odds_of(
        &shell,
        [&line("Reds", reds), &line("Blues", blues)],
        &["--a-ally", &format!("flank: {}", line("Greens", flank))],
    );
    near(number(&combat["next_round"]["a_wins"]), number(&odds["first_round"]["a_wins"]));
    assert!(agrees(number(&combat["a_wins"]), number(&odds["end"]["a_wins"]), 3000), "{combat}\n{}", odds["end"]);
    shell.assert_bad(&["combat", "game.json", "Bleus"], &["game.json", "no unit called"]);

    shell.json(&["battle", "border-guard", "ash-horde", "--seed", "3", "--save", "battle.json"]);
    shell.assert_bad(&["combat", "battle.json"], &["over", "--turn"]);
    assert!(
        !shell.json(&["combat", "battle.json", "--turn", "3", "--simulate", "10"])["combats"]
            .as_array()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn each_build_of_a_sweep_has_the_odds_of_its_line() {
    let shell = Shell::new();
    let (reds, blues) =
        (line("Reds", "10 models, 5 wide, spear, shield, 70 points"), line("Blues", "12 models, 4 wide, T4"));
    let flags = [
        "--models", "4-16:6", "--wide", "4,6", "--weapon", "halberd", "--hold", "2", "--svg", "s.svg", "--rules", "8th",
    ];
    let swept = shell.json(&[&["sweep", &reds, &blues], &flags[..]].concat());
    let builds = swept["builds"].as_array().unwrap();
    let shapes = [(4, 4), (10, 4), (16, 4), (10, 6), (16, 6)];
    assert_eq!(builds.len(), shapes.len());
    for (build, (models, wide)) in builds.iter().zip(shapes) {
        let typed = line("Reds", &format!("{models} models, {wide} wide, halberd, shield, {} points", 7 * models));
        let end = &odds_of(&shell, [&typed, &blues], &[])["end"];
        for (own, expected) in
            [("wins", &end["a_wins"]), ("holds", &end["a_holds"][1]), ("points_lost", &end["a_points_lost"])]
        {
            near(number(&build[own]), number(expected));
        }
    }
    let fewest = &builds[swept["fewest_to_hold"][0]["build"].as_u64().unwrap() as usize];
    assert!(number(&fewest["holds"]) >= 0.5);
    assert!(
        builds
            .iter()
            .all(|build| number(&build["models"]) >= number(&fewest["models"]) || number(&build["holds"]) < 0.5)
    );
    assert!(
        roxmltree::Document::parse(&shell.read("s.svg"))
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("polyline"))
            .count()
            == 4
    );

    shell.assert_bad(&["sweep", &reds, &blues], &["nothing is varied"]);
    shell.assert_bad(&["sweep", &reds, &blues, "--wide", "10-5"], &["--wide", "no range"]);
    shell.assert_bad(&["sweep", &reds, &blues, "--models", "1-1000"], &["at most 400"]);
}

#[test]
fn a_small_best_buy_is_that_of_trying_every_build() {
    let Some(empire) = shared("data/battlescribe/Empire - 8thBRB_8thAB.cat") else { return };
    let shell = Shell::new();
    let knights = format!("{}#Knightly Orders", empire.display());
    let enemies =
        [line("Blues", "10 models, 5 wide, T4, 80 points"), line("Greens", "3 models, A3, W3, S4, 90 points")];
    let options = ["great weapon", "musician", "champion"];
    let mut args = vec!["best-buy", &knights, "--points", "125", "--rules", "8th", "--top", "1"];
    args.extend(
        enemies
            .iter()
            .flat_map(|enemy| ["--against", enemy])
            .chain(options.into_iter().flat_map(|option| ["--only", option])),
    );
    let found = shell.json(&args);

    let mut builds = vec![];
    for bits in 0..8 {
        let taken = (0..3).filter(|option| bits >> option & 1 == 1).map(|option| options[option]);
        let unit = [knights.as_str()].into_iter().chain(taken).collect::<Vec<_>>().join(", ");
        let points = number(&shell.json(&["check", &unit, "--rules", "8th"])["points"]);
        let wins: f64 =
            enemies.iter().map(|enemy| number(&odds_of(&shell, [&unit, enemy], &[])["end"]["a_wins"]) / 2.0).sum();
        builds.extend((points <= 125.0).then_some((points, wins)));
    }
    assert_eq!(json!([found["tried"], found["is_complete"]]), json!([builds.len(), true]));
    builds.sort_by(|one, other| one.0.total_cmp(&other.0).then(other.1.total_cmp(&one.1)));
    builds.dedup_by(|dearer, cheaper| dearer.1 <= cheaper.1);
    let at_each_price = found["at_each_price"].as_array().unwrap();
    assert_eq!(at_each_price.len(), builds.len());
    for (buy, (points, wins)) in at_each_price.iter().zip(&builds) {
        near(number(&buy["points"]), *points);
        near(number(&buy["wins"]), *wins);
    }
    assert_eq!(found["by_wins"][0], at_each_price[builds.len() - 1]);
    shell.assert_bad(&["best-buy", &knights, "--points", "50", "--against", &enemies[0]], &["110 points already"]);
    shell.assert_bad(&["best-buy", &enemies[0], "--points", "90", "--against", &enemies[0]], &["not from a catalogue"]);
}

#[test]
fn a_heros_best_buys_are_legal_and_have_the_odds_of_their_lines() {
    let Some(empire) = shared("data/battlescribe/Empire - 8thBRB_8thAB.cat") else { return };
    let shell = Shell::new();
    let (captain, enemy) = (
        format!("{}#Captain of the Empire", empire.display()),
        line("Boss", "character, WS5, S4, T4, W2, A3, 80 points"),
    );
    let search = |threads| {
        shell.json(&[
            "best-buy",
            &captain,
            "--points",
            "130",
            "--against",
            &enemy,
            "--rules",
            "8th",
            "--builds",
            "400",
            "--top",
            "2",
            "--seed",
            "1",
            "--threads",
            threads,
        ])
    };
    let found = search("1");
    assert!(found == search("3") && found["is_complete"] == false);
    assert!(number(&found["by_wins"][0]["wins"]) > number(&found["as_given"]["wins"]) + 0.3);
    for buy in ["by_wins", "by_points"].into_iter().flat_map(|list| found[list].as_array().unwrap()) {
        let unit = buy["unit"].as_str().unwrap();
        let checked = shell.json(&["check", unit, "--rules", "8th"]);
        assert!(
            checked["points"] == buy["points"] && checked["breaches"] == json!([]) && number(&buy["points"]) <= 130.0,
            "{checked}"
        );
        near(number(&odds_of(&shell, [unit, &enemy], &[])["end"]["a_wins"]), number(&buy["wins"]));
    }
}

#[test]
fn a_large_best_buy_shows_no_forecast_as_a_figure() {
    let Some(empire) = shared("data/battlescribe/Empire - 8thBRB_8thAB.cat") else { return };
    let shell = Shell::new();
    let captain = format!("{}#Captain of the Empire", empire.display());
    let enemies =
        ["S4", "T5", "A4", "I7", "WS7", "3+ save"].map(|more| line("Boss", &format!("character, W2, {more}")));
    let mut args = vec!["best-buy", &captain, "--points", "110", "--rules", "8th", "--builds", "900", "--top", "2"];
    args.extend(enemies.iter().flat_map(|enemy| ["--against", enemy]));
    let found = shell.json(&args);
    assert!(number(&found["dropped_early"]) > 0.0);
    let wins = |unit: &str| -> f64 {
        enemies.iter().map(|enemy| number(&odds_of(&shell, [unit, enemy], &[])["end"]["a_wins"]) / 6.0).sum()
    };
    for buy in found["by_wins"].as_array().unwrap() {
        near(wins(buy["unit"].as_str().unwrap()), number(&buy["wins"]));
    }
    assert!(number(&found["by_wins"][0]["wins"]) > wins(&format!("{captain}, full plate armour, great weapon")));
}

#[test]
fn a_matrix_numbers_units_of_one_name_and_gives_means_and_points() {
    let shell = Shell::new();
    shell.write(
        "a.txt",
        format!("{}\n{}\n", line("Reds", "unbreakable, 10 points"), line("Reds", "A0, unbreakable, 20 points")),
    );
    shell.write("b.txt", line("Blues", "unbreakable, 70 points"));
    let units = &shell.json(&["matrix", "a.txt", "b.txt", "--rules", "8th"])["units"];
    assert_eq!(json!([units[0]["name"], units[1]["name"], units[1]["points"]]), json!(["Reds #1", "Reds #2", 20.0]));
    // Two men who strike together with 1/4: each lives alone 3 times in 7, and both fall once.
    near(number(&units[0]["mean_wins"]), 3.0 / 7.0);
    near(number(&units[0]["mean_points_won"]), 70.0 * 4.0 / 7.0);
    near(number(&units[2]["mean_wins"]), (3.0 / 7.0 + 1.0) / 2.0);
}

#[test]
fn the_routes_answer_as_the_terminal_does() {
    let shell = Shell::new();
    let server = Served::start(shell.0.path(), &[]);
    let ask = |route, terms: Value| {
        server.ok(route, json!({ "rules": { "name": "8th" }, "terms": terms }))["figures"].clone()
    };
    let (a, b) = (line("Reds", "8 models, 4 wide"), line("Blues", "6 models, bow"));
    let ally = format!("flank: {}", line("Greens", "2 models"));
    assert_eq!(
        ask(
            "odds/fight",
            json!({ "a": a, "b": b, "a_ally": [ally], "before": ["b shoots from 9"], "charger": "a", "distance": "9" })
        ),
        odds_of(
            &shell,
            [&a, &b],
            &["--a-ally", &ally, "--before", "b shoots from 9", "--charger", "a", "--distance", "9"]
        )
    );
    assert_eq!(
        ask("odds/sweep", json!({ "fight": { "a": a, "b": b }, "vary": { "wide": "3-5" } })),
        shell.json(&["sweep", &a, &b, "--wide", "3-5", "--rules", "8th", "--seed", "1"])
    );
    let played = server.ok("odds/position", json!({ "position": { "name": "flank-charge" }, "trials": 50, "seed": 4 }));
    assert_eq!(played["figures"], shell.json(&["play", "flank-charge", "--simulate", "50", "--seed", "4"]));

    let Some(empire) = shared("data/battlescribe/Empire - 8thBRB_8thAB.cat") else { return };
    let text = std::fs::read_to_string(empire).unwrap();
    let system = std::fs::read_to_string(shared("data/battlescribe/Warhammer Fantasy 8th ed.gst").unwrap()).unwrap();
    shell.write("e.cat", &text).write("e.gst", &system);
    let terms = json!({ "unit": "e.cat#Knightly Orders", "points": 120, "against": [b] });
    let bought = server.ok(
        "odds/best-buy",
        json!({ "rules": { "name": "8th" }, "files": [{ "name": "e.cat", "text": text }, { "name": "e.gst", "text": system }], "terms": terms }),
    );
    assert_eq!(
        bought["figures"],
        shell.json(&[
            "best-buy",
            "e.cat#Knightly Orders",
            "--points",
            "120",
            "--against",
            &b,
            "--rules",
            "8th",
            "--seed",
            "1"
        ])
    );
}
