package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

type doctorCommand struct{ cpusFlag }

func (c doctorCommand) Run(ctx context.Context, console Console) (err error) {
	box, err := sandbox.Open(sandbox.Options{CPUs: c.JobCPUs})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	probed, err := box.Probe(ctx)
	if err != nil {
		return err
	}
	timing, err := timingFindings(ctx, box)
	if err != nil {
		return err
	}
	var mended []string
	section := func(title, fault string, findings []sandbox.Finding) (holds bool) {
		fmt.Fprintln(console.Out, title)
		holds = true
		for _, finding := range findings {
			mark := "ok"
			if !finding.Holds {
				mark, holds = fault, false
			}
			fmt.Fprintf(console.Out, "  %-5s %s: %s\n", mark, finding.Name, finding.Detail)
			if finding.Remedy != "" && !slices.Contains(mended, finding.Remedy) {
				mended = append(mended, finding.Remedy)
				fmt.Fprintf(console.Out, "        %s\n", finding.Remedy)
			}
		}
		fmt.Fprintln(console.Out)
		return holds
	}
	whole := section("Confinement", "FAIL", box.Confinement().Findings)
	whole = section("Probes", "FAIL", probed) && whole
	section("Timing on "+box.Machine(), "warn", timing)
	if !whole {
		fmt.Fprintln(console.Out, "Confinement is not whole. Do not let students upload here.")
		return errReported
	}
	fmt.Fprintln(console.Out, "Confinement is whole. This machine can run students' code.")
	return nil
}

func timingFindings(ctx context.Context, box *sandbox.Sandbox) ([]sandbox.Finding, error) {
	cpus := sandbox.Finding{Name: "CPUs", Holds: box.ReservedCPUs() > 0, Detail: fmt.Sprintf("timed runs have %d that the server keeps off", box.ReservedCPUs())}
	if !cpus.Holds {
		cpus.Detail, cpus.Remedy = "timed runs share theirs with the server, so visitors slow them unnoticed", "Use a machine with two CPUs or more, and leave --job-cpus at its default."
	}
	empty, err := box.Time(ctx, "", 21)
	if err != nil {
		return nil, err
	}
	overhead := sandbox.Finding{Name: "overhead", Holds: true, Detail: "a script that does nothing is timed at " + contest.FormatTime(empty[len(empty)/2].Wall)}
	runs, err := box.Time(ctx, `i=0; while [ $((i+=1)) -le 100000 ]; do :; done`, 9)
	if err != nil {
		return nil, err
	}
	findings := []sandbox.Finding{cpus, overhead, noiseFinding(runs)}
	if cpus.Holds {
		findings = append(findings, priorityFinding(box.HasPriority()), disturbanceFinding(runs))
	}
	return findings, nil
}

// noiseFinding takes runs of the same work, from the fastest to the slowest.
func noiseFinding(runs []sandbox.Exit) sandbox.Finding {
	fastest, median, slowest := runs[0].Wall, runs[len(runs)/2].Wall, runs[len(runs)-1].Wall
	noise := sandbox.Finding{Name: "noise", Holds: slowest-fastest <= median/10,
		Detail: fmt.Sprintf("the same work took from %s to %s", contest.FormatTime(fastest), contest.FormatTime(slowest))}
	if !noise.Holds {
		noise.Remedy = "Times closer than that can swap ranks. Stop other work on this machine."
	}
	return noise
}

func priorityFinding(has bool) sandbox.Finding {
	if has {
		return sandbox.Finding{Name: "priority", Holds: true, Detail: "timed runs come before other processes"}
	}
	return sandbox.Finding{
		Name: "priority", Detail: "other processes can take their share of a timed run's CPUs",
		Remedy: `Set "CPUWeight=10000" in Flavium's unit, as the shipped one does, or give systemd-run "-p CPUWeight=10000".`,
	}
}

func disturbanceFinding(runs []sandbox.Exit) sandbox.Finding {
	disturbed := 0
	for _, run := range runs {
		if run.Lost > 0 {
			disturbed++
		}
	}
	finding := sandbox.Finding{Name: "disturbance", Holds: disturbed <= len(runs)/4,
		Detail: fmt.Sprintf("other processes or the hypervisor took over 2%% of %d of %d runs", disturbed, len(runs))}
	if !finding.Holds {
		finding.Remedy = "Such runs are run again, which slows the queue. Stop other work here, or ask for CPUs that this machine does not share."
	}
	return finding
}
