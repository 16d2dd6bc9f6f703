//! One shot of a machine or one breath: where its dice send it, and whom it then strikes.

use rankfile_kernel::ruleset::{Cover, Refusal, Rule};
use rankfile_table::{Circle, Degrees, Inches, Point, Rect, TOLERANCE, Track};
use smallvec::SmallVec;

use super::{
    artillery,
    missile_attack::MissileAttack,
    shot_target::ShotTarget,
    target_bases::{Stand, TargetBases},
    volley::Arms,
};
use crate::{
    attack::Reason,
    blow::Blow,
    ruleset::{Drift, Keyword, Method, Ruleset},
    unit::Member,
};

/// The furthest that the artillery die carries a shot.
const LONGEST_DRIFT: u8 = 10;
/// How far inside a base a plain aim is laid.
const BITE: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Gun<'a> {
    rules: &'a Ruleset,
    pub who: String,
    pub missile_attack: MissileAttack<'a>,
    /// The base that it fires from, about whose centre it turns.
    pub(crate) base: Rect,
    range: Inches,
    /// It cannot see its target, so even a hit on the scatter die strays.
    pub is_indirect: bool,
    /// For a bolt that rolls to hit. The blow is `None` if no roll will do.
    pub to_hit: Option<(Option<Blow>, Vec<Reason>)>,
}

/// What the dice did to a shot, apart from any bounce.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fall {
    pub inches: u8,
    /// `None` is straight on.
    pub bearing: Option<Degrees>,
}

/// One hit, in the order that hits are rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Struck {
    /// Places in the list of crowds, and in that crowd's stands.
    pub target_bases: u16,
    pub stand: u16,
    pub member: Member,
    pub is_direct: bool,
    /// The models that a bolt has gone through already.
    pub weakened: u8,
    /// The shot goes no further unless this kills.
    pub must_slay: bool,
    /// The least bounce that reaches it.
    pub bounce: u8,
}

impl<'a> Arms<'a> {
    /// `None` if its weapon fires a volley. A bolt that rolls to hit needs to know how far the target is, and its
    /// cover.
    pub fn gun(
        &self,
        rules: &'a Ruleset,
        who: String,
        base: Rect,
        shot_target: &ShotTarget,
        distance: Inches,
        cover: impl FnOnce() -> Option<Cover>,
    ) -> Option<Gun<'a>> {
        let missile_attack = self.missile_attacks[0].1;
        let missile = &missile_attack.armed.missile;
        let range = self.range_of(&missile_attack);
        let to_hit =
            || missile_attack.to_hit(rules, shot_target, self.firing, self.is_far(distance, &missile_attack), cover());
        missile.is_a_gun().then(|| Gun {
            rules,
            who,
            missile_attack,
            base,
            range,
            is_indirect: self.firing.indirect,
            to_hit: missile.needs_skill().then(to_hit),
        })
    }

    /// The furthest that a gun's target may be.
    pub fn reach(&self, rules: &Ruleset) -> Inches {
        let missile = &self.missile_attacks[0].1.armed.missile;
        let drift = if missile.drift == Drift::None { 0 } else { LONGEST_DRIFT };
        let flame = u16::from(rules.options.flame_length) + u16::from(drift);
        self.longest_range() + Inches(if missile.method == Method::Flame { flame.into() } else { 0.0 })
    }
}

