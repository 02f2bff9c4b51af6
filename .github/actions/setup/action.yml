name: Set up
description: Make .venv, with the CPU build of torch and with Quarto

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        cache: pip
        cache-dependency-path: constraints.txt

    # PyPI's torch would bring gigabytes of CUDA libraries. `make setup` adds what torch needs.
    - name: Install the CPU build of torch
      shell: bash
      run: |
        python3 -m venv .venv
        .venv/bin/python -m pip install --quiet --no-deps --constraint constraints.txt \
          --index-url https://download.pytorch.org/whl/cpu torch

    - name: Install the rest
      shell: bash
      run: make setup
