//! The seats of a scenario or a case: how many there are, their teams, and which are bots.

use carom_protocol as wire;
use carom_rules::{dealt_round, limits::MAX_SEATS, team_sizes};

use super::{Builder, fields::Fields, seats::seat_count};
use crate::{document::Value, keys};

/// The seats that a scenario or a case has.
pub(super) struct Table {
    /// The team of each seat. Empty in a game with no seatings, and where any seating will do.
    pub teams: Vec<u32>,
    /// How many seats each of its matches has at least, and at most.
    pub fewest: usize,
    pub most: usize,
}

impl Table {
    fn of(teams: Vec<u32>) -> Self {
        Self { fewest: teams.len(), most: teams.len(), teams }
    }
}

impl Builder<'_> {
    /// With no `teams`, a scenario that deals takes any seating. Another takes the first of the
    /// smallest seatings that have each seat that it names.
    pub(super) fn table(&mut self, fields: Fields, deals: bool) -> Table {
        let counts = || self.out.catalogue.seatings.iter().map(seat_count);
        let (fewest, most) = (counts().min().unwrap_or(2), counts().max().unwrap_or(2));
        let any = Table { teams: Vec::new(), fewest, most };
        let table = match fields.get("teams") {
            Some(teams) => self.teams(teams).map_or(any, Table::of),
            None if deals => any,
            None => {
                let last = keys::SEAT_KEYS.iter().rposition(|key| fields.get(key).is_some());
                let bot = self.count(fields.get("bot"), 0..=any.most as u32 - 1).unwrap_or(0);
                let needed = any.most.min(1 + last.unwrap_or(0).max(bot as usize));
                let seatings = self.out.catalogue.seatings.iter();
                let fitting = seatings.filter(|it| seat_count(it) >= needed);
                let seating = fitting.min_by_key(|it| seat_count(it));
                seating.map_or(any, |it| Table::of(dealt_round(&it.team_sizes)))
            }
        };
        // A case with its own `teams` may have fewer seats than its file's defaults.
        let has_own_teams = fields.own.is_some_and(|own| own.get("teams").is_some());
        let named =
            Fields { inherited: if has_own_teams { None } else { fields.inherited }, ..fields };
        for extra in keys::SEAT_KEYS[table.most..].iter().filter_map(|key| named.get(key)) {
            let cause = if fields.get("teams").is_some() { "`teams`" } else { "the ruleset" };
            let advice = if self.has_seatings() { "" } else { "; for more, write a `[seats]`" };
            let last = table.most - 1;
            self.report.error(extra.key_at, format!("{cause} has no seat after {last}{advice}"));
        }
        table
    }

    fn teams(&mut self, value: &Value) -> Option<Vec<u32>> {
        if !self.has_seatings() {
            return self.fail(value.key_at, "`teams` needs a `[seats]`");
        }
        let teams: Vec<_> =
            value.items().iter().map(|team| self.count(Some(team), 1..=MAX_SEATS as u32)).collect();
        let teams = teams.into_iter().collect::<Option<Vec<_>>>()?;
        let Some(sizes) = team_sizes(&teams) else {
            let message = format!(
                "expected the team of each of 1 to {MAX_SEATS} seats, numbered from 1 with no gap, as in `[1, 2, 1, 2]`"
            );
            return self.fail(value.at, message);
        };
        // A scenario's teams are always among these, so only a case can fail here. With no seating at
        // all, `[seats]` has an error of its own.
        if !self.all_seatings.is_empty() && !self.all_seatings.contains(&sizes) {
            let allowed = Vec::from_iter(&self.all_seatings);
            let message =
                format!("these teams have the sizes {sizes:?}, and the ruleset allows {allowed:?}");
            self.report.error(value.at, message);
        }
        Some(teams)
    }

    /// The bots of a scenario in order of seat, from its `bot` and from that of each seat.
    pub(super) fn bots(&mut self, fields: Fields, table: &Table) -> Vec<wire::ScenarioBot> {
        let scripted = self.count(fields.get("bot"), 0..=table.fewest as u32 - 1);
        let mut has_script = scripted.is_some();
        let mut bots = Vec::new();
        for (seat, key) in (0..).zip(&keys::SEAT_KEYS[..table.most]) {
            let written = fields.inner(key).get("bot");
            let name = self.switch(written, keys::BOTS);
            if let Some((written, name)) = written.zip(name) {
                let fault = if seat as usize >= table.fewest {
                    Some("some matches lack this seat; give the scenario `teams`")
                } else if scripted == Some(seat) {
                    Some("the scenario's own `bot` already names this seat")
                } else if name == keys::SCRIPT && has_script {
                    Some("only one seat can follow the script")
                } else if bots.len() + 1 == table.most {
                    Some("this leaves no seat for a player")
                } else {
                    None
                };
                if let Some(fault) = fault {
                    self.report.error(written.at, fault);
                }
                has_script |= name == keys::SCRIPT;
            } else if let Some(written) = fields.get("bot")
                && scripted == Some(seat)
                && bots.len() + 1 == table.most
            {
                self.report.error(written.at, "this leaves no seat for a player");
            }
            let name = if scripted == Some(seat) { Some(keys::SCRIPT) } else { name };
            bots.extend(name.map(|name| wire::ScenarioBot { seat, name: name.to_owned() }));
        }
        bots
    }
}
