#!/bin/sh
printf '1\n%s\nsolo 1.5\n' "$1"
