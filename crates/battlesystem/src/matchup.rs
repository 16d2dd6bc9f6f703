//! Units in melee with no table.

use rankfile_dice::{Cup, NotAFace};
use rankfile_kernel::{
    Log, Side,
    board::{Strain, UnitArc, UnitId},
    combat::{
        Entrant, Fight, Fought, Judge, Outcome, Places, RolledFight, RolledRound, RoundEnd,
        meeting::{self, Face, Pair, Pairs, touching},
        roll_fight,
    },
    fact::Act,
    narrator::{Narrator, Subject},
    ruleset::{Refusal, Rule, RuleId},
};
use rankfile_table::Inches;
use smallvec::SmallVec;

use crate::{
    attack_roll::AttackRoll,
    fighter::{FighterState, Fighters, SideState},
    melee::{Posture, first_to_strike},
    round::{Blows, Fighter, Melee, turn_to_strike},
    ruleset::Ruleset,
    unit::Unit,
};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matchup<'a> {
    pub rules: &'a Ruleset,
    /// The first unit of each side.
    pub units: [&'a Unit; 2],
    pub allies: Vec<Ally<'a>>,
    /// How each first unit stands as it begins.
    pub opening: [SideState; 2],
    pub charger: Option<Side>,
    /// The side of the charged unit that is hit, or of unit b if nobody charged.
    pub arc: UnitArc,
    pub is_uphill: [bool; 2],
    /// That of a commander who is near each side, and not in it.
    pub charisma: [Option<u8>; 2],
}

/// One more unit of a side. It stands on level ground, with its front to the first unit of the other.
#[derive(Clone, Copy, Debug)]
pub struct Ally<'a> {
    pub side: Side,
    /// The side of that enemy which it fights.
    pub arc: UnitArc,
    pub unit: &'a Unit,
}

/// Events name the units of the two sides by turns.
fn id(side: Side, place: usize) -> UnitId {
    UnitId(2 * place as u16 + side as u16)
}

fn fresh(unit: &Unit) -> SideState {
    SideState { left: unit.figures().wounds, is_shaken: false, is_routed: false }
}

/// Of a unit that can take so many more hits.
fn face(unit: &Unit, arc: UnitArc, left: u16) -> Face {
    let (own, figures) = (unit.figures(), unit.figures_with(left));
    let (models, base) = match arc {
        UnitArc::Flank => (figures.div_ceil(own.wide), own.base.depth),
        _ => (figures.min(own.wide), own.base.width),
    };
    // Not `round`, which is a call into the C library on most processors.
    let gap = (own.gap.0 * 25.4 + 0.5) as u32;
    let pitch = u32::from(base) + gap;
    Face { models, pitch, length: (u32::from(models) * pitch).saturating_sub(gap) }
}

