//! What `odds`, `shoot`, `charge` and `units` say of Battlesystem.

use std::path::Path;

use rankfile_battlesystem::{AttackRoll, Matchup, Ruleset, Unit};
use rankfile_kernel::{Problem, Side, ruleset::Rule, words::count};
use rankfile_odds::Odds;
use rankfile_rules::AnyUnit;
use rankfile_table::Inches;
use rankfile_view::percent;
use serde_json::{Value, json};

use super::{
    Report,
    args::{FightArgs, ShootArgs},
    context::QueryContext,
    figures::{AttackRolls, ChargeFigures, FightDetails, Fired, Notes, ShotDetails, ShotFigures},
    odds,
    page::Page,
    shoot,
};

pub fn ignored(units: &[&Unit]) -> Vec<String> {
    units
        .iter()
        .flat_map(|profile| profile.ignored().iter().map(|note| format!("{}: {note}", profile.name())))
        .collect()
}

pub fn assumed(matchup: &Matchup, args: &FightArgs) -> Vec<String> {
    let mut lines = vec!["Nobody wraps around, turns, flees by choice or rallies.".to_owned()];
    lines.extend((!matchup.allies.is_empty()).then(|| "A unit's rout calls for no check by its friends.".into()));
    for side in Side::BOTH {
        for (place, unit) in matchup.side(side).enumerate() {
            let name = unit.name();
            let has_passed = matchup.charger == Some(side) && (place > 0 || args.distance.is_none());
            lines.extend(has_passed.then(|| format!("{name} have passed their check to charge.")));
            lines.extend(unit.active_spells().iter().map(|spell| format!("{name} are under {spell} in every round.")));
            let is_quiet = unit.ranges().is_some() && args.before.is_empty() && !args.stand_and_shoot;
            lines.extend(is_quiet.then(|| format!("{name} do not shoot.")));
        }
    }
    lines
}

/// A table of volleys, each with who throws it, and then the reasons.
fn tell_the_dice(page: &mut Page, heading: &str, volleys: &[(&str, &AttackRoll)]) {
    let row = |&(who, volley): &(&str, &AttackRoll)| {
        let armour = if volley.armour > 10 { "never".into() } else { format!("{}+", volley.armour) };
        let hits_on = volley.hits_on.map_or(String::new(), |needs| format!(", if it hits on {needs}+"));
        vec![who.into(), volley.attacks.to_string(), format!("{}{hits_on}", volley.dice), armour]
    };
    page.heading(heading);
    page.table(
        [["Who", "Attacks", "Dice of each", "Enemy cancels a hit on"].map(String::from).to_vec()]
            .into_iter()
            .chain(volleys.iter().map(row)),
    );
    for (who, volley) in volleys {
        volley.reasons.iter().for_each(|reason| page.ruled(&format!("    {who}: {}", reason.text), &reason.rule));
    }
}

/// The rest of the report on a melee. Returns the same for its JSON.
pub fn tell(page: &mut Page, matchup: &Matchup, odds: &Odds, names: [&str; 2]) -> FightDetails {
    odds::round_one(page, odds, names, None);
    for (side, losses) in Side::BOTH.into_iter().zip([&odds.first_round.a_losses, &odds.first_round.b_losses]) {
        page.losses(&format!("Hits that {} take in round one", names[side]), side, losses);
    }
    let names = matchup.units.map(Unit::name);
    let [all, later] = [true, false].map(|is_first| matchup.volleys(is_first));
    let label = |names: &[&str; 2]| if matchup.allies.is_empty() { names[0].into() } else { names.join(" at ") };
    let labels: Vec<String> = all.iter().map(|volley| label(&volley.0)).collect();
    let volleys: Vec<_> = labels.iter().zip(&all).map(|(label, volley)| (label.as_str(), &volley.1)).collect();
    tell_the_dice(page, "Dice in round one, at full strength", &volleys);
    let [first, later] = [&all, &later].map(|volleys| [0, 1].map(|side| volleys[side].1.clone()));
    let strikes_first = matchup.first();
    match &strikes_first {
        Some((side, advantages)) => page.ruled(
            &format!("    {} have {}, and strike first.", names[*side], advantages.join(" and ")),
            matchup.rules.id(Rule::Advantage),
        ),
        None => page.ruled("    They strike together.", matchup.rules.id(Rule::Advantage)),
    }
    let strikes_first = strikes_first.map(|(side, _)| side);
    FightDetails::Battlesystem { rolls: AttackRolls { first_round: first, later_rounds: later, strikes_first }.into() }
}

