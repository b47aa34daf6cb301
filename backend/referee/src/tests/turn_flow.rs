//! The turn flow by itself, and against a referee. It is tested here because it needs a compiled game.

use std::sync::Arc;

use carom_bots::{RandomBot, SeatKnowledge};
use carom_rules::{
    ENGINE_VERSION, Rejection, Ruleset, SeatSet, Setup, Viewer,
    turn_flow::{
        Admission, Awaiting, CommandKey, StepCause, StepError, StepRequest, Submission, TurnFlow,
    },
};

use super::table::*;

/// The seed and decks of [`start_entry`].
fn setup() -> Setup {
    let decks = vec![Deck::default(); 2];
    Setup { engine_version: ENGINE_VERSION, seed: [7; 32], decks, ..Setup::default() }
}

struct Game {
    rules: Arc<Ruleset>,
    flow: TurnFlow,
}

impl Game {
    fn new(who: &str, resolve: &str) -> Self {
        let rules = ruleset(who, resolve);
        Self { flow: TurnFlow::start(&rules, &setup()).unwrap(), rules }
    }

    /// A play of a copy of the card that the seat has not planned yet.
    fn card(&self, by: usize, name: &str) -> Play {
        let view = self.flow.state().view(&self.rules, Viewer::Seat(seat(by)));
        let plan = self.flow.options(&self.rules, seat(by)).plan;
        let mut hand = view.entities.iter().filter(|it| it.zone() == Zone::Hand);
        let found = hand.find(|it| {
            self.rules.catalogue().cards[it.card() as usize].name == name
                && plan.iter().all(|planned| planned.play.unwrap().entity != it.id)
        });
        Play { entity: found.unwrap().id, ..Play::default() }
    }

    fn admit(
        &mut self,
        by: usize,
        action: impl Into<CommandAction>,
    ) -> Result<Admission, RejectionCode> {
        self.flow.admit_untimed(&self.rules, seat(by), &action.into()).map_err(|it| it.code)
    }

    fn play_at(&mut self, by: usize, order_key: i64) -> CommandKey {
        let (seat, turn) = (seat(by), self.flow.state().turn());
        let action = &self.card(by, "ember").into();
        let submission = Submission { seat, turn, window: 0, action, order_key, too_late: None };
        self.flow.admit(&self.rules, submission).unwrap();
        CommandKey { seat, sequence_id: self.flow.command_counts()[seat] }
    }

    fn run_due(&mut self) -> StepCause {
        let request = self.flow.due_step_untimed(&self.rules).expect("a step is due");
        self.flow.run(&self.rules, &request).unwrap();
        request.cause
    }

    fn time_out(&mut self) -> (StepCause, SeatSet) {
        let request = self.flow.timeout_step(&self.rules).expect("a seat is awaited");
        self.flow.run(&self.rules, &request).unwrap();
        (request.cause, request.at_fault)
    }
}

fn only(index: usize) -> SeatSet {
    SeatSet::only(seat(index))
}

#[test]
fn plays_run_by_order_key_and_the_seats_take_turns_to_win_ties() {
    let mut game = Game::new("both", "at_end");
    for (winner, loser) in [(NORTH, SOUTH), (SOUTH, NORTH), (NORTH, SOUTH)] {
        let [first, lost_tie] = [game.play_at(loser, 5), game.play_at(loser, 9)];
        let won_tie = game.play_at(winner, 9);
        assert_eq!(game.flow.ordered_queue(&game.rules), [first, won_tie, lost_tie]);
        assert_eq!(game.flow.due_step_untimed(&game.rules), None);
        assert_eq!(game.time_out(), (StepCause::TurnEnd, game.flow.seats()));
    }
}

#[test]
fn a_play_waits_only_while_an_awaited_seat_could_overtake_it() {
    let mut game = Game::new("both", "when_due");
    let plays = [game.play_at(NORTH, 10), game.play_at(NORTH, 20)];
    let due_when_south_is_at = |game: &Game, south_key| {
        let request = game.flow.due_step(&game.rules, |_, key| south_key <= key);
        request.map_or(Vec::new(), |request| request.commands)
    };
    assert_eq!(due_when_south_is_at(&game, 10), []);
    assert_eq!(due_when_south_is_at(&game, 15), plays[..1]);
    assert_eq!(game.flow.next_order_key(&game.rules), Some(10));

    game.admit(SOUTH, EndTurn {}).unwrap();
    assert_eq!(due_when_south_is_at(&game, 0), plays);
}

#[test]
fn the_first_reason_that_holds_names_a_rejection() {
    let mut game = Game::new("alternate", "at_end");
    assert_eq!(game.admit(SOUTH, EndTurn {}), Err(RejectionCode::NotYourTurn));
    game.admit(NORTH, game.card(NORTH, "ponder")).unwrap();
    let mut mid_turn = Game { rules: game.rules.clone(), flow: game.flow.clone() };
    let early = mid_turn.flow.early_plan_step(&game.rules).unwrap();
    mid_turn.flow.run(&game.rules, &early).unwrap();
    assert_eq!(mid_turn.admit(NORTH, EndTurn {}), Err(RejectionCode::ChoiceOpen));
    assert_eq!(mid_turn.admit(SOUTH, EndTurn {}), Err(RejectionCode::NotYourTurn));

    game.time_out();
    assert_eq!(game.flow.awaiting(), Awaiting::Answers(only(NORTH)));
    assert_eq!(game.admit(NORTH, game.card(NORTH, "ember")), Err(RejectionCode::TurnEnded));
    assert_eq!(game.time_out(), (StepCause::ChoiceTimeout, only(NORTH)));
    assert_eq!(game.flow.awaiting(), Awaiting::Plays(only(SOUTH)));
}

