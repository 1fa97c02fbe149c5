package uploads

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/cli"
	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
	"flavium/runner/languages"
)

// A dialect is what it takes to write the same programs in each built-in language.
type dialect struct {
	name, file string
	frame      string // a program, with its declarations and then its main function's body
	// The rest are bodies.
	right, wrong, crashing, slow, greedy string
	refused                              string // asks at once for more than any machine has
	most                                 string // uses 200 of the 256 MiB
	recursion, deep                      string // a declaration, and a body that goes a million calls deep
}

var dialects = []dialect{
	{
		name: "c", file: "Lösung 1.C", frame: "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n%s\nint main(void) { %s }\n",
		right: `double n; scanf("%lf", &n); printf("%.0f\n", pow(n, 2));`, wrong: `puts("0");`, crashing: `*(volatile int *)0 = 1;`, slow: `sleep(600);`,
		greedy:    `for (;;) *(volatile char *)malloc(4000) = 1;`,
		most:      `volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1; puts("49");`,
		recursion: `int down(int d) { volatile int keep = d; if (d) down(d - 1); return keep; }`, deep: `down(1000000); puts("49");`,
	},
	{
		name: "cpp", file: "a.cc", frame: "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n%s\nint main() { %s }\n",
		right: `int n; std::cin >> n; std::cout << n * n;`, wrong: `std::cout << 0;`, crashing: `std::vector<int>().at(1);`,
		slow: `std::this_thread::sleep_for(std::chrono::minutes(10));`, greedy: `for (std::deque<long> all;;) all.push_back(1);`,
		refused: `std::vector<char> all(1L << 50); std::cout << all[7];`, most: `std::vector<char> all(200 << 20, 49); std::cout << +all[rand() % 99];`,
		recursion: `int down(int d) { volatile int keep = d; if (d) down(d - 1); return keep; }`, deep: `down(1000000); std::cout << 49;`,
	},
	{
		name: "java", file: "Square.java", frame: "public class Square { %s\npublic static void main(String[] a) throws Exception { %s } }\n",
		right: `int n = new java.util.Scanner(System.in).nextInt(); System.out.println(n * n);`, wrong: `System.out.println(0);`,
		crashing: `a[1] = "";`, slow: `Thread.sleep(600_000);`, greedy: `for (var all = new java.util.ArrayList<long[]>();;) all.add(new long[9999]);`,
		refused: `int[] all = new int[400_000_000];`, most: `byte[] all = new byte[185 << 20]; java.util.Arrays.fill(all, (byte) 49); System.out.println(all[7]);`,
		recursion: `static int down(int d) { return d == 0 ? 0 : 1 + down(d - 1); }`, deep: `System.out.println(down(1_000_000) - 999_951);`,
	},
	{
		name: "python", file: "square.py", frame: "import time\n%s\n%s\n",
		right: `print(int(input()) ** 2)`, wrong: `print(0)`, crashing: `1 / 0`, slow: `time.sleep(600)`, greedy: "all = []\nwhile True: all.append('x' * 99999 + str(len(all)))",
		refused: `[0] * 2**50`, most: `print((b"1" * (200 << 20))[7])`,
		recursion: `def down(d): return d and 1 + down(d - 1)`, deep: `print(down(300_000) - 299_951)`,
	},
	{
		name: "rust", file: "square.rs", frame: "%s\nfn main() { %s }\n",
		right: `let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!("{}", s.trim().parse::<i32>().unwrap().pow(2));`,
		wrong: `println!("0");`, crashing: `panic!();`, slow: `std::thread::sleep(std::time::Duration::from_secs(600));`,
		greedy:    `let mut all = vec![]; while all.len() < 1 << 20 { all.push(vec![1u8; 99999]); } println!("{:?}", all);`,
		refused:   `println!("{:?}", vec![1u8; 1 << 50]);`,
		most:      `let all = vec![49u8; 200 << 20]; println!("{}", unsafe { std::ptr::read_volatile(&all[7]) });`,
		recursion: `fn down(d: u32) -> u32 { if d > 0 { down(d - 1); } unsafe { std::ptr::read_volatile(&d) } }`,
		deep:      `println!("{}", std::thread::spawn(|| down(1_000_000)).join().unwrap() - 999_951);`,
	},
	{
		name: "go", file: "square_test.go", frame: "package main\nimport (\"fmt\"; \"time\")\nvar debug, _ = time.Now, fmt.Sprint\n%s\nfunc main() { %s }\n",
		right: `var n int; fmt.Scan(&n); fmt.Println(n * n)`, wrong: `fmt.Println(0)`, crashing: `panic(1)`, slow: `time.Sleep(time.Hour)`,
		greedy:  `var all []string; for { all = append(all, fmt.Sprintf("%99999d", 1)) }`,
		refused: `fmt.Println(make([]byte, 1<<45))`, most: `all := make([]byte, 200<<20); for i := range all { all[i] = 49 }; fmt.Println(all[7])`,
		recursion: `func down(d int) int { if d == 0 { return 0 }; return 1 + down(d-1) }`, deep: `fmt.Println(down(1000000) - 999951)`,
	},
}

