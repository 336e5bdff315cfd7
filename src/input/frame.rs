//! A confusion matrix in a frame: margins, or the axes' titles above and beside it, as spreadsheets lay it out.

use itertools::Itertools;

use super::{
    head::Head,
    matrix::{axis_of_word, count, is_total},
    roles::names_labels,
    scan::Records,
    text,
    vocabulary::words,
};
use crate::metrics::Axis;

/// Nobody lays out a larger one by hand.
pub const LARGEST_BYTES: u64 = 32 << 10;
const MOST_ROWS_ABOVE: usize = 10;
const MOST_COLUMNS_BESIDE: usize = 4;

fn axis_of_title(cell: &str) -> Option<Axis> {
    words(cell).iter().find_map(|word| axis_of_word(word)).filter(|_| names_labels(cell))
}

/// The plain matrix whose corner is at this row and column, if one is.
fn at_corner(grid: &[Vec<String>], top: usize, left: usize, decimal_mark: u8) -> Option<Vec<Vec<String>>> {
    let width = grid[top].iter().rposition(|cell| !cell.is_empty()).filter(|&last| last > left + 1)? + 1;
    let is_blank = |cells: &[String]| cells.iter().all(String::is_empty);
    let (bare, body): (Vec<_>, Vec<_>) = grid[top + 1..].iter().partition(|row| is_blank(&row[left + 1..]));
    let classes =
        |names: &mut dyn Iterator<Item = &String>| names.filter(|name| !is_total(name)).cloned().sorted().collect_vec();
    let names = classes(&mut grid[top][left + 1..width].iter());
    let are_counts = |row: &&Vec<String>| {
        row[left + 1..width].iter().all(|cell| count(cell, decimal_mark).is_some()) && is_blank(&row[width..])
    };
    if names != classes(&mut body.iter().map(|row| &row[left]))
        || !names.iter().all_unique()
        // A corner is never a number, but the first of a few rows of numbered classes may start with one.
        || grid[top][left].parse::<f64>().is_ok()
        || !body.iter().all(are_counts)
    {
        return None;
    }
    let margin = grid[top..].iter().flat_map(|row| &row[..left]).filter(|cell| !cell.is_empty());
    if margin.clone().unique().count() > 1 {
        return None;
    }
    // pandas prints the rows' title on a line of its own, and the columns' in the corner.
    let beside = margin.chain(bare.iter().map(|row| &row[left])).find_map(|cell| axis_of_title(cell));
    let above = grid[..top].iter().flat_map(|row| &row[left + 1..]).find_map(|cell| axis_of_title(cell));
    let mut rows = [&grid[top]].into_iter().chain(body).map(|row| row[left..width].to_vec()).collect_vec();
    if let Some(axis) = beside.or(above.map(Axis::other)) {
        rows[0][0] = if axis == Axis::Truth { "truth" } else { "prediction" }.to_owned();
    }
    (top + left + bare.len() > 0).then_some(rows)
}

/// The matrix alone, as text, with the title of its rows in the corner. `bytes` is the whole file.
pub fn unframed(head: &Head, bytes: &[u8]) -> Option<Vec<u8>> {
    let delimiter = head.dialect.delimiter;
    // Markdown tables often have their names in bold.
    let plain =
        |cell: &Vec<u8>| text::decode(head.encoding, cell).trim_start_matches("**").trim_end_matches("**").to_owned();
    let decode = |cells: Vec<Vec<u8>>| cells.iter().map(plain).collect_vec();
    let mut grid = Records::new(bytes, true, delimiter, &[]).map(|record| decode(record.cells)).collect_vec();
    let width = grid.iter().map(Vec::len).max().filter(|width| width * grid.len() <= 2 * bytes.len())?;
    grid.iter_mut().for_each(|row| row.resize(width, String::new()));
    let mut corners = (0..grid.len().min(MOST_ROWS_ABOVE)).cartesian_product(0..width.min(MOST_COLUMNS_BESIDE));
    let rows = corners.find_map(|(top, left)| at_corner(&grid, top, left, head.dialect.decimal_mark))?;
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).ok()?;
    writer.into_inner().ok()
}
