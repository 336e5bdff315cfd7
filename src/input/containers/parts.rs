//! UTF-16 and JSON Lines can be cut between any two lines, so every core can unpack a part.

use futures::future::try_join_all;
use itertools::Itertools;

use super::{Container, json};
use crate::input::Source;

/// How far to look for the end of a line.
const LINE_BYTES: u64 = 256 << 10;
const BYTE_ORDER_MARK_BYTES: u64 = 2;

/// Where the next line starts, if that is near. `line_feed` is one code unit long.
async fn next_line(source: &impl Source, offset: u64, line_feed: &[u8]) -> Option<u64> {
    let offset = offset.next_multiple_of(line_feed.len() as u64).min(source.size());
    let bytes = source.read(offset..source.size().min(offset + LINE_BYTES)).await.ok()?;
    let units = bytes.chunks(line_feed.len()).position(|unit| unit == line_feed)? + 1;
    Some(offset + (units * line_feed.len()) as u64)
}

/// The contents of a file that begins with `start`. `None` leaves it to be unpacked whole, which also finds the words
/// for whatever is wrong with it.
pub async fn in_parts<S: Source>(source: &S, container: Container, start: &[u8]) -> Option<S> {
    let (container, line_feed): (Container, &[u8]) = match container {
        Container::Utf16 => (container, if start[0] == 0xff { b"\n\0" } else { b"\0\n" }),
        Container::Json if json::may_be_lines(start) => (Container::JsonLines, b"\n"),
        _ => return None,
    };
    let size = source.size();
    let next = |&from: &u64| Some(from + source.piece_bytes(size - from)).filter(|&cut| cut < size);
    let cuts = std::iter::successors(next(&0), next).map(|cut| next_line(source, cut, line_feed));
    let cuts = futures::future::join_all(cuts).await.into_iter().flatten().filter(|&cut| cut < size).dedup();
    let part = |(from, to): (u64, u64)| {
        let mark = if container == Container::Utf16 && from > 0 { BYTE_ORDER_MARK_BYTES } else { 0 };
        source.with_stretches(&[(source, 0..mark), (source, from..to)]).ok()
    };
    let parts: Vec<S> = [0].into_iter().chain(cuts).chain([size]).tuple_windows().map(part).collect::<Option<_>>()?;
    if parts.len() < 2 {
        return None;
    }
    let texts = source.unpack(container, &parts).await.ok()?;
    let header_bytes = if container == Container::JsonLines { shared_header(&texts).await? } else { 0 };
    let bodies =
        texts.iter().enumerate().map(|(place, text)| (text, if place == 0 { 0 } else { header_bytes }..text.size()));
    source.with_stretches(&bodies.collect_vec()).ok()
}

/// The length of the header line, if every part found the same keys in the same order.
async fn shared_header(texts: &[impl Source]) -> Option<u64> {
    let length = next_line(&texts[0], 0, b"\n").await?;
    let headers = try_join_all(texts.iter().map(|text| text.read(0..length.min(text.size())))).await.ok()?;
    // With an odd number of quotes, the line feed is inside a key.
    let is_whole = headers[0].iter().filter(|&&byte| byte == b'"').count().is_multiple_of(2);
    (is_whole && headers.iter().all_equal()).then_some(length)
}
