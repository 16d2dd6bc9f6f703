//! What a position is worth, in points: what has been lost, how the fights under way should end, and the charges and
//! shots that each side has before it.

use crate::worth;
use std::sync::OnceLock;

use rankfile_kernel::{
    Side,
    board::{Mark, Status, Step, UnitArc, UnitId},
};
use rankfile_rules::Game;
use rankfile_table::{Formation, Inches, Rect, Track, in_front_arc};
use rankfile_warhammer::psychology::FearSource;
use smallvec::SmallVec;

use super::weights;
use crate::{
    odds_cache::{OddsCache, Prospect},
    traits::{Traits, final_lead},
};

/// One unit on the table, with its guests.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub unit: UnitId,
    pub side: Side,
    pub shape: Formation,
    outline: Rect,
    /// What the enemy would still gain by destroying it.
    stake: f64,
    health: f64,
    status: Status,
    is_shaken: bool,
    has_faced_terror: bool,
    radius: Option<f64>,
    /// The share of its fire that it has yet to use in this turn.
    pub fire: f64,
    /// Its best wizard, and the magic phases that he has before him, with the later counting for less.
    caster: Option<(UnitId, f64)>,
}

impl Sheet {
    pub fn place(&mut self, shape: Formation) {
        (self.shape, self.outline) = (shape, shape.outline());
    }
}

/// A position, reduced to what the appraisal looks at.
#[derive(Clone, Debug)]
pub struct Scene {
    pub sheets: Vec<Sheet>,
    /// To side a: all that no move can change.
    settled: f64,
    /// The side that charges next, and the turns that each side has left to charge in.
    next: Side,
    turns: [f64; 2],
}

/// The best that one unit has before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    /// A charge: its target's place among the sheets, the arc, the chance to arrive and the gain if it does.
    pub charge: Option<(usize, UnitArc, f64, f64)>,
    pub approach: Option<(usize, f64)>,
    pub shot: Option<(usize, f64)>,
    pub spell: Option<(usize, f64)>,
}

/// It keeps the odds of the position that it was made for, and adjusts them for later losses.
pub struct Appraiser<'a> {
    root: &'a Game,
    odds_cache: &'a OddsCache,
    pub traits: Vec<Traits>,
    prospects: Vec<[OnceLock<Prospect>; 3]>,
    volleys: Vec<OnceLock<f64>>,
    dreads: Vec<OnceLock<FearSource>>,
    spells: Vec<OnceLock<Harms>>,
}

/// The reach of each harmful spell, and the share of the target that it takes.
type Harms = SmallVec<[(f64, f64); 2]>;

impl<'a> Appraiser<'a> {
    pub fn new(root: &'a Game, odds_cache: &'a OddsCache) -> Self {
        let traits: Vec<Traits> = root.setup().ids().map(|unit| Traits::of(root, unit)).collect();
        let pairs = traits.len() * traits.len();
        Self {
            root,
            odds_cache,
            traits,
            prospects: vec![Default::default(); pairs],
            volleys: vec![OnceLock::new(); pairs],
            dreads: vec![OnceLock::new(); pairs],
            spells: vec![OnceLock::new(); pairs],
        }
    }

    pub fn of(&self, unit: UnitId) -> &Traits {
        &self.traits[usize::from(unit.0)]
    }

    fn pair(&self, unit: UnitId, target: UnitId) -> usize {
        usize::from(unit.0) * self.traits.len() + usize::from(target.0)
    }

    fn dread(&self, own: &Sheet, enemy: &Sheet) -> FearSource {
        *self.dreads[self.pair(own.unit, enemy.unit)].get_or_init(|| {
            let setup = self.root.setup().warhammer();
            setup.map(|setup| setup.dread(self.root.board(), own.unit, enemy.unit)).unwrap_or_default()
        })
    }

