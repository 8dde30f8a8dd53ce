"""Hosted graders. Each module is one, under its own name, unless that starts with an underscore.

It has `render(results)`, which `check --format` prints; `files(conditions, kit)`, the contents of its bundle;
and `NEXT_STEP`, in which `{most}` is the highest mark.
"""
