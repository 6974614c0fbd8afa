"""What is timed. A name in braces is a file or folder that `inputs.py` makes when it is first needed."""

from typing import NamedTuple

# By name: the options of `enose simulate`, or a path among the shared data.
SIMULATED = {
    "few": "--seed 101 --repeats 2",
    "many": "--seed 102 --repeats 25",
    "most": "--seed 103 --repeats 250",
    "aged": "--seed 104 --repeats 1 --levels 2",
    "uno": "--seed 105 --repeats 1 --board uno-mq6",
    "cycled": "--seed 106 --repeats 2 --board pico-bme688",
    "weather": "--seed 107 --repeats 2 --board pico-sht40",
}
SHARED = {
    "beer": "data/beer/june",
    "ginseng": "data/ginseng/features.csv",
    "drift": "data/drift/batch1.dat",
    "next_drift": "data/drift/batch2.dat",
    "later_drift": "data/drift/batch6.dat",
    "stream": "data/stream",
    "twin": "data/twin",
    "rooms": "data/rooms",
    "home": "data/home",
    "teas": "data/bme68x/teabags.csv",
    "bosch": "data/bme68x/four-profiles.bmerawdata",
    "booster": "bench/ginseng.json",
}
TRAINING_OPTIONS = {
    "beer": "--board mega-mq8",
    "ginseng": "--table",
    "drift": "--table",
    "next_drift": "--table",
    "later_drift": "--table",
    "twin": "--trigger 50 --window 175",
    "rooms": "--label-pattern ^([a-z]+)",
    "teas": "--step-column index --rate 0.093",
}


class Case(NamedTuple):
    """A `new` one is not in the release. A `long` one is run once, and any other three times, to keep the best."""

    title: str
    text: str
    new: bool = False
    long: bool = False


def training(title: str, data: str, new: bool = False) -> Case:
    options = TRAINING_OPTIONS.get(data, "")
    return Case(f"`train`, {title}", f"train {{{data}}} {options} -o {data}_model", new, True)


TRAINING = (
    training("120 simulated recordings", "few"),
    training("1,500", "many"),
    training("the beer", "beer"),
    training("the stream", "stream"),
    training("the twin boards", "twin"),
    training("the home", "home"),
    training("the rooms", "rooms", new=True),
    training("the teas, in heater cycles", "teas", new=True),
    training("120 with the weather", "weather", new=True),
    training("the ginseng table", "ginseng"),
    training("drift batch 1, 445 rows", "drift"),
    training("drift batch 2, 1,244 rows", "next_drift"),
    training("drift batch 6, 2,300 rows", "later_drift"),
)
LARGE = (
    Case("`simulate`, 15,000 recordings", "simulate -o simulated-most --repeats 250", long=True),
    training("15,000", "most"),
    Case("`predict`, 15,000", "predict {few_model} {most}", long=True),
    Case("`evaluate`, 120 recordings, with a report", "evaluate {few} -o evaluation.html", long=True),
)
EVALUATION = (Case("`evaluate`, the ginseng table", "evaluate {ginseng}", long=True),)
COMMANDS = (
    Case("`--help`", "--help"),
    Case("`boards`", "boards"),
    Case("`demo`", "demo", long=True),
    Case("`simulate`, 120 recordings", "simulate -o simulated-few --repeats 2"),
    Case("`simulate`, 1,500", "simulate -o simulated-many", long=True),
    Case("`inspect`, one recording", "inspect {one}"),
    Case("`inspect`, 1,500", "inspect {many}", long=True),
    Case("`inspect`, the stream", "inspect {stream}", long=True),
    Case("`inspect`, a log of Bosch's kit", "inspect {bosch}", new=True),
    Case("`predict`, one recording", "predict {few_model} {one}"),
    Case("`predict`, 1,500", "predict {few_model} {many}", long=True),
    Case("`predict`, the stream", "predict {stream_model} {stream}", long=True),
    Case("`predict --readings`, the stream", "predict {stream_model} {stream} --readings", True, True),
    Case(
        "`predict --readings`, 140 in heater cycles", "predict {cycled_model} {cycled} --readings", new=True
    ),
    Case(
        "`predict --readings`, 120 with the weather", "predict {weather_model} {weather} --readings", new=True
    ),
    Case("`predict --on c`, 120", "predict {few_model} {few} --on c", long=True),
    Case("`predict --on micropython`, 120", "predict {few_model} {few} --on micropython", long=True),
    Case("`predict --teach`, 120", "predict {few_model} {few} --teach {aged}", True, True),
    Case("`predict`, 2,300 rows", "predict {drift_model} {later_drift}"),
    Case("`verify`, one recording", "verify {few_model} {one}", long=True),
    Case("`verify`, 120", "verify {few_model} {few}", long=True),
    Case("`adapt`, 12 recordings", "adapt {few_model} {aged} -o adapted", True, True),
    Case("`adapt`, 1,244 rows", "adapt {drift_model} {next_drift} -o adapted-table", True, True),
    Case("`export`, the ginseng booster", "export {booster} -o exported"),
    Case("`export --lang micropython`", "export {booster} --lang micropython -o exported-micropython"),
    Case("`build`, for a Pico", "build {few_model} -o pico-project"),
    Case("`build`, for an Uno", "build {uno_model} -o uno-project"),
    Case("`build --library`", "build {few_model} --library -o library", new=True),
    Case("`build --library --updatable`", "build {few_model} --library --updatable -o updatable", new=True),
)


