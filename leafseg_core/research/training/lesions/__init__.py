"""`leafseg train lesions`: the network that finds diseased tissue."""
