use serde_json::json;

use crate::page::{Browser, Page};

const TREES: &str = "truth,pred\nash,ash\nash,ash\nash,elm\nelm,elm\nelm,elm\nelm,ash\npine,ash\npine,elm\n";

fn drop_a_file_and_read_the_overview(browser: Browser) {
    let page = Page::in_browser(browser);
    page.drop_file("trees.csv", TREES);
    page.wait_for_overview();
    let marks = page.script("return performance.getEntriesByType('mark').map(mark => mark.name)", json!(null));
    assert_eq!(marks, json!(["file-opened", "first-results", "overview-complete"]));
    page.see(".file-bar", "trees.csv 8 rows · 3 classes truth: truth prediction: pred");
    page.see(".averaging", "F1 0.381 ≠ 0.429 ≠ 0.500");
    page.see(".averaging", "“pine” is never predicted");
    page.wait_until(
        "new Set(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 500, 300).data).size > 20",
    );

    page.choose("Convention", "yardstick");
    page.see(".averaging", "F1 0.571");
    let report = page.report();
    assert_eq!(report["convention"], "yardstick");
    assert!((report["candidates"][0]["pooled"]["f1_macro"].as_f64().unwrap() - 4.0 / 7.0).abs() < 1e-12);

    page.open("tests/cases/forms/trees-polars.parquet");
    page.see(".file-bar", "200 rows · 4 classes");
    page.click("Rows");
    page.see(".rows", "Chêne vert");
}

#[test]
fn drop_a_file_and_read_the_overview_in_chromium() {
    drop_a_file_and_read_the_overview(Browser::Chromium);
}

#[test]
fn drop_a_file_and_read_the_overview_in_firefox() {
    drop_a_file_and_read_the_overview(Browser::Firefox);
}

#[test]
fn open_each_sample_and_fetch_nothing_until_it_is_needed() {
    let page = Page::new();
    let has_fetched = |part: &str| page.site.requests().iter().any(|request| request.contains(part));
    assert!(!has_fetched(".csv"));
    page.open_sample("A 45-row iris");
    page.see(".averaging", "Recall 0.933 0.933 0.933");
    page.see(".headline", "0.817 to 0.986");
    assert!(!has_fetched("tickets") && !has_fetched("full_worker"));
    page.open("tests/cases/forms/trees.xlsx");
    assert!(has_fetched("full_worker"));

    page.visit(&page.site.url);
    page.open_sample("Imbalanced");
    page.see(".averaging .finding", "below weighted, mostly because the small “fraud”");

    page.visit(&page.site.url);
    page.open_sample("Tuning k-NN");
    page.see(
        ".headline",
        "k = 17 by accuracy, macro F1 and macro ROC AUC; k = 13 by log loss; k = 9 by macro one-vs-all log loss",
    );
    page.see(".headline", "Nadeau–Bengio");
    page.press("//*[@class='small-plot']//canvas", "\u{e011}\u{e007}");
    page.wait_until("document.querySelector('[aria-label=Showing]').value == 'k = 1'");
    page.see(".spoken", "Of 750 rows that are truly “setosa”");
}

#[test]
fn a_bad_file_is_named_and_the_results_stay() {
    let page = Page::new();
    page.drop_file("trees.csv", TREES);
    page.wait_for_overview();
    page.drop_file("bad.csv", "truth,prob_a,prob_b\na,0.9,0.1\nb,0.2,0.8\na,high,0.5\nb,0.5,0.5\n");
    page.see("[role=alert]", "Line 4, column “prob_a”");
    assert_eq!(page.report()["rows"], 8);
}

#[test]
fn cancel_a_large_file_and_keep_the_results() {
    let page = Page::new();
    page.drop_file("trees.csv", TREES);
    page.wait_for_overview();
    // Empty lines are slow enough to be caught in the act, and count toward no limit.
    page.drop_parts(
        "large.csv",
        "[given, ...Array(200).fill(new Blob(['a,b\\n\\n'.repeat(400000)]))]",
        json!("truth,pred\n"),
    );
    page.click("Cancel");
    page.wait_until("!document.querySelector('.progress')");
    assert_eq!(page.report()["rows"], 8);
    page.drop_file("next.csv", "truth,pred\na,a\n");
    page.see(".file-bar", "next.csv 1 row · 1 class");
}

/// Makes workers see so many cores, and gathers in `readers` those that read megabytes at once.
fn pretend_cores(page: &Page, cores: usize) {
    let in_worker = format!(
        "Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {cores} }});
         const stream = Blob.prototype.stream, id = Math.random();
         Blob.prototype.stream = function () {{
           if (this.size > 4e6) new BroadcastChannel('readers').postMessage(id);
           return stream.call(this);
         }};"
    );
    let source = format!(
        "window.readers = new Set();
         (window.channel = new BroadcastChannel('readers')).onmessage = event => readers.add(event.data);
         Blob = new Proxy(Blob, {{ construct: (Blob, [parts, options]) =>
           new Blob(options?.type == 'text/javascript' ? [{}, ...parts] : parts, options) }});",
        json!(in_worker)
    );
    page.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    page.visit(&page.site.url);
}

