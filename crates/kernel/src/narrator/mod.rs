//! Puts facts into English. This is the only place where an event gets its words.

mod acts;
mod moves;
mod questions;
mod rolls;
mod subject;

pub use self::subject::Subject;
use crate::{
    board::{Figure, Step, UnitId},
    event::Event,
    fact::{Destruction, Fact, Front, Loss, Modifier, Note, Reason, Striker},
    ruleset::Ruleset,
    side::Side,
    words::{count, possessive},
};

pub struct Narrator<'a> {
    pub subject: &'a dyn Fn(UnitId) -> Subject,
    pub armies: [&'a str; 2],
    pub rules: &'a Ruleset,
}

/// " (WS 4 against WS 3; halberd: +1 Strength)", or nothing.
fn in_brackets(reasons: &[Reason]) -> String {
    let texts: Vec<&str> = reasons.iter().map(|reason| reason.text.as_str()).collect();
    if texts.is_empty() { String::new() } else { format!(" ({})", texts.join("; ")) }
}

/// ", ranks +2, standard +1".
fn sum(modifiers: &[Modifier]) -> String {
    modifiers.iter().map(|Modifier { name, amount, .. }| format!(", {name} {amount:+}")).collect()
}

impl Narrator<'_> {
    /// Gives each event its words, and each roll the side of its owner.
    pub fn narrate(&self, events: &mut [Event]) {
        for Event { fact, text, .. } in events {
            if let Some(Fact::Rolled { by: Some(unit), side, .. }) = fact {
                *side = Some(self.unit(*unit).side);
            }
            *text = fact.as_ref().map(|fact| self.sentence(fact)).unwrap_or_default();
        }
    }

    /// What some dice are for, with nothing of how they fell.
    pub fn question(&self, fact: &Fact) -> String {
        match fact {
            Fact::Rolled { by, side, needs, purpose } => self.roll(*by, *side, *needs, purpose).question,
            Fact::Struck { by, at, .. } => {
                format!("The number of attacks of {} at {}", self.figure(*by), self.figure(*at))
            }
            Fact::Moved { unit, .. } => format!("The move of {}", self.unit(*unit)),
            _ => "The next roll".into(),
        }
    }

    fn unit(&self, unit: UnitId) -> Subject {
        (self.subject)(unit)
    }

    fn figure(&self, figure: Figure) -> Subject {
        let unit = self.unit(figure.unit);
        if figure.champion {
            Subject { name: figure.named(&unit.name), is_one: true, is_a_person: true, ..unit }
        } else {
            unit
        }
    }

    fn units(&self, units: &[UnitId]) -> Subject {
        let mut all = units.iter().map(|&unit| self.unit(unit));
        let first = all.next().unwrap_or_default();
        let joined = |all: Subject, (next, place): (Subject, usize)| {
            let between = if place == units.len() { " and " } else { ", " };
            Subject { name: format!("{all}{between}{next}"), is_one: false, ..all }
        };
        all.zip(2..).fold(first, joined)
    }

    fn sentence(&self, fact: &Fact) -> String {
        match *fact {
            Fact::Began { step, turn, side } => self.step(step, turn, self.armies[side]),
            Fact::Ended { points, winner: Some(side), by } => {
                let how = [
                    "",
                    " as the last on the field",
                    " for holding the building",
                    " as the enemy has broken",
                    " as the enemy concedes",
                ][by as usize];
                let noun = if points[side] == 1.0 { "point" } else { "points" };
                format!(
                    "The battle goes to {}{how}, with {} victory {noun} to {}.",
                    self.armies[side],
                    points[side],
                    points[side.other()]
                )
            }
            Fact::Ended { points: [a, b], winner: None, .. } => {
                format!("The battle is a draw, at {a} victory points to {b}.")
            }
            Fact::Acted { unit, ref act } => self.act(unit, act),
            Fact::Moved { unit, ref path, ref how } => self.movement(&self.unit(unit), path, how),
            Fact::Rolled { by, side, needs, ref purpose } => self.roll(by, side, needs, purpose).sentence,
            Fact::Fought { ref pairs } => {
                pairs.iter().map(|&pair| self.pair(pair)).collect::<Vec<_>>().join("; ") + "."
            }
            Fact::Struck {
                by,
                at,
                striker,
                timing,
                attacks,
                in_contact,
                supporting,
                ref timing_reasons,
                ref reasons,
            } => {
                let mut by = self.figure(by);
                if let Some(part) = striker.part() {
                    let is_one = by.is_a_person && striker == Striker::Mounts;
                    by = Subject {
                        name: format!("{} {}", possessive(&by.name), if is_one { "mount" } else { part }),
                        is_one,
                        ..by
                    };
                }
                let attacks = count(attacks, if striker.is_automatic() { "hit" } else { "attack" });
                let support = if supporting > 0 { format!(" and {supporting} supporting") } else { String::new() };
                let [when, why] = [timing_reasons, reasons].map(|reasons| in_brackets(reasons));
                let at = self.figure(at);
                format!(
                    "{by} strike{} {at} {timing}{when}: {attacks} from {in_contact} in contact{support}{why}.",
                    by.s()
                )
            }
            Fact::Shot { by, at, shots, models, ref weapon } => {
                let by = self.figure(by);
                let from = models.map_or(String::new(), |models| format!(" from {}", count(models, "model")));
                format!("{by} shoot{} at {}: {}{from} ({weapon}).", by.s(), self.unit(at), count(shots, "shot"))
            }
            Fact::Hit { at, hits, direct } => {
                format!("It strikes {}: {}.", self.unit(at), count(hits, if direct { "direct hit" } else { "hit" }))
            }
            Fact::Shared { at, hits } => format!("{} on {}.", count(hits, "hit"), self.figure(at)),
            Fact::Fell { at, lost, left, models_left, cause } => {
                loss(&self.figure(at), [lost, left, models_left], cause)
            }
            Fact::Destroyed { unit, cause } => self.destruction(&self.unit(unit), cause),
            Fact::Scored { ref units, total, wounds, ref bonuses } => {
                let units = self.units(units);
                format!("{units} score{} {total}: {}{}.", units.s(), count(wounds, "wound"), sum(bonuses))
            }
            Fact::Decided { ref winners, wiped_out, .. } if winners.is_empty() => {
                if wiped_out { "Nobody is left on either side." } else { "The round is a draw." }.into()
            }
            Fact::Decided { ref winners, margin, by_musician, wiped_out } => {
                let winners = self.units(winners);
                let s = winners.s();
                match (wiped_out, by_musician) {
                    (true, _) => format!("{winners} win{s}: no enemy is left."),
                    (_, true) => format!("The musician breaks the tie: {winners} win{s} by {margin}."),
                    _ => format!("{winners} win{s} by {margin}."),
                }
            }
            Fact::Noted { ref note } => self.note(note),
        }
    }

    fn step(&self, step: Step, turn: u8, army: &str) -> String {
        match (step, self.rules.game().shares_turns) {
            (Step::Charges, true) => format!("Turn {turn}."),
            (Step::Charges, false) => format!("Turn {turn}: {army}."),
            (Step::Deployment | Step::Scouts, _) => format!("Deployment: {army}."),
            (Step::Vanguard, _) => format!("The vanguard of {army} may move."),
            (Step::SecondCharges, _) => format!("Charges: {army}."),
            (Step::Chargers, _) => "No more charges are declared.".into(),
            (Step::Compulsory, _) => "Compulsory moves.".into(),
            (Step::Moves, true) => format!("First move: {army}."),
            (Step::Moves, false) => "Remaining moves.".into(),
            (Step::SecondMoves, _) => format!("Second move: {army}."),
            (Step::Magic | Step::LateMagic, _) => "Magic.".into(),
            (Step::Shooting, false) => "Shooting.".into(),
            (Step::Shooting | Step::SecondShooting, _) => format!("Missiles: {army}."),
            (Step::Combat, true) => "Melee.".into(),
            (Step::Combat, false) => "Close combat.".into(),
            (Step::EndOfTurn, _) => "End of the turn. Any combat that is still due is fought.".into(),
            (Step::Over, _) => "The battle is over.".into(),
        }
    }

    fn pair(&self, pair: [Front; 2]) -> String {
        let [a, b] = pair.map(|Front { unit, models, arc }| {
            let unit = self.unit(unit);
            match arc {
                Some(arc) => format!("{unit} ({models} at {} {arc})", unit.their()),
                None => format!("{unit} (with up to {})", count(models, "model")),
            }
        });
        format!("{a} fight{} {b}", self.unit(pair[Side::A].unit).s())
    }

    fn destruction(&self, unit: &Subject, cause: Destruction) -> String {
        let s = unit.s();
        let are = unit.are();
        match cause {
            Destruction::Casualties => format!("{unit} {are} destroyed."),
            Destruction::Broken => format!("{unit} break{s}, and {are} destroyed."),
            Destruction::Caught => format!("{unit} {are} caught and destroyed."),
            Destruction::CaughtRunning => format!("{unit} {are} caught on the run, and destroyed."),
            Destruction::RunDown { by } => {
                let by = self.unit(by);
                format!("{by} run{} down {unit}, who {are} destroyed.", by.s())
            }
            Destruction::CutOff => format!("{unit} cannot get clear of the enemy, and {are} destroyed."),
            Destruction::FledOffTable => format!("{unit} flee{s} off the table."),
            Destruction::RanOffTable => format!("{unit} run{s} off the table."),
            Destruction::WhirledAway => {
                format!("{unit} whirl{s} off the table or into impassable ground, and {are} lost.")
            }
            Destruction::NoRoomToDeploy => format!("There is no room left for {unit}, who take{s} no part."),
            Destruction::FellFromOnHigh => format!("{unit} fall{s} from on high, and {are} lost."),
            Destruction::Departed => format!("{unit} leave{s} the table for good."),
            Destruction::NoRoomToStand => format!("There is nowhere for {unit} to stand."),
        }
    }

    fn note(&self, note: &Note) -> String {
        match *note {
            Note::Simultaneous { timing } => format!("Both sides strike {timing}, so those who fall still strike."),
            Note::Precedence { ref units } => {
                let units = self.units(units);
                format!("{units} won the last round, and strike{} first at equal Initiative.", units.s())
            }
            Note::ChallengeOver { figures: [one, other] } => {
                format!("The challenge between {} and {} is over.", self.figure(one), self.figure(other))
            }
            Note::ShotStops => "It goes no further.".into(),
            Note::PassMagic { side } => format!("No more magic for now from {}.", self.armies[side]),
            Note::UseNothing { side } => format!("No ability is used by {}.", self.armies[side]),
            Note::Power { side, before, after } => {
                format!("The pool of {} goes from {before} to {after}.", self.armies[side])
            }
            Note::SpellStopped => "The spell is stopped.".into(),
            Note::TooDeep => "Abilities have set each other off as often as they may, and the rest do not fire.".into(),
            Note::Counters { ref spell, counters } => {
                format!("The marker of {spell} has gained {} in all.", crate::words::count(counters, "counter"))
            }
            Note::LetSpellThrough => "It is let through.".into(),
            Note::DrainMagic => "Drain Magic stops the spell, and ends the phase.".into(),
            Note::ObstacleDestroyed { terrain } => format!("The ball stops at the {terrain}, and destroys it."),
            Note::ArmyBreaks { side, fortitude, breaking_point } => format!(
                "The Fortitude of {} is {fortitude}, against a breaking point of {breaking_point}: the army breaks.",
                self.armies[side]
            ),
            Note::HoldsBuilding { side } => format!("The building is held by {}.", self.armies[side]),
            Note::VortexLeaves => "It leaves the table, and ends.".into(),
        }
    }
}

fn loss(victim: &Subject, [lost, left, models_left]: [u16; 3], cause: Loss) -> String {
    let s = victim.s();
    let rest = match (victim.is_one, left) {
        (true, 0) => if victim.is_a_person { "slain" } else { "none are left" }.into(),
        (true, _) => format!("{} left", count(left, "wound")),
        (false, 0) => "none are left".into(),
        (false, _) => format!("{} left", count(models_left, "model")),
    };
    match cause {
        Loss::Wounds => format!("{victim} lose{s} {}: {rest}.", count(lost, "wound")),
        Loss::Instability => {
            format!("{victim} {} unstable and lose{s} {}: {rest}.", victim.are(), count(lost, "wound"))
        }
        Loss::Hits { carried } => {
            let carried =
                if carried > 0 { format!(", with {} carried over", count(carried, "hit")) } else { String::new() };
            format!("{victim} take{s} {}: {} left{carried}.", count(lost, "hit"), count(models_left, "figure"))
        }
    }
}
