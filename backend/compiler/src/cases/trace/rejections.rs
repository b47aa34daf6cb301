//! What in a card's text made the rules reject its play.

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::trace::Sight;

use super::readings::Reader;
use crate::{cases::Game, errors::Span};

/// `sight` has the card of the play as `self`.
pub(super) fn why_rejected(
    game: &Game,
    sight: &Sight,
    play: &wire::Play,
    code: RejectionCode,
) -> Option<(String, Span)> {
    let (compiled, map) = (&game.compiled, &game.map);
    let (action, &owner) = match (play.mode.checked_sub(1), play.ability.checked_sub(1)) {
        (Some(mode), _) => (&compiled.modes[mode as usize], map.modes.get(&mode)?),
        (None, Some(index)) => (&compiled.abilities[index as usize], map.abilities.get(&index)?),
        (None, None) => {
            let card = sight.holder().card? as usize;
            (&compiled.cards[card].play, map.cards.get(card)?)
        }
    };
    let reader = Reader { game, owner, sight: *sight };
    let why = match code {
        RejectionCode::NotAllowed
            if action.condition != 0 && sight.number(action.condition) == 0 =>
        {
            format!("in its `if`, {}", reader.why_false(action.condition))
        }
        RejectionCode::BadTarget if action.targets != 0 => {
            let needed = 1 + action.further_targets.iter().filter(|it| !it.optional).count();
            let count = if needed > 1 {
                format!("it needs {needed} different targets, and ")
            } else {
                String::new()
            };
            format!("{count}in its `target`, {}", reader.reading(action.targets)?)
        }
        _ => return None,
    };
    Some((why, owner))
}
