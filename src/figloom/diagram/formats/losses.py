"""What a reader could not carry over from a file, and where."""

from dataclasses import dataclass, field

from figloom.core.words import abridged


@dataclass
class Losses:
    places: dict[str, dict[str, None]] = field(default_factory=dict)

    def add(self, what: str, where: str = "") -> None:
        self.places.setdefault(what, {}).update({" ".join(where.split()): None} if where else {})

    def lines(self, most: int = 6) -> list[str]:
        return [
            f"{what}: {abridged(list(places), most)}" if places else what
            for what, places in self.places.items()
        ]

    def notes(self) -> tuple[str, ...]:
        return tuple(f"Not carried over: {line}." for line in self.lines())
