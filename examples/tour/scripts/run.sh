#!/bin/sh
exec ./tour
