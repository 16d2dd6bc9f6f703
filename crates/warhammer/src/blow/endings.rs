//! The ways that one attack can end, when more is remembered of it than its wounds.

use rankfile_dice::Target;

use super::{Blow, Stage};

/// Chances that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-14;

/// The saves that a victim has for one attack in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spares {
    /// The roll that discounts the first hit.
    pub deflect: Option<u8>,
    /// The first failed armour save is rolled again.
    pub armour: bool,
    /// The ward against the first wound.
    pub ward: Option<u8>,
}

/// A kind of spare save. Its number is its bit in a set of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spare {
    Deflect = 1,
    Armour = 2,
    Ward = 4,
}

impl Spares {
    /// Without those that are spent.
    pub(crate) fn less(self, spent: u8) -> Self {
        let has = |spare: Spare| spent & spare as u8 == 0;
        Self {
            deflect: self.deflect.filter(|_| has(Spare::Deflect)),
            armour: self.armour && has(Spare::Armour),
            ward: self.ward.filter(|_| has(Spare::Ward)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub stage: Stage,
    /// Its roll for damage.
    pub rolled: u32,
    /// The spare saves that it has used up.
    pub spends: u8,
    pub is_a_six: bool,
    pub is_a_hit: bool,
}

impl Ending {
    pub fn of(stage: Stage, rolled: u32) -> Self {
        Self { stage, rolled, spends: 0, is_a_six: false, is_a_hit: false }
    }

    fn at(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    fn spending(self, spare: Spare) -> Self {
        Self { spends: self.spends | spare as u8, ..self }
    }
}

/// The odds need one list of chances whichever of several lists applies. So 0 to 1 is cut wherever any of them is.
/// Returns each piece, with the entry of the list at `place` that it lies in.
pub(crate) fn in_common_pieces<T: Copy>(lists: &[Vec<(T, f64)>], place: usize) -> Vec<(T, f64)> {
    let totals = |list: &Vec<(T, f64)>| {
        list.iter()
            .scan(0.0, |total, way| {
                *total += way.1;
                Some(*total)
            })
            .collect::<Vec<f64>>()
    };
    let mut cuts: Vec<f64> = lists.iter().flat_map(totals).chain([0.0]).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, last| *next - *last < ROUNDING);
    let own = totals(&lists[place]);
    let way = |middle: f64| own.partition_point(|&total| total < middle).min(own.len() - 1);
    cuts.windows(2).map(|ends| (lists[place][way(f64::midpoint(ends[0], ends[1]))].0, ends[1] - ends[0])).collect()
}

impl Blow {
    /// As the wound that a spare ward is rolled for meets it.
    pub(crate) fn with_spare_ward(self) -> Self {
        let better = self.spares.ward.filter(|&needs| self.ward.is_none_or(|ward| needs < ward.needs));
        Self {
            ward: better.map(|needs| Target { needs, ..self.ward.unwrap_or(Target::of(needs)) }).or(self.ward),
            ..self
        }
    }

    /// Each way that it can end against a victim who has spent some spare saves. The chances do not depend on which.
    pub(crate) fn endings_after(&self, spent: u8) -> Vec<(Ending, f64)> {
        if !self.is_counted && self.spares == Spares::default() {
            return self
                .endings()
                .into_iter()
                .map(|(stage, rolled, chance)| (Ending::of(stage, rolled), chance))
                .collect();
        }
        let trace = |spent| {
            let mut endings = vec![];
            Self { spares: self.spares.less(spent), ..*self }.trace(Ending::of(Stage::Hit, 1), 1.0, &mut endings);
            endings
        };
        in_common_pieces(&(0..8).map(trace).collect::<Vec<_>>(), spent.into())
    }

    fn trace(&self, now: Ending, chance: f64, endings: &mut Vec<(Ending, f64)>) {
        let mut end = |ending: Ending, chance: f64| match endings.iter_mut().find(|known| known.0 == ending) {
            Some(known) => known.1 += chance,
            None => endings.push((ending, chance)),
        };
        match now.stage {
            _ if chance == 0.0 => {}
            Stage::Stopped | Stage::Slain => end(now, chance),
            Stage::Wounded => self
                .damage
                .weigh()
                .iter()
                .filter(|damage| damage.1 > 0.0)
                .for_each(|(rolled, share)| end(Ending { rolled: rolled as u32, ..now }, chance * share)),
            _ => self.steps_from(now).into_iter().for_each(|(next, share)| self.trace(next, chance * share, endings)),
        }
    }

    fn steps_from(&self, now: Ending) -> Vec<(Ending, f64)> {
        let stage = now.stage;
        let has_hit = !matches!(stage, Stage::Hit | Stage::Confirm);
        if has_hit && !now.is_a_hit {
            let hit = Ending { is_a_hit: true, ..now };
            let Some(needs) = self.spares.deflect else { return vec![(hit, 1.0)] };
            let (hit, stops) = (hit.spending(Spare::Deflect), Target::of(needs).chance());
            return vec![(hit.at(Stage::Stopped), stops), (hit, 1.0 - stops)];
        }
        if let Some(armour) = self.armour.filter(|_| stage == Stage::Armour && self.spares.armour) {
            let (saves, again) = (armour.chance(), now.spending(Spare::Armour));
            return vec![
                (now.at(Stage::Stopped), saves),
                (again.at(Stage::Stopped), (1.0 - saves) * saves),
                (again.at(Stage::LastSave), (1.0 - saves).powi(2)),
            ];
        }
        let is_warded = matches!(stage, Stage::LastSave | Stage::WardOffDeath) && self.spares.ward.is_some();
        let (blow, now) = if is_warded { (self.with_spare_ward(), now.spending(Spare::Ward)) } else { (*self, now) };
        let Some(target) = blow.roll_at(stage) else { return vec![(now.at(blow.after(stage, None)), 1.0)] };
        let mut steps: Vec<(Ending, f64)> = vec![];
        for (face, chance) in target.weigh() {
            let next = Ending {
                is_a_six: now.is_a_six || stage == Stage::Hit && face >= self.six_on && target.is_met_by(face),
                ..now.at(blow.after(stage, Some(face)))
            };
            match steps.iter_mut().find(|known| known.0 == next) {
                Some(known) => known.1 += chance,
                None => steps.push((next, chance)),
            }
        }
        steps
    }
}
