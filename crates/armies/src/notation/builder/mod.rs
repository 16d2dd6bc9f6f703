//! A unit being put together: from a file, if it comes from one, and then from the clauses of its line.

mod brackets;
mod defaults;

use std::{collections::HashSet, ops::Range, sync::Arc};

use rankfile_kernel::{
    Problem, Source,
    ruleset::{TroopType, WizardSpec},
    setup::Aspect,
    words::printable,
};
use rankfile_rules::Ruleset;
use rankfile_table::Base;
use rankfile_warhammer::{
    ruleset::{Carried, Item, Profile, Seat, Stat},
    unit::{Champion, Command, Machine, Mount, Role, Unit, UnitSpec},
};

use self::brackets::{read_champion, read_machine, read_mount};
use super::{
    clause::{self, Clause},
    game_system::System,
    imported::{Fate, ImportedName, Outcome, Owner},
    magic,
};
use crate::text::{Line, name_of};

/// What must be given of a unit and of a mount. Ballistic Skill can wait until there is something to shoot with.
const UNIT_NEEDS: [Stat; 8] = [Stat::M, Stat::WS, Stat::S, Stat::T, Stat::W, Stat::I, Stat::A, Stat::Ld];
pub const MACHINE_HAS: [Stat; 4] = [Stat::M, Stat::S, Stat::T, Stat::W];

#[derive(Clone, Debug, Default)]
pub struct UnitBuilder {
    pub name: String,
    /// What it is to the unit whose line it stands in, if it stands in one.
    pub role: Option<Role>,
    pub troop: Option<TroopType>,
    pub models: Option<u16>,
    pub wide: Option<u16>,
    pub base: Option<Base>,
    pub points: Option<f64>,
    /// The cost of one model, from which that of any number follows.
    pub points_each: Option<f64>,
    pub profile: Profile,
    /// The characteristics that have a value or a dash.
    pub given: Vec<Stat>,
    pub mount: Option<Mount>,
    pub machine: Option<Machine>,
    pub crew: Option<u16>,
    pub gear: Vec<Carried>,
    pub own_rules: Vec<Source>,
    pub command: Command,
    pub champion: Option<Champion>,
    pub guests: Vec<Guest>,
    pub save: Option<u8>,
    pub magic: WizardSpec,
    pub kindred: Option<String>,
    /// The name of its army's book.
    pub book: Option<String>,
    /// That of the catalogue or the roster that it comes from.
    pub system: Option<&'static System>,
    /// The names that such a file gives it. Once it is equipped, only those that the rules could not use are left.
    pub imported: Vec<ImportedName>,
    /// What became of the others.
    pub account: Vec<Outcome>,
    /// The save in its profile, and the points of armour that its mount gives beyond the usual one.
    pub listed_save: Option<u8>,
    pub mount_armour: u8,
    /// A monster's rider or handlers, until they are equipped and become guests.
    pub escort: Option<Box<UnitBuilder>>,
    /// The same for a howdah's crew, a pack's handlers and other models among the troops.
    pub extras: Vec<UnitBuilder>,
    /// The options that its owner named. Of several weapons, it fights with one of these.
    pub preferred: Vec<String>,
    /// Several of it are several units, as with heroes, monsters and war machines.
    pub stands_alone: bool,
    /// It comes from a whole list, which says nothing of widths.
    pub picks_its_width: bool,
    /// The limits of its catalogue that it breaks by itself.
    pub breaches: Vec<String>,
    /// What was taken for granted, unless the line speaks to the same thing.
    pub assumed: Vec<(Aspect, String)>,
    /// What its catalogue also offers it.
    pub options: Vec<String>,
    /// Its selection, if it is a guest from a catalogue.
    pub order: Option<Arc<crate::battlescribe::Order>>,
    /// The selection of a whole list that it comes from. The units of one selection share it.
    pub selection: Option<Arc<rankfile_roster::Selection>>,
    /// What a line or a file says is ignored. It stays so unless the line names it too, or the user defines it.
    pub mentions: Vec<String>,
    /// What else a catalogue says that is ignored, unless the line speaks to the same thing.
    pub notes: Vec<(Aspect, String)>,
}

#[derive(Clone, Debug)]
pub struct Guest {
    pub role: Role,
    pub unit: UnitSpec,
    pub builder: Box<UnitBuilder>,
}

/// Reads a guest as a unit of its own, from its role, its number, its whole clause and the clauses within that.
pub type ReadGuest<'a> = dyn FnMut(Role, Option<u16>, &str, &[&str]) -> Result<Guest, Problem> + 'a;

/// The line that is being read, and which of its clauses said what.
struct Reading<'a> {
    line: Line<'a>,
    said: Vec<(Aspect, Range<usize>)>,
    guest: &'a mut ReadGuest<'a>,
}

