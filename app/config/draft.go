package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"flavium/app/contest"
)

const defaultMemory = 6 * contest.GiB

// draft is a contest on its way from the file to a kit.
type draft struct {
	tenant
	at      place
	dir     string // paths are relative to it
	contest *contest.Contest
	source  Source
	entries []entry // the kit's files

	scripts       []entry // those of its languages
	scriptFolders []scriptFolder
	// ownSettings is what the lecturer has written about languages that may change a result.
	ownSettings [][]string
	toolchains  toolchains
}

func newDraft(t tenant, at place, dir string) *draft {
	d := &draft{tenant: t, at: at, dir: dir, source: Source{Lines: at.linesBelow(), ScriptFolders: map[string]string{}}}
	d.contest = &contest.Contest{
		ID:               t.ID,
		Title:            cmp.Or(strings.TrimSpace(t.Title), t.ID),
		Introduction:     renderMarkup(t.Introduction),
		LeaderboardHints: renderMarkup(t.LeaderboardHints),
		PrivacyNote:      renderMarkup(t.PrivacyNote),
		Timing:           contest.Timing{Repeats: int(t.Timing.Repeats), Top: int(t.Timing.Top), Budget: time.Duration(t.Timing.Budget)},
		Tickets:          oneOf(t.Tickets, at.key("tickets"), contest.NoTickets, contest.SelfServiceTickets, contest.IssuedTickets),
		UploadsPerDay:    int(t.UploadsPerDay),
		Kit: &contest.Kit{
			Order:  oneOf(t.ScoreOrder, at.key("scoreOrder"), contest.Highest, contest.Lowest),
			Limits: t.Limits.withDefaults(t.Instances != ""),
		},
	}
	if t.UploadsPerDay > 0 && d.contest.Tickets == contest.NoTickets {
		at.key("uploadsPerDay").fault(`uploadsPerDay counts for each ticket, and there are none; add "tickets: self-service" or "tickets: issued"`)
	}
	if t.FinalInstances != "" && t.KeepUploadsUntil.text == "" && !slices.Contains(at.report.unread, at.key("keepUploadsUntil").path) {
		at.key("finalInstances").fault("a final runs uploads again, and they are erased after evaluation; set keepUploadsUntil to a date after the final")
	}
	readDates(t, at, d.contest)
	d.readEnv()
	d.readColumns()
	d.readLanguages()
	d.readScoring()
	d.readRanking()
	d.findFiles()
	return d
}

func oneOf[T ~string](text string, at place, choices ...T) T {
	words := make([]string, len(choices))
	for i, choice := range choices {
		if words[i] = string(choice); strings.EqualFold(text, words[i]) {
			return choice
		}
	}
	at.fault("%s %q is not known; write %s or %s", at.name(), text, strings.Join(words[:len(words)-1], ", "), words[len(words)-1])
	return T(text)
}

func (l limits) withDefaults(hasInstances bool) contest.Limits {
	runTime := 5 * time.Minute
	if hasInstances {
		runTime = 10 * time.Second
	}
	runTime = cmp.Or(time.Duration(l.RunTime), runTime)
	return contest.Limits{
		Upload:    contest.Bytes(l.Upload),
		ResetTime: time.Duration(l.ResetTime),
		RunTime:   runTime,
		Grace:     time.Duration(l.Grace),
		JobTime:   cmp.Or(time.Duration(l.JobTime), max(10*time.Minute, runTime)),
		CheckTime: time.Duration(l.CheckTime),
		Memory:    cmp.Or(contest.Bytes(l.Memory), memoryForHost()),
		Processes: int(l.Processes),
		Disk:      contest.Bytes(l.Disk),
		Output:    contest.Bytes(l.Output),
		Log:       contest.Bytes(l.Log),
		Waiting:   int(l.Waiting),
	}
}

// memoryForHost rounds down, because the total differs a little from boot to boot.
func memoryForHost() contest.Bytes {
	var info syscall.Sysinfo_t
	if err := syscall.Sysinfo(&info); err != nil {
		return defaultMemory
	}
	share := contest.Bytes(info.Totalram) * contest.Bytes(info.Unit) / 4 * 3
	return min(defaultMemory, share-share%(16*contest.MiB))
}

var (
	idPattern  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	envPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// reservedID reports whether the server has a use of its own for /id.
func reservedID(id string) bool {
	return slices.Contains([]string{
		"admin", "api", "assets", "events", "favicon.ico", "healthz", "language", "metrics", "privacy", "results", "robots.txt", "submit",
	}, id)
}

// checkIDs ignores case, as URLs here do.
func checkIDs(drafts []*draft) {
	lines := map[string]int{}
	for _, d := range drafts {
		at, id := d.at.key("id"), strings.ToLower(d.ID)
		switch first, taken := lines[id]; {
		case reservedID(id):
			at.fault("id %q is reserved for the server's own pages; choose another", d.ID)
		case !idPattern.MatchString(id):
			at.fault(`id %q cannot be part of a URL; use up to 64 letters a-z, digits, "-" and "_", and start with a letter or digit`, d.ID)
		case taken:
			at.fault("id %q is already used on line %d; give each contest an id of its own", d.ID, first)
		default:
			lines[id] = at.line()
		}
	}
}

func (d *draft) readEnv() {
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		if !envPattern.MatchString(name) || strings.ContainsRune(string(d.Env[name]), 0) {
			d.at.key("env").key(name).fault(`%q cannot be set in env; write "NAME: value", with letters, digits and "_" in the name`, name)
		}
		d.contest.Kit.Env = append(d.contest.Kit.Env, name+"="+string(d.Env[name]))
	}
}

func (d *draft) readColumns() {
	seen := map[string]bool{}
	for i, column := range d.Columns {
		switch at := d.at.key("columns").index(i).key("key"); {
		case column.Key == "":
			at.fault(`this column has no key; add "key:" with a name from the checker's metrics.json`)
		case seen[column.Key]:
			at.fault("there is already a column for %q; remove one", column.Key)
		}
		seen[column.Key] = true
		d.contest.Columns = append(d.contest.Columns, contest.Column{Key: column.Key, Title: cmp.Or(column.Title, column.Key)})
	}
}

func readOperator(o operator, at place) contest.Operator {
	if o.ImprintURL != "" {
		address, err := url.Parse(o.ImprintURL)
		onWeb := err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
		if !onWeb && (err != nil || !strings.HasPrefix(o.ImprintURL, "/")) {
			at.key("imprintUrl").fault("imprintUrl %q is not a web address; start it with https://", o.ImprintURL)
		}
	}
	return contest.Operator(o)
}
