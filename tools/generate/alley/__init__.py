"""The generator of the alley."""
