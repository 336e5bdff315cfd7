//! A ready-made confusion matrix, rewritten as rows of counts.

use itertools::Itertools;

use super::{
    Refusal, Remedy,
    head::Head,
    label,
    roles::names_labels,
    scan::{Records, number},
    text,
    vocabulary::{Meaning, is_boundary, words},
};
use crate::{metrics::Axis, wording::quoted};

pub fn axis_of_word(word: &str) -> Option<Axis> {
    let truth = Meaning::Truth.has(word).then_some(Axis::Truth);
    truth.or(Meaning::Prediction.has(word).then_some(Axis::Prediction))
}

pub fn is_total(name: &str) -> bool {
    Meaning::Total.names(name)
}

/// The columns that are left without the scores that some tools add on the right.
fn counted_width(head: &Head) -> usize {
    let is_score = |header: &&String| Meaning::Summary.names(header) && !head.rows.iter().any(|row| row[0] == **header);
    head.headers.len() - head.headers.iter().skip(1).rev().take_while(is_score).count()
}

/// The names along one side, without a role word that they all begin with, and the axis that the word names.
fn side(names: &[String]) -> (Vec<String>, Option<Axis>) {
    let split = |name: &String| {
        let at = name.char_indices().tuple_windows().find(|((_, a), (_, b))| is_boundary(*a, *b))?.1.0;
        let rest = name[at..].trim_start_matches([' ', '_', ':', '.', '=']);
        Some((axis_of_word(&name[..at].to_lowercase())?, rest.to_owned()))
    };
    let axes = names.iter().filter(|name| !is_total(name)).map(|name| split(name).map(|(axis, _)| axis));
    let axis = axes.dedup().exactly_one().ok().flatten();
    let plain = |name: &String| split(name).filter(|_| axis.is_some()).map_or(name.clone(), |(_, rest)| rest);
    (names.iter().map(plain).collect(), axis)
}

/// A blank or a dash is a zero.
pub fn count(cell: &str, decimal_mark: u8) -> Option<f64> {
    if matches!(cell, "" | "-" | ".") {
        Some(0.0)
    } else {
        number::any(cell, decimal_mark).filter(|&count| count >= 0.0)
    }
}

/// Whether the first column holds the rows' names, if the file looks like a matrix at all.
pub fn has_row_names(head: &Head) -> Option<bool> {
    let width = counted_width(head);
    let are_counts = |skip: usize, test: fn(f64) -> bool| {
        let cells =
            head.rows.iter().flat_map(|row| &row[skip..width]).map(|cell| count(cell, head.dialect.decimal_mark));
        cells.clone().filter(|count| !count.is_some_and(test)).count() * 8 <= cells.count()
    };
    if width < 2 || head.rows.len() > width * 2 {
        return None;
    }
    let key = |name: &String| label::loose(&label::canonical(name, b'.'));
    let row_names = side(&head.rows.iter().map(|row| row[0].clone()).collect_vec()).0;
    let column_names: foldhash::HashSet<String> = side(&head.headers[1..width]).0.iter().map(key).collect();
    let shared = row_names.iter().filter(|name| column_names.contains(&key(name))).count();
    // A few rows of probabilities have this shape too, but seldom list every class once and in order.
    let is_in_order = row_names.iter().map(key).eq(side(&head.headers[1..width]).0.iter().map(key));
    let is_whole = are_counts(1, |count| count.fract() == 0.0 || count > 1.0)
        && !head.rows.iter().flat_map(|row| &row[..width]).any(|cell| cell.ends_with('%'));
    if shared * 2 >= row_names.len().min(width - 1) && shared > 0 && row_names.iter().all_unique() {
        return (is_whole || (is_in_order && are_counts(1, |_| true))).then_some(true);
    }
    let is_bare = head.rows.len() == width
        && !head.headers.iter().any(|header| names_labels(header) && side(&head.headers).1.is_none());
    (is_bare && are_counts(0, |count| count.fract() == 0.0)).then_some(false)
}

