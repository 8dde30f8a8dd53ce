"""Why a run failed, in words that a beginner can act on."""
