"""Binary search in sorted lists."""
