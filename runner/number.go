//go:build linux

package runner

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
)

var (
	errNotFinite = errors.New("not a finite number")
	errAmbiguous = errors.New("a comma may separate thousands or decimals")

	// thousands matches what reads as a number whose digits are grouped by commas.
	thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
)

// parseDecimal reads a finite number in plain or exponent notation.
func parseDecimal(text []byte) (float64, bool) {
	// ParseFloat alone would also take NaN, Inf, hexadecimal and underscores.
	for _, c := range text {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

// parseScore reads a score as programs print it, in any locale: 87,5 is 87.5.
func parseScore(text []byte) (float64, error) {
	text = bytes.TrimSpace(text)
	if bytes.IndexByte(text, ',') >= 0 {
		if thousands.Match(text) {
			return 0, errAmbiguous
		}
		text = bytes.Replace(text, []byte(","), []byte("."), 1)
	}
	value, ok := parseDecimal(text)
	if !ok {
		return 0, errNotFinite
	}
	return value, nil
}
