"""`leafseg train outline`: every parameter of the outline stage, from photos and masks."""
