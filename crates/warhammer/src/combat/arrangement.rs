//! A matchup laid out for one round. The conventions here stand in for the geometry.

use rankfile_kernel::{
    Side,
    board::{Figure, Post, UnitArc, UnitId},
    combat::meeting::{self, Face, Pairs, touching},
    ruleset::RuleId,
};
use smallvec::SmallVec;

use super::{
    Clash, Fighter, Melee,
    attacks::Contact,
    hit::{FighterState, SideState},
    matchup::{Matchup, RoundState},
    uses,
    work::Between,
};
use crate::{
    field::{Footing, Leaders, terrain},
    ruleset::{Condition, Keyword, Stat},
    unit::{Backing, CombinedUnit, Context, MAX_GUESTS, Member, Unit, WoundsLeft},
};

/// Stands for a leader who is near the fight and not in it.
const ELSEWHERE: UnitId = UnitId(u16::MAX);

/// In the order of [`Matchup::all`].
type States = SmallVec<[FighterState; 2]>;

impl<'a> Matchup<'a> {
    fn arc_of(&self, side: Side) -> UnitArc {
        if side == self.charger.unwrap_or(Side::A).other() { self.arc } else { UnitArc::Front }
    }

    fn pairs(&self, round_state: RoundState) -> Pairs {
        let allies = self.allies.iter().map(|ally| (ally.side, ally.arc));
        meeting::pairs(Side::BOTH.map(|side| self.arc_of(side)), allies, round_state.fighting)
    }

    /// The place in [`Self::all`] of the unit at a place in a side.
    fn index_of(&self, side: Side, place: usize) -> usize {
        self.all().enumerate().filter(|(_, unit)| unit.0 == side).nth(place).map_or(0, |found| found.0)
    }

    /// Each unit with its side, once for each enemy that it touches at first.
    pub(super) fn opponents(&self) -> impl Iterator<Item = (Side, &CombinedUnit<'a>, &CombinedUnit<'a>)> {
        self.pairs(self.opening()).into_iter().flat_map(move |pair| {
            let [a, b] = Side::BOTH.map(|side| self.unit(self.index_of(side, pair.places[side])));
            [(Side::A, a, b), (Side::B, b, a)]
        })
    }

    pub(super) fn fights_only_to_its_front(&self, side: Side, place: usize) -> bool {
        self.pairs(self.opening()).iter().all(|pair| pair.places[side] != place || pair.arcs[side] == UnitArc::Front)
    }

    /// The places that a side's first unit has along the face that it fights with, when it has so many in all.
    pub fn face(&self, side: Side, places: u16) -> u16 {
        along(&self.units[side], self.arc_of(side), places)
    }

    /// As many of the first two units touch as can, corners included, given how many each has along its face.
    pub fn in_contact(&self, side: Side, faces: [u16; 2]) -> u16 {
        let [own, theirs] = [side, side.other()].map(|side| pitch(self.units[side].regiment(), self.arc_of(side)));
        touching(u32::from(faces[side.other()]) * theirs, own).min(faces[side])
    }

    /// The most models that fit along the enemy's two sides, and along its back.
    pub(super) fn room_to_lap(&self, side: Side, enemy: &CombinedUnit) -> [u16; 2] {
        let base = enemy.regiment().unit().base;
        let own = u32::from(self.units[side].regiment().unit().base.width);
        let fit = |models: u16, each: u16| (u32::from(models) * u32::from(each)).div_ceil(own) as u16;
        [2 * fit(enemy.places().div_ceil(enemy.wide), base.depth), fit(enemy.places().min(enemy.wide), base.width)]
    }

