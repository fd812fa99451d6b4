package main

import "testing"

func TestInspect(t *testing.T) {
	inFolderOf(t, map[string]string{
		"timed.csv":  "time (ms);x\n0;1,0\n1;-7,0\n",
		"gaps.csv":   "x\x1b[2J,y\n3.0,\nNaN,\n3.0,\n",
		"uneven.csv": "time,x\n0,1\n0.1,2\n0.2,3\n0.9,4\n",
		"latin.csv":  "Zeit [\xb5s];a\n0;1\n50;2\n",
		"ramp.csv":   "0,1.5\n0.001,2\n0.002,1\n",
		"a.tdms":     "TDSm",
	})
	expect(t, "inspect timed.csv --json", 0, `{"channels":[{"name":"x","samples":2,"rate":1000,"mean":-3,"rms":5}],"time_column":"time (ms)"}`)
	expect(t, "inspect gaps.csv --json", 0, `"samples":3,"rate":null,"mean":3,"rms":3,"missing":1}`, `"mean":null,"rms":null,"missing":3}`)
	expect(t, "inspect gaps.csv", 0, `x\x1b[2J  3 (1 missing)`)
	expect(t, "inspect uneven.csv", 0, "jumps from 0.2 to 0.9")
	expect(t, "inspect latin.csv", 0, "--encoding")
	expect(t, "inspect latin.csv --encoding windows-1252 --json", 0, `[{"name":"a","samples":2,"rate":20000,`)
	expect(t, "inspect latin.csv --encoding latin-99", 2, "unknown encoding")
	expect(t, "inspect ramp.csv --json", 0, "ch1 increases evenly", `"name":"ch2","samples":3,"rate":null`)
	expect(t, "inspect ramp.csv --time-column ch1 --json", 0, `[{"name":"ch2","samples":3,"rate":1000`)
	expect(t, "inspect timed.csv --rate 500", 0, "the stated rate of 500 Hz is used, but column time (ms) gives 1000 Hz")
	expect(t, "inspect a.tdms", 1, "a.tdms", "a TDMS file; convert it")
	expect(t, "inspect absent.wav", 1, "absent.wav")
	expect(t, "inspect", 2)
}
