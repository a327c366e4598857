"""`leafseg train leaflets`: the network that reads arrangement, landmarks, leaflets and bites off an outline."""