impl Reading<'_> {
    fn place(&self, aspect: &Aspect) -> Option<Range<usize>> {
        self.said.iter().rev().find(|(said, _)| said == aspect).map(|(_, span)| span.clone())
    }

    fn blame(&self, (part, problem): clause::Fault) -> Problem {
        self.line.blame(problem, self.line.span_of(part))
    }

    /// A line may override a file, but not itself.
    fn say(&mut self, aspect: Aspect, part: &str) -> Result<(), Problem> {
        let earlier = self.place(&aspect).map(|span| &self.line.text[span]);
        if let Some(earlier) =
            earlier.filter(|earlier| !earlier.eq_ignore_ascii_case(part) && !matches!(aspect, Aspect::Gear(_)))
        {
            return Err(self.blame((
                part,
                Problem::new(format!("`{part}` contradicts `{earlier}`")).with_help("keep one of them"),
            )));
        }
        self.said.push((aspect, self.line.span_of(part)));
        Ok(())
    }
}

impl UnitBuilder {
    /// A guest, so that he can be listed or named as any unit is.
    pub fn of(unit: &UnitSpec) -> Self {
        let UnitSpec {
            name, troop, models, base, points, profile, mount, machine, gear, own_rules, save, magic, ..
        } = unit.clone();
        let troop = Some(troop);
        let models = Some(models);
        let base = Some(base);
        let given = Stat::ALL.into();
        Self {
            name,
            troop,
            models,
            base,
            points,
            profile,
            given,
            crew: Some(unit.crew).filter(|&crew| crew > 1),
            mentions: unit.ignored.clone(),
            assumed: unit.assumed.iter().map(|note| (Aspect::Base, note.clone())).collect(),
            kindred: unit.kindred.clone(),
            book: unit.book.clone(),
            mount,
            machine,
            gear,
            own_rules,
            save,
            magic,
            ..Self::default()
        }
    }

    /// Some rules with its book and its own layers. `None` if it has neither.
    pub fn layered(&self, base: &Ruleset) -> Result<Option<Arc<Ruleset>>, Problem> {
        base.for_a_unit(self.book.as_deref(), &self.own_rules)
    }

    /// Lays the clauses over the builder and checks the result. `head` is the part of the line before them.
    pub fn finish(
        mut self,
        line: Line,
        head: &str,
        clauses: &[&str],
        base: &Arc<Ruleset>,
        guest: &mut ReadGuest,
    ) -> Result<(Self, Arc<Unit>), Problem> {
        let mut reading = Reading { line, said: vec![], guest };
        let layered = |builder: &Self| builder.layered(base).map(|layered| layered.unwrap_or(base.clone()));
        let rules = &layered(&self)?;
        let layers = self.own_rules.len();
        self.study(rules);
        let inherited = std::mem::take(&mut self.gear);
        let models = self.models;
        for &text in clauses {
            if magic::study(&mut self.magic, text, rules).map_err(|fault| reading.blame(fault))? {
                reading.said.push((Aspect::Magic, line.span_of(text)));
                continue;
            }
            let clause = match clause::read(text).map_err(|fault| reading.blame(fault))? {
                Clause::IfDefined(name) => known(name, rules).map_or(Clause::Ignored(name), Clause::Gear),
                clause => clause,
            };
            self.add(clause, text, &mut reading)?;
        }
        let defined = |note: &String| known(note, rules).filter(|carried| rules.is_the_users_own(&carried.name));
        self.gear
            .extend(self.mentions.extract_if(.., |note| defined(note).is_some()).filter_map(|note| defined(&note)));
        let typed = self.gear.clone();
        self.override_file(inherited, models, &reading, rules);
        self.equip(base, &typed);
        let rules = &if self.own_rules.len() == layers { rules.clone() } else { layered(&self)? };
        let is_one_man = self.models.unwrap_or(1) == 1
            && self.crew.is_none()
            && self.guests.is_empty()
            && self.command.models() == 0;
        if self.magic.level.is_some() && is_one_man && !self.gear.contains(&Carried::character()) {
            self.gear.push(Carried::character());
        }
        let is_a_machine = |carried: &Carried| rules.item(&carried.name, Seat::OnFoot).is_some_and(Item::is_a_machine);
        self.troop = self.troop.or(self.gear.iter().any(is_a_machine).then_some(TroopType::WarMachine));
        let at = |aspect: &Aspect| reading.place(aspect).unwrap_or(line.span_of(head));
        // A mistyped clause is the likelier fault, so it is reported before whatever its absence leads to.
        for carried in &self.gear {
            rules
                .effects_of(carried, Seat::OnFoot)
                .map_err(|problem| line.blame(problem, at(&Aspect::Gear(carried.name.clone()))))?;
        }
        if let Some(problem) = self.lacks() {
            let first_stat = reading.said.iter().find(|(said, _)| matches!(said, Aspect::Stat(_)));
            return Err(line.blame(problem, first_stat.map_or(line.span_of(head), |(_, span)| span.clone())));
        }
        let mut spec = self.unit(rules);
        if let Some(tables) = rules.warhammer().filter(|_| self.role.is_none()) {
            spec = spec.with_its_rider_apart(tables);
        }
        let regiment =
            base.warhammer_unit(spec, self.role).map_err(|unfit| line.blame(unfit.problem, at(&unfit.aspect)))?;
        Ok((self, regiment))
    }

