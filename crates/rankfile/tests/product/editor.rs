//! The routes of the unit editor, the army builder and house rules, against the terminal and figures worked by hand.

use rankfile_dice::Generator;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{kit::*, served::Served};

const FOE: &str = "Foe, 10 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, 50 points";
const EMPIRE: &str = "Empire - 8thBRB_8thAB.cat";

struct Page {
    served: Served,
    folder: TempDir,
}

impl Page {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { served: Served::start(folder.path(), &[]), folder }
    }

    /// With the shared files whose names pass a test.
    fn with_catalogues(folder: &str, is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let page = Self::new();
        for path in shared(folder)?.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_name().unwrap().to_str().unwrap();
            if name.ends_with(".gst") || name.ends_with(".cat") && is_wanted(name) {
                page.served
                    .ok("catalogues/add", json!({ "name": name, "text": std::fs::read_to_string(&path).unwrap() }));
            }
        }
        Some(page)
    }

    fn empire() -> Option<Self> {
        Self::with_catalogues("data/battlescribe", |name| name == EMPIRE)
    }

    fn edit(&self, rules: &Value, draft: &Value, change: Value) -> Value {
        self.served.ok("units/edit", json!({ "rules": rules, "draft": draft, "change": change }))
    }

    fn odds(&self, rules: &Value, unit: &Value) -> Value {
        let terms = json!({ "a": unit["line"], "b": FOE, "rounds": 2 });
        self.served.ok("odds/fight", json!({ "rules": rules, "own_rules": [unit["own_rules"], ""], "terms": terms }))["figures"].take()
    }

    fn open(&self, rules: &Value, name: &str, text: &str) -> Value {
        self.served.ok("armies/open", json!({ "rules": rules, "file": { "name": name, "text": text } }))["army"].take()
    }

    fn build(&self, rules: &Value, army: &Value) -> Value {
        self.served.ok("armies/build", json!({ "rules": rules, "army": army }))
    }
}

fn named(name: &str) -> Value {
    json!({ "name": name })
}

fn all_options(sheet: &Value) -> Vec<&Value> {
    let options = sheet["options"].as_array().unwrap();
    options.iter().flat_map(|option| [option].into_iter().chain(all_options(option))).collect()
}

fn pick(page: &Page, sheet: &Value, name: &str) -> Value {
    let option = all_options(sheet).into_iter().find(|option| option["name"] == name).unwrap();
    page.edit(&named("8th"), &sheet["draft"], json!({ "pick": option["path"] }))
}

/// A unit of a catalogue, after a few clicks at random.
fn random_unit(page: &Page, rules: &Value, file: &Value, dice: &mut Generator) -> Value {
    let units = page.served.ok("catalogues/units", json!({ "rules": rules, "catalogue": file }));
    let unit = &units[dice.below(units.as_array().unwrap().len())];
    let models = unit["models"].as_u64().map(|models| (models + dice.below(8) as u64).to_string());
    let mut sheet = page.edit(
        rules,
        &json!({ "file": file, "name": unit["name"], "models": models.unwrap_or_default() }),
        Value::Null,
    );
    for _ in 0..5 {
        // A hero has so many items that little else would be picked.
        let wants_an_item = dice.below(3) == 0;
        let mut options = all_options(&sheet);
        options
            .retain(|option| option["taken"] == 0 && (wants_an_item || option["groups"].as_array().unwrap().len() < 2));
        if let Some(option) = options.get(dice.below(options.len().max(1))) {
            sheet = page.edit(rules, &sheet["draft"], json!({ "pick": option["path"] }));
        }
    }
    sheet
}

