//! A unit as it stands, with whoever has joined it: what they have between them, and whose Leadership they use.

use super::Tokens;
use crate::ruleset::{Foe, Known, TestKind};
use rankfile_dice::{Dice, Pool};
use rankfile_kernel::{
    board::{Figure, Post, Temper, UnitId},
    ruleset::RuleId,
};
use rankfile_table::{Inches, TOLERANCE};

use super::{Unit, active_effects::ActiveEffects, spec::Command, wounds_left::WoundsLeft};
use crate::{
    ruleset::{Condition, Conditions, Effect, Keyword, SourcedEffect, Spread, Stat, WEDGE},
    unit::Burn,
};

/// Someone in a combined unit who can be struck at apart from the rest. A lone character is his own troops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Troops,
    Champion,
    /// A character, a rider or handlers, by their place in [`CombinedUnit::guests`].
    Guest(usize),
}

/// The troops of a combined unit, or one of its guests.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub id: UnitId,
    pub name: &'a str,
    pub regiment: &'a Unit,
    /// The same without what its unit's tokens give it.
    pub(crate) own: &'a Unit,
    pub frenzied: bool,
    pub can_breathe: bool,
    /// He refused a challenge this turn.
    pub retired: bool,
    pub has_battle_standard: bool,
}

impl<'a> Body<'a> {
    /// Whether his Leadership is of use to others.
    pub(crate) fn still_leads(&self) -> bool {
        !self.retired || self.regiment.is(Keyword::LeadsFromTheRear)
    }

    fn fresh(id: UnitId, regiment: &'a Unit) -> Self {
        Self {
            id,
            name: regiment.name(),
            regiment,
            own: regiment,
            frenzied: regiment.starts_frenzied(),
            can_breathe: true,
            retired: false,
            has_battle_standard: regiment.is(Keyword::BattleStandard),
        }
    }
}

#[derive(Clone, Debug)]
pub struct CombinedUnit<'a> {
    pub troops: Body<'a>,
    pub guests: Vec<(Post, Body<'a>)>,
    pub wounds_left: WoundsLeft,
    pub wide: u16,
    /// As it was before any losses in the fighting now under way.
    pub command: Command,
    pub temper: Temper,
    pub is_indoors: bool,
    /// What is true of it for where it stands.
    pub place: Conditions,
    pub tokens: Tokens,
    /// Skirmishers who stand in ranks.
    pub is_formed: bool,
    /// Its champion refused a challenge this turn.
    pub champion_retired: bool,
}

/// What a fight adds to the conditions of a combined unit's effects. The default is no fight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    pub facts: Conditions,
    pub enemy: Option<&'a Foe>,
}

impl Context<'_> {
    pub(crate) fn for_test(self, kind: TestKind) -> Self {
        Self { facts: self.facts.counting(Known::Test, kind as usize), ..self }
    }
}

/// What a combined unit draws from the army's leaders, if they are near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Backing {
    /// The general's Leadership.
    pub general: Option<u8>,
    /// That of another unit which it may use.
    pub borrowed: Option<u8>,
    pub battle_standard: bool,
}

impl Unit {
    /// The unit as it starts a game. Its guests have the ids after its own.
    pub fn combined_unit(&self, id: UnitId) -> CombinedUnit<'_> {
        let mut wounds_left =
            WoundsLeft { wounds: self.wounds(), parts: self.parts_left([0; 2]), ..WoundsLeft::default() };
        wounds_left.guests.iter_mut().zip(&self.guests).for_each(|(wounds, (_, guest))| *wounds = guest.wounds() as u8);
        let guests = self.guests.iter().zip(id.0 + 1..);
        CombinedUnit {
            troops: Body::fresh(id, self),
            guests: guests.map(|((post, guest), id)| (*post, Body::fresh(UnitId(id), guest))).collect(),
            wounds_left,
            wide: self.unit.wide,
            command: self.unit.command,
            temper: Temper::Led,
            is_indoors: false,
            place: Conditions::default(),
            tokens: Tokens::default(),
            is_formed: false,
            champion_retired: false,
        }
    }
}

