//! What a cell's text means in its column.

use std::{borrow::Cow, ops::Range};

use super::{
    Action, Plan, Problem, Scale,
    fields::{Lines, Stop, count_line_breaks},
    number,
    probability::Parser,
};

/// How far past 0 or 1 rounding may carry a probability.
const OVERSHOOT: f64 = 1e-6;

/// Two stray quotes make one "label" out of all the rows between them.
pub fn has_swallowed_rows(action: Action, text: &[u8], delimiter: u8) -> bool {
    matches!(action, Action::Code(_)) && text.contains(&delimiter) && count_line_breaks(text) > 0
}

/// The score in the cell at `at`, whose text as it stands is at `bare`.
#[inline(never)]
pub fn score_at(lines: Lines, plan: &Plan, parser: &Parser, at: usize, bare: Range<usize>) -> Result<f64, Stop> {
    let text = lines.bytes[bare.clone()].trim_ascii_start();
    let is_percent = text.ends_with(b"%");
    let digits = bare.end - text.len()..bare.end - usize::from(is_percent);
    let number = parser.up_to_1000(lines.bytes, digits, if is_percent { 2 } else { 0 });
    let number = number.or_else(|| number::plain(text, plan.dialect.decimal_mark));
    if let Some(score) = number.and_then(|number| probability(number, scale_left(plan.scale, is_percent))) {
        return Ok(score);
    }
    let (cell, _) = lines.cell(at)?;
    Ok(score(&text_of(&cell), plan.scale, plan.dialect.decimal_mark)?)
}

/// A percent sign has already done the dividing.
fn scale_left(scale: Scale, has_percent_sign: bool) -> Scale {
    if scale == Scale::Percent && has_percent_sign { Scale::Probability } else { scale }
}

/// Reads a list, tuple or tensor that has nothing but scores, commas, spaces and line feeds in it.
#[inline(never)]
pub fn push_plain_list(cell: &[u8], scale: Scale, scores: &mut Vec<f64>) -> Option<()> {
    let inside =
        |(opening, closing): (&str, &str)| cell.strip_prefix(opening.as_bytes())?.strip_suffix(closing.as_bytes());
    let list = [("[", "]"), ("(", ")"), ("tensor([", "])")].into_iter().find_map(inside)?;
    let parser = Parser::new(b'.');
    let mut start = 0;
    while start < list.len() {
        let end = memchr::memchr3(b',', b' ', b'\n', &list[start..]).map_or(list.len(), |length| start + length);
        if end > start {
            let number = parser.usual(list, start..end).or_else(|| fast_float2::parse(&list[start..end]).ok())?;
            scores.push(probability(number, scale)?);
        }
        start = end + 1 + usize::from(list.get(end + 1) == Some(&b' '));
    }
    Some(())
}

/// Whether a column of weights, or of counts, may hold this number.
#[inline(always)]
pub fn is_weight(action: Action, number: f64) -> bool {
    if action == Action::Count {
        (0.0..1e15).contains(&number) && number.fract() == 0.0
    } else {
        (0.0..1e100).contains(&number)
    }
}

pub fn text_of(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell.trim_ascii()).map_or_else(|_| String::from_utf8_lossy(cell), Cow::Borrowed)
}

pub fn score(text: &str, scale: Scale, decimal_mark: u8) -> Result<f64, Problem> {
    let Some(number) = number::any(text, decimal_mark) else {
        let is_missing = number::is_missing(text.trim()) || matches!(text, "None" | "-");
        return if is_missing { Ok(f64::NAN) } else { Err(Problem::NotANumber(text.to_owned())) };
    };
    probability(number, scale_left(scale, text.ends_with('%'))).ok_or_else(|| Problem::NotAProbability(text.to_owned()))
}

/// What to store for a number on this scale, unless it is off the scale. Logits wait for the rest of their row.
#[inline(always)]
pub fn probability(number: f64, scale: Scale) -> Option<f64> {
    let probability = match scale {
        // −∞ is the logarithm of a probability of 0.
        Scale::Logit => return Some(number).filter(|&logit| logit < f64::INFINITY),
        Scale::Percent => number / 100.0,
        Scale::Probability => number,
    };
    // Adding zero turns −0 into 0, whose bits sort first.
    (-OVERSHOOT..=1.0 + OVERSHOOT).contains(&probability).then(|| probability.clamp(0.0, 1.0) + 0.0)
}
