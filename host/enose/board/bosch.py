"""What is known of Bosch's BME680 and BME688, and how their resistance becomes a code.

The chip measures from kilohms to 100 megohms, which no 16-bit code holds. So the driver gives each step the code that
a 15-bit converter would read across a load chosen for that step's temperature, and the pipeline treats it as any other.
"""

PARTS = ("BME680", "BME688")
ADDRESSES = (0x76, 0x77)
MOST_STEPS = 10
MAX_CODE = 32767
# A BME688 times its own steps, in these. Bosch's heater profiles all use this length.
PERIOD_S, MOST_PERIODS = 0.14, 255
# A BME680 is started for each step, and cannot heat for longer than this at a time.
LONGEST_SHOT_S = 4.0
# A BME688 keeps three periods' results, and is asked twice in each.
SLACK_S = 0.28

_LARGEST_LOAD_OHMS = 64e6
# In Bosch's own kit, clean air reads about 40 megohms at 100 C, and half as much for each 30 C more.
_COOLEST_CELSIUS, _COOLEST_SHIFT, _CELSIUS_AN_OCTAVE = 100, 2, 30


def load_shift(celsius: int) -> int:
    """A step's load is 64 megohms halved this many times. That is a little under clean air, since gas lowers it."""
    return _COOLEST_SHIFT + round((celsius - _COOLEST_CELSIUS) / _CELSIUS_AN_OCTAVE)


def load_ohms(celsius: int) -> float:
    return _LARGEST_LOAD_OHMS / (1 << load_shift(celsius))
