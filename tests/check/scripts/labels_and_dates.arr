"""Mistakes with arrays of text and of dates, which are found at any size."""
import numpy as np

labels = np.full(10**7, "unknown")
days = np.zeros(10**7, "datetime64[D]")
level = np.zeros(10**7)


def fine():
    later = days + np.timedelta64(1, "h")
    hours = (later - days) / np.timedelta64(1, "h")
    tagged = np.where(labels == "wet", labels + "!", level.astype(str))
    return hours @ level, np.sort(tagged)[0], np.strings.upper(labels), later.max().astype("M8[M]"), labels < "m"


fine()
if level[0] > 1:
    labels[:5] == labels[:4]  # ValueError
if level[1] > 1:
    days + days  # TypeError
if level[2] > 1:
    labels.mean()  # TypeError
if level[3] > 1:
    days + np.timedelta64(1, "M")  # TypeError
if level[4] > 1:
    (labels + "!") + level  # TypeError
if level[5] > 1:
    (days - days).astype(float) @ level[1:]  # ValueError

print(np.datetime64("today") - days[0], "".join(np.random.choice(list("ACGT"), 20)), labels[0][:2])
counts = np.zeros(4, "u1")
open("counts.bin", "rb").readinto(counts)
print(1 // int(counts[1]))
np.seterr(all="raise")
if level[6] > 1:
    np.seterr(all="ignore")
print(np.ones(2) / 0)
