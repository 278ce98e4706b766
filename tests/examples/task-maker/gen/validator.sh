#!/bin/sh
# It is given the input's path, and the number of the subtask.
read -r n <"$1"
[ "$n" -ge 4 ] && { [ "$2" != 2 ] || [ $((n % 2)) = 0 ]; }
