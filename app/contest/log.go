package contest

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"sync"
	"unicode/utf8"
)

// Stream says where a piece of a log came from.
type Stream uint8

// The streams. A heading is the runner's own line that names what follows.
const (
	Stdout Stream = iota
	Stderr
	Heading
	streams
)

// The headings of a student's log that pages translate. A sample's heading is its name.
const (
	ResetHeading = "Preparation"
	RunHeading   = "Run"
)

// Chunk is a run of whole lines from one stream. Its last line lacks the
// newline if the step ended there or the line was too long to hold back.
type Chunk struct {
	// Offset counts the bytes of all streams before this chunk, dropped ones
	// included. A gap between two chunks is therefore what was left out.
	Offset int64
	Stream Stream
	Data   []byte
	Cut    bool // some of this very stream was left out before the chunk
}

// End returns the offset after the chunk.
func (c Chunk) End() int64 { return c.Offset + int64(len(c.Data)) }

// Excerpt is what a log holds from some offset on. Its bytes must not be changed.
type Excerpt struct {
	Chunks []Chunk
	// Open holds the unfinished last line of stdout and of stderr. It has no
	// offset yet, and comes again in a chunk once it is whole.
	Open [2][]byte
}

const (
	// longestLine is how much of an unfinished line is held back.
	longestLine = 16 << 10
	// mostChunks bounds the start and the end of a stream too. Streams that take turns
	// at every short line would otherwise take fifty times their bytes in memory.
	mostChunks = 16 << 10
)

// Log keeps the start and the end of each stream of a job in bounded memory.
// Offsets are only ever given to whole lines, so a reader that resumes from one
// loses and repeats nothing. All methods are safe for concurrent use.
type Log struct {
	half    int
	changed func()

	mu   sync.Mutex
	end  int64
	kept [streams]keptStream
	open [2][]byte
}

type keptStream struct {
	head, tail         []Chunk
	headSize, tailSize int
	cut                bool // the next chunk follows a cut
}

// NewLog returns a log that keeps up to limit of each stream, and calls changed after each write.
func NewLog(limit Bytes, changed func()) *Log {
	return &Log{half: max(int(limit/2), 1), changed: changed}
}

// Writer returns a writer for Stdout or Stderr. It never fails.
func (l *Log) Writer(stream Stream) io.Writer { return logWriter{l, stream} }

type logWriter struct {
	log    *Log
	stream Stream
}

func (w logWriter) Write(data []byte) (int, error) {
	w.log.update(func() { w.log.write(w.stream, data) })
	return len(data), nil
}

// Heading ends the unfinished lines and adds a line that names what follows.
func (l *Log) Heading(title string) {
	l.update(func() {
		l.flush()
		l.keep(Heading, []byte(title+"\n"))
	})
}

// Flush ends the unfinished lines. Call it when a step has ended.
func (l *Log) Flush() { l.update(l.flush) }

// Merge makes this log follow another one, from which the excerpt was read.
// What it already has is skipped, so an excerpt may arrive twice.
func (l *Log) Merge(excerpt Excerpt) {
	l.update(func() {
		known := l.end
		for _, chunk := range ChunksFrom(excerpt.Chunks, known) {
			l.end, l.kept[chunk.Stream].cut = chunk.Offset, chunk.Cut && chunk.Offset > known
			l.keep(chunk.Stream, chunk.Data)
		}
		for stream, line := range excerpt.Open {
			l.open[stream] = slices.Clone(line)
		}
	})
}

// Read returns what is kept from an offset on, in the order it was printed.
func (l *Log) Read(offset int64) Excerpt {
	l.mu.Lock()
	defer l.mu.Unlock()
	excerpt := Excerpt{Open: [2][]byte{slices.Clone(l.open[Stdout]), slices.Clone(l.open[Stderr])}}
	for _, kept := range l.kept {
		excerpt.Chunks = slices.Concat(excerpt.Chunks, ChunksFrom(kept.head, offset), ChunksFrom(kept.tail, offset))
	}
	slices.SortFunc(excerpt.Chunks, func(a, b Chunk) int { return cmp.Compare(a.Offset, b.Offset) })
	return excerpt
}

// Tail returns about the last size bytes, unfinished lines included.
func (l *Log) Tail(size int64) []Chunk {
	l.mu.Lock()
	end := l.end
	l.mu.Unlock()
	excerpt := l.Read(max(end-size, 0))
	tail := excerpt.Chunks
	if len(tail) > 0 {
		if end = tail[len(tail)-1].End(); tail[0].Offset > 0 {
			tail = fromNextLine(tail)
		}
	}
	for stream, line := range excerpt.Open {
		if len(line) > 0 {
			tail = append(tail, Chunk{Offset: end, Stream: Stream(stream), Data: line})
			end += int64(len(line))
		}
	}
	return tail
}

