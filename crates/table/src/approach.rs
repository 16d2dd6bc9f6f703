//! The way into contact: forward, one wheel, forward again, and a swing about the point of contact to close the gap.

use std::ops::Range;

use crate::{Degrees, Edge, Face, Formation, Hand, Inches, Motion, Obstacle, Point, Pose, TOLERANCE};

/// How many places along its first advance are tried for the wheel.
const WHEEL_POINTS: u8 = 8;

/// A formation's search for a way to bring its front against one face of another.
#[derive(Clone, Debug)]
pub struct Approach<'a> {
    pub mover: &'a Formation,
    pub target: &'a Formation,
    pub face: Face,
    pub widest_wheel: Degrees,
    /// Everything in the way but the target.
    pub obstacles: &'a [Obstacle],
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub wheel: Degrees,
    /// Where the mover ends.
    pub mover: Formation,
    /// Where the target ends. It moves only when it had to close the gap itself.
    pub target: Formation,
}

/// One place that the mover might end in.
struct Berth {
    /// From the middle of the face to the middle of the mover's front, to the mover's right.
    offset: f64,
    models_in_contact: usize,
}

impl Approach<'_> {
    /// The path that brings the most models into contact and, among those, strays least from straight ahead.
    ///
    /// `lane` bounds the mover's front, in inches to its right of the middle of the face. `suits` may veto an ending.
    pub fn best(&self, lane: Range<f64>, target_may_turn: bool, suits: impl Fn(&Path) -> bool) -> Option<Path> {
        let edge = self.target.edge(self.face);
        let berths = self.berths(&edge, lane);
        let mut walls = self.obstacles.to_vec();
        walls.extend(Obstacle::of(self.target, Inches::ZERO));
        let search = |target_turns: bool| {
            berths.iter().find_map(|berth| {
                let end = self.mover.at(docked(&edge, berth.offset));
                let is_taken = || self.obstacles.iter().any(|obstacle| end.overlaps_rect(&obstacle.rect));
                if !target_turns && is_taken() { None } else { self.path_to(&edge, &end, &walls, target_turns, &suits) }
            })
        };
        search(false).or_else(|| target_may_turn.then(|| search(true)).flatten())
    }

    /// How far the mover starts to its right of the middle of the face.
    pub fn start_offset(&self) -> f64 {
        docked(&self.target.edge(self.face), 0.0).locate(self.mover.pose.at).x
    }

    /// Where the mover would end with no wheel, as an offset. It may miss the face altogether.
    fn straight_offset(&self) -> f64 {
        let dock = docked(&self.target.edge(self.face), 0.0);
        let closing = self.mover.pose.ahead().dot(dock.ahead());
        if closing < 0.1 {
            return self.start_offset();
        }
        let [left, right] = Hand::BOTH.map(|hand| dock.locate(self.mover.front_corner(hand)));
        let (hand, lead) = if left.y > right.y { (Hand::Left, left) } else { (Hand::Right, right) };
        let drift = self.mover.pose.ahead().dot(dock.right()) / closing;
        let (lands, half_face) = (lead.x - lead.y * drift, self.target.edge(self.face).length() / 2.0);
        if lands * hand.sign() <= half_face {
            return lands - hand.sign() * self.mover.width().0 / 2.0;
        }
        // The leading corner passes the face by, so it is the face's own corner that meets the mover's front.
        let corner = hand.sign() * half_face;
        corner - self.mover.pose.locate(dock.place(Point::new(corner, 0.0))).x
    }

    /// Contact changes only where a corner of the mover passes that of a base, or meets a neighbour. Best first.
    fn berths(&self, edge: &Edge, lane: Range<f64>) -> Vec<Berth> {
        let front = self.mover.edge(Face::Front);
        let (half, half_face) = (front.length() / 2.0, edge.length() / 2.0);
        let straight = self.straight_offset();
        let dock = docked(edge, 0.0);
        let seams = (0..=edge.models).map(|seam| f64::from(seam) * edge.pitch - half_face);
        let neighbours = self.obstacles.iter().flat_map(|obstacle| obstacle.rect.corners()).map(|at| dock.locate(at));
        let neighbours = neighbours.filter(|at| (-self.mover.depth().0 - TOLERANCE..TOLERANCE).contains(&at.y));
        let stops = seams.chain(neighbours.map(|at| at.x)).chain([lane.start, lane.end]);
        let own_seams = (0..=front.models).map(|seam| f64::from(seam) * front.pitch - half);
        let mut offsets: Vec<f64> = (stops.flat_map(|stop| [stop - half, stop + half]))
            .chain(own_seams.flat_map(|seam| [seam - half_face, seam + half_face]))
            .chain([0.0, straight])
            .filter(|offset| offset.abs() <= half + half_face + TOLERANCE / 2.0)
            .filter(|offset| offset - half >= lane.start - TOLERANCE && offset + half <= lane.end + TOLERANCE)
            .collect();
        offsets.sort_by(f64::total_cmp);
        offsets.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
        let beside = |edge: &Edge, middle: f64, half: f64| edge.models_beside(&(middle - half..middle + half)).len();
        let mut berths: Vec<Berth> = (offsets.into_iter())
            .map(|offset| Berth {
                offset,
                models_in_contact: beside(edge, half_face + offset, half) + beside(&front, half - offset, half_face),
            })
            .collect();
        let stray = |berth: &Berth| (berth.offset - straight).abs();
        berths.sort_by(|a, b| b.models_in_contact.cmp(&a.models_in_contact).then(stray(a).total_cmp(&stray(b))));
        berths
    }

    /// The first contact is at one end of the stretch that the two will share, since the gap closes about it.
    fn path_to(
        &self,
        edge: &Edge,
        end: &Formation,
        walls: &[Obstacle],
        target_turns: bool,
        suits: &impl Fn(&Path) -> bool,
    ) -> Option<Path> {
        let half = self.mover.width().0 / 2.0;
        let middle = end.pose.locate(edge.middle()).x;
        let room = self.mover.distance_to(self.target).0 + self.mover.width().0 + edge.length();
        let room = room * Motion::forward(self.mover, Inches(room)).free_share(self.mover, walls);
        (0..=WHEEL_POINTS).find_map(|point| {
            let start = self.mover.advanced(Inches(room * f64::from(point) / f64::from(WHEEL_POINTS)));
            Hand::BOTH.into_iter().find_map(|side| {
                let across = (middle + side.sign() * edge.length() / 2.0).clamp(-half, half);
                let hinge = end.pose.place(Point::new(across, 0.0));
                let (wheel, run) = wheel_onto(&start, across, hinge)?;
                let wheeled = start.wheeled(wheel);
                let arrived = wheeled.advanced(run);
                let door = arrived.pose.facing.turn_to(end.pose.facing);
                // The hinge leads, so the gap closes towards its side.
                let closes = door.0 * side.sign() > -1e-6 && door.abs().0 <= 90.0;
                if wheel.abs() > self.widest_wheel + Degrees(1e-6) || !closes {
                    return None;
                }
                let (swinger, turn) = if target_turns { (self.target, -door) } else { (&arrived, door) };
                let swing = Motion::Swing { pivot: hinge, turn };
                let path = match target_turns {
                    true => Path { wheel, mover: arrived, target: swing.carry(self.target, 1.0) },
                    false => Path { wheel, mover: *end, target: *self.target },
                };
                let is_free = suits(&path)
                    && Motion::wheel(&start, wheel).is_free(&start, walls)
                    && Motion::forward(&wheeled, run).is_free(&wheeled, walls)
                    && swing.is_free(swinger, self.obstacles);
                is_free.then_some(path)
            })
        })
    }
}

/// The pose of a front that lies flush against an edge.
fn docked(edge: &Edge, offset: f64) -> Pose {
    let pose = Pose { at: edge.middle(), facing: (edge.outward + Degrees(180.0)).as_facing() };
    pose.shifted(pose.right() * offset)
}

/// The wheel, and the run after it, that bring the point `across` the front onto `goal`.
fn wheel_onto(start: &Formation, across: f64, goal: Point) -> Option<(Degrees, Inches)> {
    let goal = start.pose.locate(goal);
    if (goal.x - across).abs() < 1e-9 {
        return (goal.y >= -TOLERANCE).then_some((Degrees(0.0), Inches(goal.y.max(0.0))));
    }
    let hand = if goal.x > across { Hand::Right } else { Hand::Left };
    let pivot = hand.sign() * start.width().0 / 2.0;
    let (to_goal, arm) = (goal - Point::new(pivot, 0.0), across - pivot);
    let run_squared = to_goal.length_squared() - arm * arm;
    let run = run_squared.max(0.0).sqrt();
    let wheel = Degrees::along(Point::new(arm, run)).turn_to(Degrees::along(to_goal));
    (run_squared >= -1e-9 && Hand::of(wheel) == hand).then_some((wheel, Inches(run)))
}
