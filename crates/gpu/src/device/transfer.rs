//! Uploads and downloads. They go in pieces, so that the memory which stages them stays small.

use std::ops::Range;
use std::rc::Rc;
use std::sync::mpsc;

use arrlang_core::array::{Initial, Remote};
use arrlang_core::budget::{Result, fault};

use super::{Device, Memory};

const PIECE_BYTES: usize = 8 << 20;
/// The GPU copies whole words.
const WORD: usize = 4;

impl Memory {
    /// Cuts `bytes` into pieces that each lie in one page, and gives that page and the piece's offset in it too.
    fn pieces(&self, bytes: Range<usize>) -> impl Iterator<Item = (Range<usize>, &wgpu::Buffer, usize)> {
        let page_bytes = self.device.page_bytes;
        let step = page_bytes.min(PIECE_BYTES);
        let starts = (bytes.start / step * step..bytes.end).step_by(step);
        let pieces = starts.map(move |start| start.max(bytes.start)..(start + step).min(bytes.end));
        pieces.map(move |piece| (piece.clone(), &self.pages()[piece.start / page_bytes], piece.start % page_bytes))
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        let device = &self.device;
        // An upload runs ahead of the batch, which may still use what this memory held before.
        device.flush()?;
        for (piece, page, offset) in self.pieces(0..bytes.len()) {
            let (words, tail) = bytes[piece.clone()].as_chunks::<WORD>();
            let last: [u8; WORD] = std::array::from_fn(|at| tail.get(at).copied().unwrap_or(0));
            let stage = || {
                device.raw_queue.write_buffer(page, offset as u64, words.as_flattened());
                if !tail.is_empty() {
                    device.raw_queue.write_buffer(page, (offset + size_of_val(words)) as u64, &last);
                }
            };
            (device.guarded(wgpu::ErrorFilter::OutOfMemory, stage))
                .map_err(|_| fault!(Memory, "there is no room to send an array to the GPU"))?;
            if piece.len() == PIECE_BYTES {
                device.submit()?;
            }
        }
        // Staged bytes are freed only by a submission, so the next flush must make one.
        device.record(|_| ());
        device.uploaded.update(|count| count + bytes.len() as u64);
        device.check()
    }
}

impl Remote for Memory {
    fn read(&self, start: usize, out: &mut [u8]) -> Result<()> {
        for (piece, page, offset) in self.pieces(start..start + out.len()) {
            self.device.download(page, offset, &mut out[piece.start - start..piece.end - start])?;
        }
        self.device.downloaded.update(|count| count + out.len() as u64);
        Ok(())
    }
}

impl Device {
    /// New memory of `len` bytes.
    pub fn filled(self: &Rc<Self>, len: usize, initial: Initial) -> Result<Rc<Memory>> {
        let memory = self.allocate(len)?;
        match initial {
            Initial::Anything => {}
            Initial::Zeros => {
                self.record(|batch| memory.pages().iter().for_each(|page| batch.clear_buffer(page, 0, None)))
            }
            Initial::Bytes(bytes) => memory.write(bytes)?,
        }
        Ok(memory)
    }

    fn download(&self, page: &wgpu::Buffer, offset: usize, out: &mut [u8]) -> Result<()> {
        self.check()?;
        let skipped = offset % WORD;
        let size = (skipped + out.len()).next_multiple_of(WORD) as u64;
        // If the wait is cut short, the buffer is still being mapped, and is dropped.
        let staging = self.staging.take().filter(|staging| staging.size() >= size).or_else(|| {
            let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
            self.create_buffer(size.next_power_of_two() as usize, usage)
        });
        let staging = staging.ok_or_else(|| fault!(Memory, "there is no room to fetch an array from the GPU"))?;
        self.record(|batch| batch.copy_buffer_to_buffer(page, (offset - skipped) as u64, &staging, 0, size));
        self.submit()?;
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..size, move |outcome| drop(sender.send(outcome)));
        self.finish()?;
        let view = mapped
            .try_recv()
            .ok()
            .and_then(|outcome| outcome.ok())
            .and_then(|()| staging.get_mapped_range(..size).ok());
        let view = view.ok_or_else(|| fault!(Runtime, "the GPU did not hand an array back"))?;
        out.copy_from_slice(&view[skipped..][..out.len()]);
        drop(view);
        staging.unmap();
        self.staging.set(Some(staging));
        Ok(())
    }
}
