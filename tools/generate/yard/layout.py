"""Where things are. Metres, Y up; the tracks run along x, from west to east, and z grows to the south."""
import numpy as np

from ..modelling.noise import Array

END = 75.0  # the tunnels' mouths are at -END and END
TUNNEL_END = 135.0
TUNNEL_HALF_WIDTH = 4.0
WALL_Z, FENCE_Z = -11.0, 28.0
STREET_Y = 6.6  # the top of the retaining wall, and the deck of the bridge
BRIDGE_X = -37.5

# The middles of the tracks. The siding leaves the main line at both ends; the freight roads run into the shed.
MAIN_Z, SIDING_Z, FREIGHT_Z = -6.0, 0.0, (12.0, 17.5)
TURNOUT = (30.0, 70.0)  # from the middle of the yard, where the siding starts to bend and where it has joined
RAIL_Y, HALF_GAUGE = 0.18, 0.75
SHED_X = 55.0

BACKDROP = 0.004  # the paint density of what lies beyond the yard's walls


def siding_z(x: Array) -> Array:
    share = np.clip((np.abs(x) - TURNOUT[0]) / (TURNOUT[1] - TURNOUT[0]), 0, 1)
    return SIDING_Z + (MAIN_Z - SIDING_Z) * (0.5 - 0.5 * np.cos(np.pi * share))
