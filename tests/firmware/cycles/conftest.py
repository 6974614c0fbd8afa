import functools

import pytest

from enose.simulator import simulate
from enose.training import fit_recordings
from tests.firmware.cycles.boards import CLASSES


@pytest.fixture(scope="session")
def cycled_model(trained):
    """A small model of clean air and two simulated gases on a shipped board, and its recordings."""

    @functools.cache
    def get(board):
        recordings = simulate(board, gases=CLASSES, levels=3, repeats=4)
        return trained(f"cycled-{board}", lambda: fit_recordings(recordings)), recordings

    return get
