package rig

import (
	"fmt"
	"net/http"
	"net/url"
)

// Submission is the JSON of one. What is null stays zero.
type Submission struct {
	ID, Contest, Pseudonym, URL string
	State, Verdict, Message     string
	Position, Rank, Runs        int
	Score                       float64
	TimeMS                      float64 `json:"time_ms"`
	Language, Unranked          string
	Stdout, Stderr              string
	Instances                   []struct{ Name, Verdict, Message string }
}

// Page returns the path of the submission's page.
func (s Submission) Page() string { return "/" + s.Contest + "/results?id=" + s.ID }

// Events returns the path of that page's stream.
func (s Submission) Events() string { return "/" + s.Contest + "/results/events?id=" + s.ID }

// Submit uploads through the JSON call. Fields are names and values in turn.
func (c *Client) Submit(contest, source string, fields ...string) Submission {
	c.t.Helper()
	return Decode[Submission](c.Upload("/api/v1/contests/"+contest+"/submissions", source, fields...).Is(http.StatusCreated))
}

// SubmitForm uploads as a browser does, which sets the cookie.
func (c *Client) SubmitForm(contest, source string) Submission {
	c.t.Helper()
	page, err := url.Parse(c.Upload("/"+contest+"/submit", source).Is(http.StatusSeeOther).Header.Get("Location"))
	Must(c.t, err)
	return c.Read(Submission{ID: page.Query().Get("id")})
}

// Read returns a submission as it is now.
func (c *Client) Read(s Submission) Submission {
	c.t.Helper()
	return Decode[Submission](c.Get("/api/v1/submissions/" + s.ID).Is(http.StatusOK))
}

// AwaitThat reads a submission after each event on its stream, until it meets a condition.
func (c *Client) AwaitThat(s Submission, holds func(Submission) bool) Submission {
	c.t.Helper()
	stream := c.Stream(s.Events())
	defer stream.Close()
	for {
		stream.Next()
		if s = c.Read(s); holds(s) {
			return s
		}
	}
}

// Await returns a submission once it has finished or been cancelled.
func (c *Client) Await(s Submission) Submission {
	c.t.Helper()
	return c.AwaitThat(s, func(s Submission) bool { return s.State == "finished" || s.State == "cancelled" })
}

// AwaitRunning returns a submission once it runs. It had better stop at a [Gate].
func (c *Client) AwaitRunning(s Submission) Submission {
	c.t.Helper()
	return c.AwaitThat(s, func(s Submission) bool { return s.State == "running" })
}

// Judge uploads and returns the result.
func (c *Client) Judge(contest, source string, fields ...string) Submission {
	c.t.Helper()
	return c.Await(c.Submit(contest, source, fields...))
}

// Leaderboard is the JSON of one.
type Leaderboard struct {
	Total, Pending     int
	Entries, Baselines []struct {
		Rank                int
		Pseudonym, Language string
		Score               float64
		TimeMS              float64 `json:"time_ms"`
	}
}

// Scores returns the entries' scores in order.
func (l Leaderboard) Scores() []float64 {
	scores := []float64{}
	for _, entry := range l.Entries {
		scores = append(scores, entry.Score)
	}
	return scores
}

// Leaderboard returns the first thousand rows of a public leaderboard.
func (c *Client) Leaderboard(contest string) Leaderboard {
	c.t.Helper()
	return Decode[Leaderboard](c.Get("/api/v1/contests/" + contest + "/leaderboard?limit=1000").Is(http.StatusOK))
}

// StaffPath returns where staff find a submission: beneath /admin, and beneath /api/v1/admin.
// With tickets, it is the newest of that pseudonym.
func (c *Client) StaffPath(s Submission) string {
	c.t.Helper()
	query := url.Values{"contest": {s.Contest}, "pseudonym": {s.Pseudonym}}
	found := Decode[struct {
		Submissions []struct {
			Number    int
			Pseudonym string
		}
	}](c.Staff(http.MethodGet, "/submissions?"+query.Encode(), "").Is(http.StatusOK))
	for _, record := range found.Submissions {
		if record.Pseudonym == s.Pseudonym {
			return fmt.Sprintf("/submissions/%d", record.Number)
		}
	}
	c.t.Fatalf("staff do not find %s", s.Pseudonym)
	return ""
}
