package export

import (
	"bytes"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"flavium/app/contest"
)

// Dialect says how a CSV file parts its cells and writes its decimals. A
// spreadsheet expects the one of its language, and misreads numbers in the other.
type Dialect rune

// The dialects.
const (
	Commas     Dialect = ',' // with decimal points
	Semicolons Dialect = ';' // with decimal commas
)

// cell is a value that a spreadsheet takes as it is meant.
type cell struct {
	value    string
	isNumber bool
}

// formula finds where a spreadsheet would start one, even if it parts cells at another sign than the file does.
var formula = regexp.MustCompile(`(^|[,;\t\r\n])([\s\pZ"]*[-+=@＝＋－＠])`)

func text[T ~string](value T) cell {
	safe := strings.ToValidUTF8(string(value), "�")
	if strings.ContainsAny(safe, "-+=@＝＋－＠") {
		safe = formula.ReplaceAllString(safe, "$1'$2")
	}
	return cell{value: safe}
}

func decimal(value float64) cell { return cell{contest.FormatScore(value), true} }

func whole[T ~int | ~int64](value T) cell { return cell{strconv.FormatInt(int64(value), 10), true} }

// only empties a cell that does not apply.
func (c cell) only(applies bool) cell {
	if !applies {
		return cell{}
	}
	return c
}

// table collects a CSV file.
type table struct {
	dialect Dialect
	content bytes.Buffer
	rows    *csv.Writer
	begun   bool
}

func newTable(dialect Dialect, headings ...string) *table {
	t := &table{dialect: dialect}
	t.rows = csv.NewWriter(&t.content)
	t.rows.Comma, t.rows.UseCRLF = rune(dialect), true
	cells := make([]cell, len(headings))
	for i, heading := range headings {
		cells[i] = text(heading)
	}
	t.add(cells...)
	return t
}

func (t *table) add(cells ...cell) {
	row := make([]string, len(cells))
	for i, c := range cells {
		if row[i] = c.value; c.isNumber && t.dialect == Semicolons {
			row[i] = strings.Replace(c.value, ".", ",", 1)
		}
	}
	_ = t.rows.Write(row) // a buffer takes everything
}

// write sends the rows that were added since its last call. It puts a byte order mark first where
// Excel needs one, for which it is told the texts to come. The mark trips scripts, so plain ASCII has none.
func (t *table) write(w io.Writer, toCome ...string) error {
	t.rows.Flush()
	if !t.begun && strings.ContainsFunc(t.content.String()+strings.Join(toCome, ""), func(r rune) bool { return r > unicode.MaxASCII }) {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
	}
	t.begun = true
	_, err := t.content.WriteTo(w)
	return err
}
