"""A case, which is the input of one game, and its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from .draws import Draws, Misdraw
from .values import Json


@dataclass(frozen=True)
class Resume:
    """Where a case is saved and restored: at `step`, from the state of the implementation `saved_by`."""

    step: int
    saved_by: str


@dataclass(frozen=True)
class Case:
    """The input of one game. The last three fields are circumstances that a few failures need."""

    suite: str
    config: Json
    seed: Json
    commands: Sequence[Json]
    before: tuple["Case", ...] = ()
    """Cases that the implementation runs first, in the same process."""
    locale: str | None = None
    """The locale that the implementation's process is started in."""
    resume: Resume | None = None

    @property
    def savers(self) -> list[str]:
        """The implementation whose saved state the case resumes from, if it does."""
        return [self.resume.saved_by] if self.resume else []

    def to_json(self) -> dict[str, Json]:
        fields = {
            "suite": self.suite,
            "config": self.config,
            "seed": self.seed,
            "commands": list(self.commands),
        }
        if self.before:
            fields["before"] = [case.to_json() for case in self.before]
        if self.locale:
            fields["locale"] = self.locale
        if self.resume:
            fields["resume"] = {"step": self.resume.step, "savedBy": self.resume.saved_by}
        return fields

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        resume = fields.get("resume")
        return cls(
            fields["suite"],
            fields["config"],
            fields["seed"],
            fields["commands"],
            tuple(cls.from_json(case) for case in fields.get("before", ())),
            fields.get("locale"),
            Resume(int(resume["step"]), resume["savedBy"]) if resume else None,
        )


@dataclass(frozen=True)
class Outcome:
    """An implementation's answer to a case: states and perhaps a digest, or an error."""

    states: Sequence[Json] = ()
    digest: str | None = None
    error: str | None = None
    detail: Json = None
    message: str | None = field(default=None, compare=False)
    moves: list[Json] | None = field(default=None, compare=False, repr=False)
    """The legal commands in the last state, if they were asked for."""
    digests: Sequence[Json] = field(default=(), compare=False, repr=False)
    """The digests or checksums at the steps that were asked for."""
    picked: Sequence[Json] = field(default=(), compare=False, repr=False)
    """The commands that the adapter chose for the case's picks."""
    draws: Draws = field(default=(), compare=False, repr=False)
    """What the engine drew, if the adapter was asked to record that."""
    misdraw: Misdraw | None = None
    """Where a replaying port asked for other draws than it was given."""

    @classmethod
    def of_misdraw(cls, misdraw: Misdraw) -> Self:
        """The outcome of a port that asked for the wrong draw. It has an error and no states."""
        return cls(error="other_draws", message=misdraw.sentence, misdraw=misdraw)

    @property
    def reason(self) -> str:
        """Why the case was refused, in the implementation's own words."""
        told = self.message is not None and self.message != self.error
        return f"{self.error}: {self.message!s:.200}" if told else str(self.error)

    def to_json(self) -> dict[str, Json]:
        """The protocol's result object."""
        fields: dict[str, Json]
        if self.error is None:
            fields = {"states": list(self.states), "digest": self.digest}
        else:
            fields = {"error": self.error, "detail": self.detail, "message": self.message}
        return {key: value for key, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, result: Json) -> Self:
        if result.get("error") is None:
            return cls(result["states"], result.get("digest"))
        return cls(error=result["error"], detail=result.get("detail"), message=result.get("message"))
