package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/model"
)

// stage prints the seconds that it takes to open a study and join its features or,
// for any other part, to run it once it is open.
func stage(ctx context.Context, part, manifest string) error {
	m, err := experiment.Read(manifest)
	if err != nil {
		return err
	}
	start := time.Now()
	s, err := experiment.Open(ctx, m, experiment.Options{})
	if err != nil {
		return err
	}
	if part == "features" {
		_, err = s.Features(ctx)
	} else {
		start = time.Now()
		_, err = s.Run(ctx)
	}
	fmt.Println(time.Since(start).Seconds())
	return err
}

// transform prints how many windows of a study a fitted rocket classifies per second, on every core.
// Nearly all of that time is MiniRocket's transform.
func transform(ctx context.Context, manifest string) error {
	m, err := experiment.Read(manifest)
	if err != nil {
		return err
	}
	s, err := experiment.Open(ctx, m, experiment.Options{})
	if err != nil {
		return err
	}
	t, err := s.Features(ctx)
	if err != nil {
		return err
	}
	data := t.Data()
	var some []int
	for i := 0; i < len(data.X); i += 30 {
		some = append(some, i)
	}
	fitted, err := model.Rocket{}.Fit(ctx, data.Subset(some), 0)
	if err != nil {
		return err
	}

	start := time.Now()
	var group errgroup.Group
	for rows := range slices.Chunk(data.X, len(data.X)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() error {
			_, err := fitted.Predict(rows)
			return err
		})
	}
	err = group.Wait()
	fmt.Printf("%.0f\n", float64(len(data.X))/time.Since(start).Seconds())
	return err
}
