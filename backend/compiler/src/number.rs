//! Reads a written number into thousandths, exactly and with no float.

use carom_rules::limits::MAX_NUMBER;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NumberError {
    #[error("this is not a number")]
    NotANumber,
    #[error("a number may have three decimal places at most")]
    TooFine,
    #[error("a number must be from -{MAX_NUMBER} to {MAX_NUMBER}")]
    TooLarge,
}

/// Reads a number that may have a sign, a decimal point and an exponent, as in `-1.25` or `2e3`.
pub(crate) fn thousandths(text: &str) -> Result<i64, NumberError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i16 = exponent.parse().map_err(|_| NumberError::NotANumber)?;
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(NumberError::NotANumber);
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    let zeros = 3 + i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let zeros = u32::try_from(zeros).map_err(|_| NumberError::TooFine)?;
    let size = (significant.parse::<i64>().ok())
        .and_then(|size| size.checked_mul(10_i64.checked_pow(zeros)?))
        .filter(|&size| size <= i64::from(MAX_NUMBER) * 1_000)
        .ok_or(NumberError::TooLarge)?;
    Ok(if mantissa.starts_with('-') { -size } else { size })
}

/// Formats thousandths as a designer would write them.
pub(crate) fn written(thousandths: impl Into<i64>) -> String {
    let thousandths = thousandths.into();
    let sign = if thousandths < 0 { "-" } else { "" };
    let text = format!("{sign}{}.{:03}", thousandths.abs() / 1_000, thousandths.abs() % 1_000);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::{NumberError::*, *};

    #[test]
    fn decimals_are_read_exactly() {
        let cases = [
            ("0.1", Ok(100)),
            ("-1.005", Ok(-1_005)),
            ("+2.50000", Ok(2_500)),
            ("120", Ok(120_000)),
            ("15e-1", Ok(1_500)),
            ("1E3", Ok(1_000_000)),
            ("-0.0", Ok(0)),
            ("1000000000", Ok(1_000_000_000_000)),
            ("1000000000.001", Err(TooLarge)),
            ("1e400", Err(TooLarge)),
            ("0.0005", Err(TooFine)),
            ("inf", Err(NotANumber)),
            ("1.2.3", Err(NotANumber)),
            ("", Err(NotANumber)),
        ];
        for (text, expected) in cases {
            assert_eq!(thousandths(text), expected, "{text}");
        }
    }
}
