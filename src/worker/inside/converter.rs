//! The worker that is downloaded only when needed. It makes delimited text out of xlsx, Parquet or an experiment.

use wasm_bindgen::JsCast;

use super::blobs;
use crate::{
    input::Refusal,
    worker::{
        link::{Parcel, report_progress, serve},
        protocol::{Conversion, Converted},
    },
};

pub fn start() {
    serve(|request| async move {
        let converted = match request.value() {
            Conversion::Unpack(container) => {
                blobs::unpack(request.attachments[0].unchecked_ref(), container).map(|text| (text, Vec::new()))
            }
            Conversion::Run(experiment) => experiment
                .run(report_progress)
                .map(|outcome| (blobs::of_bytes(&outcome.csv), outcome.notices))
                .map_err(Refusal::new),
        };
        let attachments = converted.iter().map(|(text, _)| text.into()).collect();
        let notices: Converted = converted.map(|(_, notices)| notices);
        Parcel::new(&notices, attachments)
    });
}
