"""The page of `cardlab play`, and the local server behind it."""
