//! The order of the queued commands, and which step is to run next.

use carom_protocol::command_action::Kind;

use super::{Awaiting, CommandKey, Queued, StepCause, StepRequest, TurnFlow};
use crate::{Meter, Ruleset, Seat, SeatSet};

/// Sorts commands into the order in which they run, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    rank: i64,
    order_key: i64,
    /// The seat's place in [`TurnFlow::seats_by_priority`].
    priority: usize,
    command: CommandKey,
}

/// A turn's end sorts behind every play, since the ruleset's own ranks fit 32 bits.
const END_TURN_RANK: i64 = i64::MAX;

impl TurnFlow {
    /// The step to run now, if there is one: an answer or a concession, the end of a turn that
    /// every acting seat has ended, or the plays that nothing can get ahead of any more.
    ///
    /// `can_overtake(seat, order_key)` says whether that seat could still send a command that is
    /// ordered ahead of the key. It is asked only about awaited seats other than the play's own.
    pub fn due_step(
        &self,
        rules: &Ruleset,
        can_overtake: impl Fn(Seat, i64) -> bool,
    ) -> Option<StepRequest> {
        self.due_step_metered(rules, can_overtake, &Meter::unlimited())
    }

    /// As [`Self::due_step`], and charges its work to `meter`.
    pub fn due_step_metered(
        &self,
        rules: &Ruleset,
        can_overtake: impl Fn(Seat, i64) -> bool,
        meter: &Meter,
    ) -> Option<StepRequest> {
        if let Some(request) = self.immediate_step() {
            return Some(request);
        }
        let Awaiting::Plays(awaited) = self.awaiting() else { return None };
        if awaited.is_empty() {
            return Some(self.turn_end_step(rules, SeatSet::EMPTY, meter));
        }
        let is_due = |play: &SortKey| {
            let mut others = awaited.without(play.command.seat).iter();
            !others.any(|other| can_overtake(other, play.order_key))
        };
        let due = self.plays_before_turn_end(rules).into_iter().take_while(is_due);
        plays_step(due.map(|play| play.command).collect())
    }

    /// As [`Self::due_step`], for commands from [`Self::admit_untimed`], which never overtake.
    pub fn due_step_untimed(&self, rules: &Ruleset) -> Option<StepRequest> {
        self.due_step(rules, |_, _| false)
    }

    /// The step for an answer or a concession, which runs ahead of the queue as soon as it is admitted.
    pub fn immediate_step(&self) -> Option<StepRequest> {
        self.queue.iter().find_map(|queued| {
            let cause = match queued.action {
                Kind::Answer(_) => StepCause::Answer,
                Kind::Concede(_) => StepCause::Concede,
                _ => return None,
            };
            Some(StepRequest { cause, commands: vec![queued.key], at_fault: SeatSet::EMPTY })
        })
    }

    /// The step to run if the awaited seats' time has run out: their choices take the default, or
    /// else the turn ends with what was planned. `None` once the match has ended.
    pub fn timeout_step(&self, rules: &Ruleset) -> Option<StepRequest> {
        self.timeout_step_metered(rules, &Meter::unlimited())
    }

    /// As [`Self::timeout_step`], and charges its work to `meter`.
    pub fn timeout_step_metered(&self, rules: &Ruleset, meter: &Meter) -> Option<StepRequest> {
        match self.awaiting() {
            Awaiting::Nothing => None,
            Awaiting::Answers(late) => Some(StepRequest::new(StepCause::ChoiceTimeout, late)),
            Awaiting::Plays(late) => Some(self.turn_end_step(rules, late, meter)),
        }
    }

    /// The step that runs every planned play at once and leaves the turn open, even with secret
    /// planning. No live match does that; it lets a designer's case look at the board in mid-turn.
    pub fn early_plan_step(&self, rules: &Ruleset) -> Option<StepRequest> {
        plays_step(self.sorted_plays(rules).iter().map(|play| play.command).collect())
    }

    /// The order key of the first play that waits only because another seat could overtake it.
    pub fn next_order_key(&self, rules: &Ruleset) -> Option<i64> {
        self.plays_before_turn_end(rules).first().map(|play| play.order_key)
    }

    /// Every queued command, in the order in which they are to run.
    pub fn ordered_queue(&self, rules: &Ruleset) -> Vec<CommandKey> {
        self.sorted_queue(rules, &Meter::unlimited()).iter().map(|queued| queued.command).collect()
    }

    /// Every seat, starting with the one that wins this turn's ties. Seat 0 wins those of turn 1,
    /// and each turn passes that on to the next seat.
    pub fn seats_by_priority(&self) -> impl Iterator<Item = Seat> + use<> {
        self.seats().round_from(self.first_by_priority())
    }

    fn first_by_priority(&self) -> Seat {
        let count = self.seats().len() as u32;
        Seat::new((self.state.turn() + count - 1) % count).unwrap_or_default()
    }

    fn turn_end_step(&self, rules: &Ruleset, at_fault: SeatSet, meter: &Meter) -> StepRequest {
        let commands = self.sorted_queue(rules, meter).iter().map(|it| it.command).collect();
        StepRequest { cause: StepCause::TurnEnd, commands, at_fault }
    }

    /// The queued plays that need not wait for the turn's end or for an answer, in order.
    fn plays_before_turn_end(&self, rules: &Ruleset) -> Vec<SortKey> {
        if self.state.plans_in_secret(rules) || self.is_choice_open() {
            return Vec::new();
        }
        self.sorted_plays(rules)
    }

    fn sorted_plays(&self, rules: &Ruleset) -> Vec<SortKey> {
        let mut sorted = self.sorted_queue(rules, &Meter::unlimited());
        sorted.retain(|queued| queued.rank != END_TURN_RANK);
        sorted
    }

    fn sorted_queue(&self, rules: &Ruleset, meter: &Meter) -> Vec<SortKey> {
        let mut sorted: Vec<_> =
            self.queue.iter().map(|it| self.sort_key(rules, it, meter)).collect();
        sorted.sort_unstable();
        sorted
    }

    fn sort_key(&self, rules: &Ruleset, queued: &Queued, meter: &Meter) -> SortKey {
        let seat = queued.key.seat;
        let rank = match &queued.action {
            Kind::Play(play) if self.state.plans_in_secret(rules) => {
                self.state.rank_metered(rules, seat, play, meter)
            }
            Kind::EndTurn(_) => END_TURN_RANK,
            _ => 0,
        };
        let count = self.seats().len();
        let priority = (seat.index() + count - self.first_by_priority().index()) % count;
        SortKey { rank, order_key: queued.order_key, priority, command: queued.key }
    }
}

fn plays_step(commands: Vec<CommandKey>) -> Option<StepRequest> {
    if commands.is_empty() {
        return None;
    }
    Some(StepRequest { cause: StepCause::Due, commands, at_fault: SeatSet::EMPTY })
}
