package contest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// longLog returns a log whose streams take turns every so many lines.
func longLog(lines, turn int) *Log {
	log := NewLog(MiB, func() {})
	for i := range lines {
		fmt.Fprintf(log.Writer(Stream(i/turn%2)), "%d€\n", i)
	}
	_, _ = log.Writer(Stdout).Write([]byte("unfinished"))
	return log
}

func readerOf(log *Log) PartReader {
	return func(offset int64) (Part, error) { return log.Part(offset), nil }
}

func joined(chunks ...[]Chunk) (text string) {
	var all strings.Builder
	for _, chunk := range slices.Concat(chunks...) {
		all.Write(chunk.Data)
	}
	return all.String()
}

func TestPartsAreShortAndMakeUpTheLog(t *testing.T) {
	for _, turn := range []int{1, 70, 20_000} {
		log := longLog(250_000, turn)
		for part, err := range readerOf(log).From(0) {
			if text := joined(part.Chunks); err != nil || len(text)+len(part.Chunks)*chunkOverhead > PartSize+100 || !strings.HasSuffix(text, "\n") {
				t.Fatalf("turns of %d: a part has %d bytes in %d chunks", turn, len(text), len(part.Chunks))
			}
		}
		whole := log.Read(0)
		for stream, open := range whole.Open {
			var got bytes.Buffer
			if err := readerOf(log).WriteStream(&got, Stream(stream)); err != nil || got.String() != string(StreamText(whole.Chunks, Stream(stream)))+string(open) {
				t.Errorf("turns of %d: stream %d differs (%v)", turn, stream, err)
			}
		}
	}
}

func TestAWindowHasTheStartAndTheEndInWholeLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 60 {
		lines, turn := 1<<random.IntN(16)+random.IntN(100), 1<<random.IntN(12)
		log := longLog(lines, turn)
		whole := joined(log.Read(0).Chunks)
		start, end, err := readerOf(log).Window(0)
		first, last := joined(start), joined(end.Chunks)
		switch {
		case err != nil || string(end.Open[Stdout]) != "unfinished":
			t.Fatalf("%d lines, turns of %d: the unfinished line is %q (%v)", lines, turn, end.Open[Stdout], err)
		case last == "" && first != whole, last != "" && (!strings.HasPrefix(whole, first) || !strings.HasSuffix(whole, "\n"+last)):
			t.Fatalf("%d lines, turns of %d: got %d and %d bytes of %d", lines, turn, len(first), len(last), len(whole))
		case len(first+last) > 3*PartSize+100 || len(start)+len(end.Chunks) > 5000:
			t.Fatalf("%d lines, turns of %d: %d bytes in %d chunks", lines, turn, len(first+last), len(start)+len(end.Chunks))
		}
	}
}

func TestShorteningTakesFromTheLongestStream(t *testing.T) {
	long := []Chunk{{Data: []byte(strings.Repeat("line\n", 1000) + "last\n")}, {Offset: 5005, Stream: Stderr, Data: []byte("an error\n")}}
	for _, test := range []struct {
		size Bytes
		want string
		cut  bool
	}{{5014, joined(long), false}, {29, "line\nline\nline\nlast\nan error\n", true}, {0, "", true}} {
		if short, cut := Shorten(long, test.size); joined(short) != test.want || cut != test.cut {
			t.Errorf("to %d: got %.60q, cut %v", test.size, joined(short), cut)
		}
	}
}

func TestTheBudgetForLogs(t *testing.T) {
	for _, test := range []struct {
		rule       string
		used, free Bytes
		sent, want Bytes
	}{
		{"an empty budget cuts nothing that the defaults keep", 0, 100 * GiB, 0, 64 * MiB},
		{"logs get shorter as it fills", 4*GiB - 64*MiB, 100 * GiB, 0, MiB},
		{"a small disk is a small budget", 0, 128 * MiB, 0, MiB},
		{"a heavy sender keeps a little", GiB, 100 * GiB, GiB, 8 * KiB},
		{"and leaves the others theirs", GiB, 100 * GiB, 0, 48 * MiB},
		{"but never gets the second half", 2 * GiB, 100 * GiB, 2 * GiB, 0},
		{"a purge forgives it", 0, 100 * GiB, 2 * GiB, 64 * MiB},
		{"a full disk takes no logs", MiB, -MiB, 0, 0},
		{"nor does a budget that is overdrawn", 5 * GiB, 100 * GiB, 0, 0},
	} {
		if got := (LogBudget{Limit: 4 * GiB, Used: test.used, Free: test.free}).Allowance(test.sent); got != test.want {
			t.Errorf("%s: got %s, want %s", test.rule, got, test.want)
		}
	}
}
