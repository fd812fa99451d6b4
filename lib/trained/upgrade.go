package trained

import "strconv"

func knownFormat(text string) bool {
	format, err := strconv.Atoi(text)
	return err == nil && format >= 1 && format <= Format
}
