//! Effects that cannot act on what they are given, and targets that no player can name.

use carom_rules::compiled::{Compiled, Destination, Node, Op};

use super::{
    Builder, Warning,
    members::Surroundings,
    places::{Places, ruled_zones},
};
use crate::errors::Span;

/// The argument that an effect acts on, the places in which it can, and those places in words.
fn acts_on(op: Op) -> Option<(usize, Places, &'static str)> {
    const ON_BOARD: &str = "what is on the board";
    const CARDS: &str = "cards of the match";
    let cards = Places::ALL_ZONES.or(Places::LANE);
    Some(match op {
        Op::Damage | Op::Heal => (1, Places::BOARD, ON_BOARD),
        Op::Destroy | Op::Attack | Op::Push => (0, Places::BOARD, ON_BOARD),
        Op::Swap => (0, Places::BOARD.or(Places::LANE), ON_BOARD),
        Op::Discard => (0, Places::HELD, "a hand, a deck, the secrets or a declared zone"),
        Op::Reveal => (0, cards.without(Places::DISCARDS), "what can be hidden"),
        Op::Counter => (0, Places::STACK, "what is on the stack"),
        Op::Move => (0, Places::ALL_ZONES, "cards in a zone"),
        Op::Silence => (0, cards, CARDS),
        Op::Transform => (1, cards.without(Places::STACK), "cards of the match off the stack"),
        Op::Change | Op::Set => (1, cards, CARDS),
        Op::Give | Op::Remove | Op::Grant | Op::Fire | Op::Raise | Op::Remember => {
            (1, cards.or(Places::SEAT), "cards of the match and seats")
        }
        _ => return None,
    })
}

/// Why the effect never does anything here, if that can be told.
pub(super) fn why_idle(out: &Compiled, effect: &Node, around: &Surroundings) -> Option<Warning> {
    let (op, name) = (effect.op(), effect.op().word()?.name);
    if matches!(op, Op::Damage | Op::Heal) && out.game.life.is_none() {
        let cure = "name the stat that damage lowers, as in `life = \"health\"`";
        return Some(
            format!("`{name}` does nothing, since the ruleset has no `life`; {cure}").into(),
        );
    }
    let (arg, wanted, needs) = acts_on(op)?;
    let found = around.members(out, effect.args[arg]).places;
    if !found.is_outside(wanted) {
        return None;
    }
    let near = match op {
        Op::Destroy if found.is_within(Places::HELD) => Some("discard"),
        Op::Destroy | Op::Discard if found == Places::STACK => Some("counter"),
        Op::Discard if found == Places::BOARD => Some("destroy"),
        _ => None,
    };
    let cure = match op {
        _ if near.is_some() => "use the effect for that place",
        _ if found == Places::PRINTED => "make a real one with `create` or `summon`",
        _ if found == Places::SEAT => "for a seat's hero, add `.hero`",
        _ if found.is_within(Places::VALUE.or(Places::LANE)) => {
            "for what stands on a cell or in a lane, add `.occupants`"
        }
        Op::Damage | Op::Heal if found.is_within(Places::HELD) => "`change` the stat instead",
        _ => "name other cards, or `move` these first",
    };
    let found = found.described(out);
    let message = format!(
        "`{name}` does nothing here: it acts on {needs}, and this is always {found}; {cure}"
    );
    Some(Warning { message, near })
}

/// Why the effect's modifiers are gone as soon as the play has run, if they are.
pub(super) fn why_fleeting(out: &Compiled, effect: &Node, around: &Surroundings) -> Option<String> {
    let modifies = matches!(effect.op(), Op::Change | Op::Set | Op::Give | Op::Remove | Op::Grant);
    let is_fleeting = modifies
        && ruled_zones(out).any(|(zone, rules)| zone == Destination::Discards && rules.restores)
        && around.members(out, effect.args[1]).places.is_within(Places::DISCARDS);
    let name = effect.op().word()?.name;
    is_fleeting.then(|| {
        format!(
            "this `{name}` does not last, since a card in the discards is as printed again once the \
             play has run or the card leaves; `move` the card first, or write \
             `zones.discards.restores = false`"
        )
    })
}

impl Builder<'_> {
    /// Warns of a `target` whose members are all out of the player's sight.
    pub(in crate::build) fn warn_of_target(&mut self, at: Span, set: u32) {
        let found = Surroundings::UNKNOWN.members(&self.out, set).places;
        if !found.is_outside(Places::listed(&self.out, self.has_seatings())) {
            return;
        }
        let cure = if found == Places::SEAT {
            "for a seat's hero add `.hero`, or give the game `[seats]`"
        } else if found == Places::VALUE {
            "for a cell write `cell`, and otherwise use `choose` in the effect"
        } else if found.is_within(Places::DISCARDS) {
            "use `choose` in the effect, or write `zones.discards.seen_by = \"all\"`"
        } else {
            "use `choose` in the effect, which shows its candidates"
        };
        let found = found.described(&self.out);
        let message = format!(
            "no player can name this target: it is always {found}, and a view does not list that; {cure}"
        );
        self.report.warn(at, message);
    }
}
