"""The works that a methods paragraph cites."""

# By the words that cite them.
_REFERENCES = {
    "Bell and McCaffrey 2002": "Bell RM, McCaffrey DF (2002). Bias reduction in standard errors for"
    " linear regression with multi-stage samples. Survey Methodology 28, 169–181.",
    "Bland and Altman 1986": "Bland JM, Altman DG (1986). Statistical methods for assessing"
    " agreement between two methods of clinical measurement. Lancet 327, 307–310.",
    "Cootes et al. 1995": "Cootes TF, Taylor CJ, Cooper DH, Graham J (1995). Active shape models:"
    " their training and application. Computer Vision and Image Understanding 61, 38–59.",
    "Ericsson and Åström": "Ericsson A, Åström K (2003). An affine invariant deformable shape"
    " representation for general curves. Proceedings of ICCV, 1142–1149.",
    "Friedman 1989": "Friedman JH (1989). Regularized discriminant analysis. Journal of the"
    " American Statistical Association 84, 165–175.",
    "Gower 1975": "Gower JC (1975). Generalized Procrustes analysis. Psychometrika 40, 33–51.",
    "Holm 1979": "Holm S (1979). A simple sequentially rejective multiple test procedure."
    " Scandinavian Journal of Statistics 6, 65–70.",
    "Shrout and Fleiss 1979": "Shrout PE, Fleiss JL (1979). Intraclass correlations: uses in"
    " assessing rater reliability. Psychological Bulletin 86, 420–428.",
    "Thodberg": "Thodberg HH (2003). Minimum description length shape and appearance models."
    " Proceedings of IPMI, 51–62.",
    "Winkler et al. 2015": "Winkler AM, Webster MA, Vidaurre D, Nichols TE, Smith SM (2015)."
    " Multi-level block permutation. NeuroImage 123, 253–268.",
}


def references(text: str) -> list[str]:
    return [reference for words, reference in _REFERENCES.items() if words in text]
