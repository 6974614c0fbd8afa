"""A library as its users compile it for a Cortex-M0+, where the compiler has been seen to go wrong."""

import pytest

from benchmarks.library.__main__ import measure, taught_feed
from tests.support import tool

pytestmark = pytest.mark.slow


def test_a_library_that_is_being_taught_answers_as_the_host_does_within_a_kilobyte_of_ram(model_for):
    tool("arm-none-eabi-gcc")
    model, recordings = model_for("uno-mq6")
    feed = taught_feed(model, recordings[::2][:12])
    assert len(feed.lessons) >= 6
    # Measuring also compares its answers with the host's.
    _, static_bytes, stack_bytes, *_ = measure(model, feed, updatable=False, flags=[])
    assert static_bytes + stack_bytes <= 1024
