package config

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/contest"
)

const (
	maxInstanceFiles = 100_000
	maxInstanceBytes = 16 * contest.GiB
)

// pair is an instance on the host. Its answer has no path if there is none.
type pair struct {
	input, answer found
}

func (p pair) sample() bool { return strings.HasPrefix(p.input.name, "sample/") }

func (d *draft) findInstances() {
	kit, source := d.contest.Kit, &d.source
	if d.FinalInstances != "" {
		at := d.at.key("finalInstances")
		source.FinalInstancesDir = d.findFolder(at, d.FinalInstances)
		pairs := d.listInstances(at, source.FinalInstancesDir)
		// Samples are public, so they have no place in a final that has anything else.
		if hidden := slices.DeleteFunc(slices.Clone(pairs), pair.sample); len(hidden) > 0 {
			pairs = hidden
		}
		kit.FinalInstances, source.FinalInstances = d.addInstances(at, pairs, true)
	}
	if d.Instances != "" {
		at := d.at.key("instances")
		source.InstancesDir = d.findFolder(at, d.Instances)
		kit.Instances, source.Instances = d.addInstances(at, d.listInstances(at, source.InstancesDir), false)
	}
}

// addInstances numbers the files, so that no step learns an instance's name from them.
func (d *draft) addInstances(at place, pairs []pair, final bool) (instances []contest.Instance, sources []InstanceSource) {
	folder := "instances"
	if final {
		folder = "final"
	}
	add := func(name string, file found) string {
		d.entries = append(d.entries, entry{name: name, path: file.path, info: file.info, edit: cleanText, aside: final, at: at})
		return name
	}
	var unanswered []string
	for i, pair := range pairs {
		instance := contest.Instance{
			Name:   instanceName(pair.input.name),
			Input:  add(fmt.Sprintf("%s/%04d.in", folder, i+1), pair.input),
			Sample: pair.sample() && !final,
		}
		if pair.answer.path != "" {
			instance.Answer = add(fmt.Sprintf("%s/%04d.ans", folder, i+1), pair.answer)
		} else {
			unanswered = append(unanswered, pair.input.name)
		}
		instances = append(instances, instance)
		sources = append(sources, InstanceSource{Input: pair.input.path, Answer: pair.answer.path})
	}
	d.assignGroups(at.name(), instances)
	if len(unanswered) > 0 && d.CheckScript == "" {
		which := fmt.Sprintf("%q has", unanswered[0])
		if len(unanswered) > 1 {
			which = fmt.Sprintf("%q and %d more have", unanswered[0], len(unanswered)-1)
		}
		at.fault("%s: %s no answer to compare with; add %q, or name a checkScript", at.name(), which, stem(unanswered[0])+".ans")
	}
	return instances, sources
}

// listInstances returns a folder's instances: samples first, then in natural order.
func (d *draft) listInstances(at place, root string) []pair {
	if root == "" {
		return nil
	}
	files, ok := d.instanceFiles(at, root)
	if !ok {
		return nil
	}
	var inputs, others []found
	answers := map[string]found{}
	for _, file := range files {
		switch extension := strings.ToLower(path.Ext(file.name)); {
		case file.info.IsDir():
		case isGroupFile(file.name):
			d.readGroupFile(at, file.path)
		case extension == ".ans":
			answers[stem(file.name)] = file
		case extension == ".out": // beside NAME.ans, Kattis keeps an output for display only
			answers[stem(file.name)] = cmp.Or(answers[stem(file.name)], file)
		case extension == ".in":
			inputs = append(inputs, file)
		default:
			others = append(others, file)
		}
	}
	if len(inputs) == 0 {
		inputs = others
	}
	if len(inputs) == 0 {
		at.fault("%s: %s holds no instance; add files such as sample/1.in and secret/1.in", at.name(), root)
	}
	var samples, hidden []pair
	slices.SortFunc(inputs, func(a, b found) int { return compareNatural(a.name, b.name) })
	for _, input := range inputs {
		if pair := (pair{input, cmp.Or(answers[input.name], answers[stem(input.name)])}); pair.sample() {
			samples = append(samples, pair)
		} else {
			hidden = append(hidden, pair)
		}
	}
	return append(samples, hidden...)
}

func (d *draft) instanceFiles(at place, root string) ([]found, bool) {
	split := isFolder(filepath.Join(root, "sample")) && isFolder(filepath.Join(root, "secret"))
	ignored := func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return split && top != "sample" && top != "secret" && !isGroupFile(top) || isValidatorTests(top)
	}
	sound := true
	w := walk{
		at: at, root: root, limit: allowance{maxInstanceFiles, maxInstanceBytes}, remedy: "use fewer or smaller instances",
		admit: func(item found) bool {
			final := d.source.FinalInstancesDir
			if ignored(item.name) || !within(root, final) && within(item.path, final) {
				return false
			}
			if !within(item.path, root) {
				at.fault("%s: the link %q leads out of %s; put a copy in its place", at.name(), item.name, root)
				sound = false
			}
			return within(item.path, root)
		},
		broken: func(name string) {
			if !ignored(name) {
				at.fault("%s: the link %q leads nowhere; mend or remove it", at.name(), name)
				sound = false
			}
		},
	}
	ok := w.run()
	return w.found, ok && sound
}

func instanceName(file string) string {
	if strings.EqualFold(path.Ext(file), ".in") {
		return stem(file)
	}
	return file
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// compareNatural orders runs of digits by their value and ignores case, so 2 comes before 10.
func compareNatural(a, b string) int {
	x, y := strings.ToLower(stem(a)), strings.ToLower(stem(b))
	for x != "" && y != "" {
		xRest, yRest := strings.TrimLeft(x, "0123456789"), strings.TrimLeft(y, "0123456789")
		order := cmp.Compare(x[0], y[0])
		if xRest != x && yRest != y {
			m, n := strings.TrimLeft(x[:len(x)-len(xRest)], "0"), strings.TrimLeft(y[:len(y)-len(yRest)], "0")
			order = cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n))
		} else {
			xRest, yRest = x[1:], y[1:]
		}
		if order != 0 {
			return order
		}
		x, y = xRest, yRest
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}
