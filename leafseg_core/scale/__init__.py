"""Pixels -> centimetres, from marks in the photo or a figure that the user gives. Never guessed."""
