//! The Rows view: the examples behind a cell or a class.

use leptos::prelude::*;

use super::{
    downloads::save_later,
    parts::{
        controls::{Pager, checkbox, class_picker},
        export::Export,
    },
    results::Results,
};
use crate::{
    analysis::rows::RowQuery,
    export::{Entry, Table},
    wording::{self, capitalised, counted},
    worker::protocol::{Download, List, ListedRow, RowPage},
};

const ROWS_A_PAGE: usize = 25;
const COLUMNS_A_PAGE: usize = 40;

#[component]
pub fn Rows() -> impl IntoView {
    let results = Results::get();
    let selection = results.selection;
    let (only_mistakes, start, first_column, is_saving) =
        (RwSignal::new(false), RwSignal::new(0), RwSignal::new(0), RwSignal::new(false));
    let rows = Memo::new(move |_| RowQuery {
        candidate: results.candidate.get(),
        truth: selection.get().truth,
        prediction: selection.get().prediction,
        only_mistakes: only_mistakes.get(),
    });
    Effect::watch(move || (rows.get(), results.lens.get()), move |_, _, _| start.set(0), false);
    let page = results.ask(move || Some(List { rows: rows.get(), start: start.get(), length: ROWS_A_PAGE }));
    let read = move |part: fn(&RowPage) -> usize| {
        page.latest().and_then(|page| page.as_ref().as_ref().ok().map(part)).unwrap_or(0)
    };
    let total = Signal::derive(move || read(|page| page.total));
    let has_scores = move || results.outline(|outline| outline.candidates[results.candidate.get()].scores.is_some());

    let row = move |row: &ListedRow| {
        let is_wrong = row.judged.truth != row.judged.prediction;
        let cells = row.cells.iter().skip(first_column.get()).take(COLUMNS_A_PAGE).map(|cell| view! { <td title=(cell.len() > 80).then(|| wording::shortened(cell, 2000))>{wording::shortened(cell, 80)}</td> });
        view! {
            <tr>
                <th scope="row" class="number">{wording::count(row.number as f64)}</th>
                <td class="judged" class:wrong=is_wrong>{if is_wrong { format!("✗ {} as {}", results.class_name(row.judged.truth), results.class_name(row.judged.prediction)) } else { "✓".to_owned() }}</td>
                {has_scores().then(|| view! { <td class="number judged">{row.judged.confidence.map(wording::figure)}</td> })}
                {cells.collect_view()}
            </tr>
        }
    };
    let table = move || {
        let answer = page.latest()?;
        Some(match &**answer {
            Err(refusal) => view! { <p role="alert">{refusal.message.clone()}</p> }.into_any(),
            Ok(page) if page.total == 0 => view! { <p class="empty">"No row matches."</p> }.into_any(),
            Ok(page) => view! {
                <div class="scroll" tabindex="0" role="group" aria-label="The matching rows">
                    <table class="rows">
                        <thead><tr>
                            <th scope="col" class="number">{capitalised(&page.noun)}</th>
                            <th scope="col" class="judged">"Outcome"</th>
                            {has_scores().then(|| view! { <th scope="col" class="number judged">"Confidence"</th> })}
                            {page.headers.iter().skip(first_column.get()).take(COLUMNS_A_PAGE).map(|header| view! { <th scope="col">{header.clone()}</th> }).collect_view()}
                        </tr></thead>
                        <tbody>{page.rows.iter().map(row).collect_view()}</tbody>
                    </table>
                </div>
            }.into_any(),
        })
    };
    let shown_table = move || {
        let page = page.latest().and_then(|page| (**page).clone().ok()).unwrap_or_default();
        let entries = |row: ListedRow| {
            [Entry::from(row.number as f64)].into_iter().chain(row.cells.into_iter().map(Entry::from)).collect()
        };
        Table::new([page.noun].into_iter().chain(page.headers), page.rows.into_iter().map(entries))
    };
    let order = move || {
        if has_scores() {
            "The most confident mistakes come first, since those are often wrong labels."
        } else {
            "Mistakes come first. With probability columns, or one for the top score, the most confident would lead."
        }
    };
    let save = move |_| {
        save_later(
            results.app,
            is_saving,
            results.file_name("rows.csv"),
            results.download(Download::Rows(rows.get_untracked())),
        )
    };
    view! {
        <section class="card" aria-busy=move || page.is_pending().to_string()>
            <div class="card-head">
                <h2>{move || if page.latest().is_some() { counted(total.get(), "row") } else { "Finding the rows…".to_owned() }}</h2>
                <div class="controls">
                    {class_picker("Truth", "any", Signal::derive(move || selection.get().truth), move |class| selection.update(|selection| selection.truth = class))}
                    {class_picker("Prediction", "any", Signal::derive(move || selection.get().prediction), move |class| selection.update(|selection| selection.prediction = class))}
                    {checkbox("Only mistakes", only_mistakes)}
                    <button aria-busy=move || is_saving.get().to_string() disabled=move || total.get() == 0 on:click=save>"Download these rows"</button>
                </div>
            </div>
            <p class="note">{order}</p>
            {table}
            <div class="controls">
                <Pager noun="rows" start total length=ROWS_A_PAGE />
                <Pager noun="columns" start=first_column total=Signal::derive(move || read(|page| page.headers.len())) length=COLUMNS_A_PAGE />
                <Export title="The rows on this page" table=Some(Callback::new(move |()| shown_table())) />
            </div>
        </section>
    }
}
