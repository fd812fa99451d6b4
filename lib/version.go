package lib

// Version is the number of this release. CITATION.cff states it too.
const Version = "0.2.0"
