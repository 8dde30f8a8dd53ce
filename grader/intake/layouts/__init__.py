"""Whose work each entry of a folder or a download is.

A platform is a module here with `labels(entries, wanted)`. Given a folder's entries by name, it returns a label
for each one that it knows, or None for its own list of the download. A folder's name ends with a slash. The platform
that knows the most takes the folder; one whose pattern also fits others' names sets `TRIED_LAST` to lose a tie.
"""
