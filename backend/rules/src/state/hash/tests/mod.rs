//! Each field of the state changes its hash, or is listed here as exempt, with the reason.
//!
//! A table builds its type from a literal, so a new field or variant does not compile until it has
//! a row. A new type in the state needs a table of its own. The physics crate tests its `World`.

use std::{collections::VecDeque, sync::Arc};

use carom_physics::{Arena, Vec2, World};
use carom_protocol::{self as wire, Point};

use crate::{
    PerSeat, Seat, SeatSet,
    compiled::{Event, SeenBy},
    dice::Dice,
    engine::Engine,
    format::Format,
    nodes::CardId,
    state::{
        Aim, Change, Choice, Continuation, Delayed, Entity, EntityId, EventFacts, GrantId,
        HitHandler, Item, Modifier, Modifiers, Motion, PendingWork, QueuedTrigger, Remembered,
        RunningEffect, Scope, SeatState, State, TurnAction, Usable, UseCount, UseKey, Value, Zone,
    },
    viewer::ViewerIds,
};

const FIRST: Seat = Seat::PAIR[0];
const SECOND: Seat = Seat::PAIR[1];
const ONE: EntityId = EntityId(1);
const TWO: EntityId = EntityId(2);
const ITEM: Item = Item::Entity(ONE);
const KEY: UseKey = UseKey { entity: ONE, usable: Usable::Trigger(0), grant: None };
const HERE: Point = Point { x: 1, y: 2 };
const THERE: Point = Point { x: 3, y: 4 };

/// Checks a struct, or each variant of an enum, and gives a sample of the first that is listed.
///
/// `$put` stores a value in a state. Each row is `field: sample => other value;`, and the change
/// must alter the hash. After `, exempt "reason"` it must not, which keeps the reasons true.
macro_rules! check_fields {
    ($base:expr, $put:expr, $(
        $($name:ident)::+ { $($field:tt: $sample:expr => $other:expr $(, exempt $why:literal)?;)* }
    )+) => {{
        let hash = |value| hash_with($base, $put, value);
        let samples = [$($($name)::+ { $($field: $sample),* }),+];
        match &samples[0] { $($($name)::+ { .. } => {})+ }
        let mut hashes = Vec::new();
        $(
            let (name, sample) = (stringify!($($name)::+), &samples[hashes.len()]);
            let before = hash(Clone::clone(sample));
            assert!(!hashes.contains(&before), "{name} hashes as another variant does");
            hashes.push(before);
            check_rows!(hash, sample, $($name)::+, $($field => $other, &[$($why)?];)*);
        )+
        samples.into_iter().next().unwrap()
    }};
}

macro_rules! check_rows {
    ($hash:ident, $sample:ident, $name:path, $($field:tt => $other:expr, $why:expr;)*) => {$(
        let mut changed = Clone::clone($sample);
        #[allow(irrefutable_let_patterns)]
        let $name { $field: field, .. } = &mut changed else { unreachable!() };
        *field = $other;
        let is_hashed = $hash(changed) != $hash(Clone::clone($sample));
        check_row(concat!(stringify!($name), ".", stringify!($field)), is_hashed, $why);
    )*};
}

mod phases;

fn hash_with<T>(base: &State, put: impl Fn(&mut State, T), value: T) -> u64 {
    let mut state = base.clone();
    put(&mut state, value);
    state.hash()
}

fn check_row(row: &str, is_hashed: bool, exemption: &[&str]) {
    match exemption.first() {
        None => assert!(is_hashed, "{row} is not hashed: give it a new tag, or an exemption"),
        Some(reason) => assert!(!is_hashed, "{row} is hashed, but listed as exempt: {reason}"),
    }
}

fn blank() -> State {
    State::with_seats(PerSeat::defaults(SeatSet::PAIR), [0; 32])
}

fn one_at<const N: usize>(index: usize) -> [u32; N] {
    std::array::from_fn(|at| u32::from(at == index))
}

fn world(size: i32) -> World {
    World::new(Arena::new(Vec2::ZERO, Vec2::from_int(size, size))).unwrap()
}

fn modifier(change: Change) -> Modifiers {
    vec![Modifier { entity: ONE, change, last_turn: 0 }].into()
}

fn put_scope(state: &mut State, scope: Scope) {
    state.pending.stack = vec![RunningEffect::new(scope, 1)];
}

fn other_scope() -> Scope {
    Scope::of_seat(SECOND)
}