    /// The share of a target's wounds that a wizard's spells would take from so far away, if all were cast.
    fn spells(&self, caster: UnitId, target: UnitId, distance: f64) -> f64 {
        let work_out = || {
            let setup = self.root.setup();
            let wounds = self.of(target).wounds;
            let harmful = self
                .root
                .spells_left(caster)
                .into_iter()
                .chain(
                    setup
                        .spells_of(caster)
                        .filter(|&spell| setup.known(caster, spell).is_some_and(|known| known.bound.is_some())),
                )
                .filter(|&spell| setup.spell(spell).kind.harms());
            harmful
                .map(|id| (setup.spell(id).reach().0, worth::wounds(self.root, caster, id, target) / wounds))
                .collect()
        };
        let spells = self.spells[self.pair(caster, target)].get_or_init(work_out);
        spells.iter().filter(|spell| distance <= spell.0).map(|spell| spell.1).sum::<f64>().min(1.0)
    }

    /// What a unit stands to lose to terror as its next turn starts.
    fn terror(&self, scene: &Scene, own: &Sheet) -> f64 {
        let range = f64::from(self.root.setup().rules().options().terror_range);
        let is_due = !own.has_faced_terror && own.status != Status::Fleeing && scene.turns[own.side] > 0.0;
        let flees = |enemy: &Sheet| {
            let flees = self.dread(own, enemy).flees_if_near;
            if flees > 0.0 && own.outline.distance_to(&enemy.outline).0 <= range { flees } else { 0.0 }
        };
        let enemies = scene.sheets.iter().filter(|enemy| is_due && enemy.side != own.side);
        weights::TERROR * own.stake * enemies.map(flees).fold(0.0, f64::max)
    }

    /// The chances that a charger wins and loses, with so many rounds left to fight in.
    pub fn odds(&self, own: &Sheet, target: &Sheet, arc: UnitArc, rounds: f64) -> [f64; 2] {
        let work_out = || self.odds_cache.prospect(self.root, own.unit, target.unit, arc);
        let prospect = self.prospects[self.pair(own.unit, target.unit)][arc as usize].get_or_init(work_out);
        let time = ((rounds - 1.0) / 3.0).clamp(0.0, 1.0);
        let [wins, loses] = [(prospect.wins_at_once, prospect.wins), (prospect.loses_at_once, prospect.loses)]
            .map(|(now, ever)| now + (ever - now) * time);
        let edge = (own.health / prospect.health[0] / (target.health / prospect.health[1])).powi(2);
        let decided = (wins + loses).min(1.0);
        let share = (wins + 0.002) * edge / ((wins + 0.002) * edge + loses + 0.002);
        [decided * share, decided * (1.0 - share)]
    }

    fn gain(&self, own: &Sheet, target: &Sheet, arc: UnitArc, rounds: f64) -> f64 {
        if target.status == Status::Fleeing {
            return 0.7 * target.stake;
        }
        let [wins, loses] = self.odds(own, target, arc, rounds);
        let fight = wins * target.stake - loses * own.stake;
        let flees = self.dread(target, own).flees_a_charge;
        let alone = weights::SPOILS * (flees * weights::SCARED * target.stake + (1.0 - flees) * fight);
        if target.status == Status::Engaged { alone.max(self.help(own, target, arc, wins)) } else { alone }
    }

    /// What a second unit adds to a fight.
    fn help(&self, own: &Sheet, target: &Sheet, arc: UnitArc, wins: f64) -> f64 {
        weights::HELP * target.stake * (2.0 * wins + if arc == UnitArc::Front { 0.0 } else { 0.3 }).min(1.0)
            - 0.05 * own.stake
    }

    /// The share of a target's wounds that one volley takes, at short range and full strength.
    fn volley(&self, unit: UnitId, target: UnitId) -> f64 {
        *self.volleys[self.pair(unit, target)].get_or_init(|| {
            let wounds = self.odds_cache.wounds_of_a_volley(self.root, unit, target);
            (wounds / self.of(target).wounds).min(1.0)
        })
    }

