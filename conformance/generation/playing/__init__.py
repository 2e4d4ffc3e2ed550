"""The player: it plays games on the reference, and steers them to what it has seldom seen.

docs/playing.md explains the search. `player.py` is the way in.
"""
