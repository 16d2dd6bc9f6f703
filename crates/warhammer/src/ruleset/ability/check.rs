//! Refusing an ability that cannot work, at its line. A saved game is not checked, so that it always opens.

use std::collections::BTreeMap;

use rankfile_kernel::{
    Problem, Source,
    board::Until,
    ruleset::{Hook, Kind},
};
use serde::Deserialize;
use toml::Spanned;

use super::{
    Action, Count, Selector, Tested, Trigger, Way,
    check_effect::{Verdict, check_conditions, check_they_are_known, refuse_if},
    context,
};
use crate::ruleset::{Condition, Effect, Parameter, Ruleset};

/// Whatever a table of a file says of abilities.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    /// Of a spell. On an item the word means something else.
    kind: Option<toml::Value>,
    takes: Option<Parameter>,
    effects: Vec<Spanned<Effect>>,
    triggers: Vec<Spanned<Trigger>>,
    run: Vec<Spanned<Action>>,
    missile: Option<Box<Entry>>,
    versions: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Charts {
    miscasts: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    weapons: BTreeMap<String, Entry>,
    armour: BTreeMap<String, Entry>,
    special: BTreeMap<String, Entry>,
    items: BTreeMap<String, Entry>,
    lores: BTreeMap<String, Entry>,
    keywords: BTreeMap<String, Entry>,
    troops: BTreeMap<String, Entry>,
    spells: BTreeMap<String, Entry>,
    misfires: BTreeMap<String, Entry>,
    charts: Charts,
}

/// What sets some actions off, and so what they can refer to.
#[derive(Clone, Copy, Default)]
struct Moment {
    at: Option<Hook>,
    has_a_target: bool,
    /// They belong to a spell, to one that lasts, or to its marker.
    is_of_a_spell: bool,
    lasts: bool,
    has_a_marker: bool,
    /// They belong to a trigger that was itself applied.
    is_applied: bool,
    is_a_misfire: bool,
    /// They follow a Leadership test.
    has_passed: bool,
}

impl Ruleset {
    /// Checks every ability of a file that these rules have read, whatever else the file holds.
    pub(crate) fn check_abilities_in(&self, source: &Source) -> Result<(), Problem> {
        let file: File = source.toml()?;
        let check = |entries: &mut dyn Iterator<Item = &Entry>, moment: Moment| {
            for entry in entries {
                self.check_entry(entry, moment, source)?;
            }
            Ok::<(), Problem>(())
        };
        let items =
            [&file.weapons, &file.armour, &file.special, &file.items, &file.lores, &file.keywords, &file.troops];
        if let Some(action) = items.iter().flat_map(|table| table.values()).find_map(|entry| entry.run.first()) {
            return Err(Problem::new("only a spell or a misfire has `run` of its own")
                .with_help("put the actions in a trigger")
                .at(source, action.span()));
        }
        check(&mut items.into_iter().flat_map(BTreeMap::values), Moment::default())?;
        check(&mut file.misfires.values(), Moment { is_a_misfire: true, ..Moment::default() })?;
        check(&mut file.charts.miscasts.iter(), Moment::default())?;
        for spell in file.spells.values() {
            for version in [spell].into_iter().chain(&spell.versions) {
                let kind = version.kind.clone().or(spell.kind.clone());
                let kind = kind.and_then(|kind| kind.try_into().ok()).unwrap_or(Kind::Damage);
                let moment = Moment {
                    has_a_target: true,
                    is_of_a_spell: true,
                    lasts: kind.lasts(),
                    has_a_marker: kind == Kind::Marker,
                    ..Moment::default()
                };
                self.check_entry(version, moment, source)?;
            }
        }
        Ok(())
    }

