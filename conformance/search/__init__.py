"""The search plays games on the reference, and steers them to what it has seldom seen.

`engine.py` is the loop. A scheduler chooses where games begin, a policy chooses their commands, and each
feedback turns their steps into cells of an archive. docs/playing.md explains the parts.

A constant's comment says what it trades off. Unless it gives a measurement, the value is a choice and no
measured optimum: the scoreboard scores whole parts, not single numbers.
"""
