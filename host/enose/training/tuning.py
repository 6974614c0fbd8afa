"""Every number that training could have chosen otherwise, with the reason for it. Limits are where they are checked."""

# --- Scales -----------------------------------------------------------------------------------------------------------

# The usual sample rate and window are the boosting paper's.
RATE_HZ = 10.0
WINDOW_S = 6.0
# A high training value, and a strong response, take a quarter of int16, which leaves room for a stronger gas.
SIGNAL_FULL_SCALE = 8191
RESPONSE_FULL_SCALE = 8192
# A few recordings with a spike or a dropout must not set a channel's scale.
SIGNAL_QUANTILES = (0.1, 0.9)
RESPONSE_QUANTILE = 0.98
# A small response on a large level would be lost in rounding, so all but this many ranges of the level are taken off.
MOST_LEVEL_SPANS = 32
# A table's furthest value from its median takes half of int16. One that is this many times further than the
# 90th percentile saturates instead, and does not take the others' resolution.
TABLE_FULL_SCALE = 16384
TABLE_WILD_RATIO = 64
# A ratio means nothing where a baseline is this near zero, against the response, as in data already subtracted.
LEAST_BASELINE_SHARE = 0.01

# --- Health -----------------------------------------------------------------------------------------------------------

# A channel that moves this many codes in every window is well clear of noise, so it can be told from a stuck one.
LIVELY_CODES = 8
# A channel that is open or shorted in more of the recordings than this is set aside, and not the recordings.
MOST_FAULTY_SHARE = 0.2

# --- Onsets -----------------------------------------------------------------------------------------------------------

# Enough clean air to average the noise away, and short enough for the recordings that people make.
SETTLE_S = 2.0
# After this long, whatever the signal has come back to counts as clean air.
RECOVER_S = 600.0
# A second gas is not looked for while the first still stirs the signal: a quarter longer than in training, up to a cap.
REST_MARGIN = 1.25
MOST_REST_S = 120.0
# Sensors may respond up to LEAD_S after a label changes; the onset is then found by FOUND_S.
LEAD_S = 30.0
FOUND_S = 45.0
# The time constants of the fast and slow averages, from the promptest pair to the most patient.
AVERAGES_S = ((0.2, 1.6), (0.4, 3.2), (0.8, 3.2), (1.6, 6.4), (3.2, 25.6))
# The promptest pair is taken for which the weakest gas moves this many times more than the air does.
ENOUGH_CONTRAST = 5.0
# One channel's glitch is enough for a lone vote, so that has to be this many times better to be chosen.
LONE_VOTE_HANDICAP = 3
# The votes that are tried, besides one: a half, a quarter and an eighth of the channels.
VOTE_DIVISORS = (2, 4, 8)
# The median second difference of white noise, in its standard deviations.
MEDIAN_BEND = 1.65
# A move of this many standard deviations of noise is a response.
SIGNIFICANT = 4.0
# Rounding alone gives a steady signal about this much noise, in steps.
ROUNDING_NOISE = 0.4
# Air is judged by its worst moment in each stretch of this length, and taken to reach at least this many deviations.
AIR_STRETCH_S = 60
LEAST_AIR = 1.5
# A gas must pass the air by this factor to count as found.
FOUND_MARGIN = 1.2
# The weakest 1 in 50 exposures may be duds, so they do not pull the threshold down.
DUD_ONE_IN = 50
# Very quiet training air says little about the field's, so the threshold is at least a sixth of the weakest gas.
MOST_SENSITIVITY = 6
# A relative threshold keeps this share fixed, and needs a signal this many deviations above zero.
FIXED_THRESHOLD_SHARE = 0.25
RELATIVE_HEADROOM = 20
# More rows than this change no threshold, and only cost time.
MOST_SURVEYED_ROWS = 200_000

# --- Columns ----------------------------------------------------------------------------------------------------------

