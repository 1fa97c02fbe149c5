package config

// The types below are the file's format. Decoding, defaults, spelling hints and
// the JSON Schema all come from their tags.

type document struct {
	Tenants  []tenant `json:"tenants" jsonschema:"required,minItems=1" jsonschema_description:"The contests."`
	Operator operator `json:"operator" jsonschema_description:"Who runs the arena, for the footer and the privacy page."`
}

type operator struct {
	Name       string `json:"name" jsonschema_description:"The person or institute in charge."`
	Contact    string `json:"contact" jsonschema_description:"Where to write to, such as an email address."`
	ImprintURL string `json:"imprintUrl" jsonschema_description:"The address of the legal notice."`
}

type tenant struct {
	ID               string `json:"id" default:"unique_name" jsonschema_description:"The contest's name in URLs: letters, digits, - and _."`
	Title            string `json:"title" jsonschema_description:"The contest's name on pages. By default its id."`
	Introduction     string `json:"introduction" jsonschema_description:"The task, in HTML or Markdown."`
	LeaderboardHints string `json:"leaderboardHints" jsonschema_description:"Shown with the leaderboard, in HTML or Markdown."`
	PrivacyNote      string `json:"privacyNote" jsonschema_description:"Shown with the upload form, in HTML or Markdown."`

	Submission     string     `json:"submission" default:"file" jsonschema:"enum=file,enum=project,enum=answer" jsonschema_description:"What is uploaded: one file, a tree of files, or an answer that is judged without being run."`
	Requires       []string   `json:"requires" jsonschema_description:"The files or folders that a project must hold. They may be patterns."`
	Languages      []language `json:"languages" jsonschema_description:"What students may write in, in place of uploadFilename, resetScript and runScript. Built in are c, cpp, java, python, rust and go."`
	UploadFilename string     `json:"uploadFilename" default:"MyKuromasuSolver.java" jsonschema_description:"The name that an upload gets in the work directory."`
	Starter        string     `json:"starter" jsonschema_description:"A file that students can download to start from."`
	ResetScript    string     `json:"resetScript" default:"reset.sh" jsonschema_description:"Prepares the work directory, which it gets as $1. It sees a filtered copy of its own folder."`
	RunScript      string     `json:"runScript" default:"run.sh" jsonschema_description:"The timed step. It gets the work directory as $1 and an instance on stdin."`
	ExitCodes      []exitCode `json:"exitCodes" jsonschema_description:"The exit codes with which a run ends normally. By default only 0."`
	RegexScore     string     `json:"regexScore" default:"success (.*?) %" jsonschema_description:"Finds the score, as group 1, in the run script's stdout. Used only without instances and checkScript."`
	WorkFolder     string     `json:"workFolder" default:"work" jsonschema_description:"What this folder holds starts in every job's work directory. It may be missing."`

	Instances      string              `json:"instances" jsonschema_description:"The folder of inputs and answers. Those under sample/ are public."`
	FinalInstances string              `json:"finalInstances" jsonschema_description:"The folder of instances for the final. Needs keepUploadsUntil."`
	CheckScript    string              `json:"checkScript" jsonschema_description:"Judges a run's output, as a Kattis output validator does. A source in a built-in language is compiled once."`
	CheckArgs      []argument          `json:"checkArgs" jsonschema_description:"Further arguments for the checker, or options for the built-in comparison."`
	ScoreOrder     string              `json:"scoreOrder" default:"highest" jsonschema:"enum=highest,enum=lowest" jsonschema_description:"Which end of the scores wins."`
	Mounts         []string            `json:"mounts" jsonschema_description:"Further paths of the host that every step sees, read-only."`
	Env            map[string]argument `json:"env" jsonschema_description:"Environment variables for every step. Jobs inherit none from the server."`

	Ranking ranking `json:"ranking" jsonschema_description:"The rule for who stands where."`
	Groups  []group `json:"groups" jsonschema_description:"Folders of instances that earn their points only if all of them are accepted."`

	Limits    limits     `json:"limits" jsonschema_description:"What one upload may use."`
	Timing    timing     `json:"timing" jsonschema_description:"How often a contender for the top is measured."`
	Columns   []column   `json:"columns" jsonschema_description:"Figures from the checker's metrics.json to show on the leaderboard."`
	Baselines []baseline `json:"baselines" jsonschema_description:"Solutions by staff that stand on the leaderboard as marks to beat."`

	Timezone         string `json:"timezone" jsonschema_description:"A zone such as Europe/Berlin. Needed for dates without an offset."`
	Opens            date   `json:"opens" jsonschema_description:"When uploads begin."`
	Freezes          date   `json:"freezes" jsonschema_description:"When the public leaderboard stops changing."`
	Closes           date   `json:"closes" jsonschema_description:"When uploads end. A day alone means its end."`
	KeepUploadsUntil date   `json:"keepUploadsUntil" jsonschema_description:"Until when uploads are kept. A day alone means its end. By default they are erased after evaluation."`
	Purges           date   `json:"purges" jsonschema_description:"When logs and secret ids are erased. The leaderboard stays."`

	Tickets       string `json:"tickets" default:"none" jsonschema:"enum=none,enum=self-service,enum=issued" jsonschema_description:"Whether an upload needs a ticket, and who hands them out."`
	UploadsPerDay count  `json:"uploadsPerDay" jsonschema_description:"Uploads for each ticket and day. By default there is no limit."`
}

