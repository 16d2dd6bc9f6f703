//! `rankfile shoot`.

use std::sync::Arc;

use rankfile_kernel::{
    Problem, Side, Source,
    board::Post,
    fact::Section,
    order::Load,
    ruleset::{Refusal, Rule, RuleId},
};
use rankfile_odds::{ShotMethod, ShotOdds};
use rankfile_rules::GameRules;
use rankfile_table::{Inches, Point};
use rankfile_view::percent;
use rankfile_warhammer::{
    Blow,
    attack::Reason,
    ruleset::{Method, Ruleset},
    shooting::{Firing, MissileAttack, ShootingMatchup, Shot, ShotTarget},
    unit::{Backing, CombinedUnit, Member},
};

use super::{
    Report,
    approach::Laid,
    args::ShootArgs,
    context::QueryContext,
    figures::{BaseHit, Fired, Notes, ShotDetails, ShotFigures, ShotRolls},
    odds,
    page::Page,
    read_inches,
};

fn read_aim(text: &str) -> Result<Point, Problem> {
    let number =
        |word: &str| word.trim().trim_end_matches(['"', '”']).parse().ok().filter(|inches: &f64| inches.abs() <= 1e4);
    text.split_once(',').and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?))).ok_or_else(|| {
        let help =
            "write it like --aim 0,-6: inches to the right of the middle of the target's front edge, and beyond it";
        Problem::new("an aim is two numbers").with_help(help).at(&Source::new("--aim", text), 0..text.len())
    })
}

fn read_guess(text: &str, shooting_matchup: &ShootingMatchup) -> Result<Inches, Problem> {
    if matches!(shooting_matchup.shot(), Ok(shot) if !is_guessed(&shot, &shooting_matchup.shot_target())) {
        let problem = Problem::new("the range of this shot is not guessed").with_help("leave out --guess");
        return Err(problem.at(&Source::new("--guess", text), 0..text.len()));
    }
    read_inches("--guess", text)
}

fn is_guessed(shot: &Shot, shot_target: &ShotTarget) -> bool {
    shot_target.rules.mechanics().shooting.guessed_ranges
        && matches!(shot, Shot::Gun(gun) if gun.missile_attack.armed.missile.is_guessed())
}

fn set_up(
    args: &ShootArgs,
    range: Inches,
    rules: &Arc<Ruleset>,
    context: &QueryContext,
) -> Result<ShootingMatchup, Problem> {
    let units = context.warhammer_units(args.spells.on(&args.a, &args.b))?;
    args.check_the_game(&context.rules)?;
    let mut shooting_matchup = ShootingMatchup::new(rules.clone(), units, range)?;
    let loads =
        [(args.grapeshot, Load::Grapeshot), (args.breath, Load::Breath), (args.single_shots, Load::SingleShots)];
    let load = loads.into_iter().find(|load| load.0).map_or(Load::Usual, |load| load.1);
    shooting_matchup.firing = Firing {
        load,
        moved: args.moved,
        at_chargers: args.stand_and_shoot.then_some(false),
        from_a_hill: args.from_hill,
        indirect: args.indirect,
        ..Firing::default()
    };
    shooting_matchup.cover = args.cover();
    (shooting_matchup.backing, shooting_matchup.has_friends_near) = (
        Backing { general: args.b_general, battle_standard: args.b_battle_standard, borrowed: None },
        args.near_friends,
    );
    args.snipe
        .as_ref()
        .map(|name| {
            shooting_matchup.snipe(name).map_err(|problem| problem.at(&Source::new("--snipe", name), 0..name.len()))
        })
        .transpose()?;
    Ok(shooting_matchup)
}