# A device finds an onset a sample or two sooner or later, so each example is also cut that much early and late.
JITTER_S = 0.2
VARIANTS = 3
# The Venn paper's time constants.
SUMMARY_TAUS_S = (100, 10, 1)

# Logarithms are linear under this share of an ordinary response, which is where noise begins to count.
KNEE_SHARE = 0.1
# In a table an ordinary value takes this much of int16. That resolves a thousandth of it, and leaves room for a
# sensor that comes to respond sixteen times as much.
TABLE_ORDINARY = 2048
# Even in part of a table, a centred column has this share of its rows to either side of zero, and a stretched one comes
# this near to its ends.
RESCALED_WITHIN = 0.2
# Two copies of a sensor differ by about a fifth in their response, and so does one a year later. Examples are learnt
# with the first of these spreads that costs little loss.
GAIN_SPREADS = (0.2, 0.1, 0.05)
OTHER_GAINS_COST = 0.005
# Where no projection tells the classes apart, its loss cannot show what blurring them would cost the trees.
MOST_LOSS_FOR_GAINS = 0.2

# A window is as long as all but this share of the recordings can fill, and never shorter than this.
SHORT_RECORDINGS_SHARE = 0.1
SHORTEST_WINDOW_S = 1.5
# Longer windows are tried at three times the last, or half as long again to reach the recordings' end. Each must
# take this much off the loss, with quick projections, since it delays the answers.
WINDOW_STEP, LEAST_WINDOW_STEP = 3, 1.5
LEAST_WINDOW_GAIN = 0.025
WINDOW_SHRINKAGES = (1e-3, 0.1)
# Data has onsets if at least this share of the channels move further in a recording than the classes start apart.
LEAST_MOVE_RATIO = 1.0
LEAST_MOVING_SHARE = 0.3

# --- Clean air and readings -------------------------------------------------------------------------------------------

