//! Declaring charges, and reacting to them.

use crate::ruleset::TestKind;
use rankfile_kernel::fact::Purpose;
use rankfile_kernel::ruleset::RuleId;
use rankfile_kernel::{
    board::{Change, Charge, Mark, Question, Status, Step, UnitId},
    fact::{self, Act, Test},
    field::Wants,
    order::Order,
    ruleset::{Hook, Refusal, Rule},
};
use rankfile_table::{Face, Inches, in_front_arc, sees};

use super::{approach, fixed_charge, standing_fire};
use crate::{
    field::{leaders, terrain, units},
    movement::{building, fly_high, join},
    psychology::{can_flee, fear, flight},
    ruleset::Keyword,
    setup::{Referee, View},
    shooting::{Fire, targeting},
};

/// A charge, measured.
pub(super) struct Reach {
    pub distance: Inches,
    /// The face of the target that it would hit.
    pub face: Face,
}

/// Whether the target could be charged from where the unit stands.
pub(super) fn measure_charge(view: View, unit: UnitId, target: UnitId) -> Result<Reach, Refusal> {
    let name = view.name(unit);
    let enemy = view.name(target);
    if let Some((host, _)) = view.board[target].host {
        return view.refuse(Rule::CombinedUnit, format!("{enemy} is part of {}: charge that.", view.name(host)));
    }
    if !view.are_enemies(unit, target) || !view.board[target].is_on_table() {
        return view.refuse(Rule::DeclareCharge, format!("{enemy} are not an enemy on the table."));
    }
    building::check_it_may_assault(view, unit, target)?;
    let from = view.formation(unit);
    let to = view.formation(target);
    let combined = units::combined_unit(view, unit);
    let distance = from.distance_to(to);
    if units::is_aloft(view, unit) {
        return fly_high::way_down_on(view, unit, target).map(|(face, _)| Reach { distance: Inches::ZERO, face });
    }
    // A fixed charge may be tried at anything in sight.
    let is_fixed = fixed_charge::are_charges_fixed(view);
    if !combined.charge_reaches(combined.best_charge_roll(), if is_fixed { Inches::ZERO } else { distance }) {
        let longest = if combined.movement().0 > 0.0 {
            format!("can charge {} at most", combined.longest_charge())
        } else {
            "cannot move".into()
        };
        return view.refuse(Rule::ChargeRange, format!("{enemy} are {distance} away, and {name} {longest}."));
    }
    if !in_front_arc(from, to) {
        return view.refuse(Rule::Sight, format!("{enemy} are outside the front arc of {name}."));
    }
    if !sees(from, to, &view.screens(unit, target)) {
        return view.refuse(Rule::Sight, format!("{name} cannot see {enemy} past other units and terrain."));
    }
    let face = to.arc_holding(from);
    if !is_fixed && !approach::has_a_way_in(view, Charge { unit, target, face }) {
        return view.refuse(Rule::ChargeMove, format!("{name} have no way to the {face} of {enemy} with one wheel."));
    }
    Ok(Reach { distance, face })
}

fn check_it_may_charge(view: View, unit: UnitId) -> Result<(), Refusal> {
    let host = view.board.host_of(unit);
    if units::is_aloft(view, unit) {
        return fly_high::check_it_may_come_down(view, unit);
    } else if fixed_charge::may_add_a_target(view, unit) {
        return Ok(());
    } else if host == unit {
        units::check_it_is_free(view, unit, Rule::DeclareCharge)?;
    } else {
        join::check_he_may_leave(view, unit)?;
    }
    units::check_it_is_outside(view, unit)?;
    units::check_it_lacks(view, unit, Keyword::HoldsGround, "cannot charge")?;
    if let Some(&guest) = view.board[unit].guests.iter().find(|&&guest| view.board[guest].has(Mark::Charged)) {
        let why = format!("{} is charging out of {}, who stay behind.", view.name(guest), view.name(unit));
        return view.refuse(Rule::ChargingOut, why);
    }
    if view.board[host].has(Mark::StoleAMarch) && (view.board.turn, view.board.side) == (1, view.board.first) {
        for keyword in [Keyword::Scouts, Keyword::Vanguard] {
            units::check_it_lacks(
                view,
                host,
                keyword,
                "went ahead of the army, and cannot charge before the enemy has had a turn",
            )?;
        }
    }
    Ok(())
}

