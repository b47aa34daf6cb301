//! How long a job that has failed waits for its next try.

use std::time::{Duration, UNIX_EPOCH};

use carom_system::random;

use crate::limits::{JOB_FIRST_RETRY, JOB_LONGEST_RETRY, LONGEST_RETRY_AFTER};

/// The wait after a job's failure number `attempt`, counted from 1.
pub(crate) fn backoff(attempt: i32) -> Duration {
    doubled(attempt.unsigned_abs(), random::bytes::<1>()[0])
}

/// `jitter` takes up to a quarter off the wait, so that a backlog does not come back all at once.
fn doubled(attempt: u32, jitter: u8) -> Duration {
    let doubled = JOB_FIRST_RETRY.saturating_mul(2_u32.saturating_pow(attempt.saturating_sub(1)));
    doubled.min(JOB_LONGEST_RETRY) * (1_024 - u32::from(jitter)) / 1_024
}

/// The wait that a `Retry-After` header asks for, in seconds or as a date. It is zero if the header
/// is neither.
pub(crate) fn retry_after(header: &str, now_ms: i64) -> Duration {
    let wait = if !header.is_empty() && header.bytes().all(|byte| byte.is_ascii_digit()) {
        Duration::from_secs(header.parse().unwrap_or(u64::MAX))
    } else {
        let now = UNIX_EPOCH + Duration::from_millis(now_ms.unsigned_abs());
        let date = httpdate::parse_http_date(header).unwrap_or(now);
        date.duration_since(now).unwrap_or_default()
    };
    wait.min(LONGEST_RETRY_AFTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_double_from_a_second_to_an_hour() {
        let waits = [1, 2, 3, 12, 13, u32::MAX].map(|attempt| doubled(attempt, 0).as_secs());
        assert_eq!(waits, [1, 2, 4, 2_048, 3_600, 3_600]);
        assert_eq!(doubled(13, u8::MAX).as_secs(), 2_703);
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_and_a_day_at_most() {
        for (header, seconds) in [
            ("120", 120),
            ("Fri, 02 Jan 1970 00:05:00 GMT", 300),
            ("Thu, 01 Jan 1970 00:05:00 GMT", 0),
            ("99999999999999999999999", 86_400),
            ("Fri, 31 Dec 9999 00:00:00 GMT", 86_400),
            ("-5", 0),
            ("soon", 0),
            ("", 0),
        ] {
            assert_eq!(retry_after(header, 86_400_000).as_secs(), seconds, "{header:?}");
        }
    }
}
