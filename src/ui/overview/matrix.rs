//! The confusion matrix, and the ways of looking at it.

use std::sync::Arc;

use leptos::prelude::*;

use crate::{
    analysis::arrange::{Arranged, Order},
    charts::heatmap::{Heatmap, Normalise, Window},
    document::cell_table,
    learn::{Link, Sandbox},
    metrics::{Cell, ClassId},
    ui::{
        parts::{
            controls::{checkbox, class_picker, fixed, segmented, select},
            heatmap::{FEW_CLASSES, HeatmapChart, Viewport},
        },
        results::{Focus, Results, Selection},
    },
    wording::{quoted, weighed},
};

/// Kept with the file, so that coming back from a cell's rows finds the matrix as it was left.
#[derive(Clone, Copy, Default)]
pub struct MatrixView {
    normalise: RwSignal<Normalise>,
    is_swapped: RwSignal<bool>,
    hides_diagonal: RwSignal<bool>,
    order: RwSignal<Order>,
    worst: RwSignal<Option<usize>>,
    viewport: Viewport,
}

#[component]
pub fn Matrix(is_due: ReadSignal<bool>) -> impl IntoView {
    let results = Results::get();
    let MatrixView { normalise, is_swapped, hides_diagonal, order, worst, viewport } = results.matrix_view;
    let matrix = Memo::new(move |_| {
        let counted = results.counted.latest().filter(|_| is_due.get())?;
        Some(Arc::new(
            results.outline(|outline| Arranged::new(&outline.classes, &counted.confusion, order.get(), worst.get())),
        ))
    });
    let reorder = move |chosen| {
        order.set(chosen);
        viewport.set(None);
    };
    let keep = move |chosen| {
        worst.set(chosen);
        viewport.set(None);
    };
    let heatmap = Memo::new(move |_| {
        let (matrix, usual_rows, selection) =
            (matrix.get()?, results.convention().rules().matrix_rows, results.selection.get());
        Some(Heatmap {
            normalise: normalise.get(),
            hides_diagonal: hides_diagonal.get(),
            highlight: results.focus.get().and_then(Focus::highlight),
            selected: selection
                .truth
                .and_then(|class| matrix.place_of(class))
                .zip(selection.prediction.and_then(|class| matrix.place_of(class))),
            ..Heatmap::new(matrix, if is_swapped.get() { usual_rows.other() } else { usual_rows })
        })
    });
    let choose = move |truth: Option<usize>, prediction: Option<usize>| {
        let class = |place: Option<usize>| matrix.get_untracked()?.classes[place?];
        // The merged rest is no one class, so it has no list of rows.
        if truth.is_some() == class(truth).is_some() && prediction.is_some() == class(prediction).is_some() {
            results.show_rows(Selection { truth: class(truth), prediction: class(prediction) });
        }
    };
    let zoom_to = move |truth: ClassId, prediction: ClassId| {
        results.selection.set(Selection { truth: Some(truth), prediction: Some(prediction) });
        if heatmap.get_untracked().is_some_and(|heatmap| heatmap.selected.is_none()) {
            keep(None);
        }
        let Some(heatmap) = heatmap.get_untracked() else { return };
        viewport.set(
            heatmap.selected.map(|places| Window::around(heatmap.oriented(places), 11, heatmap.matrix.classes.len())),
        );
    };
    let is_large = results.class_count() > FEW_CLASSES;
    let most_confused = move || {
        let Cell { truth, prediction, count } =
            results.score_when_free(|scorer| scorer.evidence.confusion.worst_confusions(1))?.pop()?;
        let text = format!(
            "The commonest mistake is {} predicted as {}, in {}. ",
            quoted(&results.class_name(truth)),
            quoted(&results.class_name(prediction)),
            weighed(count, "row")
        );
        Some(view! {
            {text}
            {is_large.then(|| view! { <button class="link" on:click=move |_| zoom_to(truth, prediction)>"Zoom to it"</button>" " })}
            <button class="link" on:click=move |_| results.show_rows(Selection { truth: Some(truth), prediction: Some(prediction) })>"See the rows"</button>" "
        })
    };
    let sandbox = move || {
        let sandbox =
            results.outline(|outline| Sandbox::from_matrix(&outline.classes, &results.counted.latest()?.confusion))?;
        let text = if sandbox.names().len() < results.class_count() {
            "Open in the sandbox (8 largest classes)"
        } else {
            "Open in the sandbox"
        };
        Some(view! { <a href=format!("#learn?{}", Link { sandbox, ..Link::default() }.to_query())>{text}</a> })
    };
    let amounts = fixed(
        [None, Some(10), Some(20), Some(40)]
            .into_iter()
            .filter(|worst| worst.is_none_or(|worst| worst + 1 < results.class_count())),
        |worst| worst.map_or("All classes".to_owned(), |worst| format!("The {worst} most confused")),
    );
    let found = Signal::derive(move || {
        Some(results.selection.get()).filter(|cell| cell.truth == cell.prediction).and_then(|cell| cell.truth)
    });
    view! {
        <section class="card">
            <div class="card-head">
                <h2>"Confusion matrix"</h2>
                <div class="controls">
                    <span class="note">"Share of"</span>
                    {segmented("Share of", fixed(Normalise::ALL, |normalise| normalise.title().to_owned()), normalise)}
                    <button aria-pressed=move || is_swapped.get().to_string() on:click=move |_| is_swapped.update(|is_swapped| *is_swapped = !*is_swapped)>"Swap axes"</button>
                </div>
            </div>
            {(results.class_count() > 5).then(|| view! {
                <div class="controls">
                    {select("Order", fixed(Order::ALL, |order| order.title().to_owned()), order.into(), reorder)}
                    {is_large.then(|| select("Keep", amounts, worst.into(), keep))}
                    {is_large.then(|| class_picker("Find", "a class", found, move |class| class.into_iter().for_each(|class| zoom_to(class, class))))}
                    {checkbox("Hide the diagonal", hides_diagonal)}
                </div>
            })}
            <HeatmapChart title="Confusion matrix" heatmap viewport on_choose=choose table=Callback::new(move |()| results.score(cell_table).unwrap_or_default()) />
            <p class="with-links">{most_confused}{sandbox}</p>
        </section>
    }
}
