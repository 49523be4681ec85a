"""The older name of `numpy.strings`."""
from numpy import strings

add = strings.add
capitalize = strings.capitalize
center = strings.center
count = strings.count
endswith = strings.endswith
find = strings.find
isalnum = strings.isalnum
isalpha = strings.isalpha
isdecimal = strings.isdecimal
isdigit = strings.isdigit
islower = strings.islower
isnumeric = strings.isnumeric
isspace = strings.isspace
isupper = strings.isupper
ljust = strings.ljust
lower = strings.lower
lstrip = strings.lstrip
mod = strings.mod
multiply = strings.multiply
replace = strings.replace
rfind = strings.rfind
rjust = strings.rjust
rstrip = strings.rstrip
startswith = strings.startswith
str_len = strings.str_len
strip = strings.strip
swapcase = strings.swapcase
title = strings.title
upper = strings.upper
zfill = strings.zfill
