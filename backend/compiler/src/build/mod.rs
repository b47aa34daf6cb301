//! Builds the compiled form from the document. Each part reports what is wrong and goes on, with
//! `None` or a blank for what it could not build.

mod actions;
mod arena;
mod cards;
mod case_checks;
mod case_starts;
mod cases;
mod decks;
mod definitions;
mod effects;
mod expressions;
mod fields;
mod formats;
mod game_settings;
mod grid;
mod languages;
mod live_text;
mod locals;
mod names;
mod needs;
mod phase_order;
mod phases;
mod placed;
mod play_choices;
mod printed;
mod scenario_seats;
mod scenarios;
mod seats;
mod source_map;
mod traits;
mod triggers;
mod values;
mod warnings;
mod words;
mod wrappers;
mod zones;

use std::collections::{BTreeMap, BTreeSet};

use carom_rules::{
    compiled::{Compiled, Event, Node, Op, Traits},
    limits::{MAX_DEPTH, MAX_NODES},
};
pub(crate) use live_text::TextOf;
use live_text::{LiveText, WrittenText};
use locals::Local;
use names::Meaning;
use source_map::SourceMapper;
use values::Values;
pub(crate) use warnings::has_node;

use crate::{
    compiled_case::CompiledCases,
    document::Value,
    errors::{Report, Span},
    keys,
    limits::MAX_WORDS,
};

/// The text of each card, ability and mode that has one.
pub(crate) type Texts = BTreeMap<TextOf, WrittenText>;

/// Builds the ruleset and its test cases. The expressions of `case_files` become nodes of the
/// ruleset, so a ruleset that is built with any is only good for running them.
pub(crate) fn build(
    root: &Value,
    case_files: &[Value],
    report: &mut Report,
) -> (Compiled, CompiledCases) {
    let (compiled, cases, _) = build_with_texts(root, case_files, report);
    (compiled, cases)
}

/// As [`build`], and also returns the texts as they were written, for translations to follow.
pub(crate) fn build_with_texts(
    root: &Value,
    case_files: &[Value],
    report: &mut Report,
) -> (Compiled, CompiledCases, Texts) {
    let out = Compiled {
        nodes: vec![Node::default()],
        traits: vec![Traits::default()],
        ..Compiled::default()
    };
    let mut builder = Builder {
        root,
        report,
        out,
        shared_nodes: BTreeMap::new(),
        depths: vec![1],
        meanings: BTreeMap::new(),
        by_name: Default::default(),
        all_seatings: BTreeSet::new(),
        kinds: Vec::new(),
        layers: Vec::new(),
        areas: Vec::new(),
        phases: Vec::new(),
        phase_word_at: None,
        working_zones: 0,
        locals: Vec::new(),
        values: Values::default(),
        live_text: LiveText::default(),
        texts: BTreeMap::new(),
        expanding: Vec::new(),
        used_definitions: BTreeSet::new(),
        written: Default::default(),
        nesting: 0,
        words: 0,
        mapper: (!case_files.is_empty()).then(SourceMapper::default),
    };
    builder.check_keys(root, &keys::RULESET);
    builder.seatings();
    builder.declare_names();
    builder.declare_phases();
    builder.zones();
    builder.arena();
    builder.grid();
    builder.game_settings();
    builder.shared_traits();
    builder.deck_rules();
    builder.cards();
    builder.sets_and_formats();
    builder.starter_decks();
    builder.starting_cards();
    builder.schedule();
    builder.scenarios();
    builder.check_zones_are_entered();
    builder.warn_of_idle_parts();
    builder.warn_of_idle_text();
    let cases = builder.cases(case_files);
    builder.check_phase_words_have_phases();
    builder.check_values();
    builder.check_unused_definitions();
    builder.languages();
    builder.out.catalogue.lowest_level = builder.out.lowest_level();
    builder.mark_heroes();
    builder.out.format = builder.out.lowest_engine().version();
    (builder.out, cases, builder.texts)
}

