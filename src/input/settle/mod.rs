//! What only the whole file can tell: its classes, its candidates, and how they were resampled.

mod candidates;
mod checks;
mod class_list;
mod design;
mod examples;
mod labels;
mod same_rows;
mod score_order;
mod scores;
mod spare;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    Alternative, Notice, Numbering, Options, Origin, Refusal, Role, Sheet,
    head::{Head, column_name},
    label, limits,
    scan::{Coded, Plan, Table, recode},
    text,
    vocabulary::Meaning,
};
use crate::{
    predictions::{Predictions, Slice, WeightKind, Weights},
    wording::quoted,
};

pub struct Settled {
    pub predictions: Predictions,
    pub notices: Vec<Notice>,
    pub sheet: Sheet,
    pub origin: Origin,
}

/// A coded column, with its values as text.
pub struct TextColumn {
    pub index: usize,
    pub values: Vec<String>,
    pub codes: Vec<u16>,
}

impl TextColumn {
    pub fn at(&self, row: usize) -> &str {
        &self.values[usize::from(self.codes[row])]
    }

    /// Makes one value of those that differ only in how a number is written.
    fn merged(mut self, decimal_mark: u8) -> Self {
        let mut distinct = IndexSet::with_hasher(FixedState::default());
        let code = |value: &String| distinct.insert_full(label::canonical(value, decimal_mark)).0 as u16;
        let codes = self.values.iter().map(code).collect_vec();
        if distinct.len() < self.values.len() {
            recode(&mut self.codes, &codes);
        }
        Self { values: distinct.into_iter().collect(), ..self }
    }
}

fn codes<'a>(columns: &[&'a TextColumn]) -> Vec<&'a [u16]> {
    columns.iter().map(|column| column.codes.as_slice()).collect()
}

/// What the steps of settling share.
pub struct Context<'a> {
    pub sheet: Sheet,
    pub origin: Origin,
    pub plan: &'a Plan,
    pub options: &'a Options,
    /// Whether a column named as an id says that no example occurs twice.
    pub has_distinct_ids: bool,
    /// Whether any row's truth or prediction could be missing.
    pub may_lack_labels: bool,
    pub notices: Vec<Notice>,
}

impl Context<'_> {
    pub fn notice(&mut self, text: String) {
        self.notices.push(text.into());
    }

    pub fn offer(&mut self, text: String, alternative: Alternative) {
        self.notices.push(Notice { text, alternative: Some(alternative) });
    }

    pub fn role(&self, column: &TextColumn) -> Role {
        self.sheet.columns[column.index].role
    }

    pub fn set_role(&mut self, column: &TextColumn, role: Role) {
        self.sheet.columns[column.index].role = role;
    }

    pub fn with_role<'c>(&self, columns: &'c [TextColumn], roles: &[Role]) -> Vec<&'c TextColumn> {
        columns.iter().filter(|column| roles.contains(&self.role(column))).collect()
    }

    pub fn header(&self, column: &TextColumn) -> &str {
        &self.sheet.headers[column.index]
    }

    /// "lines 3, 8 and 9", or "lines 3, 8, 9 and 41 more".
    pub fn places(&self, rows: impl Iterator<Item = usize> + Clone) -> String {
        let plural = if rows.clone().nth(1).is_some() { "s" } else { "" };
        let (first, rest) = (rows.clone().take(3), rows.skip(3).map(|_| String::new()));
        let numbers = first.map(|row| self.origin.number_of(row).to_string()).chain(rest);
        format!("{}{plural} {}", self.origin.numbering.noun(), crate::wording::list(numbers, 3))
    }
}

