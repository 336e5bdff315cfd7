//! A Parquet file's columns, as the table that was saved had them.

use itertools::Itertools;
use parquet::{file::metadata::ParquetMetaData, schema::types::ColumnDescriptor};
use serde::Deserialize;

/// The parts that the format adds to the path of a list or a map.
const PLUMBING: [&str; 8] = ["list", "element", "item", "array", "bag", "array_element", "key_value", "entries"];
const UNNAMED_INDEX: &str = "__index_level_";

#[derive(Default, Deserialize)]
struct Pandas {
    index_columns: Vec<serde_json::Value>,
}

/// Each column's place in the file. pandas stores its index last, but it is the first thing in a row.
pub fn column_order(metadata: &ParquetMetaData) -> Vec<usize> {
    let file = metadata.file_metadata();
    let note = file.key_value_metadata().into_iter().flatten().find(|note| note.key == "pandas");
    let pandas: Pandas = note.and_then(|note| serde_json::from_str(note.value.as_ref()?).ok()).unwrap_or_default();
    let columns = file.schema_descr().columns();
    let is_data = |&column: &usize| !pandas.index_columns.iter().any(|index| index == columns[column].name());
    (0..columns.len()).sorted_by_cached_key(is_data).collect()
}

/// A struct's fields are columns of their own.
fn header(column: &ColumnDescriptor) -> String {
    let is_own = |&(place, part): &(usize, &String)| {
        place == 0 || column.max_rep_level() == 0 || !PLUMBING.contains(&part.as_str())
    };
    column.path().parts().iter().enumerate().filter(is_own).map(|(_, part)| part).join(".")
}

pub fn headers(metadata: &ParquetMetaData) -> Vec<String> {
    let columns = metadata.file_metadata().schema_descr().columns();
    let headers = column_order(metadata).into_iter().map(|column| header(&columns[column]));
    headers.map(|header| if header.starts_with(UNNAMED_INDEX) { String::new() } else { header }).collect()
}
