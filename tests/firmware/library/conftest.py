import functools

import pytest

from enose.build.library import build_library
from enose.training import fit_table
from tests.firmware.library.rig import Driver
from tests.host.made_up import power_laws


@pytest.fixture(scope="session")
def board_model(model_for):
    return model_for("uno-mq6")[0]


@pytest.fixture(scope="session")
def table_model(trained):
    return trained("library-table", lambda: fit_table(power_laws(0)))


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    @functools.cache
    def get(model, language, updatable=False):
        folder = tmp_path_factory.mktemp("library") / "nose"
        build_library(model, folder, updatable=updatable)
        return Driver(folder, language)

    return get
