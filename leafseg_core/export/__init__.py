"""Results as JSON, tables and pictures: one definition of each, for the page and the command alike."""
