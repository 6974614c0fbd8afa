"""Runs the pipeline on MicroPython's unix port, for `enose predict --on micropython`.

replay.py MODEL RECORDS INPUTS, with the records and output of the C harness, replay.c.
"""

import sys
from array import array

from enose.health import WEATHER
from enose.image import Image

from enose.pipeline import EVENT_ANSWER, EVENT_FAULT, Pipeline

STEP, TRIGGER_AND_STEP, RESET, ZERO, AMOUNT, TEACH, TEMPERATURE, HUMIDITY = range(8)


def amounts(answer: object) -> list[int]:
    """Their count, and then the fields of each."""
    numbers = [answer.gases]
    for amount in answer.amounts[: answer.gases]:
        numbers += amount.gas, amount.value, amount.low, amount.high
    return numbers


def print_answer(pipeline: Pipeline) -> None:
    answer = pipeline.answer
    print(
        "answer",
        pipeline.row,
        answer.onset,
        answer.best,
        int(answer.known),
        answer.right,
        answer.total,
        answer.category,
        int(answer.slow),
        int(answer.stale),
        *amounts(answer),
        *answer.scores,
    )


def print_reading(pipeline: Pipeline) -> None:
    reading, fault = pipeline.reading, pipeline.fault or (WEATHER if pipeline.lacks_weather() else 0)
    naming, flags = reading.naming, (fault, int(pipeline.alarm), int(reading.stale))
    best = naming.best if reading.has_best else -1
    counts = (naming.right, naming.total)
    print("reading", pipeline.row, reading.label, best, *counts, *flags, reading.excess, *amounts(naming))


def replay(model_path: str, records_path: str, inputs: str) -> None:
    with open(model_path, "rb") as file:
        pipeline = Pipeline(Image(file.read()))
    command, codes = array("h", [0]), array("h", [0] * int(inputs))
    exponent = temperature = 0
    with open(records_path, "rb") as file:
        while file.readinto(command) and file.readinto(codes):
            if command[0] == RESET:
                pipeline.start(None)
                print("reset")
            elif command[0] == ZERO:
                pipeline.zero()
            elif command[0] == AMOUNT:
                exponent = codes[0]
            elif command[0] == TEACH:
                pipeline.teach(codes[0], exponent)
            elif command[0] == TEMPERATURE:
                temperature = codes[0]
            elif command[0] == HUMIDITY:
                pipeline.give_weather(temperature, codes[0])
            else:
                if command[0] == TRIGGER_AND_STEP:
                    pipeline.trigger()
                event = pipeline.step(codes)
                if event == EVENT_ANSWER:
                    print_answer(pipeline)
                elif event == EVENT_FAULT:
                    print("fault", pipeline.row, pipeline.fault, pipeline.fault_channel)
                if pipeline.has_reading:
                    print_reading(pipeline)


replay(*sys.argv[1:])
