"""Array primitives in NumPy alone. Arrays are (row, column); points are (x, y)."""
