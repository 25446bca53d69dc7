"""What an analyst should know of regions before publishing them, in sentences."""

from explorer.regions.partitions.containment import interaction
from explorer.regions.partitions.partition import Partition, rule_baseline

_SETTLED = 0.9  # the agreement with the refits below which regions are called uncertain


def review_sentences(regions: Partition) -> list[str]:
    """Those on a rule's scores, and after a check on how sure the regions are."""
    sentences = [rule_scores(regions)] if regions.cut.rule else []
    return [*sentences, how_sure(regions)] if regions.refits else sentences


def rule_scores(regions: Partition) -> str:
    """More regions keep less flow inside, so both are always given."""
    sentence = f"{_scores(regions)}."
    if baseline := rule_baseline(regions):
        sentence += f" The hierarchy’s cut, without a search: {_scores(baseline)}."
    return sentence


def how_sure(regions: Partition) -> str:
    assert regions.stability is not None
    verdict = "uncertain" if regions.stability < _SETTLED else "stable"
    return (
        f"These regions are {verdict}: refits with other seeds agree with them at "
        f"{regions.stability:.2f}, where 1 is the same."
    )


def _scores(regions: Partition) -> str:
    own = regions.measures.iloc[regions.names.index]
    within, starting, ending = (
        own[f"flow_{side}"].astype(float) for side in ("within", "from", "to")
    )
    index = interaction(starting, ending, within).sum()
    count = "1 region" if regions.count == 1 else f"{regions.count:,} regions"
    known = "known " if regions.dataset.flows.gaps.nnz else ""
    return (
        f"{count}, interaction index {index:,.1f}, "
        f"{within.sum() / starting.sum():.1%} of the {known}flow kept inside"
    )
