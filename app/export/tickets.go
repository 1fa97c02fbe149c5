package export

import (
	"encoding/csv"
	"io"

	"flavium/app/view"
)

// Tickets writes new tickets as CSV, each with a link that enters it on the contest's page.
func Tickets(w io.Writer, tickets []view.Ticket, contestURL string) error {
	rows := [][]string{{"ticket", "pseudonym", "link"}}
	for _, ticket := range tickets {
		rows = append(rows, []string{ticket.Code, ticket.Pseudonym, contestURL + "?ticket=" + ticket.Code})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
