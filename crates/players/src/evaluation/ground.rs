//! The terrain, as far as an evaluation looks at it.

use rankfile_kernel::ruleset::TroopType;
use rankfile_rules::Game;
use rankfile_table::{Area, Formation, Point, Rect};

/// What a unit stands on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    pub is_high: bool,
    pub is_covered: bool,
    pub is_rough: bool,
}

pub struct Ground {
    pub table: Rect,
    pieces: Vec<(Area, Footing)>,
    /// What cannot be seen past, and whether it cannot be crossed either.
    pub screens: Vec<(Rect, bool)>,
    /// The building that the battle is for.
    pub objective: Option<Rect>,
}

impl Ground {
    pub fn of(game: &Game) -> Self {
        let setup = game.setup();
        let known = game
            .board()
            .terrain(setup.scenario())
            .filter_map(|(_, piece)| Some((piece, setup.rules().terrain(piece.kind)?)));
        let (mut pieces, mut screens) = (vec![], vec![]);
        for (piece, rules) in known {
            let is_rough = rules.no_marching || rules.no_ranks || rules.fails_on(TroopType::Cavalry) > 0;
            let footing = Footing { is_high: rules.high_ground, is_covered: rules.cover.is_some(), is_rough };
            pieces.push((piece.corners.clone(), footing));
            if rules.blocks_sight || rules.impassable {
                // Its rectangle has corners that the piece itself lacks.
                screens.push((piece.corners.as_one_base().outline().grown(-0.4), rules.impassable));
            }
        }
        let objective = setup.warhammer().and_then(|own| own.objective(game.board()));
        Self { table: setup.table(), pieces, screens, objective: objective.as_ref().map(Formation::outline) }
    }

    pub fn at(&self, place: Point) -> Footing {
        let holds = |piece: &&(Area, Footing)| piece.0.could_be_within(place, 0.0) && piece.0.contains(place);
        self.pieces.iter().find(holds).map(|piece| piece.1).unwrap_or_default()
    }
}
