//! The wounds of a combined unit, and where each new one falls.

use crate::blow::Ending;
use rankfile_kernel::{
    board::{Board, Change, Post},
    fact::Section,
    ruleset::Options,
};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

use super::{
    combined_unit::{CombinedUnit, Member},
    spec::Command,
};
use crate::{
    blow::{Blow, Stage},
    unit::Burn,
};

pub const MAX_GUESTS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct WoundsLeft {
    /// What the troops have left, with their champion.
    pub wounds: u16,
    /// What the champion has lost to attacks that singled him out.
    pub champion_hurt: u8,
    pub guests: [u8; MAX_GUESTS],
    /// The wounds dealt to its challenger in this round beyond those that he had.
    pub overkill: u8,
    /// The step of this round in which its challenger fell, counted from 1, where later blows on him are lost.
    pub fell_at: u8,
    /// What killing blows have scored in this round beyond the wounds that they took.
    pub slain_extra: u8,
    /// What a chariot's crew and beasts have left, or a war machine itself.
    pub parts: [u8; 2],
    pub burned: Burn,
    /// Whose turn it is to take a hit, of those that go to each model in turn.
    pub next_hit: u8,
    /// The spare saves that are used up, with three bits for each member.
    pub spent: u32,
    /// What it has lost in this round that scores nothing, less what it has regained.
    pub unscored: i16,
    /// The 6s to hit, the hits and the unsaved wounds of the strike that is landing, if they are counted.
    pub counts: [u8; 3],
}

/// The odds hash these by the million, and two words are quicker than a dozen fields.
impl Hash for WoundsLeft {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, d, e, f] = self.guests;
        state.write_u64(u64::from_le_bytes([a, b, c, d, e, f, self.champion_hurt, self.overkill]));
        let rare = self.parts[0] ^ self.parts[1] << 4 ^ self.slain_extra ^ self.next_hit << 2 ^ self.unscored as u8;
        state.write_u64(u64::from(self.spent) << 32 | u64::from(rare) << 16 | u64::from(self.wounds));
    }
}

impl Member {
    /// Where its spare saves are in [`WoundsLeft::spent`].
    pub(crate) fn spares_at(self) -> usize {
        3 * match self {
            Self::Troops => 0,
            Self::Champion => 1,
            Self::Guest(index) => 2 + index,
        }
    }
}

impl WoundsLeft {
    /// After losing wounds with no roll: the troops' first, and then the guests' in turn.
    pub fn crumbled(self, wounds: u16) -> Self {
        let mut wounds_left = self;
        let from_troops = wounds.min(wounds_left.wounds);
        wounds_left.wounds -= from_troops;
        let mut owed = wounds - from_troops;
        while owed > 0 && wounds_left.guests.iter().any(|&wounds| wounds > 0) {
            for guest in wounds_left.guests.iter_mut().filter(|wounds| **wounds > 0).take(owed.into()) {
                (*guest, owed) = (*guest - 1, owed - 1);
            }
        }
        wounds_left
    }

    /// With the wounds that it had before, and all else as it is.
    pub(crate) fn restored(self, before: &Self) -> Self {
        Self { wounds: before.wounds, champion_hurt: before.champion_hurt, guests: before.guests, ..self }
    }

    /// Without what lasts only for a round.
    pub fn rested(self) -> Self {
        let burned = if self.burned == Burn::ForGood { Burn::ForGood } else { Burn::No };
        Self { overkill: 0, fell_at: 0, slain_extra: 0, next_hit: 0, unscored: 0, burned, ..self }
    }

    pub fn total(&self) -> u16 {
        self.wounds + self.guests.iter().chain(&self.parts).map(|&wounds| u16::from(wounds)).sum::<u16>()
    }
}

