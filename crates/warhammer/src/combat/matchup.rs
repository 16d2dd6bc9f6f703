//! Units fighting with no table: who they are, how they meet, and what their players have chosen.

use rankfile_kernel::{
    Problem, Side,
    board::{Aim, Figure, UnitArc, UnitId},
    combat::Places,
    order::{Names, Order},
    ruleset::{Defence, Hook, Refusal, Rule, RuleId, TerrainKind},
};

use super::{arrangement::reach, round::loses_frenzy};
use crate::{
    field::Footing,
    ruleset::{Keyword, Ruleset, flies_freely},
    unit::{Backing, CombinedUnit, Member, Unit, WoundsLeft},
};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matchup<'a> {
    pub rules: &'a Ruleset,
    /// The first unit of each side.
    pub units: [CombinedUnit<'a>; 2],
    #[doc(hidden)]
    pub allies: Vec<Ally<'a>>,
    pub charger: Option<Side>,
    /// The side of the charged unit that is hit, or of unit b if nobody charged.
    pub arc: UnitArc,
    /// The leaders who are near each unit, other than any that are in it.
    pub backing: [Backing; 2],
    /// The terrain that each stands wholly in.
    pub ground: [Option<TerrainKind>; 2],
    /// The models that each has lapping round the other, until it loses a round.
    pub lapping: [u16; 2],
    pub(super) choices: Choices,
}

/// One more unit of a side. It stands on open ground, with its front to the first unit of the other.
#[derive(Clone, Debug)]
pub struct Ally<'a> {
    pub side: Side,
    /// The side of that enemy which it fights.
    pub arc: UnitArc,
    pub unit: CombinedUnit<'a>,
}

/// What the players have said that they will do.
#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub challenger: Option<Figure>,
    pub acceptor: Option<Figure>,
    pub retires: Option<Figure>,
    pub aims: Vec<Aim>,
    /// An ability, and the first round that it may be used in, if it may be at all.
    pub uses: Vec<(UnitId, RuleId, Option<u8>)>,
}

/// What can differ between two rounds of a matchup, apart from wounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoundState {
    pub first_round: bool,
    /// The units that are still in the fight.
    pub(super) fighting: [Places; 2],
    pub frenzied: [bool; 2],
    pub lapping: [bool; 2],
    /// It still holds the obstacle that it began behind.
    pub defends: [bool; 2],
    /// Whose turn it is, where anything is set off between rounds.
    pub(super) turn: Option<Side>,
    /// The rounds that have been fought, as far as any order counts them.
    pub(super) fought: u8,
    last_counted: u8,
    /// The winner of the last round, where that decides who strikes first.
    pub(super) winner: Option<Side>,
    /// These three are the same throughout.
    keeps_obstacles: bool,
    pub(super) keeps_the_winner: bool,
    keeps_frenzy: bool,
}

impl RoundState {
    pub fn after(self, loser: Option<Side>) -> Self {
        Self {
            first_round: false,
            frenzied: Side::BOTH.map(|side| self.frenzied[side] && (loser != Some(side) || self.keeps_frenzy)),
            lapping: Side::BOTH.map(|side| self.lapping[side] && loser != Some(side)),
            defends: Side::BOTH.map(|side| self.defends[side] && self.keeps_obstacles && loser != Some(side)),
            turn: self.turn.map(Side::other),
            fought: self.fought.saturating_add(1).min(self.last_counted),
            winner: loser.filter(|_| self.keeps_the_winner).map(Side::other),
            ..self
        }
    }
}

