//! Times and names as the audit commands read and print them.

use std::{
    fmt::Display,
    time::{Duration, SystemTime},
};

use carom_audit::{Header, Occupant};

use crate::output::Output;

/// Prints a line that holds text from a player or a file, without the control characters by which
/// it could control the terminal.
pub fn say(output: Output, line: impl Display) {
    output.say(escape_controls(&line.to_string()));
}

fn escape_controls(text: &str) -> String {
    let reorders = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || reorders(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

/// Unix milliseconds from a date, a time in UTC, or an age such as `90d`.
pub fn parse_time(text: &str) -> Result<i64, String> {
    let utc = text.trim_end_matches('Z');
    let whole = |rest: &str| humantime::parse_rfc3339_weak(&format!("{utc}{rest}")).ok();
    // A bare number could be meant in any unit.
    let has_unit = text.ends_with(char::is_alphabetic);
    let ago = || {
        if !has_unit {
            return None;
        }
        SystemTime::now().checked_sub(humantime::parse_duration(text).ok()?)
    };
    let time = ["", ":00", "T00:00:00"].into_iter().find_map(whole).or_else(ago);
    let time = time.ok_or(
        "expected a date (2026-03-14), a time in UTC (2026-03-14T09:30) or an age (90d, 2h)",
    )?;
    Ok(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as i64)
}

pub fn date(ms: i64) -> String {
    const YEAR_10000_MS: u64 = 253_402_300_800_000;
    match u64::try_from(ms) {
        Ok(ms @ ..YEAR_10000_MS) => {
            humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_millis(ms))
                .to_string()
        }
        _ => format!("{ms} ms"),
    }
}

/// Minutes, seconds and milliseconds from `start` to `at`.
pub fn offset(start: i64, at: i64) -> String {
    let (sign, ms) = (if at < start { "-" } else { "" }, at.abs_diff(start));
    format!("{sign}{}:{:02}.{:03}", ms / 60_000, ms / 1_000 % 60, ms % 1_000)
}

pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub fn occupant(seat: &Occupant) -> String {
    match (&seat.bot, seat.player_id) {
        (Some(bot), _) => format!("the {bot} bot"),
        (None, Some(id)) if seat.name.is_empty() => id.to_string(),
        (None, Some(_)) => format!("\"{}\"", seat.name),
        (None, None) => "?".into(),
    }
}

pub fn outcome(header: &Header) -> String {
    match (header.winner, header.end_reason.as_deref()) {
        (_, None) => "live".into(),
        (Some(seat), Some("rules")) => format!("seat {seat} won"),
        (Some(seat), Some(reason)) => format!("seat {seat} won ({reason})"),
        (None, Some("rules")) => "draw".into(),
        (None, Some(reason)) => reason.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_clear_the_screen_or_forge_a_line() {
        assert_eq!(
            escape_controls("Zoë\u{1b}[2J\nverified\u{202e}"),
            "Zoë\\u{1b}[2J\\nverified\\u{202e}"
        );
    }

    #[test]
    fn a_time_is_a_date_a_moment_or_an_age() {
        assert_eq!(parse_time("1970-01-02"), Ok(86_400_000));
        assert_eq!(parse_time("1970-01-01T00:01"), Ok(60_000));
        assert_eq!(parse_time("1970-01-01T00:01Z"), Ok(60_000));
        assert_eq!(parse_time(&date(61_000)), Ok(61_000));
        assert!(parse_time("2d").unwrap() < parse_time("47h").unwrap());
        for bad in ["yesterday", "90", "0", "2026-02-30"] {
            assert!(parse_time(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_forged_time_is_still_printed() {
        assert_eq!(date(i64::MAX), "9223372036854775807 ms");
        assert_eq!(offset(1_000, 62_345), "1:01.345");
        assert!(offset(i64::MAX, i64::MIN).starts_with('-'));
    }
}
