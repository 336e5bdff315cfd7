//! Finding the columns of probabilities, by their names and by whether they add up.

use std::cell::LazyCell;

use foldhash::HashSet;
use indexmap::IndexMap;
use itertools::Itertools;

use super::{
    Role, Sheet, lone,
    profile::{Profile, mostly},
};
use crate::{
    input::{
        head::Head,
        label::LabelFinder,
        scan::number,
        vocabulary::{Meaning, words},
    },
    wording::quoted,
};

pub struct ScoreColumns {
    pub columns: Vec<usize>,
    pub role: Role,
}

/// The numbers that these columns give in each of the first rows that has them all.
pub fn score_rows(profiles: &[Profile], columns: &[usize]) -> Vec<Vec<f64>> {
    let Some(first) = columns.first().map(|&column| &profiles[column]) else { return Vec::new() };
    let row = |row: usize| -> Vec<f64> {
        if first.numbers.is_none() {
            return number::list_items(first.cells[row])
                .map(|item| number::any(item, b'.').unwrap_or(f64::NAN))
                .collect();
        }
        columns
            .iter()
            .map(|&column| profiles[column].numbers.as_ref().map_or(f64::NAN, |numbers| numbers[row]))
            .collect()
    };
    (0..first.cells.len()).map(row).collect()
}

/// The place of each row's largest score; `None` where it has none.
pub fn top_places(profiles: &[Profile], columns: &[usize]) -> Vec<Option<usize>> {
    let top = |row: &Vec<f64>| row.iter().map(|score| -score).position_min_by(f64::total_cmp).filter(|_| row.len() > 1);
    score_rows(profiles, columns).iter().map(top).collect()
}

fn complete(rows: &[Vec<f64>]) -> impl Iterator<Item = &Vec<f64>> {
    rows.iter().filter(|row| !row.is_empty() && !row.iter().any(|score| score.is_nan()))
}

pub fn sum_to(rows: &[Vec<f64>], total: f64) -> bool {
    mostly(
        complete(rows)
            .map(|row| row.iter().all(|&score| score >= 0.0) && (row.iter().sum::<f64>() / total - 1.0).abs() < 0.03),
    )
}

/// Whether the columns' rows add up to 1 or to 100.
pub fn add_up(profiles: &[Profile], columns: &[usize]) -> bool {
    are_shares(&score_rows(profiles, columns))
}

fn are_shares(rows: &[Vec<f64>]) -> bool {
    sum_to(rows, 1.0) || sum_to(rows, 100.0)
}

fn are_within_one(rows: &[Vec<f64>]) -> bool {
    let given = rows.iter().map(|row| row.iter().filter(|score| !score.is_nan())).filter(|row| row.clone().count() > 0);
    mostly(given.map(|mut row| row.all(|score| (0.0..=1.0).contains(score))))
}

/// Columns that share the words up to a probability word (`prob_a`), or from one on (`a_prob`).
fn named_groups(profiles: &[Profile], free: &[usize], labels: &LabelFinder) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<(bool, &[String]), Vec<usize>, foldhash::fast::FixedState> = IndexMap::default();
    for &column in free {
        let words = &profiles[column].words;
        let says_logit = |word: &String| Meaning::Logit.has(word) && profiles[column].is_named_logit();
        for at in words.iter().positions(|word| Meaning::Probability.has(word) || says_logit(word)) {
            // Punctuation alone can name a class: `prob_+`.
            if at + 1 < words.len() || !profiles[column].header.ends_with(char::is_alphanumeric) {
                groups.entry((true, &words[..=at])).or_default().push(column);
            }
            // What comes before `prob_1` is a model's name, even if that has a class's number in it.
            let ends_with_class = words.len() == at + 2 && labels.find(&words[at + 1]).is_some();
            if !ends_with_class && (at > 0 || !profiles[column].header.starts_with(char::is_alphanumeric)) {
                groups.entry((false, &words[at..])).or_default().push(column);
            }
        }
    }
    groups.into_values().collect()
}

/// Those of a named group that could be its scores. The first model of a file may have none, so empty columns count.
/// So does a class's own column with numbers that cannot be read: the scan then refuses one, with its line.
fn members(profiles: &[Profile], mut group: Vec<usize>, labels: &LabelFinder) -> Vec<usize> {
    let is_readable = |column: usize| profiles[column].numbers.is_some() || profiles[column].is_empty();
    group.retain(|&column| is_readable(column) || profiles[column].unread_number().is_some());
    if group.iter().all(|&column| is_readable(column)) {
        return group;
    }
    let matches = labels.match_headers(&group.iter().map(|&column| profiles[column].header).collect_vec());
    let kept = group.into_iter().zip(matches).filter(|&(column, (_, class))| is_readable(column) || class.is_some());
    kept.map(|(column, _)| column).collect()
}

