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
mod pace;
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
    // One after the other, they leave a core to the browser, which may still be setting its window up.
    leptos::task::spawn_local(async {
        rehearsal::run().await;
        crate::worker::page::prepare().await;
    });
}
