//! A scene on a canvas that is sharp at any pixel ratio, follows its container's width, and works by keyboard.

use std::{sync::Arc, time::Duration};

use itertools::Itertools;
use leptos::{ev, html, prelude::*};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast, JsValue, closure::Closure};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData, ResizeObserver};

use super::export::Export;
use crate::{
    charts::{Point, Raster, Scene, Target, Theme, UNITS_PER_CSS_PX, paint},
    ui::{App, browser, pace},
};

const MOST_SPOTS_SPOKEN: usize = 60;
const WORDS_WAIT: Duration = Duration::from_millis(250);
const OFF_PAGE_WIDTH: f64 = 400.0;

fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

fn blit(context: &CanvasRenderingContext2d, raster: &Raster) -> Result<(), JsValue> {
    let small: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    small.set_width(raster.side as u32);
    small.set_height(raster.side as u32);
    let image = ImageData::new_with_u8_clamped_array(Clamped(&raster.rgba), raster.side as u32)?;
    context_of(&small).ok_or(JsValue::NULL)?.put_image_data(&image, 0.0, 0.0)?;
    let [left, top, width, height] = [raster.rect.left, raster.rect.top, raster.rect.width, raster.rect.height]
        .map(|css_px| css_px * UNITS_PER_CSS_PX);
    context.set_image_smoothing_enabled(false);
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&small, left, top, width, height)
}

/// Gives the canvas one pixel for each of the device's, and paints it.
pub fn paint_on(canvas: &HtmlCanvasElement, scene: &Scene, pixel_ratio: f64) -> Option<()> {
    let [width, height] = [scene.width, scene.height].map(|css_px| (css_px * pixel_ratio).ceil());
    if (canvas.width(), canvas.height()) != (width as u32, height as u32) {
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
    }
    let style = web_sys::HtmlElement::style(canvas);
    style.set_property("width", &format!("{}px", width / pixel_ratio)).ok()?;
    style.set_property("height", &format!("{}px", height / pixel_ratio)).ok()?;
    let (context, scale) = (context_of(canvas)?, pixel_ratio / UNITS_PER_CSS_PX);
    context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
    context.set_line_join("round");
    paint(scene, &mut CanvasBackend::with_canvas_object(canvas.clone())?, pixel_ratio, |raster| {
        _ = blit(&context, raster)
    })
    .ok()
}

/// What every chart stands on: a frame whose width is measured, and a canvas in it.
#[derive(Clone, Copy)]
pub struct Surface {
    pub frame: NodeRef<html::Div>,
    pub canvas: NodeRef<html::Canvas>,
    /// `None` until the frame is on the page.
    pub width: RwSignal<Option<f64>>,
}

impl Surface {
    pub fn new() -> Self {
        let surface = Self { frame: NodeRef::new(), canvas: NodeRef::new(), width: RwSignal::new(None) };
        let measure = move || {
            let width = surface
                .frame
                .try_get_untracked()
                .flatten()
                .map(|frame| if frame.is_connected() { f64::from(frame.client_width()) } else { OFF_PAGE_WIDTH })
                .filter(|&width| width > 0.0);
            surface.width.try_maybe_update(|known| (std::mem::replace(known, width) != width, ()));
        };
        let watch = StoredValue::new_local(None::<(ResizeObserver, Closure<dyn Fn()>)>);
        Effect::new(move |_| {
            let frame = surface.frame.get()?;
            // Measuring lays the page out, which would make one long task of that and building it.
            request_animation_frame(measure);
            let on_resize = Closure::<dyn Fn()>::new(move || request_animation_frame(measure));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&frame);
            watch.set_value(Some((observer, on_resize)));
            Some(())
        });
        on_cleanup(move || {
            _ = watch.try_with_value(|watch| watch.iter().for_each(|(observer, _)| observer.disconnect()))
        });
        surface
    }

    /// Repaints whenever the scene changes.
    pub fn show(self, scene: impl Fn() -> Option<Arc<Scene>> + 'static) {
        let app = App::get();
        Effect::new(move |_| pace::when_free(|| paint_on(&self.canvas.get()?, &*scene()?, app.pixel_ratio.get())));
    }

    pub fn point_of(self, event: &ev::MouseEvent) -> Point {
        let corner = self.frame.get_untracked().map(|frame| frame.get_bounding_client_rect());
        corner.map_or((0.0, 0.0), |corner| {
            (f64::from(event.client_x()) - corner.left(), f64::from(event.client_y()) - corner.top())
        })
    }

    /// A sentence above a point, kept inside the frame. It is spoken as it changes.
    pub fn tooltip(self, tip: Signal<Option<(Point, String)>>) -> impl IntoView {
        let shown = move || {
            let (((x, y), text), width) = (tip.get()?, self.width.get()?);
            let room = width.min(280.0);
            let left = (x - room / 2.0).clamp(0.0, width - room);
            Some(
                view! { <div class="tooltip" style:left=format!("{left}px") style:top=format!("{y}px") style:width=format!("{room}px")><span>{text}</span></div> },
            )
        };
        view! { <div aria-live="polite">{shown}</div> }
    }
}

