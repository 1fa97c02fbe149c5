package contest

import (
	"fmt"
)

// Text is a sentence for students, kept apart from its values so that a page
// can show it in the reader's language.
type Text struct {
	Format string   `json:"format,omitempty"` // English, with a %s for each value
	Values []string `json:"values,omitempty"`
}

// Say makes a Text. The format must be a literal: it is the key of the translations.
func Say(format string, values ...string) Text {
	return Text{Format: format, Values: values}
}

// IsZero reports whether there is nothing to say.
func (t Text) IsZero() bool { return t.Format == "" }

// Args returns the values for a Printf.
func (t Text) Args() []any {
	args := make([]any, len(t.Values))
	for i, value := range t.Values {
		args[i] = value
	}
	return args
}

// String returns the sentence in English.
func (t Text) String() string { return fmt.Sprintf(t.Format, t.Args()...) }
