"""The packed image, declared once.

The packer and the size estimates read this. `make generate` writes the C structs, the MicroPython reader and the
tables of docs/image.md from it.
"""

from enose.model.image.declaration import I8, I16, I32, INDEX, U8, U16, U32, Array, Field, Record, Section

MAGIC = int.from_bytes(b"EN", "little")
VERSION = 2

# Every version starts with these eight bytes, so that any runtime can tell why it must refuse an image.
PREFIX = Record("prefix", Field("magic", U16, 'the letters "EN"'), Field("version", U16, "of this layout"))
CHECK = Record("check", Field("crc", U32, "CRC-32 of every later byte"))
HEADER = Record(
    "header",
    Field("size", U32, "of the whole image, in bytes"),
    Field(
        "hash",
        U32,
        "the model's name: CRC-32 of the tags and bytes of all sections but the board's two",
    ),
    Field("sections", U8, "entries of the directory, which follows"),
)
ENTRY = Record(
    "entry",
    Field("at", U32, "where the section starts, from the image's first byte"),
    Field("tag", U8, "the kind of section"),
    Field("window", U8, "the tag of the window that it belongs to; 0 for the model as a whole"),
)

CLASSES = Section(
    1,
    "classes",
    "class names",
    Record("classes", Field("count", U8, "of the classes")),
    (Array("names", U8, ("name_bytes",), "UTF-8, each ended by a zero byte"),),
)

WIRE = Record(
    "wire",
    Field("gain", I32, "from code to signal; for ohms, the load", "gains"),
    Field("top", I32, "the largest code that is converted; for ohms, the supply's code", "tops"),
    Field(
        "open_code",
        I16,
        "at or below this the sensor is open; -1: it checks itself, and is never stuck",
        "open_codes",
    ),
    Field("short_code", I16, "at or above this it is shorted", "short_codes"),
    Field("input", U8, "the sensor's place in a row of codes", "inputs"),
)
BINDING = Section(
    2,
    "binding",
    "board binding",
    Record(
        "binding",
        Field("signature", U32, "of the board's sensors, converter, rate and heating", "binding.signature"),
        Field("former_hash", U32, "what release 0.1 called this model on this board; else its own hash"),
        Field("stuck_rows", U16, "rows of one code that are a fault; 0 with no board", "binding.stuck_rows"),
        Field("channels", U8, "sensors that the model reads"),
        Field("ohms", U8, "the signal is resistance, not a multiple of the code", "binding.ohms"),
    ),
    (Array("wires", WIRE, ("channels",), "how each channel's codes become signal"),),
)

CHANNEL = Record(
    "channel",
    Field("floor", I32, "the fixed part of the onset threshold", "onset.floors"),
    Field("relative", I16, "the part that grows with the signal", "onset.relatives"),
    Field("gain", I16, "from a change of signal to a response", "features.gains"),
    Field("direction", I8, "the way that gas moves the signal; 0 for either way", "onset.directions"),
    Field("lively", U8, "it responded in every training window", "health.lively"),
)
EXPOSURE = Section(
    3,
    "exposure",
    "onsets and windows",
    Record(
        "exposure_settings",
        Field("rest_rows", I32, "after an onset, before a second gas is looked for", "onset.rest_rows"),
        Field("recover_rows", I32, "after an onset, before the air counts as clean", "onset.recover_rows"),
        Field("least_move", I32, "of the array, that a lively channel must share", "health.least_move"),
        Field("settle_rows", U16, "of healthy rows before a baseline is usable", "onset.settle_rows"),
        Field("rows", U16, "in a window", "features.rows"),
        Field("step_rows", U16, "between one set of columns and the next", "features.step_rows"),
        Field("fast_shift", U8, "of the fast average", "onset.fast_shift"),
        Field("slow_shift", U8, "of the slow average", "onset.slow_shift"),
        Field("votes", U8, "channels that make an onset; 0 if onsets are only given", "onset.votes"),
        Field(
            "divisor",
            U8,
            "of a change: 0 a constant, 1 the baseline, 2 the signal",
            "features.divisor",
        ),
        Field("leftover", U8, "the first columns are what earlier gas has left", "features.leftover"),
    ),
    (Array("channels", CHANNEL, ("channels",), "each channel's threshold and gain"),),
)
SUMMARY = Section(
    4,
    "summary",
    "time constants of the summary features",
    arrays=(Array("tau_rows", U16, ("taus",), "longest first"),),
)
ROW = Section(5, "row", "a table's row", Record("row_settings", Field("columns", U16, "in a row")))

