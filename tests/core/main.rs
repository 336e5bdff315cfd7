//! Tests of everything that needs no browser. Expected values come from the real tools, or from arithmetic.

#![cfg(not(target_arch = "wasm32"))]

mod candidates;
mod charts;
mod containers;
mod experiments;
mod explanations;
mod exports;
mod intervals;
mod lessons;
mod printed;
mod properties;
mod reading;
mod recorded_cases;
mod recorded_statistics;
mod roles;
mod scanning;
mod shapes;
mod simulation;
mod support;
