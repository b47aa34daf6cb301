//! What to call a trigger, and why it did not fire.

use carom_rules::{
    compiled::{Destination, Event, Trigger},
    limits::{MAX_EFFECTS, MAX_INTERRUPTS},
    trace::{Miss, Sight, Thing},
    wording,
};

use super::{
    happenings::{about, event_name, name_of, subject},
    readings::Reader,
};
use crate::{cases::Game, errors::Span, source_map::TriggerKey};

/// One entity's trigger, at the moment of an event.
pub(super) struct HeldTrigger<'a> {
    game: &'a Game,
    sight: Sight<'a>,
    pub index: u32,
    pub trigger: &'a Trigger,
    pub holder: Thing,
}

impl<'a> HeldTrigger<'a> {
    pub fn new(game: &'a Game, sight: &Sight<'a>, index: u32) -> Self {
        let trigger = &game.compiled.triggers[index as usize];
        Self { game, sight: *sight, index, trigger, holder: sight.holder() }
    }

    pub fn at(&self) -> Span {
        self.game.map.triggers.get(&self.index).map(|source| source.at).unwrap_or_default()
    }

    fn is_among(&self, traits: u32) -> bool {
        self.game.compiled.traits[traits as usize].triggers.contains(&self.index)
    }

    /// Whether the holder's card has the trigger in its own text.
    pub fn is_printed(&self) -> bool {
        let card = self.holder.card.map(|card| &self.game.compiled.cards[card as usize]);
        card.is_some_and(|card| self.is_among(card.traits))
    }

    /// Such as "`before.damage` of page #4 (keyword shield)".
    pub fn name(&self) -> String {
        let compiled = &self.game.compiled;
        let when = if self.trigger.before { "before" } else { "on" };
        let key = format!("{when}.{}", event_name(&compiled.catalogue, self.trigger.event_name()));
        if self.is_among(compiled.game.rules) {
            return format!("`rules.{key}` of {}", self.holder.name);
        }
        let keyword = compiled.tags.iter().position(|tag| self.is_among(tag.traits));
        let kind = self
            .holder
            .card
            .map(|card| card as usize)
            .filter(|&card| self.is_among(compiled.kind_traits(&compiled.cards[card])));
        let origin = match (keyword, kind) {
            _ if self.is_printed() => String::new(),
            (Some(tag), _) => format!(" (keyword {})", compiled.catalogue.tags[tag]),
            (None, Some(card)) => format!(" (kind {})", compiled.catalogue.cards[card].kind),
            (None, None) => " (granted)".to_owned(),
        };
        format!("`{key}` of {}{origin}", self.holder.name)
    }

    /// Whether the holder is the event's source or its target.
    pub fn takes_part(&self) -> bool {
        let mut parts =
            [self.sight.event_source(), self.sight.event_target()].into_iter().flatten();
        parts.any(|part| part.id == self.holder.id)
    }

    /// The first of its `of`, `by` and `if` that is false.
    fn false_condition(&self) -> Option<(TriggerKey, u32)> {
        let conditions = &self.game.map.triggers.get(&self.index)?.conditions;
        conditions.iter().copied().find(|&(_, node)| self.sight.number(node) == 0)
    }

    /// How near the trigger came to firing. A higher number is nearer.
    pub fn nearness(&self, why: Miss) -> u8 {
        match why {
            Miss::Condition => self.false_condition().map_or(0, |(key, _)| key as u8),
            _ => TriggerKey::If as u8 + 1,
        }
    }

    pub fn why_missed(&self, why: Miss) -> String {
        let (catalogue, event) = (&self.game.compiled.catalogue, self.trigger.event());
        let holder = &self.holder.name;
        match why {
            Miss::AboutAnother => format!(
                "this is about {}, and it needs an `of` or a `by` to hear of others",
                name_of(subject(event, &self.sight))
            ),
            Miss::Narrowed => self.why_narrowed(event).unwrap_or_default(),
            Miss::WrongZone => {
                let zones = (0..16).chain((16..).step_by(3).take(catalogue.zones.len()));
                let zones = zones.filter_map(Destination::from_index).filter(|zone| {
                    let is_alias =
                        [Destination::DeckTop, Destination::DeckBottom, Destination::Lane];
                    self.trigger.zones & zone.bit() != 0 && !is_alias.contains(zone)
                });
                let zones: Vec<_> = zones.map(|it| wording::destination(catalogue, it)).collect();
                let zone = if self.holder.is_seat { "board" } else { &self.holder.zone };
                format!("its zone is `{zone}`, and its `while_in` is [{}]", zones.join(", "))
            }
            Miss::Silenced => format!("{holder} is silenced"),
            Miss::FaceDown => format!("{holder} is face down"),
            Miss::SeatIsOut => "its seat is out of the match".to_owned(),
            Miss::UsedUp => {
                let most = self.trigger.allowance;
                let keys = [("per_turn", most.per_turn), ("per_match", most.per_match)];
                let keys = keys.iter().filter(|(_, most)| *most != 0);
                let keys: Vec<_> = keys.map(|(key, most)| format!("`{key} = {most}`")).collect();
                format!("its {} is used up", keys.join(" or "))
            }
            Miss::Condition => self.why_false(event),
            Miss::HasRun => "it is running already, or has run for this event".to_owned(),
            Miss::TooDeep => {
                format!("{MAX_INTERRUPTS} `before` triggers are running inside each other already")
            }
            Miss::Limit => limit_reached(),
        }
    }

    fn why_narrowed(&self, event: Event) -> Option<String> {
        let catalogue = &self.game.compiled.catalogue;
        let (key, wanted) = about(catalogue, event, self.trigger.about?)?;
        let (_, actual) = about(catalogue, event, self.sight.event_about())?;
        Some(format!("it has `{key} = \"{wanted}\"`, and this {key} is {actual}"))
    }

    fn why_false(&self, event: Event) -> String {
        let reader = Reader { game: self.game, owner: self.at(), sight: self.sight };
        match self.false_condition() {
            Some((TriggerKey::UsualOf, _)) => format!(
                "this is about {}, and it needs an `of` to hear of another seat",
                name_of(subject(event, &self.sight))
            ),
            Some((TriggerKey::Of, node)) => reader.why_unfit("of", node),
            Some((TriggerKey::By, node)) => reader.why_unfit("by", node),
            Some((TriggerKey::If, node)) => format!("in its `if`, {}", reader.why_false(node)),
            // Past the limit of reads, every condition is false.
            None => limit_reached(),
        }
    }
}

pub(super) fn limit_reached() -> String {
    format!("the limit of {MAX_EFFECTS} effects, or a budget of work, is reached")
}
