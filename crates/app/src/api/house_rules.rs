//! Writing and keeping house rules. A file keeps its comments and its order as it is changed.

use std::{collections::BTreeMap, sync::Arc};

use rankfile_armies::Files;
use rankfile_kernel::{FORMAT, Problem, Source, words::slug};
use rankfile_rules::Ruleset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::{
    Given,
    armies::{keep_in_place_of, shelf_name},
    terms::Setting,
};
use crate::{
    fault::Fault,
    session::{App, Caller},
    store::{Kept, Shelf},
};

fn parse(text: &str) -> Result<DocumentMut, Fault> {
    text.parse().map_err(|error| Fault::bad(format!("this is not TOML: {error}")))
}

/// An entry of a table, such as one weapon or one option, is replaced whole.
fn lay(file: &mut Table, more: &Table, depth: u8) {
    for (key, item) in more {
        let old = file.iter().map(|(old, _)| old).find(|old| slug(old) == slug(key)).unwrap_or(key).to_owned();
        match (file.get_mut(&old).and_then(Item::as_table_mut), item.clone().into_table()) {
            (Some(table), Ok(more)) if depth > 0 => lay(table, &more, depth - u8::from(key != "charts")),
            _ => _ = file.insert(&old, item.clone()),
        }
    }
}

/// One file that extends a built-in ruleset, and comes to these rules.
fn file_of(rules: &Ruleset) -> Result<DocumentMut, Fault> {
    let recipe = rules.recipe();
    let Some((first, rest)) = recipe.house_rules.split_first() else {
        return parse(&format!("format = {FORMAT}\nextends = \"{}\"\n", recipe.built_in));
    };
    let mut file = parse(&first.text)?;
    for source in rest {
        let mut more = parse(&source.text)?;
        if file.contains_key("book") || more.contains_key("book") {
            return Err(
                Fault::bad("an army's book cannot be joined with other house rules").with_help("keep each by itself")
            );
        }
        more.remove("extends");
        lay(&mut file, &more, 1);
    }
    Ok(file)
}

