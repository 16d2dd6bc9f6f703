//! Remaining moves: advancing, wheeling, marching and reforming.

use rankfile_table::{Degrees, Formation, Hand, Inches, Motion, Obstacle, TOLERANCE};

use super::{Referee, View};
use crate::{
    game::{Change, Choice, Mark, Refusal, Status, UnitId, Way},
    ruleset::Rule,
    warhammer::{MOST_FILES, Quality},
};

/// What an inch costs in each direction.
fn rate(way: Way) -> f64 {
    if way == Way::Forward { 1.0 } else { 2.0 }
}

fn slide(formation: &Formation, way: Way, inches: Inches) -> Motion {
    Motion::Slide((formation.pose.facing + way.bearing()).direction() * inches.0)
}

impl View<'_> {
    fn check_it_may_move(self, unit: UnitId) -> Result<(), Refusal> {
        self.check_it_is_free(unit, Rule::Move)?;
        let (piece, name) = (&self.board[unit], self.name(unit));
        if piece.has(Mark::Rallied) {
            self.refuse(Rule::Rally, format!("{name} rallied this turn, and may only reform."))
        } else if piece.has(Mark::Reformed) && !piece.has(Mark::SwiftlyReformed) {
            self.refuse(Rule::Reform, format!("{name} reformed, which took their whole move."))
        } else {
            Ok(())
        }
    }

    fn check_it_may_march(self, unit: UnitId) -> Result<(), Refusal> {
        self.check_it_may_move(unit)?;
        let (piece, name) = (&self.board[unit], self.name(unit));
        self.check_it_lacks(unit, Quality::CannotMarch, "cannot march")?;
        let bars = [
            (Mark::Reformed, Rule::SwiftReform, "reformed"),
            (Mark::Sidestepped, Rule::Sideways, "moved sideways or back"),
            (Mark::FailedToMarch, Rule::MarchTest, "failed their test"),
        ];
        match bars.into_iter().find(|bar| piece.has(bar.0)) {
            Some((_, rule, what)) => self.refuse(rule, format!("{name} {what} this turn, and cannot march.")),
            None => Ok(()),
        }
    }

    fn check_it_may_step(self, unit: UnitId, way: Way) -> Result<(), Refusal> {
        self.check_it_may_move(unit)?;
        if matches!(way, Way::Left | Way::Right) {
            self.check_it_lacks(unit, Quality::CannotSidestep, "cannot move sideways")?;
        }
        if way != Way::Forward && self.board[unit].has(Mark::Marching) {
            return self
                .refuse(Rule::March, format!("{} are marching, and may only advance and wheel.", self.name(unit)));
        }
        Ok(())
    }

    fn check_it_may_reform(self, unit: UnitId, swift: bool) -> Result<(), Refusal> {
        self.check_it_is_free(unit, Rule::Reform)?;
        let (piece, name) = (&self.board[unit], self.name(unit));
        if piece.has(Mark::Moved) {
            self.refuse(Rule::Reform, format!("{name} have already moved this turn."))
        } else if swift && !self.command(unit).musician {
            self.refuse(Rule::SwiftReform, format!("{name} have no musician."))
        } else if swift {
            self.check_it_may_move(unit)
        } else {
            Ok(())
        }
    }

    fn movement_left(self, unit: UnitId, marching: bool) -> Inches {
        let piece = &self.board[unit];
        let is_marching = marching || piece.has(Mark::Marching);
        (self.regiment(unit).movement() * if is_marching { 2.0 } else { 1.0 } - piece.spent).max(Inches::ZERO)
    }

    fn check_cost(self, unit: UnitId, cost: Inches, marching: bool, rule: Rule) -> Result<(), Refusal> {
        let left = self.movement_left(unit, marching);
        if cost >= Inches::ZERO && cost.is_within(left) {
            return Ok(());
        }
        self.refuse(rule, format!("That takes {cost} of movement, and {} have {left} left.", self.name(unit)))
    }

    /// Names whatever would stop a motion first. `how_far` tells a share of the motion in the player's terms.
    fn check_path(self, unit: UnitId, motion: Motion, how_far: impl Fn(f64) -> String) -> Result<(), Refusal> {
        let (mover, name) = (self.formation(unit), self.name(unit));
        let units = self.others(unit).flat_map(|other| {
            Obstacle::of(self.formation(other), self.spacing()).map(move |obstacle| (Some(other), obstacle))
        });
        let edges = Obstacle::around(&self.setup.table()).map(|obstacle| (None, obstacle));
        let stops =
            units.chain(edges).filter_map(|(other, obstacle)| Some((other, motion.stopped_by(mover, &obstacle)?)));
        match stops.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((Some(other), share)) => self.refuse(
                Rule::Spacing,
                format!(
                    "{name} would come within {} of {} after {}.",
                    self.spacing(),
                    self.name(other),
                    how_far(share)
                ),
            ),
            Some((None, share)) => {
                self.refuse(Rule::TableEdge, format!("{name} would leave the table after {}.", how_far(share)))
            }
            None => Ok(()),
        }
    }

    /// Whether a unit has room to stand in a new shape. It may stay as near to another as it already is.
    pub fn check_room(self, unit: UnitId, shape: &Formation, rule: Rule) -> Result<(), Refusal> {
        let (old, name) = (self.formation(unit), self.name(unit));
        if !shape.is_inside(&self.setup.table()) {
            return self.refuse(Rule::TableEdge, format!("{name} would not be wholly on the table."));
        }
        let is_too_near = |&other: &UnitId| {
            let other = self.formation(other);
            shape.overlaps(other) || !self.spacing().min(old.distance_to(other)).is_within(shape.distance_to(other))
        };
        if let Some(other) = self.others(unit).find(is_too_near) {
            return self
                .refuse(Rule::Spacing, format!("{name} would be within {} of {}.", self.spacing(), self.name(other)));
        }
        let limit = self.regiment(unit).movement() * 2.0;
        if shape
            .blocks()
            .iter()
            .flat_map(|block| block.corners())
            .any(|corner| !old.outline().distance_to_point(corner).is_within(limit))
        {
            return self.refuse(rule, format!("Some of {name} would have to move more than {limit}."));
        }
        Ok(())
    }

    fn began_near_an_enemy(self, unit: UnitId) -> bool {
        let (piece, range) = (&self.board[unit], Inches(self.options().march_test_range.into()));
        let is_near = |enemy: UnitId| !self.board[enemy].is_fleeing() && self.distance(unit, enemy).is_within(range);
        if piece.has(Mark::Moved) { piece.has(Mark::NearEnemy) } else { self.enemies(unit).any(is_near) }
    }

    pub fn moves(self) -> Vec<Choice> {
        let mut choices = vec![];
        for unit in self.of_side(self.board.side) {
            let reforms = [false, true].into_iter().filter(|&swift| self.check_it_may_reform(unit, swift).is_ok());
            choices.extend(reforms.map(|swift| Choice::Reform { unit, swift }));
            if self.check_it_may_move(unit).is_err() {
                continue;
            }
            let (mover, obstacles, left) =
                (self.formation(unit), self.in_the_way(unit), self.movement_left(unit, false));
            let furthest = |way, most: Inches| {
                Some(most * slide(mover, way, most).free_share(mover, &obstacles)).filter(|most| most.0 > TOLERANCE)
            };
            for way in Way::ALL.into_iter().filter(|&way| self.check_it_may_step(unit, way).is_ok()) {
                choices.extend(furthest(way, left * rate(way).recip()).map(|most| Choice::Move { unit, way, most }));
            }
            if self.check_it_may_march(unit).is_ok() {
                choices.extend(
                    furthest(Way::Forward, self.movement_left(unit, true)).map(|most| Choice::March { unit, most }),
                );
            }
            for hand in Hand::BOTH {
                let widest = mover.wheel_for(left).min(Degrees(360.0));
                let most = widest * Motion::wheel(mover, widest * hand.sign()).free_share(mover, &obstacles);
                choices.extend((mover.wheel_distance(most).0 > TOLERANCE).then_some(Choice::Wheel {
                    unit,
                    hand,
                    most,
                }));
            }
        }
        choices
    }
}

