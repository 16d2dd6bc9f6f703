//! Units and armies from the players' files in `../shared`. The expected figures are read from those files by eye.

use serde_json::{Value, json};

use crate::kit::*;

/// The answer of a command about a unit of the catalogue of 8th edition whose name starts so.
fn eighth(command: &str, army: &str, line: &str) -> Option<Value> {
    let mut paths = shared("data/battlescribe")?.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_it = |name: &str| name.starts_with(army) && name.contains("8thBRB");
    let path = paths.find(|path| is_it(path.file_name().unwrap().to_str().unwrap())).unwrap();
    Some(Shell::new().json(&[command, &format!("{}#{line}", path.display()), "--rules", "8th"]))
}

fn unit(army: &str, line: &str) -> Option<Value> {
    eighth("units", army, line).map(|answer| answer["units"][0].clone())
}

fn project(army: &str, line: &str) -> Option<String> {
    Some(format!("{}/wap_{army}.cat#{line}", shared("data/armies-project")?.display()))
}

#[test]
fn an_item_is_bought_once_at_any_depth() {
    let Some(mage) = unit("High Elves", "Mage, dispel scroll") else { return };
    assert_eq!(json!([mage["magic"]["scrolls"], mage["points"]]), json!([1, 85.0 + 25.0]));
    let lions = unit("High Elves", "White Lions of Chrace, full command, Banner of the World Dragon").unwrap();
    assert_eq!(lions["points"], 10.0 * 13.0 + 30.0 + 50.0);
    assert!(lions["gear"].to_string().contains("banner of the world dragon"));
    let alone = unit("High Elves", "White Lions of Chrace, Banner of the World Dragon").unwrap();
    assert_eq!(json!([alone["points"], alone["command"]["standard"]]), json!([130.0 + 10.0 + 50.0, true]));
    assert!(alone["assumed"].to_string().contains("it buys Standard Bearer"));
}

#[test]
fn options_that_are_not_taken_are_not_ignored() {
    let Some(knights) = unit("Empire", "Knightly Orders") else { return };
    assert_eq!(knights["ignored"], json!([]));
}

#[test]
fn gear_that_the_catalogue_does_not_sell_is_said_to_be_free() {
    let Some(men) = unit("Empire", "Halberdiers, heavy armour") else { return };
    assert_eq!(json!([men["save"], men["points"]]), json!([5, 60.0]));
    assert!(men["assumed"].to_string().contains("`heavy armour` is free"));
}

#[test]
fn a_team_is_a_unit_and_a_pack_has_its_master() {
    let Some(rats) = eighth("units", "Skaven", "Clanrats, Poisoned Wind Mortar") else { return };
    let sizes = |unit: &Value| json!([unit["name"], unit["models"], unit["points"], unit["command"]["champion"]]);
    let expected = [json!(["Clanrats", 20, 80.0, false]), json!(["Poisoned Wind Mortar", 1, 65.0, false])];
    assert_eq!(rats["units"].as_array().unwrap().iter().map(sizes).collect::<Vec<_>>(), expected);
    let pack = unit("Skaven", "Giant Rats").unwrap();
    assert_eq!(json!([pack["type"], pack["models"], pack["points"]]), json!(["war beast", 5, 15.0 + 8.0]));
    let master = &eighth("units", "Skaven", "Giant Rats").unwrap()["units"][1];
    assert_eq!(
        json!([master["name"], master["with"], master["profile"]["Ld"]]),
        json!(["Packmaster", "Giant Rats", 5])
    );
}

#[test]
fn one_whose_rule_forbids_it_is_never_the_general() {
    let Some(khan) = unit("Chaos Dwarfs", "Hobgoblin Khan") else { return };
    assert!(!khan["gear"].to_string().contains("general"), "{khan}");
    let catalogue = shared("data/battlescribe/Chaos Dwarfs LoA - 8thBRB.cat").unwrap();
    let shell = Shell::new();
    shell.write("list.txt", "Hobgoblin Khan\n\n20 Hobgoblin Cutthroats");
    let army = shell.json(&["units", "list.txt", "--catalogue", catalogue.to_str().unwrap()]);
    assert!(army["units"][0]["name"] == "Hobgoblin Khan" && !army["units"][0]["gear"].to_string().contains("general"));
}

