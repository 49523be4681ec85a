"""Einstein summation, as a chain of matrix products.

A term is a function that makes an array from the operands, and a string with one label for each of its axes.
Terms depend on the subscripts and the shapes alone, so a repeated call only runs the last one.
"""
import numpy as np

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
# The axes under "..." get labels from here up, counting from the last axis, so that they broadcast.
_FIRST_UNNAMED = 0x100
_MOST_PLANS = 256
_LONGEST_SHORT_DOT = 16
_plans = {}


def _from_sublists(arguments):
    """Turns `a, [0, 1], b, [1, 2], [0, 2]` into subscripts and operands."""

    def spell(sublist):
        if any(label is not ... and not 0 <= label < len(_LETTERS) for label in sublist):
            raise ValueError(f"a subscript must be from 0 to {len(_LETTERS) - 1}")
        return "".join("..." if label is ... else _LETTERS[label] for label in sublist)

    paired = len(arguments) // 2 * 2
    output = "->" + spell(arguments[-1]) if paired < len(arguments) else ""
    return ",".join(spell(sublist) for sublist in arguments[1:paired:2]) + output, arguments[:paired:2]


def _letters(term):
    letters = term.replace("...", "", 1)
    for letter in letters:
        if letter not in _LETTERS:
            raise ValueError(f"einsum subscripts are letters and at most one '...' in each term, not {letter!r}")
    return letters


def _unnamed(count):
    return "".join(chr(_FIRST_UNNAMED + axis) for axis in reversed(range(count)))


def _parse(subscripts, ndims):
    """The labels of each operand and of the result."""
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    terms = inputs.split(",")
    if len(terms) != len(ndims):
        raise ValueError(f"the subscripts name {len(terms)} operands, but {len(ndims)} were given")
    labels, named, most_unnamed = [], "", 0
    for number, (term, ndim) in enumerate(zip(terms, ndims)):
        letters = _letters(term)
        unnamed = ndim - len(letters)
        if unnamed < 0 or unnamed > 0 and "..." not in term:
            raise ValueError(f"the subscripts {term!r} do not fit operand {number}, which has {ndim} axes")
        labels.append(term.replace("...", _unnamed(unnamed)))
        named, most_unnamed = named + letters, max(most_unnamed, unnamed)
    if not arrow:
        output = "..." + "".join(sorted(letter for letter in named if named.count(letter) == 1))
    for letter in _letters(output):
        if output.count(letter) > 1 or letter not in named:
            raise ValueError(f"the result's subscript {letter!r} must appear once there, and in some operand")
    if most_unnamed and "..." not in output:
        raise ValueError("the result needs a '...' for the axes that the operands have under theirs")
    return labels, output.replace("...", _unnamed(most_unnamed))


def _diagonal(make, first, last):
    def diagonal(arrays):
        array = make(arrays)
        view = array.diagonal(0, first, last)
        view.setflags(write=array.flags.writeable)
        return view

    return diagonal


