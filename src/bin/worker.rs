//! The worker that reads a file and answers questions about it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    classlens::worker::inside::owner::start();
}
