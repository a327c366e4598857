"""`leafseg evaluate outline`: section 4 of Soares and Jacobs."""
