//! Handing results on, and what the page promises to everyone: privacy, access, and running from one file.

use std::{env, fs};

use serde_json::json;

use crate::page::Page;

const VIEWS: [&str; 6] = ["Overview", "Classes", "Compare", "Rows", "Learn", "Experiment"];
const SECRETS: &str = "truth,pred\nsecret<b>,secret<b>\n=secret,secret<b>\n=secret,=secret\n";

#[test]
fn save_a_chart_a_table_and_the_report() {
    let page = Page::new();
    page.drop_file("secret.csv", SECRETS);
    page.wait_for_overview();
    let text = |button, ending| String::from_utf8(page.download(button, ending)).unwrap();
    page.click("Export Confusion matrix");
    assert!(text("Save as SVG", ".svg").contains("secret&lt;b&gt;"));
    let png = page.download("Save as PNG", ".png");
    assert!(png.starts_with(b"\x89PNG") && u32::from_be_bytes(png[16..20].try_into().unwrap()) > 1600);
    assert!(text("Save as CSV", ".csv").contains("'=secret,secret<b>,1"));
    page.click("More");
    let html = text("Report as one HTML page", ".html");
    assert!(
        ["secret.csv", "scikit-learn", "<svg", "<td>secret&lt;b&gt;</td>", "Filter"]
            .iter()
            .all(|part| html.contains(part))
            && !html.contains("<b>")
    );
}

#[test]
fn no_request_carries_anything_from_the_file() {
    let page = Page::new();
    page.drop_file("secret.csv", SECRETS);
    page.wait_for_overview();
    page.click("Open in the sandbox");
    VIEWS.iter().for_each(|view| page.click(view));
    page.report();
    for request in page.site.requests() {
        let path = request.strip_prefix("GET /some/where/").and_then(|rest| rest.strip_suffix(" 0")).expect(&request);
        assert!(fs::exists(format!("dist/{path}")).unwrap(), "{request}");
    }

    let other = crate::site::Site::start();
    let attempts =
        "new Image().src = given; return await fetch(given, { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')";
    assert_eq!(page.script(attempts, json!(other.url)), "blocked");
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn the_one_file_build_works_from_disk() {
    let (page, folder) = (Page::new(), tempfile::tempdir().unwrap());
    fs::copy("dist/classlens.html", folder.path().join("mailed.html")).unwrap();
    page.visit(&format!("file://{}/mailed.html", folder.path().display()));
    page.open_sample("Tuning k-NN");
    page.see(".headline", "k = 13 by log loss");
    page.open("tests/cases/forms/trees.xlsx");
    assert_eq!(page.report()["rows"], 200);
    page.drop_parts("long.csv", "['truth,pred\\n', given.repeat(2000000)]", json!("a,a\nb,a\n"));
    page.see(".file-bar", "4,000,000 rows");
    page.click("Learn");
    page.click("Lesson 8");
    page.see(".lesson", "the best is k = 17");
}

#[test]
fn a_browser_without_webassembly_is_told_so() {
    let page = Page::new();
    page.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": "delete window.WebAssembly"}));
    page.load(&page.site.url);
    page.see("[role=alert]", "This browser lacks WebAssembly");
}

/// Calls `check` on each screen of the app, with its name.
fn tour(page: &Page, check: impl Fn(&str)) {
    let settled = |name: &str| {
        page.script("await new Promise(done => setTimeout(done, 200))", json!(null));
        page.wait_until("!document.querySelector('[aria-busy=true]')");
        check(name);
    };
    page.visit(&page.site.url);
    settled("the first screen");
    page.open("tests/cases/tuning/tidymodels-tune-grid.csv");
    page.click("All metrics");
    for view in VIEWS {
        page.click(view);
        settled(view);
    }
    page.click("Learn");
    page.click("Lesson 1");
    page.click("True positives");
    page.press("//*[@class='action']//input", "\u{e010}");
    settled("a lesson");
    page.click("Which to report");
    settled("the guide");
    page.open("tests/cases/metrics/sklearn-two-class.csv");
    page.click("Change columns");
    settled("two classes, and the column editor");
    page.click_at("//*[@class='stat']/button");
    settled("the working");
}

#[test]
fn axe_finds_nothing_serious_light_or_dark() {
    let axe =
        fs::read_to_string(env::var("AXE_SCRIPT").expect("AXE_SCRIPT names axe.min.js; scripts/test sets it")).unwrap();
    let page = Page::new();
    page.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": axe}));
    for scheme in ["light", "dark"] {
        page.devtools(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        tour(&page, |name| {
            let grave = "return (await axe.run({ preload: false })).violations
                .filter(found => ['serious', 'critical'].includes(found.impact))
                .flatMap(found => found.nodes.slice(0, 3).map(node => `${found.id}: ${node.html} ${node.failureSummary}`))";
            assert_eq!(page.script(grave, json!(null)), json!([]), "{name}, {scheme}");
        });
    }
}

#[test]
fn nothing_overflows_on_a_phone_or_a_tablet() {
    let page = Page::new();
    for width in [360, 800] {
        page.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 740, "deviceScaleFactor": 2, "mobile": false}),
        );
        tour(&page, |name| {
            let excess = page.script(
                "return document.documentElement.scrollWidth - document.documentElement.clientWidth",
                json!(null),
            );
            assert_eq!(excess, 0, "{name} at {width} px");
        });
    }
}
