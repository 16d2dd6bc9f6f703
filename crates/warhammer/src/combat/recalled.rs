//! The rules that have a part in a matchup, so that an answer can say which of them are only recalled.

use rankfile_kernel::{
    Side,
    board::Post,
    ruleset::{Rule, RuleId},
};

use super::Matchup;
use crate::{
    ruleset::{Keyword, flies_freely},
    unit::CombinedUnit,
};

impl Matchup<'_> {
    /// In no order, and some more than once.
    pub fn rules_used(&self) -> Vec<RuleId> {
        let mut used = vec![];
        for round in [self.opening(), self.opening().after(None)] {
            let melee = self.melee(round, self.wounds_left());
            for strike in melee.steps().iter().flatten() {
                let reasons = strike.reasons_by_lot.iter().flatten().chain(&strike.reasons);
                used.extend(reasons.map(|reason| reason.rule.clone()).chain(melee.cites(strike)));
                used.extend(strike.blow.armour.map(|_| self.rules.id(Rule::ArmourSave)));
            }
            for (index, (side, _)) in self.all().enumerate() {
                let test = melee.break_test(index);
                used.extend(
                    [test.steadfast, test.unbreakable, test.unstable, test.instability.map(|own| own.rule)]
                        .into_iter()
                        .flatten(),
                );
                used.extend(melee.bonuses(side).into_iter().map(|bonus| bonus.rule));
                used.extend(melee.fear_test(index).map(|(_, rule)| rule));
            }
        }
        self.all().for_each(|(side, unit)| used.extend(self.rules_of(side, unit)));
        // A book's rule may come to others, or change a number with no word said, so each that a unit has counts.
        let bodies = self.all().flat_map(|(_, unit)| unit.bodies());
        let held = bodies.flat_map(|body| &body.regiment.as_a_foe().under);
        let books = self.rules.books();
        used.extend(held.filter(|rule| books.iter().any(|book| book == rule.layer())).cloned());
        let has_points = self.first_melee().entrants().iter().flatten().any(|entrant| entrant.worth > 0.0);
        used.extend(has_points.then(|| self.rules.id(Rule::Victory)));
        used.extend(self.triggers().map(|(.., source)| source.rule.clone()));
        used
    }

    fn rules_of(&self, side: Side, unit: &CombinedUnit) -> Vec<RuleId> {
        let has = |is_such: fn(Post) -> bool| unit.guests.iter().any(|guest| is_such(guest.0));
        let always = [
            Rule::Contact,
            Rule::Initiative,
            Rule::Casualties,
            Rule::CombatResult,
            Rule::BreakTest,
            Rule::Leadership,
            Rule::Flee,
            Rule::Pursuit,
            Rule::Steadfast,
        ];
        let others = [
            (unit.command.champion, Rule::Champion),
            (unit.command.musician, Rule::Musician),
            (has(Post::stands), Rule::PlaceInRanks),
            (has(Post::stands), Rule::MakeWay),
            (has(Post::stands), Rule::CombinedUnit),
            (has(Post::stands), Rule::Outliving),
            (has(|post| post == Post::Rider), Rule::RiddenMonster),
            (has(|post| post == Post::Handlers), Rule::Handlers),
            (has(|post| matches!(post, Post::Rider | Post::Handlers)), Rule::MonsterReaction),
            (has(|post| matches!(post, Post::Behind | Post::Howdah)), Rule::MixedUnits),
            (unit.regiment().has_parts(), Rule::ChariotParts),
            (flies_freely(|keyword| unit.has(keyword)), Rule::DrivenOff),
            (unit.could_frighten(), Rule::Outnumbered),
            (self.choices.challenger.is_some(), Rule::Challenge),
            (self.choices.acceptor.is_some(), Rule::Overkill),
            (self.choices.retires.is_some(), Rule::RefusedChallenge),
            (self.backing[side].general.is_some(), Rule::InspiringPresence),
            (self.backing[side].battle_standard, Rule::HoldYourGround),
        ];
        let named = always.into_iter().chain(others.into_iter().filter(|rule| rule.0).map(|rule| rule.1));
        let keywords = [Keyword::Frenzy, Keyword::ImmuneToPsychology, Keyword::NoRanks, Keyword::RerollsLeadership];
        let ground = self.ground[side].and_then(|kind| self.rules.terrain(kind)).map(|terrain| terrain.id.clone());

        (named.filter(|&rule| self.rules.lists(rule)).map(|rule| self.rules.id(rule)))
            .chain(keywords.into_iter().filter_map(|keyword| unit.rule_of(keyword)))
            .chain([ground, unit.pace_and_why().1].into_iter().flatten())
            .collect()
    }
}
