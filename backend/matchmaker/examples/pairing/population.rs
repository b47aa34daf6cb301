//! Seeded, made-up players.

use carom_matchmaker::{History, Party, Place, Ticket};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Each continent's code, and its median round trip to the server.
const CONTINENTS: [([u8; 2], f64); 5] =
    [(*b"EU", 35.0), (*b"NA", 60.0), (*b"AS", 100.0), (*b"SA", 130.0), (*b"OC", 170.0)];

struct Dice(ChaCha8Rng);

impl Dice {
    /// Above 0 and at most 1.
    fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 1.0) / 2_f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    /// Below `count`, and the lower the likelier, as with the sizes of countries and carriers.
    fn skewed(&mut self, count: u8) -> u8 {
        ((self.uniform().powi(2) * f64::from(count)) as u8).min(count - 1)
    }
}

/// Players in order of arrival, which is at random at this mean rate. A fifth are newcomers.
pub fn arrivals(count: usize, per_second: f64, seed: u64) -> Vec<Ticket> {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut now = 0.0;
    let arrival = |player: usize| {
        now -= dice.uniform().ln() * 1_000.0 / per_second;
        let (continent, country, carrier) = (dice.skewed(5), dice.skewed(8), dice.skewed(6));
        let (code, median_rtt_ms) = CONTINENTS[usize::from(continent)];
        let rtt_ms = median_rtt_ms * (0.4 * dice.normal()).exp();
        let place = Place {
            network: Some(u32::from_be_bytes([0, continent, country, carrier])),
            country: Some([b'A' + continent, b'A' + country]),
            continent: Some(code),
        };
        let matches = 1.0 + 200.0 * dice.uniform().powi(2);
        let abandoned = matches * 0.5 * dice.uniform().powi(6);
        let veteran = History {
            rating: 1_500.0 + 300.0 * dice.normal(),
            completed: (matches - abandoned).round() as u32,
            abandoned: abandoned as u32,
            past_rtt_ms: Some((rtt_ms * (0.15 * dice.normal()).exp()) as u32),
        };
        let history = if dice.uniform() < 0.2 { History::default() } else { veteran };
        Ticket { place, history, ..Ticket::new(player as u128, now as i64, rtt_ms as u32) }
    };
    (0..count).map(arrival).collect()
}

/// The same players, of whom some come in parties of up to `largest`: a quarter of the arrivals
/// are parties. Friends come within three seconds, from one place, and have like ratings.
pub fn with_parties(mut players: Vec<Ticket>, largest: usize, seed: u64) -> Vec<Ticket> {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut next = 0;
    while next + largest <= players.len() {
        let is_party = largest > 1 && dice.uniform() < 0.25;
        let size = if is_party { 2 + usize::from(dice.skewed(largest as u8 - 1)) } else { 1 };
        if is_party {
            let first = players[next];
            for member in &mut players[next..next + size] {
                member.party = Some(Party { code: next as u32, size });
                member.queued_at = first.queued_at + (3_000.0 * dice.uniform()) as i64;
                member.history.rating = first.history.rating + 100.0 * dice.normal();
                member.history.past_rtt_ms = first.history.past_rtt_ms;
                (member.place, member.rtt_ms) = (first.place, first.rtt_ms);
            }
        }
        next += size;
    }
    players.sort_by_key(|ticket| ticket.queued_at);
    players
}
