//! What the rules say of each step of a round, remembered. The steps that look at the units are the nodes of a graph,
//! and the rolls between them are its branches.

use std::ops::Range;

use rankfile_kernel::{
    Side,
    combat::{CombatState, Fight, Forget, Places, Round, RoundEnd, Step, UnitsOf},
};
use rustc_hash::FxHashMap;

use super::{
    numbered::{Numbered, slot},
    side::KnownSide,
};

const MAX_LEVELS: u32 = 100_000;

type StageOf<F> = <<F as Fight>::Round as Round>::Stage;

/// The start of a round: the number of what is carried into it, and that of each side's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub carried: u32,
    pub sides: [u32; 2],
}

#[derive(Clone, Copy)]
pub enum Target {
    Node(u32),
    /// By its place in [`Graph::ends`].
    End(u32),
}

/// A run of [`Graph::branches`], whose chances add up to 1. The default is empty, and stands for one not yet known.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Branches {
    start: u32,
    end: u32,
}

impl Branches {
    #[inline]
    pub fn places(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy)]
pub enum Kind {
    Attack {
        then: Branches,
    },
    Suffer {
        then: Branches,
    },
    Compare,
    /// A comparison that more attacks may follow.
    Branch,
    Score,
}

struct Node<Stage> {
    kind: Kind,
    /// That of a node which is alike in every round is the first to come to it.
    scene: u32,
    /// The nodes before it, on the first way that it was come to.
    depth: u32,
    /// By side.
    forgets: [Forget; 2],
    /// By the lead in wounds, as 0, -1, 1, -2 and so on.
    scored: Vec<Branches>,
    stage: Stage,
}

/// All the rounds that have one setting.
struct Scene<R> {
    round: R,
    carried: u32,
    first: Branches,
}

/// What is kept for each state of one side, as it is first needed.
struct Keys<Units> {
    /// By state.
    for_setting: Vec<Option<u32>>,
    for_attacks: Vec<Option<u32>>,
    rested: Vec<Option<u32>>,
    /// By a rested state, and the units that stay.
    kept: FxHashMap<(u32, Places), u32>,
    numbers: Numbered<Units>,
}

impl<Units> Default for Keys<Units> {
    fn default() -> Self {
        let (for_setting, for_attacks, rested, kept, numbers) = Default::default();
        Self { for_setting, for_attacks, rested, kept, numbers }
    }
}

pub struct Graph<'a, F: Fight> {
    pub fight: &'a F,
    pub sides: [KnownSide<F::Round>; 2],
    keys: [Keys<UnitsOf<F>>; 2],
    pub carried: Numbered<F::Carried>,
    /// By what is carried: the units that fight with it, or `None` in the first round.
    fighting: Vec<Option<[Places; 2]>>,
    /// By what was carried, and then by the end of the round.
    carried_on: Vec<Vec<Option<u32>>>,
    pub branches: Vec<(f64, Target)>,
    pub ends: Numbered<RoundEnd>,
    scenes: Vec<Scene<F::Round>>,
    scene_numbers: FxHashMap<(u32, F::Setting), u32>,
    /// By what is carried, and each side's key.
    first_branches: FxHashMap<State, Branches>,
    nodes: Vec<Node<StageOf<F>>>,
    /// By scene or, for a stage that is alike in every round, by what is carried.
    node_numbers: FxHashMap<(bool, u32, StageOf<F>), u32>,
    /// By the side that acts, and then by the node and that side's key or state.
    volleys: [FxHashMap<(u32, u32), u32>; 2],
    standings: [Numbered<<F::Round as Round>::Standing>; 2],
    /// By side, and then by the scene and that side's key.
    standing_numbers: [FxHashMap<(u32, u32), u32>; 2],
    /// By the node and the two standings.
    compared: FxHashMap<(u32, [u32; 2]), Branches>,
    /// The units and notables of both sides. The rules take longer to ask about more of them.
    crowd: u64,
    /// Whether a side's state tells where its models fell in this round, and so which state the round began from.
    pub counts_casualties: bool,
    size: usize,
    work: u64,
}

