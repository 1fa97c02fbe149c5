package contest

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"time"
)

// Breakdown holds the score and the time of each instance that counts, in about
// five bytes each, so that those of a whole contest can stay in memory. It is
// empty for a result without instances. It is stored, so its format must not change:
//
//	a byte of flags; then for each instance
//	a varint of twice its time in tenths of a millisecond, plus one if it was accepted; and if so
//	a varint of its score's bits with the bytes reversed, which is short for a round number.
type Breakdown string

// Figures are what one instance adds to a result.
type Figures struct {
	Accepted bool
	Score    float64
	Time     time.Duration // as measured, not as charged
}

const breakdownTick = 100 * time.Microsecond

// A flag says what holds for at least one instance. The last two cover samples too.
type flag byte

const (
	anyNegative flag = 1 << iota
	anyFailed
	anyRejected
)

func (b Breakdown) has(f flag) bool { return b != "" && flag(b[0])&f != 0 }

// NewBreakdown packs the instances that count.
func NewBreakdown(instances []InstanceResult) Breakdown {
	packed, flags := []byte{0}, flag(0)
	for _, instance := range instances {
		if instance.Verdict != Accepted {
			flags |= anyFailed
		}
		if instance.Verdict == Rejected {
			flags |= anyRejected
		}
		ticks := uint64(instance.Time/breakdownTick) << 1
		switch {
		case !instance.Counts:
		case instance.Verdict != Accepted:
			packed = binary.AppendUvarint(packed, ticks)
		default:
			packed = binary.AppendUvarint(binary.AppendUvarint(packed, ticks|1), bits.ReverseBytes64(math.Float64bits(instance.Score)))
			if instance.Score < 0 {
				flags |= anyNegative
			}
		}
	}
	packed[0] = byte(flags)
	if len(packed) == 1 {
		return ""
	}
	return Breakdown(packed)
}

// All yields the instances in the order in which they ran.
func (b Breakdown) All() iter.Seq[Figures] {
	return func(yield func(Figures) bool) {
		rest := []byte(b[min(len(b), 1):])
		next := func() uint64 {
			value, size := binary.Uvarint(rest)
			rest = rest[min(max(size, 1), len(rest)):]
			return value
		}
		for len(rest) > 0 {
			head := next()
			figures := Figures{Accepted: head&1 == 1, Time: time.Duration(head>>1) * breakdownTick}
			if figures.Accepted {
				figures.Score = math.Float64frombits(bits.ReverseBytes64(next()))
			}
			if !yield(figures) {
				return
			}
		}
	}
}

// Len counts the instances.
func (b Breakdown) Len() (n int) {
	for range b.All() {
		n++
	}
	return n
}

// AcceptedTimes returns the times of the accepted instances, in the order in which they ran.
func (b Breakdown) AcceptedTimes() (times []time.Duration) {
	for figures := range b.All() {
		if figures.Accepted {
			times = append(times, figures.Time)
		}
	}
	return times
}
