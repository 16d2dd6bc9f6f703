//! The combat result, and what it asks of the losers.

use crate::ruleset::TestKind;
use rankfile_kernel::{
    Side,
    board::{Figure, UnitArc},
    ruleset::{Rule, RuleId, TroopType},
};
use smallvec::SmallVec;

use super::Melee;
use crate::{
    ruleset::{Condition, Effect, Keyword, Numbers, SourcedEffect, flies_freely},
    unit::{LeadershipTest, Member, Unit},
};

/// All that a unit's numbers give to the combat result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    pub alive: bool,
    /// Counting the front one.
    pub ranks: u16,
    pub standard: bool,
    pub musician: bool,
    /// A bit for each of its members who lives, by their place in its roll call.
    living: u16,
    overkill: u8,
    slain_extra: u8,
    /// Its numbers, as far as any rule tells them apart.
    heads: u16,
    /// Its models that lap round.
    lapping: u16,
}

/// One line of a side's combat result, other than its wounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bonus {
    pub rule: RuleId,
    pub name: String,
    pub points: i32,
}

/// The combat result before wounds are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StaticResult {
    alive: [bool; 2],
    /// Side a's bonuses less side b's.
    lead: i32,
    musicians: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Defeat {
    pub loser: Side,
    pub margin: i32,
    /// The losers are all dead, so there is no margin to speak of.
    pub wiped_out: bool,
    pub by_musician: bool,
}

impl StaticResult {
    /// `None` is a draw. `wound_lead` is the wounds that side a caused less those that side b did.
    pub fn defeat(&self, wound_lead: i32) -> Option<Defeat> {
        let lacking = |has: [bool; 2]| Side::BOTH.into_iter().find(|&side| !has[side] && has[side.other()]);
        let defeat = |loser, margin| Defeat { loser, margin, wiped_out: false, by_musician: false };
        match self.lead + wound_lead {
            _ if self.alive != [true; 2] => {
                lacking(self.alive).map(|loser| Defeat { wiped_out: true, ..defeat(loser, 0) })
            }
            0 => lacking(self.musicians).map(|loser| Defeat { by_musician: true, ..defeat(loser, 1) }),
            lead => Some(defeat(if lead > 0 { Side::B } else { Side::A }, lead.abs())),
        }
    }

    pub fn is_left(&self, side: Side) -> bool {
        self.alive[side]
    }
}

/// How a unit takes a defeat, whatever the margin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BreakTest {
    test: LeadershipTest,
    /// Each of these holds the rule that makes it so.
    pub steadfast: Option<RuleId>,
    pub unbreakable: Option<RuleId>,
    pub unstable: Option<RuleId>,
    /// Added to the wounds that it then loses.
    crumbling: i8,
    /// Added to what it has lost by.
    margin: i8,
    /// What it has in place of a break test, if it crumbles by a test.
    pub(super) instability: Option<Instability>,
    /// It fights a more numerous enemy that it fears, so any defeat breaks it.
    pub is_overawed: bool,
    /// It is a flyer that leaves the combat even if it does not break.
    pub is_driven_off: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Instability {
    pub rule: RuleId,
    restored_on: Option<u8>,
    destroyed_on: Option<u8>,
}

/// What one total of the dice does to a unit that crumbles by a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fate {
    pub(super) is_restored: bool,
    pub(super) wounds: u16,
}

impl BreakTest {
    fn penalty(&self, margin: i32) -> i32 {
        if self.steadfast.is_some() { 0 } else { -(margin + i32::from(self.margin)).max(0) }
    }

    pub fn at_margin(&self, margin: i32) -> Option<LeadershipTest> {
        let test = match self.is_overawed {
            true => self.test.sure_on_a_double_one(false).desperate(),
            false => self.test.modified(self.penalty(margin)),
        };
        (self.unbreakable.is_none() && self.instability.is_none()).then_some(test)
    }

    /// The test of a unit that crumbles by one.
    pub(super) fn test_to_crumble(&self, margin: i32) -> LeadershipTest {
        self.test.sure_on_a_double_one(false).modified(self.penalty(margin))
    }

    pub(super) fn fate(&self, margin: i32, total: usize) -> Fate {
        let is = |roll: fn(&Instability) -> Option<u8>| self.instability.as_ref().and_then(roll) == Some(total as u8);
        let over = total as i32 - self.test_to_crumble(margin).needs() as i32;
        let wounds = if is(|own| own.destroyed_on) { u16::MAX } else { self.eased(over) };
        Fate { is_restored: is(|own| own.restored_on), wounds }
    }

    fn eased(&self, wounds: i32) -> u16 {
        if wounds > 0 { (wounds + i32::from(self.crumbling)).clamp(0, u16::MAX.into()) as u16 } else { 0 }
    }

