from .config import Config
from .integrators import Method
from .system import System

__all__ = ["Config", "Method", "System"]