pub fn settle(
    mut table: Table,
    head: &Head,
    plan: &Plan,
    mut sheet: Sheet,
    numbering: Numbering,
    options: &Options,
    notices: Vec<Notice>,
) -> Result<Settled, Refusal> {
    if table.rows == 0 {
        return Err(Refusal::no_rows());
    }
    let coded = table.take_coded();
    let texts = head.raw_headers.iter().chain(coded.iter().flat_map(|(_, column)| &column.values));
    let encoding = text::encoding_of(texts.map(Vec::as_slice));
    let headers = head.raw_headers.iter().map(|header| text::decode(encoding, header)).collect_vec();
    sheet.headers = (0..headers.len()).map(|column| column_name(&headers, column)).collect();
    let origin = Origin {
        numbering,
        headers: sheet.headers.clone(),
        row_count: table.rows,
        anchors: std::mem::take(&mut table.anchors),
        format: plan.format.clone(),
        file_bytes: plan.file_bytes,
        delimiter: plan.dialect.delimiter,
        header_line: plan.header_line.clone(),
        encoding,
    };
    let mut context =
        Context { sheet, origin, plan, options, has_distinct_ids: false, may_lack_labels: false, notices };
    let decode = |(index, Coded { values, codes })| {
        let values = values.iter().map(|value| text::decode(encoding, value)).collect();
        TextColumn { index, values, codes }
    };
    let (mut label_columns, others): (Vec<TextColumn>, Vec<TextColumn>) = coded
        .into_iter()
        .map(decode)
        .partition(|column| matches!(context.role(column), Role::Truth | Role::Prediction));
    label_columns.sort_by_key(|column| context.role(column) != Role::Truth);
    // Version 1.10 is not version 1.1.
    let is_name = |header: &str| Meaning::Model.names(header) || Meaning::Version.is_mentioned_by(header);
    let merged = |column: TextColumn| {
        if is_name(&headers[column.index]) { column } else { column.merged(plan.dialect.decimal_mark) }
    };
    let others = others.into_iter().map(merged).collect_vec();

    let kind = if context.sheet.with_role(Role::Count).next().is_some() { WeightKind::Count } else { WeightKind::Case };
    let weights =
        (!table.facts.weights.is_empty()).then(|| Weights { kind, values: std::mem::take(&mut table.facts.weights) });
    let ids = std::mem::take(&mut table.facts.ids);
    let labelled = labels::resolve(&mut context, &headers, label_columns)?;
    let listed = class_list::find(&context, head, &labelled.names, &others)?;
    let mut predictions = scores::attach(&mut context, &headers, listed, labelled, table)?;
    predictions.weights = weights;
    predictions.examples = examples::number(&mut context, ids, &predictions.truth);
    let decided = spare::decide(&mut context, &predictions, &others);
    decided.map_err(|doubt| Refusal { sheet: Some(Box::new(context.sheet.clone())), ..doubt })?;
    candidates::assign(&mut context, &mut predictions, &others)?;
    let is_slice = |column: &TextColumn| {
        context.role(column) == Role::Feature
            && !spare::is_config(context.header(column))
            && (2..=limits::SLICE_VALUES).contains(&column.values.len())
    };
    let slice = |column: TextColumn| Slice {
        name: context.header(&column).to_owned(),
        values: column.values,
        codes: column.codes,
    };
    predictions.slices = others.into_iter().filter(is_slice).map(slice).collect();
    checks::run(&mut context, &predictions)?;

    let is_weight = |&column: &usize| {
        let is_numeric =
            head.rows.iter().all(|row| super::scan::number::any(&row[column], plan.dialect.decimal_mark).is_some());
        Meaning::MaybeWeight.names(&headers[column]) && is_numeric
    };
    let maybe_weight = context.sheet.with_role(Role::Feature).find(is_weight);
    if let Some(column) = maybe_weight.filter(|_| predictions.weights.is_none()) {
        let text = format!("{} may be a feature, so it is not used as a case weight.", quoted(&headers[column]));
        context.offer(text, Alternative::WeighBy(column));
    }
    Ok(Settled { predictions, notices: context.notices, sheet: context.sheet, origin: context.origin })
}
