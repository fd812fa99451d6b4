package figure

import (
	"cmp"
	"errors"
	"fmt"
)

// Fail makes the plot show err instead of its data. The first error is kept.
func (f *Figure) Fail(err error) *Figure {
	f.err = cmp.Or(f.err, err)
	return f
}

func (f *Figure) failf(format string, args ...any) *Figure {
	return f.Fail(fmt.Errorf(format, args...))
}

// Err returns the reason why the figure, or one of its panels, cannot be drawn:
// slices of different lengths, for example, or no values at all.
func (f *Figure) Err() error {
	for _, p := range f.plots() {
		err := p.fault()
		if err != nil {
			return fmt.Errorf("figure %q: %w", cmp.Or(p.title, f.title), err)
		}
	}
	return nil
}

// fault returns the reason why one plot cannot be drawn.
func (f *Figure) fault() error {
	switch {
	case f.err != nil:
		return f.err
	case f.x.blank() || f.y.blank():
		return errors.New("no values to draw: the data is empty, not finite, or not positive on a logarithmic axis")
	case f.sideways && (f.shade != nil || f.y.categories != nil):
		return errors.New("a picture cannot be turned by Sideways: swap its rows and columns")
	}
	return nil
}

// agree reports whether two lengths are equal, and fails the plot where they are not.
func (f *Figure) agree(series string, n int, things string, m int, others string) bool {
	if n != m {
		f.failf("%s has %d %s but %d %s", series, n, things, m, others)
	}
	return n == m
}
