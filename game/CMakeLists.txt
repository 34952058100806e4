# The game.
