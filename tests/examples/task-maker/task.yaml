name: divisor
title: A large divisor
time_limit: 5
memory_limit: 64
infile: ""
outfile: ""
token_mode: disabled
public_testcases: all
