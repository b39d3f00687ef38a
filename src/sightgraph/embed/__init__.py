"""Graph embeddings: translation models and node2vec."""
