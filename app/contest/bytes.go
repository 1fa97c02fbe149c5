package contest

import (
	"math"
	"strconv"
)

// Bytes is a size.
type Bytes int64

// Units of size.
const (
	KiB Bytes = 1 << 10
	MiB Bytes = 1 << 20
	GiB Bytes = 1 << 30
)

// String gives the size in the largest unit that fits, with at most one decimal.
func (b Bytes) String() string {
	in := func(unit Bytes) string {
		return strconv.FormatFloat(math.Round(float64(b)/float64(unit)*10)/10, 'f', -1, 64)
	}
	switch {
	case b >= GiB:
		return in(GiB) + " GiB"
	case b >= MiB:
		return in(MiB) + " MiB"
	case b >= KiB:
		return in(KiB) + " KiB"
	default:
		return in(1) + " B"
	}
}
