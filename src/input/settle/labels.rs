//! From the spellings in the label columns to classes.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Context, TextColumn};
use crate::{
    input::{
        Alternative, Refusal,
        label::{self, LabelFinder},
        limits,
        scan::number,
        vocabulary::Meaning,
    },
    predictions::NO_CLASS,
    wording::{list, quoted},
};

type Map<V> = IndexMap<String, V, FixedState>;

/// The label columns, the truth first. Their values are now positions in `names`, or [`NO_CLASS`].
pub struct Labelled {
    pub names: Vec<String>,
    pub columns: Vec<(Vec<u16>, Vec<u16>)>,
}

/// One spelling, after numbers are made canonical.
#[derive(Default)]
struct Spelling {
    /// As written, zeros of a code such as `007` included, as long as it is never written otherwise.
    shown: String,
    in_truth: bool,
    in_prediction: bool,
    has_probability: bool,
    rows: usize,
}

impl Spelling {
    fn is_in_both(&self) -> bool {
        self.in_truth && self.in_prediction
    }
}

/// Without what typing tends to vary: letter case, and a full stop after a word.
fn unstyled(label: &str) -> String {
    label.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic)).unwrap_or(label).to_lowercase()
}

/// pandas compares True with 1 as equal, and Hugging Face's pipelines call class 2 `LABEL_2`. Beside nothing but 0 and 1,
/// `positive` and `yes` are 1 too.
fn number_meant(label: &str, are_binary: bool) -> Option<&str> {
    let says = |side: Meaning, truth_value| {
        label.eq_ignore_ascii_case(truth_value) || are_binary && side.has(&label.to_lowercase())
    };
    match label {
        _ if number::is_missing(label) => Some(label),
        _ if says(Meaning::Positive, "true") => Some("1"),
        _ if says(Meaning::Negative, "false") => Some("0"),
        _ => label.strip_prefix("LABEL_").filter(|digits| digits.parse::<u32>().is_ok()),
    }
}

/// The likeliest label in a pipeline's answer as Python prints it: `[{'label': 'cat', 'score': 0.9}, …]`.
fn answered_label(cell: &str) -> Option<&str> {
    let answers = cell.trim_matches(['[', ']']).split_inclusive('}').map(|answer| {
        let mut entries = number::dictionary_entries(answer.trim_start_matches([',', ' ']));
        let [("label", label), ("score", score)] = entries.next_array()? else { return None };
        Some((label.trim_matches(['\'', '"']), number::any(score, b'.')?))
    });
    Some(answers.rev().collect::<Option<Vec<_>>>()?.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0)
}

fn take_answered_labels(context: &mut Context, column: &mut TextColumn) {
    if column.values.iter().take(9).any(|value| answered_label(value).is_some()) {
        column.values.iter_mut().for_each(|value| *value = answered_label(value).unwrap_or(value).to_owned());
        context.notice(format!(
            "{} holds labels with scores, and the likeliest label is used. To use the scores too, save it as JSON.",
            quoted(context.header(column))
        ));
    }
}

