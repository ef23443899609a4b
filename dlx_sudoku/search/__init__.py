"""What `Problem` stands on. Nothing here is public.

Start with `matrix` (the problem in integers), `interface` (what an engine offers) and
`dancing_links` (the engine in Python). The other modules are written on top of those.
"""
