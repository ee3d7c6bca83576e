"""Restarts a Python below `archer run` with ThreadSanitizer's runtime loaded.

An instrumented extension cannot load the runtime late, and an inherited LD_PRELOAD of it crashes
shells and sanitized executables. So each interpreter preloads it for itself alone.
"""
import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
# Under this name, clang's runtime also stands in for the one that gcc's libraries ask for.
RUNTIME = "libtsan.so.2"
CHOICE = "ARCHER_PYTHON_TSAN"
SAVED = "ARCHER_SAVED_"
LOADER_SETTINGS = {"LD_PRELOAD": RUNTIME, "LD_LIBRARY_PATH": FOLDER}


def find_runtime():
    import subprocess
    if CHOICE in os.environ:
        return os.path.abspath(os.environ[CHOICE])
    archer = os.path.join(FOLDER, "archer")
    for command in ([archer, "cc", "-print-file-name=libclang_rt.tsan-%s.so" % os.uname()[4]],
                    [archer, "cc", "-print-file-name=libclang_rt.tsan.so"],
                    [archer, "cc", "-print-file-name=libtsan.so"],
                    ["gcc", "-print-file-name=libtsan.so"]):
        # The compiler may be a Python script itself.
        answer = subprocess.run(["env", CHOICE + "="] + command, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
        path = os.fsdecode(answer.rstrip(b"\n"))
        # clang 14's crashes any program, as libstdc++ calls it before it has started.
        if os.path.isabs(path) and subprocess.run(
                [sys.executable, "-S", "-c", ""], env=dict(os.environ, LD_PRELOAD=path),
                stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode >= 0:
            return path
    return os.devnull


def link_runtime():
    link = os.path.join(FOLDER, RUNTIME)
    if not os.path.islink(link):
        try:
            os.symlink(find_runtime(), link)
        except FileExistsError:  # Another interpreter was faster.
            pass
    return os.path.isfile(link)


def needs_runtime():
    import ctypes
    # A program that embeds Python is already under way, and cannot start again.
    is_interpreter = os.path.basename(os.readlink("/proc/self/exe")).startswith("python")
    return is_interpreter and not hasattr(ctypes.CDLL(None), "__tsan_init")


def restart():
    environment = dict(os.environ)
    for name, ours in LOADER_SETTINGS.items():
        own = environment[SAVED + name] = environment.get(name, "")
        environment[name] = ours + ":" + own if own else ours
    with open("/proc/self/cmdline", "rb") as file:
        os.execve(os.readlink("/proc/self/exe"), file.read().split(b"\0")[:-1], environment)


def restore_environment():
    for name in LOADER_SETTINGS:
        os.environ[name] = os.environ.pop(SAVED + name)
        if not os.environ[name]:
            del os.environ[name]


def mark_as_worker():
    """Workers end by _exit or by their pool's SIGTERM, which must not pass for a kill."""
    open(os.path.join(FOLDER, "worker.%s.%d" % (os.uname()[1], os.getpid())), "w").close()


def prepare():
    if SAVED + "LD_PRELOAD" in os.environ:
        restore_environment()
    elif os.environ.get(CHOICE) != "" and needs_runtime() and link_runtime():
        restart()
    os.register_at_fork(after_in_child=mark_as_worker)
    if "--multiprocessing-fork" in sys.argv:
        mark_as_worker()


def run_hidden_customization():
    sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


try:
    if sys.version_info >= (3, 7):
        prepare()
finally:
    run_hidden_customization()