fn targets(view: View, unit: UnitId) -> impl Iterator<Item = UnitId> {
    targets_among(view, unit, view.enemies_near(unit, units::combined_unit(view, unit).longest_charge()))
        .filter(move |&target| fixed_charge::could_reach(view, unit, target))
}

fn targets_among(view: View, unit: UnitId, enemies: impl Iterator<Item = UnitId>) -> impl Iterator<Item = UnitId> {
    let longest = units::combined_unit(view, unit).longest_charge();
    let in_range = move |&target: &UnitId| {
        fixed_charge::are_charges_fixed(view) || view.formation(unit).is_within(view.formation(target), longest)
    };
    enemies
        .filter(in_range)
        .filter(move |&target| !units::is_charging(view, unit, target))
        .filter(move |&target| measure_charge(view, unit, target).is_ok())
}

fn check_its_choice(view: View, unit: UnitId, target: UnitId) -> Result<(), Refusal> {
    if units::has(view, unit, Keyword::ChargesNearest) && view.nearest(unit, targets(view, unit)) != Some(target) {
        units::check_it_lacks(view, unit, Keyword::ChargesNearest, "must charge the nearest enemy")?;
    }
    Ok(())
}

pub(crate) fn charges(view: View, only: Option<UnitId>, wants: Wants) -> Vec<Order> {
    let mut orders = vec![];

    for unit in
        view.acting(only).flat_map(|unit| terrain::on_foot(view, unit)).chain(units::aloft(view, view.board.side))
    {
        let mut wanted = view.enemies(unit).filter(|&target| wants(Order::Charge { unit, target })).peekable();
        if wanted.peek().is_some() && check_it_may_charge(view, unit).is_ok() {
            let allowed =
                targets_among(view, unit, wanted).filter(|&target| check_its_choice(view, unit, target).is_ok());
            orders.extend(allowed.map(|target| Order::Charge { unit, target }));
        }
    }
    orders
}

pub(crate) fn redirections(view: View, unit: UnitId, wants: Wants) -> impl Iterator<Item = Order> {
    let is_wanted = move |&target: &UnitId| wants(Order::Charge { unit, target });
    targets_among(view, unit, view.enemies(unit).filter(is_wanted)).map(move |target| Order::Charge { unit, target })
}

fn check_reaction(view: View, unit: UnitId, charger: UnitId, terrified: bool, order: Order) -> Result<(), Refusal> {
    let name = view.name(unit);
    if let Order::Withdraw { .. } = order {
        if !units::has(view, unit, Keyword::FiresAndFlees) {
            return view.refuse(Rule::Reaction, format!("{name} have no rule that lets them fire and flee."));
        }
        let halves = [Order::StandAndShoot { unit }, Order::Flee { unit }];
        return halves.into_iter().try_for_each(|half| check_reaction(view, unit, charger, terrified, half));
    }
    if !matches!(order, Order::Hold { .. }) && view.board.step.like() == Step::Magic {
        return view.refuse(
            Rule::MagicalMove,
            format!("{} come on by magic, and {name} have time only to hold.", view.name(charger)),
        );
    }
    if !matches!(order, Order::Hold { .. }) && !terrified && !view.board[unit].is_fleeing() {
        units::check_it_lacks(
            view,
            charger,
            Keyword::Sudden,
            &format!("come on by magic, and {name} have time only to hold"),
        )?;
    }
    let why = match (order, view.board.status(unit)) {
        (Order::Hold { .. }, Status::Fleeing) => "are already fleeing, and must flee",
        (Order::Hold { .. } | Order::StandAndShoot { .. }, _) if terrified => "failed their test, and must flee",
        (Order::Flee { .. }, _) if terrified => return Ok(()),
        (Order::Flee { .. }, Status::Engaged) => "are in close combat, and must hold",
        (Order::Flee { .. }, _) if view.board[unit].garrison.is_some() => "are in a building, and must hold",
        (Order::Flee { .. }, Status::Ready) if !can_flee(view, unit) || units::has(view, unit, Keyword::NeverFlees) => {
            "never give ground, and must hold"
        }
        (Order::Flee { .. }, Status::Ready) if units::has(view, unit, Keyword::ImmuneToPsychology) => {
            "are immune to psychology, and must hold"
        }
        _ => return Ok(()),
    };
    view.refuse(Rule::Reaction, format!("{name} {why}."))
}