#[test]
fn a_concession_is_never_too_late_and_fizzles_what_was_planned() {
    let mut game = Game::new("both", "at_end");
    let planned = game.play_at(SOUTH, 0);
    let mut admit_late = |action: CommandAction| {
        let too_late = Some(Rejection::from(RejectionCode::WrongTurn));
        let late = Submission {
            seat: seat(NORTH),
            turn: 1,
            window: 0,
            action: &action,
            order_key: 0,
            too_late,
        };
        game.flow.admit(&game.rules, late).map_err(|it| it.code)
    };
    assert_eq!(admit_late(EndTurn {}.into()), Err(RejectionCode::WrongTurn));
    assert_eq!(admit_late(Concede {}.into()), Ok(Admission::Concede));

    let request = game.flow.immediate_step().unwrap();
    let output = game.flow.run(&game.rules, &request).unwrap();
    let resolved = |sequence_id, fizzled| [Resolved { sequence_id, fizzled, revision: 0 }];
    assert_eq!(output.resolved[seat(NORTH)], resolved(2, false));
    assert_eq!(output.resolved[seat(SOUTH)], resolved(planned.sequence_id, true));
    assert_eq!(game.flow.state().outcome().unwrap().winner, Some(1));
    assert_eq!(game.admit(SOUTH, Concede {}), Err(RejectionCode::WrongTurn));
    assert_eq!(game.flow.timeout_step(&game.rules), None);
}

#[test]
fn a_step_that_does_not_fit_the_flow_is_an_error() {
    let mut game = Game::new("both", "at_end");
    let (play, cancelled) = (game.play_at(NORTH, 0), game.play_at(NORTH, 0));
    game.admit(NORTH, Cancel { sequence_id: cancelled.sequence_id }).unwrap();
    game.admit(NORTH, EndTurn {}).unwrap();
    let error = |cause, commands: &[CommandKey], at_fault| {
        let request = StepRequest { cause, commands: commands.to_vec(), at_fault };
        game.flow.clone().run(&game.rules, &request).err()
    };

    assert_eq!(error(StepCause::TurnEnd, &[play], only(SOUTH)), None);
    for (cause, commands, at_fault) in [
        (StepCause::TurnEnd, &[play][..], SeatSet::EMPTY),
        (StepCause::TurnEnd, &[play], only(NORTH)),
        (StepCause::Answer, &[play], SeatSet::EMPTY),
        (StepCause::Due, &[], SeatSet::EMPTY),
        (StepCause::ChoiceTimeout, &[], only(SOUTH)),
        (StepCause::Forfeit, &[], SeatSet::EMPTY),
        (StepCause::Abort, &[], only(SOUTH)),
    ] {
        assert_eq!(error(cause, commands, at_fault), Some(StepError::WrongCause), "{cause:?}");
    }
    let not_queued = Some(StepError::NotQueued(cancelled));
    assert_eq!(error(StepCause::Due, &[cancelled], SeatSet::EMPTY), not_queued);

    game.admit(SOUTH, EndTurn {}).unwrap();
    assert_eq!(game.run_due(), StepCause::TurnEnd);
}

#[test]
fn self_play_and_a_referee_agree_after_every_command_in_each_turn_style() {
    for who in ["both", "alternate"] {
        for resolve in ["at_end", "when_due"] {
            let (mut live, rules) = (Table::styled(who, resolve), ruleset(who, resolve));
            let mut untimed = carom_bots::Table::new(&rules, &setup()).unwrap();
            let mut bot = RandomBot::new(1);
            for by in [NORTH, SOUTH].repeat(20) {
                let (view, options) = (live.view(by), untimed.options(seat(by)));
                assert_eq!(untimed.state().view(&rules, Viewer::Seat(seat(by))), view);
                let known = SeatKnowledge { seat: by as u32, view: &view, options: &options };
                // A seat with nothing to do tries to end the turn, which both must reject alike.
                let action = bot.act(rules.catalogue(), &known).unwrap_or(EndTurn {}.into());
                let rejection = untimed.command(seat(by), &action).err().map(|it| it.code);
                let (_, id) = live.act(by, action);
                live.wait_ms(10);

                let rejected = live.rejections(by).into_iter().find(|it| it.0 == id);
                assert_eq!(rejected.map(|it| it.1), rejection, "{who}, {resolve}");
                if rejection.is_none() {
                    assert_eq!(live.options(by), untimed.options(seat(by)), "{who}, {resolve}");
                }
            }
            assert_eq!(live.steps().last().unwrap().state_hash, untimed.state().hash());
            assert!(untimed.state().turn() > 1);
        }
    }
}