impl Referee<'_> {
    fn make_move(&mut self, unit: UnitId, rule: Rule, text: String, end: &Formation, cost: Inches, mark: Option<Mark>) {
        let near = self.view().began_near_an_enemy(unit).then_some(Mark::NearEnemy);
        let marks = [Some(Mark::Moved), near, mark].into_iter().flatten().filter(|&mark| !self.board[unit].has(mark));
        let changes: Vec<Change> = marks.map(|mark| Change::Marked { unit, mark }).collect();
        self.note(
            rule,
            text,
            [Change::placed(unit, end), Change::Spent { unit, inches: self.board[unit].spent + cost }],
        );
        self.also(changes);
    }

    pub fn walk(&mut self, unit: UnitId, way: Way, inches: Inches) -> Result<(), Refusal> {
        let (view, cost) = (self.view(), inches * rate(way));
        let (rule, mark) =
            if way == Way::Forward { (Rule::Move, None) } else { (Rule::Sideways, Some(Mark::Sidestepped)) };
        let motion = slide(view.formation(unit), way, inches);
        view.check_it_may_step(unit, way)?;
        view.check_cost(unit, cost, false, rule)?;
        view.check_path(unit, motion, |share| (inches * share).to_string())?;
        let end = motion.carry(view.formation(unit), 1.0);
        self.make_move(unit, rule, format!("{} move {inches} {}.", self.name(unit), way.name()), &end, cost, mark);
        Ok(())
    }

    pub fn march(&mut self, unit: UnitId, inches: Inches) -> Result<(), Refusal> {
        let (view, name) = (self.view(), self.name(unit));
        let start = *view.formation(unit);
        view.check_it_may_march(unit)?;
        view.check_cost(unit, inches, true, Rule::March)?;
        view.check_path(unit, Motion::forward(&start, inches), |share| (inches * share).to_string())?;
        let must_test = !self.board[unit].has(Mark::Marching) && view.began_near_an_enemy(unit);
        let (test, walk) = (view.discipline_test(unit), inches.min(view.movement_left(unit, false)));
        if must_test && !self.test(test, self.id(Rule::MarchTest), unit, "to march near the enemy") {
            let text = format!("{name} cannot march, and move {walk} forward.");
            self.make_move(unit, Rule::MarchTest, text, &start.advanced(walk), walk, Some(Mark::FailedToMarch));
        } else {
            let text = if inches == Inches::ZERO {
                format!("{name} begin to march.")
            } else {
                format!("{name} march {inches}.")
            };
            self.make_move(unit, Rule::March, text, &start.advanced(inches), inches, Some(Mark::Marching));
        }
        Ok(())
    }

    pub fn wheel(&mut self, unit: UnitId, hand: Hand, degrees: Degrees) -> Result<(), Refusal> {
        let view = self.view();
        let (start, turn) = (view.formation(unit), degrees * hand.sign());
        let cost = start.wheel_distance(turn);
        view.check_it_may_move(unit)?;
        if !(0.0..=360.0).contains(&degrees.0) {
            return view.refuse(Rule::Wheel, "A wheel runs from 0 to 360 degrees.".into());
        }
        view.check_cost(unit, cost, false, Rule::Wheel)?;
        view.check_path(unit, Motion::wheel(start, turn), |share| (degrees * share).to_string())?;
        let end = start.wheeled(turn);
        self.make_move(
            unit,
            Rule::Wheel,
            format!("{} wheel {degrees} {hand}, which takes {cost}.", self.name(unit)),
            &end,
            cost,
            None,
        );
        Ok(())
    }

    pub fn reform(
        &mut self,
        unit: UnitId,
        facing: Option<Degrees>,
        wide: Option<u16>,
        swift: bool,
    ) -> Result<(), Refusal> {
        let (view, name) = (self.view(), self.name(unit));
        let old = view.formation(unit);
        let (facing, wide, widest) =
            (facing.unwrap_or(old.pose.facing), wide.unwrap_or(old.front_rank()), old.models.min(MOST_FILES));
        view.check_it_may_reform(unit, swift)?;
        if !(1..=widest).contains(&wide) || !facing.0.is_finite() {
            return view.refuse(Rule::Reform, format!("{name} can stand from 1 to {widest} wide, at any facing."));
        }
        let end = old.reformed(facing, wide);
        view.check_room(unit, &end, Rule::Reform)?;
        let test = view.discipline_test(unit);
        let is_swift = swift && self.test(test, self.id(Rule::SwiftReform), unit, "to reform swiftly");
        let text = format!(
            "{name} reform {wide} wide, facing {}{}.",
            end.pose.facing,
            if is_swift { ", and may still move" } else { "" }
        );
        self.make_move(unit, Rule::Reform, text, &end, Inches::ZERO, Some(Mark::Reformed));
        self.also(is_swift.then_some(Change::Marked { unit, mark: Mark::SwiftlyReformed }));
        Ok(())
    }

    pub fn test_stupidity(&mut self) {
        for unit in self.setup.ids_of(self.board.side) {
            let view = self.view();
            let source = view.kit(unit).source_of(Quality::Stupid).filter(|_| self.board.status(unit) == Status::Ready);
            let Some(rule) = source.map(|source| source.rule.clone()) else { continue };
            if !self.test(view.leadership_test(unit), rule.clone(), unit, "for stupidity") {
                let (roll, start) = (self.log.cup.d6(), self.board[unit].formation);
                let end =
                    Motion::forward(&start, Inches(roll.into())).as_far_as_free(&start, &self.view().in_the_way(unit));
                let text =
                    format!("{} stumble {} forward.", self.name(unit), Inches(end.pose.at.distance(start.pose.at)));
                self.record(
                    rule,
                    text,
                    vec![roll],
                    [Change::placed(unit, &end), Change::Marked { unit, mark: Mark::Stumbled }],
                );
            }
        }
    }
}
