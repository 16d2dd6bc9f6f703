//! Fitting the network to lessons, by Adam on the cross-entropy.

use rankfile_dice::Generator;
use rankfile_kernel::Side;
use rankfile_players::evaluation::{
    Outcome, Spread,
    features::{Inputs, OF_A_PIECE},
    network::{
        FIRST, GATE, HEARING, Hidden, LAST, Layer, MESSAGE, Network, OUTPUTS, Pass, ROWS, SECOND, WIDTH, add_scaled,
        dot, product,
    },
};
use rayon::prelude::*;

use crate::practice::Lesson;

/// A batch is summed in so many parts of so many positions, whatever the number of threads.
const PARTS: usize = 4;
const PART: usize = 12;
pub const BATCH: usize = PARTS * PART;
const DECAY: f32 = 0.01;
/// The network that plays is the mean of about so many of the last steps, which is steadier than any one of them.
const AVERAGED_STEPS: f32 = 300.0;
pub const FIRST_SPREAD: Spread = Spread([0.8, 0.0]);

fn forward(network: &Network, inputs: &Inputs) -> (Vec<[Hidden; 2]>, Vec<Pass>) {
    let messages: Vec<[Hidden; 2]> =
        inputs.links.iter().map(|link| link.1.each_ref().map(|own| network.message(own))).collect();
    let links: Vec<_> = inputs.links.iter().map(|link| link.0).zip(&messages).collect();
    let passes = network.pass(&inputs.pieces, &links);
    (messages, passes)
}

/// Adds a layer's gradient, given that of its `output`. Returns the gradient of the sums before they were cut at zero.
fn back(gradient: &mut [Hidden], layer: Layer, parts: &[&[f32]], output: &Hidden, of_output: &Hidden) -> Hidden {
    let of_sums = std::array::from_fn(|place| if output[place] > 0.0 { of_output[place] } else { 0.0 });
    let inputs = parts.iter().flat_map(|part| part.iter()).chain([&1.0]);
    for (row, &input) in gradient[layer.start..].iter_mut().zip(inputs).filter(|own| *own.1 != 0.0) {
        add_scaled(row, &of_sums, input);
    }
    of_sums
}

/// The loss of a lesson, and the sum of its weights. Its gradient is added to `gradient`.
fn backward(network: &Network, lesson: &Lesson, gradient: &mut [Hidden]) -> [f64; 2] {
    let (messages, passes) = forward(network, &lesson.inputs);
    let rows = &network.rows;
    let of_inputs =
        |start: usize, of_sums: &Hidden| -> Hidden { std::array::from_fn(|place| dot(&rows[start + place], of_sums)) };
    let zeros = || vec![[0.0; WIDTH]; passes.len()];
    let (mut of_first, mut of_again, mut of_gate, mut of_heard) = (zeros(), zeros(), zeros(), zeros());
    let mut loss = [0.0; 2];
    for (unit, (pass, targets)) in passes.iter().zip(&lesson.targets).enumerate() {
        let mut of_second = [0.0; WIDTH];
        for (output, (chance, &(target, weight))) in pass.chances().into_iter().zip(targets).enumerate() {
            let (slope, chance) = (weight * (chance as f32 - target), chance.clamp(1e-9, 1.0 - 1e-9));
            loss[0] -= f64::from(weight)
                * (f64::from(target) * libm::log(chance) + f64::from(1.0 - target) * libm::log(1.0 - chance));
            loss[1] += f64::from(weight);
            add_scaled(&mut gradient[LAST.start + output], &pass.second, slope);
            gradient[LAST.start + OUTPUTS][output] += slope;
            add_scaled(&mut of_second, &rows[LAST.start + output], slope);
        }
        let of_sums = back(gradient, SECOND, &[&pass.first, &pass.heard_again], &pass.second, &of_second);
        (of_first[unit], of_again[unit]) =
            (of_inputs(SECOND.start, &of_sums), of_inputs(SECOND.start + WIDTH, &of_sums));
    }
    let ends = || {
        lesson
            .inputs
            .links
            .iter()
            .zip(&messages)
            .flat_map(|(link, heard)| [0, 1].map(|end| (link.0[end], link.0[1 - end], &link.1[end], &heard[end])))
    };
    for (unit, enemy, _, message) in ends() {
        add_scaled(&mut of_gate[enemy], &product(&of_again[unit], message), HEARING);
    }
    for (unit, pass) in passes.iter().enumerate() {
        let of_sums = back(gradient, GATE, &[&pass.first], &pass.gate, &of_gate[unit]);
        add_scaled(&mut of_first[unit], &of_inputs(GATE.start, &of_sums), 1.0);
        let of_sums = back(gradient, FIRST, &[&lesson.inputs.pieces[unit], &pass.heard], &pass.first, &of_first[unit]);
        of_heard[unit] = of_inputs(FIRST.start + OF_A_PIECE, &of_sums);
    }
    for (unit, enemy, inputs, message) in ends() {
        let mut of_message = product(&of_again[unit], &passes[enemy].gate);
        add_scaled(&mut of_message, &of_heard[unit], 1.0);
        back(gradient, MESSAGE, &[inputs], message, &of_message.map(|slope| slope * HEARING));
    }
    loss
}

pub fn mean_loss(network: &Network, lessons: &[&Lesson]) -> f64 {
    let mut unused = vec![[0.0; WIDTH]; ROWS];
    let [loss, weight] = lessons
        .iter()
        .map(|lesson| backward(network, lesson, &mut unused))
        .fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    loss / weight.max(1.0)
}

