//! What each kind of roll, and each moment, knows. An effect or a trigger that asks for more could never hold.

use rankfile_dice::Reroll;
use rankfile_kernel::ruleset::Hook;

use crate::ruleset::{Condition, Conditions, Effect, Keyword, Stat};

/// A kind of roll, or of question, that an effect can bear on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Roll {
    Movement,
    /// An attack in close combat, or what else is asked of a unit in a fight.
    Fight,
    Shot,
    /// The hits of a spell or an action.
    Hits,
    Defence,
    Leadership,
    Casting,
    /// To dispel, to channel, or against a miscast.
    Magic,
}

/// Those that are known of a model wherever it is.
fn of_the_model() -> Conditions {
    use Condition::*;
    Conditions::of(&[
        OnFoot,
        Mounted,
        Frenzied,
        Standard,
        HandWeapon,
        TwoHands,
        MagicWeapon,
        Dazed,
        Guarding,
        Enraged,
        Departing,
        Wild,
        Roaming,
        Waiting,
        Formed,
        InWater,
        InMarsh,
        InWood,
        MostlyInWood,
        OnHill,
        Indoors,
        Engaged,
        Fleeing,
        Damaged,
    ])
}

fn of_a_fight() -> Conditions {
    use Condition::*;
    Conditions::of(&[FirstRound, Charging, Charged, Front, Flank, Rear, EnemyIndoors, InChallenge])
}

impl Roll {
    pub fn name(self) -> &'static str {
        [
            "movement",
            "close combat",
            "a shot",
            "the hits of a spell or an action",
            "a save",
            "a Leadership test",
            "a roll to cast",
            "that roll",
        ][self as usize]
    }

    pub fn knows(self) -> Conditions {
        use Condition::*;
        of_the_model().union(match self {
            Self::Movement | Self::Magic => Conditions::default(),
            Self::Fight | Self::Leadership => of_a_fight(),
            Self::Shot => Conditions::of(&[Shooting, EnemyIndoors, EnemyDiving]),
            Self::Hits => Conditions::of(&[Casting]),
            Self::Defence => of_a_fight().union(Conditions::of(&[
                Shot,
                ByFire,
                ByMagic,
                ByMachine,
                BySpell,
                ByMissile,
                ByTemplate,
                Overpowered,
                Outpaced,
            ])),
            Self::Casting => Conditions::of(&[Harming]),
        })
    }

    pub fn knows_the_enemy(self) -> bool {
        !matches!(self, Self::Movement | Self::Magic)
    }
}

/// What a trigger's own conditions, and those of its `if`s, can ask.
pub(super) fn known_at(at: Hook) -> Conditions {
    use Condition::*;
    let always = of_the_model().union(Conditions::of(&[Wounded, Slain]));
    always.union(match at {
        Hook::StartOfRound | Hook::EndOfRound => of_a_fight(),
        // Strikes are worked out as the round begins, before anyone knows who will be hurt.
        Hook::SixToHit | Hook::Hit | Hook::Wound | Hook::Kill | Hook::Struck | Hook::Hurt | Hook::Felled => {
            return of_the_model().union(of_a_fight());
        }
        // With no table, the first round's charger has had the start of its turn.
        Hook::StartOfTurn => Conditions::of(&[Charging]),
        Hook::Cast => Conditions::of(&[Harming]),
        Hook::EnemySpell | Hook::AfterEnemySpell => Conditions::of(&[Targeted, Harming]),
        _ => Conditions::default(),
    })
}

pub(super) fn has_an_enemy(at: Hook) -> bool {
    use Hook::*;
    matches!(
        at,
        StartOfRound
            | SixToHit
            | Hit
            | Wound
            | Kill
            | Struck
            | Hurt
            | Felled
            | Charge
            | LongCharge
            | DeclaresCharge
            | EndOfRound
            | Cast
            | Dispelled
            | EnemySpell
            | AfterEnemySpell
    )
}

