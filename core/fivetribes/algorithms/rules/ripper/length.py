"""Description length: the bits that it takes to send the rules, and then the rows that they get wrong."""

from math import lgamma, log, log2

_REDUNDANCY = 0.5  # many conditions say much the same, so rules are charged half


def subset_bits(size: float, chosen: float, expected: float) -> float:
    """To point out `chosen` of `size` things to someone who expects about `expected` of them."""
    if size <= 0:
        return 0.0
    share = min(max(expected / size, 1e-15), 1 - 1e-15)
    return -chosen * log2(share) - (size - chosen) * log2(1 - share)


def rule_bits(conditions: int, possible: int) -> float:
    """How many conditions there are, and which of the possible ones."""
    return _REDUNDANCY * (
        log2(conditions + 1) + subset_bits(max(possible, conditions), conditions, conditions)
    )


def exception_bits(covered: float, uncovered: float, false_positives: float, false_negatives: float) -> float:
    """Quinlan's coding (1995), which expects the errors to fall evenly on the two sides."""
    sides = (covered, false_positives), (uncovered, false_negatives)
    larger, (size, errors) = sides if covered >= uncovered else sides[::-1]
    half = (false_positives + false_negatives) / 2
    return log2(covered + uncovered + 1) + subset_bits(*larger, half) + subset_bits(size, errors, errors)


def unbiased_bits(size: float, errors: float) -> float:
    """How many of these rows are wrong, and which, with no expectation about it."""
    ways = lgamma(size + 1) - lgamma(errors + 1) - lgamma(size - errors + 1)
    return log2(errors + 1) + ways / log(2)
