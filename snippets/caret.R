library(caret)

set.seed(1)
model <- train(
  Species ~ .,
  data = iris,
  method = "knn",
  tuneGrid = data.frame(k = c(1, 5, 15, 45)),
  trControl = trainControl(
    method = "cv", number = 5, savePredictions = "all", classProbs = TRUE
  )
)

write.csv(model$pred, "predictions.csv", row.names = FALSE)
