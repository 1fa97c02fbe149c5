package contest

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFiguresAreComparedAsShown(t *testing.T) {
	for score, want := range map[float64]string{
		0.12341: "0.12341", 0.12344: "0.12344", 87.5: "87.5", 1.0 / 3: "0.333333", 12345678901: "12345678901",
		1.23456789e-9: "1.23457e-09", -1e-320: "-1e-320", math.Copysign(0, -1): "0", 1e300: "1e+300", 0.30000000000000004: "0.3",
	} {
		if got := FormatScore(RoundScore(score)); got != want {
			t.Errorf("score %v shows as %s, want %s", score, got, want)
		}
	}
	for d, want := range map[time.Duration]string{1249 * time.Microsecond: "1.2 ms", 999960 * time.Microsecond: "1.000 s", 83_456_700_000: "83.457 s"} {
		if got := FormatTime(d); got != want {
			t.Errorf("%v shows as %s, want %s", d, got, want)
		}
	}
}

func TestWhoIsMeasuredAgain(t *testing.T) {
	bar := &Bar{Standing{Score: 10, Time: time.Second}, Scale{Order: Highest}}
	under := func(rule Ranking, score float64) *Bar {
		return &Bar{Standing{Score: score, Time: time.Second}, Scale{Order: Highest, Ranking: rule}}
	}
	for _, test := range []struct {
		rule    string
		bar     *Bar
		first   Standing
		repeats int
		want    int
	}{
		{"anyone while the top has room", nil, Standing{Score: 1, Time: time.Second}, 5, 5},
		{"a better score, however slow", bar, Standing{Score: 11, Time: 5 * time.Second}, 5, 5},
		{"not a worse score, however fast", bar, Standing{Score: 9, Time: 1}, 5, 1},
		{"the same score within 10% of the time", bar, Standing{Score: 10, Time: 1100 * time.Millisecond}, 5, 5},
		{"not beyond that", bar, Standing{Score: 10, Time: 1101 * time.Millisecond}, 5, 1},
		{"a lower sum over more instances, where scores can be negative", &Bar{Standing{Score: -5, Accepted: 1}, Scale{Order: Highest, Signed: true}}, Standing{Score: -10, Accepted: 2, Time: time.Second}, 5, 5},
		{"by time, whatever the score", under(Ranking{By: ByTime}, 1), Standing{Time: 1100 * time.Millisecond}, 5, 5},
		{"by time, not for a better score", under(Ranking{By: ByTime}, 1), Standing{Score: 99, Time: 2 * time.Second}, 5, 1},
		{"not where time parts no tie", under(Ranking{Ties: TiesByUpload}, 1), Standing{Score: 99, Time: time.Second}, 5, 1},
		{"an odd number that fits the budget", nil, Standing{Time: 7 * time.Second}, 5, 3},
		{"once if three do not fit", nil, Standing{Time: 11 * time.Second}, 5, 1},
		{"once if one does not fit", nil, Standing{Time: time.Minute}, 5, 1},
		{"an even setting gives one less", nil, Standing{Time: time.Second}, 4, 3},
	} {
		job := Job{Kit: &Kit{Order: Highest, Limits: Limits{JobTime: time.Hour}}, Bar: test.bar, Timing: Timing{Repeats: test.repeats, Budget: 30 * time.Second}}
		got := 1
		if job.Contends(test.first, nil, 0) {
			got = job.Runs(test.first.Time)
		}
		if got != test.want {
			t.Errorf("%s: got %d runs, want %d", test.rule, got, test.want)
		}
	}
}

func TestRepeatsEndOnceTheMedianIsSettled(t *testing.T) {
	for _, test := range []struct {
		rule    string
		times   []time.Duration // a negative one has failed
		planned int
		want    bool
	}{
		{"three of five agree", []time.Duration{101, 100, 102}, 5, true},
		{"they are 3% apart", []time.Duration{101, 100, 103}, 5, false},
		{"one has failed", []time.Duration{100, -100, 100}, 5, false},
		{"three of nine are too few", []time.Duration{100, 100, 100}, 9, false},
		{"an even number has no median", []time.Duration{100, 100}, 3, false},
	} {
		var done []Measurement
		for _, took := range test.times {
			done = append(done, Measurement{Standing{Time: took.Abs()}, took > 0})
		}
		if got := MedianIsSettled(done, test.planned); got != test.want {
			t.Errorf("%s: got %v", test.rule, got)
		}
	}
}

func TestARepeatThatFailsOrScoresWorseCountsAsTheSlowest(t *testing.T) {
	first := Standing{Score: 5, Time: 20}
	good := func(d time.Duration) Measurement { return Measurement{Standing{Score: 5, Time: d}, true} }
	failed, worse := Measurement{Standing{Time: 1}, false}, Measurement{Standing{Score: 4, Time: 1}, true}
	for _, test := range []struct {
		repeats []Measurement
		want    time.Duration
	}{
		{nil, 20},
		{[]Measurement{good(10), good(12)}, 12},
		{[]Measurement{good(10), failed}, 20},
		{[]Measurement{worse, worse}, 20},
		{[]Measurement{good(10), good(30), worse, failed}, 30},
	} {
		if got, spread := Highest.Median(first, test.repeats); got != test.want || spread.Runs != len(test.repeats)+1 || spread.Fastest < 10 {
			t.Errorf("%v: got %d %+v, want %d", test.repeats, got, spread, test.want)
		}
	}
}

func TestUploadsThatCannotBeSourceAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"": "empty", "\uFEFF\r\n": "empty", "\xca\xfe\xba\xbe\x00": "compiled Java class", "%PDF-1.7": "PDF", "PK\x03\x04": "ZIP",
		"PK\x03\x04[Content_Types].xml": "spreadsheet",
		"\xff\xfec\x00":                 "UTF-16", "\x7fELF\x00": "binary",
		"\uFEFF{\r\n \"cells\": [],\r\n \"nbformat\": 4\r\n}\r\n": "nbconvert",
	} {
		if refusal, ok := errors.AsType[*Refusal](CheckFile("Solver.java", []byte(content))); !ok || !strings.Contains(refusal.Error(), want) {
			t.Errorf("%.20q: got %v, want a refusal with %q", content, refusal, want)
		}
	}
	if err := CheckFile("Solver.java", []byte("// Gr\xfc\xdfe\r\nclass Solver {}\r\n")); err != nil {
		t.Errorf("Windows-1252 with CRLF: %v", err)
	}
	for name, content := range map[string]string{"solver.py": `{"cells": 9}`, "answer.json": `{"nbformat": 4}`} {
		if CheckFile(name, []byte(content)) != nil {
			t.Errorf("%s is refused as %s", content, name)
		}
	}
	if err := CheckFile("solver.jar", []byte("PK\x03\x04\x00")); err != nil {
		t.Errorf("a jar where a jar is asked for: %v", err)
	}
}

func TestPseudonymsAreFriendlyAndNeverRunOut(t *testing.T) {
	unfit := strings.Fields(`black white brown yellow red dark pale fair tan golden bronze ebony olive fat thin tiny big old exotic wild
		ape monkey gorilla baboon chimp coon raccoon pig hog swine cow donkey ass rat snake weasel slug worm toad dog goose camel sheep
		goat chicken turkey whale hippo sloth cougar beaver booby tit cock shag loon dodo vulture hyena skunk`)
	words := slices.Concat(adjectives, animals)
	for _, word := range words {
		if slices.Contains(unfit, strings.ToLower(word)) {
			t.Errorf("%s is unfit", word)
		}
	}
	if slices.Sort(words); len(slices.Compact(words)) != len(adjectives)+len(animals) {
		t.Error("a word stands twice")
	}
	taken, shape := map[string]bool{}, regexp.MustCompile(`^[A-Z][a-z]+ [A-Z][a-z]+( [2-7]{1,6})?$`)
	for len(taken) < 5*len(adjectives)*len(animals) {
		name := Pseudonym(0)
		for collisions := 1; taken[name]; collisions++ {
			name = Pseudonym(collisions)
		}
		if taken[name] = true; len(taken)%50 == 0 && !shape.MatchString(name) {
			t.Fatalf("drew %q", name)
		}
	}
}

func TestTicketCodesForgiveHowTheyAreTyped(t *testing.T) {
	for _, typed := range []string{"K10Z-22AB-0000-XYZ1", " k1oz 22ab\tOoOo xyzl\n", "KI0Z–22AB–0000–XYZi", "k10z22ab0000xyz1"} {
		if got := FormatTicketCode(typed); got != "K10Z-22AB-0000-XYZ1" {
			t.Errorf("%q reads as %q", typed, got)
		}
	}
	for range 100 {
		if code := NewTicketCode(); FormatTicketCode(code) != code || len(code) != 19 || code[0] < 'A' {
			t.Fatalf("issued %q", code)
		}
	}
}

func TestABreakdownKeepsTheFiguresOfEachInstanceThatCounts(t *testing.T) {
	packed := NewBreakdown([]InstanceResult{
		{Sample: true, Verdict: Accepted, Score: -1},
		{Counts: true, Verdict: Accepted, Score: 0.1234567, Time: 300 * time.Microsecond},
		{Counts: true, Verdict: TimeLimit, Time: time.Hour},
		{Counts: true, Verdict: Accepted},
	})
	want := []Figures{{true, 0.1234567, 300 * time.Microsecond}, {false, 0, time.Hour}, {true, 0, 0}}
	if got := slices.Collect(packed.All()); !slices.Equal(got, want) || packed.has(anyNegative) {
		t.Errorf("got %v, negative: %v", got, packed.has(anyNegative))
	}
	// These bytes are in databases.
	if got := NewBreakdown([]InstanceResult{{Counts: true, Verdict: Accepted, Score: -2, Time: time.Millisecond}}); got != "\x01\x01\x29\x00\x00\x00\xc0" || !got.has(anyNegative) {
		t.Errorf("got %q", got)
	}
}