def on_a_board(board: str, data: str) -> tuple[Case, ...]:
    """In an order that leaves the board ready for the next."""
    commands = (
        Case("`flash`", f"flash {{{data}_model}}"),
        Case("`replay`, 12 recordings", f"replay {{{data}_model}} {{{data}_dozen}}"),
        Case("`zero`", "zero --skip-warmup", new=True),
        Case("`counts`", "counts"),
    )
    return tuple(
        each._replace(title=f"{each.title}, {board}", text=f"{each.text} --port port", long=True)
        for each in commands
    )


# By the options of `enose emulate`.
BOARDS = {
    "--board pico-ads1115 --speed 1000": on_a_board("virtual Pico", "few"),
    "--board uno-mq6 --speed 1000": on_a_board("virtual Uno", "uno"),
    "{few_model} --speed 1000 --gas CO": (
        Case("`monitor`, to the third answer", "monitor --port port --answers 3", long=True),
        Case("`teach`", "teach CO --port port", long=True),
    ),
    "--board pico-ads1115 --speed 1000 --gas CO": (
        Case("`record`, three recordings", "record --port port --label CO -o recorded", long=True),
    ),
}

CALL_SETUP = "import enose; model = enose.load_model('{few_model}')"
_TABLE_SETUP = "model = enose.load_model('{drift_model}'); from enose.recordings import read_table"
# Only what follows the last semicolon is timed.
CALLS = (
    Case("`load_model`", "enose.load_model('{few_model}')"),
    Case("`simulate`, 120 recordings", "enose.simulate('pico-ads1115', repeats=2)"),
    Case("`read_recordings`, 120", "enose.read_recordings('{few}')"),
    Case("`predict`, 120", "list(enose.predict(model, '{few}'))"),
    Case("`model.answers`, one recording", "(one,) = enose.read_recordings('{one}'); model.answers(one)"),
    Case("`model.read`, one recording", "(one,) = enose.read_recordings('{one}'); model.read(one)", new=True),
    *(
        Case(
            f"`model.answer_rows`, {title}",
            f"{_TABLE_SETUP}; rows = read_table('{{later_drift}}').values[:{count}]; {before}model.answer_rows(rows)",
        )
        for title, count, before in (
            ("one row, the first call", 1, ""),
            ("one row, a later call", 1, "model.answer_rows(rows); "),
            ("2,300", 2300, ""),
        )
    ),
    Case(
        "`fit_recordings`, 120",
        "from enose.training import fit_recordings; few = enose.read_recordings('{few}'); fit_recordings(few)",
    ),
    Case(
        "`fit_table`, 445 rows",
        f"{_TABLE_SETUP}; from enose.training import fit_table; table = read_table('{{drift}}'); fit_table(table)",
    ),
    Case("`adapt`, 12 recordings", "adapt = enose.adapt; adapt(model, '{aged}')", new=True),
    Case("`model.save`", "model.save('saved')"),
    Case("`build`, for a Pico", "from enose.build import build; build(model, 'built')"),
    Case(
        "`build_library`",
        "from enose.build.library import build_library; build_library(model, 'built-library')",
        new=True,
    ),
    Case("`export`, the ginseng booster", "from enose_codegen import export; export('{booster}')"),
)