# A logarithm has no zero, so a signal that reaches it in more than a few recordings is lifted by this share of its top.
FLOOR_QUANTILE = 0.02
FLOOR_SHARE = 0.002
# Metal-oxide resistance moves about 0.5 % for each per cent of humidity, and a room's humidity by ten in an hour at
# most. Ageing takes days. Anything faster than these shares an hour is not followed, so it builds up as gas.
WEATHER_PER_HOUR = 0.05
AGEING_PER_HOUR = 0.005
# A sudden common move is put down to weather up to three deviations of the training air's, within this range, but
# never up to more than this share of an ordinary response.
WEATHER_DEVIATIONS = 3
WEATHER_RANGE = (0.06, 0.07)
MOST_WEATHER_SHARE = 0.5
# Training air that wandered less than this shows no direction.
LEAST_WANDER = 0.005
# A channel counts towards the alarm if its stronger responses stand clear of its noise.
RESPONSIVE_QUANTILE = 0.75
# Gas begins a little under the weakest training responses. But weather never moves the channels quite in step, so it
# takes at least 1.7 % a channel, unless that is over half of an ordinary response; and 3 % is always enough.
WEAKEST_QUANTILE, WEAKEST_SHARE = 0.02, 0.8
LEAST_EXCESS, MOST_EXCESS = 0.017, 0.03
MOST_EXCESS_SHARE = 0.5
# It ends lower than it begins, so that the alarm does not chatter.
CLEAR_SHARE = 0.75
# At power-on, air is taken for clean if it is about as near the stored level as the training days were to each other,
# but never if it is most of the way to an ordinary response.
ADOPT_QUANTILE = 0.99
# That allows for the most of these times their weather that lets this much more of the training gas pass for air, and
# for each channel a share of what raises the alarm.
WEATHER_WIDENINGS, WIDENING_COST, LEAST_OWN_WANDER = (1.5, 2, 3), 0.005, 0.4
MOST_ADOPT_SHARE = 0.5
# In continuous air the sensors have seldom recovered, so only the cleanest part shows what clean is.
CLEANEST_SHARE = 0.1
# A level that moves by over 4 % of the response in a second has a shape that depends on the sensors' speeds. The
# limit is raised until this share of the training recordings end up within it.
STEADY_SHARE = 0.04
STEADY_QUANTILE = 0.9
# Late in a recovery little but drift is left, so readings under this share of a puff's peak are not learnt from.
LEAST_TAIL_SHARE = 0.4
# Each puff is learnt from at this many of its readings, of at most so many.
PUFF_VARIANTS = 6
MOST_PUFF_READINGS = 300
# A device's clean air lags the real one by about these shares of the least excess, together and channel by channel.
WEATHER_LAG, AGEING_LAG = 0.5, 0.15
# This share of the examples is measured from another day's air, as gas at a unit's first power-on is.
POWER_ON_SHARE = 0.3
# Responses are compressed above one of these shares of an ordinary one.
KNEE_SHARES = (0.03, 0.3)
# In continuous air, the readings this soon after the sensors begin to move have no sure label. The alarm waits out
# a moment's wrong name.
CHANGING_S = 15
CONFIRM_S = 3
# Readings must agree for this long, and be this many, before they overrule an answer.
PATIENCE_S, LEAST_PATIENCE = 10, 2
AIR_VARIANTS = 2
MOST_READINGS = 3000
# Readings may take this share of a model's flash; the answers get the rest.
READINGS_SHARE = 0.4
# They give way to teaching and amounts down to this, which holds a projection of eight sensors on to six gases.
LEAST_READINGS_BYTES = 1300
# With no clean air to go by, a sensor's level is about a fifth off in another room or on another day, and one sitting
# cannot show that. So that much is not unknown, and examples are also learnt with the first of these shares of it
# that costs little loss.
ELSEWHERE_SHARE = 0.2
ELSEWHERE_STEPS = (1, 0.5, 0.25, 0.1)
ELSEWHERE_COST = 0.03
ELSEWHERE_VARIANTS = 3
# A level says less than a whole exposure does, so it names a gas only where held-out readings were this seldom wrong.
MOST_WRONG_READINGS = 0.02
# Nor under these log odds, since a unit's clean air is sometimes further off than held-out readings' was. So much
# more than the surest wrong one had is always enough.
LEAST_READING_ODDS = 2.0

# --- Temperature and humidity -----------------------------------------------------------------------------------------

# They are used if, on so many days that are held out in turn, they take this share off the wander of clean air.
FEWEST_WEATHER_DAYS, MOST_WEATHER_FOLDS = 4, 10
LEAST_WEATHER_GAIN = 0.25
LEAST_SECOND_TERM_GAIN = 0.02
# A slope from less than these deviations, as a share of humidity and in degrees, would not hold in the field.
LEAST_DAMP_SPREAD, LEAST_WARMTH_SPREAD = 0.05, 1.0
# Each class's usual weather must lie within that of clean air, widened by this share at either end.
WEATHER_REACH = 0.25
# A gas sensor under its cap takes up to half a minute to feel a change, and an SHT3x or a BME68x eight seconds.
GAS_SENSOR_LAG_S, HUMIDITY_SENSOR_LAG_S = 32, 8
# No weather for this long is a fault.
WEATHER_PATIENCE_S, FEWEST_PATIENT_READINGS = 10, 2
# The rule of three: so many errors may have been missed by luck.
UNSEEN_ERRORS = 3
# A long recording that is its class's only one is cut into this many, so that some can be held out.
PIECES = 5

# --- Projections ------------------------------------------------------------------------------------------------------

