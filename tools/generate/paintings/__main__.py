"""Writes the recordings in docs/pictures by moving the engine's own can. Build first, then:

    /usr/bin/python3 -m tools.generate.paintings [NAME...]
"""

import sys

from . import carry, piece, sheet
from .engine import ROOT, Engine

PAINTINGS = {"sheet": sheet.paint, "piece": piece.paint, "carry": carry.paint}

for name in sys.argv[1:] or PAINTINGS:
    engine = Engine(ROOT / f"docs/pictures/{name}.jsonl")
    PAINTINGS[name](engine)
    engine.close()
