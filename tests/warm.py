"""Starts `moot` by forking a process that has SPADE imported, which saves a second each time.

Run as `python` or `moot`, this file hands its arguments, environment and open files to a forked
process, passes signals on, and ends as that process does. Anything but Moot gets the real Python.
A terminal, a limit or a network namespace is not handed on: a test that needs one starts cold.
"""

import json
import os
import signal
import socket
import sys
from contextlib import contextmanager, suppress

FOLDER = os.path.dirname(sys.argv[0])  # noqa: PTH120  pathlib would double the time to start


@contextmanager
def launchers():
    """A folder with the programs `python` and `moot`."""
    import subprocess
    import tempfile
    from pathlib import Path

    with tempfile.TemporaryDirectory() as name, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{name}/socket")
        listener.listen(64)
        for program in (Path(name, "python"), Path(name, "moot"), server := Path(name, "server")):
            program.write_text(f"#!{sys.executable} -IS\n{Path(__file__).read_text()}")
            program.chmod(0o700)
        command = [sys.executable, "-P", server, str(listener.fileno())]
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            listener.close()
            yield Path(name)


def delegate(arguments):
    start = arguments.index("-m") + 1 if "-m" in arguments[:2] else None
    if not start or arguments[start].partition(".")[0] != "moot":
        os.execv(sys.executable, [sys.executable, *arguments])
    files = []
    for number in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
        with suppress(OSError):  # the listing's own is closed by now
            os.fstat(number)
            files.append(number)
    order = [arguments[start:], dict(os.environ), os.getcwd(), os.umask(0), files]  # noqa: PTH109
    channel = socket.socket(socket.AF_UNIX)
    channel.connect(f"{FOLDER}/socket")
    socket.send_fds(channel, [b"!"], files)
    channel.sendall(json.dumps(order).encode() + b"\n")
    for number in files:
        os.close(number)
    replies = channel.makefile()
    pid = int(replies.readline())
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda kind, _: send(pid, kind))
    status = int(replies.readline())
    os._exit(status if status >= 0 else 128 - status)


def send(pid, kind):
    with suppress(ProcessLookupError):
        os.kill(pid, kind)


def serve(listener):
    """Returns in each forked process, with the order and its files. Ends when stdin does."""
    import gc
    import select

    gc.disable()
    from moot import registry
    from moot.running.local.child import warm_up

    for name in registry.protocol_names():
        warm_up(name)
    gc.freeze()
    gc.enable()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as channel:
            if os.fork() == 0:
                listener.close()
                files = socket.recv_fds(channel, 1, 64)[1]
                with channel.makefile() as lines:
                    order = json.loads(lines.readline())
                if pid := os.fork():
                    watch(pid, channel, files)
                return order, files
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:  # so that `time` counts what they used
            pass
    os._exit(0)


def watch(pid, channel, files):
    """Report a process's end to its launcher, and kill it if the launcher is killed."""
    from threading import Thread

    def follow():
        with suppress(OSError):
            channel.recv(1)
        send(pid, signal.SIGKILL)

    for number in files:
        os.close(number)
    Thread(target=follow).start()
    with suppress(OSError):
        channel.sendall(b"%d\n" % pid)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(OSError):
        channel.sendall(b"%d\n" % status)
    os._exit(0)


def become(order, files):
    import fcntl
    import runpy
    import tempfile

    arguments, environment, folder, mask, numbers = order
    spares = [fcntl.fcntl(file, fcntl.F_DUPFD, max(numbers) + 1) for file in files]
    for file in files:
        os.close(file)
    for spare, number in zip(spares, numbers, strict=True):
        os.dup2(spare, number)
        os.close(spare)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", 1, closefd=False) for number in (1, 2))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    os.umask(mask)
    tempfile.tempdir, sys.argv, sys.executable = None, arguments, f"{FOLDER}/python"
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    if sys.argv[0].endswith("server"):
        become(*serve(socket.socket(fileno=int(sys.argv[1]))))
    else:
        delegate(["-m", "moot", *sys.argv[1:]] if sys.argv[0].endswith("moot") else sys.argv[1:])