func (d dialect) program(body string) string { return fmt.Sprintf(d.frame, d.recursion, body) }

func needLanguages(t *testing.T) {
	for _, language := range languages.All() {
		need.Program(t, language.Program)
	}
}

// submitPath runs "flavium submit --json".
func submitPath(t *testing.T, path, address string, flags ...string) rig.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*rig.Patience) // the setups come first
	defer cancel()
	var stdout strings.Builder
	cli.Run(ctx, append([]string{"submit", path, "--url", address, "--json"}, flags...), &stdout, io.Discard)
	return rig.Answer{Body: stdout.String()}
}

func instanceVerdict(s rig.Submission) string {
	if len(s.Instances) == 0 {
		return s.Verdict
	}
	return s.Instances[0].Verdict
}

// One arena serves all the subtests, since setting up six languages takes a while.
func TestBuiltInLanguages(t *testing.T) {
	t.Parallel()
	needLanguages(t)
	const all, squares = "languages: [c, cpp, java, python, rust, go]", "instances: instances"
	a := rig.NewFolder(t,
		rig.Plain("six", all, squares, "limits: {runTime: 1m, memory: 256MiB}"),
		rig.Plain("quick", all, squares, "limits: {runTime: 300ms}"),
		rig.Plain("roomy", "languages: [java]", squares, "limits: {runTime: 1m, memory: 1GiB}"),
		rig.Plain("flags", "languages: [{name: c, flags: [-DN=49]}, {name: java, flags: [-ea, --release, 11]}]", squares, "limits: {runTime: 1m}"),
		rig.Plain("projects", all, squares, "submission: project", "limits: {runTime: 1m}"),
	).Write("instances/sample/1.in", "7\n").Write("instances/sample/1.ans", "49\n").Start()
	fromSubmit := func(contest, name, source string, flags ...string) rig.Submission {
		file := filepath.Join(t.TempDir(), name)
		rig.Must(t, os.WriteFile(file, []byte(source), 0o644))
		return decodeSubmission(t, submitPath(t, file, a.URL+"/"+contest+"/", flags...))
	}
	fromPage := func(contest, name, source string, _ ...string) rig.Submission {
		page, err := url.Parse(a.UploadFiles("/"+contest+"/submit", "", name, source).Is(http.StatusSeeOther).Header.Get("Location"))
		rig.Must(t, err)
		return a.Await(a.Read(rig.Submission{ID: page.Query().Get("id")}))
	}
	expect := func(t *testing.T, what string, s rig.Submission, want string) {
		t.Helper()
		if got := instanceVerdict(s); got != want {
			t.Errorf("%s: got %s, want %s\n%s\n%.2000s", what, got, want, s.Message, s.Stdout+s.Stderr)
		}
	}

	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			for _, upload := range []func(contest, name, source string, flags ...string) rig.Submission{fromSubmit, fromPage} {
				right := upload("six", d.file, d.program(d.right))
				expect(t, "right", right, "accepted")
				rig.Equal(t, "the language", right.Language, d.name)
				expect(t, "wrong", upload("six", d.file, d.program(d.wrong)), "rejected")
				expect(t, "crashing", upload("six", d.file, d.program(d.crashing)), "run-failed")
				expect(t, "slow", upload("quick", d.file, d.program(d.slow)), "time-limit")
				expect(t, "greedy", upload("six", d.file, d.program(d.greedy)), "memory-limit")
			}
			if d.refused != "" {
				expect(t, "refused memory", fromPage("six", d.file, d.program(d.refused)), "memory-limit")
			}
			expect(t, "most of the memory", fromPage("six", d.file, d.program(d.most)), "accepted")
			expect(t, "a deep recursion", fromPage("six", d.file, d.program(d.deep)), "accepted")
			expect(t, "no program", fromPage("six", d.file, "}{ ("), "reset-failed")
			comment := map[bool]string{true: "# ", false: "// "}[d.name == "python"]
			expect(t, "Windows-1252", fromPage("six", d.file, comment+"Gr\xf6\xdfe\r\n"+d.program(d.right)), "accepted")
			expect(t, "a byte order mark, and --language", fromSubmit("six", "notes.txt", "\uFEFF"+d.program(d.right), "--language", d.name), "accepted")
			expect(t, "the starter", fromPage("six", d.file, a.Get("/six/starter?language="+d.name).Is(http.StatusOK).Body), "rejected")
		})
	}

	t.Run("the leaderboard", func(t *testing.T) {
		whole := a.Leaderboard("six")
		python := rig.Decode[rig.Leaderboard](a.Get("/api/v1/contests/six/leaderboard?language=python").Is(http.StatusOK))
		rig.Equal(t, "the rows in Python", python.Total, whole.Total/6)
		for _, entry := range python.Entries {
			rig.Equal(t, "a row in Python", entry, whole.Entries[entry.Rank-1])
			rig.Equal(t, "its language", entry.Language, "python")
		}
		a.Staff(http.MethodGet, "/contests/six/export.csv", "").Is(http.StatusOK, "number,language", ",python")
		a.Staff(http.MethodGet, "/contests/six/export.json", "").Is(http.StatusOK, `"language":"rust"`)
		page := a.Visitor().Get("/six/?language=python").Is(http.StatusOK, "gcc solution.c -O2", "<small>rustc 1.", "starter?language=rust").Body
		rig.Equal(t, "the page's rows in Python", strings.Count(page, `<small class="language">Python`), python.Total)
		rig.Equal(t, "all its rows", strings.Count(page, `<small class="language">`), python.Total)
	})

	t.Run("ordinary Java", func(t *testing.T) {
		const main = `public static void main(String[] a) { System.out.println(49); }`
		for rule, source := range map[string]string{
			"a package":                 "package sheet1.a;\npublic class Aufgabe { " + main + " }",
			"main in the second class":  "class Edge { int to; }\nclass Solver { " + main + " }",
			"main in a nested class":    "public class Outer { static class Inner { " + main + " } }",
			"a helper with a main, too": "class Helper { public static void main(String[] a) {} }\npublic class Solver { " + main + " }",
			"main with dots":            "public enum Größe { A; public static void main(String... a) { System.out.println(49); } }",
			"one array of 534 MiB":      "class Main { public static void main(String[] a) { int[] x = new int[140_000_000]; System.out.println(49); } }",
			"200 threads":               "class Main { public static void main(String[] a) { for (int i = 0; i < 200; i++) new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(300_000_000)).start(); System.out.println(49); } }",
		} {
			expect(t, rule, fromPage("roomy", "x.java", source), "accepted")
		}
		expect(t, "one array of 1.5 GiB", fromPage("roomy", "x.java", "class Main { public static void main(String[] a) { int[] x = new int[400_000_000]; } }"), "memory-limit")
		rig.Contains(t, fromPage("roomy", "x.java", "class A {}").Stderr, "No class has the method")
		rig.Contains(t, fromPage("roomy", "x.java", "class A {"+main+"} class B {"+main+"}").Stderr, "Both A and B")
	})

	t.Run("flags", func(t *testing.T) {
		expect(t, "a macro", fromPage("flags", "a.c", dialects[0].program(`printf("%d", N);`)), "accepted")
		expect(t, "an assertion", fromPage("flags", "a.java", dialects[2].program(`assert false; System.out.println(49);`)), "run-failed")
		expect(t, "a newer Java's record", fromPage("flags", "a.java", dialects[2].program(`record R() {}`)), "reset-failed")
	})

	t.Run("projects", func(t *testing.T) {
		for language, files := range map[string][]string{
			"c": {"src/my main.c", "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", n()); }", "src/n.c", "int n(void) { return 49; }",
				"include/n.h", "int n(void);", "tests/t.c", "int main(void) {}", "cmake-build-debug/id.c", "int main(void) {}"},
			"cpp": {"main.cpp", "#include <iostream>\nint n();\nint main() { std::cout << n(); }", "n.cc", "int n() { return 49; }", "plot.py", "1"},
			"java": {"src/app/App.java", "package app; public class App { public static void main(String[] a) { System.out.println(lib.N.N); } }",
				"src/lib/N.java", "package lib; public class N { public static int N = 49; } // Gr\xf6\xdfe", "src/module-info.java", "module sheet {}", "README", "x"},
			"python": {"solve.py", "from lib.n import n\nif __name__ == '__main__': print(n)", "lib/n.py", "n = 49", "old.py", "print 'no'"},
			"rust":   {"Cargo.toml", "[package]", "src/main.rs", `mod n; fn main() { println!("{}", n::N); }`, "src/n.rs", "pub const N: i32 = 49;"},
			"go": {"go.mod", "module sheet\ngo 1.18\n", "cmd/solve/solve.go", "package main\nimport (\"encoding/hex\"; \"fmt\"; \"sheet/n\")\nfunc main() { fmt.Println(hex.EncodeToString([]byte{n.N})) }",
				"n/n.go", "package n\nconst N = 0x49"},
		} {
			s := a.JudgeFiles("projects", files...)
			expect(t, language, s, "accepted")
			rig.Equal(t, "the language", s.Language, language)
		}
		rig.Contains(t, a.JudgeFiles("projects", "a.py", "print(49)", "b.py", "print(49)").Stderr, "Name that file main.py")
	})

	t.Run("refusals", func(t *testing.T) {
		const call = "/api/v1/contests/six/submissions"
		a.UploadFiles(call, "", "a.hs", "main = pure ()").Is(http.StatusBadRequest, "unknown_language", "python (.py)")
		a.UploadFiles(call, "cobol", "a.c", "int a;").Is(http.StatusBadRequest, "unknown_language", "cobol")
		a.UploadFiles(call, "", "a.ipynb", `{"nbformat": 4}`).Is(http.StatusBadRequest, "nbconvert")
		rig.Lacks(t, strings.ToLower(a.Get("/six/").Body), "lösung")
	})
}

