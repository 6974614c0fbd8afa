"""What the device last said of itself, so that it says each change once."""


class Status:
    """Its fields are those of the protocol's `state`."""

    def __init__(self, say: object) -> None:
        self._say = say
        self.state = self.fault = self.channel = self.expects = None
        self.stale = self.learning = self.fed = False

    def set_fault(
        self, fault: bytes | None, channel: int | None, row: int | None, fed: bool, cause: bytes | None
    ) -> None:
        """Say that one has ended, or begun."""
        if fault == self.fault and channel == self.channel:
            return
        if self.fault:
            self._say.clear(self.fault, self.fed)
        self.fault, self.channel = fault, channel
        if fault:
            self._say.fault(fault, channel, row, fed, cause)

    def set(self, state: bytes, stale: bool, learning: bool, expects: int | None, fed: bool) -> bool:
        """True if any has changed."""
        same = state == self.state and fed == self.fed and stale == self.stale
        same = same and learning == self.learning and expects == self.expects
        self.state, self.stale, self.fed = state, stale, fed
        self.learning, self.expects = learning, expects
        return not same
