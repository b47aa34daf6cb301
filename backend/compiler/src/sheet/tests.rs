use proptest::prelude::*;

use crate::{Error, Sources, compile, compile_with_warnings, shipped};

const GAME: &str = r#"
name = "tiny"
stats = ["health"]
resources.mana = {}
arena.size = [10, 10]
keywords = { shield = {}, swift_foot = {} }
kinds.unit = { zone = "board", body = { bounce = 1 } }
cards.scout.kind = "unit"
cards.powder_keg.kind = "unit"
"#;

const CLEAN: &str = "card,title,cost,health,body.radius\n\
                     scout,Scöut,1,2,0.5\n\
                     powder_keg,\"Keg, \"\"big\"\"\",2,1500,\n";

fn with_sheet(sheet: impl Into<Vec<u8>>) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("cards.csv", sheet);
    sources
}

pub(super) fn hash(sources: &Sources) -> [u8; 32] {
    compile(sources).unwrap_or_else(|errors| panic!("{errors}")).hash()
}

pub(super) fn messages(found: &[Error]) -> Vec<String> {
    let near = |it: &Error| it.near.as_ref().map_or(String::new(), |near| format!(" -> {near}"));
    found.iter().map(|it| format!("{}{}", it.message, near(it))).collect()
}

#[test]
fn a_sheet_compiles_to_the_same_bytes_as_the_same_keys_in_toml() {
    let sheet = "card,kind,cost,body.radius,body.bounce,keywords,collectible,art,attributes.rarity\n\
                 scout,,1,0.55,80%,\"Shield, Swift Foot\",,cards/Scout.png,Rare\n\
                 powder_keg,,,,,,FALSE,,\n\
                 Wolf,Unit,3,,,,,,\n";
    let mut written = Sources::default();
    written.insert("ruleset.toml", GAME);
    written.insert(
        "more.toml",
        r#"cards.powder_keg.collectible = false
        cards.wolf = { kind = "unit", cost = 3 }
        [cards.scout]
        cost = 1
        body = { radius = 0.55, bounce = 0.8 }
        keywords = ["shield", "swift_foot"]
        art = "cards/Scout.png"
        attributes.rarity = "Rare""#,
    );
    assert_eq!(hash(&with_sheet(sheet)), hash(&written));
}

#[test]
fn a_sheet_is_the_same_however_a_spreadsheet_saves_it() {
    let keg = "\"Keg, \"\"big\"\"\"";
    let header = "card,title,cost,health,body.radius";
    let (scout, powder) = ("scout,Scöut,1,2,0.5", format!("powder_keg,{keg},2,1500,"));
    let variants = [
        format!(
            "card;title;cost;health;body.radius\nscout;Scöut;1;2;0,5\npowder_keg;{keg};2;1.500;"
        ),
        format!(
            "card\ttitle\tcost\thealth\tbody.radius\rscout\tScöut\t1\t2\t.5\rpowder_keg\t{keg}\t2\t1,500"
        ),
        format!(
            "sep=|\ncard|title|cost|health|body.radius\nscout|Scöut|1|2|5E-01\npowder_keg|{keg}|2.0|1500|"
        ),
        format!("{header}\nscout,Sco\u{308}ut,1,2,\"0,5\"\n{powder}"),
        format!(
            "\u{feff}Card,,\r\nBalance; \"v2\",1\r\n\r\n{header}\r\n{powder}\r\n,,,,\r\n  \r\n{scout}\r\n,,"
        ),
        format!(
            "CARD , Title, Cost,HEALTH,Body Radius\n Scout , Scöut , 1,2,0.5\nPowder Keg, {keg}, 2, 1500,"
        ),
        format!(
            ",body.radius,health,cost,title,card,\n,\"0.5\",\"2\",1,Scöut,scout,\n,,1500,2,{keg},powder_keg,"
        ),
        format!("{powder}\n{header}\n{scout}"),
        format!("{header},Notes,# value\n{scout},\"too\nstrong?\",3\n# Bombs\n{powder},,#DIV/0!"),
        format!("{header}\n{scout},\n{powder},"),
    ];
    let clean = hash(&with_sheet(CLEAN));
    for variant in variants {
        assert_eq!(hash(&with_sheet(&*variant)), clean, "{variant}");
    }
    let wide = format!("\u{feff}{CLEAN}");
    assert_eq!(
        hash(&with_sheet(wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())),
        clean
    );
    assert_eq!(hash(&with_sheet([b"Karten \x96 M\xe4rz\n", CLEAN.as_bytes()].concat())), clean);

    let mut capitals = Sources::default();
    capitals.insert("Ruleset.TOML", GAME);
    capitals.insert("Cards.CSV", CLEAN);
    assert_eq!(hash(&capitals), clean);
}

