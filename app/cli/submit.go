package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"flavium/app/client"
	"flavium/app/contest"
)

type submitCommand struct {
	File     string `arg:"" help:"Your solution: a file, of whose name only the extension is sent, or a project's folder or archive."`
	URL      string `required:"" placeholder:"CONTEST_URL" help:"The address of the contest's page."`
	Ticket   string `placeholder:"CODE" help:"Your ticket, if the contest uses tickets."`
	Language string `placeholder:"NAME" help:"Its language, where the extension does not tell."`
	JSON     bool   `help:"Print the result as JSON in place of your program's output."`
}

func (submitCommand) Help() string {
	return `Your program's stdout and stderr are passed on apart. Your secret link, your place in the queue and the result go to stderr.

Of a folder, what git ignores is left out.

The exit code is 0 only if the submission has scored. Ctrl-C stops following it, and leaves it in the arena.`
}

func (c submitCommand) Run(ctx context.Context, console Console) error {
	printer := newSubmitPrinter(console, c.JSON)
	submission, err := c.submit(ctx, printer)
	printer.clear()
	if c.JSON {
		err = errors.Join(err, printJSON(console.Out, submission, err))
	}
	switch {
	case err != nil && ctx.Err() != nil && submission.ID != "":
		printer.say("Stopped following. Your submission carries on in the arena; see or delete it at\n  %s", submission.URL)
		return errInterrupted
	case err != nil && ctx.Err() != nil:
		printer.say("flavium: %v", err)
		return errInterrupted
	case err != nil:
		return err
	}
	if printer.conclude(submission); submission.Verdict != contest.Scored {
		return errReported
	}
	return nil
}

// submit returns the latest that is known of the submission, also with an error.
func (c submitCommand) submit(ctx context.Context, printer *submitPrinter) (none client.Submission, err error) {
	page, err := client.ParseAddress(c.URL)
	if err != nil {
		return none, err
	}
	if _, err := os.Stat(c.File); err != nil {
		return none, fmt.Errorf("%w; name your solution's file", err)
	}
	target, err := client.Find(ctx, page)
	if ctx.Err() != nil {
		return none, errors.New("stopped before anything was uploaded")
	}
	if err != nil {
		return none, err
	}
	file, err := target.Load(ctx, c.File)
	if err != nil {
		return none, err
	}
	// A ticket's slip has its code in the address.
	uploaded, err := target.Upload(ctx, file, c.Language, cmp.Or(c.Ticket, page.Query().Get("ticket")))
	if err != nil {
		return none, err
	}
	printer.begin(target, uploaded)
	result, err := target.Follow(ctx, uploaded.ID, printer)
	if err == nil && c.JSON {
		result, err = target.Read(ctx, uploaded.ID)
	}
	if err != nil {
		return printer.latest, err
	}
	return result, nil
}

// printJSON prints one object: the submission if there is one, and otherwise why not.
func printJSON(out io.Writer, submission client.Submission, failure error) error {
	encoder := json.NewEncoder(out)
	if refusal, refused := errors.AsType[*client.Refusal](failure); refused {
		return encoder.Encode(refusal)
	}
	if submission.ID == "" {
		return encoder.Encode(client.Refusal{Code: "upload_failed", Message: failure.Error()})
	}
	return encoder.Encode(submission.JSON)
}