def _operand(number, labels, shape, sizes):
    """The term in which no label repeats, and without the axes of size 1 that other terms stretch."""
    make, own = lambda arrays: arrays[number], dict(zip(labels, shape))
    for label, size in zip(labels, shape):
        if size != own[label]:
            raise ValueError(f"the axes labelled {label!r} in an operand of shape {shape} differ in size")
    for label in own:
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            make = _diagonal(make, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    kept = "".join([label for label in labels if own[label] == sizes[label]])
    return _reshaped(make, _shape(labels, own), _shape(kept, sizes)), kept


def _sizes(all_labels, shapes):
    sizes = {}
    for labels, shape in zip(all_labels, shapes):
        for label, size in zip(labels, shape):
            known = sizes.get(label, 1)
            if known == 1:
                sizes[label] = size
            elif size != 1 and size != known:
                shown = " ".join(map(str, shapes))
                raise ValueError(f"operands of shapes {shown} give one subscript the sizes {known} and {size}")
    return sizes


def _shape(labels, sizes):
    return tuple([sizes[label] for label in labels])


def _reshaped(make, old, new):
    return make if old == new else lambda arrays: make(arrays).reshape(new)


def _among(labels, wanted):
    return "".join([label for label in labels if label in wanted])


def _apart_from(labels, unwanted):
    return "".join([label for label in labels if label not in unwanted])


def _count(labels, sizes):
    count = 1
    for label in labels:
        count *= sizes[label]
    return count


def _arranged(make, labels, order):
    axes = tuple([labels.index(label) for label in order])
    return make if labels == order else lambda arrays: make(arrays).transpose(axes)


def _summed(make, labels, needed):
    """The term, summed over the labels that are not needed."""
    axes = tuple([axis for axis, label in enumerate(labels) if label not in needed])

    def summed(arrays):
        array = make(arrays)
        return np.asarray(np.add.reduce(array, axes, array.dtype))

    return (summed if axes else make), _among(labels, needed)


def _dots(a, b, ndim):
    """The sums of products over the last axes, in one fused pass."""
    axes = tuple(range(-ndim, 0))

    def dots(arrays):
        left = a(arrays)
        return np.add.reduce(left * b(arrays), axes, left.dtype)

    return dots


def _contracted(left, right, needed, sizes):
    """The product of two terms, summed over the labels that are not needed."""
    a, in_a = _summed(*left, needed + right[1])
    b, in_b = _summed(*right, needed + in_a)
    shared = _among(in_a, in_b)
    batch, inner = _among(shared, needed), _apart_from(shared, needed)
    rows, columns = _apart_from(in_a, shared), _apart_from(in_b, shared)
    if batch and inner and not rows + columns and _count(inner, sizes) <= _LONGEST_SHORT_DOT:
        return _dots(_arranged(a, in_a, batch + inner), _arranged(b, in_b, batch + inner), len(inner)), batch

    def stack(first, second):
        return _shape(batch, sizes) + (_count(first, sizes), _count(second, sizes))

    def matrices(make, labels, first, second):
        order = batch + first + second
        return _reshaped(_arranged(make, labels, order), _shape(order, sizes), stack(first, second))

    a, b, labels = matrices(a, in_a, rows, inner), matrices(b, in_b, inner, columns), batch + rows + columns
    product = (lambda arrays: a(arrays) @ b(arrays)) if inner else (lambda arrays: a(arrays) * b(arrays))
    return _reshaped(product, stack(rows, columns), _shape(labels, sizes)), labels


def _needed_after(pair, terms, output):
    return output + "".join([labels for number, (_, labels) in enumerate(terms) if number not in pair])


def _best_pair(terms, output, sizes):
    """The two terms whose product frees the most elements, and then takes the least work."""

    def cost(pair):
        in_a, in_b = terms[pair[0]][1], terms[pair[1]][1]
        both = in_a + _apart_from(in_b, in_a)
        left = _count(_among(both, _needed_after(pair, terms, output)), sizes)
        return left - _count(in_a, sizes) - _count(in_b, sizes), _count(both, sizes)

    pairs = [(first, second) for second in range(len(terms)) for first in range(second)]
    return min(pairs, key=cost) if len(pairs) > 1 else pairs[0]


def _plan(subscripts, *shapes):
    """The function that makes the result, and whether that is a view."""
    labels, output = _parse(subscripts, [len(shape) for shape in shapes])
    sizes = _sizes(labels, shapes)
    terms = [_operand(number, labels[number], shape, sizes) for number, shape in enumerate(shapes)]
    while len(terms) > 1:
        first, second = pair = _best_pair(terms, output, sizes)
        terms[first] = _contracted(terms[first], terms[second], _needed_after(pair, terms, output), sizes)
        del terms[second]
    return _arranged(*_summed(*terms[0], output), output), len(shapes) == 1 and len(sizes) == len(output)


def einsum(*operands, out=None, optimize=False, dtype=None, order="K", casting="safe"):
    """Multiplies the operands and sums over the subscripts that the result lacks, as in `"ij,jk->ik"`.

    The order of the products is always chosen to save work, whatever `optimize` is. One operand
    with nothing to sum gives a view.

    >>> einsum('ij,j->i', [[1, 2], [3, 4]], [10, 1])
    array([12, 34])
    """
    if len(operands) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    subscripts, arrays = (operands[0], operands[1:]) if isinstance(operands[0], str) else _from_sublists(operands)
    arrays = [np.asarray(array) for array in arrays]
    key = subscripts, *[array.shape for array in arrays]
    if (plan := _plans.get(key)) is None:
        if len(_plans) >= _MOST_PLANS:
            _plans.clear()
        plan = _plans[key] = _plan(*key)
    make, is_view = plan
    if dtype is None:
        dtype = np.result_type(*arrays) if out is None else np.result_type(out, *arrays)
    result = make([array if array.dtype == dtype else array.astype(dtype, casting=casting) for array in arrays])
    if out is not None:
        if out.shape != result.shape:
            raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
        np.copyto(out, result, casting=casting)
        return out
    if result.ndim == 0:
        return result[()]
    return result[...] if is_view else np.asarray(result, None, order)
