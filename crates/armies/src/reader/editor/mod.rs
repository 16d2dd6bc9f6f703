//! Units and armies as an editor holds them. A draft is only ever read by way of its line, so the page, the terminal
//! and a kept army cannot disagree.

mod army;
mod draft;
mod summary;

use rankfile_kernel::{Problem, Source};
use rankfile_warhammer::unit::Role;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    army::{ArmyDraft, ArmySheet, OpenedArmy},
    draft::{FieldFault, UnitDraft, stats_of},
    summary::UnitSummary,
};
use super::{
    File, Parts, Reader,
    army::{gather_own_rules, own_rules_in},
    unit_form::UnitForm,
};
use crate::{
    battlescribe::{CatalogueUnit, Order, UnitOption},
    notation::{Clause, Pick, UnitBuilder, clause},
    text::Line,
};

const LABEL: &str = "the unit";
const MAX_CHARACTERS: usize = 20;

/// What a player does to a unit, other than fill in a field.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum UnitChange {
    /// Clauses, which put out those that they exclude.
    Add(String),
    /// An option's path, with ` = N` after it for a number. It puts out those that it excludes.
    Pick(String),
    /// A whole line, in place of the unit.
    Line(String),
}

/// A unit's line, with the TOML of its own weapons, rules and spells.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct UnitLine {
    pub line: String,
    pub own_rules: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct UnitSheet {
    pub draft: UnitDraft,
    /// With its characters. It is what a question names it by.
    #[serde(flatten)]
    pub written: UnitLine,
    /// The same unit with its profile written out, for someone who lacks its catalogue.
    pub standalone: UnitLine,
    /// `None` if there is a fault.
    pub summary: Option<UnitSummary>,
    pub fault: Option<FieldFault>,
    pub options: Vec<UnitOption>,
    /// With no options listed.
    pub characters: Vec<UnitSheet>,
}

fn own_rules_of<'a>(drafts: impl Iterator<Item = &'a UnitDraft>) -> Result<String, Problem> {
    Ok(gather_own_rules(drafts.map(|draft| Source::new("its own rules", &draft.own_rules)))?.to_string())
}

impl Reader {
    /// What an army may take from a catalogue.
    #[doc(hidden)]
    pub fn catalogue_units(&mut self, file: &str) -> Result<Vec<CatalogueUnit>, Problem> {
        let not_one = || Problem::new("this is not a catalogue").in_file(file);
        self.file(file.as_ref())?.catalogue().ok_or_else(not_one)?.units()
    }

    /// A line as it stands. One that cannot be read still fills the fields, so that it can be mended there.
    fn split_a_line(&mut self, line: Line, text: &str, own_rules: &str) -> Result<UnitDraft, Problem> {
        let Parts { reference, name, rest } = Parts::of(line, text, &self.files)?;
        let file = reference.as_ref().map(|(_, path)| self.file(path));
        if let Some(Ok(File::Army(_) | File::Battlesystem(_))) = file.as_ref().map(|file| file.as_deref()) {
            let source = Source::new(LABEL, text);
            let own = own_rules_in(own_rules, &self.rules)?;
            let form = match self.rules.is_battlesystem() {
                true => UnitForm::alone(&self.troops(Line::whole(&source), own.as_ref())?),
                false => UnitForm::of(
                    &self.read_alone(Line::whole(&source), &source.text, own.as_ref(), UnitBuilder::default())?.0,
                ),
            };
            return self.split_a_form(&form);
        }
        // A file that was written elsewhere names its catalogue by a path, and a kept one has only a name.
        let kept = |written: &str| {
            written
                .rsplit(['/', '\\'])
                .next()
                .filter(|name| self.files.has(name.as_ref()))
                .unwrap_or(written)
                .to_owned()
        };
        let file = reference.map_or(String::new(), |(written, _)| kept(written));
        let mut draft = UnitDraft { file, name: name.into(), own_rules: own_rules.into(), ..UnitDraft::default() };
        for text in rest {
            match (clause::read(text), text.split_once('(')) {
                (Ok(Clause::Guest(Role::Character, ..)), Some((_, inside))) => {
                    draft.characters.push(self.split_a_line(line, &inside[..inside.len() - 1], own_rules)?)
                }
                _ => draft.add(text),
            }
        }
        if self.rules.is_battlesystem() {
            draft.has.extend(Some(std::mem::take(&mut draft.troop)).filter(|troop| !troop.is_empty()));
        }
        Ok(draft)
    }

