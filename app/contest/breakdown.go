package contest

import (
	"encoding/binary"
	"iter"
	"math"
	"time"
)

// Breakdown holds the score and the time of each instance that counts, in about
// six bytes each, so that those of a whole contest can stay in memory. It is
// empty for a result without instances. It is stored, so its format must not change:
//
//	a byte of flags and a varint of the number of instances; then for each instance
//	a varint of its time in tenths of a millisecond times four, plus the number of 4-byte words that follow:
//	none if it failed, and otherwise its score as a float of 32 or 64 bits, little-endian.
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
	var packed []byte
	var flags flag
	var counted uint64
	for _, instance := range instances {
		if instance.Verdict != Accepted {
			flags |= anyFailed
		}
		if instance.Verdict == Rejected {
			flags |= anyRejected
		}
		if !instance.Counts {
			continue
		}
		counted++
		ticks, short := uint64(instance.Time/breakdownTick)<<2, float32(instance.Score)
		switch {
		case instance.Verdict != Accepted:
			packed = binary.AppendUvarint(packed, ticks)
			continue
		case float64(short) == instance.Score:
			packed = binary.LittleEndian.AppendUint32(binary.AppendUvarint(packed, ticks|1), math.Float32bits(short))
		default:
			packed = binary.LittleEndian.AppendUint64(binary.AppendUvarint(packed, ticks|2), math.Float64bits(instance.Score))
		}
		if instance.Score < 0 {
			flags |= anyNegative
		}
	}
	if counted == 0 {
		return ""
	}
	return Breakdown(append(binary.AppendUvarint([]byte{byte(flags)}, counted), packed...))
}

// All yields the instances in the order in which they ran.
func (b Breakdown) All() iter.Seq[Figures] {
	return func(yield func(Figures) bool) {
		packed := []byte(b[min(len(b), 1):])
		for _, at := binary.Uvarint(packed); at < len(packed); {
			head, size := binary.Uvarint(packed[at:])
			figures := Figures{Accepted: head&3 != 0, Time: time.Duration(head>>2) * breakdownTick}
			switch at += size; head & 3 {
			case 1:
				figures.Score = float64(math.Float32frombits(binary.LittleEndian.Uint32(packed[at:])))
			case 2:
				figures.Score = math.Float64frombits(binary.LittleEndian.Uint64(packed[at:]))
			}
			if at += 4 * int(head&3); size <= 0 || !yield(figures) {
				return
			}
		}
	}
}

// Len counts the instances.
func (b Breakdown) Len() int {
	n, _ := binary.Uvarint([]byte(b[min(len(b), 1):min(len(b), 1+binary.MaxVarintLen64)]))
	return int(n)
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
