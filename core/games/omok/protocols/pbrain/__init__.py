"""`pbrain-parlour`: our engine, on the Gomocup protocol."""
