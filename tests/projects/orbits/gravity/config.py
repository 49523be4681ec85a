import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Body:
    name: str
    mass: float
    position: list
    velocity: list


@dataclass
class Config:
    step: float
    steps: int = 100
    bodies: list[Body] = field(default_factory=list)

    def __post_init__(self):
        if self.step <= 0:
            raise ValueError("the step must be positive")

    @classmethod
    def load(cls, path):
        with open(path) as file:
            raw = json.load(file)
        return cls(bodies=[Body(**body) for body in raw.pop("bodies")], **raw)
