//! The routes that the table in the browser plays by, against figures worked by hand.

use serde_json::{Value, json};

use crate::{kit::*, served::*};

const PROFILE: &str = "M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7";

struct Battle {
    shell: Shell,
    server: Served,
    id: Value,
}

impl Battle {
    /// Each unit is its side, its name, the rest of its line and its place. Side a faces up the table.
    fn of(rules: &str, seating: Value, units: &[(&str, &str, &str, [f64; 2])]) -> Self {
        let shell = Shell::new();
        let server = Served::start(shell.0.path(), &[]);
        let placed = |&(side, name, rest, at): &(&str, &str, &str, [f64; 2])| {
            let facing = if side == "a" { 0 } else { 180 };
            json!({ "side": side, "line": format!("{name}, {PROFILE}, {rest}"), "at": at, "facing": facing })
        };
        let units: Vec<Value> = units.iter().map(placed).collect();
        let position =
            json!({ "rules": { "name": rules }, "names": ["Blue", "Orange"], "units": units, "terrain": [] });
        let id = server.ok("positions/start", json!({ "position": position, "seating": seating }))["id"].take();
        Self { shell, server, id }
    }

    fn at_one_screen(rules: &str, units: &[(&str, &str, &str, [f64; 2])]) -> Self {
        Self::of(rules, json!({ "opponent": "screen" }), units)
    }

    fn ask(&self, route: &str, mut body: Value) -> Value {
        body["id"] = self.id.clone();
        self.server.ok(route, body)
    }

    fn now(&self) -> Value {
        self.ask("games/follow", json!({}))
    }

    /// Once it is not the computer that is waited for.
    fn when_due(&self) -> Value {
        let mut now = self.now();
        while !now["pending"].is_null() && now["actions"] == json!([]) && now["roll"].is_null() {
            self.ask("games/follow", json!({ "after": now["version"] }));
            now = self.now();
        }
        now
    }

    fn change(&self, route: &str, mut body: Value) -> Value {
        body["version"] = self.now()["version"].take();
        self.ask(route, body);
        self.now()
    }

    fn give(&self, orders: &[&str]) -> Value {
        self.change("games/give", json!({ "orders": orders }))
    }

    fn roll(&self, fall: Value) -> Value {
        self.change("games/roll", json!({ "fall": fall }))
    }

    /// Takes the plainest choices up to a step.
    fn go_to(&self, step: &str) -> Value {
        let mut now = self.when_due();
        while now["step"] != step {
            self.give(&[&words(&now["actions"][0])]);
            now = self.when_due();
        }
        now
    }

