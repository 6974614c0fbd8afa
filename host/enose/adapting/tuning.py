"""Every number that adapting could have chosen otherwise, with the reason for it."""

# A new example stands for its whole class, moved. Such copies outnumber the class's training sample by this much.
NEW_OVER_OLD = 4
# It is compared with this share of its class: those nearest to it in amount, or else in strength.
ALIKE_SHARE = 0.5
# A few examples can look evenly moved by luck, so each keeps at least half of what is its own.
MOST_POOLED = 0.5
# A loose copy's move is off by a multiple of itself: this many times the drift's uneven share, but at most twice.
LOOSENESS, MOST_LOOSENESS = 6, 2
# Three deviations, if the offsets are normal. It takes so many examples for a median to outvote one of them.
GLITCH_MEDIANS, ENOUGH_TO_AGREE = 4.5, 3
ADAPTING_SHRINKAGE = 0.005
# Columns worked back from a unit's points have their faint differences made up, so those must count for little.
WORKED_BACK_SHRINKAGE = 0.1
# A line that is to hold on other sensors must not lean on faint differences between these.
ADAPTING_PENALTY = 0.03
ADAPTING_FOLDS = 3
# One example shows only roughly how strong its class now is, so the trained margin of strengths is taken twice over.
STRENGTH_MARGINS = 2
# Made-up examples from which a unit's taught point is worked back to columns. Their sensors' gains are off by about
# half, as those of a unit that needs teaching may be.
LIKE_EXAMPLES, AGED_SPREAD = 1000, 0.5
MOST_SETTLING_READINGS = 120
