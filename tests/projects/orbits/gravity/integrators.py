import abc
import enum


class Integrator(abc.ABC):
    def __init__(self, step):
        self.step = step

    @abc.abstractmethod
    def advance(self, system):
        """Moves the system on by one step."""

    def run(self, system):
        while True:
            yield system
            self.advance(system)


class Euler(Integrator):
    def advance(self, system):
        push = system.acceleration()
        system.position += self.step * system.velocity
        system.velocity += self.step * push


class Leapfrog(Integrator):
    def advance(self, system):
        system.position += self.step / 2 * system.velocity
        system.velocity += self.step * system.acceleration()
        system.position += self.step / 2 * system.velocity


class Method(enum.Enum):
    EULER = "euler"
    LEAPFROG = "leapfrog"

    @property
    def integrator(self):
        return {Method.EULER: Euler, Method.LEAPFROG: Leapfrog}[self]
