//! The events and paths of a step. Each is recorded with who could see it at the time, and is cut
//! down for a viewer afterwards.

use carom_physics::{Recorder, World, limits::TICKS_PER_SECOND};
use carom_protocol::{self as wire, EventKind, LimitKind};

use super::{
    Resolver,
    path_cut::{last_tick_that_fits, path_until},
};
use crate::{
    Meter, Ruleset, Seat, State,
    compiled::Event,
    grid::Cell,
    limits::MAX_SENT_EVENTS,
    nodes::CardId,
    state::{EntityId, Zone},
    trace::Note,
    viewer::{Audience, Observer, ViewerIds},
    work,
};

/// The places that a cut result keeps for the events that say which budgets were reached.
const EVENTS_KEPT_FOR_LIMITS: usize = 8;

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
        let own = self.viewers.first.iter_mut().chain(&mut self.viewers.further);
        for (own, later) in own.zip(later.viewers.first.into_iter().chain(later.viewers.further)) {
            *own = either(*own, later);
        }
        Self { audit: either(self.audit, later.audit), ..self }
    }
}

/// An entity as each observer saw it at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct EntitySnapshot {
    ids: ObserverIds,
    card: Option<CardId>,
    pub face_visible_to: Audience,
}

impl EntitySnapshot {
    pub fn of(state: &State, id: EntityId) -> Self {
        let ids = ObserverIds { viewers: state.ids(id), audit: state.id_for(Observer::Audit, id) };
        Self { ids, card: state[id].card, face_visible_to: state[id].face_visible_to() }
    }

    /// The snapshot with this card, which for an ability on the stack is its holder's.
    pub fn showing(self, card: Option<CardId>) -> Self {
        Self { card, ..self }
    }

    /// Combines this snapshot, from before a move, with the entity as it is now. Whoever saw either
    /// end of a move knows which entity moved.
    pub fn merged_with_current(self, state: &State, id: EntityId) -> Self {
        let now = Self::of(state, id);
        let ids = self.ids.or(now.ids);
        Self {
            ids,
            card: now.card,
            face_visible_to: self.face_visible_to.union(now.face_visible_to),
        }
    }
}

/// An event with all of its facts, before those that a viewer may not know are taken out.
#[derive(Clone, Copy, Debug)]
pub(super) struct FullEvent {
    pub kind: EventKind,
    pub seat: Seat,
    pub source: Option<EntitySnapshot>,
    pub target: Option<EntitySnapshot>,
    pub amount: i32,
    pub name: u32,
    pub zone: Zone,
    pub cell: Cell,
    /// From 1, or 0.
    pub mode: u32,
    pub position: Option<wire::Point>,
    pub audience: Audience,
}

impl FullEvent {
    pub fn new(kind: EventKind, seat: Seat) -> Self {
        Self {
            kind,
            seat,
            source: None,
            target: None,
            amount: 0,
            name: 0,
            zone: Zone::Nowhere,
            cell: 0,
            mode: 0,
            position: None,
            audience: Audience::Everyone,
        }
    }

    /// Limits the event to those who can see its target's face.
    pub fn private_to_target(self) -> Self {
        Self {
            audience: self.target.map_or(self.audience, |target| target.face_visible_to),
            ..self
        }
    }
}

/// A designer's cue. A cue would give away the card whose text has it, so only those who can see
/// that card's face are sent it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub number: u32,
    pub audience: Audience,
}

#[derive(Clone, Debug)]
struct RecordedEvent {
    full_event: FullEvent,
    tick: u32,
    parent: u32,
    cue: Option<Cue>,
    default_cue: u32,
}

#[derive(Clone, Debug)]
struct TrackedBody {
    body: u32,
    ids: ObserverIds,
    radius: u32,
}

#[derive(Default)]
pub(super) struct EventRecorder {
    recorded: Vec<RecordedEvent>,
    pub tick: u32,
    /// The pending cue, which goes on the next event.
    pub cue: Option<Cue>,
    path_recorder: Option<Recorder>,
    /// In order of body.
    tracked: Vec<TrackedBody>,
    paths: Vec<(ObserverIds, wire::BodyPath)>,
}

impl EventRecorder {
    pub fn count(&self) -> usize {
        self.recorded.len()
    }

    /// Notes which entity a body is, unless that is noted already. `radius` is 0 except for a
    /// projectile.
    pub fn track_body(&mut self, body: u32, entity: EntitySnapshot, radius: u32) {
        if let Err(place) = self.tracked.binary_search_by_key(&body, |tracked| tracked.body) {
            self.tracked.insert(place, TrackedBody { body, ids: entity.ids, radius });
        }
    }

