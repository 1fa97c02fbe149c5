package e2e

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"flavium/app/api"
	"flavium/app/e2e/rig"
	"flavium/app/web"
)

type schema struct {
	Properties map[string]schema
	Items      *schema
}

// fits checks that every object in a value has just the fields that its schema names.
func (s schema) fits(t *testing.T, where string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.Items.fits(t, where, item)
		}
	case map[string]any:
		if s.Properties != nil {
			rig.Equal(t, "the fields of "+where, slices.Sorted(maps.Keys(value)), slices.Sorted(maps.Keys(s.Properties)))
			for name, field := range s.Properties {
				field.fits(t, where+"."+name, value[name])
			}
		}
	}
}

func TestTheOpenAPIDocumentHasEveryCallAndField(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", "tickets: self-service"))
	a := folder.Write("instances/1.in", "1\n").Write("instances/1.ans", "1\n").Start()
	var document struct {
		Paths      map[string]map[string]struct{ Security *[]string }
		Components struct{ Schemas map[string]schema }
	}
	rig.Must(t, yaml.Unmarshal([]byte(a.Get(api.Prefix+"/openapi.yaml").Is(http.StatusOK).Body), &document))

	var described, served []string
	for path, operations := range document.Paths {
		for method, operation := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
			rig.Equal(t, path+" needs a token", operation.Security == nil, strings.HasPrefix(path, "/admin/"))
		}
	}
	for _, route := range web.New(a.Server.Arena, nil, api.Site{}, nil).GetRoutes(true) {
		if path, isCall := strings.CutPrefix(route.Path, api.Prefix); isCall && route.Method != http.MethodHead {
			served = append(served, route.Method+" "+regexp.MustCompile(`:(\w+)`).ReplaceAllString(path, "{$1}"))
		}
	}
	only := func(these, those []string) []string {
		return slices.DeleteFunc(append([]string{}, these...), func(call string) bool { return slices.Contains(those, call) })
	}
	rig.Equal(t, "calls that the document lacks", only(served, described), []string{})
	rig.Equal(t, "calls that the server lacks", only(described, served), []string{})

	ticket := a.Post(api.Prefix+"/contests/sat/tickets", nil)
	code := rig.Between(ticket.Body, `"ticket":"`, `"`)
	a.Staff(http.MethodPost, "/announcements", `{"text":"Hello."}`).Is(http.StatusOK)
	finished, running := a.Judge("sat", "cat", "ticket", code), a.AwaitRunning(a.Submit("sat", rig.Gate("never"), "ticket", code))
	for name, answers := range map[string][]rig.Answer{
		"Submission":  {a.Get(api.Prefix + "/submissions/" + finished.ID), a.Get(api.Prefix + "/submissions/" + running.ID)},
		"Leaderboard": {a.Get(api.Prefix + "/contests/sat/leaderboard")},
		"Contests":    {a.Get(api.Prefix + "/contests")},
		"Refusal":     {a.Get(api.Prefix + "/nothing")},
		"Ticket":      {ticket},
		"Tickets":     {a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count":1}`)},
		"Token":       {a.Staff(http.MethodPost, "/staff", `{"name":"Tutor"}`)},
	} {
		if document.Components.Schemas[name].Properties == nil {
			t.Errorf("there is no schema %s", name)
		}
		for _, answer := range answers {
			document.Components.Schemas[name].fits(t, name, rig.Decode[any](answer))
		}
	}
}
