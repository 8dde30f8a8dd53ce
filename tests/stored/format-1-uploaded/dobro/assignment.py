from grader import Assignment

task = Assignment("dobro", file="dobro.py", language="en")
task.compare_function("small", "dobro", [1, 2], points=3)
task.compare_function("drawn", "dobro", lambda chance: [chance.randrange(10, 99)], points=2)