#[test]
fn the_match_and_its_seats() {
    let base = &blank();
    let outcome = check_fields!(base, |state, it| state.outcome = Some(it), wire::Outcome {
        winner: None => Some(0);
        reason: 1 => 2;
        placings: None => wire::Placings::new([wire::Placing { rank: 2, result: 0 }]).ok();
    });
    check_fields!(base, |state, it| state.dice = it, Dice {
        seed: [0; 32] => std::array::from_fn(|at| u8::from(at == 31));
        rolls: 0 => 1;
    });
    for index in 0..3 {
        check_fields!(base, |state, it| state.last_ids = it, ViewerIds {
            first: [0; 3] => one_at(index);
            further: [0; 6] => one_at(2 * index + 1);
        });
    }
    for seat in base.seats() {
        let choice = check_fields!(base, |state, it| state.seats[seat].choice = Some(Box::new(it)),
            Choice {
                prompt: 0 => 1;
                candidates: vec![] => vec![ITEM];
                min_picks: 0 => 1;
                max_picks: 0 => 1;
                default: vec![] => vec![0];
                mulligan: false => true;
                ordered: false => true;
            }
        );
        check_fields!(base, |state, it| state.seats[seat] = it, SeatState {
            pools: vec![1, 0] => vec![0, 1];
            hero: None => Some(ONE);
            acts: false => true;
            plays: 0 => 1;
            choices_asked: 0 => 1;
            choice: None => Some(Box::new(choice));
            won: false => true;
            team: 0 => 1;
            eliminated: 0 => 1;
            has_left: false => true;
        });
    }
    let winner = SeatState { won: true, ..SeatState::default() };
    let used = UseCount { key: KEY, this_turn: 1, in_all: 0 };
    let memory = check_fields!(base, |state, it| state.memories = vec![it], Remembered {
        entity: ONE => TWO;
        name: 0 => 1;
        number: 0 => 1;
        members: vec![] => vec![ITEM];
        kept: false => true, exempt "the ruleset says it of the name";
        last_ids: ViewerIds::default() => ViewerIds { first: [0, 0, 1], ..ViewerIds::default() };
    });
    let delayed = check_fields!(base, |state, it| state.delayed = vec![it], Delayed {
        scope: Scope::default() => other_scope();
        effect: 1 => 2;
        event: None => Some(Event::MatchStart);
        about: None => Some(0);
        condition: 0 => 1;
        last_turn: 0 => 1;
    });
    let mut reached = crate::LimitsReached::default();
    reached.note(crate::LimitReached { limit: crate::Limit::Ticks, card: None });
    check_fields!(base, |state, it| *state = it, State {
        engine: Engine::LATEST => Engine::unreleased();
        dice: Dice::new([0; 32]) => Dice::new([1; 32]);
        turn: 1 => 2;
        seats: PerSeat::defaults(SeatSet::PAIR) => PerSeat::from_fn(SeatSet::PAIR, |_| winner.clone());
        entities: vec![Entity::new(None, Some(FIRST), Zone::Deck, 0)].into() => vec![].into();
        further_ids: vec![] => vec![one_at(5)];
        modifiers: Modifiers::default() => modifier(Change::Give(0));
        aura_modifiers: Modifiers::default() => modifier(Change::Give(0));
        uses: vec![] => vec![used];
        grants: 0 => 1;
        arrivals: 0 => 1;
        last_ids: ViewerIds::default() => ViewerIds { first: [0, 0, 1], ..ViewerIds::default() };
        pending: PendingWork::default() => PendingWork { ticks: 1, ..PendingWork::default() };
        phases: None => Some(Box::default());
        memories: vec![] => vec![memory];
        delayed: vec![] => vec![delayed];
        work: 0 => 1,
            exempt "it shows in the state once it ends a match, and the golden matches pin it";
        limits_reached: Default::default() => reached, exempt "only tools read it";
        is_at_rest: false => true, exempt "it only saves work";
        auras_ignore_amounts: false => true, exempt "it only saves work";
        motion: None => Some(Box::new(Motion { world: world(5), hit_handlers: vec![] }));
        scenario: None => Some(0);
        format: Format::NONE => Format::at(0);
        outcome: None => Some(outcome);
        metadata: Arc::default() => [(FIRST, wire::Metadata::default())].into(),
            exempt "no rule reads a deck's text, and the log's start entry holds it";
    });
}

