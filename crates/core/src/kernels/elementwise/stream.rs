//! Stores that go past the cache. Unlike ordinary ones, they do not first read the memory that they overwrite.
#![allow(unsafe_code)]

/// Until it is dropped, what it stored may not be visible to other threads.
pub(super) struct Stream;

impl Stream {
    /// Whether this processor has such stores.
    pub const EXISTS: bool = cfg!(target_arch = "x86_64");

    /// Copies `block` to `out`, which is as long.
    ///
    /// # Safety
    /// Nothing may read or write `out` again before this is dropped.
    #[inline]
    pub unsafe fn store(&self, block: &[u8], out: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        if let Ok(vectors) = bytemuck::try_cast_slice_mut::<u8, std::arch::x86_64::__m128i>(out) {
            for (vector, bytes) in vectors.iter_mut().zip(block.as_chunks::<16>().0) {
                // SAFETY: `vector` is an aligned, exclusive borrow, which the caller leaves alone until the fence.
                unsafe { std::arch::x86_64::_mm_stream_si128(vector, bytemuck::cast(*bytes)) };
            }
            return;
        }
        out.copy_from_slice(block);
    }
}

impl Drop for Stream {
    #[inline]
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
