import matplotlib.pyplot as plt
import numpy as np


def draw(tracks, names, path):
    """Saves a panel for each method, and gives the limits that the panels share."""
    colors = plt.rcParams["axes.prop_cycle"].by_key()["color"]
    fig, axes = plt.subplots(1, len(tracks), figsize=(6, 3), sharex=True, sharey=True, squeeze=False)
    for ax, (method, track) in zip(axes.flat, tracks.items()):
        for name, color, points in zip(names, colors, track.swapaxes(0, 1)):
            ax.plot(*points.T, color=color, label=name)
        ax.add_artist(plt.Circle((0, 0), 5, color="gold", alpha=0.1))
        ax.set(title=method.name.title(), xlabel="$x$")
    axes[0, 0].legend(fontsize="small")
    fig.tight_layout()
    fig.savefig(path, dpi=40)
    plt.close(fig)
    return np.round(axes[0, 0].axis(), 3)
