package export

import (
	"io"

	"flavium/app/view"
)

// Tickets writes new tickets as CSV, each with a link that enters it on the contest's page.
func Tickets(w io.Writer, tickets []view.Ticket, contestURL string) error {
	t := newTable(Commas, "ticket", "pseudonym", "link")
	for _, ticket := range tickets {
		t.add(text(ticket.Code), text(ticket.Pseudonym), text(contestURL+"?ticket="+ticket.Code))
	}
	return t.write(w)
}
