//! Numbers as programs write them, and as people and spreadsheets do.

use itertools::Either;

/// The spellings of "no value" that programs write.
pub fn is_missing(text: &str) -> bool {
    const SPELLINGS: [&str; 12] = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?", "\\N"];
    SPELLINGS.contains(&text)
}

/// Whether the whole part is written in groups of three, as in `1,234,567`.
fn is_grouped(whole: &str, decimal_mark: u8) -> bool {
    let mut groups =
        whole.trim_start_matches('-').split(|c: char| !c.is_ascii_digit() && c != char::from(decimal_mark));
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3)
        && whole.contains([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'])
}

/// What is inside a tensor or list of one item, as PyTorch and Python print them.
pub fn unwrapped(text: &str) -> &str {
    let tensor = text.strip_prefix("tensor(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let list = tensor.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    list.filter(|item| !item.contains([',', ' '])).unwrap_or(tensor)
}

/// A number as programs write it. Beside decimal commas, a point may set off thousands instead.
#[inline(always)]
pub fn plain(text: &[u8], decimal_mark: u8) -> Option<f64> {
    (decimal_mark == b'.').then(|| fast_float2::parse(text).ok())?
}

/// A number in any dress: spaces, a decimal comma, thousands separators, a percent sign, Weka's star, or the
/// brackets or trailing minus of a negative in accounts.
pub fn any(text: &str, decimal_mark: u8) -> Option<f64> {
    let text = text.trim().trim_start_matches('*');
    let text = unwrapped(text);
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or_else(|| text.strip_suffix('-')) {
        Some(size) if size.starts_with(['-', '−', '+']) => None,
        // `(3,14)` is a pair.
        Some(size) if size.contains(',') && !size.contains(char::from(decimal_mark)) => None,
        Some(size) => formatted(size, decimal_mark).map(|size| -size),
        None => formatted(text, decimal_mark),
    }
}

/// [`any`], for text with nothing around the number.
fn formatted(text: &str, decimal_mark: u8) -> Option<f64> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '−' | '+' | '.' | ',')) {
        return None;
    }
    if let Some(value) = plain(text.as_bytes(), decimal_mark) {
        return Some(value);
    }
    let (text, exponent) = text.strip_suffix('%').map_or((text, ""), |number| (number.trim_end(), "e-2"));
    let text = text.replace('−', "-");
    let (whole, fraction) = text.split_at(text.find(char::from(decimal_mark)).unwrap_or(text.len()));
    let mut whole = whole.to_owned();
    if is_grouped(&whole, decimal_mark) {
        whole.retain(|c| c.is_ascii_digit() || c == '-');
    }
    let plain = format!("{whole}{fraction}").replace(',', ".");
    let scaled = || fast_float2::parse(&plain).ok().map(|value: f64| value / 100.0);
    fast_float2::parse(format!("{plain}{exponent}")).ok().or_else(scaled)
}

/// The keys and values of a dictionary as Python or JSON prints it, or nothing if the text is not one.
pub fn dictionary_entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|inner| !inner.contains('['));
    let entries = inner.into_iter().flat_map(|inner| inner.split(',')).filter_map(|entry| entry.rsplit_once(':'));
    entries.map(|(key, value)| (without_type(key.trim()).trim_matches(['\'', '"']), value.trim()))
}

/// NumPy 2 prints each item of a list or dictionary as `np.float64(0.25)`.
fn without_type(item: &str) -> &str {
    let typed = item.strip_prefix("np.").and_then(|rest| rest.strip_suffix(')')?.split_once('('));
    typed.map_or(item, |(_, inner)| inner)
}

/// The items of a list as Python, NumPy, PyTorch, R or Spark prints it, or the values of a dictionary.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let mut entries = dictionary_entries(text).peekable();
    let items = if entries.peek().is_some() {
        Either::Left(entries.map(|(_, value)| value))
    } else {
        let inner = text.rsplit(['[', '{']).next().unwrap_or(text);
        let inner = inner.split([']', '}']).next().unwrap_or(inner).trim_start_matches("c(");
        Either::Right(inner.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';')))
    };
    items.map(|item| item.rsplit('(').next().unwrap_or(item).trim_end_matches(')')).filter(|item| !item.is_empty())
}
