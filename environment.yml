# For conda and Binder. In the checkout: conda env create -f environment.yml
name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c constraints.txt
      - .
