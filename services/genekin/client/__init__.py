"""The Python API.

>>> with connect() as kin:
...     result = kin.search(["PSMA1", "PSMB2"], species="human")
>>> to_frame(result)
"""

from genekin.base.errors import GenekinError
from genekin.client.client import Client
from genekin.client.connection import connect
from genekin.client.frames import to_frame

__all__ = ["Client", "GenekinError", "connect", "to_frame"]
