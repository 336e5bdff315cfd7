//! The words that tools and people use in headers.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::predictions::Setting;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Truth,
    /// The truth only if nothing better is named and the contents fit.
    MaybeTruth,
    Prediction,
    MaybePrediction,
    /// Adds nothing to the word beside it: `true_label` is `true`.
    Filler,
    Probability,
    Logit,
    TopScore,
    /// Of two classes, the one that is also written 1 or true.
    Positive,
    Negative,
    /// Says whether the prediction was right, if it holds only 0 and 1.
    Flag,
    /// Lists the classes of the scores beside it.
    ClassList,
    /// As any word of a header.
    Resample,
    /// A resample if it holds integers.
    MaybeResample,
    Repeat,
    /// A resample if it comes in blocks that were not scored on the same rows.
    MaybeRepeat,
    Model,
    /// As any word of a header, names a kind of model.
    Learner,
    /// As any word of a header, makes shares of the classes something else than a model's answer.
    NotAnAnswer,
    /// Beside a score, says how sure that score is.
    Spread,
    Version,
    /// tidymodels' name for each setting.
    Config,
    RowId,
    /// A row id only if each value always comes with the same truth.
    MaybeRowId,
    /// Counts a file's rows, so it says nothing of which are the same example.
    RunningNumber,
    Weight,
    MaybeWeight,
    Count,
    /// A count if every pair of labels has one row.
    MaybeCount,
    /// Beside a count, the same as a part of the whole.
    Share,
    /// A parameter whose larger values give simpler models.
    SimplerWhenLarger,
    SimplerWhenSmaller,
    /// Describes a row, so it is never taken for a parameter.
    Attribute,
    /// Only a table of finished scores has such a column.
    FinishedScore,
    Total,
    /// Heads a row or column of scores at the edge of a table.
    Summary,
}

/// Each entry is a header, or one word of it, in lower case with everything but letters and digits removed.
#[rustfmt::skip]
const VOCABULARY: &[(Meaning, &str)] = &[
    (Meaning::Truth, "truth true ytrue actual actuals obs observed gold groundtruth gt reference ytest real expected \
        correctanswer expectedoutput \
        wahr wahre tatsächlich réel réelle vrai vraie verdadero verdadera verdadeiro reale werkelijk gerçek aktual \
        факт 真实 真实值 真实标签 正解 실제값"),
    (Meaning::MaybeTruth, "target targets label labels class y outcome correct category response answer ref test val \
        ideal human"),
    (Meaning::Prediction, "pred preds predicted prediction predictions predict ypred yhat estimate estimated guess \
        oof modelanswer actualoutput \
        vorhersage vorhergesagt prédiction prédit prédite predicción prediccion predicho predicha previsto predetto \
        voorspeld tahmin prediksi прогноз 预测 预测值 预测标签 予測 예측값"),
    (Meaning::MaybePrediction, "response output hat fitted classified assigned"),
    (Meaning::Filler, "y label labels class classes value values name category target id idx index col column \
        klasse classe clase"),
    (Meaning::Probability, "prob probs proba probas probability probabilities p pr pred predicted prediction predictions \
        confidence confidences conf score scores distribution softmax sigmoid posterior likelihood risk oof phat propensity \
        wahrscheinlichkeit probabilité probabilidad probabilidade probabilità kans olasılık вероятность 概率 预测概率 確率 확률"),
    (Meaning::Logit, "logit logits logprob logprobs decision"),
    (Meaning::TopScore, "confidence conf score prob proba probability certainty"),
    (Meaning::Positive, "1 true pos positive yes"),
    (Meaning::Negative, "0 false neg negative no"),
    (Meaning::Flag, "correct error wrong match hit"),
    (Meaning::ClassList, "classes classnames classlabels targetnames labelnames labels"),
    (Meaning::Resample, "fold folds kfold cvfold foldid resample resamples bootstrap repeat repeats repetition rep"),
    (Meaning::MaybeResample, "split splitid splitidx splitindex cv cvsplit"),
    (Meaning::Repeat, "repeat repeats repetition rep"),
    (Meaning::MaybeRepeat, "run seed trial iteration iter round replicate randomstate randomseed"),
    (Meaning::Model, "model modelname modelid modelversion classifier estimator algorithm algo method learner learnerid wflowid"),
    (Meaning::Learner, "model classifier clf baseline dummy champion challenger old new teacher student ensemble \
        stack stacking vote voting lr logreg logistic glm glmnet lasso ridge lda qda nb bayes knn svm svc tree dt cart rf forest \
        ranger gb gbm gbdt xgb xgboost lgb lgbm lightgbm catboost adaboost nn nnet mlp cnn rnn lstm resnet vit bert \
        roberta distilbert deberta gpt llm llama"),
    (Meaning::NotAnAnswer, "soft smoothed human annotator annotators crowd prior topic cluster"),
    (Meaning::Spread, "lower upper lo hi low high lcl ucl ci std sd stdev se err var variance"),
    (Meaning::Version, "version release revision"),
    (Meaning::Config, "config"),
    (Meaning::RowId, "row rowindex rowid rowids"),
    (Meaning::MaybeRowId, "id idx index sampleid sampleindex exampleid instanceid guid uid uuid file filename image \
        imageid path rownames unnamed0"),
    (Meaning::RunningNumber, "idx index rownames unnamed0"),
    (Meaning::Weight, "sampleweight sampleweights caseweight caseweights casewts instanceweight rowweight exampleweight"),
    (Meaning::MaybeWeight, "weight weights wt wts w"),
    (Meaning::Count, "n count counts freq frequency cnt nrows countstar count1 anzahl"),
    (Meaning::MaybeCount, "0 size total len num number value rows cases samples record records f0 cantidad nombre"),
    (Meaning::Share, "pct percent percentage share prop proportion fraction frac ratio rate"),
    (Meaning::SimplerWhenLarger, "k neighbors neighbours nneighbors kmax penalty decay weightdecay lambda alpha cp \
        costcomplexity ccpalpha minn minnodesize minsamplesleaf minsamplessplit minchildweight dropout reglambda \
        regalpha lossreduction"),
    (Meaning::SimplerWhenSmaller, "c cost gamma sigma rbfsigma degree mtry trees ntree ntrees nestimators nrounds \
        maxdepth treedepth depth maxfeatures numleaves hiddenunits size epoch epochs learningrate learnrate lr eta \
        shrinkage mixture ncomp ncomponents numcomp kernel threshold weights weightfunc criterion solver activation"),
    (Meaning::Attribute, "site sex gender language lang device region country source group domain channel age batch \
        subject hospital segment"),
    (Meaning::FinishedScore, "meantestscore meanfittime ranktestscore metric stderr accuracysd f1score kappa"),
    (Meaning::Total, "all total totals sum grandtotal"),
    (Meaning::Summary, "accuracy overallaccuracy mean average count error rate classerror precision recall f1 f1score \
        classprecision classrecall support"),
];

