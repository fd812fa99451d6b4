// Package sigfile reads the files in which people keep signals and images: MAT v5, delimited text, LabVIEW's LVM,
// WAV, NPY, PNG, JPEG and BMP, plain or in gzip.
//
// The format is detected from the content, not from the file's name. A file is read once, front to back, and only
// the channels that were asked for are kept. Channels that the file does not name are called ch1, ch2 and so on. A
// missing sample is NaN. [Options] contain what a user states about a file. Anything that is uncertain in the file
// is returned as a note.
package sigfile
