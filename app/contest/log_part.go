package contest

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"slices"
	"sort"
)

const (
	// PartSize is about how much of a log is stored, read or sent at a time.
	PartSize = 32 << 10
	// chunkOverhead is what a chunk counts beside its bytes, so that a part of many tiny ones is small too.
	chunkOverhead = 32
)

// Part is a short run of a log. Only the last part has the unfinished lines.
type Part struct {
	Excerpt
	LogEnd    int64 // where the whole log ends so far
	Shortened bool  // the log was cut to fit the budget for logs
}

// Next returns the offset at which the log goes on, and whether it does.
func (p Part) Next() (offset int64, more bool) {
	if len(p.Chunks) == 0 {
		return p.LogEnd, false
	}
	offset = p.Chunks[len(p.Chunks)-1].End()
	return offset, offset < p.LogEnd
}

// PartReader returns the part of a log that starts at an offset.
type PartReader func(offset int64) (Part, error)

// From yields the parts from an offset up to where the log ended at the first, so a growing log has an end too.
func (read PartReader) From(offset int64) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		for end, more := int64(0), true; more; {
			part, err := read(offset)
			if !yield(part, err) || err != nil {
				return
			}
			end = cmp.Or(end, part.LogEnd)
			offset, more = part.Next()
			more = more && offset < end
		}
	}
}

// Window returns what a page shows of a log from an offset on: the next part, and the end. If
// they do not meet, the second holds the end. Either way it has the unfinished lines.
func (read PartReader) Window(offset int64) (start []Chunk, end Part, err error) {
	const mostParts = 4
	first, err := read(offset)
	next, more := first.Next()
	if !more {
		start, first.Chunks = first.Chunks, nil
		return start, first, err
	}
	// A part of tiny chunks covers little, and then less of the end is shown.
	for reach, logEnd := int64(2*PartSize), first.LogEnd; ; reach /= 8 {
		from := max(next, logEnd-reach)
		var chunks []Chunk
		for at, parts := from, 0; more && parts < mostParts; parts++ {
			if end, err = read(at); err != nil {
				return nil, Part{}, err
			}
			chunks = append(chunks, end.Chunks...)
			at, more = end.Next()
			more = more && at < logEnd
		}
		if more && reach > 0 {
			continue
		}
		if end.Chunks = nil; from == next {
			return append(first.Chunks, chunks...), end, nil
		}
		end.Chunks = fromNextLine(chunks)
		return first.Chunks, end, nil
	}
}

// fromNextLine drops the first line, which may lack its start.
func fromNextLine(chunks []Chunk) []Chunk {
	if len(chunks) == 0 {
		return nil
	}
	return ChunksFrom(chunks, chunks[0].Offset+int64(cutAfter(chunks[0].Data, 1)))
}

// WriteStream writes what [StreamText] makes of the whole log, and then the unfinished line.
// No write ends within a character.
func (read PartReader) WriteStream(w io.Writer, stream Stream) error {
	for part, err := range read.From(0) {
		if err == nil {
			_, err = w.Write(append(StreamText(part.Chunks, stream), part.Open[stream]...))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Part returns the part from an offset on. Unlike [Log.Read], it costs the same however long the log is.
func (l *Log) Part(offset int64) Part {
	l.mu.Lock()
	defer l.mu.Unlock()
	var starts []Chunk
	for _, kept := range l.kept {
		starts = slices.Concat(starts, FirstPart(kept.head, offset), FirstPart(kept.tail, offset))
	}
	slices.SortFunc(starts, func(a, b Chunk) int { return cmp.Compare(a.Offset, b.Offset) })
	part := Part{Excerpt: Excerpt{Chunks: FirstPart(starts, offset)}, LogEnd: l.end}
	if _, more := part.Next(); !more {
		part.Open = [2][]byte{slices.Clone(l.open[Stdout]), slices.Clone(l.open[Stderr])}
	}
	return part
}

// FirstPart returns about [PartSize] of ordered chunks, from an offset to the end of a line.
func FirstPart(chunks []Chunk, offset int64) (part []Chunk) {
	room := PartSize
	for _, chunk := range chunks[firstAfter(chunks, offset):] {
		chunk = chunk.from(offset)
		if len(chunk.Data) > room {
			if i := bytes.IndexByte(chunk.Data[room:], '\n'); i >= 0 {
				chunk.Data = chunk.Data[:room+i+1]
			}
		}
		part = append(part, chunk)
		if room -= len(chunk.Data) + chunkOverhead; room <= 0 {
			break
		}
	}
	return part
}

// Shorten cuts a log to a size, and reports whether it was larger. The longest
// streams give way first, and keep their start and their end.
func Shorten(chunks []Chunk, size Bytes) (short []Chunk, cut bool) {
	var sizes [streams]int
	for _, chunk := range chunks {
		sizes[chunk.Stream] += len(chunk.Data)
	}
	longest := slices.Max(sizes[:])
	limit := sort.Search(longest+1, func(limit int) bool {
		return Bytes(min(sizes[Stdout], limit)+min(sizes[Stderr], limit)+min(sizes[Heading], limit)) > size
	}) - 1
	if limit == longest {
		return chunks, false
	}
	if limit < 2 { // no room for a start and an end
		return nil, true
	}
	log := NewLog(Bytes(limit), func() {})
	log.Merge(Excerpt{Chunks: chunks})
	return log.Read(0).Chunks, true
}
