"""Jobs: work cut into parts, recorded in SQL and run by Celery.

The store is the truth. A message only says that a part may be ready, so losing one costs time
(the sweeper sends another) and repeating one costs nothing (a part is claimed once).
"""
