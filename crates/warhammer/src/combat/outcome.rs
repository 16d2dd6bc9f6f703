//! How a unit comes out of a combat that has no table: who pursues it, what it has left, and the points that it gives up.

use rankfile_kernel::{
    Side,
    board::Post,
    combat::{Entrant, Judge, Outcome, RoundEnd},
};
use rustc_hash::FxHashMap;

use super::{Fighter, Melee, hit::SideState, standards::LastStand};
use crate::{
    psychology::chase,
    ruleset::Keyword,
    turn::victory::{Loss, score_together},
    unit::Member,
};

/// The troops and the characters.
pub(super) fn heads(fighter: &Fighter) -> u16 {
    let is_character = |&member: &Member| fighter.post(member).is_some() && fighter.is_character(member);
    fighter.models()
        + fighter.behind().map(|kind| kind.1).sum::<u16>()
        + fighter.living().filter(is_character).count() as u16
}

impl<'a> Melee<'a> {
    /// The enemies that a fighter touches, with the one to its front first.
    fn foes(&self, index: usize) -> impl Iterator<Item = usize> {
        let side = self.fighters[index].side;
        let mut clashes: Vec<usize> = self.clashes_of(index).collect();
        clashes.sort_by_key(|&clash| self.clashes[clash].contacts[side].arc);
        clashes.into_iter().map(move |clash| self.clashes[clash].fighters[side.other()])
    }

    /// Those who run after a broken unit. Each has no other enemy left, and follows the first of its own that broke.
    pub(super) fn pursuers(&self, index: usize, end: &RoundEnd) -> impl Iterator<Item = usize> {
        let side = self.fighters[index].side;
        let (free, broken) = (end.standing[side.other()].less(end.fighting[side.other()]), end.broken[side]);
        self.foes(index).filter(move |&foe| {
            free.has(self.place_in_its_side(foe))
                && !self.is_assault()
                && !self.fighters[foe].has(Keyword::HoldsGround)
                && !self.fighters[foe].has(Keyword::NeverPursues)
                && self.foes(foe).find(|&quarry| broken.has(self.place_in_its_side(quarry))) == Some(index)
        })
    }

    pub(super) fn chance_to_catch(&self, index: usize, end: &RoundEnd) -> f64 {
        if self.fighters[index].regiment().troop().dies_with_its_machine() {
            return 1.0;
        }
        let pursuers: Vec<_> = self.pursuers(index, end).map(|pursuer| &self.fighters[pursuer].combined).collect();
        chase::chance_to_catch(self.rules, &pursuers, &self.fighters[index])
    }

    pub(super) fn entrants(&self) -> [Vec<Entrant>; 2] {
        let entrant = |index: usize| {
            let fighter = &self.fighters[index];
            let worth = self.points_of(fighter, |_| true, |_| true);
            Entrant { name: fighter.name().into(), models: heads(fighter), worth }
        };
        Side::BOTH.map(|side| self.fighters_of(side).map(entrant).collect())
    }

    /// What a unit gives up when some of its members are gone, and the standards that some carried have been taken.
    fn points_of(&self, fighter: &Fighter, is_gone: impl Fn(Member) -> bool, is_taken: impl Fn(Member) -> bool) -> f64 {
        let options = &self.rules.options;
        let rider = fighter.members().find(|&member| fighter.post(member) == Some(Post::Rider));
        let pair = rider
            .map(|rider| [Member::Troops, rider])
            .filter(|pair| score_together(pair.map(|member| fighter.body(member).regiment), options));
        let points = |member: Member| {
            let body = fighter.body(member);
            let has_a_standard = body.has_battle_standard || member == Member::Troops && fighter.command.standard;
            let partners = pair.filter(|pair| pair.contains(&member)).unwrap_or([member; 2]);
            let loss = Loss {
                is_gone: is_gone(member),
                is_all_gone: partners.into_iter().all(&is_gone),
                is_standard_taken: has_a_standard && is_taken(member),
            };
            loss.points(body.regiment, options)
        };
        fighter.members().filter(|&member| member != Member::Champion).fold(0.0, |sum, member| sum + points(member))
    }

    /// `caught` is the chance that it is run down, if it has broken.
    fn outcome(&self, index: usize, end: &RoundEnd, caught: f64) -> Outcome {
        let fighter = &self.fighters[index];
        let (side, options) = (fighter.side, &self.rules.options);
        let has_broken = end.broken[side].has(self.place_in_its_side(index));
        let has_fought = !end.fought[side].is_empty();
        let last_stand = (has_broken && has_fought).then(|| LastStand::of(fighter, options));
        let (drops_its_standard, bearer) =
            last_stand.map_or((false, None), |last| (last.standard, last.battle_standard));
        let models = heads(fighter).saturating_sub(u16::from(drops_its_standard) + u16::from(bearer.is_some()));
        let is_dead = |member: Member| {
            !fighter.is_alive(member)
                || bearer == Some(fighter.body(member).id)
                || member == Member::Troops && drops_its_standard && fighter.models() == 1
        };
        // Where standards are trophies, somebody must be there to pick them up.
        let needs_a_taker = self.rules.mechanics().combat.trophies;
        let is_taken = |member: Member| match () {
            () if !has_fought => false,
            () if fighter.body(member).has_battle_standard => is_dead(member),
            () if drops_its_standard => !needs_a_taker || self.pursuers(index, end).next().is_some(),
            () => !fighter.command_left().standard && (!needs_a_taker || !end.is_beaten(side.other())),
        };
        let caught = if has_broken && models == 0 { 1.0 } else { caught };
        let points = |is_lost: bool| self.points_of(fighter, |member| is_lost || is_dead(member), is_taken);
        let if_it_lives = points(has_broken && options.fleeing_units_are_lost);
        Outcome {
            has_broken,
            is_destroyed: !fighter.is_left(),
            caught,
            models: f64::from(models) * (1.0 - caught),
            points: if caught > 0.0 { caught * points(true) + (1.0 - caught) * if_it_lives } else { if_it_lives },
            ..Outcome::default()
        }
    }

    /// For the combat that begins so. Those who pursue are taken to be as fast as they were then.
    pub(super) fn judge(mut self, notables: Vec<(usize, Member)>) -> Judge<'a, SideState> {
        let mut catches = FxHashMap::default();
        Box::new(move |side, place, units, end| {
            let index = self.fighters_of(side).nth(place).unwrap_or_default();
            let start = std::mem::replace(&mut self.fighters[index].wounds_left, units.fighters[place].wounds_left);
            let fighter = &self.fighters[index];
            let mut caught = 0.0;
            if end.broken[side].has(place) && !end.fought[side].is_empty() {
                let living = fighter.members().fold(0, |bits, member| bits << 1 | u16::from(fighter.is_alive(member)));
                caught = *catches.entry((index, living, *end)).or_insert_with(|| self.chance_to_catch(index, end));
            }
            let own = (0..notables.len()).filter(|&place| notables[place].0 == index);
            let (living, slain) = own.partition(|&place| fighter.is_alive(notables[place].1));
            let outcome = Outcome { slain, living, ..self.outcome(index, end, caught) };
            self.fighters[index].wounds_left = start;
            outcome
        })
    }
}
