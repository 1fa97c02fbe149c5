#!/bin/sh
exec "${0%/*}/.language/run.sh" "${0%/*}" "$@"
