package figure

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"log"

	"github.com/janpfeifer/gonb/gonbui"
)

// ScreenDPI makes a figure of the default size about as wide as a notebook's cell.
const ScreenDPI = 110

// Show displays the figure in a GoNB notebook as a PNG, which sites such as GitHub can also show, or as an SVG if
// its text needs the reader's fonts. If [Figure.Err] is not nil, the cell then fails with that error. Outside a
// notebook it only logs the error.
func (f *Figure) Show() {
	if gonbui.IsNotebook {
		picture, err := f.png(ScreenDPI)
		if err != nil {
			gonbui.DisplayHTML(`<img src="` + string(dataURL("svg+xml", f.SVG())) + `">`)
		} else {
			gonbui.DisplayPNG(picture)
		}
	}
	finish(f.Err())
}

func dataURL(format string, picture []byte) template.URL {
	return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(picture))
}

// finish waits until the notebook has received what was displayed, and reports err.
func finish(err error) {
	gonbui.Sync()
	if err != nil && gonbui.IsNotebook {
		log.Fatal(err)
	}
	if err != nil {
		log.Print(err)
	}
}

// Show displays the table in a GoNB notebook, and elsewhere prints its Markdown.
func (t *Table) Show() {
	if !gonbui.IsNotebook {
		fmt.Print(t.Markdown())
		return
	}
	gonbui.DisplayMarkdown(t.Markdown())
	gonbui.Sync()
}
