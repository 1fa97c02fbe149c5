#!/bin/sh
sh -n divisor.sh && echo "The syntax is fine."