    /// The start of a round, when the first two units have so many wounds left and any allies are as they began.
    pub fn melee(&self, round_state: RoundState, wounds_left: [WoundsLeft; 2]) -> Melee<'a> {
        let state = |(index, (_, unit)): (usize, (Side, &CombinedUnit))| FighterState {
            wounds_left: wounds_left.get(index).copied().unwrap_or(unit.wounds_left),
            temper: unit.temper,
            tokens: unit.tokens.clone(),
        };
        self.melee_of(round_state, &self.all().enumerate().map(state).collect::<States>())
    }

    pub(super) fn first_melee(&self) -> Melee<'a> {
        self.melee(self.opening(), self.wounds_left())
    }

    pub(super) fn states_in(&self, sides: [&SideState; 2]) -> States {
        let mut each = sides.map(|side| side.fighters.iter());
        self.all().filter_map(|(side, _)| each[side].next().cloned()).collect()
    }

    /// One unit, by its place in [`Self::all`], as a round finds it.
    fn unit_in(&self, index: usize, side: Side, round_state: RoundState, state: &FighterState) -> CombinedUnit<'a> {
        let mut unit =
            CombinedUnit { wounds_left: state.wounds_left, temper: state.temper, ..self.unit(index).clone() };
        let ground = self.ground.get(index).copied().flatten();
        let retires = self.choices.retires.filter(|_| round_state.first_round);
        unit.command.champion &= unit.is_alive(Member::Champion);
        unit.command.standard &= unit.wounds_left.wounds > 0;
        unit.is_indoors = ground.is_some() && self.footing(side).garrison;
        unit.place =
            unit.place.union(ground.map(terrain::conditions_in).unwrap_or_default()).and(Condition::Engaged, true);
        unit.champion_retired = retires == Some(unit.figure(Member::Champion));
        for body in unit.bodies_mut() {
            body.frenzied &= round_state.frenzied[side] || body.regiment.is(Keyword::KeepsFrenzy);
            body.can_breathe &= round_state.first_round;
            body.retired = retires == Some(Figure::whole(body.id));
        }
        unit
    }

    fn clash(&self, round_state: RoundState, units: &[(Side, CombinedUnit)], pairs: &Pairs, number: usize) -> Clash {
        let pair = pairs[number];
        let fighters = Side::BOTH.map(|side| self.index_of(side, pair.places[side]));
        let touches =
            meeting::touches(pairs, number, |side, place, arc| face_of(&units[self.index_of(side, place)].1, arc));
        let contacts = Side::BOTH.map(|side| {
            let (lapping, [sides, back]) = match round_state.lapping[side] {
                true => (self.lapping[side], self.room_to_lap(side, &units[fighters[side.other()]].1)),
                false => Default::default(),
            };
            Contact {
                laps: [lapping.min(sides), lapping.saturating_sub(sides).min(back)],
                arc: pair.arcs[side],
                models: touches[side].models,
                first_rank: if pair.arcs[side] == UnitArc::Flank { touches[side].first } else { 0 },
                ..Contact::default()
            }
        });
        // An obstacle runs along one face.
        let defends =
            |&side: &Side| round_state.defends[side] && pair.places[side] == 0 && pair.arcs[side] == self.arc_of(side);
        Clash {
            fighters,
            contacts,
            charger: self.charger.filter(|_| round_state.first_round),
            slain: [0; 2],
            defended: Side::BOTH.into_iter().find(defends).and_then(|side| Some((side, self.ground[side]?))),
        }
    }

    /// Characters make way to the front as long as there is room in contact, and to another side only if they may.
    fn guests_in(
        &self,
        index: usize,
        (side, unit): &(Side, CombinedUnit),
        clashes: &[Clash],
    ) -> [Option<usize>; MAX_GUESTS] {
        let mut guests_in = [None; MAX_GUESTS];
        let mut own: SmallVec<[usize; 2]> = (0..clashes.len())
            .filter(|&clash| !unit.guests.is_empty() && clashes[clash].fighters[*side] == index)
            .collect();
        own.sort_by_key(|&clash| clashes[clash].contacts[*side].arc);
        for clash in own {
            let Contact { arc, models: mut room, .. } = clashes[clash].contacts[*side];
            let is_at_hand = arc == UnitArc::Front || unit.places() <= unit.wide && arc == UnitArc::Rear;
            for (guest, &(post, ref body)) in unit.guests.iter().enumerate() {
                let is_in = match post {
                    _ if guests_in[guest].is_some() => false,
                    _ if unit.wounds_left.wounds == 0 || !post.stands() => true,
                    Post::Beside => is_at_hand,
                    _ => (is_at_hand || self.rules.options.make_way_to_any_side) && room > 0 && !body.retired,
                };
                if is_in {
                    guests_in[guest] = Some(clash);
                    room = room.saturating_sub(unit.footprint(Member::Guest(guest))[0]);
                }
            }
        }
        guests_in
    }

    /// Those who are said to be near its side, and those in the other units of it.
    fn leaders(&self, index: usize, units: &[(Side, CombinedUnit)]) -> Leaders {
        let side = units[index].0;
        let Backing { general, battle_standard, .. } = self.backing[side];
        let friends =
            (0..units.len()).filter(|&other| other != index && units[other].0 == side).map(|other| &units[other].1);
        let living = || friends.clone().flat_map(|unit| unit.living().map(move |member| (unit, member)));
        let generals =
            living().filter(|(unit, member)| *member != Member::Champion && unit.unit_of(*member).is(Keyword::General));
        let generals = generals.filter_map(|(unit, member)| {
            let (body, active) = (unit.body(member), unit.active_effects(member, Context::default()));
            let leadership = active.modified(Stat::Ld, body.regiment.unit().profile.number(Stat::Ld));
            (!active.has(Keyword::LeadsNobody)).then_some((body.id, leadership))
        });
        let mut bodies = units[index].1.bodies().chain(living().map(|(unit, member)| unit.body(member)));
        let bearer = bodies.find(|body| body.has_battle_standard).map(|body| body.id);
        Leaders {
            general: generals.chain(general.map(|leadership| (ELSEWHERE, leadership))).max_by_key(|general| general.1),
            battle_standard: battle_standard.then_some(ELSEWHERE).or(bearer),
            ..Leaders::default()
        }
    }

    pub(super) fn melee_of(&self, round_state: RoundState, states: &[FighterState]) -> Melee<'a> {
        let unit = |(index, (side, _))| (side, self.unit_in(index, side, round_state, &states[index]));
        let mut units: SmallVec<[_; 2]> = self.all().enumerate().map(unit).collect();
        let pairs = self.pairs(round_state);
        uses::spread_the_auras(&mut units, states, |one, other| {
            let mut touching = pairs.iter().map(|pair| Side::BOTH.map(|side| self.index_of(side, pair.places[side])));
            touching.any(|pair| pair == [one, other] || pair == [other, one])
        });
        let clashes: SmallVec<[Clash; 1]> =
            (0..pairs.len()).map(|pair| self.clash(round_state, &units, &pairs, pair)).collect();
        let placings: SmallVec<[_; 2]> = (0..units.len())
            .map(|index| (self.guests_in(index, &units[index], &clashes), self.leaders(index, &units)))
            .collect();
        let fighter = |(index, (side, combined)): (usize, (Side, CombinedUnit<'a>))| {
            let footing = if index == side as usize { self.footing(side) } else { Footing::default() };
            let is_downhill = round_state.first_round || self.rules.options.high_ground_in_every_round;
            Fighter {
                guests_in: placings[index].0,
                leaders: placings[index].1,
                combined,
                side,
                has_tested: false,
                first_round: round_state.first_round && self.lapping == [0; 2],
                afraid: false,
                footing: Footing { downhill: footing.downhill && is_downhill, ..footing },
            }
        };
        let mut melee = Melee::new(self.rules, units.into_iter().enumerate().map(fighter).collect(), clashes);
        let is_kept =
            |choice: &&(UnitId, RuleId, Option<u8>)| choice.2.is_none_or(|round| round - 1 > round_state.fought);
        let kept = self.choices.uses.iter().filter(is_kept).map(|choice| (choice.0, choice.1.clone())).collect();
        melee.between =
            Some(Between { turn: round_state.turn.unwrap_or(Side::A), is_first: round_state.first_round, kept });
        // Whoever laps round has just won a round.
        melee.precedence = round_state
            .winner
            .or(Side::BOTH.into_iter().find(|&side| round_state.first_round && round_state.lapping[side]));
        if let Some(pair) = self.choices.challenger.zip(self.choices.acceptor) {
            melee.pair_off(pair.into());
        }
        // An aim lapses when its target falls or is out of reach.
        self.choices.aims.iter().for_each(|&aim| _ = melee.aim(aim, &reach));
        melee
    }
}

