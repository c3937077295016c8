"""The first code in the child. `python -c` executes it, with its path, a module and its arguments."""

import sys


def boot() -> None:
    path, module, *arguments = sys.argv[1:]
    del sys.argv[1:]
    # The worker's own imports must not find a user's json.py. The task puts the folder back.
    user_path = sys.path[:]
    startup_modules = set(sys.modules)
    if sys.path and sys.path[0] == "":
        del sys.path[0]

    import os

    package = type(sys)("_tfdoctor_worker")
    package.__path__ = [os.path.dirname(path)]
    sys.modules[package.__name__] = package
    main = __import__(f"{package.__name__}.{module}", fromlist=["main"]).main
    main(user_path, startup_modules, *arguments)


boot()
