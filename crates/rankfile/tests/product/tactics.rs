//! Positions whose right answer a player can see at a glance.

use crate::kit::*;

#[test]
fn advice_gives_orders_reasons_and_a_chance_on_any_number_of_threads() {
    let shell = Shell::new();
    let position = shell.json(&["examples", "flank-charge"])["text"].as_str().unwrap().to_owned();
    shell.write("open.toml", format!("rules = \"8th\"\n{}", &position[position.find("[[units]]").unwrap()..]));
    let [one, two] = ["1", "2"]
        .map(|threads| shell.json(&["advise", "open.toml", "--level", "1", "--seed", "5", "--threads", threads]));
    assert_eq!(one, two);
    let charge =
        one["orders"].as_array().unwrap().iter().find(|value| value["order"] == "Lancers charge Raiders").unwrap();
    assert!(charge["reason"].as_str().unwrap().contains("in their flank"), "{one}");
    assert!(one["interval"][0].as_f64().unwrap() > 0.5, "{one}");
    shell.json(&["battle", "border-guard", "ash-horde", "--seed", "1", "--save", "over.json"]);
    shell.assert_bad(&["advise", "over.json"], &["over.json", "this game is over", "--turn"]);
    assert_eq!(shell.json(&["advise", "over.json", "--turn", "3", "--level", "1"])["turn"], 3);
}

#[test]
fn it_plays_whole_battles_by_the_rules_of_every_game() {
    let shell = Shell::new();
    shell.write(
        "short.toml",
        shell.json(&["examples", "river-crossing"])["text"]
            .as_str()
            .unwrap()
            .lines()
            .filter(|line| !line.starts_with("turns"))
            .fold("turns = 2".to_owned(), |all, line| all + "\n" + line),
    );
    for [rules, a, b] in [
        ["bonepile", "deep-wood", "ash-horde"],
        ["4th", "river-league", "fen-tribes"],
        ["battlesystem", "free-companies", "goblin-host"],
    ] {
        shell.json(&[
            "battle",
            a,
            b,
            "--rules",
            rules,
            "--players",
            "search:1,random",
            "--scenario",
            "short.toml",
            "--seed",
            "2",
            "--save",
            "game.json",
        ]);
        assert_eq!(shell.json(&["replay", "game.json", "--verify"])["over"], true);
    }
}

#[test]
fn advice_on_moves_has_a_plan_and_a_reason_for_each_unit() {
    let shell = Shell::new();
    shell.json(&["battle", "border-guard", "ash-horde", "--seed", "1", "--rules", "8th", "--save", "game.json"]);
    let unit = |side, name, clauses, at, facing| {
        format!(
            "[[units]]\nside = \"{side}\"\nunit = \"{name}, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, {clauses}\"\nat = {at}\nfacing = {facing}\n"
        )
    };
    let units = [
        unit("a", "Block", "30 models, 6 wide, halberd, 200 points", "[36, 10]", 0),
        unit("b", "Bows", "10 models, longbow, 200 points", "[36, 34]", 180),
    ];
    shell.write("open.toml", format!("rules = \"8th\"\norders = [\"end charges\"]\n{}", units.concat()));
    let advice = shell.json(&["advise", "open.toml", "--level", "1", "--seed", "1"]);
    assert_eq!(advice["plan"], "Press forward. The score is level, and the enemy has the better shooting.");
    let reasons: Vec<&str> =
        advice["orders"].as_array().unwrap().iter().map(|order| order["reason"].as_str().unwrap()).collect();
    assert!(reasons.contains(&"It closes on Bows."), "{advice}");
    let deploying = shell.json(&["advise", "game.json", "--turn", "0", "--level", "1"]);
    assert!((0.1..0.9).contains(&deploying["wins"].as_f64().unwrap()), "{deploying}");
}

#[test]
fn an_appraisal_finds_the_unit_that_is_far_too_cheap() {
    let shell = Shell::new();
    let levy =
        |name: &str| format!("\"{name}, 20 models, 10 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, crossbow, 200 points\"");
    let marksmen = "\"Marksmen, 20 models, 10 wide, M4 WS3 BS5 S3 T3 W1 I3 A1 Ld7, crossbow, 100 points\"";
    let idlers = "\"Idlers, 5 models, M4 WS1 BS1 S1 T3 W1 I1 A1 Ld5, 150 points\"";
    shell.write(
        "ours.toml",
        format!("name = \"Ours\"\nunits = [{}, {marksmen}, {idlers}, {}]", levy("Levy"), levy("More")),
    );
    shell.write(
        "theirs.toml",
        format!("name = \"Theirs\"\nunits = [{}]", ["One", "Two", "Three", "Four"].map(levy).join(", ")),
    );
    let [one, two] = ["1", "2"].map(|threads| {
        shell.json(&[
            "appraise",
            "ours.toml",
            "--field",
            "theirs.toml",
            "--rules",
            "8th",
            "--games",
            "1200",
            "--seed",
            "1",
            "--threads",
            threads,
        ])
    });
    assert_eq!(one, two);
    assert_eq!([&one["units"][1]["verdict"], &one["units"][2]["verdict"]], ["bargain", "overpriced"], "{one}");
    // The field is made of levies, so a levy is worth about what one costs.
    let [low, high] = [0, 1].map(|end| one["units"][0]["worth"]["interval"][end].as_f64().unwrap());
    assert!(low < 200.0 && 200.0 < high, "{one}");
    shell.write("free.toml", "name = \"Free\"\nunits = [\"Mob, 20 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7\"]");
    shell.assert_bad(&["appraise", "ours.toml", "--field", "free.toml"], &["Free has no points"]);
    shell.write("one.toml", format!("name = \"One\"\nunits = [{marksmen}]"));
    shell.assert_bad(&["appraise", "one.toml", "--field", "theirs.toml"], &["One needs two units"]);
    shell.assert_bad(&["appraise", "ours.toml", "--field", "theirs.toml", "--players", "human,scripted"], &["human"]);
}
