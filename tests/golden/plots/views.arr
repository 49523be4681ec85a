import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LogNorm, Normalize, to_hex


def show(name, *values):
    print(name, *(np.round(np.array(value, dtype=float), 6).tolist() for value in values))


def view(name):
    show(name, plt.xlim(), plt.ylim())
    plt.clf()


lines = plt.plot(np.arange(6).reshape(3, 2), "o--") + plt.plot([0, 7], [np.nan, -2], "k")
print([(to_hex(line.get_color()), line.get_linestyle()) for line in lines])
show("ticks", plt.xticks()[0], plt.yticks()[0])
view("lines")
plt.bar(["a", "b"], [3, 5], yerr=1)
view("bars")
plt.loglog([1, 100], [0.5, 2e4])
view("logarithmic")
plt.plot([3, 3])
plt.axhline(3)
plt.xlim(right=4)
view("flat")
plt.imshow(np.ones((2, 5)))
view("image")
plt.pcolormesh([0, 1, 3], [5, 6], np.ones((2, 3)))
view("centres")
plt.fill_between([0, 1, 2], [1, 3, 2])
plt.gca().invert_yaxis()
view("inverted")
data = [[1, 2, 2, 5, np.nan], [0, 4, 4]]
for options in {}, {"density": True}, {"cumulative": True, "stacked": True}, {"cumulative": -1, "density": True}:
    show("histogram", *plt.hist(data, bins=4, **options)[:2])
plt.clf()
heights = np.add.outer(np.arange(5.0), np.arange(4.0) ** 2) - 2.2
show("levels", plt.contourf(heights).levels, plt.contour(heights, 3).levels)
show("limits", plt.scatter([1, 2], [1, 2], c=[4, 9], vmin=0).get_clim())
show("norms", Normalize(2, 6)([1, 3]), LogNorm(1, 100)(10))
print([to_hex(color) for color in (plt.cm.viridis(0.0), plt.cm.RdBu_r(1.0), plt.get_cmap("tab10")(3), "0.5", "C1", "teal")])
figure, axes = plt.subplots(2, 3, sharex="col")
axes[1, 2].set_xlim(4, 9)
print(axes.shape, axes[:, 1].shape, len(figure.axes), axes.flat[4] is axes[1][1], plt.gca() is axes.ravel()[-1])
show("shared", axes[0, 2].get_xlim(), axes[0, 1].get_xlim())
plt.close("all")
plt.gca().add_patch(plt.Rectangle((0.2, 0.2), 0.1, 0.1))
view("a shape alone")
plt.gca().add_patch(plt.Circle((5, 5), 2))
plt.autoscale()
view("a shape with autoscale")
plt.plot([0, 4])
plt.gca().add_artist(plt.Circle((5, 5), 100))
view("an artist")
print(*plt.hist([1, 2, 2], bins="auto")[:2], plt.hist([1, 2], bins=range(4))[1])
bars = plt.bar([0, 1], [3, -2], yerr=[[0.5, 0.25], [1, 2]])
print([(label.get_text(), np.array(label.xy).tolist()) for label in plt.bar_label(bars)])
handles, _ = plt.scatter([1, 2, 3], [1, 2, 3], c=[7, 2, 7]).legend_elements()
print([to_hex(handle.get_color()) for handle in handles])
with plt.rc_context({"axes.prop_cycle": plt.cycler(color=["r", "g"])}):
    plt.clf()
    print([to_hex(line.get_color()) for line in plt.plot(np.eye(3), label="a")], to_hex("C1"))
    print([to_hex(text.get_color()) for text in plt.legend(labelcolor="linecolor").get_texts()])
plt.locator_params(axis="x", nbins=2)
show("few ticks", plt.xticks()[0])
plt.clf()
plt.xticks(range(20))
view("ticks alone")
