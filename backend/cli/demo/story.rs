//! A match in words, a turn at a time, from nothing but what one client is sent.

use std::{collections::BTreeMap, mem};

use carom_protocol::{
    BodyPath, Catalogue, Entity, EventKind, GameEvent, Outcome, StepResult, Zone,
};
use carom_sdk::{Event, Scene};

use super::arena;

pub const PLAYERS: [&str; 2] = ["Ada", "Ben"];
const LINE_CHARS: usize = 96;

#[derive(Default)]
pub struct Story {
    /// The owner, unless it is neutral, and the card of each entity that has been seen, the dead
    /// included.
    known_entities: BTreeMap<u32, (Option<u32>, u32)>,
    /// The title of a phase that has started, until something happens in it.
    untold_phase: Option<String>,
    turn: u32,
    /// What has happened in this turn: each action, and what came of it.
    actions: Vec<(String, Vec<String>)>,
    paths: Vec<BodyPath>,
}

impl Story {
    /// Words to print, when an event completes a turn or the match.
    pub fn handle_event(
        &mut self,
        catalogue: &Catalogue,
        scene: &Scene,
        event: &Event,
    ) -> Option<String> {
        match event {
            Event::View { view, .. } => self.turn = view.turn,
            Event::Ended(outcome) => return Some(ending(outcome, self.turn)),
            Event::Result { .. } => {}
            _ => return None,
        }
        let seen = scene.view.entities.iter();
        let known = |one: &Entity| Some((one.id, ((!one.neutral).then_some(one.owner), one.card?)));
        self.known_entities.extend(seen.filter_map(known));
        let Event::Result { result, view } = event else { return None };
        self.note(catalogue, result);
        // A choice or a window ends a step in the middle of its turn.
        if view.turn == self.turn && result.outcome.is_none() {
            return None;
        }

        let title = format!("── Turn {} ", self.turn);
        let mut lines = vec![format!("\n{title:─<LINE_CHARS$}")];
        if self.actions.is_empty() {
            lines.push("  Both pass.".into());
        }
        lines.extend(self.actions.drain(..).map(|(action, effects)| sentence(&action, &effects)));
        lines.extend(arena::draw(catalogue, view, &mem::take(&mut self.paths)));
        if result.outcome.is_none() {
            self.turn = view.turn;
        }
        Some(lines.join("\n"))
    }

    fn note(&mut self, catalogue: &Catalogue, result: &StepResult) {
        self.paths.extend_from_slice(&result.paths);
        // For each event, the index of the action that caused it.
        let mut action_of: Vec<Option<usize>> = Vec::new();
        for event in &result.events {
            let named = match event.kind() {
                EventKind::Played | EventKind::Stacked => Some(event.source),
                EventKind::Summoned | EventKind::Revealed => Some(event.target),
                _ => None,
            };
            if let Some((id, card)) = named.zip(event.card) {
                self.known_entities.entry(id).or_insert((Some(event.seat), card));
            }
            if event.kind() == EventKind::PhaseStarted && catalogue.phases.len() > 1 {
                let phase = catalogue.phases.get(event.name as usize);
                self.untold_phase = phase.map(|it| title_or_name(&it.title, &it.name).to_owned());
            }
            let parent = (event.parent as usize).checked_sub(1);
            let mut action = parent.and_then(|parent| *action_of.get(parent)?);
            if event.kind() == EventKind::Died {
                // Deaths are counted after the action that caused them, and have no parent.
                action = action.or(self.actions.len().checked_sub(1));
            }
            match (self.action(catalogue, event), self.effect(catalogue, event), action) {
                (None, Some(effect), Some(action)) => self.actions[action].1.push(effect),
                (Some(words), ..) | (None, Some(words), None) => {
                    action = Some(self.actions.len());
                    let phase = self.untold_phase.take().map(|title| format!("[{title}] "));
                    self.actions.push((phase.unwrap_or_default() + &words, Vec::new()));
                }
                (None, None, _) => {}
            }
            action_of.push(action);
        }
    }

    /// Something that a player chose to do.
    fn action(&self, catalogue: &Catalogue, event: &GameEvent) -> Option<String> {
        let player = player(event.seat);
        let mut on = match event.target {
            0 => String::new(),
            target => format!(" on {}", self.name(catalogue, target)),
        };
        if let Some(mode) = catalogue.modes.get((event.mode as usize).wrapping_sub(1)) {
            on += &format!(" as {}", mode.name);
        }
        if let Some(cell) = cell(catalogue, event.cell) {
            on += &format!(" at {cell}");
        }
        Some(match (event.kind(), event.card) {
            (EventKind::Played, Some(card)) => {
                format!("{player} plays {}{on}", title(catalogue, card))
            }
            (EventKind::Played, None) => format!("{player} lays a secret"),
            (EventKind::Activated, _) => {
                let ability = catalogue.abilities.get((event.name as usize).checked_sub(1)?)?;
                format!("{} uses {}{on}", self.name(catalogue, event.source), ability.name)
            }
            (EventKind::Stacked, card) => {
                let card = card.map_or("a hidden card", |card| title(catalogue, card));
                match catalogue.abilities.get((event.name as usize).wrapping_sub(1)) {
                    Some(ability) => format!("{player} announces {} of {card}{on}", ability.name),
                    None => format!("{player} announces {card}{on}"),
                }
            }
            _ => return None,
        })
    }

