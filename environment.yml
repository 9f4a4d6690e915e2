# For conda and Binder. In the checkout: conda env create -f environment.yml
# That is what students need. To build a site, slides or exams, add: pip install ".[publish]"
# A test keeps this in agreement with pyproject.toml.
name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9
  - beautifulsoup4>=4.12
  - contourpy>=1.2.1
  - ipython>=7.23.1
  - ipywidgets>=7.7.1
  - jupyter_client>=7.4.4
  - jupyter_core>=5.7
  - jupyterlab>=4.1
  - jupyterlab_widgets>=3.0.15
  - markdown-it-py>=3
  - matplotlib-base>=3.8.4
  - mistune>=3.0
  - nbformat>=5.7
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - pillow>=10
  - platformdirs>=3
  - pygments>=2.12
  - regex>=2023.10.3
  - scikit-learn>=1.6,!=1.8.0,<1.10
  - scipy>=1.15
  - threadpoolctl>=3.1
  - tomlkit>=0.12
  - tqdm>=4.60
  - traitlets>=5.6
  # To check that every cell runs: pytest notebooks
  - hypothesis
  - nbval
  - pytest>=8.4
  - pytest-xdist
  - pip
  - pip:
      - chardet>=7.8  # newer than conda-forge has
      - latex2mathml>=3.78
      - .
