//! Turns what the rules tell a tracer into a tree of lines. To know what made each event, it keeps
//! its own copy of the rules' queue of triggers and of their stack of running effects.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use carom_protocol::{self as wire, EventKind};
use carom_rules::{
    Rejection,
    compiled::{Event, Op, Type},
    trace::{EffectOwner, Miss, Note, Sight},
};

use super::{
    TraceKind, TraceLine,
    auras::Auras,
    effects::silent_line,
    events,
    happenings::unrecorded,
    lines::{LineId, Tree},
    owners,
    readings::Reader,
    rejections::why_rejected,
    triggers::{HeldTrigger, limit_reached},
};
use crate::{
    cases::{Game, explain::listed},
    compiled_case::rejection_name,
    errors::Span,
};

/// A text of the ruleset that is queued or running.
#[derive(Clone, Default)]
struct Run {
    holder: u32,
    effect: u32,
    name: String,
    at: Option<Span>,
    /// `None` until it has begun, for a text that is not queued.
    line: Option<LineId>,
    /// The number of the step's event that it follows from.
    cause: u32,
    /// The line for its running effect, to be told unless `activity` passes this count.
    silent: Option<(TraceKind, String, u64)>,
    /// The event that it interrupts.
    interrupted: Option<Heard>,
}

/// The event whose triggers are being tried.
#[derive(Clone, Default)]
struct Heard {
    line: LineId,
    /// A line for the event that goes under `line`, once a trigger has to do with it.
    heading: Option<String>,
}

/// An event's line, a trigger, and its holder unless that is a seat.
type TryKey = (LineId, u32, Option<u32>);

pub(in crate::cases) struct Recorder<'a> {
    game: &'a Game,
    /// The card that the case is named after, of which more is told.
    tested: Option<u32>,
    tree: Tree,
    /// The line of each event of the rules' step, in order.
    event_lines: Vec<LineId>,
    /// Counts the events, and the triggers that fire.
    activity: u64,
    heard: Heard,
    queue: VecDeque<Run>,
    stack: Vec<Run>,
    /// The effects that an `after`, an `at_next` or a `hit` left for later, by holder and node.
    later: BTreeMap<(u32, u32), Run>,
    /// How near each trigger came to firing, and the line that says so.
    tried: BTreeMap<TryKey, (u8, Option<LineId>)>,
    /// By trigger, card and zone: the standing reasons that this step has given.
    told: BTreeSet<(u32, Option<u32>, String)>,
    auras: Auras,
}

