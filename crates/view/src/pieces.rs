//! Terrain, bases and names, as they are drawn on any part of the table.

use maud::{Markup, html};
use rankfile_kernel::{
    Side,
    board::{Status, Terrain, UnitId},
};
use rankfile_rules::{AnyUnit, Game, GameKind, WarhammerGame};
use rankfile_table::{Face, Point, Rect};
use rankfile_warhammer::{ruleset::Keyword, unit::Member};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{COLOURS, round};

/// From inches on the table, where y runs up, to the picture, where it runs down.
#[derive(Clone, Copy)]
pub struct Scale {
    pub pixels_per_inch: f64,
    /// The part of the table that is shown, and where in the picture its top left corner is.
    pub window: Rect,
    pub corner: Point,
}

impl Scale {
    pub fn place(self, at: Point) -> Point {
        let inches = (at - self.window.centre) * Point::new(1.0, -1.0) + self.window.half;
        (self.corner + inches * self.pixels_per_inch).map(round)
    }

    pub fn size(self) -> Point {
        (2.0 * self.window.half * self.pixels_per_inch).map(round)
    }

    pub fn points(self, corners: impl IntoIterator<Item = Point>) -> String {
        let places = corners.into_iter().map(|at| self.place(at));
        places.map(|at| format!("{},{}", at.x, at.y)).collect::<Vec<_>>().join(" ")
    }
}

/// All that stands on the table.
pub fn contents(game: &Game, scale: Scale) -> Markup {
    let units: Vec<UnitId> = game.setup().ids().filter(|&unit| game.board()[unit].is_on_table()).collect();
    html! {
        @for (_, piece) in game.board().terrain(game.setup().scenario()) { (terrain(piece, scale)) }
        @for &unit in &units { (abandoned_machine(game, unit, scale)) }
        @for &unit in &units { (bases(game, unit, scale)) }
        @for vortex in &game.board().winds.vortexes {
            @let (at, spell) = (scale.place(vortex.at), game.setup().spell(vortex.spell));
            circle cx=(at.x) cy=(at.y) r=(round(f64::from(spell.template) / 2.0 * scale.pixels_per_inch)) fill="#7b3fb3" fill-opacity="0.35" stroke="#7b3fb3" stroke-dasharray="4 3" {}
            text x=(at.x) y=(at.y + 4.0) text-anchor="middle" font-style="italic" { (spell.name) }
        }
        @for marker in &game.board().winds.markers {
            @let at = scale.place(marker.at);
            circle cx=(at.x) cy=(at.y) r="5" fill="#7b3fb3" {}
            text x=(at.x) y=(at.y - 8.0) text-anchor="middle" font-style="italic" { (game.setup().spell(marker.spell).name) " (" (marker.counters) ")" }
        }
        @for &unit in &units { (label(game, unit, scale)) }
    }
}

fn abandoned_machine(game: &Game, unit: UnitId, scale: Scale) -> Markup {
    let piece = &game.board()[unit];
    html! {
        @if let Some(at) = piece.machine_at {
            polygon points=(scale.points(piece.formation.at(at).outline().corners())) fill="none" stroke=(COLOURS[game.setup().side(unit)]) stroke-dasharray="4 3" {}
        }
    }
}

/// Each piece is named, so that colour is not needed to tell them apart.
fn terrain(Terrain { kind, corners, .. }: &Terrain, scale: Scale) -> Markup {
    let colour = [
        "#d8c99a", "#93b584", "#a9cde6", "#b4b58e", "#8a7a66", "#8d8d8d", "#c49a86", "#c9c29b", "#a9a079", "#b09a72",
        "#5f8a55",
    ][*kind as usize];
    let middle = scale.place(corners.corners().iter().sum::<Point>() / corners.corners().len() as f64);
    html! {
        polygon points=(scale.points(corners.corners().iter().copied())) fill=(colour) stroke="#0004" stroke-linejoin="round" {}
        text x=(middle.x) y=(middle.y + 4.0) text-anchor="middle" font-style="italic" fill="#333" { (kind) }
    }
}

/// The bases of the front rank that no character holds: the champion's, and then from the middle outwards.
fn open_files(game: &WarhammerGame, unit: UnitId) -> Vec<Rect> {
    let mut stands = game.setup().stands(game.board(), unit);
    let files = game.board()[unit].formation.front_rank();
    stands.retain(|stand| stand.rank == 0 && !matches!(stand.member, Member::Guest(_)));
    stands.sort_by_key(|stand| (stand.member != Member::Champion, (2 * stand.file + 1).abs_diff(files)));
    stands.into_iter().map(|stand| stand.base).collect()
}

/// What a model is, beyond one of the troops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Office {
    Champion,
    Standard,
    Musician,
    General,
    BattleStandard,
    Wizard,
    Hero,
}

impl Office {
    fn letter(self) -> &'static str {
        ["C", "S", "M", "G", "B", "W", "H"][self as usize]
    }
}

pub fn command_group(game: &Game, unit: UnitId) -> Vec<(Office, Rect)> {
    let Some(game) = &GameKind::of(game).warhammer().filter(|game| game.board()[unit].garrison.is_none()) else {
        return vec![];
    };
    let command = game.setup().combined_unit(game.board(), unit).command;
    let offices = [
        (command.champion, Office::Champion),
        (command.standard, Office::Standard),
        (command.musician, Office::Musician),
    ];
    offices.into_iter().filter(|case| case.0).map(|case| case.1).zip(open_files(game, unit)).collect()
}

