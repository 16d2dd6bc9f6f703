//! A whole army's deployment, laid out before any of it is given.

use rankfile_kernel::{
    board::Change,
    order::{Choice, Order},
};
use rankfile_rules::Game;

use crate::PlayerKind;

/// The game with one more unit set down, and the same side still to deploy.
fn placed(game: &Game, order: Order) -> Option<Game> {
    let events = game.clone().apply(order).ok()?;
    let changes = events.into_iter().flat_map(|event| event.changes);
    let own = changes.take_while(|change| !matches!(change, Change::Stepped { .. })).filter(|change| {
        matches!(
            change,
            Change::Placed { .. } | Change::Became { .. } | Change::Joined { .. } | Change::Garrisoned { .. }
        )
    });
    Some(game.changed(own))
}

/// The game with those of some orders to deploy that are legal, and those orders, put so that each is legal in its turn.
pub fn lined_up(game: &Game, orders: &[Order]) -> (Game, Vec<Order>) {
    let (mut game, mut waiting, mut given) = (game.clone(), orders.to_vec(), vec![]);
    while let Some((place, after)) =
        waiting.iter().enumerate().find_map(|(place, &order)| Some((place, placed(&game, order)?)))
    {
        given.push(waiting.remove(place));
        game = after;
    }
    (game, given)
}

/// The same, and then the scripted player's place for each unit that is left.
pub fn line_up(game: &Game, orders: &[Order]) -> (Game, Vec<Order>) {
    let (mut game, mut given) = lined_up(game, orders);
    let mut player = PlayerKind::Scripted.seat(0);
    while game.legal().iter().any(|choice| matches!(choice, Choice::Deploy { .. })) {
        let order = player.choose(&game);
        let Some(after) = placed(&game, order).filter(|after| after.board() != game.board()) else { break };
        given.push(order);
        game = after;
    }
    (game, given)
}
