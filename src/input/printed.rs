//! What a console prints, copied as it stands: a matrix in a tool's own notation, or a table in a box.

use itertools::Itertools;

use super::{Refusal, roles::names_labels, text};

/// The plain text of the table, if the print is of this kind.
type Reading = Option<Result<String, Refusal>>;

fn shortened() -> Refusal {
    Refusal::new(
        "This print leaves out some of its table, so its figures would be wrong. Save the table to a CSV file, and open that.",
    )
}

fn several() -> Refusal {
    Refusal::new("This print holds several tables. Copy only the one that you want.")
}

/// Refuses a file whose last lines say that Spark, R or pandas left some of it out.
pub fn check_complete(tail: &[u8]) -> Result<(), Refusal> {
    let tail = String::from_utf8_lossy(tail);
    let is_admission = |line: &str| {
        let gives_size = (line.contains(" rows x ") || line.contains(" rows × "))
            && line.trim_end_matches(']').ends_with(" columns");
        line.starts_with("only showing top ")
            || line.starts_with("[ reached ")
            || (line.starts_with("# ") && (line.contains(" more row") || line.contains(" more variable")))
            || (gives_size && tail.contains("..."))
    };
    if tail.trim_end().lines().rev().take(3).map(str::trim).any(is_admission) { Err(shortened()) } else { Ok(()) }
}

/// A whole file as text that the usual reader takes, if it is a print. Rows stay on the lines where they were.
pub fn plain_text(bytes: &[u8]) -> Option<Result<Vec<u8>, Refusal>> {
    let print = text::encoding_of([bytes]).decode(bytes).0;
    // A quoted cell of an ordinary file may hold anything, a print included. So may the titles above its header.
    let unquoted = print.split(['"', '{']).next().unwrap_or_default().lines().collect_vec();
    let is_header = |line: &str| line.split([',', ';', '\t']).filter(|cell| names_labels(cell)).count() > 1;
    let kinds: [fn(&[&str]) -> Reading; 6] = [boxed, r_frame, weka, r_table, array, classification_report];
    let kind = kinds.into_iter().find(|kind| kind(&unquoted).is_some()).filter(|_| !print.lines().any(is_header))?;
    Some(kind(&print.lines().collect_vec())?.map(String::into_bytes))
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// DuckDB's and Polars' box, which has a row of types under the header.
fn boxed(lines: &[&str]) -> Reading {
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
fn r_frame(lines: &[&str]) -> Reading {
    const TYPES: [&str; 10] =
        ["<chr>", "<char>", "<fct>", "<fctr>", "<ord>", "<int>", "<dbl>", "<num>", "<lgl>", "<lgcl>"];
    let is_types = |line: &str| {
        line.split_whitespace().all(|word| word.starts_with('<')) && TYPES.iter().any(|name| line.contains(name))
    };
    let is_gap = |(above, line): (&&str, &&str)| line.trim() == "---" && above.trim_start().starts_with("5: ");
    let rows = lines.iter().map(|&line| if line.starts_with("# ") || is_types(line) { "" } else { line });
    match lines.iter().filter(|line| is_types(line) && !line.contains([',', ';'])).count() {
        _ if lines.iter().tuple_windows().any(is_gap) => Some(Err(shortened())),
        0 => None,
        1 if rows.clone().any(|row| row.contains('…')) => Some(Err(shortened())),
        1 => Some(Ok(rows.format("\n").to_string())),
        _ => Some(Err(several())),
    }
}

/// Weka's rows are the truth, and end with their class: `0 47 3 | b = versicolor`.
fn weka(lines: &[&str]) -> Reading {
    let headers = lines.iter().positions(|line| line.trim_end().ends_with("<-- classified as")).collect_vec();
    let [header] = headers[..] else { return (!headers.is_empty()).then(|| Err(several())) };
    let rows = lines[header + 1..].iter().map_while(|line| {
        let (counts, class) = line.split_once('|')?;
        Some((class.split_once(" = ")?.1.trim(), counts.split_whitespace().join("\t")))
    });
    let classes = rows.clone().map(|(class, _)| class).join("\t");
    let rows = rows.map(|(class, counts)| format!("{class}\t{counts}")).join("\n");
    Some(Ok(format!("truth\t{classes}\n{rows}")))
}

/// R's table under caret's heading, or one that R printed in blocks of a few columns, each under the same title.
fn r_table(lines: &[&str]) -> Reading {
    let headings = lines.iter().positions(|line| line.trim() == "Confusion Matrix and Statistics").collect_vec();
    if headings.len() > 1 {
        return Some(Err(several()));
    }
    let below = lines[headings.first().map_or(0, |heading| heading + 1)..].iter().copied();
    let table = below.skip_while(|line| is_blank(line)).take_while(|line| !is_blank(line)).collect_vec();
    let title =
        table.first().filter(|title| title.starts_with("  ") && title.trim().chars().all(char::is_alphabetic))?;
    let blocks = table.split(|line| line == title).skip(1).collect_vec();
    if (blocks.len() < 2 && headings.is_empty()) || !blocks.iter().map(|block| block.len()).all_equal() {
        return None;
    }
    let row = |row: usize| {
        let cells = |(place, block): (usize, &&[&str])| block[row].split_whitespace().skip(place.min(1)).join(" ");
        blocks.iter().enumerate().map(cells).join(" ")
    };
    let rows = (0..blocks[0].len()).map(row).collect_vec();
    let is_one_table =
        rows.first()?.split(' ').all_unique() && lines.iter().filter(|line| *line == title).count() == blocks.len();
    Some(if is_one_table { Ok(format!("{title}\n{}", rows.join("\n"))) } else { Err(several()) })
}

/// A square of numbers as NumPy or PyTorch prints it.
fn array(lines: &[&str]) -> Reading {
    let print = lines.join("\n");
    let (_, rest) = print.split_once("[[").filter(|(above, _)| !above.contains([',', ';', '\t', '|', '[']))?;
    let (inside, below) = rest.split_once("]]")?;
    let is_numeric = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,[]".contains(c);
    let is_gap = |c: char| !c.is_ascii_digit() && c != '.';
    let rows =
        inside.split(']').map(|row| row.split(is_gap).filter(|cell| !cell.is_empty()).collect_vec()).collect_vec();
    match () {
        () if !inside.chars().all(is_numeric) => None,
        () if inside.contains("...") => Some(Err(shortened())),
        () if rows.len() < 2 || rows.iter().any(|row| row.len() != rows.len()) => None,
        () if below.contains("[[") => Some(Err(several())),
        // With names along its sides, it is known for a matrix even if it was normalised.
        () => {
            let body = rows.iter().enumerate().map(|(class, row)| format!("{class}\t{}", row.join("\t"))).join("\n");
            Some(Ok(format!("\t{}\n{body}", (0..rows.len()).join("\t"))))
        }
    }
}

fn classification_report(lines: &[&str]) -> Reading {
    let is_header = |line: &&str| line.split_whitespace().eq(["precision", "recall", "f1-score", "support"]);
    lines.iter().any(is_header).then(|| Err(Refusal::finished_scores("f1-score")))
}
