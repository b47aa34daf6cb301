//! Which effect `last` tells of, at one point in a list of effects.

use carom_rules::compiled::{Compiled, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Last {
    /// No effect has set it.
    Unset,
    /// The effect with this number in the walk has set it.
    SetBy(usize),
    /// Nothing can be told.
    Unknown,
    /// The effect before may have been skipped, and then one before that has set it.
    Stale {
        /// The wrapper that may skip it.
        wrapper: &'static str,
        /// The condition under which it is not skipped, or 0.
        unless: u32,
    },
}

impl Last {
    /// What holds after an effect that may be skipped. `ran` is what holds if it is not.
    pub fn after_skippable(self, ran: Self, wrapper: &'static str, unless: u32) -> Self {
        match self {
            _ if ran == self => self,
            Self::SetBy(_) => Self::Stale { wrapper, unless },
            // Conditions in a row may exclude one another, so that exactly one of their effects runs.
            _ => Self::Unknown,
        }
    }

    /// Why reading `last` here is most likely a mistake.
    pub fn why_wrong(self) -> Option<String> {
        match self {
            Self::Unset => Some(
                "`last` is always empty here, since no effect before this one acts on anything; put \
                 this after such an effect, in the same list"
                    .into(),
            ),
            Self::Stale { wrapper, .. } => Some(format!(
                "when the `{wrapper}` before this skips its effect, `last` tells of the effect before \
                 that one; put this under the same `{wrapper}`, in one `do` list"
            )),
            Self::SetBy(_) | Self::Unknown => None,
        }
    }
}

pub(super) fn reads_last(op: Op) -> bool {
    matches!(op, Op::LastAmount | Op::LastTargets)
}

/// Whether the effect sets `last`. These are the ones that act on entities.
#[rustfmt::skip]
pub(super) fn sets_last(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Damage | Heal | Attack | Destroy | Discard | Reveal | Silence | Transform | Summon | Create
            | Copy | Move | Draw | Raise | CopyTriggers | Counter | Swap | Close | Open | Change | Set
            | Give | Remove | Grant | Shoot | Push | Blast
    )
}

pub(super) fn always_sets_last(out: &Compiled, effect: u32) -> bool {
    let effect = &out.nodes[effect as usize];
    match effect.op() {
        Op::Sequence => effect.args.iter().any(|&inner| always_sets_last(out, inner)),
        Op::Let | Op::Cue => always_sets_last(out, effect.args[1]),
        other => sets_last(other),
    }
}
