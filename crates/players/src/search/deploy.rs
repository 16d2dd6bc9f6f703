//! Where each unit goes down: the place that the evaluation likes best, against what the enemy has put down so far.

use rankfile_kernel::{
    Side,
    board::{Mark, Step, UnitId},
    order::{Choice, Order},
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::{Formation, Inches, Point, Pose, Rect};

use super::{company, thinker::Thinker};
use crate::{
    evaluation::{Phase, Piece, Scene},
    habits::{ELBOW_ROOM, is_legal},
    manoeuvres::{SHORTEST, try_out},
};

/// The inches between the places that are tried.
const STEP: f64 = 4.0;
/// A unit that goes so far in a turn can start apart from the line, and still be in the fight.
const FAST: f64 = 15.0;

/// The middle of a zone's front edge.
fn front_of(zone: &Rect, game: &Game, side: Side) -> Pose {
    Pose { at: zone.centre, facing: game.facing(side) }.advanced(Inches(zone.half.y))
}

/// The position with each unit that is still to be placed standing in line. `first` is taken to have the first turn.
pub fn imagined<'a>(thinker: &Thinker<'a>, game: &Game, first: Side) -> Scene<'a> {
    let mut scene = thinker.evaluator.scene(game, Phase::Deployed(first));
    Side::BOTH.into_iter().for_each(|side| fill_the_line(&mut scene, game, side));
    scene
}

/// Sets down each of a side's units that is still to be placed, as near to the middle of the others as there is room.
fn fill_the_line(scene: &mut Scene, game: &Game, side: Side) {
    if game.board().step == Step::Deployment {
        let zone = game.zone(side);
        let line = front_of(&zone, game, side);
        let own = || scene.pieces.iter().enumerate().filter(move |own| own.1.side == side);
        let placed = || own().map(|own| own.1).filter(|piece| piece.is_on_table);
        let moment: f64 = placed().map(|piece| piece.stake() * line.locate(piece.outline.centre).x).sum();
        let middle = moment / placed().map(|piece| piece.stake()).sum::<f64>().max(1.0);
        let mut taken: Vec<Rect> = placed().map(|piece| piece.outline).collect();
        let is_to_come = |unit| !game.board()[unit].has(Mark::Reserve);
        let mut waiting: Vec<_> = own()
            .filter(|own| !own.1.is_on_table && is_to_come(own.1.unit))
            .map(|(index, piece)| (index, piece.shape, piece.stake()))
            .collect();
        waiting.sort_by(|a, b| b.2.total_cmp(&a.2));
        for (index, shape, _) in waiting {
            let back = if game.setup().outline(scene.pieces[index].unit).is_a_character { 7.0 } else { 0.0 };
            let aside =
                (0..zone.half.x as i32).flat_map(|step| [step, -step - 1]).map(|step| middle + 2.0 * f64::from(step));
            let mut places = aside.map(|x| shape.at(Pose { at: line.place(Point::new(x, -back)), ..line }));
            let has_room = |place: &Formation| {
                place.is_inside(&game.setup().table())
                    && taken.iter().all(|other| !other.overlaps(&place.outline().grown(1.0)))
            };
            if let Some(place) = places.find(has_room) {
                taken.push(place.outline());
                scene.place(index, place, 0.0);
            }
        }
    }
}

