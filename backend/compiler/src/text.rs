//! The text of a file, in whichever Unicode encoding an editor or a spreadsheet saved it.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A file that is neither UTF-8 nor UTF-16.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not UTF-8 or UTF-16; save the file as UTF-8")]
pub struct NotUnicode {
    /// The text before the first byte that is at fault.
    pub readable: String,
}

/// Decodes UTF-8 or UTF-16 of either byte order, drops any byte-order mark, and ends each line with
/// `\n` alone. Older code pages are refused, since the bytes do not say which one they are in.
pub fn decode(bytes: &[u8]) -> Result<String, NotUnicode> {
    let encoding = encoding_of(bytes);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let mut is_valid = result == DecoderResult::InputEmpty;
    // UTF-32 would pass for UTF-16 with a NUL after each letter.
    if encoding != UTF_8
        && let Some(nul) = text.find('\0')
    {
        text.truncate(nul);
        is_valid = false;
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if is_valid { Ok(text) } else { Err(NotUnicode { readable: text }) }
}

/// The text with each accent joined to its letter, because macOS may type an accent as a character
/// of its own. Nearly every text is so already, which is much quicker to see than to bring about.
pub(crate) fn composed(text: String) -> String {
    let is_composed = text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes;
    if is_composed { text } else { text.nfc().collect() }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // Text has no NUL, so a zero among the first two bytes is half of a UTF-16 code unit.
    match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Encodes a new text for a file as its `old` bytes were, so that the program that saved it can
/// still open it. It always gets a byte-order mark, without which Excel guesses a code page.
pub(crate) fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let ending = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    let text = format!("\u{feff}{}", text.replace('\n', ending));
    if encoding_of(old) == UTF_8 {
        return text.into_bytes();
    }
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A syntax error's message, with its likely cause if the text at fault came from a word processor.
pub(crate) fn with_look_alike(message: &str, at_fault: &str) -> String {
    let cause = at_fault.chars().find_map(|letter| match letter {
        '\u{a0}' | '\u{202f}' => Some("a no-break space; type a plain one"),
        '“' | '”' | '„' | '‘' | '’' => Some("a curly quote; type `\"`"),
        '–' | '—' | '−' => Some("a dash; type `-`"),
        _ => None,
    });
    cause.map_or_else(|| message.to_owned(), |cause| format!("{message} (there is {cause})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "title = \"Épée ⚔️🐺\"\ncost = 1\n";

    fn units(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_unicode_encoding_and_line_ending_gives_the_same_text() {
        for mark in ["", "\u{feff}"] {
            for ending in ["\n", "\r\n", "\r"] {
                let text = format!("{mark}{}", TEXT.replace('\n', ending));
                let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|order| units(&text, order));
                for bytes in wide.iter().chain([&text.into_bytes()]) {
                    assert_eq!(decode(bytes).as_deref(), Ok(TEXT), "{bytes:x?}");
                }
            }
        }
    }

    #[test]
    fn a_code_page_a_cut_file_and_utf_32_are_refused_at_the_first_bad_byte() {
        let readable = |bytes: &[u8]| decode(bytes).unwrap_err().readable;
        assert_eq!(readable(b"a\r\nb\xe9e"), "a\nb");
        assert_eq!(readable(b"\xff\xfea\0b"), "a");
        assert_eq!(readable(b"\xff\xfe\0\0a\0\0\0"), "");
    }

    #[test]
    fn half_of_a_surrogate_pair_is_refused() {
        for bytes in [&b"a\0\x3d\xd8b\0"[..], b"a\0\x3a\xdcb\0", b"a\0\x3d\xd8"] {
            assert_eq!(decode(bytes), Err(NotUnicode { readable: "a".into() }), "{bytes:x?}");
        }
    }
}