pub fn random_network(dice: &mut Generator) -> Network {
    let mut rows = vec![[0.0; WIDTH]; ROWS];
    for layer in [MESSAGE, FIRST, GATE, SECOND, LAST] {
        let size = (3.0 / layer.inputs.max(WIDTH) as f64).sqrt();
        rows[layer.start..][..layer.inputs]
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight = (size * (2.0 * dice.fraction() - 1.0)) as f32);
    }
    rows[GATE.start + GATE.inputs] = [0.3; WIDTH];
    Network { rows }
}

pub struct Learner {
    network: Network,
    pub averaged: Network,
    /// The running means of each weight's gradient, and of its square.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Learner {
    pub fn new(network: Network) -> Self {
        Self { averaged: network.clone(), network, moments: vec![[0.0; 2]; ROWS * WIDTH], steps: 0 }
    }

    /// On a batch that is drawn from the lessons. Returns its mean loss.
    pub fn step(&mut self, lessons: &[&Lesson], rate: f32, dice: &mut Generator) -> f64 {
        let batch: Vec<&Lesson> = (0..BATCH).map(|_| lessons[dice.below(lessons.len())]).collect();
        let of_a_part = |part: &[&Lesson]| {
            let mut gradient = vec![[0.0; WIDTH]; ROWS];
            let losses: Vec<[f64; 2]> =
                part.iter().map(|lesson| backward(&self.network, lesson, &mut gradient)).collect();
            (gradient, losses)
        };
        let parts: Vec<_> = batch.par_chunks(PART).map(of_a_part).collect();
        let [loss, weight] =
            [0, 1].map(|place| parts.iter().flat_map(|part| &part.1).map(|own| own[place]).sum::<f64>());
        self.steps += 1;
        let [first, second] = [0.9f32, 0.995].map(|kept| (kept, 1.0 - libm::powf(kept, self.steps as f32)));
        let share = (self.steps as f32 / 10.0).clamp(1.0, AVERAGED_STEPS).recip();
        let weights = self.network.rows.iter_mut().flatten().zip(self.averaged.rows.iter_mut().flatten());
        for (place, ((own, averaged), moments)) in weights.zip(&mut self.moments).enumerate() {
            let slope =
                parts.iter().map(|part| part.0[place / WIDTH][place % WIDTH]).sum::<f32>() / weight.max(1.0) as f32;
            // The last term keeps the means of unused weights clear of the slow, subnormal numbers.
            *moments = [
                first.0 * moments[0] + (1.0 - first.0) * slope + 1e-20,
                second.0 * moments[1] + (1.0 - second.0) * slope * slope + 1e-20,
            ];
            *own -= rate * (moments[0] / first.1 / ((moments[1] / second.1).sqrt() + 1e-6) + DECAY * *own);
            *averaged += share * (*own - *averaged);
        }
        loss / weight.max(1.0)
    }
}

/// The spread that makes the results of some games likeliest, and their mean loss with it.
pub fn fit_the_spread(forecasts: &[&(Outcome, Option<Side>)]) -> (Spread, f64) {
    let loss = |spread: Spread| {
        let of = |(outcome, winner): &&(Outcome, Option<Side>)| {
            let wins = outcome.wins(spread);
            -libm::log(winner.map_or(1.0 - wins[0] - wins[1], |side| wins[side]).max(1e-3))
        };
        (spread, forecasts.iter().map(of).sum::<f64>() / forecasts.len().max(1) as f64)
    };
    let apart = (1..=20u8).map(|step| f32::from(step) * 0.04);
    let spreads = apart.flat_map(|apart| (0..=14u8).map(move |step| Spread([apart, f32::from(step) * 0.02])));
    let losses: Vec<_> = spreads.collect::<Vec<_>>().into_par_iter().map(loss).collect();
    losses.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((FIRST_SPREAD, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let dice = &mut Generator::new(1);
        let network = random_network(dice);
        let mut number = || dice.fraction() as f32;
        let pieces = (0..4).map(|_| std::array::from_fn(|_| number())).collect();
        let links =
            [[0, 2], [0, 3], [1, 2]].map(|ends| (ends, [(); 2].map(|()| std::array::from_fn(|_| number())))).into();
        let targets = (0..4).map(|_| std::array::from_fn(|_| (number(), number()))).collect();
        let lesson = Lesson { inputs: Inputs { pieces, links }, targets };
        let mut gradient = vec![[0.0; WIDTH]; ROWS];
        backward(&network, &lesson, &mut gradient);
        // Along the gradient of each layer, the loss must rise by that gradient's length.
        for layer in [MESSAGE, FIRST, GATE, SECOND, LAST] {
            let rows = layer.start..=layer.start + layer.inputs;
            let length = gradient[rows.clone()].iter().map(|row| dot(row, row)).sum::<f32>().sqrt();
            let loss = |step: f32| {
                let mut moved = network.clone();
                rows.clone().for_each(|row| add_scaled(&mut moved.rows[row], &gradient[row], step / length));
                backward(&moved, &lesson, &mut gradient.clone())[0]
            };
            let slope = (loss(0.002) - loss(-0.002)) / 0.004;
            assert!((slope / f64::from(length) - 1.0).abs() < 0.02, "{slope} against {length} at row {}", layer.start);
        }
    }
}
