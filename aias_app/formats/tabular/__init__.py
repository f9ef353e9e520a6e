"""Tables of curves, landmarks and covariates, as text or as workbooks."""
