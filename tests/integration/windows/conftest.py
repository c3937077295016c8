import sys

# The tests in native/ need a Windows Python. Elsewhere, test_under_wine.py starts one for them.
collect_ignore = ["test_under_wine.py", "test_quoting.py"] if sys.platform == "win32" else ["native"]
