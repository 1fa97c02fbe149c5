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
	Dir      string `arg:"" help:"The folder to write the contest into."`
	Language string `enum:"java,c,cpp,python" default:"c" help:"What students upload: java, c, cpp or python."`
}

func (c *initCommand) Run(ctx context.Context, console Console) error {
	baseline, err := examples.WriteTemplate(ctx, c.Dir, c.Language)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(console.Out, `Wrote a working contest. Start with %s. Next:

  cd %s
  flavium check    # try it out, and again after each change
  flavium serve    # open it at http://127.0.0.1:8080/

Then upload %s there, or from a second terminal:

  flavium submit %[3]s --url http://127.0.0.1:8080/%s/
`, filepath.Join(c.Dir, "config.yaml"), shellWord(c.Dir), baseline, examples.TemplateID)
	return err
}

// shellWord quotes s if a shell would not take it as it is.
func shellWord(s string) string {
	if regexp.MustCompile(`^[\w./-]+$`).MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
