package report

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// glossary explains the library's own names and abbreviations. A page lists those that its study uses.
var glossary = []struct {
	word string // in lower case, as it occurs in a name or a text
	field
}{
	{"knn", field{"knn, k-NN", "k-nearest neighbours: the most similar training rows vote"}},
	{"svm", field{"svm, SVM", "support vector machine"}},
	{"forest", field{"forest", "random forest: many decision trees vote"}},
	{"rbf", field{"rbf, RBF", "radial basis function network"}},
	{"lvq", field{"lvq, LVQ", "learning vector quantisation: it predicts the class of the nearest learned prototype"}},
	{"som", field{"som, SOM", "self-organising map"}},
	{"mlp", field{"mlp, MLP", "multilayer perceptron: a fully connected neural network"}},
	{"lbfgs", field{"lbfgs, L-BFGS", "a quasi-Newton method that trains a network on all rows at once"}},
	{"cnn", field{"cnn, CNN", "convolutional neural network, which reads the raw samples"}},
	{"rocket", field{"rocket", "a linear classifier on many fixed convolutions of the raw samples"}},
	{"envelope", field{"envelope", "envelope analysis, which looks for impacts at a bearing's fault frequencies"}},
	{"diagnoser", field{"diagnoser", "the verdict of faultlab diagnose, used as a model"}},
	{"detector", field{"detector", "a model that is trained on healthy data only, and raises an alarm for data that " +
		"is different"}},
	{"coral", field{"coral, CORAL", "correlation alignment: it matches the covariances of source and target"}},
	{"dann", field{"dann, DANN", "domain-adversarial neural network: it learns features that are similar in the " +
		"source and target domains"}},
	{"psd", field{"psd, PSD", "power spectral density"}},
	{"fft", field{"fft, FFT", "the magnitudes of the fast Fourier transform"}},
	{"rms", field{"rms, RMS", "root mean square"}},
	{"db", field{"db, dB", "decibels"}},
	{"accuracy", field{"accuracy", "the fraction of test rows that were classified correctly"}},
	{"balanced", field{"balanced accuracy", "the accuracy within each class, averaged over the classes"}},
	{"recall", field{"recall", "the fraction of the test rows of one class that were classified correctly"}},
	{"alarm", field{"false-alarm rate", "the fraction of healthy test rows that were classified as faulty"}},
	{"f1", field{"macro F1", "the harmonic mean of precision and recall, averaged over the classes"}},
	{"auroc", field{"AUROC", "the area under the ROC curve: how often a row of a class is ranked above a row of another"}},
	{"dissent", field{"dissent", "the fraction of the members' predictions that differ from the result of their vote"}},
	{"member", field{"member accuracy", "the mean accuracy of the members of a vote, or of each expert on its " +
		"own two classes"}},
	{"tied", field{"tied votes", "the fraction of test rows on which the experts' votes were tied"}},
	{"flat", field{"flat", "an estimate from the training rows: the best validation score during tuning"}},
	{"nested", field{"nested", "an estimate from the training rows, with the tuning repeated inside each inner fold"}},
}

// terms explains the study's own terms, then the library's that it uses, and then those of every page.
func (v *View) terms() (terms []field) {
	r := v.Result
	own := map[string]bool{}
	for _, term := range slices.Sorted(maps.Keys(r.Terms)) {
		terms = append(terms, field{term, r.Terms[term]})
		own[strings.ToLower(term)] = true
	}
	used := wordsOf(slices.Concat(v.Models(), v.Splits(), v.metrics(), r.Notes, []string{r.Title, r.Manifest})...)
	for _, g := range glossary {
		if used[g.word] && !own[g.word] {
			terms = append(terms, g.field)
		}
	}
	return append(terms,
		field{"unit", "the physical object that was measured; here, one " + r.Unit},
		field{"split, fold", "a split is a rule that divides the rows into training rows and test rows; a fold is " +
			"one such division"},
		field{"honest, leaky", "a score is leaky if a fold has the same unit in both training and test; it is honest " +
			"if it is neither leaky nor confounded"},
		field{"confounded", "a score is confounded if something other than the fault reveals the class"},
		field{"chance", "the best score of a guess that ignores the data"},
		field{"p (Holm)", "the p-value, corrected by Holm's method for making several tests at once"})
}

// wordsOf returns the runs of letters and digits in the texts, in lower case.
func wordsOf(texts ...string) map[string]bool {
	words := map[string]bool{}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(texts, " ")), separates) {
		words[word] = true
	}
	return words
}
