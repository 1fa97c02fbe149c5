//go:build linux

package sandbox

import (
	"math"
	"testing"
	"time"
)

const ms = time.Millisecond

func TestWhatAStepHasLost(t *testing.T) {
	one, four := span{wall: 200 * ms, cpus: 1}, span{wall: 200 * ms, cpus: 4}
	for _, test := range []struct {
		rule string
		counters
		span
		want time.Duration
	}{
		{"nothing if it ran all the time", counters{own: 200 * ms, busy: 200 * ms}, one, 0},
		{"v1 sees a short visit", counters{own: 195 * ms, busy: 200 * ms}, one, 5 * ms},
		{"v2 sees it too", counters{own: 195 * ms, pressure: 5 * ms}, one, 5 * ms},
		{"ticks alone see a long one, less their error", counters{own: 100 * ms}, one, 90 * ms},
		{"a sleep shorter than a tick is no loss", counters{own: 191 * ms}, one, 0},
		{"nor is a long one", counters{own: 100 * ms, idle: 90 * ms}, one, 0},
		{"nor are many", counters{own: 20 * ms, idle: 140 * ms, steal: 20 * ms, pressure: 15 * ms}, span{wall: 200 * ms, cpus: 1, wakeUps: 3000}, 0},
		{"nor is what others ran while it slept", counters{own: 10 * ms, busy: 200 * ms}, span{wall: 200 * ms, cpus: 1, asleep: 190 * ms}, 0},
		{"nor is moving its own output", counters{own: 150 * ms, pump: 50 * ms, busy: 200 * ms, pressure: 50 * ms}, one, 0},
		{"the hypervisor's share counts", counters{own: 170 * ms, idle: 600 * ms, steal: 30 * ms}, four, 30 * ms},
		{"but no more of it than the step missed", counters{own: 199 * ms, steal: 10 * ms}, one, ms},
		{"a neighbour on a spare CPU costs nothing", counters{own: 300 * ms, busy: 500 * ms, idle: 300 * ms}, four, 0},
		{"threads that fill every CPU lose nothing", counters{own: 800 * ms, busy: 800 * ms}, four, 0},
		{"they share what a neighbour takes", counters{own: 700 * ms, busy: 800 * ms}, four, 25 * ms},
	} {
		if got := test.lost(test.span); got != test.want {
			t.Errorf("%s: got %v, want %v", test.rule, got, test.want)
		}
	}
}

func TestWhatAStepHasLostExtendsItsLimit(t *testing.T) {
	clock := stopwatch{limit: time.Second}
	for _, test := range []struct {
		rule             string
		wall, lost, want time.Duration
	}{
		{"by as much", 1000 * ms, 300 * ms, 300 * ms},
		{"not for 2%", 1000 * ms, 20 * ms, 0},
		{"up to four times the limit", 3900 * ms, 3800 * ms, 100 * ms},
	} {
		if got := clock.left(clock.start.Add(test.wall), test.lost); got != test.want {
			t.Errorf("%s: got %v, want %v", test.rule, got, test.want)
		}
	}
}

func TestASlowProcessorIsNoticed(t *testing.T) {
	if got := (speedSamples{100, 120, 900, 110}).mean(); got != 110 {
		t.Errorf("an interrupted sample counts: the mean is %d", got)
	}
	busy := Exit{Wall: time.Second, CPU: time.Second}
	var history speedHistory
	for _, test := range []struct {
		rule  string
		times int
		mean  time.Duration
		exit  Exit
		want  float64
	}{
		{"the usual speed", 10, 100, busy, 0},
		{"a slow spell", 3, 120, busy, 0.2},
		{"threads slow it themselves", 1, 120, Exit{Wall: time.Second, CPU: 2 * time.Second}, 0},
		{"so does sleep", 1, 120, Exit{Wall: time.Second, CPU: time.Second / 2}, 0},
		{"many short steps do not move the usual", 50, 110, Exit{Wall: 12 * ms, CPU: 12 * ms}, 0.1},
		{"a lasting change does", mostPeriods, 120, busy, 0},
	} {
		var got float64
		for range test.times {
			got = history.slowdown(test.mean, test.exit)
		}
		if math.Abs(got-test.want) > 1e-6 {
			t.Errorf("%s: got %v, want %v", test.rule, got, test.want)
		}
	}
}

func TestMachinesAreNamedByTheirDesign(t *testing.T) {
	arm := func(part string) string {
		return "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: " + part + "\nCPU revision\t: 1\n\n"
	}
	for _, test := range []struct{ architecture, cpuinfo, want string }{
		{"amd64", "model\t\t: 85\nmodel name\t: Intel(R) Xeon(R)  Gold 6130\n\nmodel name\t: Intel(R) Xeon(R)  Gold 6130\n", "Intel(R) Xeon(R) Gold 6130"},
		{"arm64", arm("0xd0c") + arm("0xd0c"), "arm64 implementer 0x41 part 0xd0c"},
		{"arm64", arm("0xd05") + arm("0xd0b"), "arm64 implementer 0x41 part 0xd05 part 0xd0b"},
		{"riscv64", "mvendorid\t: 0x489\nmarchid\t\t: 0x7\n", "riscv64 mvendorid 0x489 marchid 0x7"},
		{"arm64", "", "arm64"},
	} {
		if got := processorModel(test.cpuinfo, test.architecture); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestMemoryIsTheTreesOnAKernelWithoutAPeak(t *testing.T) {
	g := cellCgroup{cgroups: cgroups{Version: 2, Memory: t.TempDir()}}
	for _, current := range []string{"100", "900", "300"} {
		writeFile(t, g.Memory+"/memory.current", current+"\n")
		g.sampleMemory()
	}
	if got := g.peakMemory(450); got != 900 {
		t.Errorf("without memory.peak: got %d", got)
	}
	if writeFile(t, g.Memory+"/memory.peak", "950\n"); g.peakMemory(450) != 950 {
		t.Errorf("with it: got %d", g.peakMemory(450))
	}
}
