//! The choices of a magic phase, each with what it does and its chance.

use rankfile_kernel::{
    board::{Question, UnitId},
    fact::{Fact, Purpose},
    field::CastingTerms,
    order::{Choice, Order, Pending},
    ruleset::{MagicSystem, SpellId},
    words::count,
};
use rankfile_odds::magic::reaches;
use rankfile_rules::Game;
use schemars::JsonSchema;
use serde::Serialize;

/// One number of dice or cards.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outlay {
    pub label: String,
    pub order: String,
    /// That it is cast, before any dispel. Or that the dispel works.
    pub chance: f64,
    pub miscast: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SpellTarget {
    pub unit: UnitId,
    /// What it should do there on average, if that can be put in figures.
    pub effect: String,
    pub outlays: Vec<Outlay>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SpellCard {
    pub caster: UnitId,
    pub name: String,
    pub rule: String,
    pub summary: String,
    /// Its kind, its range and what it takes to cast.
    pub terms: String,
    pub targets: Vec<SpellTarget>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Dispeller {
    pub unit: UnitId,
    /// One that is in play, if it is not the one being cast.
    pub spell: Option<String>,
    /// What he must roll.
    pub terms: String,
    pub outlays: Vec<Outlay>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Magic {
    /// What the side has to spend.
    pub pool: String,
    pub spells: Vec<SpellCard>,
    /// The enemy's spell that may be stopped, with its one target.
    pub incoming: Option<SpellCard>,
    pub dispellers: Vec<Dispeller>,
}

fn system(game: &Game) -> MagicSystem {
    game.setup().rules().mechanics().magic
}

fn card(game: &Game, caster: UnitId, id: SpellId, target: UnitId) -> SpellCard {
    let spell = game.setup().spell(id);
    let CastingTerms { needs, bonus, .. } = game.casting_terms(caster, id, target);
    let cost = match system(game) {
        MagicSystem::Dice(_) => format!(", cast on {needs}+ with {bonus:+}"),
        MagicSystem::Cards(_) => format!(", power {}", spell.power),
        MagicSystem::Memory => String::new(),
    };
    let range = if spell.range > 0 { format!(", range {}\"", spell.range) } else { String::new() };
    SpellCard {
        caster,
        name: spell.name.clone(),
        rule: spell.id.to_string(),
        summary: spell.summary.clone(),
        terms: format!("{}{range}{cost}", spell.kind.name()),
        targets: vec![],
    }
}

fn target(game: &Game, caster: UnitId, spell: SpellId, unit: UnitId) -> SpellTarget {
    let wounds = game.forecast(caster, spell, unit).wounds;
    let lost: f64 =
        wounds.iter().filter(|loss| game.setup().side(loss.0) == game.setup().side(unit)).map(|loss| loss.1).sum();
    let effect = match lost {
        0.05.. => format!("roughly {lost:.1} wounds"),
        ..-0.05 => format!("roughly {:.1} wounds healed", -lost),
        _ => String::new(),
    };
    let others = game.setup().spell(spell).hits_all.then_some("and every other in range");
    let effect =
        others.into_iter().chain([effect.as_str()]).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
    SpellTarget { unit, effect, outlays: vec![] }
}

fn label(game: &Game, order: Order, number: u8) -> String {
    match (system(game), order) {
        (MagicSystem::Dice(_), _) if number == 1 => "1 die".into(),
        (MagicSystem::Dice(_), _) => format!("{number} dice"),
        (MagicSystem::Cards(_), Order::Dispel { .. }) => format!("A dispel card and {number} power"),
        (MagicSystem::Cards(_), Order::Cast { unit, spell, .. })
            if game.setup().known(unit, spell).is_some_and(|known| known.bound.is_none()) =>
        {
            if number == 0 {
                "Total Power".into()
            } else {
                format!("{number} power")
            }
        }
        _ => "Cast it".into(),
    }
}

fn outlay(game: &Game, order: Order, number: u8, [chance, miscast]: [f64; 2]) -> Outlay {
    Outlay {
        label: label(game, order, number),
        order: game.setup().write_order(order.with_dice(number)),
        chance,
        miscast,
    }
}

/// The chances that it is cast, and that it is miscast.
fn chances_to_cast(game: &Game, terms: CastingTerms, dice: u8) -> [f64; 2] {
    if system(game).dice().is_none() {
        return [1.0, 0.0];
    }
    let (rules, dice) = (game.setup().rules(), dice.saturating_add(terms.free_dice));
    let with = |more: usize| reaches(rules, dice, terms.bonus.saturating_add(more as i8), terms.needs);
    let casts = match terms.rolled_bonus {
        Some(rolled) => rolled.weigh().iter().map(|(more, chance)| chance * with(more)).sum(),
        None => with(0),
    };
    // Only irresistible force reaches a value that no total can.
    [casts, reaches(rules, dice, 0, u8::MAX)]
}

/// What the roll must be and its chance, read from a roll that the referee makes on a copy.
fn terms_to_dispel(game: &Game, order: Order, number: u8) -> Option<(String, f64)> {
    let events = game.clone().apply(order.with_dice(number)).ok()?;
    events.into_iter().find_map(|event| match event.fact? {
        Fact::Rolled { needs: Some(needs), purpose: Purpose::Dispel { level, .. }, .. } => Some((
            format!("needs a total of {needs}, and adds {level}"),
            reaches(game.setup().rules(), number, level, needs as u8),
        )),
        Fact::Rolled { needs: Some(needs), purpose: Purpose::DispelCard { .. }, .. } => {
            Some((format!("needs {needs}+ on a D6"), f64::from((7 - needs).clamp(0, 6)) / 6.0))
        }
        _ => None,
    })
}

/// The order of a choice to cast a spell or to dispel with dice or cards, with the least and the most of those.
pub fn spending(game: &Game, choice: &Choice) -> Option<(Order, [u8; 2])> {
    let is_casting = matches!(game.pending(), Pending::Answer { question: Question::Magic { .. }, .. });
    match *choice {
        Choice::Magic { order, least, most } => Some((order, [least, most])),
        Choice::Order(order @ Order::Cast { spell, dice, .. })
            if is_casting && !game.setup().spell(spell).is_a_use() =>
        {
            Some((order, [dice.unwrap_or(0); 2]))
        }
        _ => None,
    }
}

/// `None` unless a side is to cast or to dispel. `legal` are its choices.
pub fn magic(game: &Game, legal: &[Choice]) -> Option<Magic> {
    let Pending::Answer { side, question: Question::Magic { .. } | Question::Dispel { .. } } = game.pending() else {
        return None;
    };
    let (setup, winds) = (game.setup(), &game.board().winds);
    let hand = winds.hands[side];
    let pool = match system(game) {
        MagicSystem::Dice(_) => {
            format!("Dice left: {}. The enemy has {}.", hand.power, winds.hands[side.other()].power)
        }
        MagicSystem::Cards(_) => format!("In hand: {} power, and {}.", hand.power, count(hand.dispels, "dispel card")),
        MagicSystem::Memory => String::new(),
    };
    let incoming = winds.casting.map(|cast| SpellCard {
        targets: vec![target(game, cast.caster, cast.spell, cast.target)],
        ..card(game, cast.caster, cast.spell, cast.target)
    });
    let (mut spells, mut dispellers): (Vec<(SpellId, SpellCard)>, _) = (vec![], vec![]);
    for (order, [least, most]) in legal.iter().filter_map(|choice| spending(game, choice)) {
        match order {
            Order::Cast { unit, spell, target: at, .. } => {
                let known = spells.iter().position(|own| own.0 == spell && own.1.caster == unit);
                let targets = match known {
                    Some(place) => &mut spells[place].1.targets,
                    None => &mut spells.push_mut((spell, card(game, unit, spell, at))).1.targets,
                };
                let own = match targets.iter().position(|own| own.unit == at) {
                    Some(place) => &mut targets[place],
                    None => targets.push_mut(target(game, unit, spell, at)),
                };
                let terms = game.casting_terms(unit, spell, at);
                own.outlays
                    .extend((least..=most).map(|dice| outlay(game, order, dice, chances_to_cast(game, terms, dice))));
            }
            Order::Dispel { unit, spell, .. } => {
                let tries: Vec<_> =
                    (least..=most).filter_map(|dice| Some((dice, terms_to_dispel(game, order, dice)?))).collect();
                dispellers.extend(tries.first().map(|first| Dispeller {
                    unit,
                    spell: spell.map(|spell| setup.spell(spell).name.clone()),
                    terms: first.1.0.clone(),
                    outlays: tries.iter().map(|(dice, terms)| outlay(game, order, *dice, [terms.1, 0.0])).collect(),
                }));
            }
            _ => {}
        }
    }
    Some(Magic { pool, spells: spells.into_iter().map(|own| own.1).collect(), incoming, dispellers })
}
