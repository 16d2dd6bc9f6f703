//! Why an order is given, in a player's words. Each reason is a fact of the position. The evaluation says which of them
//! matter most.

use rankfile_kernel::{
    board::{Question, Status, UnitArc, UnitId},
    order::{Order, Pending},
};
use rankfile_rules::Game;

use super::{ideas::phase_after_moves, posture::Posture, thinker::Thinker};
use crate::{
    evaluation::{Phase, Scene, Threat, adjusted},
    habits::{arc_hit, distance},
};

/// The least change in a chance that is worth a word.
const NOTABLE: f64 = 0.2;

fn about(chance: f64) -> String {
    format!("about {:.0}%", (100.0 * chance).clamp(1.0, 99.0))
}

/// What a turn's moves come to, and the two things that most often decide that.
pub fn of_a_plan(thinker: &Thinker, [before, after]: [&Game; 2]) -> String {
    let side = thinker.side;
    let [then, now] = [before, after].map(|game| thinker.evaluator.scene(game, phase_after_moves(before)));
    let (mut closed, mut stakes) = (0.0, 1e-9);
    for (index, own) in then.pieces.iter().enumerate().filter(|own| own.1.side == side && own.1.status == Status::Ready)
    {
        if let Some(((_, was), (_, is))) =
            then.nearest_enemy(index).zip(now.find(own.unit).and_then(|index| now.nearest_enemy(index)))
        {
            (closed, stakes) = (closed + own.stake() * (was - is), stakes + own.stake());
        }
    }
    let aim = match Posture::of_closing(closed / stakes) {
        Posture::Press => "Press forward",
        Posture::Hold => "Hold your ground",
        Posture::Avoid => "Keep away",
    };
    let points = before.score().points;
    let score = match points[side] - points[side.other()] {
        lead if lead > 0.0 => format!("You are {lead:.0} ahead on victory points"),
        lead if lead < 0.0 => format!("You are {:.0} behind on victory points", -lead),
        _ => "The score is level".into(),
    };
    let fire = match [side, side.other()].map(|side| then.firepower[side]) {
        [own, theirs] if own > 1.5 * theirs => ", and you have the better shooting",
        [own, theirs] if theirs > 1.5 * own => ", and the enemy has the better shooting",
        _ => "",
    };
    format!("{aim}. {score}{fire}.")
}

/// Of one unit's whole move. `end` is the game once the whole army has moved, and `start` is it before this unit did.
pub fn of_a_move(thinker: &Thinker, [start, end]: [&Game; 2], unit: UnitId) -> String {
    let now = thinker.evaluator.scene(end, phase_after_moves(start));
    let Some(index) = now.find(unit) else { return String::new() };
    let mut then = now.clone();
    then.place(index, start.board()[unit].formation, 1.0);
    let [was, is] = [&then, &now].map(Scene::assess);
    // In victory points, what the move does for its side through one unit's fate.
    let gain = |place: usize| {
        let piece = &now.pieces[place];
        let risked: f64 =
            (0..2).map(|part| piece.stakes[part] * (is.fates[place][part] - was.fates[place][part])).sum();
        if piece.side == thinker.side { -risked } else { risked }
    };
    let name = |place: usize| end.setup().name(now.pieces[place].unit);
    let of = |own: usize, target: usize, measure: fn(&Threat, &Scene, usize) -> f64| {
        [&then, &now].map(|scene| scene.threat(own, target).map_or(0.0, |threat| measure(threat, scene, own)))
    };
    let reach = |own, target| {
        of(own, target, |threat, scene, own| threat.reach(&scene.pieces[own]).max(threat.walk(&scene.pieces[own])))
    };
    let shot = |own, target| of(own, target, |threat, scene, own| threat.shots(&scene.pieces[own])[0]);
    let wins = |own: usize, target: usize| {
        now.threat(own, target).map_or(0.0, |threat| adjusted(threat.fight, &now.pieces[own], &now.pieces[target]).wins)
    };
    let places = |side| now.pieces.iter().enumerate().filter(move |own| own.1.side == side).map(|own| own.0);
    let mut reasons: Vec<(f64, String)> = vec![];
    for enemy in places(thinker.side.other()) {
        let mut add = |is_so: bool, weight: f64, words: String| reasons.extend(is_so.then_some((weight, words)));
        let ([threatened, is_threatened], [could, can]) = (reach(enemy, index), reach(index, enemy));
        let arcs = [&then, &now].map(|scene| scene.threat(enemy, index).map_or(UnitArc::Front, |threat| threat.arc));
        let is_beaten = wins(enemy, index) > 0.5;
        add(
            is_beaten && threatened - is_threatened > NOTABLE,
            gain(index),
            format!("makes a charge by {} harder", name(enemy)),
        );
        add(
            threatened > NOTABLE && arcs[0] != UnitArc::Front && arcs[1] == UnitArc::Front,
            gain(index),
            format!("turns to face {}", name(enemy)),
        );
        let is_bait = is_beaten
            && is_threatened > 0.5
            && now.pieces[index].profile.can_flee
            && 2.0 * now.pieces[index].stake() < now.pieces[enemy].stake();
        add(is_bait, gain(enemy), format!("baits {}, and can flee if it is charged", name(enemy)));
        let arc = now.threat(index, enemy).map_or(UnitArc::Front, |threat| threat.arc);
        add(
            can > NOTABLE && can >= could && now.clock.charges[thinker.side] > 0.0,
            gain(enemy) + can,
            format!("threatens a charge on the {arc} of {}", name(enemy)),
        );
        let [had, has] = shot(index, enemy);
        add(has > had, gain(enemy) + has, format!("gets a better shot at {}", name(enemy)));
        let [was_seen, is_seen] = shot(enemy, index);
        add(was_seen > NOTABLE && is_seen == 0.0, gain(index), format!("gets out of the fire of {}", name(enemy)));
        for friend in places(thinker.side).filter(|&friend| friend != index) {
            let [open, screened] = reach(enemy, friend);
            add(
                open - screened > NOTABLE && wins(enemy, friend) > 0.5,
                gain(friend),
                format!("screens {} from {}", name(friend), name(enemy)),
            );
        }
    }
    for friend in places(thinker.side) {
        let [was_led, is_led] = [&then, &now].map(|scene| scene.pieces[friend].is_led()[0]);
        let words = if friend == index {
            "comes within its leader's range".into()
        } else {
            format!("brings {} within its leader's range", name(friend))
        };
        reasons.extend((is_led && !was_led).then(|| (gain(friend), words)));
    }
    reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut words: Vec<String> = reasons.into_iter().take(2).map(|reason| reason.1).collect();
    if let Some((enemy, apart)) = now.nearest_enemy(index).filter(|_| words.is_empty()) {
        let before = start.board()[unit].formation.distance_to(&now.pieces[enemy].shape).0;
        let verb = match Posture::of_closing(before - apart) {
            Posture::Press => "closes on",
            Posture::Hold => "keeps its distance from",
            Posture::Avoid => "draws away from",
        };
        words.push(format!("{verb} {}", name(enemy)));
    }
    format!("It {}.", words.join(", and "))
}

