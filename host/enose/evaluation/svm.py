"""The full Venn machine of a one-against-one SVM, made affordable."""

from itertools import combinations

import numpy as np

from enose.base.arrays import Flags, Floats, Ints
from enose.evaluation.active_set import fit, refit, with_offset


class Duel:
    """The SVM of two classes. `votes[row]` is 1 for the first or -1 for the second, with that row out of the fit.

    Leaving out any but a support vector changes nothing, so only those have a vote of 0 until they are settled.
    """

    def __init__(
        self, kernel: Floats, cost: float, rows: Ints, signs: Floats, near: Floats | None = None
    ) -> None:
        """`signs` is 1 for the `rows` of the first class and -1 for the second's. `near` is a guess at the weights.

        As in `active_set`, the offset comes first.
        """
        self._kernel, self._cost, self._rows, self._signs = kernel, cost, rows, signs
        to_all = kernel.take(rows, axis=0)
        self._own = to_all.take(rows, axis=1)
        self._weights = fit(self._own, signs, cost) if near is None else refit(self._own, signs, cost, near)
        self._decisions = self._weights.dot(to_all)
        self.votes = np.where(self._decisions > 0, 1.0, -1.0)
        self.votes[rows[self._weights != 0]] = 0

    def joined_by(self, row: int, sign: float) -> "Duel":
        rows, signs = np.concatenate([self._rows, [row]]), np.concatenate([self._signs, [sign]])
        # Too small a margin calls for weight.
        near = np.concatenate([self._weights, [sign - self._decisions[row]]])
        return Duel(self._kernel, self._cost, rows, signs, near)

    def settle(self, row: int) -> float:
        others = self._rows != row
        weights = refit(self._own, self._signs * others, self._cost, self._weights)
        self.votes[row] = vote = 1.0 if weights.dot(self._own[others.argmin()]) > 0 else -1.0
        return vote


class FullSvm:
    """The leave-one-out taxonomy, refitting only where the result could move an example in or out of a category.

    A trial label changes only the duels of that class. Most votes are then known without a refit, and they
    usually decide whether an example is in the new one's category.
    """

    def __init__(self, kernel: Floats, cost: float, labels: Ints, classes: int) -> None:
        self._kernel, self._cost, self._labels, self._classes = with_offset(kernel), cost, labels, classes
        self._pairs = list(combinations(range(classes), 2))
        firsts, seconds = np.eye(classes)[np.transpose(self._pairs)]
        # By class and duel: the vote that is for that class, and whether it is in the duel at all.
        self._sides, self._involved = (firsts - seconds).T, (firsts + seconds).T
        # As in libsvm, the earlier class wins a tie of votes.
        self._precedence = np.linspace(0.5, 0, classes)
        self._kept: dict[tuple[bytes, bytes], Duel] = {}

    def sort(self, members: Ints, new: int) -> tuple[int, Flags]:
        rows, new_row = members + 1, new + 1
        sides = [rows[self._labels[members] == k] for k in range(self._classes)]
        duels = [self._kept_duel(sides[a], sides[b]) for a, b in self._pairs]
        category, peers = int((self._sides @ [duel.votes[new_row] for duel in duels]).argmax()), []
        for signs in self._sides.tolist():
            tried = [
                duel.joined_by(new_row, sign) if sign else duel
                for duel, sign in zip(duels, signs, strict=True)
            ]
            peers.append(self._peers(tried, rows, category))
        return category, np.array(peers)

    def _kept_duel(self, first: Ints, second: Ints) -> Duel:
        key = (first.tobytes(), second.tobytes())
        if key not in self._kept:
            signs = np.repeat([0.0, 1.0, -1.0], [1, len(first), len(second)])
            self._kept[key] = Duel(self._kernel, self._cost, np.concatenate([[0], first, second]), signs)
        return self._kept[key]

    def _peers(self, duels: list[Duel], rows: Ints, category: int) -> Flags:
        peers, open_cases = np.zeros(len(rows), bool), np.arange(len(rows))
        votes = np.array([duel.votes for duel in duels]).take(rows, axis=1)
        while len(open_cases):
            unsure = votes == 0
            scores, doubts = self._sides @ votes + self._precedence[:, None], self._involved @ unsure
            least, most = scores - doubts, scores + doubts
            # No two classes tie, so the category's own bound never spoils these comparisons.
            undecided = most[category] >= least.max(axis=0)
            rivals = most.copy()
            rivals[category] = -np.inf
            inside = least[category] > rivals.max(axis=0)
            peers[open_cases[inside]] = True
            (left,) = (undecided & ~inside).nonzero()
            open_cases, votes = open_cases[left], votes[:, left]
            # The category's own duel is the likeliest to decide; after it, the one against its strongest rival.
            most[category] += 2 * self._classes
            urgency = np.where(unsure[:, left], self._involved.T @ most[:, left], -np.inf)
            for k, (pair, row) in enumerate(zip(urgency.argmax(axis=0), rows[open_cases], strict=True)):
                votes[pair, k] = duels[pair].settle(row)
        return peers