    fn add(&mut self, clause: Clause, text: &str, reading: &mut Reading) -> Result<(), Problem> {
        let aspect = match clause {
            Clause::Models(models) => set(&mut self.models, models, Aspect::Models),
            Clause::Wide(wide) => set(&mut self.wide, wide, Aspect::Wide),
            Clause::Base(base) => set(&mut self.base, base, Aspect::Base),
            Clause::Points(points) => set(&mut self.points, points, Aspect::Points),
            Clause::PointsEach(each) => {
                self.points = None;
                set(&mut self.points_each, each, Aspect::Points)
            }
            Clause::Options(_) => {
                let problem = Problem::new("only a catalogue's unit has options").with_help("name it as FILE.cat#NAME");
                return Err(reading.blame((text, problem)));
            }
            Clause::Ignored(notes) | Clause::IfDefined(notes) => {
                self.mentions
                    .extend(notes.split(';').map(|note| printable(note.trim())).filter(|note| !note.is_empty()));
                return Ok(());
            }
            Clause::Kindred(name) => set(&mut self.kindred, name_of(name), Aspect::Kindred),
            Clause::Save(save) => set(&mut self.save, save, Aspect::Save),
            Clause::Troop(troop) => set(&mut self.troop, troop, Aspect::Troop),
            Clause::Crew(crew) => set(&mut self.crew, crew, Aspect::Crew),
            Clause::Mount(count, clauses) => {
                let (mount, troop) = read_mount(text, count, &clauses, reading)?;
                self.troop = self.troop.or(troop);
                set(&mut self.mount, mount, Aspect::Mount)
            }
            Clause::Machine(troop, clauses) => {
                self.troop = self.troop.or(troop);
                set(&mut self.machine, read_machine(&clauses, reading)?, Aspect::Machine)
            }
            Clause::Champion(clauses) => {
                self.command.champion = true;
                set(&mut self.champion, read_champion(&clauses, reading)?, Aspect::Champion)
            }
            Clause::Guest(role, models, clauses) => {
                self.guests.push((reading.guest)(role, models, text, &clauses)?);
                let is_of_a_monster = matches!(role, Role::Rider | Role::Howdah)
                    || role == Role::Handlers && self.models.is_none_or(|models| models == 1);
                self.troop = self.troop.or(is_of_a_monster.then_some(TroopType::Monster));
                Aspect::Guest(self.guests.len() - 1)
            }
            Clause::Gear(carried) => Aspect::Gear(self.gear.push_mut(carried).name.clone()),
            Clause::Command(more) => {
                self.command.champion |= more.champion;
                self.command.standard |= more.standard;
                self.command.musician |= more.musician;
                return Ok(());
            }
            Clause::Stats(stats) => {
                return stats.into_iter().try_for_each(|(word, stat, value)| {
                    self.profile[stat] = value;
                    self.given.push(stat);
                    reading.say(Aspect::Stat(stat as usize), word)
                });
            }
        };
        reading.say(aspect, text)
    }

    /// Keeps what the file gave, except where the line says otherwise or makes it impossible.
    fn override_file(
        &mut self,
        inherited: Vec<Carried>,
        models_in_file: Option<u16>,
        reading: &Reading,
        rules: &Ruleset,
    ) {
        let says = |aspect| reading.place(&aspect).is_some();
        let is_mounted = |troop| rules.troop(troop).is_some_and(|troop| troop.mounted);
        if says(Aspect::Troop) && !says(Aspect::Mount) && !self.troop.is_some_and(is_mounted) {
            self.mount = None;
        }
        if says(Aspect::Mount) && !says(Aspect::Troop) && !self.troop.is_some_and(is_mounted) {
            (self.troop, self.base) = (Some(TroopType::Cavalry), self.base.filter(|_| says(Aspect::Base)));
        }
        if let Some(models) = self.models.filter(|_| says(Aspect::Models)) {
            if !says(Aspect::Wide) {
                self.wide = self.wide.map(|wide| wide.min(models));
            }
            if !says(Aspect::Points) {
                self.points =
                    self.points.map(|points| points * f64::from(models) / f64::from(models_in_file.unwrap_or(1)));
            }
        }
        let item = |name: &str| rules.item(name, Seat::OnFoot);

        let typed: Vec<&Item> = self.gear.iter().filter_map(|carried| item(&carried.name)).collect();
        let is_kept = |old: &Carried| {
            item(&old.name).is_none_or(|item| old.foes(item).is_some() || !typed.iter().any(|new| new.displaces(item)))
        };
        self.gear.splice(0..0, inherited.into_iter().filter(is_kept));
        self.notes.retain(|(aspect, _)| !says(aspect.clone()));
        self.assumed.retain(|(aspect, _)| !says(aspect.clone()));
    }

