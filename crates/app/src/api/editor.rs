//! The unit editor and the army builder.

use std::sync::Arc;

use rankfile_armies::{ArmyDraft, ArmySheet, OpenedArmy, UnitChange, UnitDraft, UnitSheet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Given,
    armies::{keep_in_place_of, shelf_name},
};
use crate::{
    fault::Fault,
    session::{App, Caller},
    store::{Kept, Shelf},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitEdit {
    rules: Given,
    #[serde(default)]
    draft: UnitDraft,
    change: Option<UnitChange>,
}

pub fn edit(app: &Arc<App>, caller: &Caller, asked: UnitEdit) -> Result<UnitSheet, Fault> {
    Ok(asked.rules.context(app, caller, &[])?.reader().edit(asked.draft, asked.change.as_ref()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    rules: Given,
    /// An army file, a roster, a spreadsheet or a list in plain text.
    file: Given,
}

pub fn open(app: &Arc<App>, caller: &Caller, Opening { rules, file }: Opening) -> Result<OpenedArmy, Fault> {
    let context = rules.context(app, caller, std::slice::from_ref(&file))?;
    let kept = app.catalogues(caller)?;
    let mut catalogues: Vec<_> = kept.listed.iter().filter(|own| own.is_an_army && !own.lacks_its_game).collect();
    // Of two that fit a list as well, the one that was made for these rules is meant.
    catalogues.sort_by_key(|own| !own.rulesets.contains(&context.rules.recipe().built_in.as_str()));
    let catalogues: Vec<String> = catalogues.into_iter().map(|own| own.file.clone()).collect();
    Ok(context.reader().open_an_army(file.name.as_ref(), &catalogues)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Building {
    rules: Given,
    army: ArmyDraft,
}

pub fn build(app: &Arc<App>, caller: &Caller, Building { rules, army }: Building) -> Result<ArmySheet, Fault> {
    Ok(rules.context(app, caller, &[])?.reader().army_sheet(army)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Saving {
    rules: Given,
    army: ArmyDraft,
    /// The text of the army of that name as it was last seen, or empty if there was none. If it has changed since, the
    /// answer is 409. Without this, any is replaced.
    replaces: Option<String>,
}

pub fn save(app: &Arc<App>, caller: &Caller, Saving { rules, army, replaces }: Saving) -> Result<Kept, Fault> {
    let name = shelf_name(&army.name)?;
    let sheet = rules.context(app, caller, &[])?.reader().army_sheet(army)?;
    let why = match sheet.units.is_empty() {
        true => "an army needs at least one unit".into(),
        false => sheet.fault.unwrap_or("mend the units that are marked first".into()),
    };
    let kept = Kept { name, rules: rules.name, text: sheet.text.ok_or_else(|| Fault::bad(why))? };
    keep_in_place_of(app, Shelf::Army, kept, replaces)
}