STAGE = Record(
    "stage",
    Field("rows", U16, "from the onset to the stage's end"),
    Field("columns", U16, "that have arrived by then"),
)
STAGES = Section(
    6,
    "stages",
    "stages, and the columns that are kept",
    Record(
        "stages",
        Field("kept", U16, "columns that the trees or the check for unknown read"),
        Field("count", U8, "of the stages"),
        Field("classes", U8, "that it tells apart; after the model's own may come one for air"),
        Field("outputs", U8, "scores; two classes have one"),
    ),
    (
        Array("stages", STAGE, ("stages",), "in order"),
        Array("kept", INDEX, ("kept",), "the column in each slot of the trees' input, in order"),
    ),
)
PROJECTIONS = Section(
    7,
    "projections",
    "projections",
    Record(
        "projection",
        Field("sums", U16, "prototypes of all the classes"),
        Field("columns", U16, "that it reads"),
        Field("prototypes", U8, "of each class"),
        Field("weight_bytes", U8, "1 or 2"),
        Field("margin_shift", U8, "from a lead of one sum over another to a feature"),
    ),
    (
        Array("biases", I32, ("sums",), "where each sum starts"),
        Array("shifts", U8, ("columns",), "by which each column's products are shifted down"),
        Array("weights", U8, ("columns", "sums", "weight_bytes"), "signed, a column at a time"),
    ),
    each_stage=True,
)
# What a table of trees has besides its rules: this once, and then an output before the rules of each.
FOREST = Record(
    "forest",
    Field("widths", U32, "of a rule's four fields, a byte each"),
    Field("threshold_base", I16, "that a threshold of zero stands for"),
    Field("outputs", U16, "of each stage"),
)
OUTPUT = Record("output", Field("bias", I32, "where its sum starts"), Field("rules", U16, "that follow"))
TREES = Section(
    8,
    "trees",
    "trees",
    arrays=(Array("table", U8, ("table_bytes",), "rules, as the booster compiler packs them"),),
)

CATEGORY = Record(
    "category",
    Field("least_gap", I32, "the least lead over the runner-up"),
    Field("right", U16, "calibration answers that were right"),
    Field("total", U16, "calibration answers"),
)
VENN = Section(
    9,
    "venn",
    "Venn categories",
    Record(
        "venn", Field("categories", U8, "in all; they end with any for taught names, and that of unknown")
    ),
    (
        Array("categories", CATEGORY, ("categories",), "a stage at a time, by rising gap"),
        Array("counts", U8, ("stages",), "how many of them each stage has"),
    ),
)
STRENGTH = Record(
    "strength",
    Field("least", I32, "that the probed columns' sizes may add up to"),
    Field("most", I32, "that they may add up to"),
)
UNKNOWN = Section(
    10,
    "unknown",
    "shapes of the known classes",
    Record(
        "unknown",
        Field("limit", I32, "the furthest that a known class's response lies"),
        Field("strengths", U8, "classes whose strength is limited: all, or none", "strength_count"),
        Field("probes", U8, "columns that are compared", "probe_count"),
        Field("shift", U8, "of each deviation"),
        Field("by_shape", U8, "the response's strength is divided out first"),
    ),
    (
        Array("slots", INDEX, ("probes",), "where the probed columns are kept"),
        Array("means", I16, ("classes", "probes"), "of each class"),
        Array("strengths", STRENGTH, ("strengths",), "of each class"),
        Array("whitening", I16, ("triangle",), "a lower triangle, a row at a time"),
    ),
    each_stage=True,
)

LEVEL = Record(
    "level",
    Field("air", I32, "the training data's clean air", "gate.air"),
    Field("bias", I32, "added to the signal before its logarithm", "biases"),
    Field("weather", I16, "its part in a common move, in 256ths", "gate.weather"),
    Field("direction", I8, "the way that gas moves the level; 0 for either way", "gate.directions"),
    Field("watched", U8, "it counts towards the excess", "gate.watched"),
)
SLIDING = Section(
    11,
    "sliding",
    "readings and clean air",
    Record(
        "sliding_settings",
        Field("gas_excess", I32, "from which the air holds gas", "gate.gas_excess"),
        Field("clear_excess", I32, "under which it is clean again", "gate.clear_excess"),
        Field(
            "adopt_distance", I32, "under which the air at power-on is taken as clean", "gate.adopt_distance"
        ),
        Field("strong_excess", I32, "from which an unknown reading alarms even if it is nearest to air"),
        Field("weather_limit", I16, "the largest common move that is weather", "gate.weather_limit"),
        Field("wide_weather", I16, "the same after a long gas", "gate.wide_weather"),
        Field("cleaner", I16, "a common move this far the other way is cleaner air", "gate.cleaner"),
        Field("most_cleaner", I16, "and one further than this is a strange gas", "gate.most_cleaner"),
        Field("weather_rate", I16, "the fastest that a common move is followed", "gate.weather_rate"),
        Field("ageing_rate", I16, "the fastest that any other is", "gate.ageing_rate"),
        Field("knee", U16, "above which responses are compressed; 0 for not at all"),
        Field("period_rows", U16, "in a reading"),
        Field("healthy_rows", U16, "that end a fault"),
        Field("air_right", U16, "calibration readings of air that were air"),
        Field("air_total", U16, "calibration readings of air"),
        Field("warm_readings", U8, "that make up the first level"),
        Field("gated", U8, "only air that is far from clean is named"),
        Field("trend", U8, "each channel has two more columns"),
        Field("steady_share", U8, "the most that a named level may be moving, in 256ths; 0 for any"),
        Field("air_class", U8, "the class that raises no alarm, or 255"),
        Field("confirm", U8, "readings that change the alarm"),
        Field("patience", U8, "readings in a row that overrule an answer"),
    ),
    (Array("levels", LEVEL, ("channels",), "each channel's clean air"),),
)

