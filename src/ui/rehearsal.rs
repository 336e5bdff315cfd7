//! Browsers compile each WebAssembly function the first time that it runs, which would add a tenth of a second to the
//! first file. So a made-up one is shown first, off the page, while the user is still choosing theirs.

use std::sync::Arc;

use futures::StreamExt;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{
    app::{App, Job, Loaded, View},
    browser::{self, Moment},
    parts::heatmap::FEW_CLASSES,
    workspace::Workspace,
};
use crate::worker::{page::Session, protocol::Opened};

/// With enough classes for the matrix to have all its controls.
fn made_up_file() -> String {
    const CLASSES: usize = FEW_CLASSES + 1;
    let headers: String = (0..CLASSES).map(|class| format!(",prob_c{class}")).collect();
    let row = |row: usize| {
        let (truth, prediction) = (row % CLASSES, (row + row % 2 * row) % CLASSES);
        let scores: String = (0..CLASSES).map(|class| if class == prediction { ",1" } else { ",0" }).collect();
        format!("c{truth},c{prediction},{},{}{scores}\n", row / CLASSES / 2, row / CLASSES % 2)
    };
    format!("truth,prediction,param_k,fold{headers}\n") + &(0..4 * CLASSES).map(row).collect::<String>()
}

pub async fn run() -> Option<()> {
    let file = made_up_file();
    let files = vec![(String::new(), browser::blob(file.as_bytes(), "text/csv"))];
    let job = Job::of(files);
    let (session, opened) = Session::open(&job.files, &job.options, |_| ()).await.ok()?;
    // As for a large file, the figures of probabilities are to come later.
    let loaded = Loaded { job, session, opened: Arc::new(Opened { first_passes: None, ..opened }) };
    let stage: HtmlElement = document().create_element("div").ok()?.unchecked_into();
    let (painted, mut moments) = futures::channel::mpsc::unbounded();
    let mounted = leptos::mount::mount_to(stage.clone(), move || {
        App::provide().fragment.set(View::Overview.fragment());
        view! { <Workspace loaded on_painted=move |_, moment| _ = painted.unbounded_send(moment) /> }
    });
    while moments.next().await? != Moment::OverviewComplete {}
    // Laying it out loads the fonts. It leaves again before anything can see it.
    document().body()?.append_child(&stage).ok()?;
    stage.offset_height();
    stage.remove();
    drop(mounted);
    Some(())
}
