"""Statistical shape models from traced outlines."""