# The best shrinkage differs by orders of magnitude from one data set to the next, so the grids are wide.
SHRINKAGES = (1e-6, 1e-4, 1e-3, 1e-2, 0.1, 0.3, 0.9)
PROTOTYPES = (2, 4, 8)
PROTOTYPE_SHRINKAGES = (1e-5, 3e-3, 0.1)
PENALTIES = (0.03, 1.0, 30.0)
# Enough to make the whitening for clustering and softmax regression stable, and no more.
WHITENING_SHRINKAGE = 0.03
# Spread between a class's prototypes still counts for this much, since new data may fall between them.
BETWEEN_PROTOTYPES = 0.15
# A prototype of fewer examples is mostly noise.
EXAMPLES_PER_PROTOTYPE = 6
# Wider data is first reduced to this many principal components, so that cost stays linear in its width.
MOST_DIMENSIONS = 256
# Ward's clustering costs the square of its examples.
MOST_CLUSTERED = 300
# A projection's feature is this many steps to one unit of log odds: fine enough, and far from saturating.
STEPS_PER_ODDS = 256
# Rounding a weight pushes its error on to later ones, which need this much room to take it.
ROUNDING_HEADROOM = 1.25
MOST_FEEDBACK_COLUMNS = 512

# --- The search -------------------------------------------------------------------------------------------------------

# Each fit then has four fifths of the examples, and there are few enough fits to be quick.
FOLDS = 5
# It sees an even sample of larger sets, with at least so many of each class; the choice is then fitted to all.
MOST_SEARCHED = 2000
FEWEST_SEARCHED_OF_A_CLASS = 50
# On a small table the luck of one shuffle often decides, so the front runners are tried on more. It also gets twice
# the folds, since leaving out a fifth would make its intervals too gloomy.
SMALL_TABLE_ROWS = 500
SHUFFLES = 5
FINALISTS = 8
# A finalist is given up once it would need this many standard errors of luck to catch up.
LUCKY_ERRORS = 2
# Barely shrunk weights lean on faint differences that drift soon removes, so they have to win by this much loss.
LITTLE_SHRINKAGE = 1e-3
LITTLE_SHRINKAGE_HANDICAP = 0.01
# A smaller candidate is as good if its loss is within the standard error of the best, taken between these bounds.
LEAST_SLACK, MOST_SLACK = 0.0005, 0.003
# Across groups or time, leaving the safe choice takes a lead of Student's t at 99 % for five folds. Where errors are
# rare most folds show no lead, so it is enough to cut the loss to a third and by this many examples' worth.
CLEAR_ERRORS = 3.75
CLEAR_CUT = 3
CLEAR_EXAMPLES = 3
# Logarithms and the blend hold up better on another day than any fold can show, so others must win by this much loss.
SAFE_HEAD_START = 0.005
# A blend that loses more than this may have missed clusters that only many prototypes can find.
GOOD_LOSS = 0.05
# A fit of up to so many weights is kept from the search, so that the chosen one need not be made again.
MOST_KEPT_WEIGHTS = 10_000
# What a model is expected to need before it is trained: the bytes of a rule, and its Venn categories.
RULE_BYTES = 4
CATEGORIES = 8
# A model that comes out too large is searched for again, with the excess and this much more taken off its room.
FITTING_ATTEMPTS = 6
SPARE_FLASH_BYTES, SPARE_RAM_BYTES = 32, 8

# --- Trees ------------------------------------------------------------------------------------------------------------

# A stage's first round steps through each class's projection at these log odds. Greedy trees would place the
# step at zero only roughly, which costs several points of accuracy on a few hundred examples.
STAIR_EDGES = (-5, -2, 0, 1, 2.25, 3.75, 5.5)
STAIR_LEAVES = (-7, -3.25, -1, 0.5, 1.625, 3, 4.625, 7)
# Deep trees that each split on a few random columns add what a projection lacks: local detail, averaged.
SEARCHED_TREES = {"max_depth": 5, "eta": 0.2, "max_bin": 16, "min_child_weight": 0.2}
COLUMN_SHARE, FEWEST_COLUMNS = 0.05, 4
SEARCHED_ROUNDS = (2, 4, 8, 16, 32, 64)
# From the first of these, rounds stop when two doublings have gained nothing; from the second, when one has.
FEWEST_ROUNDS_JUDGED, MANY_ROUNDS = 8, 32
# The papers give no settings, so their recipes have ordinary ones. The steps are where memory is checked.
PLAIN_TREES = {"max_depth": 4, "eta": 0.3, "max_bin": 64}
PLAIN_ROUNDS = (1, 2, 3, 5, 8, 12, 18, 25, 35, 50, 70, 100)
# With fewer examples than this, the trees see every early and late cut of each; with more, one is enough.
FEW_FOR_TREES = 400
# Snapping may move a margin this far, which is small beside the gaps between Venn categories.
MOST_SNAP_CHANGE = 0.05

