"""The pipeline's inner loops. Reach them through native.py, which has them compiled if it can.

They must mean the same as plain Python and as viper. So a `ptr32` is an `array("i")`, a `ptr8` is bytes, lengths are
passed, and the only calls are to each other, inside `int()`. Older vipers have no unary minus and no `not`.
"""

from micropython import const

_INT16_MAX = const(0x7FFF)
_LARGEST = const(0x3FFFFFFF)
_GAIN_BITS = const(14)
_AVERAGE_BITS = const(12)
_RELATIVE_BITS = const(11)
_DIFFERENCE_UNIT = const(256)
_BY_SIGNAL = const(2)
_LAG_BITS = const(14)
_TAUS = const(3)
_SUMMARY_COLUMNS = const(2 + 2 * _TAUS)
_MEAN_BITS = const(4)
_LOG_BITS = const(12)
_MANTISSA_BITS = const(14)
_MANTISSA_ONE = const(1 << _MANTISSA_BITS)
_WHITENED_SHIFT = const(4)
_MOST_DEVIATION = const(4095)
_SIGN = const(0x80)
_EDGE = const(127)
# How far gains move a response depends a little on its strength, so a mark may slide by 3/16 of the move either way.
# That brings it nearer by 2 * 3/16 of how far the point lies along the move, less (3/16)^2 of the move squared.
_SLIDE_ALONG = const(96)
_SLIDE_SQUARED = const(9)
_SLIDE_BITS = const(8)


def clamp(value: int, limit: int) -> int:
    if value > limit:
        return limit
    return value if value + limit >= 0 else 0 - limit


def saturate(value: int) -> int:
    if value > _INT16_MAX:
        return _INT16_MAX
    return value if value >= -_INT16_MAX else -_INT16_MAX


def log2(value: int) -> int:
    """In 4096ths, of a whole number from 1 up. Each squaring of the mantissa gives one more bit."""
    result = _MANTISSA_BITS
    while value >= 2 * _MANTISSA_ONE:
        value >>= 1
        result += 1
    while value < _MANTISSA_ONE:
        value <<= 1
        result -= 1
    for _ in range(_LOG_BITS):
        value = value * value >> _MANTISSA_BITS
        carry = value >> _MANTISSA_BITS + 1
        result = 2 * result + carry
        value >>= carry
    return result


def take_logarithms(columns: ptr32, count: int, knee: int):
    """In 2048ths, with each column's sign. Below the `knee`, where a column is mostly noise, they are linear."""
    of_knee = int(log2(knee))
    for k in range(count):
        sign = -1 if columns[k] < 0 else 1
        columns[k] = sign * (int(log2(sign * columns[k] + knee)) - of_knee >> 1)


def gather(into: ptr32, count: int, values: ptr32, places: ptr32):
    for k in range(count):
        into[k] = values[places[k]]


def copy(into: ptr32, count: int, values: ptr32):
    for k in range(count):
        into[k] = values[k]


def add(sums: ptr32, count: int, values: ptr32):
    for k in range(count):
        sums[k] += values[k]


def clear(values: ptr32, count: int):
    for k in range(count):
        values[k] = 0


def shift_down(values: ptr32, count: int, shift: int):
    for k in range(count):
        values[k] = int(saturate(values[k] >> shift))


def dot(values: ptr32, count: int, weights: ptr32) -> int:
    total = 0
    for k in range(count):
        total += values[k] * weights[k]
    return total


def scale_codes(frame: ptr32, count: int, tops: ptr32, gains: ptr32):
    for c in range(count):
        frame[c] = int(saturate(int(clamp(frame[c], tops[c])) * gains[c] >> _GAIN_BITS))


