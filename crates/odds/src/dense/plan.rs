//! A plain fight laid out as dense tables. The rules are asked once here, and never in an inner loop.

use std::{ops::Range, sync::Arc};

use rankfile_kernel::{Side, combat::Tally};
use rankfile_warhammer::{
    Blow,
    combat::{Fighting, Matchup, MeleeRound, RoundState, Strike},
    unit::Member,
};

use super::verdict::Verdicts;

/// The wounds that each side has lost.
pub type Lost = [usize; 2];

pub struct Plan<'a> {
    pub matchup: &'a Matchup<'a>,
    pub sides: [PlannedSide; 2],
    /// The models in contact on each side, by the models along a's face and then along b's.
    contact: Vec<[u16; 2]>,
    /// The first round comes first, and a round only ever leads to itself or to a later one.
    pub rounds: Vec<Round>,
    /// Each different blow, with the side that it falls on.
    pub blows: Vec<(Blow, Side)>,
    /// The most wounds that each side can lose to attacks in one round.
    pub reach: [usize; 2],
}

pub struct PlannedSide {
    pub wounds: usize,
    pub wounds_each: usize,
    /// These two are by the wounds lost.
    models: Vec<u16>,
    face: Vec<u16>,
}

pub struct Round {
    /// One for each way that the Fear tests can go.
    pub cases: Vec<Case>,
    pub verdicts: Verdicts,
}

pub struct Case {
    pub chance: f64,
    /// In each step both sides strike at once, though either may have nothing to strike with.
    pub steps: Vec<[Vec<Planned>; 2]>,
}

pub struct Planned {
    pub blow: usize,
    /// By [`Plan::slot`].
    pub tallies: Arc<[Tally]>,
    /// The most attacks. A full unit need not make them: fought in the rear, its champion joins in only as it thins.
    pub max: usize,
}

impl<'a> Plan<'a> {
    pub fn new(matchup: &'a Matchup<'a>) -> Self {
        let sides = Side::BOTH.map(|side| {
            let regiment = matchup.units[side].regiment();
            let wounds = matchup.units[side].wounds_left.wounds;
            let left = || (0..=wounds).rev();
            PlannedSide {
                wounds: wounds.into(),
                wounds_each: regiment.wounds_each().into(),
                models: left().map(|wounds| regiment.models_with(wounds)).collect(),
                face: left().map(|wounds| matchup.face(side, regiment.models_with(wounds))).collect(),
            }
        });
        let faces = (0..=sides[0].face[0]).flat_map(|a| (0..=sides[1].face[0]).map(move |b| [a, b]));
        let contact = faces.map(|faces| Side::BOTH.map(|side| matchup.in_contact(side, faces))).collect();
        let mut plan = Self { matchup, sides, contact, rounds: vec![], blows: vec![], reach: [0; 2] };

        let opening = matchup.opening();
        let mut round_states = vec![opening];
        for losers in [[None, None], [Some(Side::A), None], [Some(Side::B), None], [Some(Side::A), Some(Side::B)]] {
            let round_state = opening.after(losers[0]).after(losers[1]);
            if !round_states.contains(&round_state) {
                round_states.push(round_state);
            }
        }
        let cases: Vec<Vec<Case>> = round_states.iter().map(|&round_state| plan.cases(matchup, round_state)).collect();
        let round = |(cases, &round_state)| Round {
            cases,
            verdicts: Verdicts::new(matchup, round_state, &round_states, plan.reach),
        };
        plan.rounds = cases.into_iter().zip(&round_states).map(round).collect();
        plan
    }

    #[inline]
    pub fn are_both_left(&self, lost: Lost) -> bool {
        (lost[0] < self.sides[0].wounds) & (lost[1] < self.sides[1].wounds)
    }

    pub fn strikes(&self) -> impl Iterator<Item = &Planned> {
        self.rounds.iter().flat_map(|round| &round.cases).flat_map(|case| case.steps.iter().flatten().flatten())
    }

    /// The models that each side has in contact in a round that starts so.
    #[inline]
    pub fn contact(&self, lost: Lost) -> [u16; 2] {
        let [a, b] = &self.sides;
        self.contact[usize::from(a.face[lost[0]]) * (usize::from(b.face[0]) + 1) + usize::from(b.face[lost[1]])]
    }

    /// Where to find the attacks of a side that began the round with so many in contact, and has now lost so much.
    #[inline]
    pub fn slot(&self, side: Side, contact: u16, lost: usize) -> usize {
        let models = &self.sides[side].models;
        usize::from(contact) * (usize::from(models[0]) + 1) + usize::from(models[lost])
    }

