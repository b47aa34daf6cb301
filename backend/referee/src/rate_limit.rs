//! A rate limit in match time.

use carom_protocol::RefusalCode;

use crate::refusal::Refusal;

/// Lets `PER_SECOND` things through each second, and saves up two seconds' worth for a burst.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RateLimiter<const PER_SECOND: u32> {
    /// When all that was let through so far would have passed at the steady rate.
    busy_until: i64,
}

impl<const PER_SECOND: u32> RateLimiter<PER_SECOND> {
    /// Counts one more of `things`, or refuses it. A refused one is not counted.
    pub fn check(&mut self, things: &str, now: i64) -> Result<(), Refusal> {
        let busy_until = self.busy_until.max(now) + 1_000 / i64::from(PER_SECOND);
        if busy_until > now + 2_000 {
            let message = format!("The limit is {PER_SECOND} {things} a second.");
            return Err(Refusal::new(RefusalCode::RateLimited, PER_SECOND, message));
        }
        self.busy_until = busy_until;
        Ok(())
    }

    /// Counts something that was let through as `count` more, because of what it proved to cost.
    pub fn add(&mut self, count: usize) {
        self.busy_until += count as i64 * 1_000 / i64::from(PER_SECOND);
    }
}
