"""Every number that measuring a model could have chosen otherwise, with the reason for it."""

# Folds are held out, the latest first, until they add up to this many examples: a standard error of under 3 points.
ENOUGH_HELD_OUT = 300
# And until each class has this many, or a rare one would be judged by one example or none.
ENOUGH_OF_A_CLASS = 10
# A class is held out by folder, day or file if that always leaves this share of it to learn from.
LEAST_LEFT_SHARE = 0.1
# The least pause between two days' recordings.
NIGHT_S = 6 * 3600
# Copies form a clump this many times tighter than its distance from the rest of its class. The least gap is taken
# that over twice as many clumps show as show half of it, with a few to spare for chance. Failing that, only a gap
# that independent examples all but never show counts.
COPY_GAPS = (3, 6, 12)
CHANCE_CLUMPS = 3
SURE_COPY_GAP = 100
# Clumps are also sought along this many principal axes. A channel's unit is at least this many of its usual steps.
MAIN_DIRECTIONS = 8
QUIET_STEPS = 10
# A class needs three examples, so a larger clump is a kind of that class and not one example.
MOST_COPIES_SHARE = 1 / 3
# Examples are compared each with each in sets of up to this many, which keeps the cost near linear.
MOST_COMPARED = 500
# A recording's noise is matched against the next one's, and against that of this many with the nearest levels.
SUSPECTS = 4
FEWEST_MATCHED_ROWS, MOST_MATCHED_ROWS = 24, 4096
# A match counts if it is this many times the best and the usual at other shifts, and rests on this many values.
LONE_MATCH, CLEAR_MATCH = 2, 10
FEWEST_MATCHED_VALUES = 12
# Examples are neighbours if the usual step to the next is under this share of the distance between any two of their
# class. Shuffled rows have about 0.9, separate runs listed in order of time 0.15 to 0.5, and a logger's rows 0.03.
NEIGHBOUR_STEP = 0.1
FEWEST_STEPS = 8
# Up to this step they are too, if the nearest example loses this share of its lead over a guess when blocks are held
# out, or sittings. A sitting may be a concentration of its own, so more is allowed for there.
ALIKE_STEP = 0.4
LOST_IN_BLOCKS, LOST_IN_SITTINGS = 0.2, 0.6
# A sitting ends at a step of this many usual ones, kept within these shares of that distance.
JUMP_STEPS = 4
LEAST_JUMP, SURE_JUMP = 0.4, 0.7
# Clean air leaks the label if it beats chance by this many standard errors, and by this share of the way to certainty.
LEAK_ERRORS = 3
LEAK_SHARE = 0.2
# The online run starts as the Venn paper's does, and refits when the data has grown by this factor.
ONLINE_FIRST_EXAMPLES = 3
ONLINE_GROWTH = 1.2
# A model with no onsets is measured on this many held-out readings of each recording, or spell of a stream.
SCORED_READINGS = 10
