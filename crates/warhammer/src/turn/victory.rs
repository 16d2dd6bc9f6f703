//! When a battle ends, and who has won it.

use crate::setup::Setup;
use rankfile_kernel::Problem;
use rankfile_kernel::{
    Side,
    board::{Board, Figure, Mark, RandomEnd, Status, Step, UnitId, Victory},
    fact::{Fact, Note, Purpose},
    field::Score,
    ruleset::{Options, Rule},
};
use rankfile_table::{Formation, TOLERANCE};

use crate::{
    field::{contact, units},
    movement::building,
    ruleset::Keyword,
    setup::{Referee, View},
    unit::Unit,
};

fn is_lost(view: View, unit: UnitId) -> bool {
    let host = view.board.host_of(unit);
    let is_excused = [Mark::Aloft, Mark::Away, Mark::Reserve].into_iter().any(|mark| view.board[host].has(mark));
    match view.board.status(host) {
        Status::Waiting => view.board.step == Step::Over && !is_excused && view.board.conceded.is_none(),
        Status::Fleeing => view.board.step == Step::Over && view.options().fleeing_units_are_lost,
        status => status == Status::Destroyed,
    }
}

/// The other half of a rider and his mount, where the two give up their points only together.
fn partner(view: View, unit: UnitId) -> Option<UnitId> {
    let rider = Figure::whole(UnitId(unit.0 + 1));
    let rider = || contact::mount_of(view, rider).map(|_| rider.unit);
    let partner = contact::mount_of(view, Figure::whole(unit)).or_else(rider)?;
    score_together([unit, partner].map(|unit| &**view.setup.unit(unit)), view.options()).then_some(partner)
}

/// Whether a rider and his mount give up their points only together.
pub(crate) fn score_together(pair: [&Unit; 2], options: &Options) -> bool {
    options.riders_score_with_mounts || pair.iter().any(|unit| unit.troop().vehicle)
}

/// What has become of a unit, as far as victory points go.
#[derive(Clone, Copy)]
pub(crate) struct Loss {
    pub is_gone: bool,
    /// So is any partner that it scores with.
    pub is_all_gone: bool,
    pub is_standard_taken: bool,
}

impl Loss {
    pub fn points(self, own: &Unit, options: &Options) -> f64 {
        self.by_cause(own, options).iter().sum()
    }

    /// For the unit itself, for its standard, and for being the general.
    fn by_cause(self, own: &Unit, options: &Options) -> [f64; 3] {
        let Self { is_gone, is_all_gone, is_standard_taken: is_taken } = self;
        let standard = match own.is(Keyword::BattleStandard) {
            true if is_taken || is_gone && !options.battle_standard_needs_combat => options.battle_standard_points,
            false if is_taken && !own.is(Keyword::CheapStandard) => options.standard_points,
            _ => 0,
        };
        let general = if own.is(Keyword::General) && is_gone { options.general_points } else { 0 };
        let points = own.unit().points.filter(|_| is_all_gone).unwrap_or(0.0);
        let each = f64::from(options.points_per_victory_point);
        [if each > 0.0 { (points / each).ceil() } else { points }, standard.into(), general.into()]
    }
}

/// The victory points that a unit has given to the enemy.
pub(crate) fn worth(view: View, unit: UnitId) -> f64 {
    worth_by_cause(view, unit).iter().sum()
}

pub(crate) fn worth_by_cause(view: View, unit: UnitId) -> [f64; 3] {
    let is_gone = is_lost(view, unit);
    let loss = Loss {
        is_gone,
        is_all_gone: is_gone && partner(view, unit).is_none_or(|partner| is_lost(view, partner)),
        is_standard_taken: view.board[unit].has(Mark::StandardLost) && !view.board[unit].has(Mark::Uncaptured),
    };
    loss.by_cause(view.setup.unit(unit), view.options())
}

#[doc(hidden)]
impl Setup {
    /// What one unit or character adds to its army's Fortitude.
    pub fn fortitude_of(&self, board: &Board, unit: UnitId) -> u16 {
        let Victory::Fortitude { standard, general, .. } = self.mission.victory else { return 0 };
        let combined = units::combined_unit(View { setup: self, board }, unit);
        let has_a_standard = combined.command.standard || combined.troops.has_battle_standard;
        u16::from(standard) * u16::from(has_a_standard)
            + u16::from(general) * u16::from(combined.regiment().is(Keyword::General))
    }

    /// An army's Fortitude and its breaking point, in a battle that counts them.
    pub fn fortitude(&self, board: &Board, side: Side) -> Option<[u16; 2]> {
        let Victory::Fortitude { points, .. } = self.mission.victory else { return None };
        let living = self.ids_of(side).filter(|&unit| board[unit].wounds > 0);
        let fortitude = living.map(|unit| self.fortitude_of(board, unit)).fold(0, u16::saturating_add);
        let size: f64 = self.ids_of(side).filter_map(|unit| self.figures(unit).points).sum();
        Some([fortitude, (size / f64::from(points.get())).ceil() as u16])
    }

