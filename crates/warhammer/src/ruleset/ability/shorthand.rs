//! Fields and charts that are short for triggers and actions.

use crate::ruleset::Armed;
use std::sync::Arc;

use rankfile_kernel::board::Temper;
use serde::de::DeserializeOwned;
use toml::Value;

use super::{Action, Row, SourcedTrigger, Trigger};
use crate::ruleset::{Condition, Effect, Keyword, Miscast, SourcedEffect};

fn read<T: DeserializeOwned>(text: &str) -> T {
    let value = text.parse::<Value>().and_then(Value::try_into);
    value.unwrap_or_else(|error| unreachable!("the tests read each of these: {error}"))
}

/// What `ploughs` and `tempted_within` stand for.
pub(super) fn triggers_in(source: &SourcedEffect) -> Vec<SourcedTrigger> {
    let effect = &source.effect;
    let ploughs = effect.ploughs.map(|hits| {
        format!(r#"run = [{{ do = "move", way = "random", through = true, met = [{{ do = "hits", number = "{hits}", own = true }}] }}]"#)
    });
    let tempted = effect.tempted_within.map(|inches| {
        let test =
            r#"{ do = "test", on = "unit", name = "obedience", fail = [{ do = "move", on = "unit", way = "enemy" }] }"#;
        format!("choose = {{ enemies = {inches}, seen = true }}, run = [{test}]")
    });
    let trigger = |fields: String| {
        let mut trigger: Trigger = read(&format!(r#"{{ at = "compulsory-moves", {fields} }}"#));
        (trigger.when, trigger.unless) = (effect.when, effect.unless.clone());
        let kindred = effect.kindred.map(crate::ruleset::Trait::Kindred);
        trigger
            .choose
            .iter_mut()
            .for_each(|choose| choose.is = effect.against.iter().cloned().chain(kindred.clone()).collect());
        for action in trigger.run.iter_mut().flat_map(Action::branches_mut).flatten() {
            if let Action::Hits(hits) = action {
                hits.armed = Some(Armed::of_an_ability(&source.rule, &source.name, None, vec![], false, false).into());
            }
        }
        SourcedTrigger::new(source.rule.clone(), source.name.clone(), Arc::new(trigger))
    };
    ploughs.into_iter().chain(tempted).map(trigger).collect()
}

/// Takes `aims-low` out of an effect, and returns the one that it stands for.
pub(super) fn effect_in(source: &mut SourcedEffect) -> Option<SourcedEffect> {
    source.effect.grants.extract_if(.., |keyword| *keyword == Keyword::AimsLow).last()?;
    let Effect { when, ref unless, origin, .. } = source.effect;
    let when = when.and(Condition::EnemyDiving, true).and(Condition::Shooting, true);
    let effect =
        Effect { when, unless: unless.clone(), origin, grants: vec![Keyword::CannotShoot], ..Effect::default() };
    Some(SourcedEffect { effect, ..source.clone() })
}

/// What a row of the chart of miscasts does, with its short fields spelt out.
pub(crate) fn miscast_actions(row: &Miscast) -> Vec<Action> {
    let hits = |on: &str| format!(r#"{{ do = "hits", on = {on}, strength = {} }}"#, row.strength.clamp(1, 10));
    let mut actions = vec![];
    actions.extend((row.template > 0).then(|| hits(&format!("{{ template = {} }}", row.template.min(24)))));
    actions.extend(row.touching.then(|| hits(r#""touching""#)));
    actions.extend(row.wizards.then(|| hits(r#""wizards""#)));
    let drains = row.drains.map(|dice| format!(r#"{{ do = "power", lose = "{dice}" }}"#));
    let levels = row.levels.map(|dice| format!(r#"{{ do = "lose-levels", levels = "{dice}" }}"#));
    let rest = drains.into_iter().chain(levels).collect::<Vec<_>>().join(", ");
    actions.push(match row.lost_on {
        0 => rest,
        roll => {
            let lost = format!(r#"{{ up_to = {roll}, name = "swept away", run = [{{ do = "slay" }}] }}"#);
            let table =
                format!(r#"{{ do = "table", rows = [{lost}, {{ up_to = 6, name = "he stays", run = [{rest}] }}] }}"#);
            format!(r#"{{ do = "if", when = ["slain"], then = [{rest}], else = [{table}] }}"#)
        }
    });
    actions.retain(|action| !action.is_empty());
    read::<Vec<Action>>(&format!("[{}]", actions.join(", "))).into_iter().chain(row.run.iter().cloned()).collect()
}

/// What the chart of a monster's reactions stands for, with or without a test that spares it the roll.
pub(crate) fn reaction_actions(chart: [Temper; 6], tests_first: bool) -> Vec<Action> {
    let row = |(up_to, to): (u8, Temper)| Row {
        up_to,
        name: Some(format!("{to:?}").to_lowercase()),
        run: vec![Action::Temper { to }],
    };
    let table = vec![Action::Table {
        modified: false,
        dice: rankfile_dice::Dice::d6(1),
        rows: (1..).zip(chart).map(row).collect(),
    }];
    if !tests_first {
        return table;
    }
    let name = Some(crate::ruleset::TestKind::Reaction);
    vec![Action::Test {
        own: false,
        on: None,
        of: Default::default(),
        modifier: 0,
        name,
        pass: vec![Action::Temper { to: Temper::Calm }],
        fail: table,
    }]
}
