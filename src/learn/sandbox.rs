//! A confusion matrix small enough to edit by hand.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::{
    experiment::apportion,
    metrics::{Classes, Confusion, Evidence},
    wording::{count, quoted, shortened},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Sandbox {
    names: Vec<String>,
    /// By truth, then by prediction.
    counts: Vec<Vec<u64>>,
    /// Each row as it was last set by hand. Resizing starts from this, so rounding never wears its rates down.
    shapes: Vec<Vec<u64>>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::of(&["cat", "dog", "fox"], &[144, 12, 4, 12, 45, 3, 6, 8, 6])
    }
}

impl Sandbox {
    pub const CLASSES: RangeInclusive<usize> = 2..=8;
    pub const LARGEST_COUNT: u64 = 1_000_000_000;
    pub const LONGEST_NAME: usize = 24;

    /// `counts` run row after row, with the truth in rows.
    pub(super) fn of(names: &[&str], counts: &[u64]) -> Self {
        let counts = counts.chunks(names.len()).map(<[u64]>::to_vec).collect_vec();
        Self { names: names.iter().map(|&name| name.to_owned()).collect(), shapes: counts.clone(), counts }
    }

    pub fn new(names: &[&str], counts: &[u64]) -> Result<Self, String> {
        if !Self::CLASSES.contains(&names.len()) {
            return Err("it must have 2 to 8 classes".to_owned());
        }
        if counts.len() != names.len().pow(2) || counts.iter().any(|&count| count > Self::LARGEST_COUNT) {
            return Err("its counts do not fill the matrix".to_owned());
        }
        let mut sandbox = Self::of(&vec![""; names.len()], counts);
        names.iter().enumerate().try_for_each(|(class, name)| sandbox.rename(class, name))?;
        Ok(sandbox)
    }

    /// A real matrix, or its largest classes. Sums of weights are rounded, and huge counts scaled down.
    pub fn from_matrix(classes: &Classes, confusion: &Confusion) -> Option<Self> {
        let by_size =
            classes.ids().sorted_by(|&a, &b| confusion.class(b).support().total_cmp(&confusion.class(a).support()));
        let kept = by_size.take(*Self::CLASSES.end()).sorted().collect_vec();
        let cells = kept
            .iter()
            .cartesian_product(&kept)
            .map(|(&truth, &prediction)| confusion.get(truth, prediction))
            .collect_vec();
        let largest = cells.iter().copied().fold(0.0, f64::max);
        let is_tiny = largest < 100.0 && cells.iter().any(|cell| cell.fract() != 0.0);
        let scale = if is_tiny { 1000.0 / largest } else { (Self::LARGEST_COUNT as f64 / largest).min(1.0) };
        let counts = cells.iter().map(|cell| (cell * scale).round() as u64).collect_vec();
        let mut names = kept.iter().map(|&class| shortened(classes.name(class), Self::LONGEST_NAME)).collect_vec();
        if !names.iter().all_unique() {
            names = names
                .iter()
                .zip(1..)
                .map(|(name, place)| format!("{} {place}", shortened(name, Self::LONGEST_NAME - 2)))
                .collect();
        }
        Self::new(&names.iter().map(String::as_str).collect_vec(), &counts).ok()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn counts(&self) -> &[Vec<u64>] {
        &self.counts
    }

    pub fn size(&self, class: usize) -> u64 {
        self.counts[class].iter().sum()
    }

    pub fn scored(&self) -> (Classes, Evidence) {
        let confusion =
            Confusion::from_dense(self.names.len(), self.counts.iter().flatten().map(|&count| count as f64));
        (Classes::new(self.names.clone()), Evidence::from_counts(confusion))
    }

    /// What someone typed into a cell.
    pub fn parse_count(text: &str) -> Result<u64, String> {
        match crate::input::scan::number::any(text, b'.') {
            None if text.trim().is_empty() => Ok(0),
            None => Err(format!("{} is not a number.", quoted(text))),
            Some(value) if value < 0.0 => Err("A count cannot be negative.".to_owned()),
            Some(value) if value > Self::LARGEST_COUNT as f64 => {
                Err(format!("A count can be {} at most.", count(Self::LARGEST_COUNT as f64)))
            }
            Some(value) if value.fract() != 0.0 => Err("A count must be a whole number.".to_owned()),
            Some(value) => Ok(value as u64),
        }
    }

    pub fn set(&mut self, truth: usize, prediction: usize, count: u64) {
        self.counts[truth][prediction] = count.min(Self::LARGEST_COUNT);
        self.shapes[truth] = self.counts[truth].clone();
    }

    pub fn rename(&mut self, class: usize, name: &str) -> Result<(), String> {
        let name = name.trim();
        if name.is_empty() || name.chars().count() > Self::LONGEST_NAME {
            return Err(format!("a class name takes 1 to {} characters", Self::LONGEST_NAME));
        }
        if self.names.iter().enumerate().any(|(other, taken)| other != class && taken == name) {
            return Err(format!("two classes are named {}", quoted(name)));
        }
        name.clone_into(&mut self.names[class]);
        Ok(())
    }

    /// Changes a class's size, keeping its error rates. A class with none yet starts with no errors.
    pub fn resize(&mut self, class: usize, size: u64) {
        let is_new = self.shapes[class].iter().all(|&count| count == 0);
        let shares = self.shapes[class]
            .iter()
            .enumerate()
            .map(|(other, &count)| if is_new { f64::from(other == class) } else { count as f64 });
        self.counts[class] = apportion(size.min(Self::LARGEST_COUNT), &shares.collect_vec());
    }

    /// Changes how many of a class are found, keeping its size and the mix of its mistakes.
    pub fn set_hits(&mut self, class: usize, hits: u64) {
        let size = self.size(class);
        let has_mistakes = self.shapes[class].iter().enumerate().any(|(other, &count)| other != class && count > 0);
        let share = |(other, &count): (usize, &u64)| match () {
            () if other == class => 0.0,
            () if has_mistakes => count as f64,
            () => 1.0,
        };
        let shares = self.shapes[class].iter().enumerate().map(share).collect_vec();
        let hits = hits.min(size).max(size.saturating_sub(Self::LARGEST_COUNT)).min(Self::LARGEST_COUNT);
        self.counts[class] = apportion(size - hits, &shares);
        self.counts[class][class] = hits;
        // The shape takes the new recall but keeps the mistakes' mix, finely enough to survive being made small.
        if hits < size {
            self.shapes[class] = apportion((size - hits) * 1000, &shares);
            self.shapes[class][class] = hits * 1000;
        } else if size > 0 {
            self.shapes[class][class] = u64::MAX >> 8;
        }
    }

    pub fn add_class(&mut self) {
        if self.names.len() < *Self::CLASSES.end() {
            let name = (1..)
                .map(|number| format!("class {}", self.names.len() + number))
                .find(|name| !self.names.contains(name));
            self.names.extend(name);
            for rows in [&mut self.counts, &mut self.shapes] {
                rows.iter_mut().for_each(|row| row.push(0));
                rows.push(
                    (0..self.names.len())
                        .map(|class| if class == rows.len() { 16 } else { u64::from(class == 0) * 4 })
                        .collect(),
                );
            }
        }
    }

    pub fn remove_last_class(&mut self) {
        if self.names.len() > *Self::CLASSES.start() {
            self.names.pop();
            for rows in [&mut self.counts, &mut self.shapes] {
                rows.pop();
                rows.iter_mut().for_each(|row| _ = row.pop());
            }
        }
    }
}
