//! Which class each of a row's scores belongs to: by its header where that names one, and otherwise by its position.

use itertools::Itertools;

use super::{Context, labels::Labelled};
use crate::{
    input::{
        Refusal, Remedy,
        label::{self, LabelFinder},
        vocabulary::Meaning,
    },
    metrics::label_order,
    predictions::NO_CLASS,
    wording::{counted, list, quoted},
};

/// With fewer rows, predictions could follow another order by chance.
const FEWEST_ROWS: usize = 20;

/// For each score, its class's place in the labels' names. Classes that only a header names are added.
pub fn owners(
    context: &mut Context,
    headers: &[String],
    columns: &[usize],
    labelled: &mut Labelled,
    top_columns: &[u16],
) -> Result<Vec<usize>, Refusal> {
    let (width, names) = (context.plan.score_width, &mut labelled.names);
    let finder = LabelFinder::new(names.iter().map(String::as_str));
    let own_headers = headers.iter().map(String::as_str).collect_vec();
    let mut matches = if headers.len() > 1 { finder.match_headers(&own_headers) } else { vec![("", None); width] };
    if matches.iter().all(|(_, label)| label.is_none()) && names.len() == 2 {
        matches.iter_mut().for_each(|(name, label)| *label = same_side(name, names));
    }
    let mut is_chosen = false;
    for (found, &column) in matches.iter_mut().zip(columns).filter(|_| columns.len() > 1) {
        if let Some(class) = &context.sheet.columns[column].class {
            (*found, is_chosen) = ((class.as_str(), finder.find(class)), true);
        }
    }
    let matched = matches.iter().filter(|(_, label)| label.is_some()).count();
    // `prob_0` to `prob_2` beside labels 1 to 3 are positions, though two of them look like names.
    let are_positions =
        [0, 1].iter().any(|first| matches.iter().zip(*first..).all(|((name, _), place)| *name == place.to_string()));
    if matched > 0 && (is_chosen || !(are_positions && matched < names.len() && width == names.len())) {
        let owners = matches.into_iter().map(|(name, label)| {
            label.unwrap_or_else(|| {
                names.push(label::canonical(name, b'.'));
                names.len() - 1
            })
        });
        let owners = owners.collect_vec();
        if let Some(twice) = owners.iter().map(|&owner| &names[owner]).duplicates().next() {
            let message = format!("Two probability columns belong to {}. Keep one for each class.", quoted(twice));
            return Err(Refusal::with(Remedy::ChooseColumns, message));
        }
        return Ok(owners);
    }

    // A test set may lack some of the classes 0 to K − 1 that the model knows.
    if names.iter().all(|name| name.parse::<usize>().is_ok_and(|class| class < width)) {
        names
            .extend((0..width).map(|class| class.to_string()).filter(|name| finder.find(name).is_none()).collect_vec());
    }
    if names.len() != width {
        return Err(Refusal::with(
            Remedy::ChooseColumns,
            format!(
                "There are {width} probabilities in a row but {} ({}), and no header says which belongs to which. \
                 Name a class for each probability column, or ignore them.",
                counted(names.len(), "class"),
                list(names.iter().map(|name| quoted(name)), 4)
            ),
        ));
    }
    let sorted = (0..width).sorted_by(|&a, &b| label_order(&names[a], &names[b])).collect_vec();
    let shown = match labelled.columns.get(1) {
        Some((name_of, codes)) => shown_by_predictions(&sorted, top_columns, name_of, codes)?,
        None => None,
    };
    let basis = if shown.is_some() { "the order that the predictions show" } else { "sorted order" };
    let owners = shown.unwrap_or(sorted);
    let order = list(owners.iter().map(|&owner| quoted(&names[owner])), 6);
    context.notice(format!("No header names the probabilities' classes, so they are taken in {basis}: {order}."));
    Ok(owners)
}

/// `prob_positive` is the probability of the label `1`, `True` or `yes`.
fn same_side(name: &str, labels: &[String]) -> Option<usize> {
    // A bare number is more likely a position, and `-1` is no `1`.
    let says = |meaning: Meaning, word: &str| meaning.has(&word.to_lowercase());
    let side = [Meaning::Positive, Meaning::Negative].into_iter().find(|&side| says(side, name));
    let side = side.filter(|_| name.parse::<u8>().is_err())?;
    let positive = labels.iter().position(|label| says(Meaning::Positive, label))?;
    Some(if side == Meaning::Positive { positive } else { 1 - positive })
}

/// The order in which each row's largest score is its prediction's, if the sorted order is plainly not that. Spark
/// numbers classes by their frequency, and people list them as they please.
fn shown_by_predictions(
    sorted: &[usize],
    top_columns: &[u16],
    name_of: &[u16],
    codes: &[u16],
) -> Result<Option<Vec<usize>>, Refusal> {
    let pairs = top_columns.iter().zip(codes).map(|(&top, &code)| (top, name_of[usize::from(code)]));
    let pairs = pairs.filter(|&(top, name)| top != NO_CLASS && name != NO_CLASS);
    let pairs = pairs.map(|(top, name)| (usize::from(top), usize::from(name)));
    let (rows, agreeing) = pairs
        .clone()
        .fold((0, 0), |(rows, agreeing), (top, name)| (rows + 1, agreeing + usize::from(sorted[top] == name)));
    if rows < FEWEST_ROWS || agreeing * 10 > rows * 9 {
        return Ok(None);
    }
    let (mut owners, mut is_taken, mut explained) = (vec![None; sorted.len()], vec![false; sorted.len()], 0);
    for (count, (top, name)) in pairs.counts().into_iter().map(|(pair, count)| (count, pair)).sorted().rev() {
        if owners[top].is_none() && !is_taken[name] {
            (owners[top], is_taken[name], explained) = (Some(name), true, explained + count);
        }
    }
    if explained * 20 < rows * 19 {
        return Ok(None);
    }
    let mut never_predicted = is_taken.iter().positions(|is_taken| !is_taken).at_most_one().map_err(|_| {
        Refusal::with(
            Remedy::ChooseColumns,
            "No header names the probabilities' classes, and the predictions show that they are not in sorted order. \
             Name a class for each probability column, or ignore them.",
        )
    })?;
    Ok(owners.into_iter().map(|owner| owner.or_else(|| never_predicted.take())).collect())
}
