"""How candidates are scored and compared."""

from collections.abc import Sequence

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.training import tuning
from enose.training.holdout.folds import Folds

# One mislabelled example must not flatten all the others' odds.
_WORST_ODDS = -6
_TEMPERATURES = 2.0 ** np.arange(-1, 7, 0.5)


def chances(margins: Floats) -> Floats:
    """Softmax. One margin stands for the second of two classes."""
    if margins.shape[1] == 1:
        margins = np.hstack([np.zeros_like(margins), margins])
    powers = np.exp(margins - margins.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def loss(margins: Floats, labels: Ints) -> Floats:
    """Each example's, from 0 to 1: half for a wrong answer, and half its Brier score, which breaks near ties."""
    shares = chances(margins)
    brier = ((shares - np.eye(shares.shape[1])[labels]) ** 2).sum(axis=1) / 2
    losses: Floats = (brier + (shares.argmax(axis=1) != labels)) / 2
    return losses


def temperature(over_rivals: Floats, labels: Ints) -> float:
    """What turns a class's score over its best rival into log odds.

    One example's worth of doubt is added, so that data with no errors does not call for infinite odds.
    """
    typical = max(float(np.median(over_rivals.max(axis=1))), 1e-12)
    lead = over_rivals[np.arange(len(labels)), labels] / typical
    odds = np.clip(_TEMPERATURES[:, None] * lead, _WORST_ODDS, None)
    doubt = np.logaddexp(0, _TEMPERATURES) / 4
    losses = np.logaddexp(0, -odds).sum(axis=1) + doubt
    return float(_TEMPERATURES[losses.argmin()]) / typical


def tempered_loss(margins: Floats, labels: Ints) -> Floats:
    return loss(margins * temperature(margins, labels) / 2, labels)


def standard_error(gaps: Floats) -> float:
    """Of the mean gap between two candidates' losses."""
    return float(gaps.std() / len(gaps) ** 0.5)


def smallest_as_good(losses: Sequence[Floats], sizes: Sequence[float]) -> int:
    """The smallest candidate that is within a standard error of the best."""
    best = min(losses, key=lambda each: float(each.mean()))
    behind = [each - best for each in losses]
    slacks = [np.clip(standard_error(gap), tuning.LEAST_SLACK, tuning.MOST_SLACK) for gap in behind]
    as_good = [k for k, gap in enumerate(behind) if gap.mean() <= slacks[k]]
    return min(as_good, key=lambda k: (sizes[k], behind[k].mean()))


def clearly_beaten(safe: Sequence[Floats], every: Sequence[Floats]) -> bool:
    """Whether the best of all beats the best of the safe ones by a head start, and by a standard error."""
    rival, best = (min(each, key=lambda losses: float(losses.mean())) for each in (safe, every))
    lead = rival - best
    return bool(lead.mean() > max(tuning.SAFE_HEAD_START, standard_error(lead)))


def worth_leaving(safe: Sequence[Floats], every: Sequence[Floats], folds: Folds) -> bool:
    """Whether to look beyond the safe candidates. Across groups or time, the best must beat them fold after fold.

    A few days are only a few samples however many rows they hold, and the best of many tries is partly luck.
    """
    if folds.shuffled:
        return True
    rival, best = (min(each, key=lambda losses: float(losses.mean())) for each in (safe, every))
    lead = rival - best
    if best.sum() < rival.sum() / tuning.CLEAR_CUT and lead.sum() > tuning.CLEAR_EXAMPLES:
        return True
    leads = [lead[test].mean() for _, test in folds]
    return bool(np.mean(leads) > tuning.CLEAR_ERRORS * np.std(leads, ddof=1) / len(leads) ** 0.5)
