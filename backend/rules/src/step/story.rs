//! What happened in a step, kept with who could see each part of it at the time.

use carom_physics::{Recorder, World, limits::TICKS_PER_SECOND};
use carom_protocol::{self as wire, EventKind};

use super::Run;
use crate::{
    Ruleset, Seat, State,
    compiled::Event,
    limits::MAX_TOLD_EVENTS,
    nodes::CardId,
    state::EntityId,
    viewer::{Audience, Observer, ViewerIds},
};

/// The id by which each observer knows an entity.
#[derive(Clone, Copy, Debug)]
struct ObserverIds {
    viewers: ViewerIds,
    audit: u32,
}

impl ObserverIds {
    fn get(&self, observer: Observer) -> u32 {
        match observer {
            Observer::Viewer(viewer) => self.viewers[viewer],
            Observer::Audit => self.audit,
        }
    }

    /// Takes an id from `later` for each observer that has none here.
    fn or(mut self, later: Self) -> Self {
        let either = |own: u32, later: u32| if own == 0 { later } else { own };
        for viewer in self.viewers.viewers() {
            self.viewers[viewer] = either(self.viewers[viewer], later.viewers[viewer]);
        }
        Self { audit: either(self.audit, later.audit), ..self }
    }
}

/// An entity as each observer saw it at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glimpse {
    ids: ObserverIds,
    card: Option<CardId>,
    pub known_to: Audience,
}

impl Glimpse {
    pub fn of(state: &State, id: EntityId) -> Self {
        let ids = ObserverIds { viewers: state[id].ids, audit: state.id_for(Observer::Audit, id) };
        Self { ids, card: state[id].card, known_to: state[id].known_to() }
    }

    /// For a move: whoever saw either end of it knows the entity.
    pub fn and_now(self, state: &State, id: EntityId) -> Self {
        let now = Self::of(state, id);
        let ids = self.ids.or(now.ids);
        Self { ids, card: now.card, known_to: self.known_to.union(now.known_to) }
    }
}

/// An event, before it is cut down for a viewer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub kind: EventKind,
    pub seat: Seat,
    pub source: Option<Glimpse>,
    pub target: Option<Glimpse>,
    pub amount: i32,
    pub name: u32,
    pub zone: wire::Zone,
    pub position: Option<wire::Point>,
    pub audience: Audience,
}

impl Note {
    pub fn new(kind: EventKind, seat: Seat) -> Self {
        Self {
            kind,
            seat,
            source: None,
            target: None,
            amount: 0,
            name: 0,
            zone: wire::Zone::Unspecified,
            position: None,
            audience: Audience::Everyone,
        }
    }

    /// Told only to those who know what its target is.
    pub fn discreet(self) -> Self {
        Self { audience: self.target.map_or(self.audience, |target| target.known_to), ..self }
    }
}

/// A designer's cue. It would give away the card whose text it is, so it is as secret as that card.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub number: u32,
    pub audience: Audience,
}

#[derive(Clone, Debug)]
struct Record {
    note: Note,
    tick: u32,
    parent: u32,
    cue: Option<Cue>,
    usual_cue: u32,
}

#[derive(Clone, Debug)]
struct Mover {
    body: u32,
    ids: ObserverIds,
    radius: u32,
}

#[derive(Default)]
pub(super) struct Story {
    records: Vec<Record>,
    pub tick: u32,
    /// Goes on the next event.
    pub cue: Option<Cue>,
    recorder: Option<Recorder>,
    movers: Vec<Mover>,
    paths: Vec<(ObserverIds, wire::BodyPath)>,
}

impl Story {
    /// Says who a body is, unless that is known. `radius` is 0 except for a projectile.
    pub fn introduce(&mut self, body: u32, who: Glimpse, radius: u32) {
        if self.movers.iter().all(|mover| mover.body != body) {
            self.movers.push(Mover { body, ids: who.ids, radius });
        }
    }

    pub fn film(&mut self, world: &World) {
        self.recorder.get_or_insert_with(Recorder::new).record(self.tick, world);
    }

    pub fn end_paths(&mut self) {
        for path in self.recorder.take().map(Recorder::finish).unwrap_or_default() {
            let Some(mover) = self.movers.iter().find(|mover| mover.body == path.id) else {
                continue;
            };
            let keyframes = path.keyframes.iter();
            let keyframes =
                keyframes.map(|at| wire::Keyframe { tick: at.tick as i32, x: at.x, y: at.y });
            self.paths.push((mover.ids, wire::BodyPath::pack(0, mover.radius, keyframes)));
        }
        self.movers.clear();
    }

    pub fn finish(mut self) -> Tale {
        self.end_paths();
        Tale { records: self.records, paths: self.paths, ticks: self.tick }
    }
}

