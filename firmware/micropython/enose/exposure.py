"""The window that follows an onset: a puff of gas against the baseline that came just before it."""

from array import array

from enose import layout
from enose.baseline import Baselines
from enose.features import Features
from enose.heads import Heads
from enose.health import Health
from enose.image import Image
from enose.integer import LARGEST
from enose.onset import Votes
from enose.window import IDLE, MEASURING, OPENED, READY, RECOVERING, STAGE, STUCK, WARMING


class Exposure:
    def __init__(self, image: Image, count: int, health: Health, heads: Heads) -> None:
        section = image.find(layout.EXPOSURE, layout.EXPOSURE)
        channels_at = section + layout.exposure_channels_at()
        self.settings = layout.ExposureSettings(image.data, section)
        self.baselines = Baselines([layout.Channel(image.data, channels_at, c) for c in range(count)])
        self._votes = Votes(self.baselines)
        self._features = Features(image, self.settings, self.baselines, heads)
        self._health, self._heads = health, heads
        self.reset()

    def reset(self) -> None:
        self.baselines.reset()
        self.peak = 0  # furthest that the signal has been from clean air
        self.interrupt()

    def interrupt(self) -> None:
        """For a row at fault: drop the window and the averages."""
        self.state = WARMING
        self._since = LARGEST  # rows since the onset
        self._settled = 0  # healthy rows, up to what the averages need
        self.triggered = self._armed = False

    def answered(self) -> None:
        """After STAGE, if the heads answered. They get more columns only if a lesson could use them."""
        self.state = RECOVERING

    def is_open(self) -> bool:
        """Whether a window has rows to come."""
        return self._since < self._heads.rows

    def is_whole(self) -> bool:
        """Whether this row was a window's last."""
        return self._since == self._heads.rows

    def step(self, frame: array) -> int:
        triggered, self.triggered = self.triggered, False
        self._observe(frame)
        # A window runs its full length even after an early answer, so that the trees never move an onset.
        if self._since <= self.settings.rows:
            if self.state == MEASURING:
                return self._measure(frame)
            if self._heads.space:
                self._features.add(frame, self._since)
            return IDLE
        voted = self._armed and self._votes.over >= self.settings.votes
        if self.state != WARMING and (triggered or voted):
            self._start()
            return OPENED
        self._rest()
        return IDLE

    def _observe(self, frame: array) -> None:
        if self._settled < 0xFFFF:
            self._settled += 1
        if self._since < LARGEST:
            self._since += 1
        self.baselines.average(frame, self.settings, self._settled)
        self._votes.count(self.state == RECOVERING)
        self.peak = max(self.peak, self._votes.distance)

    def _start(self) -> None:
        from_clean_air = self.state == READY
        level, air = self.baselines.level, self.baselines.air
        for c in range(len(level)):
            if from_clean_air or (level[c] - air[c]) * self.baselines.channels[c].direction < 0:
                air[c] = level[c]
        if from_clean_air:
            self.peak = 0
        self.state, self._since, self._armed = MEASURING, 0, False
        self._heads.start()
        self._features.start()

    def _measure(self, frame: array) -> int:
        self._features.add(frame, self._since)
        if self._since < self._heads.stage_rows():
            return IDLE
        return STUCK if self._heads.stage() == 0 and self._has_stuck_channel() else STAGE

    def _has_stuck_channel(self) -> bool:
        """A sensor that always responded in training is stuck if it holds one code while the others respond."""
        baselines, move = self.baselines, 0
        for c in range(len(baselines.level)):
            move += abs(baselines.above(c, baselines.level[c]))
        if move < self.settings.least_move:
            return False
        rows = self._since + self.settings.settle_rows
        for c in range(len(baselines.level)):
            if baselines.channels[c].lively and self._health.is_frozen(c, rows):
                return True
        return False

    def _rest(self) -> None:
        """Between windows: settle, wait for the last gas to stop rising, and notice when it has cleared."""
        settings, votes = self.settings, self._votes
        quiet = not settings.votes or votes.stirring < settings.votes
        always_follow = not settings.votes or self._settled <= settings.settle_rows
        for c in range(len(votes.calm)):
            if always_follow or votes.calm[c]:
                self.baselines.follow(c)
        if self._settled == settings.settle_rows:
            self.state = READY
        if not quiet or self.state == WARMING:
            return
        if 4 * votes.distance <= self.peak or self._since >= settings.recover_rows:
            self.state = READY
        if self.state == READY or self._since >= settings.rest_rows:
            self._armed = settings.votes > 0
