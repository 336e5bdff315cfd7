//! A table that sorts, searches, pages and exports.

use std::{cmp::Ordering, sync::Arc};

use itertools::Itertools;
use leptos::prelude::*;

use super::{
    controls::{Pager, search},
    export::Export,
};
use crate::{
    analysis::Estimate,
    charts::{fitted, text_width},
    export::{Entry, Table},
    metrics::intervals::Interval,
    wording,
};

/// Longer text loses its middle, and is shown whole on pointing.
const MOST_CELL_EMS: f64 = 54.0;
const ROWS_A_PAGE: usize = 20;

#[derive(Clone)]
pub struct Cell {
    pub entry: Entry,
    pub is_count: bool,
    pub interval: Option<Interval>,
    /// The length of its bar, from 0 to 1.
    pub bar: Option<f64>,
    /// A warning beside it.
    pub flag: Option<String>,
    pub is_marked: bool,
    pub is_clickable: bool,
}

impl Cell {
    pub fn new(entry: impl Into<Entry>) -> Self {
        Self {
            entry: entry.into(),
            is_count: false,
            interval: None,
            bar: None,
            flag: None,
            is_marked: false,
            is_clickable: false,
        }
    }

    pub fn count(count: f64) -> Self {
        Self { is_count: true, ..Self::new(count) }
    }

    pub fn of(estimate: &Estimate) -> Self {
        Self { interval: estimate.interval.map(|(interval, _)| interval), ..Self::new(estimate.value) }
    }

    pub fn clickable(self) -> Self {
        Self { is_clickable: true, ..self }
    }

    pub fn with_bar(self) -> Self {
        Self { bar: if let Entry::Number(number) = self.entry { number } else { None }, ..self }
    }

    fn text(&self) -> String {
        match &self.entry {
            Entry::Text(text) => text.clone(),
            Entry::Number(number) => {
                number.map_or("undefined".to_owned(), if self.is_count { wording::count } else { wording::figure })
            }
        }
    }
}

/// Rows are known by their place in `rows`, then in `footer`.
#[derive(Default)]
pub struct Grid {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub footer: Vec<Vec<Cell>>,
}

impl Grid {
    /// Intervals and warnings get columns of their own.
    fn to_table(&self) -> Table {
        let rows = || self.rows.iter().chain(&self.footer);
        let extras = |column: usize| {
            (rows().any(|row| row[column].interval.is_some()), rows().any(|row| row[column].flag.is_some()))
        };
        let extras = (0..self.headers.len()).map(extras).collect_vec();
        let headers = self.headers.iter().zip(&extras).flat_map(|(header, &(has_interval, has_flag))| {
            [("", true), (" lower", has_interval), (" upper", has_interval), (" note", has_flag)]
                .into_iter()
                .filter(|(_, is_used)| *is_used)
                .map(move |(suffix, _)| format!("{header}{suffix}"))
        });
        let entries = |(cell, &(has_interval, has_flag)): (&Cell, &(bool, bool))| {
            let bounds =
                cell.interval.map_or(["".into(), "".into()], |interval| [interval.lower.into(), interval.upper.into()]);
            [cell.entry.clone()]
                .into_iter()
                .chain(bounds.into_iter().filter(move |_| has_interval))
                .chain(has_flag.then(|| cell.flag.clone().unwrap_or_default().into()))
        };
        Table::new(headers, rows().map(|row| row.iter().zip(&extras).flat_map(entries).collect()))
    }

    /// Undefined values go last, whichever way the rest run.
    fn order(&self, (column, is_descending): (usize, bool), a: usize, b: usize) -> Ordering {
        let entry = |row: usize| self.rows[row].get(column).map(|cell| &cell.entry);
        let order = match (entry(a), entry(b)) {
            (Some(Entry::Number(Some(a))), Some(Entry::Number(Some(b)))) => a.total_cmp(b),
            (Some(Entry::Text(a)), Some(Entry::Text(b))) => crate::metrics::label_order(a, b),
            (a, b) => return matches!(b, Some(Entry::Number(Some(_)))).cmp(&matches!(a, Some(Entry::Number(Some(_))))),
        };
        if is_descending { order.reverse() } else { order }
    }
}

