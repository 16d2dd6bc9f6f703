//! Close combat. A [`Melee`] describes one round: the referee rolls that description, and the odds weigh or sample it.

pub(crate) mod aerial;
mod aftermath;
mod aim;
mod arrangement;
mod assumed;
mod attacks;
pub(crate) mod call;
mod challenge;
mod deeds;
mod fought;
mod hit;
pub(crate) mod make_way;
mod matchup;
mod mixed;
pub(crate) mod on_table;
mod one_round;
mod order;
mod outcome;
pub(crate) mod pursuit;
mod recalled;
mod record;
mod regeneration;
mod result;
mod round;
mod sharing;
pub(crate) mod standards;
mod strike;
mod strike_roll;
mod targets;
mod terms;
mod uses;
mod work;

use crate::{
    ruleset::{Keyword, Known, Selector, TestKind},
    unit::{ActiveEffects, Backing},
};
use std::ops::{Deref, DerefMut};

use rankfile_kernel::{
    Side,
    board::{Figure, Post, UnitArc},
    fact::Section,
    ruleset::{RuleId, TerrainKind},
};
use smallvec::SmallVec;

use self::{
    aim::Aimed,
    attacks::{Contact, Held},
    challenge::Challenge,
    strike::Combatant,
};
use crate::{
    field::{Footing, Leaders},
    ruleset::{Condition, Conditions, Ruleset, SourcedEffect},
    unit::{CombinedUnit, Context, LeadershipTest, MAX_GUESTS, Member, Victim},
};

pub use self::{
    attacks::Fighting,
    hit::SideState,
    matchup::{Ally, Matchup, RoundState},
    one_round::TableCombat,
    result::{Bonus, BreakTest, Defeat, StaticResult},
    round::MeleeRound,
    strike::Strike,
};

pub(crate) use self::work::Later;

/// One unit in a combat.
#[derive(Clone, Debug)]
pub struct Fighter<'a> {
    pub combined: CombinedUnit<'a>,
    pub side: Side,
    /// The clash that each of its guests is in contact in, if any.
    pub guests_in: [Option<usize>; MAX_GUESTS],
    pub leaders: Leaders,
    pub first_round: bool,
    /// It failed its Fear test this round.
    pub afraid: bool,
    /// Any test for its fear of a charger has been taken already.
    pub has_tested: bool,
    pub footing: Footing,
}

impl<'a> Deref for Fighter<'a> {
    type Target = CombinedUnit<'a>;

    fn deref(&self) -> &CombinedUnit<'a> {
        &self.combined
    }
}

impl DerefMut for Fighter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.combined
    }
}

/// Two units face to face, or face to flank. Each array holds side a's end and then side b's.
#[derive(Clone, Debug)]
pub struct Clash {
    /// Places in [`Melee::fighters`].
    pub fighters: [usize; 2],
    pub contacts: [Contact; 2],
    /// The side that charged into this clash since the last round.
    pub charger: Option<Side>,
    /// The models that have fallen in it this round, where nobody steps up for them.
    pub slain: [u16; 2],
    /// The side that holds an obstacle or a building against the other, and what that is.
    pub defended: Option<(Side, TerrainKind)>,
}

/// Every unit in one combat, at one moment of one round.
#[derive(Clone, Debug)]
pub struct Melee<'a> {
    pub rules: &'a Ruleset,
    pub fighters: SmallVec<[Fighter<'a>; 2]>,
    pub clashes: SmallVec<[Clash; 1]>,
    pub challenges: SmallVec<[Challenge; 1]>,
    pub aims: SmallVec<[Aimed; 2]>,
    /// The side that strikes first at equal Initiative, where no blows are simultaneous.
    pub precedence: Option<Side>,
    /// Whether its strikes keep their reasons.
    pub is_narrated: bool,
    /// It is fought on high, where a round has no result.
    pub is_aerial: bool,
    /// With no table, what comes between two rounds is a part of the second.
    pub(super) between: Option<work::Between>,
}

