//! The odds, which are the terminal's own reports.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Given;
use crate::{
    fault::Fault,
    reports::{
        self, Progress, QueryContext, Report,
        args::{FightArgs, ShootArgs},
        best_buy::{BestBuyArgs, BestBuyFigures, USUAL_BUILDS},
        figures::{ChargeFigures, FightFigures, ShotFigures},
        outlook::PositionFigures,
        page::Page,
        sweep::{SweepArgs, SweepFigures},
    },
    session::{App, Caller},
};

const MAX_TRIALS: u64 = 100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "QuestionOf{T}")]
pub struct Question<T> {
    rules: Given,
    /// The TOML of each unit's own weapons, rules and spells.
    #[serde(default)]
    own_rules: [String; 2],
    /// The army files and catalogues that its units name, with any game system. The host's kept ones need not be sent.
    #[serde(default)]
    files: Vec<Given>,
    terms: T,
}

impl<T> Question<T> {
    fn context(&self, app: &App, caller: &Caller) -> Result<QueryContext, Fault> {
        Ok(QueryContext { own_rules: self.own_rules.clone(), ..self.rules.context(app, caller, &self.files)? })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    fight: FightArgs,
    vary: SweepArgs,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PositionQuestion {
    position: Given,
    /// The files that it names.
    #[serde(default)]
    files: Vec<Given>,
    /// Up to 100,000.
    trials: u64,
    #[serde(default)]
    seed: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MatrixArgs {
    /// The names of two armies, which are built in or among the files.
    armies: [String; 2],
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChargeArgs {
    a: String,
    /// In inches.
    distance: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "AnswerOf{T}")]
pub struct Answer<T> {
    page: Page,
    /// What the command of the same name prints with `--json`.
    figures: T,
}

impl<T> From<Report<T>> for Answer<T> {
    fn from(report: Report<T>) -> Self {
        Self { page: report.page, figures: report.json }
    }
}

pub fn fight(app: &Arc<App>, caller: &Caller, asked: Question<FightArgs>) -> Result<Answer<FightFigures>, Fault> {
    Ok(reports::odds::run(&asked.terms, &asked.context(app, caller)?)?.into())
}

pub fn shoot(app: &Arc<App>, caller: &Caller, asked: Question<ShootArgs>) -> Result<Answer<ShotFigures>, Fault> {
    Ok(reports::shoot::run(&asked.terms, &asked.context(app, caller)?)?.into())
}

pub fn charge(app: &Arc<App>, caller: &Caller, asked: Question<ChargeArgs>) -> Result<Answer<ChargeFigures>, Fault> {
    Ok(reports::charge::run(&asked.terms.a, &asked.terms.distance, &asked.context(app, caller)?)?.into())
}

pub fn sweep(app: &Arc<App>, caller: &Caller, asked: Question<Sweep>) -> Result<Answer<SweepFigures>, Fault> {
    Ok(reports::sweep::run(&asked.terms.fight, &asked.terms.vary, &asked.context(app, caller)?)?.into())
}

pub fn best_buy(
    app: &Arc<App>,
    caller: &Caller,
    asked: Question<BestBuyArgs>,
) -> Result<Answer<BestBuyFigures>, Fault> {
    if asked.terms.builds.is_some_and(|builds| builds > USUAL_BUILDS) {
        return Err(Fault::bad(format!("a search here tries at most {USUAL_BUILDS} builds")));
    }
    Ok(reports::best_buy::run(&asked.terms, &asked.context(app, caller)?)?.into())
}

pub fn matrix(
    app: &Arc<App>,
    caller: &Caller,
    asked: Question<MatrixArgs>,
) -> Result<Answer<serde_json::Value>, Fault> {
    Ok(reports::compare::matrix(asked.terms.armies.each_ref().map(|name| name.as_ref()), &asked.context(app, caller)?)?
        .report
        .into())
}

pub fn position(_: &Arc<App>, _: &Caller, asked: PositionQuestion) -> Result<Answer<PositionFigures>, Fault> {
    if asked.trials > MAX_TRIALS {
        return Err(Fault::bad(format!("a position here is played at most {MAX_TRIALS} times")));
    }
    let files = Given::files(asked.files.iter().chain([&asked.position]))?;
    let position = rankfile_armies::read_position(asked.position.name.as_ref(), None, &files)?;
    Ok(reports::outlook::position(&position, asked.trials, asked.seed, &Progress::default())?.into())
}
