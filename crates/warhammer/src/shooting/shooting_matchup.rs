//! Shooting with no table: two units face to face on open ground, with every model in range and able to see.

use std::sync::Arc;

use rankfile_kernel::{
    Problem, Side,
    board::{Board, Change, Figure, Mission, Scenario, UnitArc, UnitId},
    order::Names,
    ruleset::{Cover, Refusal, Rule},
    setup::Forces,
};
use rankfile_table::{Degrees, Inches, Point, Pose};

use super::{Firing, Shot, gun::Gun, shot_target::ShotTarget, target_bases::TargetBases, volley::Arms};
use crate::{
    ruleset::{Keyword, Ruleset, Selector},
    setup::Setup,
    unit::{Backing, CombinedUnit, Member, Unit, WoundsLeft},
};

/// The middle of the target's front edge is at 0, 0, and the shooters look up the table at it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShootingMatchup {
    setup: Setup,
    board: Board,
    /// The same with both units fresh, and what they have left, if either is not.
    hurt: Option<(Board, [WoundsLeft; 2])>,
    range: Inches,
    /// Its `at_chargers` says only whether they stand and shoot.
    pub firing: Firing,
    pub cover: Option<Cover>,
    /// The leaders who are near the target.
    pub backing: Backing,
    /// A unit is near that can look out for the target, if that is a lone character.
    pub has_friends_near: bool,
    sniped: Option<Figure>,
}

impl ShootingMatchup {
    pub fn new(rules: Arc<Ruleset>, units: [Arc<Unit>; 2], range: Inches) -> Result<Self, Problem> {
        let names = Side::BOTH.map(|side| side.to_string());
        let setup = Setup::new(
            rules,
            Forces {
                names,
                armies: units.map(|unit| vec![unit]),
                scenario: Scenario::default(),
                mission: Mission::default(),
                position: None,
            },
        )?;
        let board = setup.empty_board();
        let poses = [(-range.0, 0.0), (0.0, 180.0)];
        let place = |(unit, (y, facing)): (UnitId, (f64, f64))| {
            Change::placed(unit, &board[unit].formation.at(Pose { at: Point::new(0.0, y), facing: Degrees(facing) }))
        };
        let board = board.with(setup.listed().zip(poses).map(place));
        let (firing, cover, backing, has_friends_near, sniped) = Default::default();
        Ok(Self { setup, board, hurt: None, range, firing, cover, backing, has_friends_near, sniped })
    }

    /// Leaves the shooters and the target with so many wounds.
    pub fn set_wounds(&mut self, left: [WoundsLeft; 2]) {
        let fresh = self.hurt.take().map_or_else(|| self.board.clone(), |hurt| hurt.0);
        let changes = self.setup.listed().zip(left).flat_map(|(unit, left)| {
            // Those who have outlived their unit are taken to stand where its last model did.
            self.setup.combined_unit(&fresh, unit).changes_to(WoundsLeft { wounds: left.wounds.max(1), ..left })
        });
        self.board = fresh.with(changes);
        self.hurt = Some((fresh, left));
    }

    /// Has the shooters pick out a character or champion of the target.
    pub fn snipe(&mut self, name: &str) -> Result<(), Problem> {
        let names = Names(self.setup.ids_of(Side::B).map(|unit| (unit, self.setup.name(unit))).collect());
        let figure = names.figure_named(&name.split_whitespace().collect::<Vec<_>>())?;
        let member =
            self.unit(Side::B).member(figure).ok_or_else(|| Problem::new(format!("the target has no `{name}`")))?;
        self.sniped = Some(figure).filter(|_| member != Member::Troops);
        Ok(())
    }

