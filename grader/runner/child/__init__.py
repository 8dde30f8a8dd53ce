"""The code that runs beside a student's program.

It is sent to a bare interpreter, so it imports only the standard library and its own modules.
Nothing here decides a verdict or knows an expected answer.
"""
