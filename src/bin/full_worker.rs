//! The worker with the `tables` feature, for xlsx, Parquet and experiments. It is downloaded only when needed.

fn main() {
    #[cfg(target_arch = "wasm32")]
    classlens::worker::inside::owner::start();
}
