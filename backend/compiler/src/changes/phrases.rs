//! Compiled expressions and effects, written out again with names in place of indexes.

use carom_rules::compiled::{
    Compiled, DESTINATIONS, Destination, EVENTS, End, Event, EventName, LAYERS, Names, Node, Op,
    Type,
};

use super::outline::{decimal, list, variant};

/// The most characters of one expression or effect. Shared nodes can stand for far more.
const MAX_PHRASE: usize = 600;

/// What becomes of a phrase that is too long.
#[derive(Clone, Copy)]
pub(super) enum Shorten {
    /// Two phrases are then equal only if the whole of them is.
    ToHash,
    ToStart,
}

pub(super) struct Writer<'a> {
    pub rules: &'a Compiled,
    shorten: Shorten,
    /// One for each node. A node refers only to earlier ones, so none needs recursion.
    phrases: Vec<String>,
    /// Each kind's name, which only its cards keep.
    pub kinds: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Compiled, shorten: Shorten) -> Self {
        let mut kinds = vec![""; rules.kinds.len()];
        for (card, info) in rules.cards.iter().zip(&rules.catalogue.cards) {
            kinds[card.kind as usize] = &info.kind;
        }
        let mut writer = Self { rules, shorten, phrases: Vec::new(), kinds };
        for node in &rules.nodes {
            let phrase = writer.shortened(writer.write(node));
            writer.phrases.push(phrase);
        }
        writer
    }

    pub fn shortened(&self, phrase: String) -> String {
        match (phrase.char_indices().nth(MAX_PHRASE), self.shorten) {
            (None, _) => phrase,
            (Some(_), Shorten::ToHash) => blake3::hash(phrase.as_bytes()).to_string(),
            (Some((end, _)), Shorten::ToStart) => format!("{}…", &phrase[..end]),
        }
    }

    /// Empty for what was left out.
    pub fn phrase(&self, node: u32) -> &str {
        self.phrases.get(node as usize).map_or("", String::as_str)
    }

    fn node(&self, index: u32) -> &Node {
        &self.rules.nodes[index as usize]
    }

    fn write(&self, node: &Node) -> String {
        let op = node.op();
        match op {
            Op::Nothing | Op::Name | Op::Amounts => return String::new(),
            Op::Number => return node.value.to_string(),
            Op::Sequence => return list(node.args.iter().map(|&arg| self.phrase(arg))),
            _ => {}
        }
        let Some(word) = op.word() else { return variant(op) };
        let is_decimal =
            |&arg: &u32| self.node(arg).op().word().is_some_and(|it| it.gives == Type::Decimal);
        // A number that is added to a length, or compared with one, is a length too.
        let has_lengths = matches!(op, Op::Add | Op::Subtract | Op::Less | Op::Equal)
            && node.args.iter().any(is_decimal);
        let args = word.params.iter().zip(&node.args);
        let mut args: Vec<_> = args
            .map(|(param, &arg)| {
                self.argument(arg, if has_lengths { Type::Decimal } else { param.takes })
            })
            .collect();
        if op == Op::AtNext && node.args[3] != 0 {
            let [event, about] = [0, 3].map(|at| self.node(node.args[at]).value.cast_unsigned());
            args[3] = self.about(EventName::from_index(event).event(), about).unwrap_or_default().1;
        }
        if word.gives == Type::Effect {
            let keys =
                std::iter::once(word.name).chain(word.params.iter().skip(1).map(|it| it.name));
            let given =
                keys.zip(&args).filter(|(key, value)| !value.is_empty() || *key == word.name);
            let pairs: Vec<_> = given.map(|(key, value)| format!("{key} = {value}")).collect();
            return format!("{{ {} }}", pairs.join(", "));
        }
        // An operand gets brackets unless it binds more tightly than `least`.
        let operand = |at: usize, least: u8| match operator(self.node(node.args[at]).op()) {
            Some((_, tightness)) if tightness <= least => format!("({})", args[at]),
            _ => args[at].clone(),
        };
        match (op, operator(op), &args[..]) {
            (_, Some((sign, tightness)), [_]) => format!("{sign} {}", operand(0, tightness + 1)),
            (_, Some((sign, tightness)), [_, _]) => {
                let left = if tightness == COMPARISON { tightness } else { tightness - 1 };
                format!("{} {sign} {}", operand(0, left), operand(1, tightness))
            }
            (Op::Filter, _, [_, condition]) => format!("{}[{condition}]", operand(0, u8::MAX)),
            (Op::Card | Op::Answer, _, [name]) => format!("\"{name}\""),
            (Op::Local | Op::PositionOf, _, [only]) => only.clone(),
            (_, _, [_, name]) if word.name.is_empty() => format!("{}.{name}", operand(0, u8::MAX)),
            (_, _, []) if !word.name.is_empty() => word.name.to_owned(),
            (_, _, [_]) if word.params[0].takes == Type::Seats => {
                format!("{}.{}", operand(0, u8::MAX), word.name)
            }
            _ if word.name.is_empty() => format!("{}({})", variant(op), args.join(", ")),
            _ => format!("{}({})", word.name, args.join(", ")),
        }
    }

    fn argument(&self, index: u32, takes: Type) -> String {
        let node = self.node(index);
        match (node.op(), takes) {
            (Op::Name, Type::Name(names)) => self.name(names, node.value.cast_unsigned()),
            (Op::Amounts, Type::Amounts(names)) => {
                let pair = |&[name, amount]: &[u32; 2]| {
                    format!("{} = {}", self.argument(name, Type::Name(names)), self.phrase(amount))
                };
                let pairs: Vec<_> = node.args.as_chunks().0.iter().map(pair).collect();
                format!("{{ {} }}", pairs.join(", "))
            }
            (Op::Number, Type::Decimal) => decimal(node.value),
            (Op::Number, Type::Condition) if matches!(node.value, 0 | 1) => {
                (node.value == 1).to_string()
            }
            (Op::Number, Type::Layers) => layers(node.value.cast_unsigned()),
            _ => self.phrase(index).to_owned(),
        }
    }

    pub fn name(&self, names: Names, index: u32) -> String {
        let (listed, at) = (&self.rules.catalogue, index as usize);
        let found = match names {
            Names::Stat => match at.checked_sub(listed.stats.len()) {
                Some(resource) => return self.cost_key(resource),
                None => listed.stats.get(at),
            },
            Names::Pool => listed.resources.iter().chain(&self.rules.counters).nth(at),
            Names::Tag => listed.tags.get(at),
            Names::Card => listed.cards.get(at).map(|card| &card.name),
            Names::Cue => listed.cues.get(at).map(|cue| &cue.name),
            Names::Prompt => listed.prompts.get(at),
            Names::Phase => listed.phases.get(at).map(|phase| &phase.name),
            Names::Memory => listed.memories.get(at),
            Names::Answer => listed.answers.get(at),
            Names::Kind => return self.kinds.get(at).copied().unwrap_or_default().to_owned(),
            Names::Destination => {
                return self.zone(Destination::from_index(index).unwrap_or_default());
            }
            Names::Event => match EventName::from_index(index).own() {
                Some(own) => listed.events.get(own as usize),
                None => return EVENTS.get(at).map_or("", |event| event.name).to_owned(),
            },
            Names::Traits => return self.shortened(self.traits(index).inline()),
            Names::Local => return format!("local_{}", index + 1),
        };
        found.cloned().unwrap_or_default()
    }

    /// The key and the name of the one phase, stat or zone that is listened for.
    pub fn about(&self, event: Event, index: u32) -> Option<(&'static str, String)> {
        let (key, names) = match event {
            Event::PhaseStart | Event::PhaseEnd => ("phase", Names::Phase),
            Event::StatChange => ("stat", Names::Stat),
            Event::Enter | Event::Leave => ("zone", Names::Destination),
            _ => return None,
        };
        Some((key, self.name(names, index)))
    }

    pub fn cost_key(&self, resource: usize) -> String {
        match &self.rules.catalogue.resources[..] {
            [_] => "cost".to_owned(),
            all => format!("cost.{}", all.get(resource).map_or("", String::as_str)),
        }
    }

    pub fn zone(&self, zone: Destination) -> String {
        let Destination::Declared(at, end) = zone else {
            return DESTINATIONS.get(zone.index() as usize).map_or(variant(zone), |&it| it.into());
        };
        let name = self.rules.catalogue.zones.get(usize::from(at)).map_or("", |it| &it.name);
        if end == End::Usual { name.to_owned() } else { format!("{name}_{}", variant(end)) }
    }

    /// The zones that have their [`Destination::bit`] set.
    pub fn zones(&self, bits: u32) -> String {
        use Destination::{Board, Deck, Declared, Discards, Hand, Secrets, Stack};
        let declared =
            (0..self.rules.catalogue.zones.len() as u8).map(|at| Declared(at, End::Usual));
        let all = [Board, Secrets, Hand, Deck, Discards, Stack].into_iter().chain(declared);
        list(all.filter(|zone| zone.bit() & bits != 0).map(|zone| self.zone(zone)))
    }
}

/// The names of a ruleset's own layers are not kept, so those are given by number.
pub(super) fn layers(bits: u32) -> String {
    let name = |at: usize| match LAYERS.get(at) {
        Some(&name) => name.to_owned(),
        None => format!("layer_{}", at + 1 - LAYERS.len()),
    };
    list((0..32).filter(|at| bits >> at & 1 == 1).map(name))
}

const COMPARISON: u8 = 4;

/// An operator's sign, and how tightly it binds.
fn operator(op: Op) -> Option<(&'static str, u8)> {
    Some(match op {
        Op::Or => ("or", 1),
        Op::And => ("and", 2),
        Op::Not => ("not", 3),
        Op::Equal | Op::Same => ("==", COMPARISON),
        Op::Less => ("<", COMPARISON),
        Op::In => ("in", COMPARISON),
        Op::Add | Op::Union => ("+", 5),
        Op::Subtract | Op::Without => ("-", 5),
        Op::Multiply => ("*", 6),
        Op::Divide => ("/", 6),
        Op::Remainder => ("%", 6),
        _ => return None,
    })
}
