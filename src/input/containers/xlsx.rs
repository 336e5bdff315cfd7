//! An Excel workbook. Every row stays on the row where it was.

use std::{
    cmp::Reverse,
    io::{Read, Seek, Write},
};

use calamine::{DataRef, Dimensions, Reader, SheetVisible, Xlsx};
use itertools::Itertools;

use super::{AnyError, csv_writer};
use crate::input::{limits, roles::names_labels};

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        // zmij is several times as quick, but would write 3 as `3.0`.
        DataRef::Float(number) if number.fract() != 0.0 => zmij::Buffer::new().format(*number).to_owned(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(date) if date.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let calendar = (date.as_f64() >= 1.0).then(|| format!("{year}-{month:02}-{day:02}"));
            let has_time = date.as_f64().fract() != 0.0 || calendar.is_none();
            calendar.into_iter().chain(has_time.then(|| format!("{hour:02}:{minute:02}:{second:02}"))).join(" ")
        }
        DataRef::DateTime(duration) => duration.to_string(),
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

/// Calls `visit` on each row, empty ones too, until it returns false.
///
/// calamine's ranges are dense, so one stray cell in a far corner would take gigabytes; its cell reader does not.
fn for_each_row<R: Read + Seek>(
    workbook: &mut Xlsx<R>,
    sheet: &str,
    mut visit: impl FnMut(&mut Vec<String>) -> Result<bool, AnyError>,
) -> Result<(), AnyError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let (mut row, mut row_index) = (Vec::new(), 0);
    while let Some(cell) = cells.next_cell()? {
        let ((own_row, column), text) = (cell.get_position(), text_of(cell.get_value()));
        if own_row as usize > limits::ROWS || column as usize > limits::CLASSES {
            return Err("a cell lies outside the sheet".into());
        }
        while !text.is_empty() && row_index < own_row {
            if !visit(&mut row)? {
                return Ok(());
            }
            row.clear();
            row_index += 1;
        }
        if !text.is_empty() {
            row.resize(row.len().max(column as usize + 1), String::new());
            row[column as usize] = text;
        }
    }
    visit(&mut row).map(drop)
}

/// A cell that is merged down over several rows, as pandas writes a repeated index, belongs to each of them.
struct MergedCells {
    /// The last to start comes first.
    waiting: Vec<Dimensions>,
    open: Vec<(Dimensions, String)>,
    next_row: u32,
}

impl MergedCells {
    fn new(mut areas: Vec<Dimensions>) -> Self {
        areas.retain(|area| area.end.0 > area.start.0);
        areas.sort_by_key(|area| Reverse(area.start));
        Self { waiting: areas, open: Vec::new(), next_row: 0 }
    }

    /// Takes each row in turn.
    fn fill(&mut self, row: &mut [String]) {
        self.open.retain(|(area, _)| area.end.0 >= self.next_row);
        // A tall title has rows with nothing else in them.
        if row.iter().any(|cell| !cell.is_empty()) {
            for (area, text) in &self.open {
                let gap = row.get_mut(area.start.1 as usize).filter(|cell| cell.is_empty());
                gap.into_iter().for_each(|cell| cell.clone_from(text));
            }
        }
        while let Some(area) = self.waiting.pop_if(|area| area.start.0 <= self.next_row) {
            self.open.push((area, row.get(area.start.1 as usize).cloned().unwrap_or_default()));
        }
        self.next_row += 1;
    }
}

pub fn to_csv(xlsx: impl Read + Seek, text: impl Write) -> Result<(), AnyError> {
    let mut workbook = Xlsx::new(xlsx)?;
    let visible = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet);
    let sheets: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    // A cover sheet or notes may come first, so the sheet is chosen by what its first rows hold.
    let mut best: Option<((bool, usize), &String, usize)> = None;
    for sheet in &sheets {
        let (mut rows, mut names, mut width) = (0, 0, 0);
        for_each_row(&mut workbook, sheet, |row| {
            names = names.max(row.iter().filter(|cell| names_labels(cell)).count().min(2));
            (rows, width) = (rows + 1, width.max(row.len()));
            Ok(rows < 60)
        })?;
        let merit = (width > 1, names);
        if best.is_none_or(|(known, ..)| merit > known) {
            best = Some((merit, sheet, width));
        }
    }
    let (_, sheet, width) = best.ok_or("it has no visible sheet")?;
    let mut writer = csv_writer(text);
    let pad = |row: &mut Vec<String>| row.resize(row.len().max(width).max(2), String::new());
    // Finding the merged cells takes a pass over the whole sheet, and they matter only from the first gap on.
    let (mut written, mut has_gap) = (0, false);
    for_each_row(&mut workbook, sheet, |row| {
        pad(row);
        has_gap = written > 0 && row.iter().any(String::is_empty);
        if !has_gap {
            writer.write_record(row.iter())?;
            written += 1;
        }
        Ok(!has_gap)
    })?;
    if has_gap {
        let mut merged = MergedCells::new(workbook.merge_cells_by_sheet_name(sheet)?);
        for_each_row(&mut workbook, sheet, |row| {
            pad(row);
            merged.fill(row);
            if merged.next_row > written {
                writer.write_record(row.iter())?;
            }
            Ok(true)
        })?;
    }
    Ok(writer.flush()?)
}
