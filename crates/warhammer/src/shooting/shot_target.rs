//! A unit that is shot at: who in it takes each hit, and whether it then panics.

use crate::ruleset::TestKind;
use rankfile_kernel::{
    Log,
    board::{Post, UnitArc, UnitId},
    fact::{Fact, Loss, Purpose, Section},
    ruleset::{Cover, Rule},
};

use super::missile_attack::MissileAttack;
use crate::{
    attack::AttackFacts,
    blow::{Blow, Stage},
    ruleset::{Condition, Conditions, Keyword, Ruleset},
    unit::{ActiveEffects, Backing, CombinedUnit, Context, Member, Unit, Victim},
};

/// The rank and file that a `well-watched` character needs.
const WATCHERS: u8 = 3;

/// The Unit Strength of `driven` beasts that keeps shots from their handlers.
const SCREEN: u16 = 5;

/// The share of its models, as one in so many, whose loss in a phase makes a unit test for panic.
const HEAVY_LOSSES: u16 = 4;

/// As it stood when the shot was fired.
#[derive(Clone, Debug)]
pub struct ShotTarget<'a> {
    pub rules: &'a Ruleset,
    pub combined: CombinedUnit<'a>,
    /// The side of it that the shot comes from.
    pub arc: UnitArc,
    /// Whether a unit is near that could look out for a lone character.
    pub has_friends_near: bool,
    /// The member that a sniper has picked out.
    pub sniped: Option<Member>,
}

/// Where a hit ends up: on a member and perhaps a section of it or, with `None`, on the unit nearby.
type Place = Option<(Member, Option<Section>)>;

/// A die that may send a hit elsewhere: to another member, or with `None` to the unit nearby.
#[derive(Clone, Copy)]
struct Diversion {
    rule: Rule,
    needs: u8,
    to: Option<Member>,
}

impl CombinedUnit<'_> {
    /// The troops, and all who stand among them.
    pub fn heads(&self) -> u16 {
        self.models()
            + self.behind().map(|kind| kind.1).sum::<u16>()
            + self.living().filter(|&member| self.post(member).is_some_and(Post::stands)).count() as u16
    }

    /// Whether losing so many heads in one phase calls for a panic test.
    pub fn is_shaken_by(&self, lost: u16) -> bool {
        lost > 0 && HEAVY_LOSSES * lost >= lost + self.number_for_panic()
    }

    /// A crew that can flee counts its men, who are its machine's wounds.
    fn number_for_panic(&self) -> u16 {
        if self.regiment().troop().crew_flees { self.wounds_left.wounds } else { self.heads() }
    }

    /// Whether it has the rank and file to hide a model of some troop type, or to look out for him.
    pub(crate) fn can_shield(&self, hero: &Unit, rules: &Ruleset) -> bool {
        let rank_and_file = self.models() - u16::from(self.is_alive(Member::Champion));
        let is_alike = match rules.mechanics().shooting.characters_by_size {
            true => hero.troop().size <= self.regiment().troop().size,
            false => rules.options.characters_hide_in_any_unit || hero.unit().troop == self.regiment().unit().troop,
        };
        let needs = if hero.is(Keyword::WellWatched) || self.regiment().is(Keyword::WellWatched) {
            WATCHERS
        } else {
            rules.options.look_out_models
        };
        rank_and_file >= needs.into() && is_alike
    }

    /// Whether a character is larger than the troops that he is with, where that lets anyone shoot at him.
    pub(crate) fn stands_out(&self, member: Member, rules: &Ruleset) -> bool {
        let is_larger = self.body(member).regiment.troop().size > self.regiment().troop().size;
        rules.mechanics().shooting.characters_by_size && is_larger && self.post(member).is_some_and(Post::stands)
    }

    /// Whom the hits of ordinary shooting go to, in turn and then round again.
    pub(crate) fn seats(&self, rules: &Ruleset) -> Vec<Member> {
        let is_exposed = |&member: &Member| {
            self.post(member).is_some_and(Post::stands) && !self.can_shield(self.body(member).regiment, rules)
        };
        let has_no_screen =
            self.regiment().is(Keyword::Driven) && self.models() * self.regiment().unit_strength() < SCREEN;
        let handlers =
            self.behind().filter(|_| has_no_screen).flat_map(|kind| std::iter::repeat_n(kind.0, kind.1.into()));
        match self.living().filter(is_exposed).chain(handlers).collect::<Vec<_>>() {
            exposed if exposed.is_empty() => vec![Member::Troops],
            exposed => std::iter::repeat_n(Member::Troops, self.models().into()).chain(exposed).collect(),
        }
    }
}