/// A header as its lower-case words: `y_true`, `True Label` and `rowIndex` each have two.
pub fn words(header: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in header.chars() {
        if c.is_alphanumeric() {
            if !previous.is_alphanumeric() || is_boundary(previous, c) {
                words.push(String::new());
            }
            words.last_mut().into_iter().for_each(|word| word.extend(c.to_lowercase()));
        }
        previous = c;
    }
    words
}

/// Its [`words`] as one: `ytrue`.
pub fn run_together(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether one word can end and another begin between these characters.
pub fn is_boundary(before: char, after: char) -> bool {
    !before.is_alphanumeric()
        || !after.is_alphanumeric()
        || (before.is_lowercase() && after.is_uppercase())
        || (before.is_alphabetic() && after.is_numeric())
}

impl Meaning {
    /// The word's place in this meaning's list, where the surest words come first.
    pub fn rank(self, word: &str) -> Option<usize> {
        static RANKS: LazyLock<HashMap<(Meaning, &str), usize>> = LazyLock::new(|| {
            let entries = |&(meaning, words): &(Meaning, &'static str)| {
                words.split(' ').map(move |word| (meaning, word)).zip(0..)
            };
            VOCABULARY.iter().flat_map(entries).collect()
        });
        RANKS.get(&(self, word)).copied()
    }

    pub fn has(self, word: &str) -> bool {
        self.rank(word).is_some()
    }

    /// Whether the whole header means this.
    pub fn names(self, header: &str) -> bool {
        self.has(&run_together(header))
    }

    /// Whether any word of the header means this.
    pub fn is_mentioned_by(self, header: &str) -> bool {
        self.occurs_in(&words(header))
    }

    pub fn occurs_in(self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }
}

/// Whether any word of the header says that it holds probabilities or logits.
pub fn mentions_scores(header: &str) -> bool {
    words(header).iter().any(|word| Meaning::Probability.has(word) || Meaning::Logit.has(word))
}

/// The parameter's own name, without the prefixes that pipelines add: `param_knn__n_neighbors` is `n_neighbors`.
pub fn parameter_name(header: &str) -> &str {
    Setting::short_name(header.rsplit("__").next().unwrap_or(header))
}

/// Whether the header itself says that the column is a parameter.
pub fn declares_parameter(header: &str) -> bool {
    Setting::short_name(header) != header
}

pub fn is_known_parameter(header: &str) -> bool {
    [Meaning::SimplerWhenLarger, Meaning::SimplerWhenSmaller]
        .iter()
        .any(|meaning| meaning.names(parameter_name(header)))
}

/// Whether it is a known name for what tells candidates apart: a parameter, or the model.
pub fn names_candidates(header: &str) -> bool {
    is_known_parameter(header) || Meaning::Model.names(header)
}

pub fn is_simpler_when_larger(header: &str) -> bool {
    Meaning::SimplerWhenLarger.names(parameter_name(header))
}
