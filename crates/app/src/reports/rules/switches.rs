//! What a ruleset's switches do to a rule whose summary does not say.

use rankfile_kernel::ruleset::{Rule, RuleId};
use rankfile_rules::Ruleset;

/// Each switch that turns a whole rule off.
const WHOLE: [(&str, Rule); 7] = [
    ("steadfast", Rule::Steadfast),
    ("fast_march", Rule::FastMarch),
    ("generals_death_panics", Rule::GeneralSlain),
    ("mysterious_terrain", Rule::Mysterious),
    ("last_stand", Rule::LastStand),
    ("characters_make_way", Rule::MakeWay),
    ("wrecks_remain", Rule::Wreck),
];

/// The switches that change a part of each rule.
const PARTS: [(Rule, &[&str]); 33] = [
    (Rule::Musician, &["musician_rerolls_rally", "musicians_break_ties"]),
    (Rule::Champion, &["champion_rerolls", "champions_are_heroes"]),
    (Rule::StrikeOrder, &["stomps_with_last_strikers", "first_strikers_cancel_rerolls"]),
    (Rule::Joining, &["joining_needs_strength"]),
    (Rule::MakeWay, &["make_way_to_any_side", "must_make_way"]),
    (Rule::Challenge, &["champions_challenge", "challenges_in_any_round"]),
    (Rule::SingleCombat, &["impact_hits_skip_challenges"]),
    (Rule::Overkill, &["overkill_ends_at_death"]),
    (Rule::HoldYourGround, &["battle_standard_rerolls_all", "battle_standard_rerolls_panic"]),
    (Rule::BattleStandard, &["battle_standard_last_stand", "battle_standard_lost_in_flight"]),
    (
        Rule::RiddenMonster,
        &["monsters_use_riders_skill", "riders_use_monsters_body", "big_mounts_are_monsters", "mounts_share_rules"],
    ),
    (Rule::Handlers, &["handled_monsters_test_first"]),
    (Rule::ShotCharacters, &["characters_hide_in_any_unit"]),
    (Rule::ShotRiders, &["templates_hit_rider_and_mount"]),
    (Rule::Cover, &["machines_cover_their_crew"]),
    (Rule::ShootingSight, &["units_block_shots"]),
    (Rule::Templates, &["templates_need_half"]),
    (Rule::Scatter, &["stones_aim_at_models"]),
    (Rule::BreakTest, &["double_one_passes"]),
    (Rule::Spacing, &["friends_keep_apart"]),
    (Rule::Pursuit, &["pursuer_must_beat"]),
    (Rule::Downhill, &["high_ground_in_every_round"]),
    (Rule::Panic, &["panic_in_combat"]),
    (Rule::Victory, &["fleeing_units_are_lost", "riders_score_with_mounts", "battle_standard_needs_combat"]),
    (Rule::MagicalMove, &["magical_moves_charge"]),
    (Rule::FirstTurn, &["first_turn_bonus"]),
    (Rule::Turn, &["rolled_turns"]),
    (Rule::DangerousTerrain, &["ground_tests_any_move"]),
    (Rule::Rally, &["rally_percent_is_inclusive"]),
    (Rule::CombatResult, &["killing_blow_scores_profile"]),
    (Rule::Casualties, &["wounds_spill_over", "regenerates_after_blows"]),
    (Rule::ChargeMove, &["arc_ties_are_rolled"]),
    (Rule::ArmourCheck, &["armour_must_beat"]),
];

pub struct Switches {
    own: serde_json::Value,
    /// Those of the built-in ruleset that it comes from, which its summaries were written for.
    stock: serde_json::Value,
}

impl Switches {
    pub fn of(rules: &Ruleset) -> Self {
        let stock = Ruleset::built_in(&rules.recipe().built_in).map(|stock| stock.stated_options());
        Self { own: rules.stated_options(), stock: stock.unwrap_or_default() }
    }

    pub fn is_off(&self, id: &RuleId) -> bool {
        WHOLE.iter().any(|(name, rule)| Some(*rule) == Rule::with_key(id.key()) && self.own[name] == false)
    }

    /// A sentence for each switch that turns it off or changes it.
    pub fn notes(&self, id: &RuleId) -> Vec<String> {
        let parts =
            PARTS.iter().filter(|(rule, _)| Some(*rule) == Rule::with_key(id.key())).flat_map(|(_, names)| *names);
        let changed = parts.filter(|&name| self.own[name] != self.stock[name]).map(|name| {
            let state = if self.own[name] == true { "on" } else { "off" };
            format!("House rules change this: \"{}\" is {state}.", name.replace('_', " "))
        });
        self.is_off(id).then(|| "This rule is switched off.".into()).into_iter().chain(changed).collect()
    }
}
