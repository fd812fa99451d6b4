package draft

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// A pattern takes attributes from a file's path.
type pattern struct {
	names []string
	parts int // at the end of a path, that it covers
	match func(file string) ([]string, error)
}

// pattern returns nil where the options have none.
func (o Options) pattern() (*pattern, error) {
	switch {
	case o.Pattern != "" && o.Regex != "":
		return nil, errors.New("give --pattern or --regex, not both")
	case o.Pattern != "":
		return parsePattern(o.Pattern)
	case o.Regex != "":
		return parseRegex(o.Regex)
	}
	return nil, nil
}

// checkName refuses the names that cannot be an attribute's.
func checkName(name string) error {
	key := cell.Fold(name)
	if slices.Contains([]string{"", "row", "file", "time_column", "encoding"}, key) || strings.HasPrefix(key, "file.") {
		return fmt.Errorf("a column cannot be called %q", name)
	}
	return nil
}

func (p *pattern) addName(name string) error {
	if cell.Find(p.names, name) >= 0 {
		return fmt.Errorf("each name must be unique, but %s appears twice", name)
	}
	p.names = append(p.names, name)
	return checkName(name)
}

var patternToken = regexp.MustCompile(`(?s)\{[^{}/]*\}|.`)

// parsePattern reads a pattern such as {fault}/{bearing}_*. A path must fit it in exactly one way,
// which it does where the shortest and the longest values agree.
func parsePattern(text string) (*pattern, error) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, `\`, "/"), "*")
	p := &pattern{parts: strings.Count(text, "/") + 1}
	stem, _ := cutExtension(text)
	var lazy, greedy string
	for _, token := range patternToken.FindAllString(stem, -1) {
		switch {
		case token == "{" || token == "}":
			return nil, fmt.Errorf("the pattern %s has an unmatched brace", text)
		case token == "*": // it takes what the names to its left can spare
			lazy += `[^/]*`
			greedy += `[^/]*`
		case token[0] == '{':
			if err := p.addName(cell.Trim(strings.Trim(token, "{}"))); err != nil {
				return nil, fmt.Errorf("the pattern %s: %w", text, err)
			}
			lazy += `([^/]+?)`
			greedy += `([^/]+)`
		default:
			lazy += regexp.QuoteMeta(token)
			greedy += regexp.QuoteMeta(token)
		}
	}
	if len(p.names) == 0 {
		return nil, fmt.Errorf("the pattern %s names no attribute; write one like {fault}_{bearing}_{load}", text)
	}
	if strings.HasSuffix(stem, "*") { // the rest of a name, whatever it holds
		greedy = lazy
	}
	var tries []*regexp.Regexp
	for _, expression := range []string{lazy, greedy, "(?i)" + lazy, "(?i)" + greedy} {
		re, err := regexp.Compile(`(?:^|/)` + expression + `$`)
		if err != nil {
			return nil, err
		}
		tries = append(tries, re)
	}
	p.match = func(file string) ([]string, error) {
		for pair := range slices.Chunk(tries, 2) { // case is ignored only where nothing fits with it
			shortest := pair[0].FindStringSubmatch(stemOf(file))
			if shortest == nil {
				continue
			}
			if !slices.Equal(shortest, pair[1].FindStringSubmatch(stemOf(file))) {
				return nil, fmt.Errorf("the path matches the pattern %s in more than one way; use "+
					"--regex to be exact", text)
			}
			return shortest[1:], nil
		}
		return nil, fmt.Errorf("the path does not match the pattern %s", text)
	}
	return p, nil
}

// stemOf returns a path without its extension, if it has one.
func stemOf(file string) string {
	stem, extension := cutExtension(file)
	if extension == "" && !noFileType.MatchString(path.Ext(stem)) {
		return strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem
}

// parseRegex reads a regular expression whose named groups are the attributes.
func parseRegex(text string) (*pattern, error) {
	re, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("--regex: %w", err)
	}
	p := &pattern{parts: 1}
	for _, name := range re.SubexpNames() {
		if name == "" || slices.Contains(p.names, name) { // a name may be in each branch of a choice
			continue
		}
		if err := p.addName(name); err != nil {
			return nil, fmt.Errorf("--regex: %w", err)
		}
	}
	if len(p.names) == 0 {
		return nil, fmt.Errorf(`the expression %s names no attribute; write one like (?<fault>[A-Z]+)(?<size>\d+)`, text)
	}
	p.match = func(file string) ([]string, error) {
		for _, subject := range []string{path.Base(stemOf(file)), path.Base(file), stemOf(file), file} {
			groups := re.FindStringSubmatch(subject)
			if groups == nil {
				continue
			}
			values := make([]string, len(p.names))
			for g, name := range re.SubexpNames() {
				if name != "" && groups[g] != "" {
					values[slices.Index(p.names, name)] = groups[g]
				}
			}
			return values, nil
		}
		return nil, fmt.Errorf("the path does not match the expression %s", text)
	}
	return p, nil
}
