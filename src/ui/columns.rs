//! "Change columns": every column's role, over a preview of the rows.

use leptos::{html, prelude::*};

use super::{
    App,
    parts::controls::{fixed, select, unlabelled},
};
use crate::{
    input::{Column, Role, Sheet},
    wording::{count, counted},
};

const COLUMNS_A_PAGE: usize = 40;

#[component]
pub fn ColumnEditor(sheet: Sheet) -> impl IntoView {
    let app = App::get();
    let (columns, first) = (RwSignal::new(sheet.columns.clone()), RwSignal::new(0));
    let total = sheet.headers.len();
    let sheet = StoredValue::new(sheet);
    let shown = move || first.get()..total.min(first.get() + COLUMNS_A_PAGE);
    let score_columns = move || columns.read().iter().filter(|column| column.role.is_score()).count();
    let heading = NodeRef::<html::H2>::new();
    Effect::new(move || _ = heading.get().map(|heading| heading.focus()));

    let set_role = move |index: usize, role: Role| {
        columns.update(|columns| {
            // These roles take one column each, so giving one to a column takes it from another.
            if matches!(role, Role::Truth | Role::RowId | Role::Weight | Role::Count | Role::TopScore) {
                columns
                    .iter_mut()
                    .filter(|column| column.role == role)
                    .for_each(|column| *column = Role::Undecided.into());
            }
            columns[index] = Column::from(role);
        });
    };
    let head = move |index: usize| {
        let header = sheet.read_value().headers[index].clone();
        let role = Memo::new(move |_| match columns.read()[index].role {
            Role::MaybeRowId => Role::Undecided,
            role => role,
        });
        let roles = fixed(Role::CHOICES.into_iter().chain([Role::Undecided]), |role| role.title().to_owned());
        let class_label = format!("Class of {header}");
        let class = move || {
            matches!(role.get(), Role::Probability | Role::Logit).then(|| {
                let set_class = move |event| columns.update(|columns| columns[index].class = Some(event_target_value(&event).trim().to_owned()).filter(|class| !class.is_empty()));
                view! { <input type="text" placeholder="class" aria-label=class_label.clone() value=columns.read_untracked()[index].class.clone() on:input=set_class /> }
            })
        };
        view! {
            <th scope="col" class:unused=move || matches!(role.get(), Role::Feature | Role::Undecided)>
                <div class="column-name">{header.clone()}</div>
                {unlabelled(format!("Role of {header}"), roles, role.into(), move |role| set_role(index, role))}
                {class}
            </th>
        }
    };
    let row = move |row: &Vec<String>| view! { <tr>{row[shown()].iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view()}</tr> };
    let pages = fixed((0..total).step_by(COLUMNS_A_PAGE), move |&start| {
        format!("{} to {}", count(start as f64 + 1.0), count(total.min(start + COLUMNS_A_PAGE) as f64))
    });
    let ignore_scores = move |_| {
        columns.update(|columns| {
            columns.iter_mut().filter(|column| column.role.is_score()).for_each(|column| *column = Role::Feature.into())
        })
    };
    view! {
        <section class="card column-editor" aria-label="Change columns">
            <h2 tabindex="-1" node_ref=heading>"Change columns"</h2>
            <p class="note">"Choose several prediction columns for models side by side. An ignored column with few values can still slice the results."</p>
            <div class="scroll" tabindex="0" role="group" aria-label="The first rows">
                <table>
                    <thead><tr>{move || shown().map(head).collect_view()}</tr></thead>
                    <tbody>{move || sheet.read_value().preview.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
            <div class="controls">
                <button class="primary" on:click=move |_| app.retry(|options| options.sheets.push(Sheet { columns: columns.get_untracked(), ..sheet.get_value() }))>"Apply"</button>
                <button on:click=move |_| { app.editing.set(None); app.refusal.set(None); }>"Close"</button>
                {(total > COLUMNS_A_PAGE).then(|| select("Columns", pages, first.into(), move |start| first.set(start)))}
                <Show when=move || { score_columns() > 1 }>
                    <button class="link" on:click=ignore_scores>{move || format!("Ignore all {}", counted(score_columns(), "score column"))}</button>
                </Show>
            </div>
        </section>
    }
}
