import pandas as pd
from sklearn import clone, datasets, neighbors
from sklearn.model_selection import GridSearchCV, check_cv
from sklearn.utils import _safe_indexing as rows

X, y = datasets.load_wine(return_X_y=True)
grid = {"n_neighbors": [3, 9, 27], "weights": ["uniform", "distance"]}
search = GridSearchCV(neighbors.KNeighborsClassifier(), grid, cv=5).fit(X, y)

# GridSearchCV keeps no predictions, so refit every candidate on the same splits.
cv, parts = check_cv(search.cv, y, classifier=True), []
for fold, (train, test) in enumerate(cv.split(X, y)):
    for params in search.cv_results_["params"]:
        model = clone(search.estimator).set_params(**clone(params, safe=False))
        model.fit(rows(X, train), rows(y, train))
        new, names = rows(X, test), {f"param_{k}": str(v) for k, v in params.items()}
        part = pd.DataFrame({"row_id": test, "fold": fold, **names})
        part["y_true"], part["y_pred"] = list(rows(y, test)), model.predict(new)
        if hasattr(model, "predict_proba"):
            part[[f"prob_{c}" for c in sorted(set(y))]] = 0.0
            part[[f"prob_{c}" for c in model.classes_]] = model.predict_proba(new)
        parts.append(part)
pd.concat(parts).to_csv("predictions.csv", index=False)
