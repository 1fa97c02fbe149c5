package config_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWhichFilesAreInstances(t *testing.T) {
	tests := []struct {
		rule  string
		files string
		want  string // NAME:ANSWER, and * for a sample
	}{
		{"natural order", "10.in 2.in B1.in a10.in a9.in 1-2.in 1.in", "1 1-2 2 10 a9 a10 B1"},
		{"*.in files shut out the others", "1.in 1.ans 1.desc README", "1:1.ans"},
		{"otherwise all but answers", "a.cnf a.ans b.cnf b.cnf.out c", "a.cnf:a.ans b.cnf:b.cnf.out c"},
		{".ans beats .out", "1.in 1.ans 1.out 2.in 2.out", "1:1.ans 2:2.out"},
		{"endings in capitals", "A.IN A.ANS", "A:A.ANS"},
		{"samples come first", "a/1.in sample/2.in samples.in", "*sample/2 a/1 samples"},
		{"sample and secret shut out the rest", "sample/1.in secret/g/1.in extra/1.in 1.in", "*sample/1 secret/g/1"},
		{"a folder named sample among the secret ones is secret", "sample/1.in secret/sample/1.in", "*sample/1 secret/sample/1"},
		{"Kattis's tests of validators are left out", "secret/1.in invalid_input/1.in", "secret/1"},
		{"clutter is left out", "a .DS_Store ._a Thumbs.db desktop.ini a~ a.bak #a# __MACOSX/a .git/a a:Zone.Identifier", "a"},
	}
	for _, test := range tests {
		s := newSite(t, files{"checker/check.sh": script})
		for name := range strings.FieldsSeq(test.files) {
			s.write(files{"in/" + name: name})
		}
		kit := s.contest("instances: in", "checkScript: checker/check.sh").Kit
		var got []string
		for _, instance := range kit.Instances {
			text := instance.Name
			if !strings.HasPrefix(read(t, kit, instance.Input), text) {
				t.Errorf("%s has another's input", text)
			}
			if instance.Answer != "" {
				text += ":" + read(t, kit, instance.Answer)
			}
			if instance.Sample {
				text = "*" + text
			}
			got = append(got, text)
		}
		equal(t, test.rule, strings.Join(got, " "), test.want)
	}
}

func TestGroupsTakeEachHiddenInstanceOnce(t *testing.T) {
	s := newSite(t, files{"checker/check.sh": script, "in/sample/1.in": "", "in/secret/a/1.in": "", "in/secret/ab/1.in": "", "in/secret/ab/2.in": ""})
	with := func(more ...string) []string { return append(more, "instances: in", "checkScript: checker/check.sh") }
	const both = "groups: [{folder: secret/ab/, points: 70}, {folder: ./secret/a, points: 30}]"
	kit, groups := s.contest(with(both)...).Kit, []int{}
	for _, instance := range kit.Instances {
		groups = append(groups, instance.Group)
	}
	equal(t, "groups", groups, []int{0, 2, 1, 1})
	plain := s.contest(with()...).Kit.Revision
	equal(t, "the same revision under groups, all and other rules", []bool{
		kit.Revision == plain, s.contest(with("ranking: {require: all}")...).Kit.Revision == plain,
		s.contest(with("ranking: {by: time, relative: true, penalty: 2, require: no-rejected}")...).Kit.Revision == plain,
	}, []bool{false, false, true})
	for settings, want := range map[string]string{
		"groups: [{folder: secret/a, points: 1}]":                              `"secret/ab/1" is in no group`,
		"groups: [{folder: in/secret, points: 1}]":                             `such as "secret/ab"`,
		"groups: [{folder: secret/a, points: 1}, {folder: secret, points: 1}]": "overlaps an earlier group",
		"groups: [{folder: secret}]":                                           `needs "points:"`,
		both + "\nranking: {relative: true}":                                   "cannot be relative",
		both + "\nscoreOrder: lowest":                                          "the lowest score cannot win",
	} {
		if _, err := s.try(oneContest(with(strings.Split(settings, "\n")...)...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}

func TestAKattisPackage(t *testing.T) {
	s := newSite(t, files{
		"data/testdata.yaml": "# nothing\n", "data/sample/1.in": "", "data/sample/1.ans": "0",
		"data/sample/test_group.yaml":  "output_validator_args: [case_sensitive]\n",
		"data/secret/g1/testdata.yaml": "\ufeffaccept_score: 30\r\n", "data/secret/g1/1.in": "5", "data/secret/g1/1.ans": "6",
		"data/secret/g2/1.in": "-> ../g1/1.in", "data/secret/g2/1.ans": "-> ../g1/1.ans",
	})
	loaded := s.load(oneContest("instances: data", "checkArgs: [case_sensitive]"))
	kit := loaded.Contests[0].Kit
	equal(t, "instances", len(kit.Instances), 3)
	equal(t, "a linked answer", read(t, kit, kit.Instances[2].Answer), "6")
	equal(t, "group scoring", loaded.Sources["sat"].GroupScoring, []string{s.path("data/secret/g1/testdata.yaml")})
}

func TestFinalInstancesStayOutOfTheContest(t *testing.T) {
	s := newSite(t, files{"in/1.in": "", "in/final/sample/2.in": "", "in/final/3.in": "", "checker/check.sh": script})
	kit := s.contest("instances: in", "finalInstances: in/final", "checkScript: checker/check.sh", "keepUploadsUntil: 2027-01-01T00:00Z").Kit
	equal(t, "counts", []int{len(kit.Instances), len(kit.FinalInstances)}, []int{1, 1})
	equal(t, "the final", kit.FinalInstances[0].Name, "3")
}

func TestACheckerNeedsNoInstances(t *testing.T) {
	kit := newSite(t, files{"checker/check.sh": script}).contest("checkScript: checker/check.sh").Kit
	equal(t, "scoring", []string{kit.CheckScript, kit.RegexScore}, []string{"check/check.sh", ""})
}

func TestTextIsCleanedAndBinaryIsNot(t *testing.T) {
	cleaned := map[string]string{
		"1 2\r\nä\r\n":                     "1 2\nä\n",
		"1\r2\r":                           "1\n2\n",
		"\ufeff1\n":                        "1\n",
		"\ufeff1\r\n2\n":                   "1\n2\n",
		"Gr\xf6\xdfe\r\n2\r\n":             "Gr\xf6\xdfe\n2\n",
		"\xff\xfe1\x00\r\x00\n\x00":        "1\n",
		" # \n\n":                          " # \n\n",
		"\x89PNG\r\n\x1a\n":                "\x89PNG\r\n\x1a\n",
		"\ufeff\x00\r\n":                   "\ufeff\x00\r\n",
		"\xff\xfe\x01\x00\r\x00\n\x00":     "\xff\xfe\x01\x00\r\x00\n\x00",
		"\xff\xfe\xff\xff\xfe\xff\x41\x00": "\xff\xfe\xff\xff\xfe\xff\x41\x00",
	}
	random := rand.NewChaCha8([32]byte{})
	for _, start := range []string{"\r\n", "\ufeff", "\xff\xfe", "\xfe\xff"} {
		for range 10 {
			noise := make([]byte, 32)
			_, _ = random.Read(noise)
			cleaned[start+string(noise)] = start + string(noise)
		}
	}
	s := newSite(t, nil)
	for saved, want := range cleaned {
		s.write(files{"in/1.in": saved, "in/1.ans": saved})
		kit := s.contest("instances: in").Kit
		equal(t, "input and answer", []string{read(t, kit, kit.Instances[0].Input), read(t, kit, kit.Instances[0].Answer)}, []string{want, want})
	}
}
