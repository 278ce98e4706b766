"""Fails if the sources in this folder need syntax, a module or a name that this Python lacks.

It imports the modules that they name, and runs nothing of their own.
"""

import ast
import importlib
import pathlib
import sys

FILES = sorted(pathlib.Path().rglob("*.py")) + sorted(pathlib.Path().rglob("*.py3"))
OWN = {part for file in FILES for part in file.with_suffix("").parts}

# What Python 3.10 added to objects and calls, where no import shows it.
NEW_METHODS = ["bit_count"]
NEW_KEYWORDS = [("zip", "strict"), ("bisect", "key"), ("insort", "key"), ("dataclass", "slots")]


def certain(node):
    """Yields the nodes that no fallback for another Python surrounds."""
    yield node
    if isinstance(node, ast.Try) and any(
        isinstance(line, (ast.Import, ast.ImportFrom)) for line in node.body
    ):
        return
    if isinstance(node, ast.If) and "version" in ast.dump(node.test):
        return
    for child in ast.iter_child_nodes(node):
        yield from certain(child)


def is_own(module):
    return module.split(".")[0] in OWN


def needs_3_10(node):
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        keywords = [keyword.arg for keyword in node.keywords]
        return called in NEW_METHODS or any(
            called.startswith(name) and keyword in keywords for name, keyword in NEW_KEYWORDS
        )
    hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
    return hint is not None and "BitOr" in ast.dump(hint)


def check(file):
    nodes = list(certain(ast.parse(file.read_bytes(), str(file))))
    modules = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if not is_own(alias.name):
                    modules[alias.asname or alias.name] = importlib.import_module(alias.name)
        elif isinstance(node, ast.ImportFrom) and not node.level and not is_own(node.module):
            names = [alias.name for alias in node.names if alias.name != "*"]
            module = __import__(node.module, fromlist=names or ["*"])
            for name in names:
                getattr(module, name)
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            module = modules.get(getattr(node.value, "id", None))
            if module:
                getattr(module, node.attr)
        if sys.version_info < (3, 10) and needs_3_10(node):
            raise SyntaxError(f"line {node.lineno} needs Python 3.10")


for source in FILES:
    try:
        check(source)
    except Exception as error:  # noqa: BLE001 (an import may raise anything)
        sys.exit(f"{source}: {error}")
