//! Confusion matrices in each tool's own notation.

use itertools::Itertools;

use super::{Reading, several, shortened};
use crate::input::{matrix::axis_of_word, vocabulary::words};

/// Weka's rows are the truth, and end with their class: `0 47 3 | b = versicolor`.
pub fn weka(lines: &[&str]) -> Reading {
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

/// Where each word ends, in characters.
fn word_ends(line: &str) -> Vec<usize> {
    let ends = line.chars().chain([' ']).tuple_windows().positions(|(last, next)| last != ' ' && next == ' ');
    ends.map(|last| last + 1).collect()
}

/// Cuts a header and rows into a name and so many counts, by how they line up on the right: names may have spaces.
/// The header's corner takes up no more than `corner_width`.
fn lined_up(header: &str, rows: &[&str], counts: usize, corner_width: usize) -> Option<Vec<Vec<String>>> {
    let last_ends = |row: &&str| word_ends(row).into_iter().rev().take(counts).rev().collect_vec();
    let ends = rows.iter().map(last_ends).all_equal_value().ok()?;
    let header_ends = word_ends(header);
    if ends.last() != header_ends.last()
        || !ends.iter().all(|end| header_ends.contains(end))
        || corner_width >= *ends.first()?
    {
        return None;
    }
    let name =
        |(start, end): (usize, usize)| header.chars().take(end).skip(start).collect::<String>().trim().to_owned();
    let names = [0, corner_width].into_iter().chain(ends).tuple_windows().map(name).collect_vec();
    let cells = |row: &&str| {
        let words = row.split_whitespace().collect_vec();
        let (name, numbers) = words.split_at(words.len().checked_sub(counts).filter(|&words| words > 0)?);
        let are_numbers = numbers.iter().all(|number| number.parse::<f64>().is_ok());
        are_numbers
            .then(|| [name.join(" ")].into_iter().chain(numbers.iter().map(|&number| number.to_owned())).collect())
    };
    [Some(names)].into_iter().chain(rows.iter().map(cells)).collect()
}

fn with_tabs(rows: &[Vec<String>]) -> String {
    rows.iter().map(|row| row.join("\t")).join("\n")
}

/// R's table, alone or under caret's heading. A wide one comes in blocks of columns, each under the same title.
pub fn r_table(lines: &[&str]) -> Reading {
    let heading = lines.iter().position(|line| line.trim() == "Confusion Matrix and Statistics");
    let below = lines[heading.map_or(0, |heading| heading + 1)..].iter().copied();
    let table =
        below.skip_while(|line| line.trim().is_empty()).take_while(|line| !line.trim().is_empty()).collect_vec();
    // The title starts where the rows' names end.
    let title = table.first()?;
    let indent = title.find(|c| c != ' ').filter(|&indent| indent > 0 && !title.contains(['\t', ',', ';']))?;
    let block = |block: &[&str]| {
        let (header, rows) = block.split_first()?;
        lined_up(header, rows, word_ends(rows.first()?).into_iter().filter(|&end| end > indent).count(), indent)
    };
    let blocks: Vec<_> = table.split(|line| line == title).skip(1).map(block).collect::<Option<_>>()?;
    let (first, later) = blocks.split_first()?;
    let mut rows = first.clone();
    for block in later {
        rows.iter_mut().zip(block).for_each(|(row, more)| row.extend_from_slice(&more[1..]));
    }
    let is_one_table = rows[0][1..].iter().all_unique()
        && blocks.iter().map(Vec::len).all_equal()
        && lines.iter().filter(|line| line.trim() == title.trim()).count() == blocks.len();
    // A frame of rows can line up like this too, with its header for a title.
    let is_matrix = 2 * rows[1..].iter().filter(|row| rows[0][1..].contains(&row[0])).count() >= rows.len()
        && words(title).iter().filter_map(|word| axis_of_word(word)).all_equal();
    is_matrix
        .then(|| if is_one_table { Ok(format!("\t{}\n{}", title.trim(), with_tabs(&rows))) } else { Err(several()) })
}

/// A square frame of pandas whose names have spaces, as `pred cat` has. The rows' title may be on a line of its own.
pub fn pandas(lines: &[&str]) -> Reading {
    let lines = lines.iter().copied().filter(|line| !line.trim().is_empty()).collect_vec();
    let (header, body) = lines.split_first()?;
    let (title, rows) = body.split_at(usize::from(!body.first()?.trim_end().ends_with(|c: char| c.is_ascii_digit())));
    let mut table = lined_up(header, rows, rows.len(), header.split_once("  ")?.0.chars().count())?;
    let has_spaces = table[0][1..].iter().any(|name| name.contains(' '));
    let class = |name: &String| name.rsplit(' ').next().map(str::to_owned);
    let is_matrix = table[0][1..].iter().map(class).eq(table[1..].iter().map(|row| class(&row[0])));
    table.splice(1..1, title.iter().map(|title| vec![title.trim().to_owned()]));
    (has_spaces && is_matrix).then(|| Ok(with_tabs(&table)))
}

/// A square of numbers as NumPy or PyTorch prints it.
pub fn array(lines: &[&str]) -> Reading {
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
