"""Explores the published Ashdeck deal to its end, in Python and TypeScript."""

from _measuring import measured

PUBLISHED_STATES = 1_576_297


def main() -> None:
    run = measured(
        "explore", "spec/ashdeck/cases/published.json", "--case", "whole-script", "--impl", "typescript"
    )
    report = run.report
    print(f"{report['states']:,} states, {report['transitions']:,} transitions, depth {report['depth']}")
    print(f"{run.seconds:.0f} s; peak memory {run.peak_mib:.0f} MiB, {run.peak_mib / 2048:.0%} of 2 GiB")
    if not (report["ok"] and report["exhaustive"] and report["states"] == PUBLISHED_STATES):
        raise SystemExit(f"expected an exhaustive, agreeing search of {PUBLISHED_STATES:,} states")


if __name__ == "__main__":
    main()
