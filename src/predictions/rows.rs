//! A set of rows, as ascending runs. Files mostly keep a group's rows together, so there are few.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use wide::u16x8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rows(Vec<Range<u32>>);

impl Rows {
    pub fn of(run: Range<usize>) -> Self {
        let mut rows = Self::default();
        rows.push(run);
        rows
    }

    /// Adds rows that come after all those here.
    pub fn push(&mut self, run: Range<usize>) {
        match self.0.last_mut() {
            _ if run.is_empty() => {}
            Some(last) if last.end as usize == run.start => last.end = run.end as u32,
            _ => self.0.push(run.start as u32..run.end as u32),
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + Clone + '_ {
        self.0.iter().map(|run| run.start as usize..run.end as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.runs().flatten()
    }

    #[inline(never)]
    pub fn len(&self) -> usize {
        self.runs().map(|run| run.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first row, or 0 if there is none.
    pub fn first(&self) -> usize {
        self.0.first().map_or(0, |run| run.start as usize)
    }

    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        self.iter().filter(|&row| keep(row)).collect()
    }

    pub fn shifted(&self, by: usize) -> Self {
        Self(self.0.iter().map(|run| run.start + by as u32..run.end + by as u32).collect())
    }

    /// The groups of rows that agree in all these columns, in order of first appearance.
    pub fn split(&self, columns: &[&[u16]]) -> Vec<Self> {
        let mut groups = vec![self.clone()];
        for codes in columns {
            groups = groups.iter().flat_map(|group| group.split_once(codes)).collect();
        }
        groups.sort_by_key(Self::first);
        groups
    }

    #[inline(never)]
    fn split_once(&self, codes: &[u16]) -> Vec<Self> {
        let (mut groups, mut group_of) = (Vec::<Self>::new(), HashMap::new());
        for run in self.runs() {
            let mut start = run.start;
            while start < run.end {
                let end = start + run_length(&codes[start..run.end]);
                let group = *group_of.entry(codes[start]).or_insert_with(|| {
                    groups.push(Self::default());
                    groups.len() - 1
                });
                groups[group].push(start..end);
                start = end;
            }
        }
        groups
    }
}

/// How many of these codes equal the first, before any that does not.
#[inline(always)]
fn run_length(codes: &[u16]) -> usize {
    let (first, eights) = (codes[0], codes.as_chunks().0.iter());
    let whole = 8 * eights.take_while(|&&eight| u16x8::from_array(eight) == u16x8::splat(first)).count();
    whole + codes[whole..].iter().take_while(|&&code| code == first).count()
}

/// From ascending rows.
impl FromIterator<usize> for Rows {
    fn from_iter<I: IntoIterator<Item = usize>>(ascending: I) -> Self {
        let mut rows = Self::default();
        ascending.into_iter().for_each(|row| rows.push(row..row + 1));
        rows
    }
}
