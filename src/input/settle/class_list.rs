//! The classes of a list of scores: a dictionary's keys, or another column, as a Parquet map or a zero-shot pipeline has.

use itertools::Itertools;

use super::{Context, TextColumn};
use crate::{
    input::{
        Refusal, Remedy, Role,
        head::Head,
        label::LabelFinder,
        scan::{Action, number::dictionary_entries},
    },
    wording::quoted,
};

fn names(cell: &str) -> Vec<&str> {
    let inner = cell.trim_matches(['[', ']', '(', ')', '{', '}']).trim();
    // NumPy leaves out the commas.
    let separator = [",", "' '"].into_iter().find(|separator| inner.contains(separator)).unwrap_or(" ");
    inner.split(separator).map(|name| name.trim().trim_matches(['\'', '"'])).collect()
}

/// The classes in the order of the scores, if a column gives it.
pub fn find(
    context: &Context,
    head: &Head,
    classes: &[String],
    columns: &[TextColumn],
) -> Result<Option<Vec<String>>, Refusal> {
    let Some(scores) = context.plan.actions.iter().position(|&action| action == Action::ScoreList) else {
        return Ok(None);
    };
    let keys = |row: &Vec<String>| dictionary_entries(&row[scores]).map(|(key, _)| key.to_owned()).collect_vec();
    match head.rows.iter().map(keys).filter(|keys| !keys.is_empty()).all_equal_value() {
        Ok(keys) => return Ok(Some(keys)),
        Err(Some(_)) => {
            let name = quoted(&context.sheet.headers[scores]);
            return Err(Refusal::with(
                Remedy::ChooseColumns,
                format!(
                    "{name} names the classes in an order that changes from row to row. Save a column of scores for each class, or ignore it."
                ),
            ));
        }
        Err(None) => {}
    }
    let (finder, width) = (LabelFinder::new(classes.iter().map(String::as_str)), context.plan.score_width);
    let lists_classes = |&column: &usize| {
        let names = names(head.rows.first().map_or("", |row| &row[column]));
        let known = names.iter().filter(|name| finder.find(name).is_some()).count();
        names.len() == width && names.iter().all_unique() && known * 2 > width.min(classes.len())
    };
    let Some(list) = context.sheet.with_role(Role::Undecided).find(lists_classes) else { return Ok(None) };
    match columns.iter().find(|column| column.index == list).map(|column| &column.values[..]) {
        Some([only]) => Ok(Some(names(only).into_iter().map(str::to_owned).collect())),
        _ => Err(Refusal::with(
            Remedy::ChooseColumns,
            format!(
                "{} lists the classes in an order that changes from row to row, and {} may follow it. Save a column \
                 of scores for each class, or ignore the list if the scores are in sorted order.",
                quoted(&context.sheet.headers[list]),
                quoted(&context.sheet.headers[scores])
            ),
        )),
    }
}