    fn split_a_form(&mut self, form: &UnitForm) -> Result<UnitDraft, Problem> {
        let source = Source::new(LABEL, &form.line);
        self.split_a_line(Line::whole(&source), &source.text, &form.own_rules)
    }

    /// The draft of a selection, if its catalogue's options can give it.
    fn draft_of(
        &mut self,
        file: &str,
        selection: &rankfile_roster::Selection,
        models: Option<u32>,
    ) -> Result<Option<UnitDraft>, Problem> {
        let opened = self.file(file.as_ref())?;
        let entry = opened.catalogue().map(|catalogue| catalogue.entry_of(selection)).transpose()?.flatten();
        let Some((name, usual)) = entry else { return Ok(None) };
        Ok(usual.picks_for(selection, models)?.map(|picks| UnitDraft {
            file: file.into(),
            name,
            models: models.map(|models| models.to_string()).unwrap_or_default(),
            options: picks.iter().map(Pick::to_string).collect(),
            ..UnitDraft::default()
        }))
    }

    /// The selection that a draft makes, and the clauses that its catalogue does not sell.
    fn order_of(&mut self, draft: &UnitDraft) -> Result<Option<(Order, Vec<String>)>, FieldFault> {
        if !self.files.has(draft.file.as_ref()) || self.rules.is_battlesystem() {
            return Ok(None);
        }
        let written = draft.write_alone(&self.rules)?;
        let own =
            own_rules_in(&draft.own_rules, &self.rules).map_err(|problem| FieldFault::of("own_rules", &problem))?;
        let source = Source::new(LABEL, &written.text);
        let started = self.start(Line::whole(&source), &source.text, own.as_ref(), UnitBuilder::default());
        let started = started.map_err(|problem| written.blame(&problem))?;
        let left = started.left.iter().chain(&started.held).map(|&text| text.into()).collect();
        Ok(started.order.map(|order| (order, left)))
    }

    /// Moves whatever its catalogue sells into its options, with one more if a `pick` is given.
    fn tidy_up(&mut self, draft: &mut UnitDraft, pick: Option<&Pick>) -> Result<(), FieldFault> {
        let Some((mut order, left)) = self.order_of(draft)? else { return Ok(()) };
        let blame = |problem: Problem| FieldFault::of("options", &problem);
        pick.map(|pick| order.pick(pick, true)).transpose().map_err(blame)?;
        let (selection, models) = (order.selection(order.unit).map_err(blame)?, order.stated_models().map_err(blame)?);
        let Some(mut tidy) = self.draft_of(&draft.file, &selection, models).map_err(blame)? else {
            draft.options.extend(pick.map(Pick::to_string));
            return Ok(());
        };
        left.iter().for_each(|text| tidy.add(text));
        tidy.models = if order.copies > 1 { order.copies.to_string() } else { tidy.models };
        *draft = UnitDraft { own_rules: draft.own_rules.clone(), characters: draft.characters.clone(), ..tidy };
        Ok(())
    }

    /// With its options as controls have them, or the troop type that it comes to. A bare name is one of `catalogue`.
    fn settled(&mut self, mut draft: UnitDraft, catalogue: &str) -> UnitDraft {
        let mut characters = std::mem::take(&mut draft.characters);
        for draft in characters.iter_mut().chain([&mut draft]) {
            if draft.is_only_a_name() {
                draft.file = catalogue.into();
            }
            // A fault shows when the draft is read.
            _ = self.tidy_up(draft, None);
            if draft.file.is_empty() && draft.troop.is_empty() && !self.rules.is_battlesystem() {
                let line = draft.write_alone(&self.rules).map(|line| line.text).unwrap_or_default();
                let unit = self.any_unit(LABEL, &line, &draft.own_rules).ok();
                draft.troop = unit.and_then(|unit| Some(unit.regiment()?.unit().troop)).unwrap_or_default().to_string();
            }
        }
        UnitDraft { characters, ..draft }
    }

