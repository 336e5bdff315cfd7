//! Gives each distinct text a small code.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::shortcuts::Shortcuts;

#[derive(Clone)]
pub struct Dictionary {
    values: IndexSet<Vec<u8>, FixedState>,
    pub shortcuts: Shortcuts,
    capacity: usize,
    /// A doubled quote means one in a quoted cell and two in a bare one, so a cell with a quote gets no shortcut.
    has_escapes: bool,
}

impl Dictionary {
    pub fn of_cells(capacity: usize) -> Self {
        Self { values: IndexSet::default(), shortcuts: Shortcuts::default(), capacity, has_escapes: true }
    }

    /// Of whole lines, which are kept just as they stand in the file.
    pub fn of_lines(capacity: usize) -> Self {
        Self { has_escapes: false, shortcuts: Shortcuts::roomy(), ..Self::of_cells(capacity) }
    }

    pub fn len(&self) -> usize {
        self.values.len()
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
        if usize::from(code) < known && !(self.has_escapes && text.contains(&b'"')) {
            self.shortcuts.add(text, code, known);
        }
        Some(code)
    }

    pub fn into_values(self) -> Vec<Vec<u8>> {
        self.values.into_iter().collect()
    }
}
