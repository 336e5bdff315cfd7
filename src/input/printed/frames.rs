//! Printed data frames, whose decoration would be taken for rows.

use itertools::Itertools;

use super::{Reading, several, shortened};

/// DuckDB's and Polars' box, which has a row of types under the header.
pub fn boxed(lines: &[&str]) -> Reading {
    let top = lines.iter().position(|line| line.starts_with("┌─"))?;
    let rule = top + lines[top..].iter().position(|line| line.starts_with(['├', '╞']))?;
    let end = rule + 1 + lines[rule + 1..].iter().take_while(|line| line.starts_with('│')).count();
    if lines[end..].iter().any(|line| line.starts_with("┌─")) {
        return Some(Err(several()));
    }
    let mut table = String::new();
    for (number, line) in lines[..end].iter().enumerate() {
        if number == top + 1 || number > rule {
            let cells = line.trim_end().trim_matches('│').split(['│', '┆']).map(str::trim).collect_vec();
            // Both print a missing value as a word, so an empty cell is beside one that was wrapped.
            if cells.iter().any(|cell| cell.ends_with('…') || matches!(*cell, "" | "·" | "⋮")) {
                return Some(Err(shortened()));
            }
            table += &cells.join("\t");
        }
        table.push('\n');
    }
    Some(Ok(table))
}

/// A tibble or a data.table has a row of types too. A long data.table has `---` in place of its middle.
pub fn r_frame(lines: &[&str]) -> Reading {
    const TYPES: [&str; 10] =
        ["<chr>", "<char>", "<fct>", "<fctr>", "<ord>", "<int>", "<dbl>", "<num>", "<lgl>", "<lgcl>"];
    let is_types = |line: &str| {
        line.split_whitespace().all(|word| word.starts_with('<')) && TYPES.iter().any(|name| line.contains(name))
    };
    let is_gap = |(above, line): (&&str, &&str)| line.trim() == "---" && above.trim_start().starts_with("5: ");
    // A data.table may repeat its header and types as its last lines.
    let last = lines.iter().rposition(|line| !line.trim().is_empty())?;
    let lines = if is_types(lines[last]) { &lines[..last.saturating_sub(1)] } else { lines };
    let rows = lines.iter().map(|&line| if line.starts_with("# ") || is_types(line) { "" } else { line });
    match lines.iter().filter(|line| is_types(line) && !line.contains([',', ';'])).count() {
        _ if lines.iter().tuple_windows().any(is_gap) => Some(Err(shortened())),
        0 => None,
        1 if rows.clone().any(|row| row.contains('…')) => Some(Err(shortened())),
        1 => Some(Ok(rows.format("\n").to_string())),
        _ => Some(Err(several())),
    }
}
