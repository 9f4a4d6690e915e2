# For conda and Binder. In the checkout: conda env create -f environment.yml
# A test keeps this in agreement with pyproject.toml.
name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9
  - beautifulsoup4>=4.12
  - chardet>=7.4
  - contourpy>=1.2.1
  - ipython>=7.23.1
  - ipywidgets>=7.7.1
  - jinja2>=3.0.3
  - jupyter_client>=7.4.4
  - jupyter_core>=5.0
  - jupyterlab>=4.1
  - jupyterlab_widgets>=3.0.15
  - matplotlib-base>=3.8.4
  - nbclient>=0.7
  - nbconvert>=7.16.5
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
  - tqdm>=4.60
  - traitlets>=5.6
  # To check that every cell runs: pytest notebooks
  - hypothesis
  - nbval
  - pytest>=8.4
  - pytest-xdist
  - pip
  - pip:
      - mini-racer>=0.14
      - .