fn rolls_of(keyword: Keyword) -> &'static [Roll] {
    use Keyword::*;
    match keyword {
        Slays | Flaming | Magical | IgnoresArmour | IgnoresPlainArmour | NoSaves | Kills | SixPierces | SixCleaves
        | IgnoresWards | IgnoresRegeneration => &[Roll::Fight, Roll::Shot, Roll::Hits],
        CausesPanic => &[Roll::Shot, Roll::Hits],
        Poison => &[Roll::Fight, Roll::Shot],
        Flammable
        | Ethereal
        | ImmuneToPoison
        | ImmuneToSlaying
        | ImmuneToMultipleWounds
        | SoftCover
        | HardCover
        | FirmArmour
        | Scattered
        | ParriesAllRound => &[Roll::Defence],
        MoveOrFire | QuickToFire | SlowToFire | VolleyFire | Sniper | NoLongRange | IgnoresCover | Reloads
        | StandsAndShoots | AimsLow | CannotShoot | SteadyAim | Ponderous | RapidFire | NoShootingPenalties
        | NoShootingModifiers | RerollsMisfire | RerollsScatter | BetterBounce => &[Roll::Shot],
        RerollsLeadership
        | PassesLeadership
        | IgnoresGeneral
        | LeadsNobody
        | IgnoresPanic
        | IgnoresBattleStandard
        | RetakesPassedTests => &[Roll::Leadership],
        HalvesCastingValue => &[Roll::Casting],
        StrikesFirst | StrikesLast | Fear | Terror | Frightens | ImmuneToPsychology | Frenzy | Stubborn
        | Unbreakable | Unstable | NoRanks | NoAttacks | Helpless | Loose | Dreads | CrumblesByTest
        | FirstByInitiative => &[Roll::Fight],
        _ => &[Roll::Movement],
    }
}