impl<'a, F: Fight> Graph<'a, F> {
    pub fn new(fight: &'a F) -> Self {
        let mut carried = Numbered::default();
        let (first, sides) = fight.start();
        carried.number(first);
        let [wounds, others] = [F::Round::wounds, F::Round::other_wounds]
            .map(|count| sides.iter().map(|units| u32::from(count(units))).sum::<u32>());
        let stride = if wounds.saturating_mul(others) < MAX_LEVELS { wounds } else { 0 };
        Self {
            fight,
            sides: [KnownSide::new(stride), KnownSide::new(stride)],
            keys: Default::default(),
            carried,
            fighting: vec![None],
            carried_on: vec![],
            branches: vec![],
            ends: Numbered::default(),
            scenes: vec![],
            scene_numbers: FxHashMap::default(),
            first_branches: FxHashMap::default(),
            nodes: vec![],
            node_numbers: FxHashMap::default(),
            volleys: Default::default(),
            standings: Default::default(),
            standing_numbers: Default::default(),
            compared: FxHashMap::default(),
            crowd: (fight.entrants().iter().flatten().count() + fight.notable_names().len()) as u64,
            counts_casualties: false,
            size: 0,
            work: 0,
        }
    }

    /// The start of the first round, with the sides so.
    pub fn opening(&mut self, sides: &[UnitsOf<F>; 2]) -> State {
        State { carried: 0, sides: Side::BOTH.map(|side| self.sides[side].state(sides[side].clone())) }
    }

