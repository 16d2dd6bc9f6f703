//! Which models fight, and how many attacks they make.

use std::fmt;

use rankfile_dice::{Dice, Distribution};
use rankfile_table::Face;
use serde::Serialize;
use smallvec::SmallVec;

/// The side of a unit that an enemy is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Arc {
    #[default]
    Front,
    Flank,
    Rear,
}

impl From<Face> for Arc {
    fn from(face: Face) -> Self {
        match face {
            Face::Front => Self::Front,
            Face::Left | Face::Right => Self::Flank,
            Face::Rear => Self::Rear,
        }
    }
}

impl fmt::Display for Arc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["front", "flank", "rear"][*self as usize])
    }
}

/// A unit's models that touch one enemy at the start of a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contact {
    pub arc: Arc,
    pub models: u16,
    /// In a flank, the first rank that touches.
    pub first_rank: u16,
}

/// The models that strike at one enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fighting {
    pub in_contact: u16,
    pub supporting: u16,
    /// These include the first of the front rank to fight, where a champion stands.
    pub leads: bool,
}

/// Shares a unit's models among its contacts, each given with its supporting ranks. No model fights twice.
///
/// Losses come off the back, and a short last rank slides to wherever the fighting is.
pub(super) fn share_out(models: u16, wide: u16, contacts: &[(Contact, u16)]) -> SmallVec<[Fighting; 2]> {
    let ranks = models.div_ceil(wide);
    let mut free: SmallVec<[u16; 32]> = (0..ranks).map(|rank| wide.min(models - rank * wide)).collect();
    let mut shares: SmallVec<[Fighting; 2]> = contacts.iter().map(|_| Fighting::default()).collect();
    let mut take = |rank: u16, wanted: u16| {
        let taken = free.get(usize::from(rank)).map_or(0, |&free| free.min(wanted));
        free.get_mut(usize::from(rank)).into_iter().for_each(|free| *free -= taken);
        taken
    };
    let mut is_led = false;
    for arc in [Arc::Front, Arc::Flank, Arc::Rear] {
        for (share, (contact, _)) in shares.iter_mut().zip(contacts).filter(|(_, (contact, _))| contact.arc == arc) {
            let first = contact.first_rank.min(ranks.saturating_sub(contact.models));
            let mut join = |rank: u16, wanted: u16| {
                let taken = take(rank, wanted.min(contact.models - share.in_contact));
                share.in_contact += taken;
                if rank == 0 && taken > 0 && !is_led {
                    (share.leads, is_led) = (true, true);
                }
            };
            match arc {
                Arc::Front => join(0, wide),
                Arc::Flank => (first..first + contact.models).for_each(|rank| join(rank, 1)),
                Arc::Rear => (ranks.saturating_sub(2)..ranks).rev().for_each(|rank| join(rank, wide)),
            }
        }
    }
    for (share, (contact, support)) in
        shares.iter_mut().zip(contacts).filter(|(_, (contact, _))| contact.arc == Arc::Front)
    {
        share.supporting = (1..=*support).map(|rank| take(rank, contact.models)).sum();
    }
    shares
}

/// The attacks that each kind of model makes in one strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attacks {
    pub each: Dice,
    /// How many strike from one model, as a chariot's crew do.
    pub copies: u16,
    /// The most that a supporting model makes.
    pub supporting: u8,
    /// What a champion adds.
    pub champion: u8,
}

/// A number of attacks, some of which may have to be rolled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally {
    pub fixed: u32,
    pub dice: Dice,
    /// So many models roll the dice and keep them all, and so many keep no more than `cap`.
    pub rolling: u16,
    pub capped: u16,
    pub cap: u8,
}

impl Attacks {
    pub fn in_contact_only(each: Dice) -> Self {
        Self { each, copies: 1, supporting: 0, champion: 0 }
    }

    pub fn tally(&self, fighting: Fighting, has_champion: bool) -> Tally {
        let champion = if fighting.leads && has_champion { self.champion.into() } else { 0 };
        let [in_contact, supporting] = [fighting.in_contact, fighting.supporting].map(|models| models * self.copies);
        let fighting = Fighting { in_contact, supporting, ..fighting };
        let times = |models: u16, each: u8| u32::from(models) * u32::from(each);
        let rolled = Tally { dice: self.each, rolling: fighting.in_contact, ..Tally::default() };
        match self.each.as_fixed() {
            Some(each) => {
                let fixed = times(fighting.in_contact, each) + times(fighting.supporting, each.min(self.supporting));
                Tally { fixed: fixed + champion, ..Tally::default() }
            }
            // Dice come to at least 1, so a cap of 1 or less needs no roll.
            None if self.supporting <= 1 => {
                Tally { fixed: times(fighting.supporting, self.supporting) + champion, ..rolled }
            }
            None => Tally { fixed: champion, capped: fighting.supporting, cap: self.supporting, ..rolled },
        }
    }
}

impl Tally {
    pub fn is_fixed(&self) -> bool {
        self.rolling + self.capped == 0
    }

    pub fn largest(&self) -> u32 {
        self.fixed + u32::from(self.rolling) * self.dice.largest() + u32::from(self.capped) * u32::from(self.cap)
    }

    /// The total, given a way to roll the dice once.
    pub fn total(&self, mut roll: impl FnMut() -> u32) -> u32 {
        let full: u32 = (0..self.rolling).map(|_| roll()).sum();
        self.fixed + full + (0..self.capped).map(|_| roll().min(self.cap.into())).sum::<u32>()
    }

    pub fn weigh(&self) -> Distribution {
        let dice = self.dice.weigh();
        let capped = dice.map(|attacks| attacks.min(self.cap.into())).times(self.capped.into());
        dice.times(self.rolling.into()).plus(&capped).map(|attacks| attacks + self.fixed as usize)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            (self.rolling > 0).then(|| format!("{}×({})", self.rolling, self.dice)),
            (self.capped > 0).then(|| format!("{}×({}, at most {})", self.capped, self.dice, self.cap)),
            (self.fixed > 0 || self.is_fixed()).then(|| self.fixed.to_string()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" + "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contact(arc: Arc, models: u16) -> (Contact, u16) {
        (Contact { arc, models, first_rank: 0 }, 1)
    }

    #[test]
    fn a_unit_beset_on_three_sides_uses_each_model_once() {
        // Three ranks of five. The corner model fights to the front, so the flank has the other two of its file.
        // The rear takes the four left in the last rank and one from the second, which leaves three to support.
        let shares = share_out(15, 5, &[contact(Arc::Rear, 5), contact(Arc::Flank, 3), contact(Arc::Front, 5)]);
        let counts: Vec<_> = shares.iter().map(|share| (share.in_contact, share.supporting, share.leads)).collect();
        assert_eq!(counts, [(5, 0, false), (2, 0, false), (5, 3, true)]);
    }
}
