"""The Annotate step: viewing images, tracing and editing curves, landmarks and calibration."""
