library(tidymodels)

set.seed(1)
tree <- decision_tree(mode = "classification", tree_depth = tune(), min_n = tune())
results <- tune_grid(
  tree,
  species ~ .,
  resamples = vfold_cv(modeldata::penguins, v = 5, strata = species),
  grid = expand_grid(tree_depth = c(2, 4), min_n = c(5, 40)),
  control = control_grid(save_pred = TRUE)
)

write.csv(collect_predictions(results), "predictions.csv", row.names = FALSE)