pub fn run(args: &ShootArgs, context: &QueryContext) -> Result<Report<ShotFigures>, Problem> {
    let range = read_inches("--range", &args.range)?;
    let aim = args.aim.as_deref().map(read_aim).transpose()?;
    let shooting_matchup = match context.rules.of_its_game() {
        GameRules::Warhammer(rules) => set_up(args, range, rules, context)?,
        GameRules::Battlesystem(rules) => return super::battlesystem::shoot(args, range, rules, context),
    };
    let guess = args.guess.as_ref().map(|text| read_guess(text, &shooting_matchup)).transpose()?;
    let aim = aim.or(guess.map(|guess| Point::new(0.0, (guess - range).0)));
    let names = Side::BOTH.map(|side| shooting_matchup.unit(side).name());
    let shot_target = shooting_matchup.shot_target();
    let ignored = shooting_matchup.ignored();
    let title = format!("{} shoot at {} from {range}, under {} rules", names[0], names[1], shot_target.rules.name());
    let mut page = Page::default();
    let (shot, odds) =
        match shooting_matchup.shot().and_then(|shot| Ok((shot, rankfile_odds::shoot(&shooting_matchup, aim)?))) {
            Ok(both) => both,
            Err(refusal) => return Ok(refused(&title, &refusal, &ignored)),
        };
    if let (Some(text), None) = (&args.aim, odds.aim) {
        let problem = Problem::new(format!("{} are not aimed at a spot", names[0])).with_help("leave out --aim");
        return Err(problem.at(&Source::new("--aim", text), 0..text.len()));
    }
    check_each_flag_counts(args, &shooting_matchup.unit(Side::A), &shot, &shot_target)?;
    let target_bases = shooting_matchup.target_bases();
    let svg = context.draws.then(|| rankfile_view::heat_map(&odds, &target_bases, names[1], &title, &ignored));

    headline(&mut page, &odds, names[1], &title, aim.is_some());
    if odds.heat.is_some() {
        page.figure(rankfile_view::heat_figure(&odds, &target_bases));
    }
    page.losses(&format!("Wounds that {} lose", names[1]), Side::B, &odds.losses);
    if !odds.slain.is_empty() {
        page.heading("Slain");
        page.table(
            [vec!["Who".into(), "Chance".into()]]
                .into_iter()
                .chain(odds.slain.iter().map(|(name, &chance)| vec![name.clone(), percent(chance)])),
        );
    }
    let rolls = rolls(&shot, &shot_target);
    let assumed = [assumed(args, &shot, &shot_target), shooting_matchup.assumed()].concat();
    tell_the_rolls(&mut page, &rolls);
    let notes = Notes::tell(&mut page, &context.rules, assumed, ignored, rules_used(args, &shot, &shot_target, &rolls));
    let tidy = |at: Point| (at * 1e6).round() / 1e6 + 0.0;
    let bases = odds.heat.as_ref().map(|heat| {
        target_bases
            .stands
            .iter()
            .zip(heat)
            .map(|(stand, &hit)| BaseHit { at: tidy(stand.base.centre).into(), hit })
            .collect::<Vec<_>>()
    });

    let fired = Fired { odds, details: ShotDetails::Warhammer { bases, rolls }, refused: (), notes };
    Ok(Report { svg, ..Report::new(page, ShotFigures::Fired(fired.into())) })
}

pub fn refused(title: &str, refusal: &Refusal, ignored: &[String]) -> Report<ShotFigures> {
    let mut page = Page::default();
    page.strong(format!("Refused: {title}."));
    page.ruled(&format!("  {}", refusal.why), &refusal.rule);
    page.list("Ignored", ignored);
    Report::new(page, ShotFigures::Refused { refused: refusal.clone(), ignored: ignored.into() }).refused_if(true)
}

fn headline(page: &mut Page, odds: &ShotOdds, target: &str, title: &str, is_aim_given: bool) {
    page.strong(format!("{target} lose {:.2} wounds on average, and panic {}.", odds.mean, percent(odds.panic)));
    if odds.misfire > 0.0 {
        page.line(format!("It misfires {}.", percent(odds.misfire)));
    }
    if let Some(Point { x, y }) = odds.aim {
        let depth = if y < 0.0 { "short of" } else { "beyond" };
        let across = if x < 0.0 { "left" } else { "right" };
        let [beyond, aside] = [y, x].map(|inches| Inches(inches.abs()));
        let why = if is_aim_given { "" } else { ", which does the most harm of the aims tried" };
        page.line(format!(
            "It is aimed {beyond} {depth} the middle of their front edge and {aside} to the {across}{why}."
        ));
    }
    page.aside(match odds.method {
        ShotMethod::Exact => format!("{title}. These odds are exact."),
        ShotMethod::Integrated { error } => {
            format!("{title}. The direction of scatter is integrated, with an error of about {error:.0e} at most in any chance.")
        }
    });
}

fn rolls(shot: &Shot, shot_target: &ShotTarget) -> Vec<ShotRolls> {
    shot_target.places().iter().flat_map(|place| rolls_at(shot, shot_target, place)).collect()
}

