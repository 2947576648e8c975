"""Every system that can be trained. A new one is a module and a line here.

A module has `Options`, `TASKS`, `train` and `seconds`, and `load` if it finds targets.
"""

MODULES = {
    "bilstm-crf": "bilstm",
    "full": "full",
    "lexicon": "linear",
    "bow": "linear",
    "bow+lexicon": "linear",
    "lex-emb": "multitask",
    "stl": "multitask",
    "mtl": "multitask",
}
ADAPTED = "adapted"
"""The module for any other name: a starter, a Risros model or an encoder."""
