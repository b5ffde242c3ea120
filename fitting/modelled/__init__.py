"""Fitting the riffle models: the likelihood, the priors, the choice of one, and its checks."""
