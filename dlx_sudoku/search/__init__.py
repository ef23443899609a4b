"""What `Problem` stands on. Nothing here is public.

`model` turns the user's names into a `matrix` of integers. The `engines` search a matrix, `running`
gives them time and threads, and `questions` turns their results into answers.
"""
