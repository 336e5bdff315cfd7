//! One column of one row group, a batch of rows at a time. A list stays in one cell.

use half::f16;
use parquet::{
    basic::LogicalType,
    column::{
        page::PageReader,
        reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    },
    data_type::DataType,
    schema::types::ColumnDescPtr,
};

use super::{integer::Notation, pages::Chunk};
use crate::input::{
    containers::AnyError,
    scan::{Cells, Texts},
};

/// A dictionary can repeat a long text in every row at no cost to the file.
const MOST_BATCH_BYTES: usize = 1 << 28;

pub struct Column {
    reader: ColumnReader,
    descriptor: ColumnDescPtr,
}

/// Some rows' values, and what Parquet needs to put nulls and the ends of lists back among them.
pub struct Batch<T> {
    values: Vec<T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    places: usize,
    /// The definition of a place that has a value.
    full: i16,
}

impl<T> Batch<T> {
    pub fn read<D: DataType<T = T>>(
        reader: &mut ColumnReaderImpl<D>,
        rows: usize,
        full: i16,
    ) -> Result<Self, AnyError> {
        let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        let (rows_read, _, places) =
            reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
        if rows_read < rows {
            return Err("a column has too few rows".into());
        }
        Ok(Self { values, definitions, repetitions, places, full })
    }

    /// A value for every place.
    pub fn with_nulls_as(self, null: T) -> Vec<T>
    where
        T: Copy,
    {
        if self.values.len() == self.places {
            return self.values;
        }
        let mut values = self.values.into_iter();
        self.definitions
            .iter()
            .map(|&depth| (depth == self.full).then(|| values.next()).flatten().unwrap_or(null))
            .collect()
    }

    fn map<U>(self, convert: impl Fn(T) -> U) -> Batch<U> {
        let Self { values, definitions, repetitions, places, full } = self;
        Batch { values: values.into_iter().map(convert).collect(), definitions, repetitions, places, full }
    }

    #[inline(never)]
    fn to_text(&self, write: impl Fn(&T, &mut Vec<u8>)) -> Result<Cells, AnyError> {
        let (mut text, mut starts, mut values) = (Vec::new(), Vec::with_capacity(self.places + 1), self.values.iter());
        for place in 0..self.places {
            match self.repetitions.get(place) {
                None | Some(0) => starts.push(text.len()),
                Some(_) => text.extend(b", "),
            }
            if self.definitions.get(place).is_none_or(|&depth| depth == self.full) {
                values.next().into_iter().for_each(|value| write(value, &mut text));
            }
            if text.len() > MOST_BATCH_BYTES {
                return Err("its cells are too long".into());
            }
        }
        Ok(Cells::Text(Texts::new(text, starts)))
    }

    /// Numbers, if every row has this many; otherwise text, whose reader knows what a gap means.
    #[inline(never)]
    fn into_floats(self, rows: usize, width: Option<usize>) -> Result<Cells, AnyError>
    where
        T: Copy + Into<f64> + zmij::Float,
    {
        let is_full = |&width: &usize| {
            (self.places, self.values.len()) == (rows * width, rows * width)
                && self.repetitions.iter().step_by(width).all(|&depth| depth == 0)
        };
        // For arithmetic, single precision is widened, as scikit-learn and yardstick do. Otherwise 0.1 stays 0.1.
        match width {
            Some(width) if is_full(&width) => Ok(Cells::Numbers(self.values.into_iter().map(Into::into).collect())),
            Some(_) => {
                self.to_text(|&value, text| text.extend(zmij::Buffer::new().format::<f64>(value.into()).as_bytes()))
            }
            None => self.to_text(|&value, text| text.extend(zmij::Buffer::new().format(value).as_bytes())),
        }
    }
}

impl Column {
    pub fn open(chunk: &Chunk) -> Result<Self, AnyError> {
        Ok(Self::of_pages(chunk.pages()?, chunk.metadata.column_descr_ptr()))
    }

    pub fn of_pages(pages: Box<dyn PageReader>, descriptor: ColumnDescPtr) -> Self {
        Self { reader: get_column_reader(descriptor.clone(), pages), descriptor }
    }

    pub fn skip(&mut self, rows: usize) -> Result<(), AnyError> {
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::Int32ColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::Int64ColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::Int96ColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::FloatColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::DoubleColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::ByteArrayColumnReader(reader) => reader.skip_records(rows),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => reader.skip_records(rows),
        }?;
        Ok(())
    }

    /// The next rows. Floats stay numbers where each row has as many as `numbers_a_row` asks for.
    pub fn read(&mut self, rows: usize, numbers_a_row: Option<usize>) -> Result<Cells, AnyError> {
        let (notation, full) = (Notation::of(&self.descriptor), self.descriptor.max_def_level());
        let integer = |value: i128, text: &mut Vec<u8>| notation.write(value, text);
        let is_half = self.descriptor.logical_type_ref() == Some(&LogicalType::Float16);
        let big_endian = |bytes: &[u8]| {
            bytes.iter().fold(-i128::from(bytes.first() >= Some(&128)), |sum, &byte| sum << 8 | i128::from(byte))
        };
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => Batch::read(reader, rows, full)?
                .to_text(|&value, text| text.extend(if value { "true" } else { "false" }.as_bytes())),
            ColumnReader::Int32ColumnReader(reader) => {
                Batch::read(reader, rows, full)?.to_text(|&value, text| integer(value.into(), text))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                Batch::read(reader, rows, full)?.to_text(|&value, text| integer(value.into(), text))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                Batch::read(reader, rows, full)?.to_text(|value, text| integer(value.to_nanos().into(), text))
            }
            ColumnReader::FloatColumnReader(reader) => {
                Batch::read(reader, rows, full)?.into_floats(rows, numbers_a_row)
            }
            ColumnReader::DoubleColumnReader(reader) => {
                Batch::read(reader, rows, full)?.into_floats(rows, numbers_a_row)
            }
            // An image or other binary cell is of no use here, and would not pass for text.
            ColumnReader::ByteArrayColumnReader(reader) => Batch::read(reader, rows, full)?.to_text(|value, text| {
                text.extend(
                    Some(value.data()).filter(|cell| cell.is_ascii() || value.as_utf8().is_ok()).unwrap_or_default(),
                );
            }),
            ColumnReader::FixedLenByteArrayColumnReader(reader) if is_half => Batch::read(reader, rows, full)?
                .map(|value| value.data().try_into().map_or(f16::NAN, f16::from_le_bytes).to_f32())
                .into_floats(rows, numbers_a_row),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                Batch::read(reader, rows, full)?.to_text(|value, text| integer(big_endian(value.data()), text))
            }
        }
    }
}