pub(crate) fn reactions(view: View, unit: UnitId, charger: UnitId, terrified: bool) -> Vec<Order> {
    let may = |fire| standing_fire::check_standing_fire(view, fire).is_ok();
    let fire = Fire::at_chargers(unit, charger);
    let shoots = targeting::is_armed(view, unit) && may(fire);
    let does_both = shoots && units::has(view, unit, Keyword::FiresAndFlees) && may(Fire { is_leaving: true, ..fire });
    let orders = [Order::Hold { unit }, Order::Flee { unit }]
        .into_iter()
        .chain(shoots.then_some(Order::StandAndShoot { unit }))
        .chain(does_both.then_some(Order::Withdraw { unit }));
    orders.filter(|&order| check_reaction(view, unit, charger, terrified, order).is_ok()).collect()
}

pub(crate) fn declare(referee: &mut Referee, unit: UnitId, target: UnitId) -> Result<(), Refusal> {
    check_it_may_charge(referee.view(), unit)?;
    if units::is_charging(referee.view(), unit, target) {
        return referee.view().refuse(
            Rule::DeclareCharge,
            format!("{} are already charging {}.", referee.name(unit), referee.name(target)),
        );
    }
    let view = referee.view();
    let reach = measure_charge(view, unit, target)?;
    check_its_choice(view, unit, target)?;
    announce_charge(referee, unit, target, reach);
    Ok(())
}

/// The face that a charge is for. On a 4+ a tie goes to the second of its arcs.
fn settle_the_arc(referee: &mut Referee, charge @ Charge { unit, target, face }: Charge) -> Face {
    let view = referee.view();
    let is_open = |&face: &Face| {
        view.options().arc_ties_are_rolled
            && !units::is_aloft(view, unit)
            && approach::has_a_way_in(view, Charge { face, ..charge })
    };
    let Some(other) = view.formation(target).arcs_holding(view.formation(unit)).nth(1).filter(is_open) else {
        return face;
    };
    let die = referee.log.cup.d6();
    let face = if die >= 4 { other } else { face };
    referee.record(referee.id(Rule::DeclareCharge), Purpose::ChargeArc { face }.by(unit), vec![die], []);
    face
}

/// Takes the test that some enemies call for from whoever would charge them.
fn is_daunted(referee: &mut Referee, unit: UnitId, target: UnitId) -> bool {
    let view = referee.view();
    let dreads = |_: &RuleId| units::combined_unit(view, unit).terror_of(&units::combined_unit(view, target)).is_some();
    let Some(rule) = units::rule_of(view, target, Keyword::Daunts).filter(dreads) else { return false };
    !leaders::take_test(referee, leaders::test_against(view, unit, TestKind::Terror, target), rule, unit, Test::Terror)
}