struct Builder<'a> {
    root: &'a Value,
    report: &'a mut Report,
    out: Compiled,
    shared_nodes: BTreeMap<Node, u32>,
    /// The depth of each of `out.nodes`.
    depths: Vec<usize>,
    /// The ruleset's own words.
    meanings: BTreeMap<String, Meaning<'a>>,
    by_name: names::NameIndex,
    /// The sizes of the teams of any match: those of `[seats]`, and those of scenarios' own `teams`.
    all_seatings: BTreeSet<Vec<u32>>,
    kinds: Vec<String>,
    layers: Vec<String>,
    areas: Vec<String>,
    /// The phases' names in order. A game of plain turns has `main`, in case a word implies it.
    phases: Vec<String>,
    /// The first use of a word, an event or a key that only a game with phases has.
    phase_word_at: Option<Span>,
    /// The bits of the zones with `works = true`.
    working_zones: u32,
    /// The named values around what is being compiled, outermost first.
    locals: Vec<Local>,
    values: Values<'a>,
    live_text: LiveText,
    texts: Texts,
    /// The definitions that are being compiled, outermost first.
    expanding: Vec<String>,
    used_definitions: BTreeSet<String>,
    written: warnings::Written,
    nesting: usize,
    words: usize,
    /// Present while a ruleset that has cases is built.
    mapper: Option<SourceMapper>,
}

/// What an expression or an effect may refer to in the place where it is written.
#[derive(Clone, Copy, Default)]
struct Context {
    target: bool,
    /// Whether every target is known to be a seat.
    targets_seats: bool,
    aim: bool,
    pay: bool,
    cell: bool,
    place: bool,
    event: bool,
    it: bool,
    /// Whether a bare stat or tag is that of `it`, and not of `self`.
    in_filter: bool,
    /// Whether a filter around this names its member.
    names_member: bool,
    each: bool,
    offer: bool,
    running: bool,
    before: Option<Event>,
    in_aura: bool,
    /// Whether this is a case's pattern for events.
    in_check: bool,
    /// Whether `self` is a seat, as under `[rules]` and in a phase.
    of_seat: bool,
    /// Whether the value decides which windows open, so that all players learn it.
    is_public: bool,
    /// Whether this is a parameter's default, whose meaning the ruleset's own names must not
    /// change.
    built_in: bool,
}

impl Context {
    /// A card that may have been played with any choices.
    fn any_play() -> Self {
        Self { target: true, aim: true, pay: true, cell: true, place: true, ..Self::default() }
    }

    fn filter(self) -> Self {
        Self { it: true, in_filter: true, ..self }
    }
}

impl Builder<'_> {
    /// Adds a node and returns its index. Equal nodes are stored once.
    fn node(&mut self, at: Span, op: Op, args: Vec<u32>, value: i32) -> Option<u32> {
        let node = Node { op: op.into(), args, value };
        if let Some(&index) = self.shared_nodes.get(&node) {
            return Some(index);
        }
        let depth = 1 + node.args.iter().map(|&arg| self.depths[arg as usize]).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return self.fail(at, format!("this nests more than {MAX_DEPTH} deep"));
        }
        if self.out.nodes.len() == MAX_NODES {
            return self
                .fail(self.root.at, format!("the ruleset has more than {MAX_NODES} expressions"));
        }
        let index = self.out.nodes.len() as u32;
        self.out.nodes.push(node.clone());
        self.depths.push(depth);
        self.shared_nodes.insert(node, index);
        Some(index)
    }

    fn apply(&mut self, at: Span, op: Op, args: impl Into<Vec<u32>>) -> Option<u32> {
        self.node(at, op, args.into(), 0)
    }

    fn constant(&mut self, at: Span, number: i32) -> Option<u32> {
        self.node(at, Op::Number, Vec::new(), number)
    }

    fn name_node(&mut self, at: Span, index: u32) -> Option<u32> {
        self.node(at, Op::Name, Vec::new(), index as i32)
    }

    /// Goes one level deeper, within the limits that keep definitions from growing without end.
    fn nested<T>(&mut self, at: Span, build: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.words += 1;
        if self.words > MAX_WORDS {
            return self
                .fail(self.root.at, format!("the ruleset comes to more than {MAX_WORDS} words"));
        }
        if self.nesting > MAX_DEPTH {
            return self.fail(at, format!("this nests more than {MAX_DEPTH} deep"));
        }
        self.nesting += 1;
        let built = build(self);
        self.nesting -= 1;
        built
    }

    fn fail<T>(&mut self, at: Span, message: impl Into<String>) -> Option<T> {
        self.report.error(at, message);
        None
    }
}
