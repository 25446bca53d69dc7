"""The default method: the model with strengths held, fitted on the pairs that have flow."""