fn announce_charge(referee: &mut Referee, unit: UnitId, target: UnitId, Reach { distance, face }: Reach) {
    let face = settle_the_arc(referee, Charge { unit, target, face });
    let distance = (!units::is_aloft(referee.view(), unit)).then_some(distance);
    let text = Act::DeclareCharge { target, face: Some(face), distance }.by(unit);
    referee.note(
        Rule::DeclareCharge,
        text,
        [Change::Declared(Charge { unit, target, face }), Change::Marked { unit, mark: Mark::Charged }],
    );
    referee.cite(referee.board[unit].host.map(|_| referee.id(Rule::ChargingOut)));
    referee.setup.fire_all(referee.board, referee.log, Hook::DeclaresCharge, Some(unit), Some(target));
    if !units::is_charging(referee.view(), unit, target) {
        return;
    }
    if referee.view().mechanics().psychology.tests_on_charges() {
        return test_both_sides(referee, Charge { unit, target, face });
    }
    if is_daunted(referee, unit, target) {
        return referee.note(Rule::Fear, Act::DareNotCharge.by(unit), [Change::ChargeEnded { unit }]);
    }
    let view = referee.view();
    let dread = units::combined_unit(view, target).terror_of(&units::combined_unit(view, unit));
    let must_test = referee.board.status(target) == Status::Ready
        && (check_reaction(view, target, unit, false, Order::Flee { unit: target }).is_ok()
            || units::has(view, target, Keyword::NeverFlees)
                && can_flee(view, target)
                && view.board[target].garrison.is_none());
    let terror = dread
        .filter(|_| must_test)
        .map(|source| (leaders::test_against(view, target, TestKind::Terror, unit), source.rule.clone()));
    let terrified = terror.is_some_and(|(test, rule)| !leaders::take_test(referee, test, rule, target, Test::Terror));
    referee.also([Change::Asked(Question::React { unit: target, charger: unit, terrified })]);
}

pub(crate) fn react(
    referee: &mut Referee,
    question: Question,
    unit: UnitId,
    charger: UnitId,
    terrified: bool,
    order: Order,
) -> Result<(), Refusal> {
    check_reaction(referee.view(), unit, charger, terrified, order)?;
    if let Order::StandAndShoot { .. } = order {
        standing_fire::stand_and_shoot(referee, Fire::at_chargers(unit, charger))?;
        referee.also([Change::Answered(question)]);
        super::support::offer(referee, unit, charger);
        return Ok(());
    }
    let has_fired = matches!(order, Order::Withdraw { .. });
    if has_fired {
        standing_fire::stand_and_shoot(referee, Fire { is_leaving: true, ..Fire::at_chargers(unit, charger) })?;
        if !referee.board[unit].is_on_table() {
            referee.also([Change::Answered(question)]);
            return Ok(());
        }
    }
    let flees = has_fired || matches!(order, Order::Flee { .. });
    let fact = if flees { Act::FleeFromCharge } else { Act::Hold }.by(unit);
    referee.note(Rule::Reaction, fact, [Change::Answered(question)]);
    if flees {
        if !terrified && !referee.board[unit].is_fleeing() && units::has(referee.view(), unit, Keyword::FeignsFlight) {
            referee.also([Change::Marked { unit, mark: Mark::FeigningFlight }]);
            let is_orderly = units::has(referee.view(), unit, Keyword::OrderlyFeint);
            referee.also(is_orderly.then_some(Change::Marked { unit, mark: Mark::OrderlyFeint }));
        }
        flight::flee_from_after(referee, unit, charger, has_fired);
        let view = referee.view();
        let may_redirect = view.mechanics().charge.redirect
            && units::is_charging(view, charger, unit)
            && !referee.board[charger].has(Mark::Redirected);
        if may_redirect && redirections(view, charger, &|_| true).next().is_some() {
            referee.also([Change::Asked(Question::Redirect { unit: charger })]);
        }
    } else {
        super::support::offer(referee, unit, charger);
    }
    Ok(())
}

pub(crate) fn redirect(
    referee: &mut Referee,
    question: Question,
    unit: UnitId,
    target: Option<UnitId>,
) -> Result<(), Refusal> {
    let view = referee.view();
    let Some(target) = target.filter(|&target| !units::is_charging(view, unit, target)) else {
        referee.note(Rule::Redirect, Act::PressOn.by(unit), [Change::Answered(question)]);
        return Ok(());
    };
    let reach = measure_charge(view, unit, target)?;
    let passed = leaders::take_test(
        referee,
        leaders::leadership_test(view, unit, TestKind::Redirect),
        referee.id(Rule::Redirect),
        unit,
        Test::Redirect,
    );
    referee.also([Change::Answered(question), Change::Marked { unit, mark: Mark::Redirected }]);
    if passed {
        referee.also([Change::ChargeEnded { unit }]);
        announce_charge(referee, unit, target, reach);
    }
    Ok(())
}

