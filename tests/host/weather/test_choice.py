"""When training uses temperature and humidity, and when it must not."""

from dataclasses import replace

import numpy as np
import pytest

from enose.recordings import ReadOptions, read_recordings
from enose.training import TrainOptions, fit_recordings
from tests.host.made_up import recording
from tests.support import shared

PATTERNS = {"air": (1, 1, 1), "tea": (0.6, 0.9, 0.7), "wine": (0.9, 0.6, 0.7)}


def sittings(percent_of, power=-0.3, patterns=PATTERNS, days=8):
    """Each class once a day, on sensors that go as humidity to that power."""
    rng, made = np.random.default_rng(0), []
    for day in range(days):
        for label, pattern in patterns.items():
            percent = percent_of(label, rng)
            level = 500 * np.multiply(pattern, (percent / 50) ** power) * rng.normal(1, 0.01, 3)
            values, weather = level * rng.normal(1, 0.002, (30, 3)), np.tile([22.0, percent], (30, 1))
            made.append(
                recording(values, label, f"{label}_{day}.csv", started=86_400.0 * day, weather=weather)
            )
    return made


def any_weather(label, rng):
    return rng.uniform(30, 80)


def fitted(recordings, **options):
    model = fit_recordings(recordings, TrainOptions(**options))
    (note,) = (each for each in model.training.notes if each.startswith("Temperature and humidity"))
    assert model.uses_weather == ("not used" not in note)
    return model, note


def test_the_effect_is_learnt_and_a_steady_temperature_gets_none():
    model, note = fitted(sittings(any_weather), trigger="none")
    assert "22 to 22 °C" in note
    assert np.array(model.window.weather.by_damp) / 4096 == pytest.approx(-0.3, abs=0.03)
    assert model.window.weather.by_warmth == (0, 0, 0)


def test_humidity_that_goes_with_the_label_does_not_stand_in_for_it():
    def by_label(label, rng):
        return {"air": 40, "tea": 40, "wine": 80}[label] * rng.uniform(0.8, 1.2)

    for power, reason in (
        (0, "off the wander of clean air"),
        (-0.3, "wine came in weather that clean air never did"),
    ):
        model, note = fitted(sittings(by_label, power), trigger="none")
        assert not model.uses_weather and reason in note


@pytest.mark.parametrize(
    ("recordings", "reason"),
    [
        (sittings(any_weather, days=3), "4 days or groups"),
        (sittings(lambda label, rng: rng.normal(50, 0.5)), "hardly changed"),
        (sittings(any_weather, patterns={"tea": (1, 1, 1), "wine": (1, 0.5, 1)}), "no class is clean air"),
        (
            [
                replace(each, weather=None) if each.name == "tea_2.csv" else each
                for each in sittings(any_weather)
            ],
            "tea_2.csv has none",
        ),
    ],
)
def test_train_says_why_they_are_not_used(recordings, reason):
    assert reason in fitted(recordings, trigger="none")[1]


def test_a_board_with_no_sensor_gets_no_correction(model_for):
    recordings = model_for("pico-sht40")[1][:30]
    assert "pico-ads1115 has no [weather] table" in fitted(recordings, board="pico-ads1115")[1]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "pattern"), [("home", None), ("rooms", "^([a-z]+)")])
def test_they_are_not_used_on_the_real_sets_where_they_do_not_help(name, pattern):
    model, _ = fitted(read_recordings(shared(f"data/{name}"), ReadOptions(label_pattern=pattern)))
    assert not model.uses_weather