/// The member of a combined unit that a blow is meant for, with all that decides what it costs the combined unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Victim {
    pub member: Member,
    wounds_each: u16,
    /// What the champion started with, or 0 if there never was one.
    champion: u16,
    /// He is in a challenge, so wounds on the troops stop short of him.
    spares_champion: bool,
    max_overkill: u8,
    /// A monster's handlers: their place among the guests, their Wounds, and the roll that sends a wound to them.
    handlers: Option<(usize, u16, u8)>,
    /// Its place in [`WoundsLeft::parts`], and whether the unit is lost with it.
    part: Option<(u8, bool)>,
    /// The step of the round that the blow falls in, counted from 1, if overkill ends with the step of the death.
    step: u8,
    killing_blow_scores_profile: bool,
}

impl Victim {
    pub(crate) fn scoring_profile(self, killing_blow_scores_profile: bool) -> Self {
        Self { killing_blow_scores_profile, ..self }
    }

    pub(crate) fn sparing_champion(self, spares_champion: bool) -> Self {
        Self { spares_champion, ..self }
    }

    pub(crate) fn with_overkill(self, max_overkill: u8) -> Self {
        Self { max_overkill, ..self }
    }

    pub(crate) fn in_step(self, step: usize) -> Self {
        Self { step: if self.max_overkill > 0 { u8::try_from(step + 1).unwrap_or(u8::MAX) } else { 0 }, ..self }
    }

    pub(crate) fn gives_overkill(&self) -> bool {
        self.max_overkill > 0
    }

    /// The most overkill that it may yet give.
    fn overkill_allowed(&self, wounds_left: &WoundsLeft) -> u8 {
        let is_too_late = self.step > 0 && self.left(wounds_left) == 0 && wounds_left.fell_at != self.step;
        if is_too_late { 0 } else { self.max_overkill }
    }

    fn on_champion(&self, wounds_left: &WoundsLeft) -> u16 {
        self.champion.saturating_sub(wounds_left.champion_hurt.into()).min(wounds_left.wounds)
    }

    /// The wounds of the model that is next to fall.
    fn left(&self, wounds_left: &WoundsLeft) -> u16 {
        let on_last = |wounds: u16| wounds.checked_sub(1).map_or(0, |rest| rest % self.wounds_each + 1);
        if let Some((part, _)) = self.part {
            return on_last(wounds_left.parts[usize::from(part)].into());
        }
        match (self.member, wounds_left.wounds - self.on_champion(wounds_left)) {
            (Member::Guest(index), _) => on_last(wounds_left.guests[index].into()),
            (Member::Troops, 0) if self.spares_champion => 0,
            (Member::Troops, 0) | (Member::Champion, _) => self.on_champion(wounds_left),
            (Member::Troops, others) => on_last(others),
        }
    }

    /// Whether another wound would make any difference.
    pub fn can_suffer(&self, wounds_left: &WoundsLeft) -> bool {
        self.left(wounds_left) > 0 || wounds_left.overkill < self.overkill_allowed(wounds_left)
    }

    /// Whether it matters how many wounds one blow causes.
    pub(crate) fn feels_damage(&self) -> bool {
        self.wounds_each > 1 || self.max_overkill > 0
    }

    /// Whether a die must say if a wound falls on the monster or on its handlers.
    pub(crate) fn is_shared(&self, wounds_left: &WoundsLeft) -> bool {
        self.handlers.is_some_and(|(index, ..)| wounds_left.guests[index] > 0 && wounds_left.wounds > 0)
    }

    pub(crate) fn by_die(self, face: u8) -> Self {
        match self.handlers {
            Some((index, wounds_each, needs)) if face >= needs => {
                Self { member: Member::Guest(index), wounds_each, ..self }
            }
            _ => self,
        }
    }

    /// The spare saves that it has used up.
    pub(crate) fn spent(&self, wounds_left: &WoundsLeft) -> u8 {
        (wounds_left.spent >> self.member.spares_at() & 7) as u8
    }

    pub(crate) fn spending(&self, wounds_left: WoundsLeft, spares: u8) -> WoundsLeft {
        WoundsLeft { spent: wounds_left.spent | u32::from(spares) << self.member.spares_at(), ..wounds_left }
    }