fn check_random_selections(folder: &str, mark: &str, ruleset: &str) {
    let Some(page) =
        Page::with_catalogues(folder, |name| name.contains(mark) || ["Armoury.cat", "Bestiary.cat"].contains(&name))
    else {
        return;
    };
    let (rules, shell, mut dice) = (named(ruleset), Shell::new(), Generator::new(7));
    let library = page.served.ok("library", json!({}));
    let catalogues: Vec<&Value> =
        library["catalogues"].as_array().unwrap().iter().filter(|own| own["is_an_army"] == true).collect();
    assert!(catalogues.len() >= 6);
    for catalogue in catalogues.into_iter().flat_map(|own| [own; 3]) {
        let sheet = random_unit(&page, &rules, &catalogue["file"], &mut dice);
        let line = format!("{}/{}", shared(folder).unwrap().display(), sheet["line"].as_str().unwrap());
        assert_eq!(sheet["fault"], Value::Null, "{line}");
        assert_eq!(sheet["summary"]["points"], shell.json(&["check", &line, "--rules", ruleset])["points"], "{line}");
        let terminal = shell.json(&["odds", &line, FOE, "--rounds", "2", "--seed", "1", "--rules", ruleset]);
        let own = page.odds(&rules, &sheet);
        assert_eq!([&own["end"], &own["ignored"]], [&terminal["end"], &terminal["ignored"]], "{line}");

        // Someone who lacks the catalogue gets the same answer from what the address holds.
        let theirs = page.odds(&rules, &sheet["standalone"]);
        for figure in ["a_wins", "b_wins", "a_points_lost"] {
            let [own, theirs] = [&own, &theirs].map(|odds| odds["end"][figure].as_f64().unwrap());
            assert!((own - theirs).abs() < 1e-9, "{line}: {figure} is {own} and {theirs}");
        }
    }
}

#[test]
fn random_selections_are_the_same_in_the_page_and_the_terminal() {
    check_random_selections("data/battlescribe", "8thBRB", "8th");
    check_random_selections("data/battlescribe", "_4ed", "4th");
    check_random_selections("data/armies-project", "wap_", "bonepile");
}

#[test]
fn options_are_priced_and_put_out_what_they_exclude() {
    let Some(page) = Page::empire() else { return };
    let rules = named("8th");
    let start =
        |name, models| page.edit(&rules, &json!({ "file": EMPIRE, "name": name, "models": models }), Value::Null);
    let names = ["Shield", "Champion", "Standard Bearer", "Musician"];
    let mut halberdiers = names.iter().fold(start("Halberdiers", "40"), |sheet, name| pick(&page, &sheet, name));
    assert_eq!(halberdiers["summary"]["points"], 40.0 * (6.0 + 1.0) + 30.0);
    halberdiers["draft"]["models"] = "50".into();
    assert_eq!(page.edit(&rules, &halberdiers["draft"], Value::Null)["summary"]["points"], 50.0 * (6.0 + 1.0) + 30.0);

    let knights = pick(&page, &start("Demigryph Knights", "3"), "Halberd")["summary"]["has"].to_string();
    assert!(knights.contains("halberd") && !knights.contains("lance"), "{knights}");
    let captain = ["Heavy Armour", "Full Plate Armour", "Warhorse"].iter();
    let captain = captain.fold(start("Captain of the Empire", ""), |sheet, name| pick(&page, &sheet, name));
    assert_eq!(captain["draft"]["options"], json!(["Full Plate Armour", "Warhorse"]));
    // Full plate saves on 4+, and a mount adds one.
    assert_eq!(json!([captain["summary"]["points"], captain["summary"]["save"]]), json!([60.0 + 6.0 + 12.0, 3]));
}

#[test]
fn a_pack_with_an_extra_handler_can_fight() {
    let Some(page) = Page::with_catalogues("data/battlescribe", |name| name.starts_with("Lizardmen")) else { return };
    let draft = json!({ "file": "Lizardmen - 8thBRB_8thAB.cat", "name": "Salamander Hunting Pack", "models": "1" });
    let pack = pick(&page, &page.edit(&named("8th"), &draft, Value::Null), "Extra Handler");
    assert!(
        pack["standalone"]["line"].as_str().unwrap().contains("Skink Handler, infantry, 4 models"),
        "{}",
        pack["standalone"]
    );
    assert_eq!(page.odds(&named("8th"), &pack)["method"], "exact");
}

