package e2e

import (
	"net/http"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

// JPlag aborts on a folder that is missing, and on base code of a few tokens. A shell function checks both in its place.
func TestTheManualsJPlagCommandSuitsAnyStarter(t *testing.T) {
	t.Parallel()
	need.Program(t, "bash")
	need.Program(t, "unzip")
	const jplag = `jplag() {
		while [ $# -gt 1 ]; do [ "$1" != -bc ] || [ "$(cat "$2"/* | wc -w)" -ge 12 ]; shift; done
		echo "compares $(ls "$1"/*/Main.java | wc -l)"
	}; jplag`
	for _, starter := range []string{"", "starter: Main.java"} {
		folder := rig.NewFolder(t, rig.Shell("sat", "uploadFilename: Main.java", "keepUploadsUntil: 2099-01-01T00:00:00Z", starter))
		a := folder.Write("Main.java", "class Main {}\n").Start()
		a.Judge("sat", "class Main { int a; }")
		a.Judge("sat", "class Main { int b; }")
		a.Write("sat-uploads.zip", a.Staff(http.MethodGet, "/contests/sat/uploads.zip", "").Is(http.StatusOK).Body)
		r := &reader{t: t, home: t.TempDir(), dir: a.Dir}
		rig.Contains(t, r.follow("docs/data.md", "jplag.jar", "java -jar jplag.jar", jplag), "compares 2")
	}
}
