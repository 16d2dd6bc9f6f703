//! Who touches whom in a fight with no table. These conventions stand in for the geometry, in every game.

use smallvec::{SmallVec, smallvec};

use super::Places;
use crate::{board::UnitArc, side::Side};

/// The most units that one side may have, beside its first.
pub const MAX_ALLIES: usize = 5;

/// Two units that touch. Each array is by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The place of each in its side.
    pub places: [usize; 2],
    /// The face that each fights with.
    pub arcs: [UnitArc; 2],
    /// Whether that is its second flank.
    is_far_flank: [bool; 2],
}

pub type Pairs = SmallVec<[Pair; 1]>;

/// One face of a unit, in models and in millimetres.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub models: u16,
    /// The length that one model takes up.
    pub pitch: u32,
    pub length: u32,
}

/// The models of one face that touch one enemy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    pub models: u16,
    /// How many along the face come before them.
    pub first: u16,
}

/// The most bases of one length that can touch a frontage, corners included.
pub fn touching(frontage: u32, pitch: u32) -> u16 {
    (frontage / pitch + 2).min(u16::MAX.into()) as u16
}

/// The first units meet on `arcs`. Each ally puts its front to a face of the enemy's first unit, and takes the flank
/// that has fewer on it. Only the pairs in which both are `fighting` are returned.
pub fn pairs(arcs: [UnitArc; 2], allies: impl Iterator<Item = (Side, UnitArc)>, fighting: [Places; 2]) -> Pairs {
    let mut pairs: Pairs = smallvec![Pair { places: [0; 2], arcs, is_far_flank: [false; 2] }];
    let mut count = [0; 2];
    for (side, arc) in allies {
        let enemy = side.other();
        count[side] += 1;
        let mut pair = Pair { places: [0; 2], arcs: [UnitArc::Front; 2], is_far_flank: [false; 2] };
        let on_flanks = pairs.iter().filter(|pair| pair.places[enemy] == 0 && pair.arcs[enemy] == UnitArc::Flank);
        pair.is_far_flank[enemy] = arc == UnitArc::Flank && on_flanks.count() % 2 == 1;
        (pair.places[side], pair.arcs[enemy]) = (count[side], arc);
        pairs.push(pair);
    }
    pairs.retain(|pair| Side::BOTH.into_iter().all(|side| fighting[side].has(pair.places[side])));
    pairs
}

/// The touch at each end of one of some pairs. `face` is given a side, a place in it and an arc.
///
/// Enemies on one face share it equally, unless one needs less. Each then has only its outer corner.
pub fn touches(pairs: &[Pair], pair: usize, face: impl Fn(Side, usize, UnitArc) -> Face) -> [Touch; 2] {
    let face_in = |pair: &Pair, side: Side| face(side, pair.places[side], pair.arcs[side]);
    let faces = Side::BOTH.map(|side| face_in(&pairs[pair], side));
    let mut touches = Side::BOTH.map(|side| Touch {
        models: touching(faces[side.other()].length, faces[side].pitch).min(faces[side].models),
        first: 0,
    });
    for side in Side::BOTH.into_iter().filter(|_| pairs.len() > 1) {
        let key = |pair: &Pair| (pair.places[side], pair.arcs[side], pair.is_far_flank[side]);
        let is_a_rival = |other: &&Pair| key(other) == key(&pairs[pair]);
        let lengths: Vec<u32> =
            pairs.iter().filter(is_a_rival).map(|pair| face_in(pair, side.other()).length).collect();
        if lengths.len() == 1 {
            continue;
        }
        let turn = pairs[..pair].iter().filter(is_a_rival).count();
        let reach: Vec<u32> = lengths.iter().map(|length| length / faces[side].pitch + 1).collect();
        let files = share(faces[side].models.into(), &reach);
        touches[side].models = touches[side].models.min(files[turn] as u16);
        touches[side].first = files[..turn].iter().sum::<u32>() as u16;
        let theirs = share(faces[side].length, &lengths)[turn] / faces[side.other()].pitch + 1;
        touches[side.other()].models = theirs.min(touches[side.other()].models.into()) as u16;
    }
    touches
}

/// Equal shares of a total, with none over what is wanted. What does not divide goes to the first.
fn share(mut total: u32, wants: &[u32]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..wants.len()).rev().collect();
    let even = total.div_ceil(wants.len() as u32);
    order.sort_by_key(|&place| wants[place].min(even + 1));
    let mut shares = vec![0; wants.len()];
    for (done, &place) in order.iter().enumerate() {
        shares[place] = wants[place].min(total / (wants.len() - done) as u32);
        total -= shares[place];
    }
    // One that wanted more than the rest may have had its turn before one that left some over.
    for (share, want) in shares.iter_mut().zip(wants) {
        let more = total.min(want - *share);
        (*share, total) = (*share + more, total - more);
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contacts(widths: [&[u16]; 2], allies: &[(Side, UnitArc)]) -> Vec<[u16; 2]> {
        let all = widths.map(|widths| (0..widths.len()).collect());
        let pairs = pairs([UnitArc::Front; 2], allies.iter().copied(), all);
        let face = |side: Side, place: usize, _| {
            let models = widths[side][place];
            Face { models, pitch: 20, length: 20 * u32::from(models) }
        };
        (0..pairs.len()).map(|pair| touches(&pairs, pair, face).map(|touch| touch.models)).collect()
    }

    #[test]
    fn two_units_share_one_front() {
        // Each has half of the 200 mm, which is five bases, and a sixth at its outer corner.
        assert_eq!(contacts([&[8, 8], &[10]], &[(Side::A, UnitArc::Front)]), [[6, 5], [6, 5]]);
        // One model needs 20 mm and touches two files. The other unit has 180 mm, and the other eight.
        assert_eq!(contacts([&[12, 1], &[10]], &[(Side::A, UnitArc::Front)]), [[10, 8], [1, 2]]);
    }

    #[test]
    fn the_second_unit_on_a_flank_takes_the_other_one() {
        let flank = (Side::A, UnitArc::Flank);
        assert_eq!(contacts([&[4; 3], &[4]], &[flank; 2]), [[4, 4]; 3]);
        assert_eq!(contacts([&[4; 4], &[4]], &[flank; 3]), [[4, 4], [3, 2], [4, 4], [3, 2]]);
    }
}
