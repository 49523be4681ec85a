# Bioinformatics: reads are parsed from FASTA, aligned as a matrix of letters, and scored for a motif.
import csv
import re
import statistics
import sys
from collections import Counter
from enum import Enum

import numpy as np

FASTA = """>seq1 organism=Homo_sapiens len=24
ACGTTGACATATAATGCGCGTTAG
>seq2 organism=Mus_musculus len=24
ACGATGACATATTATGCGCGTAAG
>seq3 organism=Homo_sapiens len=24
TCGTTGACNTATAATGGGCGTTAG
>seq4 organism=Danio_rerio len=24
ACCTTGTCATAAAATGCGAGTTGA
"""
HEADER = re.compile(r">(?P<id>\w+)\s+organism=(?P<genus>[A-Z][a-z]+)_(?P<species>\w+)")
COMPLEMENT = str.maketrans("ACGTN", "TGCAN")


class Change(str, Enum):
    TRANSITION = "ts"
    TRANSVERSION = "tv"
    UNKNOWN = "?"


def classify(old, new):
    match sorted((old, new)):
        case ["A", "G"] | ["C", "T"]:
            return Change.TRANSITION
        case pair if "N" in pair:
            return Change.UNKNOWN
        case _:
            return Change.TRANSVERSION


headers = [match.groupdict() for match in HEADER.finditer(FASTA)]
reads = re.findall(r"^[ACGTN]+$", FASTA, flags=re.M)
ids, genus = (np.array([header[key] for header in headers]) for key in ("id", "genus"))
alignment = np.array([list(read) for read in reads])
bases = np.array(list("ACGT"))

counts = (alignment[:, :, None] == bases).sum(axis=0)
consensus = bases[counts.argmax(axis=1)]
print("".join(consensus), "".join(consensus[::-1]).translate(COMPLEMENT), alignment.shape, alignment.dtype)
print("".join(np.where((alignment == consensus).all(axis=0), "*", " ")).rstrip())

changes = Counter(classify(consensus[column], alignment[row, column]) for row, column in np.argwhere(alignment != consensus))
print({change.value: count for change, count in sorted(changes.items())}, changes["ts"])

gc = np.isin(alignment, ["G", "C"]).mean(axis=1)
print(f"GC {statistics.mean(gc.tolist()):.3f} ± {statistics.stdev(gc.tolist()):.3f}", np.unique(genus, return_counts=True))
codes = np.frombuffer("".join(reads).encode(), dtype=np.uint8).reshape(len(reads), -1)
print((codes[:, None] != codes).sum(axis=2))

writer = csv.DictWriter(sys.stdout, ["id", "label", "box", "codons"], delimiter="\t", lineterminator="\n")
writer.writeheader()
labels = np.char.add(np.char.upper(genus.astype("U3")), np.char.zfill(np.arange(1, 5).astype(str), 3))
for name, label, read in zip(ids, labels, reads):
    box = re.search(r"TA[AT]{3}T(?=G)", read)
    frame = re.search(r"ATG(?:...)*?(?:TAA|TAG|TGA)", read)
    writer.writerow({"id": name, "label": label, "box": box and box.span(), "codons": frame and re.sub(r"(...)\B", r"\1-", frame[0])})
