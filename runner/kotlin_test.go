//go:build linux

package runner

import (
	"os"
	"path/filepath"
	"testing"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/e2e/need"
)

// deployment is laid out as the Kotlin flavium is in use: scripts, template and
// work folder beside the configuration, and the last job's files still there.
var deployment = map[string]string{
	"config.yaml": `tenants:
  - id: sat
    title: SAT exercise
    introduction: <p>Upload your solver.</p>
    leaderboardHints: Sorted by score, then time.
    privacyNote: Please upload no personal data.
    uploadFilename: MyKuromasuSolver.java
    resetScript: reset.sh
    runScript: run.sh
    regexScore: 'Your score is (\d+\.\d*)'
    workFolder: work
`,
	"reset.sh": `#!/bin/bash
set -e
here=$(dirname "$(readlink -f "$0")")
find $1 -mindepth 1 ! -name '*.java' -delete
cp -r "$here"/template/* $1
cd $1
javac *.java
javap -c -p MyKuromasuSolver.class > listing.txt
python3 "$here/inspect_calls.py" listing.txt
`,
	"inspect_calls.py": `import sys
if "java/lang/System.exit" in open(sys.argv[1]).read():
    sys.exit("System.exit is not allowed")
print("calls are fine")
`,
	"run.sh": `#!/bin/bash
cd $1
time timeout 120 java -Xmx4g -Xms1g -cp . Grader
`,
	"template/Grader.java": `public class Grader {
    public static void main(String[] args) throws Exception {
        String riddle = java.nio.file.Files.readString(java.nio.file.Path.of("riddles/first.txt")).trim();
        System.out.println("Your score is " + MyKuromasuSolver.solve(Integer.parseInt(riddle)) / 2.0);
    }
}
`,
	"template/riddles/first.txt": "25\n",
	"work/Stale.class":           "left by the last job",
	"work/MyKuromasuSolver.java": "the last student's upload",
}

func TestDeploymentOfTheKotlinFlaviumWorksUnchanged(t *testing.T) {
	// Jobs see the system's programs, not those on the tester's PATH.
	for _, program := range []string{"bash", "javac", "javap", "java", "python3", "timeout"} {
		if _, err := os.Stat("/usr/bin/" + program); err != nil {
			need.Missing(t, "/usr/bin/"+program)
		}
	}
	folder := &stage{t: t, kit: &contest.Kit{Dir: t.TempDir()}}
	for name, text := range deployment {
		folder.file(name, text)
	}
	loaded, err := config.Load(t.Context(), filepath.Join(folder.kit.Dir, "config.yaml"), config.Options{DataDir: filepath.Join(folder.kit.Dir, "flavium-data")})
	if err != nil {
		t.Fatal(err)
	}
	s := &stage{t: t, kit: loaded.Contests[0].Kit}

	e := s.upload("class MyKuromasuSolver {\r\n static int solve(int n) { return 7 * n; }\r\n}\r\n").scores(87.5)
	equal(t, "stdout", e.stream(contest.Stdout), "calls are fine\nYour score is 87.5\n")
	contains(t, e.stream(contest.Stderr), "real\t")

	e = s.upload("class MyKuromasuSolver { static int solve(int n) { System.exit(0); return n; } }").is(contest.ResetFailed)
	contains(t, e.stream(contest.Stderr), "System.exit is not allowed")
}
