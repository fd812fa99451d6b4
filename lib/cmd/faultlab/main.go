// Faultlab runs, audits and verifies studies of machine fault diagnosis.
//
// Results go to stdout and progress to stderr. The exit status is 0 for success,
// 1 for a failed check or bad input, and 2 for bad usage.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/faultlab-go/faultlab/lib"
)

// commands returns every subcommand.
func commands() []*cobra.Command {
	return []*cobra.Command{
		auditCommand(),
		dataCommand(),
		diagnoseCommand(),
		evaluateCommand(),
		explainCommand(),
		featuresCommand(),
		foldsCommand(),
		indexCommand(),
		initCommand(),
		inspectCommand(),
		predictCommand(),
		runCommand(),
		scoreCommand(),
		trainCommand(),
		verifyCommand(),
	}
}

// A usageError is a mistake in the command line that only a command's RunE can see.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// The ballast is never touched, so it takes no memory, but the garbage collector counts it
	// as in use. A small study would otherwise be collected after every few recordings.
	ballast := make([]byte, 12<<20)
	status := execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "faultlab",
		Short:         "Honest, exact studies of machine fault diagnosis",
		Version:       fmt.Sprintf("%s (code %s, %s, %s)", lib.Version, lib.Identity(), runtime.Version(), lib.Arithmetic()),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commands()...)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	noteStart(root, &started)

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !started || errors.As(err, &usageError{}):
		fmt.Fprintf(stderr, "faultlab: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return 2
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "faultlab: interrupted; finished work is saved, so run the command again to continue")
	default:
		fmt.Fprintln(stderr, "faultlab:", err)
	}
	return 1
}

// noteStart sets started once cobra has accepted the command line and runs a command.
func noteStart(c *cobra.Command, started *bool) {
	if run := c.RunE; run != nil {
		c.RunE = func(c *cobra.Command, args []string) error {
			*started = true
			return run(c, args)
		}
	}
	for _, sub := range c.Commands() {
		noteStart(sub, started)
	}
}