/// Runs of neighbouring columns whose rows add up to 1 or to 100.
fn summing_runs(profiles: &[Profile], free: &[usize]) -> Vec<Vec<usize>> {
    let mut runs = Vec::new();
    for total in [1.0, 100.0] {
        let fitting = free.iter().copied().filter(|&column| profiles[column].is_within(total)).collect_vec();
        for block in fitting.chunk_by(|a, b| a + 1 == *b) {
            let means = block.iter().map(|&column| {
                // A stray value is left out, so that the running sums below only ever rise.
                let numbers = profiles[column].given_numbers().filter(|number| (0.0..=total).contains(number));
                numbers.clone().sum::<f64>() / numbers.count() as f64
            });
            let sums = [0.0]
                .into_iter()
                .chain(means)
                .scan(0.0, |sum, mean| Some(*sum + mean).inspect(|next| *sum = *next))
                .collect_vec();
            let mut covered = 0;
            for start in 0..block.len() {
                // Of the ends that come equally near, the furthest: a class may have nothing in the first rows.
                let miss = |end: usize| ((sums[end] - sums[start]) / total - 1.0).abs();
                let next = sums.partition_point(|sum| sum - sums[start] <= total * (1.0 + 1e-4));
                let end = [next.min(block.len()), next - 1]
                    .into_iter()
                    .min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
                    .unwrap_or(0);
                let end = if miss(next - 1) < 1e-4 { next - 1 } else { end };
                if start >= covered
                    && end > start + 1
                    && miss(end) < 0.03
                    && sum_to(&score_rows(profiles, &block[start..end]), total)
                {
                    runs.push(block[start..end].to_vec());
                    covered = end;
                }
            }
        }
    }
    runs
}

/// Leaves out those that give another column's bounds or spread: `prob_upper` beside `prob`, `.pred_lower_a` beside
/// `.pred_a`, or `prob_a_std` beside `prob_a_mean`.
pub fn without_spreads(profiles: &[Profile], columns: &[usize], labels: &LabelFinder) -> Vec<usize> {
    let is_spread = |word: &String| Meaning::Spread.has(word) && labels.find(word).is_none();
    let has_spread = |profile: &Profile| profile.words.iter().any(is_spread);
    let subject = |profile: &Profile| profile.words.iter().filter(|&word| !is_spread(word) && word != "mean").join(" ");
    if !profiles.iter().any(has_spread) {
        return columns.to_vec();
    }
    let measured = profiles.iter().filter(|profile| profile.is_fractional && !has_spread(profile));
    let subjects: HashSet<String> = measured.map(subject).collect();
    // `high` may be a class that the first rows do not show.
    let shares = LazyCell::new(|| summing_runs(profiles, columns).concat());
    let is_own = |column: &usize| {
        let profile = &profiles[*column];
        !has_spread(profile) || !subjects.contains(&subject(profile)) || shares.contains(column)
    };
    columns.iter().copied().filter(is_own).collect()
}

/// `free` are the columns with no role yet, and `labels` are the labels seen in the first rows.
pub fn find(profiles: &[Profile], free: &[usize], labels: &LabelFinder) -> Option<ScoreColumns> {
    let free = &without_spreads(profiles, free, labels);
    let numeric = free.iter().copied().filter(|&column| profiles[column].numbers.is_some()).collect_vec();
    let bare = numeric.iter().copied().filter(|&column| labels.find(profiles[column].header).is_some()).collect_vec();
    let named =
        named_groups(profiles, free, labels).into_iter().map(|group| members(profiles, group, labels)).collect_vec();
    let runs = if named.iter().any(|group| group.len() * 2 > numeric.len().max(50)) {
        Vec::new()
    } else {
        summing_runs(profiles, &numeric)
    };
    let groups =
        named.into_iter().map(|group| (true, group)).chain(runs.into_iter().chain([bare]).map(|group| (false, group)));
    let judged = groups
        .filter(|(_, group)| group.len() > 1)
        .filter_map(|(is_named, group)| judge(profiles, group, is_named, labels));
    match (judged.rev().max_by_key(|(merit, _)| *merit), list(profiles, free)) {
        (Some(((true, ..), best)), _) | (_, Some(best)) | (Some((_, best)), None) => Some(best),
        (None, None) => lone::find(profiles, &numeric, labels),
    }
}

/// For a file that gave no scores: why a column that is named as one went unused.
pub fn unread_scores(head: &Head, sheet: &Sheet) -> Option<String> {
    let is_named = |&column: &usize| {
        let words = words(&sheet.headers[column]);
        [Meaning::TopScore, Meaning::Logit].iter().any(|meaning| meaning.occurs_in(&words))
            || words.iter().any(|word| word.starts_with("prob") && Meaning::Probability.has(word))
    };
    sheet.with_role(Role::Feature).filter(is_named).find_map(|column| {
        Some(format!(
            "{} is not used as a score, because {} is not a number or a list of numbers.",
            quoted(&sheet.headers[column]),
            quoted(Profile::new(head, column).unread_number()?)
        ))
    })
}

type Merit = (bool, bool, bool, bool, usize);