/// The length of one base along a face.
fn pitch(regiment: &Unit, arc: UnitArc) -> u32 {
    let base = regiment.unit().base;
    u32::from(if arc == UnitArc::Flank { base.depth } else { base.width })
}

/// The places along a face of a unit that has so many in all.
fn along(unit: &CombinedUnit, arc: UnitArc, places: u16) -> u16 {
    if arc == UnitArc::Flank { places.div_ceil(unit.wide) } else { places.min(unit.wide) }
}

/// Its length counts those who stand beside the unit, or have outlived it.
pub(super) fn face_of(unit: &CombinedUnit, arc: UnitArc) -> Face {
    let has_troops = unit.wounds_left.wounds > 0;
    let stands_apart =
        |&member: &Member| !has_troops || unit.post(member) == Some(Post::Beside) && arc == UnitArc::Front;
    let apart: u32 = unit.living().filter(stands_apart).map(|member| pitch(unit.body(member).regiment, arc)).sum();
    let (models, pitch) = (along(unit, arc, unit.places()), pitch(unit.regiment(), arc));
    Face { models, pitch, length: apart + if has_troops { u32::from(models) * pitch } else { 0 } }
}

/// Everyone of note who is in contact is taken to stand where the most enemies can reach him.
pub(super) fn reach(melee: &Melee, clash: usize, side: Side, [by, at]: [Member; 2]) -> u16 {
    let own = melee.fighter(clash, side);
    let enemy = melee.fighter(clash, side.other());
    let contacts = melee.clashes[clash].contacts;
    let base = if enemy.post(at) == Some(Post::Rider) && enemy.wounds_left.wounds > 0 { Member::Troops } else { at };
    match melee.is_within_reach(clash, side.other(), at) {
        false => 0,
        _ if at == Member::Troops => u16::MAX,
        _ => touching(
            pitch(enemy.body(base).regiment, contacts[side.other()].arc),
            pitch(own.body(by).regiment, contacts[side].arc),
        ),
    }
}
