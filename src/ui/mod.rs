//! The page. It holds no rows: it asks the file's worker for what each view needs.

mod app;
mod ask;
mod browser;
mod classes;
mod columns;
mod compare;
mod downloads;
mod experiment;
mod learn;
mod overview;
pub mod parts;
mod rehearsal;
mod results;
mod rows;
mod shell;
mod welcome;
mod working;
mod workspace;

pub use app::App;
pub use learn::sandbox::{Editor, MatrixEditor};

/// Puts the app on the page.
pub fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::Shell);
    // The rehearsal asks first, so it gets a worker of its own and leaves the spare to warm up beside it.
    leptos::task::spawn_local(async { _ = futures::join!(rehearsal::run(), crate::worker::page::prepare()) });
}
