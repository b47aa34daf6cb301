//! A length of time, in words.

/// Milliseconds below a minute, as in "15518 ms". From there on it is to the second, as in
/// "2 days 3 h 5 s".
pub fn span(ms: u64) -> String {
    if ms < 60_000 {
        return format!("{ms} ms");
    }
    let s = ms / 1_000;
    let days = s / 86_400;
    let parts = [
        (days, if days == 1 { "day" } else { "days" }),
        (s / 3_600 % 24, "h"),
        (s / 60 % 60, "min"),
        (s % 60, "s"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    parts.map(|(number, unit)| format!("{number} {unit}")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_span_is_in_days_hours_minutes_and_seconds() {
        assert_eq!(
            [59_999, 60_000, 86_400_000, 183_605_999].map(span),
            ["59999 ms", "1 min", "1 day", "2 days 3 h 5 s"]
        );
    }
}
