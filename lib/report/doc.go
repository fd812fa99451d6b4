// Package report shows a study's result as tables, figures and a page, and stores it
// in a folder from which it can be read again. docs/results.md describes each file.
package report
