//! One element and its dtype.

use bytemuck::Pod;

use super::{DType, Element, Wide, with_element};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    dtype: DType,
    words: [u64; 2],
}

/// The bytes of an element of any dtype, and zeros after them. Unlike a [`Scalar`], it travels in registers.
#[derive(Clone, Copy, Default)]
pub struct Raw(u128);

impl Raw {
    #[inline(always)]
    pub fn of<T: Pod>(element: T) -> Self {
        let mut bytes = [0; 16];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&element));
        Self(u128::from_ne_bytes(bytes))
    }

    #[inline(always)]
    pub fn get<T: Pod>(self) -> T {
        bytemuck::pod_read_unaligned(&self.0.to_ne_bytes()[..size_of::<T>()])
    }

    #[inline(never)]
    fn cast(self, from: DType, to: DType) -> Self {
        Scalar::from_wide(to, Scalar::from_raw(from, self).to_wide()).raw()
    }

    /// Reverses the bytes of each part of an element.
    #[cold]
    fn swapped(self, dtype: DType) -> Self {
        let mut bytes = self.0.to_ne_bytes();
        bytes[..dtype.size()].chunks_exact_mut(dtype.real().size()).for_each(<[u8]>::reverse);
        Self(u128::from_ne_bytes(bytes))
    }

    /// Goes between the byte order of a dtype and the machine's.
    #[inline(always)]
    fn reordered(self, dtype: DType) -> Self {
        if dtype.is_swapped() { self.swapped(dtype) } else { self }
    }
}

impl Scalar {
    pub const DTYPE_OFFSET: usize = std::mem::offset_of!(Self, dtype);
    pub const ELEMENT_OFFSET: usize = std::mem::offset_of!(Self, words);

    #[inline]
    pub fn zero(dtype: DType) -> Self {
        Self { dtype, words: [0; 2] }
    }

    #[inline(always)]
    pub fn new<T: Element>(element: T) -> Self {
        Self::from_raw(T::DTYPE, Raw::of(element))
    }

    #[inline(always)]
    pub fn from_raw(dtype: DType, raw: Raw) -> Self {
        Self { dtype, words: raw.get() }
    }

    #[inline(always)]
    pub fn raw(self) -> Raw {
        Raw::of(self.words)
    }

    /// `bytes` holds exactly one element.
    #[inline]
    pub fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        Self::from_raw(dtype, with_element!(dtype, T => Raw::of(bytemuck::pod_read_unaligned::<T>(bytes))))
    }

    #[inline]
    pub fn from_wide(dtype: DType, wide: Wide) -> Self {
        Self::from_raw(dtype, with_element!(dtype, T => Raw::of(T::narrow(wide))).reordered(dtype))
    }

    /// A date or a span.
    #[inline]
    pub fn of_time(dtype: DType, count: i64) -> Self {
        Self::from_raw(dtype, Raw::of(count))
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
        self.assume()
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::bytes_of_mut(&mut self.words)[..self.dtype.size()]
    }

    /// For a date or a span this is its count, and for text its id.
    #[inline]
    pub fn to_wide(self) -> Wide {
        let raw = self.raw().reordered(self.dtype);
        with_element!(self.dtype, T => raw.get::<T>().to_wide())
    }

    /// The value, which the caller knows to be a `T`.
    #[inline(always)]
    pub fn assume<T: Pod>(self) -> T {
        self.raw().get()
    }

    /// The value, cast to `T`.
    #[inline]
    pub fn get<T: Element>(self) -> T {
        if self.dtype == T::DTYPE { self.assume() } else { T::narrow(self.to_wide()) }
    }

    /// It means something only where [`DType::casts_plainly_to`] holds.
    #[inline(always)]
    pub fn cast(self, dtype: DType) -> Self {
        Self::from_raw(dtype, if self.dtype == dtype { self.raw() } else { self.raw().cast(self.dtype, dtype) })
    }

    /// Sixteen bytes in which the element repeats.
    #[inline(always)]
    pub fn repeated(self) -> [u64; 2] {
        match self.dtype.size() {
            1 => bytemuck::cast([self.assume::<u8>(); 16]),
            2 => bytemuck::cast([self.assume::<u16>(); 8]),
            4 => bytemuck::cast([self.assume::<u32>(); 4]),
            8 => [self.words[0]; 2],
            _ => self.words,
        }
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
