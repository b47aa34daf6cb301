//! A queue for teams on a virtual clock, and how even its matches were.

use carom_matchmaker::{Policy, Table, Ticket, fill_tables};
use serde::Serialize;

use crate::population;
use crate::queue::{PASS_EVERY_MS, STARVED_AFTER_MS, mean};

#[derive(Debug, Serialize)]
pub struct TeamQuality {
    pub matches: usize,
    pub starved: usize,
    pub wait_ms_mean: f64,
    pub wait_ms_longest: u32,
    /// The best team's mean rating less the worst's, as a mean over matches.
    pub team_gap: f64,
}

#[derive(Debug, Serialize)]
pub struct TeamComparison {
    teams: &'static [usize],
    arrivals_per_second: f64,
    pub team_gap_ratio: f64,
    pub carom: TeamQuality,
    first_come_first_served: TeamQuality,
}

impl TeamComparison {
    pub fn of(teams: &'static [usize], players: usize, arrivals_per_second: f64) -> Self {
        let alone = population::arrivals(players, arrivals_per_second, 1);
        let arrivals = population::with_parties(alone, teams[0], 2);
        let policy = Policy::default();
        let carom = simulate(&arrivals, teams, |all, now| fill_tables(&policy, teams, all, now));
        let baseline = simulate(&arrivals, teams, |all, _| first_come_first_served(teams, all));
        Self {
            teams,
            arrivals_per_second,
            team_gap_ratio: carom.team_gap / baseline.team_gap,
            carom,
            first_come_first_served: baseline,
        }
    }
}

/// The baseline: each player or whole party, in order of arrival, joins the first team with room.
fn first_come_first_served(sizes: &[usize], waiting: &[Ticket]) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    for (index, ticket) in waiting.iter().enumerate() {
        let group: Vec<usize> = match ticket.party {
            None => vec![index],
            party => (0..=index).filter(|&other| waiting[other].party == party).collect(),
        };
        if ticket.party.is_some_and(|party| group.len() < party.size) {
            continue;
        }
        let room = (tables.iter_mut().flat_map(|table| table.teams.iter_mut().zip(sizes)))
            .find(|(team, size)| team.len() + group.len() <= **size);
        if let Some((team, _)) = room {
            team.extend(group);
        } else {
            let mut teams = vec![Vec::new(); sizes.len()];
            teams[0] = group;
            tables.push(Table { teams });
        }
    }
    tables.retain(|table| table.teams.iter().map(Vec::len).eq(sizes.iter().copied()));
    tables
}

/// Runs a way of filling tables over those arrivals that are under the default ceiling.
pub fn simulate(
    arrivals: &[Ticket],
    sizes: &[usize],
    fill: impl Fn(&[Ticket], i64) -> Vec<Table>,
) -> TeamQuality {
    let admitted = |ticket: &&Ticket| Policy::default().admit(ticket.rtt_ms).is_ok();
    let mut coming = arrivals.iter().filter(admitted).peekable();
    let end = arrivals.last().map_or(0, |last| last.queued_at) + i64::from(STARVED_AFTER_MS);
    let (mut waiting, mut gaps, mut waits) = (Vec::new(), Vec::new(), Vec::new());
    for now in (0..=end).step_by(PASS_EVERY_MS as usize) {
        while let Some(&ticket) = coming.next_if(|ticket| ticket.queued_at <= now) {
            waiting.push(ticket);
        }
        let mut gone = Vec::new();
        for Table { teams } in fill(&waiting, now) {
            let ratings = teams
                .iter()
                .map(|team| mean(team.iter().map(|&index: &usize| waiting[index].history.rating)));
            gaps.push(ratings.clone().fold(f64::MIN, f64::max) - ratings.fold(f64::MAX, f64::min));
            gone.extend(teams.concat());
        }
        gone.sort_unstable();
        waits.extend(gone.iter().rev().map(|&index| waiting.remove(index).waited_ms(now)));
    }
    // The last to come may be too few for a table, or in parties that do not add up to one.
    let is_remainder = |ticket: &&Ticket| {
        ticket.waited_ms(end) <= 2 * STARVED_AFTER_MS
            && first_come_first_served(sizes, &waiting).is_empty()
    };
    let never_seated = waiting.len() - waiting.iter().filter(is_remainder).count();
    TeamQuality {
        matches: gaps.len(),
        starved: never_seated + waits.iter().filter(|&&wait| wait > STARVED_AFTER_MS).count(),
        wait_ms_mean: mean(waits.iter().copied().map(f64::from)),
        wait_ms_longest: waits.iter().copied().max().unwrap_or(0),
        team_gap: mean(gaps.into_iter()),
    }
}
