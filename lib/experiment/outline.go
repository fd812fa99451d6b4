package experiment

import (
	"cmp"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// About returns what the manifest says that its study is about.
func (m *Manifest) About() (eval.About, error) {
	metrics, err := m.metrics()
	if err != nil {
		return eval.About{}, err
	}
	text, err := m.TOML()
	return eval.About{Name: m.Name, Title: m.Title, Notes: m.Notes, Terms: m.Terms, Data: m.Data.name(),
		Label: m.Data.Label, Unit: m.Data.Unit,
		Headline: eval.Headline(metrics).Name(), Manifest: string(text)}, err
}

// Outline returns the study's splits and models, with their sweeps expanded. It needs no data.
func (m *Manifest) Outline() (eval.Outline, error) {
	about, aboutErr := m.About()
	splits, splitErr := m.splitPoints()
	models, modelErr := m.modelPoints()
	return eval.Outline{
		About:  about,
		Splits: lists.Map(splits, func(p splitPoint) eval.SplitPoint { return eval.SplitPoint{Point: p.point, Where: p.Where.String()} }),
		Models: lists.Map(models, func(p modelPoint) eval.Point { return p.point }),
	}, cmp.Or(aboutErr, splitErr, modelErr)
}
