// Truth values.

fn logical_and_T(a: T, b: T) -> T { return a & b; }

fn logical_or_T(a: T, b: T) -> T { return a | b; }

fn logical_xor_T(a: T, b: T) -> T { return a != b; }

fn logical_not_T(x: T) -> T { return !x; }

fn bitwise_and_T(a: T, b: T) -> T { return a & b; }

fn bitwise_or_T(a: T, b: T) -> T { return a | b; }

fn bitwise_xor_T(a: T, b: T) -> T { return a != b; }

fn invert_T(x: T) -> T { return !x; }

fn add_T(a: T, b: T) -> T { return a | b; }

fn multiply_T(a: T, b: T) -> T { return a & b; }

fn maximum_T(a: T, b: T) -> T { return a | b; }

fn minimum_T(a: T, b: T) -> T { return a & b; }

fn absolute_T(x: T) -> T { return x; }

fn isnan_T(x: T) -> T { return false; }

fn equal_T(a: T, b: T) -> T { return a == b; }

fn not_equal_T(a: T, b: T) -> T { return a != b; }

fn less_T(a: T, b: T) -> T { return !a & b; }

fn less_equal_T(a: T, b: T) -> T { return !a | b; }

fn greater_T(a: T, b: T) -> T { return a & !b; }

fn greater_equal_T(a: T, b: T) -> T { return a | !b; }
