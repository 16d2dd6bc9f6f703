//! A whole army in the editor: opened from any file, and written as one of ours.

use std::{path::Path, sync::Arc};

use rankfile_kernel::{Problem, Source, setup::MAX_UNITS};
use rankfile_rules::{AnyUnit, Ruleset};
use rankfile_warhammer::{ruleset::Seat, unit::Unit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LABEL, UnitDraft, UnitSheet, summary::clauses_of};
use crate::{
    battlescribe::{self, Read},
    notation::{UnitBuilder, clause},
    reader::{
        File, Reader,
        army::{
            Written, check_the_size, gather_own_rules, is_in_the_notation, is_in_toml, title, write_army_with_a_limit,
        },
        unit_form::UnitForm,
    },
    sheet,
    text::{Line, read_toml},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ArmyDraft {
    pub name: String,
    /// The most points that it may cost.
    pub limit: Option<f64>,
    pub units: Vec<UnitDraft>,
}

#[derive(Serialize, JsonSchema)]
pub struct OpenedArmy {
    pub army: ArmyDraft,
    /// What its file says that was assumed or left out.
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Share {
    pub category: String,
    pub points: f64,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ArmySheet {
    /// With no options listed.
    pub units: Vec<UnitSheet>,
    pub points: f64,
    /// In the order of its catalogue.
    pub shares: Vec<Share>,
    /// A sentence for each limit that it breaks.
    pub breaches: Vec<String>,
    /// Its file, unless something is at fault.
    pub text: Option<String>,
    /// The same with every profile written out, so that it needs no catalogue.
    pub standalone_text: Option<String>,
    /// Why the army cannot be read, though each of its units can.
    pub fault: Option<String>,
}

/// Marks what only house rules define, so that the army can be read under other rules too.
fn mark_house_rules(draft: &mut UnitDraft, rules: &Ruleset) {
    let Ok(stock) = Ruleset::built_in(&rules.recipe().built_in) else { return };
    let knows = |rules: &Ruleset, text: &str| match clause::read(text) {
        _ if rules.is_battlesystem() => rules.gear_named(text).is_some(),
        Ok(clause::Clause::Gear(carried)) => rules.item(&carried.name, Seat::OnFoot).is_some(),
        _ => false,
    };
    for text in draft.has.iter_mut().filter(|text| knows(rules, text) && !knows(&stock, text)) {
        *text = format!("if defined ({text})");
    }
    draft.characters.iter_mut().for_each(|character| mark_house_rules(character, rules));
}

impl Reader {
    #[doc(hidden)]
    pub fn army_sheet(&mut self, mut army: ArmyDraft) -> Result<ArmySheet, Problem> {
        if army.units.len() > MAX_UNITS {
            return Err(Problem::new(format!("an army has at most {MAX_UNITS} units")));
        }
        army.units.iter_mut().for_each(|draft| mark_house_rules(draft, &self.rules));
        let catalogue =
            army.units.iter().flat_map(UnitDraft::all).find_map(|draft| self.file(draft.file.as_ref()).ok());
        let categories = catalogue.as_ref().and_then(|file| file.catalogue()?.categories().ok()).unwrap_or_default();
        let units: Vec<UnitSheet> = army.units.into_iter().map(|draft| self.sheet(draft, false)).collect();
        let mut shares: Vec<Share> = vec![];
        let sheets = || units.iter().flat_map(|unit| std::iter::once(unit).chain(&unit.characters));
        for summary in sheets().filter_map(|sheet| sheet.summary.as_ref()) {
            match shares.iter_mut().find(|share| share.category == summary.category) {
                Some(share) => share.points += summary.points,
                None => shares.push(Share { category: summary.category.clone(), points: summary.points }),
            }
        }
        let place = |share: &Share| categories.iter().position(|name| *name == share.category).unwrap_or(usize::MAX);
        shares.sort_by_key(|share| (place(share), share.category.clone()));
        let mut sheet = ArmySheet {
            points: shares.iter().fold(0.0, |sum, share| sum + share.points),
            shares,
            ..ArmySheet::default()
        };
        if !units.is_empty() && sheets().all(|sheet| sheet.fault.is_none()) {
            let write = |of: fn(&UnitSheet) -> &super::UnitLine| {
                let (lines, own_rules): (Vec<_>, Vec<_>) =
                    units.iter().map(|unit| (of(unit).line.clone(), of(unit).own_rules.clone())).unzip();
                write_army_with_a_limit(&army.name, army.limit, &lines, &own_rules)
            };
            let text = write(|unit| &unit.written)?;
            match self.read_army(Source::new("army.toml", &text)).and_then(|file| file.army("army.toml".as_ref())) {
                Ok(read) => (sheet.breaches, sheet.text) = (read.breaches, Some(text.clone())),
                Err(problem) => sheet.fault = Some(problem.cause().into()),
            }
            sheet.standalone_text = self.with_profiles(&army.name, army.limit, text).ok();
        }
        Ok(ArmySheet { units, ..sheet })
    }

    fn with_profiles(&mut self, name: &str, limit: Option<f64>, text: String) -> Result<String, Problem> {
        let File::Army(army) = self.read_army(Source::new("army.toml", &text))? else { return Ok(text) };
        let (lines, own_rules): (Vec<_>, Vec<_>) = army
            .units
            .iter()
            .map(|(builder, unit)| UnitForm::written_out(builder, unit))
            .map(|form| (form.line, form.own_rules))
            .unzip();
        write_army_with_a_limit(name, limit, &lines, &own_rules)
    }

    /// Of some catalogues, the one that a roster was made from, or that has most of the names in a text.
    fn catalogue_for(&mut self, source: &Source, catalogues: &[String]) -> Option<String> {
        let roster = battlescribe::read(source, &self.files, &self.rules).and_then(Result::ok);
        let mut fit = |name: &String| match &roster {
            Some(Read::Roster(list, _)) => {
                let id = rankfile_roster::header(&self.files.read(name.as_ref()).ok()?.text).ok()?.id;
                list.forces.first().filter(|force| force.catalogue_id == id).map(|_| 1)
            }
            _ => Some(self.file(name.as_ref()).ok()?.catalogue()?.mentions_in(&source.text, &self.rules))
                .filter(|&count| count > 0),
        };
        catalogues
            .iter()
            .rev()
            .filter_map(|name| Some((fit(name)?, name)))
            .max_by_key(|found| found.0)
            .map(|found| found.1.clone())
    }

    /// A line that has neither a file nor a profile is from whichever catalogue fits the whole text.
    fn read_drafts(
        &mut self,
        source: &Source,
        lines: &[Line],
        own_rules: &str,
        catalogues: &[String],
    ) -> Result<Vec<UnitDraft>, Problem> {
        check_the_size(lines.len()).map_err(|problem| problem.in_file(&source.name))?;
        let drafts: Vec<UnitDraft> =
            lines.iter().map(|&line| self.split_a_line(line, line.text, own_rules)).collect::<Result<_, _>>()?;
        let needs_one = drafts.iter().flat_map(UnitDraft::all).any(UnitDraft::is_only_a_name);
        let catalogue = needs_one.then(|| self.catalogue_for(source, catalogues)).flatten().unwrap_or_default();
        Ok(drafts.into_iter().map(|draft| self.settled(draft, &catalogue)).collect())
    }

    /// Opens any army. A roster or a list in plain text is read against whichever of some catalogues fits it.
    #[doc(hidden)]
    pub fn open_an_army(&mut self, path: &Path, catalogues: &[String]) -> Result<OpenedArmy, Problem> {
        let mut source = self.files.read(path)?;
        let is_built = source.text.trim_start().starts_with(['<', '{']);
        if !is_built && is_in_toml(&source) {
            let Written { name, limit, units, .. } = read_toml(&mut source)?;
            let lines: Vec<Line> = units.get_ref().iter().map(|unit| Line::in_toml(&source, unit)).collect();
            let own_rules = gather_own_rules([source.clone()])?.to_string();
            let units = self.read_drafts(&source, &lines, &own_rules, catalogues)?;
            return Ok(OpenedArmy {
                army: ArmyDraft { name: title(&name.unwrap_or_default(), &source), limit, units },
                notes: vec![],
            });
        }
        if !is_built && sheet::read(&source, &self.rules).is_none() && is_in_the_notation(&source, &self.files) {
            let lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            let lines: Vec<Line> =
                lines.map(|line| Line::made_of(&source, line, Some(Line::whole(&source).span_of(line)))).collect();
            let units = self.read_drafts(&source, &lines, "", catalogues)?;
            return Ok(OpenedArmy { army: ArmyDraft { name: title("", &source), limit: None, units }, notes: vec![] });
        }
        // Only a file that needs a catalogue is worth the search for one.
        let is_whole = !is_built && self.clone().file(path).is_ok();
        let catalogue = if is_whole { None } else { self.catalogue_for(&source, catalogues) };
        self.files.catalogues = catalogue.iter().map(Into::into).collect();
        let file = self.file(path);
        self.files.catalogues.clear();
        let file = file?;
        let read = file.army(path)?;
        let mut army = ArmyDraft { name: read.name, ..ArmyDraft::default() };
        let mut notes = [read.ignored, read.assumed].concat();
        let File::Army(own) = &*file else {
            let forms = read.units.iter().map(UnitForm::alone);
            army.units = forms.map(|form| self.split_a_form(&form)).collect::<Result<_, _>>()?;
            return Ok(OpenedArmy { army, notes });
        };
        army.limit = own.limit;
        let is_one_selection = |one: &(UnitBuilder, _), other: &(UnitBuilder, _)| {
            one.0.selection.as_ref().zip(other.0.selection.as_ref()).is_some_and(|(one, other)| Arc::ptr_eq(one, other))
        };
        for units in own.units.chunk_by(is_one_selection) {
            if let Some((draft, told)) = catalogue.as_ref().and_then(|file| self.as_a_selection(file, units)) {
                notes.extend(told);
                army.units.push(draft);
                continue;
            }
            notes.extend(catalogue.as_ref().map(|_| {
                format!("{} is written out, since its catalogue's options do not give it", units[0].1.name())
            }));
            for (builder, unit) in units {
                let form = UnitForm::written_out(builder, unit);
                let draft = self.split_a_form(&form)?;
                army.units.push(self.settled(draft, ""));
            }
        }
        Ok(OpenedArmy { army, notes })
    }

    /// The draft of a list's selection, which gave some units, and the notes that only the list had. `None` unless it gives the same.
    fn as_a_selection(&mut self, file: &str, units: &[(UnitBuilder, Arc<Unit>)]) -> Option<(UnitDraft, Vec<String>)> {
        let (builder, unit) = &units[0];
        let models = builder.models.filter(|_| !builder.stands_alone).map(u32::from);
        let mut draft = self.draft_of(file, builder.selection.as_ref()?, models).ok()??;
        draft.wide = if unit.unit().models > 1 { unit.unit().wide.to_string() } else { String::new() };
        let source = Source::new(LABEL, draft.write(&self.rules).ok()?.text);
        let again = self.read_line(Line::whole(&source), None).ok()?.units;
        // A list says more than its selections do, such as who is the general and which spells are known.
        let held = clauses_of(&again[0].0, &again[0].1);
        draft.has = clauses_of(builder, unit).into_iter().filter(|text| !held.contains(text)).collect();
        let notes = builder
            .notes
            .iter()
            .chain(&builder.assumed)
            .filter(|note| !again[0].0.notes.contains(note) && !again[0].0.assumed.contains(note));
        let notes = notes.map(|(_, note)| format!("{}: {note}", draft.name)).collect();
        let points = |units: &[(UnitBuilder, Arc<Unit>)]| {
            units.iter().map(|unit| AnyUnit::from(unit.1.clone()).points()).sum::<f64>()
        };
        (again.len() == units.len() && (points(&again) - points(units)).abs() < 0.01).then_some((draft, notes))
    }
}
