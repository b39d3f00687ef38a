"""The built-in sample: model-written facts on real attractions, and simulated reviews."""
