"""micropython example.py MODEL.bin: reads a row of comma-separated numbers a line, and prints each answer's label.

The line `trigger` gives an onset, and one such as `weather 21.5 48` the temperature and humidity.
"""

import sys

from enose.library import ANSWER, Nose

with open(sys.argv[1], "rb") as file:
    nose = Nose(file.read())

for line in sys.stdin:
    if line.strip() == "trigger":
        nose.trigger()
    elif line.startswith("weather "):
        nose.weather(*(float(each) for each in line.split()[1:]))
    elif line.strip() and nose.step([float(each) for each in line.split(",")]) & ANSWER:
        print(nose.answer().label)
