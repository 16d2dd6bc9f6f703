//! The scripted player's habits in the shooting phase.

use rankfile_kernel::{
    board::{Figure, Status, UnitId},
    order::{Load, Order},
};
use rankfile_rules::WarhammerGame;
use rankfile_table::{Inches, Point, Track, in_front_arc};

use crate::{habits::enemies_near, odds_cache::OddsCache};

/// What is left of a volley at long range.
const LONG_RANGE: f64 = 0.65;
/// The furthest that a flame with no range of its own can burn.
const FLAME_REACH: f64 = 18.0;
/// What a unit with no points given is taken to be worth.
pub const USUAL_POINTS: f64 = 100.0;

/// How far a unit's own missile weapon carries, if it has one.
pub fn range_of(game: &WarhammerGame, unit: UnitId) -> Option<Inches> {
    let missile = &game.setup().unit(unit).armed(Load::Usual, false)?.missile;
    Some(Inches(if missile.range == 0 { 14 } else { missile.range }.into()))
}

/// The shots that look possible, from the one that should cost the enemy the most points. They may not be legal.
pub fn shots(game: &WarhammerGame, odds_cache: &OddsCache, unit: UnitId) -> impl Iterator<Item = Order> + use<> {
    let mut members = std::iter::once(unit).chain(game.board()[unit].guests.iter().copied());
    let armed = members.find(|&member| game.setup().unit(member).can_shoot(true));
    let mut shots = armed.map_or(vec![], |other| priced(game, odds_cache, unit, other));
    shots.sort_by(|a, b| b.0.total_cmp(&a.0));
    let plainly = |order| match order {
        Order::Shoot { unit, target, load, aim: Some(_), guess } => {
            Some(Order::Shoot { unit, target, load, aim: None, guess })
        }
        _ => None,
    };
    shots.into_iter().flat_map(move |(_, order)| [Some(order), plainly(order)]).flatten()
}

/// The best legal shot at each target, but for that of `habit`.
pub fn other_shots<'a>(
    game: &'a WarhammerGame<'a>,
    odds_cache: &OddsCache,
    unit: UnitId,
    habit: Order,
) -> impl Iterator<Item = Order> + use<'a> {
    let mut targets = vec![habit.target()];
    shots(game, odds_cache, unit).filter(move |order| {
        !targets.contains(&order.target()) && game.can_fire(*order) && targets.push_mut(order.target()).is_some()
    })
}

/// With the weapons of `own`, which is the unit or one of its guests.
fn priced(game: &WarhammerGame, odds_cache: &OddsCache, unit: UnitId, own: UnitId) -> Vec<(f64, Order)> {
    let setup = game.setup();
    let board = game.board();
    let regiment = setup.unit(own);
    let mut shots: Vec<(f64, Order)> = vec![];
    let from = &board[unit].formation;
    let longest = range_of(game, own).unwrap_or_default().max(Inches(FLAME_REACH));
    let could_be_seen = |target: UnitId| {
        let to = &board[target].formation;
        from.could_be_within(to, longest)
            && (regiment.troop().crewed && setup.rules().options().machine_pivot > 45
                || board[unit].garrison.is_some()
                || in_front_arc(from, to))
    };
    for target in enemies_near(game, unit, longest)
        .filter(|&target| board.status(target) == Status::Ready || board[target].is_fleeing())
        .filter(|&target| could_be_seen(target))
    {
        let distance = board[unit].formation.distance_to(&board[target].formation);
        let enemy = setup.unit(target);
        for load in [Load::Usual, Load::Grapeshot, Load::Breath] {
            let Some(missile) = regiment.armed(load, true).map(|armed| &armed.missile) else { continue };
            let range = f64::from(missile.range);
            if range > 0.0 && distance.0 > range || range == 0.0 && distance.0 > FLAME_REACH {
                continue;
            }
            if distance.0 + board[target].formation.span() < missile.least_range.into() {
                continue;
            }
            let skill = odds_cache.marksmanship(game, own, target, load);
            let strength = f64::from(board[own].models()) / f64::from(regiment.unit().models);
            let wounds = skill.wounds
                * strength
                * if !missile.is_a_machine() && distance.0 > range / 2.0 { LONG_RANGE } else { 1.0 };
            let points = enemy.unit().points.unwrap_or(USUAL_POINTS) / f64::from(enemy.wounds())
                * wounds.min(board[target].wounds.into());
            let aim = skill.aim.map(|aim| aim_at(game, unit, target, aim));
            shots.push((points, Order::Shoot { unit, target: Figure::whole(target), load, aim, guess: None }));
        }
    }
    shots
}

/// On the line through the target's middle, so many inches and so much of its depth beyond its near edge.
fn aim_at(game: &WarhammerGame, unit: UnitId, target: UnitId, (inches, share): (f64, f64)) -> Point {
    let from = game.board()[unit].formation.centre();
    let outline = game.board()[target].formation.outline();
    let track = Track::through(from, outline.centre);
    let near = track.meets(&outline).unwrap_or_default();
    track.point((near + inches + share * 2.0 * (from.distance(outline.centre) - near)).max(near.min(3.0)))
}
