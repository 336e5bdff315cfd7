//! Browsers compile each WebAssembly function the first time that it runs, which would add a tenth of a second to the
//! first file. So a made-up one is shown first, off the page, while the user is still choosing theirs.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{
    app::{App, Job, Loaded, View},
    browser,
    workspace::Workspace,
};
use crate::worker::page::Session;

pub async fn run() -> Option<()> {
    let rows = (0..24).map(|row| format!("c{},c{},0.5,0.3,0.2,{},{}\n", row % 3, row % 5 % 3, row / 12, row / 6 % 2));
    let file = "truth,prediction,prob_c0,prob_c1,prob_c2,param_k,fold\n".to_owned() + &rows.collect::<String>();
    let job = Job::of(vec![(String::new(), browser::blob(file.as_bytes(), "text/csv"))]);
    let (session, opened) = Session::open(&job.files, &job.options, |_| ()).await.ok()?;
    let loaded = Loaded { job, session, opened: Arc::new(opened) };
    let stage = leptos::mount::mount_to(document().create_element("div").ok()?.unchecked_into(), move || {
        let app = App::provide();
        app.fragment.set(View::Overview.fragment());
        // An app that is busy with a file sets no marks.
        app.progress.set(Some(Default::default()));
        view! { <Workspace loaded /> }
    });
    set_timeout(move || drop(stage), Duration::from_millis(400));
    Some(())
}