impl<'a> CombinedUnit<'a> {
    /// With these fresh guests and no others. Any that it started with keep their posts.
    pub fn with_guests(mut self, guests: impl Iterator<Item = (UnitId, &'a Unit)>) -> Self {
        let own = std::mem::take(&mut self.guests);
        self.wounds_left.guests.fill(0);
        for (id, regiment) in guests.take(self.wounds_left.guests.len()) {
            let post =
                own.iter().find(|(_, body)| body.id == id).map_or(self.post_for(regiment, None), |guest| guest.0);
            self.wounds_left.guests[self.guests.len()] = regiment.wounds() as u8;
            self.guests.push((post, Body::fresh(id, regiment)));
        }
        self
    }

    pub fn name(&self) -> &'a str {
        self.troops.name
    }

    pub fn regiment(&self) -> &'a Unit {
        self.troops.regiment
    }

    /// What it has that the engine does not apply.
    pub fn ignored(&self) -> Vec<String> {
        self.bodies()
            .flat_map(|body| body.regiment.ignored().iter().map(|note| format!("{}: {note}", body.name)))
            .collect()
    }

    /// What was taken for granted in reading it and its guests, and the limits of a catalogue that they break.
    pub fn assumed(&self) -> Vec<String> {
        let mut assumed = vec![];
        for body in self.bodies() {
            assumed.extend(body.regiment.assumed(body.name));
            let breaches = body.regiment.unit().breaches.iter();
            assumed.extend(breaches.map(|breach| format!("{breach} It is fielded all the same.")));
        }
        assumed
    }

    pub fn body(&self, member: Member) -> &Body<'a> {
        if let Member::Guest(index) = member { &self.guests[index].1 } else { &self.troops }
    }

    /// A champion may have a profile and gear of his own.
    pub(crate) fn unit_of(&self, member: Member) -> &'a Unit {
        self.regiment().champion.as_deref().filter(|_| member == Member::Champion).unwrap_or(self.body(member).regiment)
    }

    /// A member as its enemies' effects see it.
    pub(crate) fn foe(&self, member: Member) -> &'a Foe {
        let unit = self.unit_of(member);
        unit.riding.as_ref().filter(|_| self.wounds_left.wounds > 0).unwrap_or(&unit.foe)
    }

    /// The ranks that its shape gives it, the first among them.
    pub(crate) fn ranks(&self) -> u16 {
        let places = self.places();
        // Where a rank is so many models of any kind, it must also be full.
        let (rank, short_rank) = match (self.regiment().gait.least_rank, self.regiment().troop.rank.into()) {
            (0, _) if self.is_a_wedge() => (WEDGE, WEDGE),
            (0, rank) => (rank, rank),
            (rank, _) => (rank.into(), self.wide),
        };
        let has_ranks = self.wide >= rank && self.wounds_left.wounds > 0;
        if has_ranks { places / self.wide + u16::from(places % self.wide >= short_rank) } else { 0 }
    }

    pub(crate) fn is_a_wedge(&self) -> bool {
        self.wide == WEDGE && self.regiment().is(Keyword::Wedge)
    }

    pub(crate) fn rank_bonus(&self) -> u16 {
        let has_ranks = !self.regiment().is(Keyword::NoRanks) && !self.is_indoors;
        if has_ranks { self.ranks().saturating_sub(1).min(self.regiment().gait.max_rank_bonus.into()) } else { 0 }
    }

    pub fn post(&self, member: Member) -> Option<Post> {
        if let Member::Guest(index) = member { Some(self.guests[index].0) } else { None }
    }

    pub fn figure(&self, member: Member) -> Figure {
        Figure { unit: self.body(member).id, champion: member == Member::Champion }
    }

    pub fn member(&self, figure: Figure) -> Option<Member> {
        self.members().find(|&member| self.figure(member) == figure)
    }

    /// The one whom events name for all of it: its troops or, once those are gone, whoever has outlived them.
    pub(crate) fn spokesman(&self) -> UnitId {
        self.body(self.main_member()).id
    }

    pub fn name_of(&self, member: Member) -> String {
        self.figure(member).named(self.body(member).name)
    }

    /// Everyone, living or not.
    pub fn members(&self) -> impl Iterator<Item = Member> + use<> {
        let champion = self.regiment().unit.command.champion.then_some(Member::Champion);
        [Member::Troops].into_iter().chain(champion).chain((0..self.guests.len()).map(Member::Guest))
    }

    pub fn living(&self) -> impl Iterator<Item = Member> {
        self.members().filter(|&member| self.is_alive(member))
    }

    /// Handlers scatter when their monster falls.
    pub fn is_alive(&self, member: Member) -> bool {
        self.wounds_of(member) > 0 && (!self.post(member).is_some_and(Post::is_a_crew) || self.wounds_left.wounds > 0)
    }

    pub fn is_left(&self) -> bool {
        self.wounds_left.wounds > 0 || self.living().next().is_some()
    }

    /// The living guest at a post.
    pub fn at_post(&self, post: Post) -> Option<Member> {
        (0..self.guests.len()).map(Member::Guest).find(|&guest| self.post(guest) == Some(post) && self.is_alive(guest))
    }

    /// Whether a member has left the fighting to refuse a challenge.
    pub(crate) fn has_retired(&self, member: Member) -> bool {
        self.body(member).retired || member == Member::Champion && self.champion_retired
    }

    pub fn is_character(&self, member: Member) -> bool {
        self.body(member).regiment.is(Keyword::Character)
    }

    pub(crate) fn active_effects(&self, member: Member, Context { facts, enemy }: Context<'a>) -> ActiveEffects<'a> {
        let body = self.body(member);
        let is_guest = self.post(member).is_some();
        let has_standard = body.has_battle_standard || !is_guest && self.command.standard;
        let facts = facts
            .union(Conditions::of_unit(body.frenzied, has_standard))
            .union(self.temper_conditions())
            .and(Condition::Burned, self.wounds_left.burned != Burn::No)
            .and(Condition::Formed, self.is_formed)
            .and(Condition::Indoors, self.is_indoors)
            .union(self.place)
            .and(Condition::Mounted, self.post(member) == Some(Post::Rider) && self.wounds_left.wounds > 0);
        let unit = self.unit_of(member);
        let counts_ranks = unit.summary.counts_ranks || is_guest && self.regiment().summary.counts_ranks;
        let mut active = unit.active_effects_when(
            if counts_ranks && self.place.count(Known::Ranks) == 0 && !facts.has(Condition::Disrupted) {
                facts.counting(Known::Ranks, self.rank_bonus().into())
            } else {
                facts
            },
            enemy,
        );
        if is_guest && self.command.standard {
            active.lent[0] = &self.regiment().banner;
            active.is_uncommon |= self.regiment().summary.is_uncommon;
        }
        let mut others = (0..self.guests.len()).map(Member::Guest).filter(|&guest| guest != member);
        if let Some(bearer) = others.find(|&guest| self.body(guest).has_battle_standard && self.is_alive(guest)) {
            active.lent[1] = &self.body(bearer).regiment.banner;
            active.is_uncommon |= self.body(bearer).regiment.summary.is_uncommon;
        }
        active
    }

    /// The troops or, once they are gone, the first who is left.
    pub fn main_member(&self) -> Member {
        if self.wounds_left.wounds > 0 { Member::Troops } else { self.living().next().unwrap_or(Member::Troops) }
    }

    /// Those who must keep up on their own feet, or on their own mounts.
    fn marchers(&self) -> impl Iterator<Item = Member> {
        let is_carried = move |member| self.post(member).is_some_and(Post::is_carried) && self.wounds_left.wounds > 0;
        let is_driven = self.regiment().is(Keyword::Driven) && self.wounds_left.wounds > 0;
        let keeps_up = move |member| is_carried(member) || is_driven && self.post(member) == Some(Post::Behind);
        self.living().filter(move |&member| member != Member::Champion && !keeps_up(member))
    }

    /// What gives the combined unit as a whole a keyword at some moment.
    pub(crate) fn source_at(&self, keyword: Keyword, context: Context<'a>) -> Option<&'a SourcedEffect> {
        let of = |member| self.active_effects(member, context).source_of(keyword);
        match keyword.spread(self.regiment().reacts_alone) {
            _ if !self.bodies().any(|body| body.regiment.could_have(keyword)) => None,
            _ if self.guests.is_empty() && self.regiment().champion.is_none() => of(Member::Troops),
            Spread::Anyone => self.living().find_map(of),
            Spread::Everyone => of(self.main_member()).filter(|_| self.marchers().all(|member| of(member).is_some())),
            Spread::TheTroops => of(self.main_member()),
        }
    }

    pub(crate) fn source_of(&self, keyword: Keyword) -> Option<&'a SourcedEffect> {
        self.source_at(keyword, Context::default())
    }

    pub fn rule_of(&self, keyword: Keyword) -> Option<RuleId> {
        self.source_of(keyword).map(|source| source.rule.clone())
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.source_of(keyword).is_some()
    }

    /// That of its slowest model. Nothing, if it moves at random.
    pub fn movement(&self) -> Inches {
        let has_banners = self.bodies().any(|body| !body.regiment.banner.is_empty());
        let steady = |member| self.body(member).regiment.steady_movement.filter(|_| !has_banners);
        let each = self
            .marchers()
            .map(|member| steady(member).unwrap_or_else(|| self.active_effects(member, Context::default()).movement()));
        each.reduce(Inches::min).unwrap_or_default() * self.share_of_its_pace()
    }

    /// The rules that change the Movement of its troops.
    pub(crate) fn burdens(&self) -> Vec<RuleId> {
        let effects = self.active_effects(self.main_member(), Context::default()).effects();
        effects.filter(|source| source.effect.changes(Stat::M)).map(|source| source.rule.clone()).collect()
    }

    /// The dice that it charges, flees and pursues with, and the rule that makes them other than the usual two.
    pub fn pace_and_why(&self) -> (Pool, Option<RuleId>) {
        let random = self.body(self.main_member()).regiment.random_movement();
        let random = random.and_then(|(dice, source)| Some((dice.as_pool()?, Some(source.rule.clone()))));
        let swift = || self.rule_of(Keyword::Swiftstride).map(|rule| (Pool::highest(2, 3), Some(rule)));
        let over = self.regiment().gait.swift_movement;
        let is_swift = || over > 0 && self.movement().0 > over.into();
        random.or_else(swift).unwrap_or_else(|| (if is_swift() { Pool::highest(3, 3) } else { Pool::TWO_DICE }, None))
    }

    /// Those of a charge.
    pub fn pace(&self) -> Pool {
        self.charge_dice().0
    }

    pub(crate) fn charge_dice(&self) -> (Pool, Option<RuleId>) {
        self.pace_with(Keyword::RerollsChargeOnes)
    }

    /// The dice that are added to those, and their rule.
    pub fn charge_bonus(&self) -> Option<(Dice, &'a RuleId)> {
        let of = |member| self.active_effects(member, Context::default()).largest(|effect| effect.to_charge);
        let (dice, source) = self.regiment().summary.charges_further.then(|| of(self.main_member()))??;
        self.marchers().all(|member| of(member).is_some()).then_some((dice, &source.rule))
    }

    /// The most that all its dice for a charge can come to.
    pub fn best_charge_roll(&self) -> u32 {
        self.pace().largest() + self.charge_bonus().map_or(0, |bonus| bonus.0.largest())
    }

    /// Those of flight and pursuit.
    pub(crate) fn chase_dice(&self) -> (Pool, Option<RuleId>) {
        self.pace_with(Keyword::RerollsChaseOnes)
    }

    fn pace_with(&self, rerolls_ones: Keyword) -> (Pool, Option<RuleId>) {
        let (pace, why) = self.pace_and_why();
        (pace.rerolling_ones(self.has(rerolls_ones)), why)
    }

    /// What is added to its roll to flee or to pursue, and the rule that adds it.
    pub(crate) fn haste(&self, amount: fn(&Effect) -> i8) -> (i32, Option<RuleId>) {
        let active = self.active_effects(self.main_member(), Context::default());
        (
            active.sum(amount),
            active.effects().find(|source| amount(&source.effect) != 0).map(|source| source.rule.clone()),
        )
    }

    /// How far it charges, where no dice are rolled for that. A flyer's move is never multiplied.
    pub fn fixed_charge(&self) -> Option<Inches> {
        let multiple = Some(self.regiment().gait.charge_multiple).filter(|&multiple| multiple > 0)?;
        Some(self.movement() * if self.has(Keyword::Flies) { 1.0 } else { multiple.into() })
    }

    /// The longest charge that the rules and the dice allow.
    pub fn longest_charge(&self) -> Inches {
        self.fixed_charge().unwrap_or_else(|| self.movement() + Inches(self.best_charge_roll().into()))
    }

    /// The most of its way that a fixed charge at a target so far away covers. One that cannot arrive is only a move.
    pub(crate) fn comes_on(&self, distance: Inches) -> Inches {
        if distance.is_within(self.longest_charge()) { self.longest_charge() } else { self.movement() }
    }

    /// Whether its charge from so far away leaves no time to stand and shoot.
    pub(crate) fn is_upon_them(&self, distance: Inches) -> bool {
        self.fixed_charge()
            .map_or_else(|| distance.is_within(self.movement()), |reach| !(reach * 0.5).is_within(distance))
    }

    pub fn chance_to_reach(&self, distance: Inches) -> f64 {
        match self.roll_to_reach(distance) {
            None => 0.0,
            Some(0) => 1.0,
            Some(roll) => {
                let needing = |roll: usize| self.pace().weigh().at_least(roll);
                let once = self.charge_bonus().map_or(needing(roll as usize), |(dice, _)| {
                    dice.weigh()
                        .iter()
                        .map(|(more, chance)| chance * needing((roll as usize).saturating_sub(more)))
                        .sum()
                });
                if self.has(Keyword::RerollsCharge) { once * (2.0 - once) } else { once }
            }
        }
    }

    /// The least roll with which a charge reaches so far, whether or not the dice can make it. `None` if it cannot
    /// charge.
    pub fn roll_to_reach(&self, distance: Inches) -> Option<u32> {
        let movement = self.movement();
        let can_charge =
            (movement > Inches::ZERO || self.regiment().moves_at_random()) && !self.has(Keyword::HoldsGround);
        match self.fixed_charge() {
            Some(reach) => (can_charge && distance.is_within(reach)).then_some(0),
            None => can_charge.then(|| (distance.0 - movement.0 - TOLERANCE).ceil().clamp(0.0, 1e6) as u32),
        }
    }

    pub fn charge_reaches(&self, roll: u32, distance: Inches) -> bool {
        self.roll_to_reach(distance).is_some_and(|needs| roll >= needs)
    }

    pub(crate) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body<'a>> {
        std::iter::once(&mut self.troops).chain(self.guests.iter_mut().map(|(_, guest)| guest))
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body<'a>> {
        std::iter::once(&self.troops).chain(self.guests.iter().map(|(_, guest)| guest))
    }
}
