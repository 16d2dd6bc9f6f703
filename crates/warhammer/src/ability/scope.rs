//! What a running action can refer to, and whom its selectors then mean.

use rankfile_kernel::{
    board::{Figure, Marker, UnitId},
    ruleset::{RuleId, SpellId},
};
use rankfile_table::Inches;

use crate::{
    field::{attached, contact, leaders, terrain},
    ruleset::{Action, Conditions, Count, Selector, SourcedTrigger},
    setup::{Setup, View},
    unit::{Context, Fork, Member, Subject, Whom},
};

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub rule: &'a RuleId,
    pub name: &'a str,
    pub bearer: Whom,
    pub target: Option<Whom>,
    pub enemy: Option<Figure>,
    /// What holds of this moment.
    pub facts: Conditions,
    /// The spell that is being cast, with its caster and its dice.
    pub spell: Option<(UnitId, SpellId, u8)>,
    pub marker: Option<Marker>,
    pub source: Option<&'a SourcedTrigger>,
}

impl<'a> Scope<'a> {
    pub fn new(rule: &'a RuleId, name: &'a str, bearer: Whom) -> Self {
        Self {
            rule,
            name,
            bearer,
            target: None,
            enemy: None,
            facts: Conditions::default(),
            spell: None,
            marker: None,
            source: None,
        }
    }

    pub fn of(source: &'a SourcedTrigger, figure: Figure) -> Self {
        Self {
            source: Some(source),
            ..Self::new(&source.rule, &source.name, Whom { figure, is_whole: source.is_shared })
        }
    }

    pub fn on(self, target: Whom) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn unit(&self) -> UnitId {
        self.bearer.figure.unit
    }

    pub fn subject(&self, setup: &'a Setup, view: View, whom: Whom) -> Subject<'a> {
        let combined = setup.combined_unit(view.board, view.board.host_of(whom.figure.unit));
        let place = combined.place.union(terrain::conditions_of(view, whom.figure.unit));
        Subject::new(combined, whom, Context { facts: self.facts.union(place), enemy: None })
    }

    pub fn fork(&self, view: View, subject: &Subject<'a>, action: &'a Action) -> Option<Fork<'a>> {
        let backing = || leaders::leaders(view, subject.combined.troops.id).backing(|_| false);
        subject.fork(action, &view.setup.rules, backing, || view.level(subject.id()))
    }

    /// What its tests would be taken on.
    pub fn leadership(&self, view: View, subject: &Subject<'a>) -> u8 {
        subject.leadership(leaders::leaders(view, subject.combined.troops.id).backing(|_| false), &view.setup.rules)
    }

    /// What only the table can count, but for the wounds of a spell.
    pub fn count(&self, view: View, count: Count) -> u32 {
        match (count, self.spell) {
            (Count::CastingDie, Some((.., dice))) => dice.into(),
            (Count::Level, _) => view.level(self.unit()).unwrap_or(0).into(),
            (Count::WoundLeft | Count::WoundLost | Count::OwnModel | Count::OwnFive, _) => {
                self.subject(view.setup, view, self.bearer).count(count)
            }
            (Count::Turn, _) => view.board.turn.into(),
            (Count::Counter, _) => self.marker.map_or(0, |marker| marker.counters.into()),
            (Count::LoreWizards(inches), Some((caster, spell, _))) => {
                let knows_it = |wizard| {
                    view.spells_left(wizard)
                        .into_iter()
                        .any(|own| view.setup.spell(own).lore == view.setup.spell(spell).lore)
                };
                let is_near = |wizard| view.formation(wizard).is_within(view.formation(caster), Inches(inches.into()));
                view.wizards(view.setup.side(caster))
                    .filter(|&wizard| wizard != caster && is_near(wizard) && knows_it(wizard))
                    .count() as u32
            }
            _ => 0,
        }
    }

    /// `reach` is what the dice of `everyone` came to.
    pub fn select(&self, view: View, on: Option<Selector>, reach: u32) -> Vec<Whom> {
        let (bearer, side) = (self.unit(), view.setup.side(self.unit()));
        let host = view.board.host_of(bearer);
        let is_near = |unit: UnitId, inches: u32| match self.marker {
            Some(marker) => {
                view.formation(unit).outline().distance_to_point(marker.at).is_within(Inches(inches.into()))
            }
            None => unit == host || view.formation(unit).is_within(view.formation(bearer), Inches(inches.into())),
        };
        let within = |units: &mut dyn Iterator<Item = UnitId>, inches: u32| {
            units.filter(|&unit| is_near(unit, inches)).map(Whom::unit).collect()
        };
        match on {
            None | Some(Selector::Target) => vec![self.target.unwrap_or(self.bearer)],
            Some(Selector::Bearer | Selector::Touching | Selector::Template(_)) => vec![self.bearer],
            Some(Selector::Unit) => vec![Whom::unit(host)],
            Some(Selector::Enemy) => self.enemy.map(Whom::only).into_iter().collect(),
            Some(Selector::InContact) => view.board.foes_of(host).map(Whom::unit).collect(),
            Some(Selector::Attached) => attached::near(view, host).map(Whom::unit).collect(),
            Some(Selector::Friends(inches)) => within(&mut view.of_side(side), inches.into()),
            Some(Selector::Enemies(inches)) => within(&mut view.of_side(side.other()), inches.into()),
            Some(Selector::Everyone(_)) => within(&mut view.on_table(), reach),
            Some(Selector::Army) => {
                let is_a_unit = |&unit: &UnitId| view.board[unit].host.is_none() && view.board[unit].wounds > 0;
                view.setup.ids_of(side).filter(is_a_unit).map(Whom::unit).collect()
            }
            Some(Selector::Wizards) => view.wizards(side).map(|wizard| Whom::only(Figure::whole(wizard))).collect(),
            Some(Selector::EnemyCharacter) => {
                let fiercest = |foe: UnitId| {
                    let enemy = view.setup.combined_unit(view.board, foe);
                    enemy.fiercest(|member| {
                        member == Member::Troops || contact::is_against(view, enemy.body(member).id, host)
                    })
                };
                view.board
                    .foes_of(host)
                    .filter_map(fiercest)
                    .max_by_key(|character| character.0)
                    .map(|character| character.1)
                    .into_iter()
                    .collect()
            }
        }
    }
}
