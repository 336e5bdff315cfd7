//! UTF-16 can be cut between lines, and JSON between records, so every core can unpack a part.

use std::ops::Range;

use futures::future::{join_all, try_join_all};
use itertools::Itertools;

use super::{Container, json};
use crate::input::{Source, scan::Effort};

/// How far to look for a place to cut.
const LOOK_BYTES: u64 = 256 << 10;
/// Every part begins with about so much of the file's own opening. That settles what comes first: the byte order, the
/// kind of record, and the columns with their order.
const OPENING_BYTES: u64 = 32 << 10;

/// Finds the first gap, which belongs to neither part.
type FindGap = fn(&[u8]) -> Option<Range<usize>>;

/// How to cut a file so that each part is a file of the same kind.
struct Cutting {
    container: Container,
    find_gap: FindGap,
    /// What a part needs before a gap.
    closing: &'static [u8],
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

impl Cutting {
    fn of(container: Container, start: &[u8]) -> Option<Self> {
        let (container, find_gap, closing): (_, FindGap, &[u8]) = match (container, start) {
            (Container::Utf16, [0xff, ..]) => (container, |bytes| after_line_feed(bytes, *b"\n\0"), b""),
            (Container::Utf16, _) => (container, |bytes| after_line_feed(bytes, *b"\0\n"), b""),
            (Container::Json, [b'[', ..]) => (Container::JsonPart, comma_between_objects, b"]"),
            (Container::Json, _) if json::may_be_lines(start) => {
                (Container::JsonPart, |bytes| after_line_feed(bytes, *b"\n"), b"")
            }
            _ => return None,
        };
        Some(Self { container, find_gap, closing })
    }

    async fn gap_from(&self, source: &impl Source, offset: u64) -> Option<Range<u64>> {
        // A code unit of UTF-16 starts at an even offset.
        let offset = offset & !1;
        let gap = (self.find_gap)(&source.read(offset..source.size().min(offset + LOOK_BYTES)).await.ok()?)?;
        Some(offset + gap.start as u64..offset + gap.end as u64).filter(|gap| gap.end < source.size())
    }

    /// The opening alone, and then the opening with each later stretch.
    async fn parts<S: Source>(&self, source: &S) -> Option<Vec<S>> {
        let size = source.size();
        let next =
            |&from: &u64| Some(from + source.piece_bytes(size - from, Effort::Heavy)).filter(|&offset| offset < size);
        let first_cut = next(&0)?;
        let offsets =
            [OPENING_BYTES.min(first_cut / 2)].into_iter().chain(std::iter::successors(Some(first_cut), next));
        let gaps = join_all(offsets.map(|offset| self.gap_from(source, offset))).await;
        let opening = gaps[0].clone()?;
        let closing = source.with_bytes(self.closing.to_vec());
        let part = |opening_end: u64, stretch: Range<u64>| {
            let closing = (&closing, 0..if stretch.end < size { closing.size() } else { 0 });
            source.with_stretches(&[(source, 0..opening_end), (source, stretch), closing]).ok()
        };
        let gaps = gaps.into_iter().flatten().dedup().chain(std::iter::once(size..size));
        let later = gaps.tuple_windows().map(|(before, after)| part(opening.end, before.end..after.start));
        [part(opening.start, 0..0)].into_iter().chain(later).collect()
    }
}

/// The contents of a file that begins with `start`. `None` leaves it to be unpacked whole, which also finds the words
/// for whatever is wrong with it.
pub async fn in_parts<S: Source>(source: &S, container: Container, start: &[u8]) -> Option<S> {
    let cutting = Cutting::of(container, start)?;
    let texts = source.unpack(cutting.container, &cutting.parts(source).await?).await.ok()?;
    let opening_bytes = Some(texts[0].size()).filter(|&bytes| bytes > 0)?;
    let openings = try_join_all(texts.iter().map(|text| text.read(0..opening_bytes.min(text.size())))).await.ok()?;
    let bodies =
        texts.iter().enumerate().map(|(place, text)| (text, if place == 0 { 0 } else { opening_bytes }..text.size()));
    // They differ if a part found a key that the opening lacks.
    openings.iter().all_equal().then(|| source.with_stretches(&bodies.collect_vec()).ok())?
}