func (l *Log) update(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	l.changed()
}

func (l *Log) write(stream Stream, data []byte) {
	line := append(l.open[stream], data...)
	whole := bytes.LastIndexByte(line, '\n') + 1
	if len(line)-whole > longestLine {
		whole = runeStart(line, len(line)-1)
	}
	l.keep(stream, line[:whole])
	l.open[stream] = append(line[:0], line[whole:]...)
}

func (l *Log) flush() {
	for stream, line := range l.open {
		l.keep(Stream(stream), line)
		l.open[stream] = nil
	}
}

// keep copies data to the head of its stream while there is room, and then to
// the tail, from which the oldest lines give way.
func (l *Log) keep(stream Stream, data []byte) {
	kept := &l.kept[stream]
	if len(kept.tail) == 0 && len(kept.head) < mostChunks {
		fits := len(data)
		if room := l.half - kept.headSize; fits > room {
			fits = bytes.LastIndexByte(data[:room], '\n') + 1
			if fits == 0 && kept.headSize == 0 {
				fits = runeStart(data, room)
			}
		}
		kept.head = l.extend(kept.head, stream, data[:fits])
		kept.headSize += fits
		data = data[fits:]
	}
	kept.tail = l.extend(kept.tail, stream, data)
	kept.tailSize += len(data)
	for excess := kept.tailSize + kept.headSize - 2*l.half; excess > 0 || len(kept.tail) > mostChunks; {
		oldest := &kept.tail[0]
		drop := len(oldest.Data)
		if excess > 0 && excess < drop {
			drop = cutAfter(oldest.Data, excess)
		}
		oldest.Offset, oldest.Data = oldest.Offset+int64(drop), oldest.Data[drop:]
		if len(oldest.Data) == 0 {
			kept.tail = kept.tail[1:]
		}
		if kept.cut = len(kept.tail) == 0; !kept.cut {
			kept.tail[0].Cut = true
		}
		kept.tailSize -= drop
		excess -= drop
	}
}

// extend gives data the next offset. Small neighbours share a chunk.
func (l *Log) extend(chunks []Chunk, stream Stream, data []byte) []Chunk {
	if len(data) == 0 {
		return chunks
	}
	offset, cut := l.end, l.kept[stream].cut
	l.end, l.kept[stream].cut = offset+int64(len(data)), false
	if n := len(chunks); n > 0 && !cut {
		last := &chunks[n-1]
		if last.End() == offset && len(last.Data) < longestLine && bytes.HasSuffix(last.Data, []byte("\n")) {
			last.Data = append(last.Data, data...)
			return chunks
		}
	}
	return append(chunks, Chunk{Offset: offset, Stream: stream, Data: slices.Clone(data), Cut: cut})
}

// cutAfter returns the first start of a line at or after n or, if the line is long, of a character.
func cutAfter(data []byte, n int) int {
	const long = 1 << 10
	if i := bytes.IndexByte(data[n-1:min(n+long, len(data))], '\n'); i >= 0 {
		return n + i
	}
	for end := min(n+utf8.UTFMax, len(data)); n < end && !utf8.RuneStart(data[n]); {
		n++
	}
	return n
}

// runeStart returns the start of the character that holds data[i].
func runeStart(data []byte, i int) int {
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(data[start]) {
			return start
		}
	}
	return i
}

// ChunksFrom returns the part of ordered chunks from an offset on.
func ChunksFrom(chunks []Chunk, offset int64) []Chunk {
	rest := slices.Clone(chunks[firstAfter(chunks, offset):])
	if len(rest) > 0 {
		rest[0] = rest[0].from(offset)
	}
	return rest
}

// firstAfter returns the index of the first of ordered chunks that ends after an offset.
func firstAfter(chunks []Chunk, offset int64) int {
	first, _ := slices.BinarySearchFunc(chunks, offset, func(c Chunk, offset int64) int {
		return cmp.Compare(c.End(), offset+1)
	})
	return first
}

// from drops what lies before an offset.
func (c Chunk) from(offset int64) Chunk {
	if c.Offset >= offset {
		return c
	}
	return Chunk{Offset: offset, Stream: c.Stream, Data: c.Data[offset-c.Offset:]}
}

// StreamText returns one stream of a log as it was printed, with a line in place of what was left out.
func StreamText(chunks []Chunk, stream Stream) []byte {
	var text []byte
	for _, chunk := range chunks {
		if chunk.Stream != stream {
			continue
		}
		if chunk.Cut {
			text = append(text, "\n[... output left out ...]\n\n"...)
		}
		text = append(text, chunk.Data...)
	}
	return text
}
