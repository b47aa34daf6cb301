//! What to say of an effect that makes no event: what it was given, and why it did nothing.

use carom_rules::{
    compiled::{Destination, EventName, Names, Op, Param, Type},
    wording,
};

use super::{TraceKind, happenings::event_name, readings::Reader};

/// The line for an effect that is about to run, to be told if it then makes no event.
pub(super) fn silent_line(reader: Reader, node: u32) -> Option<(TraceKind, String)> {
    let (op, word) = (reader.node(node).op(), reader.node(node).op().word()?);
    if matches!(op, Op::If | Op::Let | Op::Cue | Op::Sequence) {
        return None;
    }
    let given: Vec<_> = word.params.iter().zip(reader.node(node).args.iter().copied()).collect();
    // An amount may be read for each target, and is shown as it is for the first.
    let targets = given.iter().find(|(param, _)| matches!(param.name, "to" | "what"));
    let sight = targets.map_or(reader.sight, |&(_, set)| reader.sight.at_first_of(set));
    let reader = Reader { sight, ..reader };

    let keys = given.iter().enumerate().filter_map(|(index, &(param, arg))| {
        let is_usual = matches!(reader.node(arg).op(), Op::Me | Op::This)
            && matches!(param.name, "for" | "source");
        let key = if index == 0 { word.name } else { param.name };
        if arg == 0 || is_usual {
            None
        } else {
            Some(format!("{key} = {}", value(reader, param, arg)?))
        }
    });
    let keys = keys.collect::<Vec<_>>().join(", ");
    let table = if keys.is_empty() { format!("`{}`", word.name) } else { format!("{{ {keys} }}") };
    match why_idle(reader, op, &given).or(needs(reader, node).map(str::to_owned)) {
        Some(why) => Some((TraceKind::Skipped, format!("{table} does nothing: {why}"))),
        None if matches!(op, Op::ForEach | Op::Repeat) => None,
        None => Some((TraceKind::Note, table)),
    }
}

/// The argument, if there is one, that leaves the effect nothing to do.
fn why_idle(reader: Reader, op: Op, given: &[(&Param, u32)]) -> Option<String> {
    let counts = matches!(op, Op::Damage | Op::Heal | Op::Draw | Op::Repeat);
    // An empty set comes first, since an amount that is read of its members is then 0 too.
    let (sets, others): (Vec<_>, Vec<_>) =
        given.iter().partition(|(param, _)| matches!(param.takes, Type::Set | Type::Cards));
    sets.into_iter().chain(others).filter(|(_, arg): &&(&Param, u32)| *arg != 0).find_map(
        |&(param, arg)| match (param.name, param.takes) {
            ("to" | "what" | "for" | "from" | "seats" | "lanes" | "target", Type::Set)
            | (_, Type::Cards)
                if op != Op::Choose || param.name != "default" =>
            {
                let text = reader.written(arg).map_or(param.name.to_owned(), |(text, _)| text);
                reader.sight.members(arg).is_empty().then(|| format!("`{text}` is empty"))
            }
            _ if reader.is_random(arg) => None,
            ("amount" | "count" | "times", Type::Number)
                if counts && reader.sight.number(arg) <= 0 =>
            {
                reader.reading(arg).or(Some("its number is not above 0".to_owned()))
            }
            (_, Type::Condition) if op != Op::AtNext && param.name == "condition" => {
                (reader.sight.number(arg) == 0).then(|| reader.why_false(arg))
            }
            _ => None,
        },
    )
}

/// What an effect needs besides its arguments, for one that makes an event whenever it does anything.
fn needs(reader: Reader, node: u32) -> Option<&'static str> {
    let first = reader.node(node).args.first().copied().unwrap_or(0);
    let is_resource =
        |pair: &[u32]| (reader.node(pair[0]).value as usize) < reader.game.compiled.resources.len();
    Some(match reader.node(node).op() {
        Op::Destroy if !reader.is_random(first) && !reader.sight.has_any_on_the_board(first) => {
            "it needs a card on the board"
        }
        Op::Gain if reader.node(first).args.chunks(2).all(is_resource) => {
            "the amount is 0, or the resource is already at 0 or at its `max`"
        }
        Op::Damage => "it needs a target that is face up on the board, and is printed with life",
        Op::Heal => "it needs a target with wounds",
        Op::Attack => "both sides must be alive on the board",
        Op::Summon | Op::Create | Op::Copy => "there is no room for the card",
        Op::Move => "the card cannot be moved, or there is no room for it",
        Op::Discard => "it needs a card in a hand, a deck, the secrets or a declared zone",
        Op::Reveal => "it needs a card that is hidden",
        Op::Give => "its target has that already",
        Op::Remove => "its target does not have that",
        Op::Fire => "its target has no such trigger about itself whose `if` holds",
        Op::Counter => "it needs a play on the stack",
        _ => return None,
    })
}

fn value(reader: Reader, param: &Param, arg: u32) -> Option<String> {
    let name = |names, node: u32| name(reader, names, reader.node(node).value.cast_unsigned());
    match param.takes {
        Type::Effect | Type::Layers => None,
        Type::Any => reader.value(arg, reader.written(arg).map_or(Type::Number, |(_, it)| it)),
        Type::Condition if reader.node(arg).op() != Op::Number => None,
        Type::Name(names) => name(names, arg),
        Type::Amounts(names) => {
            let amounts = reader.node(arg).args.chunks(2).filter_map(|pair| {
                Some(format!(
                    "{} = {}",
                    name(names, pair[0])?,
                    reader.value(pair[1], Type::Number)?
                ))
            });
            Some(format!("{{ {} }}", amounts.collect::<Vec<_>>().join(", ")))
        }
        other => reader.value(arg, other),
    }
}

fn name(reader: Reader, names: Names, index: u32) -> Option<String> {
    let compiled = &reader.game.compiled;
    let (catalogue, at) = (&compiled.catalogue, index as usize);
    let name: &str = match names {
        Names::Stat => wording::stat(catalogue, index),
        Names::Pool => catalogue.resources.iter().chain(&compiled.counters).nth(at)?,
        Names::Tag => &catalogue.tags[at],
        Names::Memory => &catalogue.memories[at],
        Names::Phase => wording::phase(catalogue, index),
        Names::Destination => wording::destination(catalogue, Destination::from_index(index)?),
        Names::Event => event_name(catalogue, EventName::from_index(index)),
        Names::Traits => "…",
        _ => return None,
    };
    Some(name.to_owned())
}
