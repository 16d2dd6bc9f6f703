//! A small neural network that gives each unit's chance to be lost by the end of the battle.
//!
//! Each unit hears a message about each enemy, and sums them. It then hears them again, each weighed by what that enemy
//! has heard, so a threat from one that is busy or doomed can count for less. Sums are made in a fixed order and with no
//! fused operations, so the result is the same on every machine.

use super::features::{OF_A_LINK, OF_A_PIECE};

pub const WIDTH: usize = 48;
pub type Hidden = [f32; WIDTH];
const ZERO: Hidden = [0.0; WIDTH];
/// That its troops are lost, that its guests are, and that it holds the building that the battle is for.
pub const OUTPUTS: usize = 3;
/// Keeps a sum of a dozen messages about as large as the other inputs.
pub const HEARING: f32 = 0.25;

/// Its weights are a row for each input, and then a row of biases.
#[derive(Clone, Copy)]
pub struct Layer {
    pub start: usize,
    pub inputs: usize,
}

impl Layer {
    const fn after(self, inputs: usize) -> Self {
        Self { start: self.start + self.inputs + 1, inputs }
    }
}

pub const MESSAGE: Layer = Layer { start: 0, inputs: OF_A_LINK };
pub const FIRST: Layer = MESSAGE.after(OF_A_PIECE + WIDTH);
pub const GATE: Layer = FIRST.after(WIDTH);
pub const SECOND: Layer = GATE.after(2 * WIDTH);
/// A row for each output, and then one whose first places hold their biases.
pub const LAST: Layer = SECOND.after(OUTPUTS);
pub const ROWS: usize = LAST.after(0).start;

#[derive(Clone, Debug)]
pub struct Network {
    pub rows: Vec<Hidden>,
}

/// All that is worked out for one unit.
#[derive(Clone, Debug)]
pub struct Pass {
    pub heard: Hidden,
    pub first: Hidden,
    pub gate: Hidden,
    pub heard_again: Hidden,
    pub second: Hidden,
    pub outputs: [f32; OUTPUTS],
}

impl Pass {
    const EMPTY: Self =
        Self { heard: ZERO, first: ZERO, gate: ZERO, heard_again: ZERO, second: ZERO, outputs: [0.0; OUTPUTS] };

    pub fn chances(&self) -> [f64; OUTPUTS] {
        self.outputs.map(|output| 1.0 / (1.0 + f64::from(libm::expf(-output))))
    }
}

#[inline]
pub fn add_scaled(sum: &mut Hidden, row: &Hidden, by: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * by);
}

#[inline]
pub fn product(one: &Hidden, other: &Hidden) -> Hidden {
    std::array::from_fn(|place| one[place] * other[place])
}

#[inline]
pub fn dot(one: &Hidden, other: &Hidden) -> f32 {
    let mut sums = [0.0; 4];
    for four in product(one, other).as_chunks::<4>().0 {
        sums.iter_mut().zip(four).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().sum()
}

impl Network {
    /// The inputs come in parts, one after another.
    #[inline]
    fn through(&self, layer: Layer, parts: &[&[f32]]) -> Hidden {
        let mut sum = self.rows[layer.start + layer.inputs];
        let mut rows = &self.rows[layer.start..];
        for part in parts {
            // Most inputs are zero. Listing the others first saves a branch that cannot be foreseen.
            let (mut places, mut count) = ([0u8; 128], 0);
            for (place, &input) in part.iter().enumerate() {
                places[count % 128] = place as u8;
                count += usize::from(input != 0.0);
            }
            for &place in &places[..count] {
                add_scaled(&mut sum, &rows[usize::from(place)], part[usize::from(place)]);
            }
            rows = &rows[part.len()..];
        }
        sum.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
        sum
    }

    pub fn message(&self, inputs: &[f32; OF_A_LINK]) -> Hidden {
        self.through(MESSAGE, &[inputs])
    }

    /// Each link is two units by their places, and the message that each of them hears.
    pub fn pass(&self, pieces: &[[f32; OF_A_PIECE]], links: &[([usize; 2], &[Hidden; 2])]) -> Vec<Pass> {
        let mut passes = vec![Pass::EMPTY; pieces.len()];
        for (ends, messages) in links {
            (0..2).for_each(|end| add_scaled(&mut passes[ends[end]].heard, &messages[end], HEARING));
        }
        for (pass, inputs) in passes.iter_mut().zip(pieces) {
            pass.first = self.through(FIRST, &[inputs, &pass.heard]);
            pass.gate = self.through(GATE, &[&pass.first]);
        }
        for (ends, messages) in links {
            for end in 0..2 {
                let weighed = product(&messages[end], &passes[ends[1 - end]].gate);
                add_scaled(&mut passes[ends[end]].heard_again, &weighed, HEARING);
            }
        }
        let last = &self.rows[LAST.start..];
        for pass in &mut passes {
            pass.second = self.through(SECOND, &[&pass.first, &pass.heard_again]);
            pass.outputs = std::array::from_fn(|output| dot(&pass.second, &last[output]) + last[OUTPUTS][output]);
        }
        passes
    }
}
