//! A unit's line that names a catalogue's unit. What the catalogue sells is bought, and the rest is laid over it.

use rankfile_kernel::{
    Problem,
    ruleset::TroopType,
    setup::{Aspect, MAX_MODELS, MAX_UNITS},
};
use rankfile_rules::Ruleset;
use rankfile_warhammer::{ruleset::Seat, unit::Command};

use crate::{
    battlescribe::{Answer, Order, Strictness, Wish},
    notation::{Clause, Pick, UnitBuilder, clause, magic, recognise},
};

pub struct Bought<'a> {
    /// The unit, and then any that come with it, such as a weapon team.
    pub builders: Vec<UnitBuilder>,
    /// The clauses that are still to be laid over the unit.
    pub left: Vec<&'a str>,
    /// Those that name what it has anyway, and so say which weapon it fights with.
    pub held: Vec<&'a str>,
    pub order: Order,
}

/// What a line asks for, with the clause that each wish comes from.
#[derive(Default)]
struct Asked<'a> {
    models: Option<u32>,
    picks: Vec<Pick>,
    /// The clause of those.
    options: Option<&'a str>,
    wishes: Vec<Wish>,
    clauses: Vec<&'a str>,
}

impl<'a> Asked<'a> {
    fn of(clauses: &[&'a str]) -> Self {
        let mut asked = Self::default();
        for &text in clauses {
            match clause::read(text) {
                Ok(Clause::Models(models)) => asked.models = Some(models.into()),
                Ok(Clause::Options(picks)) => {
                    asked.picks.extend(picks);
                    asked.options = Some(text);
                }
                Ok(Clause::Champion(inside)) => {
                    let champion = asked.add("champion", text, None);
                    let is_gear = |part: &&str| matches!(clause::read(part), Ok(Clause::Gear(_)));
                    inside.into_iter().filter(is_gear).for_each(|part| _ = asked.add(part, text, Some(champion)));
                }
                Ok(Clause::Command(_) | Clause::Gear(_)) | Err(_) => _ = asked.add(text, text, None),
                Ok(_) => {}
            }
        }
        asked
    }

    /// "3 Fanatics" has a count, and "2 hand weapons" has not.
    fn add(&mut self, name: &str, clause: &'a str, under: Option<usize>) -> usize {
        let counted = name.split_once(' ').filter(|_| clause::read(name).is_err());
        let counted = counted.and_then(|(count, name)| Some((count.trim_end_matches(['x', '×']).parse().ok()?, name)));
        self.wishes.push(Wish {
            name: counted.map_or(name, |(_, name)| name).into(),
            count: counted.map(|(count, _)| count),
            under,
        });
        self.clauses.push(clause);
        self.wishes.len() - 1
    }
}

/// Whether a clause means something with no catalogue. `rules` has the army's own definitions.
fn is_known(clause: &str, rules: &Ruleset) -> bool {
    matches!(clause::read(clause), Ok(Clause::Command(_)))
        || recognise(clause, rules, Seat::OnFoot).is_some()
        || magic::study(&mut Default::default(), clause, rules).unwrap_or(true)
}

pub fn buy<'a>(
    mut order: Order,
    clauses: &[&'a str],
    rules: &Ruleset,
) -> Result<Bought<'a>, (Option<&'a str>, Problem)> {
    let asked = Asked::of(clauses);
    let whole = |problem| (None, problem);
    let is_single = order.stands_alone().map_err(whole)?;
    let models = asked.models.filter(|&models| !is_single && (1..=u32::from(MAX_MODELS)).contains(&models));
    let picked = order.take_the_picks(models, &asked.picks).map_err(|problem| (asked.options, problem))?;
    let answers = order.fill(models, &asked.wishes, Strictness::Exact, rules).map_err(whole)?;
    let mut builders = order.finished_builders(rules).map_err(whole)?;
    let Some(builder) = builders.first_mut() else { return Err(whole(Problem::new("it is no unit"))) };

    let (mut left, mut held) = (clauses.to_vec(), vec![]);
    left.retain(|text| !matches!(clause::read(text), Ok(Clause::Options(_))));
    for ((wish, answer), &text) in asked.wishes.iter().zip(answers).zip(&asked.clauses) {
        let is_whole_clause = wish.under.is_none() && !matches!(clause::read(text), Ok(Clause::Champion(_)));
        match answer {
            Answer::Missing { nearest } if !is_known(&wish.name, rules) => {
                let problem = Problem::new(format!(
                    "`{}` is no option of {}, and no weapon, armour or rule of {}",
                    wish.name,
                    builder.name,
                    rules.name()
                ));
                let known =
                    rankfile_kernel::words::closest(&wish.name, rules.items().iter().flat_map(|item| item.names()));
                let names: Vec<String> =
                    nearest.iter().map(String::as_str).chain(known).map(|name| format!("`{name}`")).collect();
                let help = if names.is_empty() {
                    "`rankfile units` lists a unit's options".into()
                } else {
                    format!("did you mean {}?", names.join(" or "))
                };
                return Err((Some(text), problem.with_help(help)));
            }
            Answer::Missing { .. } => {
                builder.assume(
                    Aspect::Points,
                    format!("`{}` is free, since its catalogue has no price for it", wish.name),
                );
                continue;
            }
            Answer::Taken { name, bought, .. } => {
                builder.assumed.extend(
                    (!bought.is_empty())
                        .then(|| (Aspect::Name, format!("it buys {}, to have {name}", bought.join(" and ")))),
                );
                builder.preferred.extend([name, wish.name.clone()]);
            }
            Answer::Held => {
                builder.preferred.push(wish.name.clone());
                held.extend(is_whole_clause.then_some(text));
            }
        }
        // A command group of which a part is not sold is still laid over it.
        let lacks_some = |command: Command| command.models() > builder.command.models();
        if matches!(clause::read(text), Ok(Clause::Command(command)) if lacks_some(command)) {
            builder.assume(
                Aspect::Points,
                format!("a part of its `{text}` is free, since its catalogue has no price for it"),
            );
        } else if is_whole_clause {
            left.retain(|&clause| clause != text);
        }
    }
    // A champion whose gear has all been bought needs no clause.
    left.retain(|&text| match clause::read(text) {
        Ok(Clause::Champion(inside)) => !inside.iter().all(|part| builder.preferred.iter().any(|name| name == part)),
        _ => true,
    });
    // A weapon that the line names comes before any that it only takes.
    let is_a_weapon =
        |name: &String| recognise(name, rules, Seat::OnFoot).is_some_and(|(_, item)| item.is_special_weapon());
    let names_a_weapon = builder.preferred.iter().any(is_a_weapon);
    builder.preferred.extend(picked.into_iter().filter(|name| !names_a_weapon || !is_a_weapon(name)));
    // Each war machine is a unit of its own.
    if let Some(copies) = asked.models.filter(|_| builder.troop == Some(TroopType::WarMachine)) {
        left.retain(|text| !matches!(clause::read(text), Ok(Clause::Models(_))));
        let first = builder.clone();
        order.copies = (copies as usize).clamp(1, MAX_UNITS + 1);
        builders.splice(0..1, vec![first; order.copies]);
    }
    Ok(Bought { builders, left, held, order })
}
