import pandas as pd
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)
model = RandomForestClassifier(random_state=1).fit(X_train, y_train)

table = pd.DataFrame({"y_true": y_test, "y_pred": model.predict(X_test)})
table[[f"prob_{c}" for c in model.classes_]] = model.predict_proba(X_test)
table.to_csv("predictions.csv", index=False)
