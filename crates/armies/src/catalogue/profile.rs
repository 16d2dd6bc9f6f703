//! One model's line in a catalogue.

use rankfile_rules::{
    warhammer::{Aspect, Carried, Stat, TroopType},
    words::{closest, plain, printable},
};
use roxmltree::Node;

use super::tree::{Kind, characteristics, kind, name};
use crate::draft::Draft;

/// A weapon's profile has a Strength too, and a war machine's has Wounds, but only a model's has most of the nine.
pub fn is_model(node: Node) -> bool {
    kind(node) == Kind::Profile
        && characteristics(node).filter(|(column, _)| Stat::named(column).is_some()).count() >= 6
}

fn is_blank(value: &str) -> bool {
    ["", "-", "–", "—"].contains(&value)
}

/// Catalogues are typed by hand: "Cavarly (Special Character)", "Monsterous Beast".
fn troop_type(written: &str) -> Option<TroopType> {
    let written = written.split('(').next().unwrap_or_default();
    let is_a_slip = |guess: &&str| guess.len().abs_diff(written.trim().len()) <= 1;
    TroopType::named(written)
        .or_else(|| TroopType::named(closest(written, TroopType::NAMES.map(|(_, name)| name)).filter(is_a_slip)?))
}

pub fn read(profile: Node) -> Draft {
    let mut draft = Draft { name: printable(name(profile)), ..Draft::default() };
    for (column, value) in characteristics(profile) {
        let as_written = printable(&format!("{column} {value}"));
        match (Stat::named(column), plain(column).replace(' ', "").as_str()) {
            (Some(stat), _) => match value.trim_end_matches('"').parse() {
                Err(_) if !is_blank(value) => {
                    draft.notes.push((
                        Aspect::Stat(stat),
                        printable(&format!("{} `{value}`, which is neither a number nor dice", stat.long_name())),
                    ));
                }
                value => {
                    draft.profile[stat] = value.ok();
                    draft.given.push(stat);
                }
            },
            _ if is_blank(value) || value.starts_with("- ") => {}
            (None, "typ" | "trooptyp" | "unittyp") => {
                draft.troop = troop_type(value);
                draft.notes.extend(draft.troop.is_none().then_some((Aspect::Troop, as_written)));
            }
            (None, "wardsav" | "ward") if ["2+", "3+", "4+", "5+", "6+"].contains(&value) => {
                draft.gear.extend(format!("{value} ward").parse::<Carried>());
            }
            // Catalogues use this column for a final save, for natural armour and for a mount's bonus alike.
            (None, "armoursav" | "sav") => draft.notes.push((Aspect::Save, as_written)),
            (None, _) => draft.mentions.push(as_written),
        }
    }
    draft
}