/// A chart in words, for screen readers. Writing so much text and laying it out is slow, so the pictures go first.
pub fn spoken(words: impl Fn() -> Option<String> + 'static) -> impl IntoView {
    let (is_due, shown) = (RwSignal::new(false), RwSignal::new(None));
    set_timeout(move || _ = is_due.try_set(true), WORDS_WAIT);
    Effect::new(move |_| {
        if is_due.get() {
            let words = words();
            browser::after_paint(move || _ = shown.try_set(words));
        }
    });
    view! { <p class="spoken">{shown}</p> }
}

impl Default for Surface {
    fn default() -> Self {
        Self::new()
    }
}

#[component]
pub fn Chart(
    #[prop(into)] title: String,
    draw: impl Fn(f64, &Theme) -> Option<Scene> + Send + Sync + 'static,
    #[prop(optional, into)] on_choose: Option<Callback<(Target,)>>,
    #[prop(optional, into)] on_point: Option<Callback<(Target,)>>,
) -> impl IntoView {
    chart(title, Callback::new(move |(width, theme)| draw(width, &theme)), on_choose, on_point)
}

fn chart(
    title: String,
    draw: Callback<(f64, Theme), Option<Scene>>,
    on_choose: Option<Callback<(Target,)>>,
    on_point: Option<Callback<(Target,)>>,
) -> AnyView {
    let (app, surface) = (App::get(), Surface::new());
    let scene = pace::memo(move || draw.run((surface.width.get()?, app.theme.get())).map(Arc::new));
    surface.show(move || scene.get());
    let pointed = RwSignal::new(None::<usize>);
    let spot = move || scene.get()?.hotspots.get(pointed.get()?).cloned();
    let target = move || untrack(spot).map_or(Target::Nothing, |spot| spot.target);
    let point_at = move |index: Option<usize>| {
        if index != pointed.get_untracked() {
            pointed.set(index);
            on_point.inspect(|on_point| on_point.run((target(),)));
        }
    };
    let point = move |event: &ev::MouseEvent| {
        point_at(scene.get_untracked().and_then(|scene| scene.hotspot_at(surface.point_of(event))))
    };
    let choose = move || _ = on_choose.inspect(|on_choose| on_choose.run((target(),)));
    let on_key = move |event: ev::KeyboardEvent| {
        let (last, at) =
            (scene.get_untracked().map_or(0, |scene| scene.hotspots.len().saturating_sub(1)), pointed.get_untracked());
        match event.key().as_str() {
            "ArrowRight" | "ArrowDown" => point_at(Some(at.map_or(0, |at| (at + 1).min(last)))),
            "ArrowLeft" | "ArrowUp" => point_at(Some(at.map_or(last, |at| at.saturating_sub(1)))),
            "Home" => point_at(Some(0)),
            "End" => point_at(Some(last)),
            "Enter" | " " => choose(),
            _ => return,
        }
        event.prevent_default();
    };
    let in_words = move || {
        let scene = scene.get()?;
        Some(
            scene
                .hotspots
                .iter()
                .step_by(scene.hotspots.len().div_ceil(MOST_SPOTS_SPOKEN).max(1))
                .map(|spot| &spot.text)
                .join(" "),
        )
    };
    let for_export = Callback::new(move |()| draw.run((surface.width.get_untracked()?.max(480.0), Theme::LIGHT)));
    view! {
        <figure class="chart">
            <div class="frame" node_ref=surface.frame style:height=move || format!("{}px", scene.get().map_or(200.0, |scene| scene.height.ceil()))>
                <canvas
                    node_ref=surface.canvas
                    role="img"
                    tabindex="0"
                    aria-label=format!("{title}. The arrow keys step through its points.")
                    class:clickable=move || on_choose.is_some() && spot().is_some()
                    on:pointermove=move |event| point(&event)
                    on:pointerleave=move |_| point_at(None)
                    on:blur=move |_| point_at(None)
                    on:click=move |event| { point(&event); choose(); }
                    on:keydown=on_key
                ></canvas>
                {move || spot().map(|spot| view! { <div class="spot" style:left=format!("{}px", spot.at.0) style:top=format!("{}px", spot.at.1)></div> })}
                {surface.tooltip(Signal::derive(move || spot().map(|spot| (spot.at, spot.text))))}
            </div>
            {spoken(in_words)}
            <Export title scene=for_export />
        </figure>
    }
    .into_any()
}