/// `bytes` is the whole file.
pub fn to_counts(head: &Head, has_row_names: bool, bytes: &[u8], chosen: Option<Axis>) -> Result<Vec<u8>, Refusal> {
    let skip = usize::from(has_row_names);
    let (mut column_names, column_axis) = side(&head.headers[skip..counted_width(head)]);
    if !head.has_header {
        column_names = (0..column_names.len()).map(|index| index.to_string()).collect();
    }
    let mut records = Records::new(&bytes[head.first_row.offset as usize..], true, head.dialect.delimiter, &[]);
    let (mut row_names, mut counts) = (Vec::new(), Vec::<Vec<f64>>::new());
    for record in records.by_ref() {
        let mut cells = record.cells.iter().map(|cell| text::decode(head.encoding, cell)).collect_vec();
        let line = head.first_row.line + record.line + 1;
        if cells.len() < head.headers.len() || cells[head.headers.len()..].iter().any(|cell| !cell.is_empty()) {
            return Err(Refusal::new(format!(
                "Line {line} of the matrix does not have one cell for each column. Correct it."
            )));
        }
        let row = cells[skip..].iter().zip(&column_names).map(|(cell, name)| {
            count(cell, head.dialect.decimal_mark).filter(|count| count.fract() == 0.0 && *count < 1e15 && !cell.ends_with('%')).ok_or_else(|| {
                Refusal::new(format!(
                    "Line {line}, column {}: {} is not a count. A confusion matrix must hold whole numbers of rows, \
                     not shares: save it without normalising.",
                    quoted(name),
                    quoted(cell)
                ))
            })
        });
        counts.push(row.try_collect()?);
        row_names.push(if has_row_names {
            cells.swap_remove(0)
        } else {
            column_names.get(row_names.len()).cloned().unwrap_or_default()
        });
    }
    if let Some((line, ..)) = records.stopped {
        let line = head.first_row.line + line + 1;
        return Err(Refusal::new(format!("Line {line}: a quote opens and is never closed. Close it, or remove it.")));
    }
    let (mut row_names, row_axis) = side(&row_names);

    let named_total = |names: &[String]| names.iter().rposition(|name| is_total(name));
    let adds_up = |line: &[f64], total: usize| line.iter().sum::<f64>() == 2.0 * line[total];
    if let Some(total) = named_total(&column_names).filter(|&total| counts.iter().all(|row| adds_up(row, total))) {
        column_names.remove(total);
        counts.iter_mut().for_each(|row| _ = row.remove(total));
    }
    let column = |index: usize| counts.iter().map(|row| row[index]).collect_vec();
    if let Some(total) =
        named_total(&row_names).filter(|&total| (0..column_names.len()).all(|index| adds_up(&column(index), total)))
    {
        row_names.remove(total);
        counts.remove(total);
    }
    if let Some(name) = row_names.iter().chain(&column_names).find(|name| is_total(name) && label::loose(name) != "all")
    {
        return Err(Refusal::new(format!(
            "The matrix's {} figures are not the sums of its cells. Correct them, or remove the totals.",
            quoted(name)
        )));
    }

    // The first word names the rows: `truth \ prediction`, or Spark's `label_prediction`.
    let corner = words(&head.headers[0]);
    let axis_in_corner = |word: &String| {
        axis_of_word(word).or((matches!(word.as_str(), "label" | "target") && corner.len() > 1).then_some(Axis::Truth))
    };
    let corner = corner.iter().find_map(axis_in_corner).filter(|_| has_row_names);
    let rows_are = chosen.or(row_axis).or(column_axis.map(Axis::other)).or(corner).ok_or_else(|| {
        Refusal::with(
            Remedy::ChooseMatrixAxis,
            "This is a confusion matrix, but nothing says which axis is the truth. Are its rows the truth, as in \
             scikit-learn, or the prediction, as in caret and yardstick?",
        )
    })?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = if rows_are == Axis::Truth { ["truth", "prediction", "n"] } else { ["prediction", "truth", "n"] };
    let unwritable = |error| Refusal::unreadable("matrix", error);
    writer.write_record(header).map_err(unwritable)?;
    for (index, (row_name, row)) in row_names.iter().zip(&counts).enumerate() {
        // Zeros are kept along the edges only, which is enough for an empty class to be known.
        for (_, (column_name, count)) in
            column_names.iter().zip(row).enumerate().filter(|(at, (_, n))| **n > 0.0 || index == 0 || *at == 0)
        {
            writer.write_record([row_name, column_name, &(*count as u64).to_string()]).map_err(unwritable)?;
        }
    }
    writer.into_inner().map_err(|error| Refusal::unreadable("matrix", error))
}