    /// The same for each of some losses.
    #[inline]
    pub fn slots(&self, side: Side, contact: u16, lost: Range<usize>) -> impl Iterator<Item = usize> {
        let models = &self.sides[side].models;
        let first = usize::from(contact) * (usize::from(models[0]) + 1);
        models[lost].iter().map(move |&models| first + usize::from(models))
    }

    fn cases(&mut self, matchup: &Matchup, round_state: RoundState) -> Vec<Case> {
        let round = MeleeRound::new(matchup.melee(round_state, matchup.wounds_left()));
        let fighting = Side::BOTH.map(|side| self.fighting(matchup, round_state, side));
        let mut tables: Vec<(_, Arc<[Tally]>)> = vec![];
        let mut cases = vec![];
        for (chance, strikes) in round.cases() {
            let mut steps = vec![];
            let mut reach = [0; 2];
            for together in strikes {
                let mut step = [vec![], vec![]];
                for Strike { side, attacks, blow, .. } in together {
                    let index = position_or_push(
                        &mut tables,
                        |table| table.0 == (side, attacks),
                        || ((side, attacks), fighting[side].iter().map(|&fighting| attacks.tally(fighting)).collect()),
                    );
                    let tallies = tables[index].1.clone();
                    let target = side.other();
                    let worst = blow.weigh(self.sides[target].wounds_each as u16).largest();
                    let max = tallies.iter().map(Tally::largest).max().unwrap_or(0) as usize;
                    reach[target] += worst * max;
                    if worst > 0 {
                        let blow =
                            position_or_push(&mut self.blows, |&known| known == (blow, target), || (blow, target));
                        step[side].push(Planned { blow, tallies, max });
                    }
                }
                steps.push(step);
            }
            self.reach = [0, 1].map(|side| self.reach[side].max(reach[side].min(self.sides[side].wounds)));
            cases.push(Case { chance, steps });
        }
        cases
    }

    /// Who fights, by [`Self::slot`].
    fn fighting(&self, matchup: &Matchup, round_state: RoundState, side: Side) -> Vec<Fighting> {
        let mut melee = matchup.melee(round_state, matchup.wounds_left());
        let regiment = matchup.units[side].regiment();
        let (max, models) = (self.contact([0, 0])[side], usize::from(self.sides[side].models[0]));
        let mut table = vec![Fighting::default(); (usize::from(max) + 1) * (models + 1)];
        // The first round has only one start.
        for (contact, row) in
            (0..).zip(table.chunks_mut(models + 1)).skip(if round_state.first_round { max.into() } else { 0 })
        {
            melee.clashes[0].contacts[side].models = contact;
            let mut ask = |models: usize| {
                melee.fighters[side as usize].wounds_left.wounds = models as u16 * regiment.wounds_each();
                melee.fighting(0, side, Member::Troops)
            };
            (row[0], row[models]) = (ask(0), ask(models));
            fill_between(row, 0, &mut ask);
        }
        table
    }

    /// Whether nothing can ever change from here: nobody can wound, and nobody can break.
    pub fn is_deadlock(&self, round: usize, lost: Lost) -> bool {
        let contact = self.contact(lost);
        let Round { cases, verdicts } = &self.rounds[round];
        let is_harmless = |side: Side| {
            let mut strikes = cases.iter().flat_map(|case| &case.steps).flat_map(|step| &step[side]);
            strikes.all(|strike| strike.tallies[self.slot(side, contact[side], lost[side])].largest() == 0)
        };
        let verdict = verdicts.get(lost, lost);
        Side::BOTH.into_iter().all(is_harmless)
            && verdict.holds == 1.0
            && verdict.crumbles == 0
            && usize::from(verdict.next) == round
    }
}

/// Fills a row whose ends are known, and whose first is for so many models. More models never fight less, so all those
/// between two that are alike are alike too.
fn fill_between(row: &mut [Fighting], first: usize, ask: &mut impl FnMut(usize) -> Fighting) {
    let (last, middle) = (row.len() - 1, row.len() / 2);
    if row[0] == row[last] {
        row.fill(row[0]);
    } else if last > 1 {
        row[middle] = ask(first + middle);
        fill_between(&mut row[..=middle], first, ask);
        fill_between(&mut row[middle..], first + middle, ask);
    }
}

pub fn position_or_push<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    list.iter().position(is_it).unwrap_or_else(|| {
        list.push(make());
        list.len() - 1
    })
}
