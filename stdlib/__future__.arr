"""Features that are always on, so that importing one changes nothing."""

absolute_import = "absolute_import"
annotations = "annotations"
division = "division"
generator_stop = "generator_stop"
print_function = "print_function"
unicode_literals = "unicode_literals"
with_statement = "with_statement"
