//! What a matchup takes for granted, in words.

use rankfile_kernel::{
    Side,
    board::{Aim, Post, UnitArc},
    words::count,
};

use super::matchup::Matchup;
use crate::{
    ruleset::{Condition, Keyword, flies_freely},
    unit::{CombinedUnit, Context, Member},
};

impl Matchup<'_> {
    /// What the units have that the engine does not apply.
    pub fn ignored(&self) -> Vec<String> {
        self.all().flat_map(|(_, unit)| unit.ignored()).collect()
    }

    /// The choices made on the players' behalf, and those that they made.
    pub fn assumed(&self) -> Vec<String> {
        let mut assumed = vec![];
        if self.is_assault() && self.rules.mechanics().combat.assaults_go_on {
            assumed.push("Only the first round of the assault is fought. If nobody breaks, it is undecided.".into());
        } else if self.is_assault() {
            assumed
                .push("An assault is one round. If nobody breaks, the attackers fall back and it is undecided.".into());
        } else if self.charger.is_none() && self.arc != UnitArc::Front {
            let name = self.units[Side::B].name();
            assumed.push(format!("Nobody charged, so it is {name} that are fought in the {}.", self.arc));
        }
        if self.rules.mechanics().combat.lapping {
            assumed.push("No winner widens its front, or sends more models to lap round.".into());
        }
        assumed.extend(self.tell_the_challenge());
        assumed.extend(self.tell_of_allies());
        for (index, (side, unit)) in self.all().enumerate() {
            self.tell_of_guests(index, &mut assumed);
            let mut of_rules = vec![];
            for (.., enemy) in self.opponents().filter(|pair| std::ptr::eq(pair.1, unit)) {
                self.tell_of_rules(side, [unit, enemy], &mut of_rules);
            }
            for sentence in of_rules {
                assumed.extend((!assumed.contains(&sentence)).then_some(sentence));
            }
            if index == side as usize {
                self.tell_of_backing(side, &mut assumed);
            }
        }
        self.tell_of_abilities(&mut assumed);
        assumed.extend(self.all().flat_map(|(_, unit)| unit.assumed()));
        assumed
    }

    fn tell_of_allies(&self) -> Vec<String> {
        if self.allies.is_empty() {
            return vec![];
        }
        let mut told = vec![
            "No unit turns or moves. One with no enemy left to touch is out of the fight, and pursues if it can."
                .into(),
        ];
        let lends = |(_, unit): (Side, &CombinedUnit)| {
            unit.auras().next().is_some()
                || unit.bodies().any(|body| body.has_battle_standard || body.regiment.is(Keyword::General))
        };
        told.extend(self.all().any(lends).then(|| {
            "A general, a battle standard or a rule with a range reaches every unit, while its own is in the fight."
                .into()
        }));
        told
    }

    fn tell_the_challenge(&self) -> Option<String> {
        let melee = self.first_melee();
        let Some(challenger) = self.choices.challenger.map(|figure| melee.name_of(figure)) else {
            let could = Side::BOTH.into_iter().any(|side| melee.challengers(side).next().is_some());
            return could.then(|| "No challenge is issued.".into());
        };
        let answer = match (self.choices.acceptor, self.choices.retires) {
            (Some(figure), _) => format!("{} accepts. They fight until one falls", melee.name_of(figure)),
            (None, Some(figure)) => format!("it is refused. {} sits out that round", melee.name_of(figure)),
            (None, None) => "it is refused".into(),
        };
        Some(format!("{challenger} issues a challenge in the first round, and {answer}. No other is issued."))
    }

    fn tell_of_guests(&self, fighter: usize, assumed: &mut Vec<String>) {
        let melee = self.first_melee();
        let unit = self.unit(fighter);
        for member in unit.living().filter(|&member| member != Member::Troops || unit.is_character(member)) {
            let name = unit.name_of(member);
            let figure = unit.figure(member);
            if let (Member::Guest(index), Some(post)) = (member, unit.post(member).filter(|post| post.stands())) {
                let place = match unit.footprint(member) {
                    _ if post == Post::Beside => {
                        format!("beside {}, since the front rank has no place for his base", unit.name())
                    }
                    [files, ranks] => {
                        format!("in the front rank of {}, in place of {}", unit.name(), count(files * ranks, "model"))
                    }
                };
                let contact = if melee.fighters[fighter].guests_in[index].is_some() { "in" } else { "out of" };
                assumed.push(format!("{name} stands {place}, and is {contact} contact."));
            }
            let is_a_target = self.choices.aims.iter().any(|aim| aim.at == figure);
            let is_in_challenge = self.choices.acceptor.is_some()
                && [self.choices.challenger, self.choices.acceptor].contains(&Some(figure));
            match member {
                _ if is_a_target || is_in_challenge || unit.post(member).is_some_and(Post::is_a_crew) => {}
                Member::Troops => {}
                Member::Champion => assumed.push(format!("No attacks are aimed at the champion of {}.", unit.name())),
                Member::Guest(_) => {
                    assumed.push(format!("No attacks are aimed at {name} while {} are left.", unit.name()))
                }
            }
        }
        for &Aim { by, at, attacks } in self.choices.aims.iter().filter(|aim| unit.member(aim.by).is_some()) {
            let how_many =
                attacks.map_or("All the attacks".into(), |attacks| format!("Up to {attacks} of the attacks"));
            let [by, at] = [by, at].map(|figure| melee.name_of(figure));
            assumed.push(format!("{how_many} of {by} that can reach {at} go there, in every round."));
        }
    }

    fn tell_of_rules(&self, side: Side, [unit, enemy]: [&CombinedUnit; 2], assumed: &mut Vec<String>) {
        let name = unit.name();
        let effects = |member| unit.active_effects(member, Context::default()).effects();
        if unit.command.champion && effects(Member::Troops).any(|source| source.effect.when.has(Condition::Standard)) {
            assumed.push(format!(
                "A champion of {name} who is left alone keeps all of the banner but its bonus to the result."
            ));
        }
        if unit.command.champion && unit.regiment().is_missile_troops() && !unit.regiment().has_own_champion() {
            assumed.push(format!("The champion of {name} is a better shot, and has no extra Attack."));
        }
        if unit.living().flat_map(effects).any(|source| source.effect.breath.is_some()) {
            let when = if self.rules.options.breath_is_a_missile { "only for shooting" } else { "in the first round" };
            assumed.push(format!("{name} use their breath {when}."));
        }
        if self.charger == Some(side) && enemy.terror_of(unit).is_some() {
            assumed.push(format!("{} do not flee from the charge in terror.", enemy.name()));
        }
        let fears = |one: &CombinedUnit, other: &CombinedUnit| {
            self.rules.mechanics().psychology.tests_on_charges()
                && one.dread_of(Context::default(), other, Context::default()).is_some()
        };
        if self.charger == Some(side) && fears(unit, enemy) {
            assumed.push(format!("{name} have passed their test to charge what they fear."));
        }
        if self.charger == Some(side)
            && fears(enemy, unit)
            && enemy.would_flee_from(unit)
            && enemy.terror_of(unit).is_none()
        {
            assumed.push(format!(
                "{} are outnumbered, and have passed the test for fear that would have put them to flight.",
                enemy.name()
            ));
        }
        if self.rules.options.breath_returns_on > 0
            && unit.living().flat_map(effects).any(|source| source.effect.breath.is_some())
        {
            assumed.push(format!("{name} do not regain their breath."));
        }
        if self.rules.mechanics().psychology.frenzy_in_reach && unit.bodies().any(|body| body.frenzied) {
            assumed.push(format!("{name} began their last turn with an enemy in reach, and so are frenzied."));
        }
        if self.rules.mechanics().movement.fly_high && flies_freely(|keyword| unit.has(keyword)) {
            assumed.push(format!(
                "{name} are driven off if they lose a round and do not break, which counts as losing the fight."
            ));
        }
        assumed.extend(
            unit.regiment().active_spells().iter().map(|spell| format!("{name} are under {spell} in every round.")),
        );
    }

    fn tell_of_backing(&self, side: Side, assumed: &mut Vec<String>) {
        let name = self.units[side].name();
        if self.lapping[side] > 0 {
            assumed.push(format!(
                "{name} won the round before, and {} lap round until they lose one.",
                self.lapping[side]
            ));
        }
        if let Some(leadership) = self.backing[side].general {
            assumed.push(format!("A general of Leadership {leadership} is near {name} throughout."));
        }
        if self.backing[side].battle_standard {
            assumed.push(format!("A battle standard is near {name} throughout, and is not in the combat."));
        }
    }
}
