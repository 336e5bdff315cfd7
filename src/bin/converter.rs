//! The worker for xlsx, Parquet and experiments, which is downloaded only when needed.

fn main() {
    #[cfg(target_arch = "wasm32")]
    classlens::worker::inside::converter::start();
}
