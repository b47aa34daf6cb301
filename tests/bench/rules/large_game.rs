//! What checking a game of 4,000 cards costs, against one of 400. Both have 30 sheets and 12
//! languages.

use std::{env, fmt::Write, fs, path::Path, process::Command, time::Instant};

use carom_compiler::{Sources, compile};
use serde_json::Value;

use crate::{ROUNDS, median};

const SHEETS: usize = 30;
/// Each tag, the plural forms that it needs besides `other`, and a word in its script.
const LANGUAGES: [(&str, &[&str], &str); 12] = [
    ("de", &["one"], "Größe"),
    ("es", &["one"], "añadido"),
    ("fr", &["one"], "dégâts"),
    ("it", &["one"], "abilità"),
    ("ja", &[], "ダメージ"),
    ("ko", &[], "피해를"),
    ("pl", &["one", "few", "many"], "obrażeń"),
    ("pt-BR", &["one"], "criação"),
    ("ru", &["one", "few", "many"], "уроном"),
    ("th", &[], "เสียหาย"),
    ("tr", &["one"], "düşmanı"),
    ("zh-Hans", &[], "伤害"),
];

pub struct Figures {
    pub ratio: f64,
    pub seconds: f64,
    pub source_bytes: usize,
    pub compiled_bytes: usize,
}

pub fn measure() -> Figures {
    let scratch = env::temp_dir().join(format!("carom-large-game-{}", std::process::id()));
    let (small_dir, large_dir) = (scratch.join("small"), scratch.join("large"));
    let large = game(4_000);
    write(&game(400), &small_dir);
    write(&large, &large_dir);
    let rounds =
        [(); ROUNDS].map(|()| (seconds_to_check(&large_dir), seconds_to_check(&small_dir)));
    fs::remove_dir_all(scratch).unwrap();
    Figures {
        ratio: median(rounds.map(|(large, small)| large / small)),
        seconds: median(rounds.map(|(large, _)| large)),
        source_bytes: large.iter().map(|(_, bytes)| bytes.len()).sum(),
        compiled_bytes: compile(&large).unwrap().bytes().len(),
    }
}

fn write(sources: &Sources, dir: &Path) {
    for (name, bytes) in sources.iter() {
        let path = dir.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

/// Times the program itself. Within one process, the small game would reuse memory that the large
/// one has to ask the system for.
fn seconds_to_check(dir: &Path) -> f64 {
    let program =
        env::var_os("CAROM").expect("CAROM names the program, as tests/bench/run sets it");
    let mut check = Command::new(program);
    check.args(["ruleset", "check", "--json", "--deny-warnings"]).arg(dir);
    let began = Instant::now();
    let output = check.output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let said: Value = serde_json::from_slice(&output.stdout).unwrap();
    let languages = said["languages"].as_array().unwrap();
    let complete = languages.iter().filter(|it| it["missing"].as_array().unwrap().is_empty());
    assert_eq!(complete.count(), LANGUAGES.len());
    seconds
}

/// Units that each have an effect, a title of two words, and a text of twenty with two live numbers.
pub fn game(cards: usize) -> Sources {
    let mut sources = Sources::default();
    let sheet_names: Vec<_> = (0..SHEETS).map(|set| format!("sets/set_{set}.csv")).collect();
    let sets: Vec<_> = (0..SHEETS).map(|set| format!("set_{set}")).collect();
    let mut main = format!("sheets = {sheet_names:?}\nsets = {sets:?}\n");
    for (tag, forms, word) in LANGUAGES {
        writeln!(main, "languages.{tag}.sheet = 'text/{tag}.csv'").unwrap();
        let mut sheet = "key,old source,source,translation\ntitle,,Large,Large\n".to_owned();
        for card in 0..cards {
            let (title, text) = texts(card, &["one"], "damage");
            let (own_title, own_text) = texts(card, forms, word);
            writeln!(sheet, "cards.card_{card:04}.title,,{title},{own_title}").unwrap();
            writeln!(sheet, "cards.card_{card:04}.text,,\"{text}\",\"{own_text}\"").unwrap();
        }
        sources.insert(format!("text/{tag}.csv"), sheet);
    }
    main.push_str(include_str!("large_game.toml"));
    (0..15).for_each(|card| writeln!(main, "cards.card_{card:04} = 2").unwrap());
    sources.insert("ruleset.toml", main);

    for (set, sheet_name) in sheet_names.iter().enumerate() {
        let mut sheet = "id,title,set,kind,cost,attack,health,values.power,text\n".to_owned();
        let mut effects = String::new();
        for card in (set..cards).step_by(SHEETS) {
            let (title, text) = texts(card, &["one"], "damage");
            let (cost, attack, health) = (card % 5, card % 7, 1 + card % 9);
            let numbers = format!("{cost},{attack},{health},{} + count(friends)", 1 + card % 4);
            writeln!(sheet, "card_{card:04},{title},set_{set},unit,{numbers},\"{text}\"").unwrap();
            let to = format!("foes[health < {} or card_{:04}].random(1)", 2 + card % 50, card / 2);
            let effect = format!("{{ damage = 'power', to = '{to}' }}");
            writeln!(effects, "cards.card_{card:04}.on.play = {effect}").unwrap();
        }
        sources.insert(sheet_name, sheet);
        sources.insert(sheet_name.replace(".csv", ".toml"), effects);
    }
    sources
}

fn texts(card: usize, forms: &[&str], word: &str) -> (String, String) {
    let words = |count| vec![word; count].join(" ");
    let forms = forms.iter().chain(&["other"]).map(|form| format!("{form} {{# {word}}}"));
    let plural = format!("{{power, plural, {}}}", forms.collect::<Vec<_>>().join(" "));
    let text = format!("{} {plural}, {} {{attack}} {} {card:04}.", words(5), words(6), words(5));
    (format!("{} {card:04}", words(2)), text)
}
