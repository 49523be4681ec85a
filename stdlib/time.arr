"""Clocks, and `sleep`. All are written in Rust."""
