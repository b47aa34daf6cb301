//! The short code that one player reads out to another.

use carom_log::payload::Pace;
use carom_system::random;

use crate::limits::{CODE_CHARS, SLOW_CODE_CHARS};

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub(crate) fn draw(pace: Pace) -> String {
    let length = if pace == Pace::Slow { SLOW_CODE_CHARS } else { CODE_CHARS };
    let letter = |&byte: &u8| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]);
    random::bytes::<SLOW_CODE_CHARS>()[..length].iter().map(letter).collect()
}

/// The code that was meant, whatever the letter case, spaces, dashes and lookalike letters.
pub(crate) fn read(typed: &str) -> Option<String> {
    let letters = typed.bytes().filter(|byte| !b" -".contains(byte));
    let code: Vec<u8> = letters
        .map(|byte| match byte.to_ascii_uppercase() {
            b'O' => b'0',
            b'I' | b'L' => b'1',
            other => other,
        })
        .collect();
    let is_code = [CODE_CHARS, SLOW_CODE_CHARS].contains(&code.len())
        && code.iter().all(|byte| ALPHABET.contains(byte));
    is_code.then(|| code.into_iter().map(char::from).collect())
}

/// The pace for which a code was drawn.
pub(crate) fn pace_of(code: &str) -> Pace {
    if code.len() == SLOW_CODE_CHARS { Pace::Slow } else { Pace::Live }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_case_spaces_and_lookalike_letters() {
        assert_eq!(read(" k7o-Il9 ").as_deref(), Some("K70119"));
        assert_eq!(read("k7oi l9zz").as_deref(), Some("K70119ZZ"));
        for typed in ["", "K7011", "K701199", "K70119999", "K7011\0", "K701é"] {
            assert_eq!(read(typed), None, "{typed:?}");
        }
    }
}
