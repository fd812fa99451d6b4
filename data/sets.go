package data

const (
	cwru        = "Case Western Reserve University Bearing Data Center"
	mfpt        = "Eric Bechhoefer, for the Society for Machinery Failure Prevention Technology"
	mfptLicence = "CC BY-NC-SA 4.0"
	noLicence   = "none stated"
)

// Sets lists the built-in sets by name.
func Sets() []Set {
	return []Set{{
		Name:    "actuator",
		Folder:  "actuator",
		About:   "420 strokes of 6 hydraulic actuators",
		Source:  "Virginia Tech National Security Institute, github.com/vtnsi/actuator_dataset",
		Licence: "MIT",
		Archive: "https://github.com/vtnsi/actuator_dataset/archive/f9926eb53e1c324d7ffafc4536f2494b7508d7ed.tar.gz",
	}, {
		Name:    "cwru",
		Folder:  "cwru",
		About:   "105 bearing fault records and 2 healthy ones",
		Source:  cwru,
		Licence: noLicence,
	}, {
		Name:    "cwru-drive-end",
		Joins:   []string{"cwru", "cwru-healthy"},
		About:   "the 60 drive-end faults of cwru, with cwru-healthy",
		Source:  cwru,
		Licence: noLicence,
	}, {
		Name:    "cwru-healthy",
		Folder:  "cwru-healthy",
		About:   "4 healthy records of the cwru rig, at 12 kHz",
		Source:  cwru,
		Licence: noLicence,
	}, {
		Name:    "cwru-sensors",
		Folder:  "cwru",
		About:   "144 signals of cwru, one recording per sensor",
		Source:  cwru,
		Licence: noLicence,
	}, {
		Name:    "femto",
		Folder:  "femto",
		About:   "136 early and last snapshots of 17 bearings run to failure",
		Source:  "PRONOSTIA, FEMTO-ST; Nectoux et al., IEEE PHM 2012",
		Licence: "public, with citation",
	}, {
		Name:    "hit",
		Folder:  "hit",
		About:   "21 records of 7 bearings",
		Source:  "Sensing and Measurement Laboratory, Harbin Institute of Technology, github.com/hitwzc/Bearing-datasets",
		Licence: "free for fault classification",
	}, {
		Name:    "hydraulic",
		Folder:  "hydraulic",
		About:   "2,205 cycles of one hydraulic rig",
		Source:  "Helwig, Pignanelli and Schütze, ZeMA, 2015, doi:10.24432/C5CW21",
		Licence: "CC BY 4.0, by third parties' word",
		Labels:  "original/profile.txt",
		RowName: "cycle",
		derive:  hydraulicCatalog,
	}, {
		Name:    "ims",
		Folder:  "ims",
		About:   "50 snapshots of 4 bearings on one shaft, run to failure",
		Source:  "Center for Intelligent Maintenance Systems; Qiu, Lee, Lin and Yu, J. Sound Vib. 289 (2006) 1066-1090",
		Licence: noLicence,
	}, {
		Name:    "mafaulda-features",
		Folder:  "mafaulda-features",
		About:   "880 rows of vibration features",
		Source:  "Machinery Fault Database, Federal University of Rio de Janeiro; table by Renner Tetzner, 2021",
		Licence: "MIT (the table)",
		Labels:  "data.csv",
		derive:  mafauldaCatalog,
	}, {
		Name:    "mfpt",
		Folder:  "mfpt",
		About:   "8 bearing fault records",
		Source:  mfpt + ", as distributed by MathWorks",
		Licence: mfptLicence,
	}, {
		Name:    "mfpt-field",
		Folder:  "mfpt-field",
		About:   "2 faulty bearings in working machines",
		Source:  mfpt,
		Licence: mfptLicence,
	}, {
		Name:    "mfpt-healthy",
		Folder:  "mfpt-healthy",
		About:   "3 healthy records of the mfpt rig",
		Source:  mfpt,
		Licence: mfptLicence,
	}, {
		Name:    "thermal-motor",
		Folder:  "thermal-motor",
		About:   "369 thermal images of one motor",
		Source:  "Najafi, Baleghi and Mirimani, Babol Noshirvani University of Technology, 2020, doi:10.17632/m4sbt8hbvk.1",
		Licence: "any use, with citation",
		Archive: "https://github.com/adeebanoorr/thermal-image-of-induction-motor-prescriptive-maintenance" +
			"/archive/0eefe7146d1075e6ccdfc88832e93a68e4110b6e.tar.gz",
	}, {
		Name:    "uestc",
		Folder:  "uestc",
		About:   "16 records of 4 bearings",
		Source:  "University of Electronic Science and Technology of China; C. Liu et al., doi:10.1109/JSEN.2025.3635217",
		Licence: "open, with citation",
	}}
}
