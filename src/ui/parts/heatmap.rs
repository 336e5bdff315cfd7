//! A heatmap that can be pointed at, zoomed and panned, by mouse, touch or keyboard.

use std::sync::Arc;

use itertools::Itertools;
use leptos::{ev, prelude::*};

use super::{
    chart::{Surface, spoken},
    export::Export,
};
use crate::{
    charts::{
        Point, Theme,
        heatmap::{Heatmap, Layout, Places, Window},
    },
    export::Table,
    ui::App,
};

const MOST_CELLS_SPOKEN: usize = 40;
const DRAG_PX: f64 = 4.0;
/// With no more classes than this, every cell can be read without zooming.
pub const FEW_CLASSES: usize = 12;

/// The part of a matrix that is in view; `None` for all of it.
pub type Viewport = RwSignal<Option<Window>>;

#[component]
pub fn HeatmapChart(
    title: &'static str,
    heatmap: Memo<Option<Heatmap>>,
    viewport: Viewport,
    /// Given the places of a cell's truth and prediction. Either is `None` when the click was on the other's label.
    #[prop(optional, into)]
    on_choose: Option<Callback<(Option<usize>, Option<usize>)>>,
    #[prop(optional, into)] table: Option<Callback<(), Table>>,
) -> impl IntoView {
    let (app, surface) = (App::get(), Surface::new());
    let classes = Memo::new(move |_| heatmap.read().as_ref().map_or(0, |heatmap| heatmap.matrix.classes.len()));
    let window = move || {
        viewport
            .get()
            .filter(|window| window.span < classes.get())
            .map_or(Window::whole(classes.get()), |window| window.moved(0.0, 0.0, classes.get()))
    };
    let shown = move || heatmap.get().map(|heatmap| Heatmap { window: window(), ..heatmap });
    let layout = Memo::new(move |_| Some(Layout::new(&shown()?, surface.width.get()?)));
    surface.show(move || Some(Arc::new(shown()?.scene(&layout.get()?, &app.theme.get()))));

    // By row and column.
    let cursor = RwSignal::new(None::<Places>);
    let pointed = move || cursor.get().filter(|&places| window().contains(places));
    let tip = Signal::derive(move || {
        let (places, heatmap) = (pointed()?, heatmap.get()?);
        let cell = layout.get()?.cell(places);
        Some(((cell.centre().0, cell.top + 6.0), heatmap.describe(heatmap.oriented(places))))
    });
    let zoom = move |factor: f64, at: Point| viewport.set(Some(window().zoomed(factor, at, classes.get())));
    let choose = move |row: Option<usize>, column: Option<usize>| {
        let Some((on_choose, heatmap)) = on_choose.zip(heatmap.get_untracked()) else { return };
        on_choose.run(if heatmap.oriented((0, 1)) == (0, 1) { (row, column) } else { (column, row) });
    };

    let (grip, has_dragged) = (StoredValue::new(None::<(Point, Window)>), StoredValue::new(false));
    let on_move = move |event: ev::PointerEvent| {
        let (Some(layout), point) = (layout.get_untracked(), surface.point_of(&event)) else { return };
        if let Some((from, start)) =
            grip.get_value().filter(|(_, start)| event.buttons() == 1 && start.span < classes.get())
        {
            let (across, down) = (from.0 - point.0, from.1 - point.1);
            has_dragged.update_value(|has_dragged| *has_dragged |= across.hypot(down) > DRAG_PX);
            if has_dragged.get_value() {
                viewport.set(Some(start.moved(down / layout.cell_px, across / layout.cell_px, classes.get())));
            }
        }
        let places = layout.places_at(point).filter(|_| !(has_dragged.get_value() && event.buttons() == 1));
        cursor.maybe_update(|known| std::mem::replace(known, places) != places);
    };
    let on_click = move |event: ev::MouseEvent| {
        let (Some(layout), point, false) = (layout.get_untracked(), surface.point_of(&event), has_dragged.get_value())
        else {
            return;
        };
        let Some((row, column)) = layout.places_at(point) else { return };
        // Nobody can hit one cell of a thousand, so a click there goes closer first.
        if layout.cell_px < 5.0 {
            return viewport.set(Some(Window::around((row, column), (layout.window.span / 8).max(24), classes.get())));
        }
        choose(Some(row).filter(|_| point.1 >= layout.grid.top), Some(column).filter(|_| point.0 >= layout.grid.left));
    };
    let on_wheel = move |event: ev::WheelEvent| {
        if let Some(layout) = layout.get_untracked().filter(|_| event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            zoom((event.delta_y().clamp(-40.0, 40.0) / 160.0).exp(), layout.shares(surface.point_of(&event)));
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let (view, count) = (window(), classes.get());
        let (row, column) = pointed().unwrap_or((view.first_row, view.first_column));
        let stride = if pointed().is_none() {
            0
        } else if event.shift_key() {
            10
        } else {
            1
        };
        let moved = match event.key().as_str() {
            "ArrowUp" => (row.saturating_sub(stride), column),
            "ArrowDown" => ((row + stride).min(count - 1), column),
            "ArrowLeft" => (row, column.saturating_sub(stride)),
            "ArrowRight" => (row, (column + stride).min(count - 1)),
            key @ ("+" | "=" | "-") if !event.ctrl_key() && !event.meta_key() => {
                return viewport.set(Some(Window::around(
                    (row, column),
                    if key == "-" { view.span * 2 } else { view.span / 2 },
                    count,
                )));
            }
            "Enter" | " " => {
                event.prevent_default();
                return choose(Some(row), Some(column));
            }
            _ => return,
        };
        event.prevent_default();
        if !view.contains(moved) {
            viewport.set(Some(view.moved(moved.0 as f64 - row as f64, moved.1 as f64 - column as f64, count)));
        }
        cursor.set(Some(moved));
    };

    let marker = move || {
        let cell = layout.get()?.cell(pointed()?);
        let cell = cell.inset((cell.width - 7.0).min(0.0) / 2.0);
        let px = |css_px: f64| format!("{css_px}px");
        Some(
            view! { <div class="cursor" style:left=px(cell.left) style:top=px(cell.top) style:width=px(cell.width) style:height=px(cell.height)></div> },
        )
    };
    let in_words = move || {
        let heatmap = heatmap.get()?;
        let largest =
            heatmap.matrix.confusion.cells().iter().k_largest_by(MOST_CELLS_SPOKEN, |a, b| a.count.total_cmp(&b.count));
        Some(largest.map(|cell| heatmap.describe((cell.truth.into(), cell.prediction.into()))).join(" "))
    };
    let for_export = Callback::new(move |()| {
        shown()
            .zip(surface.width.get())
            .map(|(heatmap, width)| heatmap.scene(&Layout::new(&heatmap, width.max(560.0)), &Theme::LIGHT))
    });
    view! {
        <figure class="chart">
            <div class="frame" node_ref=surface.frame style:height=move || format!("{}px", layout.get().map_or(320.0, |layout| layout.height.ceil()))>
                <canvas
                    node_ref=surface.canvas
                    role="img"
                    tabindex="0"
                    aria-label=format!("{title}. The arrow keys move between cells, and plus and minus zoom.")
                    class:clickable=move || on_choose.is_some() && pointed().is_some()
                    class:pannable=move || { window().span < classes.get() }
                    on:pointerdown=move |event| { grip.set_value(Some((surface.point_of(&event), window()))); has_dragged.set_value(false); }
                    on:pointermove=on_move
                    on:pointerleave=move |_| { cursor.set(None); grip.set_value(None); }
                    on:blur=move |_| _ = cursor.try_set(None)
                    on:click=on_click
                    on:wheel=on_wheel
                    on:keydown=on_key
                ></canvas>
                {marker}
                {surface.tooltip(tip)}
            </div>
            {spoken(in_words)}
            <Show when=move || { classes.get() > FEW_CLASSES }>
                <div class="controls zoom">
                    <button on:click=move |_| zoom(0.5, (0.5, 0.5))>"Zoom in"</button>
                    <button on:click=move |_| zoom(2.0, (0.5, 0.5))>"Zoom out"</button>
                    <button on:click=move |_| viewport.set(None)>"Show all"</button>
                    <span class="note">"Or Ctrl + scroll, and drag."</span>
                </div>
            </Show>
            <Export title scene=for_export table />
        </figure>
    }
}