# --- Early answers and intervals --------------------------------------------------------------------------------------

# An early answer needs at least these log odds, and may cost this share of the answers that waiting gets right.
EARLY_ODDS = 4.0
EARLY_COST = 0.001
# Under these log odds, about three to one, an answer is a close call.
CLOSE_CALL_ODDS = 1.1
# An interval is 1/(n+1) wide and its counts are noisy, so a category wants about this many examples.
EXAMPLES_PER_CATEGORY = 70
MOST_CATEGORIES = 6
# None has fewer than this, or less than this part of them all.
FEWEST_IN_CATEGORY = 10
CATEGORY_ONE_IN = 25
# Trained and taught counts are added in 16 bits.
MOST_COUNTED = 30_000
# Categories are narrower at small gaps, where the share of right answers changes fastest.
CATEGORY_SKEW = 1.5

# --- Unknown ----------------------------------------------------------------------------------------------------------

# A stranger shows in the directions that known gases do not vary in, so the covariance is hardly shrunk.
SHAPE_SHRINKAGE = 0.003
# However alike the training shapes are, a fifth of a per cent is within what drift and rounding do.
LEAST_SPREAD = 8
LEAST_LOGARITHM_SPREAD = 1
# The last check also reads how a response rose if that sets the classes this many times further apart, in squared
# distance. The directions that tell them apart then count this much: a stranger too is likeliest to differ in them.
LEAST_RISE_GAIN, RISE_WEIGHT = 1.5, 2
# The share of known gases that must wait past an early stage, and the share that is refused at the end.
WAITING_SHARE = 0.15
REFUSED_SHARE = 0.025
# A table's columns have no common shape, so a refusal there catches fewer strangers for its cost.
TABLE_REFUSED_SHARE = 0.008
# A response is unknown if it is weaker than all but a few duds of its class, or stronger than all, by this factor.
DUD_QUANTILE = 0.025
STRENGTH_MARGIN = 1.2
# A reading's columns are logarithms, so about the same change of response is this much of them.
COMPRESSED_STRENGTH_MARGIN = 1.07
# With fewer examples of a class than this, the margin widens in proportion.
FEW_FOR_STRENGTHS = 10
# In logarithms a class is near enough normal, so what lies far outside its bulk is a wild recording, and must not set
# the limit. For a normal class, this many times the bulk's distance refuses about one in a hundred.
BULK_QUANTILE, MOST_OVER_BULK = 0.95, 1.4
# The largest distances in a small set say little about those to come. Under MANY it refuses fewer, and at FEW
# its limit is twice as wide.
FEW_FOR_BULK = 10
FEW_FOR_UNKNOWN, MANY_FOR_UNKNOWN = 250, 750

# --- Taught examples ------------------------------------------------------------------------------------------------

