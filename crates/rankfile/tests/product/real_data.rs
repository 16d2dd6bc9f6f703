//! Against the players' catalogues and the independent figures in `../shared`. Each test skips if that is absent.

use serde_json::Value;

use crate::kit::*;

#[track_caller]
fn assert_matches(actual: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => fields.iter().for_each(|(name, field)| assert_matches(&actual[name], field)),
        Value::Array(items) => {
            assert_eq!(actual.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, item)| assert_matches(&actual[index], item));
        }
        number => near(actual.as_f64().unwrap(), number.as_f64().unwrap()),
    }
}

#[test]
fn combat_and_shooting_odds_match_the_baselines() {
    let Some(path) = shared("baselines/odds.json") else { return };
    let cases: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut checked = 0;
    for case in &cases {
        let args: Vec<&str> = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()).collect();
        if rankfile::Ruleset::BUILT_IN.iter().any(|rules| args.contains(rules)) {
            assert_matches(&Shell::new().json(&args), &case["expect"]);
            checked += 1;
        }
    }
    assert!(checked >= 9);
}

#[test]
fn every_model_profile_of_every_catalogue_is_listed() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let mut profiles = 0;
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let listed = Shell::new().json(&["units", path.to_str().unwrap()]);
        let text = std::fs::read_to_string(&path).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        for profile in document.descendants().filter(|node| node.has_tag_name("profile")) {
            let column = |names: [&str; 2]| {
                profile.descendants().find(|node| names.contains(&node.attribute("name").unwrap_or("")))
            };
            let (Some(toughness), Some(_)) = (column(["T", "Toughness"]), column(["WS", "Weapon Skill"])) else {
                continue;
            };
            let toughness =
                toughness.attribute("value").or(toughness.text()).and_then(|value| value.parse::<u64>().ok());
            let is_it = |unit: &Value| {
                unit["name"] == profile.attribute("name").unwrap().trim()
                    && (unit["profile"]["T"].as_u64() == toughness
                        || unit["assumed"].to_string().contains("its book corrects"))
            };
            assert!(listed["units"].as_array().unwrap().iter().any(is_it), "{path:?}: {profile:?}");
            profiles += 1;
        }
    }
    assert!(profiles > 500);
}

#[test]
fn a_unit_from_a_catalogue_fights_as_its_profile_does() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let shell = Shell::new();
    let folder = folder.display();
    let [men, orcs] = [
        "30 models, 6 wide, great weapon, full plate, stubborn",
        "25 models, 25x25mm, heavy armour, two hand weapons, itp, book (Orcs and Goblins), choppas",
    ];
    let named = [
        format!("{folder}/Empire - 8thBRB_8thAB.cat#Greatsword, 30 models, 6 wide"),
        format!("{folder}/Orcs and Goblins - 8thBRB_8thAB.cat#black orcs, 25 models, 25x25mm, two hand weapons"),
    ];
    let typed = [line("Men", &format!("WS4 Ld8, {men}")), line("Orcs", &format!("WS4 S4 T4 I2 Ld8, {orcs}"))];
    let [named, typed] = [named, typed].map(|[a, b]| shell.json(&["odds", &a, &b, "--charger", "b"]));
    for figure in ["a_wins", "b_wins", "both_destroyed", "undecided", "mean_rounds"] {
        near(named["end"][figure].as_f64().unwrap(), typed["end"][figure].as_f64().unwrap());
    }
    assert!(named["rolls"].to_string().contains("choppas"));
    shell.assert_bad(
        &["charge", &format!("{folder}/Orcs and Goblins - 8thBRB_8thAB.cat#Goblin Crew"), "--distance", "9"],
        &["Goblin Spear Chukka/Goblin Crew", "Goblin Wolf Chariot/Goblin Crew"],
    );
}

#[test]
fn a_rider_gets_its_mount_however_the_catalogue_marks_the_two() {
    let Some(folder) = shared("data/battlescribe") else { return };
    for (file, name, movements) in [
        ("Empire - 8thBRB_8thAB", "Empire Knight", Some([4, 8])),
        ("Ogre Kingdoms - 8thBRB_8thAB", "Rhinox Rider", Some([6, 7])),
        ("Tomb Kings - 8thBRB_8thAB", "Master of Scouts", Some([4, 8])),
        ("Orcs and Goblins - 8thBRB_8thAB", "Orc Crew", None),
    ] {
        let listed = Shell::new().json(&["units", &format!("{}/{file}.cat", folder.display())]);
        let unit = listed["units"].as_array().unwrap().iter().find(|unit| unit["name"] == name).unwrap();
        assert_eq!(
            unit["mount"]["M"].as_u64().map(|mount| [unit["profile"]["M"].as_u64().unwrap(), mount]),
            movements,
            "{name}"
        );
    }
}

