//! Tables as CSV, Markdown and LaTeX. Whatever a cell holds, it arrives as text.

use itertools::Itertools;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Text(String),
    /// `None` where it is undefined.
    Number(Option<f64>),
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Entry {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Option<f64>> for Entry {
    fn from(number: Option<f64>) -> Self {
        Self::Number(number.filter(|number| number.is_finite()))
    }
}

impl From<f64> for Entry {
    fn from(number: f64) -> Self {
        Some(number).into()
    }
}

/// A cell that a spreadsheet will not run as a formula. Numbers are left alone.
pub fn inert(cell: &str) -> String {
    let is_risky = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    let is_number = cell.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite);
    if is_risky && !is_number { format!("'{cell}") } else { cell.to_owned() }
}

/// Rows of cells as CSV, each made [`inert`].
pub fn csv_rows(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell))).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// Without it, Excel reads UTF-8 as Windows-1252.
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => format!("\\{c}"),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // At the start of a row, these would be read as part of the `\\` before them.
        '[' | '*' => format!("{{{c}}}"),
        '−' => "$-$".to_owned(),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Table {
    pub fn new(
        headers: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Entry>>,
    ) -> Self {
        Self { headers: headers.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    /// Every digit is kept.
    pub fn csv(&self) -> Vec<u8> {
        let exact = |entry: &Entry| match entry {
            Entry::Text(text) => text.clone(),
            Entry::Number(number) => number.map_or(String::new(), |number| number.to_string()),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(exact).collect());
        [BYTE_ORDER_MARK, &csv_rows([self.headers.clone()].into_iter().chain(rows))].concat()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row.get(column), Some(Entry::Number(_))))
    }

    /// The header and then the rows, rounded for reading and escaped.
    fn readable(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let is_whole = |column: usize| {
            self.rows
                .iter()
                .all(|row| !matches!(row.get(column), Some(Entry::Number(Some(number))) if number.fract() != 0.0))
        };
        let are_whole = (0..self.headers.len()).map(is_whole).collect_vec();
        let text = |(entry, &is_whole): (&Entry, &bool)| match entry {
            Entry::Text(text) => escape(text),
            Entry::Number(None) => "undefined".to_owned(),
            Entry::Number(Some(number)) => {
                escape(&if is_whole { crate::wording::count(*number) } else { crate::wording::figure(*number) })
            }
        };
        let rows = self.rows.iter().map(|row| row.iter().zip(&are_whole).map(text).collect());
        [self.headers.iter().map(|header| escape(header)).collect()].into_iter().chain(rows).collect()
    }

    pub fn markdown(&self) -> String {
        let mut lines = self.readable(escape_markdown);
        lines.insert(
            1,
            (0..self.headers.len())
                .map(|column| if self.is_numeric(column) { "---:" } else { "---" }.to_owned())
                .collect(),
        );
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).join("")
    }

    pub fn latex(&self) -> String {
        let alignment: String =
            (0..self.headers.len()).map(|column| if self.is_numeric(column) { 'r' } else { 'l' }).collect();
        let mut lines = self.readable(escape_latex).into_iter().map(|cells| format!("{} \\\\\n", cells.join(" & ")));
        let header = lines.next().unwrap_or_default();
        format!(
            "\\begin{{tabular}}{{{alignment}}}\n\\hline\n{header}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            lines.join("")
        )
    }

    pub fn html(&self) -> String {
        let classes = (0..self.headers.len())
            .map(|column| if self.is_numeric(column) { " class=\"number\"" } else { "" })
            .collect_vec();
        let row = |tag: &str, cells: &[String]| {
            format!(
                "<tr>{}</tr>\n",
                cells.iter().zip(&classes).map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>")).join("")
            )
        };
        let lines = self.readable(escape_html);
        format!(
            "<table>\n<thead>{}</thead>\n<tbody>{}</tbody>\n</table>\n",
            row("th", &lines[0]),
            lines[1..].iter().map(|cells| row("td", cells)).join("")
        )
    }
}