    fn check_entry(&self, entry: &Entry, moment: Moment, source: &Source) -> Result<(), Problem> {
        let at = |span| {
            move |why: String| {
                Problem::new(why)
                    .with_help("docs/ability-reference.md lists what each roll and each moment knows")
                    .at(source, span)
            }
        };
        let are_of_hits = moment.is_of_a_spell && !moment.lasts;
        for (place, effect) in entry.effects.iter().enumerate() {
            let mut own = effect.get_ref().clone();
            own.when = own.when.and(Condition::Casting, are_of_hits);
            // The value in brackets is a part of the first effect.
            _ = entry
                .takes
                .filter(|_| place == 0)
                .map(|parameter| parameter.set(&mut own, Some(rankfile_dice::Dice::fixed(4))));
            self.check_effect(&own, moment.is_of_a_spell).map_err(at(effect.span()))?;
        }
        for effect in entry.missile.iter().flat_map(|missile| &missile.effects) {
            let own = Effect { when: effect.get_ref().when.and(Condition::Shooting, true), ..effect.get_ref().clone() };
            self.check_effect(&own, false).map_err(at(effect.span()))?;
        }
        let lasting = Moment { has_a_target: false, is_applied: moment.is_of_a_spell, ..moment };
        entry
            .triggers
            .iter()
            .try_for_each(|trigger| self.check_trigger(trigger.get_ref(), lasting).map_err(at(trigger.span())))?;
        entry.run.iter().try_for_each(|action| self.check_action(action.get_ref(), moment).map_err(at(action.span())))
    }

    fn check_trigger(&self, trigger: &Trigger, moment: Moment) -> Verdict {
        let at = trigger.at;
        let name = at.name();
        check_conditions(trigger.when, &trigger.unless)?;
        check_they_are_known(trigger.when, &trigger.unless, context::known_at(at), &format!("the moment `{name}`"))?;
        self.check_traits(&trigger.against)?;
        refuse_if(trigger.run.is_empty(), "this trigger runs nothing")?;
        refuse_if(
            !trigger.against.is_empty() && !context::has_an_enemy(at),
            format!("there is no enemy at `{name}` for `against` to ask about"),
        )?;
        refuse_if(
            trigger.optional && !at.allows_a_choice(),
            format!("the game cannot stop to ask at `{name}`, so this cannot be optional"),
        )?;
        refuse_if(
            trigger.optional && moment.is_applied,
            "a trigger that a spell or an action gives cannot be optional",
        )?;
        refuse_if(
            !trigger.optional && at.answers_magic() && at != Hook::EnemySpell,
            format!("a trigger at `{name}` needs `optional = true`"),
        )?;
        refuse_if(
            moment.is_applied && at == Hook::StartOfBattle,
            "the battle has started by the time that this is given",
        )?;
        refuse_if(
            moment.has_a_marker
                && !matches!(
                    at,
                    Hook::StartOfMagic
                        | Hook::StartOfAnyMagic
                        | Hook::EndOfMagic
                        | Hook::StartOfTurn
                        | Hook::StartOfAnyTurn
                        | Hook::EndOfTurn
                ),
            "a marker acts only as a turn or a magic phase starts or ends",
        )?;
        if let Some(choose) = &trigger.choose {
            refuse_if(
                choose.friends.is_some() == choose.enemies.is_some(),
                "`choose` needs either `friends` or `enemies`, in inches",
            )?;
            refuse_if(
                at.is_of_a_blow() || matches!(at, Hook::StartOfRound | Hook::EndOfRound) && !trigger.optional,
                "nothing can be chosen in the middle of a round",
            )?;
            check_they_are_known(choose.when, &[], context::known_at(Hook::Moved), "`choose`")?;
            self.check_traits(&choose.is)?;
        }
        let has_a_target =
            trigger.choose.is_some() || matches!(at, Hook::Cast | Hook::EnemySpell | Hook::AfterEnemySpell);
        trigger
            .run
            .iter()
            .try_for_each(|action| self.check_action(action, Moment { at: Some(at), has_a_target, ..moment }))
    }

