"""`grader.db`: all that an output folder knows of one assignment. This package has the only SQL."""

from grader.store.database import FILE, Store, StoredJudgement

__all__ = ["FILE", "Store", "StoredJudgement"]