/// `prediction_score` beside `prediction_score_a`, `prob_max` beside `prob_a` or `max_prob` beside `a_prob` is no class.
fn drop_summaries(profiles: &[Profile], columns: &mut Vec<usize>, labels: &LabelFinder) {
    let word = |column: usize, from_end: usize| profiles[column].words.iter().rev().nth(from_end);
    let is_shared = |&from_end: &usize| {
        columns.iter().map(|&column| word(column, from_end)).all_equal_value().is_ok_and(|word| word.is_some())
    };
    let suffix_words = (0..).take_while(is_shared).count();
    columns.retain(|&column| {
        let [own, before] = [0, 1].map(|back| word(column, suffix_words + back).map_or("", String::as_str));
        let is_ranked = before == "top" && own.parse::<u8>().is_ok();
        let is_summary =
            matches!(own, "max" | "top" | "true" | "pred" | "predicted" | "label" | "score" | "prob" | "proba");
        !is_ranked && (!is_summary || labels.match_headers(&[profiles[column].header])[0].1.is_some())
    });
}

fn judge(
    profiles: &[Profile],
    mut columns: Vec<usize>,
    is_named: bool,
    labels: &LabelFinder,
) -> Option<(Merit, ScoreColumns)> {
    drop_summaries(profiles, &mut columns, labels);
    let first = &profiles[*columns.first()?];
    let rows = score_rows(profiles, &columns);
    let headers = columns.iter().map(|&column| profiles[column].header).collect_vec();
    let has_class_names = labels.match_headers(&headers).iter().any(|(_, label)| label.is_some());
    let adds_up = are_shares(&rows);
    let is_fractional = columns.iter().any(|&column| profiles[column].is_fractional);
    let is_unnamed = headers[1..].iter().all(|header| header.is_empty());
    // `topic_0` to `topic_9` add up to 1 as well.
    let is_numbered = columns.iter().map(|&column| &profiles[column]).all(|profile| {
        let says_score = profile.mentions(Meaning::Probability) || profile.words.iter().any(|word| word == "class");
        profile.header.parse::<usize>().is_ok() || says_score && profile.header.ends_with(|c: char| c.is_ascii_digit())
    });
    // `pred_svm` and `pred_tree` are more likely labels, and `score_1` and `score_2` features.
    let is_plainly_named = first.words.iter().any(|word| word.starts_with("prob") || word == "softmax");
    // `dropout_prob` and `toxic_prob` share an ending, and need have nothing else in common.
    let is_plainly_named = is_plainly_named
        && (has_class_names || adds_up || !first.key.ends_with("prob") && !first.key.ends_with("proba"));
    let says_logit = first.is_named_logit() || first.key.contains("logp");
    let role = match () {
        // One-hot features add up to 1 as well.
        () if !is_fractional
            && !is_named
            && labels.find(first.header).is_none()
            && !is_unnamed
            && !sum_to(&rows, 100.0) =>
        {
            return None;
        }
        () if is_named && says_logit && !adds_up => Role::Logit,
        () if adds_up
            && (has_class_names || is_plainly_named || (is_fractional && (is_named || is_unnamed || is_numbered))) =>
        {
            Role::Probability
        }
        () if is_named && has_class_names && is_fractional && !is_plainly_named && !are_within_one(&rows) => {
            Role::Logit
        }
        () if is_plainly_named
            || (has_class_names
                && is_fractional
                && are_within_one(&rows)
                && (is_named || labels.find(first.header).is_some())) =>
        {
            Role::Probability
        }
        () if has_class_names && first.header.starts_with(".pred_") => Role::Probability,
        () => return None,
    };
    (columns.len() > 1).then_some((
        (has_class_names, role == Role::Probability, is_named || adds_up, adds_up, columns.len()),
        ScoreColumns { columns, role },
    ))
}

fn list(profiles: &[Profile], free: &[usize]) -> Option<ScoreColumns> {
    // The scores of the first few guesses come in another order in each row.
    let is_ranked = |profile: &Profile| profile.words.iter().any(|word| matches!(word.as_str(), "top" | "topk"));
    let lists =
        free.iter().filter(|&&column| profiles[column].list_length().is_some() && !is_ranked(&profiles[column]));
    let judged = lists.filter_map(|&column| {
        let (profile, rows) = (&profiles[column], score_rows(profiles, &[column]));
        let is_fractional = rows.iter().flatten().any(|score| score.fract() != 0.0);
        let is_named = profile.mentions(Meaning::Probability) || profile.mentions(Meaning::MaybePrediction);
        let role = match () {
            () if are_shares(&rows) && (is_named || is_fractional) => Role::Probability,
            () if profile.mentions(Meaning::Logit) => Role::Logit,
            () if is_named && is_fractional && are_within_one(&rows) => Role::Probability,
            () if is_named && is_fractional => Role::Logit,
            () => return None,
        };
        Some(ScoreColumns { columns: vec![column], role })
    });
    judged.min_by_key(|found| found.role != Role::Probability)
}
