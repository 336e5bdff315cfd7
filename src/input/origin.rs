//! Where each row came from, so that it can be named in a message and read again.

use std::ops::Range;

use encoding_rs::Encoding;

use super::{
    scan::{Anchor, Records},
    text,
};

/// How the owner of a file would count its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Lines,
    SheetRows,
    /// From 1, with no header.
    Records,
}

impl Numbering {
    pub fn noun(self) -> &'static str {
        ["line", "row", "record"][self as usize]
    }

    /// The number of the row that follows so many line breaks of the unpacked text.
    pub fn number(self, line_breaks: u64) -> u64 {
        line_breaks + u64::from(self != Self::Records)
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub numbering: Numbering,
    pub headers: Vec<String>,
    pub row_count: usize,
    pub(super) anchors: Vec<Anchor>,
    pub(super) file_bytes: u64,
    pub(super) delimiter: u8,
    pub(super) header_line: Vec<u8>,
    pub(super) encoding: &'static Encoding,
}

impl Origin {
    fn anchor_index(&self, row: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.row <= row) - 1
    }

    pub fn number_of(&self, row: usize) -> u64 {
        let anchor = self.anchors[self.anchor_index(row)];
        self.numbering.number(anchor.line + (row - anchor.row) as u64)
    }

    /// The block of rows that holds this one, and its bytes.
    pub fn block_of(&self, row: usize) -> (Range<usize>, Range<u64>) {
        let index = self.anchor_index(row);
        let (start, next) = (self.anchors[index], self.anchors.get(index + 1));
        (
            start.row..next.map_or(self.row_count, |next| next.row),
            start.offset..next.map_or(self.file_bytes, |next| next.offset),
        )
    }

    /// The cells of some of a block's rows, given by their ascending places in the block.
    pub fn cells(&self, block: &[u8], places: impl IntoIterator<Item = usize>) -> Vec<Vec<String>> {
        let mut records = Records::new(block, true, self.delimiter, &self.header_line);
        let mut passed = 0;
        let row = |place: usize| {
            let record = records.nth(place - std::mem::replace(&mut passed, place + 1)).unwrap_or_default();
            let mut cells: Vec<String> = record.cells.iter().map(|cell| text::decode(self.encoding, cell)).collect();
            cells.resize(self.headers.len(), String::new());
            cells
        };
        places.into_iter().map(row).collect()
    }
}
