//! Gives each distinct text a small code.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::shortcuts::Shortcuts;

pub struct Dictionary {
    values: IndexSet<Vec<u8>, FixedState>,
    pub shortcuts: Shortcuts,
    capacity: usize,
}

impl Dictionary {
    pub fn new(capacity: usize) -> Self {
        Self { values: IndexSet::default(), shortcuts: Shortcuts::default(), capacity }
    }

    /// `None` when the dictionary is full.
    #[inline(never)]
    pub fn code(&mut self, text: &[u8]) -> Option<u16> {
        let known = self.values.get_index_of(text);
        let new = || (self.values.len() < self.capacity).then(|| self.values.insert_full(text.to_vec()).0);
        known.or_else(new).map(|code| code as u16)
    }

    /// [`Self::code`] for a text with no shortcut. It gets one if it has come before, which an id never has.
    #[inline(never)]
    pub fn code_by_long_way(&mut self, text: &[u8]) -> Option<u16> {
        let known = self.values.len();
        let code = self.code(text)?;
        if usize::from(code) < known {
            self.shortcuts.add(text, code, known);
        }
        Some(code)
    }

    pub fn into_values(self) -> Vec<Vec<u8>> {
        self.values.into_iter().collect()
    }
}