/// That of a general, a battle standard bearer or any other hero.
pub fn office(troops: &AnyUnit) -> Option<Office> {
    let offices = match troops {
        AnyUnit::Warhammer(own) => [Keyword::General, Keyword::BattleStandard, Keyword::Character]
            .map(|office| own.is(office) && own.is(Keyword::Character)),
        AnyUnit::Battlesystem(profile) => [profile.is_commander(), false, profile.is_hero()],
    };
    let wizard = troops.caster().level.is_some() && offices[2];
    [offices[0], offices[1], wizard, offices[2]]
        .into_iter()
        .zip([Office::General, Office::BattleStandard, Office::Wizard, Office::Hero])
        .find(|office| office.0)
        .map(|office| office.1)
}

/// The bases of those who have gone round the enemy.
pub fn lapping(game: &Game, unit: UnitId) -> Vec<Rect> {
    let (setup, board) = (game.setup(), game.board());
    let faces =
        board.engagements_of(unit).flat_map(|engagement| setup.lapping_bases(board, engagement, setup.side(unit)));
    faces.flatten().collect()
}

fn bases(game: &Game, unit: UnitId, scale: Scale) -> Markup {
    let setup = game.setup();
    let board = game.board();
    let piece = &game.board()[unit];
    let formation = piece.formation;
    let is_outside = piece.garrison.is_none();
    let front = formation.edge(Face::Front);
    let all = std::iter::once(unit).chain(piece.guests.iter().copied()).filter(|_| is_outside);
    let heroes: Vec<(UnitId, Office)> =
        all.filter_map(|unit| Some((unit, office(game.setup().troops(unit))?))).collect();
    let badges = heroes.iter().map(|&(hero, office)| (office, board[hero].formation.outline()));
    let ahead = formation.pose.ahead() * 0.55;
    let right = formation.pose.right() * 0.4;
    let is_engaged_to_front =
        board.engagements_of(unit).any(|engagement| engagement.faces[setup.side(unit)] == Face::Front);
    let lapping = lapping(game, unit);
    let in_ranks = usize::from(formation.models).saturating_sub(lapping.len());
    html! {
        g fill=(COLOURS[setup.side(unit)]) fill-opacity=(if piece.is_fleeing() || !is_outside { "0.35" } else { "1" }) {
            title { (setup.name(unit)) }
            @for base in formation.bases().take(in_ranks).chain(lapping) {
                polygon points=(scale.points(base.corners())) stroke="#fff" stroke-width="0.7" {}
            }
            // A stripe tells side b's bases from side a's without colour.
            @if setup.side(unit) == Side::B && is_outside {
                @let stripes = formation.bases().take(in_ranks).map(|base| format!("M{}", scale.points([base.corners()[0], base.corners()[2]])));
                path d=(stripes.collect::<String>()) stroke="#0003" fill="none" {}
            }
            @for base in formation.bases().skip(in_ranks) {
                polygon points=(scale.points(base.corners())) fill-opacity="0.15" stroke="#fff" stroke-width="0.7" {}
            }
            @for &(hero, _) in &heroes {
                polygon points=(scale.points(board[hero].formation.outline().corners())) fill-opacity="1" stroke="#ffe14d" stroke-width="1.6" { title { (setup.name(hero)) } }
            }
            @if is_outside {
                polyline points=(scale.points([front.start, front.point(front.length())])) stroke="#111" stroke-width="2.5" {}
            }
            @if is_outside && !is_engaged_to_front {
                polygon points=(scale.points([-right, ahead, right].map(|step| formation.pose.at + step))) fill="#111" fill-opacity="1" {}
            }
            @for (office, base) in command_group(game, unit).into_iter().chain(badges) {
                @let at = scale.place(base.centre);
                text x=(at.x) y=(at.y + 3.5) text-anchor="middle" font-size="9" font-weight="bold" fill="#fff" fill-opacity="1" { (office.letter()) }
            }
        }
    }
}

/// Just behind the unit, where it hides no base of its own.
fn label(game: &Game, unit: UnitId, scale: Scale) -> Markup {
    let formation = game.board()[unit].formation;
    let rear = formation.edge(Face::Rear).middle();
    let ahead = formation.pose.ahead();
    let text = format!(
        "{}{}{}",
        game.setup().name(unit),
        if game.setup().figures(unit).models > 1 { format!(" {}", game.board()[unit].models()) } else { String::new() },
        match game.board().shown_status(unit) {
            Status::Fleeing => ", fleeing",
            Status::Shaken => ", shaken",
            _ => "",
        }
    );
    let spells = game.setup().effects_on(game.board(), unit);
    let text = spells.into_iter().fold(text, |text, spell| format!("{text}, {spell}"));
    let half = Point::new(3.2 * text.chars().count() as f64, 8.0);
    let at = scale.place(rear) + Point::new(-ahead.x, ahead.y) * (half + 4.0);
    let at = at.min(scale.corner + scale.size() - half).max(scale.corner + half).map(round);
    html! {
        text x=(at.x) y=(at.y + 4.0) text-anchor="middle" stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke" { (text) }
    }
}
