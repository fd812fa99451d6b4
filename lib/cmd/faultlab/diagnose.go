package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib/bearing"
	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/monitor"
	"github.com/faultlab-go/faultlab/lib/report"
	"github.com/faultlab-go/faultlab/lib/work"
)

type diagnoseFlags struct {
	reading sigfile.Options
	setup   monitor.Setup
	catalog bool

	baseline, baselineChannels []string
	baselineRPM                float64
	baselineFirst              int

	plot      string
	json, csv bool
}

func diagnoseCommand() *cobra.Command {
	var f diagnoseFlags
	cmd := &cobra.Command{
		Use:   "diagnose FILE... --rpm R --bearing 6205",
		Short: "Diagnose bearings from their recordings, with no training",
		Long: "Diagnose looks for the impacts of a damaged bearing in recordings of acceleration at a steady speed.\n" +
			"The verdict is healthy, inner, outer, ball, cage, stopped or inconclusive. A FILE may be a folder.",
		Example: "  faultlab diagnose today.wav --rpm 1750 --bearing 6205 --baseline january.wav\n" +
			"  faultlab diagnose pump/ --rpm 1750 --bearing 6205 --baseline-first 3 --plot trend.png",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return f.diagnose(cmd, paths) },
	}
	flags := cmd.Flags()
	flags.Float64Var(&f.setup.RPM, "rpm", 0, "the shaft's speed, to within 10%")
	flags.StringVar(&f.setup.Type, "bearing", "", "one of "+strings.Join(bearing.Designations(), ", "))
	flags.StringVar(&f.setup.Geometry, "geometry", "", "`N,BALL,PITCH,ANGLE`: balls, two diameters in one unit, and degrees of contact")
	flags.StringVar(&f.setup.Orders, "orders", "", "`BPFI,BPFO,BSF,FTF` in multiples of the shaft speed; BSF is the single spin")
	readingFlags(cmd, &f.reading)
	flags.StringArrayVar(&f.setup.Channels, "channel", nil, "a channel's `name`; may be repeated (default: all)")
	flags.BoolVar(&f.catalog, "catalog", false, "each FILE is a catalog or a built-in set, whose columns give the speed, bearing and rate")
	flags.StringVar(&f.setup.Point, "point", "", "the catalog's `column` that names the place of the sensor")
	flags.StringSliceVar(&f.baseline, "baseline", nil, "earlier `files` or folders, of the same points while they were healthy")
	flags.IntVar(&f.baselineFirst, "baseline-first", 0, "take the first `N` files as the baseline")
	flags.Float64Var(&f.baselineRPM, "baseline-rpm", 0, "the baseline's speed, if it is not --rpm")
	flags.StringArrayVar(&f.baselineChannels, "baseline-channel", nil, "the baseline's `name` for each --channel, if it differs")
	flags.StringVar(&f.plot, "plot", "", "draw the envelope spectra, or the trend of many recordings, in this .png or .svg `file`")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.BoolVar(&f.csv, "csv", false, "print CSV")
	cmd.MarkFlagsOneRequired("rpm", "catalog")
	cmd.MarkFlagsMutuallyExclusive("bearing", "geometry", "orders")
	cmd.MarkFlagsMutuallyExclusive("baseline", "baseline-first")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	for _, flag := range []string{"rate", "time-column", "encoding", "baseline-channel"} {
		cmd.MarkFlagsMutuallyExclusive("catalog", flag)
	}
	return jobsFlag(cmd)
}

func (f diagnoseFlags) check() error {
	format := strings.ToLower(filepath.Ext(f.plot))
	switch {
	case f.plot != "" && format != ".png" && format != ".svg":
		return fmt.Errorf("--plot %q must end in .png or .svg", f.plot)
	case !(f.setup.RPM > 0 || f.catalog && f.setup.RPM == 0) || !(f.baselineRPM >= 0) || f.baselineFirst < 0:
		return errors.New("--rpm, --baseline-rpm and --baseline-first must be positive")
	case f.setup.Point != "" && !f.catalog:
		return errors.New("--point names a column, so it needs --catalog")
	case f.baseline == nil && (f.baselineRPM > 0 || f.baselineChannels != nil):
		return errors.New("--baseline-rpm and --baseline-channel need --baseline")
	case f.baselineChannels != nil && len(f.baselineChannels) != len(f.setup.Channels):
		return errors.New("give one --baseline-channel for each --channel")
	}
	_, err := f.setup.Describe(map[string]string{"rpm": "1"}) // any speed will do, to check the bearing
	return err
}

