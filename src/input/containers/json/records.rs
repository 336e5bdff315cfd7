//! Walking through a run of records, in one pass.

use std::borrow::Cow;

use super::{
    entries::{Entry, after_spaces, leading_record},
    layout::Layout,
    rows::Rows,
};
use crate::input::containers::AnyError;

/// How values follow one another.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// In a list.
    Listed,
    /// With only spaces between them, to the end of the text.
    Bare,
}

impl Run {
    /// The text from the first value on.
    pub fn inside(self, json: &str) -> &str {
        after_spaces(&json[usize::from(self == Self::Listed)..])
    }

    /// Calls `take` with the text from each value on. It returns what follows that value, and this what follows them all.
    pub fn walk<'a>(
        self,
        json: &'a str,
        mut take: impl FnMut(&'a str) -> Result<&'a str, AnyError>,
    ) -> Result<&'a str, AnyError> {
        let (mut rest, mut is_first) = (self.inside(json), true);
        loop {
            let next = match (self, rest.as_bytes()) {
                (Self::Bare, []) => return Ok(rest),
                (Self::Listed, [b']', ..]) => return Ok(&rest[1..]),
                _ if self == Self::Bare || std::mem::take(&mut is_first) => rest,
                _ => after_spaces(rest.strip_prefix(',').ok_or("a comma is missing")?),
            };
            rest = after_spaces(take(next)?);
        }
    }
}

pub struct Records<'r, 'a> {
    rows: &'r mut Rows,
    /// The cells that a record has by where it stands in the file.
    shared: &'r [Entry<'a>],
    headers: &'r [Cow<'a, str>],
    layout: Option<Layout<'a>>,
}

impl<'r, 'a> Records<'r, 'a> {
    pub fn new(rows: &'r mut Rows, shared: &'r [Entry<'a>], headers: &'r [Cow<'a, str>]) -> Self {
        Self { rows, shared, headers, layout: None }
    }

    /// Returns what follows the run.
    pub fn push_all(mut self, run: Run, json: &'a str) -> Result<&'a str, AnyError> {
        run.walk(json, |json| self.push(json))
    }

    #[inline(never)]
    fn push(&mut self, json: &'a str) -> Result<&'a str, AnyError> {
        if let Some(layout) = &mut self.layout
            && let Some(rest) = layout.read(json)
        {
            self.rows.push_values(&layout.values);
            return Ok(rest);
        }
        let (mut record, rest) = leading_record(json, self.headers)?;
        record.splice(..0, self.shared.iter().cloned());
        self.layout = Layout::of(&json[..json.len() - rest.len()], self.rows.push(&record)?);
        Ok(rest)
    }
}
