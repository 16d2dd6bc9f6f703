//! What a spell does to one target, once it has got through: the losses that it causes, and what it gains in a fight.

use std::sync::Arc;

use rankfile_dice::{Cup, Generator};
use rankfile_kernel::{
    Problem, Side,
    board::{Scenario, UnitId},
    ruleset::{Kind, Rule, Spell},
    words::name_key,
};
use rankfile_odds::{
    Aftermath, Budget, Method, Question, Z_95,
    approach::{Step, warhammer::ways},
    magic,
};
use rankfile_rules::{Army, Game, Setup};
use rankfile_table::{Degrees, Point, Pose};
use rankfile_warhammer::{
    combat::{Matchup, SideState},
    ruleset::{Keyword, Ruleset},
    unit::{CombinedUnit, Unit},
};
use serde::Serialize;

use super::{QueryContext, approach::Laid};

const CASTS: u32 = 40_000;
/// The inches between the caster and the front of his target.
const RANGE: f64 = 8.0;
const CASTER: &str = "Caster, M4 WS3 BS3 S3 T3 W2 I3 A1 Ld8";

/// The wounds that the target loses to one spell that works.
#[derive(Serialize)]
pub struct Losses {
    /// The chance of each number, from none.
    pub chances: Vec<f64>,
    pub mean: f64,
    /// They are sampled from so many casts, and the mean is within `error` 95 times in 100.
    pub trials: u32,
    pub error: f64,
}

/// The chance that the caster's side wins a fight.
#[derive(Serialize)]
pub struct Gain {
    pub without: f64,
    pub with: f64,
    pub is_exact: bool,
}

pub struct SpellEffect {
    pub target: String,
    /// Its casting value on this target.
    pub value: u8,
    pub losses: Option<Losses>,
    pub gain: Option<Gain>,
    pub assumed: Vec<String>,
    pub ignored: Vec<String>,
}

/// The two units face each other in the middle of a bare table. A spell for a friend has the caster beside it instead.
fn game(context: &QueryContext, is_for_friends: bool, caster: Arc<Unit>, target: Arc<Unit>) -> Result<Game, Problem> {
    let scenario = Scenario::default();
    let middle = scenario.table / 2.0;
    let poses = vec![
        Pose { at: middle - Point::new(0.0, RANGE), facing: Degrees(0.0) },
        Pose { at: middle, facing: Degrees(180.0) },
    ];
    let units =
        if is_for_friends { [vec![caster.clone(), target], vec![caster]] } else { [vec![caster], vec![target]] };
    let far = is_for_friends.then_some(Pose { at: Point::new(2.0, 2.0), facing: Degrees(0.0) });
    let armies = units.map(|units| Army::new("Army", units.into_iter().map(Into::into).collect()));
    let setup = Setup::position(context.rules.clone(), armies, scenario, poses.into_iter().chain(far).collect())
        .map_err(|misplaced| misplaced.problem)?;
    Ok(Game::start(setup, Cup::new(context.seed)).0)
}

fn losses(game: &Game, cast: impl Fn(Cup) -> rankfile_kernel::board::Board, seed: u64) -> Option<Losses> {
    let wounds = |board: &rankfile_kernel::board::Board| {
        game.setup().ids_of(Side::B).map(|unit| usize::from(board[unit].wounds)).sum::<usize>()
    };
    let before = wounds(game.board());
    let mut counts = vec![0u32; before + 1];
    for trial in 0..CASTS {
        counts[before.saturating_sub(wounds(&cast(Cup::new(Generator::seed_of_part(seed, trial.into())))))] += 1;
    }
    counts.truncate(counts.iter().rposition(|&count| count > 0)? + 1);
    let chances: Vec<f64> = counts.iter().map(|&count| f64::from(count) / f64::from(CASTS)).collect();
    let moment =
        |power| chances.iter().zip(0..).map(|(chance, lost)| chance * f64::from(lost).powi(power)).sum::<f64>();
    let (mean, error) = (moment(1), Z_95 * ((moment(2) - moment(1).powi(2)).max(0.0) / f64::from(CASTS)).sqrt());
    Some(Losses { chances, mean, trials: CASTS, error })
}

fn gain(rules: &Ruleset, spell: &Spell, [target, enemy]: [&Unit; 2], seed: u64) -> (Gain, Vec<String>) {
    let wins = |target: &Unit| {
        let matchup = Matchup::new(rules, [target, enemy]);
        let odds = rankfile_odds::answer(&matchup, &Question { seed, ..Question::new(None, Budget::QUICK) }, &());
        (
            if spell.kind.is_for_friends() { odds.end.a_wins } else { odds.end.b_wins },
            matches!(odds.method, Method::Exact { .. }),
            matchup.assumed(),
        )
    };
    let (without, with) = (wins(target), wins(&target.under(&[spell])));
    (Gain { without: without.0, with: with.0, is_exact: without.1 && with.1 }, with.2)
}

