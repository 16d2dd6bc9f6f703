//! A unit's line with some of its clauses changed.

use rankfile_kernel::{Problem, Source};
use rankfile_rules::GameRules;
use rankfile_warhammer::ruleset::Seat;

use super::{Parts, Reader};
use crate::{
    notation::{Clause, clause, recognise},
    text::Line,
};

impl Reader {
    /// The line with more clauses, and without any that they would contradict or displace. A price that is typed on it
    /// follows its number of models, and a width is never more than that number.
    #[doc(hidden)]
    pub fn varied(&self, label: &str, line: &str, clauses: &str) -> Result<String, Problem> {
        let (source, more) = (Source::new(label, line), Source::new("the change", clauses));
        let Parts { reference, name, rest } = Parts::of(Line::whole(&source), line, &self.files)?;
        let more = Line::whole(&more);
        let new = clause::split(clauses).map_err(|(part, problem)| more.blame(problem, more.span_of(part)))?;
        let models_in = |clauses: &[&str]| {
            clauses
                .iter()
                .find_map(|text| if let Ok(Clause::Models(models)) = clause::read(text) { Some(models) } else { None })
        };
        let sets_a_width = new.iter().any(|text| matches!(clause::read(text), Ok(Clause::Wide(_))));
        let kept = |&text: &&str| match (clause::read(text), models_in(&new)) {
            (Ok(Clause::Models(_)), Some(_)) => None,
            (Ok(Clause::Wide(_)), _) if sets_a_width => None,
            (Ok(Clause::Wide(wide)), Some(models)) => Some(format!("{} wide", wide.min(models))),
            (Ok(Clause::Points(points)), Some(models)) if let Some(before) = models_in(&rest) => {
                Some(format!("{} points", points * f64::from(models) / f64::from(before)))
            }
            _ => (!new.iter().any(|new| self.displaces(new, text))).then(|| text.to_owned()),
        };
        let head = reference.map_or(name.into(), |(file, _)| format!("{file}#{name}"));
        // A name in a catalogue may go on after a comma, so what is new goes last.
        let clauses = rest.iter().filter_map(kept).chain(new.iter().map(|&text| text.to_owned()));
        Ok([head].into_iter().chain(clauses).collect::<Vec<_>>().join(", "))
    }

    /// Whether one weapon or suit of armour takes the place of another.
    pub(super) fn displaces(&self, new: &str, old: &str) -> bool {
        match self.rules.of_its_game() {
            GameRules::Warhammer(_) => {
                let [new, old] = [new, old].map(|name| recognise(name, &self.rules, Seat::OnFoot));
                new.zip(old).is_some_and(|(new, old)| new.1.displaces(old.1))
            }
            GameRules::Battlesystem(rules) => {
                let kind = |name| rules.gear_named(name).map(|gear| (gear.length > 0, gear.missile.is_some()));
                kind(new).is_some_and(|own| own != (false, false) && Some(own) == kind(old))
            }
        }
    }
}
