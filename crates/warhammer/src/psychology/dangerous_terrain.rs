//! Tests for crossing dangerous terrain, and the losses that they cause.

use rankfile_dice::{Reroll, Target};
use rankfile_kernel::{
    board::{Figure, UnitId},
    fact::{Act, Purpose},
    field::Ground,
    ruleset::{Rule, RuleId, TerrainKind},
};
use rankfile_table::{Formation, Pose};

use super::casualties;
use crate::{
    blow::Blow,
    field::{Stride, mysterious, terrain, units},
    ruleset::{Effect, Keyword, Save},
    setup::Referee,
    unit::Context,
};

/// Tests each model that crossed dangerous terrain on its way from `start`.
pub(crate) fn cross_terrain(referee: &mut Referee, unit: UnitId, start: &Formation, stride: Stride) {
    mysterious::cross(referee, unit, start, stride);
    let cursed = units::get(referee.view(), unit)
        .active_effects()
        .each(|effect| effect.ground_fails_on)
        .max_by_key(|curse| curse.0);
    match cursed.map(|(fails_on, source)| (fails_on, source.rule.clone())) {
        Some((fails_on, rule)) => cross_cursed_ground(referee, unit, stride, fails_on, &rule),
        None => cross_the_pieces(referee, unit, start, stride),
    }
}

/// All the ground is one dangerous piece, which each model tests for once.
fn cross_cursed_ground(referee: &mut Referee, unit: UnitId, stride: Stride, fails_on: u8, rule: &RuleId) {
    let view = referee.view();
    let is_tested = !matches!(stride, Stride::RunningOn | Stride::WalkingOn)
        && (!stride.is_unhurried() || view.options().ground_tests_any_move);
    let testers = terrain::on_foot(view, unit)
        .filter(|&own| is_tested && !units::get(view, own).active_effects().has(Keyword::Strider));
    let tests: Vec<_> = testers.map(|own| (own, view.board[own].models(), fails_on)).collect();
    test_the_ground(referee, unit, &tests, rule, None, None);
}

fn cross_the_pieces(referee: &mut Referee, unit: UnitId, start: &Formation, stride: Stride) {
    let view = referee.view();
    let end = referee.board[unit].formation;
    let reach = start.pose.at.distance(end.pose.at) + start.span() + 2.0 * end.span();
    if !view.terrain(|_| true).any(|ground| ground.1.could_be_within(start.pose.at, reach)) {
        return;
    }
    let risk = |(kind, area, rules): Ground| {
        let of = |other: UnitId| {
            let now = view.formation(other);
            let then = now.at(Pose { at: start.pose.place(end.pose.locate(now.pose.at)), ..start.pose });
            let fails_on = terrain::fails_on(view, other, (kind, area, rules), stride);
            let models = if fails_on == 0 {
                0
            } else {
                terrain::crossing(view, other, if other == unit { start } else { &then }, area, stride)
            };
            (other, models, fails_on)
        };
        (terrain::on_foot(view, unit).map(of).collect::<Vec<_>>(), rules.id.clone(), kind)
    };
    // Only a fleeing unit goes through impassable ground. Any other has at most brushed a corner of it.
    let risks: Vec<_> = view.terrain(|rules| !rules.impassable || referee.board[unit].is_fleeing()).map(risk).collect();
    let strider = view.terrain(|_| true).find_map(|(kind, area, rules)| {
        let is_dangerous = rules.fails_on(units::get(view, unit).unit().troop) > 0;
        let mut keywords = is_dangerous.then_some(Keyword::Strider).into_iter().chain(view.setup.rules.spared_by(kind));
        let rule = keywords.find_map(|keyword| units::rule_of(view, unit, keyword));
        rule.filter(|_| terrain::crossing(view, unit, start, area, stride) > 0)
    });
    if let Some(rule) = strider.filter(|_| !stride.is_unhurried()) {
        referee.record(rule, Act::SkipGroundTest.by(unit), vec![], []);
    }
    for (tests, rule, kind) in risks {
        test_the_ground(referee, unit, &tests, &rule, Some(kind), None);
    }
}

/// Dangerous terrain tests, and all that follows from their losses. Each is for a unit or one of its guests, and
/// has the models that take it and the highest roll that fails.
pub(crate) fn test_the_ground(
    referee: &mut Referee,
    unit: UnitId,
    tests: &[(UnitId, u16, u8)],
    rule: &RuleId,
    terrain: Option<TerrainKind>,
    enemy: Option<UnitId>,
) {
    let mut is_hurt = false;
    for &(own, models, fails_on) in tests.iter().filter(|test| test.1 > 0) {
        let combined = referee.setup.combined_unit(referee.board, unit);
        let member = combined.member(Figure::whole(own)).filter(|_| referee.board[unit].is_on_table());
        let Some(member) = member else { continue };
        let active = combined.active_effects(member, Context::default());
        let best = |save_of: fn(&Effect) -> Option<Save>| {
            active
                .effects()
                .filter(|source| !source.effect.once)
                .filter_map(|source| Some((save_of(&source.effect)?.0, source.rule.clone())))
                .min()
        };
        let [ward, regeneration] = [best(|effect| effect.ward), best(|effect| effect.regeneration)];
        let target = |save: &Option<(u8, RuleId)>| save.as_ref().map(|&(needs, _)| Target::of(needs));
        let blow = Blow { ward: target(&ward), regeneration: target(&regeneration), ..Blow::SURE };
        let save = if blow.regenerates() { regeneration } else { ward };
        let testers = models.min(referee.board[own].models());

        let mut throw = |rule: &RuleId, models: usize| {
            let dice = referee.log.cup.d6s(models);
            let failed = dice.iter().filter(|&&face| face <= fails_on).count() as u32;
            let fact = Purpose::Ground { terrain, enemy, models: models as u32, failed }.needing(own, fails_on + 1);
            referee.record(rule.clone(), fact, dice.clone(), []);
            dice
        };
        let mut faces = throw(rule, testers.into());
        if let Some(source) = active.those(|effect| effect.reroll_ground != Reroll::Nothing).next() {
            let test = Target::of(fails_on + 1).with(source.effect.reroll_ground);
            let again = faces.extract_if(.., |face| test.rerolls(*face)).count();
            faces.extend(if again > 0 { throw(&source.rule, again) } else { vec![] });
        }
        let mut wounds = faces.iter().filter(|&&face| face <= fails_on).count();
        if let Some((needs, rule)) = save.filter(|_| wounds > 0) {
            let dice = referee.log.cup.d6s(wounds);
            wounds = dice.iter().filter(|&&face| face < needs).count();
            referee.record(rule, Purpose::GroundSave { failed: wounds as u32 }.needing(own, needs), dice, []);
        }
        if let Some(damage) = referee.setup.unit(own).troop().ground_wounds.filter(|_| wounds > 0) {
            let throws: Vec<_> = (0..wounds).map(|_| damage.roll(&mut referee.log.cup)).collect();
            wounds =
                throws.iter().map(|throw| throw.total.min(referee.setup.unit(own).wounds_each().into()) as usize).sum();
            let dice = throws.into_iter().flat_map(|throw| throw.faces).collect();
            referee.record(
                referee.id(Rule::DangerousTerrain),
                Purpose::GroundWounds { wounds: wounds as u32 }.by(own),
                dice,
                [],
            );
        }
        casualties::wound(referee, unit, member, wounds, Rule::DangerousTerrain);
        is_hurt |= wounds > 0;
    }
    if is_hurt {
        casualties::count_the_cost(referee, &[unit], Rule::DangerousTerrain, None, &[]);
    }
}
