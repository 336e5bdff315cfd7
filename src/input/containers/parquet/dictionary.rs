//! Labels are nearly always stored as a dictionary and each row's place in it. Reading the places as they are takes a
//! tenth of the time of writing out every row's text and looking it up again.

use std::{rc::Rc, sync::Arc};

use parquet::{
    basic::{Encoding, Type as PhysicalType},
    column::{page::Page, reader::ColumnReaderImpl},
    data_type::Int32Type,
    schema::types::{ColumnDescriptor, Type},
};

use super::{
    column::{Batch, Column},
    pages::{Chunk, changed},
};
use crate::input::{
    containers::AnyError,
    limits,
    scan::{Cells, Texts},
};

pub struct DictionaryColumn {
    /// The dictionary's entries, and then the empty text that a null stands for.
    texts: Rc<Texts>,
    null: i32,
    places: ColumnReaderImpl<Int32Type>,
    full: i16,
}

/// The size of the dictionary, if every row's value is in it. Writers give one up when it grows too large.
fn entries(chunk: &Chunk) -> Result<Option<usize>, AnyError> {
    let mut pages = chunk.packed_pages()?;
    let Some(Page::DictionaryPage { num_values, .. }) = pages.get_next_page()? else { return Ok(None) };
    let holds_places = |page: Page| {
        page.is_data_page() && matches!(page.encoding(), Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY)
    };
    Ok(pages.all(|page| page.is_ok_and(holds_places)).then_some(num_values as usize))
}

/// Lets the dictionary be read as if its entries were rows.
fn as_rows(page: &mut Page) -> Result<(), AnyError> {
    *page = Page::DataPage {
        buf: page.buffer().clone(),
        num_values: page.num_values(),
        encoding: Encoding::PLAIN,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    Ok(())
}

/// Replaces each entry with its own place.
fn as_places(page: &mut Page) -> Result<(), AnyError> {
    if let Page::DictionaryPage { buf, num_values, .. } = page {
        *buf = (0..*num_values).flat_map(u32::to_le_bytes).collect();
    }
    Ok(())
}

impl DictionaryColumn {
    /// `None` for a column that is stored in any other way.
    pub fn open(chunk: &Chunk) -> Result<Option<Self>, AnyError> {
        let own = chunk.metadata.column_descr();
        let is_usual = |entries: &usize| (1..=limits::DISTINCT_VALUES).contains(entries) && own.max_rep_level() == 0;
        let Some(entries) = entries(chunk)?.filter(is_usual) else { return Ok(None) };
        let described = |kind, full| Arc::new(ColumnDescriptor::new(kind, full, 0, own.path().clone()));

        let mut dictionary = Column::of_pages(changed(chunk.pages()?, as_rows), described(own.self_type_ptr(), 0));
        let Cells::Text(mut texts) = dictionary.read(entries, None)? else { return Ok(None) };
        texts.push_empty();
        let (integer, full) = (Type::primitive_type_builder("", PhysicalType::INT32).build()?, own.max_def_level());
        let places = ColumnReaderImpl::new(described(integer.into(), full), changed(chunk.pages()?, as_places));
        Ok(Some(Self { texts: texts.into(), null: entries as i32, places, full }))
    }

    pub fn read(&mut self, rows: usize) -> Result<Cells, AnyError> {
        let places = Batch::read(&mut self.places, rows, self.full)?.with_nulls_as(self.null);
        Ok(Cells::Places { texts: self.texts.clone(), places })
    }
}