impl Gun<'_> {
    /// The steps in which chargers are brought up to a flame.
    pub(crate) const STRIDE: Inches = Inches(0.05);

    pub fn method(&self) -> Method {
        self.missile_attack.armed.missile.method
    }

    pub fn drift(&self) -> Drift {
        self.missile_attack.armed.missile.drift
    }

    fn can_be_stopped(&self) -> bool {
        !self.missile_attack.armed.missile.goes_on
    }

    /// Whether it throws the scatter die.
    pub fn scatters(&self) -> bool {
        !matches!(self.drift(), Drift::None | Drift::Overshoot)
    }

    /// How far a shot strays for a face of the scatter die, on which 5 and 6 are hits, and one of the other die.
    /// `None` is a misfire.
    pub fn strays(&self, scatter: u8, face: u8) -> Option<u8> {
        let inches = match self.drift() {
            Drift::None => 0,
            Drift::Overshoot | Drift::Scatter => artillery(face)?,
            Drift::HalfScatter => artillery(face)? / 2,
            Drift::ScatterLessSkill => artillery(face)?.saturating_sub(self.missile_attack.skill),
            Drift::D6LessSkill => (face > 1).then_some(face)?.saturating_sub(self.missile_attack.skill),
        };
        Some(match self.scatters() && scatter >= 5 {
            true if self.is_indirect => artillery(face)?.saturating_sub(self.missile_attack.skill),
            true => 0,
            false => inches,
        })
    }

    /// How many scatter dice it throws, of which the best counts.
    pub fn scatter_dice(&self) -> usize {
        usize::from(self.scatters()) << usize::from(self.missile_attack.active.has(Keyword::RerollsScatter))
    }

    /// The same for the artillery dice of a bounce.
    pub fn bounce_dice(&self) -> usize {
        1 + usize::from(self.missile_attack.active.has(Keyword::BetterBounce))
    }

    /// From the muzzle, once it has turned to its aim.
    pub fn barrel(&self, aim: Point) -> Track {
        let track = Track::through(self.base.centre, aim);
        Track { from: track.point(self.base.half.y), ..track }
    }

    /// Where a shot lands, or where the tip of a flame lies.
    pub fn spot(&self, aim: Point, Fall { inches, bearing }: Fall) -> Point {
        let barrel = self.barrel(aim);
        let start = if self.method() == Method::Flame {
            barrel.point((aim - barrel.from).dot(barrel.ahead).clamp(0.0, self.range.0))
        } else {
            aim
        };
        start + bearing.map_or(barrel.ahead, Degrees::direction) * f64::from(inches)
    }

    /// How far from its spot a shot can strike.
    pub fn spread(&self) -> Inches {
        Inches(match self.method() {
            Method::Ball => LONGEST_DRIFT.into(),
            Method::Flame => self.rules.options.flame_length.into(),
            _ => f64::from(self.missile_attack.armed.missile.template) / 2.0,
        })
    }

    /// Whom a shot strikes. `walls` stop a ball.
    pub fn strikes(&self, aim: Point, fall: Fall, crowds: &[TargetBases], walls: &[Rect], struck: &mut Vec<Struck>) {
        let barrel = self.barrel(aim);
        let spot = self.spot(aim, fall);
        let options = &self.rules.options;
        let onward = Track::through(barrel.from, spot);
        struck.clear();
        match self.method() {
            Method::Ball => {
                let track = Track { from: spot, ..onward };
                let stop =
                    walls.iter().filter_map(|wall| wall.hit_by(spot, track.ahead)).fold(LONGEST_DRIFT.into(), f64::min);
                along(track, stop, crowds.iter().zip(0..), self.rules.mechanics().shooting.balls_hit_all, struck);
                for (index, hit) in struck.iter_mut().enumerate() {
                    let target_bases = &crowds[usize::from(hit.target_bases)];
                    (hit.is_direct, hit.must_slay) = (
                        index == 0 && hit.bounce == 0,
                        target_bases.large.contains(&hit.member) && self.can_be_stopped() || target_bases.is_garrison,
                    );
                }
            }
            Method::Bolt => {
                let dot = Circle { centre: spot, radius: 0.0 };
                let under = crowds
                    .iter()
                    .zip(0..)
                    .filter(|(target_bases, _)| target_bases.blocks.iter().any(|block| dot.touches(block)));
                along(onward, f64::INFINITY, under.take(1), false, struck);
                struck.iter_mut().zip(0..=u8::MAX).for_each(|(hit, weakened)| {
                    *hit = Struck { weakened, must_slay: self.can_be_stopped(), bounce: 0, ..*hit }
                });
                return;
            }
            Method::Stone => {
                let circle =
                    Circle { centre: spot, radius: f64::from(self.missile_attack.armed.missile.template) / 2.0 };
                under(
                    |base| circle.touches(base),
                    |base| !options.templates_need_half || circle.covers_half_of(base),
                    crowds,
                    struck,
                );
                let base = |hit: &Struck| &crowds[usize::from(hit.target_bases)].stands[usize::from(hit.stand)].base;
                if let Some(index) = struck.iter().position(|hit| Circle { radius: 0.0, ..circle }.touches(base(hit))) {
                    struck[index].is_direct = true;
                    struck[..=index].rotate_right(1);
                }
            }
            _ => {
                let flame = options.flame(spot, barrel.ahead);
                under(
                    |base| flame.touches(base),
                    |base| !options.templates_need_half || flame.covers_half_of(base),
                    crowds,
                    struck,
                );
            }
        }
        for index in (0..struck.len()).rev() {
            if let Some(member) = crowds[usize::from(struck[index].target_bases)].rider {
                struck.insert(index, Struck { member, must_slay: false, ..struck[index] });
            }
        }
    }

    /// Whom a bolt that has rolled to hit goes through: the first in line for a hit, and then one in each further rank.
    pub fn pierces(&self, shot_target: &ShotTarget, target_bases: &TargetBases) -> Vec<Struck> {
        let middle = target_bases.stands.iter().rev().min_by(|a, b| {
            a.base
                .centre
                .distance(target_bases.outline.centre)
                .total_cmp(&b.base.centre.distance(target_bases.outline.centre))
        });
        let mut nearest: Vec<(u16, &Stand)> =
            (0..).zip(&target_bases.stands).filter(|(_, stand)| !matches!(stand.member, Member::Guest(_))).collect();
        let off_line = |stand: &Stand| {
            middle.map_or(0, |middle| {
                if target_bases.by_files { stand.rank.abs_diff(middle.rank) } else { stand.file.abs_diff(middle.file) }
            })
        };
        nearest.sort_by_key(|(_, stand)| (target_bases.line_of(stand), off_line(stand)));
        nearest.dedup_by_key(|(_, stand)| target_bases.line_of(stand));
        let hit = |((stand, _), weakened): ((u16, _), u8)| {
            let member = if weakened == 0 { shot_target.seats()[0] } else { Member::Troops };
            Struck {
                target_bases: 0,
                stand,
                member,
                is_direct: false,
                weakened,
                must_slay: self.can_be_stopped(),
                bounce: 0,
            }
        };
        nearest.into_iter().zip(0..=u8::MAX).map(hit).collect()
    }

    /// What a hit strikes with, and whether it counts as a template's.
    pub fn impact(&self, hit: &Struck) -> (MissileAttack<'_>, bool) {
        let is_grazed = match self.method() {
            Method::Stone => !hit.is_direct,
            Method::Flame => self.missile_attack.active.regiment.breathes_with(self.missile_attack.armed),
            _ => false,
        };
        let hits_on = if is_grazed { self.rules.options.templates_hit_on } else { 0 };
        (self.missile_attack.direct(hit.is_direct).weakened(hit.weakened).hitting_on(hits_on), self.to_hit.is_none())
    }

    fn distance_to(&self, aim: Point) -> Inches {
        Inches(aim.distance(self.base.centre) - self.base.half.y)
    }

    fn is_in_range(&self, aim: Point) -> bool {
        let min = Inches(self.missile_attack.armed.missile.least_range.into());
        let distance = self.distance_to(aim);
        aim.is_finite() && (self.method() == Method::Flame || min.is_within(distance) && distance.is_within(self.range))
    }

    /// Where ranges are guessed, a machine points at its target.
    fn is_lined_up(&self, aim: Point, target_bases: &TargetBases) -> bool {
        !self.rules.mechanics().shooting.guessed_ranges
            || !self.missile_attack.armed.missile.is_guessed()
            || self.barrel(aim).meets(&target_bases.outline).is_some()
    }

    /// Whether a flame that did not stray would reach anyone. Any other shot is taken to.
    pub(crate) fn is_near_enough(&self, aim: Point, target_bases: &TargetBases) -> bool {
        let mut struck = vec![];
        self.strikes(aim, Fall { inches: 0, bearing: None }, std::slice::from_ref(target_bases), &[], &mut struck);
        self.method() != Method::Flame || !struck.is_empty()
    }

    /// Whether an aim is within its range, and on a model if it must be.
    pub fn may_aim(&self, aim: Point, shot_target: &ShotTarget, target_bases: &TargetBases) -> bool {
        let under =
            || target_bases.stands.iter().find(|stand| Circle { centre: aim, radius: 0.0 }.touches(&stand.base));
        let is_fair =
            |stand: &Stand| !matches!(stand.member, Member::Guest(_)) || !shot_target.is_shielded(stand.member);
        let must_be_on = self.method() == Method::Stone && self.rules.options.stones_aim_at_models;
        self.is_in_range(aim) && self.is_lined_up(aim, target_bases) && (!must_be_on || under().is_some_and(is_fair))
    }

    pub fn check_aim(&self, aim: Point, shot_target: &ShotTarget, target_bases: &TargetBases) -> Result<(), Refusal> {
        let armed = self.missile_attack.armed;
        let who = &self.who;
        if !self.is_in_range(aim) {
            let distance = self.distance_to(aim);
            let min = Inches(armed.missile.least_range.into());
            let hint = if distance < min && armed.missile.grapeshot.is_some() {
                " Grapeshot can be fired nearer."
            } else {
                ""
            };
            let why =
                format!("{who} would aim {distance} away, and their range is from {min} to {}.{hint}", self.range);
            return Err(self.rules.refusal(Rule::ShootingRange, why));
        }
        if self.may_aim(aim, shot_target, target_bases) {
            return Ok(());
        }
        if !self.is_lined_up(aim, target_bases) {
            return Err(self
                .rules
                .refusal(Rule::Guess, format!("{who} must point at {}.", shot_target.combined.name())));
        }
        let why = format!(
            "{who} must aim at one model of {}, and not at a character whom it shields.",
            shot_target.combined.name()
        );
        Err(Refusal { rule: armed.rule.clone(), why })
    }

    /// Aims at the models of a unit from its middle outwards. A ball that will scatter is laid on the near edge, and
    /// one that will overshoot so that its longest flight still lands on the unit.
    pub fn plain_aims(&self, target_bases: &TargetBases) -> impl Iterator<Item = Point> {
        let mut marks: Vec<Point> = target_bases.stands.iter().map(|stand| stand.base.centre).collect();
        marks.sort_by(|a, b| {
            a.distance_squared(target_bases.outline.centre).total_cmp(&b.distance_squared(target_bases.outline.centre))
        });
        marks.into_iter().map(move |mark| {
            let barrel = self.barrel(mark);
            let middle = barrel.from.distance(mark);
            let beyond = 2.0 * target_bases.outline.half.length();
            let near = barrel.meets(&target_bases.outline).unwrap_or(middle);
            let far = middle + beyond
                - Track::through(barrel.point(middle + beyond), mark).meets(&target_bases.outline).unwrap_or(beyond);
            let inches = match (self.method(), self.drift()) {
                (Method::Ball, Drift::Overshoot) => far - f64::from(LONGEST_DRIFT) - BITE,
                (Method::Ball, _) => near + BITE,
                (Method::Flame, _) => (near - f64::from(LONGEST_DRIFT)).max(BITE),
                _ => middle,
            };
            let min = f64::from(self.missile_attack.armed.missile.least_range).max(BITE);
            barrel.point(if min <= far + TOLERANCE { inches.min(self.range.0).max(min) } else { inches })
        })
    }
}

