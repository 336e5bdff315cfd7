//! Parquet, a batch of rows at a time. A struct's fields become columns of their own, and a list stays in one cell.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use bytes::Bytes;
use parquet::{
    basic::Compression,
    column::{
        page::{Page, PageMetadata, PageReader},
        reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    },
    data_type::DataType,
    errors::{ParquetError, Result as ParquetResult},
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaDataReader},
        serialized_reader::SerializedPageReader,
    },
    schema::types::ColumnDescriptor,
};

use super::{AnyError, csv_writer};
use crate::input::limits;

const BATCH_CELLS: usize = 1 << 17;
const LARGEST_PAGE_BYTES: u64 = 1 << 29;

/// Pages that are still compressed with zstd. The `parquet` crate's own decoder is C, which would need clang to
/// build for the browser; this hands the pages to one in Rust.
struct ZstdPages(SerializedPageReader<Bytes>);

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

fn open_column(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData, rows: usize) -> Result<ColumnReader, AnyError> {
    let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
    if start < 0 || chunk.compressed_size() < 0 {
        return Err("a column lies outside the file".into());
    }
    let pages: Box<dyn PageReader> = if matches!(chunk.compression(), Compression::ZSTD(_)) {
        let raw = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Box::new(ZstdPages(SerializedPageReader::new(file.clone(), &raw, rows, None)?))
    } else {
        Box::new(SerializedPageReader::new(file.clone(), chunk, rows, None)?)
    };
    Ok(get_column_reader(chunk.column_descr_ptr(), pages))
}

/// One column's cells for a batch of rows, end to end.
#[derive(Default)]
struct Cells {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Cells {
    fn get(&self, row: usize) -> &[u8] {
        let start = |row: usize| self.starts.get(row).copied().unwrap_or(self.text.len());
        &self.text[start(row)..start(row + 1)]
    }

    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        column: &ColumnDescriptor,
        rows: usize,
        write: impl Fn(&T::T, &mut Vec<u8>),
    ) -> Result<(), AnyError> {
        let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        let (rows_read, _, levels) =
            reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
        if rows_read < rows {
            return Err("a column has too few rows".into());
        }
        self.text.clear();
        self.starts.clear();
        let mut values = values.iter();
        for level in 0..levels {
            match repetitions.get(level) {
                None | Some(0) => self.starts.push(self.text.len()),
                Some(_) => self.text.push(b' '),
            }
            if definitions.get(level).is_none_or(|&depth| depth == column.max_def_level()) {
                values.next().into_iter().for_each(|value| write(value, &mut self.text));
            }
        }
        Ok(())
    }

    fn fill(&mut self, reader: &mut ColumnReader, column: &ColumnDescriptor, rows: usize) -> Result<(), AnyError> {
        let scale = column.type_scale();
        let integer = |value: i128, text: &mut Vec<u8>| {
            _ = if scale > 0 { write!(text, "{value}e-{scale}") } else { write!(text, "{value}") }
        };
        // Single precision is widened first, as scikit-learn and yardstick do.
        let float = |value: f64, text: &mut Vec<u8>| text.extend(zmij::Buffer::new().format(value).as_bytes());
        let big_endian = |bytes: &[u8]| {
            bytes.iter().fold(-i128::from(bytes.first() >= Some(&128)), |sum, &byte| sum << 8 | i128::from(byte))
        };
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.read(reader, column, rows, |value, text| _ = write!(text, "{value}"))
            }
            ColumnReader::Int32ColumnReader(reader) => {
                self.read(reader, column, rows, |&value, text| integer(value.into(), text))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                self.read(reader, column, rows, |&value, text| integer(value.into(), text))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                self.read(reader, column, rows, |value, text| integer(value.to_nanos().into(), text))
            }
            ColumnReader::FloatColumnReader(reader) => {
                self.read(reader, column, rows, |&value, text| float(value.into(), text))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.read(reader, column, rows, |&value, text| float(value, text))
            }
            // An image or other binary cell is of no use here, and would not pass for text.
            ColumnReader::ByteArrayColumnReader(reader) => self.read(reader, column, rows, |value, text| {
                text.extend(value.as_utf8().unwrap_or_default().as_bytes());
            }),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.read(reader, column, rows, |value, text| integer(big_endian(value.data()), text))
            }
        }
    }
}

pub fn to_csv(mut parquet: impl Read, text: impl Write) -> Result<(), AnyError> {
    let mut bytes = Vec::new();
    parquet.read_to_end(&mut bytes)?;
    let file = Arc::new(Bytes::from(bytes));
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&*file)?;
    if metadata.file_metadata().num_rows() > limits::ROWS as i64 {
        return Err("it has more rows than the limit of 100 million; count them by truth and prediction first".into());
    }
    let columns = metadata.file_metadata().schema_descr().columns();
    let mut writer = csv_writer(text);
    writer.write_record(columns.iter().map(|column| match column.path().parts() {
        [name] if name == "__index_level_0__" => "index".to_owned(),
        // The last two parts of a list's path are the format's own.
        [name @ .., _, _] if column.max_rep_level() > 0 && !name.is_empty() => name.join("."),
        parts => parts.join("."),
    }))?;
    let mut batch: Vec<Cells> = columns.iter().map(|_| Cells::default()).collect();
    let batch_rows = (BATCH_CELLS / columns.len().max(1)).clamp(16, 8192);
    for group in metadata.row_groups() {
        let rows = usize::try_from(group.num_rows())?;
        let mut readers: Vec<ColumnReader> =
            group.columns().iter().map(|chunk| open_column(&file, chunk, rows)).collect::<Result<_, _>>()?;
        for start in (0..rows).step_by(batch_rows) {
            let length = batch_rows.min(rows - start);
            for ((cells, reader), column) in batch.iter_mut().zip(&mut readers).zip(columns) {
                cells.fill(reader, column, length)?;
            }
            for row in 0..length {
                writer.write_record(batch.iter().map(|cells| cells.get(row)))?;
            }
        }
    }
    Ok(writer.flush()?)
}