# Drift moves a class in directions that training barely varied in, so those must not count for too much.
SPACE_SHRINKAGE = 0.1
# Nor must a column's own noise, which no other column explains: on other sensors it is several times as large.
OWN_NOISE_GROWTH = 3
# Besides those that tell the classes apart, a point has dimensions up to this many, so that strangers stand out.
FEW_DIMENSIONS, MOST_SPACE_DIMENSIONS = 8, 16
# A coordinate is one byte. The classes take up the middle third of it, which leaves room to drift.
FURTHEST_CENTRE, MOST_STEPS_PER_DEVIATION = 48, 4
REACH_QUANTILE = 0.9
# Aged sensors may respond this much less, or more, than any did in training.
TAUGHT_STRENGTHS = (0.4, 2.0)
# More examples of a class add little, and those of an old state of the sensors should not linger.
EXAMPLES_OF_A_CLASS = 4
# Five unknown answers in a row come once in three million by chance, if one in twenty is.
DOUBT_LIMITS, DOUBT_MARGIN = (5, 24), 2
# Two copies of them all must fit an Arduino's EEPROM.
MOST_EXAMPLES, MOST_TAUGHT_BYTES = 120, 1000
# What is set aside for them and for the amounts before the classifier is chosen: the rest is counted exactly.
FIRST_TREE_BYTES, RAM_A_CLASS = 16, 8
# `adapt` needs enough of the training data to show how a class varies, and no more.
REMEMBERED_OF_A_CLASS, FEWEST_REMEMBERED, MOST_REMEMBERED_VALUES = 80, 5, 150_000

# --- Amounts --------------------------------------------------------------------------------------------------------

# Levels nearer than a fifth differ by no more than a bench's own error. A line needs two, and two more to be tried on.
LEAST_LEVEL_RATIO = 1.2
FEWEST_LEVELS = 4
# The lowest level gets three figures, and a hundred times the highest still fits 30 bits.
LEAST_LEVEL_STEPS, MOST_LEVEL_STEPS, MOST_DECIMALS = 100, 10_000_000, 6
# Quiet sensors want almost no penalty. The largest is taken whose error is within this share of the best.
RIDGE_PENALTIES = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1)
RIDGE_SLACK = 0.01
# A line whose weights are this many times a sturdy one's leans on differences between sensors that no other copy of
# them shares, so a device checks the one against the other.
FRAGILE_OVER_STURDY = 3
# A sturdy line may err by this many octaves, about a tenth, as a taught copy does anyway.
STURDY_PENALTIES = (0.01, 0.03, 0.1, 0.3)
STURDY_ERROR = 0.15
# One that follows the amount less steeply than this is mostly noise, which is not scaled up further.
LEAST_STURDY_SLOPE = 0.5
# Nine in ten of their differences lie within a bound, and for a normal spread 99 in 100 within this many times that.
TOLERANCE_OVER_BOUND = 1.55
# An error counts in full up to this many times the median one, and for the trees is cut off at the second.
HUBER_MEDIANS, WILD_MEDIANS = 2, 8
# The one tree that every amount has is a cautious one, since no validation asks for it.
FIRST_AMOUNT_TREE = {"max_depth": 1, "eta": 0.5, "lambda": 50, "max_bin": 16}
# More are grown only from this many examples, and each step must take this share off the error, to be worth its flash.
AMOUNT_TREES = {"max_depth": 3, "eta": 0.3, "min_child_weight": 8, "max_bin": 32}
AMOUNT_ROUNDS = (4, 12, 30)
FEW_FOR_AMOUNT_TREES = 100
LEAST_AMOUNT_GAIN = 0.04
# Trees are judged on at least so many folds.
FEWEST_AMOUNT_FOLDS = 2
# An amount that errs by over this share of what always saying the median would is not given.
MOST_OF_GUESSING_ERROR = 0.8
# A stream's readings are left out in this many runs, which are long enough to hold different gas.
RUNS_OF_READINGS = 25
# What a range promises. The other gases' errors count towards each one's as this many examples of its own.
RANGE_COVERS = 0.9
FEW_FOR_RANGE = 10
# A level that leads its short average by a 256th has about four times that still to go: 1.6 %, or so many 1024ths of an
# octave.
PACE_SPREAD = 23
# A recording that ends while the sensors still rise is carried on as a geometric series, from its last two spans of
# this many readings, whose ratio is at most this.
SETTLING_READINGS, MOST_SETTLING_RATIO = 3, 0.6
