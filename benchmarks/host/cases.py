"""What is timed. A name in braces is a file or folder that `inputs.py` makes when it is first needed."""

from typing import NamedTuple

# By name: the options of `enose simulate`, or a path among the shared data.
SIMULATED = {
    "few": "--seed 101 --repeats 2",
    "many": "--seed 102 --repeats 25",
    "most": "--seed 103 --repeats 250",
    "aged": "--seed 104 --repeats 1 --levels 2",
    "uno": "--seed 105 --repeats 1 --board uno-mq6",
}
SHARED = {
    "beer": "data/beer/june",
    "ginseng": "data/ginseng/features.csv",
    "drift": "data/drift/batch1.dat",
    "next_drift": "data/drift/batch2.dat",
    "later_drift": "data/drift/batch6.dat",
    "stream": "data/stream",
    "booster": "bench/ginseng.json",
}
TRAINING_OPTIONS = {
    "beer": "--board mega-mq8",
    "ginseng": "--table",
    "drift": "--table",
    "later_drift": "--table",
}


class Case(NamedTuple):
    """A `new` one is not in the release. A `long` one is run once, and any other three times, to keep the best."""

    title: str
    text: str
    new: bool = False
    long: bool = False


def training(title: str, data: str) -> Case:
    options = TRAINING_OPTIONS.get(data, "")
    return Case(f"`train`, {title}", f"train {{{data}}} {options} -o {data}_model", long=True)


TRAINING = (
    training("120 simulated recordings", "few"),
    training("1,500", "many"),
    training("the beer", "beer"),
    training("the stream", "stream"),
    training("the ginseng table", "ginseng"),
    training("drift batch 1, 445 rows", "drift"),
    training("drift batch 6, 2,300 rows", "later_drift"),
)
LARGE = (
    Case("`simulate`, 15,000 recordings", "simulate -o simulated-most --repeats 250", long=True),
    training("15,000", "most"),
    Case("`predict`, 15,000", "predict {few_model} {most}", long=True),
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
    Case("`predict`, one recording", "predict {few_model} {one}"),
    Case("`predict`, 1,500", "predict {few_model} {many}", long=True),
    Case("`predict`, the stream", "predict {stream_model} {stream}", long=True),
    Case("`predict --readings`, the stream", "predict {stream_model} {stream} --readings", True, True),
    Case("`predict --teach`, 120", "predict {few_model} {few} --teach {aged}", True, True),
    Case("`predict`, 2,300 rows", "predict {drift_model} {later_drift}"),
    Case("`verify`, one recording", "verify {few_model} {one}", long=True),
    Case("`verify`, 120", "verify {few_model} {few}", long=True),
    Case("`adapt`, 12 recordings", "adapt {few_model} {aged} -o adapted", True, True),
    Case("`adapt`, 1,244 rows", "adapt {drift_model} {next_drift} -o adapted-table", True, True),
    Case("`export`, the ginseng booster", "export {booster} -o exported"),
    Case("`build`, for a Pico", "build {few_model} -o pico-project"),
    Case("`build`, for an Uno", "build {uno_model} -o uno-project"),
    Case("`build --library`", "build {few_model} --library -o library", new=True),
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
            "model = enose.load_model('{drift_model}'); from enose.recordings import read_table; "
            f"rows = read_table('{{later_drift}}').values[:{count}]; model.answer_rows(rows)",
        )
        for title, count in (("one row", 1), ("2,300", 2300))
    ),
    Case(
        "`fit_recordings`, 120",
        "from enose.training import fit_recordings; few = enose.read_recordings('{few}'); fit_recordings(few)",
    ),
)