    pub fn scene(&self, game: &Game) -> Scene {
        let setup = game.setup();
        let board = game.board();
        let is_fresh = board.step.like() <= Step::Charges;
        let (next, turns) = turns_left(game, is_fresh);
        let credit = weights::WOUNDED * ((turns[0] + turns[1]) / 4.0).min(1.0);
        let mut settled = 0.0;
        let mut sheets = Vec::with_capacity(board.pieces.len());
        let mut stakes: SmallVec<[f64; 64]> = SmallVec::from_elem(0.0, board.pieces.len());
        for unit in setup.ids() {
            let traits = self.of(unit);
            let host = board.host_of(unit);
            let hurt = if board.status(host) == Status::Destroyed {
                1.0
            } else {
                credit * (1.0 - f64::from(board[unit].wounds) / traits.wounds)
            };
            let gone = if !board[host].is_fleeing() {
                0.0
            } else if turns[setup.side(unit)] > 0.0 || setup.rules().options().fleeing_units_are_lost {
                weights::FLEEING
            } else {
                0.0
            };
            let lost = hurt + (1.0 - hurt) * if board[host].has(Mark::Shaken) { gone.max(0.25 * credit) } else { gone };
            settled -= sign(setup.side(unit)) * traits.points * lost;
            stakes[usize::from(host.0)] += traits.points * (1.0 - lost);
        }
        for unit in setup.ids().filter(|&unit| board[unit].is_on_table()) {
            let piece = &board[unit];
            let shape = board[unit].formation;
            let has_yet_to_shoot =
                setup.side(unit) == board.side && board.step.like() == Step::Moves && !piece.has(Mark::Charged);
            sheets.push(Sheet {
                unit,
                side: setup.side(unit),
                shape,
                outline: shape.outline(),
                stake: stakes[usize::from(unit.0)],
                health: (f64::from(piece.wounds) / self.of(unit).wounds).max(0.05),
                status: board.status(unit),
                is_shaken: piece.has(Mark::Shaken),
                has_faced_terror: piece.has(Mark::TerrorTested),
                radius: piece.guests.iter().chain([&unit]).find_map(|&guest| self.of(guest).radius),
                fire: f64::from(u8::from(has_yet_to_shoot)),
                caster: (piece.guests.iter().chain([&unit]).find(|&&guest| self.of(guest).has_harmful_spells)).map(
                    |&spell| {
                        (
                            spell,
                            f64::from(u8::from(has_yet_to_shoot))
                                + weights::LATER_SHOT * turns[setup.side(unit)].min(2.0),
                        )
                    },
                ),
            });
        }
        let mut scene = Scene { sheets, settled, next, turns };
        scene.settled += self.fights(game, &scene);
        scene
    }

    /// To side a, of those under way. Each is the mean of what it would be if either side had charged.
    fn fights(&self, game: &Game, scene: &Scene) -> f64 {
        let board = game.board();
        let rounds = scene.turns[0] + scene.turns[1] + f64::from(u8::from(board.step.like() == Step::Moves));
        let sheet = |unit| scene.sheets.iter().find(|sheet| sheet.unit == unit);
        let each = board.engagements.iter().filter(|_| rounds > 0.0).filter_map(|engagement| {
            let [a, b] = [sheet(engagement.units[0])?, sheet(engagement.units[1])?];
            let arcs = engagement.faces.map(UnitArc::from);
            let by_a = self.odds(a, b, arcs[1], rounds);
            let [loses, wins] = self.odds(b, a, arcs[0], rounds);
            let share_of_a = match (engagement.charger, arcs) {
                (Some(Side::A), _) | (None, [UnitArc::Front, UnitArc::Flank | UnitArc::Rear]) => 1.0,
                (Some(Side::B), _) | (None, [UnitArc::Flank | UnitArc::Rear, UnitArc::Front]) => 0.0,
                _ => 0.5,
            };
            let [wins, loses] =
                [(by_a[0], wins), (by_a[1], loses)].map(|(one, other)| share_of_a * one + (1.0 - share_of_a) * other);
            // A unit with several foes is beaten by any of them, and must beat them all.
            let foes = engagement.units.map(|unit| board.foes_of(unit).count() as f64);
            let wins = 1.0 - (1.0 - wins).powi(foes[1] as i32);
            let loses = 1.0 - (1.0 - loses).powi(foes[0] as i32);
            Some(weights::SPOILS * (wins * b.stake - loses * a.stake) / (foes[0] * foes[1]))
        });
        each.sum()
    }

