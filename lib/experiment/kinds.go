package experiment

import (
	"maps"

	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/model/neural"
	"github.com/faultlab-go/faultlab/lib/paper/gascon"
	"github.com/faultlab-go/faultlab/lib/paper/madani"
	"github.com/faultlab-go/faultlab/lib/paper/tiboni"
	"github.com/faultlab-go/faultlab/lib/paper/widodo"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/sim"
)

// This is the one file that lists the papers' kinds. Each function returns a
// new map of all the built-in kinds, by the names that manifests use.

func modelKinds() map[string]param.Kind[model.Learner] {
	kinds := model.Kinds()
	maps.Copy(kinds, neural.Kinds())
	return kinds
}

func featureKinds() map[string]param.Kind[feature.Extractor] {
	kinds := feature.Kinds()
	kinds["board"] = param.KindOf[feature.Extractor](gascon.Board())
	kinds["hot-spot"] = param.KindOf[feature.Extractor](widodo.HotSpot{})
	kinds["indicators"] = param.KindOf[feature.Extractor](madani.Indicators{})
	return kinds
}

func simulatorKinds() map[string]param.Kind[sim.Simulator] {
	kinds := sim.Kinds()
	kinds["sim-counter"] = param.KindOf[sim.Simulator](gascon.Counter{})
	kinds["sim-pneumatic"] = param.KindOf[sim.Simulator](tiboni.Pneumatic{})
	kinds["sim-rotor"] = param.KindOf[sim.Simulator](madani.Rotor{})
	kinds["sim-thermal"] = param.KindOf[sim.Simulator](widodo.Thermal{})
	return kinds
}
