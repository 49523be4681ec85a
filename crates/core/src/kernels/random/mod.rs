//! Random numbers. Each sampler uses up a stream exactly as NumPy's does, so seeded results agree.

mod continuous;
mod discrete;
pub mod distributions;
pub mod integers;
mod precise;
mod seed;
mod stream;
mod twister;
mod ziggurat;

pub use stream::Stream;
