package model

import (
	"slices"
	"sync"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
)

// kernelCacheCells bounds a kernel's cache, and its table of distances, to 64 MB each.
const kernelCacheCells = 16 << 20

// A kernel computes the kernel values between one training row and all rows of
// one class when they are first asked for, in single precision as LIBSVM stores them.
type kernel struct {
	x       [][]float64
	members [][]int     // the rows of each class
	panels  []vec.Panel // of the members, class after class
	starts  []int       // the first panel of each class, and one past the last
	blocks  []vec.Block
	gamma   float64
	cache   rowCache
	squares *[]float32 // the distances between all places in the panels, or nil
	places  []int      // of each row in the panels
}

var distanceTables = sync.Pool{New: func() any { return new([]float32) }}

func newKernel(x [][]float64, y []int, classes, cacheCells int) *kernel {
	k := &kernel{x: x, members: make([][]int, classes), starts: []int{0}, places: make([]int, len(x))}
	for row, class := range y {
		k.members[class] = append(k.members[class], row)
	}
	widest := 0
	for _, rows := range k.members {
		for i, row := range rows {
			k.places[row] = len(k.panels)*vec.Width + i
		}
		panels := vec.Panels(lists.Pick(x, rows))
		k.panels, widest = append(k.panels, panels...), max(widest, len(panels))
		k.starts = append(k.starts, len(k.panels))
	}
	k.blocks = make([]vec.Block, max(widest, vec.Width))
	k.cache = rowCache{places: make([]rowPlace, len(x)*classes), pageCells: max(widest*vec.Width, rowPageCells)}
	k.cache.maxPages = max(cacheCells/k.cache.pageCells, 4) // a step of the solver holds four rows
	return k
}

// tabulate works out all distances once, for several gammas to share, if they
// fit in so many cells.
func (k *kernel) tabulate(cells int) {
	n := len(k.panels) * vec.Width
	if n > cells/n {
		return
	}
	k.squares = distanceTables.Get().(*[]float32)
	squares, q := vec.Resize(k.squares, n*n), 0
	for _, members := range k.members {
		for rows := range slices.Chunk(lists.Pick(k.x, members), vec.Width) {
			blocks := k.blocks[:len(rows)]
			for p, panel := range k.panels[:q+1] {
				panel.Distances(blocks, rows...)
				for i := range blocks {
					vec.Narrow(squares[(q*vec.Width+i)*n+p*vec.Width:], blocks[i:i+1])
				}
				for j := range vec.Width {
					mirror := squares[(p*vec.Width+j)*n+q*vec.Width:][:len(blocks)]
					for i := range blocks {
						mirror[i] = float32(blocks[i][j])
					}
				}
			}
			q++
		}
	}
}

func (k *kernel) setGamma(gamma float64) {
	k.gamma = gamma
	k.cache.empty()
}

// release gives the kernel's memory back for the next one.
func (k *kernel) release() {
	k.cache.empty()
	if k.squares != nil {
		distanceTables.Put(k.squares)
	}
}

// row returns the kernel values between x[row] and the members of class. They
// stay valid for the next three calls at least.
func (k *kernel) row(row, class int) []float32 {
	panels := k.panels[k.starts[class]:k.starts[class+1]]
	values, known := k.cache.get(row*len(k.members)+class, len(panels)*vec.Width)
	switch {
	case known:
	case k.squares != nil:
		vec.Gaussian(values, (*k.squares)[(k.places[row]*len(k.panels)+k.starts[class])*vec.Width:], k.gamma)
	default:
		for p, panel := range panels {
			panel.Distances(k.blocks[p:], k.x[row])
		}
		vec.Narrow(values, k.blocks[:len(panels)])
		vec.Gaussian(values, values, k.gamma)
	}
	return values[:len(k.members[class])]
}

// A rowCache keeps rows of numbers in pages. When it is full, it drops the
// page that was least recently used.
type rowCache struct {
	places    []rowPlace // by key
	pages     []*rowPage
	maxPages  int
	pageCells int
	open      *rowPage // the page that is being filled
	clock     int
}

type rowPlace struct {
	page *rowPage
	at   int
}

type rowPage struct {
	cells []float32
	keys  []int
	used  int // the clock at the last use
}

const rowPageCells = 1 << 16

var rowPages = sync.Pool{New: func() any { return new(rowPage) }}

// get returns the row of the given key and length, and whether it holds what
// was last written to it.
func (c *rowCache) get(key, n int) (row []float32, known bool) {
	place := &c.places[key]
	known = place.page != nil
	if !known {
		if c.open == nil || len(c.open.cells)+n > c.pageCells {
			c.turn()
		}
		*place = rowPlace{c.open, len(c.open.cells)}
		c.open.cells, c.open.keys = c.open.cells[:place.at+n], append(c.open.keys, key)
	}
	c.clock++
	place.page.used = c.clock
	return place.page.cells[place.at:][:n], known
}

// turn opens an empty page.
func (c *rowCache) turn() {
	if len(c.pages) < c.maxPages {
		c.open = rowPages.Get().(*rowPage)
		c.pages = append(c.pages, c.open)
	} else {
		for _, page := range c.pages {
			if page.used < c.open.used {
				c.open = page
			}
		}
		c.drop(c.open)
	}
	c.open.cells = vec.Resize(&c.open.cells, c.pageCells)[:0]
}

func (c *rowCache) drop(page *rowPage) {
	for _, key := range page.keys {
		c.places[key] = rowPlace{}
	}
	page.keys = page.keys[:0]
}

// empty drops all rows and gives the pages back.
func (c *rowCache) empty() {
	for _, page := range c.pages {
		c.drop(page)
		rowPages.Put(page)
	}
	c.pages, c.open = nil, nil
}