/// Tests the next frenzied unit that could have charged and did not. Returns false if there is none.
pub(crate) fn test_a_frenzy(referee: &mut Referee) -> bool {
    let view = referee.view();
    let react_alone = view.mechanics().psychology.characters_react_alone;
    let units = view.of_side(referee.board.side).flat_map(|host| {
        terrain::on_foot(view, host)
            .filter(move |&unit| unit == host || react_alone && !units::has(view, host, Keyword::Frenzy))
    });
    let berserk = units.collect::<Vec<_>>().into_iter().find_map(|unit| {
        let rule =
            units::rule_of(view, unit, Keyword::Frenzy).or_else(|| units::rule_of(view, unit, Keyword::MustCharge))?;
        let is_due = !referee.board[unit].has(Mark::FrenzyTested) && !referee.board[unit].has(Mark::Charged);
        check_it_may_charge(view, unit).ok().filter(|()| is_due)?;
        let target = view.nearest(unit, targets(view, unit))?;
        Some((unit, rule, target, measure_charge(view, unit, target).ok()?))
    });
    let Some((unit, rule, target, reach)) = berserk else { return false };
    let holds_back = match units::rule_of(view, unit, Keyword::MustCharge) {
        Some(rule) => {
            referee.record(rule, Act::MustCharge.by(unit), vec![], []);
            false
        }
        None => leaders::take_test(
            referee,
            leaders::leadership_test(view, unit, TestKind::Frenzy),
            rule,
            unit,
            Test::Frenzy,
        ),
    };
    referee.also([Change::Marked { unit, mark: Mark::FrenzyTested }]);
    if !holds_back {
        announce_charge(referee, unit, target, reach);
    } else if referee.view().mechanics().psychology.frenzy_in_reach {
        let rule = units::rule_of(referee.view(), unit, Keyword::Frenzy).unwrap_or_default();
        referee.record(rule, Act::CalmDown.by(unit), vec![], [Change::Marked { unit, mark: Mark::Calm }]);
    }
    true
}

/// The charger's fear, then the target's, then its panic at a flank charge, and only then its reaction.
fn test_both_sides(referee: &mut Referee, charge @ Charge { unit, target, face }: Charge) {
    match fear::test_for_fear(referee, unit, target, fact::Fright::Charging) {
        Some(fear::Fright::Terror) if referee.board[unit].is_on_table() => {
            return flight::flee_from(referee, unit, target);
        }
        Some(_) => {
            let fact = Act::DareNotCharge.by(unit);
            return referee.note(Rule::Fear, fact, [Change::ChargeEnded { unit }]);
        }
        None => fly_high::dive(referee, charge),
    }
    let mut must_flee = false;
    let view = referee.view();
    // A charge that will fall short frightens nobody.
    let is_in_reach = view.distance(unit, target).is_within(units::combined_unit(view, unit).longest_charge());
    if is_in_reach
        && !referee.board[target].is_fleeing()
        && let Some(fright) = fear::test_for_fear(referee, target, unit, fact::Fright::Charged)
    {
        must_flee = fear::would_flee(referee.view(), target, unit, fright);
        if !must_flee {
            let fact = Act::StayAfraid.by(target);
            referee.note(Rule::Fear, fact, [Change::Marked { unit: target, mark: Mark::Afraid }]);
        }
    }
    let view = referee.view();
    let is_flanked = face != Face::Front
        && referee.board.status(target) == Status::Engaged
        && referee.setup.combined_unit(referee.board, unit).heads() >= view.options().flanking_models.into();
    if is_flanked
        && is_in_reach
        && !must_flee
        && can_flee(view, target)
        && !units::has(view, target, Keyword::ImmuneToPsychology)
    {
        let purpose = Test::FlankPanic { charger: unit, face };
        must_flee = !leaders::take_test(
            referee,
            leaders::morale_test(view, target),
            referee.id(Rule::FlankPanic),
            target,
            purpose,
        );
    }
    referee.also([Change::Asked(Question::React { unit: target, charger: unit, terrified: must_flee })]);
}