pub fn resolve(context: &mut Context, headers: &[String], mut columns: Vec<TextColumn>) -> Result<Labelled, Refusal> {
    let mark = context.plan.dialect.decimal_mark;
    columns.iter_mut().for_each(|column| take_answered_labels(context, column));
    let numbers = columns.iter().flat_map(|column| &column.values).filter_map(|value| label::number(value, mark));
    if let Some(are_binary) = numbers.map(|number| number == 0.0 || number == 1.0).reduce(|all, this| all && this) {
        for column in &mut columns {
            let meant = column.values.iter().map(|value| number_meant(value, are_binary).map(str::to_owned));
            if let Some(numbers) = meant.collect() {
                column.values = numbers;
            }
        }
    }

    let in_truth = label::look_alike_codes(&columns[0].values, mark);
    let in_all = |code: &&String| columns.iter().all(|column| column.values.contains(code));
    let kept = if in_truth.iter().all(in_all) { in_truth } else { Vec::new() };
    let mut spellings: Map<Spelling> = Map::default();
    let mut codes: Vec<Vec<usize>> = Vec::new();
    for (place, column) in columns.iter().enumerate() {
        let spell = |value: &String| {
            let key = if kept.contains(&value) { value.clone() } else { label::identity(value, mark) };
            let is_padded = value.starts_with('0') && value.bytes().all(|byte| byte.is_ascii_digit());
            let is_kept = is_padded || label::number(value, mark).is_none();
            let entry = spellings.entry(key.clone());
            let index = entry.index();
            let spelling = entry.or_insert_with(|| Spelling {
                shown: if is_kept { value } else { &key }.clone(),
                ..Spelling::default()
            });
            if spelling.shown != *value {
                spelling.shown = key;
            }
            *(if place == 0 { &mut spelling.in_truth } else { &mut spelling.in_prediction }) = true;
            index
        };
        codes.push(column.values.iter().map(spell).collect());
    }
    let has_variants = !spellings.keys().map(|key| unstyled(key)).all_unique();
    if has_variants || spellings.keys().any(|key| number::is_missing(key)) {
        let score_headers = context.sheet.columns.iter().zip(headers).filter(|(column, _)| column.role.is_score());
        let score_headers = score_headers.map(|(_, header)| header.as_str()).collect_vec();
        let matches = LabelFinder::new(spellings.keys().map(String::as_str)).match_headers(&score_headers);
        matches.into_iter().filter_map(|(_, label)| label).for_each(|index| spellings[index].has_probability = true);
    }
    if has_variants {
        for (column, spelling_of) in columns.iter().zip(&codes) {
            column.codes.iter().for_each(|&code| spellings[spelling_of[usize::from(code)]].rows += 1);
        }
    }

    let is_class = spellings.iter().map(|(key, spelling)| is_class(context, key, spelling)).collect_vec();
    let mut groups: Map<Vec<usize>> = Map::default();
    for (index, key) in spellings.keys().enumerate().filter(|(index, _)| is_class[*index]) {
        groups.entry(unstyled(key)).or_default().push(index);
    }
    let merges = has_variants && merges_case(context, &spellings, &groups);
    let (mut names, mut class_of) = (Vec::new(), vec![NO_CLASS; spellings.len()]);
    for members in groups.values().flat_map(|group| group.chunks(if merges { group.len() } else { 1 })) {
        if names.len() == limits::CLASSES {
            return Err(Refusal::too_many_classes());
        }
        members.iter().for_each(|&member| class_of[member] = names.len() as u16);
        let commonest = members.iter().rev().max_by_key(|&&member| spellings[member].rows);
        names.extend(commonest.map(|&member| spellings[member].shown.clone()));
    }
    let columns = columns.into_iter().zip(codes).map(|(column, spelling_of)| {
        (spelling_of.into_iter().map(|spelling| class_of[spelling]).collect(), column.codes)
    });
    Ok(Labelled { names, columns: columns.collect() })
}

/// `NA` is R's missing value, and also Namibia and North America.
fn is_class(context: &mut Context, key: &str, spelling: &Spelling) -> bool {
    if key.is_empty() || !number::is_missing(key) {
        return !key.is_empty();
    }
    let could_be_class = matches!(key, "NA" | "N/A" | "n/a" | "?");
    let is_class =
        context.options.na_is_class.unwrap_or(spelling.has_probability || (could_be_class && spelling.is_in_both()));
    let reading = match () {
        () if !is_class => "a missing label",
        () if spelling.has_probability => "a class, since it has a probability column",
        () if spelling.is_in_both() => "a class, since it is both a truth and a prediction",
        () => "a class",
    };
    context.offer(format!("{} is read as {reading}.", quoted(key)), Alternative::NaIsClass(!is_class));
    is_class
}

/// `Cat` beside `cat` is a slip, but a letter-recognition set has both `a` and `A`.
fn merges_case(context: &mut Context, spellings: &Map<Spelling>, groups: &Map<Vec<usize>>) -> bool {
    let mixed = groups.values().filter(|group| group.len() > 1).collect_vec();
    let Some(first) = mixed.first() else { return false };
    let is_distinct = |group: &&&Vec<usize>| {
        let members = group.iter().map(|&member| &spellings[member]);
        let rows: usize = members.clone().map(|spelling| spelling.rows).sum();
        let is_settled = |spelling: &&Spelling| {
            spelling.is_in_both() && (spelling.shown.chars().count() < 3 || spelling.rows * 3 >= rows)
        };
        members.clone().filter(|spelling| spelling.has_probability).count() > 1
            || members.filter(is_settled).count() > 1
    };
    let is_unmixed_word = |group: &&Vec<usize>| group.len() == 1 && spellings[group[0]].shown.chars().count() > 2;
    let distinct = mixed.iter().filter(is_distinct).count();
    let are_distinct = distinct * 2 >= mixed.len()
        && (distinct == mixed.len() || !groups.values().any(|group| is_unmixed_word(&group)));
    let merges = context.options.merge_case.unwrap_or(!are_distinct);
    let example = list(first.iter().map(|&member| quoted(&spellings[member].shown)), 3);
    let outcome = if merges { "are read as one class" } else { "are kept as separate classes" };
    context.offer(
        format!("Labels that differ only in letter case or a full stop, such as {example}, {outcome}."),
        Alternative::MergeCase(!merges),
    );
    merges
}