    /// The ground of the building that a battle is for, if it is for one.
    pub fn objective(&self, board: &Board) -> Option<Formation> {
        let view = View { setup: self, board };
        let building = building::first_building(view).filter(|_| self.mission.victory == Victory::Building)?;
        Some(building::ground_of(view, building))
    }

    /// The most that a unit or a character can give the enemy.
    pub fn points_at_stake(&self, unit: UnitId) -> f64 {
        let own = self.unit(unit);
        let is_standard_taken = own.unit().command.standard || own.is(Keyword::BattleStandard);
        Loss { is_gone: true, is_all_gone: true, is_standard_taken }.points(own, &self.rules.options)
    }
}

/// An army's Fortitude and its breaking point, if it is down to that.
fn broken_at(view: View, side: Side) -> Option<[u16; 2]> {
    view.setup.fortitude(view.board, side).filter(|[fortitude, breaking_point]| fortitude <= breaking_point)
}

/// Refuses an army that would break before it had moved.
pub(crate) fn check_the_fortitude(setup: &Setup) -> Result<(), Problem> {
    let board = setup.empty_board();
    for side in Side::BOTH {
        if let Some([fortitude, breaking_point]) = broken_at(View { setup, board: &board }, side) {
            let name = setup.army_name(side);
            let why = format!(
                "{name} would break at once: its Fortitude is {fortitude}, and its breaking point {breaking_point}"
            );
            return Err(Problem::new(why).with_help("give it a general, and more standards"));
        }
    }
    Ok(())
}

fn holder_of_the_building(view: View) -> Option<Side> {
    let ground = view.setup.objective(view.board)?;
    let distance = |unit: UnitId| {
        if view.formation(unit).overlaps(&ground) { -1.0 } else { view.formation(unit).distance_to(&ground).0 }
    };
    let nearest = Side::BOTH.map(|side| {
        view.of_side(side).filter(|&unit| !view.board[unit].is_fleeing()).map(distance).fold(f64::MAX, f64::min)
    });
    Side::BOTH.into_iter().find(|&side| nearest[side] + TOLERANCE < nearest[side.other()])
}

pub(crate) fn score(view: View) -> Score {
    let points = Side::BOTH.map(|side| {
        let underdogs = view.setup.ids_of(side).filter(|&unit| view.board[unit].has(Mark::Underdog)).count();
        let bonus = underdogs as f64 * f64::from(view.options().underdog_points);
        view.setup.ids_of(side.other()).map(|unit| worth(view, unit)).fold(bonus, |sum, points| sum + points)
    });
    let score = view.score_of(points);
    let is_broken = Side::BOTH.map(|side| broken_at(view, side).is_some());
    let unbroken = Side::BOTH.into_iter().find(|&side| is_broken[side.other()] && !is_broken[side]);
    Score { winner: unbroken.or_else(|| holder_of_the_building(view)).or(score.winner), ..score }
}

/// Returns false unless an army has just been brought down to its breaking point.
pub(crate) fn end_if_an_army_breaks(referee: &mut Referee) -> bool {
    let broken = Side::BOTH.map(|side| broken_at(referee.view(), side));
    if referee.board.step == Step::Over || broken == [None; 2] {
        return false;
    }
    for side in Side::BOTH {
        if let Some([fortitude, breaking_point]) = broken[side] {
            referee.note(Rule::Mission, Note::ArmyBreaks { side, fortitude, breaking_point }, []);
        }
    }
    referee.end_game();
    true
}

/// Rolls for it, where the scenario says to.
pub(crate) fn is_the_last_turn(referee: &mut Referee) -> bool {
    let Board { turn, side, first, .. } = *referee.board;
    let is_a_whole_turn = side != first;
    if is_a_whole_turn && turn >= referee.setup.last_turn(referee.board)
        || Side::BOTH.into_iter().any(|side| referee.view().is_wiped_out(side))
    {
        return true;
    }
    let Some(RandomEnd { total, .. }) =
        referee.setup.mission.random_end.filter(|end| is_a_whole_turn && turn >= end.from)
    else {
        return false;
    };
    let face = referee.log.cup.d6();
    let needs = total.saturating_sub(turn);
    let fact = Fact::Rolled {
        by: None,
        side: None,
        needs: Some(needs.into()),
        purpose: Purpose::RandomEnd { ends: face >= needs },
    };
    referee.record(referee.id(Rule::Mission), fact, vec![face], []);
    face >= needs
}

pub(crate) fn end_the_battle(referee: &mut Referee) {
    if let Some(side) = holder_of_the_building(referee.view()) {
        referee.note(Rule::Mission, Note::HoldsBuilding { side }, []);
    }
    referee.end_game();
}
