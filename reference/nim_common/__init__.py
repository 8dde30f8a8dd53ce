"""What the one-pile NIM assignments share: a reader, a referee and the checks built on them.

Students' kits carry this code, so it never works out a winning move: it asks the reference.

Close calls, and the check that each fails:

- The start message is repeated in later turns, or both are printed: `match.starter`.
- `partida` passes a move function the first pile, or n as the limit: `match.play`.
- `partida` throws a move away and asks again: `match.play`.
- The computer moves again on an empty table, and says so: `match.play`, or `match.short` if only when n <= m.
- n <= m is refused, and the match ends or plays it after the one that replaces it: `match.short`.
- A move is misreported or left out only when n <= m: `match.short`.
- A round has the wrong number: `championship.rounds`.
- A question between rounds, other than a pause or a yes or no: `championship.rounds`, and it goes to review.
- The score is printed as a tuple: `championship.score`.
- Parameters in the order (m, n): the move function's checks. The game is judged as played.
- The pieces left are returned: `computer.*` or `user.valid`. Refusals and the game are judged as played.
- The limit is fixed at 3: `user.above_limit` and `user.valid`.
- Both move functions spoil a match: their own checks, and the game's are blocked.

These are free: refusing m > n or a very large pile and asking again, a pause, a request for a name, a count of zero,
an offer to play again, and a line that states the rules or consoles the loser. Under `exact` wording `Voce` may open
a line, and the `!` of `Você começa!` and the prefix `Fim do jogo!` are optional, as the original statement has it
both ways.

The user's win is tested by calling the student's computer with a limit of 1. Cases are fixed, plus generated from the
seed, to catch special-casing.
"""
