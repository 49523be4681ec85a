"""Fills fuzz/corpus with the reference's examples, the golden scripts and a few saved arrays."""
import os
from pathlib import Path

for target in ['parse', 'script', 'npy']:
    os.makedirs(f'fuzz/corpus/{target}', exist_ok=True)

examples = [line[4:] for line in Path('docs/reference.md').read_text().splitlines() if line.startswith('>>> ')]
pieces = [piece for path in Path('tests/golden').rglob('*.arr') for piece in path.read_text().split('\n\n')]
loops = [f'for i in range(4):\n    {example}' for example in examples]
pieces += Path('tests/jit/covered.arr').read_text().split('\n\n')
for number, text in enumerate(examples + loops + [piece for piece in pieces if len(piece) < 600]):
    for target in ['parse', 'script']:
        Path(f'fuzz/corpus/{target}/{number}').write_text(text)

for number, sample in enumerate([array(1.5), arange(6).reshape(2, 3).T, zeros((0, 2), complex64), array([True])]):
    save(f'fuzz/corpus/npy/{number}', sample)
    savez(f'fuzz/corpus/npy/{number}', sample)
    savez_compressed(f'fuzz/corpus/npy/small{number}', a=sample, b=sample)
