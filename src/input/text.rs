//! Bytes to text. Delimiters and digits are ASCII, so only headers and labels are ever decoded.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The encoding of these pieces of one file.
pub fn encoding_of<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for piece in pieces.into_iter().filter(|piece| !piece.is_ascii()).take(2_000) {
        detector.feed(piece, false);
        detector.feed(b"\n", false);
    }
    detector.guess(None, Utf8Detection::Allow)
}

/// The text of a cell, without the spaces around it.
pub fn decode(encoding: &'static Encoding, cell: &[u8]) -> String {
    let (text, _) = encoding.decode_without_bom_handling(cell);
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}')).to_owned()
}
