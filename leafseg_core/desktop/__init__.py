"""What only a desktop does: the command and photo files. Never sent to the browser."""
