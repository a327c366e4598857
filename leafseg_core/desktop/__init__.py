"""What only a desktop does: the command, photo files, training and evaluation. Never sent to the browser."""
