//! What a console prints, copied as it stands: a matrix in a tool's own notation, or a table in a box.

mod frames;
mod matrices;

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
    let kinds: [fn(&[&str]) -> Reading; 7] = [
        frames::boxed,
        frames::r_frame,
        matrices::weka,
        matrices::r_table,
        matrices::pandas,
        matrices::array,
        classification_report,
    ];
    let kind = kinds.into_iter().find(|kind| kind(&unquoted).is_some()).filter(|_| !print.lines().any(is_header))?;
    Some(kind(&print.lines().collect_vec())?.map(String::into_bytes))
}

fn classification_report(lines: &[&str]) -> Reading {
    let is_header = |line: &&str| line.split_whitespace().eq(["precision", "recall", "f1-score", "support"]);
    lines.iter().any(is_header).then(|| Err(Refusal::finished_scores("f1-score")))
}