    fn change(&mut self, draft: &UnitDraft, change: &UnitChange) -> Result<UnitDraft, FieldFault> {
        let mut draft = draft.clone();
        match change {
            UnitChange::Line(text) => {
                let source = Source::new(LABEL, text);
                let read = self.split_a_line(Line::whole(&source), &source.text, &draft.own_rules);
                return read
                    .map(|read| self.settled(read, &draft.file))
                    .map_err(|problem| FieldFault::of("line", &problem));
            }
            UnitChange::Pick(text) => {
                let pick = text.parse().map_err(|problem| FieldFault::of("options", &problem))?;
                self.tidy_up(&mut draft, Some(&pick))?;
                let is_no_unit =
                    |_| FieldFault::new("options", "it is no unit without that, so choose another in its place");
                self.order_of(&draft).map_err(is_no_unit)?;
            }
            UnitChange::Add(text) => {
                let new = clause::split(text).map_err(|(_, problem)| FieldFault::of("add", &problem))?;
                draft.has.retain(|old| !new.iter().any(|new| self.displaces(new, old)));
                new.iter().for_each(|text| draft.add(text));
                if self.rules.is_battlesystem() {
                    draft.has.extend(Some(std::mem::take(&mut draft.troop)).filter(|troop| !troop.is_empty()));
                }
                let is_mounted = draft.parts.iter().any(|part| part.name == "mount");
                if is_mounted && draft.file.is_empty() && ["", "infantry"].contains(&draft.troop.as_str()) {
                    draft.troop = "cavalry".into();
                }
                self.tidy_up(&mut draft, None).map_err(|fault| FieldFault { field: "add".into(), ..fault })?;
            }
        }
        Ok(draft)
    }

    /// All that an editor shows of a unit. A change that cannot be made is its fault, and leaves the draft as it was.
    #[doc(hidden)]
    pub fn edit(&mut self, draft: UnitDraft, change: Option<&UnitChange>) -> UnitSheet {
        match change.map(|change| self.change(&draft, change)).transpose() {
            Ok(changed) => self.sheet(changed.unwrap_or(draft), true),
            Err(fault) => UnitSheet { fault: Some(fault), ..self.sheet(draft, true) },
        }
    }

    fn sheet(&mut self, draft: UnitDraft, lists_options: bool) -> UnitSheet {
        let alone = |character: &UnitDraft| UnitDraft { characters: vec![], ..character.clone() };
        let characters = draft.characters.iter().take(MAX_CHARACTERS);
        let characters = characters.map(|character| self.sheet(alone(character), false)).collect();
        let mut sheet = UnitSheet { characters, ..UnitSheet::default() };
        sheet.fault = self.fill_in(&mut sheet, &draft, lists_options).err();
        UnitSheet { draft, ..sheet }
    }

    fn fill_in(&mut self, sheet: &mut UnitSheet, draft: &UnitDraft, lists_options: bool) -> Result<(), FieldFault> {
        let order = if lists_options { self.order_of(draft)? } else { None };
        let options = order.map(|(order, _)| order.menu()).transpose();
        sheet.options = options.map_err(|problem| FieldFault::of("options", &problem))?.unwrap_or_default();
        if let Some(lacking) = Some(&draft.file).filter(|file| !file.is_empty() && !self.files.has(file.as_ref())) {
            return Err(FieldFault::new(
                "file",
                format!("its catalogue, {lacking}, is not here. Add it, and the unit is as it was"),
            ));
        }
        let written = draft.write(&self.rules)?;
        let blame_its_rules = |problem: Problem| FieldFault::of("own_rules", &problem);
        sheet.written =
            UnitLine { line: written.text.clone(), own_rules: own_rules_of(draft.all()).map_err(blame_its_rules)? };
        if draft.file.is_empty() && draft.troop.is_empty() && !self.rules.is_battlesystem() {
            return Err(FieldFault::new("troop", "choose its troop type"));
        }
        let own = own_rules_in(&sheet.written.own_rules, &self.rules).map_err(blame_its_rules)?;
        let source = Source::new(LABEL, &written.text);
        let (summary, form) = self.summarise(Line::whole(&source), own.as_ref()).map_err(|problem| {
            let fault = written.blame(&problem);
            let is_blank = |stat: &String| draft.profile.get(stat).is_none_or(|value| value.trim().is_empty());
            let blank = stats_of(&self.rules).into_iter().filter(|stat| stat != "BS").find(is_blank);
            match blank.filter(|_| {
                draft.file.is_empty() && fault.message.starts_with(&format!("{} has no ", draft.name.trim()))
            }) {
                Some(stat) => FieldFault::new(&format!("profile.{stat}"), format!("fill in its {stat}")),
                None => fault,
            }
        })?;
        sheet.standalone = match draft.all().all(|draft| draft.file.is_empty()) {
            true => sheet.written.clone(),
            false => UnitLine { line: form.line, own_rules: form.own_rules },
        };
        sheet.summary = Some(summary);
        Ok(())
    }
}
