//! `rankfile play`.

use std::path::Path;

use rankfile_app::reports::outlook;
use rankfile_armies::read_position;
use rankfile_kernel::{Problem, words::printable};
use serde_json::{Value, json};

use super::{
    Page, Report,
    args::Common,
    page::{event_json, units_json},
    watched, write_file,
};

pub fn simulate(path: &Path, trials: u64, common: &Common) -> Result<Report, Problem> {
    let rules = common.chosen_rules()?;
    let position = read_position(path, rules, &common.files())?;
    outlook::position(&position, trials, common.seed(), &watched()).map(Report::untyped)
}

pub fn run(path: &Path, save: Option<&Path>, svg: Option<&Path>, common: &Common) -> Result<Report, Problem> {
    let rules = common.chosen_rules()?;
    let position = read_position(path, rules, &common.files())?;
    let setup = &position.setup;
    let seed = common.seed.or(position.seed).unwrap_or_else(|| common.seed());
    let outcome = position.play(seed)?;
    let game = &outcome.after;
    let record = &outcome.record;
    save.map_or(Ok(()), |path| write_file(path, &record.write()))?;
    svg.map_or(Ok(()), |svg| {
        write_file(svg, &rankfile_view::table(game, &path.file_stem().unwrap_or_default().to_string_lossy()))
    })?;

    let mut page = Page::default();
    if let Some(ruling) = &position.ruling {
        page.strong(printable(&ruling.title));
        page.paragraph("", &printable(&ruling.says));
    }
    page.aside(format!("Under {} rules, with seed {seed}.", setup.rules().name()));
    page.story(record.events());
    page.gap();
    page.units(game);
    page.list("Ignored", &setup.ignored());
    let refused = outcome.refused.as_ref().map(|(order, refusal)| {
        page.heading(format!("Refused: {order}"));
        page.ruled(&format!("  {}", refusal.why), &refusal.rule);
        json!({ "order": order, "rule": refusal.rule, "why": refusal.why })
    });
    let differences = position.expected.as_ref().map(|expected| expected.differences(&outcome));
    match &differences {
        Some(differences) if differences.is_empty() => page.heading("It ends as the file expects."),
        Some(differences) => page.list(
            "It does not end as the file expects",
            &differences.iter().map(|difference| printable(difference)).collect::<Vec<_>>(),
        ),
        None => {}
    }
    let json = json!({
        "units": units_json(game),
        "events": record.events().map(event_json).collect::<Value>(),
        "refused": refused,
        "differences": differences,
        "seed": seed,
        "rules": setup.rules().name(),
        "ignored": setup.ignored(),
    });
    Ok(Report::new(page, json).refused_if(refused.is_some()))
}
