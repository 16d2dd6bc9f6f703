//! A matchup as one round after another, and the flight that ends it.

use rankfile_dice::Cup;
use rankfile_kernel::{
    Event, Log, Side,
    board::{Figure, Temper, UnitId},
    combat::{Entrant, Fight, Fought, Judge, Places, RolledFight, RolledRound, RoundEnd, roll_fight},
    fact::{Act, Destruction, Fact},
    narrator::{Narrator, Subject},
    ruleset::Rule,
};
use smallvec::SmallVec;

use super::{
    Fighter, Melee,
    aim::Aimed,
    attacks::Contact,
    hit::{FighterState, SideState},
    matchup::{Matchup, RoundState},
    outcome::heads,
    record::FoughtRound,
    round::MeleeRound,
    standards::LastStand,
    uses::heals,
};
use crate::{
    psychology::chase,
    unit::{Burn, CombinedUnit, MAX_GUESTS, Member, Tokens, WoundsLeft},
};

/// All of the units that shapes a round's strikes.
#[derive(PartialEq, Eq, Hash)]
pub struct Setting {
    contacts: SmallVec<[[Contact; 2]; 1]>,
    aims: SmallVec<[Aimed; 2]>,
    units: SmallVec<[UnitSetting; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
struct UnitSetting {
    temper: Temper,
    /// For each member: whether it lives, and is the last of the troops.
    members: SmallVec<[[bool; 2]; 8]>,
    guests_in: [Option<u8>; MAX_GUESTS],
    /// Whether any of each part is left.
    parts: [bool; 2],
    burned: Burn,
    /// What it starts with, if it can regain this round's wounds.
    start: Option<WoundsLeft>,
    tokens: Tokens,
    /// Its ranks, if they change its effects.
    ranks: u16,
}

impl Melee<'_> {
    fn regains_in_a_round(&self, index: usize) -> bool {
        self.regenerates_late(index)
            || self.fighters[index].regiment().has_an_effect(|effect| effect.restored_on.is_some())
    }

    fn counts_ranks(&self, index: usize) -> bool {
        self.fighters[index].bodies().any(|body| body.regiment.summary().counts_ranks)
    }
}

impl<'a> Fight for Matchup<'a> {
    type Round = MeleeRound<'a>;
    type Carried = RoundState;
    type Setting = Setting;

    const CAN_SHAKE: bool = false;

    fn start(&self) -> (RoundState, [SideState; 2]) {
        let mut opening = self.opening();
        // Who won the last round settles only ties. Where there can be none, the odds have a third of the states.
        let may_change = |unit: &CombinedUnit| {
            unit.auras().next().is_some() || unit.bodies().any(|body| body.regiment.summary().is_uncommon)
        };
        opening.keeps_the_winner = opening.keeps_the_winner
            && (self.triggers().next().is_some()
                || self.all().any(|(_, unit)| may_change(unit))
                || self.melee(opening.after(None), self.wounds_left()).could_tie());
        (opening, self.first_melee().sides())
    }

    fn round(&self, carried: &RoundState, sides: [&SideState; 2]) -> MeleeRound<'a> {
        MeleeRound::new(self.melee_of(*carried, &self.states_in(sides)))
    }

    fn setting(&self, carried: &RoundState, sides: [&SideState; 2]) -> Setting {
        let states = self.states_in(sides);
        let melee = self.melee_of(*carried, &states);
        let unit = |(index, state): (usize, FighterState)| {
            let fighter = &melee.fighters[index];
            let is_last = |member| member == Member::Champion && fighter.wounds_of(member) == state.wounds_left.wounds;
            UnitSetting {
                temper: state.temper,
                members: fighter.members().map(|member| [fighter.is_alive(member), is_last(member)]).collect(),
                guests_in: fighter.guests_in.map(|clash| clash.map(|clash| clash as u8)),
                parts: state.wounds_left.parts.map(|wounds| wounds > 0),
                burned: state.wounds_left.burned,
                start: melee.regains_in_a_round(index).then_some(state.wounds_left),
                ranks: if melee.counts_ranks(index) { fighter.ranks() } else { 0 },
                tokens: state.tokens,
            }
        };
        Setting {
            units: states.into_iter().enumerate().map(unit).collect(),
            contacts: melee.clashes.iter().map(|clash| clash.contacts).collect(),
            aims: melee.aims,
        }
    }

    fn carry_on(&self, carried: &RoundState, end: RoundEnd) -> RoundState {
        let mut next = carried.after(end.loser);
        next.fighting = end.fighting;
        next
    }

    fn rested(units: &SideState) -> SideState {
        units.rested()
    }

    fn keeping(units: &SideState, kept: Places) -> SideState {
        units.keeping(kept)
    }

    fn changes_left(carried: &RoundState) -> i32 {
        let units = carried.fighting.iter().map(|places| places.iter().count() as i32).sum::<i32>();
        units + carried.frenzied.into_iter().chain(carried.lapping).chain(carried.defends).map(i32::from).sum::<i32>()
    }

    fn can_cycle(&self) -> bool {
        self.has_cycles()
    }

    fn can_regain(&self) -> bool {
        let melee = self.first_melee();
        (0..melee.fighters.len()).any(|index| melee.regains_in_a_round(index))
            || self.triggers().any(|(.., source)| heals(source))
            // A trigger or a spell may give regeneration that nobody has at first.
            || self.rules.options.regenerates_after_blows && self.triggers().next().is_some()
    }

