use serde_json::json;

use crate::page::Page;

const RIGHT: &str = "\u{e014}";
const ENTER: &str = "\u{e007}";
const SITES: &str =
    "truth,pred,prob_b,site,note\na,a,0.2,x,one\na,b,0.6,y,<i>two</i>\nb,a,0.1,y,three\nb,b,0.9,x,four\na,b,0.8,x,=5\n";

fn with_sites() -> Page {
    let page = Page::new();
    page.drop_file("sites.csv", SITES);
    page.wait_for_overview();
    page
}

#[test]
fn go_from_a_cell_to_its_rows_and_back() {
    let page = with_sites();
    page.press("//canvas", &RIGHT.repeat(2));
    page.see(".tooltip", "Of 3 rows that are truly “a”, 2 (66.7%) are predicted as “b”.");
    page.press("//canvas", ENTER);
    page.see(".rows tbody", "6 ✗ a as b 0.800 a b 0.8 x =5 3 ✗ a as b 0.600 a b 0.6 y <i>two</i>");
    let saved = String::from_utf8(page.download("Download these rows", ".csv")).unwrap();
    assert_eq!(saved, "\u{feff}line,truth,pred,prob_b,site,note\n3,a,b,0.6,y,<i>two</i>\n6,a,b,0.8,x,'=5\n");
    page.back();
    page.see("h2", "Confusion matrix");
}

#[test]
fn filter_every_view_by_a_slice() {
    let page = with_sites();
    page.click("Classes");
    page.see("[aria-label=Slices]", "x 3 0.667");
    page.click_at("//*[@aria-label='Slices']//button[.='x']");
    page.click("Overview");
    page.see(".lenses", "Only rows where site is “x”");
    page.see(".headline", "Accuracy 0.667");
    let report = page.report();
    assert_eq!((&report["rows"], &report["filter"]), (&json!(3), &json!({"column": "site", "value": "x"})));
    page.click("Show all rows");
    page.see(".headline", "Accuracy 0.400");
}

#[test]
fn move_the_threshold_of_a_two_class_model() {
    let page = with_sites();
    page.see(".notices", "“prob_b” is taken for the probability of “b”");
    page.see(".two-class", "Recall 0.500 Precision 0.333");
    page.press("//*[contains(@class, 'threshold')]/input", &RIGHT.repeat(70));
    page.see(".two-class", "Recall 0.500 Precision 1.000");
    page.choose("Positive class", "a");
    page.see(".two-class", "Recall 0.333 Precision 0.500");
}

#[test]
fn find_a_metric_by_another_tools_name_and_open_its_working() {
    let page = Page::new();
    page.open("tests/cases/metrics/class-never-predicted.csv");
    page.press("//input[@aria-label='Find a metric']", "f_meas");
    page.wait_until("document.querySelectorAll('.disclose').length == 1");
    page.click_at("//*[contains(@class, 'averaging')]//button[contains(@class, 'figure')]");
    page.see(".working", "(0.571 + 0.571 + 0.000) / 3 = 0.381");
    page.see(".working", "“pine” is never predicted: scikit-learn counts it as 0; yardstick leaves it out");
    page.see(".working", "f1_score(y_true, y_pred, average=\"macro\")");
}

#[test]
fn compare_settings_and_read_the_verdict() {
    let page = Page::new();
    page.open_sample("Tuning k-NN");
    page.choose("Convention", "caret");
    page.click("Compare");
    page.see("[aria-label=Winners]", "Accuracy 0.972 k = 17 k = 18 k = 24");
    page.choose("Second", "k = 9");
    page.see(".finding", "Too close to call: “k = 17” leads “k = 9”");
    page.choose("Metric", "Log loss");
    page.see("[aria-label=Leaderboard] tbody tr:first-child", "k = 13");

    page.open("tests/cases/tuning/caret-bootstrap.csv");
    page.click("Compare");
    page.see(".finding", "No verdict");
    page.choose("Metric", "Precision");
    page.see("[aria-label=Leaderboard] tbody tr:first-child", "rests on 2 of 12 resamples");
    page.choose("Average", "All three");
    page.wait_until("document.querySelectorAll('.panels canvas').length == 2");
}

#[test]
fn reach_the_most_confused_of_a_thousand_classes() {
    let page = Page::new();
    let rows = (0..1000).map(|class| {
        format!("c{class},c{class},40\nc{class},c{},{}\n", (class + 500) % 1000, if class == 700 { 30 } else { 1 })
    });
    page.drop_file("many.csv", &("truth,pred,n\n".to_owned() + &rows.collect::<String>()));
    page.see("main", "The commonest mistake is “c700” predicted as “c200”, in 30 rows.");
    page.click("Zoom to it");
    page.click_at("//canvas");
    page.see(".rows tbody", "c700 c200 30");
}

#[test]
fn every_view_survives_one_row() {
    let page = Page::new();
    page.drop_file("one.csv", "truth,prob_a,prob_b,prob_c\na,0.6,0.4,0\n");
    page.wait_for_overview();
    page.click("All metrics");
    page.see(".whole", "Kappa undefined");
    for (view, text) in [("Classes", "There are no mistakes"), ("Compare", "Nothing to compare"), ("Rows", "1 row")] {
        page.click(view);
        page.see("main", text);
    }
}

#[test]
fn any_of_hundreds_of_candidates_can_be_shown() {
    let page = Page::new();
    // Only the setting 7 is right in both rows.
    let rows = |k: usize| format!("{k},a,a\n{k},b,{}\n", if k == 7 { "b" } else { "a" });
    page.drop_file("grid.csv", &format!("param_k,truth,prediction\n{}", (0..400).map(rows).collect::<String>()));
    page.wait_for_overview();
    page.wait_until("document.querySelector('[aria-label=Showing]').value == 'k = 7'");
    page.see(".headline .figure", "1.000");
    // The key is End.
    page.press("//select[@aria-label='Showing']", "\u{e010}");
    page.wait_until("document.querySelector('[aria-label=Showing]').value == 'k = 399'");
    page.see(".headline .figure", "0.500");
}
