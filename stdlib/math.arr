"""Functions of Python's numbers. All are written in Rust."""
