// Package bench measures the real binary, with its defaults, over loopback.
// Each figure stands beside a floor that is measured in the same run. The
// benchmarks set their own counts, so run them once each: "task bench".
package bench
