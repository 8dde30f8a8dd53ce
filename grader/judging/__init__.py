"""Turns a submission into verdicts: the authoring API, and the reading and explaining behind it."""