    /// Whether each of these bodies, which are in order, has been noted.
    pub fn tracks_all(&self, mut bodies: impl Iterator<Item = u32>) -> bool {
        let mut tracked = self.tracked.iter();
        bodies.all(|body| tracked.any(|it| it.body == body))
    }

    pub fn record_positions(&mut self, world: &World, meter: &Meter) {
        meter.charge(work::each(world.bodies().len(), work::NOTED_BODY));
        self.path_recorder.get_or_insert_with(Recorder::new).record(self.tick, world);
    }

    pub fn end_paths(&mut self, meter: &Meter) {
        for path in self.path_recorder.take().map(Recorder::finish).unwrap_or_default() {
            if !meter.charge(work::EVENT + work::each(path.keyframes.len(), work::KEYFRAME)) {
                break;
            }
            let Ok(at) = self.tracked.binary_search_by_key(&path.id, |it| it.body) else {
                continue;
            };
            let tracked = &self.tracked[at];
            let keyframes = path.keyframes.iter();
            let keyframes =
                keyframes.map(|at| wire::Keyframe { tick: at.tick as i32, x: at.x, y: at.y });
            self.paths.push((tracked.ids, wire::BodyPath::pack(0, tracked.radius, keyframes)));
        }
        self.tracked.clear();
    }

    pub fn finish(mut self, meter: &Meter) -> StepEvents {
        self.end_paths(meter);
        if meter.is_exhausted() {
            self = Self::default();
        }
        let cut_at = last_tick_that_fits(self.paths.iter().map(|(_, path)| path), self.tick);
        StepEvents { recorded: self.recorded, paths: self.paths, ticks: self.tick, cut_at }
    }
}

/// The events and paths of a step that has ended.
#[derive(Clone, Debug)]
pub(super) struct StepEvents {
    recorded: Vec<RecordedEvent>,
    paths: Vec<(ObserverIds, wire::BodyPath)>,
    pub ticks: u32,
    /// The tick at which a result's paths stop, if they are too large to be sent whole.
    cut_at: Option<u32>,
}

impl StepEvents {
    /// The events and paths of the observer's result, which has a largest size.
    pub fn for_result(&self, observer: Observer) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        self.for_observer(observer, self.cut_at)
    }

    /// With `cut_at`, the paths stop at that tick, and later events are told as if they happened at it.
    pub fn for_observer(
        &self,
        observer: Observer,
        cut_at: Option<u32>,
    ) -> (Vec<wire::GameEvent>, Vec<wire::BodyPath>) {
        let (room, is_cut) = self.room_for(observer, cut_at);
        let last_tick = cut_at.unwrap_or(self.ticks);
        let mut events = Vec::with_capacity(self.recorded.len().min(MAX_SENT_EVENTS));
        // For each recorded event's number, the number under which this observer is sent it. A
        // hidden event maps to its nearest ancestor that is sent.
        let mut sent_as = vec![0];
        for recorded in &self.recorded {
            let parent = sent_as[recorded.parent as usize];
            let fits = events.len() < room
                || (recorded.is_about_a_budget() && events.len() < MAX_SENT_EVENTS - 1);
            if recorded.full_event.audience.has(observer) && fits {
                let tick = recorded.tick.min(last_tick);
                events.push(wire::GameEvent { tick, ..recorded.to_wire(observer, parent) });
                sent_as.push(events.len() as u32);
            } else {
                sent_as.push(parent);
            }
        }
        if is_cut {
            events.push(wire::GameEvent {
                kind: EventKind::LimitReached.into(),
                name: LimitKind::Result as u32,
                tick: last_tick,
                ..wire::GameEvent::default()
            });
        }
        let paths = self.paths.iter().filter_map(|(ids, path)| {
            let path = cut_at.map_or_else(|| Some(path.clone()), |tick| path_until(path, tick))?;
            Some(wire::BodyPath { entity: ids.get(observer), ..path })
        });
        (events, paths.collect())
    }

    /// How many of its events the observer is sure to be told, and whether its result is cut.
    fn room_for(&self, observer: Observer, cut_at: Option<u32>) -> (usize, bool) {
        let has_too_many = self.recorded.len() > MAX_SENT_EVENTS
            && self.visible_to(observer).nth(MAX_SENT_EVENTS).is_some();
        let is_cut = has_too_many || cut_at.is_some();
        (MAX_SENT_EVENTS - if is_cut { EVENTS_KEPT_FOR_LIMITS } else { 0 }, is_cut)
    }

    fn visible_to(&self, observer: Observer) -> impl Iterator<Item = &RecordedEvent> {
        self.recorded.iter().filter(move |recorded| recorded.full_event.audience.has(observer))
    }

    pub fn playback_ms(&self, rules: &Ruleset) -> u32 {
        let (room, _) = self.room_for(Observer::SPECTATOR, self.cut_at);
        let told = self.visible_to(Observer::SPECTATOR).take(room);
        let cues = told.filter_map(|it| it.cue_for(Observer::SPECTATOR).checked_sub(1));
        let ticks = self.cut_at.unwrap_or(self.ticks);
        cues.map(|cue| rules.catalogue().cues[cue as usize].length_ms)
            .fold(ticks.saturating_mul(1_000 / TICKS_PER_SECOND as u32), u32::saturating_add)
    }
}

