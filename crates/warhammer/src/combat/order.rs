//! The order that a round's blows fall in, and the dice that are thrown before the first of them.

use super::attacks::Attacks;
use crate::unit::{Member, Tokens};
use rankfile_dice::Dice;
use std::cmp::Reverse;
use std::sync::Arc;

use rankfile_kernel::Side;
use smallvec::SmallVec;

use super::{Melee, strike::Strike};

/// How the tests for Fear, and the roll-off, have gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PreCombatRolls {
    /// By fighter.
    pub(super) afraid: SmallVec<[bool; 8]>,
    pub(super) precedence: Option<Side>,
    /// Each fighter's tokens as the blows began, which settles their order, and as they are now.
    pub(super) tokens: Option<Arc<[Vec<Tokens>; 2]>>,
}

impl Melee<'_> {
    fn all_strikes(&self) -> Vec<Strike> {
        self.ends().flat_map(|(clash, side)| self.strikes(clash, side)).collect()
    }

    /// Every strike of the round. Those in one step land together.
    pub fn steps(&self) -> Vec<Vec<Strike>> {
        let mut strikes = self.all_strikes();
        let takes_turns = self.rules.mechanics().combat.chargers_strike_first();
        let place = |strike: &Strike| {
            let is_second = strike.side != self.precedence.unwrap_or(Side::A);
            let turn = (Reverse(strike.initiative), is_second && takes_turns);
            (strike.timing, (takes_turns || strike.waits_its_turn).then_some(turn))
        };
        strikes.sort_by_key(place);
        let mut steps: Vec<Vec<Strike>> = vec![];
        for strike in strikes {
            match steps.last_mut().filter(|step| place(&step[0]) == place(&strike)) {
                Some(step) => step.push(strike),
                None => steps.push(vec![strike]),
            }
        }
        for (number, step) in steps
            .iter_mut()
            .enumerate()
            .filter(|_| self.rules.options.overkill_ends_at_death && !self.challenges.is_empty())
        {
            for strike in step {
                strike.victim = strike.victim.in_step(number);
                let lots = strike.sharing.iter_mut().flat_map(|sharing| &mut Arc::make_mut(sharing).lots);
                lots.for_each(|lot| lot.victim = lot.victim.in_step(number));
            }
        }
        steps
    }

    /// Whether the two sides have blows that only precedence can part.
    pub(super) fn has_a_tie(&self) -> bool {
        let strikes = if self.rules.mechanics().combat.chargers_strike_first() { self.all_strikes() } else { vec![] };
        let ties = |a: &Strike, b: &Strike| a.side != b.side && (a.timing, a.initiative) == (b.timing, b.initiative);
        strikes.iter().any(|one| strikes.iter().any(|other| ties(one, other)))
    }

    /// The same in this round or any after it, if nothing changes an Initiative. Those who cannot strike yet count too.
    pub(super) fn could_tie(&self) -> bool {
        let strikes = self.all_strikes();
        let strikes_yet = |index: usize, member| {
            member == Member::Champion && !self.is_champion_apart(index)
                || strikes
                    .iter()
                    .any(|strike| (self.clashes[strike.clash].fighters[strike.side], strike.by) == (index, member))
        };
        let ties = |a: &Strike, b: &Strike| a.side != b.side && a.initiative == b.initiative;
        (0..self.fighters.len()).any(|index| self.fighters[index].living().any(|member| !strikes_yet(index, member)))
            || strikes.iter().any(|one| strikes.iter().any(|other| ties(one, other)))
    }

    pub(super) fn set_tokens(&mut self, tokens: &[Tokens]) {
        self.fighters.iter_mut().zip(tokens).for_each(|(fighter, tokens)| fighter.set_tokens(tokens));
    }

    /// The same steps, with the numbers that other tokens give their strikes. One that is lost has no attacks.
    pub(super) fn restrike(&mut self, steps: &mut [Vec<Strike>], tokens: &[Tokens]) {
        self.set_tokens(tokens);
        let new: Vec<Strike> = self.steps().into_iter().flatten().collect();
        for old in steps.iter_mut().flatten() {
            let key = |strike: &Strike| (strike.clash, strike.side, strike.by, strike.aim, strike.striker);
            *old = match new.iter().find(|new| key(new) == key(old)) {
                Some(new) => Strike { timing: old.timing, ..new.clone() },
                None => Strike { attacks: Attacks::in_contact_only(Dice::fixed(0)), ..old.clone() },
            };
        }
    }

    pub fn assume(&mut self, rolls: &PreCombatRolls) {
        self.fighters.iter_mut().zip(&rolls.afraid).for_each(|(fighter, &afraid)| fighter.afraid = afraid);
        self.precedence = rolls.precedence;
        rolls.tokens.iter().for_each(|tokens| self.set_tokens(&tokens[0]));
    }
}
