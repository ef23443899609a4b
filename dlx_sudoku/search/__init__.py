"""The implementation of `Problem`. Nothing here is public.

`model` turns the user's names into a `matrix` of integers. Each of the `questions` starts a
`portfolio` of `algorithms` on that matrix, and turns their `findings` into an answer. `running`
has the clock, the threads and the state files.
"""