fn hit_on(target_bases: u16, stand: u16, member: Member) -> Struck {
    Struck { target_bases, stand, member, is_direct: false, weakened: 0, must_slay: false, bounce: 0 }
}

fn under(
    touches: impl Fn(&Rect) -> bool,
    covers: impl Fn(&Rect) -> bool,
    crowds: &[TargetBases],
    struck: &mut Vec<Struck>,
) {
    for (target_bases, number) in crowds.iter().zip(0..).filter(|(target_bases, _)| touches(&target_bases.outline)) {
        let stands =
            target_bases.stands.iter().zip(0..).filter(|(stand, _)| touches(&stand.base) && covers(&stand.base));
        struck.extend(stands.map(|(stand, place)| hit_on(number, place, stand.member)));
    }
}

/// The first model of each rank that a track meets, or else all that it does, in the order that it meets them.
pub(crate) fn along<'c>(
    track: Track,
    length: f64,
    crowds: impl Iterator<Item = (&'c TargetBases, u16)>,
    hits_all: bool,
    struck: &mut Vec<Struck>,
) {
    let mut met: SmallVec<[(f64, u16, Struck); 24]> = SmallVec::new();
    for (target_bases, number) in
        crowds.filter(|(target_bases, _)| track.meets(&target_bases.outline).is_some_and(|inches| inches <= length))
    {
        for (stand, place) in target_bases.stands.iter().zip(0..) {
            if let Some(inches) = track.meets(&stand.base).filter(|&inches| inches <= length) {
                let bounce = 2 * (inches / 2.0).ceil().min(100.0) as u8;
                met.push((
                    inches,
                    target_bases.line_of(stand),
                    Struck { bounce, ..hit_on(number, place, stand.member) },
                ));
            }
        }
    }
    met.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (index, &(_, line, hit)) in met.iter().enumerate() {
        if hits_all || !met[..index].iter().any(|other| (other.1, other.2.target_bases) == (line, hit.target_bases)) {
            struck.push(hit);
        }
    }
}
