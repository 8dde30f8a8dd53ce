"""One submission's results as Gradescope's results.json."""

from __future__ import annotations

import json
from typing import Any

from grader.reports.hosted_feedback import HostedFeedback
from grader.results import Mark, Results


def gradescope_json(results: Results) -> str:
    """After a failure of the grader it has no score, which Gradescope takes for an autograder failure."""
    (grade,) = results.grades
    feedback = HostedFeedback(results.conditions, grade)
    document: dict[str, Any] = {
        "output": "\n\n".join(feedback.summary()),
        "output_format": "text",  # the default would render a student's HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {
            "seed": results.conditions.seed,
            "grader_version": results.conditions.grader_version,
            "review": [note.text.get(results.conditions.language) for note in grade.review],
            "missing_protections": results.conditions.missing_protections,
            "error": grade.error,
        },
    }
    if grade.state != "error":
        document["score"] = float(grade.score or 0)  # Gradescope has no way to say "nothing handed in"
        document["execution_time"] = round(grade.seconds)
        document["tests"] = [_test(mark, feedback) for mark in grade.marks]
    return json.dumps(document, indent=2) + "\n"


def _test(mark: Mark, feedback: HostedFeedback) -> dict[str, Any]:
    criterion, status = mark.criterion, mark.verdict.status
    title = feedback.title(criterion)
    # A check that is worth nothing and waits for another has nothing to be blamed for.
    fine = status in ("passed", "advice") or (status == "blocked" and not criterion.points)
    return {
        "name": f"{feedback.say('advice')}: {title}" if fine and status != "passed" else title,
        "score": float(mark.score),
        "max_score": float(criterion.points),
        "status": "passed" if fine else "failed",
        "output": "\n".join(feedback.details(mark)),
        "visibility": "after_published" if criterion.hidden else "visible",
        "tags": [criterion.id],
    }
