// Package eval divides a task into folds, tunes and fits models on them, and scores the predictions.
//
//	splits := []eval.Splitter{eval.Shuffle{Folds: 4}, eval.HoldOut{Column: "load"}, eval.HoldOut{}}
//	knn := eval.Tune(model.KNN{K: 1}, model.KNN{K: 5})
//	r, err := eval.Compare(ctx, t, splits, knn, model.Forest{})
//
// [Compare] is a [Study] with its defaults. Both audit the folds, fit them in parallel, and keep the work in the
// cache. The physical unit of each row belongs to the task, so every fold, inner fold, interval and test knows it.
// A [Splitter] and a [Metric] are small interfaces that you can implement.
package eval
