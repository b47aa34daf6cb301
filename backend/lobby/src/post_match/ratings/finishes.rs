//! How each seat of a match finished, read from the two ends of its log.

use carom_log::payload::{Departure, End, Start};
use carom_matchmaker::Finish;
use carom_protocol::{EndReason, SeatResult};

/// One for each seat. `departure_seqs` says where `end.departures` are in the log, and is needed only
/// for an abandoned match.
pub(super) fn finishes(start: &Start, end: &End, departure_seqs: &[i64]) -> Vec<Finish> {
    let mut finishes: Vec<_> =
        (0..start.seats.len() as u32).map(|seat| finish(start, end, seat)).collect();
    if end.outcome.reason() == EndReason::Abandoned {
        rank_by_departures(&mut finishes, &end.departures, departure_seqs);
    }
    finishes
}

fn finish(start: &Start, end: &End, seat: u32) -> Finish {
    let placing = end.outcome.placing(seat);
    // A player who was out before the end is judged by how they went, and not by what came after.
    // One whose going ended the match has no departure.
    let departed = end.departures.iter().find(|it| it.seat == seat).map(Departure::reason);
    let went_by = departed.unwrap_or_else(|| {
        let reason = end.outcome.reason();
        let is_own_doing = match reason {
            EndReason::Conceded => placing.is_some_and(|it| it.result() == SeatResult::Lost),
            EndReason::Forfeited | EndReason::NoShow => end.at_fault.contains(&seat),
            _ => reason == EndReason::Abandoned,
        };
        if is_own_doing { reason } else { EndReason::Rules }
    });
    Finish {
        team: start.teams.get(seat as usize).copied().unwrap_or(seat + 1),
        rank: placing.map_or(1, |placing| placing.rank),
        left: went_by != EndReason::Rules,
        at_fault: !matches!(went_by, EndReason::Rules | EndReason::Conceded),
    }
}

/// How long a seat lasted, worst first. A greater number is a later step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lasted {
    UntilReplaced(i64),
    UntilEliminated(i64),
    ToTheEnd,
}

/// An abandoned match has no placings. This ranks the seats that were out as any end would have, and
/// gives rank 1 to those whose place was still open.
fn rank_by_departures(finishes: &mut [Finish], departures: &[Departure], seqs: &[i64]) {
    use Lasted::*;
    let mut seats = vec![ToTheEnd; finishes.len()];
    for ((earlier, departure), seq) in (0..).zip(departures).zip(seqs) {
        // The departures of one step are consecutive entries, so this is the same for all of them.
        let step = seq - earlier;
        if let Some(lasted) = seats.get_mut(departure.seat as usize) {
            *lasted =
                if departure.bot.is_empty() { UntilEliminated(step) } else { UntilReplaced(step) };
        }
    }
    let team_of: Vec<u32> = finishes.iter().map(|finish| finish.team).collect();
    let team_lasted = |team: u32| {
        let members = || seats.iter().zip(&team_of).filter(|it| *it.1 == team).map(|it| *it.0);
        let has_bot = members().any(|lasted| matches!(lasted, UntilReplaced(_)));
        match members().max().unwrap_or(ToTheEnd) {
            // The bot may still have been playing for the team.
            UntilEliminated(_) if has_bot => ToTheEnd,
            lasted => lasted,
        }
    };
    let mut teams = team_of.clone();
    teams.sort_unstable();
    teams.dedup();
    for (finish, &own) in finishes.iter_mut().zip(&seats) {
        let lasted = if finish.left { own } else { team_lasted(finish.team) };
        finish.rank = 1 + teams.iter().filter(|&&team| team_lasted(team) > lasted).count() as u32;
    }
}

#[cfg(test)]
mod tests {
    use carom_log::payload::Occupant;

    use super::{EndReason::*, *};

    fn start(teams: &[u32]) -> Start {
        let seats = vec![Occupant::default(); teams.len()];
        Start { seats, teams: teams.to_vec(), ..Start::default() }
    }

    fn departure(seat: u32, reason: EndReason, bot: &str) -> Departure {
        Departure { seat, reason: reason.into(), bot: bot.into(), deadline: 0 }
    }

    fn end(reason: EndReason, departures: Vec<Departure>) -> End {
        let mut end = End { departures, ..End::default() };
        end.outcome.reason = reason.into();
        end
    }

    #[test]
    fn a_player_is_at_fault_for_how_they_went_and_not_for_a_last_timeout_or_what_came_after() {
        let at_fault = |reason: EndReason| {
            let departures = vec![departure(0, Conceded, ""), departure(1, NoShow, "")];
            let end = End { at_fault: vec![0, 1, 2], ..end(reason, departures) };
            [0, 1, 2, 3].map(|seat| finish(&Start::default(), &end, seat).at_fault)
        };
        assert_eq!(at_fault(Rules), [false, true, false, false]);
        assert_eq!(at_fault(Forfeited), [false, true, true, false]);
        assert_eq!(at_fault(Abandoned), [false, true, true, true]);
    }

    #[test]
    fn an_abandoned_match_ranks_those_who_were_out_by_when_they_went() {
        let ranks = |teams: &[u32], gone: &[(i64, u32, EndReason, &str)]| {
            let departures = gone.iter().map(|&(_, seat, why, bot)| departure(seat, why, bot));
            let seqs: Vec<i64> = gone.iter().map(|it| it.0).collect();
            let finishes = finishes(&start(teams), &end(Abandoned, departures.collect()), &seqs);
            finishes.iter().map(|finish| finish.rank).collect::<Vec<_>>()
        };
        let alone = [1, 2, 3, 4, 5];
        assert_eq!(ranks(&[1, 2], &[]), [1, 1]);
        let two_at_once = [(4, 3, Conceded, ""), (9, 0, Rules, ""), (10, 4, Rules, "")];
        assert_eq!(ranks(&alone, &two_at_once), [3, 1, 1, 5, 3]);
        assert_eq!(
            ranks(&alone, &[(4, 0, Rules, ""), (9, 1, Conceded, "random")]),
            [4, 5, 1, 1, 1]
        );

        let pairs = [1, 2, 1, 2];
        assert_eq!(ranks(&pairs, &[(4, 0, Rules, ""), (9, 1, Forfeited, "")]), [1, 3, 1, 1]);
        assert_eq!(ranks(&pairs, &[(4, 0, Conceded, "random"), (9, 2, Rules, "")]), [3, 1, 1, 1]);
    }
}
