# Operations: access logs are found, parsed, cut into sessions and summarised by the hour.
import glob
import gzip
import json
import os
import re
import string
from datetime import datetime, timedelta, timezone

import numpy as np

LINE = string.Template('$ip - - [$when] "$method $path HTTP/1.1" $status $size $took\n')
PARSE = re.compile(
    r"""(?P<ip>\d+(?:\.\d+){3}) \s-\s-\s \[(?P<when>[^]]+)\] \s
        "(?P<method>[A-Z]+) \s (?P<path>[^?\s]+) \S* \s [^"]*" \s (?P<status>\d{3}) \s (?P<size>\d+|-) \s (?P<took>[\d.]+)""",
    re.VERBOSE,
)

os.makedirs("logs", exist_ok=True)
for number, seed in enumerate(np.random.SeedSequence(404).spawn(3)):
    rng = np.random.default_rng(seed)
    clock = datetime(2024, 3, 30, 22, tzinfo=timezone(timedelta(hours=number - 1)))
    with (gzip.open if number else open)(f"logs/web{number}.log" + ".gz" * bool(number), "wt") as file:
        for _ in range(150):
            clock += timedelta(seconds=int(rng.exponential(45)))
            status = rng.choice([200, 304, 404, 500], p=[0.8, 0.1, 0.07, 0.03])
            file.write(LINE.substitute(
                ip=f"10.0.0.{rng.integers(1, 6)}", when=clock.strftime("%d/%b/%Y:%H:%M:%S %z"), method=rng.choice(["GET", "POST"]),
                path=rng.choice(["/", "/api/items/17?full=1", "/api/items/4", "/login"]), status=status,
                size="-" if status == 304 else rng.integers(200, 9000), took=f"{rng.lognormal(-3, 1):.4f}"))
        file.write("truncated li")

rows, skipped = [], 0
for path in sorted(glob.glob("logs/*.log*")):
    with gzip.open(path, "rt") if path.endswith(".gz") else open(path) as file:
        for line in file:
            if found := PARSE.match(line):
                rows.append(found.groups())
            else:
                skipped += 1

ip, stamp, method, path, status, size, took = np.array(rows).T
moments = [datetime.strptime(text, "%d/%b/%Y:%H:%M:%S %z").astimezone(timezone.utc).replace(tzinfo=None) for text in stamp]
when, status, took = np.array(moments, dtype="datetime64[s]"), status.astype(int), took.astype(float)
size = np.where(size == "-", "0", size).astype(np.int64)
route = np.array([re.sub(r"/\d+$", "/:id", each) for each in path])
print(len(rows), "requests,", skipped, "skipped,", when.min(), "to", when.max(), "or", np.ptp(when).astype("timedelta64[m]"))

for hour in np.unique(when.astype("datetime64[h]")):
    within = (when >= hour) & (when < hour + 1)
    print(f"{np.datetime_as_string(hour, unit='m')} {within.sum():4d} {(status[within] >= 500).mean():6.1%} {size[within].sum():>9,}")

order = np.lexsort((when, ip))
starts = np.r_[True, (ip[order][1:] != ip[order][:-1]) | (np.diff(when[order]) > np.timedelta64(10, "m"))]
lengths = np.maximum.reduceat(when[order], np.flatnonzero(starts)) - when[order][starts]
print(starts.sum(), "sessions, median", np.median(lengths), "longest by", ip[order][starts][lengths.argmax()])
slow = {str(name): round(float(np.percentile(took[(route == name) & (method == "GET")], 95)), 3) for name in np.unique(route)}
print(json.dumps(slow))
