//! Numbers and lists as they read in a sentence or a table.

use itertools::Itertools;

/// A count with thousands separators. Sums of weights keep two decimals.
pub fn count(value: f64) -> String {
    let text = if value.fract() == 0.0 && value.abs() < 1e18 {
        (value.abs() as u64).to_string()
    } else {
        format!("{:.2}", value.abs())
    };
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    format!("{}{groups}{fraction}", if value < 0.0 { "−" } else { "" })
}

/// "1 row", "2 classes".
pub fn counted(value: usize, noun: &str) -> String {
    weighed(value as f64, noun)
}

/// [`counted`] for a count that may be a sum of weights.
pub fn weighed(value: f64, noun: &str) -> String {
    let ending = match () {
        () if value == 1.0 => "",
        () if noun.ends_with('s') => "es",
        () => "s",
    };
    format!("{} {noun}{ending}", count(value))
}

pub fn decimals(value: f64, places: usize) -> String {
    // A half goes up, as it does by hand.
    let text = format!("{:.places$}", value.abs() * (1.0 + 1e-14));
    if value < 0.0 && text.contains(|c| ('1'..='9').contains(&c)) { format!("−{text}") } else { text }
}

/// A figure to three decimals. One that would round to 0 keeps its digits, as p-values need.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 | 0.0005.. => decimals(value, 3),
        0.00005.. => decimals(value, 4),
        _ => format!("{value:.1e}").replace('-', "−"),
    }
}

/// A difference, with its sign.
pub fn signed(value: f64) -> String {
    let text = decimals(value, 3);
    if value >= 0.0005 { format!("+{text}") } else { text }
}

/// An interval's ends as `write` gives them, or with as many more decimals as it takes to tell them apart.
pub fn ends(lower: f64, upper: f64, write: fn(f64) -> String) -> [String; 2] {
    let usual = [lower, upper].map(write);
    let finer = (4..=9).map(|places| [lower, upper].map(|end| decimals(end, places)));
    [usual.clone()].into_iter().chain(finer).find(|[lower, upper]| lower != upper).unwrap_or(usual)
}

/// A share that never rounds to 0% or 100% unless it is.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        value if value > 0.0 && value < 0.05 => "<0.1%".to_owned(),
        value if value > 99.95 && value < 100.0 - 1e-9 => ">99.9%".to_owned(),
        value if (value - value.round()).abs() < 0.05 => format!("{value:.0}%"),
        value => format!("{value:.1}%"),
    }
}

/// A parameter's value or a tick: up to six significant digits, with no trailing zeros.
pub fn compact(value: f64) -> String {
    if value.fract() == 0.0 && (0.0..1e6).contains(&value) {
        return (value as u32).to_string();
    }
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    let is_plain = rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs());
    (if is_plain { format!("{}", rounded + 0.0) } else { format!("{rounded:e}") }).replace('-', "−")
}

/// Someone's text in quotation marks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    format!("“{}”", isolated(shortened(text, 60)))
}

/// Keeps text that runs right to left, as Hebrew and Arabic do, from taking the numbers beside it along.
pub fn isolated(text: String) -> String {
    let runs_leftward =
        |c: char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{202b}' | '\u{202e}' | '\u{fb1d}'..='\u{fefc}');
    if text.contains(runs_leftward) { format!("\u{2068}{text}\u{2069}") } else { text }
}

pub fn shortened(text: &str, most_chars: usize) -> String {
    if text.chars().nth(most_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(most_chars.saturating_sub(1)).chain(['…']).collect()
}

/// "a, b and c", or "a, b, c and 7 more".
pub fn list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", count(more as f64))),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