    /// Of a unit that fights only to its front, the models behind its fighting ranks make no difference.
    fn key_for_setting(&self, side: Side, units: &SideState) -> SideState {
        let mut key = self.key_for_attacks(side, units);
        if self.lapping != [0; 2] || self.triggers().next().is_some() || self.can_regain() {
            return units.clone();
        }
        let counts_them = self.is_assault()
            || self.all().any(|(_, unit)| {
                unit.auras().next().is_some()
                    || unit.regiment().troop().crewed
                    || unit.bodies().any(|body| body.regiment.summary().counts_ranks)
            });
        for (place, (_, unit)) in self.all().filter(|unit| unit.0 == side).enumerate() {
            if !counts_them && self.fights_only_to_its_front(side, place) {
                let enough = unit.wide.saturating_add(2).saturating_mul(unit.regiment().wounds_each());
                let wounds = &mut key.fighters[place].wounds_left.wounds;
                *wounds = enough.min(*wounds);
            }
        }
        key
    }

    /// A guest's wounds matter only to triggers, as long as he lives.
    fn key_for_attacks(&self, side: Side, units: &SideState) -> SideState {
        let mut key = units.clone();
        let own = self.all().filter(|unit| unit.0 == side).zip(&mut key.fighters);
        for ((_, unit), state) in own.filter(|_| self.triggers().next().is_none()) {
            for (wounds, (_, guest)) in state.wounds_left.guests.iter_mut().zip(&unit.guests) {
                *wounds = guest.regiment.models_with((*wounds).into()) as u8;
            }
        }
        key
    }

    fn entrants(&self) -> [Vec<Entrant>; 2] {
        self.first_melee().entrants()
    }

    fn notable_names(&self) -> Vec<String> {
        self.notable_members().into_iter().map(|(index, member)| self.unit(index).name_of(member)).collect()
    }

    fn judge(&self) -> Judge<'_, SideState> {
        self.first_melee().judge(self.notable_members())
    }
}

impl<'a> RolledFight for Matchup<'a> {
    fn finish(&self, log: &mut Log, round: MeleeRound<'a>, rolled: &RolledRound<MeleeRound<'a>>) -> [Vec<u16>; 2] {
        let FoughtRound { melee, broken, defeat, .. } = round.fought(&rolled.state);
        let mut models: Vec<u16> = melee.fighters.iter().map(heads).collect();
        for (index, fighter) in melee.fighters.iter().enumerate() {
            if broken.contains(&index) {
                let pursuers = melee.pursuers(index, &rolled.end).map(|pursuer| &melee.fighters[pursuer]);
                models[index] = self.flight(log, fighter, pursuers);
            } else if defeat.is_some_and(|defeat| defeat.loser == fighter.side)
                && fighter.is_left()
                && melee.break_test(index).is_driven_off
            {
                log.note(self.rules.id(Rule::DrivenOff), Act::BeDrivenOff.by(fighter.spokesman()));
            }
        }
        self.narrate(&mut log.events);
        Side::BOTH.map(|side| melee.fighters_of(side).map(|index| models[index]).collect())
    }
}

impl Matchup<'_> {
    /// Fights it out with dice. The winners pursue.
    pub fn roll(&self, cup: Cup, max_rounds: Option<u32>) -> Fought {
        roll_fight(self, &mut Log::new(cup), self.max_rounds(max_rounds))
    }

    fn narrate(&self, events: &mut [Event]) {
        let subject = |id: UnitId| {
            let in_a_unit = |(side, unit): (Side, &CombinedUnit)| {
                let member = unit.member(Figure::whole(id))?;
                let body = unit.body(member);
                Some(Subject::new(body.name, side, body.regiment.unit().models, unit.is_character(member)))
            };
            self.all().find_map(in_a_unit).unwrap_or_default()
        };
        Narrator { subject: &subject, armies: [""; 2], rules: self.rules }.narrate(events);
    }

    /// Returns the models that get away.
    fn flight<'f>(&self, log: &mut Log, loser: &Fighter, pursuers: impl Iterator<Item = &'f Fighter<'f>>) -> u16 {
        let mut models = heads(loser);
        let unit = loser.spokesman();
        let options = &self.rules.options;
        if loser.regiment().troop().dies_with_its_machine() {
            log.note(self.rules.id(Rule::MachineCombat), Fact::Destroyed { unit, cause: Destruction::Broken });
            return 0;
        }
        let LastStand { standard, battle_standard } = LastStand::of(loser, options);
        let bearers =
            [standard.then(|| Act::LoseBearer.by(unit)), battle_standard.map(|bearer| Act::MakeLastStand.by(bearer))];
        for bearer in bearers.into_iter().flatten() {
            models = models.saturating_sub(1);
            log.note(self.rules.id(Rule::LastStand), bearer);
        }
        if models == 0 {
            return 0;
        }
        let fled = chase::roll_to_flee(log, self.rules, loser);
        let rolls: Vec<u32> = pursuers.map(|pursuer| chase::roll_to_pursue(log, self.rules, pursuer)).collect();
        let is_caught = rolls.into_iter().any(|pursued| chase::catches(self.rules, pursued, fled));
        let fate = if is_caught { Fact::Destroyed { unit, cause: Destruction::Caught } } else { Act::GetAway.by(unit) };
        log.note(self.rules.id(Rule::Pursuit), fate);
        if is_caught { 0 } else { models }
    }

    /// The chance that a side runs down the other's first unit, if that breaks and all who touch it pursue.
    pub fn chance_to_catch(&self, pursuer: Side) -> f64 {
        let melee = self.first_melee();
        let mut end = RoundEnd::default();
        (end.standing[pursuer], end.broken[pursuer.other()]) = (self.opening().fighting[pursuer], Places::FIRST);
        melee.chance_to_catch(pursuer.other() as usize, &end)
    }
}
