//! The rules of the decompositions and solvers. Each acts on the last two axes of a stack.

use smallvec::SmallVec;

use super::matmul::{batch_of, common_batch};
use crate::array::{DType, Dims, Layout, show_shape};
use crate::budget::{Result, bail, ensure};

pub const MOST_FACTORS: usize = 3;

/// A primitive that takes one stack of matrices. Each variant lists its outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decomposition {
    /// L and U packed in one matrix, the row that each step swapped in, and the order of the rows.
    Lu,
    Determinant,
    /// The determinant's sign, and the logarithm of its magnitude.
    LogDeterminant,
    Inverse,
    /// The factor in the triangle that is read.
    Cholesky(Triangle),
    Qr(QrMode),
    /// The order in which a pivoted QR takes the columns.
    ColumnOrder,
    /// The singular values, and then U and Vh if they are wanted.
    Svd(Option<Basis>),
    /// The eigenvalues of a Hermitian matrix, and then the eigenvectors if they are wanted.
    Eigh {
        triangle: Triangle,
        vectors: bool,
    },
    /// A similar matrix that is triangular, but for a real one's blocks of size two, and then its orthonormal basis.
    Schur,
    /// The eigenvalues, and then the left and the right eigenvectors that are wanted. All are complex.
    Eig {
        left: bool,
        right: bool,
    },
    /// Like `Eig` for `a @ v = w * b @ v`, with the two squares side by side in one matrix. The eigenvalues are a row of
    /// numerators over a row of denominators.
    Pencil {
        left: bool,
        right: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Triangle {
    Lower,
    Upper,
}

/// How many orthonormal vectors a factor has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// As many as the shorter side of the matrix.
    Thin,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QrMode {
    /// R, and then Q.
    Both(Basis),
    OnlyR,
    /// The transpose of R packed with the reflectors, and the reflectors' scales.
    Raw,
}

/// Which part of the matrix of a linear system counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    General,
    Triangular {
        triangle: Triangle,
        unit_diagonal: bool,
    },
    /// The rows are the diagonals, from the highest down. So many of them lie below the main one.
    Banded {
        below: usize,
    },
}

/// What a matrix that has no answer does to its batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    Raise,
    FillWithNan,
}

/// The outputs of a decomposition or a solver. Each starts with the axes of `batch`.
pub struct Factors {
    pub batch: Dims,
    pub rows: usize,
    pub columns: usize,
    /// The dtype of the arithmetic. Single precision is computed in double and then rounded.
    pub working: DType,
    pub outputs: SmallVec<[Layout; MOST_FACTORS]>,
}

impl Triangle {
    pub fn upper_if(upper: bool) -> Self {
        if upper { Self::Upper } else { Self::Lower }
    }
}

impl Basis {
    /// The number of vectors in a space of dimension `side`.
    pub fn count(self, side: usize, shorter_side: usize) -> usize {
        if self == Self::Full { side } else { shorter_side }
    }
}

impl Factors {
    fn new(batch: Dims, [rows, columns]: [usize; 2], dtype: DType) -> Self {
        Self { batch, rows, columns, working: dtype.promote(DType::F64), outputs: SmallVec::new() }
    }

    fn with(mut self, dtype: DType, core: &[usize]) -> Result<Self> {
        let shape: Dims = self.batch.iter().chain(core).copied().collect();
        self.outputs.push(Layout::contiguous(dtype, &shape)?);
        Ok(self)
    }

    /// Adds a square of eigenvectors for each side that is wanted.
    fn with_vectors(self, dtype: DType, sides: [bool; 2]) -> Result<Self> {
        let square = [self.rows; 2];
        sides.iter().filter(|&&is_wanted| is_wanted).try_fold(self, |factors, _| factors.with(dtype, &square))
    }
}

fn inexact_dtype(dtype: DType) -> Result<DType> {
    ensure!(dtype != DType::F16, Type, "linalg does not take float16; cast to float32 first");
    Ok(if dtype.is_inexact() { dtype } else { DType::F64 })
}

fn sides(a: &Layout, must_be_square: bool) -> Result<[usize; 2]> {
    match a.shape[..] {
        [.., rows, columns] if rows == columns || !must_be_square => Ok([rows, columns]),
        [_, _, ..] => bail!(LinAlg, "expected square matrices, not shape {}", show_shape(&a.shape)),
        _ => bail!(LinAlg, "expected a matrix or a stack of them, not shape {}", show_shape(&a.shape)),
    }
}

pub fn decomposition(kind: Decomposition, a: &Layout) -> Result<Factors> {
    use Decomposition::*;
    let [m, n] = sides(a, !matches!(kind, Lu | Qr(_) | ColumnOrder | Svd(_) | Pencil { .. }))?;
    let dtype = inexact_dtype(a.dtype)?;
    let k = m.min(n);
    let factors = Factors::new(batch_of(a).into(), [m, n], dtype);
    let complex = dtype.promote(DType::C64);
    match kind {
        Lu => factors.with(dtype, &[m, n])?.with(DType::I32, &[k])?.with(DType::I32, &[m]),
        Determinant => factors.with(dtype, &[]),
        LogDeterminant => factors.with(dtype, &[])?.with(dtype.real(), &[]),
        Inverse | Cholesky(_) => factors.with(dtype, &[n, n]),
        Qr(QrMode::Both(basis)) => factors.with(dtype, &[basis.count(m, k), n])?.with(dtype, &[m, basis.count(m, k)]),
        Qr(QrMode::OnlyR) => factors.with(dtype, &[k, n]),
        Qr(QrMode::Raw) => factors.with(dtype, &[n, m])?.with(dtype, &[k]),
        ColumnOrder => factors.with(DType::I32, &[n]),
        Svd(None) | Eigh { vectors: false, .. } => factors.with(dtype.real(), &[k]),
        Svd(Some(basis)) => {
            factors.with(dtype.real(), &[k])?.with(dtype, &[m, basis.count(m, k)])?.with(dtype, &[basis.count(n, k), n])
        }
        Eigh { vectors: true, .. } => factors.with(dtype.real(), &[n])?.with(dtype, &[n, n]),
        Schur => factors.with(dtype, &[n, n])?.with(dtype, &[n, n]),
        Eig { left, right } => factors.with(complex, &[n])?.with_vectors(complex, [left, right]),
        Pencil { left, right } => {
            ensure!(n == 2 * m, LinAlg, "expected two squares side by side, not shape {}", show_shape(&a.shape));
            factors.with(complex, &[2, m])?.with_vectors(complex, [left, right])
        }
    }
}

/// `b` is one vector if it has one axis, and else a stack of matrices.
pub fn solution(system: System, a: &Layout, b: &Layout) -> Result<Factors> {
    let [rows, n] = sides(a, !matches!(system, System::Banded { .. }))?;
    if let System::Banded { below } = system {
        ensure!(below < rows, Value, "the bands must include the main diagonal");
    }
    let dtype = inexact_dtype(a.dtype)?.promote(inexact_dtype(b.dtype)?);
    let core = &b.shape[batch_of(b).len()..];
    ensure!(
        core.first() == Some(&n),
        Value,
        "a right side of shape {} does not fit matrices of shape {}",
        show_shape(&b.shape),
        show_shape(&a.shape)
    );
    Factors::new(common_batch(a, b)?, [rows, n], dtype).with(dtype, core)
}
