# Seismology: a SEG-like file of big-endian traces is written, scanned, and searched for first arrivals.
import gzip
import io
import logging
import struct
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import numpy as np

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)-7s %(name)s: %(message)s")
log = logging.getLogger("picker")
HEADER = struct.Struct(">6s2xdfI")


@dataclass
class Trace:
    station: str
    start: datetime
    rate: float
    counts: np.ndarray

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.counts, dtype=dtype)

    def times(self):
        first = np.datetime64(self.start.replace(tzinfo=None), "ms")
        return first + (np.arange(len(self.counts)) * 1000 / self.rate).astype("timedelta64[ms]")


def write(path, traces):
    with gzip.open(path, "wb") as out:
        for t in traces:
            out.write(HEADER.pack(t.station.encode("ascii"), t.start.timestamp(), t.rate, len(t.counts)))
            out.write(t.counts.astype(">i4").tobytes())


def read(path):
    with gzip.open(path) as packed:
        stream = io.BytesIO(packed.read())
    while head := stream.read(HEADER.size):
        name, start, rate, count = HEADER.unpack(head)
        counts = np.frombuffer(stream.read(4 * count), dtype=">i4")
        yield Trace(name.rstrip(b"\0").decode(), datetime.fromtimestamp(start, timezone.utc), rate, counts)


def sta_lta(trace, short=10, long=200):
    energy = np.cumsum(np.square(np.asarray(trace, dtype=float)))
    with np.errstate(divide="raise", invalid="raise"):
        return (energy[long:] - energy[long - short : -short]) / short / ((energy[long:] - energy[:-long]) / long)


rng = np.random.default_rng(1906)
origin = datetime(2023, 12, 31, 23, 59, 52, tzinfo=timezone.utc)
traces = []
for station, delay in ("BKS", 7.2), ("MHC", 9.9), ("SAO", 12.4), ("DEAD", None):
    wave = rng.normal(0, 40, 1000) if delay else np.zeros(1000)
    if delay:
        tail = np.arange(1000 - int(delay * 50))
        wave[-len(tail) :] += 900 * np.exp(-tail / 90) * np.sin(tail / 2)
    traces.append(Trace(station, origin, 50.0, wave.round().astype(np.int32)))
write("event.seg.gz", traces)

stations, picks = [], []
for trace in read("event.seg.gz"):
    try:
        onset = 200 + np.argmax(sta_lta(trace) > 6)
    except FloatingPointError:
        log.warning("%s has no signal", trace.station)
        continue
    stations.append(trace.station)
    picks.append(trace.times()[onset])
    log.info("%s picked at %s, peak %d", trace.station, picks[-1], np.abs(trace).max())

stations, picks = np.array(stations), np.array(picks)
late = picks - picks.min()
print(repr(picks), late / np.timedelta64(1, "s"), stations[picks.astype("datetime64[Y]") == np.datetime64("2024")], sep="\n")
print(picks[0].item().replace(tzinfo=timezone.utc) - origin < timedelta(seconds=8), np.diff(picks).mean())
