"""The command line: one thin module for each command."""

import gc

# Imports make many objects and free none: collecting them costs a fifth of a short command.
gc.set_threshold(50_000)
