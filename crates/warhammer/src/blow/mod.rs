//! One attack, from the roll to hit to the wounds lost, as data. Rolling and weighing both walk [`Blow::after`].

mod endings;

pub use self::endings::Spares;
pub(crate) use self::endings::{Ending, Spare, in_common_pieces};
use rankfile_dice::{Dice, Distribution, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blow {
    /// `None` hits automatically.
    pub hit: Option<Target>,
    /// The second roll of a shot that needs 7 or more.
    pub confirm: Option<Target>,
    /// The least roll to hit that wounds at once.
    pub poison: Option<u8>,
    /// `None` cannot wound.
    pub wound: Option<Target>,
    /// The least roll to wound that slays.
    pub slays: Option<u8>,
    /// A 6 to wound allows no armour save.
    pub six_pierces: bool,
    /// What would slay only wounds, with no save but a ward.
    pub spares_life: bool,
    pub armour: Option<Target>,
    /// The best of ward and parry.
    pub ward: Option<Target>,
    pub regeneration: Option<Target>,
    pub damage: Dice,
    /// Each wound counts twice, as fire does on the Flammable.
    pub doubled: bool,
    /// What a wound from it does to its victim's regeneration.
    pub burns: Burn,
    /// The Wounds of its victim's profile, if what he cannot take passes to the next model. Otherwise 0.
    pub spills: u8,
    /// Any unsaved wound slays.
    pub kills: bool,
    pub spares: Spares,
    /// Its 6s, hits and wounds are counted, for the triggers that they set off.
    pub is_counted: bool,
    /// The least hit that is counted as a 6.
    pub six_on: u8,
}

/// Whether a flaming wound has stopped a unit's regeneration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Burn {
    #[default]
    No,
    ForThePhase,
    ForGood,
}

/// How far one attack has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Hit,
    Confirm,
    Wound,
    Armour,
    /// The ward or the regeneration, whichever is better.
    LastSave,
    /// Only a ward stops a killing blow.
    WardOffDeath,
    Wounded,
    Slain,
    Stopped,
}

impl Stage {
    pub const ROLLED: [Self; 6] =
        [Self::Hit, Self::Confirm, Self::Wound, Self::Armour, Self::LastSave, Self::WardOffDeath];
}

impl Blow {
    /// One wound that nothing stops.
    pub const SURE: Self = Self {
        hit: None,
        confirm: None,
        poison: None,
        wound: Some(Target::of(1)),
        slays: None,
        six_pierces: false,
        spares_life: false,
        armour: None,
        ward: None,
        regeneration: None,
        damage: Dice::fixed(1),
        doubled: false,
        burns: Burn::No,
        spills: 0,
        kills: false,
        spares: Spares { deflect: None, armour: false, ward: None },
        is_counted: false,
        six_on: 6,
    };

    pub fn regenerates(&self) -> bool {
        self.regeneration.is_some_and(|save| self.ward.is_none_or(|ward| save.needs < ward.needs))
    }

    /// The roll at a stage, if there is one to make.
    pub fn roll_at(&self, stage: Stage) -> Option<Target> {
        match stage {
            Stage::Hit => self.hit,
            Stage::Confirm => self.confirm,
            Stage::Wound => self.wound,
            Stage::Armour => self.armour,
            Stage::LastSave if self.regenerates() => self.regeneration,
            Stage::LastSave | Stage::WardOffDeath => self.ward,
            Stage::Wounded | Stage::Slain | Stage::Stopped => None,
        }
    }

    /// Where an attack goes from a stage, given the face that was rolled there, if any was.
    pub fn after(&self, stage: Stage, face: Option<u8>) -> Stage {
        let made = self.roll_at(stage).zip(face).map(|(target, face)| target.is_met_by(face));
        match (stage, made) {
            (Stage::Hit, Some(true)) if self.poison.is_some() && face >= self.poison => Stage::Armour,
            (Stage::Hit, Some(true)) if self.confirm.is_some() => Stage::Confirm,
            (Stage::Hit | Stage::Confirm, Some(true) | None) => Stage::Wound,
            (Stage::Wound, Some(true)) if self.slays.is_some() && face >= self.slays => Stage::WardOffDeath,
            (Stage::Wound, Some(true)) if self.six_pierces && face == Some(6) => Stage::LastSave,
            (Stage::Wound, Some(true)) => Stage::Armour,
            (Stage::Armour, Some(false) | None) => Stage::LastSave,
            (Stage::LastSave, Some(false) | None) if self.kills => Stage::Slain,
            (Stage::LastSave, Some(false) | None) => Stage::Wounded,
            (Stage::WardOffDeath, Some(false) | None) if self.spares_life => Stage::Wounded,
            (Stage::WardOffDeath, Some(false) | None) => Stage::Slain,
            _ => Stage::Stopped,
        }
    }

    /// The wounds that an unsaved attack takes from a unit whose next model has `left`, if its damage came to `rolled`.
    pub fn wounds_lost(&self, stage: Stage, rolled: u32, left: u16) -> u16 {
        match stage {
            Stage::Slain => left,
            Stage::Wounded => (rolled << u32::from(self.doubled)).min(left.max(self.spills.into()).into()) as u16,
            _ => 0,
        }
    }

    /// The chance that one attack reaches each stage, by the stage's number.
    fn chances(&self) -> [f64; 9] {
        let mut reached = [0.0; 9];
        reached[Stage::Hit as usize] = 1.0;
        for stage in Stage::ROLLED {
            let here = reached[stage as usize];
            match self.roll_at(stage) {
                None => reached[self.after(stage, None) as usize] += here,
                Some(target) => target
                    .weigh()
                    .for_each(|(face, chance)| reached[self.after(stage, Some(face)) as usize] += here * chance),
            }
        }
        reached
    }

    /// Of a blow that is sure to wound: the chances of a plain hit, and of a poisoned one.
    pub fn hits(&self) -> [f64; 2] {
        let chances = self.chances();
        [chances[Stage::Wound as usize], chances[Stage::Armour as usize] - chances[Stage::Wound as usize]]
    }

    /// As it is when poison has spared it the roll to wound.
    pub fn poisoned(self) -> Self {
        Self { wound: self.wound.and(Self::SURE.wound), slays: None, six_pierces: false, ..self }
    }

    /// Each way that one attack can end: its stage, its roll for damage, and the chance of both.
    pub fn endings(&self) -> Vec<(Stage, u32, f64)> {
        let chances = self.chances();
        let damage = self.damage.weigh();
        let sure = [Stage::Stopped, Stage::Slain].map(|stage| (stage, 1, chances[stage as usize]));
        let wounded = damage
            .iter()
            .map(|(rolled, chance)| (Stage::Wounded, rolled as u32, chance * chances[Stage::Wounded as usize]));
        sure.into_iter().chain(wounded).filter(|ending| ending.2 > 0.0).collect()
    }

    /// The wounds that one attack takes from a model with `left`.
    pub fn weigh(&self, left: u16) -> Distribution {
        let lost = |(stage, rolled, chance)| (self.wounds_lost(stage, rolled, left).into(), chance);
        self.endings().into_iter().map(lost).collect()
    }
}