func TestACheckerIsBuiltFromSourceInEachLanguage(t *testing.T) {
	t.Parallel()
	needLanguages(t)
	// Each accepts if it is called with the input, the answer and the feedback folder.
	checkers := map[string]string{
		"check.c":    "#include \"verdicts.h\"\nint main(int n, char **a) { return n == 4 ? ACCEPTED : 43; }",
		"check.cc":   "#include \"verdicts.h\"\nint main(int n, char **a) { return n == 4 ? ACCEPTED : 43; }",
		"Judge.java": "\uFEFFpublic class Judge { public static void main(String[] a) { System.exit(a.length == 3 ? 42 : 43); } }",
		"check.py":   "#!/usr/bin/env python3\r\nimport sys\r\nsys.exit(42 if len(sys.argv) == 4 else 43)\r\n",
		"check.rs":   "fn main() { std::process::exit(if std::env::args().count() == 4 { 42 } else { 43 }); }",
		"check.go":   "package main\nimport \"os\"\nfunc main() { os.Exit(38 + len(os.Args)) }",
	}
	folder := rig.NewFolder(t).Write("checkers/verdicts.h", "#define ACCEPTED 42\n").Write("broken/check.c", "int main(void) { return forgotten; }")
	contests := []string{rig.Shell("broken", "checkScript: broken/check.c")}
	for name, source := range checkers {
		folder.Write("checkers/"+name, source)
		contests = append(contests, rig.Shell(filepath.Ext(name)[1:], "checkScript: checkers/"+name, "limits: {memory: 16MiB}"))
	}
	folder.Configure(contests...)
	a := folder.Start()
	for name := range checkers {
		rig.Equal(t, name, a.Judge(filepath.Ext(name)[1:], "true").Verdict, "scored")
	}
	rig.Equal(t, "with a checker that does not compile", a.Judge("broken", "true").Verdict, "system-error")
	a.SignIn()
	a.Get("/admin").Is(http.StatusOK, "build the checker", "forgotten")
}

