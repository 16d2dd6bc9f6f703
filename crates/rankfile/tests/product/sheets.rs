//! Armies in spreadsheets, as people keep them.

use serde_json::{Value, json};

use crate::kit::*;

const ROWS: [&str; 3] = [
    "Name|Models|Type|M|WS|BS|S|T|W|I|A|Ld|Save|Points|Gear|Rules",
    "Gardé|20|Infantry|4|4|3|3|3|1|3|1|8||180|Halberds, Heavy Armor, full command|Stubborn (BRB-76), Old Oath",
    "Trolls|3|Monstrous Infantry|6|3|-|5|4|3|1|D6|4|4+|105||Regeneration",
];

fn sheet(separator: &str) -> String {
    let cell = |cell: &str| {
        if cell.contains(separator.trim()) && separator != "\t" { format!("\"{cell}\"") } else { cell.into() }
    };
    ROWS.map(|row| row.split('|').map(cell).collect::<Vec<_>>().join(separator) + "\n").concat()
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let cell = |(column, text): (usize, &str), row: usize| match (
        format!("{}{row}", (b'B' + column as u8) as char),
        text.parse::<f64>(),
    ) {
        (place, Ok(number)) => format!("<c r='{place}'><v>{number:.1}</v></c>"),
        (place, Err(_)) => format!("<c r='{place}' t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let grid = |text: &str| {
        let rows = text.lines().zip(2..).map(|(line, row)| {
            format!(
                "<row r='{row}'>{}</row>",
                line.split('|').enumerate().map(|pair| cell(pair, row)).collect::<String>()
            )
        });
        format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.collect::<String>())
    };
    let each = |make: &dyn Fn(usize) -> String| (0..sheets.len()).map(make).collect::<String>();
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, to: &str, what: &str| format!("<Relationship Id='{id}' Type='{kind}/{what}' Target='{to}'/>");
    let mut files = vec![
        (
            "_rels/.rels".to_owned(),
            format!("<Relationships>{}</Relationships>", link("book", "xl/workbook.xml", "officeDocument")),
        ),
        (
            "xl/workbook.xml".into(),
            format!(
                "<workbook xmlns:r='{kind}'><sheets>{}</sheets></workbook>",
                each(&|n| format!("<sheet name='Tab{n}' r:id='s{n}'/>"))
            ),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!(
                "<Relationships>{}</Relationships>",
                each(&|n| link(&format!("s{n}"), &format!("worksheets/{n}.xml"), "worksheet"))
            ),
        ),
    ];
    files.extend(sheets.iter().enumerate().map(|(n, text)| (format!("xl/worksheets/{n}.xml"), grid(text))));
    zipped(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>())
}

fn read(content: impl AsRef<[u8]>) -> Value {
    Shell::new().write("army.csv", content).json(&["units", "army.csv"])
}

#[test]
fn a_row_is_the_unit_that_its_line_would_be() {
    let shell = Shell::new();
    shell.write("army.csv", sheet(","));
    let guard = line("Gardé", "WS4 Ld8, 20 models, halberd, heavy armour, full command, stubborn");
    let trolls = "Trolls, monstrous infantry, 3 models, M6 WS3 S5 T4 W3 I1 A(D6) Ld4, 4+ save, regeneration";
    let [rows, lines] =
        [["army.csv#Gardé", "army.csv#Trolls"], [&guard, trolls]].map(|[a, b]| shell.json(&["odds", a, b]));
    assert_eq!(end_without_points(&rows), end_without_points(&lines));
    assert_eq!(rows["ignored"], json!(["Gardé: Old Oath"]));
    assert_eq!(shell.json(&["battle", "army.csv", "ash-horde", "--seed", "1"])["games"], 1);
}