#[test]
fn a_profile_gives_the_value_of_scaly_skin() {
    let Some(saurus) = unit("Lizardmen", "Saurus Warriors") else { return };
    assert!(saurus["save"] == 4 && saurus["gear"].to_string().contains("scaly skin (5)"), "{saurus}");
}

#[test]
fn a_hatred_is_only_of_those_that_its_text_names() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let prince = format!("{}/Warriors of Chaos - 8thBRB_8thAB.cat#Daemon Prince, Daemon of Nurgle", folder.display());
    let daemons = |name| format!("{}/Daemons of Chaos - 8thBRB_8thAB.cat#{name}", folder.display());
    let hates = |foe: &str| {
        let odds = Shell::new().json(&["odds", &prince, foe, "--rules", "8th", "--rounds", "1"]);
        odds["rolls"].to_string().contains("daemon of nurgle: re-roll")
    };
    let foes = [line("Men", "20 models"), daemons("Bloodletters of Khorne"), daemons("Pink Horrors of Tzeentch")];
    assert_eq!(foes.map(|foe| hates(&foe)), [false, false, true]);
}

#[test]
fn odd_entries_load_as_what_they_are() {
    for (army, name, troop) in [
        ("Ogre", "Giant", "monster"),
        ("Skaven", "Doomwheel", "chariot"),
        ("Dark Elves", "War Hydra", "monster"),
        ("Daemons", "Skull Cannon of Khorne", "chariot"),
        ("Vampire", "Mortis Engine", "chariot"),
        ("Vampire", "Blood Knights", "cavalry"),
        ("Lizardmen", "Stegadon", "monster"),
        ("Skaven", "Grey Seer, Screaming Bell", "shrine"),
    ] {
        let Some(unit) = unit(army, name) else { return };
        assert_eq!(unit["type"], troop, "{name}");
    }
    let bell = format!(
        "{}#Grey Seer, Screaming Bell",
        shared("data/battlescribe/Skaven - 8thBRB_7thAB.cat").unwrap().display()
    );
    // Movement 5, and 7 or more on two dice.
    near(
        Shell::new().json(&["charge", &bell, "--distance", "12", "--rules", "8th"])["reaches"].as_f64().unwrap(),
        21.0 / 36.0,
    );
}

#[test]
fn a_command_group_typed_as_models_is_priced_as_promotions() {
    let Some(elves) = unit("Dark Elves", "Dreadspears, 20 models, full command") else { return };
    assert_eq!(json!([elves["models"], elves["points"]]), json!([20, 20.0 * 9.0 + 30.0]));
}

#[test]
fn a_catalogue_asks_for_its_game_system() {
    for name in [
        "battlescribe/Empire - 8thBRB_8thAB.cat",
        "battlescribe/Lizardmen - 8thBRB_8thAB.cat",
        "battlescribe/Empire_4ed.cat",
    ] {
        let Some(path) = shared(&format!("data/{name}")) else { return };
        Shell::new()
            .write("a.cat", std::fs::read(path).unwrap())
            .assert_bad(&["units", "a.cat"], &["a.cat", "game system", ".gst"]);
    }
}

#[test]
fn units_of_the_armies_project_have_their_gear() {
    let read = |army, line| Some(Shell::new().json(&["units", &project(army, line)?])["units"][0].clone());
    let Some(stegadon) = read("Lizardmen", "Stegadon") else { return };
    assert_eq!(
        json!([stegadon["type"], stegadon["profile"]["T"], stegadon["profile"]["W"], stegadon["save"]]),
        json!(["monster", 6, 5, 4])
    );
    let guard = read("High_Elves", "Phoenix Guard").unwrap();
    assert_eq!(json!([guard["ward"], guard["save"]]), json!([4, 4]));
    // Natural armour of 5+, and a shield.
    assert_eq!(read("Lizardmen", "Saurus Warriors").unwrap()["save"], 4);
    let halberdiers = read("The_Empire", "Halberdiers").unwrap();
    assert_eq!(halberdiers["gear"], json!(["state troops", "halberd"]));
}

