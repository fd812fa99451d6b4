package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A peer is a Python tool that does the same work as a row.
type peer struct {
	name   string
	module string // what its interpreter must have
	script string
	env    []string
}

var (
	numpy       = peer{name: "NumPy", module: "pywt", script: "ladder.py"}
	scikit      = peer{name: "scikit-learn", module: "sklearn", script: "ladder.py"}
	scikitSweep = peer{name: "scikit-learn", module: "sklearn", script: "sweep.py"}
	intel       = peer{name: "Intel's scikit-learn", module: "sklearnex", script: "ladder.py", env: []string{"INTELEX=1"}}
	sktime      = peer{name: "sktime", module: "sktime", script: "rocket.py"}
	jax         = peer{name: "JAX", module: "jax", script: "nets_jax.py"}
	pytorch     = peer{name: "PyTorch", module: "torch", script: "nets_torch.py"}
)

// A referee runs the peers. It runs a script once for a measurement that two rows share.
type referee struct {
	pythons []string
	known   map[string][]run
}

// runs returns the runs of a peer's script in the first interpreter that has its module, or none.
func (r referee) runs(w *workshop, p peer, args ...string) ([]run, error) {
	key := fmt.Sprint(p, args)
	if r.known[key] != nil {
		return r.known[key], nil
	}
	found := slices.IndexFunc(r.pythons, func(python string) bool {
		return exec.CommandContext(w.ctx, python, "-c", "import "+p.module).Run() == nil
	})
	if found < 0 {
		return nil, nil
	}
	shop := *w
	shop.env = slices.Concat(w.env, p.env)
	args = append([]string{"bench/" + p.script}, args...)
	runs, err := repeat(func() (run, error) { return shop.exec(r.pythons[found], args...) })
	r.known[key] = runs
	return runs, err
}

// A contest is one row: our run, and how to get the same measurement from the peers.
type contest struct {
	ours    run
	peers   []peer
	args    []string                   // of the peers' scripts
	seconds func(run) (float64, error) // reads a peer's time from its output; nil takes the whole process
	show    func(run) string           // nil shows the time
}

// judge returns the cells of a row, with the ratio to the fastest peer.
func (r referee) judge(w *workshop, c contest) ([]string, error) {
	type result struct {
		name string
		run
	}
	var results []result
	var missing []string
	for _, p := range c.peers {
		runs, err := r.runs(w, p, c.args...)
		if err != nil {
			return nil, err
		}
		if runs == nil {
			missing = append(missing, p.name+" is not installed")
			continue
		}
		runs = slices.Clone(runs)
		for i := 0; c.seconds != nil && i < len(runs); i++ {
			runs[i].seconds, err = c.seconds(runs[i])
			if err != nil {
				return nil, fmt.Errorf("reading the time of %s: %w", p.name, err)
			}
		}
		results = append(results, result{p.name, middle(runs)})
	}

	show := c.show
	if show == nil {
		show = run.time
	}
	if len(results) == 0 {
		return []string{show(c.ours), "", "", strings.Join(missing, "; "), c.ours.memory(), ""}, nil
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
	ratio := func(theirs result) string { return fmt.Sprintf("%.1fx", theirs.seconds/c.ours.seconds) }
	fastest := results[0]
	var others []string
	for _, other := range results[1:] {
		others = append(others, other.name+" "+ratio(other))
	}
	return []string{show(c.ours), fastest.name + ", " + show(fastest.run), ratio(fastest),
		strings.Join(append(others, missing...), "; "), c.ours.memory(), fastest.memory()}, nil
}
