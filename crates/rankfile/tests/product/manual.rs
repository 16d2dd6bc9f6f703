//! The parts of the manual that are generated from the rule data.

use rankfile::Ruleset;
use rankfile_rules::ruleset::RuleText;

fn table(rules: impl Iterator<Item = RuleText>) -> String {
    let rows: String = rules.map(|rule| format!("| `{}` | {} | {} |\n", rule.id, rule.summary, rule.basis)).collect();
    format!("| Rule | Summary | Basis |\n|---|---|---|\n{rows}")
}

#[test]
fn the_table_of_rules_is_that_of_the_data() {
    let [house, stock] = ["bonepile", "8th"].map(|name| Ruleset::built_in(name).unwrap().texts());
    let replaced = stock.into_iter().filter(|rule| !house.iter().any(|own| own.id == rule.id));
    let page = format!(
        "# The rules\n\nThis page is generated from the rule data by `UPDATE_DOCS=1 cargo test manual`. \
         [House rules](house-rules.md) explains\nthe ids and the bases.\n\n## Bonepile\n\n{}\n\
         ## Stock 8th edition, where Bonepile replaces it\n\n{}",
        table(house.iter().cloned()),
        table(replaced),
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(page.lines()),
        "docs/rules.md is out of date: run `UPDATE_DOCS=1 cargo test manual`"
    );
}
