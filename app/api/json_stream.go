package api

import (
	"encoding/json"
	"io"
)

// jsonStream writes an object whose last fields need not fit in memory. After an error it writes nothing.
type jsonStream struct {
	w         io.Writer
	err       error
	separator string // goes before the next item of a list
}

func (j *jsonStream) write(text string) {
	if j.err == nil {
		_, j.err = io.WriteString(j.w, text)
	}
}

// encode writes a value without so many of its first and last bytes.
func (j *jsonStream) encode(value any, first, last int) {
	if j.err != nil {
		return
	}
	var encoded []byte
	if encoded, j.err = json.Marshal(value); j.err == nil {
		_, j.err = j.w.Write(encoded[first : len(encoded)-last])
	}
}

// open starts the object with a struct's fields, of which there is at least one.
func (j *jsonStream) open(fields any) { j.encode(fields, 0, len("}")) }

// text adds a string, which write gives in whole characters.
func (j *jsonStream) text(name string, write func(io.Writer) error) {
	if j.write(`,"` + name + `":"`); j.err == nil {
		j.err = write(escaper{j})
	}
	j.write(`"`)
}

type escaper struct{ *jsonStream }

func (e escaper) Write(text []byte) (int, error) {
	e.encode(string(text), len(`"`), len(`"`))
	return len(text), e.err
}

// openList starts a list, which the caller ends with "]".
func (j *jsonStream) openList(name string) {
	j.write(`,"` + name + `":[`)
	j.separator = ""
}

func (j *jsonStream) item(value any) {
	j.write(j.separator)
	j.encode(value, 0, 0)
	j.separator = ","
}

func (j *jsonStream) close() error {
	j.write("}")
	return j.err
}