/// The story of a step that has ended.
#[derive(Clone, Debug)]
pub(super) struct Tale {
    records: Vec<Record>,
    paths: Vec<(ObserverIds, wire::BodyPath)>,
    pub ticks: u32,
}

impl Tale {
    pub fn told(&self, observer: Observer) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        let mut events = Vec::with_capacity(self.records.len().min(MAX_TOLD_EVENTS));
        // For each record from 1, the event that tells it, or else its nearest told ancestor.
        let mut told_as = vec![0];
        for record in &self.records {
            let parent = told_as[record.parent as usize];
            if record.note.audience.has(observer) && events.len() < MAX_TOLD_EVENTS {
                events.push(record.tell(observer, parent));
                told_as.push(events.len() as u32);
            } else {
                told_as.push(parent);
            }
        }
        let paths = self.paths.iter();
        let paths =
            paths.map(|(ids, path)| wire::BodyPath { entity: ids.get(observer), ..path.clone() });
        (events, paths.collect())
    }

    pub fn playback_ms(&self, rules: &Ruleset) -> u32 {
        let public =
            self.records.iter().filter(|record| record.note.audience.has(Observer::SPECTATOR));
        let cues = public
            .take(MAX_TOLD_EVENTS)
            .filter_map(|it| it.cue_for(Observer::SPECTATOR).checked_sub(1));
        cues.map(|cue| rules.catalogue().cues[cue as usize].length_ms)
            .fold(self.ticks.saturating_mul(1_000 / TICKS_PER_SECOND as u32), u32::saturating_add)
    }
}

impl Record {
    fn cue_for(&self, observer: Observer) -> u32 {
        self.cue.filter(|cue| cue.audience.has(observer)).map_or(self.usual_cue, |cue| cue.number)
    }

    fn tell(&self, observer: Observer, parent: u32) -> wire::GameEvent {
        use EventKind::*;
        let note = &self.note;
        let id = |who: Option<Glimpse>| who.map_or(0, |who| who.ids.get(observer));
        let shown = match note.kind {
            Played | Triggered => note.source,
            Revealed | Summoned | Drew | Discarded | Created | Moved | Transformed => note.target,
            _ => None,
        };
        let card = shown.filter(|who| who.known_to.has(observer)).and_then(|who| who.card);
        let is_unseen_play = note.kind == Played && card.is_none();
        wire::GameEvent {
            kind: note.kind.into(),
            tick: self.tick,
            parent,
            cue: self.cue_for(observer),
            seat: note.seat.number(),
            source: id(note.source),
            target: if is_unseen_play { 0 } else { id(note.target) },
            amount: note.amount,
            card: card.map(|card| card.0.into()),
            name: note.name,
            zone: note.zone.into(),
            position: note.position,
        }
    }
}

/// The event whose name a cue may take, to go on every such event.
fn namesake(kind: EventKind) -> Option<Event> {
    Some(match kind {
        EventKind::TurnStarted => Event::TurnStart,
        EventKind::TurnEnded => Event::TurnEnd,
        EventKind::Played => Event::Play,
        EventKind::Activated => Event::Ability,
        EventKind::Attacked => Event::Attack,
        EventKind::Revealed => Event::Reveal,
        EventKind::Summoned => Event::Summon,
        EventKind::Damaged => Event::Damage,
        EventKind::Healed => Event::Heal,
        EventKind::Died => Event::Death,
        EventKind::Drew => Event::Draw,
        EventKind::Discarded => Event::Discard,
        EventKind::Moved => Event::Move,
        EventKind::Collided => Event::Collision,
        _ => return None,
    })
}

impl Run<'_> {
    pub(super) fn glimpse(&self, id: impl Into<Option<EntityId>>) -> Option<Glimpse> {
        id.into().map(|id| Glimpse::of(self.state, id))
    }

    /// A note of something that happens to `target`.
    pub(super) fn note(&self, kind: EventKind, target: EntityId) -> Note {
        Note { target: self.glimpse(target), ..Note::new(kind, self.state[target].owner) }
    }

    /// Records a change that has been made, and returns its number, for what follows from it.
    pub(super) fn tell(&mut self, parent: u32, note: Note) -> u32 {
        self.stale = true;
        let usual_cue =
            namesake(note.kind).map_or(0, |event| self.rules.event_cues[event as usize]);
        let story = &mut self.story;
        // Whether a hidden event came first must not decide whether others get the cue.
        let cue = story.cue.take_if(|cue| cue.audience.is_subset(note.audience));
        story.records.push(Record { note, tick: story.tick, parent, cue, usual_cue });
        story.records.len() as u32
    }
}