#[test]
fn each_real_list_opens_as_selections_at_the_terminals_price() {
    let Some(page) = Page::with_catalogues("data/battlescribe", |name| name.contains("8thBRB")) else { return };
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/armies");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let army = page.open(&named("8th"), "list.toml", &std::fs::read_to_string(&path).unwrap());
        let built = page.build(&named("8th"), &army);
        let catalogue = shared("data/battlescribe").unwrap().join(army["units"][0]["file"].as_str().unwrap());
        let args = ["check", path.to_str().unwrap(), "--rules", "8th", "--catalogue", catalogue.to_str().unwrap()];
        let terminal = Shell::new().json(&args);
        assert_eq!([&built["points"], &built["breaches"]], [&terminal["points"], &terminal["breaches"]], "{path:?}");
        let alone = Shell::new();
        alone.write("alone.toml", built["standalone_text"].as_str().unwrap());
        assert_eq!(alone.json(&["check", "alone.toml", "--rules", "8th"])["points"], built["points"], "{path:?}");
    }
}

#[test]
fn a_posted_list_becomes_selections_whose_limits_are_checked_with_its_characters_in_their_units() {
    let Some(page) = Page::empire() else { return };
    let rules = named("8th");
    let mut army = page.open(
        &rules,
        "Pasted army",
        "Empire 500 pts\nCaptain of the Empire, great weapon\n10 Halberdiers\nSteam Tank",
    );
    assert_eq!(
        json!([army["limit"], army["units"][0]["options"], army["units"][0]["has"]]),
        json!([500.0, ["Great Weapon"], ["general"]])
    );
    let captain = army["units"].as_array_mut().unwrap().remove(0);
    army["units"][0]["characters"] = json!([captain]);
    let built = page.build(&rules, &army);
    let shares = [("Heroes", 66.0), ("Core", 60.0), ("Rare", 250.0)];
    assert_eq!(
        built["shares"],
        json!(shares.map(|(category, points)| json!({ "category": category, "points": points })))
    );
    // A quarter of 500 points is the least for Core, and the most for Rare.
    let breaches = built["breaches"].to_string();
    assert!(["Core", "Rare", "125"].iter().all(|word| breaches.contains(word)), "{breaches}");
}

#[test]
fn a_zip_is_kept_across_a_restart_and_a_missing_game_system_is_named() {
    let Some(folder) = shared("data/battlescribe") else { return };
    let Page { served, folder: data } = Page::new();
    let zip = zipped(&[
        ("whfb/README.md", b"Hello"),
        (&format!("whfb/{EMPIRE}"), &std::fs::read(folder.join(EMPIRE)).unwrap()),
    ]);
    let zip = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, zip);
    assert_eq!(served.ok("catalogues/add", json!({ "name": "whfb.zip", "base64": zip })), json!([EMPIRE]));
    let again = json!({ "name": "Empire (1).cat", "text": std::fs::read_to_string(folder.join(EMPIRE)).unwrap() });
    assert_eq!(served.ok("catalogues/add", again), json!([EMPIRE]));
    assert_eq!(served.ask("catalogues/add", json!({ "name": "notes.cat", "text": "Hello" })).0, 400);
    drop(served);
    let served = Served::start(data.path(), &[]);
    let kept = served.ok("library", json!({}))["catalogues"].take();
    assert_eq!(
        json!([kept.as_array().unwrap().len(), kept[0]["lacks_its_game"], kept[0]["game"]]),
        json!([1, true, "Warhammer Fantasy 8th ed"])
    );
    assert_eq!(served.ask_as(Some("a guest"), "library", json!({})).1["catalogues"], json!([]));
}

