//! Following a game with the model, to tell play from luck.
//!
//! Wherever dice come between two moments that the model judges, those dice are also thrown a few times on a copy. What
//! the model then expects, less the mean of what it would have expected, is luck. Taking the luck out of a result leaves
//! its mean as it was, and far less noise.

use std::sync::Arc;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    board::{Status, Step},
    order::{Order, Pending},
};
use rankfile_players::{
    OddsCache, PlayerKind,
    evaluation::{Evaluator, Model, Outcome, Phase, features::Inputs},
};
use rankfile_rules::Game;

const THROWS: u32 = 6;

/// What the model expects. `lost` and `holds` are by unit or character: the share of its stake that it will lose, and
/// the chance that it will hold the building.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub lost: Vec<f64>,
    pub holds: Vec<f64>,
    /// Side a's, in victory points.
    pub lead: f64,
}

impl Forecast {
    /// Itself and so much of another.
    pub fn plus(mut self, other: &Self, share: f64) -> Self {
        let numbers = self.lost.iter_mut().chain(&mut self.holds).chain([&mut self.lead]);
        numbers
            .zip(other.lost.iter().chain(&other.holds).chain([&other.lead]))
            .for_each(|(own, other)| *own += share * other);
        self
    }

    pub fn nothing(units: usize) -> Self {
        Self { lost: vec![0.0; units], holds: vec![0.0; units], lead: 0.0 }
    }
}

/// A unit as the model was shown it: itself and then its guests, by their numbers, and the stakes of each.
pub struct Shown {
    pub members: Vec<usize>,
    pub stakes: [f64; 2],
}

pub struct Moment {
    pub phase: Phase,
    pub forecast: Forecast,
    pub outcome: Outcome,
    /// Side a's, with a draw as a half.
    pub chance: f64,
    pub lesson: Option<(Inputs, Vec<Shown>)>,
    /// The mean of what the next moment's forecast could have been, if dice come between.
    pub expected: Option<Forecast>,
}

pub struct Watcher {
    pub odds_cache: Arc<OddsCache>,
    pub model: Option<Arc<Model>>,
    /// How much better side a's player is than side b's: 1, 0 or -1.
    pub skill: f64,
    /// The share of the moments whose inputs are kept.
    pub kept: f64,
    pub counts_luck: bool,
    pub dice: Generator,
    pub moments: Vec<Moment>,
    evaluator: Option<(u8, Evaluator)>,
    step: Option<(u8, Side, Step)>,
}

/// The step that is starting or going on, if the model judges its start.
fn judged_step(game: &Game) -> Option<(u8, Side, Step)> {
    let Pending::Orders { side, step } = game.pending() else { return None };
    (game.board().turn > 0 && (step == Step::Charges || step.like() == Step::Moves)).then_some((
        game.board().turn,
        side,
        step,
    ))
}

/// The unit that holds the building as a battle for one ends.
fn holder(game: &Game) -> Option<usize> {
    let (ground, board) = (game.setup().warhammer()?.objective(game.board())?, game.board());
    let near = game
        .setup()
        .ids_of(game.score().winner?)
        .filter(|&unit| board[unit].is_on_table() && !board[unit].is_fleeing());
    let distance = |&unit: &_| board[unit].formation.distance_to(&ground).0;
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|unit| unit.0.into())
}

impl Watcher {
    pub fn new(odds_cache: Arc<OddsCache>, model: Option<Arc<Model>>, seed: u64) -> Self {
        let dice = Generator::new(seed);
        Self {
            odds_cache,
            model,
            skill: 0.0,
            kept: 0.0,
            counts_luck: true,
            dice,
            moments: vec![],
            evaluator: None,
            step: None,
        }
    }

    fn evaluator(&mut self, game: &Game) -> &Evaluator {
        self.evaluator.take_if(|known| known.0 != game.board().turn);
        let new = || Evaluator::new(game, self.odds_cache.clone(), self.model.clone()).favouring(Side::A, self.skill);
        &self.evaluator.get_or_insert_with(|| (game.board().turn, new())).1
    }

    /// All that is settled: what each unit that is gone has lost, or at the end every unit.
    fn settled(evaluator: &Evaluator, game: &Game) -> Forecast {
        let is_over = game.pending() == Pending::Over;
        let lost = |unit| match evaluator.share_lost(game, unit) {
            0.0 if !is_over && game.board().status(unit) == Status::Destroyed => 0.5,
            share => share,
        };
        let mut holds = vec![0.0; game.setup().ids().count()];
        holder(game).filter(|_| is_over).inspect(|&holder| holds[holder] = 1.0);
        let lead = if is_over { evaluator.assess(game).outcome.lead } else { 0.0 };
        Forecast { lost: game.setup().ids().map(lost).collect(), holds, lead }
    }