impl<'a> Matchup<'a> {
    pub fn new(rules: &'a Ruleset, units: [&'a Unit; 2]) -> Self {
        let (charger, arc, is_uphill, charisma) = Default::default();
        let opening = units.map(fresh);
        Self { rules, units, allies: vec![], opening, charger, arc, is_uphill, charisma }
    }

    fn arc_of(&self, side: Side) -> UnitArc {
        if side == self.charger.unwrap_or(Side::A).other() { self.arc } else { UnitArc::Front }
    }

    /// The units of a side, in the order of their places.
    pub fn side(&self, side: Side) -> impl Iterator<Item = &'a Unit> {
        let allies = self.allies.iter().filter(move |ally| ally.side == side);
        std::iter::once(self.units[side]).chain(allies.map(|ally| ally.unit))
    }

    fn unit(&self, side: Side, place: usize) -> &'a Unit {
        self.side(side).nth(place).unwrap_or(self.units[side])
    }

    fn pairs(&self, fighting: [Places; 2]) -> Pairs {
        let allies = self.allies.iter().map(|ally| (ally.side, ally.arc));
        meeting::pairs(Side::BOTH.map(|side| self.arc_of(side)), allies, fighting)
    }

    /// The figures that each first unit has in contact when a round starts with so many hits left.
    pub fn contact(&self, left: [u16; 2]) -> [u16; 2] {
        let faces = Side::BOTH.map(|side| face(self.units[side], self.arc_of(side), left[side]));
        Side::BOTH.map(|side| touching(faces[side.other()].length, faces[side].pitch).min(faces[side].models))
    }

    fn posture(&self, side: Side, in_contact: u16, is_first_round: bool) -> Posture<'a> {
        self.posture_of(side, 0, self.arc_of(side), in_contact, is_first_round)
    }

    fn posture_of(&self, side: Side, place: usize, arc: UnitArc, in_contact: u16, is_first_round: bool) -> Posture<'a> {
        let profile = self.unit(side, place);
        Posture {
            profile,
            arc,
            in_contact,
            wide: profile.figures().wide,
            is_charging: is_first_round && self.charger == Some(side),
            is_uphill: self.is_uphill[side] && place == 0,
        }
    }

    /// The side that strikes first, and its advantages. `None` if their blows are simultaneous.
    pub fn first(&self) -> Option<(Side, Vec<String>)> {
        first_to_strike(&Side::BOTH.map(|side| self.posture(side, 0, false)))
    }

    /// What a side throws when it has so many figures in contact and so many left.
    pub fn volley(&self, side: Side, in_contact: u16, figures: u16, is_first_round: bool) -> AttackRoll {
        self.posture(side, in_contact, is_first_round).volley(
            self.rules,
            figures,
            self.units[side.other()],
            self.arc_of(side.other()),
        )
    }

    /// What each unit throws at full strength, with its name and its enemy's. The first two units come first.
    pub fn volleys(&self, is_first_round: bool) -> Vec<([&'a str; 2], AttackRoll)> {
        let (carried, sides) = self.start();
        let melee = self.round(&Carried { is_first_round, ..carried }, sides.each_ref());
        let mut free = Side::BOTH.map(|side| self.side(side).map(|unit| unit.figures().models).collect::<Vec<_>>());
        let volley = |blows: &Blows| {
            let (own, enemy) = (self.unit(blows.side, blows.by), self.unit(blows.side.other(), blows.at));
            let figures = free[blows.side][blows.by];
            free[blows.side][blows.by] -= blows.posture.figures(figures);
            ([own.name(), enemy.name()], blows.posture.volley(self.rules, figures, enemy, blows.arc))
        };
        melee.blows.iter().map(volley).collect()
    }

    /// The chance that a round's hits, which have left a side so, call for a morale check that it fails.
    pub fn chance_to_fail(&self, side: Side, after: SideState, hits: u16) -> f64 {
        let unit = self.units[side];
        let strain =
            Strain { hits, is_taken_in_the_rear: hits > 0 && self.arc_of(side) == UnitArc::Rear, ..Strain::default() };
        let charisma = unit.charisma_with(self.rules, self.charisma[side]);
        let check = unit.check_after(self.rules, strain, after.left, after.is_shaken, charisma);
        check.map_or(0.0, |check| 1.0 - check.chance_to_pass())
    }

    /// The rules that have a part in it, in no order.
    pub fn rules_used(&self) -> Vec<RuleId> {
        let dice =
            Side::BOTH.into_iter().flat_map(|side| self.volley(side, 1, 1, true).reasons).map(|reason| reason.rule);
        let gear = Side::BOTH.into_iter().flat_map(|side| self.side(side)).flat_map(|unit| unit.gear_rules(false));
        dice.chain(gear).chain([Rule::Advantage, Rule::Hits, Rule::Morale].map(|rule| self.rules.id(rule))).collect()
    }

    /// Refuses a charge that the rules forbid.
    pub fn check_the_charge(&self) -> Result<(), Refusal> {
        let Some(side) = self.charger else { return Ok(()) };
        let (rule, unit, why) = match self.side(side).find(|unit| unit.figures().gap > Inches::ZERO) {
            _ if self.opening[side].is_shaken => (Rule::Shaken, self.units[side], "are shaken"),
            Some(unit) => (Rule::SkirmishOrder, unit, "are skirmishing"),
            None => return Ok(()),
        };
        Err(self.rules.refusal(rule, format!("{} {why}, and cannot charge.", unit.name())))
    }

    /// Fights it out with dice. It fails if one that a player gave is too high for its kind.
    pub fn roll(&self, cup: Cup, max_rounds: Option<u32>) -> Result<Fought, NotAFace> {
        let mut log = Log::new(cup);
        let fought = roll_fight(self, &mut log, max_rounds);
        log.cup.check().map(|()| fought)
    }
}

/// What one round leaves to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Carried {
    is_first_round: bool,
    fighting: [Places; 2],
}

impl<'a> Fight for Matchup<'a> {
    type Round = Melee<'a>;
    type Carried = Carried;
    /// The figures in contact, for each two units that touch.
    type Setting = SmallVec<[[u16; 2]; 1]>;

    const CAN_SHAKE: bool = true;