fn rolls_at(
    shot: &Shot,
    shot_target: &ShotTarget,
    (member, section, place): &(Member, Option<Section>, String),
) -> Vec<ShotRolls> {
    let row =
        |who: String, shots: String, to_hit: Option<Option<Blow>>, why: &[Reason], missile_attack: MissileAttack| {
            let (blow, reasons) = missile_attack.blow_on(shot_target, *member, *section, true);
            let hit = match to_hit.map(|blow| blow.map(|blow| (blow.hit, blow.confirm))) {
                None | Some(Some((None, _))) => "automatic".into(),
                Some(None) => "cannot".into(),
                Some(Some((Some(hit), confirm))) => {
                    confirm.map_or(hit.to_string(), |confirm| format!("{hit}, then {confirm}"))
                }
            };
            let saves = odds::saves(blow.armour, blow.ward.map(|ward| (ward, "ward")), blow.regeneration);
            ShotRolls {
                who: who + place,
                shots,
                hit,
                wound: blow.wound.map(|wound| wound.needs),
                saves,
                damage: blow.damage.to_string(),
                reasons: [why, &reasons].concat(),
            }
        };
    match shot {
        Shot::Volley(volley) => (volley.batches.iter())
            .map(|batch| {
                let shots = match (batch.rolled, batch.shots) {
                    (Some(number), _) => format!("{} each", number.dice),
                    (None, Some(shots)) => shots.to_string(),
                    (None, None) if batch.missile_attack.armed.missile.more_dice > 0 => "artillery dice".into(),
                    (None, None) if batch.missile_attack.armed.missile.adds_a_d6 => "an artillery die and a D6".into(),
                    (None, None) => "an artillery die".into(),
                };
                row(batch.who.clone(), shots, Some(batch.to_hit), &batch.reasons, batch.missile_attack)
            })
            .collect(),
        Shot::Gun(gun) => {
            let (to_hit, why) = gun.to_hit.as_ref().map_or((None, &[][..]), |(blow, why)| (Some(*blow), why));
            let [direct, other] = [(true, ", direct hit"), (false, "")].map(|(is_direct, kind)| {
                row(format!("{}{kind}", gun.who), "1".into(), to_hit, why, gun.missile_attack.direct(is_direct))
            });
            if direct.reasons == other.reasons { vec![other] } else { vec![direct, other] }
        }
    }
}

fn tell_the_rolls(page: &mut Page, rolls: &[ShotRolls]) {
    page.heading("Rolls needed");
    let row = |rolls: &ShotRolls| {
        let wound = rolls.wound.map_or("cannot".into(), |needs| format!("{needs}+"));
        vec![
            rolls.who.clone(),
            rolls.shots.clone(),
            rolls.hit.clone(),
            wound,
            rolls.saves.clone(),
            rolls.damage.clone(),
        ]
    };
    page.table(
        [["Who", "Shots", "Hit", "Wound", "Saves", "Wounds each"].map(String::from).to_vec()]
            .into_iter()
            .chain(rolls.iter().map(row)),
    );
    page.heading("Where the numbers come from");
    for rolls in rolls {
        page.line(format!("  {}", rolls.who));
        rolls.reasons.iter().for_each(|reason| odds::reason(page, reason, ""));
    }
}

/// A flag that the rules pass over would be taken for having counted.
fn check_each_flag_counts(
    args: &ShootArgs,
    shooters: &CombinedUnit,
    shot: &Shot,
    shot_target: &ShotTarget,
) -> Result<(), Problem> {
    let rules = shot_target.rules;
    let is_unaimed = match shot {
        Shot::Gun(gun) => gun.to_hit.is_none(),
        Shot::Volley(volley) => volley.batches.iter().all(|batch| batch.reasons.is_empty()),
    };
    let is_alone = shot_target.combined.is_character(Member::Troops);
    let unused = [
        ("--cover", args.cover.is_some() && is_unaimed, "this shot does not roll to hit"),
        ("--from-hill", args.from_hill && rules.options().hill_shooting_ranks == 0, "a hill adds no shots"),
        ("--from-hill", args.from_hill && matches!(shot, Shot::Gun(_)), "this is one shot"),
        (
            "--single-shots",
            args.single_shots && !shooters.bodies().any(|body| body.regiment.has_as_a_choice(Load::SingleShots)),
            "they have no Multiple Shots",
        ),
        (
            "--near-friends",
            args.near_friends && !rules.mechanics().shooting.lone_look_out,
            "no unit looks out for a lone character",
        ),
        ("--near-friends", args.near_friends && !is_alone, "the target is not a lone character"),
    ];
    let Some((flag, _, why)) = unused.into_iter().find(|flag| flag.1) else { return Ok(()) };
    Err(Problem::new(format!("{flag} changes nothing under {} rules: {why}", rules.name())).with_help("leave it out"))
}

