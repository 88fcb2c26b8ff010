"""The search methods."""

DEFAULT_METHOD = "network"
# By method: how many translated query genes a species needs in order to be searched.
LEAST_GENES = {"network": 1, "msgr": 5}