impl<'a> Melee<'a> {
    /// Where ranks cannot meet, each side fights with a party of so many models, and a machine or a garrison has no
    /// flank. Units that fight one machine share the room round it.
    pub(crate) fn new(rules: &'a Ruleset, fighters: SmallVec<[Fighter<'a>; 2]>, clashes: SmallVec<[Clash; 1]>) -> Self {
        let mut melee = Self {
            rules,
            fighters,
            clashes,
            challenges: SmallVec::new(),
            aims: SmallVec::new(),
            precedence: None,
            is_narrated: true,
            is_aerial: false,
            between: None,
        };
        for (clash, side) in melee.ends() {
            let own = melee.fighter(clash, side);
            let enemy = melee.fighter(clash, side.other());
            let troop = own.body(own.main_member()).regiment.troop();
            let rivals = melee.clashes_of(melee.clashes[clash].fighters[side.other()]).count() as u8;
            let party = match () {
                // As many defend as attack.
                () if (own.footing.garrison || enemy.footing.garrison) && rules.mechanics().combat.assaults_go_on => {
                    let attackers = if own.footing.garrison { side.other() } else { side };
                    Some(melee.clashes[clash].contacts[attackers].models.clamp(1, u8::MAX.into()) as u8)
                }
                () if own.footing.garrison || enemy.footing.garrison => Some(troop.at_a_building),
                () if enemy.regiment().troop().crewed => Some((troop.at_a_machine / rivals).max(1)),
                () => None,
            };
            let has_no_flank = own.footing.garrison || troop.crewed;
            let lapped = melee.clashes[clash].contacts[side.other()].laps.iter().sum();
            let contact = &mut melee.clashes[clash].contacts[side];
            contact.lapped = lapped;
            contact.arc = if has_no_flank { UnitArc::Front } else { contact.arc };
            if let Some(models) = party {
                (contact.models, contact.party, contact.laps) = (models.into(), true, [0; 2]);
                let index = melee.clashes[clash].fighters[side];
                melee.fighters[index].guests_in.iter_mut().for_each(|each| *each = each.or(Some(clash)));
            }
        }
        melee
    }

    /// Each end of each clash, side a's first.
    pub(crate) fn ends(&self) -> impl Iterator<Item = (usize, Side)> + use<> {
        let clashes = self.clashes.len();
        Side::BOTH.into_iter().flat_map(move |side| (0..clashes).map(move |clash| (clash, side)))
    }

    pub fn fighter(&self, clash: usize, side: Side) -> &Fighter<'a> {
        &self.fighters[self.clashes[clash].fighters[side]]
    }

    fn clashes_of(&self, fighter: usize) -> impl Iterator<Item = usize> {
        let side = self.fighters[fighter].side;
        (0..self.clashes.len()).filter(move |&clash| self.clashes[clash].fighters[side] == fighter)
    }

    /// The fighter that a figure is in, and what it is there.
    pub(crate) fn find(&self, figure: Figure) -> Option<(usize, Member)> {
        self.fighters.iter().enumerate().find_map(|(index, fighter)| Some((index, fighter.member(figure)?)))
    }

    /// Whether this is the storming of a building.
    pub fn is_assault(&self) -> bool {
        self.fighters.iter().any(|fighter| fighter.footing.garrison)
    }

    /// A unit's circumstances against one member of the enemy at the other end of a clash.
    #[inline]
    fn context(&self, clash: usize, side: Side, enemy: Member) -> Context<'a> {
        let Clash { contacts, charger, .. } = &self.clashes[clash];
        let charger = charger.filter(|_| !self.is_assault() || self.rules.mechanics().combat.assaults_go_on);
        let facts = Conditions::default()
            .and(Condition::FirstRound, self.fighter(clash, side).first_round)
            .and(Condition::Charging, charger == Some(side))
            .and(Condition::EnemyIndoors, self.fighter(clash, side.other()).footing.garrison)
            .and(Condition::Charged, charger == Some(side.other()))
            .and([Condition::Front, Condition::Flank, Condition::Rear][contacts[side].arc as usize], true);
        let index = self.clashes[clash].fighters[side];
        let counts = self.fighters[index].bodies().any(|body| body.regiment.summary().is_uncommon)
            || self.fighters[index].regiment().has_own_champion();
        let facts = if counts { facts.counting(Known::Characters, self.characters_against(index)) } else { facts };
        Context { facts, enemy: Some(self.fighter(clash, side.other()).foe(enemy)) }
    }

    /// Whether a member is a character who is in contact in a clash.
    fn is_a_character_in(&self, clash: usize, side: Side, member: Member) -> bool {
        let fighter = self.fighter(clash, side);
        let is_in = match member {
            Member::Guest(guest) => fighter.guests_in[guest] == Some(clash) && !fighter.has_retired(member),
            _ => member == Member::Troops,
        };
        is_in && fighter.is_character(member) && fighter.is_alive(member)
    }

    /// The enemy's characters that touch a unit.
    fn characters_against(&self, index: usize) -> usize {
        let side = self.fighters[index].side.other();
        self.clashes_of(index)
            .map(|clash| {
                self.fighter(clash, side)
                    .members()
                    .filter(|&member| self.is_a_character_in(clash, side, member))
                    .count()
            })
            .sum()
    }

    /// The same as [`Self::context`], for one member.
    fn context_of(&self, clash: usize, side: Side, member: Member, enemy: Member) -> Context<'a> {
        let context = self.context(clash, side, enemy);
        let is_in_a_challenge =
            !self.challenges.is_empty() && self.opponent(self.clashes[clash].fighters[side], member).is_some();
        Context { facts: context.facts.and(Condition::InChallenge, is_in_a_challenge), ..context }
    }

    /// A unit's circumstances where no one enemy matters. They are those of its first clash.
    fn own_context(&self, fighter: usize) -> Context<'a> {
        let side = self.fighters[fighter].side;
        self.clashes_of(fighter).next().map_or(Context::default(), |clash| self.context(clash, side, Member::Troops))
    }

    fn backing(&self, index: usize) -> Backing {
        let is_lost = |unit| {
            let found = self.find(Figure::whole(unit));
            found.is_some_and(|(index, member)| {
                !self.fighters[index].is_alive(member)
                    || !self.fighters[index].body(member).still_leads()
                        && !self.rules.mechanics().combat.champions_retire
            })
        };
        self.fighters[index].leaders.backing(is_lost)
    }

    /// The same as [`Self::own_context`], with what only its tests ask.
    fn context_of_a_test(&self, index: usize) -> Context<'a> {
        let (fighter, mut context) = (&self.fighters[index], self.own_context(index));
        if fighter.bodies().any(|body| body.regiment.summary().is_uncommon) {
            let is_in_a_challenge = fighter.members().any(|member| self.opponent(index, member).is_some());
            let has_no_ranks = self.is_disrupted(index) || self.ranks_of(index) == 0;
            context.facts =
                context.facts.and(Condition::InChallenge, is_in_a_challenge).and(Condition::Disrupted, has_no_ranks);
        }
        context
    }

    fn leadership_test(&self, index: usize, kind: TestKind) -> LeadershipTest {
        self.fighters[index].leadership_test(
            self.context_of_a_test(index).for_test(kind),
            self.backing(index),
            self.rules,
            kind == TestKind::Break,
        )
    }

    /// What frightens a unit in the clashes that count.
    fn dread(&self, index: usize, counts: impl Fn(usize) -> bool) -> Option<&'a SourcedEffect> {
        let fighter = &self.fighters[index];
        let side = self.fighters[index].side;
        self.clashes_of(index).filter(|&clash| counts(clash)).find_map(|clash| {
            let [own, theirs] = [side, side.other()].map(|side| self.context(clash, side, Member::Troops));
            fighter.dread_of(own, self.fighter(clash, side.other()), theirs)
        })
    }

    /// The test that a unit takes before any blows, with the rule that calls for it. Where only a charge calls for one,
    /// a unit that would have fled had it failed has passed.
    pub fn fear_test(&self, index: usize) -> Option<(LeadershipTest, RuleId)> {
        let fighter = &self.fighters[index];
        let side = self.fighters[index].side;
        let is_open = |clash: usize| {
            let is_charged = self.clashes[clash].charger == Some(side.other());
            is_charged && !fighter.has_tested && !fighter.would_flee_from(self.fighter(clash, side.other()))
        };
        let dread = self.dread(index, |clash| !self.rules.mechanics().psychology.tests_on_charges() || is_open(clash));
        dread.map(|source| (self.leadership_test(index, TestKind::Fear), source.rule.clone()))
    }

    fn combatant(&self, clash: usize, side: Side, member: Member, enemy: Member) -> Combatant<'a> {
        let index = self.clashes[clash].fighters[side];
        let fighter = &self.fighters[index];
        let context = self.context_of(clash, side, member, enemy);
        let is_crewless = member == Member::Troops && fighter.living_in(Section::Crew) == Some(0);
        let lends_his_skill = member == Member::Troops && (self.rules.options.monsters_use_riders_skill || is_crewless);
        let dread = |clash| {
            let [own, theirs] = [side, side.other()].map(|side| self.context(clash, side, Member::Troops));
            fighter.dread_in(member, own, self.fighter(clash, side.other()), theirs)
        };
        let defended = self.clashes[clash].defended.filter(|&(defender, _)| defender != side);
        let is_with_champion = member == Member::Troops && !self.is_champion_apart(index);
        let theirs =
            self.fighter(clash, side.other()).unit_of(enemy).reaching().filter(|grant| grant.on == Selector::Enemy);
        Combatant {
            active: theirs.fold(fighter.active_effects(member, context), ActiveEffects::given),
            rider: fighter
                .at_post(Post::Rider)
                .filter(|_| lends_his_skill)
                .map(|rider| fighter.active_effects(rider, context)),
            afraid_of: if fighter.afraid { self.clashes_of(index).find_map(dread) } else { None },
            hindrance: defended.and_then(|(_, kind)| self.rules.terrain(kind)),
            is_crewless: is_crewless && fighter.at_post(Post::Rider).is_none(),
            can_breathe: fighter.body(member).can_breathe && !self.rules.options.breath_is_a_missile,
            has_champion: fighter.command.champion && (is_with_champion || member == Member::Champion),
            is_afoot: self.is_assault(),
            wide: if fighter.post(member).is_some() { 1 } else { fighter.wide },
        }
    }

    /// The models that a member has left to strike with at one end of a clash.
    pub fn fighting(&self, clash: usize, side: Side, member: Member) -> Fighting {
        let (fighter, placed) = (self.fighter(clash, side), self.placed_to_fight(clash, side, member));
        let active = fighter
            .unit_of(member)
            .is(Keyword::HalfFight)
            .then(|| fighter.active_effects(member, self.context(clash, side, Member::Troops)));
        match active.filter(|active| member != Member::Champion && active.has(Keyword::HalfFight)) {
            Some(active) => placed.halved(
                active.has(Keyword::OddOneFights),
                member == Member::Troops && fighter.is_alive(Member::Champion),
            ),
            None => placed,
        }
    }

    /// The same, whether or not they all do.
    fn placed_to_fight(&self, clash: usize, side: Side, member: Member) -> Fighting {
        let index = self.clashes[clash].fighters[side];
        let fighter = &self.fighters[index];
        let alone = |is_here: bool| {
            let models = fighter.body(member).regiment.models_with(fighter.wounds_of(member));
            let in_contact = if is_here && fighter.is_alive(member) { models } else { 0 };
            Fighting { in_contact, supporting: 0, leads: member == Member::Champion && in_contact > 0 }
        };
        if let Some((own, _)) = self.opponent(index, member) {
            return alone(own == clash);
        }
        if let Member::Guest(guest) = member
            && fighter.post(member) != Some(Post::Behind)
        {
            return alone(fighter.guests_in[guest] == Some(clash) && !fighter.body(member).retired);
        }
        let share = self.shares(index)[self.clashes_of(index).take_while(|&other| other != clash).count()];
        let share = if fighter.behind().next().is_some() || matches!(member, Member::Guest(_)) {
            self.share_among_kinds(clash, side, share, member)
        } else {
            share
        };
        let has_champion = share.leads && fighter.is_alive(Member::Champion) && !fighter.champion_retired;
        match member {
            Member::Champion => alone(has_champion),
            Member::Guest(_) => share,
            _ if fighter.regiment().troop().crewed => {
                Fighting { in_contact: share.in_contact * fighter.wounds_left.wounds, ..share }
            }
            _ if has_champion && self.is_champion_apart(index) => {
                Fighting { in_contact: share.in_contact - 1, leads: false, ..share }
            }
            _ => Fighting { leads: has_champion, ..share },
        }
    }

    /// A unit's troops, champion and all, shared among its clashes.
    fn shares(&self, index: usize) -> SmallVec<[Fighting; 2]> {
        let fighter = &self.fighters[index];
        let side = self.fighters[index].side;
        let own = |clash: usize| {
            let active = fighter.active_effects(Member::Troops, self.context(clash, side, Member::Troops));
            let contact = self.clashes[clash].contacts[side];
            let is_a_wedge = fighter.is_a_wedge() && active.facts.has(Condition::Charging);
            let flanks = if is_a_wedge { contact.models.saturating_sub(1).max(1) } else { 0 };
            (Contact { flanks, ..contact }, strike::supporting_ranks(self.rules, active, fighter.wide))
        };
        let contacts: SmallVec<[_; 2]> = self.clashes_of(index).map(own).collect();
        let held = |guest: usize| {
            let member = Member::Guest(guest);
            let [files, ranks] = fighter.footprint(member);
            let contact = self.clashes_of(index).position(|clash| Some(clash) == fighter.guests_in[guest]);
            let stands = fighter.post(member).is_some_and(Post::stands) && fighter.is_alive(member);
            (stands && !fighter.body(member).retired).then_some(Held { files, ranks, contact })
        };
        let held: SmallVec<[Held; 2]> = (0..fighter.guests.len()).filter_map(held).collect();
        let models = fighter.models();
        if self.rules.mechanics().combat.step_up {
            return attacks::share_out(models, fighter.wide, &held, &contacts);
        }
        let slain: SmallVec<[u16; 2]> = self.clashes_of(index).map(|clash| self.clashes[clash].slain[side]).collect();
        let began_with = models + slain.iter().sum::<u16>();
        let shares = attacks::share_out(began_with, fighter.wide, &held, &contacts).into_iter().zip(slain);
        shares.map(|(share, slain)| share.less(slain, fighter.is_alive(Member::Champion))).collect()
    }

    /// Where the blows that are meant for a member of one end of a clash fall.
    fn victim(&self, clash: usize, side: Side, member: Member) -> Victim {
        let index = self.clashes[clash].fighters[side];
        let options = &self.rules.options;
        let overkill = if self.opponent(index, member).is_some() { options.max_overkill } else { 0 };
        let victim = self.fighters[index]
            .victim(member, options)
            .with_overkill(overkill)
            .scoring_profile(options.killing_blow_scores_profile);
        victim.sparing_champion(self.opponent(index, Member::Champion).is_some())
    }
}
