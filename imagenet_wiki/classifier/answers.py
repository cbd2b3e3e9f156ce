"""A result's answer as every output shows it, and the accuracy of the answers."""

from collections import Counter
from collections.abc import Sequence

from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.support import format_count

NONE_OF_THESE = "none of these"
# An answer with less probability is doubtful.
MIN_SURE_PROBABILITY = 0.6
_CONFUSIONS_SHOWN = 5


def answer_name(result: Prediction) -> str:
    """Return the name of the class that is the answer, or "none of these"."""
    return NONE_OF_THESE if result.answer is None else result.classes[0].name


def answer_probability(result: Prediction) -> float:
    """Return the probability of the answer, whether that is a class or "none of these"."""
    if result.answer is None:
        return result.none_of_these
    return result.classes[0].probability or 0.0


def is_doubtful(result: Prediction) -> bool:
    """Tell whether a person should check the answer."""
    return answer_probability(result) < MIN_SURE_PROBABILITY


def describe_accuracy(results: Sequence[Prediction]) -> list[str]:
    """Return sentences on the accuracy, or none if the folders are not named after classes."""
    scored = [result for result in results if result.truth is not None]
    if not scored:
        return []
    confusions = Counter(
        (result.truth, answer_name(result)) for result in scored if not result.is_right
    )
    right_count = len(scored) - confusions.total()
    lines = [
        f"Accuracy: {right_count / len(scored):.1%}. The answer is the folder's class for "
        f"{right_count:,} of {format_count(len(scored), 'picture')}."
    ]
    if confusions:
        commonest = [
            f"{truth} taken for {answer} ({count})"
            for (truth, answer), count in confusions.most_common(_CONFUSIONS_SHOWN)
        ]
        lines.append(f"Commonest confusions: {'; '.join(commonest)}.")
    return lines
