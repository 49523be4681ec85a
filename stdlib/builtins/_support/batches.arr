"""Runs a function on each of many examples: together where they take the same way through it, and else one by one."""
import numpy as np
from numpy import _batch

# Fewer examples than this are quicker in a loop. These costs are in turns of that loop.
_FEWEST_TOGETHER = 12
_REHEARSAL_COST, _REPLAY_COST, _COST_PER_EXAMPLE = 6, 4, 1 / 32
# That of rehearsing a long loop on scalars, which by itself would run as native code.
_SCALAR_LOOP_COST = 250


def _as_array(group):
    """A group lists the numbers of examples, in order: in a range while none is missing, and else in an array."""
    return np.arange(group.start, group.stop) if isinstance(group, range) else group


def _taken(stacks, group):
    first, last = int(group[0]), int(group[-1])
    return [stack[first : last + 1] if last - first + 1 == len(group) else stack[group] for stack in stacks]


class _Results:
    """The results of groups of examples, until all can be put in order."""

    def __init__(self, call, stacks, count, scalar_loop_cost):
        self.call, self.stacks, self.scalar_loop_cost = call, stacks, scalar_loop_cost
        # For each group, the numbers of its examples, and for each result an array or a list of what they gave.
        self.groups, self.columns = [], []
        # The time that may yet be lost on batches whose examples part ways.
        self.credit = _FEWEST_TOGETHER + count / 2

    def give_up(self):
        self.credit = 0

    def add_rows(self, group, rows):
        self.groups.append(group)
        self.columns.append([list(column) for column in zip(*rows)])

    def add_one_by_one(self, group):
        stacks, call = self.stacks, self.call
        self.add_rows(group, [call([stack[at].copy("K") for stack in stacks]) for at in group])

    def add_replay(self, script, rehearsed, group):
        """Gives the examples of `group` that cannot follow the script, in a list of parts."""
        left = []
        while self.credit > 0 and len(group):
            self.credit -= _REPLAY_COST + _COST_PER_EXAMPLE * len(group)
            outcome = _batch.replay(script, _taken(self.stacks, group))
            if isinstance(outcome, list):
                self.credit += len(group)
                self.groups.append(group)
                pairs = zip(rehearsed, outcome)
                self.columns.append([_Same(own, len(group)) if many is None else many for own, many in pairs])
                return left
            if outcome is None:
                self.give_up()
            else:
                # Starting again, the others leave no step that an outer `grad` could find a NaN in.
                left.append(_as_array(group)[~outcome])
                group = _as_array(group)[outcome]
        return left + [_as_array(group)]

    def add_alike(self, waiting):
        """Runs the first of `waiting`, and all that go its way. Gives the others, in order."""
        first = int(waiting[0])
        example, affords_scalar_loop = [stack[first] for stack in self.stacks], self.credit > self.scalar_loop_cost
        rehearsed, script, most, is_scalar_loop = _batch.rehearse(self.call, example, affords_scalar_loop)
        self.credit -= self.scalar_loop_cost if is_scalar_loop else _REHEARSAL_COST
        if most < _FEWEST_TOGETHER:
            self.give_up()
        left = []
        if self.credit > 0:
            for start in range(0, len(waiting), most):
                left += self.add_replay(script, rehearsed, waiting[start : start + most])
            waiting = np.sort(np.concatenate(left)) if left else waiting[:0]
        if len(waiting) and waiting[0] == first:
            self.add_rows(waiting[:1], [rehearsed])
            return waiting[1:]
        return waiting


class _Same:
    """A result that `count` examples share."""

    def __init__(self, value, count):
        self.value, self.count = value, count


def _as_stack(part):
    if isinstance(part, _Same):
        return np.broadcast_to(part.value, (part.count, *np.shape(part.value))).copy()
    return np.stack(part) if isinstance(part, list) and isinstance(part[0], np.ndarray) else np.asarray(part)


class Column:
    """One result of all the examples."""

    def __init__(self, parts, order):
        self.parts, self.order = parts, order

    def stacked(self):
        """A new array, with the examples along its first axis."""
        shapes = {
            shape
            for part in self.parts
            for shape in (map(np.shape, part) if isinstance(part, list) else [np.shape(self._first_of(part))])
        }
        if len(shapes) > 1:
            raise ValueError(f"vmap cannot stack results of different shapes: {min(shapes)} and {max(shapes)}")
        stacks = [_as_stack(part) for part in self.parts]
        joined = stacks[0] if len(stacks) == 1 else np.concatenate(stacks)
        return joined if self.order is None else joined[self.order]

    @staticmethod
    def _first_of(part):
        return part.value if isinstance(part, _Same) else part[0]

    def shared(self):
        """The result, which must be the same in all."""
        first = self._first_of(self.parts[0])
        for part in self.parts:
            for other in [part.value] if isinstance(part, _Same) else part:
                if other is not first and not _are_equal(first, other):
                    raise ValueError("out_axes is None for a result that differs between the examples")
        return first


def _are_equal(a, b):
    if isinstance(a, (np.ndarray, np.generic, float, complex)):
        return np.shape(a) == np.shape(b) and bool(np.all((a == b) | ((a != a) & (b != b))))
    return a == b


def map_examples(call, stacks, count, scalar_loop_cost=_SCALAR_LOOP_COST):
    """A `Column` for each item of the list that `call` gives for a list of one entry of each of `stacks`."""
    if count == 0:
        # Only a call can tell the shapes of the results.
        rehearsed = call([np.zeros(stack.shape[1:], stack.dtype)[()] for stack in stacks])
        return [Column([_Same(result, 0)], None) for result in rehearsed]
    results, waiting = _Results(call, stacks, count, scalar_loop_cost), range(count)
    while len(waiting) >= _FEWEST_TOGETHER and results.credit > 0:
        waiting = results.add_alike(waiting)
    if len(waiting):
        results.add_one_by_one(waiting)
    order = None
    if len(results.groups) > 1:
        numbers = np.concatenate([_as_array(group) for group in results.groups])
        order = None if (numbers[1:] > numbers[:-1]).all() else numbers.argsort()
    return [Column(parts, order) for parts in zip(*results.columns)]
