"""Gas that stands for long. The weather goes on under it unseen, and is then part of the response."""

# Readings of gas after which weather may have changed its shape, and calm ones after which a new gas has had its name.
_LONG, _CALM = 1800, 120
# One gas that takes another's place moves the levels by 2 % a second or more, as noise does not.
_STIRRED_PACE = 5
# Weather of 2 % an hour moves an amount by about a fifth an hour, and turns back within a few hours.
_PACE_SHIFT, _MOST_READINGS = 8, 16383


class Standing:
    def __init__(self) -> None:
        self._readings = self._calm = 0

    def read(self, gas: bool, pace: int) -> None:
        self._readings = min(self._readings + 1, _MOST_READINGS) if gas else 0
        self._calm = min(self._calm + 1, _CALM) if pace < _STIRRED_PACE else 0

    @property
    def keeps_name(self) -> bool:
        """Whether what has changed is likelier to be the weather, or the amount, than the gas."""
        return self._readings >= _LONG and self._calm == _CALM

    def widened(self, pace: int, measured: int | None) -> int:
        """The pace that gives an amount's range room for the weather. A humidity sensor has `measured` that."""
        return max(pace, self._readings >> _PACE_SHIFT if measured is None else measured)
