package export

import (
	"crypto/ed25519"
	"encoding/base32"
	"io"
	"regexp"
	"slices"
	"strings"

	"flavium/app/contest"
	"flavium/app/view"
)

// A receipt is ASCII in short words, with no sign that mail, HTML or a word
// processor would escape or replace. Only the space between its words is free to change.
var signatureCode = base32.StdEncoding.WithPadding(base32.NoPadding)

// Receipt returns a receipt as text.
func Receipt(r view.Receipt) string {
	const lineLength = 35
	lines := []string{r.Statement() + "Signature:"}
	for line := range slices.Chunk([]byte(signatureCode.EncodeToString(r.Signature)), lineLength) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n") + "\n"
}

var (
	receiptStart = regexp.MustCompile(`^\S+ Pseudonym: `)
	receiptWords = regexp.MustCompile(`^(\S+) Pseudonym: (.*?) Score: (.*?) Time: (.*?) Uploaded: (.*?) Number: (.*?) Signature: ?(.*)`)
)

// receiptsIn finds the receipts in a text that [words] has made, and those that are cut short.
func receiptsIn(text string) (found []view.HandIn) {
	const longest = 600
	_, text, _ = strings.Cut(text, "Contest: ")
	for rest := range strings.SplitSeq(text, "Contest: ") {
		if rest = rest[:min(len(rest), longest)]; !receiptStart.MatchString(rest) {
			continue
		}
		handIn := view.HandIn{Status: view.Incomplete, Note: "Part of the receipt is missing or garbled. Ask for the file as it was downloaded."}
		if m := receiptWords.FindStringSubmatch(rest); m != nil {
			code := strings.ReplaceAll(m[7], " ", "")
			signature, err := signatureCode.DecodeString(code[:min(len(code), signatureCode.EncodedLen(ed25519.SignatureSize))])
			if err == nil && len(signature) == ed25519.SignatureSize {
				// The copy lets go of the file's text.
				keep := strings.Clone
				handIn = view.HandIn{Receipt: view.Receipt{
					Contest: keep(m[1]), Pseudonym: keep(m[2]), Score: keep(m[3]), Time: keep(m[4]), Uploaded: keep(m[5]), Number: keep(m[6]),
					Signature: signature,
				}}
			}
		}
		if found = append(found, handIn); len(found) > maxReceiptsInFile {
			break
		}
	}
	return found
}

// Check writes checked hand-ins as CSV.
func Check(w io.Writer, handIns []view.HandIn, dialect Dialect) error {
	t := newTable(dialect, "path", "status", "pseudonym", "score", "time_ms", "uploaded_utc", "number", "current_rank", "current_score", "note")
	for _, h := range handIns {
		// Only a genuine receipt gets here with its words, so these are numbers that we wrote.
		r, current := h.Receipt, cell{}
		if h.Record != nil && h.Record.Result.Verdict == contest.Scored {
			current = decimal(h.Record.Result.Score)
		}
		t.add(text(h.Path), text(h.Status), text(r.Pseudonym), cell{r.Score, true}, cell{strings.TrimSuffix(r.Time, " ms"), true},
			text(strings.TrimSuffix(r.Uploaded, " UTC")), text(r.Number), whole(h.Rank).only(h.Rank > 0), current, text(h.Note))
	}
	return t.write(w)
}
