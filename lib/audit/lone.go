package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/task"
)

// secondUnitFix says how to get a score on new units where some classes have only one.
func secondUnitFix(t *task.Task) string {
	lone := t.LoneClasses()
	fix := "record a second unit of " + lists.Text(lone)
	if len(t.Classes())-len(lone) >= 2 {
		fix += ", or keep only the other classes with `where`"
	}
	return fix
}

// loneFix also says how to run the study as it is. It names all such classes, or the next run would stop too.
func loneFix(t *task.Task) string {
	lone := t.LoneClasses()
	shared := strings.Join(lists.Map(lists.Distinct(slices.Concat(lone, t.Spec().Shared)), strconv.Quote), ", ")
	if len(lone) < len(t.Classes()) {
		return fmt.Sprintf("%s, or accept a leaky score with shared = [%s] in [data]", secondUnitFix(t), shared)
	}
	return fmt.Sprintf("each class has one unit, so new units cannot be tested; for a leaky score on periods of "+
		"time, put shared = [%s] in [data], or set this split's hold_out to a condition that varies "+
		"within every class", shared)
}

// unitsFix says how to keep each unit on one side, given the number of units that are on both.
func unitsFix(t *task.Task, units int) string {
	lone := t.LoneClasses()
	unshared := slices.ContainsFunc(lone, func(class string) bool { return !slices.Contains(t.Spec().Shared, class) })
	if unshared || units <= len(lone) {
		return secondUnitFix(t)
	}
	return fmt.Sprintf("set hold_out = %q for a score on new units", t.Spec().Unit)
}
