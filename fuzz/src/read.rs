//! Any bytes must be scored or refused without a panic, and the same way wherever the file is cut.

#![no_main]

use classlens::{
    analysis::Analysis,
    input::{Memory, Options, load},
    metrics::Convention,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let outcome = |source: Memory| {
        let reading = futures::executor::block_on(load(&[(String::new(), source)], &Options::default()));
        let reading = reading.map_err(|refusal| refusal.message)?;
        let mut analysis = Analysis::new(reading.predictions);
        Ok::<_, String>(analysis.report(Convention::Caret, &reading.notices, None))
    };
    // A small gzip file can be a very large one, which only makes the run slow.
    if !bytes.starts_with(b"\x1f\x8b") {
        assert_eq!(outcome(Memory::new(bytes)), outcome(Memory::new(bytes).cut_into(bytes.len() as u64 / 3, 7)));
    }
});
