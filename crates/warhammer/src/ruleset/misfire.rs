//! The charts of misfires.

use std::sync::Arc;

use rankfile_kernel::words::slug;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Action, Item};

/// The names of the results of a chart, by the face of a D6.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(rename = "Misfires")]
pub struct MisfireChart([String; 6]);

impl MisfireChart {
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|name| slug(name))
    }
}

/// The results themselves. It is empty for a weapon that cannot misfire.
#[derive(Clone, Debug, Default)]
pub struct Misfires(pub(super) Arc<[Arc<Item>]>);

impl Misfires {
    /// How often in one turn a misfire can be put right.
    pub const MAX_FIXES: u8 = 2;

    pub(crate) fn on(&self, face: u8) -> Option<&Item> {
        self.0.get(usize::from(face) - 1).map(|result| &**result)
    }

    /// How many times the shot's dice are thrown on average, if each throw misfires with this chance.
    pub fn throws(&self, misfires: f64) -> f64 {
        let fixes = self.0.iter().map(|result| chance_to_go_again(&result.run)).sum::<f64>();
        (0..=Self::MAX_FIXES).map(|times| (misfires * fixes / 6.0).powi(times.into())).sum()
    }
}

fn chance_to_go_again(actions: &[Action]) -> f64 {
    let of = |action: &Action| match action {
        Action::Again {} => 1.0,
        Action::Chance { needs, run } => rankfile_dice::Target::of(*needs).chance() * chance_to_go_again(run),
        Action::Table { dice, rows, .. } => {
            let row = |roll: usize| super::Row::at(rows, roll as u32).map_or(0.0, |row| chance_to_go_again(&row.run));
            dice.weigh().iter().map(|(roll, chance)| chance * row(roll)).sum()
        }
        _ => 0.0,
    };
    1.0 - actions.iter().map(|action| 1.0 - of(action)).product::<f64>()
}