impl<'a> Matchup<'a> {
    /// Two fresh units front to front on open ground, with no charge and no challenge.
    pub fn new(rules: &'a Ruleset, [a, b]: [&'a Unit; 2]) -> Self {
        Self::between(rules, [a.combined_unit(UnitId(0)), b.combined_unit(UnitId(1 + a.guests().len() as u16))])
    }

    /// The same, for units as they stand in a game.
    pub fn between(rules: &'a Ruleset, units: [CombinedUnit<'a>; 2]) -> Self {
        let (charger, arc, backing, ground, lapping, choices) = Default::default();
        let mut matchup = Self { rules, units, allies: vec![], charger, arc, backing, ground, lapping, choices };
        matchup.force_a_challenge();
        matchup
    }

    /// Adds a unit against one face of the enemy's first. It has charged if its side has. Call this before [`Self::choose`].
    #[doc(hidden)]
    pub fn add_an_ally(&mut self, side: Side, arc: UnitArc, unit: &'a Unit) {
        let last = self.all().flat_map(|(_, unit)| unit.bodies()).map(|body| body.id.0).max().unwrap_or(0);
        self.allies.push(Ally { side, arc, unit: unit.combined_unit(UnitId(last + 1)) });
        self.force_a_challenge();
    }

    /// Every unit with its side, in the order of a melee's fighters: the first two, and then the allies.
    #[doc(hidden)]
    pub fn all(&self) -> impl Iterator<Item = (Side, &CombinedUnit<'a>)> + Clone {
        Side::BOTH.into_iter().zip(&self.units).chain(self.allies.iter().map(|ally| (ally.side, &ally.unit)))
    }

    /// By its place in [`Self::all`].
    pub(super) fn unit(&self, index: usize) -> &CombinedUnit<'a> {
        self.units.get(index).unwrap_or_else(|| &self.allies[index - 2].unit)
    }

    /// An order as a player types it, such as `Captain challenge` or `Orcs attack Captain with 4`.
    pub fn read_order(&self, text: &str) -> Result<Order, Problem> {
        self.names().read_order(text)
    }

    pub(super) fn names(&self) -> Names<'a> {
        let bodies = self.all().flat_map(|(_, unit)| unit.bodies());
        Names(bodies.map(|body| (body.id, body.name)).collect())
    }

    /// Takes the players' choices: a challenge in the first round with its answer, and attacks aimed in every round.
    /// A challenge that is given no answer is accepted. Set the charger, the arc and the ground first.
    pub fn choose(&mut self, orders: &[Order]) -> Result<(), Refusal> {
        let refuse = |rule, why: &str| Err(self.rules.refusal(rule, why.into()));
        self.choices = Choices { uses: std::mem::take(&mut self.choices.uses), ..Choices::default() };
        let melee = self.first_melee();
        let mut choices = self.choices.clone();
        let mut is_refused = false;
        for &order in orders {
            match (order, choices.challenger) {
                (Order::Attack(aim), _) => choices.aims.push(aim),
                (Order::Challenge(figure), None) => {
                    let figure = melee.hero_meant_by(figure);
                    melee.check_challenge(figure)?;
                    (choices.challenger, choices.acceptor) = (Some(figure), melee.acceptors(figure).first().copied());
                }
                (Order::Challenge(_), Some(_)) => {
                    return refuse(Rule::Challenge, "A combat has one challenge at a time.");
                }
                (Order::Accept(figure), Some(challenger)) if !is_refused => {
                    choices.acceptor = Some(melee.hero_meant_by(figure));
                    melee.check_acceptance(challenger, melee.hero_meant_by(figure))?;
                }
                (Order::Refuse { unit }, Some(challenger)) => {
                    let side_of = |figure| melee.find(figure).map(|found| melee.fighters[found.0].side);
                    if side_of(Figure::whole(unit)) == side_of(challenger) {
                        return refuse(Rule::RefusedChallenge, "It is for the other side to refuse a challenge.");
                    }
                    melee.check_refusal(challenger)?;
                    (is_refused, choices.acceptor) = (true, None);
                    choices.retires = melee.who_may_retire(challenger).first().copied();
                }
                (Order::Nominate { target, .. }, Some(challenger)) if is_refused => {
                    let figure = melee.hero_meant_by(Figure::whole(target));
                    melee.check_nomination(challenger, figure)?;
                    choices.retires = Some(figure);
                }
                (Order::Accept(_) | Order::Refuse { .. } | Order::Nominate { .. }, _) => {
                    return refuse(Rule::Challenge, "That is no answer to the challenge as it stands.");
                }
                _ => {
                    return refuse(
                        Rule::Turn,
                        "With no table, the only orders are those for challenges, for aiming attacks and for using abilities.",
                    );
                }
            }
        }
        let mut chosen = Self { choices: Choices { aims: vec![], ..choices.clone() }, ..self.clone() };
        // An aim that a refusal spoils for one round still holds in the others.
        chosen.choices.retires = None;
        let mut melee = chosen.melee(self.opening(), self.wounds_left());
        choices.aims.iter().try_for_each(|&aim| melee.aim(aim, &reach))?;
        self.choices = choices;
        self.force_a_challenge();
        Ok(())
    }

    /// One who must challenge does, if nobody else has.
    fn force_a_challenge(&mut self) {
        let is_eager = |unit: &CombinedUnit| unit.bodies().any(|body| body.regiment.could_have(Keyword::MustChallenge));
        if self.choices.challenger.is_none() && self.all().any(|(_, unit)| is_eager(unit)) {
            let melee = self.first_melee();
            self.choices.challenger =
                Side::BOTH.into_iter().find_map(|side| melee.must_challenge(side)).map(|eager| eager.0);
            self.choices.acceptor = self.choices.challenger.and_then(|figure| melee.acceptors(figure).first().copied());
        }
    }

    pub fn opening(&self) -> RoundState {
        let of = |side: Side| self.all().filter(move |unit| unit.0 == side).map(|unit| unit.1);
        RoundState {
            first_round: true,
            fighting: Side::BOTH.map(|side| (0..of(side).count()).collect()),
            frenzied: Side::BOTH.map(|side| of(side).flat_map(CombinedUnit::bodies).any(|body| body.frenzied)),
            lapping: self.lapping.map(|models| models > 0),
            winner: None,
            defends: Side::BOTH.map(|side| self.defence(side).is_some()),
            keeps_obstacles: Side::BOTH.into_iter().any(|side| self.defence(side) == Some(Defence::Sixes)),
            turn: self
                .triggers()
                .any(|(.., source)| source.at != Hook::Masterless)
                .then(|| self.charger.unwrap_or(Side::A)),
            fought: 0,
            last_counted: self.choices.uses.iter().filter_map(|choice| Some(choice.2? - 1)).max().unwrap_or(0),
            keeps_the_winner: self.rules.mechanics().combat.chargers_strike_first(),
            keeps_frenzy: !loses_frenzy(self.rules, false),
        }
    }

    pub fn wounds_left(&self) -> [WoundsLeft; 2] {
        self.units.each_ref().map(|unit| unit.wounds_left)
    }

    /// Whether it is one pool of wounds against another, with every model alike, none yet hurt, and others
    /// stepping up for the slain.
    pub fn is_plain(&self) -> bool {
        let is_plain = |unit: &CombinedUnit| {
            let regiment = unit.regiment();
            unit.guests.is_empty()
                && unit.wounds_left.wounds.is_multiple_of(regiment.wounds_each())
                && unit.wounds_left.champion_hurt == 0
                && !regiment.troop().crewed
                && !regiment.is(Keyword::CrumblesByTest)
                && !regiment.has_own_champion()
        };
        self.allies.is_empty()
            && self.units.iter().all(is_plain)
            && Side::BOTH.into_iter().all(|side| self.takes_every_blow_alike(side))
            && self.triggers().next().is_none()
            && self.choices.challenger.is_none()
            && self.choices.aims.is_empty()
            && !self.is_assault()
            && self.rules.mechanics().combat.step_up
    }

    /// Whether what a blow does to a side depends only on the wounds of its next model, and nothing but a break test
    /// or its losses can put it out of the fight.
    fn takes_every_blow_alike(&self, side: Side) -> bool {
        let options = &self.rules.options;
        let [own, enemy] = [side, side.other()].map(|side| self.units[side].regiment());
        let is_scorched = own.is(Keyword::Flammable) && enemy.is(Keyword::Flaming);
        let spills = options.wounds_spill_over
            && own.unit().models > 1
            && (is_scorched || enemy.has_an_effect(|effect| effect.multiple_wounds.is_some()));
        let scores_more = options.killing_blow_scores_profile && enemy.is(Keyword::Slays);
        let regenerates_apart = (enemy.is(Keyword::Flaming)
            || enemy.has_an_effect(|effect| !effect.of_breath.is_empty() || !effect.of_impact.is_empty())
            || options.regenerates_after_blows)
            && own.has_an_effect(|effect| effect.regeneration.is_some() || effect.regeneration_bonus > 0);
        let flies_off = self.rules.mechanics().movement.fly_high && flies_freely(|keyword| own.is(keyword));
        let is_held = self.defence(side) == Some(Defence::Sixes);
        !(own.wounds_each() > 1 && (spills || scores_more)
            || regenerates_apart
            || flies_off
            || is_held
            || own.has_parts()
            || own.summary().is_uncommon
                && own.has_an_effect(|effect| {
                    effect.once
                        || effect.per.is_some()
                        || effect.numbers.is_some()
                        || effect.extra_attack.is_some()
                        || effect.grants.contains(&Keyword::Kills)
                })
            || own.reaching().next().is_some())
    }

    /// What the obstacle or the building that a side stands behind does for it.
    pub(super) fn defence(&self, side: Side) -> Option<Defence> {
        let defence = self.rules.terrain(self.ground[side]?)?.defended?;
        (self.charger == Some(side.other()) || self.charger.is_none() && defence == Defence::Sixes).then_some(defence)
    }

    /// Those whose fate is of interest apart from their unit's: guests who are characters, and champions singled out.
    /// Each comes with his unit's place in [`Self::all`].
    pub(super) fn notable_members(&self) -> Vec<(usize, Member)> {
        let Choices { challenger, acceptor, aims, .. } = &self.choices;
        let is_named =
            |figure| [*challenger, *acceptor].contains(&Some(figure)) || aims.iter().any(|aim| aim.at == figure);
        let is_notable = |&(index, member): &(usize, Member)| match member {
            Member::Troops => false,
            Member::Champion => is_named(self.unit(index).figure(member)),
            Member::Guest(_) => self.unit(index).is_character(member),
        };
        let members =
            self.all().enumerate().flat_map(|(index, (_, unit))| unit.members().map(move |member| (index, member)));
        members.filter(is_notable).collect()
    }

    /// Those of them who are in the first two units.
    pub fn notables(&self) -> Vec<(Side, Member)> {
        let members = self.notable_members().into_iter();
        members.filter_map(|(index, member)| Some((*Side::BOTH.get(index)?, member))).collect()
    }

    pub(super) fn footing(&self, side: Side) -> Footing {
        let of = |side: Side| {
            self.ground[side]
                .and_then(|kind| Some(Footing::within(kind, self.rules.terrain(kind)?)))
                .unwrap_or_default()
        };
        let counts = self.charger == Some(side) || self.rules.options.high_ground_in_every_round;
        Footing { downhill: of(side).downhill && !of(side.other()).downhill && counts, ..of(side) }
    }

    pub fn is_assault(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.footing(side).garrison)
    }

    /// The rounds to fight, given those that were asked for. An assault is over in one.
    pub fn max_rounds(&self, asked: Option<u32>) -> Option<u32> {
        if self.is_assault() { Some(1) } else { asked }
    }
}