    /// The share of a charge or a shot that gets past the units on the line to its target.
    fn clearness(scene: &Scene, own: usize, target: usize, width: f64) -> f64 {
        let from = scene.sheets[own].shape.pose.at;
        let to = &scene.sheets[target].outline;
        let end = (to.nearest_to(from) + to.centre) / 2.0;
        let track = Track::through(from, end);
        let length = from.distance(to.nearest_to(from));
        let mut clear: f64 = 1.0;
        for (_, other) in scene.sheets.iter().enumerate().filter(|(index, _)| ![own, target].contains(index)) {
            let meets =
                |grown: f64| track.meets(&other.outline.grown(grown)).is_some_and(|inches| inches < length - 0.5);
            if (other.outline.centre - from).dot(track.ahead) > 0.0 && meets(0.35 * width) {
                clear = clear.min(if meets(0.0) { weights::BLOCKED } else { 0.55 });
            }
        }
        clear
    }

    pub fn outlook(&self, scene: &Scene, index: usize) -> Outlook {
        let own = &scene.sheets[index];
        let mut outlook = Outlook::default();
        let traits = self.of(own.unit);
        let turns = scene.turns[own.side];
        let is_next = own.side == scene.next;
        if own.status != Status::Ready {
            return outlook;
        }
        let rounds = scene.turns[0] + scene.turns[1] - f64::from(u8::from(!is_next));
        let width = own.shape.width().0;
        let ahead = own.outline.ahead;
        for (place, target) in scene.sheets.iter().enumerate().filter(|(_, other)| other.side != own.side) {
            let towards = target.outline.centre - own.shape.pose.at;
            let facing = towards.normalize_or_zero().dot(ahead);
            let is_near = own.shape.could_be_within(&target.shape, Inches(traits.longest_charge + 4.0));
            let distance = if is_near {
                own.outline.distance_to(&target.outline).0
            } else {
                target.outline.distance_to_point(own.shape.pose.at).0
            };
            let is_in_arc = facing > 0.8 || facing > -0.2 && in_front_arc(&own.shape, &target.shape);
            if distance <= traits.range
                && target.status != Status::Engaged
                && distance + target.shape.span() >= traits.least_range
                && (is_in_arc || facing > traits.widest_aim)
            {
                let range = if traits.is_a_machine || distance <= traits.range / 2.0 { 1.0 } else { 0.62 };
                let worth = weights::SHOT
                    * self.volley(own.unit, target.unit)
                    * target.stake
                    * own.health
                    * range
                    * (own.fire + weights::LATER_SHOT * turns.min(2.0));
                if outlook.shot.is_none_or(|best| worth > best.1) {
                    let worth = worth * Self::clearness(scene, index, place, 0.0).max(0.4);
                    outlook.shot = outlook.shot.filter(|best| best.1 >= worth).or(Some((place, worth)));
                }
            }
            if let Some((caster, phases)) = own.caster.filter(|_| is_in_arc && target.status == Status::Ready) {
                let worth = weights::SPELL * phases * target.stake * self.spells(caster, target.unit, distance);
                outlook.spell = outlook.spell.filter(|best| best.1 >= worth).or(Some((place, worth)));
            }
            let far = distance - 0.7 * traits.longest_charge;
            if turns < 1.0 || traits.longest_charge == 0.0 || own.is_shaken || far > traits.stride * turns {
                continue;
            }
            // A target that moves first will not leave its flank where it is, unless it is held.
            let arc = if is_near { target.shape.arc_holding(&own.shape).into() } else { UnitArc::Front };
            let turned =
                self.gain(own, target, if target.status == Status::Engaged { arc } else { UnitArc::Front }, rounds);
            let gain = if arc == UnitArc::Front {
                turned
            } else {
                turned
                    + (self.gain(own, target, arc, rounds) - turned) * if is_next { 1.0 } else { weights::LATER_FLANK }
            };
            let pull = weights::APPROACH * (turned + weights::EAGERNESS * own.stake) * (0.65 + 0.35 * facing)
                / (1.0 + far.max(0.0) / (weights::STRIDES * traits.stride + 1.0));
            outlook.approach = outlook.approach.filter(|best| best.1 >= pull).or((pull > 0.0).then_some((place, pull)));
            if is_near && is_in_arc {
                let wheel = width * (2.0 * (1.0 - facing)).sqrt() * 0.6;
                let mut chance = traits.reaches(distance, wheel);
                if !is_next && target.status == Status::Ready {
                    chance = (chance + traits.reaches((distance - weights::CLOSING).max(0.0), wheel)) / 2.0;
                }
                chance *= 1.0 - self.dread(own, target).balks;
                if chance > 0.0 && outlook.charge.is_none_or(|best| chance * gain > best.2 * best.3) {
                    let chance =
                        if traits.flies { chance } else { chance * Self::clearness(scene, index, place, width) };
                    outlook.charge = outlook
                        .charge
                        .filter(|best| best.2 * best.3 >= chance * gain)
                        .or(Some((place, arc, chance, gain)));
                }
            }
        }
        outlook
    }

