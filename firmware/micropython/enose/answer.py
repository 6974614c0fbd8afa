"""What the heads make of a window."""

from array import array

from enose.integer import LARGEST

# A label, where it is no class.
UNKNOWN, AIR, NONE = -1, -2, -3
# The top of a range that is open at that end.
ENDLESS = LARGEST


class Amount:
    """Of the gas that is class number `gas`, in the model's steps, with a 90 % range."""

    def __init__(self) -> None:
        self.gas = self.value = self.low = self.high = 0


class Answer:
    """`best` is right with a probability from right/(total+1) to (right+1)/(total+1).

    Only the first `gases` of its `amounts` count.
    """

    def __init__(self, outputs: int, most_gases: int = 0) -> None:
        self.scores = array("i", [0] * outputs)
        self.amounts = [Amount() for _ in range(most_gases)]
        self.onset = self.best = self.category = self.right = self.total = self.gases = 0
        self.known = self.stale = False
        self.vague = False  # too far from what was counted for any counts to hold
        self.slow = False  # readings found the gas, with no onset; the scores are those of their trees

    def copy(self, other: "Answer") -> None:
        self.best, self.known, self.category = other.best, other.known, other.category
        self.right, self.total, self.stale = other.right, other.total, other.stale
        for k in range(len(self.scores)):
            self.scores[k] = other.scores[k]
        self.gases = other.gases
        for k in range(self.gases):
            own, amount = self.amounts[k], other.amounts[k]
            own.gas, own.value = amount.gas, amount.value
            own.low, own.high = amount.low, amount.high
