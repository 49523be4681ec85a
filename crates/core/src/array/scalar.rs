//! One element and its dtype.

use super::{DType, Element, Wide, with_element};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    dtype: DType,
    words: [u64; 2],
}

impl Scalar {
    #[inline]
    pub fn zero(dtype: DType) -> Self {
        Self { dtype, words: [0; 2] }
    }

    #[inline]
    pub fn new<T: Element>(element: T) -> Self {
        let mut scalar = Self::zero(T::DTYPE);
        bytemuck::cast_slice_mut(&mut scalar.words)[0] = element;
        scalar
    }

    /// `bytes` holds exactly one element.
    #[inline]
    pub fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        with_element!(dtype, T => Self::new(bytemuck::pod_read_unaligned::<T>(bytes)))
    }

    #[inline]
    pub fn from_wide(dtype: DType, wide: Wide) -> Self {
        with_element!(dtype, T => Self::new(T::narrow(wide)))
    }

    #[inline]
    pub fn dtype(self) -> DType {
        self.dtype
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::bytes_of(&self.words)[..self.dtype.size()]
    }

    /// The first four bytes, with zeros after a shorter element.
    #[inline]
    pub fn first_word(&self) -> u32 {
        bytemuck::cast_slice(&self.words)[0]
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::bytes_of_mut(&mut self.words)[..self.dtype.size()]
    }

    #[inline]
    pub fn widen(self) -> Wide {
        with_element!(self.dtype, T => self.assume::<T>().widen())
    }

    /// The value, which the caller knows to be a `T`.
    #[inline(always)]
    pub fn assume<T: Element>(self) -> T {
        bytemuck::cast_slice(&self.words)[0]
    }

    /// The value, cast to `T`.
    #[inline]
    pub fn get<T: Element>(self) -> T {
        if self.dtype == T::DTYPE { self.assume() } else { T::narrow(self.widen()) }
    }

    #[inline]
    pub fn cast(self, dtype: DType) -> Self {
        if self.dtype == dtype { self } else { Self::from_wide(dtype, self.widen()) }
    }

    /// Repeats the element all through `block`, which is aligned for it.
    #[inline(always)]
    pub fn fill(self, block: &mut [u8]) {
        use bytemuck::{cast_slice, cast_slice_mut};
        match self.dtype.size() {
            1 => block.fill(self.bytes()[0]),
            2 => cast_slice_mut::<_, u16>(block).fill(cast_slice(&self.words)[0]),
            4 => cast_slice_mut(block).fill(self.first_word()),
            8 => cast_slice_mut(block).fill(self.words[0]),
            _ => cast_slice_mut(block).fill(self.words),
        }
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self.get::<super::Bool>().get()
    }
}
