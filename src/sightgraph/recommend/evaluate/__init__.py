"""Testing every model against tuned baselines on held-out reviews, and reporting the outcome."""
