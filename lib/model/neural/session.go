package neural

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/faultlab-go/faultlab/lib/model/neural/internal/pin"
	"github.com/faultlab-go/faultlab/lib/model/neural/internal/program"
)

// A session is a GoMLX backend that serves one goroutine. Like GoMLX, the code
// that works in one reports errors by panicking.
type session struct {
	backend compute.Backend
	graphs  []*graph.Graph
}

// inSession calls work in a new session, turns a panic into an error and frees
// the session's memory.
func inSession(work func(*session) error) (err error) {
	if pin.Problem != "" {
		return fmt.Errorf("%w: %s", ErrUnsupported, pin.Problem)
	}
	// With more workers, the order of sums would follow the core count.
	const options = "intra_call_parallelism=1,ops_sequential,no_probe,constant_arena=false,activation_arena=false"
	backend, err := gobackend.New(options)
	if err != nil {
		return err
	}
	s := &session{backend: backend}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("neural network: %w", cause)
		default:
			err = fmt.Errorf("neural network: %v", cause)
		}
		for _, g := range s.graphs {
			g.Finalize()
		}
		backend.Finalize()
	}()
	return work(s)
}

func (s *session) program() *program.Program {
	p := program.New(s.backend)
	s.graphs = append(s.graphs, p.Graph)
	return p
}