    pub fn unit(&self, side: Side) -> CombinedUnit<'_> {
        let bare = |side| self.setup.combined_unit(&self.board, self.setup.ids_of(side).next().unwrap_or(UnitId(0)));
        let mut unit = bare(side);
        unit.wounds_left = self.hurt.as_ref().map_or(unit.wounds_left, |hurt| hurt.1[side]);
        for from in Side::BOTH {
            let reaches = |on| match on {
                Selector::Unit | Selector::Friends(_) => from == side,
                Selector::Enemies(inches) => from != side && self.range.is_within(Inches(inches.into())),
                _ => false,
            };
            bare(from).auras().filter(|aura| reaches(aura.1.on)).for_each(|(_, grant)| unit.give(grant, 1, None, true));
        }
        unit
    }

    pub fn shot_target(&self) -> ShotTarget<'_> {
        let combined = self.unit(Side::B);
        let sniped = self.sniped.and_then(|figure| combined.member(figure));
        let is_alone = combined.is_character(Member::Troops);
        ShotTarget {
            rules: &self.setup.rules,
            combined,
            arc: UnitArc::Front,
            has_friends_near: self.has_friends_near && is_alone && self.setup.rules.mechanics().shooting.lone_look_out,
            sniped,
        }
    }

    pub fn target_bases(&self) -> TargetBases {
        TargetBases::of(&self.setup, &self.board, &self.unit(Side::B), Point::new(0.0, -self.range.0))
    }

    pub fn shot(&self) -> Result<Shot<'_>, Refusal> {
        let rules = &*self.setup.rules;
        let combined = self.unit(Side::A);
        let shot_target = self.shot_target();
        let at_chargers = self.firing.at_chargers.map(|_| shot_target.combined.is_upon_them(self.range));
        let arms = Arms::of(
            rules,
            &combined,
            &shot_target.combined,
            Firing {
                at_chargers,
                snipes: self.sniped.is_some(),
                stands_out: shot_target.sniped.is_some_and(|member| shot_target.combined.stands_out(member, rules)),
                ..self.firing
            },
        )?;
        if self.firing.indirect && !arms.missile_attacks[0].1.armed.missile.indirect {
            return Err(
                rules.refusal(Rule::ShootingSight, format!("{} cannot fire at what they do not see.", combined.name()))
            );
        }
        let reach = arms.reach(rules);
        let stands = self.setup.stands(&self.board, combined.troops.id);
        if !self.range.is_within(reach) && at_chargers.is_none() {
            let why = format!(
                "{} are {} away, and {} can shoot {reach} at most.",
                shot_target.combined.name(),
                self.range,
                combined.name()
            );
            return Err(rules.refusal(Rule::ShootingRange, why));
        }
        if rules.mechanics().shooting.waits_for_chargers()
            && !(self.range - shot_target.combined.comes_on(self.range)).is_within(reach)
        {
            let why = format!("{} will not come within range of {}.", shot_target.combined.name(), combined.name());
            return Err(rules.refusal(Rule::ChargersInRange, why));
        }
        if let Some(rule) = shot_target.combined.rule_of(Keyword::Sudden).filter(|_| at_chargers.is_some()) {
            return Err(Refusal {
                rule,
                why: format!("{} come on by magic, and cannot be shot at.", shot_target.combined.name()),
            });
        }
        let member = arms.missile_attacks[0].0;
        let mut base = self.board[combined.troops.id].formation.outline();
        base.centre.y += base.half.y - stands[0].base.half.y;
        base.half = stands[0].base.half;
        Ok(match arms.gun(rules, combined.name_of(member), base, &shot_target, self.range, || self.cover) {
            Some(mut gun) => {
                // Chargers come on until they are in range.
                if at_chargers.is_some() && rules.mechanics().shooting.waits_for_chargers() {
                    let target_bases = self.target_bases();
                    let mut gap = self.range.min(reach);
                    loop {
                        gun.base.centre.y = -gap.0 - gun.base.half.y;
                        gap = gap - Gun::STRIDE;
                        if gap <= Inches::ZERO || gun.is_near_enough(Point::ZERO, &target_bases) {
                            break;
                        }
                    }
                }
                Shot::Gun(gun.into())
            }
            None => Shot::Volley(arms.volley(
                &combined,
                &shot_target,
                arms.marksmen(&stands, |_| self.range, |_| true).map(|marksman| (marksman, self.cover)),
            )),
        })
    }

    /// What the units have that the engine does not apply.
    pub fn ignored(&self) -> Vec<String> {
        Side::BOTH.into_iter().flat_map(|side| self.unit(side).ignored()).collect()
    }

    /// What was taken for granted in reading the units.
    pub fn assumed(&self) -> Vec<String> {
        Side::BOTH.into_iter().flat_map(|side| self.unit(side).assumed()).collect()
    }
}
