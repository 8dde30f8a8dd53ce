"""What the one-pile NIM assignments share: a reader, a referee and the checks built on them.

Students' kits carry this code, so it never works out a winning move: it asks the reference.
"""