func (f diagnoseFlags) diagnose(cmd *cobra.Command, paths []string) error {
	err := f.check()
	if err != nil {
		return usageError{err}
	}
	o := options(cmd, "diagnose")
	ctx := work.With(cmd.Context(), o.Options)
	recordings, err := f.open(ctx, o.Store, paths, f.setup.Channels)
	if err != nil {
		return err
	}
	baseline := monitor.Baseline{First: f.baselineFirst}
	earlier, names := f, f.setup.Channels
	if f.baselineRPM > 0 {
		earlier.setup.RPM = f.baselineRPM
	}
	if f.baselineChannels != nil {
		names = f.baselineChannels
	}
	baseline.Recordings, err = earlier.open(ctx, o.Store, f.baseline, names)
	if err != nil {
		return fmt.Errorf("the baseline: %w", err)
	}
	findings, err := monitor.Diagnose(ctx, recordings, baseline)
	if err != nil {
		return err
	}
	printFindingNotes(cmd.ErrOrStderr(), findings)
	if len(findings) == 1 && findings[0].Verdict == monitor.Failed {
		return errors.New(printable(failure(findings[0])))
	}
	oneFile := len(paths) == 1 && !f.catalog && recordings[0].File == paths[0]
	return errors.Join(f.print(cmd.OutOrStdout(), findings, oneFile), f.draw(findings), failures(findings))
}

// open lists the recordings at paths. Names are what their files call the channels.
func (f diagnoseFlags) open(ctx context.Context, store dataset.Store, paths, names []string) (all []monitor.Recording, err error) {
	for _, path := range paths {
		var some []monitor.Recording
		if f.catalog {
			some, err = f.openCatalog(ctx, store, path)
		} else {
			some, err = f.openFiles(path, names)
		}
		if err != nil {
			return nil, err
		}
		if len(some) == 0 {
			return nil, fmt.Errorf("%s contains no recording", path)
		}
		for i := 0; f.catalog && len(paths) > 1 && i < len(some); i++ {
			some[i].File = path + ": " + some[i].File
		}
		all = append(all, some...)
	}
	return all, nil
}

func (f diagnoseFlags) openCatalog(ctx context.Context, store dataset.Store, path string) ([]monitor.Recording, error) {
	var c *dataset.Catalog
	var err error
	if slices.Contains(dataset.Names(), path) {
		c, err = store.Open(ctx, path)
		if err == nil {
			err = c.Fetch(ctx)
		}
	} else {
		c, err = dataset.ReadCatalog(path)
	}
	if err != nil {
		return nil, err
	}
	return monitor.Catalog(c, f.setup)
}

func (f diagnoseFlags) openFiles(path string, names []string) ([]monitor.Recording, error) {
	machine, err := f.setup.Describe(nil)
	if err != nil {
		return nil, err
	}
	files, err := filesAt(path)
	f.reading.Keep = monitor.Keep
	read := func(file string) ([]sigfile.Signal, error) {
		if names == nil {
			return readAllChannels(f.reading, file)
		}
		return readByOwnNames(f.reading, file, names)
	}
	return lists.Map(files, func(file string) monitor.Recording { return monitor.File(file, machine, f.setup.Channels, read) }), err
}

// readAllChannels refuses a file whose only readable channel may not be the signal.
func readAllChannels(o sigfile.Options, file string) ([]sigfile.Signal, error) {
	only, notOne := o.ReadChannels(file, "")
	if notOne == nil {
		return only, nil
	}
	all, err := o.ReadChannels(file)
	if err == nil && len(lists.Filter(all, func(s sigfile.Signal) bool { return s.Length > 1 })) < 2 {
		return nil, notOne
	}
	return all, err
}

// filesAt returns path or, for a folder, its visible files in natural order, so that 9 comes before 10.
func filesAt(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // reading the file reports it, and the other files go on
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	slices.SortFunc(files, lists.Natural)
	return files, err
}

// draw saves the spectra of one recording's worst channel, or the trend of many recordings.
func (f diagnoseFlags) draw(findings []monitor.Finding) error {
	worst := worstOf(findings)
	switch {
	case f.plot == "" || worst.RPM == 0:
		return nil
	case len(lists.Keys(findings, fileOf)) > 1:
		return report.Trend(findings).Save(f.plot)
	}
	title := fmt.Sprintf("%s at %.0f rpm: %s", worst.Channel, worst.RPM, worst.Verdict)
	return report.Diagnosis(worst.Analysis).Title(title).Save(f.plot)
}
