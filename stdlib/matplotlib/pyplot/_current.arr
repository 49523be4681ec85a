"""The methods of the current axes and the current figure, as functions."""
import functools
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.pyplot import gca, gcf


def _on(current, method, name=None):
    @functools.wraps(method)
    def function(*args, **keywords):
        return method(current(), *args, **keywords)

    function.__name__ = name or method.__name__
    return function


annotate = _on(gca, Axes.annotate)
arrow = _on(gca, Axes.arrow)
autoscale = _on(gca, Axes.autoscale)
axhline = _on(gca, Axes.axhline)
axhspan = _on(gca, Axes.axhspan)
axis = _on(gca, Axes.axis)
axvline = _on(gca, Axes.axvline)
axvspan = _on(gca, Axes.axvspan)
bar = _on(gca, Axes.bar)
bar_label = _on(gca, Axes.bar_label)
barh = _on(gca, Axes.barh)
boxplot = _on(gca, Axes.boxplot)
cla = _on(gca, Axes.cla)
clabel = _on(gca, Axes.clabel)
contour = _on(gca, Axes.contour)
contourf = _on(gca, Axes.contourf)
errorbar = _on(gca, Axes.errorbar)
fill = _on(gca, Axes.fill)
fill_between = _on(gca, Axes.fill_between)
fill_betweenx = _on(gca, Axes.fill_betweenx)
grid = _on(gca, Axes.grid)
hist = _on(gca, Axes.hist)
hist2d = _on(gca, Axes.hist2d)
hlines = _on(gca, Axes.hlines)
imshow = _on(gca, Axes.imshow)
legend = _on(gca, Axes.legend)
locator_params = _on(gca, Axes.locator_params)
loglog = _on(gca, Axes.loglog)
margins = _on(gca, Axes.margins)
minorticks_off = _on(gca, Axes.minorticks_off)
minorticks_on = _on(gca, Axes.minorticks_on)
pcolor = _on(gca, Axes.pcolor)
pcolormesh = _on(gca, Axes.pcolormesh)
pie = _on(gca, Axes.pie)
plot = _on(gca, Axes.plot)
quiver = _on(gca, Axes.quiver)
scatter = _on(gca, Axes.scatter)
semilogx = _on(gca, Axes.semilogx)
semilogy = _on(gca, Axes.semilogy)
stackplot = _on(gca, Axes.stackplot)
stem = _on(gca, Axes.stem)
step = _on(gca, Axes.step)
text = _on(gca, Axes.text)
tick_params = _on(gca, Axes.tick_params)
ticklabel_format = _on(gca, Axes.ticklabel_format)
twinx = _on(gca, Axes.twinx)
twiny = _on(gca, Axes.twiny)
vlines = _on(gca, Axes.vlines)
title = _on(gca, Axes.set_title, "title")
xlabel = _on(gca, Axes.set_xlabel, "xlabel")
ylabel = _on(gca, Axes.set_ylabel, "ylabel")
xscale = _on(gca, Axes.set_xscale, "xscale")
yscale = _on(gca, Axes.set_yscale, "yscale")
savefig = _on(gcf, Figure.savefig)
subplots_adjust = _on(gcf, Figure.subplots_adjust)
suptitle = _on(gcf, Figure.suptitle)
tight_layout = _on(gcf, Figure.tight_layout)
clf = _on(gcf, Figure.clear, "clf")
figlegend = _on(gcf, Figure.legend, "figlegend")
figtext = _on(gcf, Figure.text, "figtext")


def xlim(*ends, **named):
    """Sets the limits of x, from one pair, two ends, `left=` or `right=`. It gives the limits."""
    return gca().set_xlim(*ends, **named) if ends or named else gca().get_xlim()


def ylim(*ends, **named):
    """Sets the limits of y, from one pair, two ends, `bottom=` or `top=`. It gives the limits."""
    return gca().set_ylim(*ends, **named) if ends or named else gca().get_ylim()


def _ticks(axis, ticks, labels, minor, text):
    if ticks is not None:
        axis.set_ticks(ticks, labels, minor=minor)
    elif labels is not None:
        raise TypeError("labels need the ticks that they belong to")
    axis._tick_text.set(**text)
    return axis.get_ticklocs(minor=minor), axis.get_ticklabels(minor)


def xticks(ticks=None, labels=None, *, minor=False, **text):
    """Sets the ticks along x, their labels or the labels' style. It gives the ticks and the labels."""
    return _ticks(gca().xaxis, ticks, labels, minor, text)


def yticks(ticks=None, labels=None, *, minor=False, **text):
    """Sets the ticks along y, their labels or the labels' style. It gives the ticks and the labels."""
    return _ticks(gca().yaxis, ticks, labels, minor, text)
