from dataclasses import fields
from pathlib import Path

import pytest

from conformance.commands.diff import ReadOptions, compare_logs
from conformance.core.equality import Rules
from conformance.core.schemas import format_schema


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Compares logs called a, b and so on. Each option goes to whatever takes it."""
    monkeypatch.chdir(tmp_path)

    def compared(*logs, suffix="", **options):
        paths = [Path(name + suffix) for name in "abcd"[: len(logs)]]
        for path, contents in zip(paths, logs, strict=True):
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        reading, rules = (
            kind(**{field.name: options.pop(field.name) for field in fields(kind) if field.name in options})
            for kind in (ReadOptions, Rules)
        )
        report = compare_logs(paths, reading, rules, **options)
        assert format_schema("report").problem(report.to_json()) is None
        return report

    return compared
