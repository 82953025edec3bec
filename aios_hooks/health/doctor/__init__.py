"""Testing the whole chain by its results. It repairs nothing, and uses neither a model nor the network."""