    /// After an unsaved attack whose damage came to `rolled`.
    pub(crate) fn after(&self, before: WoundsLeft, blow: &Blow, stage: Stage, rolled: u32) -> WoundsLeft {
        let left = self.left(&before);
        let scores_profile = stage == Stage::Slain && self.killing_blow_scores_profile;
        let whole = match () {
            () if scores_profile && left == 0 => self.wounds_each,
            () if stage == Stage::Slain => left.max(1),
            () => u16::MAX,
        };
        let dealt = blow.wounds_lost(stage, rolled, whole);
        let mut after = self.less(before, dealt);
        if self.member == Member::Troops && self.max_overkill == 0 && stage == Stage::Wounded {
            after = self.less(after, blow.wounds_lost(stage, rolled, left).saturating_sub(left));
        }
        let overkill = u16::from(before.overkill).saturating_add(dealt.saturating_sub(left));
        after.overkill = before.overkill.max(overkill.min(self.overkill_allowed(&before).into()) as u8);
        if left > 0 && dealt > 0 {
            after.burned = after.burned.max(blow.burns);
            after.counts[2] = after.counts[2].saturating_add(blow.is_counted.into());
            after.fell_at = if self.step > 0 && self.left(&after) == 0 { self.step } else { after.fell_at };
            after.slain_extra =
                after.slain_extra.saturating_add(if scores_profile { (self.wounds_each - left) as u8 } else { 0 });
        }
        after
    }

    /// With up to so many wounds taken from the model that is next to fall.
    pub(crate) fn less(&self, mut wounds_left: WoundsLeft, wounds: u16) -> WoundsLeft {
        let lost = wounds.min(self.left(&wounds_left));
        if let Some((part, is_vital)) = self.part {
            let part = &mut wounds_left.parts[usize::from(part)];
            *part -= lost as u8;
            wounds_left.wounds = if is_vital && *part == 0 { 0 } else { wounds_left.wounds };
            return wounds_left;
        }
        match self.member {
            Member::Guest(index) => wounds_left.guests[index] -= lost as u8,
            Member::Troops => wounds_left.wounds -= lost,
            Member::Champion => {
                (wounds_left.wounds, wounds_left.champion_hurt) =
                    (wounds_left.wounds - lost, wounds_left.champion_hurt + lost as u8);
            }
        }
        wounds_left
    }

    /// All that one attack may leave, with its chance. The chances are the same whatever the wounds.
    pub(crate) fn outcomes(&self, before: WoundsLeft, blow: &Blow) -> Vec<(WoundsLeft, f64)> {
        let on_handlers = self.handlers.map(|(.., needs)| (1..=6).filter(|&face| face >= needs).count() as f64 / 6.0);
        let handlers = if self.is_shared(&before) { self.by_die(u8::MAX) } else { *self };
        let victims =
            [(*self, 1.0 - on_handlers.unwrap_or(0.0))].into_iter().chain(on_handlers.map(|chance| (handlers, chance)));
        let leaves = |(Ending { stage, rolled, spends, is_a_six, is_a_hit }, chance): (Ending, f64)| {
            let mut before = self.spending(before, spends);
            for (count, counts) in before.counts.iter_mut().zip([is_a_six, is_a_hit]) {
                *count = count.saturating_add(u8::from(counts && blow.is_counted));
            }
            victims.clone().map(move |(victim, share)| (victim.after(before, blow, stage, rolled), chance * share))
        };
        blow.endings_after(self.spent(&before)).into_iter().flat_map(leaves).collect()
    }

    /// The chance of each of those.
    pub(crate) fn chances(&self, blow: &Blow) -> Vec<f64> {
        self.outcomes(WoundsLeft::default(), blow).into_iter().map(|way| way.1).collect()
    }

    /// All that one attack may leave, each once, in a fixed order.
    pub fn weigh(&self, wounds_left: WoundsLeft, blow: &Blow) -> SmallVec<[(WoundsLeft, f64); 4]> {
        let mut outcomes: SmallVec<[(WoundsLeft, f64); 4]> = SmallVec::new();
        for (after, chance) in self.outcomes(wounds_left, blow) {
            match outcomes.iter_mut().find(|known| known.0 == after) {
                Some(known) => known.1 += chance,
                None => outcomes.push((after, chance)),
            }
        }
        outcomes
    }