    /// To one side.
    pub fn value(&self, scene: &Scene, side: Side) -> f64 {
        let sheets = &scene.sheets;
        let outlooks: SmallVec<[Outlook; 32]> = (0..sheets.len()).map(|index| self.outlook(scene, index)).collect();
        let promise = |index: usize| outlooks[index].charge.map_or(0.0, |charge| charge.2 * charge.3);
        let mut order: SmallVec<[usize; 32]> = (0..sheets.len()).collect();
        order.sort_unstable_by(|&a, &b| {
            (sheets[b].side == scene.next)
                .cmp(&(sheets[a].side == scene.next))
                .then(promise(b).total_cmp(&promise(a)))
                .then(a.cmp(&b))
        });
        // The chance that each has been charged already, by a better charger or before it could charge itself.
        let (mut charged, mut total): (SmallVec<[f64; 32]>, _) =
            (SmallVec::from_elem(0.0, sheets.len()), scene.settled);
        for index in order {
            let own = &sheets[index];
            let Outlook { charge, approach, shot, spell } = outlooks[index];
            let is_next = own.side == scene.next;
            let free = if own.side == scene.next { 1.0 } else { 1.0 - charged[index] };
            let charge = charge.map_or(0.0, |(target, arc, chance, gain)| {
                let help = if charged[target] > 0.0 {
                    self.help(own, &sheets[target], arc, self.odds(own, &sheets[target], arc, 4.0)[0])
                } else {
                    0.0
                };
                let worth = chance * ((1.0 - charged[target]) * gain.max(0.0) + charged[target] * help.max(0.0));
                charged[target] += if worth > 0.0 { (1.0 - charged[target]) * chance * free } else { 0.0 };
                worth
                    * if is_next {
                        weights::NEXT_CHARGE
                    } else if self.of(own.unit).rolls_to_charge() {
                        weights::LATER_CHARGE
                    } else {
                        weights::LATER_FIXED_CHARGE
                    }
            });
            let is_led = |leader: &Sheet| {
                leader.side == own.side
                    && leader.radius.is_some_and(|radius| {
                        own.outline.distance_to_point(leader.outline.centre).0 < radius + leader.outline.half.x
                    })
            };
            let led = if sheets.iter().any(is_led) {
                (if self.of(own.unit).is_stupid { weights::LED_IF_STUPID } else { weights::LED })
                    * own.stake
                    * scene.turns[own.side].min(1.0)
            } else {
                0.0
            };
            let [approach, shot, spell] = [approach, shot, spell].map(|other| other.map_or(0.0, |pair| pair.1));
            total += sign(own.side)
                * (free * (charge + approach).max(shot) + (1.0 - free) * 0.5 * shot + spell + led
                    - self.terror(scene, own));
        }
        sign(side) * total
    }

    pub fn value_of(&self, game: &Game, side: Side) -> f64 {
        if game.board().step == Step::Over {
            sign(side) * final_lead(game)
        } else {
            self.value(&self.scene(game), side)
        }
    }
}

fn sign(side: Side) -> f64 {
    [1.0, -1.0][side]
}

/// The side that charges next, and the turns that each has left to charge in. `is_fresh` is true before any charge of
/// this turn.
fn turns_left(game: &Game, is_fresh: bool) -> (Side, [f64; 2]) {
    let board = game.board();
    let later = f64::from(game.setup().last_turn(game.board()).saturating_sub(board.turn));
    if game.setup().rules().game().shares_turns {
        return (if is_fresh { board.side } else { board.side.other() }, [later + f64::from(u8::from(is_fresh)); 2]);
    }
    let is_to_come =
        |side: Side| board.turn > 0 && if side == board.side { is_fresh } else { board.side == board.first };
    (
        if is_fresh { board.side } else { board.side.other() },
        Side::BOTH.map(|side| later + f64::from(u8::from(is_to_come(side)))),
    )
}
