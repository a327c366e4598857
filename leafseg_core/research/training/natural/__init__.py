"""`leafseg train natural`: the network that finds a stroked leaf among others."""