// language may also be written as just its name.
type language struct {
	Name           string     `json:"name" jsonschema:"required" jsonschema_description:"A built-in language's name or, with scripts, any other."`
	Title          string     `json:"title" jsonschema_description:"Its name on pages."`
	Flags          []argument `json:"flags" jsonschema_description:"Further options for the compiler or interpreter. Scripts find them in FLAVIUM_FLAGS."`
	Starter        string     `json:"starter" jsonschema_description:"A file that students can download to start from."`
	Extensions     []string   `json:"extensions" jsonschema_description:"How the names of its files end."`
	UploadFilename string     `json:"uploadFilename" jsonschema_description:"The name that an upload gets in the work directory."`
	SetupScript    string     `json:"setupScript" jsonschema_description:"Runs once on each machine, in a copy of the reset script's folder. Reset and run then start from that copy."`
	ResetScript    string     `json:"resetScript" jsonschema_description:"Builds the upload in the work directory, which it gets as $1."`
	RunScript      string     `json:"runScript" jsonschema_description:"The timed step. It gets the work directory as $1 and an instance on stdin."`
	OutOfMemory    string     `json:"outOfMemory" jsonschema_description:"A failed run that has printed this on stderr gets the verdict memory-limit."`
}

type limits struct {
	Upload    size     `json:"upload" default:"1MiB" jsonschema_description:"The size of an upload. For a project or an answer the default is 16MiB."`
	ResetTime duration `json:"resetTime" default:"2m" jsonschema_description:"Time for the reset script."`
	RunTime   duration `json:"runTime" jsonschema_description:"Time for each run. By default 5m, or 10s with instances."`
	Grace     duration `json:"grace" jsonschema_description:"At runTime a run gets SIGTERM, and its output is judged if it ends within this time. By default it is killed."`
	JobTime   duration `json:"jobTime" jsonschema_description:"Time for all runs of a job together. By default 10m, or runTime if that is longer."`
	CheckTime duration `json:"checkTime" default:"30s" jsonschema_description:"Time for each call of the checker."`
	Memory    size     `json:"memory" jsonschema_description:"Memory for each step. By default 6GiB, and at most 75% of the host's."`
	Processes count    `json:"processes" default:"512" jsonschema_description:"Processes and threads of a step."`
	Disk      size     `json:"disk" default:"1GiB" jsonschema_description:"What a step may write."`
	Output    size     `json:"output" default:"64MiB" jsonschema_description:"What a step may print before it is stopped."`
	Log       size     `json:"log" default:"1MiB" jsonschema_description:"What is kept and shown of each stream: its start and its end."`
	Waiting   count    `json:"waiting" default:"2000" jsonschema_description:"Uploads in this contest's queue."`
}

type ranking struct {
	By       string  `json:"by" default:"score" jsonschema:"enum=score,enum=time" jsonschema_description:"What an instance is valued by."`
	Relative truth   `json:"relative" default:"false" jsonschema_description:"Whether an instance earns up to 100, by how close it comes to the best known."`
	Combine  string  `json:"combine" default:"sum" jsonschema:"enum=sum,enum=mean,enum=geomean" jsonschema_description:"How the instances' values make the score."`
	Require  string  `json:"require" default:"any" jsonschema:"enum=any,enum=all,enum=no-rejected" jsonschema_description:"What a rank needs: any accepted instance, all of them, or no wrong answer. The last two cover samples."`
	Penalty  decimal `json:"penalty" default:"1" jsonschema_description:"A failed instance is charged this many times runTime."`
	Ties     string  `json:"ties" jsonschema:"enum=time,enum=upload,enum=shared" jsonschema_description:"What parts equal scores. By default time, or upload for an answer."`
	Entry    string  `json:"entry" default:"best" jsonschema:"enum=best,enum=last,enum=chosen" jsonschema_description:"Which of a ticket's submissions holds its row and enters the final."`
}

type group struct {
	Folder string  `json:"folder" jsonschema:"required" jsonschema_description:"Its folder, from inside that of the instances."`
	Points decimal `json:"points" jsonschema:"required" jsonschema_description:"What it earns."`
}

// score may also be written as just a number.
type score struct {
	Min decimal `json:"min" jsonschema:"required" jsonschema_description:"The lowest score to expect."`
	Max decimal `json:"max" jsonschema:"required" jsonschema_description:"The highest score to expect."`
}

type timing struct {
	Repeats count    `json:"repeats" default:"5" jsonschema_description:"Runs in all, at most. 1 measures once."`
	Top     count    `json:"top" default:"10" jsonschema_description:"Places on the leaderboard that count as the top."`
	Budget  duration `json:"budget" default:"30s" jsonschema_description:"Time for all measurements of one job together."`
}

type column struct {
	Key   string `json:"key" jsonschema:"required" jsonschema_description:"The key in metrics.json."`
	Title string `json:"title" jsonschema_description:"The column's heading. By default its key."`
}

type baseline struct {
	Name     string `json:"name" jsonschema:"required" jsonschema_description:"Its name on the leaderboard."`
	File     string `json:"file" jsonschema:"required" jsonschema_description:"The file to evaluate, as a student would upload it."`
	Language string `json:"language" jsonschema_description:"Its language, where the extension does not tell."`
	Score    score  `json:"score" jsonschema_description:"The sum of its scores that flavium check expects: a number, or a range with min and max."`
}

// argument is text that YAML may take for a number or a truth value.
type argument string