/// Each modifier that an effect has, by its name, with the rolls that read it.
pub(super) fn modifiers(effect: &Effect) -> Vec<(&'static str, &'static [Roll])> {
    use Roll::*;
    const ATTACKS: &[Roll] = &[Fight, Shot, Hits];
    let is_on = |reroll| reroll != Reroll::Nothing;
    let all: [(&str, bool, &[Roll]); _] = [
        ("M", effect.changes(Stat::M), &[Movement]),
        ("WS", effect.changes(Stat::WS), &[Fight]),
        ("BS", effect.changes(Stat::BS), &[Shot, Movement]),
        ("S", effect.changes(Stat::S), ATTACKS),
        ("T", effect.changes(Stat::T), &[Defence]),
        ("W", effect.changes(Stat::W), &[]),
        ("I", effect.changes(Stat::I), &[Fight]),
        ("A", effect.changes(Stat::A), &[Fight]),
        ("Ld", effect.changes(Stat::Ld), &[Leadership]),
        ("leadership_dice", effect.leadership_dice != 0, &[Leadership]),
        ("breaks_on", effect.breaks_on.is_some(), &[Fight]),
        ("attacks_times", effect.attacks_times.is_some(), &[Fight]),
        ("flight", effect.flight != 0, &[Movement]),
        ("pursuit", effect.pursuit != 0, &[Movement]),
        ("tempted_within", effect.tempted_within.is_some(), &[Casting]),
        ("ploughs", effect.ploughs.is_some(), &[Movement]),
        ("random_movement", effect.random_movement.is_some(), &[Movement]),
        ("ground_fails_on", effect.ground_fails_on.is_some(), &[Movement]),
        ("lends_leadership", effect.lends_leadership.is_some(), &[Movement]),
        ("to_hit", effect.to_hit != 0, &[Fight, Shot]),
        ("reroll_hits", is_on(effect.reroll_hits), &[Fight, Shot]),
        ("hits_on", effect.hits_on.is_some(), &[Fight, Shot]),
        ("hits_by_test", effect.hits_by_test.is_some(), &[Hits]),
        ("to_wound", effect.to_wound != 0, ATTACKS),
        ("reroll_wounds", is_on(effect.reroll_wounds), ATTACKS),
        ("wounds_on", effect.wounds_on.is_some(), ATTACKS),
        ("wounds_at_worst", effect.wounds_at_worst.is_some(), ATTACKS),
        ("armour_piercing", effect.armour_piercing != 0, ATTACKS),
        ("multiple_wounds", effect.multiple_wounds.is_some(), ATTACKS),
        ("enemy_rerolls_wards", is_on(effect.enemy_rerolls_wards), ATTACKS),
        ("strength_from", effect.strength_from.is_some(), &[Fight]),
        ("extra_ranks", effect.extra_ranks != 0, &[Fight]),
        ("combat_result", effect.combat_result != 0, &[Fight]),
        ("random_attacks", effect.random_attacks.is_some(), &[Fight]),
        ("impact_hits", effect.impact_hits.is_some(), &[Fight]),
        ("stomps", effect.stomps.is_some(), &[Fight]),
        ("breath", effect.breath.is_some(), &[Fight]),
        ("to_be_hit", effect.to_be_hit != 0, &[Fight]),
        ("shots", effect.shots.is_some(), &[Shot]),
        ("shooting_ranks", effect.shooting_ranks != 0, &[Shot]),
        ("shots_fire_on", effect.shots_fire_on.is_some(), &[Shot, Defence]),
        ("to_be_shot", effect.to_be_shot != 0, &[Defence]),
        ("enemy_rerolls_hits", is_on(effect.enemy_rerolls_hits), &[Defence]),
        ("enemy_rerolls_wounds", is_on(effect.enemy_rerolls_wounds), &[Defence]),
        ("armour", effect.armour != 0, &[Defence]),
        ("save", effect.save.is_some(), &[Defence]),
        ("reroll_armour", is_on(effect.reroll_armour), &[Defence]),
        ("ward", effect.ward.is_some(), &[Defence]),
        ("ward_bonus", effect.ward_bonus != 0, &[Defence]),
        ("reroll_wards", is_on(effect.reroll_wards), &[Defence]),
        ("parry", effect.parry.is_some(), &[Defence]),
        ("deflect", effect.deflect.is_some(), &[Defence]),
        ("regeneration", effect.regeneration.is_some(), &[Defence]),
        ("magic_resistance", effect.magic_resistance != 0, &[Defence]),
        ("to_cast", effect.to_cast != 0, &[Casting]),
        ("to_cast_dice", effect.to_cast_dice.is_some(), &[Casting]),
        ("casting_value", effect.casting_value != 0, &[Casting]),
        ("casting_dice", effect.casting_dice != 0, &[Casting]),
        ("to_dispel", effect.to_dispel != 0, &[Magic]),
        ("to_channel", effect.to_channel != 0, &[Magic]),
        ("miscast_save", effect.miscast_save.is_some(), &[Magic]),
        ("crumbling", effect.crumbling != 0, &[Fight]),
        ("restored_on", effect.restored_on.is_some(), &[Fight]),
        ("destroyed_on", effect.destroyed_on.is_some(), &[Fight]),
        ("impact_strength", effect.impact_strength != 0, &[Fight]),
        ("borrows_leadership", effect.borrows_leadership.is_some(), &[Leadership]),
        ("tunnels", effect.tunnels.is_some(), &[Movement]),
        ("tunnel_edge_on", effect.tunnel_edge_on.is_some(), &[Movement]),
        ("poison_on", effect.poison_on.is_some(), &[Fight, Shot]),
        ("slays_on", effect.slays_on.is_some(), ATTACKS),
        ("wounds_against", effect.wounds_against.is_some(), ATTACKS),
        ("best_ward", effect.best_ward.is_some(), &[Defence]),
        ("regeneration_bonus", effect.regeneration_bonus != 0, &[Defence]),
        ("loses", !effect.loses.is_empty(), &[Movement]),
        ("of_impact", !effect.of_impact.is_empty(), &[Fight]),
        ("stomp_strength", effect.stomp_strength != 0, &[Fight]),
        ("extra_attack", effect.extra_attack.is_some(), &[Fight]),
        ("reroll_regeneration", is_on(effect.reroll_regeneration), &[Defence]),
        ("break_margin", effect.break_margin != 0, &[Fight]),
        ("crumbling_if_steadfast", effect.crumbling_if_steadfast != 0, &[Fight]),
        ("to_be_cast_at", effect.to_be_cast_at != 0, &[Magic]),
        ("casts_through", effect.casts_through.is_some(), &[Magic]),
        ("ground_penalty", effect.ground_penalty != 0, &[Movement]),
        ("joins", !effect.joins.is_empty(), &[Movement]),
        ("joined_by", !effect.joined_by.is_empty(), &[Movement]),
        ("arrives_on", !effect.arrives_on.is_empty(), &[Movement]),
        ("to_charge", effect.to_charge.is_some(), &[Movement]),
        ("reroll_ground", is_on(effect.reroll_ground), &[Movement]),
        ("steadfast_ranks", effect.steadfast_ranks != 0, &[Fight]),
        ("unit_strength", effect.unit_strength.is_some(), &[Movement]),
        ("enemy_panic", effect.enemy_panic != 0, &[Shot, Hits]),
        ("to_table", effect.to_table != 0, &[Movement]),
        ("six_on", effect.six_on.is_some(), &[Fight]),
        ("ambush_edges", effect.ambush_edges.is_some(), &[Movement]),
    ];
    let numbers = all.into_iter().filter(|modifier| modifier.1).map(|(name, _, rolls)| (name, rolls));
    numbers.chain(effect.grants.iter().map(|&keyword| (keyword.name(), rolls_of(keyword)))).collect()
}
