"""Panel viewers, the same in the app and in a notebook."""

import warnings

# Importing Panel would else warn notebook users of a progress bar that is never used.
warnings.filterwarnings("ignore", "IProgress not found")
