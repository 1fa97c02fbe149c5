package export

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"flavium/app/contest"
)

// These undo what is left of quoted-printable in a text that has lost its mail's
// headers. Escaped digits and letters stay: a person would read "=39" as another score than 9.
var (
	softBreaks    = strings.NewReplacer("=\r\n", "", "=\n", "")
	escapedSpaces = strings.NewReplacer("=20", " ", "=09", " ", "=0D", "\n", "=0A", "\n", "=C2=A0", " ", "=A0", " ")
)

// invisible evens out what editors add and nobody sees. U+FFFD is the no-break
// space of an older code page, and a backslash ends a line of rich text.
var invisible = strings.NewReplacer("\r", "\n", "\uFFFD", " ", "\\\n", "\n", contest.BOM, "", "\u200B", "", "\u00AD", "")

var markup = regexp.MustCompile(`<(?i:\?xml|html|div|pre|span|br|p)[\s/>]`)

// words returns what a person reads in a file, with single spaces and no marks of quoting.
func words(content []byte) string {
	text := escapedSpaces.Replace(softBreaks.Replace(contest.DecodeText(content)))
	if markup.MatchString(text) {
		text = withoutTags(text)
	}
	var kept strings.Builder
	for line := range strings.Lines(invisible.Replace(text)) {
		for word := range strings.FieldsSeq(strings.TrimLeft(line, "> \t\u00A0")) {
			if strings.Trim(word, ">") != "" { // rewrapping moves the marks into the line
				kept.WriteString(word)
				kept.WriteByte(' ')
			}
		}
	}
	return kept.String()
}

// withoutTags returns the text of HTML, or of a word processor's XML.
func withoutTags(markup string) string {
	breaks := []string{"p", "br", "div", "pre", "li", "td", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "tab", "s", "line-break"}
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return text.String()
		case html.TextToken:
			text.Write(tokens.Text())
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			if slices.Contains(breaks, string(name[bytes.IndexByte(name, ':')+1:])) {
				text.WriteByte('\n')
			}
		}
	}
}

// mailParts returns the decoded parts of a saved e-mail, or nothing if the file is not one.
func mailParts(content []byte) [][]byte {
	if bytes.HasPrefix(content, []byte("From ")) { // as in a mailbox
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	message, err := mail.ReadMessage(bytes.NewReader(content))
	if err != nil || message.Header.Get("Content-Type")+message.Header.Get("Content-Transfer-Encoding") == "" {
		return nil
	}
	return mimeParts(textproto.MIMEHeader(message.Header), message.Body, 0)
}

// mimeParts returns as much as can be read of a mail that is damaged.
func mimeParts(header textproto.MIMEHeader, body io.Reader, depth int) (parts [][]byte) {
	const most = 100
	if _, params, _ := mime.ParseMediaType(header.Get("Content-Type")); params["boundary"] != "" && depth < maxDepth {
		for reader := multipart.NewReader(body, params["boundary"]); len(parts) < most; {
			part, err := reader.NextRawPart()
			if err != nil {
				break
			}
			parts = append(parts, mimeParts(part.Header, part, depth+1)...)
		}
		return parts
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, _ := io.ReadAll(body)
	return [][]byte{content}
}
