"""K-mer counts, a motif scan, an alignment and an association test on random DNA."""
import itertools

import numpy as np

BASES = "ACGT"
rng = np.random.default_rng(7)


def encode(text):
    return np.fromiter(map(BASES.index, text), dtype=np.uint8, count=len(text))


def decode(codes):
    return "".join(BASES[c] for c in codes)


def align(a, b, match=2, mismatch=-1, gap=-2):
    score = np.zeros((len(a) + 1, len(b) + 1), dtype=np.int16)
    for (i, j), same in np.ndenumerate(np.equal.outer(a, b)):
        diagonal = score[i, j] + (match if same else mismatch)
        score[i + 1, j + 1] = max(0, diagonal, score[i, j + 1] + gap, score[i + 1, j] + gap)
    return score.max(), divmod(score.argmax(), score.shape[1])


genome = rng.choice(4, size=80_000, p=[0.3, 0.2, 0.2, 0.3]).astype(np.uint8)
motif = encode("TATAAGGCTC")
sites = np.sort(rng.choice(79_000, 5, replace=False))
genome[sites[:, None] + np.arange(motif.size)] = motif
print(decode(genome[:40]), decode(3 - genome[39::-1]), sep="\n")
kmers = genome[:-2] << 4 | genome[1:-1] << 2 | genome[2:]
counts = np.bincount(kmers, minlength=64)
names = ["".join(p) for p in itertools.product(BASES, repeat=3)]
print(kmers.dtype, {names[i]: counts[i] for i in np.lexsort((np.arange(64), -counts))[:3]})
print("GC", np.add.reduceat(np.isin(genome, [1, 2]), np.arange(0, 80_000, 16_000)) / 16_000)

weights = np.log2((np.eye(4)[motif] * 0.88 + 0.03) / 0.25)
windows = np.lib.stride_tricks.sliding_window_view(genome, motif.size)
hits = np.nonzero(weights[np.arange(motif.size), windows].sum(axis=1) > 17)[0]
print(hits, np.setdiff1d(sites, hits))
print(align(genome[100:140], np.delete(genome[105:135], [7, 8, 20])))

frequency = rng.uniform(0.1, 0.5, 60)
genotypes = (rng.random((2, 300, 60)) < frequency).sum(0, dtype=np.int8).astype(np.float32)
trait = genotypes[:, [4, 31]] @ [0.8, -0.6] + rng.normal(0, 1, 300)
genotypes[rng.random(genotypes.shape) < 0.02] = np.nan
np.copyto(genotypes, np.nanmean(genotypes, axis=0, keepdims=True), where=np.isnan(genotypes))
r = np.apply_along_axis(lambda g: np.corrcoef(g, trait)[0, 1], 0, genotypes)
np.savez_compressed("study", r=r, genotypes=genotypes)
with np.load("study.npz") as study:
    best = np.sort(np.argpartition(-abs(study["r"]), 2)[:2])
    print(sorted(study.files), best, study["r"][best].round(3), study["genotypes"].dtype)
