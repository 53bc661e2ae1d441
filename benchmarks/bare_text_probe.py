"""`text_probe` without the harness: `python benchmarks/bare_text_probe.py POSTS.csv CORES`."""

import sys

import pandas as pd
from sentence_transformers import SentenceTransformer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

posts = pd.read_csv(sys.argv[1])
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
vectors = encoder.encode(posts.text.tolist())
svm = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
scores = cross_val_score(svm, vectors, posts.label, scoring="f1_weighted", n_jobs=int(sys.argv[2]))
print(scores.mean())
