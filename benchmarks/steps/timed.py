"""On the Pico: obeys a replay harness's records, and prints what each came to and its microseconds."""

from array import array
from time import ticks_diff, ticks_us

from enose.image import Image

from enose.pipeline import EVENT_ANSWER, Pipeline

STEP, TRIGGER_AND_STEP, RESET, ZERO, AMOUNT, TEACH = range(6)
WAS_OTHER, WAS_STEP, WAS_READING, WAS_ANSWER, WAS_TEACH = range(5)


def obey(pipeline: Pipeline, command: int, codes: array, exponent: int) -> int:
    if command == RESET:
        pipeline.start(None)
        return WAS_OTHER
    if command == TEACH:
        return WAS_TEACH if pipeline.teach(codes[0], exponent) else WAS_OTHER
    if command == AMOUNT:
        return WAS_OTHER
    if command == TRIGGER_AND_STEP:
        pipeline.trigger()
    if pipeline.step(codes) == EVENT_ANSWER:
        return WAS_ANSWER
    return WAS_READING if pipeline.has_reading else WAS_STEP


def run(inputs: int) -> None:
    with open("enose/model.bin", "rb") as file:
        pipeline = Pipeline(Image(file.read()))
    command, codes, exponent = array("h", [0]), array("h", [0] * inputs), 0
    with open("records", "rb") as file:
        while file.readinto(command) and file.readinto(codes):
            if command[0] == AMOUNT:
                exponent = codes[0]
            began = ticks_us()
            kind = obey(pipeline, command[0], codes, exponent)
            print(kind, ticks_diff(ticks_us(), began))
