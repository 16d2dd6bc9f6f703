//! A game is a value, and play is a log. The terminal, the players and outside programs all come in by [`Game`].

mod replay;
mod script;

use crate::field::{CastingTerms, Forecast};
use crate::ruleset::{Hook, Kind};
use crate::{board::Casting, field::Referee};
use std::sync::Arc;

use rankfile_dice::{Cup, NotAFace};
use rankfile_table::{Degrees, Inches, Rect};

use crate::{
    board::{Board, Change, Question, Step, UnitId},
    event::{Event, Log},
    fact::{Fact, WonBy},
    field::{Edition, Score, View, Wants, zone},
    order::{Choice, Order, Pending},
    ruleset::{Refusal, Rule, SpellId},
    side::Side,
};

pub use self::replay::Entry;

/// A game in progress. It is cheap to clone, and does no I/O.
#[derive(Debug)]
pub struct Game<S> {
    setup: Arc<S>,
    board: Board,
    cup: Cup,
}

impl<S> Clone for Game<S> {
    fn clone(&self) -> Self {
        Self { setup: self.setup.clone(), board: self.board.clone(), cup: self.cup.clone() }
    }
}

/// A setup of any game.
pub trait AnySetup {
    fn edition(&self) -> &dyn Edition;
}

impl<S: AnySetup> Game<S> {
    fn edition(&self) -> &dyn Edition {
        self.setup.edition()
    }

    /// The game at its first decision, and what happened on the way there.
    pub fn start(setup: Arc<S>, cup: Cup) -> (Self, Vec<Event>) {
        let (game, mut events) = Self::open(setup, Log::new(cup));
        game.edition().with_narrator(|narrator| narrator.narrate(&mut events));
        (game, events)
    }

    /// As [`Self::start`], and quicker, for when nobody will read what happened.
    #[doc(hidden)]
    pub fn start_untold(setup: Arc<S>, cup: Cup) -> Self {
        Self::open(setup, Log { is_narrated: false, ..Log::new(cup) }).0
    }

    fn open(setup: Arc<S>, mut log: Log) -> (Self, Vec<Event>) {
        let mut board = setup.edition().empty_board();
        setup.edition().open(&mut board, &mut log);
        (Self { setup, board, cup: log.cup }, log.events)
    }

    /// The same game with its board changed, by no rule. Any losses are taken to be from an earlier phase.
    #[doc(hidden)]
    pub fn changed(&self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut board = self.board.with(changes);
        board.forget_this_phases_losses();
        Self { setup: self.setup.clone(), board, cup: self.cup.clone() }
    }