#[test]
fn a_unit_of_the_armies_project_fights_as_its_line_typed_out_does() {
    let Some(guard) = project("High_Elves", "Phoenix Guard, 20 models, full command") else { return };
    let named = [guard, project("The_Empire", "Greatswords, 20 models").unwrap()];
    let typed = [
        "Guard, 20 models, M5 WS5 BS4 S3 T3 W1 I6 A2 Ld9, halberd, heavy armour, 4+ ward, itp, martial prowess, elven grace, book (High Elves WAP), full command",
        "Swords, 20 models, M4 WS4 BS3 S3 T3 W1 I4 A1 Ld8, great weapon, light armour, stubborn, book (Empire WAP)",
    ];
    let [named, typed] = [named, typed.map(String::from)].map(|[a, b]| Shell::new().json(&["odds", &a, &b]));
    for figure in ["a_wins", "b_wins", "both_destroyed", "undecided", "mean_rounds"] {
        near(named["end"][figure].as_f64().unwrap(), typed["end"][figure].as_f64().unwrap());
    }
}

#[test]
fn each_real_roster_has_its_own_total_and_plays_a_battle() {
    let Some(folder) = shared("data/rosters-6th") else { return };
    let shell = Shell::new();
    for (file, points, units) in [
        ("aggro-orks.ros", 2000.0, 19),
        ("blood-dragons.ros", 2000.0, 14),
        ("list_lizardmen_adc_p1.rosz", 704.0, 6),
        ("w1_500pts_dark_elves.ros", 495.0, 4),
    ] {
        let path = folder.join(file).display().to_string();
        let check = shell.json(&["check", &path, "--rules", "8th"]);
        assert_eq!(
            json!([check["points"], check["units"].as_array().unwrap().len()]),
            json!([points, units]),
            "{file}"
        );
        shell.json(&["battle", &path, "ash-horde", "--rules", "8th", "--seed", "1", "--save", "game.json"]);
        assert_eq!(shell.json(&["replay", "game.json", "--verify"])["over"], true);
    }
    let goblins = shell.json(&["units", &format!("{}/aggro-orks.ros#Goblin Wolf Chariots", folder.display())]);
    assert_eq!(json!([goblins["units"][0]["type"], goblins["units"][0]["models"]]), json!(["chariot", 2]));
    shell
        .assert_bad(&["check", folder.join("list_lizardmen_adc_p1.html").to_str().unwrap()], &["HTML export", ".rosz"]);
}

#[test]
fn lists_as_players_post_them() {
    let Some(folder) = shared("faults/lists") else { return };
    let shell = Shell::new();
    let empire = shared("data/battlescribe/Empire - 8thBRB_8thAB.cat").unwrap();
    let path = |name: &str| folder.join(format!("typed-{name}.txt")).display().to_string();
    let ask =
        |words: &[&str]| shell.json(&[words, &["--rules", "8th", "--catalogue", empire.to_str().unwrap()]].concat());
    let sizes = |army: &Value| -> Value {
        army["units"]
            .as_array()
            .unwrap()
            .iter()
            .map(|unit| json!([unit["name"], unit["models"], unit["points"]]))
            .collect()
    };
    for name in ["builder-export", "bullets", "points-first"] {
        let check = ask(&["check", &path(name)]);
        assert_eq!(
            sizes(&check),
            json!([["Halberdiers", 30, 210.0], ["Greatswords", 20, 250.0], ["Great Cannon", 1, 120.0]])
        );
        assert_eq!(json!([check["points"], check["ignored"]]), json!([580.0, []]), "{name}");
        shell.assert_bad(&["check", &path(name)], &["list in plain text", "--catalogue"]);
    }
    let army = ask(&["units", &path("by-hand")]);
    let expected = json!([
        ["General of the Empire", 1, 95.0 + 9.0 + 3.0 + 6.0],
        ["Captain of the Empire", 1, 60.0 + 25.0 + 6.0 + 2.0],
        ["Battle Wizard", 1, 65.0 + 35.0 + 25.0],
        ["Halberdiers", 35, 35.0 * 6.0 + 30.0],
        ["Crossbowmen", 10, 90.0],
        ["Greatswords", 24, 24.0 * 11.0 + 30.0],
        ["Great Cannon", 1, 120.0],
        ["Great Cannon", 1, 120.0],
    ]);
    assert_eq!(sizes(&army), expected);
    assert!(
        army["units"][1]["gear"].to_string().contains("battle standard") && army["units"][2]["magic"]["level"] == 2
    );
    assert_eq!(ask(&["battle", &path("by-hand"), "ash-horde", "--seed", "1"])["games"], 1);
}
