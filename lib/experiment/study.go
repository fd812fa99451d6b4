package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/audit"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/task"
	"github.com/faultlab-go/faultlab/lib/trained"
)

// A Study is a manifest whose recordings have been read and whose folds have been made.
type Study struct {
	Manifest *Manifest
	Job      *eval.Job

	options  Options
	recipes  []trained.Recipe // of each of the job's models
	catalogs []eval.Copy
}

// Run opens the study of m and runs it.
func Run(ctx context.Context, m *Manifest, o Options) (*eval.Result, error) {
	s, err := Open(ctx, m, o)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx)
}

// Open reads the recordings of m, computes the features that its models use, and makes the folds. It fits nothing.
func Open(ctx context.Context, m *Manifest, o Options) (*Study, error) {
	s, err := open(ctx, m, o)
	if err != nil {
		return nil, err
	}
	if err := s.Job.Check(); err != nil {
		return nil, err
	}
	return s, nil
}

// Audit looks for leaks and confounds in the study of m, and fits nothing. A problem that would stop a run, such as
// mixed rates, is returned as a finding.
func Audit(ctx context.Context, m *Manifest, o Options) ([]audit.Finding, error) {
	s, err := open(ctx, m, o)
	if err != nil {
		return nil, err
	}
	found, _ := s.Job.Audit()
	return found, nil
}

func open(ctx context.Context, m *Manifest, o Options) (_ *Study, err error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	s, study := &Study{Manifest: m, options: o}, eval.Study{Name: m.Name, Title: m.Title, Notes: m.Notes, Seed: m.Seed}
	if o.SkipUnsupported {
		study.Skip = neural.ErrUnsupported
	}
	study.Splits, err = m.splits()
	if err != nil {
		return nil, err
	}
	study.Costs, study.Healthy = m.Costs, param.Texts(m.Data.Healthy)
	study.Metrics, err = m.metrics()
	if err != nil {
		return nil, err
	}
	study.Models, s.recipes, err = m.models(o.Kinds())
	if err != nil {
		return nil, err
	}
	t, err := m.Task(ctx, o)
	if err != nil {
		return nil, err
	}
	s.catalogs, err = m.catalogCopies()
	if err != nil {
		return nil, err
	}
	s.Job, err = study.Prepare(o.context(ctx), t)
	return s, err
}

// Run audits the study, then tunes, fits and scores each model on each fold, and judges the claims.
func (s *Study) Run(ctx context.Context) (*eval.Result, error) {
	r, err := s.start()
	if err != nil {
		return nil, err
	}
	if err := s.Job.Finish(s.options.context(ctx), r); err != nil {
		return nil, err
	}
	r.Claims, err = s.Manifest.judge(r)
	return r, err
}

// RunShard divides the folds into n parts, fits part i (counted from 1), and stores it in the cache. A later Run
// uses the cached folds, and fits any that are missing.
func (s *Study) RunShard(ctx context.Context, i, n int) error {
	r, err := s.start()
	if err != nil {
		return err
	}
	return s.Job.FitShard(s.options.context(ctx), r, i, n)
}

// start returns a result whose cells are yet to be fitted.
func (s *Study) start() (*eval.Result, error) {
	if len(s.Manifest.Models) == 0 {
		return nil, errors.New("the manifest has no [[model]]")
	}
	outside, err := s.readOutside()
	if err != nil {
		return nil, err
	}
	r, err := s.Job.Start(outside.cells...)
	if err != nil {
		return nil, err
	}
	r.Audit = append(r.Audit, outside.findings...)
	r.Inputs = append(r.Inputs, outside.inputs...)
	r.Copies = slices.Concat(s.catalogs, outside.copies)
	r.About, err = s.Manifest.About()
	if err != nil {
		return nil, err
	}
	_, err = s.Manifest.judge(r) // so that a wrong name in a claim does not cost a long run
	return r, err
}

// Features returns the study's task with the named feature sets side by side.
// With no name it has every set that the models use.
func (s *Study) Features(ctx context.Context, names ...string) (*task.Task, error) {
	var sets []feature.Extractor
	for _, name := range names {
		set, err := s.Manifest.featureSet(name, nil).Make(s.options.Kinds())
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	for i := 0; len(names) == 0 && i < len(s.Job.Models); i++ {
		sets = append(sets, s.Job.Models[i].Features...)
	}
	if len(sets) == 0 {
		return nil, errors.New("no feature set is given, and the manifest has no [[model]] that lists one")
	}
	return s.Job.Task.With(s.options.context(ctx), sets...)
}

// Train tunes the model called name with units held out, and fits it to every recording. An empty name selects the
// first model. It never selects the best, because that choice would make the score too optimistic.
func (s *Study) Train(ctx context.Context, name string) (*trained.Model, error) {
	i, err := s.ModelIndex(name)
	if err != nil {
		return nil, err
	}
	m, err := trained.Fit(s.options.context(ctx), s.Job, i, s.recipes[i], s.options.Kinds())
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", s.Job.Models[i].Point().Name, err)
	}
	return m, nil
}

// ModelIndex returns the index of the model called name among the job's models. An empty name selects the first.
func (s *Study) ModelIndex(name string) (int, error) {
	names := lists.Map(s.Job.Models, func(m eval.Model) string { return m.Point().Name })
	if len(names) == 0 {
		return 0, errors.New("the manifest has no [[model]] with a kind")
	}
	return lists.Find("model", cmp.Or(name, names[0]), lists.Count(len(names)), func(i int) string { return names[i] })
}
