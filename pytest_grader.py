"""The pytest plugin's options. Every pytest run loads this, so it imports `grader` only when asked to."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader", "an assignment's checks as tests")
    group.addoption("--grader", metavar="NAME|FOLDER", help="Run this assignment's checks on the program.")
    group.addoption("--grader-config", metavar="FILE", help="Settings. Default: grader.toml.")
    group.addoption("--grader-lang", metavar="LANGUAGE", help="Language of the feedback.")
    group.addoption("--grader-wording", metavar="MODE", help="How closely messages must match.")
    group.addoption("--grader-seed", metavar="N", type=int, help="Seed of the generated cases.")
    parser.addini("grader", "The assignment whose checks are collected, as with --grader.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("grader") is not None or config.getini("grader"):
        from grader.cli.pytest_items import Checks

        config.pluginmanager.register(Checks(), "grader-checks")
