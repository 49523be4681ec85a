"""The functions in this folder that are methods of `Axes`, and so also functions of `pyplot`."""

METHODS = """annotate arrow axhline axhspan axvline axvspan bar bar_label barh boxplot clabel contour contourf errorbar
fill fill_between fill_betweenx hist hist2d hlines imshow loglog matshow pcolor pcolormesh pie plot quiver scatter
semilogx semilogy stackplot stem step text vlines""".split()
