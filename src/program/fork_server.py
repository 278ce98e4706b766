"""Runs one Python program again and again, each time in a fork that has its imports already.

The arguments are the program's file, and `--no-args` if it is to get none. Standard error is a
socket. A request on it is a line with the seconds of CPU time and a length, then that many bytes of
arguments. A reply is a line with the wait status, the microseconds of CPU time and a length, then
that many bytes from the end of the run's standard error. An empty line comes before the first.
"""

import ast
import gc
import os
import signal
import sys
import types

KEPT_STDERR = 16384


def import_ahead(tree, folder):
    """Leaves out the program's own modules, which may read input as they load."""
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    for node in tree.body:
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            names = [node.module]
        else:
            continue
        for name in names:
            if name.partition(".")[0] not in own:
                __import__(name)


def wait_for(child, stderr):
    said = b""
    for chunk in iter(lambda: os.read(stderr, 65536), b""):
        said = (said + chunk)[-KEPT_STDERR:]
    os.close(stderr)
    _, status, usage = os.wait4(child, 0)
    cpu = round((usage.ru_utime + usage.ru_stime) * 1e6)
    return b"%d %d %d\n" % (status, cpu, len(said)) + said


def serve():
    """Returns only in a fork, with the arguments of its run."""
    with open(os.dup(2), "rb") as requests:
        os.write(2, b"\n")
        for line in iter(requests.readline, b""):
            seconds, length = line.split()
            words = requests.read(int(length)).split(b"\0")[:-1]
            reader, writer = os.pipe()
            child = os.fork()
            if child == 0:
                os.dup2(writer, 2)
                os.close(reader)
                os.close(writer)
                signal.setitimer(signal.ITIMER_PROF, float(seconds))
                return [os.fsdecode(word) for word in words]
            os.close(writer)
            os.write(2, wait_for(child, reader))
    sys.exit()


def main():
    path, *options = sys.argv[1:]
    folder = os.path.dirname(path)
    with open(path, "rb") as source:
        tree = ast.parse(source.read(), path)
    code = compile(tree, path, "exec")
    import_ahead(tree, folder)
    sys.path[0] = folder
    program = types.ModuleType("__main__")
    program.__file__ = path
    # The collector would touch, and so copy, every page of the parent.
    getattr(gc, "freeze", gc.collect)()
    words = serve()
    sys.argv = [path] if "--no-args" in options else [path, *words]
    sys.modules["__main__"] = program
    exec(code, vars(program))  # noqa: S102


main()
