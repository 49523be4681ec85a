//! Random numbers. Each sampler uses up a stream exactly as NumPy's does, so seeded results agree.

mod continuous;
mod discrete;
pub mod distributions;
pub mod integers;
mod pcg;
mod precise;
mod rare;
pub mod seed;
mod stream;
mod twister;
mod ziggurat;

pub use pcg::Pcg;
pub use stream::Stream;
pub use twister::Twister;