/// The rules that a spell is looked up in. The book's name may be spelt as on a unit's line.
pub fn rules_with(
    rules: &Arc<rankfile_rules::Ruleset>,
    book: Option<&str>,
) -> Result<Arc<rankfile_rules::Ruleset>, Problem> {
    let book = book.map(|book| rankfile_armies::book_meant(book, rules));
    Ok(rules.for_a_unit(book.as_deref(), &[])?.unwrap_or_else(|| rules.clone()))
}

/// `enemy` is the unit that the target fights, for an augment or a hex.
pub fn effect(
    context: &QueryContext,
    spell: &Spell,
    book: Option<&str>,
    level: u8,
    target: &str,
    enemy: Option<&str>,
) -> Result<SpellEffect, Problem> {
    let with_book = rules_with(&context.rules, book)?;
    let rules =
        context.rules.warhammer().ok_or_else(|| Problem::new("`--target` needs one of the Warhammer rulesets"))?;
    match (spell.kind, enemy) {
        (Kind::Move | Kind::Marker, _) => {
            return Err(Problem::new(format!("what {} does depends on the table", spell.name))
                .with_help("try it in a position, with `rankfile play`"));
        }
        (Kind::Augment, None) => {
            return Err(Problem::new(format!("the gain from {} is measured in a fight", spell.name))
                .with_help("name the unit that the target fights, with `--enemy`"));
        }
        (kind, Some(_)) if !kind.lasts() => {
            return Err(Problem::new(format!("{} does not last, so it has no part in a fight", spell.name))
                .with_help("leave out `--enemy`"));
        }
        _ => {}
    }
    let book = book.map_or(String::new(), |book| format!(", book ({book})"));
    let plain = with_book.spells().iter().find(|plain| plain.id == spell.id).map_or(&spell.name, |plain| &plain.name);
    let [unit, caster] = context.warhammer_units([
        target.into(),
        format!("{CASTER}, level {} wizard, spells ({plain}){book}", level.clamp(1, 5)),
    ])?;
    let game = game(context, spell.kind.is_for_friends(), caster, unit.clone())?;
    let setup = game.setup();
    let id = setup
        .spell_ids()
        .find(|&id| setup.spell(id).name == spell.name)
        .unwrap_or(rankfile_kernel::ruleset::SpellId(0));
    let character =
        unit.guests().iter().position(|guest| guest.1.is(Keyword::Character)).filter(|_| !spell.is_shared());
    let on = UnitId(1 + character.map_or(0, |place| place as u16 + 1));
    let cast = |cup| game.after_a_spell(UnitId(0), id, on, cup);
    let losses = (!spell.kind.is_for_friends())
        .then(|| losses(&game, cast, context.seed))
        .flatten()
        .filter(|losses| losses.mean > 0.0 || !spell.kind.lasts());
    if losses.is_none() && enemy.is_none() {
        return Err(Problem::new(format!("{} causes no losses, so its gain is measured in a fight", spell.name))
            .with_help("name the unit that the target fights, with `--enemy`"));
    }
    let combined = unit.combined_unit(UnitId(0));
    let (mut assumed, mut ignored) = (combined.assumed(), combined.ignored());
    ignored.extend(spell.not_applied.as_ref().map(|what| format!("{}: {what}", spell.name)));
    assumed.extend(losses.is_some().then(|| {
        format!(
            "The caster has Leadership 8 and no items. He stands alone, {RANGE} inches in front of {}, on open ground.",
            setup.name(on)
        )
    }));
    let mut measured = None;
    if let Some(enemy) = enemy {
        let [_, enemy] = context.warhammer_units([target.into(), enemy.into()])?;
        let (gain, notes) = gain(rules, spell, [&unit, &enemy], context.seed);
        assumed.push("The two fight front to front, with no charge, and the spell lasts for the whole fight.".into());
        assumed.extend(notes.into_iter().filter(|note| !assumed.contains(note)).collect::<Vec<_>>());
        ignored.extend(enemy.combined_unit(UnitId(0)).ignored());
        measured = Some(gain);
    }
    let value = game.casting_terms(UnitId(0), id, on).needs;
    Ok(SpellEffect { target: setup.name(on).into(), value, losses, gain: measured, assumed, ignored })
}

/// One try at a spell, on the way into a fight.
#[derive(Clone)]
pub struct Attempt {
    pub spell: String,
    /// The dice or cards that are spent to cast it, and to dispel it.
    pub dice: u8,
    pub against: u8,
    /// The level of the wizard who dispels, if it is not that of the best in the target.
    pub dispeller: Option<u8>,
}

