#!/usr/bin/env python3
"""Compares line by line, and ignores line endings, trailing spaces and trailing blank lines.

It takes the default validator's flags for letter case and for tolerances.
"""

import itertools
import math
import re
import sys

ACCEPTED, WRONG_ANSWER = 42, 43
NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
FLAGS = sys.argv[4:]


def tolerance(flag):
    return float(FLAGS[FLAGS.index(flag) + 1]) if flag in FLAGS else None


ABSOLUTE = tolerance("float_absolute_tolerance")
RELATIVE = tolerance("float_relative_tolerance")


def lines(text):
    if "case_sensitive" not in FLAGS:
        text = text.lower()
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


def is_close(expected, actual):
    if ABSOLUTE is None and RELATIVE is None:
        return False
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return False
    expected, actual = float(expected), float(actual)
    allowed = max(ABSOLUTE or 0, (RELATIVE or 0) * abs(expected))
    # 1.1 is within 0.1 of 1, though not once all three are rounded to binary.
    rounding = min(2 * sys.float_info.epsilon * max(abs(expected), abs(actual)), allowed / 1000)
    return math.isfinite(expected - actual) and abs(expected - actual) <= allowed + rounding


def is_same(expected, actual):
    if expected is None or actual is None:
        return False
    expected, actual = re.split(rb"(\s+)", expected), re.split(rb"(\s+)", actual)
    pairs = zip(expected, actual)
    return len(expected) == len(actual) and all(a == b or is_close(a, b) for a, b in pairs)


def shown(line):
    return "nothing" if line is None else ascii(line[:80].decode(errors="replace"))


def main():
    with open(sys.argv[2], "rb") as answer:
        pairs = itertools.zip_longest(lines(answer.read()), lines(sys.stdin.buffer.read()))
    for number, (expected, actual) in enumerate(pairs, 1):
        if expected != actual and not is_same(expected, actual):
            with open(sys.argv[3] + "/judgemessage.txt", "w") as message:
                message.write(f"line {number}: expected {shown(expected)}, got {shown(actual)}\n")
            return WRONG_ANSWER
    return ACCEPTED


sys.exit(main())
