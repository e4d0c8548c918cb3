"""The manual's examples, and those of the docstrings."""

import doctest
from pathlib import Path

import grundy

PAGE = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def test_the_page_shows_what_happens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(PAGE), module_relative=False)
    assert (failed, tried > 20) == (0, True)


def test_the_docstring_shows_what_happens():
    assert doctest.testmod(grundy) == (0, 3)