#[test]
fn catalogues_of_4th_edition_give_mounts_chariots_and_machines() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let unit = |file: &str, name: &str| format!("{}#{name}", folder.join(format!("{file}_4ed.cat")).display());
    let run = |args: &[&str]| Shell::new().json(&[args, &["--rules", "4th"]].concat());
    // A warhorse's 8, less 1 for barding and 1 for heavy armour with a shield.
    let knights = unit("Empire", "Reiksguard Knights");
    assert_eq!(run(&["charge", &knights, "--distance", "12"])["longest"], 12.0);
    let skeletons = unit("Undead", "Skeleton Warrior, 20 models, fear");
    let odds = run(&["odds", &unit("Undead", "Undead Chariot"), &knights, "--charger", "a"]);
    assert_eq!(odds["rolls"]["first_round"]["strikes"][0]["striker"], "impact_hits");
    let shot = run(&["shoot", &unit("Empire", "Great Cannon"), &skeletons, "--range", "30"]);
    near(shot["misfire"].as_f64().unwrap(), 1.0 / 6.0);
    let volley = run(&["shoot", &unit("Empire", "Kislev Horse Archers"), &skeletons, "--range", "10"]);
    assert!(volley["mean"].as_f64().unwrap() > 0.0);
}

#[test]
fn two_armies_from_catalogues_fight_a_whole_battle() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let shell = Shell::new();
    let army = |units: &[(&str, &str)]| {
        let lines: Vec<String> =
            units.iter().map(|(file, unit)| format!("'{}/{file}.cat#{unit}'", folder.display())).collect();
        format!("units = [{}]", lines.join(",\n"))
    };
    let empire = "Empire - 8thBRB_8thAB";
    let orcs = "Orcs and Goblins - 8thBRB_8thAB";
    shell.write(
        "men.toml",
        army(&[
            (empire, "Halberdiers, 30 models, 6 wide, halberd, light armour, full command"),
            (empire, "Greatswords, 20 models, great weapon, full plate, stubborn"),
            ("Bretonnia - 8thBRB_6thAB", "Knights of the Realm, 10 models, lance, heavy armour, shield"),
        ]),
    );
    shell.write(
        "orcs.toml",
        army(&[
            (orcs, "Orc Boyz, 30 models, 6 wide, 25x25mm, light armour, shield, full command"),
            (orcs, "Orc Boar Boyz, 10 models, spear, light armour"),
            ("Ogre Kingdoms - 8thBRB_8thAB", "Ogres, 6 models, light armour"),
        ]),
    );
    let listed = shell.json(&["units", "men.toml"]);
    assert_eq!((&listed["units"][1]["points"], &listed["units"][2]["type"]), (&220.0.into(), &"cavalry".into()));
    shell.json(&["battle", "men.toml", "orcs.toml", "--seed", "1", "--save", "game.json"]);
    let replay = shell.json(&["replay", "game.json", "--verify"]);
    assert!(replay["over"] == true && replay["events"].to_string().contains("combat.break-test"));
}

#[test]
fn magic_armour_from_a_catalogue_is_worn_in_place_of_plain_armour() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let lord = folder.join("Warriors of Chaos - 8thBRB_8thAB.cat");
    // Six blows of WS 3 and S 3 hit WS 8 on a 5, and wound T 5 on a 6. Only three men touch him, with two blows each.
    let men = "Men, 3 models, 3 wide, M4 WS3 S3 T3 W9 I10 A2 Ld7, unbreakable";
    for (armour, unsaved) in [("Armour of Destiny", 4.0 / 6.0 / 2.0), ("Armour of Silvered Steel", 1.0 / 6.0)] {
        let lord = format!("{}#Chaos Lord, {armour}", lord.display());
        let odds = Shell::new().json(&["odds", &lord, men, "--rules", "8th", "--rounds", "1"]);
        let unharmed = odds["first_round"]["a_losses"][0].as_f64().unwrap();
        near(unharmed, (1.0 - unsaved / 3.0 / 6.0_f64).powi(6));
    }
}

#[test]
fn the_armies_projects_items_and_lores_are_not_taken_for_those_of_8th_edition() {
    let Some(folder) = shared("data/armies-project") else { return };
    for (unit, name) in [("General", "Ogre Blade"), ("Battle Wizard Lord", "Lore of Fire")] {
        let line = format!("{}#{unit}, {name}", folder.join("wap_The_Empire.cat").display());
        let checked = Shell::new().json(&["check", &line, "--rules", "bonepile"]);
        assert!(
            !checked.to_string().contains("8th.item.") && checked["units"][0]["applied"].to_string().contains(name),
            "{checked}"
        );
    }
}