    fn size_up(&self, unit: &str, target: &str) -> String {
        self.ask("games/size-up", json!({ "unit": unit, "target": target }))["words"].as_str().unwrap().into()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The number that comes after some words.
fn figure(text: &str, after: &str) -> f64 {
    let rest = text.split_once(after).unwrap().1.trim_start_matches(|c: char| !c.is_ascii_digit());
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap().trim_end_matches('.').parse().unwrap()
}

const ORCS: (&str, &str, &str, [f64; 2]) = ("a", "Orcs", "5 models", [36.0, 10.0]);

#[test]
fn a_drag_tells_the_chance_of_being_charged_where_it_stops() {
    let battle = Battle::at_one_screen("8th", &[ORCS, ("b", "Men", "5 models", [36.0, 28.0])]);
    battle.give(&["end charges"]);
    let danger = |to: f64| {
        battle.ask("games/steer", json!({ "unit": "Orcs", "from": [36, 10], "to": [36, to] }))["danger"].take()
    };
    // From 10 inches, Movement 4 needs 6 or more on 2D6: 26 ways in 36. From 17 nothing reaches.
    assert!(danger(18.0).as_str().unwrap().contains("Men 72.2%"));
    assert!(danger(11.0).as_str().unwrap().starts_with("No enemy"));
}

#[test]
fn several_units_move_by_one_drag_and_one_undo_takes_it_all_back() {
    let behind = ("a", "Goblins", "5 models", [36.0, 7.0]);
    let battle = Battle::at_one_screen("8th", &[behind, ORCS, ("b", "Men", "5 models", [36.0, 45.0])]);
    assert_eq!(battle.give(&["end charges"])["yet_to_act"], json!([0, 1]));
    let drag = json!({ "unit": "Goblins", "with": ["Orcs"], "from": [36, 7], "to": [36, 13] });
    let orders = battle.ask("games/steer", drag)["orders"].take();
    let places = || {
        list(&battle.server.view(&battle.id)["state"]["units"])
            .iter()
            .map(|unit| unit["at"][1].clone())
            .collect::<Value>()
    };
    let moved = battle.change("games/give", json!({ "orders": orders }));
    assert_eq!((places(), &moved["yet_to_act"]), (json!([13.0, 16.0, 45.0]), &json!([])));
    battle.change("games/undo", json!({ "all": true }));
    assert_eq!(places(), json!([7.0, 10.0, 45.0]));
    // One who last saw the move is told to drop it: only the opening and the end of charges are left.
    let since = battle.ask("games/follow", json!({ "after": moved["version"] }));
    assert_eq!((&since["from"], &since["beats"]), (&json!(2), &json!([])));
}

#[test]
fn a_line_that_is_dragged_too_far_keeps_the_pace_of_its_slowest() {
    let stopped = ("a", "Goblins", "5 models", [20.0, 10.0]);
    let battle = Battle::at_one_screen(
        "8th",
        &[ORCS, stopped, ("a", "Wall", "5 models", [20.0, 15.0]), ("b", "Men", "5 models", [60.0, 45.0])],
    );
    battle.give(&["end charges"]);
    let drag =
        battle.ask("games/steer", json!({ "unit": "Orcs", "with": ["Goblins"], "from": [36, 10], "to": [36, 18] }));
    assert!(drag["refusal"].is_object());
    battle.change("games/give", json!({ "orders": drag["orders"] }));
    let units = battle.server.view(&battle.id)["state"]["units"].take();
    let [orcs, goblins] = [0, 1].map(|unit| units[unit]["at"][1].as_f64().unwrap());
    assert!((orcs - goblins).abs() < 0.05 && (11.0..14.3).contains(&orcs), "{units}");
}

#[test]
fn a_charge_is_sized_up_with_its_friends_and_a_shot_by_its_losses() {
    let units = [
        ("a", "Orcs", "10 models, 5 wide", [33.0, 10.0]),
        ("a", "Goblins", "10 models, 5 wide, bow", [39.0, 10.0]),
        ("b", "Men", "20 models, 10 wide", [36.0, 15.0]),
    ];
    let battle = Battle::at_one_screen("8th", &units);
    let alone = figure(&battle.size_up("Orcs", "Men"), "Win");
    battle.give(&["Goblins charge Men", "Men hold"]);
    assert!(figure(&battle.size_up("Orcs", "Men"), "Win") > alone + 15.0);

    let battle = Battle::at_one_screen("8th", &units);
    battle.go_to("shooting");
    // Ten shots hit on 4+ and wound on 4+: 2.5, with a standard error of 0.06 in 500 trials.
    assert!((figure(&battle.size_up("Goblins", "Men"), "Expect") - 2.5).abs() < 0.25);
}

#[test]
fn a_spell_shows_its_chance_with_each_number_of_dice_and_a_dispel_its_total() {
    let mage = ("a", "Mage", "character, level 2 wizard, spells (fireball)", [36.0, 10.0]);
    let seating = json!({ "opponent": "screen", "real_dice": true });
    let battle = Battle::of("8th", seating, &[mage, ("b", "Men", "20 models", [36.0, 30.0])]);
    battle.give(&["end charges", "end movement"]);
    battle.roll(json!({ "faces": [3, 3] }));
    let magic = battle.roll(json!({ "faces": [1] }))["magic"].take();
    let outlays = &magic["spells"][0]["targets"][0]["outlays"];
    // It is cast on 5+. With +2 that is a 3 on the dice, and two sixes miscast.
    for (dice, chance, miscast) in [(0, 4.0 / 6.0, 0.0), (1, 35.0 / 36.0, 1.0 / 36.0), (2, 1.0, 16.0 / 216.0)] {
        assert!((outlays[dice]["chance"].as_f64().unwrap() - chance).abs() < 1e-9);
        assert!((outlays[dice]["miscast"].as_f64().unwrap() - miscast).abs() < 1e-9);
    }
    battle.give(&[outlays[1]["order"].as_str().unwrap()]);
    let dispeller = battle.roll(json!({ "faces": [4, 3] }))["magic"]["dispellers"][0].take();
    assert_eq!(dispeller["terms"], "needs a total of 9, and adds 0");
    assert!((dispeller["outlays"][1]["chance"].as_f64().unwrap() - 10.0 / 36.0).abs() < 1e-9);
}

#[test]
fn each_real_die_is_asked_of_its_owner_and_outlasts_the_server() {
    let seating = json!({ "opponent": "scripted", "real_dice": true, "owners_roll": true });
    let archers = ("b", "Archers", "40 models, 20 wide, bow", [36.0, 30.0]);
    let mut battle = Battle::of("8th", seating, &[("a", "Orcs", "60 models, heavy armour", [36.0, 20.0]), archers]);
    let mut now = battle.when_due();
    while now["roll"].is_null() {
        battle.give(&[&words(&now["actions"][0])]);
        now = battle.when_due();
    }
    // It is the computer's order, whose own dice the game has rolled. The saves are the player's.
    let roll = now["roll"].take();
    assert_eq!((&roll["side"], &roll["needs"], &roll["can_be_counted"]), (&json!("a"), &json!(5), &json!(true)));
    battle.server = {
        drop(battle.server);
        Served::start(battle.shell.0.path(), &[])
    };
    assert_eq!(battle.now()["roll"], roll);
    let now = battle.roll(json!({ "successes": roll["dice"] }));
    let real: Vec<&Value> = list(&now["beats"]).iter().filter(|beat| !beat["real_dice"].is_null()).collect();
    assert_eq!(real.len(), 1);
    assert_eq!((&real[0]["real_dice"], &real[0]["show"]["made"]), (&json!("count"), &roll["dice"]));
}

#[test]
fn a_count_is_not_enough_where_a_six_is_special() {
    let seating = json!({ "opponent": "screen", "real_dice": true });
    let archers = ("a", "Orcs", "5 models, bow, poisoned attacks", [36.0, 10.0]);
    let battle = Battle::of("8th", seating, &[archers, ("b", "Men", "5 models", [36.0, 20.0])]);
    battle.go_to("shooting");
    let now = battle.give(&["Orcs shoot Men"]);
    assert_eq!(now["roll"]["can_be_counted"], false);
    let count = json!({ "id": battle.id, "version": now["version"], "fall": { "successes": 2 } });
    assert_eq!(battle.server.ask("games/roll", count).0, 400);
}

#[test]
fn a_stone_thrower_asks_for_the_scatter_and_artillery_dice_and_lands_where_they_say() {
    let seating = json!({ "opponent": "screen", "real_dice": true });
    let machine = ("a", "Lobber", "stone thrower, 3 crew, machine (T7)", [36.0, 5.0]);
    let battle = Battle::of("8th", seating, &[machine, ("b", "Men", "20 models", [36.0, 30.0])]);
    battle.go_to("shooting");
    assert_eq!(battle.give(&["Lobber shoot Men at 36, 31"])["roll"]["kinds"], json!(["scatter", "artillery"]));
    // An arrow and a 10, and then the arrow points to the right.
    assert_eq!(battle.roll(json!({ "faces": [1, 5] }))["roll"]["kinds"][0], "direction");
    let now = battle.roll(json!({ "bearing": 90 }));
    let landing = list(&now["beats"]).iter().find(|beat| beat["show"]["kind"] == "landing").unwrap();
    assert_eq!((&landing["show"]["spot"], &landing["show"]["radius"]), (&json!([46.0, 31.0]), &json!(1.5)));
}

#[test]
fn a_concession_ends_the_game_and_its_file_verifies() {
    let battle = Battle::at_one_screen("8th", &[ORCS, ("b", "Men", "5 models", [36.0, 15.0])]);
    battle.give(&["Orcs charge Men"]);
    battle.ask("games/concede", json!({ "side": "a" }));
    let now = battle.now();
    assert_eq!((&now["winner"], &now["pending"]), (&json!("b"), &Value::Null));
    assert_eq!(now["standing"], "Orange won: Blue conceded");
    let text = battle.ask("games/export", json!({}))["text"].take();
    let record = rankfile::game::Record::read(&rankfile::Source::new("game.json", text.as_str().unwrap())).unwrap();
    assert_eq!(record.verify().unwrap(), None);
}

#[test]
fn the_beats_of_a_battle_lead_to_its_end_and_its_account_adds_up() {
    let shell = Shell::new();
    let server = Served::start(shell.0.path(), &[]);
    let battles = [
        ("bonepile", "border-guard", "ash-horde"),
        ("8th", "deep-wood", "iron-covenant"),
        ("4th", "river-league", "fen-tribes"),
        ("battlesystem", "free-companies", "goblin-host"),
    ];
    for (rules, a, b) in battles {
        shell.json(&["battle", a, b, "--rules", rules, "--seed", "3", "--save", "game.json"]);
        let file = json!({ "name": "game.json", "text": shell.read("game.json") });
        let id = server.ok("games/import", json!({ "file": file, "seating": { "opponent": "screen" } }))["id"].take();
        let (now, state) = (server.ok("games/follow", json!({ "id": id })), server.view(&id)["state"].take());
        let pieces: Vec<&Value> = list(&now["beats"]).iter().flat_map(|beat| list(&beat["pieces"])).collect();
        for (number, unit) in list(&state["units"]).iter().enumerate() {
            let last = pieces.iter().rfind(|piece| piece["unit"] == number).unwrap();
            assert_eq!((&last["wounds"], &last["status"]), (&unit["wounds"], &unit["status"]), "{rules}: {unit}");
        }
        for (place, side) in ["a", "b"].into_iter().enumerate() {
            let awards = list(&now["account"]["awards"]).iter().filter(|award| award["side"] == side);
            let sum: f64 = awards.map(|award| award["points"].as_f64().unwrap()).sum();
            assert!((sum - state["victory_points"][place].as_f64().unwrap()).abs() < 1e-6, "{rules}");
        }
        assert!(list(&now["account"]["units"]).iter().any(|unit| unit["wounds_caused"] != 0), "{rules}");
    }
}

#[test]
fn a_review_sets_the_computers_orders_beside_the_players() {
    let strong = ("a", "Ogres", "40 models, 10 wide, great weapon, full plate, 400 points", [36.0, 20.0]);
    let battle = Battle::at_one_screen("8th", &[strong, ("b", "Men", "5 models, 200 points", [36.0, 25.0])]);
    battle.give(&["end charges", "end movement"]);
    let judgement = battle.ask("games/judge", json!({}))["judgement"].take();
    assert_eq!(
        (&judgement["turn"], &judgement["side"], &judgement["entries"]),
        (&json!(1), &json!("a"), &json!([1, 3]))
    );
    assert_eq!(judgement["advice"][0]["order"], "Ogres charge Men");
    assert!(judgement["as_advised"].as_f64().unwrap() > 0.9);
    assert!(battle.ask("games/judge", json!({ "entry": 3 }))["judgement"].is_null());
}