#[test]
fn a_fault_names_its_field() {
    let (page, rules) = (Page::new(), named("8th"));
    let sound =
        page.edit(&rules, &json!({}), json!({ "line": format!("{FOE}, spear, mount (M8 WS3 S3 I3 A1)") }))["draft"]
            .take();
    assert_eq!(sound["troop"], "cavalry");
    for (pointer, value, field) in [
        ("/models", "ten", "models"),
        ("/models", "0", "models"),
        ("/wide", "11", "wide"),
        ("/points", "1, 5 wide", "points"),
        ("/base", "big", "base"),
        ("/troop", "", "troop"),
        ("/profile/T", "", "profile.T"),
        ("/profile/WS", "11", "profile.WS"),
        ("/has/0", "speer", "has.0"),
        ("/parts/0/profile/S", "x", "parts.0.profile.S"),
    ] {
        let mut draft = sound.clone();
        *draft.pointer_mut(pointer).unwrap() = value.into();
        let fault = &page.edit(&rules, &draft, Value::Null)["fault"];
        assert_eq!(fault["field"], field, "{value}: {fault}");
        assert!(!fault["message"].as_str().unwrap().contains("column"), "{fault}");
    }
}

#[test]
fn every_addition_can_be_added_and_a_weapon_replaces_the_old_one() {
    let page = Page::new();
    let of_battlesystem = "Foe, 12 models, AD8 AR7 Hits1 ML12 MV9";
    for (ruleset, line) in [("8th", FOE), ("4th", FOE), ("bonepile", FOE), ("battlesystem", of_battlesystem)] {
        let rules = named(ruleset);
        let draft = page.edit(&rules, &json!({}), json!({ "line": line }))["draft"].take();
        let terms = page.served.ok("rules/terms", rules.clone());
        let is_for_any_troops = |own: &&Value| {
            ["Command", "Weapons", "Armour", "Missile weapons"].contains(&own["group"].as_str().unwrap())
        };
        for addition in terms["additions"].as_array().unwrap().iter().filter(is_for_any_troops) {
            let fault = &page.edit(&rules, &draft, json!({ "add": addition["clause"] }))["fault"];
            // A commander needs both of his numbers.
            assert!(
                fault.is_null() || ruleset == "battlesystem" && addition["group"] == "Command",
                "{addition}: {fault}"
            );
        }
    }
    let add = |draft: Value, clause| page.edit(&named("8th"), &draft, json!({ "add": clause }))["draft"].take();
    let draft = ["spear", "light armour", "shield", "halberd", "heavy armour"].into_iter().fold(json!({}), add);
    assert_eq!(draft["has"], json!(["shield", "halberd", "heavy armour"]));
}

#[test]
fn a_kept_army_follows_a_rule_that_is_defined_later_and_opens_without_it() {
    let (page, stock) = (Page::new(), named("8th"));
    let change = json!({ "set": [["special", "Flour in the Eyes"], { "effects": [{ "to_be_hit": -1 }] }] });
    let edited = page.served.ok("rules/edit", json!({ "rules": stock, "change": change }));
    assert_eq!(edited["change_text"], "[special.flour-in-the-eyes]\neffects = [{ to_be_hit = -1 }]\n");
    let club = json!({ "name": "club", "text": edited["text"] });
    let millhands = "Millhands, 5 models, M4 WS3 BS3 S3 T3 W1 I1 A1 Ld7";
    // Five attacks hit on 4+, or on 5+ with the rule, and wound on 4+.
    let unharmed = |rules: &Value, unit: &Value| {
        let terms = json!({ "a": unit["line"], "b": "Foe, 5 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7" });
        let odds = page.served.ok("odds/fight", json!({ "rules": rules, "terms": terms }));
        (
            odds["figures"]["first_round"]["a_losses"][0].as_f64().unwrap().powf(0.2),
            unit["summary"]["ignored"].as_array().unwrap().len(),
        )
    };
    for (written_under, clause) in [(&stock, "ignored (Flour in the Eyes)"), (&club, "flour in the eyes")] {
        let army = page.open(written_under, "mill.txt", &format!("{millhands}, {clause}"));
        let kept = page.served.ok("armies/save", json!({ "rules": written_under, "army": army }));
        for (rules, chance, ignored) in [(&stock, 3.0 / 4.0, 1), (&club, 5.0 / 6.0, 0)] {
            let built = page.build(rules, &page.open(rules, "mill.toml", kept["text"].as_str().unwrap()));
            let found = unharmed(rules, &built["units"][0]);
            assert!((found.0 - chance).abs() < 1e-9 && found.1 == ignored, "{clause} under {rules}: {found:?}");
        }
    }
}