    fn check_action(&self, action: &Action, moment: Moment) -> Verdict {
        let is_at = |hooks: &[Hook]| moment.at.is_some_and(|at| hooks.contains(&at));
        let needs = |is_met: bool, what: &str, place: &str| refuse_if(!is_met, format!("`{what}` can only be {place}"));
        let is_a_score = |score: &u8| refuse_if(!(1..=6).contains(score), "a score on a D6 runs from 1 to 6");
        let answers_a_spell = is_at(&[Hook::EnemySpell]);
        let is_a_cast = moment.is_of_a_spell && moment.at.is_none() || is_at(&[Hook::Cast]);
        let check_count = |count: Count| match count {
            Count::Model
            | Count::Rank
            | Count::Level
            | Count::WoundLeft
            | Count::WoundLost
            | Count::Turn
            | Count::OwnModel
            | Count::OwnFive => Ok(()),
            Count::Wound | Count::LoreWizards(_) => {
                needs(is_a_cast, "wound` or `lore-wizards", "counted as a spell works")
            }
            Count::CastingDie => needs(
                is_a_cast || is_at(&[Hook::EnemySpell, Hook::AfterEnemySpell]),
                "casting-die",
                "counted as a spell is cast",
            ),
            Count::Counter => needs(moment.has_a_marker, "counter", "counted for a marker"),
        };
        match action.on() {
            Some(Selector::Target) => {
                needs(moment.has_a_target, "target", "named where a spell, `choose` or a test gives one")?
            }
            Some(Selector::Enemy) => needs(
                moment.at.is_some_and(|at| context::has_an_enemy(at) && at != Hook::Cast),
                "enemy",
                "named in a round, or in answer to a wizard",
            )?,
            Some(Selector::Touching | Selector::Template(_)) => {
                needs(matches!(action, Action::Hits(_)), "touching` or `template", "the target of hits")?
            }
            _ => {}
        }
        match action {
            Action::Test { of, name, pass, fail, .. } => {
                refuse_if(pass.is_empty() && fail.is_empty(), "nothing follows from this test")?;
                refuse_if(name.is_some() && *of != Tested::default(), "only a Leadership test has a `name`")?;
            }
            Action::Table { dice, rows, .. } => {
                let least = dice.weigh().iter().find(|total| total.1 > 0.0).map_or(0, |total| total.0);
                let is_sound = rows.is_sorted_by(|one, next| one.up_to < next.up_to)
                    && rows.first().is_some_and(|row| usize::from(row.up_to) >= least)
                    && rows.iter().rev().skip(1).all(|row| u32::from(row.up_to) < dice.largest());
                refuse_if(
                    !is_sound,
                    format!("each row's `up_to` must be above the last, and {dice} must be able to give each row"),
                )?;
            }
            Action::Chance { needs, .. } | Action::Chain { needs, .. } => is_a_score(needs)?,
            Action::If { is, when, unless, .. } => {
                check_conditions(*when, unless).and(self.check_traits(is))?;
                check_they_are_known(
                    *when,
                    unless,
                    context::known_at(moment.at.unwrap_or(Hook::Moved)).union(context::known_at(Hook::Moved)),
                    "this moment",
                )?;
            }
            Action::EndSpells { anywhere_on, .. } => anywhere_on.iter().try_for_each(is_a_score)?,
            Action::Summon(summon) => self.check_traits(&summon.is)?,
            Action::Repeat { per, .. } => check_count(*per)?,
            Action::Hits(hits) => {
                [hits.per, hits.more_hits, hits.more_strength].into_iter().flatten().try_for_each(check_count)?;
                refuse_if(
                    hits.strength.is_some_and(|strength| !(1..=10).contains(&strength)),
                    "a Strength runs from 1 to 10",
                )?;
                refuse_if(
                    action.on().is_none() && !moment.has_a_target && moment.at.is_some_and(context::has_an_enemy),
                    r#"say whom these hits strike, as in `on = "enemy"`, `"in-contact"` or `"bearer"`"#,
                )?;
                needs(!hits.again || is_a_cast, "again", "used as a spell works")?;
                let can_wound = hits.strength.is_some()
                    || hits.own
                    || hits.again
                    || hits.effects.iter().any(|effect| effect.wounds_on.is_some());
                refuse_if(
                    !can_wound && !moment.is_of_a_spell,
                    "hits need a `strength`, `own = true`, or an effect with `wounds_on`",
                )?;
                let of_hits =
                    |effect: &Effect| Effect { when: effect.when.and(Condition::Casting, true), ..effect.clone() };
                hits.effects.iter().try_for_each(|effect| self.check_effect(&of_hits(effect), true))?;
            }
            Action::Apply(apply) => {
                apply.per.into_iter().try_for_each(check_count)?;
                let until = apply.until.unwrap_or(Until::SpellEnds);
                refuse_if(until == Until::OutOfReach, "for an aura, give an effect `on = { friends = 6 }`")?;
                refuse_if(
                    until == Until::SpellEnds && !(moment.lasts && moment.at.is_none()),
                    r#"it needs to say how long it lasts, as in `until = "end-of-turn"`"#,
                )?;
                refuse_if(
                    apply.effects.is_empty()
                        && apply.rules.is_empty()
                        && apply.triggers.is_empty()
                        && until != Until::EndOfMagic
                        && !apply.marks,
                    "this applies nothing",
                )?;
                apply.effects.iter().try_for_each(|effect| {
                    effect
                        .why_it_cannot_be_given()
                        .map_or_else(|| self.check_effect(effect, true), |why| Err(why.into()))
                })?;
                let later = Moment { is_applied: true, ..Moment::default() };
                apply.triggers.iter().try_for_each(|trigger| self.check_trigger(trigger, later))?;
            }
            Action::Attacks { .. } => needs(
                moment.at.is_some_and(Hook::is_of_a_blow),
                "attacks",
                "run at `six-to-hit`, `hit`, `wound`, `kill`, `struck`, `hurt` or `felled`",
            )?,
            Action::Move(step) => refuse_if(
                step.way == Way::Fly
                    && moment.at.is_some_and(|at| !at.allows_a_choice() && at != Hook::StartOfAnyMagic),
                "the game cannot stop here to ask where it flies",
            )?,
            Action::DoubleOne { .. } => {
                needs(moment.has_passed, "double-one", "first among what a Leadership test runs on a pass")?
            }
            Action::Stop {} => needs(is_at(&[Hook::BeforeActing]), "stop", "run at `before-acting`")?,
            Action::Swap {} => needs(moment.has_a_target, "swap", "run with a target")?,
            Action::End {} => needs(moment.is_applied, "end", "run by a trigger that a spell or an action gives")?,
            Action::Count { .. } => needs(moment.has_a_marker, "count", "run for a marker")?,
            Action::AddDice { number } => needs(
                is_at(&[Hook::CastingRoll, Hook::DispelRoll]) && *number <= 6,
                "add-dice",
                "run at `casting-roll` or `dispel-roll`, for up to 6",
            )?,
            Action::Reroll {} => needs(is_at(&[Hook::MiscastRoll]), "reroll", "run at `miscast-roll`")?,
            Action::Dispel {} | Action::Rebound { .. } | Action::Forget { cast: true, .. } => {
                needs(answers_a_spell, "dispel`, `rebound` or `cast", "run at `enemy-spell`")?
            }
            Action::Again {} => needs(moment.is_a_misfire, "again", "the result of a misfire")?,
            _ => {}
        }
        let gives_a_target = action.gives_a_target() || matches!(action, Action::Move(_));
        let within = Moment {
            has_a_target: moment.has_a_target || gives_a_target,
            has_passed: matches!(action, Action::Test { of, pass, .. } if *of == Tested::default() && matches!(pass.first(), Some(Action::DoubleOne { .. }))),
            ..moment
        };
        action.branches().into_iter().flatten().try_for_each(|action| self.check_action(action, within))
    }
}
