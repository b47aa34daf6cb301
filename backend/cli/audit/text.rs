//! Times and names as the audit commands read and print them.

use std::{
    fmt::Display,
    time::{Duration, SystemTime},
};

use carom_audit::{Header, Occupant};
use carom_log::payload::Pace;
use carom_protocol::SeatResult;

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

/// A time in UTC to the millisecond, as its day and its time of day.
pub fn day_and_time(ms: i64) -> (String, String) {
    match date(ms).split_once('T') {
        Some((day, time)) => {
            (day.into(), format!("{}.{:03}", time.trim_end_matches('Z'), ms % 1_000))
        }
        None => (String::new(), date(ms)),
    }
}

/// Such as "seat 1" or "seats 0, 2 and 3".
pub fn seats(numbers: &[u32]) -> String {
    let words: Vec<String> = numbers.iter().map(u32::to_string).collect();
    match words.as_slice() {
        [] => "no seat".into(),
        [seat] => format!("seat {seat}"),
        [others @ .., last] => format!("seats {} and {last}", others.join(", ")),
    }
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
    let Some(reason) = header.end_reason.as_deref() else {
        return if header.pace == Pace::Slow { "unfinished" } else { "live" }.into();
    };
    let results: Vec<_> = header.seats.iter().map(|seat| Some(seat.placing?.result())).collect();
    ending(&results, reason)
}

fn ending(results: &[Option<SeatResult>], reason: &str) -> String {
    let winners = (0..).zip(results).filter(|(_, result)| **result == Some(SeatResult::Won));
    let winners: Vec<u32> = winners.map(|(seat, _)| seat).collect();
    let won = match winners.as_slice() {
        [] if reason != "rules" => return reason.into(),
        [] if results.contains(&Some(SeatResult::Drew)) => return "draw".into(),
        [] => return "nobody won".into(),
        winners => format!("{} won", seats(winners)),
    };
    if reason == "rules" { won } else { format!("{won} ({reason})") }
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
    fn an_ending_names_every_seat_that_won() {
        let [won, lost, drew] = [SeatResult::Won, SeatResult::Lost, SeatResult::Drew].map(Some);
        assert_eq!(ending(&[lost, won], "conceded"), "seat 1 won (conceded)");
        assert_eq!(ending(&[won, lost, won, won], "rules"), "seats 0, 2 and 3 won");
        assert_eq!(ending(&[drew, lost, drew], "rules"), "draw");
        assert_eq!(ending(&[lost], "rules"), "nobody won");
        assert_eq!(ending(&[None; 3], "no_show"), "no_show");
    }

    #[test]
    fn a_forged_time_is_still_printed() {
        assert_eq!(date(i64::MAX), "9223372036854775807 ms");
        assert_eq!(day_and_time(-1).1, "-1 ms");
        assert_eq!(day_and_time(86_461_007), ("1970-01-02".into(), "00:01:01.007".into()));
        assert_eq!(offset(1_000, 62_345), "1:01.345");
        assert!(offset(i64::MAX, i64::MIN).starts_with('-'));
    }
}
