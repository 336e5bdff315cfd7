//! A column's pages, unpacked, and changed on their way to the `parquet` crate's readers.

use bytes::Bytes;
use parquet::{
    basic::Compression,
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result as ParquetResult},
    file::{metadata::ColumnChunkMetaData, serialized_reader::SerializedPageReader},
};

use crate::input::{Refusal, containers::AnyError};

const LARGEST_PAGE_BYTES: usize = 1 << 29;

/// One column of one row group.
pub struct Chunk<'a> {
    /// They start where the column does.
    pub bytes: Bytes,
    pub metadata: &'a ColumnChunkMetaData,
    pub rows: usize,
}

impl Chunk<'_> {
    pub fn pages(&self) -> Result<Box<dyn PageReader>, AnyError> {
        match self.metadata.compression() {
            Compression::BROTLI(_) | Compression::LZO => Err(Refusal::new(
                "This Parquet file is compressed with Brotli or LZO. Save it with snappy, zstd, gzip or LZ4.",
            ))?,
            // The `parquet` crate's zstd decoder is C, which would need clang to build for the browser.
            Compression::ZSTD(_) => Ok(changed(self.packed_pages()?, unpack_zstd)),
            compression => self.pages_as(compression),
        }
    }

    /// Going through them costs next to nothing.
    pub fn packed_pages(&self) -> Result<Box<dyn PageReader>, AnyError> {
        self.pages_as(Compression::UNCOMPRESSED)
    }

    fn pages_as(&self, compression: Compression) -> Result<Box<dyn PageReader>, AnyError> {
        let moved = (self.metadata.clone().into_builder())
            .set_dictionary_page_offset(self.metadata.dictionary_page_offset().and(Some(0)))
            .set_data_page_offset(0)
            .set_compression(compression);
        Ok(Box::new(SerializedPageReader::new(self.bytes.clone().into(), &moved.build()?, self.rows, None)?))
    }
}

fn unpack_zstd(page: &mut Page) -> Result<(), AnyError> {
    let (buffer, plain_prefix) = match page {
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        Page::DataPageV2 { buf, is_compressed: true, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
        }
        Page::DataPageV2 { .. } => return Ok(()),
    };
    let (prefix, packed) = buffer.split_at_checked(plain_prefix).ok_or("a page is cut short")?;
    let mut unpacked = prefix.to_vec();
    if !packed.is_empty() {
        zrip::decompress_frame_into(packed, &mut unpacked, LARGEST_PAGE_BYTES)?;
    }
    *buffer = unpacked.into();
    Ok(())
}

type Change = fn(&mut Page) -> Result<(), AnyError>;

pub fn changed(pages: Box<dyn PageReader>, change: Change) -> Box<dyn PageReader> {
    Box::new(Changed { pages, change })
}

struct Changed {
    pages: Box<dyn PageReader>,
    change: Change,
}

impl Iterator for Changed {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for Changed {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let mut page = self.pages.get_next_page()?;
        page.iter_mut().try_for_each(self.change).map_err(|error| ParquetError::General(error.to_string()))?;
        Ok(page)
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.pages.skip_next_page()
    }
}