#[test]
fn what_another_tab_has_kept_is_not_replaced_unasked() {
    let (page, rules) = (Page::new(), named("8th"));
    let save = |line: &str, replaces: &Value| {
        page.served.ask(
            "armies/save",
            json!({ "rules": rules, "army": page.open(&rules, "Mine", line), "replaces": replaces }),
        )
    };
    let first = save(FOE, &json!("")).1;
    assert_eq!(save(&format!("{FOE}, spear"), &json!("")).0, 409);
    assert_eq!(save(&format!("{FOE}, spear"), &first["text"]).0, 200);
    assert_eq!(save(&format!("{FOE}, flail"), &first["text"]).0, 409);
}

#[test]
fn house_rules_that_extend_a_file_are_kept_as_one_with_their_comments() {
    let page = Page::new();
    let club = json!({ "name": "club.toml", "text": "extends = \"8th\"\n[options]\n# Agreed in May\nmax_rank_bonus = 1\nsteadfast = false" });
    let league = json!({ "name": "league.toml", "text": "extends = \"club.toml\"\n[options]\nsteadfast = true\n[weapons.maul]\neffects = [{ S = 1 }]" });
    let kept = page.served.ok("rules/keep", json!({ "from": league, "files": [club], "name": "League" }));
    assert!(kept["text"].as_str().unwrap().contains("# Agreed in May"));
    std::fs::write(page.folder.path().join("kept.toml"), kept["text"].as_str().unwrap()).unwrap();
    let rules =
        Shell::new().json(&["rules", "weapon.maul", "--rules", page.folder.path().join("kept.toml").to_str().unwrap()]);
    assert_eq!(
        json!([rules["options"]["max_rank_bonus"], rules["options"]["steadfast"], rules["rules"][0]["name"]]),
        json!([1, true, "maul"])
    );

    let edited = page.served.ok(
        "rules/edit",
        json!({ "rules": named("8th"), "change": { "toml": "[special.x]\n\neffects = [{ Z = 1 }]" } }),
    );
    assert_eq!(edited["fault"]["place"]["line"], 3);
}

#[test]
fn rules_are_found_by_a_players_words_and_say_if_they_are_off() {
    let page = Page::new();
    let find = |rules: &Value, words: &str| page.served.ok("rules/find", json!({ "rules": rules, "words": words }));
    for (words, key) in [
        ("fleeing from a charge", "charge.reaction"),
        ("run away", "flight.flee"),
        ("can my general join a unit", "character.joining"),
        ("combat res", "combat.result"),
        ("shooting at charging enemies", "shooting.stand-and-shoot"),
        ("rallied", "flight.rally"),
    ] {
        let found = find(&named("8th"), words);
        let ids: Vec<&str> =
            found.as_array().unwrap().iter().take(5).map(|rule| rule["id"].as_str().unwrap()).collect();
        assert!(ids.iter().any(|id| id.ends_with(key)), "{words}: {ids:?}");
    }
    let all = find(&named("4th"), "");
    let rulings: Vec<_> = all.as_array().unwrap().iter().flat_map(|rule| rule["rulings"].as_array().unwrap()).collect();
    assert!(rulings.len() >= 72);
    for ruling in rulings {
        assert!(
            find(&named("4th"), ruling["title"].as_str().unwrap())[0]["rulings"].as_array().unwrap().contains(ruling),
            "{ruling}"
        );
    }
    let off = json!({ "name": "club", "text": "extends = \"8th\"\n[options]\nsteadfast = false" });
    assert_eq!([&off, &named("8th")].map(|rules| find(rules, "steadfast")[0]["is_off"].take()), [true, false]);
}
