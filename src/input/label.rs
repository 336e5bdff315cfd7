//! When two spellings are one label, and which label a header names.

use foldhash::{HashMap, HashMapExt};
use icu_normalizer::ComposingNormalizerBorrowed;
use itertools::Itertools;

use super::{
    scan::number::unwrapped,
    vocabulary::{is_boundary, run_together},
};

const NFC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfc();

/// The number that a label spells, if it spells one that a double holds exactly enough to stand for it.
pub fn number(label: &str, decimal_mark: u8) -> Option<f64> {
    let label = unwrapped(label);
    let plain = if decimal_mark == b',' { &label.replace(',', ".") } else { label };
    // `1E5` is more often a code than a number; programs write `1.0e+05`.
    let is_code = plain.contains(['e', 'E']) && !plain.contains(['.', '+', '-']);
    plain.parse::<f64>().ok().filter(|value| value.abs() < 1e15 && !is_code)
}

/// One spelling for each number, so that `1` and `1.0` are one class. Text stays as it is.
pub fn canonical(label: &str, decimal_mark: u8) -> String {
    number(label, decimal_mark).map_or_else(|| label.to_owned(), |value| (value + 0.0).to_string())
}

/// The spellings that share a fraction with another, as the sections `1.1` and `1.10` do.
pub fn look_alike_codes(values: &[String], decimal_mark: u8) -> Vec<&String> {
    let is_plain = |value: &&String| value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let fraction = |value: &String| number(value, decimal_mark).filter(|number| number.fract() != 0.0);
    let codes = values.iter().unique().filter(is_plain).filter_map(|value| Some((fraction(value)?.to_bits(), value)));
    codes.into_group_map().into_values().filter(|alike| alike.len() > 1).flatten().collect()
}

/// [`canonical`], and one spelling for text that only looks the same: composed accents, one kind of space, and the
/// straight quotes and hyphens that a word processor curls.
pub fn identity(label: &str, decimal_mark: u8) -> String {
    let plain = canonical(label, decimal_mark);
    if plain.bytes().all(|byte| byte.is_ascii_graphic()) {
        return plain;
    }
    let straight = |c: char| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' | '‑' | '–' | '—' => '-',
        other => other,
    };
    NFC.normalize(&plain).chars().map(straight).collect::<String>().split_whitespace().join(" ")
}

/// What is left of a name after tools have changed its case and punctuation, as R's `make.names` does.
pub fn loose(label: &str) -> String {
    run_together(&NFC.normalize(label))
}

/// Finds labels by the names that headers give them.
pub struct LabelFinder {
    exact: HashMap<String, usize>,
    /// `None` where several labels look alike.
    loose: HashMap<String, Option<usize>>,
}

impl LabelFinder {
    pub fn new<'a>(labels: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut exact, mut alike) = (HashMap::new(), HashMap::new());
        for (index, label) in labels.into_iter().enumerate() {
            exact.insert(identity(label, b'.'), index);
            if number(label, b'.').is_none() && !loose(label).is_empty() {
                alike.entry(loose(label)).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        Self { exact, loose: alike }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.find_exactly(name).or_else(|| *self.loose.get(&loose(name))?)
    }

    fn find_exactly(&self, name: &str) -> Option<usize> {
        self.exact.get(&identity(name.trim(), b'.')).copied()
    }

    /// Cuts off what the headers have in common at either end, at the places that leave the most labels.
    /// Returns what is left of each header, and its label. A label is given to one header at most.
    pub fn match_headers<'h>(&self, headers: &[&'h str]) -> Vec<(&'h str, Option<usize>)> {
        let Some(first) = headers.first().filter(|_| headers.iter().all(|header| !header.is_empty())) else {
            return headers.iter().map(|&header| (header, None)).collect();
        };
        let cuts_at = |header: &str, at: usize| match header.split_at_checked(at) {
            Some((left, right)) => left.chars().last().zip(right.chars().next()).is_none_or(|(a, b)| is_boundary(a, b)),
            None => false,
        };
        let prefixes = (0..first.len().min(120)).filter(|&length| {
            cuts_at(first, length) && headers.iter().all(|h| h.starts_with(&first[..length]) && cuts_at(h, length))
        });
        let suffixes: Vec<usize> = (0..first.len().min(120))
            .filter(|&length| {
                let suffix = first.get(first.len() - length..);
                suffix.is_some_and(|suffix| headers.iter().all(|h| h.ends_with(suffix) && cuts_at(h, h.len() - length)))
            })
            .collect();
        let shortest = headers.iter().map(|header| header.len()).min().unwrap_or(0);
        let cut = |header: &'h str, (prefix, suffix): (usize, usize)| &header[prefix..header.len() - suffix];
        let merit = |&ends: &(usize, usize)| {
            let found = headers.iter().filter(|header| self.find(cut(header, ends)).is_some());
            let (found, exact) = found.fold((0, 0), |(found, exact), header| {
                (found + 1, exact + usize::from(self.find_exactly(cut(header, ends)).is_some()))
            });
            // Of equal matches, the longest names are surest; with no match, the shortest read best.
            let removed = (ends.0 + ends.1) as isize;
            (found, exact, if found > 0 { -removed } else { removed })
        };
        let all_ends = prefixes.cartesian_product(suffixes).filter(|(prefix, suffix)| prefix + suffix < shortest);
        let ends = all_ends.max_by_key(merit).unwrap_or((0, 0));

        let mut matches: Vec<_> =
            headers.iter().map(|header| cut(header, ends).trim()).map(|name| (name, self.find_exactly(name))).collect();
        let mut taken: foldhash::HashSet<usize> = matches.iter().filter_map(|&(_, label)| label).collect();
        for (name, label) in matches.iter_mut().filter(|(_, label)| label.is_none()) {
            // R puts an X before a name that starts with a digit.
            let unprefixed = name.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            *label = self.find(name).or_else(|| self.find(unprefixed?)).filter(|&label| taken.insert(label));
        }
        matches
    }
}
