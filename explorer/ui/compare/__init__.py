"""The page of the good, the bad and the ugly."""
