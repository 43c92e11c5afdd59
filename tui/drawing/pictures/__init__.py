"""Drawing with pixels, for terminals that speak the kitty graphics protocol or sixel.

A picture's `sprites` are drawn with `paint`, and blended into the `tiles` that are sent.
"""
