"""The generators of the assets and of the pictures in the manual."""
