//! Every text of a ruleset that a player sees, each with the key that language sheets know it by.

use std::collections::{BTreeMap, BTreeSet};

use carom_rules::compiled::{Compiled, TextKind};

use crate::{
    build::{TextOf, Texts},
    document::{Data, Value},
    errors::Span,
    message::Numbers,
};

/// A text in the ruleset's own language. It has one row in each language sheet.
pub(super) struct Original<'a> {
    pub key: String,
    pub source: &'a str,
    pub role: Role<'a>,
}

pub(super) enum Role<'a> {
    /// The title of one thing, with its index in the catalogue.
    Title(TextKind, u32),
    /// A `text`. That of a kind serves many cards, each with its own numbers.
    Text(Vec<(TextKind, u32, &'a Numbers)>),
    Instruction,
}

pub(super) struct Originals<'a> {
    /// In the order of a new sheet's rows.
    pub all: Vec<Original<'a>>,
    indexes: BTreeMap<String, usize>,
}

impl<'a> Originals<'a> {
    pub fn of(root: &Value, compiled: &'a Compiled, texts: &'a Texts) -> Self {
        let mut all = titles(compiled);
        all.extend(written_texts(root, texts));
        // Each thing's title comes just before its texts.
        all.sort_by(|a, b| owner(&a.key).cmp(owner(&b.key)));
        all.extend(instructions(compiled));
        all.retain(|original| !original.source.trim().is_empty());
        let indexes = all.iter().enumerate().map(|(at, it)| (it.key.clone(), at)).collect();
        Self { all, indexes }
    }

    /// The index in `all` of the text with this key, in any letter case.
    pub fn index(&self, key: &str) -> Option<usize> {
        self.indexes.get(&key.to_ascii_lowercase()).copied()
    }
}

/// A key without its last part.
fn owner(key: &str) -> &str {
    key.rsplit_once('.').map_or("", |(owner, _)| owner)
}

fn titles(compiled: &Compiled) -> Vec<Original<'_>> {
    fn add<'a>(
        all: &mut Vec<Original<'a>>,
        (table, kind): (&str, TextKind),
        things: impl Iterator<Item = (&'a String, &'a String)>,
    ) {
        all.extend((0..).zip(things).map(|(index, (name, title))| Original {
            key: format!("{table}.{name}.title"),
            source: title,
            role: Role::Title(kind, index),
        }));
    }
    let listed = &compiled.catalogue;
    let role = Role::Title(TextKind::GameTitle, 0);
    let mut all = vec![Original { key: "title".to_owned(), source: &listed.title, role }];
    let cards = listed.cards.iter().map(|it| (&it.name, &it.title));
    add(&mut all, ("cards", TextKind::CardTitle), cards);
    let phases = listed.phases.iter().map(|it| (&it.name, &it.title));
    add(&mut all, ("phases", TextKind::PhaseTitle), phases);
    let zones = listed.zones.iter().map(|it| (&it.name, &it.title));
    add(&mut all, ("zones", TextKind::ZoneTitle), zones);
    let formats = listed.formats.iter().map(|it| (&it.name, &it.title));
    add(&mut all, ("formats", TextKind::FormatTitle), formats);
    let answers = listed.answers.iter().zip(&listed.answer_titles);
    add(&mut all, ("answers", TextKind::AnswerTitle), answers);
    let prompts = listed.prompts.iter().zip(&listed.prompt_titles);
    add(&mut all, ("prompts", TextKind::PromptTitle), prompts);
    all
}

/// The texts of cards, abilities and modes. The key of each is its path in the ruleset.
fn written_texts<'a>(root: &Value, texts: &'a Texts) -> Vec<Original<'a>> {
    let mut by_place = BTreeMap::<Span, (&str, Vec<_>)>::new();
    for (&of, text) in texts {
        let (kind, index) = match of {
            TextOf::Card(index) => (TextKind::CardText, index),
            TextOf::Ability(index) => (TextKind::AbilityText, index),
            TextOf::Mode(index) => (TextKind::ModeText, index),
        };
        let (_, uses) = by_place.entry(text.at).or_insert((&text.source, Vec::new()));
        uses.push((kind, index, &text.numbers));
    }
    let (mut originals, mut counts) = (Vec::new(), BTreeMap::<String, usize>::new());
    visit_texts(root, &mut Vec::new(), &mut |path, at| {
        let Some((source, uses)) = by_place.remove(&at) else { return };
        // Paths leave out the places in lists, which shift with each edit. So two may be the same.
        let owner = path.join(".").to_ascii_lowercase();
        let count = counts.entry(owner.clone()).and_modify(|count| *count += 1).or_insert(1);
        let key =
            if *count == 1 { format!("{owner}.text") } else { format!("{owner}.text_{count}") };
        originals.push(Original { key, source, role: Role::Text(uses) });
    });
    originals
}

/// Calls `found` for each key `text`, with the path of its table and the span of its value.
fn visit_texts<'v>(
    value: &'v Value,
    path: &mut Vec<&'v str>,
    found: &mut impl FnMut(&[&str], Span),
) {
    match &value.data {
        Data::Table(table) => {
            for (key, inner) in table {
                if key == "text" && inner.as_text().is_some() {
                    found(path, inner.at);
                }
                path.push(key);
                visit_texts(inner, path, found);
                path.pop();
            }
        }
        Data::List(items) => items.iter().for_each(|item| visit_texts(item, path, found)),
        Data::Text { .. } | Data::Number(_) | Data::Flag(_) => {}
    }
}

/// A client finds an instruction's translation by its text, so each wording is listed once.
fn instructions(compiled: &Compiled) -> Vec<Original<'_>> {
    let (mut originals, mut listed) = (Vec::new(), BTreeSet::new());
    for (name, scenario) in compiled.catalogue.scenarios.iter().zip(&compiled.scenarios) {
        for (number, turn) in (1..).zip(&scenario.turns) {
            if listed.insert(&turn.instruction) {
                let key = format!("scenarios.{name}.turns.{number}.instruction");
                originals.push(Original {
                    key,
                    source: &turn.instruction,
                    role: Role::Instruction,
                });
            }
        }
    }
    originals
}
