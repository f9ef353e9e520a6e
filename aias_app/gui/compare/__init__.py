"""The Compare step: runs side by side, the experiments of the paper, and the cohort."""
