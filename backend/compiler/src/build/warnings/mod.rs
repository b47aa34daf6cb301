//! Text that compiles, but does not do what its designer probably meant. A warning never changes
//! the compiled ruleset, so whatever an earlier release accepted keeps its hash.

mod hidden_words;
mod idle_effects;
mod idle_traits;
mod last;
mod life;
mod members;
mod places;
mod reach;
mod texts;
mod walk;
mod written;

use std::collections::BTreeSet;

use carom_rules::compiled::{Card, Compiled, EventName, Node, Op, Phase, Type};
use members::Surroundings;
use places::Places;
use reach::Arrivals;
use texts::Borrowed;
use walk::{Verdicts, Walk};
pub(super) use written::{Owner, Site, Written};

use super::{Builder, Context, expressions::Typed, fields::Fields};
use crate::document::{Data, Value};

#[derive(Clone)]
struct Warning {
    message: String,
    /// The word to write in place of the one that is marked.
    near: Option<&'static str>,
}

impl From<String> for Warning {
    fn from(message: String) -> Self {
        Self { message, near: None }
    }
}

/// The index that a node's argument names.
fn name_in(out: &Compiled, node: &Node, arg: usize) -> u32 {
    out.nodes[node.args[arg] as usize].value.cast_unsigned()
}

/// The indexes that this argument names, over all nodes of the op.
fn names_in(out: &Compiled, op: Op, arg: usize) -> BTreeSet<u32> {
    out.nodes.iter().filter(|node| node.op() == op).map(|node| name_in(out, node, arg)).collect()
}

fn has_op(out: &Compiled, root: u32, fits: impl Fn(Op) -> bool) -> bool {
    has_node(out, root, |node| fits(node.op()))
}

/// Whether the node, or any that it is made of, fits.
pub(crate) fn has_node(out: &Compiled, root: u32, fits: impl Fn(&Node) -> bool) -> bool {
    let (mut open, mut seen) = (vec![root], BTreeSet::new());
    while let Some(index) = open.pop() {
        let node = &out.nodes[index as usize];
        if fits(node) {
            return true;
        }
        open.extend(node.args.iter().filter(|&&arg| seen.insert(arg)));
    }
    false
}

impl Builder<'_> {
    /// Warns of effects, triggers, auras and abilities that can never do what they say.
    pub(super) fn warn_of_idle_text(&mut self) {
        // What failed to compile may have been what makes the rest work.
        if self.report.has_errors() {
            return;
        }
        let (out, written) = (&self.out, &self.written);
        let (borrowed, mut arrivals) = (Borrowed::of(out), Arrivals::default());
        let mut verdicts = Verdicts::new();
        for (owner, sites) in &written.owners {
            let mut walk = Walk::new(out, &borrowed, sites, &mut arrivals);
            walk.owner(*owner);
            walk.finish(&mut verdicts);
        }
        let mut walk = Walk::new(out, &borrowed, &written.unclaimed, &mut arrivals);
        let phases = out.schedule.iter().flat_map(|schedule| &schedule.phases);
        let of_phases = phases.flat_map(|phase| [phase.on_start, phase.on_end]);
        for effect in of_phases.chain(out.scenarios.iter().map(|scenario| scenario.on_start)) {
            walk.text(effect, Surroundings::UNKNOWN, false);
        }
        walk.finish(&mut verdicts);

        let zones = arrivals.zones_of_cards(out, &borrowed.tags);
        let listed = Places::listed(out, self.has_seatings());
        let of_traits = idle_traits::warnings(out, written, &borrowed, &zones, listed);
        for ((at, _), verdict) in verdicts {
            if let Some(Warning { message, near }) = verdict {
                self.report.warn_near(at, message, near.map(str::to_owned));
            }
        }
        for (at, message) in of_traits {
            self.report.warn(at, message);
        }
        self.warn_of_lifeless_cards();
    }

    /// Warns of what is declared, and that nothing in the ruleset brings about.
    pub(super) fn warn_of_idle_parts(&mut self) {
        let out = &self.out;
        let named_by = |op, arg| names_in(out, op, arg);
        let raised = &named_by(Op::Raise, 0) | &named_by(Op::Fire, 0);
        for (index, event) in (0..).zip(self.root.get("events").into_iter().flat_map(Value::items))
        {
            if !raised.contains(&EventName::of_own(index).index()) {
                self.report
                    .warn(event.at, "this event never happens, since nothing has a `raise` for it");
            }
        }
        let remembered = named_by(Op::Remember, 2);
        for (index, name) in (0..).zip(&out.catalogue.memories) {
            if !remembered.contains(&index)
                && let Some(memory) = self.root.get("memories").and_then(|all| all.get(name))
            {
                self.report
                    .warn(memory.key_at, "this stays empty, since nothing has a `remember` for it");
            }
        }
        let mut plays = out.cards.iter().map(|card| &card.play).chain(&out.abilities);
        if let Some(stack) = self.root.get("stack")
            && !plays.any(|play| play.stacks)
        {
            self.report.warn(
                stack.key_at,
                "nothing waits on the stack; write `stack = true` on a card, a kind or an ability",
            );
        }
    }

    pub(super) fn warn_of_phase(&mut self, fields: Fields, phase: &Phase) {
        let most = self.out.game.max_plays;
        if let Some(plays) = fields.get("plays")
            && phase.plays > most
        {
            self.report.warn(
                plays.at,
                format!("a seat may make only {most} plays in a turn; raise `turns.max_plays`"),
            );
        }
    }

    /// In `seats[gold > 3]` the gold is still that of `me`, so the filter keeps all seats or none.
    pub(super) fn warn_of_filter(&mut self, set: Typed, condition: Typed) {
        if set.is == Type::Seats && !condition.is_set() && !self.reads_member(condition.node) {
            let message = "this is the same for every seat, since a missing seat is `me`; to ask \
                           about the member, write `it.` before the resource or the word";
            self.report.warn(condition.at, message);
        }
    }

    /// A member is named in order to compare it with others, so a filter that is its condition was
    /// most likely meant to ask whether there are any.
    pub(super) fn warn_of_inner_filter(&mut self, condition: Typed, context: Context) {
        if context.names_member && self.out.nodes[condition.node as usize].op() == Op::Filter {
            let message = "this asks whether the member is in the set; write `any(…)` to ask whether \
                           the set has a member, or `it in …` if you meant this";
            self.report.warn(condition.at, message);
        }
    }

    fn reads_member(&self, root: u32) -> bool {
        self.has_node(root, |node| node.op() == Op::It)
    }

    pub(super) fn has_node(&self, root: u32, fits: impl Fn(&Node) -> bool) -> bool {
        has_node(&self.out, root, fits)
    }

    /// Called once for each card, when it is built and before it is added.
    pub(super) fn warn_of_card(&mut self, fields: Fields, card: &Card) {
        self.written.claim(Owner::Card(self.out.cards.len() as u32));
        if card.hero
            && fields.get("bots_only").is_none()
            && let Some(Value { key_at, data: Data::Flag(false), .. }) = fields.get("collectible")
        {
            let message = "`collectible = false` does nothing on a hero, which any deck may name; to \
                           keep a hero from players, write `bots_only = true`";
            self.report.warn(*key_at, message);
        }
    }
}
