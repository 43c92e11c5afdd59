"""One module a screen. Screens draw, and send moves; the rules are in `core`."""
