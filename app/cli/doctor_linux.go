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
		cpus.Detail, cpus.Remedy = "timed runs share theirs with the server, so visitors slow them", "Use a machine with two CPUs or more, and leave --job-cpus at its default."
	}
	empty, err := box.Time(ctx, "", 21)
	if err != nil {
		return nil, err
	}
	overhead := sandbox.Finding{Name: "overhead", Holds: true, Detail: "a script that does nothing is timed at " + contest.FormatTime(empty[len(empty)/2])}
	times, err := box.Time(ctx, `i=0; while [ $((i+=1)) -le 100000 ]; do :; done`, 9)
	if err != nil {
		return nil, err
	}
	fastest, median, slowest := times[0], times[len(times)/2], times[len(times)-1]
	noise := sandbox.Finding{Name: "noise", Holds: slowest-fastest <= median/10,
		Detail: fmt.Sprintf("the same work took from %s to %s", contest.FormatTime(fastest), contest.FormatTime(slowest))}
	if !noise.Holds {
		noise.Remedy = "Times closer than that can swap ranks. Stop other work on this machine."
	}
	return []sandbox.Finding{cpus, overhead, noise}, nil
}