#[test]
fn a_file_read_by_any_number_of_workers_loses_no_row() {
    for (cores, readers) in [(1, 1), (2, 1), (4, 3)] {
        let page = Page::new();
        pretend_cores(&page, cores);
        let rows = "a,a,\"two\nlines\",0.75,0.25\r\nb,a,,0.5,0.5\r\n";
        page.drop_parts("long.csv", "['truth,pred,note,prob_a,prob_b\\r\\n', given.repeat(400000)]", json!(rows));
        page.wait_for_overview();
        page.wait_until(&format!("readers.size == {readers}"));
        let report = page.report();
        assert_eq!((&report["rows"], &report["candidates"][0]["pooled"]["accuracy"]), (&json!(800_000), &json!(0.5)));
        assert_eq!(report["candidates"][0]["pooled"]["roc_auc_macro"], 1.0);
        page.click("Rows");
        page.click("Last rows");
        page.see(".rows tbody tr:last-child", "1,199,999 ✓ 0.750 a a two lines");
    }
}

#[test]
fn a_file_unpacked_by_several_workers_loses_no_row() {
    let page = Page::new();
    let records = "{\"truth\": \"a\", \"pred\": \"a\"}\n{\"truth\": \"b\", \"pred\": \"c\"}\n";
    let gzipped = "[await new Response(new Blob([given.repeat(300000)]).stream().pipeThrough(new CompressionStream('gzip'))).blob()]";
    for (name, parts) in [("long.jsonl", "[given.repeat(300000)]"), ("long.jsonl.gz", gzipped)] {
        page.drop_parts(name, parts, json!(records));
        page.see(".file-bar", &format!("{name} 600,000 rows · 3 classes"));
        assert_eq!(page.report()["candidates"][0]["pooled"]["accuracy"], 0.5);
        page.click("Rows");
        page.click("Last rows");
        page.see(".rows tbody tr:last-child", "599,999 ✓ a a");
    }
}

#[test]
fn work_that_takes_many_tasks_is_all_there_when_the_overview_is_complete() {
    let page = Page::new();
    // Each class has three rows, of which one is taken for the next class.
    let rows: String =
        (0..20_000).map(|id| format!("c{id},c{id}\nc{id},c{id}\nc{id},c{}\n", (id + 1) % 20_000)).collect();
    page.drop_file("many.csv", &format!("truth,pred\n{rows}"));
    page.wait_for_overview();
    let text = page.text(".averaging");
    assert!(text.contains("F1 0.667 0.667 0.667") && text.contains("recall agree") && !text.contains('…'), "{text}");
    page.click("Rows");
    page.see(".rows", "c0 c1");
    page.click("Classes");
    page.wait_until("document.querySelectorAll('tfoot small').length > 3");
}

#[test]
fn change_columns_without_dropping_the_file_again() {
    let page = Page::new();
    page.drop_file("unnamed.csv", "left,right\na,a\nb,a\nb,b\nb,a\n");
    page.see("[role=alert]", "which is the truth");
    page.click("Apply");
    page.see(".averaging", "Recall 0.667");
    page.click("Change columns");
    page.choose("Role of right", "Truth");
    page.choose("Role of left", "Prediction");
    page.click("Apply");
    page.see(".file-bar", "truth: right prediction: left");
    assert_eq!(page.report()["candidates"][0]["per_class"]["a"]["support"], 3);
}

#[test]
fn answer_a_question_flip_a_notice_paste_cells_and_pick_several_files() {
    let page = Page::new();
    page.pick(&["tests/cases/forms/trees-r-table.csv"]);
    page.click("Rows are the prediction");
    page.see(".notices", "prediction in its rows");
    page.see(".file-bar", "rows of counts · 4 classes");

    let paste = "const clipboardData = new DataTransfer();
                 clipboardData.setData('text/plain', given);
                 document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));";
    page.script(paste, json!("Actual\tPredicted\r\ncat\tCat\r\ndog\tdog\r\n"));
    page.see(".file-bar", "pasted text 2 rows · 2 classes");
    page.click("Keep them apart");
    page.see(".file-bar", "3 classes");

    page.pick(&["tests/cases/forms/trees.jsonl", "tests/cases/forms/trees-windows-1252.csv"]);
    page.see(".file-bar", "400 rows · 4 classes · 2 candidates");
}