    fn start(&self) -> (Carried, [Fighters; 2]) {
        let states = |side: Side| std::iter::once(self.opening[side]).chain(self.side(side).skip(1).map(fresh));
        let fighting = Side::BOTH.map(|side| (0..self.side(side).count()).collect());
        let fighter = |state| FighterState { state, strain: Strain::default() };
        (Carried { is_first_round: true, fighting }, Side::BOTH.map(|side| states(side).map(fighter).collect()))
    }

    fn round(&self, carried: &Carried, sides: [&Fighters; 2]) -> Melee<'a> {
        let fighters = Side::BOTH.map(|side| {
            let fighter = |(place, unit): (usize, &'a Unit)| Fighter {
                id: id(side, place),
                unit,
                charisma: unit.charisma_with(self.rules, self.charisma[side]),
            };
            self.side(side).enumerate().map(fighter).collect()
        });
        let mut melee = Melee { rules: self.rules, fighters, blows: vec![], checks_morale: true, advantages: vec![] };
        let contacts = self.setting(carried, sides);
        for (Pair { places, arcs, .. }, contact) in self.pairs(carried.fighting).into_iter().zip(contacts) {
            let postures = Side::BOTH
                .map(|side| self.posture_of(side, places[side], arcs[side], contact[side], carried.is_first_round));
            let first = first_to_strike(&postures);
            melee.blows.extend(Side::BOTH.map(|side| Blows {
                side,
                by: places[side],
                at: places[side.other()],
                posture: postures[side],
                arc: arcs[side.other()],
                turn: turn_to_strike(side, first.as_ref().map(|first| first.0)),
            }));
            melee
                .advantages
                .extend(first.map(|(side, advantages)| Act::StrikeFirst { advantages }.by(id(side, places[side]))));
        }
        melee
    }

    fn setting(&self, carried: &Carried, sides: [&Fighters; 2]) -> Self::Setting {
        let pairs = self.pairs(carried.fighting);
        let face = |side: Side, place: usize, arc| face(self.unit(side, place), arc, sides[side][place].state.left);
        (0..pairs.len()).map(|pair| meeting::touches(&pairs, pair, face).map(|touch| touch.models)).collect()
    }

    fn carry_on(&self, _: &Carried, end: RoundEnd) -> Carried {
        Carried { is_first_round: false, fighting: end.fighting }
    }

    fn rested(units: &Fighters) -> Fighters {
        units.iter().map(|&unit| FighterState { strain: Strain::default(), ..unit }).collect()
    }

    fn keeping(units: &Fighters, kept: Places) -> Fighters {
        let gone = FighterState {
            state: SideState { left: 0, is_shaken: false, is_routed: false },
            strain: Strain::default(),
        };
        units.iter().enumerate().map(|(place, &unit)| if kept.has(place) { unit } else { gone }).collect()
    }

    fn entrants(&self) -> [Vec<Entrant>; 2] {
        let entrant = |unit: &Unit| Entrant {
            name: unit.name().into(),
            models: unit.figures().models,
            worth: unit.figures().points.unwrap_or(0.0),
        };
        Side::BOTH.map(|side| self.side(side).map(entrant).collect())
    }

    /// A unit that is still routing when the game ends is lost.
    fn judge(&self) -> Judge<'_, Fighters> {
        Box::new(|side, place, units, _| {
            let (unit, state) = (self.unit(side, place), units[place].state);
            Outcome {
                has_broken: state.is_routed,
                is_destroyed: state.left == 0,
                models: unit.figures_with(state.left).into(),
                points: unit.figures().points.filter(|_| state.is_out()).unwrap_or(0.0),
                ..Outcome::default()
            }
        })
    }
}

impl<'a> RolledFight for Matchup<'a> {
    /// No attack can get past either side's armour.
    fn is_endless(&self) -> bool {
        self.allies.is_empty()
            && Side::BOTH.into_iter().all(|side| self.volley(side, 1, 1, false).weigh(self.rules, 1).largest() == 0)
    }

    fn finish(&self, log: &mut Log, _: Melee<'a>, rolled: &RolledRound<Melee<'a>>) -> [Vec<u16>; 2] {
        let subject = |unit: UnitId| {
            let side = Side::BOTH[usize::from(unit.0 % 2)];
            let unit = self.unit(side, usize::from(unit.0 / 2));
            Subject::new(unit.name(), side, unit.figures().models, unit.is_hero())
        };
        Narrator { subject: &subject, armies: [""; 2], rules: self.rules }.narrate(&mut log.events);
        Side::BOTH.map(|side| {
            self.side(side)
                .zip(&rolled.state.sides[side])
                .map(|(unit, now)| unit.figures_with(now.state.left))
                .collect()
        })
    }
}
