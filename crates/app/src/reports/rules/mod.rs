//! `rankfile rules`.

mod search;
mod switches;

use std::{collections::HashSet, sync::Arc};

use rankfile_armies::{Case, book};
use rankfile_kernel::{Problem, ruleset::RuleText, words::plain};
use rankfile_rules::Ruleset;
use rankfile_view::Diagram;
use serde_json::json;

pub(crate) use self::switches::Switches;
use super::{Report, context::QueryContext, page::Page};

/// Rules of a ruleset, and the rulings on them.
type Found = (Arc<Ruleset>, Vec<RuleText>, Vec<Case>);

/// The rule with this id. Or else: those of that very name or ruling, the best matches, and the rest that hold every word.
fn look_up(words: &str, rules: &Arc<Ruleset>, cases: &[Case]) -> Result<Vec<RuleText>, Problem> {
    let holding_all = rules.look_up(words);
    let wanted = plain(words);
    if wanted.is_empty() || words.contains('.') && !words.trim().contains(' ') {
        return holding_all;
    }
    let is_ruled_so =
        |text: &RuleText| cases.iter().any(|case| case.is_about(&text.id) && plain(&case.ruling.title) == wanted);
    let is_named_so =
        |text: &RuleText| text.name.split([',', ':']).chain([text.name.as_str()]).any(|name| plain(name) == wanted);
    let named = holding_all.iter().flatten().filter(|text| is_named_so(text)).cloned();
    let best = rules.texts().into_iter().filter(is_ruled_so).chain(named).chain(search::ranked(words, rules, cases));
    let mut seen = HashSet::new();
    let found: Vec<RuleText> =
        best.chain(holding_all.iter().flatten().cloned()).filter(|text| seen.insert(text.id.clone())).collect();
    if found.is_empty() { holding_all } else { Ok(found) }
}

/// The rules that match and their rulings, or else the one ruling of that name and its rule.
pub fn find(words: &str, rules: Arc<Ruleset>) -> Result<Found, Problem> {
    let cases = book();
    if let Some(case) = cases.iter().find(|case| case.name.eq_ignore_ascii_case(words.trim())).cloned() {
        let own = Ruleset::built_in(case.rules)?;
        return Ok((own.clone(), own.look_up(&case.ruling.rule)?, vec![case]));
    }
    let found = look_up(words, &rules, &cases)?;
    let cases = found.iter().flat_map(|rule| cases.iter().filter(|case| case.is_about(&rule.id))).cloned().collect();
    Ok((rules, found, cases))
}

pub fn run(words: &str, context: &QueryContext) -> Result<Report, Problem> {
    let (rules, found, cases) = find(words, context.rules.clone())?;
    let svg = context.draws.then(|| draw(&cases)).transpose()?;
    let mut page = Page::default();
    let switches = Switches::of(&rules);
    for rule in &found {
        page.heading(rule.id.as_str());
        page.aside(format!("  {} ({})", rule.name, rule.basis));
        switches.notes(&rule.id).iter().for_each(|note| page.strong(format!("  {note}")));
        page.paragraph("  ", &rule.summary);
        rule.source.iter().for_each(|address| page.aside(format!("  {address}")));
        for case in cases.iter().filter(|case| case.ruling.rule == rule.id.key()) {
            page.ruled(&format!("  * {}", case.ruling.title), case.name);
            page.paragraph("    ", &case.ruling.says);
        }
    }
    page.list("Not in rankfile", if words.trim().is_empty() { rules.lacks() } else { &[] });
    if !cases.is_empty() {
        page.gap();
        page.aside(
            "Each * is a position. `rankfile play NAME` plays it, and `rankfile rules NAME --svg FILE` draws it.",
        );
    }
    let switched_off: Vec<_> = found.iter().map(|rule| &rule.id).filter(|id| switches.is_off(id)).collect();
    let json = json!({
        "ruleset": rules.name(), "title": rules.title(), "rules": found, "rulings": cases, "options": rules.stated_options(),
        "lacks": rules.lacks(), "switched_off": switched_off,
    });
    Ok(Report { svg, ..Report::new(page, json) })
}

pub fn draw(cases: &[Case]) -> Result<String, Problem> {
    if cases.is_empty() {
        let help = "`rankfile rules --rules 4th` marks each one with a *";
        return Err(Problem::new("none of these rules has a ruling to draw").with_help(help));
    }
    let outcomes: Vec<_> = cases.iter().map(|case| case.position()?.play(0)).collect::<Result<_, _>>()?;
    let diagrams: Vec<_> = (cases.iter().zip(&outcomes))
        .map(|(case, outcome)| Diagram {
            title: &case.ruling.title,
            before: &outcome.before,
            after: &outcome.after,
            refused: outcome.refused.as_ref().map(|(order, _)| order.as_str()),
        })
        .collect();
    Ok(rankfile_view::diagrams(&diagrams))
}
