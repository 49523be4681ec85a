"""Distributions, summaries and tests.

The summaries and tests work along `axis`, or on all elements if that is None. Their `nan_policy` says whether a NaN
gives NaN (`'propagate'`), is left out (`'omit'`) or is an error (`'raise'`). A test's `alternative` is `'two-sided'`,
`'less'` or `'greater'`.
"""
