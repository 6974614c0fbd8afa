"""What a column's name says: its role and its unit."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from enose.base.units import Units


class Role(StrEnum):
    SENSOR = "sensor"
    TIME = "time"
    LABEL = "label"
    INDEX = "row number"
    ENVIRONMENT = "environment"
    WEATHER = "weather"
    CONCENTRATION = "concentration"
    LEVEL = "level supplied"
    STATE = "state of the rig"
    STEP = "heater step"
    DERIVED = "worked out from another"
    IDENTITY = "identifier"
    TEXT = "text"
    EMPTY = "empty"
    UNUSED = "not chosen"


def _spellings(units: dict[str, str]) -> dict[str, str]:
    return {spelling: unit for unit, spellings in units.items() for spelling in spellings.split()}


TIME_UNITS = _spellings(
    {
        "s": "s sec secs second seconds seg sek detik 秒 с сек",
        "ms": "ms msec millis millisecond milliseconds 毫秒 мс",
        "us": "us μs usec micros microseconds",
        "ns": "ns nanoseconds",
        "min": "min mins minute minutes",
        "h": "h hr hrs hour hours",
    }
)
SIGNAL_UNITS: dict[str, tuple[Units, float]] = {
    **dict.fromkeys(("counts", "count", "adc", "lsb"), ("counts", 1.0)),
    **dict.fromkeys(("v", "volt", "volts"), ("volts", 1.0)),
    **dict.fromkeys(("ω", "ohm", "ohms"), ("ohms", 1.0)),
    **dict.fromkeys(("kω", "kohm", "kohms"), ("ohms", 1e3)),
    **dict.fromkeys(("mω", "mohm", "mohms"), ("ohms", 1e6)),
    "mv": ("volts", 1e-3),
}
_UNIT_ROLES = {
    **dict.fromkeys(("°c", "°f", "degc", "%rh", "rh%", "pa", "hpa", "kpa", "mbar"), Role.ENVIRONMENT),
    **dict.fromkeys(("ppm", "ppb", "mg/m3"), Role.CONCENTRATION),
}
_UNITS = {*TIME_UNITS, *SIGNAL_UNITS, *_UNIT_ROLES}

TEMPERATURE_WORDS = (
    r"(air|amb|ambient|room|box)?temp[cf]?|tmp|celsius|fahrenheit|temp[eé]rat\w*"
    r"|suhu|\w*(温度|온도)|температура"
)
HUMIDITY_WORDS = (
    r"hum|hum[di]|humid\w*|humedad|[uw]midade?|rh|\w*feuchte?|\w*feuchtigkeit|kelemba[bp]an"
    r"|\w*(湿度|濕度|습도)|влажность"
)
# These count as any word of a column's name (`dht22_temp`).
_WORDS = {
    Role.ENVIRONMENT: re.compile(
        rf"{TEMPERATURE_WORDS}|{HUMIDITY_WORDS}"
        r"|pres|press|press[uiã]\w+|presi[oó]n|(luft)?druck|tekanan|baro|altitude|dewpoint|\w*(气压|気圧)|давление"
    ),
    Role.CONCENTRATION: re.compile(r"conc|[ck]on[czs]entra\w+|ppm|ppb|\w*(浓度|濃度)|концентрация"),
    Role.TIME: re.compile(
        r"time|timer|runtime|timestamp|datetime|date|elapsed|uptime|epoch|unix|clock|millis|micros|seconds|zeit|tempo|tiempo"
        r"|temps|tijd|tid|aika|zaman|waktu|czas|[cč]as|hora|uhrzeit|datum|fecha|время|时间|時間|時刻|시간"
    ),
    Role.STATE: re.compile(r"heater|valve|pump|fan|flow|battery|vbat|vcc|rssi|heap|setpoint"),
}
REMARK_NAME = re.compile(r"marker|event|notes?|[ck]omm?ent\w*|remarks?|annotations?|bemerkung\w*")
# These count only as the whole name.
_NAMES = {
    Role.LABEL: re.compile(
        r"(gas|class|true)?(label|class)(s|name|id|tag)?|target|category|classe|clase|klasse|kelas|etiqueta|r[oó]tulo"
        r"|标签|类别|ラベル|метка|класс"
    ),
    Role.INDEX: re.compile(
        r"unnamed\d+|index|idx|row|seq|nr|counter|(row|sample|entry|packet|frame)(no|number|index)"
    ),
    Role.IDENTITY: re.compile(
        r"id|(file|sample|group|batch|session|run|trial|day|device|subject|repeat|replicate|fold|entry)"
        r"(id|name|no|num|number)?|sensor(id|index|no|num|number)|year|month|latitude|longitude|elevation"
    ),
    Role.STATE: re.compile(
        rf"state|status|phase|step|cycle(id|no|num|number|count|counter|index|idx)?|mode|trigger|{REMARK_NAME.pattern}"
    ),
    Role.TIME: re.compile(r"xvalue\d*"),
    Role.CONCENTRATION: re.compile(r"level|dose"),
    Role.ENVIRONMENT: re.compile(r"t[cf]|tamb|ambient[th]|(bm[ep]|[dsa]ht)\d*[thp]"),
}
SENSOR_NAME = re.compile(
    r"(mq|tgs|mics|gm|sgp|bme|ccs|gas|s|a|ain|ch|channel|sensor|field|adc|r|v)\d.*"
    r"|.+sensor|sensor[a-z]|(gas)?resistance|rs|vout|adc"
    r"|(t?voc|e?co2?|no[2x]|nh3|h2s?|ch4|o3|so2|c2h5oh|lpg|ethanol|alcohol|methane|smoke)\d*"
)
DERIVED_NAME = re.compile(
    r"(.+?)(log|log10|ln|diff|delta|ratio|norm|normali[sz]ed|avg|mean|filtered|smoothed)"
)
FIGARO_PARTS = {813, 816, 821, 822, 826, 2600, 2602, 2603, 2610, 2611, 2612, 2620}
# A BME680 calls its sensor `gas`, so these name the label only above words.
LABEL_IF_TEXT = re.compile(r"(gas|odou?r|smell|analyte|substance|species)(name|type)?|y")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def is_unit(cell: str) -> bool:
    """Whether a cell could stand in a row of units below the header."""
    known = {*_UNITS, "%", "c", "-", "a.u.", "raw"}
    return set(fold(cell).split()) <= known or bool(re.fullmatch(r"[(\[].*[)\]]", fold(cell)))


@lru_cache(maxsize=8192)
def split_unit(name: str) -> tuple[str, str]:
    """`Time (ms)`, `time_ms` and `timeMs` give ("time", "ms"). An unknown unit stays in the name."""
    folded = fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name))
    match = re.fullmatch(r"(.*?)\s*[(\[]\s*(.+?)\s*[)\]]", folded) or re.fullmatch(r"(.+)[_ /](.+)", folded)
    return (match[1], match[2]) if match and match[2] in _UNITS else (folded, "")


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Equal for names that differ only in case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", fold(name)) or fold(name)


def bare_key(name: str) -> str:
    """The key without the unit, so that `MQ-2 (mV)` is `mq2`."""
    return key(split_unit(name)[0])


@lru_cache(maxsize=8192)
def role_of(name: str, unit: str, table: bool) -> Role:
    """In a `table` only a whole name makes a time or a state of the rig, since `rise_time` is a feature."""
    base = split_unit(name)[0]
    if unit in _UNIT_ROLES:
        return _UNIT_ROLES[unit]
    for role, pattern in _NAMES.items():
        if pattern.fullmatch(key(base)) or pattern.fullmatch(key(name)):
            return role
    words = re.findall(r"[^\W\d_]+", base)
    for role, pattern in _WORDS.items():
        whole = table and role in (Role.TIME, Role.STATE)
        if any(map(pattern.fullmatch, [key(base)] if whole else words)):
            return role
    return Role.SENSOR