    pub fn setup(&self) -> &Arc<S> {
        &self.setup
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn pending(&self) -> Pending {
        match (self.board.questions.first(), self.board.step) {
            (Some(&question), _) => Pending::Answer { side: self.edition().side(question.unit()), question },
            (None, Step::Over) => Pending::Over,
            (None, step) => Pending::Orders { side: self.board.side, step },
        }
    }

    /// A question as a player would be asked it.
    pub fn prompt(&self, question: Question) -> String {
        let spell = self.board.winds.casting.map_or("", |casting| &self.edition().spell(casting.spell).name);
        self.edition().with_narrator(|narrator| narrator.prompt(&self.board, question, spell))
    }

    /// The discrete choices, and the bounds of the continuous ones. The plainest comes first.
    pub fn legal(&self) -> Vec<Choice> {
        self.legal_among(&|_| true)
    }

    /// As [`Self::legal`], but it spares the measuring of deployments, charges, moves, shots and aims that are not
    /// wanted.
    pub fn legal_among(&self, wants: Wants) -> Vec<Choice> {
        self.setup.edition().legal(&self.board, None, wants)
    }

    /// The same, but it may also leave out the charges, moves and shots of every other unit.
    pub fn legal_for(&self, unit: UnitId, wants: Wants) -> Vec<Choice> {
        self.setup.edition().legal(&self.board, Some(unit).filter(|&unit| self.edition().has(unit)), wants)
    }

    /// Carries out an order. A refusal leaves the game as it was.
    pub fn apply(&mut self, order: Order) -> Result<Vec<Event>, Refusal> {
        self.carry_out(order, true)
    }

    /// As [`Self::apply`], and quicker, for when nobody will read what happened.
    pub fn apply_untold(&mut self, order: Order) -> Result<(), Refusal> {
        self.carry_out(order, false).map(drop)
    }

    fn carry_out(&mut self, order: Order, is_narrated: bool) -> Result<Vec<Event>, Refusal> {
        let worded = |game: &Self, refusal| if is_narrated { game.edition().in_agreement(refusal) } else { refusal };
        self.check_it_is_due(order).map_err(|refusal| worded(self, refusal))?;
        let mut log = Log { is_narrated, ..Log::new(self.cup.clone()) };
        self.setup.edition().obey(&mut self.board, &mut log, order).map_err(|refusal| worded(self, refusal))?;
        self.setup.edition().run_on(&mut self.board, &mut log);
        self.cup = log.cup;
        if is_narrated {
            self.edition().with_narrator(|narrator| narrator.narrate(&mut log.events));
        }
        Ok(log.events)
    }

    /// Swaps the dice to come for those of another seed. A player tries its ideas on a copy that has been so treated.
    pub fn reseed(&mut self, seed: u64) {
        self.cup = Cup::new(seed);
    }

    /// The next dice are these, which a player threw. Ask [`Self::check_the_dice`] once they are used.
    pub fn throw(&mut self, faces: &[u8]) {
        self.cup.throw(faces);
    }

    /// Whether an order would be carried out. It tells nothing of the dice to come.
    pub fn allows(&self, order: Order) -> bool {
        let mut board = self.board.clone();
        let mut log = Log { is_narrated: false, ..Log::new(self.cup.clone()) };
        self.check_it_is_due(order).is_ok() && self.setup.edition().obey(&mut board, &mut log, order).is_ok()
    }

    /// Fails if a die that a player gave was too high for the kind of die that it stood for.
    pub fn check_the_dice(&self) -> Result<(), NotAFace> {
        self.cup.check()
    }

    fn view(&self) -> View<'_, dyn Edition + '_> {
        View { setup: self.edition(), board: &self.board }
    }

    /// What is left of a wizard's level.
    pub fn level(&self, unit: UnitId) -> Option<u8> {
        self.view().level(unit)
    }

    /// What a spell or an ability should do to the table as it stands, on average.
    pub fn forecast(&self, caster: UnitId, spell: SpellId, target: UnitId) -> Forecast {
        self.view().forecast(caster, spell, target)
    }

    /// The board once a spell has worked, with no roll to cast it and no check that it could be cast.
    pub fn after_a_spell(&self, caster: UnitId, spell: SpellId, target: UnitId, cup: Cup) -> Board {
        let (mut board, mut log) = (self.board.clone(), Log { is_narrated: false, ..Log::new(cup) });
        let casting = Casting { caster, spell, target, strength: 0, miscast: false, dice: 0, answer: None };
        Referee { setup: self.edition(), board: &mut board, log: &mut log }.work(casting);
        board
    }

    /// The orders that would answer the open question by using an ability.
    pub fn uses(&self) -> Vec<Order> {
        self.board.questions.first().map_or(vec![], |&question| self.view().uses(question))
    }

    /// The spells that a wizard has now, without his bound ones.
    pub fn spells_left(&self, unit: UnitId) -> Vec<SpellId> {
        self.view().spells_left(unit)
    }

    /// What a wizard's abilities do to his roll to cast a spell.
    pub fn casting_terms(&self, caster: UnitId, spell: SpellId, target: UnitId) -> CastingTerms {
        self.view().casting_terms(caster, spell, target)
    }

    /// At the pace that it has taken so far in this turn.
    pub fn movement_left(&self, unit: UnitId) -> Inches {
        self.edition().movement_left(&self.board, unit)
    }

    /// Where a side deploys.
    pub fn zone(&self, side: Side) -> Rect {
        zone(self.edition(), side)
    }

    /// The way that a side faces when it deploys.
    pub fn facing(&self, side: Side) -> Degrees {
        crate::field::zone_facing(self.edition(), side)
    }

    /// The victory points that one unit has given to the enemy so far.
    #[doc(hidden)]
    pub fn points_lost(&self, unit: UnitId) -> f64 {
        self.edition().points_lost(&self.board, unit)
    }

    pub fn score(&self) -> Score {
        let score = self.setup.edition().score(&self.board);
        Score { winner: self.board.conceded.map(Side::other).or(score.winner), ..score }
    }

    /// Ends the game as a loss for one side, whoever is to decide.
    ///
    /// # Errors
    ///
    /// If the game is already over.
    pub fn concede(&mut self, side: Side) -> Result<Entry, Refusal> {
        if self.pending() == Pending::Over {
            return Err(self.edition().rules.refusal(Rule::Turn, "The game is over.".into()));
        }
        let over = Change::Stepped { turn: self.board.turn, side: self.board.side, step: Step::Over };
        let unasked = self.board.questions.iter().map(|&question| Change::Answered(question));
        let changes: Vec<Change> = unasked.chain([Change::Conceded { side }, over]).collect();
        let Score { points, winner } = self.changed(changes.clone()).score();
        let mut log = Log::new(self.cup.clone());
        let mut referee = Referee { setup: self.setup.edition(), board: &mut self.board, log: &mut log };
        referee.note(Rule::Victory, Fact::Ended { points, winner, by: WonBy::Concession }, changes);
        self.edition().with_narrator(|narrator| narrator.narrate(&mut log.events));
        Ok(Entry::opening(log.events))
    }

    /// Whether an order speaks to a question, legally or not.
    fn answers(&self, order: Order, question: Question) -> bool {
        let is_its_to_give = |unit: UnitId| match order.is_for_a_fight() {
            _ if matches!(
                question,
                Question::Opportunity { .. } | Question::Magic { .. } | Question::Dispel { .. } | Question::Use { .. }
            ) =>
            {
                self.edition().has(unit) && self.edition().side(unit) == self.edition().side(question.unit())
            }
            true => {
                self.edition().has(unit)
                    && self.edition().side(unit) == self.edition().side(question.unit())
                    && self.board.combat_of(unit).contains(&question.unit())
            }
            false => unit == question.unit(),
        };
        // An ability answers only the moment that it is for, and a spell none of those.
        let kind = order
            .spell()
            .filter(|&spell| self.edition().has_spell(spell))
            .map(|spell| self.edition().spell(spell).kind);
        let is_his_own = |unit| unit == question.unit() || is_its_to_give(unit);
        let is_its_moment = match (question, kind) {
            (_, None) => true,
            (Question::Use { at, .. }, Some(Kind::Use(own))) => {
                own == at || (at, own) == (Hook::StartOfTurn, Hook::StartOfAnyTurn)
            }
            (Question::Dispel { .. }, Some(kind)) => {
                matches!(kind, Kind::Use(Hook::EnemySpell | Hook::AfterEnemySpell))
            }
            (Question::Magic { .. }, Some(Kind::Use(own))) => own == Hook::Magic,
            (Question::Use { .. }, Some(_)) | (_, Some(Kind::Use(_))) => false,
            _ => true,
        };
        is_its_moment && order.suits(question) && order.unit().is_none_or(is_his_own)
    }

    fn check_it_is_due(&self, order: Order) -> Result<(), Refusal> {
        let refuse = |rule, why: String| Err(Refusal { rule: self.edition().rules.id(rule), why });
        if order.unit().into_iter().chain(order.target()).any(|unit| !self.edition().has(unit)) {
            return refuse(Rule::Turn, "There is no such unit in this game.".into());
        }
        if order.spell().is_some_and(|spell| !self.edition().has_spell(spell)) {
            return refuse(Rule::Casting, "There is no such spell in this game.".into());
        }
        match self.pending() {
            Pending::Over => refuse(Rule::Turn, "The game is over.".into()),
            Pending::Orders { .. } if order.is_magic() => self.view().refuse_untimely_magic(order),
            Pending::Answer { question, .. } if self.answers(order, question) => Ok(()),
            Pending::Answer { question, .. } => {
                refuse(Rule::Turn, format!("{} must decide what to do first.", self.edition().name(question.unit())))
            }
            Pending::Orders { .. } => self.setup.edition().check_it_is_due(&self.board, order),
        }
    }
}
