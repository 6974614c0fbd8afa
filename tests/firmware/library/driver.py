"""The twin of driver.c, for MicroPython. An error is printed as the number that C gives it."""

import json
import math
import sys

from enose.library import ANSWER, FAULT, READING, Nose

ERRORS = {
    "weather": -11,
    "damaged": -1,
    "not the": -1,
    "another model": -2,
    "no class": -3,
    "amount": -4,
    "no answer": -5,
}
ERRORS.update({"no lesson": -6, "clean air": -7, "another board": -8, "finite": "row"})


def say(*values):
    print(json.dumps(values))


def say_result(kind, result):
    amounts = {}
    for gas, ppm in (result.ppm or {}).items():
        low, high = result.ppm_range[gas]
        amounts[gas] = [ppm, low, -1 if high is None else high]
    interval = math.floor(result.lower * 1000 + 1e-9), math.ceil(result.upper * 1000 - 1e-9)
    say(kind, result.label, result.best, *interval, result.stale, result.slow, nose.alarm(), amounts)


def step(row):
    events = nose.step(row)
    if events & FAULT:
        say("fault", *nose.fault())
    if events & ANSWER:
        say_result("answer", nose.answer())
    if events & READING and nose.reading():
        say_result("reading", nose.reading())


def read(path):
    with open(path, "rb") as file:
        return file.read()


for line in sys.stdin:
    command, *words = line.split()
    try:
        if command == "init":
            nose = Nose(read(sys.argv[1]))
        elif command == "row":
            step([float(word) for word in words])
        elif command == "weather":
            nose.weather(*map(float, words))
        elif command == "teach":
            nose.teach(words[0], float(words[1]))
        elif command == "save":
            with open(words[0], "wb") as file:
                file.write(nose.save())
        elif command == "unsaved":
            say("unsaved", nose.unsaved())
        else:
            getattr(nose, command)(*map(read, words))
    except ValueError as error:
        say("error", next(code for words, code in ERRORS.items() if words in str(error)))
