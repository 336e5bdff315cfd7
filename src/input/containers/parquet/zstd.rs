//! The `parquet` crate's zstd decoder is C, which would need clang to build for the browser. This one is Rust.

use std::io::Read;

use bytes::Bytes;
use parquet::{
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result as ParquetResult},
    file::serialized_reader::SerializedPageReader,
};

use crate::input::containers::AnyError;

const LARGEST_PAGE_BYTES: u64 = 1 << 29;

/// Pages that the `parquet` crate was told are not compressed.
pub struct ZstdPages(pub SerializedPageReader<Bytes>);

fn inflate(buffer: &mut Bytes, plain_prefix: usize) -> Result<(), AnyError> {
    let (prefix, packed) = buffer.split_at_checked(plain_prefix).ok_or("a page is cut short")?;
    let mut page = prefix.to_vec();
    if !packed.is_empty() {
        ruzstd::decoding::StreamingDecoder::new(packed)?.take(LARGEST_PAGE_BYTES).read_to_end(&mut page)?;
    }
    *buffer = page.into();
    Ok(())
}

impl Iterator for ZstdPages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for ZstdPages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let mut page = self.0.get_next_page()?;
        let inflated = match &mut page {
            Some(Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) => inflate(buf, 0),
            Some(Page::DataPageV2 { buf, is_compressed: true, def_levels_byte_len, rep_levels_byte_len, .. }) => {
                inflate(buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
            }
            _ => Ok(()),
        };
        inflated.map(|()| page).map_err(|error| ParquetError::General(error.to_string()))
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0.skip_next_page()
    }
}