/// Beside each friend, and for one that `roams` along the whole front. Those who need not close with the enemy try
/// further back too. None stands nearer the front of its zone than `least_back`.
fn places(game: &Game, unit: UnitId, [roams, stands_back]: [bool; 2], least_back: f64) -> Vec<Formation> {
    let wanted = |order| matches!(order, Order::Deploy { unit: own, .. } if own == unit);
    let zone = |choice| if let Choice::Deploy { zone, free, .. } = choice { Some((zone, free)) } else { None };
    let Some((zone, free)) = game.legal_among(&wanted).into_iter().find_map(zone) else { return vec![] };
    let (board, side) = (game.board(), game.setup().side(unit));
    let (shape, line) = (board[unit].formation, front_of(&zone, game, side));
    let friends: Vec<Formation> =
        game.setup().ids_of(side).filter(|&own| board[own].is_on_table()).map(|own| board[own].formation).collect();
    let beside = |friend: &Formation| {
        let aside = (friend.width().0 + shape.width().0) / 2.0 + ELBOW_ROOM;
        [-aside, aside].map(|aside| line.locate(friend.pose.at).x + aside)
    };
    let steps = |length: f64, step: f64| (0..=(length / step) as u32).map(move |number| f64::from(number) * step);
    let step = STEP.max(zone.half.x / 4.0);
    let spread = if roams { 1.0 } else { 0.4 };
    let is_free =
        roams || board.step == Step::Scouts || !friends.iter().any(|friend| friend.distance_to_rect(&zone).0 == 0.0);
    let across: Vec<f64> = steps(2.0 * zone.half.x, step)
        .map(|x| 0.9 * spread * (x - zone.half.x))
        .filter(|_| is_free)
        .chain(friends.iter().flat_map(beside))
        .collect();
    let room = (2.0 * zone.half.y - shape.depth().0).max(0.0);
    let depths: Vec<f64> = match () {
        () if board.step == Step::Scouts => steps(room, 6.0).collect(),
        () if stands_back => vec![least_back.min(room), room.min(12.0) * 0.6],
        () => vec![least_back.min(room)],
    };
    let all = depths
        .iter()
        .flat_map(|&back| across.iter().map(move |&x| shape.at(Pose { at: line.place(Point::new(x, -back)), ..line })));
    let has_room = |place: &Formation| friends.iter().all(|friend| friend.keeps_from(place, Inches(ELBOW_ROOM - 0.1)));
    let places: Vec<Formation> =
        all.filter(has_room).filter(|place| game.allows(Order::Deploy { unit, pose: place.pose })).collect();
    if places.is_empty() { vec![shape.at(free)] } else { places }
}

/// How far behind the front of its zone a unit is safe from a fixed charge that only just crosses the table. One that can
/// make such a charge itself keeps to the front.
fn least_back(game: &Game, scene: &Scene, index: usize) -> f64 {
    let own = &scene.pieces[index];
    let gap = game.zone(own.side).distance_to(&game.zone(own.side.other())).0;
    let beyond = |piece: &Piece| {
        let traits = Some(&piece.profile.traits).filter(|traits| !traits.rolls_to_charge())?;
        Some(traits.longest_charge - gap + SHORTEST.0).filter(|inches| (0.0..STEP).contains(inches))
    };
    let enemies = scene.pieces.iter().filter(|piece| piece.side != own.side && beyond(own).is_none());
    enemies.filter_map(beyond).fold(0.0, f64::max)
}

/// `habit` is what the scripted player would do, which says whose turn it is.
pub fn choose(thinker: &Thinker, game: &Game, habit: Order) -> Order {
    let Some(unit) = habit.unit() else { return habit };
    let own = GameKind::of(game).warhammer();
    // A detachment or a team must stand by its parent.
    if own.as_ref().is_some_and(|game| game.setup().parent_of(unit).is_some()) {
        return habit;
    }
    let hosts = own.map(|game| company::hosts(&game, unit)).unwrap_or_default();
    let joinings = hosts.into_iter().map(|target| Order::Join { unit, target, file: None });
    let after = |order: Order| {
        let mut after = game.clone();
        try_out(&mut after, order, thinker.seed);
        (order, imagined(thinker, &after, thinker.side.other()).value(thinker.side))
    };
    let mut rated: Vec<(Order, f64)> = joinings.filter(|&order| is_legal(game, order)).map(after).collect();
    if rated.is_empty() {
        let mut start = thinker.evaluator.scene(game, Phase::Deployed(thinker.side.other()));
        fill_the_line(&mut start, game, thinker.side.other());
        let Some(index) = start.find(unit) else { return habit };
        let traits = &start.pieces[index].profile.traits;
        let stands_back = traits.range > 0.0 || game.setup().outline(unit).is_a_character;
        for place in places(
            game,
            unit,
            [traits.is_a_machine || traits.stride >= FAST, stands_back],
            least_back(game, &start, index),
        ) {
            let mut scene = start.clone();
            scene.place(index, place, 0.0);
            fill_the_line(&mut scene, game, thinker.side);
            rated.push((Order::Deploy { unit, pose: place.pose }, scene.value(thinker.side)));
        }
    }
    let mut dice = thinker.dice(0);
    let best = match dice.fraction() < 2.0 * thinker.effort.whim && !rated.is_empty() {
        true => rated.get(dice.below(rated.len())),
        false => rated.iter().max_by(|a, b| a.1.total_cmp(&b.1)),
    };
    best.map_or(habit, |best| best.0)
}
