//! The subject of a sentence, and the words that agree with it.

use std::fmt;

use crate::side::Side;

#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub side: Side,
    /// It takes a singular verb.
    pub is_one: bool,
    pub is_a_person: bool,
}

impl Default for Subject {
    fn default() -> Self {
        Self { name: String::new(), side: Side::A, is_one: false, is_a_person: false }
    }
}

impl Subject {
    /// A character is singular, and so is any other single model unless its name is a plural.
    pub fn new(name: &str, side: Side, models: u16, is_a_person: bool) -> Self {
        let word = name.split(" of ").next().unwrap_or(name).trim_end_matches(|c: char| !c.is_alphabetic());
        let is_a_plural = ["s", "z", "men"].iter().any(|ending| word.ends_with(ending))
            && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending));
        Self { name: name.into(), side, is_one: models == 1 && (is_a_person || !is_a_plural), is_a_person }
    }

    pub fn pick<'a>(&self, plural: &'a str, singular: &'a str) -> &'a str {
        if self.is_one { singular } else { plural }
    }

    /// The ending of a regular verb.
    pub fn s(&self) -> &'static str {
        self.pick("", "s")
    }

    pub fn es(&self) -> &'static str {
        self.pick("", "es")
    }

    pub fn are(&self) -> &'static str {
        self.pick("are", "is")
    }

    pub fn they(&self) -> &'static str {
        if self.is_one && !self.is_a_person { "it" } else { "they" }
    }

    /// A sentence in which it may be the subject of a plural verb, with that verb made to agree.
    pub fn agreeing(&self, text: String) -> String {
        const VERBS: [[&str; 2]; 7] = [
            ["are", "is"],
            ["have", "has"],
            ["do", "does"],
            ["need", "needs"],
            ["move", "moves"],
            ["come", "comes"],
            ["charge", "charges"],
        ];
        if !self.is_one || !text.contains(&self.name) {
            return text;
        }
        VERBS.into_iter().fold(text, |text, [plural, singular]| {
            let wrong = format!("{self} {plural} ");
            match text.split_once(&wrong) {
                // In "the figures of the Giant are", it is not the subject.
                Some((before, after)) if !before.ends_with("of ") => {
                    format!("{before}{self} {singular} {}", after.replacen("their", self.their(), 1))
                }
                _ => text,
            }
        })
    }

    /// A person is "their" too, since a name does not say whether it is his or hers.
    pub fn their(&self) -> &'static str {
        if self.is_one && !self.is_a_person { "its" } else { "their" }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_model_takes_a_singular_verb() {
        let said = |models, text: &str| Subject::new("Giant", Side::A, models, false).agreeing(text.into());
        assert_eq!(said(1, "Giant have lost their turn."), "Giant has lost its turn.");
        assert_eq!(said(1, "The Attacks of Giant are rolled for."), "The Attacks of Giant are rolled for.");
        assert_eq!(said(2, "Giant are fleeing."), "Giant are fleeing.");
    }

    #[test]
    fn one_model_is_singular_unless_its_name_is_a_plural() {
        let is_one = |name, models, is_a_person| Subject::new(name, Side::A, models, is_a_person).is_one;
        assert!(is_one("Marshal Edda", 1, true) && is_one("Titus", 1, true) && is_one("Old Thunder 2", 1, false));
        assert!(is_one("Pegasus", 1, false) && is_one("Wagon of Bones", 1, false));
        assert!(!is_one("Guard", 20, false) && !is_one("Spearmen", 1, false) && !is_one("Orcs 2", 1, false));
    }
}