impl RecordedEvent {
    /// Whether the event says that the step or the match has reached its budget of work.
    fn is_about_a_budget(&self) -> bool {
        self.full_event.kind == EventKind::LimitReached
            && self.full_event.name != LimitKind::Unspecified as u32
    }

    fn cue_for(&self, observer: Observer) -> u32 {
        self.cue.filter(|cue| cue.audience.has(observer)).map_or(self.default_cue, |cue| cue.number)
    }

    fn to_wire(&self, observer: Observer, parent: u32) -> wire::GameEvent {
        use EventKind::*;
        let full_event = &self.full_event;
        let id =
            |entity: Option<EntitySnapshot>| entity.map_or(0, |entity| entity.ids.get(observer));
        let shown = match full_event.kind {
            Played | Stacked | Triggered => full_event.source,
            Revealed | Summoned | Drew | Discarded | Created | Moved | Transformed | Countered
            | Fizzled => full_event.target,
            _ => None,
        };
        let card = shown
            .filter(|entity| entity.face_visible_to.has(observer))
            .and_then(|entity| entity.card);
        let is_unseen_play = matches!(full_event.kind, Played | Stacked) && card.is_none();
        let (zone, declared_zone) = full_event.zone.on_wire();
        wire::GameEvent {
            kind: full_event.kind.into(),
            tick: self.tick,
            parent,
            cue: self.cue_for(observer),
            seat: full_event.seat.number(),
            source: id(full_event.source),
            target: if is_unseen_play { 0 } else { id(full_event.target) },
            amount: full_event.amount,
            card: card.map(|card| card.0.into()),
            name: full_event.name,
            zone: zone.into(),
            declared_zone,
            cell: if is_unseen_play { 0 } else { full_event.cell.into() },
            mode: if is_unseen_play { 0 } else { full_event.mode },
            position: full_event.position,
        }
    }
}

/// The trigger event that matches a kind of wire event. A cue with that event's name goes on every
/// wire event of the kind.
fn trigger_event_of(kind: EventKind) -> Option<Event> {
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

impl Resolver<'_> {
    pub(super) fn snapshot(&self, id: impl Into<Option<EntityId>>) -> Option<EntitySnapshot> {
        id.into().map(|id| EntitySnapshot::of(self.state, id))
    }

    /// An event that happens to `target`.
    pub(super) fn event_about(&self, kind: EventKind, target: EntityId) -> FullEvent {
        FullEvent {
            target: self.snapshot(target),
            ..FullEvent::new(kind, self.state.seat_of(target))
        }
    }

    /// Records the event of a change that has been made. Returns the event's number, which is the
    /// cause of whatever follows from it.
    pub(super) fn emit(&mut self, parent: u32, full_event: FullEvent) -> u32 {
        self.auras_stale |= self.may_change_auras(full_event.kind);
        self.meter.charge(work::EVENT);
        let default_cue = trigger_event_of(full_event.kind)
            .map_or(0, |event| self.rules.event_cues[event as usize]);
        let recorder = &mut self.recorder;
        // An event takes the pending cue only if all who may see the cue may see the event.
        // Otherwise a missing cue would reveal that a hidden event came first.
        let cue = recorder.cue.take_if(|cue| cue.audience.is_subset(full_event.audience));
        recorder.recorded.push(RecordedEvent {
            full_event,
            tick: recorder.tick,
            parent,
            cue,
            default_cue,
        });
        let number = recorder.recorded.len() as u32;
        self.trace_alone(|| {
            let recorded = &self.recorder.recorded[number as usize - 1];
            Note::Recorded { number, event: recorded.to_wire(Observer::Audit, parent) }
        });
        number
    }
}
