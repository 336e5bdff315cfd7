//! The lessons, as data. `script.rs` explains the names in braces.

use super::{Lesson, Stage, Step};

const PETS: &[&str] = &["cat", "dog", "fox"];
const IRIS: &[&str] = &["setosa", "versicolor", "virginica"];
const IRIS_TEST: &[u64] = &[14, 1, 0, 0, 13, 2, 0, 0, 15];
const SCANS: &[&str] = &["clear", "benign", "malignant"];
const TREES: &[&str] = &["ash", "elm", "pine"];

const RECALLS: &[(&str, &str)] =
    &[("Macro recall", "recall_macro"), ("Weighted recall", "recall_weighted"), ("Micro recall", "recall_micro")];
const DOG_COUNTS: &[(&str, &str)] =
    &[("dog's TP", "tp:dog"), ("dog's FP", "fp:dog"), ("dog's FN", "fn:dog"), ("dog's TN", "tn:dog")];
const THREE_TOOLS: &[(&str, &str)] =
    &[("scikit-learn", "f1_macro"), ("yardstick", "f1_macro@yardstick"), ("caret", "f1_macro@caret")];
const TWO_F1S: &[(&str, &str)] = &[("Mean of the F1s", "f1_macro"), ("F1 of the means", "f1_of_macro_averages")];

const fn matrix(
    names: &'static [&'static str],
    from: &'static [u64],
    to: &'static [u64],
    stops: u64,
    metric: &'static str,
    lit_class: Option<u16>,
) -> Stage {
    Stage::Matrix { names, from, to, stops, metric, lit_class }
}

