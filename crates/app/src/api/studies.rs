//! A comparison of two rulesets, which runs behind the page. There is one at a time.

use std::sync::{Arc, atomic::Ordering};

use rankfile_players::PlayerKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Given, Nothing};
use crate::{
    fault::Fault,
    reports::{QueryContext, compare, page::Page},
    session::{App, Caller, Job, locked},
};

const MAX_GAMES: u64 = 10_000;

impl Job {
    fn is_running(&self) -> bool {
        self.result.get().is_none() && self.progress.goes_on()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    rules: [Given; 2],
    /// Without them, the examples fight.
    armies: Option<[Given; 2]>,
    /// The battles to play under each, up to 10,000.
    games: u64,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Standing {
    is_running: bool,
    is_cancelled: bool,
    /// Those done, and all of them.
    steps: [u64; 2],
    page: Option<Page>,
    fault: Option<Fault>,
}

pub fn start(
    app: &Arc<App>,
    caller: &Caller,
    Comparison { rules: [from, to], armies, games }: Comparison,
) -> Result<Standing, Fault> {
    if games > MAX_GAMES {
        return Err(Fault::bad(format!("a comparison here plays at most {MAX_GAMES} battles under each ruleset")));
    }
    // A kept army's name may hold marks that would make it read as a unit's line.
    let file = |(given, side): (Given, &str)| {
        if given.text.is_some() || given.base64.is_some() {
            Given { name: format!("army {side}"), ..given }
        } else {
            given
        }
    };
    let armies: Vec<Given> = armies.into_iter().flatten().zip(["A", "B"]).map(file).collect();
    let job = Arc::<Job>::default();
    let to = to.rules()?;
    let names = armies.iter().map(|given| given.name.clone()).collect::<Vec<_>>();
    let context = QueryContext { progress: job.progress.clone(), ..from.context(app, caller, &armies)? };
    let mut current = locked(&app.study);
    if current.as_ref().is_some_and(|job| job.is_running()) {
        return Err(Fault::busy("a comparison is running").with_help("wait for it, or cancel it"));
    }
    let running = job.clone();
    let work = move || {
        let page = compare::run(to, &names, (PlayerKind::Scripted, games), &context).map(|study| {
            let mut page = Page::default();
            page.strong(study.title);
            study.sections.iter().for_each(|section| page.section(section));
            page.list("Ignored", &study.ignored);
            page
        });
        _ = running.result.set(page.map_err(Fault::from));
    };
    app.host.spawn(Box::new(work))?;
    *current = Some(job);
    drop(current);
    status(app, caller, Nothing {})
}

pub fn status(app: &Arc<App>, _: &Caller, _: Nothing) -> Result<Standing, Fault> {
    let standing = |job: &Arc<Job>| {
        let is_running = job.is_running();
        let is_cancelled = !job.progress.goes_on();
        let result = job.result.get().filter(|_| !is_cancelled).cloned();
        Standing {
            is_running,
            is_cancelled,
            steps: job.progress.steps(),
            page: result.clone().and_then(Result::ok),
            fault: result.and_then(Result::err),
        }
    };
    Ok(locked(&app.study).as_ref().map(standing).unwrap_or_default())
}

pub fn cancel(app: &Arc<App>, caller: &Caller, _: Nothing) -> Result<Standing, Fault> {
    locked(&app.study)
        .iter()
        .filter(|job| job.is_running())
        .for_each(|job| job.progress.stop.store(true, Ordering::Relaxed));
    status(app, caller, Nothing {})
}
