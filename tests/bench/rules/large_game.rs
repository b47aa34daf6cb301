//! What checking a game of 4,000 cards costs, against one of 400. Both have 30 sheets and 12
//! languages.

use std::{fmt::Write, hint::black_box};

use carom_bots::sample_heaviest;
use carom_compiler::{Sources, compile_cases, compile_fully};
use carom_rules::Engine;

use crate::{ROUNDS, cpu_time, median};

const SHEETS: usize = 30;
/// Each tag, the plural forms that it needs, and a word with its script's bytes to a letter.
const LANGUAGES: [(&str, &[&str], &str); 12] = [
    ("de", &["one"], "Schadenß"),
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
    let (small, large) = (game(400), game(4_000));
    let seconds = |sources| cpu_time(|| _ = black_box(check(sources))).as_secs_f64();
    let rounds = [(); ROUNDS].map(|()| (seconds(&large), seconds(&small)));
    Figures {
        ratio: median(rounds.map(|(large, small)| large / small)),
        seconds: median(rounds.map(|(large, _)| large)),
        source_bytes: large.iter().map(|(_, bytes)| bytes.len()).sum(),
        compiled_bytes: check(&large),
    }
}

/// Does what `carom ruleset check` does once it has read the files, and returns the compiled size.
fn check(sources: &Sources) -> usize {
    let compilation = compile_fully(sources).unwrap();
    assert_eq!(compilation.warnings, []);
    assert!(compilation.languages.iter().all(|language| language.missing.is_empty()));
    compile_cases(sources).unwrap();
    sample_heaviest(&compilation.ruleset, Engine::LATEST).unwrap();
    compilation.ruleset.bytes().len()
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
            writeln!(sheet, "cards.card_{card}.title,,{title},{own_title}").unwrap();
            writeln!(sheet, "cards.card_{card}.text,,\"{text}\",\"{own_text}\"").unwrap();
        }
        sources.insert(format!("text/{tag}.csv"), sheet);
    }
    main.push_str(include_str!("large_game.toml"));
    (0..15).for_each(|card| writeln!(main, "cards.card_{card} = 2").unwrap());
    sources.insert("ruleset.toml", main);

    for (set, sheet_name) in sheet_names.iter().enumerate() {
        let mut sheet = "id,title,set,kind,cost,attack,health,values.power,text\n".to_owned();
        let mut effects = String::new();
        for card in (set..cards).step_by(SHEETS) {
            let (title, text) = texts(card, &["one"], "damage");
            let (cost, attack, health) = (card % 5, card % 7, 1 + card % 9);
            let numbers = format!("{cost},{attack},{health},{} + count(friends)", 1 + card % 4);
            writeln!(sheet, "card_{card},{title},set_{set},unit,{numbers},\"{text}\"").unwrap();
            let to = format!("foes[health < {} or card_{}].random(1)", 2 + card % 50, card / 2);
            let effect = format!("{{ damage = 'power', to = '{to}' }}");
            writeln!(effects, "cards.card_{card}.on.play = {effect}").unwrap();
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
    let text = format!("{} {plural}, {} {{attack}} {} {card}.", words(5), words(6), words(5));
    (format!("{} {card}", words(2)), text)
}
