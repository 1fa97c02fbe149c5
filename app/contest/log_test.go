package contest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// printed returns numbered lines of random lengths, and a log that got them in random pieces on both streams.
func printed(random *rand.Rand, limit Bytes, afterWrite func(*Log)) (log *Log, whole [2]string) {
	log = NewLog(limit, func() {})
	var rest [2]string
	for stream := range whole {
		for i := range random.IntN(300) {
			whole[stream] += fmt.Sprintf("%d %s\n", i, strings.Repeat("€", random.IntN(20)))
		}
		rest[stream] = whole[stream]
	}
	for rest != [2]string{} {
		stream := random.IntN(2)
		n := min(random.IntN(200), len(rest[stream]))
		_, _ = log.Writer(Stream(stream)).Write([]byte(rest[stream][:n]))
		rest[stream] = rest[stream][n:]
		afterWrite(log)
	}
	log.Flush()
	return log, whole
}

func TestAReaderThatResumesLosesAndRepeatsNothing(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var read []Chunk
		var offset int64
		resume := func(log *Log) {
			for _, chunk := range log.Read(offset).Chunks {
				if chunk.Offset != offset || !bytes.HasSuffix(chunk.Data, []byte("\n")) {
					t.Fatalf("seed %d: at %d came %+v", seed, offset, chunk)
				}
				read, offset = append(read, chunk), chunk.End()
			}
		}
		log, whole := printed(random, MiB, func(log *Log) {
			if random.IntN(3) == 0 {
				resume(log)
			}
		})
		resume(log)
		for stream, want := range whole {
			if got := string(StreamText(read, Stream(stream))); got != want {
				t.Fatalf("seed %d, stream %d: got %q, want %q", seed, stream, got, want)
			}
		}
	}
}

func TestALogKeepsTheStartAndTheEndOfEachStream(t *testing.T) {
	const limit = 2 * KiB
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		follower := NewLog(limit, func() {})
		log, whole := printed(random, limit, func(log *Log) {
			if random.IntN(20) == 0 {
				follower.Merge(log.Read(0))
			}
		})
		follower.Merge(log.Read(0))
		for stream, want := range whole {
			for name, log := range map[string]*Log{"log": log, "follower": follower} {
				kept := string(StreamText(log.Read(0).Chunks, Stream(stream)))
				parts := strings.Split(kept, "\n[... output left out ...]\n\n")
				head, tail := parts[0], parts[len(parts)-1]
				switch {
				case Bytes(len(want)) <= limit && kept != want:
					t.Fatalf("seed %d: the %s changed a stream within the limit", seed, name)
				case Bytes(len(want)) <= limit:
				case len(parts) < 2 || !strings.HasPrefix(want, head) || !strings.HasSuffix(want, "\n"+tail) || !utf8.ValidString(kept):
					t.Fatalf("seed %d: the %s kept %q", seed, name, kept)
				case Bytes(len(strings.Join(parts, ""))) > limit || len(head) < 900 || len(tail) < 900:
					t.Fatalf("seed %d: the %s kept %d and %d bytes", seed, name, len(head), len(tail))
				}
			}
		}
	}
}

func TestALineWithoutEndStaysWithinTheLimit(t *testing.T) {
	log := NewLog(64*KiB, func() {})
	piece := bytes.Repeat([]byte("€"), 1000)
	for i := range 1000 {
		_, _ = log.Writer(Stdout).Write(piece[:i+1])
		_, _ = log.Writer(Stdout).Write(piece[i+1:])
	}
	excerpt := log.Read(0)
	size := len(excerpt.Open[Stdout])
	for _, chunk := range excerpt.Chunks {
		if size += len(chunk.Data); !utf8.Valid(chunk.Data) {
			t.Fatalf("a character was split at %d", chunk.Offset)
		}
	}
	if size < 60<<10 || size > 64<<10+longestLine {
		t.Errorf("kept %d bytes", size)
	}
}

func TestStreamsThatTakeTurnsKeepTheirStartAndEndInFewChunks(t *testing.T) {
	chunks := longLog(100_000, 1).Read(0).Chunks
	text := string(StreamText(chunks, Stdout))
	if len(chunks) > 4*mostChunks || !strings.HasPrefix(text, "0€\n2€\n") || !strings.HasSuffix(text, "\n99998€\n") || strings.Count(text, "left out") != 1 {
		t.Errorf("%d chunks hold %d bytes", len(chunks), len(text))
	}
}
