//! Gathering a queue's tickets into the groups that are seated together.

use std::collections::BTreeMap;

use crate::{History, Party, Ticket};

/// A player alone, or a party whose members all wait.
pub(crate) struct Group {
    /// Indexes into the pass's tickets.
    pub members: Vec<usize>,
    /// One ticket that stands for them all in the filters.
    pub ticket: Ticket,
}

/// The groups among the `admitted` tickets, from the front of the queue. If more players give a
/// party's code than it has members, those who came first are the party, and the rest begin another.
pub(crate) fn groups(tickets: &[Ticket], admitted: &[usize]) -> Vec<Group> {
    let mut groups = Vec::with_capacity(admitted.len());
    let mut parties: BTreeMap<Party, Vec<usize>> = BTreeMap::new();
    for &index in admitted {
        match tickets[index].party {
            Some(party) => parties.entry(party).or_default().push(index),
            None => groups.push(Group { members: vec![index], ticket: tickets[index] }),
        }
    }
    for (party, mut comers) in parties {
        comers.sort_by_key(|&index| (tickets[index].queued_at, tickets[index].player));
        for members in comers.chunks_exact(party.size.max(1)) {
            groups.push(Group { members: members.to_vec(), ticket: merged(tickets, members) });
        }
    }
    groups.sort_by_key(|group| group.ticket.queue_order());
    groups
}

/// A party has waited since its last member came. It has its slowest member's link, its first
/// member's place, and its members' mean history.
fn merged(tickets: &[Ticket], members: &[usize]) -> Ticket {
    let all = || members.iter().map(|&index| &tickets[index]);
    let mean = |of: fn(&Ticket) -> f64| all().map(of).sum::<f64>() / members.len() as f64;
    let history = History {
        rating: mean(|ticket| ticket.history.rating),
        completed: mean(|ticket| ticket.history.completed.into()).ceil() as u32,
        abandoned: mean(|ticket| ticket.history.abandoned.into()).ceil() as u32,
        past_rtt_ms: all().map(|ticket| ticket.history.past_rtt_ms.unwrap_or(ticket.rtt_ms)).max(),
    };
    Ticket {
        queued_at: all().map(|ticket| ticket.queued_at).fold(i64::MIN, i64::max),
        rtt_ms: all().map(|ticket| ticket.rtt_ms).fold(0, u32::max),
        returned: all().any(|ticket| ticket.returned),
        history,
        ..tickets[members[0]]
    }
}
