
from grader import Assignment
a = Assignment("dobro", file="dobro.py", language="en")
a.compare_function("small", "dobro", [1, 2], points=6)
a.compare_function("large", "dobro", [9], points=4)