    /// The troops that fall between two states. None do to a blow that is meant for a guest.
    pub(crate) fn models_slain(&self, before: &WoundsLeft, after: &WoundsLeft) -> u16 {
        let models = |wounds_left: &WoundsLeft| {
            let champion = self.on_champion(wounds_left);
            (wounds_left.wounds - champion).div_ceil(self.wounds_each) + u16::from(champion > 0)
        };
        models(before) - models(after)
    }
}

impl CombinedUnit<'_> {
    fn plain_victim(&self, member: Member) -> Victim {
        let troops = self.regiment();
        Victim {
            member,
            wounds_each: self.body(member).regiment.wounds_each(),
            champion: if troops.unit.command.champion { troops.wounds_each() } else { 0 },
            spares_champion: false,
            max_overkill: 0,
            handlers: None,
            part: None,
            step: 0,
            killing_blow_scores_profile: false,
        }
    }

    /// One section of a chariot or a war machine.
    pub(crate) fn victim_in(&self, section: Section) -> Victim {
        let whole = self.plain_victim(Member::Troops);
        let Some(part) = self.regiment().part_of(section) else { return whole };
        let wounds_each = self.regiment().parts()[part].1.into();
        Victim { part: Some((part as u8, section == Section::Body)), wounds_each, ..whole }
    }

    pub fn victim(&self, member: Member, options: &Options) -> Victim {
        let handlers = self.guests.iter().position(|(post, _)| *post == Post::Handlers && member == Member::Troops);
        let handlers =
            handlers.map(|index| (index, self.guests[index].1.regiment.wounds_each(), options.handlers_hit_on));
        Victim { handlers, ..self.plain_victim(member) }
    }

    pub fn wounds_of(&self, member: Member) -> u16 {
        match member {
            Member::Troops => self.wounds_left.wounds,
            Member::Champion => self.plain_victim(member).on_champion(&self.wounds_left),
            Member::Guest(index) => self.wounds_left.guests[index].into(),
        }
    }

    /// The troops that are left, with their command group but no guest.
    pub fn models(&self) -> u16 {
        let champion = self.wounds_of(Member::Champion);
        self.regiment().models_with(self.wounds_left.wounds - champion) + u16::from(champion > 0)
    }

    /// Those of its command group who are left now.
    pub fn command_left(&self) -> Command {
        Command { champion: self.is_alive(Member::Champion), ..self.command }.among(self.models())
    }

    /// What makes a board on which it is fresh show it with fewer wounds.
    pub fn changes_to(&self, wounds_left: WoundsLeft) -> Vec<Change> {
        let hurt = Self { wounds_left, ..self.clone() };
        let members = self.members().filter(|&member| member != Member::Champion);
        let lost = [0, 1].map(|part| self.wounds_left.parts[part] - wounds_left.parts[part]);
        members
            .map(|member| hurt.wounds_change(member))
            .chain([Change::PartsHurt { unit: self.troops.id, lost }])
            .collect()
    }

    /// What a board shows it to have left, though its members may have parted there.
    pub fn wounds_on(&self, board: &Board) -> WoundsLeft {
        let piece = &board[self.troops.id];
        let (wounds, champion_hurt, parts) =
            (piece.wounds, piece.champion_hurt, self.regiment().parts_left(piece.parts_hurt));
        let mut left = WoundsLeft { wounds, champion_hurt, parts, ..self.wounds_left };
        left.guests
            .iter_mut()
            .zip(&self.guests)
            .for_each(|(wounds, (_, guest))| *wounds = board[guest.id].wounds as u8);
        left
    }

    /// After the next of the troops to fall has been slain outright.
    pub(crate) fn less_one_model(&self) -> WoundsLeft {
        self.plain_victim(Member::Troops).less(self.wounds_left, u16::MAX)
    }
}
