//! A position as an evaluation sees it. One unit can be moved in it, and only what that changes is worked out again.

use rankfile_kernel::{
    Side,
    board::{Engagement, Mark, Status, UnitArc, UnitId},
};
use rankfile_odds::{RoundEstimate, estimate_a_round};
use rankfile_rules::{Game, GameKind};
use rankfile_table::Formation;
use smallvec::SmallVec;

use super::{
    Evaluator,
    assessment::Assessment,
    clock::{Clock, Phase},
    features::{self, Inputs},
    intent::Aim,
    network::{Hidden, WIDTH},
    piece::Piece,
    threat::{OFF_THE_TABLE, Threat},
};

/// In a large battle, a unit minds only so many of its nearest enemies.
const MOST_ENEMIES: usize = 14;
/// So many inches beyond a leader's reach, it no longer matters how far off he is.
const NEARLY_LED: f64 = 12.0;

/// Two enemies. Each array has side a's unit first.
#[derive(Clone, Debug)]
pub struct Link {
    pub pieces: [usize; 2],
    pub distance: f64,
    /// The arc of each that the other is fighting.
    pub contact: Option<[UnitArc; 2]>,
    /// What each could do to the other.
    pub threats: [Threat; 2],
    pub(super) aims: [Aim; 2],
    /// What the model makes of the other, for each.
    messages: [Hidden; 2],
}

#[derive(Clone)]
pub struct Scene<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) game: Game,
    pub clock: Clock,
    pub pieces: Vec<Piece>,
    pub links: Vec<Link>,
    /// Side a's lead in victory points, as the game stands.
    pub lead: f64,
    /// By side: the victory points that its shots could take in a turn, wherever it stood.
    pub firepower: [f64; 2],
}

impl<'a> Scene<'a> {
    pub(super) fn new(evaluator: &'a Evaluator, game: &Game, phase: Phase) -> Self {
        let (setup, board) = (game.setup(), game.board());
        let clock = Clock::of(game, phase);
        let units = setup.ids().filter(|&unit| board[unit].host.is_none() && board.status(unit) != Status::Destroyed);
        let pieces = units.map(|unit| Piece::of(evaluator, game, &clock, unit)).collect();
        let lead = evaluator.lead(game);
        let mut scene = Self { evaluator, game: game.clone(), clock, pieces, links: vec![], lead, firepower: [0.0; 2] };
        scene.estimate_the_combats();
        (0..scene.pieces.len()).for_each(|index| _ = scene.find_its_leaders(index));
        scene.links = scene.pairs().into_iter().map(|pieces| scene.link(pieces)).collect();
        scene.firepower = Side::BOTH.map(|side| scene.firepower_of(side));
        (0..scene.links.len()).for_each(|link| scene.measure(link));
        scene
    }

