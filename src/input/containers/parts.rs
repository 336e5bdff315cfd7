//! UTF-16 can be cut between lines, and JSON between records, so every core can unpack a part.

use std::ops::Range;

use futures::future::{join_all, try_join_all};
use itertools::Itertools;

use super::{Container, json};
use crate::input::{Source, scan::Effort};

/// How far to look for a place to cut.
const LOOK_BYTES: u64 = 256 << 10;

/// Finds the first gap, which belongs to neither part.
type FindGap = fn(&[u8]) -> Option<Range<usize>>;

/// How to cut a file so that each part is a file of the same kind.
struct Cutting<'a> {
    container: Container,
    find_gap: FindGap,
    /// What a part needs after a gap, and before one.
    brackets: (&'a [u8], &'a [u8]),
}

fn after_line_feed<const N: usize>(bytes: &[u8], line_feed: [u8; N]) -> Option<Range<usize>> {
    let end = (bytes.as_chunks().0.iter().position(|&unit| unit == line_feed)? + 1) * N;
    Some(end..end)
}

/// A comma between two objects. If they are not records after all, the part before it is not JSON.
fn comma_between_objects(bytes: &[u8]) -> Option<Range<usize>> {
    let is_between = |&at: &usize| {
        bytes[..at].trim_ascii_end().ends_with(b"}") && bytes[at + 1..].trim_ascii_start().starts_with(b"{")
    };
    memchr::memchr_iter(b',', bytes).find(is_between).map(|at| at..at + 1)
}

impl<'a> Cutting<'a> {
    fn of(container: Container, start: &'a [u8]) -> Option<Self> {
        let (container, find_gap, brackets): (_, FindGap, (&[u8], &[u8])) = match (container, start) {
            (Container::Utf16, [0xff, ..]) => (container, |bytes| after_line_feed(bytes, *b"\n\0"), (&start[..2], b"")),
            (Container::Utf16, _) => (container, |bytes| after_line_feed(bytes, *b"\0\n"), (&start[..2], b"")),
            (Container::Json, [b'[', ..]) => (Container::JsonPart, comma_between_objects, (b"[", b"]")),
            (Container::Json, _) if json::may_be_lines(start) => {
                (Container::JsonPart, |bytes| after_line_feed(bytes, *b"\n"), (b"", b""))
            }
            _ => return None,
        };
        Some(Self { container, find_gap, brackets })
    }

    async fn gap_from(&self, source: &impl Source, offset: u64) -> Option<Range<u64>> {
        // A code unit of UTF-16 starts at an even offset.
        let offset = offset & !1;
        let gap = (self.find_gap)(&source.read(offset..source.size().min(offset + LOOK_BYTES)).await.ok()?)?;
        Some(offset + gap.start as u64..offset + gap.end as u64).filter(|gap| gap.end < source.size())
    }

    async fn parts<S: Source>(&self, source: &S) -> Option<Vec<S>> {
        let size = source.size();
        let next =
            |&from: &u64| Some(from + source.piece_bytes(size - from, Effort::Heavy)).filter(|&offset| offset < size);
        let gaps = join_all(std::iter::successors(next(&0), next).map(|offset| self.gap_from(source, offset))).await;
        let gaps = std::iter::once(0..0).chain(gaps.into_iter().flatten().dedup()).chain(std::iter::once(size..size));
        let [opening, closing] = [self.brackets.0, self.brackets.1].map(|bracket| source.with_bytes(bracket.to_vec()));
        let part = |(before, after): (Range<u64>, Range<u64>)| {
            let opening = (&opening, 0..if before.end > 0 { opening.size() } else { 0 });
            let closing = (&closing, 0..if after.start < size { closing.size() } else { 0 });
            source.with_stretches(&[opening, (source, before.end..after.start), closing]).ok()
        };
        let gaps = gaps.collect_vec();
        (gaps.len() > 2).then(|| gaps.into_iter().tuple_windows().map(part).collect())?
    }
}

/// The contents of a file that begins with `start`. `None` leaves it to be unpacked whole, which also finds the words
/// for whatever is wrong with it.
pub async fn in_parts<S: Source>(source: &S, container: Container, start: &[u8]) -> Option<S> {
    let cutting = Cutting::of(container, start)?;
    let texts = source.unpack(cutting.container, &cutting.parts(source).await?).await.ok()?;
    let header_bytes = if container == Container::Json { shared_header(&texts).await? } else { 0 };
    let bodies =
        texts.iter().enumerate().map(|(place, text)| (text, if place == 0 { 0 } else { header_bytes }..text.size()));
    source.with_stretches(&bodies.collect_vec()).ok()
}

/// The length of the header line, if every part found the same keys in the same order.
async fn shared_header(texts: &[impl Source]) -> Option<u64> {
    let start = texts[0].read(0..texts[0].size().min(LOOK_BYTES)).await.ok()?;
    let length = after_line_feed(&start, *b"\n")?.end as u64;
    let headers = try_join_all(texts.iter().map(|text| text.read(0..length.min(text.size())))).await.ok()?;
    // With an odd number of quotes, the line feed is inside a key.
    let is_whole = headers[0].iter().filter(|&&byte| byte == b'"').count().is_multiple_of(2);
    (is_whole && headers.iter().all_equal()).then_some(length)
}
