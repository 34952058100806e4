"""Writes the recordings in docs/pictures by moving the engine's own can. Build first, then:

    /usr/bin/python3 -m tools.generate.paintings [NAME...]
"""

import sys

from . import carry, piece, sheet, train
from .engine import ROOT, Engine

PAINTINGS = {"sheet": sheet.paint, "piece": piece.paint, "carry": carry.paint, "train": train.paint}

for name in sys.argv[1:] or PAINTINGS:
    if name not in PAINTINGS:
        sys.exit(f"{name} is not one of: {', '.join(PAINTINGS)}")
    engine = Engine(ROOT / f"docs/pictures/{name}.jsonl", "yard-1" if name == "train" else "alley-1")
    PAINTINGS[name](engine)
    engine.close()