    pub fn find(&self, unit: UnitId) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.unit == unit)
    }

    /// Its place and its distance, of those that a unit minds.
    pub fn nearest_enemy(&self, index: usize) -> Option<(usize, f64)> {
        let side = self.pieces[index].side;
        let links = self.links.iter().filter(|link| link.pieces[side] == index);
        links.map(|link| (link.pieces[side.other()], link.distance)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// What one unit could do to an enemy, by their places.
    pub fn threat(&self, own: usize, target: usize) -> Option<&Threat> {
        let link = self.links.iter().find(|link| link.pieces == [own, target] || link.pieces == [target, own])?;
        Some(&link.threats[self.pieces[own].side])
    }

    fn estimate_the_combats(&mut self) {
        let board = self.game.board();
        let mut rounds: Vec<(UnitId, RoundEstimate)> = vec![];
        match GameKind::of(&self.game) {
            GameKind::Warhammer(game) => {
                for &Engagement { units: [unit, _], .. } in &board.engagements {
                    if rounds.iter().all(|known| known.0 != unit) {
                        rounds.extend(estimate_a_round(game.setup().combat(board, unit).melee().clone()));
                    }
                }
            }
            GameKind::Battlesystem(game) => {
                let round = |(unit, hits, loses): (UnitId, f64, f64)| {
                    let losses = hits / f64::from(board[unit].wounds.max(1));
                    let routs = if board[unit].has(Mark::Shaken) { loses } else { 0.0 };
                    (unit, RoundEstimate { losses, loses, breaks: routs.max(losses.powi(3)) })
                };
                rounds.extend(game.setup().estimate_the_melees(board).into_iter().map(round));
            }
        }
        let of = |unit| rounds.iter().find(|known| known.0 == unit).map(|known| known.1);
        for piece in &mut self.pieces {
            let foes_break = board.foes_of(piece.unit).filter_map(of).map(|foe| foe.breaks).fold(1.0, f64::min);
            piece.round = of(piece.unit).map(|round| (round, foes_break));
        }
    }

    /// Measures how near one unit is to its leaders. Returns whether that has taken it into or out of their reach.
    fn find_its_leaders(&mut self, index: usize) -> bool {
        let own = &self.pieces[index];
        let mut nearest = [0.0f64; 2];
        let is_fit =
            |leader: &&Piece| leader.side == own.side && leader.is_on_table && leader.status != Status::Fleeing;
        for leader in self.pieces.iter().filter(|leader| leader.profile.leads != [None; 2]).filter(is_fit) {
            let distance = own.outline.distance_to_point(leader.shape.pose.at).0;
            for (nearest, reach) in nearest.iter_mut().zip(leader.profile.leads) {
                let beyond = reach.map_or(f64::MAX, |reach| distance - reach);
                *nearest = nearest.max(if beyond <= 0.0 { 1.0 } else { 0.5 * (1.0 - beyond / NEARLY_LED) });
            }
        }
        let was_led = own.is_led();
        self.pieces[index].leaders = nearest;
        was_led != self.pieces[index].is_led()
    }

    fn pairs(&self) -> Vec<[usize; 2]> {
        let [of_a, of_b] =
            Side::BOTH.map(|side| (0..self.pieces.len()).filter(move |&own| self.pieces[own].side == side));
        let mut pairs: Vec<[usize; 2]> = of_a.flat_map(|a| of_b.clone().map(move |b| [a, b])).collect();
        let apart = |[a, b]: &[usize; 2]| self.pieces[*a].outline.centre.distance(self.pieces[*b].outline.centre);
        if self.pieces.len() > 2 * MOST_ENEMIES {
            pairs.sort_by(|one, other| apart(one).total_cmp(&apart(other)));
            let mut minded = vec![0; self.pieces.len()];
            pairs.retain(|&[a, b]| {
                (minded[a], minded[b]) = (minded[a] + 1, minded[b] + 1);
                minded[a].min(minded[b]) <= MOST_ENEMIES
            });
        }
        pairs
    }

    fn link(&self, pieces: [usize; 2]) -> Link {
        let [a, b] = pieces.map(|index| &self.pieces[index]);
        let mut engagements = self.game.board().engagements_of(a.unit);
        Link {
            pieces,
            distance: 0.0,
            contact: engagements.find(|own| own.units[1] == b.unit).map(|own| own.faces.map(UnitArc::from)),
            threats: [[a, b], [b, a]].map(|[own, target]| Threat::new(self.evaluator, &self.game, own, target)),
            aims: Default::default(),
            messages: [[0.0; WIDTH]; 2],
        }
    }

    fn firepower_of(&self, side: Side) -> f64 {
        let mut best = vec![0.0f64; self.pieces.len()];
        for link in &self.links {
            let (own, target) = (link.pieces[side], &self.pieces[link.pieces[side.other()]]);
            let share = link.threats[side].pairing.volley * self.pieces[own].health() / target.profile.traits.wounds;
            best[own] = best[own].max(share.min(1.0) * target.stakes[0]);
        }
        best.iter().sum()
    }

    fn measure(&mut self, index: usize) {
        let link = &mut self.links[index];
        let [a, b] = link.pieces.map(|index| &self.pieces[index]);
        link.distance =
            if a.is_on_table && b.is_on_table { a.outline.distance_to(&b.outline).0 } else { OFF_THE_TABLE };
        for (side, (threat, pair)) in link.threats.iter_mut().zip([[a, b], [b, a]]).enumerate() {
            let fought = link.contact.map(|arcs| arcs[1 - side]);
            threat.measure((self.evaluator, &self.game, &self.clock), pair, (link.distance, fought));
            let Some(lane) = &mut threat.lane else { continue };
            for (_, other) in
                self.pieces.iter().enumerate().filter(|own| own.1.is_on_table && !link.pieces.contains(&own.0))
            {
                lane.meets(&other.outline).inspect(|&how| lane.units[how] += 1);
            }
        }
        self.tell(index);
    }

    fn tell(&mut self, link: usize) {
        self.links[link].aims = [0, 1].map(|side| Aim::of(self, &self.links[link], side));
        let inputs = features::of_a_link(self, &self.links[link]);
        self.links[link].messages = inputs.each_ref().map(|inputs| self.evaluator.model.network.message(inputs));
    }

    /// Moves a unit, or puts it on the table. `fire` is the share of this turn's shots that it is left with.
    pub fn place(&mut self, index: usize, shape: Formation, fire: f64) {
        let piece = &mut self.pieces[index];
        let (before, stand) = (piece.is_on_table.then_some(piece.outline), piece.stand);
        piece.place(shape, &self.evaluator.ground);
        piece.fire = fire;
        let (after, is_reshaped) = (piece.outline, piece.stand != stand);
        let (side, is_a_leader) = (piece.side, piece.profile.leads != [None; 2]);
        let is_concerned =
            |scene: &Self, other: usize| other == index || is_a_leader && scene.pieces[other].side == side;
        let changed: SmallVec<[usize; 8]> =
            (0..self.pieces.len()).filter(|&other| is_concerned(self, other) && self.find_its_leaders(other)).collect();
        for number in 0..self.links.len() {
            let link = &mut self.links[number];
            if link.pieces.contains(&index) {
                if is_reshaped {
                    self.links[number] = self.link(self.links[number].pieces);
                }
                self.measure(number);
                continue;
            }
            let mut is_changed = changed.contains(&link.pieces[side]);
            for lane in link.threats.iter_mut().filter_map(|threat| threat.lane.as_mut()) {
                let (was, is) = (before.and_then(|outline| lane.meets(&outline)), lane.meets(&after));
                was.inspect(|&how| lane.units[how] -= 1);
                is.inspect(|&how| lane.units[how] += 1);
                is_changed |= was != is;
            }
            if is_changed {
                self.tell(number);
            }
        }
    }

    pub fn assess(&self) -> Assessment {
        let links: Vec<_> = self.links.iter().map(|link| (link.pieces, &link.messages)).collect();
        let passes = self.evaluator.model.network.pass(&features::of_the_pieces(self), &links);
        Assessment::of(self, passes.iter().map(|pass| pass.chances()).collect())
    }

    /// To one side. See [`Assessment::value`].
    pub fn value(&self, side: Side) -> f64 {
        self.assess().value(side)
    }

    /// All that the model is given.
    pub fn inputs(&self) -> Inputs {
        let links = self.links.iter().map(|link| (link.pieces, features::of_a_link(self, link)));
        Inputs { pieces: features::of_the_pieces(self), links: links.collect() }
    }
}