fn cell_view(cell: &Cell, is_header: bool, on_click: impl Fn() + Send + Sync + 'static) -> AnyView {
    let whole = cell.text();
    let (shown, is_long) = (fitted(&whole, 1.0, MOST_CELL_EMS), text_width(&whole, 1.0) > MOST_CELL_EMS / 3.0);
    let title = (shown != whole).then_some(whole);
    let text = if cell.is_clickable {
        view! { <button class="figure" class:long=is_long title=title on:click=move |_| on_click()>{shown}</button> }
            .into_any()
    } else {
        view! { <span class:long=is_long title=title>{shown}</span> }.into_any()
    };
    let content = view! {
        {text}
        {cell.interval.map(|interval| view! { <small>{format!("{}–{}", wording::decimals(interval.lower, 3), wording::decimals(interval.upper, 3))}</small> })}
        {cell.flag.clone().map(|flag| view! { <small class="flag">{flag}</small> })}
        {cell.bar.filter(|bar| bar.is_finite()).map(|bar| view! { <span class="bar"><span style:width=format!("{:.0}%", bar.clamp(0.0, 1.0) * 100.0)></span></span> })}
    };
    if is_header {
        return view! { <th scope="row" class:marked=cell.is_marked>{content}</th> }.into_any();
    }
    let (is_number, is_undefined) = (matches!(cell.entry, Entry::Number(_)), cell.entry == Entry::Number(None));
    view! { <td class:number=is_number class:undefined=is_undefined class:marked=cell.is_marked>{content}</td> }
        .into_any()
}

#[component]
pub fn DataTable(
    title: &'static str,
    grid: Signal<Option<Arc<Grid>>>,
    /// Given the row and the column.
    #[prop(optional, into)]
    on_click: Option<Callback<(usize, usize)>>,
    /// The column, and whether it descends.
    #[prop(optional)]
    sorted_by: Option<RwSignal<Option<(usize, bool)>>>,
    /// Gives the table a search box with this name, which looks in the first column.
    #[prop(optional_no_strip)]
    finder: Option<&'static str>,
    #[prop(default = ROWS_A_PAGE)] page_rows: usize,
) -> impl IntoView {
    let (sort, query, start) = (sorted_by.unwrap_or_default(), RwSignal::new(String::new()), RwSignal::new(0));
    let grid = Memo::new_with_compare(move |_| grid.get().unwrap_or_default(), |_, _| true);
    let order = Memo::new(move |_| {
        let (grid, query) = (grid.get(), query.get().to_lowercase());
        let mut rows = (0..grid.rows.len())
            .filter(|&row| query.is_empty() || grid.rows[row][0].text().to_lowercase().contains(&query))
            .collect_vec();
        sort.get().into_iter().for_each(|sort| rows.sort_by(|&a, &b| grid.order(sort, a, b)));
        rows
    });
    let total = Memo::new(move |_| order.read().len());
    Effect::watch(move || (total.get(), sort.get()), move |_, _, _| start.set(0), false);
    let columns = Memo::new(move |_| {
        let grid = grid.get();
        let is_numeric = |column: usize| {
            column > 0 && grid.rows.iter().take(50).any(|row| matches!(row[column].entry, Entry::Number(_)))
        };
        grid.headers.iter().enumerate().map(|(column, header)| (header.clone(), is_numeric(column))).collect_vec()
    });

    let header = move |(column, (text, is_numeric)): (usize, (String, bool))| {
        let direction =
            move || sort.get().filter(|&(sorted, _)| sorted == column).map(|(_, is_descending)| is_descending);
        view! {
            <th scope="col" class:number=is_numeric aria-sort=move || direction().map(|is_descending| if is_descending { "descending" } else { "ascending" })>
                <button on:click=move |_| sort.set(Some((column, direction().map_or(is_numeric, |was| !was))))>{text}</button>
            </th>
        }
    };
    let row = move |row: usize, cells: &[Cell]| {
        let cell = |(column, cell)| {
            cell_view(cell, column == 0, move || _ = on_click.inspect(|on_click| on_click.run((row, column))))
        };
        view! { <tr>{cells.iter().enumerate().map(cell).collect_view()}</tr> }
    };
    let body = move || {
        let grid = grid.get();
        order
            .read()
            .iter()
            .skip(start.get())
            .take(page_rows)
            .filter_map(|&index| Some(row(index, grid.rows.get(index)?)))
            .collect_view()
    };
    let footer = move || {
        let grid = grid.get();
        grid.footer.iter().enumerate().map(|(index, cells)| row(grid.rows.len() + index, cells)).collect_view()
    };
    view! {
        {finder.map(|finder| view! { <div class="controls">{search(finder, query)}</div> })}
        <Show when=move || !columns.read().is_empty() fallback=|| view! { <p class="empty">"Computing…"</p> }>
            <div class="scroll" tabindex="0" role="group" aria-label=title>
                <table class="data">
                    <thead><tr>{move || columns.get().into_iter().enumerate().map(header).collect_view()}</tr></thead>
                    <tbody>{body}</tbody>
                    <tfoot>{footer}</tfoot>
                </table>
            </div>
        </Show>
        <div class="table-foot">
            <Pager noun="rows" start total=total.into() length=page_rows />
            <Export title table=Some(Callback::new(move |()| grid.get_untracked().to_table())) />
        </div>
    }
}