    pub fn end(&mut self, game: &Game) -> Forecast {
        Self::settled(self.evaluator(game), game)
    }

    fn judge(&self, evaluator: &Evaluator, game: &Game, phase: Phase, is_kept: bool) -> Moment {
        let scene = evaluator.scene(game, phase);
        let assessment = scene.assess();
        let mut forecast = Forecast { lead: assessment.outcome.lead, ..Self::settled(evaluator, game) };
        let mut shown = vec![];
        for (piece, fate) in scene.pieces.iter().zip(&assessment.fates) {
            let members: Vec<usize> =
                [&piece.unit].into_iter().chain(&game.board()[piece.unit].guests).map(|unit| unit.0.into()).collect();
            members.iter().enumerate().for_each(|(place, &member)| forecast.lost[member] = fate[place.min(1)]);
            forecast.holds[members[0]] = fate[2];
            shown.push(Shown { members, stakes: piece.stakes });
        }
        let lesson = is_kept.then(|| (scene.inputs(), shown));
        Moment {
            phase,
            forecast,
            outcome: assessment.outcome,
            chance: assessment.chance(Side::A),
            lesson,
            expected: None,
        }
    }

    /// What is expected at the next moment, after one throw of the dice that an order sets off.
    fn after(&self, evaluator: &Evaluator, game: &Game, order: Order, seed: u64) -> Forecast {
        let mut game = game.clone();
        game.reseed(seed);
        let (mut habits, mut order) = (PlayerKind::Scripted.seat_with(seed, &self.odds_cache), order);
        while game.apply_untold(order).is_ok()
            && game.pending() != Pending::Over
            && judged_step(&game).is_none_or(|step| Some(step) == self.step)
        {
            order = habits.choose(&game);
        }
        match game.pending() {
            Pending::Over => Self::settled(evaluator, &game),
            _ => self.judge(evaluator, &game, Phase::of(&game), false).forecast,
        }
    }

    /// Call it before each order is given.
    pub fn watch(&mut self, game: &Game, order: Order) {
        let step = judged_step(game);
        let starts = step.is_some() && std::mem::replace(&mut self.step, step) != step;
        let is_last_to_charge = !game.setup().rules().game().shares_turns || game.board().step == Step::SecondCharges;
        let has_dice =
            game.board().turn > 0 && (order == Order::EndMovement || order == Order::EndCharges && is_last_to_charge);
        let phases =
            [starts.then(|| Phase::of(game)), (has_dice && order == Order::EndMovement).then_some(Phase::AfterMoves)];
        self.evaluator(game);
        let Some(known) = self.evaluator.take() else { return };
        for phase in phases.into_iter().flatten() {
            let is_kept = self.dice.fraction() < self.kept * if phase == Phase::AfterMoves { 1.6 } else { 0.7 };
            self.moments.push(self.judge(&known.1, game, phase, is_kept));
        }
        let is_quiet = order == Order::EndCharges && game.board().charges.is_empty();
        if has_dice && self.counts_luck && !is_quiet {
            let seeds: Vec<u64> = (0..THROWS).map(|_| self.dice.bits()).collect();
            let all = seeds.into_iter().map(|seed| self.after(&known.1, game, order, seed));
            let mean = all.fold(Forecast::nothing(game.setup().ids().count()), |mean, own| {
                mean.plus(&own, f64::from(THROWS).recip())
            });
            self.moments.last_mut().into_iter().for_each(|moment| moment.expected = Some(mean.clone()));
        }
        self.evaluator = Some(known);
    }

    /// For each moment, the end as it would have been with no luck from then on. With a `memory` under 1, what happened
    /// later counts for less beside what the model expected.
    pub fn targets(&self, end: Forecast, memory: f64) -> Vec<Forecast> {
        let (mut next, mut surprise) = (&end, Forecast::nothing(end.lost.len()));
        let mut targets = vec![];
        for moment in self.moments.iter().rev() {
            let target = moment.expected.as_ref().unwrap_or(next).clone().plus(&surprise, memory);
            (next, surprise) = (&moment.forecast, target.clone().plus(&moment.forecast, -1.0));
            targets.push(target);
        }
        targets.reverse();
        targets
    }
}
