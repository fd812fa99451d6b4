version: "2"
linters:
  default: standard
  enable: [errorlint, forbidigo, misspell, nilerr, revive, unconvert, unparam]
  settings:
    forbidigo:
      # The last bits of these functions depend on the processor: see "What is exact" in docs/reproduce.md.
      analyze-types: true
      forbid:
        - pattern: ^(math\.(Exp|Exp2|Pow|Erfc?|Gamma|Sinh|Cosh|Tanh)|cmplx\.(Exp|Pow|Sinh?|Cosh?|Tanh?))$
          msg: use or extend lib/internal/exact
        - pattern: ^(floats|cmplxs)\.(Dot|Sum|Norm|Distance|LogSumExp|LogSpan|CumSum|CumProd)$
          msg: use exact.Dot, vec.Sum or lists.Sum
        - pattern: ^((mat|blas32|blas64|lapack64|distuv|distmv)\..*|optimize\.(Minimize|LinesearchMethod))$
          msg: use or extend lib/internal/exact
        - pattern: ^(stat\.([^QE].*|Entropy)|mathext\.[^N].*)$ # all but the quantiles
          msg: use or extend lib/internal/exact
    misspell:
      ignore-rules: [mis]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: _test\.go$|^bench/|^lib/report/explain\.go$ # none of these computes a stored result
