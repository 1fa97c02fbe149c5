package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"flavium/examples"
)

type initCommand struct {
	Dir      string        `arg:"" help:"The folder to write the contest into."`
	Language []string      `placeholder:"NAME" help:"What students may write in: c (the default), cpp, java, python, rust or go. Repeat it for several."`
	Kind     examples.Kind `enum:"exact,predict" default:"exact" help:"exact: a program is right or wrong. predict: a file of predictions is scored."`
}

func (c *initCommand) Run(ctx context.Context, console Console) error {
	written, err := examples.WriteTemplate(ctx, c.Dir, c.Kind, c.Language)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(console.Out, `Wrote a working contest. Start with %s. Next:

  cd %s
  flavium check    # try it out, and again after each change
  flavium serve    # open it at http://127.0.0.1:8080/

Then upload %s there, or from a second terminal:

  flavium submit %[3]s --url http://127.0.0.1:8080/%s/
`, filepath.Join(c.Dir, "config.yaml"), shellWord(c.Dir), written.Baseline, written.ID)
	return err
}

// shellWord quotes s if a shell would not take it as it is.
func shellWord(s string) string {
	if regexp.MustCompile(`^[\w./-]+$`).MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
