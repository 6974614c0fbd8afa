"""On the Pico: obeys a replay harness's records, and prints what each came to and its microseconds."""

from array import array
from time import ticks_diff, ticks_us

from enose.image import Image

from enose.pipeline import EVENT_ANSWER, Pipeline

STEP, TRIGGER_AND_STEP, RESET, ZERO, AMOUNT, TEACH, TEMPERATURE, HUMIDITY = range(8)
# Each is the first of a pair of records.
PAIRED = (AMOUNT, TEMPERATURE)
WAS_OTHER, WAS_STEP, WAS_READING, WAS_ANSWER, WAS_TEACH, WAS_WEATHER = range(6)


def obey(pipeline: Pipeline, command: int, codes: array, first: int) -> int:
    if command == RESET:
        pipeline.start(None)
        return WAS_OTHER
    if command == TEACH:
        return WAS_TEACH if pipeline.teach(codes[0], first) else WAS_OTHER
    if command in PAIRED:
        return WAS_OTHER
    if command == HUMIDITY:
        pipeline.give_weather(first, codes[0])
        return WAS_WEATHER
    if command == TRIGGER_AND_STEP:
        pipeline.trigger()
    if pipeline.step(codes) == EVENT_ANSWER:
        return WAS_ANSWER
    return WAS_READING if pipeline.has_reading else WAS_STEP


def run(inputs: int) -> None:
    with open("enose/model.bin", "rb") as file:
        pipeline = Pipeline(Image(file.read()))
    command, codes, first = array("h", [0]), array("h", [0] * inputs), 0
    with open("records", "rb") as file:
        while file.readinto(command) and file.readinto(codes):
            if command[0] in PAIRED:
                first = codes[0]
            began = ticks_us()
            kind = obey(pipeline, command[0], codes, first)
            print(kind, ticks_diff(ticks_us(), began))
