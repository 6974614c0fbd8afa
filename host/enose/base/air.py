"""Clean air's label, the temperatures and humidities that air can have, and how devices write them."""

AIR = "air"
CELSIUS_RANGE = (-40, 85)
PERCENT_RANGE = (0, 100)
# Devices give each in hundredths, and this for one that they have not got.
HUNDREDTHS = 100
NO_VALUE = -32768