// ownLanguage has shell scripts as uploads. Its setup waits at a gate, and leaves a random stamp.
func ownLanguage(folder *rig.Folder) *rig.Folder {
	return folder.Write("sh/setup.sh", "#!/bin/sh\n"+rig.Gate("setup")+"cat /proc/sys/kernel/random/uuid >stamp\n").
		Write("sh/reset.sh", "#!/bin/sh\necho reset >>\"${0%/*}/stamp\"; true\n").
		Write("sh/run.sh", "#!/bin/sh\ncat \"${0%/*}/stamp\"; echo $FLAVIUM_FLAGS\n. ./main.sh\n")
}

func TestASetupRunsOnceAndNoJobChangesWhatItMade(t *testing.T) {
	t.Parallel()
	configure := func(flag string) string {
		return rig.Plain("own", "mounts: [@GATES@]", "env: {GATES: @GATES@}", `regexScore: 'score (\d)'`,
			"languages: [{name: Shell, flags: ["+flag+"], uploadFilename: main.sh, setupScript: sh/setup.sh, resetScript: sh/reset.sh, runScript: sh/run.sh}]")
	}
	a := ownLanguage(rig.NewFolder(t, configure("-a"))).Start()
	if !a.Sandbox.Confinement().Whole() {
		need.Missing(t, "a whole sandbox")
	}
	a.SignIn()
	rig.Eventually(t, "the dashboard shows the setup", func() bool { return strings.Contains(a.Get("/admin").Body, "is setting up Shell") })
	a.OpenGate("setup")
	const upload = `echo run >>"${0%/*}/stamp"; echo score 1`
	first := a.Judge("own", upload)
	rig.Equal(t, "the first job", first.Language+" "+first.Verdict, "shell scored")
	rig.Contains(t, first.Stdout, "-a\n")
	rig.Lacks(t, first.Stdout, "reset")
	a.Restart()
	rig.Equal(t, "what a job prints after a restart", a.Judge("own", upload).Stdout, first.Stdout)

	stamp, _, _ := strings.Cut(first.Stdout, "\n")
	a.Configure(configure("-b"))
	a.Act("/reload")
	rig.Lacks(t, a.Judge("own", upload).Stdout, stamp)
	rig.Eventually(t, "the old setup is removed", func() bool { return !rig.FilesHold(filepath.Join(a.Data, "kits"), stamp) })
}