/// Adds what is to be said of a shot that comes before a fight.
pub(super) fn tell_of_a_step<Units>(shooting: &ShootingMatchup, laid: &mut Laid<Units>) {
    let (shot_target, Ok(shot)) = (shooting.shot_target(), shooting.shot()) else { return };
    let args = ShootArgs { stand_and_shoot: shooting.firing.at_chargers.is_some(), ..ShootArgs::default() };
    let used = rules_used(&args, &shot, &shot_target, &rolls(&shot, &shot_target));
    let lines = [
        (matches!(shot, Shot::Gun(_)), "A machine or a breath is aimed where it does most harm to the whole unit."),
        (is_guessed(&shot, &shot_target), "The range is guessed perfectly."),
        (used.contains(&shot_target.rules.id(Rule::Misfire)), "A misfire costs that shot, and nothing after it."),
        (
            used.contains(&shot_target.rules.id(Rule::Scatter)),
            "The direction of scatter is integrated, with a small error that `shoot` gives.",
        ),
    ];
    laid.assumed.extend(lines.into_iter().filter(|line| line.0).map(|line| line.1.into()));
    laid.used.extend(used);
}

fn rules_used(args: &ShootArgs, shot: &Shot, shot_target: &ShotTarget, rolls: &[ShotRolls]) -> Vec<RuleId> {
    let rules = shot_target.rules;
    let (weapons, method) = match shot {
        Shot::Gun(gun) => (vec![gun.missile_attack.armed], Some(gun.method())),
        Shot::Volley(volley) => (volley.batches.iter().map(|batch| batch.missile_attack.armed).collect(), None),
    };
    let target = shot_target.combined.regiment();
    let has_guests = !shot_target.combined.guests.is_empty();
    let lays_a_template = matches!(method, Some(Method::Stone | Method::Flame));
    let named = [
        (true, Rule::Panic),
        (true, Rule::Leadership),
        (method.is_none(), Rule::ShootingRanks),
        (lays_a_template, Rule::Templates),
        (method == Some(Method::Stone), Rule::Scatter),
        (method == Some(Method::Ball), Rule::Bounce),
        (method == Some(Method::Bolt), Rule::Bolt),
        (weapons.iter().any(|armed| armed.missile.misfires.is_some()), Rule::Misfire),
        (is_guessed(shot, shot_target), Rule::Guess),
        (args.indirect, Rule::Indirect),
        (args.stand_and_shoot, Rule::StandAndShoot),
        (args.near_friends, Rule::LoneCharacters),
        (has_guests, Rule::ShotCharacters),
        (target.has_parts(), if target.troop().crewed { Rule::Crew } else { Rule::ChariotParts }),
        (has_guests && method.is_some(), Rule::LookOutSir),
        (shot_target.combined.at_post(Post::Rider).is_some(), Rule::ShotRiders),
    ];
    (named.into_iter().filter(|rule| rule.0).map(|rule| rules.id(rule.1)))
        .chain(weapons.iter().map(|armed| armed.rule.clone()))
        .chain(rolls.iter().flat_map(|rolls| &rolls.reasons).map(|reason| reason.rule.clone()))
        .collect()
}

fn assumed(args: &ShootArgs, shot: &Shot, shot_target: &ShotTarget) -> Vec<String> {
    let name = shot_target.combined.name();
    let can_look_out = shot_target.rules.mechanics().shooting.lone_look_out;
    let is_alone = shot_target.combined.is_character(Member::Troops);
    let lines = [
        (true, format!("{name} face the shooters on open ground, and have lost nothing else in this phase.")),
        (
            is_guessed(shot, shot_target) && args.guess.is_none(),
            "The range is guessed perfectly. --guess tries another.".into(),
        ),
        (is_alone && can_look_out && !args.near_friends, format!("No unit is near enough to look out for {name}.")),
    ];
    lines.into_iter().filter(|line| line.0).map(|line| line.1).collect()
}
