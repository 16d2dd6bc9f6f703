//! `rankfile compare` and `rankfile matrix`, and the files that they write.

use std::path::Path;

use rankfile_app::reports::compare::{self, Study};
use rankfile_armies::Files;
use rankfile_kernel::{Problem, Source};
use rankfile_players::PlayerKind;
use rankfile_view::{report, sheet::Sheet};

use super::{
    Report,
    args::{Common, CompareArgs, ReportFiles},
    cannot_write, write_file, write_with,
};

fn write(files: &ReportFiles, Study { report, title, sections, matrices, ignored }: Study) -> Result<Report, Problem> {
    files.html.as_ref().map_or(Ok(()), |path| write_file(path, &report::page(&title, &sections, &ignored)))?;
    let Some(path) = &files.csv else { return Ok(report) };
    write_with(path, |out| {
        let mut sheet = Sheet::new(out);
        let mut rows = matrices.iter().flat_map(|matrix| {
            matrix.fights().map(|([a, b], charger, cell)| {
                let units = &matrix.units;
                let method = if cell.exact { "exact" } else { "simulated" };
                [
                    matrix.rules.clone(),
                    units[0][a].clone(),
                    units[1][b].clone(),
                    charger.to_string(),
                    cell.a_wins.to_string(),
                    cell.b_wins.to_string(),
                    method.into(),
                    cell.points_lost[0].to_string(),
                    cell.points_lost[1].to_string(),
                ]
            })
        });
        let header =
            sheet.row(["rules", "a", "b", "charger", "a_wins", "b_wins", "method", "a_points_lost", "b_points_lost"]);
        header
            .and_then(|()| rows.try_for_each(|row| sheet.row(row)))
            .and_then(|()| sheet.finish())
            .map_err(|error| cannot_write(path, &error))
    })?;
    Ok(report)
}

pub fn matrix(armies: [&Path; 2], files: &ReportFiles, common: &Common) -> Result<Report, Problem> {
    write(files, compare::matrix(armies, &common.context()?)?)
}

pub fn run(args: &CompareArgs, common: &Common) -> Result<Report, Problem> {
    let context = common.context_under(Files::on_disk().rules(&args.from)?);
    let to = Files::on_disk().rules(&args.to)?;
    let player: PlayerKind = args
        .player
        .parse()
        .map_err(|problem: Problem| problem.at(&Source::new("--player", &args.player), 0..args.player.len()))?;
    write(&args.files, compare::run(to, &args.units, (player, args.games), &context)?)
}
