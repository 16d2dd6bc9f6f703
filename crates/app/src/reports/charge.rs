//! `rankfile charge`.

use rankfile_kernel::{Problem, board::UnitId, ruleset::Rule};
use rankfile_view::percent;
use rankfile_warhammer::ruleset::Keyword;

use super::{
    Report, battlesystem,
    context::QueryContext,
    figures::{ChargeFigures, Notes},
    page::Page,
    read_inches,
};

pub fn run(unit: &str, distance: &str, context: &QueryContext) -> Result<Report<ChargeFigures>, Problem> {
    let rules = context.rules.clone();
    let distance = read_inches("--distance", distance)?;
    let unit = context.reader().any_unit("the unit", unit, &context.own_rules[0])?;
    if let Some((unit, rules)) = unit.band().zip(rules.battlesystem()) {
        return Ok(battlesystem::charge(unit, distance, rules, context));
    }
    let regiment = unit.regiment().ok_or_else(|| Problem::new("this unit is of the other game"))?;
    let combined = regiment.combined_unit(UnitId(0));
    let reaches = combined.chance_to_reach(distance);
    let needs = (0..=combined.best_charge_roll()).find(|&roll| combined.charge_reaches(roll, distance));

    let mut page = Page::default();
    page.strong(format!("{} reach {distance} {} of the time.", regiment.name(), percent(reaches)));
    let roll = match needs {
        Some(_) if reaches == 1.0 => "any roll will do".into(),
        Some(roll) => format!("they need {roll} or more"),
        None => "no roll is enough".into(),
    };
    let how = match combined.fixed_charge() {
        Some(reach) => {
            format!("They have Movement {}, and charge {reach} with no dice, less any wheel.", combined.movement().0)
        }
        None => {
            let more = combined.charge_bonus().map_or(String::new(), |bonus| format!(" and {}", bonus.0));
            format!("They charge Movement {} plus {}{more}, so {roll}.", combined.movement().0, combined.pace())
        }
    };
    page.ruled(&how, rules.id(Rule::ChargeRange));
    let used = [Some(rules.id(Rule::ChargeRange).clone()), combined.pace_and_why().1, combined.rule_of(Keyword::Flies)];
    let notes =
        Notes::tell(&mut page, &rules, combined.assumed(), combined.ignored(), used.into_iter().flatten().collect());
    Ok(Report::new(
        page,
        ChargeFigures::Warhammer {
            reaches,
            movement: combined.movement(),
            needs,
            longest: combined.longest_charge(),
            notes,
        },
    ))
}