def codes_to_ohms(frame: ptr32, count: int, tops: ptr32, gains: ptr32):
    """Rs = RL (Vc - Vout) / Vout, where `top` is the code for Vc and `gain` is RL."""
    for c in range(count):
        across_load = frame[c] if frame[c] > 0 else 1
        across_sensor = tops[c] - across_load
        if across_sensor <= 0:
            frame[c] = 0
        elif across_sensor > _LARGEST // gains[c]:
            frame[c] = _INT16_MAX
        else:
            frame[c] = int(saturate(gains[c] * across_sensor // across_load))


def approach(means: ptr32, count: int, values: ptr32, bits: int, shift: int):
    """Each mean has `bits` more than its value, and goes one 2^shift-th of the way there."""
    for c in range(count):
        means[c] += (values[c] << bits) - means[c] >> shift


def above(into: ptr32, count: int, values: ptr32, means: ptr32, bits: int):
    """How far each value is above a mean that has so many more bits."""
    for c in range(count):
        into[c] = int(saturate(values[c] - (means[c] >> bits)))


def vote(
    tally: ptr32, calm: ptr8, count: int, fast: ptr32, slow: ptr32, air: ptr32, rules: ptr32, recovering: bool
):
    """`rules` are each channel's floor, relative part and direction. `tally` becomes distance, over and stirring."""
    distance = over = stirring = 0
    for c in range(count):
        floor, relative, direction = rules[3 * c], rules[3 * c + 1], rules[3 * c + 2]
        level = slow[c] >> _AVERAGE_BITS
        from_air = (fast[c] >> _AVERAGE_BITS) - air[c]
        distance += from_air if from_air > 0 else 0 - from_air
        # Motion and thresholds are in sixteenths of a unit of signal.
        limit = floor + ((level if level > 0 else 0 - level) * relative >> _RELATIVE_BITS)
        moved = fast[c] - slow[c] >> _AVERAGE_BITS - 4
        heading = direction if direction else 1 if moved > 0 else -1
        moved *= heading
        calm[c] = 1 if 2 * moved <= limit else 0
        stirring += 1 - calm[c]
        # Where gases move a channel either way, only its heading tells a recovery from an onset.
        returning = recovering and direction == 0 and 16 * heading * from_air <= limit
        if moved > limit:
            over += 0 if returning else 1
    tally[0], tally[1], tally[2] = distance, over, stirring


def respond(responses: ptr32, count: int, baselines: ptr32, frame: ptr32, gains: ptr32, divisor: int):
    for c in range(count):
        unit = _DIFFERENCE_UNIT if divisor == 0 else frame[c] if divisor == _BY_SIGNAL else baselines[c]
        size = unit if unit > 0 else 1 if unit == 0 else 0 - unit
        responses[c] = int(saturate(int(saturate(frame[c] - baselines[c])) * gains[c] // size))


def summarise(summaries: ptr32, count: int, lagged: ptr32, responses: ptr32, tau_rows: ptr32):
    """A channel's summary is its peak, a place for its mean, and the least and the most of each slope.

    An exponential average of the slope is, but for its scale, the response less its lagged average.
    """
    for c in range(count):
        response, at = responses[c], c * _SUMMARY_COLUMNS
        size = response if response > 0 else 0 - response
        if size > summaries[at]:
            summaries[at] = size
        for k in range(_TAUS):
            lead = (response << _LAG_BITS) - lagged[c * _TAUS + k]
            lagged[c * _TAUS + k] += lead // tau_rows[k]
            slope = int(saturate(lead >> _LAG_BITS + 1))
            at += 2
            if slope < summaries[at]:
                summaries[at] = slope
            if slope > summaries[at + 1]:
                summaries[at + 1] = slope


def take_levels(levels: ptr32, count: int, sums: ptr32, rows: int, biases: ptr32):
    """The logarithm of each channel's mean signal. Its bias keeps a signal that comes near zero away from it."""
    for c in range(count):
        mean = (sums[c] << _MEAN_BITS) // rows + (biases[c] << _MEAN_BITS)
        levels[c] = int(log2(mean)) if mean > 0 else 0


def compress(columns: ptr32, count: int, stride: int, responses: ptr32, knee: int):
    """Undo a metal-oxide sensor's power law, so that more of a gas moves every column alike. A knee of 0 does not."""
    of_knee = int(log2(knee)) if knee else 0
    for c in range(count):
        sign = -1 if responses[c] < 0 else 1
        size = sign * responses[c]
        if knee:
            size = int(saturate(int(log2(size + knee)) - of_knee + size - (size >> 3) >> 1))
        columns[c * stride] = sign * size


def sum_unexplained(
    responses: ptr32, count: int, watched: ptr32, weather: int, shares: ptr32, bits: int
) -> int:
    """How far the watched channels are from their shares of the weather, which have so many `bits` of fraction."""
    total = 0
    for c in range(count):
        rest = responses[c] - (weather * shares[c] >> bits)
        if watched[c]:
            total += rest if rest > 0 else 0 - rest
    return total


def keep_columns(x: ptr32, slot: int, slots: int, kept: ptr32, columns: ptr32, first: int, end: int) -> int:
    """`columns` are those from `first` to `end`. Fills `x` from `slot` on, and returns the next slot."""
    while slot < slots and kept[slot] < end:
        x[slot] = columns[kept[slot] - first]
        slot += 1
    return slot


def add_products(
    sums: ptr32, outputs: int, values: ptr32, first: int, end: int, weights: ptr8, width: int, shifts: ptr8
):
    """`values` are the columns from `first` to `end`. Each has a shift, and a weight of `width` bytes for each sum."""
    at = first * outputs * width
    for column in range(first, end):
        value, shift = values[column - first], shifts[column]
        for k in range(outputs):
            weight = (weights[at + width - 1] ^ 0x80) - 0x80
            if width == 2:
                weight = weight << 8 | weights[at]
            sums[k] += weight * value >> shift
            at += width


def sum_rules(table: ptr8, rule: int, end: int, x: ptr32, widths: ptr8, base: int, fields: ptr32) -> int:
    """As trees.py describes. `fields` is room for four. None is over 23 bits, so every value is a small int."""
    zero = 1 << widths[3] - 1
    total = 0
    while rule < end:
        start, inverted = rule, table[rule] & 1
        word, held = table[rule] >> 1, 7
        for k in range(4):
            bits = widths[k]
            while held < bits:
                rule += 1
                word |= table[rule] << held
                held += 8
            fields[k] = word & (1 << bits) - 1
            word >>= bits
            held -= bits
        rule += 1
        below = 1 if x[fields[0]] < base + fields[1] else 0
        if below != inverted:
            total += fields[3] - zero
        else:
            rule += fields[2] * (rule - start)
    return total


def sum_sizes(values: ptr32, count: int) -> int:
    total = 0
    for k in range(count):
        total += values[k] if values[k] > 0 else 0 - values[k]
    return total


def take_offsets(probes: ptr32, count: int, one: int, size: int, data: ptr8, at: int):
    """Scales each so that `size` would be `one`, and takes away its mean, an int16 from `data[at]` on."""
    for k in range(count):
        mean = (data[at + 1] ^ 0x80) - 0x80 << 8 | data[at]
        probes[k] = probes[k] * one // size - mean
        at += 2


def whitened_length(offsets: ptr32, count: int, data: ptr8, at: int, shift: int) -> int:
    """The offsets' squared length, once the lower triangle of int16 weights from `data[at]` has whitened them."""
    length = 0
    for i in range(count):
        deviation = 0
        for j in range(i + 1):
            weight = (data[at + 1] ^ 0x80) - 0x80 << 8 | data[at]
            deviation += weight * offsets[j] >> _WHITENED_SHIFT
            at += 2
        deviation = int(clamp(deviation >> shift, _MOST_DEVIATION))
        length += deviation * deviation
    return length


def clamp_all(values: ptr32, count: int, limit: int):
    for k in range(count):
        values[k] = int(clamp(values[k], limit))


def put_row(rows: ptr8, row: int, size: int, point: ptr8):
    """Viper reads bytes as unsigned, so rows hold each signed coordinate plus 128."""
    at = row * size
    for d in range(size):
        rows[at + d] = point[d] + _SIGN & 0xFF


def find_move(move: ptr32, rows: ptr8, size: int, classes: int, labels: ptr8, examples: int):
    """A sensor's gain moves every class alike, as far as the examples have moved from theirs on average.

    The rows, which have these `labels`, are the centres and then the examples.
    """
    for d in range(size):
        total = examples >> 1
        for row in range(classes, classes + examples):
            total += rows[row * size + d] - rows[labels[row] * size + d]
        move[d] = int(clamp(total // examples, _EDGE)) if examples else 0


def liken(
    distances: ptr32, move: ptr32, rows: ptr8, size: int, classes: int, labels: ptr8, examples: int
) -> int:
    """How far the point, in the row after those, is from each class's centre, its moved centre and its nearest example.

    Returns how far the examples are from their moved centres, in all.
    """
    count, scatter, squared = classes + examples, 0, 0
    for d in range(size):
        squared += move[d] * move[d]
    for k in range(3 * classes):
        distances[k] = _LARGEST
    for row in range(count):
        for moved in range(2):
            from_row = row if moved and row >= classes else count
            point_at, mark_at = from_row * size, (labels[row] if moved else row) * size
            distance = along = 0
            for d in range(size):
                gap = rows[point_at + d] - rows[mark_at + d] - moved * move[d]
                distance += gap * gap
                along += gap * move[d]
            nearer = _SLIDE_ALONG * (along if along > 0 else 0 - along) - _SLIDE_SQUARED * squared
            if nearer > 0:
                distance -= nearer >> _SLIDE_BITS
            k = 3 * labels[row] + (moved if row < classes else 2)
            if from_row == row:
                scatter += distance
            elif distance < distances[k]:
                distances[k] = distance
    return scatter


def lowest(values: ptr32, count: int) -> int:
    """Where it is: the first on a tie."""
    best = 0
    for k in range(count):
        if values[k] < values[best]:
            best = k
    return best