impl<'a> ShotTarget<'a> {
    pub(super) fn active_effects(&self, member: Member) -> ActiveEffects<'a> {
        let arc = [Condition::Front, Condition::Flank, Condition::Rear][self.arc as usize];
        self.combined.active_effects(
            member,
            Context { facts: Conditions::default().and(Condition::Shot, true).and(arc, true), enemy: None },
        )
    }

    pub(super) fn own_cover(&self) -> Option<Cover> {
        (self.combined.regiment().troop().crewed && self.rules.options.machines_cover_their_crew).then_some(Cover::Soft)
    }

    pub(super) fn is_shielded(&self, member: Member) -> bool {
        self.combined.can_shield(self.combined.body(member).regiment, self.rules)
    }

    /// Whom the hits of ordinary shooting go to, in turn and then round again.
    pub fn seats(&self) -> Vec<Member> {
        match self.sniped {
            Some(member) => vec![member],
            None if self.rules.mechanics().shooting.characters_by_size => vec![Member::Troops],
            None => self.combined.seats(self.rules),
        }
    }

    /// Whether the shot is at one character, in an edition that makes him harder to hit.
    pub(super) fn is_a_small_mark(&self) -> bool {
        let aimed_at = self.sniped.unwrap_or(self.combined.main_member());
        let is_small = self.combined.is_character(aimed_at) && self.combined.body(aimed_at).regiment.troop().size <= 1;
        self.rules.mechanics().shooting.characters_by_size
            && is_small
            && self.combined.post(aimed_at) != Some(Post::Rider)
            && self.active_effects(self.combined.main_member()).sum(|effect| effect.to_be_shot) == 0
    }

    /// The places, all as likely, among which a hit on the troops is drawn. It is empty if there is no such draw.
    fn lots(&self, is_template: bool) -> (Rule, Vec<(Member, Option<Section>)>) {
        let unit = self.combined.regiment();
        if let Some(chart) = unit.troop().shot_parts.filter(|_| unit.has_parts()) {
            let lots = chart.map(|section| (Member::Troops, Some(self.combined.section_hit(section))));
            return (if unit.troop().crewed { Rule::Crew } else { Rule::ChariotParts }, lots.into());
        }
        let is_few = self.combined.models() < self.rules.options.look_out_models.into();
        let is_drawn =
            self.rules.mechanics().shooting.characters_by_size && is_few && !is_template && self.sniped.is_none();
        let seats = if is_drawn { self.combined.seats(self.rules) } else { vec![] };
        (
            Rule::ShotCharacters,
            if seats.len() > 1 { seats.into_iter().map(|member| (member, None)).collect() } else { vec![] },
        )
    }

    /// Models of another kind, whom a die may send a hit to.
    fn mixed_in(&self) -> Option<Member> {
        self.combined.behind().next().map(|kind| kind.0).filter(|_| !self.combined.regiment().is(Keyword::Driven))
    }

    fn diversion(&self, member: Member, is_template: bool) -> Option<Diversion> {
        let options = &self.rules.options;
        let rider =
            self.combined.at_post(Post::Rider).filter(|_| !(is_template && options.templates_hit_rider_and_mount));
        let behind = self.mixed_in().filter(|_| !is_template);
        let (rule, needs, to) = match member {
            _ if self.sniped.is_some() => return None,
            Member::Troops if behind.is_some() => (Rule::MixedUnits, options.handlers_hit_on, behind),
            Member::Troops if rider.is_some() => (Rule::ShotRiders, options.riders_hit_on, rider),
            Member::Troops if self.has_friends_near => (Rule::LoneCharacters, options.lone_look_out_roll, None),
            Member::Troops => return None,
            _ if is_template && self.is_shielded(member) => {
                (Rule::LookOutSir, options.look_out_roll, Some(Member::Troops))
            }
            _ => return None,
        };
        Some(Diversion { rule, needs, to })
    }

    /// Where a hit can fall, each with words for that. The words are empty if it has only one place.
    pub fn places(&self) -> Vec<(Member, Option<Section>, String)> {
        let unit = self.combined.regiment();
        let rider = self.combined.at_post(Post::Rider).filter(|_| self.sniped.is_none());
        let mut places = vec![(self.sniped.unwrap_or(Member::Troops), None, String::new())];
        if let Some(chart) = unit.troop().shot_parts.filter(|_| unit.has_parts()) {
            let place = |section: Section| {
                let faces = chart.iter().filter(|&&other| self.combined.section_hit(other) == section).count();
                (faces > 0)
                    .then(|| (Member::Troops, Some(section), format!(" at the {} ({faces} in 6)", section.name())))
            };
            places = Section::ALL.into_iter().filter_map(place).collect();
        }
        let behind = self.mixed_in().filter(|_| self.sniped.is_none());
        places.extend(rider.or(behind).map(|other| (other, None, format!(" at {}", self.combined.name_of(other)))));
        places
    }

    /// A template hits the models under it, so its wounds do not run on to a champion.
    fn victim(&self, member: Member, section: Option<Section>, is_template: bool) -> Victim {
        let whole = || self.combined.victim(member, &self.rules.options).sparing_champion(is_template);
        section.map_or_else(whole, |section| self.combined.victim_in(section))
    }

    /// What may become of a hit that is meant for a member, with its chance. `None` falls on another unit.
    pub fn fates(
        &self,
        missile_attack: MissileAttack,
        member: Member,
        is_template: bool,
    ) -> Vec<(f64, Option<(Blow, Victim)>)> {
        let places = match self.diversion(member, is_template) {
            None => vec![(1.0, Some(member))],
            Some(Diversion { needs, to, .. }) => {
                let diverted = (1..=6).filter(|&face| face >= needs).count() as f64 / 6.0;
                vec![(1.0 - diverted, Some(member)), (diverted, to)]
            }
        };
        let on = |(member, section)| {
            (
                missile_attack.as_a_template(is_template).blow_on(self, member, section, false).0,
                self.victim(member, section, is_template),
            )
        };
        let (_, lots) = self.lots(is_template);
        let mut fates = vec![];
        for (chance, to) in places {
            match to {
                Some(Member::Troops) if !lots.is_empty() => {
                    fates.extend(lots.iter().map(|&lot| (chance / lots.len() as f64, Some(on(lot)))))
                }
                to => fates.push((chance, to.map(|member| on((member, None))))),
            }
        }
        fates
    }

    /// Rolls hits through to the wounds that `now` loses. Returns those that fall on the unit nearby instead.
    pub(crate) fn take(
        &self,
        log: &mut Log,
        by: UnitId,
        missile_attack: MissileAttack,
        hits: &[(Member, Stage)],
        is_template: bool,
        now: &mut CombinedUnit,
    ) -> Vec<Stage> {
        let mut falls: Vec<(Option<Member>, Stage)> =
            hits.iter().map(|&(member, stage)| (Some(member), stage)).collect();
        for member in self.combined.members() {
            let his: Vec<_> =
                falls.iter_mut().zip(hits).filter(|(_, hit)| hit.0 == member).map(|(fall, _)| fall).collect();
            let Some(Diversion { rule, needs, to }) = self.diversion(member, is_template).filter(|_| !his.is_empty())
            else {
                continue;
            };
            let dice = log.cup.d6s(his.len());
            let moved =
                his.into_iter().zip(&dice).filter(|(_, face)| **face >= needs).map(|(fall, _)| fall.0 = to).count();
            let at = self.combined.figure(member);
            let to = to.map(|to| self.combined.figure(to));
            let fact =
                Purpose::Divert { at, to, hits: dice.len() as u32, diverted: moved as u32 }.needing(at.unit, needs);
            log.rolled(self.rules.id(rule), fact, dice);
        }
        let (rule, lots) = self.lots(is_template);
        let mut draw = |member: Member| {
            if member != Member::Troops || lots.is_empty() {
                return (member, None);
            }
            let (lot, dice) = log.draw_one_of(lots.len());
            let fact = Purpose::Location { at: self.combined.figure(lots[lot].0), section: lots[lot].1 }
                .by(self.combined.troops.id);
            log.rolled(self.rules.id(rule), fact, dice);
            lots[lot]
        };
        let falls: Vec<(Place, Stage)> =
            falls.into_iter().map(|(member, stage)| (member.map(&mut draw), stage)).collect();
        let sections = [None, Some(Section::Crew), Some(Section::Beasts), Some(Section::Body)];
        for (member, section) in self.combined.members().flat_map(|member| sections.map(|section| (member, section))) {
            let mut stages: Vec<Stage> =
                falls.iter().filter(|fall| fall.0 == Some((member, section))).map(|fall| fall.1).collect();
            let victim = self.victim(member, section, is_template);
            if stages.is_empty() || !victim.can_suffer(&now.wounds_left) {
                continue;
            }
            if section.is_none() && (member != Member::Troops || stages.len() < hits.len()) {
                let fact = Fact::Shared { at: self.combined.figure(member), hits: stages.len() as u32 };
                log.note(self.rules.id(Rule::ShotCharacters), fact);
            }
            let (blow, reasons) =
                missile_attack.as_a_template(is_template).blow_on(self, member, section, log.is_narrated);
            stages.retain(|&stage| stage == Stage::Wound || blow.wound.is_some());
            stages.iter_mut().filter(|_| blow.hit.is_some()).for_each(|stage| *stage = Stage::Hit);
            let attack = AttackFacts {
                rules: self.rules,
                blow: &blow,
                reasons: &reasons,
                by,
                at: self.combined.body(member).id,
            };
            let after = attack.wound(log, stages, victim, now.wounds_left);
            now.suffer(log, after, &self.rules.id(Rule::Casualties), Loss::Wounds);
        }
        falls.into_iter().filter(|fall| fall.0.is_none()).map(|fall| fall.1).collect()
    }

    /// The chance that it fails a panic test once it has been left as `now` is. `is_dreadful` makes any casualty
    /// count, and `modifier` is added to its Leadership.
    pub fn chance_to_panic(&self, now: &CombinedUnit, backing: Backing, is_dreadful: bool, modifier: i32) -> f64 {
        let lost = self.combined.number_for_panic() - now.number_for_panic();
        if now.wounds_left.wounds == 0
            || !(now.is_shaken_by(lost) || is_dreadful && now.has_lost_a_model_since(&self.combined))
        {
            return 0.0;
        }
        let has_banner = now.living().any(|member| now.body(member).has_battle_standard);
        let backing = Backing { battle_standard: backing.battle_standard || has_banner, ..backing };
        let fails = |(temper, chance)| {
            let now = CombinedUnit { temper, command: now.command_left(), ..now.clone() };
            let passes = now
                .leadership_test(
                    Context::default().for_test(TestKind::Panic),
                    backing,
                    self.rules,
                    self.rules.options.battle_standard_rerolls_panic,
                )
                .modified(modifier)
                .chance_to_pass();
            if now.has(Keyword::ImmuneToPsychology) { 0.0 } else { chance * (1.0 - passes) }
        };
        now.weigh_tempers(self.rules).into_iter().map(fails).sum()
    }
}

impl CombinedUnit<'_> {
    /// Counting a rider, a handler, and one of a machine's crew.
    pub(crate) fn has_lost_a_model_since(&self, before: &CombinedUnit) -> bool {
        let models = |combined: &CombinedUnit| {
            let guests = combined.living().filter(|&member| combined.post(member).is_some());
            let own = if combined.regiment().troop().crewed { combined.wounds_left.wounds } else { combined.models() };
            own + guests.map(|guest| combined.body(guest).regiment.models_with(combined.wounds_of(guest))).sum::<u16>()
        };
        models(self) < models(before)
    }
}
