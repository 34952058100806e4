"""The generator of the train yard."""
