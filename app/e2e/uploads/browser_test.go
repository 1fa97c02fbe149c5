package uploads

import (
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func TestAStudentPicksFilesAndALanguageAndFiltersTheLeaderboard(t *testing.T) {
	need.Program(t, "gcc")
	need.Program(t, "python3")
	a := rig.Start(t, rig.Plain("p", "languages: [c, python]", "submission: project", `regexScore: 'score (\d)'`))
	browser := rig.NewBrowser(t)
	onlooker := browser.Window(a.URL + "/p/")
	onlooker.Press("Python")
	onlooker.AwaitText("#board", "No row is in Python")

	a.JudgeFiles("p", "a.c", "#include <stdio.h>\nint main(void) { puts(\"score 9\"); }")
	w := browser.Window(a.URL + "/p/")
	send := func(language string) {
		rig.Eval[bool](w, `{
			const picked = new DataTransfer(), form = document.querySelector("#upload");
			picked.items.add(new File(["import n\nif __name__ == '__main__': print('score', n.n)"], "solve.py"));
			picked.items.add(new File(["n = 5"], "n.py"));
			picked.items.add(new File(["int unused;"], "old.c"));
			form.elements.file.files = picked.files;
			form.elements.language.value = `+rig.JS(language)+`;
			form.elements.file.multiple }`)
		w.Press("Enter the arena")
	}
	send("")
	w.AwaitText("#mistake", "more than one language")
	send("python")
	w.AwaitText("#rank", "2")
	w.AwaitText(".who", "Python")
	onlooker.AwaitText("#board td.rank", "2")
	rig.Lacks(t, onlooker.Text("#board td.score"), "9")
	onlooker.Press("All")
	onlooker.AwaitText("#board td.score", "9")
}
