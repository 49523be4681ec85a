"""The assignment problem, by shortest augmenting paths (Crouse, 2016)."""
import numpy as np
from scipy._support import constant


def _cheapest_path(costs, row, row_prices, column_prices, owners, previous):
    """Dijkstra's search from a row to a column with no owner, which it gives. It updates the prices."""
    waiting = np.arange(len(owners))[::-1].copy()
    distances = np.full(len(owners), np.inf)
    count, reached, start = len(waiting), 0.0, row
    while row >= 0:
        nearest, least = -1, np.inf
        offset = reached - row_prices[row]
        for place in range(count):
            column = waiting[place]
            distance = offset + costs[row, column] - column_prices[column]
            if distance < distances[column]:
                previous[column], distances[column] = row, distance
            else:
                distance = distances[column]
            if distance < least or distance == least and owners[column] < 0:
                nearest, least = place, distance
        if least == np.inf:
            raise ValueError("no assignment has a finite cost")
        count -= 1
        waiting[nearest], waiting[count] = waiting[count], waiting[nearest]
        row, reached = owners[waiting[count]], least
    passed = waiting[count + 1 :]
    row_prices[start] += reached
    row_prices[owners[passed]] += reached - distances[passed]
    column_prices[passed] -= reached - distances[passed]
    return waiting[count]


def linear_sum_assignment(cost_matrix, maximize=False):
    """The rows, in order, and a different column for each, whose costs have the least sum. `inf` forbids a pair.

    >>> from scipy.optimize import linear_sum_assignment; linear_sum_assignment([[4, 1], [2, 3]])
    (array([0, 1]), array([1, 0]))
    """
    costs = np.asarray(constant(cost_matrix), float) * (-1 if maximize else 1)
    if costs.ndim != 2:
        raise ValueError(f"expected a matrix, not shape {costs.shape}")
    if not (costs > -np.inf).all():
        raise ValueError("a cost is NaN, or infinitely good")
    is_tall = len(costs) > costs.shape[1]
    costs = np.ascontiguousarray(costs.T if is_tall else costs)
    rows, columns = costs.shape
    row_prices, column_prices = np.zeros(rows), np.zeros(columns)
    choices, owners, previous = np.full(rows, -1), np.full(columns, -1), np.full(columns, -1)
    for row in range(rows):
        column = _cheapest_path(costs, row, row_prices, column_prices, owners, previous)
        while column >= 0:
            owners[column] = owner = previous[column]
            choices[owner], column = column, choices[owner]
    return (np.sort(choices), np.argsort(choices)) if is_tall else (np.arange(rows), choices)
