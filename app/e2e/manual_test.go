package e2e

import (
	"archive/zip"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func manualPages(t *testing.T) (paths []string) {
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../examples/*/README.md"} {
		found, err := filepath.Glob(pattern)
		rig.Must(t, err)
		paths = append(paths, found...)
	}
	return paths
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	rig.Must(t, err)
	return string(text)
}

// commandBlocks returns a page's blocks of shell commands.
func commandBlocks(t *testing.T, path string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readPage(t, path), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// reader follows the manual in a shell of their own.
type reader struct {
	t    *testing.T
	home string
	dir  string
	url  string // stands in for the manual's localhost:8080
}

// follow runs the one block of a page that has a text in it, and returns what it printed.
func (r *reader) follow(page, text string, edits ...string) string {
	r.t.Helper()
	for _, block := range commandBlocks(r.t, "../../"+page) {
		if strings.Contains(block, text) {
			script := `flavium() { (exec -a ` + rig.ProgramName + ` "$PROGRAM" "$@"); }; curl() { command curl -sS --fail-with-body "$@"; }` + "\n" +
				strings.NewReplacer(append(edits, "http://localhost:8080", r.url)...).Replace(block) + "echo; pwd"
			shell := exec.Command("bash", "-ec", script)
			shell.Dir, shell.Env = r.dir, append(rig.Command(r.t).Env, "HOME="+r.home, "PROGRAM="+rig.Command(r.t).Path)
			output, err := shell.CombinedOutput()
			if err != nil {
				r.t.Fatalf("%s: %v\n%s\n%s", page, err, block, output)
			}
			lines := strings.Split(strings.TrimSpace(string(output)), "\n")
			r.dir = lines[len(lines)-1]
			return string(output)
		}
	}
	r.t.Fatalf("%s has no commands with %q", page, text)
	return ""
}

func TestTheManualsCommandsWorkAsWritten(t *testing.T) {
	need.Program(t, "bash")
	need.Program(t, "curl")
	r := &reader{t: t, home: t.TempDir(), dir: t.TempDir()}
	r.follow("README.md", "flavium init", "flavium serve\n", "")
	serve := rig.Command(t, "serve", "--listen", "127.0.0.1:0", "--unconfined", "--job-cpus=-1")
	serve.Dir = r.dir
	server := rig.Launch(t, serve)
	r.url = server.URL

	r.follow("docs/configuration.md", "flavium schema")
	rig.Contains(t, r.follow("docs/running-a-contest.md", "staff add"), "First tutor\t")
	own := server.Await(rig.Submission{Contest: "pairs", ID: rig.Between(r.follow("docs/api.md", "curl -F"), `"id":"`, `"`)})
	rig.Contains(t, r.follow("docs/api.md", "staff()"), `"workers":1`, "Announced", "frozen", own.Pseudonym)

	zipped, err := os.Create(filepath.Join(r.dir, "hand-ins.zip"))
	rig.Must(t, err)
	archive := zip.NewWriter(zipped)
	file, err := archive.Create("a student/receipt.txt")
	rig.Must(t, err)
	_, err = io.WriteString(file, server.Get("/api/v1/submissions/"+own.ID+"/receipt").Is(http.StatusOK).Body)
	rig.Must(t, errors.Join(err, archive.Close(), zipped.Close()))
	rig.Contains(t, r.follow("docs/data.md", "flavium receipts"), "a student/receipt.txt,valid")
	rig.Contains(t, readPage(t, filepath.Join(r.dir, "receipts.csv")), "a student/receipt.txt,valid")

	rig.Must(t, server.End(syscall.SIGTERM))
	rig.Contains(t, r.follow("docs/data.md", "flavium backup"), "is restored")
}

// Commands that need root, other machines or files that we lack cannot be run, but their flags can be checked.
func TestEveryCommandInTheManualIsOneThatExists(t *testing.T) {
	t.Parallel()
	command, checked := regexp.MustCompile("(?m)(?:^|[ `/])flavium ((?:[a-z]+ ?){1,2}--[^`#>|&\n]*)"), 0
	for _, page := range manualPages(t) {
		for _, match := range command.FindAllStringSubmatch(readPage(t, page), -1) {
			args := strings.Fields(match[1])
			if args[0] == "flavium" { // the user's name, and then the program's
				args = args[1:]
			}
			if output, err := rig.Command(t, append(args, "--help")...).CombinedOutput(); err != nil {
				t.Errorf("%s: flavium %s: %s", page, match[1], output)
			}
			checked++
		}
	}
	if checked < 5 {
		t.Errorf("found only %d commands", checked)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n #-]`)
	for _, page := range manualPages(t) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" {
				headings := strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(readPage(t, target), "")), " ", "-")
				rig.Contains(t, headings, "#-"+match[2]+"\n")
			}
		}
	}
}