impl Attempt {
    /// `units` are the one that has the wizard, and the target. If the first is the `target` side's enemy, the wizard
    /// casts only while he lives.
    pub(super) fn step<'a>(
        &self,
        matchup: &'a Matchup,
        units: [Arc<Unit>; 2],
        target: Side,
        is_by_the_enemy: bool,
        context: &QueryContext,
        laid: &mut Laid<SideState>,
    ) -> Result<Step<'a, SideState>, Problem> {
        let game = game(context, false, units[0].clone(), units[1].clone())?;
        let setup = game.setup().clone();
        let is_it = |&id: &_| {
            [&setup.spell(id).name]
                .into_iter()
                .chain(&setup.spell(id).also)
                .any(|name| name_key(name) == name_key(&self.spell))
        };
        let wizard = setup.ids_of(Side::A).filter(|&unit| setup.troops(unit).caster().level.is_some());
        let knows = |&unit: &UnitId| game.spells_left(unit).iter().any(is_it);
        let known = setup
            .ids_of(Side::A)
            .find(knows)
            .or(wizard.max_by_key(|&unit| game.level(unit)))
            .zip(setup.spell_ids().find(is_it));
        let (caster, id) = known.ok_or_else(|| {
            let help = format!(
                "give his line `level 2 wizard, spells ({})`, or name another caster after a colon",
                self.spell
            );
            Problem::new(format!("nobody in {} knows a spell `{}`", units[0].name(), self.spell)).with_help(help)
        })?;
        let spell = setup.spell(id);
        if spell.kind.lasts() || matches!(spell.kind, Kind::Move | Kind::Marker) {
            let problem = Problem::new(format!("{} is not a spell that only causes losses", spell.name));
            return Err(problem.with_help("--a-spell and --b-spell put a unit under an augment or a hex"));
        }
        let on = setup.ids_of(Side::B).next().unwrap_or(UnitId(1));
        let (terms, system) = (game.casting_terms(caster, id, on), context.rules.mechanics().magic);
        let dispeller = self.dispeller.or(setup.ids_of(Side::B).filter_map(|unit| game.level(unit)).max()).unwrap_or(0);
        let (value, level, most) = match system.dice() {
            Some(dice) => (
                terms.needs.saturating_add(terms.bonus.min(0).unsigned_abs()),
                terms.bonus.max(0) as u8,
                dice.max_per_spell.min(24),
            ),
            None => (spell.power, game.level(caster).unwrap_or(0), 24),
        };
        if !(1..=most).contains(&self.dice) {
            let spent = if system.dice().is_some() { "dice" } else { "cards" };
            return Err(Problem::new(format!("a spell is cast with from 1 to {most} {spent}")));
        }
        let odds = magic::cast(&context.rules, value, [level, dispeller], self.dice + terms.free_dice);
        let too_many = || Problem::new(format!("a spell is dispelled with at most {}", odds.dispelled.len() - 1));
        let works = odds.casts - odds.dispelled.get(usize::from(self.against)).ok_or_else(too_many)?;
        laid.assumed.push(format!(
            "{} is cast from {RANGE} inches in front, and gets through {}. A miscast does no harm, and no leader helps against its panic.",
            spell.name,
            rankfile_view::percent(works)
        ));
        laid.ignored.extend(terms.rolled_bonus.map(|dice| format!("{}: {dice} to cast", setup.name(caster))));
        laid.ignored.extend(spell.not_applied.as_ref().map(|what| format!("{}: {what}", spell.name)));
        laid.used.extend([spell.id.clone(), context.rules.id(Rule::Casting)]);
        let text = self.text(setup.name(caster), &spell.name, if system.cards().is_some() { "card" } else { "die" });
        let member = units[0].combined_unit(UnitId(0)).member(rankfile_kernel::board::Figure::whole(caster));
        let cast = move |sides: &[SideState; 2], generator: &mut Generator| {
            let [own, before] = [target.other(), target].map(|side| sides[side].fighters[0].wounds_left);
            let is_dead =
                |member| !CombinedUnit { wounds_left: own, ..matchup.units[target.other()].clone() }.is_alive(member);
            let mut after = Aftermath { wounds_left: before, chance: 1.0, panics: 0.0 };
            if generator.fraction() < works && !(is_by_the_enemy && member.is_some_and(is_dead)) {
                let unit = units[1].combined_unit(on);
                let board =
                    game.changed(unit.changes_to(before)).after_a_spell(caster, id, on, Cup::new(generator.bits()));
                after.wounds_left = CombinedUnit { wounds_left: before, ..unit.clone() }.wounds_on(&board);
                after.panics = unit.bodies().any(|body| board[board.host_of(body.id)].is_fleeing()).into();
            }
            ways(matchup, sides, target, after).into()
        };
        Ok(Step { text, is_sampled: true, ways: Box::new(cast) })
    }
}
