"""NumPy's own exception classes. All are declared in Rust."""
