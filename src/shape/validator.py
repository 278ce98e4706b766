#!/usr/bin/env python3
"""Checks the input on standard input: exit 42 if it is valid, 43 if it is not."""

import re
import sys
from collections import Counter, defaultdict

LARGEST = 10**36
MAX_EMPTY_ROUNDS = 100_000


class Invalid(Exception):
    """The input breaks its description."""


def require(holds, message):
    if not holds:
        raise Invalid(message)


def within(name, value, low, high):
    if not low <= value <= high:
        raise Invalid(f"{name} is {value}, outside {low} to {high}")
    return value


def checked(value):
    return within("an expression", value, -LARGEST, LARGEST)


def power(base, exponent):
    within("an exponent", exponent, 0, 2**32 - 1 if abs(base) < 2 else 127)
    return base**exponent


def counted(count, first=0):
    return range(first, first + within("a count", count, 0, LARGEST))


def sequence(name, values, distinct, ordered, descending):
    require(not distinct or len(set(values)) == len(values), f"{name} repeats a value")
    if ordered:
        require(values == sorted(values, reverse=descending), f"{name} is not sorted")


def is_acyclic(edges):
    targets = defaultdict(list)
    incoming = Counter(target for _, target in edges)
    for source, target in edges:
        targets[source].append(target)
    sources = [vertex for vertex in targets if not incoming[vertex]]
    while sources:
        for target in targets[sources.pop()]:
            incoming[target] -= 1
            if not incoming[target]:
                sources.append(target)
    return not any(incoming.values())


class Input:
    """Lines that end in a line feed, of words with single spaces between them."""

    def __init__(self, text):
        self.lines = text.split("\n")
        self.unended = self.lines.pop()
        self.filled = len(text.rstrip("\n").split("\n")) if text.strip("\n") else 0
        self.line = 0
        self.words = None
        self.empty_rounds = 0

    def peek(self):
        return self.lines[self.line] if self.line < len(self.lines) else None

    def start_line(self):
        if self.words is None:
            line = self.peek()
            require(line is not None, "a line or its line feed is missing")
            self.words = line.split(" ")[::-1] if line else []

    def end_line(self):
        self.start_line()
        require(not self.words, "the line goes on too long")
        self.words = None
        self.line += 1

    def optional_blank(self):
        if self.peek() == "":
            self.line += 1

    def end(self):
        require(self.peek() is None and not self.unended, "the file goes on too long")

    def token(self, name):
        self.start_line()
        if not self.words:
            raise Invalid(f"the line ends before {name}")
        return self.words.pop()

    def left(self):
        self.start_line()
        return len(self.words)

    def rest(self, name):
        """Free text, to the end of the line."""
        self.start_line()
        text = " ".join(reversed(self.words))
        is_spaced = text.startswith(" ") and text != self.peek()
        require(not is_spaced and not self.peek().endswith(" "), f"spaces pad {name}")
        self.words = []
        return text

    def number(self, name, low, high, fewest=0, most=0, is_range=False):
        """A decimal is returned as a whole number of its last place."""
        text = self.token(name)
        match = re.fullmatch(r"-?(?:0|[1-9][0-9]{0,36})(?:\.([0-9]+))?", text)
        places = len(match[1] or "") if match else -1
        if not fewest <= places <= most:
            raise Invalid(f"{name} is {text[:40]!a}, not a number as described")
        value = int(text.replace(".", "")) * 10 ** (most - places)
        require(value != 0 or text[0] != "-" or is_range, "zero has a minus sign")
        return within(name, value, low, high)

    def word(self, name, low, high, alphabets, is_text):
        """Each alphabet but the last is for one leading character."""
        text = self.rest(name) if is_text else self.token(name)
        *leading, alphabet = alphabets
        fits = all(letter in own for letter, own in zip(text, leading))
        fits = fits and not text[len(leading) :].strip(alphabet)
        require(fits and (text or is_text), f"{name} is not over its alphabet")
        within(f"the length of {name}", len(text), low, high)
        return text

    def choice(self, name, words):
        text = self.token(name)
        require(text in words, f"expected one of {words}")
        return text

    def rounds(self, rounds, distinct):
        seen = set()
        for index in rounds:
            start = self.line
            yield index
            self.empty_rounds += start == self.line
            within("the number of empty rounds", self.empty_rounds, 0, MAX_EMPTY_ROUNDS)
            if distinct:
                text = tuple(filter(None, self.lines[start : self.line]))
                require(text not in seen, "a round repeats an earlier one")
                seen.add(text)

    def until(self, sentinel, low, high):
        count = 0
        while self.line < self.filled and (sentinel is None or self.peek() != sentinel):
            count = within("the number of rounds", count + 1, 0, high)
            yield
        within("the number of rounds", count, low, high)
        if sentinel is not None:
            require(self.peek() == sentinel, "the closing line is missing")
            self.line += 1

    def edges(self, name, first, vertices, count, rules):
        counted(vertices)
        seen = set()
        children = {first}
        parents = {}

        def root(vertex):
            while vertex in parents:
                parents[vertex] = parents.get(parents[vertex], parents[vertex])
                vertex = parents[vertex]
            return vertex

        for _ in counted(count):
            ends = [self.number(name, first, first + vertices - 1) for _ in range(2)]
            key = tuple(ends if "directed" in rules else sorted(ends))
            if "simple" in rules:
                require(ends[0] != ends[1], f"{name} has a loop")
                require(key not in seen, f"{name} repeats an edge")
            seen.add(key)
            if "upward" in rules or "downward" in rules:
                child = ends["downward" in rules]
                require(child not in children, f"an edge of {name} is turned around")
                children.add(child)
            if root(ends[0]) != root(ends[1]):
                parents[root(ends[0])] = root(ends[1])
            else:
                require("forest" not in rules, f"{name} has a cycle")
            yield ends
        if "connected" in rules:
            require(len(parents) >= vertices - 1, f"{name} is not connected")
        require("acyclic" not in rules or is_acyclic(seen), f"{name} has a cycle")


def check(file, v):
    """Reads the file into `v`, which holds the latest value of each variable."""
    # CHECKS
    file.end()


def main():
    file = Input(sys.stdin.buffer.read().decode("latin-1"))
    try:
        check(file, {})
    except (Invalid, ZeroDivisionError) as error:
        print(f"line {file.line + 1}: {error}", file=sys.stderr)
        return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