/// Of any order but a move.
pub fn of_an_order(thinker: &Thinker, game: &Game, order: Order) -> String {
    let scene = thinker.evaluator.scene(game, Phase::of(game));
    let piece = |unit| scene.find(game.board().host_of(unit)).map(|index| &scene.pieces[index]);
    let wins = |unit, target| {
        let (own, enemy) = (piece(unit)?, piece(target)?);
        Some(
            adjusted(thinker.odds_cache.fight(game, [own.stand, enemy.stand], arc_hit(game, unit, target)), own, enemy)
                .wins,
        )
    };
    let name = |unit| game.setup().name(unit);
    let words = match (order, game.pending()) {
        (Order::Charge { target, .. }, _) if game.board()[target].is_fleeing() => {
            Some("They are fleeing, and are destroyed if it arrives.".into())
        }
        (Order::Charge { unit, target } | Order::Engage { unit, target }, _) => {
            wins(unit, target).zip(piece(unit)).map(|(wins, own)| {
                let arrives = match order {
                    Order::Charge { .. } => format!(
                        "arrives {} of the time,",
                        about(own.profile.traits.reaches(distance(game, unit, target).0, 0.0))
                    ),
                    _ => "makes contact".into(),
                };
                let has_help = game.board().status(target) == Status::Engaged
                    || game.board().charges.iter().any(|charge| charge.target == target);
                let help = if has_help { " It will have help." } else { "" };
                format!(
                    "It {arrives} in their {}, and alone would win {}.{help}",
                    arc_hit(game, unit, target),
                    about(wins)
                )
            })
        }
        (_, Pending::Answer { question: Question::React { unit, charger, .. }, .. }) => wins(charger, unit)
            .map(|wins| format!("If it comes to a fight, {} would win {}.", name(charger), about(wins))),
        (Order::Shoot { .. } | Order::Cast { .. }, _) => {
            Some("Of its targets, that one should do you most good.".into())
        }
        (Order::Dispel { .. }, _) => Some("So many dice do most against this spell and the enemy's next.".into()),
        (Order::Pass { .. }, Pending::Answer { question: Question::Dispel { .. }, .. }) => {
            Some("It is unlikely to be stopped, or the dice are better kept for the enemy's next spell.".into())
        }
        (Order::Deploy { .. }, _) => {
            Some("Of the places tried, it does best there against what the enemy has put down.".into())
        }
        (Order::Join { target, .. }, _) => Some(format!("{} suit his pace, and he is safer among them.", name(target))),
        (Order::Enter { .. }, _) => Some("The building is worth holding.".into()),
        (Order::EndCharges | Order::EndMovement | Order::EndShooting | Order::EndMagic | Order::EndTurn, _) => {
            Some("Nothing more would gain anything.".into())
        }
        _ => None,
    };
    words.unwrap_or("No other choice was found to do better.".into())
}