#[rustfmt::skip]
pub static LESSONS: &[Lesson] = &[
    Lesson { id: "one-vs-rest", title: "One class against the rest", steps: &[
        Step {
            stage: matrix(PETS, &[20, 2, 1, 3, 15, 2, 1, 1, 10], &[14, 8, 1, 3, 15, 2, 1, 1, 10], 6, "precision", Some(1)),
            question: "Each row of the matrix is a true class, and each column is the model's answer. To score “dog”, we \
                ask only: dog, or not dog? The model now starts calling some cats dogs. Which of dog's counts goes up?",
            choices: &["True positives (TP)", "False positives (FP)", "False negatives (FN)"],
            right_choice: 1,
            action: "Call more cats “dog”",
            watch: DOG_COUNTS,
            why: "The model said “dog” (positive) and was wrong (false), so FP rose from {a:fp:dog} to {b:fp:dog}. A \
                class's false positives are the rest of its column. Its false negatives are the rest of its row, so the \
                same mistakes took cat's FN from {a:fn:cat} to {b:fn:cat}.",
            claims: &["a:fp:dog < b:fp:dog", "a:tp:dog = b:tp:dog", "a:fn:dog = b:fn:dog", "a:fn:cat < b:fn:cat"],
        },
        Step {
            stage: matrix(PETS, &[20, 2, 1, 3, 15, 2, 1, 1, 10], &[14, 2, 7, 3, 15, 2, 1, 1, 10], 6, "recall", Some(1)),
            question: "This time the model calls some cats foxes. What does that do to dog's four counts?",
            choices: &["Nothing", "TN goes down", "FP goes up"],
            right_choice: 0,
            action: "Call more cats “fox”",
            watch: DOG_COUNTS,
            why: "A cat called a fox is wrong, but it is still rightly “not dog”. So dog's TN stays at {b:tn:dog}: every \
                cell outside its row and column. Each class gets such a 2×2 table and a score of its own. The next \
                lessons are about turning those scores into one.",
            claims: &["a:tn:dog = b:tn:dog", "a:fp:dog = b:fp:dog", "b:accuracy < a:accuracy"],
        },
    ]},
    Lesson { id: "three-averages", title: "Three averages, one answer", steps: &[
        Step {
            stage: matrix(IRIS, IRIS_TEST, &[14, 1, 0, 0, 130, 20, 0, 0, 15], 9, "recall", None),
            question: "Here are {a:rows} irises, {a:support:setosa} of each kind. A class's recall is the share of it \
                that the model finds. Macro is the plain mean of the recalls, weighted weighs them by class size, and \
                micro pools all the rows. All three are {a:recall_macro}. We collect many more versicolor, the weakest \
                class, and its recall stays at {a:recall:versicolor}. Which averages fall?",
            choices: &["All three", "Only macro", "Weighted and micro"],
            right_choice: 2,
            action: "Grow versicolor",
            watch: RECALLS,
            why: "No class's recall changed, so macro, which gives each class one vote, stays at {b:recall_macro}. \
                Weighted and micro give each row one vote, and {b:share:versicolor%} of the rows are now versicolor, so \
                they slid towards it, to {b:recall_weighted}. They agreed before only because the classes were the same size.",
            claims: &["a:recall_macro = a:recall_weighted", "a:recall_macro = a:recall_micro", "a:recall_macro = b:recall_macro",
                "b:recall_weighted < a:recall_weighted", "b:recall_weighted = b:recall_micro", "a:recall:versicolor < a:recall:setosa"],
        },
        Step {
            stage: matrix(IRIS, IRIS_TEST, &[140, 10, 0, 0, 13, 2, 0, 0, 15], 9, "recall", None),
            question: "Back to the start. Now we grow setosa, whose recall is {a:recall:setosa}. What does weighted recall do?",
            choices: &["It rises", "It stays put", "It falls"],
            right_choice: 1,
            action: "Grow setosa",
            watch: RECALLS,
            why: "Setosa sits exactly on the balance point, {b:recall_weighted}, and weight added there tips nothing. \
                Unequal sizes alone do not separate the averages. It takes a class that is both unusual in size and \
                unusual in score.",
            claims: &["a:recall:setosa = a:recall_macro", "a:recall_weighted = b:recall_weighted", "a:recall_macro = b:recall_macro"],
        },
    ]},
    Lesson { id: "rare-class", title: "The rare class", steps: &[
        Step {
            stage: matrix(SCANS, &[686, 14, 0, 16, 264, 0, 0, 0, 20], &[686, 14, 0, 16, 264, 0, 8, 12, 0], 4, "recall", None),
            question: "Of {a:rows} scans, {a:support:malignant} are malignant. This model finds them all, and its accuracy \
                is {a:accuracy%}. Suppose that it found none of them. What would its accuracy be?",
            choices: &["More than nine in ten", "About two in three", "Less than half"],
            right_choice: 0,
            action: "Miss the malignant scans",
            watch: &[("Accuracy", "accuracy"), ("Weighted recall", "recall_weighted"), ("Macro recall", "recall_macro")],
            why: "Accuracy is {b:accuracy%} for a model that misses every case that matters, because they are only \
                {b:share:malignant%} of the rows. Macro recall gives them a third of the vote, and drops from \
                {a:recall_macro} to {b:recall_macro}.",
            claims: &["b:accuracy = 0.95", "b:recall:malignant = 0", "a:recall:malignant = 1", "b:recall_macro < 0.7"],
        },
        Step {
            stage: matrix(SCANS, &[686, 14, 0, 16, 264, 0, 8, 12, 0], &[646, 14, 40, 16, 244, 20, 0, 0, 20], 4, "recall", None),
            question: "A more nervous model catches every malignant scan, at the price of {b:fp:malignant} false alarms. \
                Which figure calls that an improvement?",
            choices: &["Accuracy", "Macro recall", "Both"],
            right_choice: 1,
            action: "Raise the alarm more often",
            watch: &[("Accuracy", "accuracy"), ("Macro recall", "recall_macro"), ("Precision on malignant", "precision:malignant")],
            why: "Accuracy falls to {b:accuracy%}, since there are more wrong rows. Macro recall climbs to \
                {b:recall_macro}, since a miss in a small class costs it far more than one in a large class. Recall is \
                blind to the price, though: only {b:precision:malignant%} of the alarms are real. That share is \
                the class's precision.",
            claims: &["b:accuracy < a:accuracy", "a:recall_macro < b:recall_macro", "b:recall:malignant = 1"],
        },
    ]},
    Lesson { id: "micro-is-accuracy", title: "Why micro is accuracy", steps: &[
        Step {
            stage: matrix(PETS, &[50, 0, 0, 2, 28, 0, 1, 1, 18], &[30, 0, 20, 2, 28, 0, 1, 1, 18], 5, "precision", None),
            question: "A micro average adds up all the classes' counts, and scores the totals. The model starts calling \
                cats foxes, which hurts cat's recall and fox's precision. Which falls further?",
            choices: &["Micro precision", "Micro recall", "They fall together"],
            right_choice: 2,
            action: "Call more cats “fox”",
            watch: &[("Micro precision", "precision_micro"), ("Micro recall", "recall_micro"), ("Micro F1", "f1_micro"), ("Accuracy", "accuracy")],
            why: "Every mistake is one class's false positive and another's false negative, so both totals are \
                {b:wrong}. That makes micro precision and micro recall the same sum, {b:correct} / {b:rows}, which is \
                accuracy. F1, their harmonic mean, is then that number again.",
            claims: &["b:precision_micro = b:recall_micro", "b:f1_micro = b:accuracy", "b:recall_micro = b:accuracy", "b:accuracy < a:accuracy"],
        },
        Step {
            stage: matrix(PETS, &[50, 0, 0, 2, 28, 0, 1, 1, 18], &[30, 0, 20, 2, 28, 0, 1, 1, 18], 5, "precision", None),
            question: "Weighted recall always equals micro recall. Make the same move again: will weighted precision \
                equal micro precision?",
            choices: &["Yes", "No"],
            right_choice: 1,
            action: "Call more cats “fox”",
            watch: &[("Weighted precision", "precision_weighted"), ("Micro precision", "precision_micro")],
            why: "Look at the weights on the balance. Micro weighs each class by its own denominator. For recall that is \
                the class's size, as in weighted. For precision it is how often the class is predicted, so over-predicted \
                fox pulls micro down to {b:precision_micro} while weighted falls only to {b:precision_weighted}.",
            claims: &["b:recall_weighted = b:recall_micro", "b:precision_micro < b:precision_weighted", "b:precision_weighted < a:precision_weighted"],
        },
    ]},
    Lesson { id: "winner-flips", title: "The winner flips", steps: &[
        Step {
            stage: matrix(PETS, &[156, 4, 0, 12, 16, 0, 8, 0, 4], &[136, 16, 8, 4, 24, 0, 0, 0, 12], 4, "f1", None),
            question: "Model A is very good on cats, the largest class, and poor on the rest: its micro F1 is \
                {a:f1_micro} and its macro F1 {a:f1_macro}. Model B gives up some cats to find the dogs and foxes. Which wins?",
            choices: &["A, on both", "B, on both", "A on micro, B on macro", "A on macro, B on micro"],
            right_choice: 2,
            action: "Go from model A to model B",
            watch: &[("Micro F1", "f1_micro"), ("Macro F1", "f1_macro")],
            why: "B makes more mistakes, {b:wrong} against {a:wrong}, so it loses on micro F1 ({b:f1_micro}). But its \
                mistakes fall in the class that can best absorb them, so it wins on macro F1 ({b:f1_macro}). Neither \
                figure is wrong: one asks about a typical row, the other about a typical class.",
            claims: &["b:f1_micro < a:f1_micro", "a:f1_macro < b:f1_macro", "a:rows = b:rows"],
        },
        Step {
            stage: matrix(PETS, &[136, 16, 8, 4, 24, 0, 0, 0, 12], &[136, 16, 8, 4, 24, 0, 0, 4, 8], 4, "f1", None),
            question: "On the same {a:rows} rows, model B now misses {b:fn:fox} of the foxes. \
                Which average moves more?",
            choices: &["Micro F1", "Macro F1", "They move the same"],
            right_choice: 1,
            action: "Miss a few foxes",
            watch: &[("Micro F1", "f1_micro"), ("Macro F1", "f1_macro")],
            why: "Micro went from {a:f1_micro} to {b:f1_micro}, but macro from {a:f1_macro} to {b:f1_macro}. A third of \
                macro rests on {b:support:fox} foxes, so luck moves it too. With small classes, look at the interval \
                before you name a winner.",
            claims: &["b:f1_macro < 0.72", "0.76 < a:f1_macro", "0.835 < b:f1_micro", "a:f1_micro < 0.865"],
        },
    ]},
    Lesson { id: "never-predicted", title: "A class never predicted", steps: &[
        Step {
            stage: matrix(TREES, &[24, 4, 2, 4, 24, 2, 4, 4, 2], &[26, 4, 0, 4, 26, 0, 5, 5, 0], 2, "f1", None),
            question: "This model is poor at pines, and three tools, scikit-learn for Python and yardstick and \
                caret for R, agree that its macro F1 is {a:f1_macro}. It gives up \
                and never answers “pine” again, which makes pine's precision 0/0. What do the tools say then?",
            choices: &["They all agree", "Two agree and one differs", "They all differ"],
            right_choice: 2,
            action: "Stop answering “pine”",
            watch: THREE_TOOLS,
            why: "scikit-learn counts pine's F1 as 0, and says {b:f1_macro}. yardstick leaves pine out, and says \
                {b:f1_macro@yardstick}. caret will not average over a gap, and says {b:f1_macro@caret}. Same rows, same \
                name, three answers.",
            claims: &["a:f1_macro = a:f1_macro@yardstick", "a:f1_macro = a:f1_macro@caret", "b:f1_macro < b:f1_macro@yardstick", "b:f1_macro@caret = NaN"],
        },
        Step {
            stage: matrix(TREES, &[26, 4, 0, 4, 26, 0, 5, 5, 0], &[26, 4, 0, 4, 26, 0, 4, 4, 2], 1, "f1", None),
            question: "The model improves: it now finds {b:tp:pine} pines, and makes no new mistake. What happens to \
                yardstick's macro F1, which is {a:f1_macro@yardstick}?",
            choices: &["It rises", "It falls"],
            right_choice: 1,
            action: "Find some pines",
            watch: THREE_TOOLS,
            why: "It falls to {b:f1_macro@yardstick}, because pine's low score is back in the average. Leaving undefined \
                classes out rewards a model for never trying. That is why Classlens follows scikit-learn unless you \
                choose another convention.",
            claims: &["b:f1_macro@yardstick < a:f1_macro@yardstick", "a:f1_macro < b:f1_macro", "b:wrong < a:wrong"],
        },
    ]},
    Lesson { id: "two-macro-f1s", title: "Two formulas called macro F1", steps: &[
        Step {
            stage: matrix(&["cat", "dog"], &[30, 20, 20, 30], &[50, 0, 40, 10], 4, "f1", None),
            question: "Macro F1 is the mean of the classes' F1 scores. Some papers instead take the F1 of mean precision \
                and mean recall. Here both give {a:f1_macro}. Now the model leans towards “cat”, with the same accuracy. What happens?",
            choices: &["Both stay put", "Both fall", "One falls and one rises"],
            right_choice: 2,
            action: "Lean towards “cat”",
            watch: TWO_F1S,
            why: "Cat now has high recall and low precision, and dog the reverse. The mean of the F1s sees two lopsided \
                classes, and falls to {b:f1_macro}. Averaging first lets each hide the other's weakness, so the F1 of \
                the means rises to {b:f1_of_macro_averages}.",
            claims: &["a:f1_macro = a:f1_of_macro_averages", "a:accuracy = b:accuracy", "b:f1_macro < a:f1_macro", "a:f1_of_macro_averages < b:f1_of_macro_averages"],
        },
        Step {
            stage: matrix(&["cat", "dog"], &[50, 0, 40, 10], &[10, 40, 0, 50], 4, "f1", None),
            question: "Swing the model all the way over to “dog”. Does the F1 of the means ever drop below the mean of the F1s?",
            choices: &["Yes, on the other side", "Never"],
            right_choice: 1,
            action: "Swing over to “dog”",
            watch: TWO_F1S,
            why: "They touch in the middle and part again: the F1 of the means is never the lower. So it flatters a model, \
                here by {b:f1_of_macro_averages} against {b:f1_macro}. scikit-learn, yardstick and caret all use the mean \
                of the F1s. Check which one a paper used before you compare with it.",
            claims: &["a:f1_macro < a:f1_of_macro_averages", "b:f1_macro < b:f1_of_macro_averages"],
        },
    ]},
    Lesson { id: "metric-picks-model", title: "The metric picks the model", steps: &[
        Step {
            stage: Stage::Metrics,
            question: "A k-nearest-neighbours model was cross-validated on iris for many values of k. By accuracy, the \
                best is k = {best:accuracy}. Will the other metrics pick the same k?",
            choices: &["All of them will", "Some will not"],
            right_choice: 1,
            action: "Change the metric",
            watch: &[],
            why: "ROC AUC agrees on k = {best:roc_auc_macro}, but log loss picks k = {best:log_loss} and one-vs-all log \
                loss k = {best:log_loss_ovr_macro}. Accuracy asks only who won the vote. The losses also ask how clear \
                the vote was, and with more neighbours it is less clear.",
            claims: &["best:accuracy = 17", "best:roc_auc_macro = 17", "best:log_loss = 13", "best:log_loss_ovr_macro = 9"],
        },
        Step {
            stage: Stage::Noise,
            question: "k = {best:accuracy} beats one-vs-all log loss's pick, k = {best:log_loss_ovr_macro}, on accuracy \
                by {test:difference}, on average over the folds: the small test sets that cross-validation holds out in \
                turn. The narrow band treats the folds as independent trials. Is the lead real?",
            choices: &["Yes, with so many folds", "It is within the noise"],
            right_choice: 1,
            action: "Allow for folds sharing their rows",
            watch: &[],
            why: "The folds reuse the same flowers again and again, so the honest standard error is {test:inflation} times \
                the naive one. The difference could be anything from {test:lower} to {test:upper} (p = {test:p}). Choose \
                the metric first, and among models that tie, take the simplest.",
            claims: &["0 < test:difference", "test:lower < 0", "0.05 < test:p", "4.1 < test:inflation", "test:inflation < 4.3"],
        },
    ]},
];

/// When, what to report, and what to watch out for.
pub static GUIDE: [(&str, &str, &str); 4] = [
    (
        "Every class matters, however rare",
        "Macro",
        "It swings on small classes, so give its interval and the class sizes.",
    ),
    (
        "Every row matters the same",
        "Micro",
        "It is just accuracy, so call it that, and give the score of always answering the largest class.",
    ),
    (
        "You want precision or F1 at today's mix of classes",
        "Weighted",
        "It hides a failing rare class, and moves when the mix does.",
    ),
    ("One class is the whole point", "No average", "Give that class's precision and recall."),
];
