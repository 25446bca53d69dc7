"""The default method, which keeps the strengths fixed and visits only the pairs with flow."""