#[test]
fn entities_and_their_modifiers() {
    let base = &blank();
    let entity = check_fields!(base, |state, it| state.entities = vec![it].into(), Entity {
        card: None => Some(CardId(0));
        owner: Some(FIRST) => None;
        zone: Zone::Deck => Zone::Declared(0);
        seen_by: SeenBy::Nobody => SeenBy::All, exempt "it follows from the zone and its order";
        cell: 0 => 1;
        closed: false => true;
        row_key: 0 => 1;
        lane: 0 => 1;
        face_down: false => true;
        silenced: false => true;
        doomed: false => true;
        wounds: 0 => 1;
        temporary_life: 0 => 1;
        full_life: 0 => 1;
        arrival: 0 => 1;
        arrival_turn: 0 => 1;
        position: None => Some(Point::default());
        ids: [0; 3] => [0, 1, 0];
        insiders: SeatSet::EMPTY => SeatSet::PAIR, exempt "it follows from the owner, its team and the zone";
        metadata: None => Some(0), exempt "it only points to a deck's text, which no rule reads";
    });
    check_fields!(base, |state, at| state.entities = vec![Entity { position: Some(at), ..entity }].into(),
        Point {
            x: 0 => -1;
            y: 0 => -1;
        }
    );
    check_fields!(base, |state, it| state.modifiers = vec![it].into(), Modifier {
        entity: ONE => TWO;
        change: Change::Give(0) => Change::Remove(0);
        last_turn: 0 => 1;
    });
    check_fields!(base, |state, it| state.modifiers = modifier(it),
        Change::Base { 0: 0 => 1; 1: 0 => 1; }
        Change::Add { 0: 0 => 1; 1: 0 => 1; }
        Change::Set { 0: 0 => 1; 1: 0 => 1; }
        Change::Give { 0: 0 => 1; }
        Change::Remove { 0: 0 => 1; }
        Change::Grant { 0: 0 => 1; 1: None => Some(GrantId::Effect(0)); }
    );
    let used = check_fields!(base, |state, it| state.uses = vec![it], UseCount {
        key: KEY => UseKey { entity: TWO, ..KEY };
        this_turn: 0 => 1;
        in_all: 0 => 1;
    });
    let put_key = |state: &mut State, key| state.uses = vec![UseCount { key, ..used }];
    check_fields!(base, put_key, UseKey {
        entity: ONE => TWO;
        usable: Usable::Trigger(0) => Usable::Ability(0);
        grant: None => Some(GrantId::Effect(0));
    });
    check_fields!(base, |state, it| put_key(state, UseKey { grant: Some(it), ..KEY }),
        GrantId::Effect { 0: 1 => 2; }
        GrantId::Aura { 0: ONE => TWO; }
    );
    check_fields!(base, |state, usable| put_key(state, UseKey { usable, ..KEY }),
        Usable::Trigger { 0: 0 => 1; }
        Usable::Ability { 0: 0 => 1; }
    );
}

#[test]
fn a_scope() {
    let base = &blank();
    check_fields!(base, put_scope, Scope {
        this: ONE => TWO;
        seat: FIRST => SECOND;
        target: None => Some(ONE);
        further_targets: vec![] => vec![None];
        mode: None => Some(0);
        paid: 0 => 1;
        slot: None => Some(0);
        cell: 0 => 1;
        place: None => Some(HERE);
        locals: vec![] => vec![Value::Nothing];
        lane: 0 => 1;
        aim: Aim::None => Aim::Point(HERE);
        origin: None => Some(ONE);
        event: EventFacts::default() => EventFacts::about(ONE);
        each: None => Some(ITEM);
        chosen: vec![] => vec![ITEM];
        last: vec![] => vec![ITEM];
        last_amount: 0 => 1;
        cause: 0 => 1, exempt "it numbers an event of one step, and the next step resets it first";
    });
    check_fields!(base, |state, aim| put_scope(state, Scope { aim, ..Scope::default() }),
        Aim::None {}
        Aim::Direction { 0: HERE => THERE; }
        Aim::Point { 0: HERE => THERE; }
    );
    check_fields!(base, |state, event| put_scope(state, Scope { event, ..Scope::default() }),
        EventFacts {
            source: None => Some(ONE);
            target: None => Some(ONE);
            amount: 0 => 1;
            position: None => Some(HERE);
            about: 0 => 1;
            heading: None => Some(HERE);
        }
    );
    check_fields!(base, |state, it| put_scope(state, Scope { each: Some(it), ..Scope::default() }),
        Item::Entity { 0: ONE => TWO; }
        Item::Card { 0: CardId(1) => CardId(2); }
        Item::Cell { 0: 1 => 2; }
        Item::Number { 0: 1 => -1; }
        Item::Answer { 0: 1 => 2; }
        Item::Nobody {}
    );
    check_fields!(base, |state, it| put_scope(state, Scope { locals: vec![it], ..Scope::default() }),
        Value::Number { 0: 1 => 2; }
        Value::Member { 0: ITEM => Item::Nobody; }
        Value::Set { 0: [ITEM, ITEM].into() => [ITEM].into(); }
        Value::Nothing {}
        Value::Place { 0: HERE => THERE; }
    );
}

