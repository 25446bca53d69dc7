"""What John et al. report, and the data that they report it on."""

import hashlib

import numpy as np

from explorer.data.network import Network

# By the first digits of the SHA-256 of the sorted degrees, so that any copy of a file is known.
_FINGERPRINTS = {
    "044e0155aefd": "wikipedia",
    "282c8a1f2bd0": "facebook",
    "84a9a2864ae1": "wikipedia-sample",
}

# Table 1, and sections 6.1 and 6.2.
FINAL: dict[str, dict[str, float]] = {
    "wikipedia": {
        "start, best": 497.47, "start, median": 500.18, "start, SD": 1.21,
        "final, best": 8.54, "final, median": 10.68, "final, SD": 1.05,
        "trees with one degree hub (%)": 100, "navigational hubs, median": 2,
        "navigational hubs, most": 10, "the bad": 11.97, "the ugly": 22.35,
        "the network’s diameter": 5,
    },
    "facebook": {
        "start, best": 192.06, "start, median": 198.65, "start, SD": 11.68,
        "final, best": 6.16, "final, median": 7.04, "final, SD": 0.48,
        "trees with one navigational hub (%)": 75, "degree hubs, mean": 4,
        "the network’s diameter": 8,
    },
}  # fmt: skip
# The paper gives these once, for both networks together.
BOTH = {
    "runs that stop early (%)": 74,
    "generation of the best tree, mean": 51,
    "diameter, median": 75,
}
BEST_ELITE = {"stretch": "5", "local-fitness": "6"}
CORRELATION, TREES_IN_A_RUN = -0.52, 3588


def papers_network(network: Network) -> str | None:
    """Which of the paper's three networks this is, if any. It gives them no lengths or demand."""
    if network.is_weighted:
        return None
    degrees = np.sort(network.degrees).astype("<i4")
    return _FINGERPRINTS.get(hashlib.sha256(degrees.tobytes()).hexdigest()[:12])
