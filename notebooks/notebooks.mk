# Included by the Makefile. NOTEBOOKS picks some: make notebooks NOTEBOOKS=notebooks/00-similarity-bias.ipynb
NOTEBOOKS ?= $(sort $(wildcard notebooks/*.ipynb))
# How many are executed at a time.
JOBS ?= 2

.PHONY: lab notebooks check-notebooks check-links

lab: ## open the notebooks in JupyterLab, with the Go kernel ready
	@sh notebooks/jupyter/run.sh lab $(LAB_FLAGS)

notebooks: ## execute the notebooks and save their outputs
	@JOBS=$(JOBS) sh notebooks/jupyter/run.sh execute "" $(NOTEBOOKS)

check-notebooks: ## execute the notebooks into out/notebooks, leaving the committed files alone
	@JOBS=$(JOBS) sh notebooks/jupyter/run.sh execute out/notebooks $(NOTEBOOKS)

check-links: ## check that the links of the result pages work in Jupyter
	@sh notebooks/jupyter/run.sh check-links