#[test]
fn every_way_of_saving_it_gives_the_same_army() {
    let clean = sheet(",");
    let bars = ROWS.join("\n");
    let long = "UNIT,Number,Troop Type,Movement,Weapon Skill,ballistic skill,Strength,Toughness,Wounds,Initiative,Attacks,LEADERSHIP,Armour Save,Pts,Equipment,Special Rules";
    let forms = [
        sheet("\t"),
        sheet(" , "),
        format!("```\n{clean}Total,23,,10,7\n```"),
        format!("sep=;\n{}", sheet(";")),
        format!("My army,,,\n2,000 points\n,,,\n{}", clean.replace('\n', "\n,,,\n\n")),
        clean.replacen(clean.lines().next().unwrap(), long, 1),
        clean.to_lowercase().replace("gardé", "Gardé").replace("trolls", "Trolls").replace("old oath", "Old Oath"),
        clean.replace(",\"", ",“").replace('"', "”").replace(",-", ",–").replace("4+", "'4+"),
        clean.replace(",180,", ",180 pts,").replace(",20,", ",20.0,").replace(",6,", ",\"6\"\"\","),
        format!("|{}|\n|---|---|\n|{}|\n|{}|\n", ROWS[0], ROWS[1], ROWS[2]),
    ];
    let expected = read(&clean);
    assert_eq!(
        json!([expected["units"][0]["name"], expected["units"][0]["points"], expected["units"][1]["profile"]["BS"]]),
        json!(["Gardé", 180.0, null])
    );
    for form in as_people_save(&clean)
        .into_iter()
        .chain(forms.map(String::into_bytes))
        .chain([workbook(&["Notes", &format!("Title\n{bars}")])])
    {
        assert_eq!(read(&form), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_table_that_is_lined_up_with_spaces() {
    for text in [
        "Name M WS BS S T W I A Ld\nHill Men 4 3 - 3 3 1 3 1 7",
        "Name       M  WS  BS  S  T  W  I  A  Ld\nHill Men   4  3   -   3  3  1  3  1  7",
    ] {
        let unit = &read(text)["units"][0];
        assert_eq!(json!([unit["name"], unit["profile"]["BS"], unit["profile"]["Ld"]]), json!(["Hill Men", null, 7]));
    }
}

#[test]
fn what_is_not_read_is_narrated() {
    let army = read("Name,M,WS,S,T,W,I,A,Ld,Painted\nCore\nMen,4,3,3,3,1,3,1,7,yes\n");
    assert_eq!(army["ignored"], json!(["the row `Core`, which has no profile", "the column `Painted`"]));
}

#[test]
fn an_army_of_battlesystem() {
    let shell = Shell::new();
    shell.write(
        "army.tsv",
        "Unit\tFigures\tAD\tAR\tHits\tML\tMV\tGear\nAxemen\t12\t2d8\t7\t1\t12\t9\"\tlong bow; war paint\n",
    );
    let unit = &shell.json(&["units", "army.tsv", "--rules", "battlesystem"])["units"][0];
    assert_eq!(
        json!([unit["models"], unit["profile"]["AD"], unit["profile"]["MV"], unit["ignored"]]),
        json!([12, "2d8", 9, ["war paint"]])
    );
    shell.assert_bad(&["units", "army.tsv"], &["army.tsv, line 2", "--rules battlesystem"]);
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    let shell = Shell::new();
    let clean = sheet(",");
    let bars = ROWS.join("\n");
    for (content, words) in [
        (clean.replace("Save", "Strength").into_bytes(), ["line 1", "`S` and `Strength`"]),
        (clean.replace(",T,", ",X,").into_bytes(), ["line 1", "no column for T"]),
        (clean.replace(",D6,", ",4+,").into_bytes(), ["line 3", "`4+` under A"]),
        (clean.replace(",20,", ",many,").into_bytes(), ["line 2", "`many` under Models"]),
        (clean.replace("Oath\"", "Oath").into_bytes(), ["line 2", "never closed"]),
        (clean.replace(",180,", ",1.180,").into_bytes(), ["line 2", "thousands or decimals"]),
        (clean.replace("Trolls", "").into_bytes(), ["line 3", "no name"]),
        (b"Apples,3\nPears,4".into(), ["army.csv", "header"]),
        (workbook(&[&bars, &bars]), ["several", "Tab0, Tab1"]),
        (workbook(&[&bars.replace("|20|", "|0|")]), ["line 3", "from 1 to 1000"]),
        (b"\xd0\xcf\x11\xe0rest".into(), ["Excel", ".xlsx"]),
    ] {
        shell.write("army.csv", content).assert_bad(&["units", "army.csv"], &words);
    }
}
