//! Lists of scores that name their classes, as a column for each class.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;
use serde_json::value::RawValue;

use super::entries::{Entries, Entry, cell, is_list_of, items};
use crate::input::vocabulary::{Meaning, mentions_scores};

#[derive(Clone, Copy)]
struct KeyMeaning {
    is_top_score: bool,
    is_prediction: bool,
    is_class_list: bool,
    mentions_scores: bool,
}

/// Remembers what keys mean, since every record repeats them.
#[derive(Default)]
pub struct ScoreNamer(HashMap<String, KeyMeaning>);

fn number(value: &RawValue) -> Option<f64> {
    fast_float2::parse(value.get()).ok()
}

fn header<const N: usize>(parts: [&str; N]) -> Cow<'static, str> {
    parts.concat().into()
}

impl ScoreNamer {
    fn meaning(&mut self, key: &str) -> KeyMeaning {
        self.0.get(key).copied().unwrap_or_else(|| {
            *self.0.entry(key.to_owned()).or_insert(KeyMeaning {
                is_top_score: Meaning::TopScore.names(key),
                is_prediction: Meaning::Prediction.names(key),
                is_class_list: Meaning::ClassList.names(key),
                mentions_scores: mentions_scores(key),
            })
        })
    }

    /// `[{"label": "cat", "score": 0.9}, …]` as the top label, and each label's score.
    pub fn scored_labels<'a>(&mut self, key: &str, list: &'a RawValue) -> Option<Vec<Entry<'a>>> {
        let pair = |Entries(item): Entries<'a>| {
            let (first, second) = item.into_iter().collect_tuple()?;
            let orders = [(&second, &first), (&first, &second)];
            let (label, score) = orders.into_iter().find(|(_, score)| self.meaning(&score.0).is_top_score)?;
            Some((label.1, score.1, number(score.1)?))
        };
        // A pipeline that is given one text answers with a batch of one.
        let list = if is_list_of('[', list.get()) { items(list).ok()?.into_iter().exactly_one().ok()? } else { list };
        let objects: Vec<Entries> = serde_json::from_str(list.get()).ok()?;
        let pairs: Vec<_> = objects.into_iter().map(pair).collect::<Option<_>>()?;
        let top = pairs.iter().rev().max_by(|a, b| a.2.total_cmp(&b.2))?.0;
        let scores = pairs.iter().map(|&(label, score, _)| match pairs.len() {
            1 => (header([key, ".score"]), score),
            _ => (header([key, ".score.", &cell(label.get())]), score),
        });
        let top_header = header([key, if self.meaning(key).is_prediction { "" } else { ".prediction" }]);
        Some([(top_header, top)].into_iter().chain(scores).collect())
    }

    /// `"labels": ["fox", "cat"], "scores": [0.9, 0.1]` as `scores.fox` and `scores.cat`, among the other entries.
    pub fn beside_class_list<'a>(&mut self, record: &[Entry<'a>]) -> Option<Vec<Entry<'a>>> {
        // A bare `labels` that holds numbers is as likely a one-hot truth.
        let (list_key, list) =
            record.iter().find(|(key, value)| is_list_of('"', value.get()) && self.meaning(key).is_class_list)?;
        let names = items(list).ok()?;
        let mut named = |(key, value): &Entry<'a>| {
            let scores = self.meaning(key).mentions_scores.then(|| items(value).ok())??;
            let column =
                |(name, score): (&&RawValue, _)| number(score).map(|_| (header([key, ".", &cell(name.get())]), score));
            (scores.len() == names.len()).then(|| names.iter().zip(scores).map(column).collect::<Option<Vec<_>>>())?
        };
        let others = record.iter().filter(|(key, _)| key != list_key);
        let all = others.flat_map(|entry| named(entry).unwrap_or_else(|| vec![entry.clone()])).collect_vec();
        (all.len() >= record.len()).then_some(all)
    }
}