#[test]
fn pending_work() {
    let base = &blank();
    let running = check_fields!(base, |state, it| state.pending.stack = vec![it], RunningEffect {
        scope: Scope::default() => other_scope();
        continuations: vec![] => vec![Continuation::EndCue];
    });
    let put_continuation = |state: &mut State, it| {
        state.pending.stack = vec![RunningEffect { continuations: vec![it], ..running.clone() }];
    };
    check_fields!(base, put_continuation,
        Continuation::Start { 0: 1 => 2; }
        Continuation::Sequence { node: 1 => 2; next: 0 => 1; }
        Continuation::Repeat { body: 1 => 2; left: 0 => 1; }
        Continuation::ForEach {
            body: 1 => 2;
            left: vec![] => vec![ITEM];
            outer: None => Some(ITEM);
        }
        Continuation::EndCue {}
    );
    let queued = check_fields!(base, |state, it| state.pending.triggers.push_back(it),
        QueuedTrigger {
            scope: Scope::default() => other_scope();
            effect: 1 => 2;
            announced: false => true;
            secret: false => true;
        }
    );
    let put_play = |state: &mut State, play| {
        state.pending.turn_actions =
            [TurnAction::Play { window: 1, seat: FIRST, sequence_id: 1, play }].into();
    };
    let sample_play = check_fields!(base, put_play, wire::Play {
        entity: 0 => 1;
        ability: 0 => 1;
        target: 0 => 1;
        lane: 0 => 1;
        aim: None => Some(HERE);
        mode: 0 => 1;
        further_targets: None => wire::FurtherTargets::new(&[0]).ok();
        paid: 0 => 1;
        slot: 0 => 1;
        cell: 0 => 1;
        place: None => Some(HERE);
        end_turn: false => true, exempt "the rules never read it: the turn's end is its own input";
    });
    check_fields!(base, |state, it| state.pending.turn_actions = [it].into(),
        TurnAction::StartMatch {}
        TurnAction::StartTurn {}
        TurnAction::Play {
            window: 1 => 2;
            seat: FIRST => SECOND;
            sequence_id: 1 => 2;
            play: sample_play => wire::Play { entity: 1, ..sample_play };
        }
        TurnAction::EndTurn { window: 1 => 2; }
        TurnAction::ReviewWindow {}
        TurnAction::ClearSeats {}
        TurnAction::NextTurn {}
    );
    check_fields!(base, |state, it| state.pending = it, PendingWork {
        stack: vec![] => vec![running];
        triggers: VecDeque::new() => [queued].into();
        turn_actions: VecDeque::new() => [TurnAction::NextTurn].into();
        effects: 0 => 1;
        reads: 0 => 1;
        ticks: 0 => 1;
        ends_match: false => true;
    });
}

#[test]
fn engine_version_1_leaves_the_reads_out() {
    let base = &State { engine: Engine::FIRST, ..blank() };
    let put_reads = |state: &mut State, reads| state.pending.reads = reads;
    assert_eq!(hash_with(base, put_reads, 7), hash_with(base, put_reads, 0));
}

#[test]
fn bodies_in_motion() {
    let base = &blank();
    let put_handler = |state: &mut State, handler| {
        state.motion = Some(Box::new(Motion { world: world(5), hit_handlers: vec![handler] }));
    };
    let handler = check_fields!(base, put_handler, HitHandler {
        body: ONE => TWO;
        scope: Scope::default() => other_scope();
        hit: 0 => 1;
        on_wall: 0 => 1;
        bounces: None => Some(0);
    });
    check_fields!(base, |state, it| state.motion = Some(Box::new(it)), Motion {
        world: world(5) => world(6);
        hit_handlers: vec![] => vec![handler];
    });
}

#[test]
#[should_panic(expected = "Point.y is not hashed")]
fn a_field_that_the_hash_misses_is_caught() {
    check_fields!(&blank(), |state, it: Point| state.turn = it.x as u32, Point {
        x: 1 => 2;
        y: 1 => 2;
    });
}

#[test]
#[should_panic(expected = "Point.x is hashed, but listed as exempt")]
fn an_exemption_that_is_untrue_is_caught() {
    check_fields!(&blank(), |state, it: Point| state.turn = it.x as u32, Point {
        x: 1 => 2, exempt "untrue";
        y: 1 => 2, exempt "true";
    });
}
