"""The frozen state of a tab, its address and history, and the results that it needs."""