    fn effect(&self, catalogue: &Catalogue, event: &GameEvent) -> Option<String> {
        let (target, amount) = (self.name(catalogue, event.target), event.amount);
        Some(match event.kind() {
            EventKind::Damaged => format!("{target} takes {amount}"),
            EventKind::Healed => format!("{target} heals {amount}"),
            EventKind::Died => format!("{target} dies"),
            EventKind::Cancelled => format!("{target} is spared"),
            EventKind::Transformed => format!("{target} is transformed"),
            EventKind::Moved if event.zone() == Zone::Hand => format!("{target} is sent back"),
            EventKind::Moved if event.cell != 0 => {
                format!("{target} moves to {}", cell(catalogue, event.cell)?)
            }
            EventKind::Moved if event.zone() == Zone::Declared => {
                let zone = catalogue.zones.get((event.declared_zone as usize).checked_sub(1)?)?;
                format!("{target} goes to {:?}", title_or_name(&zone.title, &zone.name))
            }
            EventKind::Countered => format!("{target} is countered"),
            EventKind::Fizzled => format!("{target} fizzles"),
            EventKind::Raised => {
                format!("{:?} happens", catalogue.events.get(event.name as usize)?)
            }
            EventKind::Shuffled => "cards are shuffled".into(),
            EventKind::LaneClosed if amount == 0 => "a lane opens".into(),
            EventKind::LaneClosed => "a lane closes".into(),
            EventKind::Swapped => {
                format!("{} and {target} change places", self.name(catalogue, event.source))
            }
            EventKind::ChoiceOpened => {
                format!("the turn waits while {} chooses", player(event.seat))
            }
            _ => return None,
        })
    }

    /// A hero goes by its player's name.
    fn name(&self, catalogue: &Catalogue, id: u32) -> String {
        match self.known_entities.get(&id) {
            Some(&(Some(owner), card)) if is_hero(catalogue, card) => player(owner).into(),
            Some(&(None, card)) => format!("the {}", title(catalogue, card)),
            Some(&(Some(owner), card)) => format!("{}'s {}", player(owner), title(catalogue, card)),
            None => "something".into(),
        }
    }
}

pub fn player(seat: u32) -> &'static str {
    PLAYERS[seat as usize % PLAYERS.len()]
}

pub fn title(catalogue: &Catalogue, card: u32) -> &str {
    catalogue.cards.get(card as usize).map_or("?", |card| &card.title)
}

fn title_or_name<'a>(title: &'a str, name: &'a str) -> &'a str {
    if title.is_empty() { name } else { title }
}

/// A cell by its column and row, or `None` for the number 0.
fn cell(catalogue: &Catalogue, number: u32) -> Option<String> {
    let (index, columns) = (number.checked_sub(1)?, catalogue.grid.as_ref()?.columns);
    Some(format!("[{}, {}]", index.checked_rem(columns)? + 1, index / columns + 1))
}

pub fn is_hero(catalogue: &Catalogue, card: u32) -> bool {
    catalogue.cards.get(card as usize).is_some_and(|card| card.kind == "hero")
}

pub fn comeback(scene: &Scene, bytes: usize) -> String {
    let plan = match scene.options.as_ref().map_or(0, |options| options.plan.len()) {
        0 => "",
        _ => ", and the play that he had planned",
    };
    format!(
        "  >> It asks /v1/me for its match and opens a socket. {bytes} bytes later, {} has it all\n  \
         >> back: the board, his hand, the clock of turn {}{plan}.",
        player(scene.seat.unwrap_or_default()),
        scene.view.turn,
    )
}

fn ending(outcome: &Outcome, turn: u32) -> String {
    match outcome.winner {
        Some(seat) => format!("\n{} wins in turn {turn}.", player(seat)),
        None => format!("\nThe match is drawn in turn {turn}."),
    }
}

fn sentence(action: &str, effects: &[String]) -> String {
    let mut lines = vec![format!("  {action}")];
    for (index, effect) in effects.iter().enumerate() {
        let line = lines.last_mut().expect("there is a first line");
        line.push(if index == 0 { ':' } else { ',' });
        if line.len() + effect.len() + 2 > LINE_CHARS {
            lines.push(format!("      {effect}"));
        } else {
            *line += &format!(" {effect}");
        }
    }
    lines.join("\n") + "."
}
