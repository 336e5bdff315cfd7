"""Write samples/tickets.csv: a logistic regression's predictions for synthetic support tickets."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

CLASSES = ["billing", "delivery", "account", "refund", "fraud"]
SHARES = [0.55, 0.25, 0.12, 0.05, 0.03]
# One feature per topic. A refund reads much like a billing question, and fraud like an account problem.
CENTRES = np.array(
    [
        [3.0, 0.0, 0.0, 0.0, 0.0],
        [0.0, 3.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 3.0, 0.0, 0.0],
        [2.3, 0.7, 0.0, 1.8, 0.0],
        [0.9, 0.0, 2.1, 0.0, 1.4],
    ]
)
CHANNELS = ["email", "chat", "phone"]
NOISE = np.array([0.8, 1.1, 1.5])
TICKETS = 8000

rng = np.random.default_rng(7)
topic = rng.choice(len(CLASSES), TICKETS, p=SHARES)
channel = rng.choice(len(CHANNELS), TICKETS, p=[0.45, 0.35, 0.2])
features = CENTRES[topic] + NOISE[channel, None] * rng.normal(size=(TICKETS, len(CLASSES)))
labels = np.array(CLASSES)[topic]

train, test = train_test_split(np.arange(TICKETS), test_size=2000, stratify=topic, random_state=7)
model = LogisticRegression(max_iter=1000).fit(features[train], labels[train])
probabilities = pd.DataFrame(model.predict_proba(features[test]), columns=model.classes_)

table = pd.DataFrame({"y_true": labels[test], "y_pred": model.predict(features[test])})
table = table.join(probabilities[CLASSES].add_prefix("prob_"))
table["channel"] = np.array(CHANNELS)[channel[test]]
table.to_csv("samples/tickets.csv", index=False, float_format="%.6f")
