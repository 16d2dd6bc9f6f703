//! The wounds that so many attacks cause, weighed once and shared by every state that needs them.

use rankfile_dice::{Distribution, add_scaled};
use rankfile_kernel::{Side, combat::Tally};
use rankfile_warhammer::Blow;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::plan::{Plan, Planned, PlannedSide};

/// The wounds that each number of attacks with one blow causes.
pub struct Ladder {
    /// What one attack does, by the wounds that the model it falls on has already lost. One entry stands for all when
    /// that makes no difference, as it does not unless an attack can take several wounds.
    one_attack: Vec<Distribution>,
    /// By those wounds, and then by the number of attacks.
    rungs: Vec<Vec<Distribution>>,
    max: usize,
}

impl Ladder {
    pub fn new(blow: &Blow, target: &PlannedSide) -> Self {
        let mut one_attack: Vec<_> = (1..=target.wounds_each).rev().map(|left| blow.weigh(left as u16)).collect();
        if one_attack[0].largest() <= 1 {
            one_attack.truncate(1);
        }
        Self { rungs: vec![vec![Distribution::certain(0)]; one_attack.len()], one_attack, max: target.wounds }
    }

    /// How many different things it can do, according to the target's losses.
    pub fn phases(&self) -> usize {
        self.one_attack.len()
    }

    pub fn rung(&mut self, lost: usize, attacks: usize) -> &Distribution {
        let phases = self.phases();
        let rungs = &mut self.rungs[lost % phases];
        while rungs.len() <= attacks {
            let last = &rungs[rungs.len() - 1];
            let next = match self.one_attack.as_slice() {
                [always] => always.plus(last),
                by_phase => then(last, |more| &by_phase[(lost + more) % phases]),
            };
            rungs.push(if next.largest() > self.max { next.map(|wounds| wounds.min(self.max)) } else { next });
        }
        &rungs[attacks]
    }

    fn tally(&mut self, lost: usize, tally: Tally) -> Distribution {
        let attacks = tally.weigh();
        let mut mixed = vec![0.0; self.rung(lost, attacks.largest()).largest() + 1];
        attacks.iter().for_each(|(attacks, chance)| add_scaled(&mut mixed, self.rung(lost, attacks).chances(), chance));
        Distribution::from_chances(mixed)
    }
}

/// Wounds, and then more whose distribution depends on those.
fn then<'a>(first: &Distribution, more: impl Fn(usize) -> &'a Distribution) -> Distribution {
    let mut sums = vec![];
    for (wounds, chance) in first.iter() {
        let more = more(wounds).chances();
        sums.resize(sums.len().max(wounds + more.len()), 0.0);
        add_scaled(&mut sums[wounds..], more, chance);
    }
    Distribution::from_chances(sums)
}

/// All that one side does in one step.
pub struct StepLosses {
    pub chances: Vec<f64>,
    /// The chance of so many wounds or more, which is what a target with only so many left loses them with.
    pub at_least: Vec<f64>,
}

pub struct StepTables {
    ladders: Vec<Ladder>,
    /// By the blows and their attacks: the first of a run of volleys, one for each wound of the target's models.
    known: FxHashMap<SmallVec<[(usize, Tally); 2]>, u32>,
    pub volleys: Vec<StepLosses>,
    /// How many numbers are held, so that the solver can give up before memory does.
    pub size: usize,
}

impl StepTables {
    pub fn new(plan: &Plan) -> Self {
        let ladders = plan.blows.iter().map(|(blow, target)| Ladder::new(blow, &plan.sides[*target])).collect();
        Self { ladders, known: FxHashMap::default(), volleys: vec![], size: 0 }
    }

    /// How many volleys a run holds for these strikes.
    pub fn phases(&self, strikes: &[Planned]) -> usize {
        strikes.iter().map(|strike| self.ladders[strike.blow].phases()).max().unwrap_or(1)
    }

    pub fn find(&mut self, plan: &Plan, side: Side, strikes: &[Planned], slot: usize) -> u32 {
        let key: SmallVec<_> = strikes.iter().map(|strike| (strike.blow, strike.tallies[slot])).collect();
        if let Some(&first) = self.known.get(&key) {
            return first;
        }
        let first = self.volleys.len() as u32;
        let phases = self.phases(strikes);
        let by_phase =
            |&(blow, tally): &(usize, Tally)| (0..phases).map(|lost| self.ladders[blow].tally(lost, tally)).collect();
        let parts: Vec<Vec<Distribution>> = key.iter().map(by_phase).collect();
        for lost in 0..phases {
            let add = |sum, part: &Vec<Distribution>| then(&sum, |more| &part[(lost + more) % phases]);
            let wounds = parts
                .iter()
                .fold(Distribution::certain(0), add)
                .map(|wounds| wounds.min(plan.sides[side.other()].wounds));
            let mut at_least = wounds.chances().to_vec();
            (1..at_least.len()).rev().for_each(|wounds| at_least[wounds - 1] += at_least[wounds]);
            self.size += 2 * at_least.len();
            self.volleys.push(StepLosses { chances: wounds.chances().to_vec(), at_least });
        }
        self.known.insert(key, first);
        first
    }
}
