//! Finds rules by the words that players use, in their names, their summaries and their rulings.

use std::sync::{Arc, Mutex};

use bm25::{Document, SearchEngine, SearchEngineBuilder, Tokenizer};
use rankfile_armies::Case;
use rankfile_kernel::{ruleset::RuleText, words::plain};
use rankfile_rules::Ruleset;
use rust_stemmers::{Algorithm, Stemmer};

use crate::session::locked;

const MAX_FOUND: usize = 20;
/// A rule that scores less than this share of the best one's score is left out.
const WEAKEST: f32 = 0.5;
/// The rulebook's own rules are wanted more often than an army's that uses the same words.
const OF_A_BOOK: f32 = 0.7;

/// What players say, and the rules' word for it.
const OTHER_WORDS: [(&str, &str); 22] = [
    ("run away", "flee"),
    ("running away", "flee"),
    ("ran away", "flee"),
    ("run off", "flee"),
    ("retreat", "flee"),
    ("rout", "flee"),
    ("fled", "flee"),
    ("chase", "pursuit"),
    ("chasing", "pursuit"),
    ("pursue", "pursuit"),
    ("morale", "break test leadership"),
    ("combat res", "combat result"),
    ("combat resolution", "combat result"),
    ("duel", "challenge"),
    ("line of sight", "sight"),
    ("los", "sight"),
    ("bsb", "battle standard"),
    ("asf", "always strikes first"),
    ("asl", "always strikes last"),
    ("armor", "armour"),
    ("invulnerable", "ward"),
    ("forest", "wood"),
];

/// These say nothing of which rule is meant.
const SMALL_WORDS: &str =
    "a an and are at be can do does for from happens how i if in is it my of on or the to what when with";

struct Stems;

impl Tokenizer for Stems {
    fn tokenize(&self, text: &str) -> Vec<String> {
        let (stemmer, text) = (Stemmer::create(Algorithm::English), text.to_lowercase());
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
        words
            .filter(|word| !SMALL_WORDS.split(' ').any(|small| small == *word))
            .map(|word| stemmer.stem(word).into())
            .collect()
    }
}

struct Index {
    rules: Arc<Ruleset>,
    texts: Vec<RuleText>,
    /// The first so many are not of a book.
    of_the_rulebook: usize,
    engine: SearchEngine<usize, u32, Stems>,
}

/// A search is asked again at each letter, and nearly always of the same rules.
static LAST: Mutex<Option<Arc<Index>>> = Mutex::new(None);

impl Index {
    fn new(rules: &Arc<Ruleset>, cases: &[Case]) -> Self {
        let mut texts = rules.texts();
        let of_the_rulebook = texts.len();
        texts.extend(rules.texts_of_books(|_| true));
        let document = |(place, text): (usize, &RuleText)| {
            let rulings = cases.iter().filter(|case| case.is_about(&text.id));
            let rulings: String =
                rulings.map(|case| format!(" {0} {0} {1}", case.ruling.title, case.ruling.says)).collect();
            // Saying a name more often makes it count for more.
            Document::new(place, format!("{0} {0} {0} {1}{rulings}", text.name, text.summary))
        };
        let engine = SearchEngineBuilder::with_tokenizer_and_documents(Stems, texts.iter().enumerate().map(document));
        Self { rules: rules.clone(), engine: engine.b(0.3).build(), texts, of_the_rulebook }
    }
}

/// The best first.
pub fn ranked(words: &str, rules: &Arc<Ruleset>, cases: &[Case]) -> Vec<RuleText> {
    let known = locked(&LAST).clone().filter(|index| Arc::ptr_eq(&index.rules, rules));
    let index = known.unwrap_or_else(|| Index::new(rules, cases).into());
    *locked(&LAST) = Some(index.clone());
    let typed = format!(" {} ", plain(words));
    let meant = OTHER_WORDS.iter().filter(|(said, _)| typed.contains(&format!(" {} ", plain(said))));
    let query = meant.fold(words.to_owned(), |query, (_, meant)| format!("{query} {meant} {meant}"));
    let score = |found: bm25::SearchResult<usize>| {
        let place = found.document.id;
        (found.score * if place < index.of_the_rulebook { 1.0 } else { OF_A_BOOK }, place)
    };
    let mut found: Vec<(f32, usize)> = index.engine.search(&query, None).into_iter().map(score).collect();
    found.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    let good = found.iter().take_while(|(score, _)| *score >= WEAKEST * found[0].0).take(MAX_FOUND);
    good.map(|&(_, place)| index.texts[place].clone()).collect()
}
