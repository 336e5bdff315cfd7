use classlens::learn::LESSONS;
use serde_json::json;

use crate::page::Page;

const END: &str = "\u{e010}";
const UP: &str = "\u{e013}";
const SELECT_ALL: &str = "\u{e009}a\u{e000}";

#[test]
fn walk_every_lesson_to_its_end() {
    let page = Page::new();
    page.click("Learn");
    page.click("start the lessons");
    for lesson in LESSONS {
        for (place, step) in lesson.steps.iter().enumerate() {
            page.see(".lesson h2", &format!("{} step {}", lesson.title, place + 1));
            page.wait_until("!document.querySelector('.lesson').innerText.includes('Loading')");
            assert_eq!(page.text(".why"), "");
            let guess = (step.right_choice + place) % step.choices.len();
            page.click_at(&format!("//*[@aria-label='Your guess']/button[{}]", guess + 1));
            page.press("//*[@class='action']//input", END);
            page.see(".why", if guess == step.right_choice { "You were right" } else { "Not quite" });
            page.see(".why", step.why.rsplit('}').next().unwrap());
            page.click("Next");
        }
    }
    page.see(".guide", "Which average should I report?");
}

#[test]
fn hand_out_a_link_to_an_edited_sandbox() {
    let page = Page::new();
    page.click("Learn");
    page.click("Lesson 2");
    page.press("//input[@aria-label='setosa predicted as versicolor']", UP);
    page.press("//*[@class='sandbox']//input[@type='text']", &format!("{SELECT_ALL}<é&>\t"));
    page.see(".arithmetic", "<é&> 14 / (14 + 2) = 0.875");
    page.wait_until("location.hash.includes('total=46') && location.hash.includes('%3C')");
    let link = page.script("return location.href", json!(null)).as_str().unwrap().to_owned();

    page.visit(&link);
    page.see(".arithmetic", "<é&> 14 / (14 + 2) = 0.875");
    page.see(".lesson h2", "Three averages, one answer step 1");

    page.visit(&link[..link.len() - 12]);
    page.see("[role=alert]", "This link is damaged");
    page.see(".arithmetic", "cat 144 / (144 + 16)");
}

#[test]
fn bring_ones_own_matrix_to_the_sandbox_and_empty_a_class() {
    let page = Page::new();
    page.open_sample("A 45-row iris");
    page.click("Open in the sandbox");
    page.see(".arithmetic", "versicolor 13 / (13 + 2) = 0.867");
    page.press("//input[@aria-label='Size of virginica']", "\u{e011}");
    page.see(".arithmetic", "0/0, as “virginica” has no true rows");
    page.click("Undo");
    page.see(".arithmetic", "virginica 15 / (15 + 0)");
}

#[test]
fn run_an_experiment_and_reopen_its_predictions() {
    let page = Page::new();
    page.click("Experiment");
    page.click("Run");
    page.wait_for_overview();
    page.see(".file-bar", "67,500 rows · 3 classes · 30 candidates · 150 resamples");

    page.click("Regression, 70/30");
    page.click("Run");
    page.see(".notices", "did not converge");
    let first = page.report();
    page.click("More");
    page.drop_file("again.csv", &String::from_utf8(page.download("Predictions as CSV", ".csv")).unwrap());
    page.see(".file-bar", "again.csv 45 rows");
    assert_eq!(page.report()["candidates"], first["candidates"]);

    page.click("Experiment");
    page.click("k-NN, 10 × 15");
    page.press("//label[span='Keep (%)']/input", &format!("{SELECT_ALL}10\t"));
    page.see("[role=alert]", "“versicolor” has only 5 rows");
}
