//! What the army as a whole means to do in a turn.

use rankfile_kernel::{
    Side,
    board::{Mark, Status},
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Formation, Inches};

use crate::evaluation::{Piece, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posture {
    Press,
    Hold,
    Avoid,
}

/// Where a unit is expected to end its move, and the share of its fire that it then has.
pub type Sketch = Vec<(rankfile_kernel::board::UnitId, Formation, f64)>;

pub fn is_free(game: &Game, piece: &Piece) -> bool {
    piece.is_on_table
        && piece.status == Status::Ready
        && !piece.is_indoors
        && !game.board()[piece.unit].has(Mark::Charged)
}

impl Posture {
    pub const ALL: [Self; 3] = [Self::Press, Self::Hold, Self::Avoid];

    /// That of moves which bring units so many inches nearer the enemy.
    pub fn of_closing(inches: f64) -> Self {
        match inches {
            1.5.. => Self::Press,
            ..-1.0 => Self::Avoid,
            _ => Self::Hold,
        }
    }

    /// A rough move for every unit, with no look at what is in the way.
    pub fn sketch(self, game: &Game, scene: &Scene, side: Side) -> Sketch {
        let of = |(index, own): (usize, &Piece)| {
            let traits = &own.profile.traits;
            let (nearest, distance) = scene.nearest_enemy(index)?;
            let way = (scene.pieces[nearest].outline.centre - own.outline.centre).normalize_or_zero();
            let mut links = scene.links.iter().filter(|link| link.pieces[side] == index);
            let has_a_shot = links.any(|link| link.threats[side].shots(own)[0] > 0.0);
            let shape = match self {
                _ if traits.is_a_machine => return None,
                Self::Hold => return None,
                Self::Press if has_a_shot && !own.profile.is_skirmishing => return None,
                Self::Press => {
                    let inches = (distance - 0.6 * traits.longest_charge).clamp(0.0, traits.stride * 1.1);
                    let turn = own.shape.pose.facing.turn_to(Degrees::along(way));
                    let facing = own.shape.pose.facing + turn * if turn.abs() > Degrees(30.0) { 1.0 } else { 0.3 };
                    own.shape.reformed(facing, own.shape.files).advanced(Inches(inches))
                }
                Self::Avoid => {
                    let inches = traits.stride * if own.profile.is_skirmishing || traits.flies { 0.8 } else { 0.3 };
                    own.shape.at(own.shape.pose.shifted(-way * inches))
                }
            };
            shape.is_inside(&game.setup().table()).then_some((own.unit, shape, own.fire * traits.fire_on_the_move))
        };
        scene
            .pieces
            .iter()
            .enumerate()
            .filter(|own| own.1.side == side && is_free(game, own.1))
            .filter_map(of)
            .collect()
    }
}

/// Moves the units of a scene to where a sketch has them.
pub fn pencil_in(scene: &mut Scene, sketch: &Sketch) {
    for &(unit, shape, fire) in sketch {
        scene.find(unit).inspect(|&index| scene.place(index, shape, fire));
    }
}
