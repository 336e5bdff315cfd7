//! The small menu under each chart and table.

use leptos::{html, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Blob, HtmlCanvasElement};

use super::{chart::paint_on, controls::copy_button};
use crate::{
    charts::{Scene, to_svg},
    export::Table,
    ui::browser,
};

const PNG_PIXEL_RATIO: f64 = 3.0;
const MARGIN: f64 = 12.0;

fn file_name(title: &str, ending: &str) -> String {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{}.{ending}", words.join("-").to_lowercase())
}

/// It closes when the focus leaves it, or on Escape.
#[component]
pub fn Menu(label: &'static str, about: String, children: Children) -> impl IntoView {
    let details = NodeRef::<html::Details>::new();
    let close_unless = move |stays: bool| {
        details.get_untracked().iter().filter(|_| !stays).for_each(|details| details.set_open(false))
    };
    let holds = move |target: Option<web_sys::EventTarget>| {
        details.get_untracked().is_some_and(|details| details.contains(target.as_ref().and_then(JsCast::dyn_ref)))
    };
    view! {
        <details class="menu" node_ref=details on:focusout=move |event| close_unless(holds(event.related_target())) on:keydown=move |event| close_unless(event.key() != "Escape")>
            <summary aria-label=format!("{label} {about}")>{label}</summary>
            // Safari gives a clicked button no focus, which would close the menu under the click.
            <div on:mousedown=|event| event.prevent_default()>{children()}</div>
        </details>
    }
}

fn save_png(scene: &Scene, name: String) {
    let Ok(canvas) = document().create_element("canvas").map(JsCast::unchecked_into::<HtmlCanvasElement>) else {
        return;
    };
    paint_on(&canvas, scene, PNG_PIXEL_RATIO);
    let save = Closure::once_into_js(move |blob: Option<Blob>| blob.iter().for_each(|blob| browser::save(&name, blob)));
    let _ = canvas.to_blob(save.unchecked_ref());
}

/// `scene` is the chart on a light background, as documents have.
#[component]
pub fn Export(
    #[prop(into)] title: String,
    #[prop(optional)] scene: Option<Callback<(), Option<Scene>>>,
    #[prop(optional_no_strip)] table: Option<Callback<(), Table>>,
) -> impl IntoView {
    let name = StoredValue::new(title.clone());
    let name = move |ending: &str| file_name(&name.read_value(), ending);
    let pictures = scene.map(|scene| {
        let picture = move || scene.run(()).map(|scene| scene.with_margin(MARGIN));
        let svg = move |_| picture().iter().filter_map(|scene| to_svg(scene).ok()).for_each(|svg| browser::save(&name("svg"), &browser::blob(svg.as_bytes(), "image/svg+xml")));
        view! {
            <button on:click=svg>"Save as SVG"</button>
            <button on:click=move |_| picture().iter().for_each(|scene| save_png(scene, name("png")))>"Save as PNG"</button>
        }
    });
    let tables = table.map(|table| {
        view! {
            <button on:click=move |_| browser::save(&name("csv"), &browser::blob(&table.run(()).csv(), "text/csv"))>"Save as CSV"</button>
            {copy_button("Copy as Markdown", move || table.run(()).markdown())}
            {copy_button("Copy as LaTeX", move || table.run(()).latex())}
        }
    });
    view! { <div class="export"><Menu label="Export" about=title>{pictures}{tables}</Menu></div> }
}
