//! The units that a character belongs in.

use rankfile_kernel::board::UnitId;
use rankfile_rules::WarhammerGame;
use rankfile_warhammer::ruleset::Keyword;

/// In inches: how much slower than its own pace he may make a unit, or it him.
const SLOWER: f64 = 2.0;

/// Those of his own troop type that go at about his pace, or else any that do. A rider with no such unit may shelter
/// among troops on foot. None for one who is no character.
pub fn hosts(game: &WarhammerGame, hero: UnitId) -> Vec<UnitId> {
    let (setup, board) = (game.setup(), game.board());
    if !setup.unit(hero).is(Keyword::Character) {
        return vec![];
    }
    let pace = |unit| setup.combined_unit(board, unit).movement().0;
    let is_a_unit = |&unit: &UnitId| {
        board[unit].is_on_table() && !setup.unit(unit).is(Keyword::Character) && !setup.unit(unit).troop().crewed
    };
    let mut hosts: Vec<UnitId> =
        setup.ids_of(setup.side(hero)).filter(is_a_unit).filter(|&host| pace(host) <= pace(hero) + SLOWER).collect();
    let keeps_up = |host: &UnitId| pace(hero) <= pace(*host) + SLOWER;
    let is_alike = |host: &UnitId| setup.outline(*host).troop == setup.outline(hero).troop;
    for suits in [&keeps_up as &dyn Fn(&UnitId) -> bool, &is_alike] {
        if hosts.iter().any(suits) {
            hosts.retain(suits);
        }
    }
    hosts
}