    fn lacks(&self) -> Option<Problem> {
        // A crew needs no Movement, Toughness or Wounds of its own when the rest of the model has them.
        let is_borne = |stat| match stat {
            Stat::M if self.machine.is_some() && self.mount.is_some() => true,
            Stat::T | Stat::W if self.troop == Some(TroopType::WarMachine) => stat == Stat::W,
            Stat::M | Stat::T | Stat::W => self.machine.is_some_and(|machine| machine.profile[stat].is_some()),
            _ => false,
        };
        let missing: Vec<Stat> =
            UNIT_NEEDS.into_iter().filter(|&stat| !self.given.contains(&stat) && !is_borne(stat)).collect();
        missing.first()?;
        let problem = match self.given.is_empty() {
            true => Problem::new(format!("{} has no profile", self.name))
                .with_help("give one after a comma, like `M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7`, or name a unit in a file, like `border-guard#Halberdiers`"),
            false => Problem::new(format!("{} has no {}", self.name, list(&missing))).with_help("a whole profile looks like `M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7`"),
        };
        Some(problem)
    }

    /// What a catalogue says of the unit that it does not have.
    pub fn ignored(&self, rules: &Ruleset) -> Vec<String> {
        let usual = rules.troop(self.troop.unwrap_or_default());
        let seat = usual.map_or(Seat::OnFoot, |troop| troop.seat());
        let held = self
            .gear
            .iter()
            .chain(self.mount.iter().flat_map(|mount| &mount.gear))
            .chain(usual.iter().flat_map(|troop| &troop.rules));
        let held: Vec<&Item> = held.filter_map(|carried| rules.item(&carried.name, seat)).collect();
        let mention = |name: &String| match rules
            .item(name.split('(').next().unwrap_or(name), seat)
            .filter(|_| !name.contains(':'))
        {
            Some(item) if !item.does_something() && item.not_applied.is_none() => None,
            Some(item) if held.iter().any(|held| held.id == item.id) => None,
            Some(item) if item.not_applied.is_none() => {
                Some(format!("{name}, which applies only if the line names it"))
            }
            _ => Some(name.clone()),
        };
        self.left_out().chain(self.mentions.iter().filter_map(mention)).collect()
    }

    /// All that is ignored, but for its mentions.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        let of_account = self.account.iter().filter_map(|outcome| match &outcome.fate {
            Fate::Ignored(note) | Fate::Partly(_, note) => Some(note.clone()),
            _ => None,
        });
        let all = self.imported.iter().map(|name| self.listed_as(name)).chain(of_account);
        let mut seen = HashSet::new();
        all.chain(self.notes.iter().map(|(_, note)| note.clone())).filter(move |note| seen.insert(note.clone()))
    }

    /// The note that lists an unused name. One that the whole unit has is not listed again for its champion or mount.
    pub fn listed_as(&self, name: &ImportedName) -> String {
        let is_the_units = |other: &&ImportedName| other.owner == Owner::Troops && other.name == name.name;
        self.imported.iter().find(is_the_units).unwrap_or(name).listed_name()
    }

    /// With its rider's.
    pub fn all_points(&self) -> f64 {
        self.points.unwrap_or(0.0) + self.escort.as_ref().map_or(0.0, |escort| escort.all_points())
    }

    pub fn assume(&mut self, aspect: Aspect, note: String) {
        if self.assumed.iter().all(|(_, old)| *old != note) {
            self.assumed.push((aspect, note));
        }
    }
}

/// The weapon, armour or rule that a text names, if it can be used as it stands.
fn known(text: &str, rules: &Ruleset) -> Option<Carried> {
    text.parse().ok().filter(|carried| rules.effects_of(carried, Seat::OnFoot).is_ok())
}

fn set<T>(field: &mut Option<T>, value: T, aspect: Aspect) -> Aspect {
    *field = Some(value);
    aspect
}

fn list(stats: &[Stat]) -> String {
    stats.iter().map(|stat| format!("{} ({stat})", stat.long_name())).collect::<Vec<_>>().join(" or ")
}
