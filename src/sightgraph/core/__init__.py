"""Records, errors and small value types that every layer shares."""
