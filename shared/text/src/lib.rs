//! The one place where users' bytes become text.
//!
//! A byte order mark always decides the encoding, and is left out of the text. Bytes that the encoding has no
//! character for become U+FFFD.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Most list headers that Kerfline knows are Western European. The detector takes that hint as a country's domain.
const LIKELY_ORIGIN: &[u8] = b"fr";

#[derive(Debug)]
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Whether any bytes became U+FFFD.
    pub has_bad_bytes: bool,
}

/// For formats that have no set encoding, such as CSV.
pub fn decode_any(bytes: &[u8]) -> Decoded<'_> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(Some(LIKELY_ORIGIN), Utf8Detection::Allow);

    decode(bytes, encoding)
}

/// For formats that are UTF-8 unless they are marked otherwise, such as SVG.
pub fn decode_utf8(bytes: &[u8]) -> Decoded<'_> {
    decode(bytes, UTF_8)
}

fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Decoded<'a> {
    let (text, _, has_bad_bytes) = encoding.decode(bytes);
    Decoded {
        text,
        has_bad_bytes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_decides_the_encoding() {
        for bytes in [
            &b"\xEF\xBB\xBF\xC3\xA9"[..],
            b"\xFF\xFE\xE9\0",
            b"\xFE\xFF\0\xE9",
        ] {
            assert_eq!(decode_any(bytes).text, "é");
            assert_eq!(decode_utf8(bytes).text, "é");
        }
    }

    #[test]
    fn windows_text_is_read_only_where_any_encoding_is_allowed() {
        let bytes = b"L\xE4nge;Breite;St\xFCck";

        assert_eq!(decode_any(bytes).text, "Länge;Breite;Stück");
        assert!(!decode_any(bytes).has_bad_bytes);
        assert!(decode_utf8(bytes).has_bad_bytes);
    }
}