pub fn shoot(
    args: &ShootArgs,
    range: Inches,
    rules: &Ruleset,
    context: &QueryContext,
) -> Result<Report<ShotFigures>, Problem> {
    let [profile, target] = context.battlesystem_units(args.spells.on(&args.a, &args.b))?;
    args.check_the_game(&context.rules)?;
    if args.breath && !profile.gear().any(|name| name == "breath") {
        return Err(Problem::new(format!("{} have no breath", profile.name())).with_help("add `breath` to their line"));
    }
    let name = target.name();
    let ignored = ignored(&[&profile, &target]);
    let title = format!("{} shoot at {name} from {range}, under {} rules", profile.name(), rules.name());
    let reach = match profile.check_the_range(rules, range, args.moved) {
        Ok(reach) => reach,
        Err(refusal) => return Ok(shoot::refused(&title, &refusal, &ignored)),
    };
    let shape = profile.figures().formation();
    let is_loose = target.figures().gap > Inches::ZERO;
    let volley = profile.volley(
        rules,
        profile.shooters(rules, &shape, shape.front_rank()),
        reach,
        &target,
        args.cover(),
        is_loose,
    );
    let odds = rankfile_odds::battlesystem::shoot(
        rules,
        &volley,
        &target,
        args.b_shaken,
        target.charisma_with(rules, args.b_charisma),
    );
    let svg = context.draws.then(|| rankfile_view::losses_chart(&odds.losses, name, &title, &ignored));

    let mut page = Page::default();
    let fate = if args.b_shaken { "rout" } else { "are shaken" };
    page.strong(format!("{name} take {:.2} hits on average, and {fate} {}.", odds.mean, percent(odds.panic)));
    page.aside(format!("{title}. These odds are exact."));
    page.losses(&format!("Hits that {name} take"), Side::B, &odds.losses);
    tell_the_dice(&mut page, "Dice", &[(profile.name(), &volley)]);
    let assumed = [
        (true, format!("{name} are whole, and lose nothing else in this step.")),
        (profile.fires_twice(), format!("This is one volley. {} may fire two in a turn.", profile.name())),
        (args.stand_and_shoot, "Fire at a charger is opportunity fire, which is like any other.".into()),
    ];
    let assumed: Vec<String> = assumed.into_iter().filter(|line| line.0).map(|line| line.1).collect();
    let used = volley.reasons.iter().map(|reason| reason.rule.clone()).chain(profile.gear_rules(true));
    let used = used.chain([Rule::Morale, Rule::Hits].map(|rule| rules.id(rule))).collect();
    let notes = Notes::tell(&mut page, &context.rules, assumed, ignored, used);
    let fired = Fired { odds, details: ShotDetails::Battlesystem { rolls: [volley] }, refused: (), notes };
    Ok(Report { svg, ..Report::new(page, ShotFigures::Fired(fired.into())) })
}

pub fn charge(profile: &Unit, distance: Inches, rules: &Ruleset, context: &QueryContext) -> Report<ChargeFigures> {
    let longest = profile.charge(rules);
    let mut page = Page::default();
    let ignored = ignored(&[profile]);
    let reaches = f64::from(u8::from(distance.is_within(longest)));
    let check = profile.check(rules, profile.figures().wounds, false, profile.charisma_with(rules, None));
    let starts = profile.chance_to_start_a_charge(rules, profile.figures().wounds, None);
    page.strong(format!(
        "{} reach {distance} {} of the time, once they have started.",
        profile.name(),
        percent(reaches)
    ));
    page.ruled(
        &format!("They have MV {}, and charge {longest} with no dice, less any wheel.", profile.movement().0),
        rules.id(Rule::ChargeRange),
    );
    let how = if profile.is_hero() {
        "as a hero needs no check".into()
    } else {
        format!("on {} or less with 2d10", check.needs())
    };
    page.ruled(&format!("They start {} of the time, {how}.", percent(starts)), rules.id(Rule::ChargeCheck));
    if profile.figures().gap > Inches::ZERO {
        page.ruled("They cannot charge while they skirmish.", rules.id(Rule::SkirmishOrder));
    }
    page.list("Ignored", &ignored);
    let used = [Rule::ChargeRange, Rule::ChargeCheck].map(|rule| rules.id(rule));
    let recalled = page.recalled(&context.rules.recalled_among(used));
    Report::new(
        page,
        ChargeFigures::Battlesystem {
            recalled,
            reaches,
            starts,
            movement: profile.movement(),
            longest,
            rules: rules.name().into(),
            ignored,
        },
    )
}

pub fn units(file: &Path, context: &QueryContext) -> Result<Report, Problem> {
    let army = context.reader().army_or_unit(file)?;
    let (units, mut page): (Vec<&Unit>, _) =
        (army.units.iter().filter_map(AnyUnit::band).map(|profile| &**profile).collect(), Page::default());
    let row = |profile: &&Unit| {
        let card = profile.card();
        let figures = profile.figures();
        let command = [("charisma", card.charisma), ("radius", card.radius)]
            .map(|(name, value)| Some(format!("{name} {}", value?)));
        let has: Vec<String> =
            profile.gear().map(String::from).chain(command.into_iter().flatten()).chain(card.magic.clauses()).collect();
        let start = [
            card.name.clone(),
            figures.models.to_string(),
            figures.points.map_or("-".into(), |points| points.to_string()),
            card.profile.dice.to_string(),
        ];
        let numbers = [card.profile.armour, card.profile.hits, card.profile.morale, card.profile.movement]
            .map(|value| value.to_string());
        start.into_iter().chain(numbers).chain([has.join(", ")]).collect()
    };
    page.strong(format!("{}: {}", army.name, count(units.len() as u32, "unit")));
    let header = ["Name", "Figures", "Points", "AD", "AR", "Hits", "ML", "MV", "Has"].map(String::from).to_vec();
    page.table([header].into_iter().chain(units.iter().map(row)));
    page.list("Assumed", &army.assumed);
    page.list("Ignored", &[army.ignored.clone(), ignored(&units)].concat());
    let unit = |profile: &&Unit| {
        let card = profile.card();
        let figures = profile.figures();
        json!({
            "name": card.name, "type": profile.kind(), "models": figures.models, "wide": figures.wide,
            "base": [figures.base.width, figures.base.depth], "save": null, "ward": null, "points": figures.points, "profile": card.profile,
            "gear": profile.gear().collect::<Vec<_>>(), "charisma": card.charisma, "radius": card.radius, "magic": card.magic, "ignored": profile.ignored(),
        })
    };
    Ok(Report::new(
        page,
        json!({ "name": army.name, "units": units.iter().map(unit).collect::<Value>(), "assumed": army.assumed, "ignored": army.ignored }),
    ))
}
