package api

import (
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
)

// gauges are filled afresh for each scrape, from what the dashboard shows.
type gauges struct {
	registry *prometheus.Registry
	byName   map[string]*prometheus.GaugeVec
}

func (g gauges) set(name, help string, labels prometheus.Labels, value float64) {
	if g.byName[name] == nil {
		var keys []string
		for key := range labels {
			keys = append(keys, key)
		}
		g.byName[name] = prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "flavium", Name: name, Help: help}, keys)
		g.registry.MustRegister(g.byName[name])
	}
	g.byName[name].With(labels).Set(value)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (s *server) metrics(c *fiber.Ctx, staff *arena.Staff) error {
	d, err := staff.Dashboard()
	if err != nil {
		return err
	}
	g := gauges{registry: prometheus.NewRegistry(), byName: map[string]*prometheus.GaugeVec{}}
	g.set("jobs_running", "Jobs at work.", nil, float64(len(d.Running)))
	g.set("jobs_background", "Waiting jobs of rejudges and finals.", nil, float64(d.Background))
	g.set("workers", "Workers that take jobs.", nil, float64(d.Workers))
	g.set("queue_drain_seconds", "Estimated time until no upload waits.", nil, d.Drain.Seconds())
	g.set("streams", "Open event streams.", nil, float64(d.Streams))
	g.set("confined", "1 if this machine's confinement is whole.", nil, oneIf(d.Confinement.Whole))
	g.set("runs_disturbed_ratio", "Share of the latest jobs' runs that other work disturbed.", nil, d.Disturbance.Share())
	g.set("jobs_disturbed", "Those of the latest jobs for which no clean run could be had.", nil, float64(d.Disturbance.DisturbedJobs))
	g.set("disk_free_bytes", "Room on the data directory's disk.", nil, float64(d.DiskFree))
	g.set("logs_bytes", "What stored logs take.", nil, float64(d.Logs.Used))
	g.set("logs_budget_bytes", "What they may take.", nil, float64(d.Logs.Total()))
	g.set("config_fault", "1 if the last reload was refused.", nil, oneIf(d.ConfigFault != ""))
	for _, summary := range d.Contests {
		statistics, err := staff.Statistics(summary.ID)
		if err != nil {
			return err
		}
		g.setContest(summary, d.Paused, statistics)
	}
	families, err := g.registry.Gather()
	if err != nil {
		return err
	}
	c.Set(fiber.HeaderContentType, string(expfmt.NewFormat(expfmt.TypeTextPlain)))
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(c, family); err != nil {
			return err
		}
	}
	return nil
}

func (g gauges) setContest(c view.ContestSummary, allPaused bool, statistics view.Statistics) {
	of := prometheus.Labels{"contest": c.ID}
	g.set("queue_waiting", "Uploads that wait.", of, float64(c.Waiting))
	g.set("queue_paused", "1 if the contest's jobs are held back.", of, oneIf(allPaused || c.PauseReason != ""))
	g.set("queue_overruns", "1 if the queue will not drain before the close.", of, oneIf(c.Overruns))
	g.set("contest_open", "1 if the contest takes uploads.", of, oneIf(c.Phase == contest.Open))
	g.set("contest_frozen", "1 if the public leaderboard is frozen.", of, oneIf(c.Frozen))
	g.set("leaderboard_rows", "Rows on the true leaderboard.", of, float64(c.Ranked))
	g.set("results_outdated", "Entries judged under an earlier revision.", of, float64(c.Outdated))
	g.set("system_errors", "Submissions that stand at a system error.", of, float64(statistics.Errors))
	uploads := 0
	for _, activity := range statistics.Activity {
		uploads += activity.Uploads
		g.set("wait_seconds", "Mean wait of the latest uploads.", of, activity.Wait.Seconds())
	}
	g.set("uploads", "Stored submissions by students.", of, float64(uploads))
	if bins := statistics.Scores; len(bins) > 0 {
		g.set("score_lowest", "The lowest score on the true leaderboard.", of, bins[0].From)
		g.set("score_highest", "The highest score on the true leaderboard.", of, bins[len(bins)-1].To)
	}
	for _, failures := range statistics.Failures {
		g.set("instance_failure_ratio", "Share of recent results that failed an instance, for the most failed ones.",
			prometheus.Labels{"contest": c.ID, "name": strings.ToValidUTF8(failures.Name, "?")}, float64(failures.Failed)/float64(statistics.Sampled))
	}
}
