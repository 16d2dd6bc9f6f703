//! `rankfile appraise`.

use rankfile_app::reports::merged;
use rankfile_armies::Reader;
use rankfile_kernel::{Problem, words::count};
use rankfile_players::appraisal::{Appraisal, Appraised, Estimate, UnitWorth, Verdict};
use rankfile_rules::Setup;
use rankfile_view::report::section;
use serde_json::json;

use super::{
    INTERRUPTED, Page, Report,
    args::{AppraiseArgs, Common},
    battle::{read_players, scenario},
    matches::stop_flag,
    progress,
};

fn with_its_interval(Estimate { mean, interval: [low, high] }: Estimate, scale: f64, decimals: usize) -> String {
    format!("{:.decimals$} ({:.decimals$} to {:.decimals$})", scale * mean, scale * low, scale * high)
}

fn tell(page: &mut Page, Appraised { games, score, units }: &Appraised) {
    page.heading(format!(
        "Whole, it scores {} in 100. It played {}, most of them with some units left out.",
        with_its_interval(*score, 100.0, 1),
        count(*games, "game")
    ));
    let row = |unit: &UnitWorth| {
        let verdict = match unit.verdict {
            Verdict::Bargain => "Yes, and more",
            Verdict::Overpriced => "No",
            Verdict::Unclear => "Too close to say",
        };
        let worth = unit.worth.map_or("-".into(), |worth| with_its_interval(worth, 1.0, 0));
        [
            unit.name.clone(),
            format!("{:.0}", unit.points),
            unit.effect.map_or("-".into(), |effect| with_its_interval(effect, 100.0, 1)),
            worth,
            verdict.into(),
        ]
    };
    let note = "A win scores 1 and a draw a half. A unit's effect is how much more the army scores in 100 games with it. \
                Its worth is the points of the field's troops that would take that away again. \
                Each has its 95% interval.";
    page.section(&section(
        "What each unit is worth",
        note,
        ["Unit", "Cost", "Effect", "Worth", "Earns its points?"],
        units.iter().map(row),
    ));
    if units.iter().all(|unit| unit.worth.is_none()) {
        page.line("Leaving out points made no clear difference, so no worth can be given. Play more games, or a field that is a closer match.");
    }
}

pub fn run(args: &AppraiseArgs, common: &Common) -> Result<Report, Problem> {
    let (rules, seed) = (common.rules()?, common.seed());
    let [Some(own), Some(theirs)] = read_players(&args.players)? else {
        return Err(Problem::new("an appraisal is thousands of games, so neither player can be a human"));
    };
    let mut reader = Reader::among(rules.clone(), common.files());
    let army = reader.army(&args.army)?;
    let field = args.field.iter().map(|path| reader.army(path)).collect::<Result<Vec<_>, _>>()?;
    let tables = &|seed| scenario(Some(&args.scenario), seed);
    let (mut ignored, mut assumed) = (vec![], vec![]);
    for enemy in &field {
        let setup = Setup::pitched(rules.clone(), [army.clone(), enemy.clone()], tables(seed)?)?;
        for (all, notes) in [(&mut ignored, setup.ignored()), (&mut assumed, setup.assumed())] {
            notes.into_iter().for_each(|note| all.extend((!all.contains(&note)).then_some(note)));
        }
    }
    let names: Vec<String> = field.iter().map(|enemy| enemy.name.clone()).collect();
    let mut page = Page::default();
    page.strong(format!("{} ({} points, {own}) against {} ({theirs})", army.name, army.points(), names.join(", ")));
    page.aside(format!(
        "Under {} rules, with seed {seed}. A unit is worth only what its player can do with it.",
        rules.name()
    ));
    let about = json!({ "army": army.name, "field": names, "players": [own.to_string(), theirs.to_string()], "seed": seed, "rules": rules.name() });

    let appraisal = Appraisal { rules, army, field, players: [own, theirs], tables, games: args.games, seed };
    let bar = progress(appraisal.trials());
    let appraised = appraisal.run(stop_flag(), || bar.inc(1))?;
    let is_complete = appraised.games >= args.games;
    tell(&mut page, &appraised);
    page.list("Assumed", &assumed);
    page.list("Ignored", &ignored);
    let notes = json!({ "complete": is_complete, "assumed": assumed, "ignored": ignored });
    let report = Report::new(page, merged(merged(about, json!(appraised)), notes));
    Ok(Report { status: if is_complete { 0 } else { INTERRUPTED }, ..report })
}
