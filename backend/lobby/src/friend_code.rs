//! The short code that one player reads out to another.

use carom_system::random;

use crate::limits::CODE_CHARS;

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub(crate) fn draw() -> String {
    let letter = |byte: u8| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]);
    String::from_iter(random::bytes::<CODE_CHARS>().map(letter))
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
    let is_code = code.len() == CODE_CHARS && code.iter().all(|byte| ALPHABET.contains(byte));
    is_code.then(|| code.into_iter().map(char::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_case_spaces_and_lookalike_letters() {
        assert_eq!(read(" k7o-Il9 ").as_deref(), Some("K70119"));
        for typed in ["", "K7011", "K701199", "K7011\0", "K701é"] {
            assert_eq!(read(typed), None, "{typed:?}");
        }
    }
}
