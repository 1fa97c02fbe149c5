package contest

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark with which some editors start a file in UTF-8.
const BOM = "\uFEFF"

// IsUTF16 reports whether a file starts with a byte order mark of UTF-16.
func IsUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff"))
}

// HasBOM reports whether a file starts with any byte order mark.
func HasBOM(content []byte) bool { return bytes.HasPrefix(content, []byte(BOM)) || IsUTF16(content) }

// DecodeText reads a file as UTF-8, or as its byte order mark says. What it cannot read becomes U+FFFD.
func DecodeText(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces instead of failing
	return string(text)
}
