from grader import Assignment

task = Assignment("triplo", file="triplo.py", language="en")
task.compare_function("small", "triplo", [1, 2], points=3)
task.compare_function("drawn", "triplo", lambda chance: [chance.randrange(10, 99)], points=2)