    #[inline]
    pub fn wounds(&self, side: Side, state: u32) -> i32 {
        self.sides[side].wounds[state as usize]
    }

    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        self.size + self.sides[0].size + self.sides[1].size + 24 * self.branches.len()
    }

    /// What asking the rules has cost so far.
    pub fn work(&self) -> u64 {
        self.work + self.sides[0].work + self.sides[1].work
    }

    /// Counts one more thing that is kept. `work` is what it costs for each of the crowd.
    fn spend(&mut self, bytes: usize, work: u64) {
        self.size += bytes;
        self.work += work * self.crowd;
    }

    /// The first branches of a round.
    #[inline]
    pub fn begin(&mut self, state: State) -> Branches {
        let sides = Side::BOTH.map(|side| {
            let Keys { for_setting, numbers, .. } = &mut self.keys[side];
            let units = &self.sides[side].states[state.sides[side]];
            *slot(for_setting, state.sides[side])
                .get_or_insert_with(|| numbers.number(self.fight.key_for_setting(side, units)))
        });
        let key = State { sides, ..state };
        self.first_branches.get(&key).copied().unwrap_or_else(|| self.ask_to_begin(state, key))
    }

    #[cold]
    fn ask_to_begin(&mut self, State { carried, sides }: State, key: State) -> Branches {
        let units = Side::BOTH.map(|side| &self.sides[side].states[sides[side]]);
        let setting = self.fight.setting(&self.carried[carried], units);
        let scene = *self.scene_numbers.entry((carried, setting)).or_insert(self.scenes.len() as u32);
        if scene as usize == self.scenes.len() {
            let round = self.fight.round(&self.carried[carried], units);
            let stage = round.first_stage();
            self.scenes.push(Scene { round, carried, first: Branches::default() });
            self.scenes[scene as usize].first = self.branches_from(scene, stage, 0);
            self.spend(2 * (size_of::<Scene<F::Round>>() + size_of::<F::Setting>()) + 500 * self.crowd as usize, 2000);
        }
        self.spend(50, 600);
        let first = self.scenes[scene as usize].first;
        self.first_branches.insert(key, first);
        first
    }

    /// Follows the rolls from a stage, as far as they need no look at the units.
    fn branches_from(&mut self, scene: u32, stage: StageOf<F>, depth: u32) -> Branches {
        let mut found = vec![];
        let mut open = vec![(stage, 1.0)];
        while let Some((stage, chance)) = open.pop() {
            self.work += 200;
            match self.scenes[scene as usize].round.next(&stage) {
                Step::Next(then) => open.push((then, chance)),
                Step::Chance { roll, passed, failed } => {
                    let passes = F::Round::chance_to_pass(&roll);
                    let both = [(failed, chance * (1.0 - passes)), (passed, chance * passes)];
                    open.extend(both.into_iter().filter(|&(_, chance)| chance > 0.0));
                }
                Step::Table { roll, rows } => {
                    let rows = rows.into_iter().zip(F::Round::chances_of_rows(&roll)).filter(|row| row.1 > 0.0);
                    open.extend(rows.map(|(row, share)| (row, chance * share)));
                }
                Step::End(end) => found.push((chance, Target::End(self.ends.number(end)))),
                step => {
                    let node = self.node(scene, stage, step, depth);
                    match found.iter_mut().find(|branch| matches!(branch.1, Target::Node(known) if known == node)) {
                        Some(branch) => branch.0 += chance,
                        None => found.push((chance, Target::Node(node))),
                    }
                }
            }
        }
        let start = self.branches.len() as u32;
        self.branches.extend(found);
        Branches { start, end: self.branches.len() as u32 }
    }

    fn node(
        &mut self,
        scene: u32,
        stage: StageOf<F>,
        step: Step<StageOf<F>, <F::Round as Round>::Roll>,
        depth: u32,
    ) -> u32 {
        let is_alike = F::Round::is_alike_in_every_round(&stage);
        let key = (is_alike, if is_alike { self.scenes[scene as usize].carried } else { scene }, stage);
        if let Some(&node) = self.node_numbers.get(&key) {
            return node;
        }
        let mut forgets = [Forget::default(); 2];
        let kind = match step {
            Step::Attack { then } => {
                forgets = Side::BOTH.map(|side| self.scenes[scene as usize].round.may_forget(&key.2, side));
                self.counts_casualties |= forgets.iter().any(|forgets| forgets.casualties);
                self.spend(400 * self.crowd as usize, 1200);
                Kind::Attack { then: self.branches_from(scene, then, depth + 1) }
            }
            Step::Suffer { then } => Kind::Suffer { then: self.branches_from(scene, then, depth + 1) },
            Step::Score => Kind::Score,
            Step::Branch => Kind::Branch,
            _ => Kind::Compare,
        };
        let node = self.nodes.len() as u32;
        self.nodes.push(Node { kind, scene, depth, forgets, scored: vec![], stage: key.2.clone() });
        self.node_numbers.insert(key, node);
        self.spend(4 * size_of::<Node<StageOf<F>>>() + 100, 100);
        node
    }

    #[inline]
    pub fn kind(&self, node: u32) -> Kind {
        self.nodes[node as usize].kind
    }

    #[inline]
    pub fn depth(&self, node: u32) -> u32 {
        self.nodes[node as usize].depth
    }

    /// What was carried into the rounds that come to a node.
    #[inline]
    pub fn carried_at(&self, node: u32) -> u32 {
        self.scenes[self.nodes[node as usize].scene as usize].carried
    }

    #[inline]
    fn key_for_attacks(&mut self, side: Side, state: u32) -> u32 {
        let Keys { for_attacks, numbers, .. } = &mut self.keys[side];
        let units = &self.sides[side].states[state];
        *slot(for_attacks, state).get_or_insert_with(|| numbers.number(self.fight.key_for_attacks(side, units)))
    }

    /// What befalls each side at a node, by its number among that side's volleys.
    #[inline]
    pub fn volleys(&mut self, node: u32, sides: [u32; 2]) -> [u32; 2] {
        let is_an_attack = matches!(self.kind(node), Kind::Attack { .. });
        Side::BOTH.map(|target| {
            let actor = if is_an_attack { target.other() } else { target };
            let key = if is_an_attack { self.key_for_attacks(actor, sides[actor]) } else { sides[actor] };
            let known = self.volleys[actor].get(&(node, key)).copied();
            known.unwrap_or_else(|| self.ask_for_a_volley(node, [actor, target], sides[actor], key))
        })
    }

    #[cold]
    fn ask_for_a_volley(&mut self, number: u32, [actor, target]: [Side; 2], state: u32, key: u32) -> u32 {
        let node = &self.nodes[number as usize];
        let actions =
            self.scenes[node.scene as usize].round.actions(&node.stage, actor, &self.sides[actor].states[state]);
        let work = 30 + 150 * actions.len() as u64;
        let volley = self.sides[target].volley(actions, node.forgets[target]);
        self.volleys[actor].insert((number, key), volley);
        self.spend(30, work);
        volley
    }

    #[inline]
    fn standing(&mut self, scene: u32, side: Side, state: u32) -> u32 {
        let key = (scene, self.key_for_attacks(side, state));
        self.standing_numbers[side].get(&key).copied().unwrap_or_else(|| {
            let standing = self.scenes[scene as usize].round.standing(side, &self.sides[side].states[state]);
            let known = self.standings[side].values.len();
            let number = self.standings[side].number(standing);
            self.standing_numbers[side].insert(key, number);
            self.spend(30 + 300 * (self.standings[side].values.len() - known), 120);
            number
        })
    }

    #[inline]
    pub fn compare(&mut self, node: u32, sides: [u32; 2]) -> Branches {
        let scene = self.nodes[node as usize].scene;
        let key = (node, Side::BOTH.map(|side| self.standing(scene, side, sides[side])));
        self.compared.get(&key).copied().unwrap_or_else(|| self.ask_to_compare(key, sides))
    }

    #[cold]
    fn ask_to_compare(&mut self, key: (u32, [u32; 2]), sides: [u32; 2]) -> Branches {
        let sides = Side::BOTH.map(|side| self.sides[side].states[sides[side]].clone());
        let Node { scene, depth, ref stage, .. } = self.nodes[key.0 as usize];
        let next = self.scenes[scene as usize].round.compare(&CombatState { stage: stage.clone(), sides });
        let branches = self.branches_from(scene, next, depth + 1);
        self.compared.insert(key, branches);
        self.spend(50, 1100);
        branches
    }

    /// `lead` is what has been scored against side b in this round, less what has been against side a.
    #[inline]
    pub fn score(&mut self, node: u32, lead: i32) -> Branches {
        let place = (lead << 1 ^ lead >> 31) as u32;
        let known = self.nodes[node as usize].scored.get(place as usize);
        known.copied().filter(|branches| branches.end > 0).unwrap_or_else(|| self.ask_to_score(node, lead, place))
    }

    #[cold]
    fn ask_to_score(&mut self, node: u32, lead: i32, place: u32) -> Branches {
        let Node { scene, depth, ref stage, ref scored, .. } = self.nodes[node as usize];
        self.size += 8 * (place as usize).saturating_sub(scored.len());
        let next = self.scenes[scene as usize].round.score(stage, lead);
        let branches = self.branches_from(scene, next, depth + 1);
        *slot(&mut self.nodes[node as usize].scored, place) = branches;
        self.work += 300;
        branches
    }

    /// A state without what lasts only for a round.
    #[inline]
    pub fn rested(&mut self, side: Side, state: u32) -> u32 {
        let known = &mut self.sides[side];
        *slot(&mut self.keys[side].rested, state).get_or_insert_with(|| known.state(F::rested(&known.states[state])))
    }

    /// The start of the next round, after one has ended so and left the sides in some rested states.
    #[inline]
    pub fn next_round(&mut self, carried: u32, end: u32, mut sides: [u32; 2]) -> State {
        let RoundEnd { fought, fighting, .. } = self.ends[end];
        for side in Side::BOTH.into_iter().filter(|&side| fought[side] != fighting[side]) {
            let (known, state) = (&mut self.sides[side], sides[side]);
            let ask = || known.state(F::keeping(&known.states[state], fighting[side]));
            sides[side] = *self.keys[side].kept.entry((state, fighting[side])).or_insert_with(ask);
        }
        let carried = *slot(slot(&mut self.carried_on, carried), end).get_or_insert_with(|| {
            let next = self.carried.number(self.fight.carry_on(&self.carried[carried], self.ends[end]));
            *slot(&mut self.fighting, next) = Some(fighting);
            next
        });
        State { carried, sides }
    }

    /// The end that stands for a fight which is left as a later round begins.
    pub fn stopped(&mut self, carried: u32) -> u32 {
        let fighting = self.fighting[carried as usize].unwrap_or_default();
        self.ends.number(RoundEnd { fought: fighting, standing: fighting, fighting, ..RoundEnd::default() })
    }
}
