#!/bin/sh
# Builds the checker, which FLAVIUM_MAIN names, as an upload is built.
exec "$1/.language/reset.sh" "$1"
