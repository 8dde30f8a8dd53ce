"""How each platform names the entries of its download.

A platform is a module with a `labels` function, listed in PLATFORMS. Given the names in a folder,
it returns a label for each one that it knows. A folder's name ends with a slash.
"""

from grader.intake.layouts import canvas, moodle

PLATFORMS = (moodle.labels, canvas.labels)
