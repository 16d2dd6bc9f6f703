//! `rankfile play`.

use std::path::Path;

use rankfile_armies::{Position, read_position};
use rankfile_rules::{
    Problem,
    game::{Order, Record},
};
use serde_json::{Value, json};

use super::{
    Page, Report,
    args::Common,
    page::{event_json, units_json},
    write_file,
};

pub fn run(path: &Path, save: Option<&Path>, svg: Option<&Path>, common: &Common) -> Result<Report, Problem> {
    let rules = common.rules.is_some().then(|| common.rules()).transpose()?;
    let Position { setup, seed, dice, orders } = read_position(path, rules)?;
    let seed = common.seed.or(seed).unwrap_or_else(|| common.seed());
    let (mut game, mut record) = Record::start(setup.clone(), seed, &dice)?;
    let played = game.follow(&orders.iter().map(|(_, order)| *order).collect::<Vec<Order>>());
    record.log.extend(played.entries);
    save.map_or(Ok(()), |path| write_file(path, &record.write()))?;
    svg.map_or(Ok(()), |svg| {
        write_file(svg, &rankfile_view::table(&game, &path.file_stem().unwrap_or_default().to_string_lossy()))
    })?;

    let mut page = Page::default();
    page.aside(format!("Under {} rules, with seed {seed}.", setup.rules().name()));
    page.story(record.events());
    page.gap();
    page.units(&game);
    page.list("Ignored", &setup.ignored());
    let refused = played.refused.map(|(index, refusal)| {
        let order = orders.get(index).map_or("", |(text, _)| text);
        page.heading(format!("Refused: {order}"));
        page.ruled(&format!("  {}", refusal.why), &refusal.rule);
        json!({ "order": order, "rule": refusal.rule, "why": refusal.why })
    });
    let json = json!({
        "units": units_json(&game),
        "events": record.events().map(event_json).collect::<Value>(),
        "refused": refused,
        "seed": seed,
        "rules": setup.rules().name(),
        "ignored": setup.ignored(),
    });
    Ok(Report { page, json, refused: refused.is_some() })
}