#[test]
fn what_is_wrong_or_ambiguous_gets_a_message_that_names_its_cell() {
    let own = "(to keep a column of your own, start its header with `#`)";
    let sheets: [(&[u8], String); 17] = [
        (
            b"Title\n\ncard,health\n\nscout,\"1,500\"",
            "cell B5: `1,500` has either thousands or".into(),
        ),
        (b"sep=;\ncard;health\nscout;1.000", "cell B2: `1.000` has either thousands or".into()),
        (b"card,health\nscout,2.5", "cell B2: expected a whole number".into()),
        (b"card,health\nscout,100%", "cell B2: this is not a number".into()),
        (
            b"card,body.radius\nscout,0,5",
            "cell C2: this column has no header; a cell with a".into(),
        ),
        (
            b"card,body.radius,cost\nscout,1,5,\npowder_keg,1,",
            "cell C2: this row has more cells".into(),
        ),
        (
            b"card,text\nscout,\"a\nb\"\npowder_keg,#NAME?",
            "cell B3: the spreadsheet left its error".into(),
        ),
        (b"card,title\nscout,Sc\xf6ut", "cell B2: this is not UTF-8".into()),
        (b"card,Helth\nscout,2", format!("cell B1: unknown column `Helth` {own} -> health")),
        (b"card,cost,HP\nscout,1,2", format!("cell C1: unknown column `HP` {own} -> health")),
        (b"card,radius\nscout,1", format!("cell B1: unknown column `radius` {own} -> body.radius")),
        (b"card,cost,COST\nscout,1,2", "cell C1: there are two columns `COST`".into()),
        (b"card,cost\nscout,1\nScout,2", "cell A3: `scout` has two rows".into()),
        (b"card,cost\nscuot,1", "cell A2: unknown card `scuot` -> scout".into()),
        (b"card,cost\nscout,1\n,1", "cell B3: this row names no card".into()),
        (b"card,kind\nscout,unit", "cell B2: `kind` is already set in ruleset.toml".into()),
        (b"card,cost\n,,\n", "cell A1: the sheet has no rows".into()),
    ];
    let whole_files: [(&[u8], String); 3] = [
        (b"card,text\nscout,\"open\npowder_keg,b", "cell B2: this quote is never closed".into()),
        (b"scout,1\n", "the sheet needs a header".into()),
        (b"", "the sheet needs a header".into()),
    ];
    for (sheet, start) in sheets.into_iter().chain(whole_files) {
        let found = messages(&compile(&with_sheet(sheet)).unwrap_err().0);
        assert!(matches!(&*found, [only] if only.starts_with(&start)), "{start}: {found:?}");
    }
}

#[test]
fn a_bad_cell_does_not_hide_the_errors_of_other_files() {
    let mut sources = with_sheet("card,cost\nscout,many");
    sources.insert("more.toml", "cards.scout.helth = 1");
    assert_eq!(compile(&sources).unwrap_err().0.len(), 2);
}

#[test]
fn whatever_is_left_out_is_warned_of() {
    let warnings = |sources| messages(&compile_with_warnings(&sources).unwrap().1);
    assert_eq!(warnings(with_sheet(CLEAN)), [""; 0]);
    let found = warnings(with_sheet("card,cost,health,Worth\nscout,1,2,3"));
    assert_eq!(found[0], "`powder_keg` has no row in cards.csv");
    assert!(found[1].starts_with("cell D1: the column `Worth` is ignored"), "{found:?}");

    let mut misnamed = Sources::default();
    misnamed.insert("ruleset.toml", GAME);
    misnamed.insert("tiny - cards.csv", CLEAN);
    let advice = r#"call it `cards.csv`, or write `sheets = ["tiny - cards.csv"]`"#;
    assert_eq!(warnings(misnamed), [format!("this file is not read; if it has cards, {advice}")]);
}

#[test]
fn duel_saved_by_a_german_excel_and_notepad_keeps_its_hash() {
    let (_, clean) = shipped().find(|(name, _)| *name == "duel").unwrap();
    assert_eq!(messages(&compile_with_warnings(&clean).unwrap().1), [""; 0]);
    let sheet = str::from_utf8(clean.get("cards.csv").unwrap()).unwrap();
    let (header, rows) = sheet.split_once('\n').unwrap();
    let rows: Vec<_> =
        rows.lines().rev().map(|row| row.replace(',', ";").replace('.', ",")).collect();
    let sheet =
        format!("Duell\n\n{}\n{}", header.replace(',', ";").to_uppercase(), rows.join("\n"));

    let mut saved = Sources::default();
    for (name, bytes) in clean.iter() {
        let text = if name == "cards.csv" { &sheet } else { str::from_utf8(bytes).unwrap() };
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        saved.insert(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    assert_eq!(hash(&saved), hash(&clean));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_sheet_compiles_or_gets_a_message_about_the_sheet(
        edits in prop::collection::vec((0..CLEAN.len(), prop::sample::select(&b",;\t\"\n\r.-#%e0\0\xc3\xff "[..])), 1..6),
    ) {
        let mut sheet = CLEAN.as_bytes().to_vec();
        for (at, byte) in edits {
            sheet[at] = byte;
        }
        if let Err(errors) = compile(&with_sheet(sheet)) {
            prop_assert!(errors.0.iter().all(|error| error.file == "cards.csv"), "{errors}");
        }
    }
}
