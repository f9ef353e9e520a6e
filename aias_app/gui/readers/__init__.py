"""The Readers tab of Results: blind samples, agreement, and choosing between readings."""
