//! The state of one side in a round, and all that can befall it.

use super::Fighter;
use super::Strike;
use super::regeneration::Regrowth;
use super::sharing::Sharing;
use crate::unit::{Member, Token, Tokens};
use rankfile_dice::Distribution;
use rankfile_kernel::{
    Side,
    board::Temper,
    combat::{Forget, Hit, Places},
};
use smallvec::SmallVec;
use std::sync::Arc;

use super::Melee;
use crate::{
    blow::Blow,
    unit::{Victim, WoundsLeft},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FighterState {
    pub wounds_left: WoundsLeft,
    pub temper: Temper,
    pub tokens: Tokens,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SideState {
    /// In the order of [`Melee::fighters`].
    pub fighters: SmallVec<[FighterState; 1]>,
    /// By clash, where nobody steps up for the slain. It is empty otherwise.
    pub(super) slain: SmallVec<[u16; 2]>,
}

impl SideState {
    /// Without what lasts only for a round.
    pub(super) fn rested(&self) -> Self {
        let mut rested = self.clone();
        for fighter in &mut rested.fighters {
            fighter.wounds_left = fighter.wounds_left.rested();
            fighter.tokens = fighter.tokens.rested();
        }
        rested.slain.fill(0);
        rested
    }

    /// A unit that has left the fight is as one that is dead.
    pub(super) fn keeping(&self, kept: Places) -> Self {
        let mut side = self.clone();
        for (_, fighter) in side.fighters.iter_mut().enumerate().filter(|&(place, _)| !kept.has(place)) {
            *fighter =
                FighterState { wounds_left: WoundsLeft::default(), temper: Temper::Led, tokens: Tokens::default() };
        }
        side
    }

    /// With the score that it has forgotten.
    pub(super) fn forgetting(&self, what: Forget) -> (Self, i32) {
        let (mut side, mut score) = (self.clone(), 0);
        for FighterState { wounds_left: left, .. } in side.fighters.iter_mut().filter(|_| what.extra_score) {
            score += i32::from(left.overkill) + i32::from(left.slain_extra);
            (left.overkill, left.fell_at, left.slain_extra) = (0, 0, 0);
        }
        if what.casualties {
            side.slain.fill(0);
        }
        (side, score)
    }
}

/// Something that befalls a fighter, by its place in its side.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MeleeHit {
    pub(super) fighter: usize,
    pub(super) kind: HitKind,
    /// What it takes or gives back counts for the combat result.
    pub(super) is_scored: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum HitKind {
    Blow {
        blow: Blow,
        victim: Victim,
        clash: usize,
        sharing: Option<Arc<Sharing>>,
        counted_as: Option<usize>,
    },
    /// A hit of an ability: each place that it can fall, with the bits of its chance.
    Hit(Vec<(u64, Blow, Victim)>),
    /// What a member regains, and what of that is the champion's.
    Heal {
        member: Member,
        wounds: u16,
        champions: u8,
    },
    Token(Token),
    Temper(Temper),
    ForgetStrikes,
    Regrowth(Regrowth),
    Crumble {
        wounds: u16,
    },
    /// It has again the wounds that it began the round with.
    Restore(WoundsLeft),
}

impl MeleeHit {
    /// The side once its fighter has been left so.
    pub(super) fn leaving(&self, side: &SideState, after: FighterState) -> SideState {
        let mut side = side.clone();
        let before = std::mem::replace(&mut side.fighters[self.fighter], after);
        let after = &mut side.fighters[self.fighter];
        if !self.is_scored {
            after.wounds_left.unscored += before.wounds_left.total() as i16 - after.wounds_left.total() as i16;
        }
        if let HitKind::Blow { victim, clash, counted_as, .. } = self.kind {
            if let Some(slain) = side.slain.get_mut(clash) {
                *slain += victim.models_slain(&before.wounds_left, &after.wounds_left);
            }
            if let Some(place) = counted_as.filter(|_| after.wounds_left.counts != [0; 3]) {
                let [sixes, hits, wounds] = after.wounds_left.counts;
                let guests = before.wounds_left.guests.iter().zip(after.wounds_left.guests);
                let guests = guests.filter(|&(&before, after)| before > 0 && after == 0).count() as u16;
                let deaths = (victim.models_slain(&before.wounds_left, &after.wounds_left) + guests).min(wounds.into());
                after.tokens = after.tokens.struck(place, [sixes, hits, wounds, deaths as u8]);
            }
            after.wounds_left.counts = [0; 3];
        }
        side
    }
}

impl Hit for MeleeHit {
    type Units = SideState;

    fn weigh(&self) -> Distribution {
        Distribution::from_chances(match &self.kind {
            HitKind::Blow { sharing: Some(sharing), .. } => sharing.chances(),
            HitKind::Blow { blow, victim, .. } => victim.chances(blow),
            HitKind::Hit(places) => places
                .iter()
                .flat_map(|(share, blow, victim)| {
                    victim.chances(blow).into_iter().map(|chance| chance * f64::from_bits(*share))
                })
                .collect(),
            HitKind::Regrowth(roll) => roll.chances(),
            _ => vec![1.0],
        })
    }

    fn outcomes(&self, side: &SideState) -> Vec<SideState> {
        let before = &side.fighters[self.fighter];
        let left = before.wounds_left;
        let wounded = |wounds_left| self.leaving(side, FighterState { wounds_left, ..before.clone() });
        let holding = |tokens| vec![self.leaving(side, FighterState { tokens, ..before.clone() })];
        match &self.kind {
            HitKind::Blow { sharing: Some(sharing), .. } => {
                sharing.outcomes(left).into_iter().map(|way| wounded(way.0)).collect()
            }
            HitKind::Blow { blow, victim, .. } => {
                victim.outcomes(left, blow).into_iter().map(|way| wounded(way.0)).collect()
            }
            HitKind::Hit(places) => places
                .iter()
                .flat_map(|(_, blow, victim)| victim.outcomes(left, blow))
                .map(|way| wounded(way.0))
                .collect(),
            HitKind::Regrowth(roll) => [roll.after(left), left].map(wounded).into(),
            HitKind::Crumble { wounds } => vec![wounded(left.crumbled(*wounds))],
            HitKind::Restore(start) => vec![wounded(left.restored(start))],
            &HitKind::Heal { member, wounds, champions } => {
                let mut after = WoundsLeft { champion_hurt: left.champion_hurt.saturating_sub(champions), ..left };
                if let Member::Guest(guest) = member {
                    after.guests[guest] += wounds as u8;
                } else {
                    after.wounds += wounds;
                }
                vec![wounded(after)]
            }
            HitKind::Token(token) => holding(before.tokens.and(token.clone())),
            HitKind::ForgetStrikes => holding(before.tokens.keeping(|token| !matches!(token, Token::Struck(..)))),
            &HitKind::Temper(temper) => vec![self.leaving(side, FighterState { temper, ..before.clone() })],
        }
    }
}

impl Fighter<'_> {
    pub(super) fn state(&self) -> FighterState {
        FighterState { wounds_left: self.wounds_left, temper: self.temper, tokens: self.tokens.clone() }
    }
}

impl Melee<'_> {
    /// The places in [`Self::fighters`] of one side's.
    pub(super) fn fighters_of(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.fighters.len()).filter(move |&index| self.fighters[index].side == side)
    }

    pub(super) fn place_in_its_side(&self, index: usize) -> usize {
        self.fighters_of(self.fighters[index].side).take_while(|&other| other != index).count()
    }

    /// One attack of a strike. Its 6s, hits and wounds are `counted_as` those of the strike at that place in its step.
    pub(super) fn hit_of(&self, strike: &Strike, counted_as: Option<usize>) -> MeleeHit {
        let &Strike { blow, victim, clash, .. } = strike;
        let kind = HitKind::Blow {
            blow,
            victim,
            clash,
            sharing: strike.sharing.clone(),
            counted_as: counted_as.filter(|_| blow.is_counted),
        };
        MeleeHit {
            fighter: self.place_in_its_side(self.clashes[clash].fighters[strike.side.other()]),
            kind,
            is_scored: true,
        }
    }

    pub fn sides(&self) -> [SideState; 2] {
        let state = |index: usize| self.fighters[index].state();
        let counted = if self.rules.mechanics().combat.step_up { &[] } else { &self.clashes[..] };
        Side::BOTH.map(|side| SideState {
            fighters: self.fighters_of(side).map(state).collect(),
            slain: counted.iter().map(|clash| clash.slain[side]).collect(),
        })
    }

    pub(super) fn load(&mut self, side: Side, state: &SideState) {
        for (fighter, state) in self.fighters.iter_mut().filter(|fighter| fighter.side == side).zip(&state.fighters) {
            (fighter.wounds_left, fighter.temper) = (state.wounds_left, state.temper);
            fighter.set_tokens(&state.tokens);
        }
        self.clashes.iter_mut().zip(&state.slain).for_each(|(clash, &slain)| clash.slain[side] = slain);
    }

    pub(super) fn load_both(&mut self, sides: &[SideState; 2]) {
        Side::BOTH.into_iter().for_each(|side| self.load(side, &sides[side]));
    }

    /// Leaves one end of a clash with fewer wounds, as if by the blows of that clash.
    pub fn wound(&mut self, clash: usize, side: Side, wounds_left: WoundsLeft) {
        let clash = &mut self.clashes[clash];
        let fighter = &mut self.fighters[clash.fighters[side]];
        let models = fighter.models();
        fighter.wounds_left = wounds_left;
        clash.slain[side] += models.saturating_sub(fighter.models());
    }
}
