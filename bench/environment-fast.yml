# The fastest Python peers, for Linux on x86-64. Intel's extension needs an older scikit-learn than environment.yml has.
channels: [conda-forge]
dependencies:
  - python=3.12
  - jax=0.10
  - jaxlib=0.10=cpu*
  - numba
  - pywavelets
  - scikit-learn=1.7
  - scikit-learn-intelex=2025.11
  - sktime=0.40
