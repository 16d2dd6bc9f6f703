//! Special rules, weapons and magic items that an army defines for itself.

use serde_json::Value;

use crate::kit::*;

fn first_round(a: &str, b: &str, field: &str) -> Value {
    Shell::new().json(&["odds", a, b, "--rules", "8th"])["first_round"][field].clone()
}

#[test]
fn the_example_armies_own_rules_change_the_odds() {
    let target = line("Target", "A0, 30 models, 10 wide, heavy armour");
    let wounds = |unit: &str| 1.0 - first_round(unit, &target, "b_losses")[0].as_f64().unwrap();
    // Each model hits on 3+. Of three, the champion has two attacks; with two hand weapons they have seven in all.
    let any_of = |attacks, chance: f64| 1.0 - (1.0 - 4.0 / 6.0 * chance).powi(attacks);
    near(wounds("deep-wood#Thorn Wardens, 3 models"), any_of(4, 7.0 / 12.0 * 4.0 / 6.0));
    near(wounds("deep-wood#Antlered Guard, 3 models"), any_of(7, 4.0 / 6.0 * 5.0 / 6.0));
    near(wounds("iron-covenant#Breakers, 3 models"), any_of(4, 5.0 / 6.0));

    // Standard and banner make 2 against 3 ranks, so they lose by 1 and test on 7. The lowest two of three dice come to
    // 8 or more in 42 throws of 216.
    let breaks = first_round("iron-covenant#Oathsworn, 5 models, A0", &line("Foe", "A0, 20 models"), "a_breaks");
    near(breaks.as_f64().unwrap(), 42.0 / 216.0);
}

#[test]
fn they_work_in_a_battle_and_travel_with_the_saved_game() {
    let shell = Shell::new();
    let fight = format!(
        "orders = ['end turn']\n[[units]]\nside = 'a'\nunit = 'army.toml#Sworn'\nat = [9, 9]\n[[units]]\nside = 'b'\nunit = '{}'\nat = [9, 9]",
        line("Foe", "A0, 20 models")
    );
    let army = "name = 'Our Lot'\nunits = ['iron-covenant#Oathsworn, 5 models, A0, grit', 'Sworn, 5 models, M4 WS3 S3 T3 W1 I3 A0 Ld2, standard, flag, grit']\n\
                [items.flag]\nbanner = true\neffects = [{ combat_result = 1 }]\n[special.grit]\neffects = [{ leadership_dice = -1, grants = ['rerolls-leadership'] }]";
    shell.write("army.toml", army).write("p.toml", fight).json(&[
        "play",
        "p.toml",
        "--seed",
        "1",
        "--save",
        "game.json",
    ]);
    let elsewhere = Shell::new();
    let told = elsewhere.write("game.json", shell.read("game.json")).run(&["replay", "game.json", "--verify"]);
    for words in ["standard +1, flag +1", "on the highest 2 of 3D6", "re-roll the test", "Verified"] {
        assert!(told.out.contains(words), "no `{words}` in {}{}", told.out, told.err);
    }
    assert!(shell.run(&["odds", "army.toml#Sworn", "army.toml#Oathsworn"]).out.contains("[our-lot.item.flag]"));
    // They belong to that army alone.
    shell.assert_bad(&["odds", "army.toml#Sworn", &line("Foe", "grit")], &["`grit` is not"]);
}

#[test]
fn a_fault_in_one_is_pointed_at() {
    let shell = Shell::new();
    let army = |clauses, rule| {
        shell.write(
            "army.toml",
            format!("units = ['{}']\n[items.flag]\nbanner = true\neffects = [{rule}]", line("Men", clauses)),
        )
    };
    army("standard", "{ combat_reslt = 1 }")
        .assert_bad(&["units", "army.toml"], &["line 4", "did you mean `combat_result`"]);
    army("standard", "{ ward = 1 }").assert_bad(&["units", "army.toml"], &["line 4", "2+ to 6+"]);
    army("standard", "{ when = ['first-rond'] }").assert_bad(&["units", "army.toml"], &["line 4", "`first-round`"]);
    army("flag", "{ S = 1 }").assert_bad(&["units", "army.toml"], &["line 1", "add `standard`"]);
}