    /// The further wounds that it loses. For one that crumbles by a test, that is for a middling throw.
    pub fn crumbles(&self, margin: i32) -> u16 {
        match () {
            () if self.instability.is_some() => self.fate(margin, 8).wounds,
            () if self.unstable.is_some() => self.eased(margin),
            () => 0,
        }
    }
}

impl Melee<'_> {
    /// The ranks that a unit can count, the first among them.
    pub(super) fn ranks_of(&self, index: usize) -> u16 {
        let fighter = &self.fighters[index];
        let is_loose = || fighter.source_at(Keyword::NoRanks, self.own_context(index)).is_some();
        let has_room = (!fighter.footing.no_ranks || fighter.has(Keyword::Aquatic)) && !fighter.footing.garrison;
        if has_room && !is_loose() { fighter.ranks() } else { 0 }
    }

    fn has_a_musician(&self, index: usize) -> bool {
        self.rules.options.musicians_break_ties && self.fighters[index].command_left().musician
    }

    pub fn standing(&self, index: usize) -> Standing {
        let fighter = &self.fighters[index];
        let options = &self.rules.options;
        let places = fighter.places();
        let laps = self.clashes_of(index).flat_map(|clash| self.clashes[clash].contacts[fighter.side].laps);
        let lapping = laps.sum::<u16>().min(places.saturating_sub(fighter.wide));
        let overkill = fighter.wounds_left.overkill;
        let living = fighter.members().fold(0, |bits, member| bits << 1 | u16::from(fighter.is_alive(member)));
        let heads = match options.flanking_models {
            _ if self.rules.mechanics().psychology.outnumbering_breaks
                && self.fighters.iter().any(|fighter| fighter.could_frighten()) =>
            {
                fighter.heads()
            }
            _ if self.fighters.iter().any(|fighter| fighter.bodies().any(|body| body.regiment.counts_numbers())) => {
                fighter.heads()
            }
            0 => 0,
            enough => fighter.heads().min(enough.into()),
        };
        Standing {
            alive: living > 0,
            ranks: self.ranks_of(index),
            standard: fighter.command_left().standard,
            musician: self.has_a_musician(index),
            living,
            overkill,
            slain_extra: fighter.wounds_left.slain_extra,
            heads,
            lapping,
        }
    }

    fn survivors(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.fighters.len())
            .filter(move |&index| self.fighters[index].side == side && self.fighters[index].is_left())
    }

    pub(super) fn is_disrupted(&self, index: usize) -> bool {
        let side = self.fighters[index].side;
        self.clashes_of(index)
            .filter(|_| {
                self.rules.mechanics().combat.disruption && !self.fighters[index].regiment().is(Keyword::NeverDisrupted)
            })
            .map(|clash| &self.clashes[clash])
            .any(|clash| {
                let disrupts =
                    |enemy: Standing| enemy.alive && enemy.ranks >= self.rules.options.disrupting_ranks.into();
                clash.contacts[side].arc != UnitArc::Front && disrupts(self.standing(clash.fighters[side.other()]))
            })
    }

    /// A side's bonuses as things stand. Most count once, however many of its units earn them.
    pub fn bonuses(&self, side: Side) -> Vec<Bonus> {
        let options = &self.rules.options;
        let enemies = || self.fighters.iter().filter(|fighter| fighter.side != side).map(|enemy| enemy.wounds_left);
        let overkill = enemies().map(|enemy| i32::from(enemy.overkill)).sum::<i32>().min(options.max_overkill.into());
        let slain_extra = enemies().map(|enemy| i32::from(enemy.slain_extra)).sum();
        let of_wounds = [(Rule::Overkill, "overkill", overkill), (Rule::CombatResult, "killing blows", slain_extra)];
        let of_wounds = of_wounds.into_iter().filter(|line| line.2 > 0).map(|(rule, name, points)| Bonus {
            rule: self.rules.id(rule),
            name: name.into(),
            points,
        });
        if self.is_assault() {
            return of_wounds.collect();
        }
        let has_battle_standard = |index: usize| {
            self.fighters[index].living().any(|member| self.fighters[index].body(member).has_battle_standard)
        };
        let clashes = || self.clashes.iter().filter(|clash| self.fighters[clash.fighters[side]].is_left());
        let enough = u16::from(options.flanking_models);
        let enemies_hit_in = |arc| {
            let hits = clashes().filter(|clash| {
                let standing = || self.standing(clash.fighters[side]);
                let [sides, back] = clash.contacts[side].laps;
                let laps = || {
                    if arc == UnitArc::Flank {
                        standing().lapping.min(sides)
                    } else {
                        standing().lapping.saturating_sub(sides)
                    }
                };
                clash.contacts[side.other()].arc == arc && (enough == 0 || standing().heads >= enough)
                    || sides + back > 0 && clash.contacts[side.other()].arc == UnitArc::Front && laps() >= enough.max(1)
            });
            let mut enemies: SmallVec<[usize; 4]> = hits.map(|clash| clash.fighters[side.other()]).collect();
            enemies.sort_unstable();
            enemies.dedup();
            enemies.len().min(if self.rules.mechanics().combat.bonus_per_enemy { u8::MAX.into() } else { 1 }) as u8
        };
        let [flanks, rears] = [UnitArc::Flank, UnitArc::Rear].map(enemies_hit_in);
        let has_charged = options.charge_bonus > 0 && clashes().any(|clash| clash.charger == Some(side));
        let rank_bonus = |index| self.ranks_of(index).saturating_sub(1).min(options.max_rank_bonus.into()) as u8;
        let ranks = self.survivors(side).filter(|&index| !self.is_disrupted(index)).map(rank_bonus).max().unwrap_or(0);
        let lost_ranks = self.survivors(side).any(|index| rank_bonus(index) > ranks);
        let lines = [
            (has_charged, Rule::CombatResult, "charge", options.charge_bonus),
            (
                self.survivors(side).any(|index| self.fighters[index].footing.downhill),
                Rule::Downhill,
                if options.high_ground_in_every_round { "high ground" } else { "downhill" },
                options.downhill_bonus,
            ),
            (ranks > 0, Rule::RankBonus, "ranks", ranks),
            (lost_ranks, Rule::Disruption, "disrupted ranks", 0),
            (
                self.survivors(side).any(|index| self.fighters[index].command_left().standard),
                Rule::Standard,
                "standard",
                options.standard_bonus,
            ),
            (
                self.survivors(side).any(has_battle_standard),
                Rule::BattleStandard,
                "battle standard",
                options.battle_standard_bonus,
            ),
            (flanks > 0, Rule::FlankAndRear, "flank", options.flank_bonus.saturating_mul(flanks)),
            (rears > 0, Rule::FlankAndRear, "rear", options.rear_bonus.saturating_mul(rears)),
        ];
        let earned = lines.into_iter().filter(|line| line.0);
        let mut bonuses: Vec<Bonus> = earned
            .map(|(_, rule, name, points)| Bonus {
                rule: self.rules.id(rule),
                name: name.into(),
                points: points.into(),
            })
            .chain(of_wounds)
            .collect();
        let effects = |index: usize| {
            let fighter = &self.fighters[index];
            let context = self.own_context(index);
            fighter.living().map(move |member| {
                let has_standard = fighter.body(member).has_battle_standard || fighter.command_left().standard;
                let own = fighter.active_effects(member, context).own();
                (
                    own.effects().filter(move |source| has_standard || !source.effect.when.has(Condition::Standard)),
                    own.facts,
                )
            })
        };
        for own in self.survivors(side).flat_map(effects) {
            // One model's effects of a rule add up, and a rule counts once for the side.
            let known = bonuses.len();
            let counts = |source: &&SourcedEffect| {
                source.effect.combat_result != 0
                    && source.effect.numbers.is_none_or(|numbers| self.has_the_numbers(side, &source.rule, numbers))
            };
            for source in own.0.filter(counts) {
                let points = i32::from(source.effect.combat_result) * source.effect.times(own.1);
                match bonuses.iter().position(|bonus| bonus.rule == source.rule) {
                    Some(place) => bonuses[place].points += if place >= known { points } else { 0 },
                    None => bonuses.push(Bonus { rule: source.rule.clone(), name: source.name.to_string(), points }),
                }
            }
        }
        bonuses
    }

    /// Whether those of a side who have a rule come to twice the Unit Strength of the enemy, or to half.
    fn has_the_numbers(&self, side: Side, rule: &RuleId, numbers: Numbers) -> bool {
        let strength = |side: Side, is_counted: &dyn Fn(&Unit) -> bool| -> u32 {
            let of = |index: usize| {
                let fighter = &self.fighters[index];
                let members = fighter.living().filter(|&member| member != Member::Champion);
                let own = members
                    .map(|member| (fighter.body(member).regiment, fighter.wounds_of(member)))
                    .filter(|own| is_counted(own.0));
                own.map(|(unit, wounds)| u32::from(unit.models_with(wounds)) * u32::from(unit.unit_strength()))
                    .sum::<u32>()
            };
            self.survivors(side).map(of).sum()
        };
        let (own, theirs) =
            (strength(side, &|unit| unit.as_a_foe().under.contains(rule)), strength(side.other(), &|_| true));
        if numbers == Numbers::Double { own >= 2 * theirs } else { theirs >= 2 * own }
    }

    pub fn static_result(&self) -> StaticResult {
        let [a, b] = Side::BOTH.map(|side| self.bonuses(side).iter().map(|bonus| bonus.points).sum::<i32>());
        StaticResult {
            alive: Side::BOTH.map(|side| self.survivors(side).next().is_some()),
            lead: a - b,
            musicians: Side::BOTH.map(|side| self.survivors(side).any(|index| self.has_a_musician(index))),
        }
    }

    fn is_steadfast(&self, index: usize) -> bool {
        let depth = |index: usize| {
            let fighter = &self.fighters[index];
            let active = || fighter.active_effects(fighter.main_member(), self.own_context(index));
            let is_uncommon = fighter.regiment().summary().is_uncommon;
            i32::from(self.ranks_of(index))
                + if is_uncommon { active().sum(|effect| effect.steadfast_ranks) } else { 0 }
        };
        let ranks = depth(index);
        let is_deeper = self.survivors(self.fighters[index].side.other()).all(|enemy| ranks > depth(enemy));
        is_deeper && self.rules.options.steadfast && !self.fighters[index].footing.no_steadfast
    }

    pub fn break_test(&self, index: usize) -> BreakTest {
        let fighter = &self.fighters[index];
        let context = self.context_of_a_test(index);
        let rule_of = |keyword| fighter.source_at(keyword, context).map(|source| source.rule.clone());
        let is_a_raid = self.is_assault() && !self.rules.mechanics().combat.assaults_go_on;
        let assault = |applies: bool| (is_a_raid && applies).then(|| self.rules.id(Rule::Assault));
        let by_walls = || assault(fighter.footing.garrison);
        let is_alone_on_foot = || {
            fighter.heads() == 1
                && fighter.is_character(fighter.main_member())
                && fighter.body(fighter.main_member()).regiment.unit().troop == TroopType::Infantry
        };
        let by_terrain = || {
            let terrain = self.rules.terrain(fighter.footing.steadying?)?;
            (rule_of(Keyword::Loose).is_some() || is_alone_on_foot()).then(|| terrain.id.clone())
        };
        let by_ranks = || {
            let parent = fighter.leaders.parent.map(|(parent, is_steadfast)| {
                self.find(Figure::whole(parent)).map_or(is_steadfast, |(parent, _)| self.is_steadfast(parent))
            });
            parent.unwrap_or_else(|| self.is_steadfast(index)).then(|| self.rules.id(Rule::Steadfast))
        };
        let active = fighter.active_effects(fighter.main_member(), context);
        let fixed = active.values(|effect| effect.breaks_on).max_by_key(|sourced| sourced.0);
        let test = self.leadership_test(index, TestKind::Break);
        let side = fighter.side;
        let outnumbers = |clash| self.fighter(clash, side.other()).heads() > fighter.heads();
        let unbreakable = rule_of(Keyword::Unbreakable).or_else(|| assault(!fighter.footing.garrison));
        let unstable = rule_of(Keyword::Unstable);
        let instability = rule_of(Keyword::CrumblesByTest).filter(|_| unbreakable.is_none()).map(|rule| Instability {
            rule,
            restored_on: active.values(|effect| effect.restored_on).map(|roll| roll.0).next(),
            destroyed_on: active.values(|effect| effect.destroyed_on).map(|roll| roll.0).next(),
        });
        let crumbles = unstable.is_some() || instability.is_some();
        let steadfast = (fixed.map(|(_, source)| source.rule.clone()))
            .or_else(|| rule_of(Keyword::Stubborn))
            .or_else(by_walls)
            .or_else(by_terrain)
            .or_else(by_ranks);
        let eased = |effect: &Effect| {
            effect.crumbling.saturating_add(if steadfast.is_some() { effect.crumbling_if_steadfast } else { 0 })
        };
        BreakTest {
            crumbling: if crumbles { active.sum(eased).clamp(-20, 20) as i8 } else { 0 },
            margin: if active.is_uncommon { active.sum(|effect| effect.break_margin).clamp(-20, 20) as i8 } else { 0 },
            instability,
            test: fixed.map_or(test, |(leadership, _)| test.taken_on(leadership)),
            is_overawed: self.rules.mechanics().psychology.outnumbering_breaks
                && self.dread(index, outnumbers).is_some(),
            steadfast,
            unbreakable,
            is_driven_off: self.rules.mechanics().movement.fly_high
                && !fighter.footing.garrison
                && flies_freely(|keyword| fighter.has(keyword)),
            unstable,
        }
    }
}
