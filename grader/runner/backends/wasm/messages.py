"""What the grader and the sandbox's host process agree on.

The grader sends a length and so many bytes: a new child's folder and limits, the child's input, or nothing, which
ends the child. It sends only when the host is `WAITING` or the child has `ENDED`, so neither side blocks the other.
"""

from struct import Struct

RUNNING, WAITING, ENDED = 1, 2, 3
HEADER = Struct(
    "=BdI"
)  # of a report: the state, the child's CPU time, and the size of the output that follows
DAMAGED = 3  # the exit code of a host that cannot load the build
REPORT_SECONDS = 0.05
SLOWNESS = (
    3  # WebAssembly takes up to so many times as long as an installed Python, and is given as much more time
)

SCRATCH, LIBRARY = "/scratch", "/python"  # the folders that a child sees
# In a build's folder.
COMPILED, LIBRARY_FOLDER, EMPTY_FOLDER, VERSION = "python.cwasm", "library", "empty", "version.txt"

# Of a program in C. A place in it is a number: its file's times LINES_A_FILE, plus its line.
LINES_A_FILE = 1 << 20
GIVEN_CODE = 1 << 30  # is added while the teacher's code runs, to the last place in the student's
STACK_BYTES = 32 << 20
