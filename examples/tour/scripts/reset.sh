#!/bin/sh
exec gcc -O2 -Wall -fdiagnostics-color=always -o tour tour.c -lm
