"""micropython example.py MODEL.bin: reads a row of comma-separated numbers a line, and prints each answer's label.

The line `trigger` gives an onset.
"""

import sys

from enose.library import ANSWER, Nose

with open(sys.argv[1], "rb") as file:
    nose = Nose(file.read())

for line in sys.stdin:
    if line.strip() == "trigger":
        nose.trigger()
    elif line.strip() and nose.step([float(each) for each in line.split(",")]) & ANSWER:
        print(nose.answer().label)
