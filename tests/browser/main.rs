//! The built `dist/`, driven in headless browsers as a person would drive it. Build it first: `scripts/build`.

#![cfg(not(target_arch = "wasm32"))]

mod exploring;
mod learning;
mod opening;
mod page;
mod sharing;
mod site;
