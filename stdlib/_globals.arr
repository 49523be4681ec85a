"""What `globals()` gives."""

from collections.abc import MutableMapping


class Globals(MutableMapping):
    """A module's variables by name. A change to it is a change to them."""

    def __init__(self, module):
        self._module = module

    def __getitem__(self, name):
        try:
            return getattr(self._module, name)
        except (AttributeError, TypeError):
            raise KeyError(name) from None

    def __setitem__(self, name, value):
        setattr(self._module, name, value)

    def __delitem__(self, name):
        if name not in self:
            raise KeyError(name)
        delattr(self._module, name)

    def copy(self):
        """A dict of the variables as they are now."""
        return vars(self._module)

    def __iter__(self):
        return iter(self.copy())

    def __len__(self):
        return len(self.copy())

    def __or__(self, other):
        return self.copy() | dict(other)

    def __ror__(self, other):
        return other | self.copy()

    def __repr__(self):
        return repr(self.copy())
