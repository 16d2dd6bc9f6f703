//! Lists in plain text, read against a catalogue of our own making.
//!
//! In it a Warden is 70 points, with the battle standard at 20, heavy armour 4, a great weapon 5, and a pony 11 whose
//! barding is 3. Pike Levy are 4 each, with shields at 1 each, command at 7, 3 and 6, and a banner at 33. Bow Levy are
//! 6 each, and a catapult is 90. A quarter of an army must be levy.

use serde_json::{Value, json};

use crate::kit::*;

const MARCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lists/marches.cat");

fn check(list: impl AsRef<[u8]>) -> Value {
    Shell::new().write("list.txt", list).json(&["check", "list.txt", "--rules", "8th", "--catalogue", MARCHES])
}

fn sizes(army: &Value) -> Value {
    army["units"].as_array().unwrap().iter().map(|unit| json!([unit["name"], unit["models"], unit["points"]])).collect()
}

#[test]
fn every_layout_gives_the_same_army() {
    let expected = json!([
        ["Warden of the Marches", 1, 70.0 + 20.0 + 4.0 + 11.0 + 3.0],
        ["Pike Levy", 20, 80.0 + 20.0 + 16.0 + 33.0],
        ["Siege Catapult", 1, 90.0],
        ["Siege Catapult", 1, 90.0],
    ]);
    for list in [
        "Warden BSB: HA, barded pony\n20 Pikes, sheilds, FC, BotRS\n2 catapults",
        "Marches\n\nWarden of the Marches\nBattle standard\nHeavy armor\nHill pony\nBarding\n\n20 Pike Levy\nShields\n\
         Full command\nBanner of the Red Sun\n\nSiege Catapult x2",
        "++ Standard (Marches) [437pts] ++\n\n+ Heroes +\n\nWarden of the Marches [108pts]: Battle Standard Bearer [20pts], \
         Heavy Armour [4pts]\n. Hill Pony [14pts]: Barding [3pts]\n\n+ Core +\n\nPike Levy [149pts]: Champion [7pts], \
         Musician [3pts]\n. 20x Levy Man [100pts]: 20x Shield [20pts]\n. Standard Bearer [39pts]: Banner of the Red Sun \
         [33pts]\n\nSiege Catapult [90pts]\n\nSiege Catapult [90pts]",
        "===\nHost [437 pts]\n===\n\n++ Characters [108 pts] ++\n\nWarden of the Marches [108 pts]\n- Heavy armour\n\
         - Battle Standard Bearer\n- Hill Pony [Barding]\n\n++ Core Units [149 pts] ++\n\n20 Pike Levy [149 pts]\n- Shields\n\
         - Reeve (champion)\n- Standard bearer [Banner of the Red Sun]\n- Musician\n\nSiege Catapult [90 pts]\n\n\
         Siege Catapult [90 pts]",
    ] {
        let army = check(list);
        assert_eq!(sizes(&army), expected, "{list}");
        assert_eq!(json!([army["points"], army["ignored"], army["breaches"]]), json!([437.0, [], []]), "{list}");
        // Heavy armour, a mount and its barding.
        assert_eq!(json!([army["units"][0]["save"], army["units"][0]["type"]]), json!([3, "cavalry"]));
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let list = "Gardé, 500 pts\n\nWarden, great weapon\n30 Pike Levy (FC)\n";
    for saved in as_people_save(list) {
        assert_eq!(check(saved), check(list));
    }
}

#[test]
fn a_guess_is_narrated() {
    let army = check("Warden\n\n20 Pike Levvy, BotRS");
    let assumed = army["units"][1]["assumed"].to_string();
    for words in ["`Pike Levvy`", "`BotRS` is taken to mean Banner of the Red Sun", "it buys Standard Bearer"] {
        assert!(assumed.contains(words), "{assumed}");
    }
}

#[test]
fn a_line_that_cannot_be_placed_is_named_with_its_nearest() {
    let army = check("20 Pike Levy, sword of the red moon\n10 Levy\n5 Outriders");
    assert_eq!(sizes(&army), json!([["Pike Levy", 20, 80.0]]));
    let [unclear, unknown] = [0, 1].map(|place| army["ignored"][place].as_str().unwrap());
    assert!(["`Levy` on line 2", "Pike Levy", "Bow Levy"].iter().all(|words| unclear.contains(words)), "{unclear}");
    assert!(unknown.contains("`Outriders` on line 3"), "{unknown}");
    let option = army["units"][0]["ignored"][0].as_str().unwrap();
    assert!(
        option.contains("`sword of the red moon` on line 1") && option.contains("Banner of the Red Sun"),
        "{option}"
    );
    let shell = Shell::new();
    shell.write("list.txt", "5 Outriders\n3 Trolls");
    shell.assert_bad(
        &["check", "list.txt", "--catalogue", MARCHES],
        &["list.txt", "no line of it is a unit of Marches", "line 2"],
    );
}

#[test]
fn a_price_that_differs_is_reported_and_the_catalogues_holds() {
    let army = check("20 Pike Levy, shields - 90 pts\n10 Bow Levy - 60 pts\n\nTotal: 150");
    let expected = [
        "the price of 90 points for Pike Levy on line 1, since the catalogue's is 100",
        "its total of 150 points, since by the catalogue it is 160",
    ];
    assert_eq!(json!([army["points"], army["ignored"]]), json!([160.0, expected]));
}

#[test]
fn the_limits_of_the_whole_list_are_checked() {
    // 40 points of levy are under a quarter of 200, and the list is 20 over.
    let breaches = check("Marches, 200 pts\n\n10 Pike Levy\n2 Siege Catapults")["breaches"].to_string();
    assert!(breaches.contains("Core") && breaches.contains("220") && breaches.contains("200"), "{breaches}");
    let shell = Shell::new();
    shell.write("army.txt", format!("{MARCHES}#Pike Levy\n{MARCHES}#Siege Catapult, 2 models"));
    let army = shell.json(&["check", "army.txt"]);
    assert!(army["points"] == 220.0 && army["breaches"][0].as_str().unwrap().contains("Core"), "{army}");
}

#[test]
fn a_saved_roster_is_checked_against_its_catalogue() {
    let stats = ["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"]
        .map(|stat| format!("<characteristic name='{stat}'>3</characteristic>"));
    let roster = |entry: &str| {
        format!(
            "<roster gameSystemId='marches'><costs><cost name='pts' typeId='p' value='150'/></costs><forces>\
            <force catalogueId='m'><selections><selection name='Pike Levy' entryId='i36' number='1' type='unit'>\
            <selections><selection name='Levy Man' entryId='{entry}' number='50' type='model'>\
            <costs><cost name='pts' typeId='p' value='150'/></costs><profiles><profile name='Levy Man'>\
            <characteristics>{}</characteristics></profile></profiles></selection></selections></selection>\
            </selections></force></forces></roster>",
            stats.concat()
        )
    };
    let shell = Shell::new();
    shell.write("a.ros", roster("i22")).write("old.ros", roster("gone"));
    let alone = shell.json(&["check", "a.ros"]);
    assert!(alone["breaches"] == json!([]) && alone["assumed"].to_string().contains("--catalogue"), "{alone}");
    // The catalogue allows 40 men, at 4 points each.
    let checked = shell.json(&["check", "a.ros", "--catalogue", MARCHES]);
    assert!(checked["breaches"].to_string().contains("at most 40"), "{checked}");
    assert!(checked["points"] == 150.0 && checked["ignored"].to_string().contains("200 points"), "{checked}");
    let old = shell.json(&["check", "old.ros", "--catalogue", MARCHES]);
    assert!(old["ignored"].to_string().contains("not in this revision"), "{old}");
    shell.assert_bad(&["check", "a.ros", "--catalogue", "a.ros"], &["this is an army"]);
}

#[test]
fn each_list_of_a_battle_finds_its_own_catalogue() {
    let shell = Shell::new();
    let other = MARCHES.replace("marches", "unconditional-characteristic");
    shell.write("a.txt", "20 Pike Levy").write("b.txt", "10 Veterans");
    let battle =
        shell.json(&["battle", "a.txt", "b.txt", "--catalogue", &other, "--catalogue", MARCHES, "--seed", "1"]);
    assert_eq!([&battle["units"][0]["name"], &battle["units"][1]["name"]], ["Pike Levy", "Veterans"]);
}

#[test]
fn with_a_catalogue_a_line_needs_only_a_name() {
    let shell = Shell::new();
    let odds =
        |a: &str| end_without_points(&shell.json(&["odds", a, &line("Foe", "10 models"), "--catalogue", MARCHES]));
    assert_eq!(
        odds("Pike Levy, 20 models, shields, full command"),
        odds(&line("Men", "20 models, shield, full command"))
    );
    shell
        .assert_bad(&["units", "Pike Levy, Banner of the Red Sum", "--catalogue", MARCHES], &["Banner of the Red Sun"]);
}

#[test]
fn check_counts_the_items_that_are_applied() {
    let shell = Shell::new();
    let rules = "[items.banner-of-the-red-sun]\nbanner = true\neffects = [{ combat_result = 1 }]";
    assert_eq!(shell.json(&["check", MARCHES])["item_uses"], json!({ "applied": 0, "recalled": 0, "total": 1 }));
    let check =
        shell.write("mine.toml", format!("extends = '8th'\n{rules}")).json(&["check", MARCHES, "--rules", "mine.toml"]);
    assert_eq!(check["item_uses"], json!({ "applied": 1, "recalled": 0, "total": 1 }));
}

/// Each price is added up from the catalogue's own.
#[test]
fn no_word_of_a_posted_list_is_lost_or_made_up() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let cases: [(&str, &str, &[u32]); 14] = [
        ("Empire - 8thBRB_8thAB", "Captain, full plate\nCaptain on warhorse", &[60 + 6, 60 + 12]),
        ("Empire - 8thBRB_8thAB", "General on Griffon", &[170, 95]),
        ("Empire - 8thBRB_8thAB", "10 Knights", &[10 * 22]),
        ("High Elves - 8thBRB_8thAB", "Noble BSB\nMage lvl 2 Dispel Scroll", &[70 + 25, 85 + 35 + 25]),
        ("High Elves - 8thBRB_8thAB", "Mage level 2 mounted on Elven Steed", &[85 + 35 + 10]),
        ("Warriors of Chaos - 8thBRB_8thAB", "Exalted Hero BSB\n20 Marauders", &[110 + 25, 20 * 6]),
        ("Warriors of Chaos - 8thBRB_8thAB", "Chaos Lord on Juggernaut, MoK", &[210 + 55 + 10]),
        ("Dwarfs - 8thBRB_8thAB", "Runesmith, 2x Rune of Spellbreaking", &[60 + 25 + 20]),
        ("Dwarfs - 8thBRB_8thAB", "Grudge Thrower, Rune of Penetrating, Rune of Penetrating", &[80 + 40 + 10]),
        ("Dwarfs - 8thBRB_8thAB", "2 Gyrocopters", &[80, 80]),
        ("Tomb Kings - 8thBRB_8thAB", "2x Skeleton Horse Archers:\n• 5x Skeleton Horse Archer", &[70, 70]),
        ("Daemons of Chaos - 8thBRB_8thAB", "20 Bloodletters", &[20 * 14]),
        // Its catalogue requires a battle standard bearer, who is not added unasked.
        ("Bretonnia - 8thBRB_6thAB", "30 Men-at-arms\n15 Peasant Bowmen", &[30 * 5, 15 * 6]),
        ("Bretonnia - 8thBRB_6thAB", "Paladin, BSB", &[74]),
    ];
    let shell = Shell::new();
    for (army, list, expected) in cases {
        let catalogue = folder.join(format!("{army}.cat"));
        shell.write("list.txt", list);
        let check = shell.json(&["check", "list.txt", "--rules", "8th", "--catalogue", catalogue.to_str().unwrap()]);
        let units = check["units"].as_array().unwrap();
        let points: Vec<u32> = units.iter().map(|unit| unit["points"].as_f64().unwrap() as u32).collect();
        assert_eq!(points, expected, "{list}");
        assert!(!check.to_string().contains("not clearly"), "{check}");
        assert_eq!(check["breaches"].to_string().contains("Battle Standard"), list.contains("Men-at-arms"), "{check}");
    }
}
