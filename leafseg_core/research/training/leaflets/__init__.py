"""`leafseg train leaflets`: the network that reads leaflets off an outline."""
