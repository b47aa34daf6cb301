//! A designer's card sheet or a translator's language sheet, in the place of a game's. The first
//! byte picks the file.

use std::sync::LazyLock;

use carom_compiler::{Sources, compile_fully, refresh_languages};

use super::ruleset::{File, compile_with, seeds_from, shipped_files, with_input};

/// A game whose sheets have what the shipped ones lack: ids, values, sets and a fallback.
const NAMED_SHEETS: [(&str, &str); 5] = [
    (
        "ruleset.toml",
        r#"name = "named"
        sheets = ["core.csv", "wilds.csv"]
        sets = ["core", "wilds"]
        stats = ["health"]
        values = ["power"]
        live_text = true
        language = "en"
        languages = { ru.sheet = "ru.csv", uk = { sheet = "uk.csv", fallback = "ru" } }
        kinds.unit = { zone = "board", on.play.draw = "power" }
        scenarios.lesson.turns = [{ instruction = "Play." }, { instruction = "Wait." }]"#,
    ),
    (
        "core.csv",
        "id,card,set,kind,values.power,text\nEX1-134,SI:7,core,unit,2,\"Draw {power}, now.\"\n",
    ),
    (
        "wilds.csv",
        "id,title,set,kind,values.power\nspider,\"\"\"Araña\"\"\",wilds,unit,1 + count(foes)\n",
    ),
    (
        "ru.csv",
        "key,old source,source,translation,note\n\
         cards.ex1_134.text,,\"Draw {power}, now.\",\"{power, plural, one {#} other {# карт}}\",\n\
         cards.gone.title,,SI:7,'+7,renamed\n\
         scenarios.lesson.turns.1.instruction,Wait.,Play.,Ждите.,\n",
    ),
    ("uk.csv", "key,source,translation\ntitle,old name,Назва\n"),
];

static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let mut sources = Sources::default();
    NAMED_SHEETS.iter().for_each(|(name, text)| sources.insert(*name, *text));
    compile_fully(&sources).unwrap();
    let named = NAMED_SHEETS[1..].iter().map(|(name, _)| (sources.clone(), (*name).to_owned()));
    shipped_files(".csv").into_iter().chain(named).collect()
});

pub fn run(input: &[u8]) {
    compile_with(&FILES, input);
    if let Some(sources) = with_input(&FILES, input) {
        refresh(sources);
    }
}

/// Sheets that were refreshed can be read, need no second refresh, and have lost no translation.
fn refresh(mut sources: Sources) {
    let Ok(changed) = refresh_languages(&sources) else { return };
    let before = compile_fully(&sources);
    changed.iter().for_each(|(name, bytes)| sources.insert(name, bytes));
    assert_eq!(refresh_languages(&sources), Ok(Sources::default()));
    // A translation that has moved to a renamed card may turn out to have an error.
    if let (Ok(before), Ok(after)) = (before, compile_fully(&sources)) {
        for (before, after) in before.languages.iter().zip(&after.languages) {
            assert!(after.translated >= before.translated, "{before:?} became {after:?}");
        }
    }
}

/// Each sheet as it ships, and as a spreadsheet in another locale saves it.
pub fn seeds() -> Vec<Vec<u8>> {
    let exported = |seed: &Vec<u8>| {
        let text = String::from_utf8_lossy(&seed[1..]);
        let text = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
        [&seed[..1], "\u{feff}".as_bytes(), text.as_bytes()].concat()
    };
    let shipped = seeds_from(&FILES);
    shipped.iter().map(exported).chain(shipped.iter().cloned()).collect()
}
