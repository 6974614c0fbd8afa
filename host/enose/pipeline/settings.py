"""Everything that training fixes about the pipeline, as it is stored in model.json."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from enose.base.units import Units

Row = tuple[int, ...]
Matrix = tuple[Row, ...]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Inputs(Stored):
    """What the model expects to be given: every sensor of a row, or every column of a table."""

    names: tuple[str, ...]
    named: bool  # False: the names are made up, and data is matched by position
    used: Row  # the inputs that the model reads; these are its channels
    scales: tuple[float, ...]  # for each input, integer steps to one unit of `signal`
    offsets: tuple[float, ...]  # for each input, the value that becomes zero; all zero with a board
    rate_hz: float | None = None  # None for a table
    signal: Units | None = None
    data_units: Units | None = None  # of recordings that do not say
    onset_s: float | None = None  # the given onset of recordings that do not say
    heater_profile: str | None = None  # of the training data, if its files said


class Onset(Stored):
    """With no `votes`, onsets are only ever given."""

    fast_shift: int
    slow_shift: int
    votes: int
    directions: Row  # +1, -1, or 0 where gases move a channel either way
    floors: Row
    relatives: Row
    settle_rows: int
    rest_rows: int
    recover_rows: int


class Health(Stored):
    """Which channels always respond by the first stage's end, once the array has moved by `least_move`."""

    lively: tuple[bool, ...]
    least_move: int = 0


class Features(Stored):
    """Every `step_rows`, each channel gives its mean since the last step, or its eight summary features.

    With `leftover`, each first gives how far its baseline is from clean air: what earlier gas has left. With a
    `knee`, the columns are the logarithms of all those.
    """

    rows: int
    step_rows: int
    kind: Literal["mean", "summary"]
    response: Literal["difference", "ratio", "conductance"]
    leftover: bool
    gains: Row
    tau_rows: tuple[int, int, int]
    knee: int = 0

    @property
    def is_ratio(self) -> bool:
        return self.response != "difference"

    @property
    def divisor(self) -> int:
        """What the change from the baseline is divided by: a constant, the baseline, or the signal itself."""
        return ("difference", "ratio", "conductance").index(self.response)


class LinearMap(Stored):
    """`weights[k][output]` is for column `columns[k]`, or for its logarithm if there is a `knee`."""

    columns: Row
    weights: Matrix
    biases: Row
    knee: int
    product_shift: int
    shift: int

    @property
    def inputs(self) -> int:
        return len(self.columns)

    @property
    def outputs(self) -> int:
        return len(self.biases)


class Gate(Stored):
    """How far from clean air is gas. Levels are in 4096ths of an octave, and an excess is a sum of them.

    `weather` is each channel's part in a common move, in 256ths. A common move of up to `weather_limit` is put down to
    weather, and one of `cleaner` to `most_cleaner` the other way to cleaner air. At power-on, air takes the stored
    level's place if the sum of the squares of `days` is under `adopt_distance`; with no `days`, none does. After a long
    gas, weather is allowed up to `wide_weather`. The rates are the most that the clean air moves in one reading, in
    4096ths of a level.
    """

    air: Row
    directions: Row
    weather: Row
    watched: tuple[bool, ...]
    weather_limit: int
    gas_excess: int
    clear_excess: int
    cleaner: int
    most_cleaner: int
    wide_weather: int
    adopt_distance: int
    weather_rate: int
    ageing_rate: int
    days: LinearMap | None = None


class Weather(Stored):
    """Each level moves by so many 4096ths of the two terms, damp and warmth, less their `centres`.

    The gas sensors may be 2^lag_shift readings behind the humidity sensor, or `lead` readings ahead of it. The weather
    is lost after `patience` readings with none.
    """

    centres: tuple[int, int]
    by_damp: Row
    by_warmth: Row
    lag_shift: int
    lead: int
    patience: int

    @property
    def damp_centre(self) -> int:
        return self.centres[0]

    @property
    def warmth_centre(self) -> int:
        return self.centres[1]


class Projection(Stored):
    """`weights[column][class * prototypes + p]`; each product is shifted down by its column's shift."""

    prototypes: int
    weight_bytes: Literal[1, 2]
    biases: Row
    weights: Matrix
    shifts: Row
    margin_shift: int

    @property
    def sums(self) -> int:
        return len(self.biases)

    @property
    def columns(self) -> int:
        return len(self.shifts)


class Strengths(Stored):
    """Limits of the sum of the probed columns' sizes."""

    least: int
    most: int


class Unknown(Stored):
    """`whitening` is lower triangular. With `by_shape`, the response's strength is divided out first.

    `strengths` has an entry for each class, or none.
    """

    probes: Row
    means: Matrix
    whitening: Matrix
    shift: int
    limit: int
    by_shape: bool
    strengths: tuple[Strengths, ...] = ()

    @property
    def probe_count(self) -> int:
        return len(self.probes)

    @property
    def strength_count(self) -> int:
        return len(self.strengths)


class Category(Stored):
    """Of `total` calibration answers with at least this gap, and less than the next, `right` were right."""

    least_gap: int
    right: int
    total: int


class Stage(Stored):
    """A chance to answer, after `rows` samples, `columns` columns and `rounds` boosting rounds in all."""

    rows: int
    columns: int
    rounds: int
    projection: Projection | None
    unknown: Unknown
    categories: tuple[Category, ...]


class Space(Stored):
    """Where a unit keeps the examples that it is taught: a few numbers in which the classes lie well apart.

    The map's last output is no part of a point. It is the response's strength, and beyond ±126 outside what can be
    named. Most of a class lies within a squared distance of `reach` of its centre. A unit keeps `capacity` examples,
    and is stale once `unknown` answers lead the others by `doubt_limit`. An `adapted` one was fitted to a few examples.
    """

    map: LinearMap
    centres: Matrix
    reach: int
    capacity: int = Field(le=128)  # so that devices can sum a coordinate of them all in 16 bits
    doubt_limit: int = 0
    adapted: bool = False

    @property
    def dimensions(self) -> int:
        return self.map.outputs - 1


class Quantity(Stored):
    """How much of `gas` there is where the class is `label`. It was trained from `least` to `most`, as exponents.

    For a reading, the excesses are the usual ones at those two ends.
    """

    label: int
    gas: int
    least: int
    most: int
    least_excess: int = 0
    most_excess: int = 0


class AmountStage(Stored):
    """For each quantity: a first estimate, and how far the range reaches to either side.

    With `tolerances`, the map then gives each a *sturdy* estimate, which is coarser but holds on other sensors. On
    those that were trained on, the two are that near each other.
    """

    map: LinearMap
    spreads: Row
    tolerances: Row = ()


class Amounts(Stored):
    """An amount is in steps of 10^-decimals ppm, and its exponent is its logarithm in 1024ths of an octave.

    A reading's range grows by `pace_spread` for each 256th of the response that the levels are moving by.
    """

    decimals: int
    quantities: tuple[Quantity, ...]
    stages: tuple[AmountStage, ...]
    pace_spread: int = 0

    @property
    def count(self) -> int:
        return len(self.quantities)

    @property
    def first_sturdy(self) -> int:
        """Where the sturdy estimates begin among a map's outputs; 0 if the first ones are sturdy themselves."""
        return len(self.stages[0].tolerances)


class Classifier(Stored):
    """From columns to an answer. A score is a margin times 2^shift. Without a `space`, teaching changes no answer."""

    shift: int
    stages: tuple[Stage, ...]
    unknown_category: Category
    space: Space | None = None
    amounts: Amounts | None = None

    @property
    def classes(self) -> int:
        return len(self.stages[0].unknown.means)
