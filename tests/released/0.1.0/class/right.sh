#!/bin/sh
read -r _
read -r line
best=-100
for a in $line; do
    if [ "$a" -gt "$best" ]; then best=$a; fi
done
echo "$best"