impl<'a> Recorder<'a> {
    pub fn new(game: &'a Game, tested: Option<u32>) -> Self {
        Self {
            game,
            tested,
            tree: Tree::default(),
            event_lines: Vec::new(),
            activity: 0,
            heard: Heard::default(),
            queue: VecDeque::new(),
            stack: Vec::new(),
            later: BTreeMap::new(),
            tried: BTreeMap::new(),
            told: BTreeSet::new(),
            auras: Auras::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.tree.is_full()
    }

    pub fn begin_step(&mut self, text: String, at: Option<Span>) {
        self.tree.begin_step(text, at);
        self.told.clear();
    }

    /// Adds a line directly under the step's.
    pub fn say(&mut self, kind: TraceKind, text: String, at: Option<Span>) {
        self.tree.add(self.tree.step(), kind, text, at);
    }

    /// Says where each card is, under the name by which the trace calls it.
    pub fn list_cards(&mut self, sight: &Sight) {
        let mut zones = BTreeMap::<_, Vec<_>>::new();
        for card in sight.cards() {
            zones.entry((card.owner, card.zone)).or_default().push(card.name);
        }
        for ((owner, zone), names) in zones {
            let owner = owner.map_or("nobody".to_owned(), |it| format!("seat {}", it.number()));
            self.say(TraceKind::Note, format!("{zone} of {owner}: {}", listed(&names)), None);
        }
    }

    /// `sight` has the card of the play as `self`.
    pub fn reject(&mut self, sight: &Sight, play: &wire::Play, rejection: &Rejection) {
        let (why, at) = why_rejected(self.game, sight, play, rejection.code).unzip();
        let why = why.unwrap_or_else(|| rejection.to_string());
        let (name, code) = (sight.holder().name, rejection_name(rejection.code));
        self.say(TraceKind::Skipped, format!("{name} is rejected as `{code}`: {why}"), at);
    }

    /// `why_idle` is the reason for which what is still queued has not run.
    pub fn finish(mut self, why_idle: &str) -> Vec<TraceLine> {
        for line in self.queue.iter().filter_map(|run| run.line) {
            self.tree.add(line, TraceKind::Skipped, format!("it has not run: {why_idle}"), None);
        }
        self.tree.into_lines(&self.game.report)
    }

    pub fn note(&mut self, note: Note, sight: &Sight) {
        if self.is_full() {
            return;
        }
        match note {
            Note::Recorded { number, event } => self.record(number, &event, sight),
            Note::Heard { event, before } => self.hear(event, before, sight),
            Note::Fired { trigger } => self.fire(&HeldTrigger::new(self.game, sight, trigger)),
            Note::Missed { trigger, why } => {
                self.miss(&HeldTrigger::new(self.game, sight, trigger), why)
            }
            Note::StillWaits { effect, condition } => self.keep_waiting(effect, condition, sight),
            Note::Queued { effect } => self.enqueue(effect, sight),
            Note::Started { effect } => self.start(effect, sight),
            Note::Dropped { effect, why } => self.drop_queued(effect, why, sight),
            Note::Pushed { effect, owner } => self.push(effect, owner, sight),
            Note::Ended => self.end(1),
            Note::Abandoned { count } => self.end(count),
            Note::Running { node } => self.run_node(node, sight),
            Note::Unmet { node } => self.unmet(node, sight),
            Note::Applied => self.settle(),
            Note::Aura { traits, position, changes } => {
                let is_tested = self.tested.is_some() && sight.holder().card == self.tested;
                self.auras.note(self.game, sight, (traits, position), &changes, is_tested);
            }
            Note::Expired { change } => self.say(
                TraceKind::Note,
                format!("its `turns` are over, so this ends: {change}"),
                None,
            ),
            Note::Lapsed { effect } => {
                if let Some(Run { name, at, .. }) = self.later.get(&(sight.holder().id, effect)) {
                    let text = format!("{name} never runs: its `within` is over");
                    self.say(TraceKind::Skipped, text, *at);
                }
            }
            Note::AurasDone => {
                for line in self.auras.changes() {
                    self.tree.add(self.line_under(0), line.kind, line.text, line.at);
                }
            }
        }
    }

    /// The line under which something goes that follows from the step's event of this number.
    fn line_under(&self, cause: u32) -> LineId {
        let running = self.stack.last().filter(|run| cause == 0 || cause == run.cause);
        running.and_then(|run| self.line_in_this_step(run)).unwrap_or(self.line_of_event(cause))
    }

    fn line_of_event(&self, number: u32) -> LineId {
        let line = number.checked_sub(1).and_then(|index| self.event_lines.get(index as usize));
        line.copied().unwrap_or(0).max(self.tree.step())
    }

    fn line_in_this_step(&self, run: &Run) -> Option<LineId> {
        run.line.filter(|&line| line > self.tree.step())
    }

    fn record(&mut self, number: u32, event: &wire::GameEvent, sight: &Sight) {
        self.activity += 1;
        self.event_lines.truncate(number as usize - 1);
        let parent = self.line_under(event.parent);
        // The trigger's own line stands for the event that announces it.
        let text = (event.kind() != EventKind::Triggered)
            .then(|| events::describe(self.game, event, sight))
            .flatten();
        let line =
            text.map_or(parent, |(text, at)| self.tree.add(parent, TraceKind::Event, text, at));
        self.event_lines.push(line);
    }

    fn hear(&mut self, event: Event, before: bool, sight: &Sight) {
        let heading = unrecorded(&self.game.compiled.catalogue, event, before, sight);
        self.heard = Heard { line: self.line_under(sight.cause()), heading };
        if matches!(event, Event::MatchStart | Event::Fatigue) {
            self.activity += 1;
            self.heard_line();
        }
    }

    fn heard_line(&mut self) -> LineId {
        if let Some(heading) = self.heard.heading.take() {
            self.heard.line = self.tree.add(self.heard.line, TraceKind::Event, heading, None);
        }
        self.heard.line
    }

    /// Each seat tries the rules' triggers, and a turn starts for each seat that acts. Of all the tries
    /// of one trigger at one event, only the one that came nearest to firing is worth a line. Says
    /// whether this try is the nearest so far, and if so hides the line of the last.
    fn is_nearest(&mut self, held: &HeldTrigger, nearness: u8) -> bool {
        let key = self.try_key(held);
        match self.tried.get(&key) {
            Some(&(best, _)) if best >= nearness => return false,
            Some(&(_, Some(line))) => self.tree.hide(line),
            _ => {}
        }
        self.tried.insert(key, (nearness, None));
        true
    }

    fn try_key(&mut self, held: &HeldTrigger) -> TryKey {
        (self.heard_line(), held.index, (!held.holder.is_seat).then_some(held.holder.id))
    }

    fn fire(&mut self, held: &HeldTrigger) {
        self.activity += 1;
        self.is_nearest(held, u8::MAX);
        let (parent, name, at) = (self.heard_line(), held.name(), Some(held.at()));
        let line = Some(self.tree.add(parent, TraceKind::Ran, format!("{name} fires"), at));
        let (holder, effect) = (held.holder.id, held.trigger.effect);
        let run = Run { holder, effect, name, at, line, ..Run::default() };
        if held.trigger.before {
            self.queue.push_front(Run { interrupted: Some(self.heard.clone()), ..run });
        } else {
            self.queue.push_back(run);
        }
    }

    fn miss(&mut self, held: &HeldTrigger, why: Miss) {
        if !self.is_worth_telling(held, why) || !self.is_nearest(held, held.nearness(why)) {
            return;
        }
        let text = format!("{} does not fire: {}", held.name(), held.why_missed(why));
        let key = self.try_key(held);
        let line = self.tree.add(key.0, TraceKind::Skipped, text, Some(held.at()));
        if line != key.0 {
            self.tried.entry(key).and_modify(|(_, told)| *told = Some(line));
        }
    }

    /// Most cards are deaf to most events, because they are out of play or hear only of themselves.
    /// That is told once in a step, and only of a card that the designer may have expected to react.
    fn is_worth_telling(&mut self, held: &HeldTrigger, why: Miss) -> bool {
        let holder = &held.holder;
        let is_tested = holder.card == self.tested;
        let is_in_play = matches!(&*holder.zone, "board" | "secrets" | "lane");
        let is_of_interest = match why {
            Miss::AboutAnother => {
                held.is_printed() && is_in_play && (is_tested || held.takes_part())
            }
            Miss::WrongZone => is_tested || holder.zone != "deck",
            _ => return true,
        };
        is_of_interest && self.told.insert((held.index, holder.card, holder.zone.clone()))
    }

    fn keep_waiting(&mut self, effect: u32, condition: u32, sight: &Sight) {
        let Some(Run { name, at, .. }) = self.later.get(&(sight.holder().id, effect)).cloned()
        else {
            return;
        };
        let reader = Reader { game: self.game, owner: at.unwrap_or_default(), sight: *sight };
        let unfit = reader.false_part(condition);
        let is_by =
            reader.node(condition).op() == Op::And && reader.node(condition).args[1] == unfit;
        let why = reader.why_unfit(if is_by { "by" } else { "of" }, unfit);
        let parent = self.heard_line();
        self.tree.add(parent, TraceKind::Skipped, format!("{name} goes on waiting: {why}"), at);
    }

    fn enqueue(&mut self, effect: u32, sight: &Sight) {
        let holder = sight.holder().id;
        let run = self.later.get(&(holder, effect)).cloned().unwrap_or_else(|| {
            let (name, at) = owners::of_phase(self.game, effect, sight);
            Run { holder, effect, name, at, ..Run::default() }
        });
        let (parent, text) = (self.line_under(sight.cause()), format!("{} runs", run.name));
        let line = Some(self.tree.add(parent, TraceKind::Ran, text, run.at));
        self.queue.push_back(Run { line, ..run });
    }

    fn dequeue(&mut self, effect: u32, sight: &Sight) -> Run {
        let holder = sight.holder().id;
        let index = self.queue.iter().position(|run| (run.holder, run.effect) == (holder, effect));
        index.and_then(|index| self.queue.remove(index)).unwrap_or_default()
    }

    fn start(&mut self, effect: u32, sight: &Sight) {
        let run = self.dequeue(effect, sight);
        self.stack.push(run);
        self.open_line(sight);
    }

    fn drop_queued(&mut self, effect: u32, why: Miss, sight: &Sight) {
        let why = match why {
            Miss::Limit => limit_reached(),
            _ => "the secret has left the secrets since".to_owned(),
        };
        if let Some(line) = self.dequeue(effect, sight).line {
            self.tree.add(line, TraceKind::Skipped, format!("it never runs: {why}"), None);
        }
    }

    fn push(&mut self, effect: u32, owner: EffectOwner, sight: &Sight) {
        let (name, at) = owners::of_pushed(self.game, effect, owner, sight);
        self.stack.push(Run { holder: sight.holder().id, effect, name, at, ..Run::default() });
    }

    fn end(&mut self, count: usize) {
        for _ in 0..count {
            self.settle();
            if let Some(heard) = self.stack.pop().and_then(|run| run.interrupted) {
                self.heard = heard;
            }
        }
    }

    /// Gives the innermost text a line in this step of the case, which it lacks if it has just begun,
    /// or if it has waited for a choice.
    fn open_line(&mut self, sight: &Sight) {
        let Some(mut run) = self.stack.pop() else { return };
        run.cause = sight.cause();
        if self.line_in_this_step(&run).is_none() {
            let text =
                format!("{} {}", run.name, if run.line.is_some() { "goes on" } else { "runs" });
            run.line =
                Some(self.tree.add(self.line_of_event(run.cause), TraceKind::Ran, text, run.at));
        }
        self.stack.push(run);
    }

    fn run_node(&mut self, node: u32, sight: &Sight) {
        self.settle();
        self.open_line(sight);
        let Some(run) = self.stack.last_mut() else { return };
        let reader = Reader { game: self.game, owner: run.at.unwrap_or_default(), sight: *sight };
        run.silent = silent_line(reader, node).map(|(kind, text)| (kind, text, self.activity));

        let Some(word) = reader.node(node).op().word() else { return };
        for (param, &effect) in word.params.iter().zip(&reader.node(node).args) {
            let key = match word.op {
                _ if param.takes != Type::Effect => continue,
                Op::After | Op::AtNext => word.name,
                Op::Shoot | Op::Push | Op::Blast => param.name,
                _ => continue,
            };
            let holder = sight.holder();
            let name = format!("the `{key}` of {}", holder.name);
            let later = Run { holder: holder.id, effect, name, at: run.at, ..Run::default() };
            self.later.insert((holder.id, effect), later);
        }
    }

    /// Tells of the effect that has just run, if nothing else has.
    fn settle(&mut self) {
        if let Some(Run { line: Some(line), silent, .. }) = self.stack.last_mut()
            && let Some((kind, text, activity)) = silent.take()
            && activity == self.activity
        {
            self.tree.add(*line, kind, text, None);
        }
    }

    fn unmet(&mut self, node: u32, sight: &Sight) {
        let Some(&Run { line: Some(line), at, .. }) = self.stack.last() else { return };
        let reader = Reader { game: self.game, owner: at.unwrap_or_default(), sight: *sight };
        let &[condition, _, otherwise] = &reader.node(node).args[..] else { return };
        let what =
            if otherwise == 0 { "an `if` skips its effect" } else { "an `if` takes its `else`" };
        let text = format!("{what}: {}", reader.why_false(condition));
        self.tree.add(line, TraceKind::Skipped, text, reader.place(condition));
    }
}