LOGARITHMS = Section(
    12,
    "logarithms",
    "the columns are logarithms",
    Record("logarithms", Field("knee", U16, "under which they are linear")),
)
MAPS = Section(
    13,
    "maps",
    "linear maps: any of other days' air, any of the space, then the amounts' by stage",
    Record(
        "map",
        Field("inputs", U16, "columns that it reads"),
        Field("knee", U16, "of the logarithms that it takes of them first; 0 for none"),
        Field("outputs", U8, "sums"),
        Field("product_shift", U8, "by which each product is shifted down"),
        Field("shift", U8, "from a sum to an output"),
    ),
    (
        Array("slots", INDEX, ("inputs",), "where those columns are kept; for other days' air, channels"),
        Array("biases", I32, ("outputs",), "where each sum starts"),
        Array("weights", I16, ("inputs", "outputs"), "a column at a time"),
    ),
    each_stage=True,
)
SPACE = Section(
    14,
    "space",
    "the space of taught examples",
    Record(
        "space",
        Field("reach", I32, "the squared distance from its centre within which most of a class lies"),
        Field("dimensions", U8, "of a point"),
        Field("capacity", U8, "examples that a unit keeps"),
        Field("doubt_limit", U8, "at which a unit is stale"),
        Field(
            "adapted", U8, "1 if it was fitted to a few examples, so that a name beyond `reach` has no counts"
        ),
    ),
    (Array("centres", I8, ("classes", "dimensions"), "of each class's training data"),),
)
QUANTITY = Record(
    "quantity",
    Field("least", I16, "the exponent of the lowest trained level"),
    Field("most", I16, "and of the highest"),
    Field("label", U8, "the class that it belongs to"),
    Field("gas", U8, "the class whose gas it is of"),
)
AMOUNTS = Section(
    15,
    "amounts",
    "amounts and their ranges",
    Record(
        "amounts",
        Field("pace_spread", U8, "added to a spread for each 256th that the levels move by"),
        Field("count", U8, "of the quantities"),
        Field("first_sturdy", U8, "the same if each has a second, sturdy estimate; else 0"),
        Field("decimals", U8, "an amount is in steps of 10 to the minus this of a ppm"),
    ),
    (
        Array("quantities", QUANTITY, ("quantities",), "in order of class"),
        Array(
            "spreads",
            I16,
            ("stages", "estimates"),
            "of each exponent, to either side; then how far it may be from any sturdy one",
        ),
    ),
)
AMOUNT_TREES = Section(
    16,
    "amount_trees",
    "trees of the amounts",
    arrays=(Array("table", U8, ("table_bytes",), "rules, as the booster compiler packs them"),),
)
ALARM_LEVELS = Section(
    17,
    "alarm_levels",
    "the board's alarm levels",
    Record(
        "alarm_levels",
        Field("strong_excess", I32, "from which a steady unknown reading alarms"),
        Field("over_excess", I32, "from which any reading does"),
    ),
    (Array("amounts", I32, ("classes",), "of each class's gas that alarms; 0 for any"),),
)

EFFECT = Record(
    "effect",
    Field("by_damp", I16, "of the logarithm of absolute humidity on the level, in 4096ths"),
    Field("by_warmth", I16, "of a hundredth of a degree"),
)
WEATHER = Section(
    18,
    "weather",
    "temperature and humidity",
    Record(
        "weather_settings",
        Field("damp_centre", I32, "the logarithm of absolute humidity at which nothing is corrected"),
        Field("warmth_centre", I16, "and the temperature"),
        Field("lag_shift", U8, "a gas sensor may be 2 to this power of readings behind the humidity sensor"),
        Field("lead", U8, "or this many ahead of it"),
        Field("patience", U8, "readings with no weather that are a fault"),
    ),
    (Array("effects", EFFECT, ("channels",), "on each channel"),),
)

OPENING = (PREFIX, CHECK, HEADER, ENTRY)
# C is compiled with all that it needs of these as constants.
SETTINGS_RECORDS = (*(each.record for each in (BINDING, EXPOSURE, SLIDING, LOGARITHMS, ALARM_LEVELS)), FOREST)
SECTIONS = (
    *(CLASSES, BINDING, EXPOSURE, SUMMARY, ROW, STAGES, PROJECTIONS, TREES, VENN, UNKNOWN, SLIDING),
    *(LOGARITHMS, MAPS, SPACE, AMOUNTS, AMOUNT_TREES, ALARM_LEVELS, WEATHER),
)