/// A file of one entry.
fn entry([table, key]: &[String; 2], value: &Value) -> Result<DocumentMut, Fault> {
    let value = value.serialize(toml_edit::ser::ValueSerializer::new());
    let value = value.map_err(|error| Fault::bad(format!("`{key}` cannot be written as TOML: {error}")))?;
    let mut outer = Table::new();
    outer.set_implicit(true);
    match value {
        toml_edit::Value::InlineTable(fields) => outer.insert(&slug(key), Item::Table(fields.into_table())),
        value => outer.insert(key, Item::Value(value)),
    };
    let mut file = DocumentMut::new();
    file.insert(table, Item::Table(outer));
    Ok(file)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum RuleChange {
    /// A table and a key, such as `weapons` and `maul`, and the value for it.
    Set([String; 2], Value),
    /// What the built-in ruleset says of that entry holds again.
    Remove([String; 2]),
    /// Any entries, as TOML.
    Toml(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleEdit {
    rules: Given,
    change: Option<RuleChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct EditedRules {
    /// The whole file. It is without the change if that is at fault.
    text: String,
    /// The same, by table and key.
    tables: BTreeMap<String, BTreeMap<String, Value>>,
    /// The change by itself, in those two forms.
    change_text: String,
    change_tables: BTreeMap<String, BTreeMap<String, Value>>,
    fault: Option<Fault>,
}

fn tables_of(text: &str) -> BTreeMap<String, BTreeMap<String, Value>> {
    let file: BTreeMap<String, Value> = toml::from_str(text).unwrap_or_default();
    file.into_iter().filter_map(|(key, value)| Some((key, serde_json::from_value(value).ok()?))).collect()
}

/// The change is first tried by itself, so that a fault is pointed at in the text that the user has before him.
fn apply(file: &DocumentMut, change: &str, rules: &Ruleset, name: &str) -> Result<String, Fault> {
    let laid = rules.with_house_rules(Source::new("the change", change))?;
    let mut file = file.clone();
    lay(
        &mut file,
        parse(&laid.recipe().house_rules.last().map_or(change.into(), |source| source.text.clone()))?.as_table(),
        1,
    );
    let text = file.to_string();
    Given::of_text(name, &text).rules().map(|_| text)
}

pub fn edit(_: &Arc<App>, _: &Caller, RuleEdit { rules: given, change }: RuleEdit) -> Result<EditedRules, Fault> {
    let rules = given.rules()?;
    let mut file = file_of(&rules)?;
    let before = file.to_string();
    let change_text = match change {
        Some(RuleChange::Set(path, value)) => entry(&path, &value)?.to_string(),
        Some(RuleChange::Toml(text)) => text,
        Some(RuleChange::Remove([table, key])) => {
            file.get_mut(&table).and_then(Item::as_table_like_mut).and_then(|table| table.remove(&key));
            String::new()
        }
        None => String::new(),
    };
    let (text, fault) = match apply(&file, &change_text, &rules, "house rules.toml") {
        Ok(text) => (text, None),
        Err(fault) => (before, Some(fault)),
    };
    Ok(EditedRules { tables: tables_of(&text), change_tables: tables_of(&change_text), text, change_text, fault })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryWanted {
    rules: Given,
    /// An army's book to look in too.
    book: Option<String>,
    /// The tables to look in, such as `weapons`.
    tables: Vec<String>,
    key: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Stated {
    table: String,
    key: String,
    value: Value,
}

/// An entry as the last file to state it has it.
pub fn stated(_: &Arc<App>, _: &Caller, asked: EntryWanted) -> Result<Option<Stated>, Fault> {
    let in_file = |text: String| {
        let tables = tables_of(&text).into_iter().filter(|(table, _)| asked.tables.contains(table));
        let mut entries = tables.flat_map(|(table, entries)| {
            entries.into_iter().map(move |(key, value)| Stated { table: table.clone(), key, value })
        });
        entries.find(|stated| slug(&stated.key) == slug(&asked.key))
    };
    Ok(asked.rules.rules()?.files(asked.book.as_deref()).into_iter().find_map(in_file))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HouseRules {
    /// A built-in ruleset, or house rules that extend one.
    from: Given,
    /// Any that it extends, unless they are kept. They are joined into one.
    #[serde(default)]
    files: Vec<Given>,
    name: String,
    #[serde(default)]
    options: BTreeMap<String, Setting>,
    /// The text of the house rules of that name as they were last seen, or empty if there were none. If they have
    /// changed since, the answer is 409. Without this, any are replaced.
    replaces: Option<String>,
}

fn with_what_it_extends(app: &App, from: &Given, files: &[Given]) -> Result<Arc<Ruleset>, Fault> {
    let given = [from].into_iter().chain(files).filter_map(|given| given.source().transpose());
    let mut sources: Vec<Source> = given.collect::<Result<_, _>>()?;
    for Kept { name, text, .. } in app.store.kept(Shelf::HouseRules)? {
        sources.extend([format!("{name}.toml"), name].map(|name| Source::new(name, &text)));
    }
    Files::given(sources.into()).rules(&from.name).map_err(|problem: Problem| problem.into())
}

pub fn keep(app: &Arc<App>, _: &Caller, asked: HouseRules) -> Result<Kept, Fault> {
    let mut file = file_of(&*with_what_it_extends(app, &asked.from, &asked.files)?)?;
    let name = shelf_name(&asked.name)?;
    if Ruleset::built_in(&name).is_ok() {
        return Err(Fault::bad(format!("`{name}` is a built-in ruleset")).with_help("give yours another name"));
    }
    file.insert("name", toml_edit::value(&name));
    for (key, value) in asked.options {
        lay(&mut file, entry(&["options".into(), key], &serde_json::json!(value))?.as_table(), 1);
    }
    let text = file.to_string();
    let rules = Given::of_text(&name, &text).rules()?.recipe().built_in.clone();
    keep_in_place_of(app, Shelf::HouseRules, Kept { name, rules, text }, asked.replaces)
}
