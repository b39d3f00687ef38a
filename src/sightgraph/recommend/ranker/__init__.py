"""The default model: retrieve candidates, measure signals on them, and rank by what validation taught."""
