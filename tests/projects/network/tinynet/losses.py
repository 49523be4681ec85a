import numpy as np


def cross_entropy(logits, labels):
    """The mean loss, and its gradient."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    wanted = np.eye(logits.shape[1])[labels]
    return -(wanted * log_p).sum(axis=1).mean(), (np.exp(log_p) - wanted) / len(labels)
