//! Components on their own, in a real browser.

#![cfg(all(target_arch = "wasm32", feature = "page"))]

use std::sync::Arc;

use classlens::{
    charts::{Axis, Plot, Rect, Scene, Target, Theme},
    learn::Sandbox,
    ui::{
        App, Editor, MatrixEditor,
        parts::{
            chart::{Chart, paint_on},
            table::{Cell, DataTable, Grid},
        },
    },
};
use leptos::{prelude::*, task::tick};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{
    CanvasRenderingContext2d, Event, HtmlCanvasElement, HtmlElement, HtmlInputElement, KeyboardEvent, KeyboardEventInit,
};

wasm_bindgen_test_configure!(run_in_browser);

struct Mounted(HtmlElement);

impl Mounted {
    async fn new<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) -> Self {
        let holder: HtmlElement = document().create_element("div").unwrap().unchecked_into();
        document().body().unwrap().append_child(&holder).unwrap();
        leptos::mount::mount_to(holder.clone(), || {
            App::provide();
            view()
        })
        .forget();
        settle().await;
        Self(holder)
    }

    fn one<T: JsCast>(&self, selector: &str) -> T {
        self.0.query_selector(selector).unwrap().expect(selector).unchecked_into()
    }

    fn texts(&self, selector: &str) -> Vec<String> {
        let nodes = self.0.query_selector_all(selector).unwrap();
        (0..nodes.length()).filter_map(|index| nodes.get(index)?.text_content()).collect()
    }

    async fn click(&self, selector: &str) {
        self.one::<HtmlElement>(selector).click();
        settle().await;
    }

    async fn type_into(&self, selector: &str, text: &str) {
        let input: HtmlInputElement = self.one(selector);
        input.set_value(text);
        input.dispatch_event(&Event::new("input").unwrap()).unwrap();
        settle().await;
    }
}

/// A chart is drawn in the next frame.
async fn settle() {
    let (drawn, frame) = futures::channel::oneshot::channel();
    tick().await;
    request_animation_frame(move || _ = drawn.send(()));
    frame.await.unwrap();
    for _ in 0..10 {
        tick().await;
    }
}

#[wasm_bindgen_test]
async fn a_table_sorts_searches_and_keeps_markup_as_text() {
    let rows = [("<b>elm</b>", Some(0.5)), ("ash", None), ("oak", Some(0.9))]
        .map(|(name, value)| vec![Cell::new(name), Cell::new(value)]);
    let grid = Signal::stored(Some(Arc::new(Grid {
        headers: vec!["Class".into(), "Score".into()],
        rows: rows.into(),
        footer: Vec::new(),
    })));
    let table = Mounted::new(move || view! { <DataTable title="Scores" grid finder=Some("Find") /> }).await;

    table.click("thead th:last-child button").await;
    assert_eq!(table.texts("tbody td"), ["0.900", "0.500", "undefined"]);
    table.click("thead th:last-child button").await;
    assert_eq!(table.texts("tbody th"), ["<b>elm</b>", "oak", "ash"]);
    table.type_into("input", "OA").await;
    assert_eq!(table.texts("tbody th"), ["oak"]);
}

#[wasm_bindgen_test]
async fn the_sandbox_refuses_a_bad_count_at_its_cell_and_undoes_a_good_one() {
    let editor = Editor::new(Sandbox::new(&["a", "b"], &[5, 1, 2, 7]).unwrap());
    let sandbox = Mounted::new(move || view! { <MatrixEditor editor /> }).await;
    let (cell, first_row) = ("[aria-label='a predicted as b']", || editor.sandbox.read_untracked().counts()[0].clone());

    sandbox.type_into(cell, "-3").await;
    assert_eq!(
        (sandbox.texts("[role=alert]"), first_row()),
        (vec!["A count cannot be negative.".to_owned()], vec![5, 1])
    );
    assert_eq!(sandbox.one::<HtmlElement>(cell).get_attribute("aria-invalid").as_deref(), Some("true"));

    sandbox.type_into(cell, "4").await;
    sandbox.type_into(cell, "40").await;
    assert_eq!((sandbox.texts("[role=alert]").len(), first_row()), (0, vec![5, 40]));
    sandbox.click(".controls button").await;
    assert_eq!((first_row(), sandbox.one::<HtmlInputElement>(cell).value()), (vec![5, 1], "1".to_owned()));
}

#[wasm_bindgen_test]
async fn a_chart_is_stepped_through_and_chosen_from_by_keyboard() {
    let chosen = RwSignal::new(Target::Nothing);
    let draw = |width, theme: &Theme| {
        let mut plot = Plot::new(width, 100.0, Axis::unit("x"), Axis::unit("y"), &[], theme);
        (0..3).for_each(|point| {
            plot.hotspot((point as f64 / 2.0, 0.5), Target::Candidate(point), format!("point {point}"))
        });
        Some(plot.scene)
    };
    let chart =
        Mounted::new(move || view! { <Chart title="Points" draw on_choose=move |target| chosen.set(target) /> }).await;
    for key in ["ArrowRight", "ArrowRight", "Enter"] {
        let init = KeyboardEventInit::new();
        init.set_key(key);
        chart
            .one::<HtmlElement>("canvas")
            .dispatch_event(&KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap())
            .unwrap();
        settle().await;
    }
    assert_eq!((chart.texts(".tooltip"), chosen.get_untracked()), (vec!["point 1".to_owned()], Target::Candidate(1)));
}

#[wasm_bindgen_test]
fn a_canvas_has_sharp_edges_at_any_pixel_ratio() {
    let mut scene = Scene::new(20.0, 10.0, &Theme::LIGHT);
    scene.fill(Rect::new(3.3, 0.0, 7.4, 10.0), Theme::LIGHT.ink);
    for ratio in [1.0, 1.5, 2.0, 3.0] {
        let canvas: HtmlCanvasElement = document().create_element("canvas").unwrap().unchecked_into();
        paint_on(&canvas, &scene, ratio).unwrap();
        assert_eq!(f64::from(canvas.width()), 20.0 * ratio);
        let context: CanvasRenderingContext2d = canvas.get_context("2d").unwrap().unwrap().unchecked_into();
        let mut reds: Vec<u8> =
            context.get_image_data(0.0, 2.0, 20.0 * ratio, 1.0).unwrap().data().iter().copied().step_by(4).collect();
        reds.dedup();
        assert_eq!(reds, [255, Theme::LIGHT.ink.rgb[0], 255], "at a ratio of {ratio}");
    }
}
